import { test } from 'vitest'
import { checkPlantedFault } from './planted-fault.js'

const AWKWARD = "-it's 50% [net] (a|b) *"

test('bats runs an awkward title', () => {
  checkPlantedFault({
    files: {
      'lib/tax.sh': 'net() {\n  echo "$1"\n}\n\nvat() {\n  echo $(($1 * 20 / 100))\n}\n',
      'test/tax.bats': `source "$BATS_TEST_DIRNAME/../lib/tax.sh"

@test "${AWKWARD}" {
  [ "$(vat 50)" = 10 ]
}

@test "keeps the amount" {
  [ "$(net 50)" = 50 ]
}
`,
    },
    source: 'lib/tax.sh',
    test: 'test/tax.bats',
    command: /^bats /,
    named: ' -f ',
    ran: /^ok 1 -it/m,
    failing: [AWKWARD],
  })
})

test('busted runs a title with the signs of a Lua pattern', () => {
  checkPlantedFault({
    files: {
      'src/tax.lua': 'local M = {}\n\nfunction M.vat(net)\n  return net * 20 / 100\nend\n\nreturn M\n',
      'spec/tax_spec.lua': `local tax = require("tax")

describe("tax", function()
  it("${AWKWARD}", function()
    assert.are.equal(10, tax.vat(50))
  end)
end)
`,
    },
    source: 'src/tax.lua',
    test: 'spec/tax_spec.lua',
    command: /^busted /,
    named: '--filter=',
    ran: /1 success/,
    failing: [AWKWARD],
  })
})

test('mix runs a tagged test below a comment', () => {
  checkPlantedFault({
    files: {
      'mix.exs':
        'defmodule Shop.MixProject do\n  use Mix.Project\n  def project, do: [app: :shop, version: "0.1.0"]\nend\n',
      'lib/shop/tax.ex': 'defmodule Shop.Tax do\n  def vat(net) do\n    div(net * 20, 100)\n  end\nend\n',
      'test/test_helper.exs': 'ExUnit.start()\n',
      'test/shop/tax_test.exs': `defmodule Shop.TaxTest do
  use ExUnit.Case

  describe "totals" do
    test "are numbers" do
      assert is_number(1)
    end

    # The usual rate.
    @tag :money
    test "${AWKWARD}" do
      assert Shop.Tax.vat(50) == 10
    end
  end
end
`,
    },
    source: 'lib/shop/tax.ex',
    test: 'test/shop/tax_test.exs',
    command: /^mix test /,
    named: '.exs:11',
    ran: /2 tests, 0 failures/,
    failing: [AWKWARD],
  })
})
