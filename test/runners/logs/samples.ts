const EMPTY = `shop/tax.py tests/test_tax.py src/tax.ts zeta/list/list.go src/lib.rs cypress/e2e/cart.cy.ts lib/tax.sh src/tax.lua
  apps/cart/mix.exs apps/cart/lib/tax.ex apps/till/lib/tax.ex src/shop/Tax.java test/shop/TaxTest.java src/Shop/Tax.hs test/TaxSpec.hs
  Sources/Shop/Tax.swift Tests/ShopTests/TaxTests.swift lib/src/tax.dart src/tax.zig src/testing.zig Tests/RateTests.cs
  src/main/scala/shop/Tax.scala src/test/scala/shop/TaxSuite.scala test/tax.bats`

export const CONTENTS = {
  ...Object.fromEntries(EMPTY.split(/\s+/).map((path) => [path, ''])),
  'go.mod': 'module example.com/m\n',
  'alpha/list/list_test.go': 'func TestNew(t *testing.T) {}',
  'zeta/list/list_test.go': 'func TestNew(t *testing.T) {}',
  'src/tax.test.ts': "test('adds vat', () => {})",
  'src/cart.test.ts': "test('sums', () => {})",
  'kotlin/Tax.kt': 'package com.shop\n',
  'kotlin/VatTest.kt': 'package com.shop\n',
  'pubspec.yaml': 'name: shop\n',
  'test/tax_test.dart': "void main() {\n  test('adds vat', () {});\n}",
  'apps/cart/test/tax_test.exs': 'defmodule TaxTest do\n  test "adds vat" do\n  end\nend',
  'spec/tax_spec.lua': 'it("adds vat", function() end)',
}

/** What each runner prints for a failure, with the tests and the frames, nearest to the fault first, that it gives. */
export const SAMPLES = [
  {
    runner: 'unittest',
    log: `ERROR: test_vat (tests.test_tax.TaxTests)
Traceback (most recent call last):
  File "/ci/tests/test_tax.py", line 7, in test_vat
    vat(500)
  File "/ci/shop/tax.py", line 4, in vat

ValueError: too high`,
    tests: ['tests/test_tax.py test_vat'],
    frames: ['shop/tax.py:4', 'tests/test_tax.py:7'],
  },
  {
    runner: 'go, with a namesake in another package',
    log: `=== RUN   TestOld
    list_test.go:3: only a note
--- PASS: TestOld (0.00s)
ok  \texample.com/m/alpha/list\t0.002s
=== RUN   TestNew
    list_test.go:7: got 3
--- FAIL: TestNew (0.00s)
FAIL
FAIL\texample.com/m/zeta/list\t0.002s`,
    tests: ['zeta/list/list_test.go TestNew'],
    frames: ['zeta/list/list_test.go:7'],
  },
  {
    runner: 'gotestsum',
    log: '=== FAIL: zeta/list TestNew (0.00s)\n    list_test.go:7: got 3',
    tests: ['zeta/list/list_test.go TestNew'],
    frames: ['zeta/list/list_test.go:7'],
  },
  {
    runner: 'cargo',
    log: "test tax::adds ... FAILED\nthread 'tax::adds' panicked at src/lib.rs:9:5:\ntoo high",
    tests: ['adds'],
    frames: ['src/lib.rs:9'],
  },
  {
    runner: 'vitest, where a test that passes prints a trace',
    log: `stderr | src/cart.test.ts > sums
Error: no such coupon
    at /ci/src/cart.test.ts:1:9
 ✓ |main| src/cart.test.ts (1 test) 2ms
 FAIL  |main| src/tax.test.ts > tax > adds vat
RangeError: too high
 ❯ vat src/tax.ts:2:9`,
    tests: ['src/tax.test.ts adds vat'],
    frames: ['src/tax.ts:2'],
  },
  {
    runner: 'jest, where a test that passes prints a trace',
    log: `PASS src/cart.test.ts
  ● Console
      at Object.log (src/cart.test.ts:1:9)
FAIL src/tax.test.ts
  ● tax › adds vat
    RangeError: too high
      at vat (src/tax.ts:2:9)`,
    tests: ['src/tax.test.ts adds vat'],
    frames: ['src/tax.ts:2'],
  },
  {
    runner: 'Bun',
    log: `src/tax.test.ts:
RangeError: too high
      at vat (/ci/src/tax.ts:2:48)
(fail) tax > adds vat [0.16ms]
src/cart.test.ts:
(pass) sums [0.01ms]
1 tests failed:
(fail) tax > adds vat [0.16ms]`,
    tests: ['src/tax.test.ts adds vat'],
    frames: ['src/tax.ts:2'],
  },
  {
    runner: 'Deno',
    log: `running 1 test from ./src/tax.test.ts
adds vat ... FAILED (24ms)
adds vat => ./src/tax.test.ts:1:6
error: RangeError: too high
    at vat (file:///ci/src/tax.ts:2:23)`,
    tests: ['src/tax.test.ts adds vat'],
    frames: ['src/tax.ts:2'],
  },
  {
    runner: 'Playwright',
    log: `  ✓  1 [unit] › src/cart.test.ts:1:3 › sums (3ms)
  1) [unit] › src/tax.test.ts:1:3 › tax › adds vat @slow ──────
    RangeError: too high
        at vat (/ci/src/tax.ts:2:23)`,
    tests: ['src/tax.test.ts adds vat'],
    frames: ['src/tax.ts:2'],
  },
  {
    runner: 'Cypress',
    log: `  1 failing
  1) cart
       shows the total:
     AssertionError: Timed out retrying after 4000ms: Expected to find content: 'Total' but never did.
      at Context.eval (webpack://shop/./cypress/e2e/cart.cy.ts:4:7)`,
    tests: ['shows the total'],
    frames: ['cypress/e2e/cart.cy.ts:4'],
  },
  {
    runner: 'Ant',
    log: `    [junit] Testsuite: shop.TaxTest
    [junit] Testcase: rounds took 0.005 sec
    [junit] Testcase: addsVat took 0.001 sec
    [junit] \tCaused an ERROR
    [junit] java.lang.IllegalArgumentException: too high
    [junit] \tat shop.Tax.vat(Tax.java:3)
    [junit] Testcase: refuses(shop.TaxTest):\tFAILED`,
    tests: ['test/shop/TaxTest.java addsVat', 'test/shop/TaxTest.java refuses'],
    frames: ['src/shop/Tax.java:3'],
  },
  {
    runner: 'Gradle with Kotlin',
    log: `VatTest > adds vat (net)() FAILED
    java.lang.IllegalArgumentException: too high
        at com.shop.TaxKt.vat(Tax.kt:4)
        at com.shop.VatTest.adds vat (net)(VatTest.kt:8)
w: file:///ci/kotlin/Tax.kt:1:1 Never used`,
    tests: ['kotlin/VatTest.kt adds vat (net)'],
    frames: ['kotlin/Tax.kt:4', 'kotlin/VatTest.kt:8'],
  },
  {
    runner: 'Maven with Kotlin',
    log: `[ERROR] com.shop.VatTest.adds vat, rounded (net) -- Time elapsed: 0.01 s <<< ERROR!
java.lang.IllegalArgumentException: too high
\tat com.shop.TaxKt.vat(Tax.kt:4)`,
    tests: ['kotlin/VatTest.kt adds vat, rounded (net)'],
    frames: ['kotlin/Tax.kt:4'],
  },
  {
    runner: 'sbt',
    log: `==> X shop.TaxSuite.adds vat  0.008s java.lang.IllegalArgumentException: too high
    at shop.Tax$.vat(Tax.scala:4)
[info] - should round *** FAILED ***
[info]   105 did not equal 10 (TaxSuite.scala:9)
[info] - should be quick`,
    tests: ['src/test/scala/shop/TaxSuite.scala adds vat', 'should round'],
    frames: ['src/main/scala/shop/Tax.scala:4', 'src/test/scala/shop/TaxSuite.scala:9'],
  },
  {
    runner: 'XCTest',
    log: `Test Case 'TaxTests.testRounds' passed (0.001 seconds)
/ci/Tests/ShopTests/TaxTests.swift:7: error: TaxTests.testAdds : XCTAssertEqual failed: ("105") is not equal to ("10")
Test Case 'TaxTests.testAdds' failed (0.003 seconds)
Test Case '-[ShopTests.TaxTests testRefuses]' failed (0.034 seconds).`,
    tests: ['Tests/ShopTests/TaxTests.swift testAdds', 'Tests/ShopTests/TaxTests.swift testRefuses'],
    frames: ['Tests/ShopTests/TaxTests.swift:7'],
  },
  {
    runner: 'swift-testing',
    log: `✘ Test adds(net:) recorded an issue with 1 argument net → 50 at TaxTests.swift:6:3: Expectation failed: 105 == 10
✘ Test run with 1 test failed after 0.003 seconds with 1 issue.
Shop/Tax.swift:3: Fatal error: too high`,
    tests: ['Tests/ShopTests/TaxTests.swift adds'],
    frames: ['Tests/ShopTests/TaxTests.swift:6', 'Sources/Shop/Tax.swift:3'],
  },
  {
    runner: 'Dart',
    log: `00:00 +0: test/tax_test.dart: tax rounds
00:00 +1 -1: test/tax_test.dart: tax adds vat [E]
  Invalid argument(s): too high
  package:shop/src/tax.dart 3:5   vat
  package:other/src/tax.dart 8:1  main
  test/tax_test.dart 2:20         main.<fn>`,
    tests: ['test/tax_test.dart adds vat'],
    frames: ['lib/src/tax.dart:3', 'test/tax_test.dart:2'],
  },
  {
    runner: 'Flutter',
    log: `The following StateError was thrown running a test:
Bad state: too high
#0      vat (package:shop/src/tax.dart:3:5)
#1      main.<anonymous closure> (file:///ci/test/tax_test.dart:2:31)
00:04 +1 -1: tax adds vat [E]`,
    tests: ['tax adds vat'],
    frames: ['lib/src/tax.dart:3', 'test/tax_test.dart:2'],
  },
  {
    runner: 'mix in an umbrella',
    log: `==> cart
  1) test vat/1 adds vat (Cart.TaxTest)
     test/tax_test.exs:2
     ** (ArgumentError) too high
     stacktrace:
       (cart 0.1.0) lib/tax.ex:7: Cart.Tax.vat/1
       test/tax_test.exs:3: (test)`,
    tests: ['apps/cart/test/tax_test.exs adds vat'],
    frames: ['apps/cart/lib/tax.ex:7', 'apps/cart/test/tax_test.exs:3'],
  },
  {
    runner: 'busted',
    log: 'Pending -> spec/tax_spec.lua @ 9\ntax later\nError -> spec/tax_spec.lua @ 1\ntax adds vat\n./src/tax.lua:3: too high',
    tests: ['spec/tax_spec.lua adds vat'],
    frames: ['src/tax.lua:3'],
  },
  {
    runner: 'zig test',
    log: `1/2 tax.test.rounds...OK
2/2 tax.test.adds vat...expected 10, found 105
FAIL (TestExpectedEqual)
/opt/zig/lib/std/testing.zig:110:17: 0x101f0e4 in expectEqualInner (std.zig)
/ci/src/tax.zig:7:5: 0x101f1af in test.adds vat (tax.zig)`,
    tests: ['src/tax.zig adds vat'],
    frames: ['src/tax.zig:7'],
  },
  {
    runner: 'zig build test',
    log: `error: 'tax.test.refuses' failed: /ci/src/tax.zig:3:19: 0x101f019 in vat (tax.zig)
error: while executing test 'tax.decltest.vat', the following command terminated with signal 6
error: while executing test 'tax.test.rounds', the following test command failed:`,
    tests: ['src/tax.zig refuses', 'src/tax.zig vat'],
    frames: ['src/tax.zig:3'],
  },
  {
    runner: 'hspec',
    log: `  adds vat FAILED [1]
  rounds
  test/TaxSpec.hs:6:14: 
  1) Tax adds vat
       expected: 10
        but got: 105
Test suite spec: FAIL`,
    tests: ['adds vat'],
    frames: ['test/TaxSpec.hs:6'],
  },
  {
    runner: 'tasty',
    log: `  rounds:   OK
  adds vat: FAIL
    Exception: too high
    CallStack (from HasCallStack):
      error, called at src/Shop/Tax.hs:4:16 in shop-0.1-inplace:Shop.Tax`,
    tests: ['adds vat'],
    frames: ['src/Shop/Tax.hs:4'],
  },
  {
    runner: 'bats',
    log: `ok 1 rounds
not ok 2 adds vat in 8ms
# (from function \`vat' in file test/../lib/tax.sh, line 2,
#  in test file test/tax.bats, line 6)
#   \`vat 500' failed`,
    tests: ['adds vat'],
    frames: ['lib/tax.sh:2', 'test/tax.bats:6'],
  },
  {
    runner: 'Microsoft.Testing.Platform',
    log: 'failed Shop.RateTests.Adds (12ms)\n  Assert.Equal() Failure: Values differ\n    at Shop.RateTests.Adds() in /ci/Tests/RateTests.cs:9',
    tests: ['Tests/RateTests.cs Adds'],
    frames: ['Tests/RateTests.cs:9'],
  },
]
