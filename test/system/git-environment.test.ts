import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, existsSync, rmSync } from 'node:fs'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { openForCommand } from '../../src/library.js'
import { cleanEnvironment, EXECUTABLE, NOW } from '../support/ctx.js'
import { evidence } from '../support/health.js'
import { folder, repository } from '../support/workspace.js'

const FILES = { 'src/tax.py': 'def vat():\n    return 1\n' }
const ask = (root: string, request = {}) =>
  openForCommand(root, undefined).preview({ query: 'vat', now: NOW, ...request })
const gitProblem = async (root: string, request = {}) =>
  (await ask(root, request)).diagnostics.find(({ reason }) => reason === 'git_unavailable')?.message

afterEach(() => void vi.unstubAllEnvs())

describe('the version of git', () => {
  /** The real git under another version. An old one ignores config in the environment, and refuses `--config-env`. */
  function pretend(version: string, isOld: boolean) {
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
    const old = `unset GIT_CONFIG_COUNT
for word; do case "$word" in --config-env*) echo "unknown option: $word" >&2; exit 129;; esac; done`
    const script = `case "$*" in *version) echo 'git version ${version}'; exit;; esac\n${isOld ? old : ''}`
    const tools = folder({ git: `#!/bin/sh\n${script}\nexec '${real}' "$@"\n` })
    chmodSync(tools.path('git'), 0o755)
    vi.stubEnv('PATH', `${tools.root}:${process.env.PATH}`)
  }

  test.each(['2.30.2', '2.9.5', '1.99.0', '2.24.3 (Apple Git-128)'])(
    '%s is not used, and runs nothing',
    async (version) => {
      const workspace = repository({ ...FILES, '.gitattributes': '*.py filter=mark\n' })
      const ran = folder().path('ran')
      for (const key of ['core.fsmonitor', 'filter.mark.clean']) workspace.git('config', key, `touch '${ran}'; cat`)
      workspace.write({ 'src/tax.py': 'def vat():\n    return 2\n' })
      pretend(version, true)
      expect(await gitProblem(workspace.root, { changedPaths: ['src/tax.py'] })).toMatch(
        `${version} is older than 2.31`,
      )
      await expect(ask(workspace.root, { changedSince: 'HEAD' })).rejects.toThrow('older than 2.31')
      expect(existsSync(ran)).toBe(false)
    },
  )

  test.each(['2.31.0', '2.100.1.windows.1', '3.0.0'])('%s is used', async (version) => {
    const { root } = repository(FILES)
    pretend(version, false)
    expect(await gitProblem(root)).toBeUndefined()
  })
})

describe('a repository of another user', () => {
  beforeEach(({ skip }) => {
    if (process.getuid?.() === 0) return
    const reason = 'Only root can give a folder away. Run this file as root to test a repository of another user.'
    process.stderr.write(`Skipped: ${reason}\n`)
    skip(reason)
  })

  const entries = (...pairs: string[][]) => ({
    GIT_CONFIG_COUNT: String(pairs.length),
    ...Object.fromEntries(
      pairs.flatMap(([key, value], at) => [
        [`GIT_CONFIG_KEY_${at}`, key],
        [`GIT_CONFIG_VALUE_${at}`, value],
      ]),
    ),
  })

  test.each([
    ['trusted by name', true, (root) => entries(['safe.directory', root])],
    [
      'trusted among other entries',
      true,
      () => entries(['user.name', 'a'], ['Safe.Directory', '*'], ['safe.directory', '/b']),
    ],
    ['trusted by the -c of a calling git', true, (root) => ({ GIT_CONFIG_PARAMETERS: `'safe.directory'='${root}'` })],
    ['under its sudo', true, () => ({ SUDO_UID: '4321' })],
    ['under the sudo of a third', false, () => ({ SUDO_UID: '4322' })],
    ['trusted, and then not', false, () => entries(['safe.directory', '*'], ['safe.directory', ''])],
  ])('%s', async (_, works, variables) => {
    const { root } = repository(FILES)
    execFileSync('chown', ['-R', '4321', root])
    const all = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', ...variables(root) }
    for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value as string)
    expect(spawnSync('git', ['status'], { cwd: root }).status === 0).toBe(works)
    if (works) expect(await gitProblem(root, { changedSince: 'HEAD' })).toBeUndefined()
    else await expect(ask(root, { changedSince: 'HEAD' })).rejects.toThrow('dubious ownership')
  })
})

test.each([
  [['sparse-checkout', 'set', 'src'], 'not checked out'],
  [['sparse-checkout', 'set', '--sparse-index', 'src'], 'not checked out'],
  [['sparse-checkout', 'set', '--no-cone', '/*', '!*.json'], 'not checked out'],
  [['status'], 'does not exist'],
])('evidence that is absent after git %j is said to be so', async (command, why) => {
  const path = 'docs/evidence/vat.json'
  const workspace = repository({ ...FILES, [path]: evidence() })
  workspace.git(...command)
  rmSync(workspace.path(path), { force: true })
  const preview = await ask(workspace.root, { query: `vat ${path}` })
  expect(preview.bundle.stale_evidence_suppressions).toMatchObject([
    { source_path: path, freshness_status: 'missing', detail: expect.stringContaining(why) },
  ])
  expect(JSON.stringify(preview)).not.toMatch(/malformed|Repair/)
})

test('an absolute root works after the current folder was deleted, and a relative one is refused', () => {
  const run = (...args: string[]) => {
    const words = ['-c', 'rmdir "$PWD" && exec "$@"', 'sh', process.execPath, EXECUTABLE, ...args]
    return spawnSync('sh', words, { cwd: folder().root, env: cleanEnvironment(), encoding: 'utf8' })
  }
  const { root } = repository(FILES)
  const found = { status: 0, stdout: expect.stringContaining('src/tax.py') }
  expect(run('context-preview', '--root', root, '--changed-since', 'HEAD', 'vat')).toMatchObject(found)
  expect(run('context-preview', '--root', folder(FILES).root, '--changed-path', 'src/tax.py')).toMatchObject(found)
  expect(run('doctor', '--root', root).stdout).toContain('git works')
  expect(run('context-preview', 'vat')).toMatchObject({ status: 2, stderr: expect.stringContaining('--root') })
})
