import { expect, test } from 'vitest'
import { parseFailureOutput } from '../../../src/runners/logs/log.js'
import { memoryFiles } from '../../support/file-source.js'
import { CONTENTS, SAMPLES } from './samples.js'

const files = memoryFiles(CONTENTS)
const parse = (log: string) => parseFailureOutput(log, files, '/home/me/repo')
const second = (at: number) => String(10 + (at % 50))

const CHANGES: [string, (line: string, at: number) => string][] = [
  ['GitLab', (line, at) => `2026-01-02T10:00:${second(at)}.123456Z 0${at % 2}${at % 3 ? 'O' : 'E'} ${line}`],
  ['GitHub', (line, at) => `test (3.11)\tRun tests\t2026-03-01T12:00:${second(at)}.1234567Z ${line}`],
  ["GitHub's marks", (line, at) => `2026-03-01T12:00:00.1234567Z ${at % 2 ? '##[error]' : ''}${line}`],
  ['docker build', (line, at) => `#12 ${at}.456 ${line}`],
  ['docker build in CI', (line, at) => `[2026-01-02T10:00:${second(at)}.120Z] #12 ${at}.456 ${line}`],
  ['compose', (line) => `\x1b[36mweb  |\x1b[0m ${line}`],
  ['compose with two services', (line, at) => `${at === 0 ? 'db-1   | ready\n' : ''}web-1  | ${line}`],
  ['kubectl', (line, at) => `[pod/shop-7d9f8-x2k4q/tests] 2026-01-02T10:00:${second(at)}.5+01:00 ${line}`],
  ['containerd', (line, at) => `2026-01-02T10:00:${second(at)}.123456789Z stdout F ${line}`],
  ['journald', (line, at) => `Jan  2 10:00:${second(at)} build-box sh[${4100 + at}]: ${line}`],
  ['turbo', (line) => `@shop/web:test:unit: ${line}`],
  ['pnpm', (line) => `packages/web test: ${line}`],
  ['pm2', (line) => `0|shop  | ${line}`],
  ['TeamCity', (line, at) => `[10:00:${second(at)}]W:\t [Step 2/3] ${line}`],
  ['Buildkite', (line, at) => `\x1b_bk;t=17673480${second(at)}\x07${line}`],
  ['a quotation', (line) => `> ${line}`],
  ['plain words', (line) => `remote worker ${line}`],
  ['a tag with no space', (line) => `[unit]${line}`],
  ['character sets', (line) => line.replace(/\.[a-z]+\b/g, '$&\x1b(B\x1b[m')],
  ['non-breaking spaces', (line) => line.replaceAll(' ', '\u00a0')],
  ['marks of no width', (line) => `\u200e${line.replaceAll('/', '/\u200b')}`],
  ['curly quotes', (line) => line.replace(/File "(.*?)"/, 'File “$1”')],
  ['HTML', (line) => line.replace(/[&<>" ]/g, (sign) => (sign === ' ' ? '&nbsp;' : `&#${sign.charCodeAt(0)};`))],
  ['escapes as a pager shows them', (line) => `ESC[1m${line.replace(/\.[a-z]+\b/g, '$&ESC(B')}ESC[0m`],
]

test.each(CHANGES)('behind %s, every log reads as the clean one', (_, change) => {
  for (const { runner, log } of SAMPLES) {
    const changed = `$ run the tests\n${log.split('\n').map(change).join('\n')}`
    expect.soft(parse(changed), runner).toEqual(parse(log))
  }
})

test('a prefix is found on one line, and on a few lines of a long log', () => {
  const failure = 'FAILED tests/test_tax.py::test_vat - assert 1 == 2'
  const noise = Array.from({ length: 3000 }, (_, at) => `fetching part ${at}`).join('\n')
  for (const log of [
    `10:00:00 web | ${failure}`,
    `${noise}\n#9 1.4 started\n#9 1.5 collected 1 item\n#9 1.6 ${failure}\n#9 1.7 1 failed\n${noise}`,
  ])
    expect(parse(log).tests).toEqual([{ name: 'test_vat', path: 'tests/test_tax.py' }])
})

test.each([
  ['tests/test_tax.py:5: AssertionError\ntests/test_tax.py:9: AssertionError', 2, 0],
  ['✓ TypeError: is thrown at src/tax.ts:3\n✓ RangeError: is thrown', 0, 0],
  ["11 | error: 'src/tax.ts:3',\n12 | error: 'none',", 0, 0],
])('what the lines of %j share is no prefix', (log, frames, messages) => {
  expect([parse(log).frames.length, parse(log).messages.length]).toEqual([frames, messages])
})

test('a title that is printed twice is no prefix', () => {
  const [title, place] = [String.raw`reads C:\ drives`, './src/tax.test.ts']
  const log = `running 1 test from ${place}\n${title} ... FAILED (1ms)\nERRORS\n${title} => ${place}:4:6\nerror: no`
  expect(parse(log).tests).toEqual([{ name: title, path: 'src/tax.test.ts' }])
})

const TRACEBACK = `Traceback (most recent call last):
  File "/ci/tests/test_tax.py", line 5, in test_vat
    vat(1)
  File "/ci/shop/tax.py", line 2, in vat
ValueError: no rate`
const STACK = 'Error: no rate\n    at vat (/ci/src/tax.ts:3:9)\n    at Object.run (/ci/src/tax.test.ts:7:1)'

test.each<[string, (log: string) => string]>([
  ['one line', (log) => log.replace(/\s+/g, ' ')],
  ['a JSON record', (log) => JSON.stringify({ level: 'error', trace: log })],
  ['a string without its quotes', (log) => JSON.stringify(log).slice(1, -1)],
  ['line separators', (log) => log.replaceAll('\n', '\u2028')],
  ['HTML', (log) => log.replaceAll('"', '&quot;').replaceAll('  ', '&nbsp; ').replaceAll('\n', '<br>')],
])('a trace that was pasted as %s keeps its frames', (_, paste) => {
  for (const log of [TRACEBACK, STACK]) {
    expect(parse(log).frames).toHaveLength(2)
    expect(parse(paste(log)).frames).toEqual(parse(log).frames)
  }
})

test.each([
  ['web-1  | ', 'web-2  | '],
  ['[0] ', '[1] '],
  ['#12 0.45 ', '#13 1.02 '],
  ['@shop/api:test: ', '@shop/web:test: '],
  ['[pod/api-7d9f8/app] ', '[pod/web-5c6b7/app] '],
])('the lines of %j and %j are sorted apart', (one, other) => {
  const [first, second] = [TRACEBACK.split('\n'), STACK.split('\n')]
  const log = first.flatMap((line, at) => [one + line, other + (second[at] ?? 'listening')]).join('\n')
  expect(parse(log)).toEqual(parse(`${TRACEBACK}\n${STACK}`))
})
