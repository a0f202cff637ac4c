import { describe, expect, test } from 'vitest'
import { ctx, ctxJson, NOW, preview } from '../support/ctx.js'
import { bead } from '../support/health.js'
import { beadsFile, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

test('ctx preview is ctx context-preview', () => {
  const workspace = shop()
  const [short, long] = ['preview', 'context-preview'].map((name) =>
    ctx(workspace, [name, 'vat', '--format=json', '--now', NOW]),
  )
  expect(short).toEqual(long)
  expect(short.stdout).toContain('shop/tax.py')
})

test.each([
  ['prevew vat', 'preview'],
  ['context_preview vat', 'context-preview'],
  ['sym vat', 'symbol'],
  ['gate', 'closeout-gate'],
  ['rule list', 'rules list'],
  ['rules ad Be kind', 'rules add'],
  ['foo', undefined],
])('"%s" gets the hint %s', (typed, meant) => {
  const { status, stderr } = ctx(folder(), typed.split(' '))
  expect([status, /Did you mean "ctx (.*?)"/.exec(stderr)?.[1]]).toEqual([2, meant])
})

describe('rules add', () => {
  const rulesOf = (workspace, ...args: string[]) =>
    preview(workspace, 'vat', ...args).bundle.rules.map(({ text }) => text)

  test('is in force at once, and only once it is applied', () => {
    const workspace = shop()
    const args = ['Keep', 'whole', 'cents', '--scope', 'code', '--category', 'money']
    expect(ctxJson(workspace, 'rules add', args).json.applied).toBe(false)
    expect(rulesOf(workspace)).toEqual([])
    ctxJson(workspace, 'rules add', [...args, '--apply'])
    expect(rulesOf(workspace, '--scope', 'code')).toEqual(['Keep whole cents'])
  })

  test('puts an earlier correction in force, which until then is counted', () => {
    const workspace = shop()
    expect(ctx(workspace, ['rules', 'correct', 'Keep whole cents', '--apply']).stdout).toContain('ctx rules add')
    expect(ctx(workspace, ['rules', 'list']).stdout).toContain('Not in force: 1 more lesson')
    ctx(workspace, ['rules', 'add', 'keep whole cents.', '--apply'])
    expect(ctxJson(workspace, 'rules list', ['--all']).json.rules).toMatchObject([{ state: 'RULE' }])
  })

  test('a scope without lessons names the closest that has some', () => {
    const workspace = shop()
    for (const scope of ['docs', 'backend']) ctx(workspace, ['rules', 'add', 'Be kind', '--scope', scope, '--apply'])
    const note = { reason: 'scope_without_rules', message: expect.stringContaining('is backend') }
    expect(preview(workspace, 'vat', '--scope', 'backnd').diagnostics).toMatchObject([note])
    expect(ctxJson(workspace, 'rules list', ['--scope', 'backnd']).json.diagnostics).toMatchObject([note])
    expect(preview(workspace, 'vat', '--scope', 'docs').diagnostics).toEqual([])
  })
})

describe('the text of a preview', () => {
  const BEADS = { '.beads/issues.jsonl': beadsFile(bead('shop-1', { title: 'Fix vat' })) }
  const linesOf = (workspace, ...args: string[]) => ctx(workspace, ['preview', ...args]).stdout.split('\n')

  test('an unknown bead is the first and only complaint', () => {
    const lines = linesOf(shop(BEADS), '--bead', 'shop-9')
    expect(lines[1]).toContain('bead_not_found')
    expect(lines.join()).not.toMatch(/too weakly|context_bundle_empty/)
  })

  test('a bead that may be done says so before the bundle', () => {
    const workspace = shop(BEADS)
    workspace.commit('Fix vat for shop-1', { 'shop/rates.py': 'RATE = 1\n' })
    expect(linesOf(workspace, '--bead', 'shop-1')[1]).toContain('bead_may_be_done')
  })

  test('the likeliest file is named', () => {
    expect(linesOf(shop(), 'vat')[1]).toMatch(/Likeliest to need an edit: shop\/tax\.py \(about \d+%\)/)
  })

  test('a file without lines is not reported as left out', () => {
    const workspace = shop({ 'assets/vat-icon.png': Buffer.from([0x89, 0, 1]), 'shop/vat/__init__.py': '' })
    const json = preview(workspace, 'the vat on a net price')
    expect(json.bundle.excluded_items.map(({ reason }) => reason)).toContain('matched_by_path_only')
    expect(linesOf(workspace, 'the vat on a net price')).not.toContain('Left out')
  })
})
