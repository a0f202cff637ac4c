import { expect, test } from 'vitest'
import { preview } from '../support/ctx.js'
import { shop } from '../support/shop.js'

const secret = ['zebra', 'Quilt', 'Fjord'].join('')

test('no excerpt, title or reason shows a value whose name lies before it, nor a withheld class', () => {
  const block = Array.from({ length: 300 }, (_, at) => `  ${secret}${at === 200 ? '-ledger' : ''}\n`).join('')
  const workspace = shop({
    'deploy/app.yml': `password: |\n${block}ledger: 80\n`,
    'docs/access.md': `# Ledger access\n\npassword = """\nledger-${secret}\n===\n\nledger-${secret}\n"""\n`,
    'deploy/ledger.yaml': `kind: Secret\nstringData:\n  ledger: ${secret}\n`,
    'deploy/ledger.tfstate': JSON.stringify({ ledger: secret }),
  })
  const json = preview(workspace, 'ledger', '--excerpts')
  const { selected_items: selected, excluded_items: excluded } = json.bundle
  const cut = selected.find(({ source_path }) => source_path === 'deploy/app.yml')
  expect(cut.line_start).toBeGreaterThan(1)
  expect(cut.excerpt.split('\n')).toHaveLength(cut.line_end - cut.line_start + 1)
  expect(selected.map(({ source_path }) => source_path)).toContain('docs/access.md')
  expect(excluded.flatMap(({ sensitive_class }) => sensitive_class ?? []).sort()).toEqual([
    'kubernetes_secret',
    'terraform_state',
  ])
  expect(JSON.stringify(json).match(/.{0,60}(?:zebra|quilt|fjord)/i)?.[0]).toBeUndefined()
})
