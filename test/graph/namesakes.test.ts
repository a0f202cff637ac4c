import { expect, test } from 'vitest'
import { Namesakes } from '../../src/graph/namesakes.js'

const strength = (path: string, other: string) => new Namesakes([path, other]).of(path).get(other) ?? 0

test.each([
  ['shop/tax.py', 'tests/shop/test_tax.py'],
  ['tax/sum.go', 'tax/sum_test.go'],
  ['src/tax-rate.ts', 'src/__tests__/taxRate.spec.ts'],
  ['src/main/java/shop/TaxRate.java', 'src/test/java/shop/TaxRateTest.java'],
  ['src/tax.c', 'include/tax.h'],
  ['src/plan/mod.rs', 'src/plan/tests.rs'],
])('%s and %s are twins, from either side', (path, twin) => {
  expect([strength(path, twin), strength(twin, path)]).toEqual([1, 1])
})

test('another folder or a longer name is a weaker tie', () => {
  for (const other of ['web/test_tax.py', 'shop/tax_report.py']) {
    expect(strength('shop/tax.py', other)).toBeGreaterThan(0)
    expect(strength('shop/tax.py', other)).toBeLessThan(1)
  }
})

test.each([
  ['shop/tax.py', 'shop/syntax.py'],
  ['cart/index.ts', 'mail/index.ts'],
  ['shop/tax.py', 'shop/tax.py'],
  ['test.py', 'tests/test.py'],
])('%s and %s are not namesakes', (path, other) => {
  expect(strength(path, other)).toBe(0)
})
