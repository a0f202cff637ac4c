import { execFileSync } from 'node:child_process'
import { appendFileSync, chmodSync, readdirSync, utimesSync } from 'node:fs'
import { parse } from 'shell-quote'
import { describe, expect, test } from 'vitest'
import { COMMANDS } from '../../src/main.js'
import { cleanEnvironment, ctx, EXECUTABLE, NOW } from '../support/ctx.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder, repository, type TestWorkspace } from '../support/workspace.js'
import { trace } from './trace.js'

const LOG = 'tests/test_tax.py:5: AssertionError\nFAILED tests/test_tax.py::test_vat - assert 20 == 19\n'

const MCP_SESSION = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
  },
  { method: 'notifications/initialized' },
  {
    id: 2,
    method: 'tools/call',
    params: { name: 'context_preview', arguments: { query: 'vat', changed_since: 'HEAD~1' } },
  },
]
  .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  .join('')

function capturedBeforeAnEdit(workspace: TestWorkspace) {
  const { stdout } = ctx(workspace, ['context-preview', '--format', 'json', 'vat'])
  appendFileSync(workspace.path('shop/tax.py'), '# Later.\n')
  return stdout
}

/** Each line is one run: its arguments, a text that shows that it did its job, and its stdin. */
const RUNS: Array<[args: string, sign: string, input?: string | ((workspace: TestWorkspace) => string)]> = [
  ['context-preview --excerpts --why shop/cart.py vat report walrus', 'shop/tax.py'],
  ['context-preview --bead shop-1', 'shop/tax.py'],
  ['context-preview --changed-path shop --changed-path vendored/walrus.py', 'shop/tax.py'],
  ['context-preview --changed-since HEAD~1 --format json', 'shop/tax.py'],
  ['context-preview --changed-since HEAD --format json', 'vendored/new.py'],
  ['context-preview --failing-command "pytest tests/test_tax.py"', 'tests/test_tax.py'],
  ['context-preview --failure-output -', 'tests/test_tax.py', LOG],
  ['preview add a duty like vat', 'shop/tax.py'],
  ['context-preview --no-such-flag', 'Nonexistent flag'],
  ['symbol vat', 'tests/test_tax.py'],
  ['map', 'shop'],
  ['graph --format json', 'vendored/walrus.py'],
  ['graph shop-1 --depth 2 --format dot', 'reports/vat.json'],
  ['doctor --format json', 'audit_only'],
  ['runpack --format json', 'audit_only'],
  ['verify - --format json', 'input_fingerprint_changed', capturedBeforeAnEdit],
  ['closeout-gate --epic shop-1 --quality-gate-result "tests=pass:touch ran"', 'child_beads_closed'],
  ['connect claude --hook', 'would add'],
  ['rules list', 'Round the vat once'],
  ['rules correct Round down', 'Round down'],
  ['rules add Round down', 'Round down'],
  ['rules migrate', '1 migrated'],
  ['patterns list', 'requested-tests'],
  ['patterns record "[requested-tests] again" --session three', '--apply'],
  ['hook', 'shop/tax.py', JSON.stringify({ hook_event_name: 'UserPromptSubmit', prompt: 'Fix vat in shop/tax.py' })],
  ['mcp --tools all', 'shop/tax.py', MCP_SESSION],
  ['--help', 'context-preview'],
  ['--version', 'ctx/'],
]

const TRAPS = ['fsmonitor', 'clean', 'process', 'external-diff', 'textconv', 'hook', 'submodule-clean']

/** A dirty repository with a submodule, whose config names a program for everything that git would let it. */
function boobyTrapped() {
  const marks = folder()
  const scripts = folder(
    Object.fromEntries(TRAPS.map((name) => [name, `#!/bin/sh\n: > ${marks.path(name)}\nexit 1\n`])),
  )
  for (const name of TRAPS) chmodSync(scripts.path(name), 0o755)
  const library = repository({ 'walrus.py': 'def walrus():\n    pass\n', '.gitattributes': '* filter=inner\n' })
  const workspace = shop({
    '.gitattributes': '*.py filter=a=b diff=shown\n*.md filter=long\n',
    '.ctx/lessons.md': '[2026-02-01] [RULE:0.95] CODE: Round the vat once.\n',
    '.ctx/observations.jsonl': ['one', 'two']
      .map((id) => `{"session_id":"${id}","observations":"[requested-tests] asked"}\n`)
      .join(''),
    '.beads/issues.jsonl': beadsFile({ id: 'shop-1', title: 'Fix vat in shop/tax.py', status: 'in_progress' }),
  })
  const commit = workspace.git('rev-parse', 'HEAD')
  workspace.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'vendored')
  workspace.commit('Report on vat for shop-1', {
    'reports/vat.json': JSON.stringify({ generated_at: '2026-02-28T00:00:00Z', commit, about: 'shop/tax.py' }),
  })
  workspace.write({
    'shop/untracked.py': 'x = 1\n',
    '.git/hooks/post-index-change': `#!/bin/sh\n${scripts.path('hook')}\n`,
  })
  chmodSync(workspace.path('.git/hooks/post-index-change'), 0o755)
  appendFileSync(workspace.path('shop/tax.py'), '\n\ndef duty():\n    return 0\n')
  for (const touched of ['shop/cart.py', 'docs/pricing.md', 'vendored/walrus.py'])
    utimesSync(workspace.path(touched), 1e9, 1e9)
  workspace.write({ 'vendored/new.py': '' })
  workspace.git('-C', 'vendored', 'config', 'filter.inner.clean', scripts.path('submodule-clean'))
  workspace.git('-C', 'vendored', 'config', 'core.fsmonitor', scripts.path('fsmonitor'))
  for (const [key, trap] of [
    ['filter.a=b.clean', 'clean'],
    ['filter.long.process', 'process'],
    ['diff.external', 'external-diff'],
    ['diff.shown.textconv', 'textconv'],
    ['core.fsmonitor', 'fsmonitor'],
  ])
    workspace.git('config', key, scripts.path(trap))
  return { workspace, sprung: () => readdirSync(marks.root).sort() }
}

/** Without SHELL, oclif would ask the system for the user's shell. */
const environment = (extra = {}) => ({ ...cleanEnvironment(), SHELL: undefined, HOME: folder().root, ...extra })

/** Every file's size and times, as a check that does not depend on the list of traced calls. */
const stateOf = ({ root }: TestWorkspace) =>
  execFileSync('find', [root, '-printf', '%p %s %T@ %C@\n'], { encoding: 'utf8' })

function expectReadOnly(workspace: TestWorkspace, args: string, { input = '', env = {} } = {}) {
  const before = stateOf(workspace)
  const words = parse(args) as string[]
  const run = trace([process.execPath, EXECUTABLE, ...words], { cwd: workspace.root, env: environment(env), input })
  expect(run.writes).toEqual([])
  expect(run.sockets).toEqual([])
  expect(run.programs.filter((name) => name !== 'git')).toEqual([])
  expect(stateOf(workspace)).toBe(before)
  return run
}

describe('the read-only promise', () => {
  test.each(RUNS)('ctx %s', (args, sign, input) => {
    const { workspace, sprung } = boobyTrapped()
    const { stdout, stderr } = expectReadOnly(workspace, args, {
      input: typeof input === 'function' ? input(workspace) : input,
    })
    expect(stdout + stderr).toContain(sign)
    expect(sprung()).toEqual([])
  })

  test('every command is among the runs', () => {
    const names = Object.keys(COMMANDS).map((name) => name.replace(':', ' '))
    expect(names.filter((name) => !RUNS.some(([args]) => args.startsWith(name)))).toEqual([])
  })

  test('a partial clone fetches nothing, and --changed-since still works there', () => {
    const origin = shop()
    origin.commit('Raise a rate', { 'shop/tax.py': String(SHOP['shop/tax.py']).replace('20', '21') })
    origin.git('config', 'uploadpack.allowFilter', 'true')
    const clone = folder()
    clone.git('clone', '-q', '--filter=blob:none', `file://${origin.root}`, '.')
    appendFileSync(clone.path('shop/mailer.py'), '# More to come.\n')
    utimesSync(clone.path('shop/cart.py'), 1e9, 1e9)
    const { stdout } = expectReadOnly(clone, `context-preview --changed-since HEAD~1 --format json --now ${NOW}`)
    expect(JSON.parse(stdout).request?.changed_paths).toEqual(['shop/mailer.py', 'shop/tax.py'])

    const plain = trace(['git', 'diff', 'HEAD~1'], { cwd: clone.root, env: environment({ GIT_NO_LAZY_FETCH: '0' }) })
    expect(plain.writes.join()).toContain('objects/pack')
  })

  test('a folder outside git starts no program at all', () => {
    const run = expectReadOnly(folder(SHOP), 'context-preview vat')
    expect(run.stdout).toContain('shop/tax.py')
    expect(run.programs).toEqual([])
  })

  test("a workspace's own file called git is not run, even with the current folder on PATH", () => {
    const workspace = shop({ git: '#!/bin/sh\n: > sprung\n' })
    chmodSync(workspace.path('git'), 0o755)
    const { stdout } = expectReadOnly(workspace, 'context-preview vat', { env: { PATH: `.::${process.env.PATH}` } })
    expect(stdout).toContain('ready')
  })

  test("git's traces, asked for by the environment or the user's config, are not written", () => {
    const home = folder()
    home.write({ '.gitconfig': `[trace2]\n\teventTarget = ${home.path('events')}\n` })
    const env = { HOME: home.root, GIT_TRACE: home.path('trace') }
    expect(expectReadOnly(shop(), 'context-preview vat', { env }).programs).toEqual(['git'])
  })
})

describe('the traps work', () => {
  test('plain git springs every one, and the trace shows it', () => {
    const { workspace, sprung } = boobyTrapped()
    const script = `git status; git -c filter.long.process= status; git -c filter.long.process= diff shop
git -c filter.long.process= diff --no-ext-diff shop`
    const run = trace(['/bin/sh', '-c', script], { cwd: workspace.root, env: environment() })
    expect(sprung()).toEqual([...TRAPS].sort())
    expect(run.programs).toEqual(expect.arrayContaining(TRAPS))
    expect(run.writes.join()).toContain('.git/index')
  })

  test('the trace shows a socket', () => {
    const { root } = folder()
    const script = "require('node:net').createServer().listen('own.sock').unref()"
    expect(trace([process.execPath, '-e', script], { cwd: root, env: environment() }).sockets).not.toEqual([])
  })
})
