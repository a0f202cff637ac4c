import { expect, test } from 'vitest'
import { checkPlantedFault } from './planted-fault.js'

const manifest = (name: string, rest = '') =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${rest}`
const VAT = 'pub fn vat(net: u32) -> u32 {\n    net * 20 / 100\n}\n'
const INLINE = `${VAT}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds_vat() {\n        assert_eq!(super::vat(50), 10);\n    }\n}\n`

test('cargo runs an inline test behind a feature in a workspace member', () => {
  const path = 'crates/shop/src/money/tax.rs'
  checkPlantedFault({
    files: {
      'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n',
      'crates/shop/Cargo.toml': manifest('shop', '[features]\nmoney = []\n'),
      'crates/shop/src/lib.rs': '#[cfg(feature = "money")]\npub mod money;\n',
      'crates/shop/src/money/mod.rs': 'pub mod tax;\n',
      [path]: INLINE,
    },
    source: path,
    test: path,
    command: /^cargo test -p shop /,
    named: 'adds_vat',
    ran: /1 passed/,
    failing: ['adds_vat'],
  })
})

test('cargo runs a module of a test target that requires a feature', () => {
  checkPlantedFault({
    files: {
      'Cargo.toml': manifest('shop', '[features]\nslow = []\n[[test]]\nname = "all"\nrequired-features = ["slow"]\n'),
      'src/lib.rs': 'pub mod tax;\n',
      'src/tax.rs': VAT,
      'tests/all/main.rs': 'mod tax;\n',
      'tests/all/tax.rs':
        'use shop::tax::vat;\n\n#[test]\n#[ignore]\nfn adds_vat() {\n    assert_eq!(vat(50), 10);\n}\n',
    },
    source: 'src/tax.rs',
    test: 'tests/all/tax.rs',
    command: /^cargo test --test all /,
    named: 'adds_vat',
    ran: /1 passed/,
    failing: ['adds_vat'],
  })
})

test('nextest runs an inline test of a binary', () => {
  checkPlantedFault({
    files: {
      'Cargo.toml': manifest('shop'),
      '.config/nextest.toml': '',
      'src/main.rs': 'mod tax;\n\nfn main() {\n    tax::vat(1);\n}\n',
      'src/tax.rs': INLINE,
    },
    source: 'src/tax.rs',
    test: 'src/tax.rs',
    command: /^cargo nextest run (?:--bin shop |--tests$)/,
    named: 'adds_vat',
    ran: /1 passed/,
    failing: ['adds_vat'],
  })
})

test('go runs a tagged test beside TestMain in a nested module', () => {
  const log = checkPlantedFault({
    files: {
      'go.mod': 'module example.com/top\n\ngo 1.19\n',
      'other/tax_test.go': 'package other\n',
      'my shop/go.mod': 'module example.com/shop\n\ngo 1.19\n',
      'my shop/tax/tax.go': 'package tax\n\nfunc Vat(net int) int { return net * 20 / 100 }\n',
      'my shop/tax/tax_test.go': `//go:build integration && !short

package tax

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) { os.Exit(m.Run()) }

func TestVat(t *testing.T) {
	t.Run("of fifty", func(t *testing.T) {
		if got := Vat(50); got != 10 {
			t.Errorf("got %d", got)
		}
	})
}
`,
    },
    source: 'my shop/tax/tax.go',
    test: 'my shop/tax/tax_test.go',
    command: /go test -tags integration/,
    named: 'TestVat',
    ran: /^ok\s+example.com\/shop\/tax\s+[\d.]+s$/m,
    failing: ['TestVat'],
  })
  expect(log.messages).toContain('got 105')
})

const C_PROJECT = {
  'tax.h': 'int vat(int net);\n',
  'tax.c': '#include "tax.h"\n\nint vat(int net) { return net * 20 / 100; }\n',
  'tests/tax_test.c': `#include <assert.h>
#include <stdio.h>
#include "../tax.h"

int main(void) {
  assert(vat(50) == 10);
  puts("checked vat");
}
`,
}
const C_CASE = { source: 'tax.c', test: 'tests/tax_test.c', ran: /checked vat/, failing: [] }
const COMPILE_AND_RUN = 'cc -o check tax.c tests/tax_test.c && ./check'

test('ctest builds first and runs the test of the file', () => {
  const lists = `cmake_minimum_required(VERSION 3.20)
project(shop C)
enable_testing()
add_executable(tax_test tests/tax_test.c tax.c)
add_test(NAME tax.rates COMMAND tax_test)
add_test(NAME unrelated COMMAND false)
`
  const files = { ...C_PROJECT, 'CMakeLists.txt': lists }
  checkPlantedFault({
    ...C_CASE,
    files,
    command: /ctest/,
    ran: /0 tests failed out of 1/,
    failing: ['tax.rates'],
  })
})

test('make runs the tests that no runner knows', () => {
  checkPlantedFault({
    ...C_CASE,
    files: { ...C_PROJECT, Makefile: `test:\n\t${COMPILE_AND_RUN}\n` },
    command: /^make test$/,
  })
})

test('just runs the tests that no runner knows', () => {
  checkPlantedFault({
    ...C_CASE,
    files: { ...C_PROJECT, justfile: `test *args:\n  ${COMPILE_AND_RUN}\n` },
    command: /^just test$/,
  })
})
