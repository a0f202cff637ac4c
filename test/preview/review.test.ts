import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { openWorkspace, renderPrompt } from '../../src/index.js'
import { renderPreviewText } from '../../src/output/preview-text.js'
import { paintFor } from '../../src/output/terminal.js'
import { expectValid, NOW } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { SHOP, shop } from '../support/shop.js'
import { repository } from '../support/workspace.js'

const review = ({ root }, more = {}) =>
  openWorkspace(root).preview({ now: NOW, changedSince: 'HEAD', excerpts: true, ...more })
const places = (items) => items.map((item) => `${item.source_path}:${item.line_start}-${item.line_end}`)
const steps = (count: number, word: string) =>
  Array.from({ length: count }, (_, at) => `    ${word}_${at} = advance(${at})\n`).join('')
const lengthy = (name: string) => `def ${name}(self):\n    """Does its part."""\n${steps(40, name)}\n\n`

describe('removed lines', () => {
  const BEFORE = 'def close(ctx):\n    try:\n        ctx.flush()\n    finally:\n        ctx.release()\n    return 1\n'
  const AFTER = 'def close(ctx):\n    ctx.flush()\n    return 1\n'

  test('stand where they stood, in JSON, text and prompt', async () => {
    const preview = await review(repository({ 'app.py': BEFORE }).write({ 'app.py': AFTER }))
    expectValid('context-preview', preview)
    expect(preview.bundle.selected_items[0].removed_lines).toEqual(
      BEFORE.split('\n')
        .slice(1, 5)
        .map((text) => ({ after_line: 1, text })),
    )
    expect(renderPrompt(preview)).toContain(
      '1\tdef close(ctx):\n-\t    try:\n-\t        ctx.flush()\n-\t    finally:\n-\t        ctx.release()\n2+\t    ctx.flush()\n3\t    return 1\n',
    )
    expect(renderPreviewText(preview, paintFor({}))).toMatch(/ - {5}finally:\n.*\n +2 \+ {5}ctx.flush/)
    expect(preview.bundle.estimated_bytes).toBe(AFTER.length + BEFORE.length - 'def close(ctx):\n    return 1\n'.length)
  })

  test.each([
    ['at the start', 'gone = 0\na = 1\nb = 2\n', 0],
    ['at the end', 'a = 1\nb = 2\ngone = 0\n', 2],
  ])('are shown %s of a file', async (_, before, after_line) => {
    const { bundle } = await review(repository({ 'app.py': before }).write({ 'app.py': 'a = 1\nb = 2\n' }))
    expect(bundle.selected_items.flatMap((item) => item.removed_lines)).toEqual([{ after_line, text: 'gone = 0' }])
  })

  test('and written lines are all shown, wherever in a file they lie', async () => {
    const lines = [
      'import os',
      '',
      '',
      ...['a', 'b', 'c'].flatMap((name) => [
        ...lengthy(name)
          .split('\n')
          .slice(name === 'b' ? 0 : -8),
        `def ${name}2():`,
        '    pass',
        '',
        '',
        '',
      ]),
    ]
    const workspace = repository({ 'app.py': `${lines.join('\n')}\n` })
    const edit = fc.record({
      at: fc.nat(lines.length),
      removed: fc.nat(5),
      added: fc.constantFrom([], [''], ['# New.', 'new = 1']),
    })
    for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 4 }), { seed: 2, numRuns: 30 })) {
      const now = edits.reduce((text, { at, removed, added }) => text.toSpliced(at, removed, ...added), lines)
      const { bundle } = await review(workspace.write({ 'app.py': `${now.join('\n')}\n` }))
      // Undoing what the items say gives the old file back.
      const items = bundle.selected_items
      const removedAfter = (line: number) =>
        items
          .flatMap((item) => item.removed_lines ?? [])
          .flatMap(({ after_line, text }) => (after_line === line ? text : []))
      const isWritten = (line: number) =>
        items.flatMap((item) => item.changed_lines ?? []).some(([first, last]) => first <= line && line <= last)
      const old = [
        ...removedAfter(0),
        ...now.flatMap((text, at) => [...(isWritten(at + 1) ? [] : [text]), ...removedAfter(at + 1)]),
      ]
      expect(old, JSON.stringify(edits)).toEqual(lines)
    }
  })

  test('are masked, and come only with excerpts', async () => {
    const [{ text, secret }] = fakeSecrets()
    const workspace = repository({ 'app.py': `a = 1\nb = "${text}"\n` }).write({ 'app.py': 'a = 1\n' })
    const preview = await review(workspace)
    expect(JSON.stringify(preview)).not.toContain(secret)
    expect(preview.bundle.selected_items[0].redaction_status).toBe('redacted')
    expect(JSON.stringify(await review(workspace, { excerpts: false }))).not.toContain('removed_lines')
  })

  test('are counted where a long removal is not listed whole', async () => {
    const kept = 'def keep():\n    return 1\n'
    const preview = await review(
      repository({ 'app.py': `${kept}def old():\n${steps(99, 'x')}` }).write({ 'app.py': kept }),
    )
    expect(renderPrompt(preview)).toContain('... and 40 more removed lines')
  })
})

describe('where not all fits', () => {
  const names = ['first', 'second', 'third', 'fourth']
  const TEXT = `# The app.\n\n\n${names.map(lengthy).join('')}`
  const edited = () =>
    repository({
      'app.py': TEXT,
      'a_notes.py': lengthy('note'),
      'run.py': 'from app import fourth\nfourth(1)\n',
    }).write({
      'a_notes.py': lengthy('note').replace('note_9 = advance(9)', 'note_9  =  advance( 9 )  # As before.'),
      'app.py': TEXT.replace('Does its part', 'Does its share')
        .replace('second_20 = advance(20)', 'second_20 = advance(20)  # Twenty.')
        .replace('third_20 = advance(20)', 'third_20 = 0')
        .replace('def fourth(self)', 'def fourth(self, force)'),
    })

  test('a signature comes first, then logic, then the caller, and comments last', async () => {
    const titlesWithin = async (maxItems: number) =>
      (await review(edited(), { maxItems })).bundle.selected_items.map(({ title }) => title)
    expect(await titlesWithin(1)).toEqual(['fourth'])
    expect(await titlesWithin(2)).toEqual(['fourth', 'third'])
    expect(await titlesWithin(3)).toEqual(['fourth', 'third', 'run.py'])
    expect(await titlesWithin(24)).toEqual(expect.arrayContaining(['first', 'second', 'note']))
  })

  test('the rest is named', async () => {
    const { diagnostics } = await review(edited(), { maxItems: 1 })
    expect(diagnostics.flatMap(({ reason, message }) => (reason === 'changes_not_shown' ? message : []))).toEqual([
      expect.stringMatching(/^Changes in app.py did not fit: \d+-\d+ third, \d+-\d+ first, \d+-\d+ second\.$/),
      expect.stringMatching(/^Changes in a_notes.py did not fit: \d+-\d+ note\.$/),
    ])
  })

  test('a prompt names a change for whose lines it has no room', async () => {
    const prompt = renderPrompt(await review(edited()), { maxBytes: 1400 })
    expect(prompt).toContain('def fourth(self, force)')
    expect(prompt).toContain('note (left out for room)')
  })
})

test.each([
  ['app.py', 'if a:\n    b()\nc()\n', 'if a:\n    b()\n    c()\n', 'changes logic'],
  ['app.js', 'if (a) {\nb()\n}\n', 'if (a) {\n  b()\n}\n', 'changes only comments or layout'],
  ['app.js', 'say("a b")\n', 'say("ab")\n', 'changes logic'],
  ['app.js', 'run(a, b)\n', '/* Why. */\nrun(\n  a,\n  b,\n)\n', 'changes only comments or layout'],
  ['app.go', 'package a\n\nvar u = "//a"\n', 'package a\n\nvar u = "//b"\n', 'changes logic'],
  ['app.py', 'q = run(\n    """a"""\n)\n', 'q = run(\n    """b"""\n)\n', 'changes logic'],
])('%s from %j to %j %s', async (path, before, after, reason) => {
  const { bundle } = await review(repository({ [path]: before }).write({ [path]: after }))
  expect(bundle.selected_items[0].reason).toBe(reason)
})

test('a small fix gets the change, its callers and its test, and nothing for a shared word', async () => {
  const chatter = (name: string) =>
    `def ${name}(self, amount):\n    """Round the amount to cents."""\n    return self\n`
  const workspace = shop({ 'shop/words.py': chatter('describe'), 'tests/test_words.py': chatter('test_describe') })
  workspace.write({ 'shop/tax.py': `${SHOP['shop/tax.py']}`.replace('round(amount, 2)', 'round(amount + 1e-9, 2)') })
  const preview = await review(workspace)
  const { selected_items: items, impact } = preview.bundle
  expect(places(items)).toEqual(expect.arrayContaining(['shop/tax.py:9-10', 'tests/test_tax.py:8-9']))
  expect(places(items).join()).not.toMatch(/words/)
  expect(impact[0].uses.map((use) => use.source_path)).toContain('shop/cart.py')
  expect(renderPrompt(preview).length).toBeLessThan(1500)
})

test('a new signature brings the call that it breaks, and the doc that shows the old form', async () => {
  const workspace = shop({ 'docs/api.md': '# API\n\nSee below.\n\n## Rounding\n\nCall `round_cents(9.999)` last.\n' })
  workspace.write({
    'shop/tax.py': `${SHOP['shop/tax.py']}`.replace('round_cents(amount)', 'round_cents(currency, amount)'),
  })
  const items = (await review(workspace)).bundle.selected_items
  const reasonAt = (place: string) => items[places(items).indexOf(place)]?.reason
  expect(places(items)[0]).toBe('shop/tax.py:9-10')
  for (const place of ['shop/cart.py:9-11', 'docs/api.md:5-7'])
    expect(reasonAt(place)).toBe('has a call of round_cents, whose signature changed')
})

test('a new, a moved and a deleted file each say so, and a new one is one item', async () => {
  const workspace = repository({ 'old.py': lengthy('kept'), 'gone.py': 'def lost():\n    return 5\n' })
  workspace.git('mv', 'old.py', 'moved.py')
  workspace.git('rm', '-q', 'gone.py')
  const { bundle, diagnostics } = await review(
    workspace.write({ 'new.js': 'function a() {}\n\nfunction b() {}\n\nfunction c() {}\n' }),
  )
  const reasons = Object.fromEntries(bundle.selected_items.map((item) => [item.source_path, item.reason]))
  expect(places(bundle.selected_items).filter((place) => place.startsWith('new'))).toEqual(['new.js:1-5'])
  expect(reasons['moved.py']).toContain('moved from old.py')
  expect(diagnostics.flatMap(({ reason, message }) => (reason === 'changes_not_shown' ? message : []))).toEqual([
    'The change to gone.py is not shown, because it is deleted or emptied.',
  ])
})
