import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { openWorkspace, type Preview, type PreviewRequest } from '../../src/index.js'
import { NOW } from '../support/ctx.js'
import { beadsFile, SHOP } from '../support/shop.js'
import { type Files, TestWorkspace } from '../support/workspace.js'

const WORDS = 'vat invoice ledger refund parcel coupon total stock größe 価格 retry upload'.split(' ')
const word = fc.constantFrom(...WORDS.slice(0, 8))
const statement = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 12 }).map((words) => words.join(' '))
const body = fc.oneof(fc.array(statement, { maxLength: 6 }), fc.array(statement, { minLength: 60, maxLength: 150 }))

/** How each language writes a definition around some lines of text. */
const WRITERS = {
  py: (name, lines) => `def ${name}():\n${lines.map((line) => `    log("${line}")\n`).join('')}    return 1\n`,
  ts: (name, lines) =>
    `export class ${name} {\n  run() {\n${lines.map((line) => `    log('${line}')\n`).join('')}  }\n}\n`,
  go: (name, lines) => `func ${name}() {\n${lines.map((line) => `\tlog("${line}")\n`).join('')}}\n`,
  md: (name, lines) => `## ${name}\n\n${lines.join('\n')}\n`,
  yml: (name, lines) => `${name}:\n${lines.map((line) => `  - ${line}\n`).join('')}`,
}
const SAVERS = [
  (text) => text,
  (text) => text.replaceAll('\n', '\r\n'),
  (text) => text.trimEnd(),
  (text) => `\ufeff${text}`,
]

const file = fc
  .tuple(
    fc.constantFrom('src', 'src/deep', 'tests', 'docs'),
    word,
    fc.constantFrom(...Object.keys(WRITERS)),
    fc.array(fc.tuple(word, word, body), { minLength: 1, maxLength: 6 }),
    fc.constantFrom(...SAVERS),
  )
  .map(([place, name, extension, definitions, save]) => [
    `${place}/${name}.${extension}`,
    save(definitions.map(([first, second, lines]) => WRITERS[extension](`${first}_${second}`, lines)).join('\n')),
  ])

const GENERATED: Files = Object.fromEntries(fc.sample(file, { seed: 7, numRuns: 30 }))
const FILES: Files = {
  ...SHOP,
  ...GENERATED,
  'reports/invoice.json': '{"generated_at": "2026-02-28T00:00:00Z", "verdict": "pass", "about": "invoice größe"}',
  '.ctx/lessons.md': '[2026-02-01] [RULE:0.95] PROCESS: Round each invoice total once, after the vat.\n',
  '.beads/issues.jsonl': beadsFile(
    {
      id: 'shop-1',
      title: 'Refund the vat on a parcel, größe 価格',
      description: 'See shop/tax.py and reports/invoice.json.',
    },
    { id: 'shop-1.1', title: 'Invoice the coupon' },
  ),
}

const request = fc.record(
  {
    query: statement,
    bead: fc.constantFrom('shop-1', 'shop-1.1'),
    changedPaths: fc.subarray([...Object.keys(GENERATED), 'src', 'shop/tax.py'], { minLength: 1, maxLength: 3 }),
    changedSince: fc.constant('HEAD~1'),
    failingCommand: fc.constant('pytest tests/test_tax.py -k vat'),
  },
  { requiredKeys: [] },
)
const budget = fc.record({
  maxItems: fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 5, max: 200 })),
  maxBytes: fc.oneof(
    fc.integer({ min: 1, max: 300 }),
    fc.integer({ min: 300, max: 5000 }),
    fc.nat(200_000).map((n) => n + 1),
  ),
})
const REQUESTS: PreviewRequest[] = fc
  .sample(fc.tuple(request, budget), { seed: 11, numRuns: 70 })
  .map(([signals, caps], at) => ({
    // All five signals at once would be the usual case, so most requests keep one or two.
    ...Object.fromEntries(Object.entries(signals).filter((_, nth) => at % 4 === 0 || (at + nth) % 3 === 0)),
    ...caps,
    now: NOW,
  }))
  .filter((each) => Object.keys(each).length > 3)

const made: TestWorkspace[] = []
let previews: Preview[]

function makeWorkspace(order: (entries: Array<[string, string | Buffer]>) => Array<[string, string | Buffer]>) {
  const workspace = new TestWorkspace()
  made.push(workspace)
  workspace.git('init', '-q', '-b', 'main')
  workspace.commit('Start', Object.fromEntries(order(Object.entries(FILES))))
  workspace.commit('Raise the vat', { 'shop/tax.py': String(SHOP['shop/tax.py']).replace('20', '21') })
  return workspace
}

beforeAll(async () => {
  const workspace = openWorkspace(makeWorkspace((entries) => entries).root)
  previews = await Promise.all(REQUESTS.map((each) => workspace.preview(each)))
})
afterAll(() => {
  for (const workspace of made) workspace.remove()
})

const forEachBundle = (check: (bundle: Preview['bundle'], asked: string) => void) => {
  for (const [at, { bundle }] of previews.entries()) check(bundle, JSON.stringify(REQUESTS[at]))
}
const total = (amounts: number[]) => amounts.reduce((sum, amount) => sum + amount, 0)

test('the sample presses on both caps, and holds every kind of item', () => {
  const bundles = previews.map(({ bundle }) => bundle)
  expect(bundles.filter((each) => each.selected_items.length === each.budget.max_items).length).toBeGreaterThan(4)
  expect(bundles.filter((each) => each.estimated_bytes > 0.8 * each.budget.max_bytes).length).toBeGreaterThan(4)
  expect(bundles.flatMap((each) => each.selected_items.map((item) => item.node_type))).toEqual(
    expect.arrayContaining(['code_symbol', 'test_case', 'doc_section', 'bead', 'evidence_artifact']),
  )
})

test('the caps hold for any budget', () => {
  forEachBundle(({ budget: caps, selected_items: items, rules, estimated_bytes }, asked) => {
    expect(caps).toEqual({ max_items: JSON.parse(asked).maxItems, max_bytes: JSON.parse(asked).maxBytes })
    expect(items.length, asked).toBeLessThanOrEqual(caps.max_items)
    const bytes = total([
      ...items.map((item) => item.estimated_bytes),
      ...rules.map(({ text }) => Buffer.byteLength(text)),
    ])
    expect(bytes, asked).toBeLessThanOrEqual(estimated_bytes)
    expect(estimated_bytes, asked).toBeLessThanOrEqual(caps.max_bytes)
  })
})

test('estimated_bytes is the real size of the lines, or of the summary', () => {
  forEachBundle(({ selected_items: items }, asked) => {
    for (const { source_path, line_start, line_end, summary, estimated_bytes } of items) {
      const lines = readFileSync(made[0].path(source_path), 'utf8')
        .replace(/^\ufeff/, '')
        .split(/(?<=\n)/)
      const text = line_start === null ? (summary ?? '') : lines.slice(line_start - 1, line_end).join('')
      expect(estimated_bytes, `${source_path}:${line_start} for ${asked}`).toBe(Buffer.byteLength(text))
      expect(line_end ?? 0).toBeLessThanOrEqual(lines.length)
    }
  })
})

test('spans never overlap, and ids never repeat', () => {
  forEachBundle(({ selected_items: items }, asked) => {
    const lines = items.flatMap(({ source_path, line_start, line_end }) =>
      line_start === null
        ? []
        : Array.from({ length: line_end - line_start + 1 }, (_, at) => `${source_path}:${line_start + at}`),
    )
    expect(new Set(lines).size, asked).toBe(lines.length)
    expect(new Set(items.map((item) => item.node_id)).size, asked).toBe(items.length)
  })
})

test('reasons add up to the score', () => {
  forEachBundle(({ selected_items, excluded_items }, asked) => {
    for (const { reasons, score } of [...selected_items, ...excluded_items])
      expect(total(reasons.map(({ points }) => points)), asked).toBeCloseTo(score, 6)
  })
})

test('items are in the order of their scores, and an item scores as its file does, less what its lines lack', async () => {
  const workspace = openWorkspace(made[0].root)
  let compared = 0
  for (const [at, { bundle }] of previews.slice(0, 20).entries()) {
    const scores = bundle.selected_items.map(({ score }) => score)
    expect(scores).toEqual(scores.toSorted((a, b) => b - a))
    // `--why` scores a file apart from any bundle, so a score that was made up to fit the order would differ from it.
    const item = bundle.selected_items.findLast(({ line_start }) => line_start !== null)
    if (!item) continue
    const { why } = await workspace.preview({ ...REQUESTS[at], why: item.source_path })
    expect(item.score).toBeLessThanOrEqual(why.score + 0.002)
    const own = [...bundle.selected_items, ...bundle.related_items].filter(
      (each) => each.source_path === item.source_path,
    )
    if (own.some(({ score }) => Math.abs(score - why.score) < 0.002)) compared++
  }
  expect(compared).toBeGreaterThan(10)
})

test('the same input gives the same bytes, in another folder, written in another order, with nothing remembered', async () => {
  const { root } = makeWorkspace((entries) => entries.toReversed())
  const again = await Promise.all(REQUESTS.slice(0, 25).map((each) => openWorkspace(root).preview(each)))
  for (const [at, preview] of again.entries()) expect(JSON.stringify(preview)).toBe(JSON.stringify(previews[at]))
})
