import { describe, expect, test } from 'vitest'
import { openWorkspace, renderPrompt } from '../../src/index.js'
import { renderPreviewText } from '../../src/output/preview-text.js'
import { paintFor } from '../../src/output/terminal.js'
import { expectValid, NOW } from '../support/ctx.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { repository } from '../support/workspace.js'

async function ask({ root }, request) {
  const preview = await openWorkspace(root).preview({ now: NOW, excerpts: true, ...request })
  expectValid('context-preview', preview)
  return preview
}

const quoted = ({ bundle }) => bundle.selected_items.map(({ excerpt }) => excerpt).join('\n')
const pathsOf = ({ bundle }) => bundle.selected_items.map((item) => item.source_path)
const steps = (count: number, indent = '\t') =>
  Array.from({ length: count }, (_, at) => `${indent}step${at} := advance(${at})\n`).join('')

describe('what a task names', () => {
  const UPDATE = `// UpdateIssue writes the fields that are given.\nfunc (s *Store) UpdateIssue(patch Patch) error {\n${steps(90)}\treturn checkFields(patch)\n}`
  const tracker = (...beads: object[]) =>
    repository({
      'go.mod': 'module tracker\n',
      'store/store.go': `package store\n\nimport (\n\t"errors"\n)\n\ntype Store struct{}\n\n${UPDATE}\n\nfunc unrelated() {\n${steps(20)}}\n`,
      'store/fields.go':
        'package store\n\ntype Patch struct {\n\tTitle string\n}\n\nfunc checkFields(patch Patch) error {\n\t_ = patch\n\treturn nil\n}\n',
      'cli/edit.go':
        'package cli\n\nimport "tracker/store"\n\nfunc edit(s *store.Store) {\n\ts.UpdateIssue(store.Patch{})\n}\n',
      'store/stamps.go': `package store\n\n// A stamp has the time of each audit trail entry.\nfunc stamp() {\n${steps(5)}}\n`,
      '.beads/issues.jsonl': beadsFile(...beads),
    })
  const BEAD = {
    id: 'tr-1',
    title: 'Keep an audit trail in UpdateIssue',
    description: 'Call `recordAuditEntry` from there, as store/audit.go will define it.',
    comments: [{ text: 'Mind the empty patch.' }],
  }

  test('is shown whole with its comment, or is said not to exist', async () => {
    const preview = await ask(tracker(BEAD), { bead: 'tr-1' })
    expect(quoted(preview)).toContain(UPDATE)
    expect(quoted(preview)).toContain('Mind the empty patch.')
    expect(quoted(preview)).not.toContain('func unrelated')
    expect(preview.bundle.undefined_names).toEqual(
      ['recordAuditEntry', 'store/audit.go'].map((name) => ({ name, source_path: '.beads/issues.jsonl', line: 1 })),
    )
  })

  test('brings the types and helpers that it uses, its callers as lines, and its imports', async () => {
    const preview = await ask(tracker(), { query: 'keep an audit trail in UpdateIssue' })
    expect(quoted(preview)).toMatch(/type Patch struct.*func checkFields/s)
    const prompt = renderPrompt(preview)
    expect(prompt).toContain('s.UpdateIssue(store.Patch{})')
    expect(prompt).toContain('3\timport (\n4\t\t"errors"\n5\t)\n')
  })

  test('a bead brings the text of the open child that carries its work', async () => {
    const child = (id: string, status: string, description: string) => ({
      ...{ id, status, description, title: 'A part' },
      dependencies: [{ issue_id: id, depends_on_id: 'tr-1', type: 'parent-child' }],
    })
    const epic = { id: 'tr-1', title: 'Harden the tracker', issue_type: 'epic' }
    const workspace = tracker(
      epic,
      child('tr-1.1', 'closed', 'Done long ago.'),
      child('tr-1.2', 'open', 'Make checkFields refuse an empty title.'),
    )
    const prompt = renderPrompt(await ask(workspace, { bead: 'tr-1' }))
    expect(prompt).toMatch(/Make checkFields refuse.*func checkFields/s)
    expect(prompt).not.toContain('Done long ago')
  })

  test('a rare literal has all its lines listed', async () => {
    const workspace = shop({ 'shop/a.py': 'x = "eu-reverse-charge"\n', 'docs/b.md': '# B\n\nSee eu-reverse-charge.\n' })
    const { matches } = (await ask(workspace, { query: 'rename the "eu-reverse-charge" mode of the vat' })).bundle
    expect(matches).toMatchObject({ complete: true, patterns: [{ pattern: 'eu-reverse-charge', line_count: 2 }] })
  })
})

test('a new flag gets the places of a sibling', async () => {
  const workspace = repository({
    'src/cli.ts': "export function parse(program) {\n  program.option('--token-encoding <name>', 'How to count')\n}\n",
    'src/schema.ts': 'export const schema = object({\n  tokenEncoding: string(),\n  style: string(),\n})\n',
    'src/tool.ts': '// The budget of a token is a flag to add.\nexport function tool() {\n  return 1\n}\n',
  })
  const preview = await ask(workspace, { query: 'add a --token-budget flag' })
  expect(preview.bundle.undefined_names).toMatchObject([{ name: '--token-budget' }])
  expect(preview.bundle.matches.patterns).toMatchObject([{ pattern: '--token-encoding', sibling_of: '--token-budget' }])
  for (const line of ["option('--token-encoding", 'tokenEncoding: string']) expect(quoted(preview)).toContain(line)
})

describe('a failure', () => {
  const NEW_TESTS = `\n\ndef full_cart():\n    cart = Cart("de")\n    return cart\n\n\ndef test_coupon():\n    cart = Cart("de")\n    cart.redeem("A")\n    assert full_cart().gross_total() == half_cent(1)\n`
  const failing = () => {
    const text = `from shop.tax import half_cent\n${SHOP['tests/test_cart.py']}${NEW_TESTS}`
    return ask(shop().write({ 'tests/test_cart.py': text }), {
      failingCommand: 'pytest tests/test_cart.py -k test_coupon',
    })
  }

  test('leads with its test, marks what is uncommitted, and has the helper and the code that it reaches', async () => {
    const preview = await failing()
    expect(preview.bundle.selected_items[0]).toMatchObject({ title: 'test_coupon', changed_lines: [[14, 17]] })
    expect(quoted(preview)).toMatch(/class Cart.*def full_cart/s)
    expect(quoted(preview)).not.toContain('send_newsletter')
  })

  test('says which names the test uses that do not exist, and who lacks them', async () => {
    expect((await failing()).bundle.undefined_names).toMatchObject([
      {
        name: 'redeem',
        source_path: 'tests/test_cart.py',
        line: 16,
        owner: { name: 'Cart', source_path: 'shop/cart.py', line: 4 },
      },
      { name: 'half_cent', owner: { source_path: 'shop/tax.py', line: null } },
    ])
  })
})

test('a changed component brings what it imports before its siblings', async () => {
  const component = (script: string) =>
    `<template>\n  <div class="seat" />\n</template>\n<script setup>\n${script}\n</script>\n`
  const workspace = repository({
    'src/parts/SeatPicker.vue': component("import { labelOf } from '../util/labels'\nconst text = labelOf(1)"),
    ...Object.fromEntries(
      ['SeatMap', 'SeatRow', 'PricePicker'].map((name) => [`src/parts/${name}.vue`, component('const text = 1')]),
    ),
    'src/util/labels.ts': 'export function labelOf(at: number) {\n  return String(at)\n}\n',
  })
  expect(pathsOf(await ask(workspace, { changedPaths: ['src/parts/SeatPicker.vue'] }))[1]).toBe('src/util/labels.ts')
})

test('a request that matches only common words is short, and admits its doubt', async () => {
  const chatter = (at: number) =>
    `def part_${at}(self):\n    """Each new one has its own size."""\n${steps(30, '    ')}`
  const workspace = shop(Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`shop/part_${at}.py`, chatter(at)])))
  const preview = await ask(workspace, {
    query: 'the archive doubles in size as the old one is packed into the new one',
  })
  expect(preview.degraded_reasons).toContain('context_low_confidence')
  expect(preview.bundle.estimated_bytes).toBeLessThan(4000)
  expect(renderPrompt(preview)).toContain('--grep')
  expect(preview.bundle.selected_items.map(({ reason }) => reason).join()).not.toMatch(/\b(one|self)\b/)
})

test('the output counts what it shows, and names only the rule files that an agent has not loaded', async () => {
  const preview = await ask(shop({ 'AGENTS.md': 'Be brief.\n', 'shop/AGENTS.md': 'Round last.\n' }), {
    query: 'vat rate',
  })
  const text = renderPreviewText(preview, paintFor({}))
  expect(Number(/(\d+) to read/.exec(text)[1])).toBe(text.match(/^ +\d+\. /gm).length)
  for (const output of [text, renderPrompt(preview)]) {
    expect(output.match(/\S*AGENTS.md/g)).toEqual(['shop/AGENTS.md'])
    expect(output).toMatch(/tax.py \(about \d+%\)/)
    expect(output).not.toContain('evidence')
  }
})
