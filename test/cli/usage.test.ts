import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { COMMANDS } from '../../src/main.js'
import { ctx, ctxJson, preview } from '../support/ctx.js'
import { SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

describe('wrong use exits 2 with one line that names the cause and the fix', () => {
  test.each(
    [
      [[], 'no_signal', /query text, --bead, --changed-path, --changed-since, --failing-command or --failure-output/],
      [[' ', '--changed-path', '', '--query-file', '-'], 'no_signal', /^There is no task/],
      [['--failure-output', '-'], 'no_signal', /the failure output is empty/],
      [['--max-items', '0', 'vat'], 'bad_cap', /^--max-items must be a positive integer, not "0"\. .*leave it out\.$/],
      [['--max-bytes=1.5', 'vat'], 'bad_cap', /^--max-bytes must be a positive integer, not "1.5"/],
      [['--now', '2026-02-30', 'vat'], 'bad_time', /^--now "2026-02-30" is not a time\. Write it as \S+$/],
      [['vat', '--bead'], 'bad_usage', /--bead expects a value.*--help/],
      [['-vat'], 'bad_usage', /-vat.*after "--"/],
      [['--strict=false', 'vat'], 'bad_usage', /^--strict takes no value/],
      [['--root', 'shop/tax.py', 'vat'], 'root_not_found', /"shop\/tax.py" is not a folder.*--root/],
      [['--root', '', 'vat'], 'root_not_found', /"" is not a folder/],
      [['--query-file', 'gone\n.txt'], 'unreadable_input', /"gone .txt" does not exist\. Name a readable file/],
      [['--failure-output', 'shop'], 'unreadable_input', /"shop" is a folder/],
      [['-', '--failure-output', '-'], 'bad_usage', /cannot both come from stdin/],
      [['--changed-since', 'main'], 'bad_revision', /needs a working git repository.*--changed-path/],
      [['--why', '../elsewhere.py', 'vat'], 'path_outside_root', /^--why names a path outside the root/],
      [['--session', 's'.repeat(4097), 'vat'], 'input_too_large', /--session is over 4 KiB/],
      [['--scope', '', 'vat'], 'empty_scope', /scope is empty/],
    ].map(([args, code, message]) => ({ args, code, message })),
  )('$code: $message', ({ args, code, message }) => {
    const { status, stderr, json } = ctxJson(folder(SHOP), 'context-preview', args)
    expect(status).toBe(2)
    expect(json).toEqual({ error: { code, message: expect.stringMatching(message) } })
    expect(stderr).toBe(`ctx: ${json.error.message}\n`)
  })

  test.each([
    [['context-preview', '--format', 'xml', 'vat'], /--format=xml to be one of: text, json/],
    [['overview', 'vat'], /command overview does not exist.*ctx --help/],
    [['--root', '.', 'context-preview', 'vat'], /--root go after the command/],
    [['context-preview', '--changed-since', '--output=written'], /"--output=written" is not a commit/],
    [['context-preview', '--max-items', 'x', '--', '--format', 'json'], /positive integer/],
  ])('%j leaves stdout empty', (args, message) => {
    const { status, stdout, stderr } = ctx(shop(), args)
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
    expect(stderr).toMatch(/^ctx: .*\n$/)
    expect(stderr).toMatch(message)
  })
})

describe('words', () => {
  test('after --, flags and a second -- are query text', () => {
    const words = ['--help', '--version', 'vat', '--', '--format', 'text', '-h']
    expect(preview(folder(SHOP), '--', ...words).request.query).toBe(words.join(' '))
  })

  test('--changed-path takes one value, and the words around flags keep their order', () => {
    const args = ['graph', 'a=b', '--changed-path', 'shop/tax.py', '-7', '-', 'graph', '--excerpts', 'true', '- a:b']
    expect(preview(folder(SHOP), ...args).request).toMatchObject({
      query: 'graph a=b -7 - graph true - a:b',
      changed_paths: ['shop/tax.py'],
    })
  })

  test.each([
    ['rules correct', []],
    ['patterns record', ['--session', 'one']],
  ])('the text of %s keeps its order', (command, flags) => {
    const text = 'run the tests then run the linter'
    const workspace = folder()
    expect(ctxJson(workspace, command, [...flags, '--apply', ...text.split(' ')]).status).toBe(0)
    const [written] = readdirSync(workspace.path('.ctx'))
    expect(readFileSync(workspace.path(`.ctx/${written}`), 'utf8')).toContain(text)
  })

  test.each([[['context-preview', '--help']], [['help', 'context-preview']], [['context-preview', '-h']]])(
    '%j gives help with examples',
    (args) => {
      const { status, stdout, stderr } = ctx(folder(), args)
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
      expect(stdout).toMatch(/--failing-command.*EXAMPLES.*--changed-since main/s)
    },
  )
})

test.each([[['--help']], [[]]])('%j lists every command, the daily ones first', (args) => {
  const listed = Array.from(ctx(folder(), args).stdout.matchAll(/^ {2}([a-z-]+) {2,}[A-Z]/gm), ([, id]) => id)
  expect(listed.slice(0, 4)).toEqual(['preview', 'symbol', 'map', 'connect'])
  expect(new Set(listed)).toEqual(new Set(Object.keys(COMMANDS).map((id) => id.split(':')[0])))
})

test('--strict exits 1 for a degraded bundle, which is still printed', () => {
  const workspace = shop()
  expect(ctxJson(workspace, 'context-preview', ['--strict', 'vat'])).toMatchObject({
    status: 0,
    json: { status: 'ready' },
  })
  expect(ctxJson(workspace, 'context-preview', ['--strict', 'zeppelin'])).toMatchObject({
    status: 1,
    stderr: '',
    json: { status: 'degraded', degraded_reasons: expect.arrayContaining(['context_bundle_empty']) },
  })
})

test.each(['29', '30', '31'])('--now on day %s of a month gets an answer', (day) => {
  const workspace = folder({ 'tax.py': 'def vat(amount):\n    return amount / 5\n' })
  const now = `2026-01-${day}T10:00:00Z`
  for (const [command, ...args] of [['map'], ['symbol', 'vat'], ['context-preview', 'vat']])
    expect(ctxJson(workspace, command, [...args, '--now', now]).json.generated_at_utc).toBe(now)
})
