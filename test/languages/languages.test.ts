import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { importsOf } from '../../src/languages/imports/resolver.js'
import { familyOf, LANGUAGES, languageOf } from '../../src/languages/index.js'
import { outlineOf } from '../../src/languages/outline/outline.js'
import {
  describeOutline,
  expectToSurvive,
  expectWellFormed,
  FIXTURES,
  parsedOutlineOf,
  SAMPLES,
} from './outline/support.js'

it('has one sample for each language', () => {
  expect(SAMPLES.map(({ path }) => languageOf(path).id).sort()).toEqual(LANGUAGES.map(({ id }) => id).sort())
})

it('knows a language by its extension, in any letter case', () => {
  const paths = ['a.MTS', 'a.cjs', 'a.h', 'a.c', 'a.md', 'go']
  expect(paths.map((path) => languageOf(path) && familyOf(path))).toEqual([
    'javascript',
    'javascript',
    'c',
    'c',
    undefined,
    undefined,
  ])
})

it.each([
  ['a/x_test.go', 'a/latest.go'],
  ['a/test_x.py', 'test_a/x.py'],
  ['a/tests.py', 'a/contests.py'],
  ['x.spec.ts', 'inspect.ts'],
  ['XTest.java', 'Latest.java'],
  ['CartIT.java', 'EXIT.java'],
  ['x-test.cc', 'contest.cc'],
  ['XTests.cs', 'Contests.cs'],
  ['x_spec.rb', 'spec_helper.rb'],
  ['XTest.php', 'Latest.php'],
  ['a/tests.rs', 'a/contests.rs'],
  ['app/src/androidTest/kotlin/Robot.kt', 'app/src/main/kotlin/Latest.kt'],
  ['CartSuite.scala', 'Pursuite.scala'],
  ['ShopTests/Helpers.swift', 'Contests/Cart.swift'],
  ['cart_test.dart', 'latest.dart'],
  ['cart_test.exs', 'test_helper.exs'],
  ['cart_spec.lua', 'spec.lua'],
  ['src/tests.zig', 'src/contests.zig'],
  ['CartSpec.hs', 'Inspec.hs'],
  ['cart.bats', 'latest.sh'],
])('takes %s for a test file, but not %s', (test, other) => {
  expect([test, other].map((path) => languageOf(path).testFiles.test(path))).toEqual([true, false])
})

describe.each(SAMPLES)('$name', ({ name, path, text }) => {
  it('gives the recorded outline and imports', async () => {
    const imports = importsOf(path, text).map(
      ({ specifier, names, line, reexport }) => `${reexport ? 'reexport' : 'import'} ${specifier} [${names}] ${line}`,
    )
    const record = [...describeOutline(parsedOutlineOf(path, text)), ...imports]
    await expect(`${record.join('\n')}\n`).toMatchFileSnapshot(`${FIXTURES}${name}.txt`)
  })

  it('gives a well-formed outline however the text is shuffled', () => {
    const pieces = fc.oneof(fc.constantFrom(...text.split(/(?<=\n)/)), fc.constantFrom(...text.split(/\b/)))
    const property = fc.property(fc.array(pieces, { maxLength: 60, size: 'max' }), (parts) => {
      const shuffled = parts.join('')
      for (const read of [outlineOf, parsedOutlineOf]) expectWellFormed(read(path, shuffled), shuffled)
      for (const imported of importsOf(path, shuffled)) expect(imported.specifier).not.toBe('')
    })
    fc.assert(property, { seed: 7, numRuns: 60 })
  })

  it('keeps what comes before a hostile run', () => expectToSurvive({ path, text }, () => 2 ** 10))
})

it('ignores braces in strings and comments, however many stand in a row', () => {
  const text = `fn a() {\n${'  f("}"); // }\n'.repeat(3000)}}\nfn b() {}\n`
  const ranges = outlineOf('a.rs', text).map(({ name, firstLine, lastLine }) => [name, firstLine, lastLine])
  expect(ranges).toEqual([
    ['a', 1, 3002],
    ['b', 3003, 3003],
  ])
})
