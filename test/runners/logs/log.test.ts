import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseFailureOutput } from '../../../src/runners/logs/log.js'
import { memoryFiles } from '../../support/file-source.js'

const EMPTY = [
  'shop/tax.py',
  'tests/test_tax.py',
  'decoder.py',
  'a/util.py',
  'b/util.py',
  'src/lib.rs',
  'src/option.rs',
  'sum/sum.go',
  'testing/testing.go',
  'web/my tax.ts',
  'index.js',
  'ui/src/a.ts',
  'api/src/a.ts',
  'tax.c',
  'main/shop/Tax.java',
  'main/shop/List.java',
  'Shop/Tax.cs',
  'Tests/TaxTests.cs',
  'src/Tax.php',
]
const files = memoryFiles({
  ...Object.fromEntries(EMPTY.map((path) => [path, ''])),
  'cart/all_test.go': 'func TestCart(t *testing.T) {}',
  'sum/all_test.go': 'func TestSum(t *testing.T) {}',
  'web/a.test.js': "it('adds', () => {})\nit.each([1])('takes %i off', () => {})\n",
})
const parse = (log: string) => parseFailureOutput(log, files, '/home/me/repo')
const framesOf = (log: string) => parse(log).frames.map(({ path, line, depth }) => `${path}:${line}@${depth}`)

const TRACEBACK = `Traceback (most recent call last):
  File "/ci/work/tests/test_tax.py", line 7, in test_vat
    vat(1)
  File "/venv/lib/python3.11/site-packages/shop/tax.py", line 4, in vat
  File "/usr/lib/python3.11/json/decoder.py", line 337, in decode
  File "/venv/lib/python3.11/site-packages/other/decoder.py", line 1, in decode
ValueError: rate too high`

test('reads a traceback from another machine, without the frames of libraries', () => {
  expect(framesOf(TRACEBACK)).toEqual(['shop/tax.py:4@0', 'tests/test_tax.py:7@1'])
  expect(parse(TRACEBACK).messages).toEqual(['ValueError: rate too high'])
})

test.each([
  ['colours', (line: string) => `\x1b[1;31m${line}\x1b[0m`],
  ['Windows paths and line ends', (line: string) => `${line.replace('"/', '"C:/').replaceAll('/', '\\')}\r`],
])('reads the same through %s', (_, change) => {
  expect(parse(TRACEBACK.split('\n').map(change).join('\n'))).toEqual(parse(TRACEBACK))
})

test.each([
  [
    'rustc',
    'warning: unused\n --> src/option.rs:1:1\nerror[E0308]: mismatched types\n --> src/lib.rs:4:5',
    ['src/lib.rs:4@0'],
  ],
  [
    'a Rust panic',
    "thread 'a::b' panicked at src/lib.rs:9:5:\n at /rustc/abc/library/core/src/option.rs:1:1\n at ./src/lib.rs:2:1",
    ['src/lib.rs:9@0', 'src/lib.rs:2@1'],
  ],
  [
    'a Go panic',
    'goroutine 6 [running]:\n\t/usr/local/go/src/testing/testing.go:1 +0x1\n\t/go/src/example.com/x/sum/sum.go:5 +0x1d',
    ['sum/sum.go:5@0'],
  ],
  [
    'a Go file name that packages share',
    '--- FAIL: TestSum (0.00s)\n    all_test.go:8: got 3',
    ['sum/all_test.go:8@0'],
  ],
  [
    'V8',
    'Error: no\n at vat (file:///ci/web/my%20tax.ts:3:9)\n at /home/me/repo/node_modules/x/index.js:1:1',
    ['web/my tax.ts:3@0'],
  ],
  ['vitest in a member', ' RUN  v4.1.0 /ci/repo/ui\n ❯ vat src/a.ts:3:9', ['ui/src/a.ts:3@0']],
  [
    'tsc',
    'web/my tax.ts(3,1): error TS2322: no\nui/src/a.ts:5:1 - error TS2304: no',
    ['web/my tax.ts:3@0', 'ui/src/a.ts:5@0'],
  ],
  ['gcc', '../tax.c:2:1: warning: unused\n../tax.c:7:3: error: expected ;', ['tax.c:7@0']],
  [
    'the JVM',
    '\tat java.base/java.util.List.of(List.java:9)\n\tat app//shop.Tax$Rate.<init>(Tax.java:12)',
    ['main/shop/Tax.java:12@0'],
  ],
  ['javac', '[ERROR] /ci/main/shop/Tax.java:[4,9] cannot find symbol', ['main/shop/Tax.java:4@0']],
  ['.NET', String.raw`   at Shop.Tax.Vat(Int32 net) in D:\a\repo\Shop\Tax.cs:line 8`, ['Shop/Tax.cs:8@0']],
  ['PHP', '#0 /var/www/src/Tax.php(11): vat()', ['src/Tax.php:11@0']],
  ['prose', 'It fails in `shop/tax.py:12`, I think.', ['shop/tax.py:12@0']],
  ['a name that two files have', 'File "util.py", line 3\nsrc/a.ts:1:1', []],
  ['a Python warning', 'shop/tax.py:3: DeprecationWarning: old', []],
])('finds the frames of %s', (_, log, frames) => {
  expect(framesOf(log)).toEqual(frames)
})

test.each([
  [
    'FAILED tests/test_tax.py::TestTax::test_vat[a-1] - assert 1 == 2',
    [{ name: 'test_vat', path: 'tests/test_tax.py' }],
  ],
  ['FAIL: test_vat (tests.test_tax.TaxTests)', [{ name: 'test_vat', path: 'tests/test_tax.py' }]],
  ['test tax::tests::adds::case_1 ... FAILED\ntest tax::fine ... ok', [{ name: 'adds' }]],
  ['--- FAIL: TestSum (0.00s)\n    --- FAIL: TestSum/two (0.00s)', [{ name: 'TestSum' }]],
  [
    'FAIL web/a.test.js (5.1 s)\n ● tax › adds\n ● takes 1 off\n ● takes 2 off\n ● Console',
    [
      { name: 'adds', path: 'web/a.test.js' },
      { name: 'takes %i off', path: 'web/a.test.js' },
    ],
  ],
  ['test at web/a.test.js:1:1\n✖ adds (1.2ms)', [{ name: 'adds', path: 'web/a.test.js' }]],
  ["not ok 1 - adds \\#1\n...\nnot ok 1 - tax\nfailureType: 'subtestsFailed'", [{ name: 'adds #1' }]],
  ['[ERROR] shop.Tax.adds(int)[1] -- Time elapsed: 0.1 s <<< FAILURE!', [{ name: 'adds', path: 'main/shop/Tax.java' }]],
  ['[ERROR] Tests run: 1, Failures: 1, Time elapsed: 0.1 s <<< FAILURE! - in shop.Tax', []],
  ['  Failed Shop.TaxTests.Adds(net: 5) [3 ms]', [{ name: 'Adds', path: 'Tests/TaxTests.cs' }]],
  ['[  FAILED  ] Tax.Adds (0 ms)\n[  FAILED  ] 1 test, listed below:', [{ name: 'Adds' }]],
])('finds the tests of %j', (log, tests) => {
  expect(parse(log).tests).toEqual(tests)
})

test('finds nothing in a report without a log', () => {
  expect(parse('The total is wrong at 12:30.\n1) Open the cart\n2) Pay')).toEqual({
    frames: [],
    tests: [],
    messages: [],
  })
})

test('caps its lists', () => {
  const log = Array.from({ length: 500 }, (_, n) => `--- FAIL: Test${n}\n sum/sum.go:${n}: got ${n}`).join('\n')
  expect(Object.values(parse(log)).map((list) => list.length)).toEqual([200, 100, 20])
})

const STARTS = [
  '',
  'at ',
  'FAIL ',
  'FAILED ',
  '● ',
  '✖ ',
  'test ',
  '[ERROR] ',
  'Failed ',
  'File "',
  '___ ',
  '1) ',
  'not ok 1 - ',
  'a#test_',
  '00:00 +0: ',
  '==> X ',
  '✘ Test ',
  '1/1 a.test.',
  'A > ',
  'error: ',
  '#1 ',
]

test.each([' ', 'a', '(', '[', 'a.', 'a::', ' > ', '/', '\x1b['])('survives long lines of %j', (unit) => {
  const lines = STARTS.map((start) => `${start}${unit.repeat(950 / unit.length)} FAIL a.b:1 !`).join('\n')
  expect(parse(`${unit.repeat(2 ** 18)}\n${lines}`).frames).toEqual([])
})

test('survives any text, and names only files that exist', () => {
  const part = fc.oneof(fc.string(), fc.constantFrom(...STARTS, ...files.paths, '\n', ':3', 'file://%', '", line 2'))
  fc.assert(
    fc.property(fc.array(part, { size: 'medium' }), (parts) =>
      parse(parts.join('')).frames.every(({ path }) => files.has(path)),
    ),
    { seed: 1 },
  )
})
