// Parsing and masking are the slow steps, so these tests count the files that get them.
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import * as parser from '../../src/languages/names/parser.js'
import * as redact from '../../src/privacy/redact.js'
import { NOW, preview, selectedPaths } from '../support/ctx.js'
import { repository } from '../support/workspace.js'

const numbered = (count: number, entryOf: (at: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => entryOf(at)))
const body = (at: number) => `    total = order.amount * ${at}\n    note = "refund the order"\n    return total, note\n`
const FILES = {
  ...numbered(40, (at) => [`shop/step_${at}.py`, `def settle_step_${at}(order):\n${body(at)}`]),
  'shop/refund.py':
    'from shop.money import round_cents\n\ndef refund_order(order):\n    total = order.amount\n    return round_cents(total)\n',
  'shop/money.py': 'def round_cents(amount):\n    cents = round(amount, 2)\n    return cents\n',
  'shop/desk.py': 'from shop.refund import refund_order\n\ndef serve(ticket):\n    return refund_order(ticket)\n',
  'tests/test_refund.py':
    'from shop.refund import refund_order\n\ndef test_refund_order():\n    assert refund_order(1)\n',
}

/** The answer, the files that were parsed for it, and those that were masked whole. */
async function workFor(workspace, request) {
  const [parse, mask] = [vi.spyOn(parser, 'parse'), vi.spyOn(redact, 'maskSecrets')]
  onTestFinished(() => void vi.restoreAllMocks())
  const { bundle } = await openWorkspace(workspace.root).preview({ now: NOW, ...request })
  const masked = new Set(mask.mock.calls.flatMap(([, path]) => path || []))
  return { bundle, parsed: parse.mock.calls.length, masked: [...masked].sort() }
}

test('a task in words parses and masks no file, and still follows the likeliest function to what it uses', async () => {
  const { bundle, parsed, masked } = await workFor(repository(FILES), { query: 'refund an order twice' })
  expect([parsed, masked]).toEqual([0, []])
  const used = [...bundle.selected_items, ...bundle.related_items].find(({ title }) => title === 'round_cents')
  expect(used?.reason).toBe('is used by refund_order')
})

test('with excerpts, it masks just the files that it quotes', async () => {
  const { bundle, parsed, masked } = await workFor(repository(FILES), {
    query: 'refund an order twice',
    excerpts: true,
  })
  expect(masked.length).toBeGreaterThan(0)
  expect([parsed, masked]).toEqual([0, selectedPaths({ bundle }).sort()])
})

test('the callers of a function that the task names are found by parsing only the files that contain it', async () => {
  const { bundle, parsed } = await workFor(repository(FILES), { query: 'speed up', grep: ['def refund_order'] })
  expect(bundle.callers?.files.map(({ source_path }) => source_path)).toEqual(['shop/desk.py'])
  expect(parsed).toBe(2)
})

test('a review parses the two versions and the files that contain a changed name', async () => {
  const workspace = repository(FILES).write({ 'shop/money.py': FILES['shop/money.py'].replace('2', '3') })
  const { parsed, masked } = await workFor(workspace, { changedSince: 'HEAD' })
  expect(parsed).toBe(3)
  expect(masked.filter((path) => path.includes('step'))).toEqual([])
})

describe('a vendored folder of over a thousand files', () => {
  const vendored = (count: number) =>
    repository({
      ...FILES,
      ...numbered(count - 1, (at) => [`vendor/lib/part_${at}.py`, `value = ${at}\n`]),
      'vendor/lib/ledger.py': 'def rebalance_ledger(order):\n    """Refunds the order."""\n    return order\n',
    })
  const answer = (workspace, ...args: string[]) => {
    const json = preview(workspace, ...args)
    const notes = json.diagnostics.flatMap(({ reason, message }) => (reason === 'large_folder_skipped' ? message : []))
    return { notes, isRead: selectedPaths(json).includes('vendor/lib/ledger.py'), json }
  }

  test('is not read, and a note says so, unless the request points there', () => {
    const workspace = vendored(1001)
    const skipped = answer(workspace, 'rebalance the ledger of an order', '--why', 'vendor/lib/ledger.py')
    expect(skipped).toMatchObject({
      isRead: false,
      notes: ['Vendored code or fixtures were not searched: vendor/ (1001 files).'],
    })
    expect(skipped.json.why.reason).toContain('was not searched')
    expect(answer(workspace, 'add a `rebalance_ledger` function').json.bundle.undefined_names).toEqual([])
    for (const args of [
      ['rebalance the ledger in vendor/'],
      ['rebalance an order in ledger.py'],
      ['rebalance the ledger', '--within', 'vendor/lib'],
      ['--grep', 'rebalance'],
      ['rebalance_ledger'],
      ['--changed-path', 'vendor/lib/ledger.py'],
    ])
      expect(answer(workspace, ...args), args.join(' ')).toMatchObject({ isRead: true, notes: [] })
  })

  test('but a smaller one is', () => {
    expect(answer(vendored(1000), 'rebalance the ledger of an order')).toMatchObject({ isRead: true, notes: [] })
  })
})
