import { expect, test } from 'vitest'
import { factsOf } from '../../src/graph/file-facts.js'
import { containing } from '../../src/languages/names/file-names.js'

const factsFor = (path, text) => factsOf(path, { bytes: Buffer.from(text) })
const many = (template) => Array.from({ length: 120 }, (_, at) => template.replaceAll('N', at)).join('\n')

test.each([
  ['a.rs', 'fn stepN(\n    size: u8,\n) -> u8 {\n    workN(size)\n}\n'],
  ['a.go', 'func stepN(size int) int {\n\treturn workN(size)\n}\n'],
  ['a.ts', 'export function stepN({\n  size,\n}: Options): number {\n  return workN(size)\n}\n'],
  ['a.test.js', "test('step N', () => {\n  expect(workN()).toBe(1)\n})\n"],
  ['a.py', 'class StepN:\n    def run(self):\n        if self.on:\n            workN(self.size)\n'],
  ['A.java', 'class StepN {\n  int run() {\n    return workN();\n  }\n}\n'],
  ['A.cs', 'class StepN\n{\n    int Run()\n    {\n        return workN();\n    }\n}\n'],
])('%s: only the body with the word is parsed, and the outline stays the same', (path, template) => {
  const facts = factsFor(path, many(template))
  const [part, whole] = [facts.names(containing('work7')), facts.names()]
  expect([part.skipped.length, whole.skipped.length]).toEqual([119, 0])
  expect(part.reading.outline).toEqual(whole.reading.outline)
  expect(part.occurrencesOf('work7').map(({ at }) => at)).toEqual([facts.raw.text().indexOf('work7(')])
  expect(part.occurrencesOf('work8')).toEqual([])
})

test.each([
  ['gives an undeclared result', 'a.js', 'function makeN() {\n  return new Cart()\n}\n'],
  ['assigns a variable outside it', 'a.js', 'function resetN() {\n  cart = new Cart()\n}\n'],
  ['declares a field', 'a.py', 'class ShopN:\n    def open(self):\n        self.cart = Cart()\n'],
  ['only seems to start in a string', 'a.rs', 'fn scriptN() {\n    run(r#"\nif (a) {\n} else {\n}"#);\n}\n'],
])('a body that %s is always parsed', (_, path, template) => {
  const { skipped, reading } = factsFor(path, many(template)).names(() => false)
  expect([skipped, reading.faults]).toEqual([[], []])
})
