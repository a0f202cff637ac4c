import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { rgPath } from '@vscode/ripgrep'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openWorkspace, renderPrompt } from '../../src/index.js'
import { ctxJson, NOW, preview } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const ask = ({ root }, request) => openWorkspace(root).preview({ now: NOW, ...request })
const linesOf = ({ files }) =>
  files.flatMap(({ source_path, lines }) => lines.map(({ line }) => `${source_path}:${line}`))

test('matches are the lines that ripgrep finds in the files themselves', async () => {
  const word = fc.constantFrom(
    'retry',
    'Retry',
    'RETRY',
    'upload',
    'retry_upload',
    'größe',
    'GRÖSSE',
    '価格',
    'a.b',
    '(x)',
    '42',
    '-v',
  )
  const line = fc.array(word, { maxLength: 4 }).map((words) => words.join(' '))
  const text = fc
    .tuple(
      fc.array(line, { maxLength: 12 }),
      fc.constantFrom('\n', '\r\n'),
      fc.boolean(),
      fc.constantFrom('', '\ufeff'),
    )
    .map(([lines, end, isEnded, mark]) => mark + lines.join(end) + (isEnded ? end : ''))
  const names = ['a.py', 'b.ts', 'src/c.go', 'docs/d.md', 'tests/test_e.py', 'f.yml', 'g.txt', 'h i.rs']
  const texts = fc.sample(text, { seed: 3, numRuns: names.length })
  const workspace = folder(Object.fromEntries(names.map((name, at) => [name, texts[at]])))
  const atom = fc.constantFrom(
    ...['retry', 'Retry', 'upload', 'größe', '価', '\\w+', '\\d', '\\s', '.', '.*', '[A-Z]', '\\b', '^', '$', '_?'],
    ...['(upload|42)', '\\(', 'a.b', '-v', '\\p{Lu}{2}', '(?i)RETRY', '[^ ]'],
  )
  const pattern = fc.array(atom, { minLength: 1, maxLength: 3 }).map((atoms) => atoms.join(''))
  let matched = 0
  for (const grep of fc.sample(fc.uniqueArray(pattern, { minLength: 1, maxLength: 2 }), { seed: 5, numRuns: 40 })) {
    const each = grep.map((one) => {
      const args = ['--no-config', '--smart-case', '--crlf', '--line-number', `--regexp=${one}`, ...names]
      return spawnSync(rgPath, args, { cwd: workspace.root, encoding: 'utf8' }).stdout.match(/^[^:\n]+:\d+/gm) ?? []
    })
    const { matches } = (await ask(workspace, { grep, maxBytes: 100_000 })).bundle
    expect(new Set(linesOf(matches)), grep.join(' and ')).toEqual(new Set(each.flat()))
    expect([matches.complete, matches.patterns.map(({ line_count }) => line_count)]).toEqual([
      true,
      each.map(({ length }) => length),
    ])
    if (each.flat().length > 0) matched++
  }
  expect(matched).toBeGreaterThan(20)
})

test('a pattern is enough, shows the definition that it names whole, and prints each line once', async () => {
  const json = preview(shop(), '--excerpts', '--grep', 'def round_?cents', '--grep', 'round_cents\\(net')
  expect(json.bundle.selected_items[0]).toMatchObject({ title: 'round_cents', line_start: 9, line_end: 10 })
  expect(json.bundle.matches.files[1]).toMatchObject({ lines: [{ line: 11, within: 'Cart.gross_total' }] })
  for (const line of ['def round_cents', 'return round_cents(net'])
    expect(renderPrompt(json).split(line)).toHaveLength(2)
})

test('a guess leads where the words do not, and a wrong one costs nothing', async () => {
  const workspace = shop()
  const first = async (request) => (await ask(workspace, request)).bundle.selected_items[0].source_path
  expect(await first({ query: 'the greeting has the wrong price', grep: '"Dear' })).toBe('shop/mailer.py')
  const { bundle } = await ask(workspace, { query: 'round to whole cents', grep: 'roundCents' })
  expect(bundle.selected_items[0].source_path).toBe('shop/tax.py')
  expect(bundle.matches.patterns).toEqual([
    { pattern: 'roundCents', line_count: 0, file_count: 0, closest_names: ['round_cents'] },
  ])
})

test('counts stay exact when the lines do not fit, and source keeps its lines', async () => {
  const many = (count: number) => 'log("a parcel was weighed and found to be heavy")\n'.repeat(count)
  const workspace = shop({ 'shop/post.py': many(3), 'tests/test_post.py': many(300), 'docs/post.md': many(300) })
  const { matches } = (await ask(workspace, { grep: 'parcel', excerpts: true })).bundle
  expect([matches.complete, matches.patterns[0].line_count]).toEqual([false, 603])
  expect(matches.files.map(({ line_count }) => line_count)).toEqual([3, 300, 300])
  expect(matches.files[0].lines).toHaveLength(3)
  expect(matches.files.flatMap(({ lines }) => lines.map(({ text }) => text)).join('').length).toBeLessThan(3000)
})

test('a pattern stays a pattern: no flag, no shell, and no config of the user', () => {
  const workspace = shop({ 'shop/cli.py': 'FLAG = "--files"\n', 'rg.conf': '--invert-match\n' })
  const args = ['--grep=--files', '--grep', '`touch made`; touch made']
  const { json } = ctxJson(workspace, 'context-preview', args, {
    env: { RIPGREP_CONFIG_PATH: workspace.path('rg.conf') },
  })
  expect([linesOf(json.bundle.matches), existsSync(workspace.path('made'))]).toEqual([['shop/cli.py:1'], false])
})

test('one that does not parse is wrong use, and the message has its escaped form', () => {
  const { status, json } = ctxJson(shop(), 'context-preview', ['--grep', 'vat', '--grep', 'vat(net'])
  expect([status, json.error.code]).toEqual([2, 'bad_pattern'])
  expect(json.error.message).toContain('vat\\(net')
})

test('none matches inside a masked value or a withheld file', async () => {
  const [{ text, secret }] = fakeSecrets()
  const workspace = shop({ 'shop/bank.py': `key = "${text}"\n`, '.env': 'WALRUS=1\n' })
  const grep = [secret.slice(-8).replace(/\W/g, '.'), 'WALRUS', 'REDACTED', '^key']
  const { matches } = (await ask(workspace, { grep, excerpts: true })).bundle
  expect(matches.patterns.map(({ line_count }) => line_count)).toEqual([0, 0, 0, 1])
  expect(JSON.stringify(matches.files)).not.toContain(secret)
})

test('generated code that matches is named, with its count', async () => {
  const workspace = shop({ 'shop/api_pb2.py': '# Code generated by protoc. DO NOT EDIT.\nvat = 1\nvat += 1\n' })
  const { diagnostics, bundle } = await ask(workspace, { grep: 'vat' })
  expect(diagnostics.map(({ message }) => message).join()).toContain('shop/api_pb2.py (2 lines)')
  expect(bundle.matches.complete).toBe(false)
})
