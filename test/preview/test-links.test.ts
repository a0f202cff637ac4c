import { expect, test } from 'vitest'
import { preview } from '../support/ctx.js'
import { firstSuggestion } from '../support/first-suggestion.js'
import { repository } from '../support/workspace.js'

const CLIENT = 'class StorageClient:\n    def upload(self):\n        return 1\n'
const clientTest = (module: string) =>
  `from ${module} import StorageClient\n\n\ndef test_upload():\n    assert StorageClient().upload() == 1\n`
const BACKENDS = {
  'store/s3/client.py': CLIENT,
  'store/ftp/client.py': CLIENT,
  'tests/store/s3/test_client.py': clientTest('store.s3.client'),
}

test("the test of a sibling with the same name is not taken for a file's own", () => {
  const workspace = repository(BACKENDS)
  expect(firstSuggestion(workspace, 'store/s3/client.py')).toContain('tests/store/s3/test_client.py')
  expect(JSON.stringify(preview(workspace, '--changed-path', 'store/ftp/client.py'))).toContain(
    'No test is known to check store/ftp/client.py.',
  )
})

test("a test that imports the file comes before a sibling's namesake", () => {
  const workspace = repository({ ...BACKENDS, 'tests/test_transfers.py': clientTest('store.ftp.client') })
  expect(firstSuggestion(workspace, 'store/ftp/client.py')).toContain('tests/test_transfers.py')
})

test("a sibling's namesake still counts when it imports the file", () => {
  const workspace = repository({ ...BACKENDS, 'tests/store/s3/test_client.py': clientTest('store.ftp.client') })
  expect(JSON.stringify(preview(workspace, '--changed-path', 'store/ftp/client.py'))).not.toContain('No test is known')
})

test('a changed base class that is named like a test is checked by a test that imports it', () => {
  const workspace = repository({
    'shop/__init__.py': '',
    'shop/tests.py': 'import unittest\n\n\nclass ShopTestCase(unittest.TestCase):\n    net = 50\n',
    'tests/__init__.py': '',
    'tests/test_tax.py':
      'from shop.tests import ShopTestCase\n\n\nclass TaxTests(ShopTestCase):\n    def test_net(self):\n        assert self.net\n',
  })
  expect(firstSuggestion(workspace, 'shop/tests.py')).toMatch(/^python3 -m unittest tests\.test_tax\b/)
})

test('a test that has only changed with the file is not run beside the one that checks it', () => {
  const tax = (rate: number) => `def round_vat(net):\n    return round(net * ${rate})\n`
  const login = (tries: number) => `def test_login():\n    assert ${tries}\n`
  const workspace = repository({
    'shop/tax.py': tax(1),
    'tests/test_tax.py': 'from shop.tax import round_vat\n\n\ndef test_round_vat():\n    assert round_vat(1)\n',
    'tests/test_rounding.py': 'def test_vat_is_rounded():\n    assert run("shop vat --round")\n',
    'tests/test_login.py': login(1),
  })
  for (const number of [2, 3])
    workspace.commit('Reformat', { 'shop/tax.py': tax(number), 'tests/test_login.py': login(number) })
  const commands = preview(workspace, 'round the vat').bundle.suggested_validation_commands.join('\n')
  expect(commands).toContain('tests/test_tax.py')
  expect(commands).not.toContain('test_login')
})
