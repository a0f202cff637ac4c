import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { previewRequestOf } from '../../src/agents/mcp-tools.js'
import { openForCommand } from '../../src/library.js'
import { globMatcher } from '../../src/workspace/settings/globs.js'
import { loadSettings } from '../../src/workspace/settings/settings.js'
import { ctx, NOW } from '../support/ctx.js'
import { bead, evidence, settings } from '../support/health.js'
import { folder, repository } from '../support/workspace.js'

/** A word that stands only inside listed files. No request holds it. */
const MARK = 'zanzibar'
const PRIVATE = `export function refundInvoice() {\n  return ${MARK}Ledger('${MARK}')\n}\n`
const OPEN = { 'src/open.ts': 'export function refundInvoice() {\n  return plainLedger()\n}\n' }
const CUSTOMERS = { ...OPEN, 'src/customers/eu/list.ts': PRIVATE }
const KEYS = ['sensitivePaths', 'excludes']

const open = (root: string) => openForCommand(root, undefined)
const ask = async (root: string, request = {}) =>
  JSON.stringify(await open(root).preview({ query: 'refund invoice', excerpts: true, now: NOW, ...request }))

afterEach(() => void vi.unstubAllEnvs())

describe('a listed path', () => {
  test.each([
    ['app/(admin)/', 'app/(admin)/page.ts'],
    ['app/[...slug]', 'app/[...slug]/page.ts'],
    ['{a,b}/', 'deep/{a,b}/page.ts'],
    ['./!draft #1/', '!draft #1/page.ts'],
    ['/c++/@(x)', 'c++/@(x)'],
    ['back\\slash', 'back\\slash/page.ts'],
    ['src\\customers\\', 'src/customers/page.ts'],
    ['src//a/../b', 'src/b/page.ts'],
    ['café/'.normalize('NFD'), 'café/page.ts'],
    ['café/', 'café/page.ts'.normalize('NFD')],
    ['.', 'page.ts'],
    ['app/(admin)/**', 'app/(admin)/a/page.ts'],
    ['**/(admin)/[...slug]/*.{ts,js}', 'app/(admin)/[...slug]/page.ts'],
    ['app/(admin)/[a-p]*.ts', 'app/(admin)/page.ts'],
    ['*.@(csv|tsv)', 'data/line\nbreak/a.csv'],
  ])('%j covers %j', (listed, path) => {
    expect(globMatcher([listed])(path)).toBe(true)
  })

  test.each([
    ['app/(admin)/', 'app/admin/page.ts'],
    ['src/customers', 'src/customers-old/page.ts'],
    ['src/customers', 'lib/src/customers/page.ts'],
    ['!draft', 'page.ts'],
    ['\\*', 'page.ts'],
  ])('%j does not cover %j', (listed, path) => {
    expect(globMatcher([listed])(path)).toBe(false)
  })

  const name = fc
    .string({
      unit: fc.oneof(
        fc.constantFrom(...'()[]{}!#*?+@|^$,.\\ "\'-\n\té\u0301a'),
        fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
      ),
      minLength: 1,
      maxLength: 8,
    })
    .filter((text) => !/[/\0]|^\.\.?$/.test(text))
  const listing = fc.record({
    names: fc.array(name, { minLength: 1, maxLength: 2 }),
    before: fc.constantFrom('', './', '/'),
    after: fc.constantFrom('', '/'),
    form: fc.constantFrom('NFC', 'NFD'),
  })
  const written = ({ names, before, after, form }) => `${before}src/${names.join('/')}${after}`.normalize(form)

  test('matches itself, whatever it holds', () => {
    fc.assert(
      fc.property(listing, (each) => globMatcher([written(each)])(`src/${each.names.join('/')}`)),
      { seed: 9, numRuns: 2000 },
    )
  })

  test('never reaches an output, from any root', async () => {
    const property = fc.asyncProperty(listing, fc.constantFrom(...KEYS), fc.boolean(), async (each, key, inGit) => {
      const listed = `src/${each.names.join('/')}`
      const files = { ...OPEN, [`${listed}/in/list.ts`]: PRIVATE, ...settings({ [key]: [written(each)] }) }
      const workspace = inGit ? repository(files) : folder(files)
      const file = workspace.path(`${listed}/in/list.ts`)
      workspace.write({ [`${listed}/in/list.ts`]: `${PRIVATE}export const ${MARK}Total = 1\n` })
      for (const root of ['', 'src', listed, `${listed}/in`].map((path) => workspace.path(path))) {
        const failureOutput = `Error: no refund\n    at refundInvoice (${file}:2:3)\n`
        const outputs = await Promise.all([
          ask(root, { changedPaths: [file], why: file, failureOutput }),
          open(root).graph({ now: NOW }),
          open(root).runpack({ now: NOW }),
        ])
        expect(JSON.stringify(outputs)).not.toContain(MARK)
      }
      // Without the settings, the same request shows it.
      rmSync(workspace.path('.ctx'), { recursive: true })
      if (inGit) workspace.commit('Drop the settings')
      expect(await ask(workspace.root, { changedPaths: [file] })).toContain(MARK)
    })
    await fc.assert(property, { seed: 9, numRuns: 10 })
  })

  test('is taken as it stands in expectedInputs and evidenceGlobs', async () => {
    const { root } = folder({
      ...OPEN,
      'a\\b/[id]/é.ts': '',
      'audit (1)/refund.json': evidence(),
      ...settings({ expectedInputs: ['a\\b/[id]/é.ts'.normalize('NFD')], evidenceGlobs: ['audit (1)/*.json'] }),
    })
    const { diagnostics, bundle } = JSON.parse(await ask(root, { changedPaths: ['audit (1)/refund.json'] }))
    expect(diagnostics.map(({ reason }) => reason)).not.toContain('semantic_graph_missing_inputs')
    expect(bundle.selected_items.map((item) => item.freshness_status)).toContain('current')
  })
})

describe.each(KEYS)('%s holds', (key) => {
  const listed = (...paths: string[]) => settings({ [key]: paths })
  const guarded = () => repository({ ...CUSTOMERS, ...listed('src/customers/') })
  const expectHeld = async (root: string, request = {}) => {
    const output = await ask(root, request)
    expect(output).not.toContain(MARK)
    expect(output).toContain('plainLedger')
  }

  test('from a folder below, through a link, under nested settings, and without git', async () => {
    const workspace = guarded().write({ 'src/.ctx/config.json': JSON.stringify({ [key]: [] }) })
    const link = folder().path('link')
    symlinkSync(workspace.path('src'), link)
    await expectHeld(link)
    vi.stubEnv('PATH', '/nowhere')
    await expectHeld(workspace.path('src'))
  })

  test('from above the settings that list it', async () => {
    const nested = { 'src/.ctx/config.json': JSON.stringify({ [key]: ['customers/eu'] }), '.gitignore': '.ctx/\n' }
    await expectHeld(repository({ ...CUSTOMERS, ...nested }).root)
  })

  test('in a linked worktree, when only the main checkout has the settings', async () => {
    const workspace = repository(CUSTOMERS).write(listed('src/customers/', 'trees/'))
    workspace.git('worktree', 'add', '-q', 'trees/one')
    await expectHeld(workspace.path('trees/one/src'))
  })

  test('in a submodule', async () => {
    const parent = repository(listed('lib/src/customers'))
    parent.addSubmodule(repository(CUSTOMERS), 'lib')
    await expectHeld(parent.path('lib'))
  })

  test.each([[['src']], [['--sparse-index', 'src']], [['--no-cone', '/src/']]])(
    'in the sparse checkout %j',
    async (words) => {
      const workspace = guarded()
      workspace.git('sparse-checkout', 'set', ...words)
      await expectHeld(workspace.root)
      await expectHeld(workspace.path('src'))
    },
  )

  test('for the edits of a failing test, of a deleted file, and for a link to a listed file', async () => {
    const test = 'src/customers/refund.test.ts'
    const workspace = guarded()
    workspace.commit('Test', { [test]: "test('refund', () => {})\n" })
    workspace.write({ [test]: `test('refund', () => { ${MARK}Ledger() })\n` })
    symlinkSync('customers/eu/list.ts', workspace.path('src/refund-invoice.ts'))
    await expectHeld(workspace.root, { changedPaths: ['src/refund-invoice.ts'], why: 'src/refund-invoice.ts' })
    await expectHeld(workspace.root, { failingCommand: `npx vitest run ${test}` })
    rmSync(workspace.path('src/customers/eu/list.ts'))
    await expectHeld(workspace.root, { changedPaths: ['src/customers/eu/list.ts'] })
  })

  test('for beads, in a preview, the doctor, the graph and the gate', async () => {
    const beads = {
      '.beads/issues.jsonl': `${JSON.stringify(bead('s-1', { title: `Refund invoice of ${MARK}`, status: 'in_progress', assignee: MARK, updated_at: '2020-01-01T00:00:00Z' }))}\n`,
    }
    const workspace = repository({ ...OPEN, ...beads, ...listed('.beads/') })
    const view = open(workspace.path('src'))
    const outputs = [ask(view.root, { bead: 's-1' }), view.doctor(), view.graph(), view.closeoutGate({ epic: 's-1' })]
    for (const output of await Promise.all(outputs)) expect(JSON.stringify(output)).not.toContain(MARK)
    expect(await outputs[0]).toContain('is listed in')
    expect(JSON.parse(await ask(view.root)).degraded_reasons).not.toContain('semantic_graph_unreadable_inputs')
  })

  test('for lessons that are a link to a listed file', async () => {
    const workspace = guarded().write({ 'src/customers/notes.md': `[2026-02-01] [RULE:0.92] TAX: Refund ${MARK}\n` })
    symlinkSync('../src/customers/notes.md', workspace.path('.ctx/lessons.md'))
    await expectHeld(workspace.root)
    expect((await (await open(workspace.root).guidance()).listRules({})).rules).toEqual([])
  })

  test('for the query file of an MCP call, and in the hook', async () => {
    const workspace = guarded()
    const root = workspace.path('src')
    await expect(previewRequestOf({ query_file: 'customers/eu/list.ts', format: 'json' }, root)).rejects.toThrow(
      'private',
    )
    const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', prompt: 'fix refundInvoice in open.ts' })
    const { stdout } = ctx(workspace, ['hook', '--root', root], { input })
    expect(stdout).toContain('open.ts:1')
    expect(stdout).not.toContain('list.ts:1')
  })
})

test('sensitivePaths follows a listed link, and takes an absolute path', async () => {
  const workspace = repository({ ...CUSTOMERS, 'vault/refund.ts': PRIVATE })
  symlinkSync('src/customers', workspace.path('data'))
  workspace.write(settings({ sensitivePaths: ['data/', workspace.path('vault')] }))
  expect(await ask(workspace.root)).not.toContain(MARK)
})

test('a sensitive file gives no command, and cannot be passed to a flag', async () => {
  const workspace = repository({
    ...CUSTOMERS,
    'tests/test_refund.py': `def test_${MARK}():\n    assert refund_invoice()\n`,
    ...settings({ sensitivePaths: ['customers/', 'tests/'] }),
  })
  const failureOutput = 'tests/test_refund.py:2: AssertionError\n'
  expect(await ask(workspace.root, { failureOutput, failingCommand: 'pytest tests' })).not.toContain(MARK)
  const run = ctx(workspace, ['context-preview', '--query-file', 'src/customers/eu/list.ts'])
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('sensitivePaths') })
})

describe('settings that cannot be read stop the run', () => {
  test.each([
    ['../.ctx/config.json is not JSON', (workspace) => workspace.write({ '.ctx/config.json': '{' })],
    ['not a file', (workspace) => mkdirSync(workspace.path('.ctx/config.json'), { recursive: true })],
    ['link that leads nowhere', (workspace) => symlinkSync('gone', workspace.path('.ctx'))],
    ['customers/.ctx/config.json has', (workspace) => workspace.write({ 'src/customers/.ctx/config.json': '[]' })],
  ])('%s', async (cause, spoil) => {
    const workspace = repository({ ...CUSTOMERS, '.beads/issues.jsonl': JSON.stringify(bead(MARK)) })
    spoil(workspace)
    await expect(ask(workspace.path('src'))).rejects.toThrow(cause)
    expect(JSON.stringify(await open(workspace.path('src')).doctor())).not.toContain('1 bead')
  })

  test('outside a sparse checkout, when git cannot give them', async () => {
    const [guarded, plain] = [repository({ ...CUSTOMERS, ...settings({}) }), repository(CUSTOMERS)]
    for (const workspace of [guarded, plain]) workspace.git('sparse-checkout', 'set', 'src')
    const blob = guarded.git('rev-parse', ':.ctx/config.json')
    rmSync(guarded.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`))
    await expect(loadSettings(guarded.root)).rejects.toThrow('git sparse-checkout add')
    vi.stubEnv('PATH', '/nowhere')
    await expect(loadSettings(guarded.root)).rejects.toThrow('the git program was not found')
    expect(await ask(plain.root)).toContain('git_unavailable')
    expect(await ask(guarded.write(settings({})).root)).toContain('git_unavailable')
  })
})
