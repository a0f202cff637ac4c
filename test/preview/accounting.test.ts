import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { NOW, selectedPaths } from '../support/ctx.js'
import { shop } from '../support/shop.js'
import { repository } from '../support/workspace.js'

const ask = (workspace, request) => openWorkspace(workspace.root).preview({ now: NOW, ...request })
const pathsOf = (items) => items.map((item) => item.source_path)

describe('evidence that matches a request less well than its code does', () => {
  const report = (generated_at, fields = {}) => JSON.stringify({ generated_at, verdict: 'pass', ...fields })
  const CASES = [
    ['tax rounding evidence', 'docs/evidence/tax-rounding-1.json', {}],
    ['is the cart total report still good', 'reports/cart_total.json', {}],
    ['round_cents in tax', 'docs/evidence/2025/taxRoundCents.json', {}],
    ['vat rate evidence', 'docs/evidence/run-7.json', { summary: 'The vat rate of each country' }],
  ] as const

  test.each(CASES)('%s: a stale file is listed', async (query, path, fields) => {
    const { bundle } = await ask(shop({ [path]: report('2025-01-01', fields) }), { query })
    expect(pathsOf(bundle.stale_evidence_suppressions)).toEqual([path])
    expect(pathsOf(bundle.selected_items)).not.toContain(path)
  })

  test.each(CASES)('%s: a current file is selected', async (query, path, fields) => {
    expect(selectedPaths(await ask(shop({ [path]: report('2026-02-28', fields) }), { query }))).toContain(path)
  })

  test.each(['tax rounding', 'vat rate of a country', 'gross total of the cart'])(
    '%s: evidence on another subject raises no warning',
    async (query) => {
      const other = report('2025-01-01', { summary: 'The bounce rate of the newsletter', total: 3 })
      const { bundle } = await ask(shop({ 'docs/evidence/mail-soak.json': other }), { query })
      expect(bundle.stale_evidence_suppressions).toEqual([])
    },
  )
})

test.each([
  [100, 500, (at) => `src/part${at}.py`],
  [61, 24, (at) => `src/part${at}.py`],
  [130, 70, (at) => (at % 2 ? `docs/part${at}.md` : `tests/test_part${at}.py`)],
  [120, 3, (at) => `reports/part${at}.json`],
])('each of %i changed files is selected or counted, with room for %i', async (count, maxItems, pathAt) => {
  const changedPaths = Array.from({ length: count }, (_, at) => pathAt(at))
  const text = (path, at) => (path.endsWith('.json') ? '{"generated_at":"2026-02-28"}' : `def step${at}():\n    pass\n`)
  const workspace = repository(Object.fromEntries(changedPaths.map((path, at) => [path, text(path, at)])))
  const json = await ask(workspace, { changedPaths, maxItems })
  expect(selectedPaths(json).length + json.bundle.excluded_count).toBe(count)
  if (maxItems > 2 * count) expect(json.bundle.excluded_count).toBe(0)
})
