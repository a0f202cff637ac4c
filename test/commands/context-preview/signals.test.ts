import { appendFileSync, rmSync, utimesSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { ctxJson, preview, selectedPaths } from '../../support/ctx.js'
import { beadsFile, SHOP, shop } from '../../support/shop.js'
import { repository } from '../../support/workspace.js'

/** In each, `source` defines the tax on its second line or later, `check` tests it, and `other` has nothing to do with it. */
const PROJECTS = [
  {
    language: 'TypeScript',
    source: ['src/tax.ts', 'export const RATE = 19\nexport function addVat(net: number) {\n  return net * RATE\n}\n'],
    check: [
      'src/tax.test.ts',
      "import { test } from 'vitest'\nimport { addVat } from './tax.js'\n\ntest('adds it', () => {\n  addVat(1)\n})\n",
    ],
    other: ['src/mail.ts', 'export function sendNewsletter() {}\n'],
    manifest: ['package.json', '{"scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "4"}}'],
    failing: 'env CI=1 npm test -- -t "adds it"',
    log: ' FAIL  src/tax.test.ts > adds it\nTypeError: no rate\n ❯ addVat src/tax.ts:3:10\n',
    command: /vitest.*src\/tax\.test\.ts|npm test.*src\/tax\.test\.ts/,
  },
  {
    language: 'Go',
    source: ['tax/tax.go', 'package tax\nfunc AddVat(net int) int {\n\treturn net * 19\n}\n'],
    check: ['tax/tax_test.go', 'package tax\n\nimport "testing"\n\nfunc TestAdds(t *testing.T) {\n\tAddVat(1)\n}\n'],
    other: ['mail/mail.go', 'package mail\n\nfunc SendNewsletter() {}\n'],
    manifest: ['go.mod', 'module example.com/shop\n\ngo 1.21\n'],
    failing: 'timeout 60 go test ./... -run TestAdds',
    log: '--- FAIL: TestAdds (0.00s)\npanic: no rate\n\t/home/ci/shop/tax/tax.go:3 +0x1d\n',
    command: /go test.*\.\/tax/,
  },
  {
    language: 'Rust',
    source: ['src/lib.rs', 'pub mod mail;\npub fn add_vat(net: u32) -> u32 {\n    net * 19\n}\n'],
    check: ['tests/prices.rs', 'use shop::add_vat;\n\n#[test]\nfn adds_it() {\n    add_vat(1);\n}\n'],
    other: ['src/mail.rs', 'pub fn send_newsletter() {}\n'],
    manifest: ['Cargo.toml', '[package]\nname = "shop"\nversion = "0.1.0"\n'],
    failing: 'rch exec -- cargo test --test prices adds',
    log: "test adds_it ... FAILED\nthread 'adds_it' panicked at src/lib.rs:3:5:\nno rate\n",
    command: /cargo test.*--test prices/,
  },
  {
    language: 'Java',
    source: [
      'src/main/java/shop/Tax.java',
      'package shop;\npublic class Tax {\n  static int addVat(int net) { return net * 19; }\n}\n',
    ],
    check: [
      'src/test/java/shop/TaxTest.java',
      'package shop;\nclass TaxTest {\n  @Test\n  void adds() { Tax.addVat(1); }\n}\n',
    ],
    other: ['src/main/java/mail/Mail.java', 'package mail;\npublic class Mail {\n  void sendNewsletter() {}\n}\n'],
    manifest: ['pom.xml', '<project><artifactId>shop</artifactId></project>\n'],
    failing: 'mvn test -Dtest=TaxTest#adds',
    log: 'java.lang.ArithmeticException: no rate\n\tat shop.Tax.addVat(Tax.java:3)\n\tat shop.TaxTest.adds(TaxTest.java:4)\n',
    command: /mvn.*TaxTest/,
  },
]

const holdsLine = (json, path: string, line: number) =>
  json.bundle.selected_items.some(
    (item) => item.source_path === path && item.line_start <= line && line <= item.line_end,
  )

describe.each(PROJECTS)('in $language', ({ source, check, other, manifest, failing, log, command }) => {
  test.each([
    ['words', ['add', 'vat']],
    ['a changed path', ['--changed-path', source[0]]],
    ['a failing command', ['--failing-command', failing]],
    ['a log', ['--failure-output', '-']],
  ])('%s leads to the code, its test and a command', (_, args) => {
    const workspace = repository(Object.fromEntries([source, check, other, manifest]))
    const { json, status, stderr } = ctxJson(workspace, 'context-preview', args, { input: log })
    expect({ status, stderr, degraded: json.degraded_reasons }).toEqual({ status: 0, stderr: '', degraded: [] })
    expect(selectedPaths(json).slice(0, 2).sort()).toEqual([source[0], check[0]].sort())
    expect(holdsLine(json, source[0], 3)).toBe(true)
    expect(json.bundle.suggested_validation_commands).toContainEqual(expect.stringMatching(command))
    expect(json.bundle.suggested_validation_commands.length).toBeLessThanOrEqual(5)
  })
})

describe('the query', () => {
  const REPORT = 'Newsletter goes out twice\n\nEach of the subscribers gets two.\n'

  test('comes from a file as Windows saves it, from --query-file - or from a lone -', () => {
    const workspace = shop({ '.gitignore': 'task.txt\n' })
    workspace.write({ 'task.txt': Buffer.from(`\ufeff${REPORT.replaceAll('\n', '\r\n')}`, 'utf16le') })
    const typed = preview(workspace, REPORT)
    expect(selectedPaths(typed)[0]).toBe('shop/mailer.py')
    for (const args of [['--query-file', 'task.txt'], ['--query-file', '-'], ['-']])
      expect(ctxJson(workspace, 'context-preview', args, { input: REPORT }).json).toEqual(typed)
  })

  test('has the same title where its lines end in a bare CR', () => {
    const workspace = shop()
    expect(preview(workspace, REPORT.replaceAll('\n', '\r')).bundle).toEqual(preview(workspace, REPORT).bundle)
  })

  test('is not read from stdin unless that is asked for', () => {
    const { json } = ctxJson(shop(), 'context-preview', ['--changed-path', 'shop/tax.py'], { input: REPORT })
    expect(json.request.query).toBeNull()
  })
})

describe('--bead', () => {
  const withBeads = () => {
    const workspace = shop({
      '.beads/issues.jsonl': beadsFile(
        { id: 'shop-7k2', title: 'Spring work', issue_type: 'epic' },
        { id: 'shop-7k2.4', title: 'Finish it', description: 'The rest is in docs/pricing.md.' },
      ),
    })
    workspace.commit('First half (shop-7k2.4)', { 'shop/mailer.py': `${SHOP['shop/mailer.py']}# Half.\n` })
    return workspace
  }

  test('leads to the bead, the paths that it names and the files of its commits', () => {
    const json = preview(withBeads(), '--bead', '7k2.4')
    expect(json.request.bead_id).toBe('shop-7k2.4')
    expect(json.bundle.selected_items).toContainEqual(
      expect.objectContaining({ bead_id: 'shop-7k2.4', bead_actionability_status: 'actionable_open' }),
    )
    expect(selectedPaths(json)).toEqual(expect.arrayContaining(['docs/pricing.md', 'shop/mailer.py']))
  })

  test('with an unknown id names the closest, and the other signals still count', () => {
    const json = preview(withBeads(), '--bead', 'shop-7k3.4', 'vat')
    expect(json.degraded_reasons).toEqual(['bead_not_found'])
    expect(json.diagnostics[0].action).toContain('shop-7k2.4')
    expect(selectedPaths(json)).toContain('shop/tax.py')
  })
})

describe('--changed-since', () => {
  test('takes what differs from the merge base: committed, staged, edited, deleted and new, but not touched', () => {
    const workspace = shop({ '.gitignore': '*.log\n', 'old.py': 'x = 1\n' })
    workspace.git('branch', 'topic')
    workspace.commit('Elsewhere', { 'on_main.py': 'y = 2\n' })
    workspace.git('checkout', '-q', 'topic')
    workspace.commit('Committed', { 'shop/cart.py': `${SHOP['shop/cart.py']}# More.\n` })
    workspace.write({ 'staged é.py': 'z = 3\n', 'new.py': 'w = 4\n', 'run.log': 'ignored', '.beads/issues.jsonl': '' })
    workspace.git('add', 'staged é.py')
    appendFileSync(workspace.path('shop/tax.py'), '# Edited.\n')
    rmSync(workspace.path('old.py'))
    utimesSync(workspace.path('shop/mailer.py'), 1e9, 1e9)
    const { request } = preview(workspace, '--changed-since', 'main')
    expect(request.changed_paths).toEqual(['new.py', 'old.py', 'shop/cart.py', 'shop/tax.py', 'staged é.py'])
  })

  test('points at the changed lines of a long file', () => {
    const steps = Array.from({ length: 400 }, (_, at) => `def step_${at}():\n    return ${at}\n\n\n`).join('')
    const workspace = shop({ 'shop/"steps".py': steps })
    workspace.write({ 'shop/"steps".py': steps.replace('return 250', 'return -1') })
    const json = preview(workspace, '--changed-since', 'HEAD', '--max-bytes', '600')
    expect(holdsLine(json, 'shop/"steps".py', 4 * 250 + 2)).toBe(true)
  })

  test('with nothing changed says so', () => {
    const json = preview(shop(), '--changed-since', 'HEAD')
    expect(json.degraded_reasons).toContain('context_bundle_empty')
    expect(json.diagnostics.map(({ message }) => message).join()).toContain('Nothing differs from HEAD')
  })
})

describe('--why', () => {
  test.each([
    ['shop\\tax.py', { source_path: 'shop/tax.py', selected: true, rank: 1 }],
    ['shop/cart.py', { selected: false, reason: expect.stringContaining('budget_exceeded') }],
    ['shop/gone.py', { selected: false, score: null, reason: 'it does not exist' }],
    ['.', { source_path: '.', selected: false, reason: 'it is a folder' }],
  ])('explains %s', (path, expected) => {
    const { why } = preview(shop(), '--max-items', '1', '--why', path, 'vat', 'country', 'rates')
    expect(why).toMatchObject(expected)
    expect(why.reasons.reduce((total, { points }) => total + points, 0)).toBeCloseTo(why.score ?? 0, 6)
  })
})
