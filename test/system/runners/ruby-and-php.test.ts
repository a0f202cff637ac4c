import { test } from 'vitest'
import { checkPlantedFault } from './planted-fault.js'

const VAT = 'def vat(net)\n  net * 20 / 100\nend\n'
const AWKWARD = 'is "10" for [50] / $(touch injected)'

test('RSpec runs an example below a comment', () => {
  checkPlantedFault({
    files: {
      'lib/tax.rb': VAT,
      'spec/my tax/tax_spec.rb': `require 'tax'

RSpec.describe 'vat' do
  # The usual rate.
  it '${AWKWARD}' do
    expect(vat(50)).to eq(10)
  end
end
`,
    },
    source: 'lib/tax.rb',
    test: 'spec/my tax/tax_spec.rb',
    command: /^rspec /,
    named: 'tax_spec.rb:',
    ran: /1 example, 0 failures/,
    failing: [AWKWARD],
  })
})

test('minitest runs a method and a spec', () => {
  checkPlantedFault({
    files: {
      'lib/tax.rb': VAT,
      'test/tax_test.rb': `require 'minitest/autorun'
require 'tax'

class TaxTest < Minitest::Test
  def test_vat
    assert_equal 10, vat(50)
  end
end

describe 'vat' do
  it '${AWKWARD}' do
    assert_equal 10, vat(50)
  end
end
`,
    },
    source: 'lib/tax.rb',
    test: 'test/tax_test.rb',
    command: /^ruby /,
    named: 'injected',
    ran: /2 runs, 2 assertions/,
    failing: ['test_vat', AWKWARD],
  })
})

test('PHPUnit runs a test with data sets', () => {
  checkPlantedFault({
    files: {
      'src/Tax.php': '<?php\nfunction vat(int $net): int\n{\n    return $net * 20 / 100;\n}\n',
      'tests/TaxTest.php': `<?php
require_once __DIR__ . '/../src/Tax.php';

class TaxTest extends PHPUnit\\Framework\\TestCase
{
    /** @dataProvider nets */
    public function testVat(int $net): void
    {
        $this->assertSame(10, vat($net));
    }

    public static function nets(): array
    {
        return ['fifty' => [50]];
    }
}
`,
    },
    source: 'src/Tax.php',
    test: 'tests/TaxTest.php',
    command: /^phpunit /,
    named: 'testVat',
    ran: /OK \(1 test/,
    failing: ['testVat'],
  })
})
