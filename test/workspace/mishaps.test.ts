import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { cleanEnvironment, ctx, ctxJson, EXECUTABLE, expectValid, preview, selectedPaths } from '../support/ctx.js'
import { shop } from '../support/shop.js'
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
    expect(selectedPaths(json)).toContain('shop/cart.py')
    expect(json.bundle.selected_items.filter((item) => item.source_path === 'shop/tax.py' && item.line_start)).toEqual(
      [],
    )
  })

  test.each(["fs.appendFileSync('shop/tax.py', '# More.')", "fs.rmSync('shop/tax.py')"])(
    '%s after the file was read makes the bundle uncacheable',
    (action) => {
      const { json } = ctxJson(shop(), 'context-preview', ['--changed-path', 'shop/tax.py'], {
        env: meddling('tests/test_tax.py', 1, action),
      })
      expect(json.diagnostics).toContainEqual(
        expect.objectContaining({ reason: 'context_cache_pressure', source_path: 'shop/tax.py' }),
      )
      expect(json.bundle.invalidation_policy.cacheable).toBe(false)
    },
  )

  test('a review opens no file of code twice', () => {
    const workspace = shop()
    workspace.write({ 'shop/tax.py': 'def vat(amount):\n    return 0\n' })
    for (const path of ['shop/tax.py', 'shop/cart.py']) {
      const env = meddling(path, 2, 'process.exit(9)')
      expect(ctx(workspace, ['context-preview', '--changed-since', 'HEAD'], { env }).status, path).toBe(0)
    }
  })

  test('a current folder that has been removed', () => {
    // A process cannot be started in a folder that is gone, but it can inherit one.
    const script = `process.chdir('shop')
fs.rmSync(process.cwd(), { recursive: true })
process.exitCode = child_process.spawnSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' }).status`
    const { status, stderr } = spawnSync(process.execPath, ['-e', script, ...PREVIEW, 'vat'], inside(shop()))
    expect(status).toBe(2)
    expect(stderr).toMatch(/^(WARNING: .*\n)?ctx: .*--root.*\n$/)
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
