import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { cleanEnvironment, ctx, ctxJson, EXECUTABLE, expectValid, preview, selectedPaths } from '../support/ctx.js'
import { SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const PREVIEW = [EXECUTABLE, 'context-preview', '--format', 'json']
const inside = ({ root }: { root: string }) => ({ cwd: root, env: cleanEnvironment(), encoding: 'utf8' }) as const

describe('files that change during a run', () => {
  /** The environment of a run in which `action` happens just before `path` is opened for the nth time. */
  function meddling(path: string, nth: number, action: string) {
    const script = `const fs = require('node:fs')
const open = fs.openSync
let count = 0
fs.openSync = (path, ...rest) => {
  if (String(path).endsWith(${JSON.stringify(path)}) && ++count === ${nth}) { ${action} }
  return open(path, ...rest)
}
require('node:module').syncBuiltinESMExports()`
    return { NODE_OPTIONS: `--require ${folder({ 'meddle.cjs': script }).path('meddle.cjs')}` }
  }

  test.each([
    ['vanishes after it is listed', 1, 'fs.rmSync(path)'],
    ['vanishes after it is scanned', 2, 'fs.rmSync(path)'],
    ['is emptied after it is scanned', 2, "fs.writeFileSync(path, '')"],
    ['becomes a folder after it is scanned', 2, 'fs.rmSync(path); fs.mkdirSync(path)'],
  ])('one that %s', (_, nth, action) => {
    const workspace = shop()
    const env = meddling('shop/tax.py', nth, action)
    const { status, stderr, json } = ctxJson(workspace, 'context-preview', ['--excerpts', 'vat'], { env })
    expect(workspace.git('status', '--porcelain')).toContain('shop/tax.py')
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
    expect(selectedPaths(json)).toContain('tests/test_tax.py')
    expect(json.bundle.selected_items.filter((item) => item.source_path === 'shop/tax.py' && item.line_start)).toEqual(
      [],
    )
  })

  test('one that is edited after its lines were read makes the bundle uncacheable', () => {
    const script = `const fs = require('node:fs')
const close = fs.closeSync
const open = fs.openSync
const watched = new Set()
fs.openSync = (path, ...rest) => { const fd = open(path, ...rest); if (String(path).endsWith('/shop/tax.py')) watched.add(fd); return fd }
fs.closeSync = (fd) => { close(fd); if (watched.delete(fd)) fs.appendFileSync('shop/tax.py', '# More.\\n') }
require('node:module').syncBuiltinESMExports()`
    const env = { NODE_OPTIONS: `--require ${folder({ 'meddle.cjs': script }).path('meddle.cjs')}` }
    const { json } = ctxJson(shop(), 'context-preview', ['vat'], { env })
    expect(json.diagnostics).toContainEqual(
      expect.objectContaining({ reason: 'context_cache_pressure', source_path: 'shop/tax.py' }),
    )
    expect(json.bundle.invalidation_policy.cacheable).toBe(false)
  })

  test('a current folder that has been removed', () => {
    const script = 'cd shop && rm -r ../shop && exec "$@"'
    const { status, stderr } = spawnSync(
      'sh',
      ['-c', script, 'sh', process.execPath, ...PREVIEW, 'vat'],
      inside(shop()),
    )
    expect(status).toBe(2)
    expect(stderr).toMatch(/^(WARNING: .*\n)?ctx: .*--root.*\n$/)
  })
})

describe('an unreadable folder', () => {
  // Root reads everything, unless it gives up the capabilities that let it.
  const limited = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env']

  test.each([
    ['in git', shop, ['--changed-since', 'HEAD']],
    ['outside git', (extra) => folder({ ...SHOP, ...extra }), []],
  ])('%s is reported when it matters, and the rest is ranked', (_, make, extra) => {
    const workspace = make({ 'locked/walrus.py': 'def walrus(): pass\n' })
    chmodSync(workspace.path('locked'), 0)
    const run = (...args: string[]) => {
      const { status, stdout, stderr } = spawnSync(
        limited[0],
        [...limited.slice(1), process.execPath, ...PREVIEW, ...args],
        inside(workspace),
      )
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
      return JSON.parse(stdout)
    }
    try {
      expect(run('vat').status).toBe('ready')
      const json = run(...extra, '--changed-path', 'locked/walrus.py', 'vat')
      expect(selectedPaths(json)).toContain('shop/tax.py')
      expect(json.diagnostics).toContainEqual(
        expect.objectContaining({ reason: 'semantic_graph_unreadable_inputs', source_path: 'locked/walrus.py' }),
      )
    } finally {
      chmodSync(workspace.path('locked'), 0o755)
    }
  })
})

describe('git that does not work', () => {
  const removed = (path: string) => (workspace) => rmSync(workspace.path(path), { recursive: true })
  const spoiled = (path: string) => (workspace) => workspace.write({ [path]: '[spoiled\n'.repeat(20) })

  test.each([
    ['a spoiled index', spoiled('.git/index')],
    ['a spoiled HEAD', spoiled('.git/HEAD')],
    ['a spoiled config', spoiled('.git/config')],
    ['a spoiled branch', spoiled('.git/refs/heads/main')],
    [
      'lost objects',
      (workspace) => [removed('.git/objects')(workspace), workspace.write({ '.git/objects/info/packs': '' })],
    ],
    [
      'a worktree whose repository is gone',
      (workspace) => [removed('.git')(workspace), workspace.write({ '.git': `gitdir: ${workspace.root}-gone\n` })],
    ],
    ['no git program', () => {}, { PATH: '/nonexistent' }],
  ])('%s gives a bundle and a note, or one line where history is needed', (_, damage, env?) => {
    const workspace = shop()
    damage(workspace)
    const { json, stdout, stderr } = ctxJson(workspace, 'context-preview', ['--changed-path', 'shop/tax.py', 'vat'], {
      env,
    })
    expect(stderr).toBe('')
    expect(selectedPaths(json)).toEqual(expect.arrayContaining(['shop/tax.py', 'tests/test_tax.py']))
    expect(json.diagnostics.map(({ reason }) => reason)).toEqual(['git_unavailable'])
    expect(stdout).not.toContain(workspace.root)
    expect(ctx(workspace, ['context-preview', '--changed-since', 'HEAD'], { env })).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^ctx: --changed-since needs a working git repository[^\n]*\n$/),
    })
  })

  test('a merge under way makes the bundle uncacheable', () => {
    const workspace = shop()
    workspace.git('checkout', '-q', '-b', 'side')
    workspace.commit('Side', { 'shop/mailer.py': 'side = 1\n' })
    workspace.git('checkout', '-q', 'main')
    workspace.commit('Main', { 'shop/mailer.py': 'main = 1\n' })
    expect(() => workspace.git('merge', 'side')).toThrow()
    expect(preview(workspace, '--changed-since', 'HEAD', 'vat')).toMatchObject({
      degraded_reasons: expect.arrayContaining(['context_cache_pressure']),
      request: { changed_paths: ['shop/mailer.py'] },
    })
  })
})

describe('output that cannot be written', () => {
  test.each([[['context-preview', 'vat']], [['graph', '--format', 'dot']], [['--help']]])(
    'a closed pipe ends %j quietly',
    async (args) => {
      const child = spawn(process.execPath, [EXECUTABLE, ...args], inside(shop()))
      child.stdout.destroy()
      const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')])
      expect({ status, stderr: stderr.join('') }).toEqual({ status: 0, stderr: '' })
    },
  )

  test('a full disk gives one line', () => {
    const { status, stderr } = spawnSync(
      'sh',
      ['-c', '"$@" > /dev/full', 'sh', process.execPath, ...PREVIEW, 'vat'],
      inside(shop()),
    )
    expect({ status, stderr }).toEqual({ status: 2, stderr: 'ctx: the output could not be written (ENOSPC).\n' })
  })
})

test('twenty previews at once beside running commits all succeed, and so does each commit', async () => {
  const workspace = shop()
  const run = promisify(execFile)
  let isBusy = true
  const previews = Promise.all(
    Array.from({ length: 20 }, () =>
      run(process.execPath, [...PREVIEW, '--changed-since', 'HEAD', 'vat'], inside(workspace)),
    ),
  ).finally(() => {
    isBusy = false
  })
  // A commit fails at once if it finds the index locked, and `commit` then throws.
  let commits = 0
  for (; isBusy; await sleep(20)) workspace.commit('More', { 'shop/mailer.py': `count = ${++commits}\n` })
  for (const { stdout, stderr } of await previews) {
    expect(stderr).toBe('')
    expectValid('context-preview', JSON.parse(stdout))
    expect(selectedPaths(JSON.parse(stdout))).toContain('shop/tax.py')
    expect(stdout).not.toContain('git_unavailable')
  }
  expect(Number(workspace.git('rev-list', '--count', 'HEAD'))).toBe(commits + 1)
})
