import initSqlJs from 'sql.js'
import { expect, test } from 'vitest'
import { ctxJson, expectValid, preview, selectedPaths } from '../support/ctx.js'
import { evidence, settings } from '../support/health.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const itemAt = (json, path: string) => json.bundle.selected_items.find(({ source_path }) => source_path === path)

test('excludes, expectedInputs, providerGlobs and commandWrappers shape the bundle', () => {
  const value = {
    excludes: ['docs/', 'größe.md'.normalize('NFD')],
    expectedInputs: ['pyproject.toml', 'tests/*.py', 'shop/duty.py'],
    providerGlobs: ['shop/tax.py'],
    commandWrappers: { pytest: 'nice -n 5' },
  }
  expectValid('config', value)
  const json = preview(shop({ 'größe.md': '# Vat\n', ...settings(value) }), 'vat')
  expect(JSON.stringify(json)).not.toMatch(/pricing.md|größe.md/)
  expect(json.diagnostics).toMatchObject([{ reason: 'semantic_graph_missing_inputs', source_path: 'shop/duty.py' }])
  expect(itemAt(json, 'shop/tax.py').node_type).toBe('provider_surface')
  expect(json.bundle.suggested_validation_commands[0]).toMatch(/^nice -n 5 .*pytest/)
})

test('evidenceGlobs adds evidence, and staleAfterDays sets its age limit', () => {
  const workspace = shop({ 'audits/tax.json': evidence(), ...settings({ evidenceGlobs: ['audits/*.json'] }) })
  expect(itemAt(preview(workspace, 'vat', 'audits/tax.json'), 'audits/tax.json').freshness_status).toBe('current')
  workspace.write(settings({ evidenceGlobs: ['audits/*.json'], staleAfterDays: 1 }))
  expect(preview(workspace, 'vat', 'audits/tax.json').bundle.stale_evidence_suppressions).toMatchObject([
    { source_path: 'audits/tax.json', freshness_status: 'stale' },
  ])
})

test('maxItems and maxBytes are defaults that flags override, in a file as Windows saves it', () => {
  const text = '\ufeff{\r\n  // Small bundles.\r\n  "maxItems": 2,\r\n  "maxBytes": 900,\r\n}\r\n'
  const workspace = shop({ '.ctx/config.json': Buffer.from(text, 'utf16le') })
  expect(preview(workspace, 'vat').bundle.budget).toEqual({ max_items: 2, max_bytes: 900 })
  const json = preview(workspace, '--max-items', '5', 'vat')
  expect(json.bundle.budget).toEqual({ max_items: 5, max_bytes: 900 })
  expect(selectedPaths(json)).not.toContain('.ctx/config.json')
})

test('brainDir and lore add rules and patterns from outside the workspace', async () => {
  const workspace = shop()
  const database = new (await initSqlJs()).Database()
  database.run(
    'CREATE TABLE projects (id, path, git_remote); CREATE TABLE distillations (project_id, session_id, observations)',
  )
  database.run("INSERT INTO projects VALUES ('p', ?, NULL)", [workspace.root])
  database.run("INSERT INTO distillations VALUES ('p', 'a', '[requested-tests]'), ('p', 'b', '[requested-tests]')")
  const outside = folder({
    'lessons.md': '[2026-02-01] [RULE:0.92] TAX: Round the vat last\n',
    'lore.db': Buffer.from(database.export()),
  })
  workspace.write(settings({ brainDir: outside.root, lore: outside.path('lore.db') }))
  const { bundle } = preview(workspace, 'vat')
  expect(bundle.rules).toMatchObject([{ text: 'Round the vat last' }])
  expect(bundle.patterns).toEqual([{ tag: 'requested-tests', sessions: 2 }])
})

test.each([
  ['{"maxFiles": 3}', 'too_many_files', '--root'],
  ['{"exclude": ["docs"]}', 'invalid_settings', 'unknown key "exclude"'],
  ['{"staleAfterDays": "30", "excludes": [""]}', 'invalid_settings', /"excludes.0".*"staleAfterDays"/],
  ['{"brainDir": 1, "lore": 2}', 'invalid_settings', /"brainDir".*"lore"/],
  ['{\n"maxItems": 2\n"maxBytes": 9}', 'invalid_settings', 'line 3'],
  ['{"sensitivePaths": ["a"],\n"sensitivePaths": []}', 'invalid_settings', 'repeats the key "sensitivePaths"'],
  ['[]', 'invalid_settings', 'the whole file'],
])('the settings %j are wrong use', (text, code, cause) => {
  const { status, stderr, json } = ctxJson(shop({ '.ctx/config.json': text }), 'context-preview', ['vat'])
  expect([status, json.error.code]).toEqual([2, code])
  expect(stderr).toMatch(cause)
  expect(stderr.trimEnd()).not.toContain('\n')
})
