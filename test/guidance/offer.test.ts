import { symlinkSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { ruleFilePointers } from '../../src/guidance/rule-files.js'
import { openWorkspace } from '../../src/index.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { ctx, preview } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { LESSONS, lesson, OBSERVATIONS, observations, TWO_DOMAINS, textsOf } from '../support/lessons.js'
import { shop } from '../support/shop.js'
import { folder, repository } from '../support/workspace.js'

const RECURRING = { [OBSERVATIONS]: observations(['a', '[ran-tests]'], ['b', '[ran-tests]']) }

describe('the rules of a bundle', () => {
  it('are the best five graduated lessons for the task, each once', () => {
    const others = Array.from({ length: 7 }, (_, at) => lesson(`Habit ${at}`, undefined, { state: `RULE:0.9${at}` }))
    const apt = lesson('Keep vat rates in one table', undefined, { state: 'PATTERN:0.60' })
    const text = [...others, apt, apt, lesson('The vat rate is a guess', undefined, { state: 'INSTINCT' })].join('')
    const { rules } = preview(shop({ [LESSONS]: text }), 'vat', 'rate').bundle
    expect(textsOf(rules)).toEqual(['Keep vat rates in one table', 'Habit 6', 'Habit 5', 'Habit 4', 'Habit 3'])
    expect(rules[0]).toEqual({
      text: rules[0].text,
      category: 'TESTING',
      state: 'PATTERN',
      confidence: 0.6,
      source_path: LESSONS,
    })
  })

  it('take at most a quarter of the bytes, and count towards the cap', async () => {
    const long = Array.from({ length: 5 }, (_, at) => lesson(`Règle ${at} ${'é'.repeat(40 * at)}`)).join('')
    const workspace = openWorkspace(shop({ [LESSONS]: long, 'AGENTS.md': 'Be brief.', ...RECURRING }).root)
    const counts = new Set()
    for (const maxBytes of [1, 40, 100, 250, 400, 700, 1500, 8000]) {
      const { bundle } = await workspace.preview({ query: 'vat gross total', maxBytes })
      const lines = bundle.patterns.map(({ tag, sessions }) => `- [${tag}] appeared in ${sessions} prior sessions`)
      const guidance = Buffer.byteLength([...textsOf(bundle.rules), ...lines].join(''))
      const items = bundle.selected_items.reduce((total, item) => total + item.estimated_bytes, 0)
      expect(guidance).toBeLessThanOrEqual(maxBytes / 4)
      expect(bundle.estimated_bytes).toBe(items + guidance)
      expect(bundle.estimated_bytes).toBeLessThanOrEqual(maxBytes)
      counts.add(bundle.rules.length + bundle.patterns.length)
    }
    expect([...counts]).toEqual(expect.arrayContaining([0, 1, 7]))
  })

  it('are redacted, and the summary says so', () => {
    const [{ text, secret }] = fakeSecrets()
    const workspace = shop({ [LESSONS]: lesson(`Log in with ${text}`) })
    const { bundle } = preview(workspace, 'vat')
    expect([bundle.rules[0].text, bundle.redaction_summary.overall_status]).toEqual([
      expect.stringContaining('Log in'),
      'redacted',
    ])
    expect(JSON.stringify(bundle) + ctx(workspace, ['rules', 'list']).stdout).not.toContain(secret)
  })

  it('degrade the bundle when a lesson does not parse', () => {
    const json = preview(shop({ [LESSONS]: `${lesson('Kept')}* ${lesson('Lost')}` }), 'vat')
    expect(json.degraded_reasons).toContain('semantic_graph_malformed_inputs')
    expect(json.diagnostics).toContainEqual(expect.objectContaining({ source_path: LESSONS, line: 3 }))
    expect(textsOf(json.bundle.rules)).toEqual(['Kept'])
  })

  it('have headings in text only when there are any', () => {
    const args = ['context-preview', 'vat', '--scope', 'code']
    const { stdout } = ctx(
      shop({ ...TWO_DOMAINS, ...RECURRING, 'shop/AGENTS.md': 'Be brief.', 'web/AGENTS.md': 'Be kind.' }),
      args,
    )
    expect(stdout).toMatch(
      /\nRules\n {2}- \[RULE:0.92\] TESTING: Round money last\n {2}- shop\/AGENTS.md has rules for shop\/.*\n\n/,
    )
    expect(stdout).toContain('  - [ran-tests] appeared in 2 prior sessions\n')
    expect(ctx(shop(), args).stdout).not.toMatch(/Rules|Patterns/)
  })
})

describe('rule files', () => {
  const governing = async ({ root }, path: string) =>
    ruleFilePointers(root, (await takeSnapshot(root)).files)([path]).map(({ source_path }) => source_path)
  const front = (matter: string) => `---\n${matter}\n---\nBe brief.\n`
  const [CURSOR, CLAUDE, COPILOT] = [
    '.cursor/rules/a.mdc',
    '.claude/rules/x/a.md',
    '.github/instructions/a.instructions.md',
  ]

  it.each([
    [CURSOR, front('globs: *.ts, lib/**\nalwaysApply: false'), ['src/a.ts', 'lib/a.py'], ['src/a.py']],
    [CURSOR, front('globs: "src/**/*.{ts,tsx},docs/"'), ['src/a.tsx', 'docs/a.md'], ['a.ts']],
    [CURSOR, front('globs: ["*.ts", "!*.d.ts"]'), ['a.ts'], ['a.d.ts']],
    [CURSOR, front('globs:\n  - "*.py" # ours\ndescription: *.ts'), ['x/a.py'], ['a.ts']],
    [CURSOR, `\ufeff${front('globs: *.go\nalwaysApply: true').replaceAll('\n', '\r\n')}`, ['a.py'], []],
    [CURSOR, front('description: On request\nglobs:'), [], ['a.ts']],
    [CURSOR, front(`globs: ${'*a'.repeat(30)}b`), [], ['a'.repeat(80)]],
    [`web/${CURSOR}`, front('globs: src/*.ts'), ['web/src/a.ts'], ['src/a.ts']],
    [CLAUDE, front('paths:\n- "src/**/*.{ts,tsx}"\n- \'*.md\''), ['src/x/a.ts', 'a.md', 'x/a.md'], ['lib/a.ts']],
    [CLAUDE, front('paths: ["*.py"]'), ['src/web/a.py', 'a.py'], ['a.pyc']],
    [CLAUDE, front('paths: ["src/web"]'), ['src/web/a.py', 'src/web/x/a.py'], ['src/website/a.py', 'x/src/web/a.py']],
    [CLAUDE, front('paths: [web/, /main.go]'), ['src/web/a.py', 'main.go'], ['src/web', 'cmd/main.go']],
    [CLAUDE, front('paths: ["src/**", "!src/gen"]'), ['src/gen/a.py'], ['src/gen']],
    [CLAUDE, front('paths: src/*'), ['src/a.py', 'src/web/a.py'], ['a.py']],
    [
      CLAUDE,
      front('paths: ["src/**", "!*.md", "README.md"]'),
      ['src/a.py', 'src/README.md', 'src/x/a.md'],
      ['src/a.md'],
    ],
    [
      CLAUDE,
      front('paths: ["app/[...slug]/*.tsx",\n  "lib/[id]"]'),
      ['app/[...slug]/a.tsx', 'lib/[id]/a'],
      ['app/a.tsx'],
    ],
    [CLAUDE, front('paths: [\n  "src/**",\n  "lib/**"\n]'), ['src/a', 'lib/a'], ['a']],
    [CLAUDE, front('paths:\n  - "data/a,b/**"'), ['data/a,b/x.py'], ['data/a/x.py', 'b/x.py']],
    [CLAUDE, front('paths: ["a,b.py", \'c, d/*\', e.py]'), ['a,b.py', 'c, d/x', 'e.py'], ['b.py', 'd/x']],
    [CLAUDE, front('paths:\n  - "*.ts, *.tsx"'), ['a.ts', 'a.tsx'], ['a.py']],
    [CURSOR, front('globs: v[1,2].py, a\\,b.py, "c,d.py"'), ['v2.py', 'a,b.py', 'c,d.py'], ['b.py', 'd.py']],
    [CLAUDE, 'Be brief.', ['x/a.go'], []],
    [COPILOT, front('applyTo: "*.py,src/**"'), ['a.py', 'src/x/a.c'], ['x/a.py']],
    [COPILOT, 'Be brief.', [], ['a.py']],
    ['.github/copilot-instructions.md', 'Be brief.', ['x/a.py'], []],
    ['web/CLAUDE.md', 'Be brief.', ['web/x/a.ts'], ['website/a.ts', 'a.ts']],
    ['AGENTS.md', '\n', [], ['a.ts']],
  ])('%s with %j governs %j, not %j', async (file, text, governed, free) => {
    const workspace = folder({ [file]: text })
    for (const path of governed) expect(await governing(workspace, path), path).toEqual([file])
    for (const path of free) expect(await governing(workspace, path), path).toEqual([])
  })

  describe.each([
    [CURSOR, 'globs'],
    [CLAUDE, 'paths'],
    [COPILOT, 'applyTo'],
  ])('%s', (file, key) => {
    it.each([
      'app/(admin)/[id]',
      '[lang]/[[...slug]]',
      "docs/what's new (c++)",
      'src/{{name}}/a|b',
      'routes/$id/@(x)+',
      'src/caf\u00e9',
    ])('takes %s as it is written', async (name) => {
      for (const value of [name, `"${name}/**"`, `["${name}/*.tsx"]`, `\n  - "${name}/page.tsx"`]) {
        const workspace = folder({ [file]: front(`${key}: ${value}`) })
        expect(await governing(workspace, `${name}/page.tsx`.normalize('NFD')), value).toEqual([file])
        expect(await governing(workspace, 'app/admin/i/page.tsx'), value).toEqual([])
      }
    })
  })

  it('come nearest first, with an override in the place of its file and a link listed once', async () => {
    const workspace = repository({ 'CLAUDE.md': 'a', 'web/AGENTS.md': 'b', 'web/AGENTS.override.md': 'c' })
    symlinkSync('CLAUDE.md', workspace.path('AGENTS.md'))
    symlinkSync(folder({ 'a.md': 'outside' }).path('a.md'), workspace.path('GEMINI.md'))
    expect(await governing(workspace, 'web/a.ts')).toEqual(['web/AGENTS.override.md', 'CLAUDE.md'])
  })
})
