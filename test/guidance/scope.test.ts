import { readFileSync, symlinkSync } from 'node:fs'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { ctx, ctxJson, NOW } from '../support/ctx.js'
import { LESSONS, lesson, SAVED_AS, TWO_DOMAINS, textsOf } from '../support/lessons.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

afterEach(() => vi.unstubAllEnvs())

const list = (where, args: string[] = [], env = {}) => ctxJson(where, 'rules list', args, { env }).json

describe('scope', () => {
  it.each([
    [{ domain: 'code' }, 'code', true],
    [{ applies_to: 'code' }, 'code', true],
    [{ applies_to: 'code:tests' }, 'code', true],
    [{ applies_to: 'code:tests:unit' }, 'code:tests', true],
    [{ domain: 'sales', applies_to: 'code:tests' }, 'code', true],
    [{ domain: 'Code' }, 'cODE', true],
    [{ applies_to: 'CODE:Tests' }, ' code ', true],
    [{ domain: 'codex' }, 'code', false],
    [{ applies_to: 'codex:tests' }, 'code', false],
    [{ domain: 'code' }, 'codex', false],
    [{ domain: 'code:tests' }, 'code', false],
    [{ applies_to: 'code' }, 'code:tests', false],
    [{ applies_to: 'tests:code' }, 'code', false],
    [{ domain: '', task_type: 'code' }, 'code', false],
  ])('%j in the domain %j: %s', async (scope, domain, isIn) => {
    const { root } = folder({ [LESSONS]: lesson('Do it', scope) })
    expect(textsOf(await openWorkspace(root).scope(domain).rules())).toEqual(isIn ? ['Do it'] : [])
  })

  it('hides a lesson that has only a category until it is migrated', () => {
    const workspace = folder({ [LESSONS]: lesson('Round money last', undefined, { category: 'CODE' }) })
    expect(list(workspace, ['--scope', 'code']).rules).toEqual([])
    expect(textsOf(list(workspace).rules)).toEqual(['Round money last'])
    ctxJson(workspace, 'rules migrate', ['--apply'])
    expect(textsOf(list(workspace, ['--scope', 'code']).rules)).toEqual(['Round money last'])
  })

  it('offers nothing when no lesson matches', async () => {
    const view = openWorkspace(shop(TWO_DOMAINS).root).scope('legal')
    expect(await view.rules()).toEqual([])
    expect(await view.inject('round money')).toBe('')
    expect((await view.preview({ query: 'vat' })).bundle.rules).toEqual([])
  })

  it('refuses an empty domain', () => {
    const workspace = folder(TWO_DOMAINS)
    for (const domain of ['', '  ', undefined])
      expect(() => openWorkspace(workspace.root).scope(domain)).toThrow(/empty/)
    for (const [command, ...words] of [['rules list'], ['rules correct', 'x'], ['context-preview', 'x']]) {
      const { status, json } = ctxJson(workspace, command, ['--scope', '', ...words])
      expect([status, json.error.code]).toEqual([2, 'empty_scope'])
    }
  })

  it('rebinds a nested scope to the workspace, and keeps a view to its own domain', async () => {
    const code = openWorkspace(shop(TWO_DOMAINS).root).scope('code')
    const sales = code.scope('sales')
    expect([sales.domain, textsOf(await sales.rules())]).toEqual(['sales', ['Greet by first name']])
    expect(textsOf(await code.rules())).toEqual(['Round money last'])
    const preview = await code.preview({ query: 'vat', scope: 'sales' })
    expect([preview.request.scope, textsOf(preview.bundle.rules)]).toEqual(['code', ['Round money last']])
    expect(await code.inject('vat')).toMatch(/^# Context from ctx\n.*Round money last/s)
    expect(await code.inject('greet')).not.toContain('Greet')
  })

  it('takes the flag, then CTX_SCOPE_DOMAIN, then GRADATA_SCOPE_DOMAIN', () => {
    const workspace = folder(TWO_DOMAINS)
    const both = { CTX_SCOPE_DOMAIN: 'code', GRADATA_SCOPE_DOMAIN: 'sales' }
    expect(list(workspace, ['--scope', 'legal'], both)).toMatchObject({ scope: 'legal', rules: [] })
    expect(list(workspace, [], both)).toMatchObject({ scope: 'code', rules: [{ domain: 'code' }] })
    expect(list(workspace, [], { ...both, CTX_SCOPE_DOMAIN: '' })).toMatchObject({ rules: [{ domain: 'sales' }] })
  })

  it("tags a view's corrections with its domain, and writes only when told to", async () => {
    vi.stubEnv('CTX_SCOPE_DOMAIN', 'sales')
    const workspace = folder()
    const code = openWorkspace(workspace.root).scope('code')
    expect(await code.correct('Name the unit')).toMatchObject({ applied: false, lesson: { applies_to: 'code' } })
    expect(await code.lessons()).toEqual([])
    await code.correct('Name the unit', { apply: true, category: 'naming', now: NOW })
    expect(readFileSync(workspace.path(LESSONS), 'utf8')).toBe(
      '[2026-03-01] [INSTINCT:0.50] NAMING: Name the unit\n  Scope: {"applies_to":"code"}\n',
    )
    expect([await code.rules(), textsOf(await code.lessons())]).toEqual([[], ['Name the unit']])
  })
})

describe('ctx rules list', () => {
  it('adds the lessons that have not graduated with --all', () => {
    const states = ['RULE', 'PATTERN', 'INSTINCT:0.95', 'KILLED', 'ARCHIVED', 'UNTESTABLE']
    const workspace = folder({ [LESSONS]: states.map((state) => lesson(state, undefined, { state })).join('') })
    expect(textsOf(list(workspace).rules)).toEqual(['RULE', 'PATTERN'])
    expect(textsOf(list(workspace, ['--all']).rules)).toEqual(states)
  })

  it.each(Object.entries(SAVED_AS))('reads a file saved as %s', async (_, save) => {
    const { root } = folder({ [LESSONS]: save(lesson('Café first', { domain: 'café' }) + lesson('Next')) })
    expect(await openWorkspace(root).scope('CAFÉ').rules()).toMatchObject([{ text: 'Café first', line: 1 }])
  })

  it('names a line that does not parse, and keeps control characters off the terminal', () => {
    const workspace = folder({ [LESSONS]: `${lesson('Ring \x1b]0;x\x07 it')}- ${lesson('Lost')}` })
    const { stdout } = ctx(workspace, ['rules', 'list'])
    expect(stdout).toContain('Line 3 of .ctx/lessons.md looks like a lesson')
    expect(stdout).toContain('Ring it')
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u)
  })

  it('reads a brain only when it is named, and never shows its path', () => {
    const home = folder({ '.gradata/brain/lessons.md': lesson('From the brain') })
    const brain = home.path('.gradata/brain')
    const workspace = folder({ [LESSONS]: lesson('Our own') })
    expect(textsOf(list(workspace, [], { HOME: home.root }).rules)).toEqual(['Our own'])
    for (const env of [
      { GRADATA_BRAIN_DIR: brain },
      { BRAIN_DIR: brain },
      { BRAIN_LESSONS_PATH: `${brain}/lessons.md` },
    ]) {
      const json = list(workspace, [], env)
      expect(textsOf(json.rules)).toEqual(['Our own', 'From the brain'])
      expect(JSON.stringify(json)).not.toContain(home.root)
    }
    workspace.write({ '.ctx/config.json': '{"brainDir": "~/.gradata/brain"}' })
    expect(list(workspace, [], { HOME: home.root }).rules[1].source_path).toBe('<brainDir>/lessons.md')
    expect(list(workspace, [], { HOME: workspace.root }).diagnostics).toMatchObject([
      { reason: 'semantic_graph_missing_inputs' },
    ])
  })

  it('follows no link out of the workspace, to read or to write', () => {
    const outside = folder({ 'lessons.md': lesson('Outside') })
    const workspace = folder()
    symlinkSync(outside.root, workspace.path('.ctx'))
    expect(list(workspace)).toMatchObject({ rules: [], diagnostics: [{ reason: 'semantic_graph_unreadable_inputs' }] })
    expect(ctxJson(workspace, 'rules correct', ['x', '--apply']).json.error.message).toContain('leads out')
    expect(readFileSync(outside.path('lessons.md'), 'utf8')).toBe(lesson('Outside'))
  })
})
