import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { ctxJson } from '../support/ctx.js'
import { shop } from '../support/shop.js'

test.each([2, 3])('a preview of policy %i is checked whole, and turned down for its policy alone', (policy) => {
  // It was saved by a release with that policy, from the workspace below.
  const input = readFileSync(new URL(`fixtures/policy-${policy}-preview.txt`, import.meta.url))
  const workspace = shop({ 'vat.yml': `vat: 19\npassword: ${'made'}Up9\n` })
  const verdict = () => ctxJson(workspace, 'verify', ['-'], { input }).json
  expect(verdict()).toMatchObject({ invalidation_reasons: ['redaction_policy_changed'], changed_paths: [] })
  workspace.write({ 'shop/tax.py': '' })
  expect(verdict().changed_paths).toEqual(['shop/tax.py'])
})
