import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { cleanEnvironment, EXECUTABLE, preview, selectedPaths } from '../support/ctx.js'
import { SHOP, shop } from '../support/shop.js'
import { folder, repository } from '../support/workspace.js'

const PREVIEW = [EXECUTABLE, 'context-preview', '--format', 'json']
const inside = ({ root }: { root: string }) => ({ cwd: root, env: cleanEnvironment(), encoding: 'utf8' }) as const
const redirected = (to: string, args: string[], workspace: { root: string }) =>
  spawnSync('sh', ['-c', `"$@" ${to}`, 'sh', process.execPath, ...args], inside(workspace))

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
      const unrelated = run('vat')
      expect(unrelated.status).toBe('ready')
      expect(unrelated.diagnostics).toContainEqual(
        expect.objectContaining({ reason: 'answer_incomplete', message: expect.stringContaining('locked') }),
      )
      const lookUp = [...limited.slice(1), process.execPath, EXECUTABLE, 'symbol', 'vat']
      expect(spawnSync(limited[0], lookUp, inside(workspace)).stdout).toMatch(/answer_incomplete: .*locked/)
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

test('a full disk gives one line', () => {
  const { status, stderr } = redirected('> /dev/full', [...PREVIEW, 'vat'], shop())
  expect({ status, stderr }).toEqual({ status: 2, stderr: 'ctx: the output could not be written (ENOSPC).\n' })
})

test('a slow reader gets all of an output that is larger than its pipe', () => {
  const code = Array.from({ length: 1000 }, (_, index) => `def step_${index}():\n    walk()\n`).join('')
  const { stdout } = redirected(
    '| { sleep 2; cat; }',
    [EXECUTABLE, 'symbol', 'walk', '--max-items=1000', '--format=json'],
    repository({ 'steps.py': `def walk():\n    pass\n${code}` }),
  )
  expect(stdout.length).toBeGreaterThan(2 ** 16)
  expect(JSON.stringify(JSON.parse(stdout))).toContain('step_999')
})

test.each([
  ['in git', repository],
  ['outside git', folder],
])('a FIFO is never read, %s', (_, make) => {
  const workspace = make({ 'src/walrus.py': 'def walrus():\n    pass\n', 'walrus_pipe.py': '' })
  rmSync(workspace.path('walrus_pipe.py'))
  execFileSync('mkfifo', [workspace.path('walrus_pipe.py')])
  expect(selectedPaths(preview(workspace, '--changed-path', 'walrus_pipe.py', 'walrus'))).toEqual(['src/walrus.py'])
})

test('an odd path is found, and the suggested command hands it over as one word', () => {
  const path = `tests/it's "a" $(touch sprung) 価格/test_walrus.py`
  const workspace = shop({ [path]: 'def test_walrus():\n    pass\n' })
  const json = preview(workspace, 'walrus')
  expect(json.bundle.selected_items[0].source_path).toBe(path)
  const programs = folder(
    Object.fromEntries(['python', 'python3', 'pytest'].map((name) => [name, '#!/bin/sh\nprintf "%s\\n" "$@"\n'])),
  )
  for (const name of ['python', 'python3', 'pytest']) chmodSync(programs.path(name), 0o755)
  const options = { cwd: workspace.root, env: { PATH: programs.root }, encoding: 'utf8' } as const
  const words = execFileSync('/bin/sh', ['-c', json.bundle.suggested_validation_commands[0]], options).split('\n')
  expect(words.map((word) => word.split('::')[0])).toContain(path)
})

test.each([
  ['on a terminal', '', {}, true],
  ['on a terminal with NO_COLOR', '', { NO_COLOR: '1' }, false],
  ['in JSON on a terminal', '--format json', {}, false],
  ['in a pipe, even with FORCE_COLOR', '| cat', { FORCE_COLOR: '1' }, false],
])('colour %s', (_, ending, env, hasColour) => {
  const line = `"$NODE" "$CTX" context-preview vat ${ending}`
  const output = execFileSync('script', ['-qec', line, '/dev/null'], {
    cwd: folder(SHOP).root,
    env: cleanEnvironment({ NODE: process.execPath, CTX: EXECUTABLE, TERM: 'xterm', NO_COLOR: '', ...env }),
    encoding: 'utf8',
  })
  expect(output).toContain('shop/tax.py')
  expect(output.includes('\x1b[')).toBe(hasColour)
})
