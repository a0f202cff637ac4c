import { describe, expect, test } from 'vitest'
import { openWorkspace, renderPrompt } from '../../src/index.js'
import { ctx, ctxJson, NOW, preview, selectedPaths } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'

const ask = (workspace, request) => openWorkspace(workspace.root).preview({ now: NOW, ...request })
const places = (items) => items.map((item) => `${item.source_path}:${item.line_start}-${item.line_end}`)
const steps = (count: number, indent: string, word = 'step') =>
  Array.from(
    { length: count },
    (_, at) => `${indent}${word}_${at} = advance(${at})\n${at % 12 === 11 ? '\n' : ''}`,
  ).join('')
const method = (name: string, body = '') =>
  `    def ${name}(self):\n${steps(10, '        ')}${body}        return 1\n\n`
const lineOf = (text: string, part: string) => text.slice(0, text.indexOf(part)).split('\n').length

const HEADER =
  '# Copyright the authors. Licensed under the MIT licence.\n\nimport json\nimport parcel\nimport weigh\n\n\n'

describe('pieces', () => {
  test('a function comes whole with its comment, its test and its doc, and with no header or scrap', async () => {
    const workspace = shop({
      'shop/post.py': `${HEADER}LIMIT = 3\n\n\n# Heavy parcels cost more.\ndef weigh_parcel(parcel):\n    grams = parcel.grams\n    return grams / 1000\n\n\ndef label():\n${steps(30, '    ')}`,
      'tests/test_post.py':
        'from shop.post import weigh_parcel\n\n\ndef test_other():\n    pass\n\n\ndef test_heavy():\n    box = Box(2000)\n    assert weigh_parcel(box) == 2\n',
      'docs/post.md': '# Post\n\n## Stamps\n\nBuy some.\n\n## Weight\n\nWe weigh each heavy parcel.\n',
    })
    const { bundle } = await ask(workspace, { query: 'weigh a heavy parcel' })
    expect(places(bundle.selected_items).sort()).toEqual([
      'docs/post.md:7-9',
      'shop/post.py:8-14',
      'tests/test_post.py:8-10',
    ])
    expect(bundle.suggested_validation_commands[0]).toContain('tests/test_post.py::test_heavy')
  })

  test('of a very long function, the part that matters comes under its signature', async () => {
    const text = `def settle(order, ledger):\n${steps(150, '    ')}    refund_overpayment(order)\n${steps(150, '    ', 'later')}`
    const json = await ask(shop({ 'shop/settle.py': text }), { query: 'refund an overpayment', excerpts: true })
    const [first] = json.bundle.selected_items
    expect(first.excerpt).toContain('refund_overpayment')
    expect(first.line_end - first.line_start).toBeLessThan(110)
    expect(first.signature).toEqual({ line: 1, text: 'def settle(order, ledger):' })
    expect(renderPrompt(json)).toMatch(/\n1\tdef settle\(order, ledger\):\n/)
  })

  test('a log that points into a long class gets the method that holds the line', async () => {
    const names = Array.from({ length: 30 }, (_, at) => `stage${at}`)
    const text = `class Mill:\n${names.map((name) => method(name)).join('')}`
    const line = lineOf(text, 'def stage7')
    const failureOutput = `Traceback (most recent call last):\n  File "shop/mill.py", line ${line + 3}, in stage7\nKeyError: 4\n`
    const { bundle } = await ask(shop({ 'shop/mill.py': text }), { failureOutput })
    expect(places(bundle.selected_items)[0]).toBe(`shop/mill.py:${line}-${line + 11}`)
  })
})

describe('an exact answer comes first, in a small bundle', () => {
  const crowd = {
    'shop/coupon.py': `class Coupon:\n${['expire', 'redeem', 'apply_coupon', 'basket'].map((name) => method(name, '        # A coupon has expired, or cannot be applied to a basket.\n')).join('')}`,
    'shop/checks.py': `def guard(code, day):\n    if day > 3:\n        raise ValueError(f"Coupon {code} has expired and cannot be applied")\n    return code\n\n\ndef redeem_all(codes):\n    for code in codes:\n        guard(code, 1)\n`,
  }
  test.each([
    ['has expired and cannot be applied', 'shop/checks.py:1-4'],
    ['ValueError: Coupon SPRING has expired and cannot be applied', 'shop/checks.py:1-4'],
    ['redeem_all', 'shop/checks.py:7-9'],
    ['Coupon.redeem', 'shop/coupon.py:16-28'],
  ])('%s', async (query, place) => {
    const { bundle } = await ask(shop(crowd), { query })
    expect(places(bundle.selected_items)[0]).toBe(place)
    expect(bundle.estimated_bytes).toBeLessThan(2000)
  })
})

test('a reason is true, and no word that any path holds is given as one', async () => {
  const workspace = shop({
    'src/file.ts': 'export function load() {\n  return "src file ts"\n}\n',
    'src/scan.test.ts':
      "import { load } from './file'\n\ntest('scans', () => {\n  expect(load()).toBe('src/file.ts')\n})\n",
  })
  const { bundle } = await ask(workspace, { failingCommand: 'npx vitest run src/scan.test.ts -t scans' })
  const said = bundle.selected_items.flatMap(({ reason, reasons }) => [reason, ...reasons.map(({ via }) => via)])
  expect(selectedPaths({ bundle })).toContain('src/file.ts')
  expect(said.filter((text) => /in the request|(mentions|named for|under) (.*, )?(ts|src|file)\b/.test(text))).toEqual(
    [],
  )
})

test("where no test matches the words, the first command runs the best source's test file", async () => {
  const workspace = shop({
    'tests/test_mailer.py': 'from shop import mailer\n\n\ndef test_one():\n    assert mailer\n',
    'tests/test_other.py': 'def test_dear_reader():\n    assert True\n',
  })
  const { bundle } = await ask(workspace, { query: 'the newsletter says Dear to subscribers without a name' })
  expect(bundle.suggested_validation_commands[0]).toMatch(/pytest tests\/test_mailer.py(?: |$)/)
})

describe('a follow-up', () => {
  test('--within offers only what lies there, and the commands still come from the root', () => {
    const { bundle } = preview(shop(), 'vat rate', '--within', 'docs', '--within', 'shop/c*.py')
    const paths = [...bundle.selected_items, ...bundle.related_items].map((item) => item.source_path)
    expect(new Set(paths)).toEqual(new Set(['docs/pricing.md', 'shop/cart.py']))
    expect(bundle.suggested_validation_commands[0]).toContain('tests/test_cart.py')
  })

  test('--skip gives the room of a file, or of its lines, to the next best', async () => {
    const workspace = shop()
    const first = async (skip: string[]) => (await ask(workspace, { query: 'vat rate', skip })).bundle.selected_items
    expect(places(await first([]))[0]).toMatch(/^shop\/tax.py:/)
    expect(places(await first(['shop/tax.py'])).join()).not.toContain('shop/tax.py')
    const rest = (await first(['./shop/tax.py:4-6'])).filter((item) => item.source_path === 'shop/tax.py')
    expect(rest.filter((item) => item.line_start <= 6 && item.line_end >= 4)).toEqual([])
  })

  test.each([
    [['--within', 'nowhere'], 'target_not_found'],
    [['--within', '../..'], 'path_outside_root'],
    [['--skip', 'shop/tax.py:9-2'], 'bad_usage'],
  ])('%j is wrong use', (args, code) => {
    expect(ctxJson(shop(), 'context-preview', ['vat', ...args]).json.error.code).toBe(code)
  })
})

describe('a bead', () => {
  const [{ text, secret }] = fakeSecrets()
  const bead = {
    id: 'shop-a1b',
    title: 'Round vat',
    status: 'open',
    description: `Use ${text}`,
    acceptance_criteria: 'No half cents',
  }
  const withBead = () => shop({ '.beads/issues.jsonl': beadsFile(bead) })

  test('has its redacted text with --excerpts, and always in a prompt', () => {
    const workspace = withBead()
    const excerptOf = (...args: string[]) =>
      preview(workspace, '--bead', bead.id, ...args).bundle.selected_items[0].excerpt
    const prompt = ctx(workspace, ['context-preview', '--bead', bead.id, '--format', 'prompt']).stdout
    expect(excerptOf()).toBeUndefined()
    for (const shown of [excerptOf('--excerpts'), prompt]) {
      expect(shown).toContain('No half cents')
      expect(shown).not.toContain(secret)
    }
  })

  test('that commits or comments already cite may be done', async () => {
    const workspace = withBead()
    const note = async () =>
      (await ask(workspace, { bead: bead.id })).diagnostics.find(({ reason }) => reason === 'bead_may_be_done')?.message
    workspace.commit('Claim shop-a1b', { '.beads/issues.jsonl': beadsFile({ ...bead, status: 'in_progress' }) })
    expect(await note()).toBeUndefined()
    const commit = workspace.commit('Round vat (shop-a1b)', {
      'shop/tax.py': `${SHOP['shop/tax.py']}# See shop-a1b.\n`,
    })
    expect(await note()).toMatch(new RegExp(`${commit.slice(0, 7)}.*shop/tax.py:11`))
  })
})

describe('a prompt with excerpts', () => {
  const lengthy = (name: string) => `def ${name}(invoice):\n${steps(45, '    ', 'invoice_total')}\n\n`
  const filler = `def unrelated():\n${steps(40, '    ')}\n\n`
  const files = {
    'shop/invoice.py': [lengthy('add_line'), filler, lengthy('invoice_total'), filler, lengthy('drop_line')].join(''),
    'shop/billing.py': [lengthy('bill'), filler, lengthy('rebill'), lengthy('unbill')].join(''),
    'tests/test_invoice.py': `from shop.invoice import invoice_total\n\n\ndef test_invoice_total_is_wrong():\n    assert invoice_total(rebill(1))\n`,
  }

  test('has each file once, code before tests, numbered lines in order, and little else', async () => {
    const json = await ask(shop(files), { query: 'the invoice total is wrong in rebill()', excerpts: true })
    const prompt = renderPrompt(json)
    const blocks = prompt
      .split('## Read')[1]
      .split('## ')[0]
      .split(/^(?=\S+\.py:)/m)
      .slice(1)
    const paths = blocks.map((block) => block.split(':')[0])
    expect([paths.toSorted(), paths.at(-1)]).toEqual([Object.keys(files).sort(), 'tests/test_invoice.py'])
    for (const block of blocks) {
      const source = files[block.split(':')[0]].split('\n')
      const lines = [...block.matchAll(/^(\d+)\t(.*)/gm)].map(([, number, line]) => [Number(number), line])
      expect(lines).toEqual(lines.map(([number]) => [number, source[number - 1]]).sort((a, b) => a[0] - b[0]))
    }
    expect(prompt.replace(/^\d+(\t.*)?\n/gm, '').length).toBeLessThan(prompt.length / 10)
  })
})
