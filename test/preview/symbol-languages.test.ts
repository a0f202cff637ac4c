import { expect, test } from 'vitest'
import { ctxJson } from '../support/ctx.js'
import { folder } from '../support/workspace.js'

const places = (list) => list.map((each) => `${each.source_path}:${each.line ?? each.line_start}`)

test.each([
  [
    'Shop.Cart.empty?',
    {
      'lib/shop/cart.ex':
        'defmodule Shop.Cart do\n  @spec empty?(list) :: boolean\n  def empty?([]), do: true\n  def empty?(_), do: false\nend\n',
      'lib/a.ex': 'empty = []\nShop.Cart.empty?(empty)\n',
    },
    ['lib/shop/cart.ex:2', 'lib/a.ex:2'],
  ],
  [
    'Shop.Cart',
    { 'lib/shop/cart.ex': 'defmodule Shop.Cart do\nend\n', 'lib/a.ex': 'Shop.Cart.new()\n' },
    ['lib/shop/cart.ex:1', 'lib/a.ex:1'],
  ],
  [
    'Tax.vat_of',
    {
      'lua/tax.lua': 'local M = {}\nfunction M.vat_of() end\nreturn M\n',
      'lua/a.lua': 'local Tax = require("tax")\nTax.vat_of()\n',
    },
    ['lua/tax.lua:2', 'lua/a.lua:2'],
  ],
  [
    'vatOf',
    {
      'Tax.hs': 'module Tax where\nvatOf :: Int -> Int\nvatOf 0 = 0\nvatOf n = n\n',
      'A.hs': 'import Tax\na = vatOf 1\n',
    },
    ['Tax.hs:2', 'A.hs:2'],
  ],
  [
    'tidy',
    {
      'a.ts': 'export function tidy() {}\n',
      'A.vue': "<template />\n<script>\nimport * as a from './a'\na.tidy()\n</script>\n",
    },
    ['a.ts:1', 'A.vue:4'],
  ],
])('%s has one definition and one use', (name, files, expected) => {
  const { json } = ctxJson(folder(files), 'symbol', [name])
  expect(places([...json.definitions, ...json.uses])).toEqual(expected)
})

test("a module of the standard library does not count as the project's namesake", () => {
  const workspace = folder({
    'lib/shop/enum.ex': 'defmodule Shop.Enum do\nend\n',
    'lib/shop/cart.ex': 'defmodule Shop.Cart do\nend\n',
    'lib/a.ex': 'Enum.map(Shop.Cart.new(), & &1)\n',
  })
  expect(ctxJson(workspace, 'map').json.key_symbols.map(({ name }) => name)).toEqual(['Cart'])
})
