import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { ctxJson, NOW, selectedPaths } from '../support/ctx.js'
import { SHOP, shop } from '../support/shop.js'
import { repository } from '../support/workspace.js'

const ask = (workspace, request) => openWorkspace(workspace.root).preview({ now: NOW, ...request })
const titles = (json) => json.bundle.selected_items.map((item) => item.title)

test('a bare name leads to its definition, not to a file that was just changed and uses it more', async () => {
  const workspace = shop()
  const uses = Array.from(
    { length: 8 },
    (_, at) => `def price_${at}(x):\n    return round_cents(round_cents(x) + ${at})\n`,
  )
  workspace.commit('Use round cents in prices', {
    'shop/prices.py': `from shop.tax import round_cents\n\n${uses.join('\n')}`,
  })
  const [first] = (await ask(workspace, { query: 'round_cents' })).bundle.selected_items
  expect(first).toMatchObject({ source_path: 'shop/tax.py', title: 'round_cents', line_start: 9, line_end: 10 })
})

test('history finds a file that shares no word with the request', async () => {
  const workspace = shop()
  for (const edit of [1, 2])
    workspace.commit(`Stop greeting bounced addresses, part ${edit}`, {
      'shop/mailer.py': `${SHOP['shop/mailer.py']}# ${edit}\n`,
    })
  workspace.commit('Add a rate', { 'shop/tax.py': `${SHOP['shop/tax.py']}# more\n` })
  const json = await ask(workspace, { query: 'bounced addresses' })
  expect(selectedPaths(json)[0]).toBe('shop/mailer.py')
  expect(json.bundle.selected_items[0].reason).toContain('bounced addresses')
})

test('a matching test is a bridge to the source that it checks', async () => {
  const workspace = shop({
    'tests/test_mailer.py':
      'from shop.mailer import send_newsletter\n\n\ndef test_salutation_is_polite():\n    assert send_newsletter([]) == []\n',
  })
  expect(selectedPaths(await ask(workspace, { query: 'polite salutation' })).sort()).toEqual([
    'shop/mailer.py',
    'tests/test_mailer.py',
  ])
})

test.each([
  ['raise the timeout of the nightly deploy workflow', '.github/workflows/deploy.yml'],
  ['the pricing page says that prices are stored net', 'docs/pricing.md'],
])('a file that is not source leads when the task is about it: %s', async (query, path) => {
  const workspace = shop({
    '.github/workflows/deploy.yml': 'name: nightly deploy\njobs:\n  deploy:\n    timeout-minutes: 5\n',
    'shop/retry.py': 'def wait(timeout):\n    # Raise on a timeout. It gives no discounts.\n    return timeout\n',
  })
  expect(selectedPaths(await ask(workspace, { query }))[0]).toBe(path)
})

test('recency alone selects nothing', async () => {
  const workspace = shop()
  workspace.commit('Reword', { 'shop/mailer.py': `${SHOP['shop/mailer.py']}# reworded\n` })
  expect(selectedPaths(await ask(workspace, { query: 'vat rate' }))).not.toContain('shop/mailer.py')
})

test('a failing inline test comes with the function beside it that it exercises', async () => {
  const others = Array.from({ length: 30 }, (_, at) => `pub fn other_${at}() -> u8 {\n    ${at}\n}\n`).join('\n')
  const workspace = repository({
    'Cargo.toml': '[package]\nname = "sums"\nversion = "0.1.0"\n',
    'src/lib.rs': `${others}\npub fn carry_digits(a: u8) -> u8 {\n    a / 10\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn overflows() {\n        assert_eq!(super::carry_digits(12), 1);\n    }\n}\n`,
  })
  expect(titles(await ask(workspace, { failingCommand: 'cargo test overflows', maxItems: 2 }))).toEqual([
    'overflows',
    'carry_digits',
  ])
})

describe('low confidence', () => {
  const chatty = { 'shop/notes.py': '# Thanks, this looks good today. The weather is no concern of ours.\nLIMIT = 3\n' }

  test.each([
    'thanks, that looks good!',
    'what is the weather like in Paris this evening',
    'xyzzy plugh frobnicate',
    'hi',
  ])('fires on "%s"', async (query) => {
    expect((await ask(shop(chatty), { query })).degraded_reasons).toContain('context_low_confidence')
  })

  test.each([
    'vat',
    'Fix the vat',
    'the vat is wrong on invoices for customers in France',
    'gross total of an empty cart',
  ])('is silent on "%s"', async (query) => {
    expect((await ask(shop(chatty), { query })).degraded_reasons).toEqual([])
  })

  test('makes --strict fail', () => {
    const { status, json } = ctxJson(shop(chatty), 'context-preview', [
      '--strict',
      'what is the weather like in Paris this evening',
    ])
    expect([status, json.degraded_reasons]).toEqual([1, expect.arrayContaining(['context_low_confidence'])])
  })
})

test('among changed files, source comes first and a lock file last', async () => {
  const workspace = shop({ 'Pipfile.lock': '{}\n' })
  const json = await ask(workspace, { changedPaths: ['Pipfile.lock', 'docs/pricing.md', 'shop/tax.py'] })
  expect(selectedPaths(json).slice(0, 3)).toEqual(['shop/tax.py', 'docs/pricing.md', 'Pipfile.lock'])
})
