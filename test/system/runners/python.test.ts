import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { checkPlantedFault, TOOL_PATH } from './planted-fault.js'

/** Debian's packages are seen only by Debian's Python. */
const withModule = (name: string) => ({
  PATH: spawnSync('python3', ['-c', `import ${name}`]).status === 0 ? TOOL_PATH : `/usr/bin:${TOOL_PATH}`,
})

const VAT =
  'def vat(net):\n    rate = 20\n    if rate > 100:\n        raise ValueError("rate too high")\n    return net * rate // 100\n'
const testCase = (imports: string, base: string) =>
  `${imports}\nfrom shop.tax import vat\n\n\nclass TaxTests(${base}):\n    def test_vat(self):\n        self.assertEqual(vat(50), 10)\n`
const TAX = { source: 'shop/tax.py', named: 'test_vat', ran: /Ran 1 test/, failing: ['test_vat'] }

test('pytest runs a deselected, parametrised test in a src layout under an awkward path', () => {
  const path = "-it's $(touch injected)/test_tax.py"
  const log = checkPlantedFault({
    files: {
      'pyproject.toml': '[tool.pytest.ini_options]\naddopts = "-m \'not slow\'"\nmarkers = ["slow"]\n',
      'src/shop/__init__.py': '',
      'src/shop/tax.py': VAT,
      [path]: `import pytest
from shop.tax import vat


class TestTax:
    @pytest.mark.slow
    @pytest.mark.parametrize("net", [50], ids=["a [b]::c"])
    def test_vät(self, net):
        assert vat(net) == 10
`,
    },
    source: 'src/shop/tax.py',
    test: path,
    command: /pytest/,
    named: '::TestTax::test_vät',
    ran: /1 passed/,
    failing: ['test_vät'],
    env: withModule('pytest'),
  })
  expect(log.frames).toContainEqual({ path: 'src/shop/tax.py', line: 4, depth: 0 })
  expect(log.tests).toEqual([{ name: 'test_vät', path }])
})

test("pytest runs a mixin's test", () => {
  const mixin =
    'class Checks:\n    def test_vat(self):\n        assert vat(50) == 10\n\n\nclass TestTax(Checks):\n    pass\n'
  checkPlantedFault({
    ...TAX,
    files: { 'shop/tax.py': VAT, 'tests/test_tax.py': `from shop.tax import vat\n\n\n${mixin}` },
    test: 'tests/test_tax.py',
    command: /pytest/,
    named: '-k test_vat',
    ran: /1 passed/,
    env: withModule('pytest'),
  })
})

test.each([
  ['in a package', { 'tests/__init__.py': '' }],
  ['in a plain folder', {}],
])('unittest runs a test %s', (_, extra) => {
  const log = checkPlantedFault({
    ...TAX,
    files: { ...extra, 'shop/tax.py': VAT, 'tests/test_tax.py': testCase('import unittest', 'unittest.TestCase') },
    test: 'tests/test_tax.py',
    command: /-m unittest/,
  })
  expect(log.frames).toEqual([
    { path: 'shop/tax.py', line: 4, depth: 0 },
    { path: 'tests/test_tax.py', line: 7, depth: 1 },
  ])
})

const DJANGO_TEST = testCase('from django.test import SimpleTestCase', 'SimpleTestCase')
const SETUP = 'import sys\nimport django\nfrom django.conf import settings\n\nsettings.configure()\ndjango.setup()\n'

test('Django runs a test through manage.py', () => {
  checkPlantedFault({
    ...TAX,
    files: {
      'site/manage.py': `${SETUP}from django.core.management import execute_from_command_line\nexecute_from_command_line(sys.argv)\n`,
      'site/shop/__init__.py': '',
      'site/shop/tax.py': VAT,
      'site/shop/test_tax.py': DJANGO_TEST,
    },
    source: 'site/shop/tax.py',
    test: 'site/shop/test_tax.py',
    command: /manage\.py test/,
    env: withModule('django'),
  })
})

test('Django runs a test through runtests.py', () => {
  checkPlantedFault({
    ...TAX,
    files: {
      'shop/__init__.py': '',
      'shop/tax.py': VAT,
      'tests/runtests.py': `${SETUP}from django.test.runner import DiscoverRunner\nsys.exit(DiscoverRunner().run_tests(sys.argv[1:]))\n`,
      'tests/money/__init__.py': '',
      'tests/money/test_tax.py': DJANGO_TEST,
    },
    test: 'tests/money/test_tax.py',
    command: /tests\/runtests\.py money\./,
    env: withModule('django'),
  })
})
