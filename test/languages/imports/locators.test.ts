import { expect, it } from 'vitest'
import { ImportResolver } from '../../../src/languages/imports/resolver.js'
import { memoryFiles } from '../../support/file-source.js'

/** The first file is the one that imports. Each case has a namesake that must not be linked. */
it.each([
  [
    'Kotlin, by package and not by folder, with its own package and Java',
    {
      'test/CartTest.kt':
        'package shop\nimport shop.tax.vatOf\nimport shop.money.*\nval a = Cart(Cash(), vatOf(1)) // Line',
      'main/Carts.kt': 'package shop\ndata class Cart(val a: Int)',
      'main/Line.kt': 'package shop\nclass Line',
      'main/tax/Rates.kt': 'package shop.tax\ninternal fun <T> List<T>.vatOf() = 1',
      'java/shop/money/Cash.java': 'package shop.money;\npublic class Cash {}',
      'other/Cart.kt': 'package other\nclass Cart',
    },
    { 'main/tax/Rates.kt': ['vatOf'], 'java/shop/money/Cash.java': ['Cash'], 'main/Carts.kt': ['Cart'] },
  ],
  [
    'Java, to a Kotlin class',
    { 'A.java': 'import shop.Cart;', 'kotlin/shop/Cart.kt': '', 'kotlin/other/Cart.kt': '' },
    { 'kotlin/shop/Cart.kt': ['Cart'] },
  ],
  [
    'Scala, relative to chained packages and into an object',
    {
      'cart/Cart.scala': 'package shop\npackage cart\nimport tax.{Vat => V}\nimport shop.tax.Rates._\nval a: Money',
      'tax/Vat.scala': 'package shop.tax\nsealed trait Vat',
      'tax/all.scala': 'package shop.tax\nobject Rates',
      'Money.scala': 'package shop\ncase class Money()',
      'old/Vat.scala': 'package old\ntrait Vat',
    },
    { 'tax/Vat.scala': ['Vat'], 'tax/all.scala': [], 'Money.scala': ['Money'] },
  ],
  [
    'Swift, by the targets of its manifest',
    {
      'Tests/ShopTests/A.swift': '@testable import Shop\nlet a: Cart = makeStub(String())',
      'Package.swift': '.target(name: "Shop", dependencies: [.target(name: "Tax")], path: "Code")',
      'Code/Models/Carts.swift': 'public struct Cart {}',
      'Code/Strings.swift': 'extension String {}',
      'Sources/Tax/Cart.swift': 'struct Cart {}',
      'Tests/ShopTests/Support/Stubs.swift': 'func makeStub() {}',
    },
    { 'Code/Models/Carts.swift': ['Cart'], 'Tests/ShopTests/Support/Stubs.swift': ['makeStub'] },
  ],
  [
    'Dart, through a library that exports',
    {
      'test/a_test.dart':
        "import 'package:shop/shop.dart';\nimport 'stubs.dart';\nimport 'package:http/shop.dart';\nfinal a = Cart();",
      'pubspec.yaml': 'name: shop',
      'lib/shop.dart': "export 'src/cart.dart';\nexport 'src/tax.dart';",
      'lib/src/cart.dart': "export '../shop.dart';\nclass Cart {}",
      'lib/src/tax.dart': 'class Tax {}',
      'test/stubs.dart': '',
    },
    { 'lib/shop.dart': [], 'lib/src/cart.dart': ['Cart'], 'test/stubs.dart': [] },
  ],
  [
    'Elixir, by alias and by full name',
    {
      'lib/a.ex': 'alias Shop.Billing, as: B\nB.Tax.vat(%Shop.Cart{})\n# Shop.Old.run()',
      'lib/billing.ex': 'defmodule Shop.Billing do\nend',
      'lib/rates.ex': 'defmodule Shop.Billing.Tax do\nend',
      'lib/cart.ex': 'defmodule Shop.Cart do\nend',
      'lib/old.ex': 'defmodule Shop.Old do\nend',
    },
    { 'lib/billing.ex': [], 'lib/rates.ex': [], 'lib/cart.ex': [] },
  ],
  [
    'Lua',
    {
      'spec/a_spec.lua': 'require("shop")\nlocal vat = require("shop.tax").vat\nrequire("json")',
      'lua/shop/init.lua': '',
      'lua/shop/tax.lua': '',
      'lua/shop/json.lua': '',
    },
    { 'lua/shop/init.lua': [], 'lua/shop/tax.lua': ['vat'] },
  ],
  [
    'Zig, by path and by module',
    {
      'app/main.zig': 'const Cart = @import("shop").Cart;\nconst std = @import("std");',
      'build.zig': '_ = b.addModule("shop", .{ .root_source_file = b.path("src/root.zig") });',
      'src/root.zig': 'pub const Cart = @import("cart.zig").Cart;',
      'src/cart.zig': 'pub const Cart = struct {};',
      'src/std.zig': '',
    },
    { 'src/root.zig': ['Cart'] },
  ],
  [
    'Haskell, through a module that passes another on',
    {
      'test/A.hs': 'import Shop (vat)\nimport Tax',
      'src/Shop.hs': 'module Shop (module Shop.Tax) where\nimport Shop.Tax',
      'src/Shop/Tax.hs': 'module Shop.Tax where\nvat = 1',
    },
    { 'src/Shop.hs': ['vat'], 'src/Shop/Tax.hs': ['vat'] },
  ],
  [
    'shell',
    {
      'test/a.bats': 'load helpers\nsource "$ROOT/lib/tax.sh"\n. /etc/tax.sh',
      'test/helpers.bash': '',
      'lib/tax.sh': '',
      'etc/tax.sh': '',
    },
    { 'test/helpers.bash': [], 'lib/tax.sh': [] },
  ],
  [
    'a shell script with no extension',
    { 'bin/deploy': '#!/usr/bin/env bash\nsource "$ROOT/lib/tax.sh"', 'lib/tax.sh': '' },
    { 'lib/tax.sh': [] },
  ],
  ['no other such script', { 'bin/deploy': '#!/usr/bin/env python3\nsource lib/tax.sh', 'lib/tax.sh': '' }, {}],
  [
    'Svelte and Astro',
    {
      'src/pages/a.astro':
        "---\nimport Seat from '$lib/Seat.svelte'\n---\n<script src='./b.ts' />\n<p>import './c'</p>",
      'src/lib/Seat.svelte': '',
      'src/pages/b.ts': '',
      'src/pages/c.ts': '',
    },
    { 'src/lib/Seat.svelte': ['default'], 'src/pages/b.ts': [] },
  ],
  [
    'Terraform',
    { 'a.tf': 'module "a" {\n  source = "./cart"\n}', 'cart/main.tf': '', 'cart/deep/main.tf': '' },
    { 'cart/main.tf': [] },
  ],
  [
    'Protobuf',
    { 'proto/a.proto': 'import "shop/money.proto";', 'proto/shop/money.proto': '', 'proto/money.proto': '' },
    { 'proto/shop/money.proto': [] },
  ],
  [
    'Python, with no space around the dots',
    { 'p/q/a.py': 'from .import z\nfrom..import(y)\nfrom.x import w', 'p/q/z.py': '', 'p/y.py': '', 'p/q/x.py': '' },
    { 'p/q/z.py': [], 'p/y.py': [], 'p/q/x.py': ['w'] },
  ],
])('resolves the imports of %s', (_, files, expected) => {
  const resolver = new ImportResolver(memoryFiles(files))
  expect(Object.fromEntries(resolver.importedFiles(Object.keys(files)[0]))).toEqual(expected)
})
