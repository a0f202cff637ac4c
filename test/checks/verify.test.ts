import { spawnSync } from 'node:child_process'
import { closeSync, openSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { CtxError } from '../../src/base/errors.js'
import { readCapture } from '../../src/checks/verify.js'
import { cleanEnvironment, ctx, ctxJson, EXECUTABLE, NOW, preview, selectedPaths } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { bead, dependsOn, evidence, once, overlongLines, sharedShop, startMerge } from '../support/health.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder, repository } from '../support/workspace.js'

const capture = (workspace, ...args: string[]) => JSON.stringify(preview(workspace, ...args), null, 2)
const verify = (workspace, input: string | Buffer, ...args: string[]) =>
  ctxJson(workspace, 'verify', ['-', ...args], { input })

function expectReasons(run, reasons: string[], changed: string[] = []) {
  expect(run.json).toMatchObject({
    valid: reasons.length === 0,
    invalidation_reasons: reasons,
    changed_paths: changed,
    degraded_reasons: reasons.length === 0 ? [] : ['context_cache_pressure'],
  })
  expect(run.status).toBe(reasons.length === 0 ? 0 : 1)
}

describe('an unchanged workspace', () => {
  const workspace = sharedShop({ 'docs/größe.md': '# Vat\n\nThe vat of a parcel.\n' })
  const saved = once(() => capture(workspace, '--session', 'one', '--changed-path', 'docs/größe.md', 'vat'))

  test('keeps a preview valid until it expires', () => {
    expectReasons(verify(workspace, saved(), '--session', 'one', '--now', '2026-03-01T12:15:00Z'), [])
    expectReasons(verify(workspace, saved(), '--now', '2026-03-01T12:15:01Z'), ['cache_ttl_expired'])
  })

  test('turns it down for another session or policy, and when it was edited', () => {
    expectReasons(verify(workspace, saved(), '--session', 'two'), ['session_id_changed'])
    expectReasons(verify(workspace, saved().replace(/ctx\.redaction\.v\d+/, 'ctx.redaction.v0')), [
      'redaction_policy_changed',
    ])
    const edited = JSON.parse(saved())
    edited.bundle.selected_items = []
    expectReasons(verify(workspace, JSON.stringify(edited)), ['input_fingerprint_changed'])
  })

  test('takes it as Windows PowerShell and npm save it', () => {
    const garbled = Buffer.from(saved()).toString('latin1').replaceAll('\n', '\r\n')
    expectReasons(verify(workspace, Buffer.from(`\ufeff${garbled}\r\n`, 'utf16le')), [])
    expectReasons(
      verify(workspace, `\ufeff\n> shop@1.0.0 context\n> ctx context-preview\n\n${saved()}\n\x1a`.normalize('NFD')),
      [],
    )
  })

  test.each([
    ['ctx context-preview: ready, 3 items\n', 'is output for reading'],
    ['', 'is empty'],
    ['{"schema": "ctx.doctor.v1"}', 'has the schema "ctx.doctor.v1"'],
    ['{"error": {"code": "no_signal"}}', 'holds the error'],
    ['{"schema": "ctx.context_bundle_preview.v1", "generated_at_utc": "soon"}', 'bad "generated_at_utc"'],
  ])('says that %j is no preview', (input, cause) => {
    const { status, stderr, json } = verify(workspace, input)
    expect([status, json.error.code]).toEqual([2, 'not_a_preview'])
    expect(stderr).toContain(cause)
  })

  test('asks for a file', () => {
    expect(ctxJson(workspace, 'verify').json.error.message).toContain('Name a file')
  })

  test('is told in text', () => {
    expect(ctx(workspace, ['verify', '-', '--now', NOW], { input: saved() }).stdout).toMatch(
      /^ctx verify: valid until 2026-03-01T12:15:00Z/,
    )
    const { stdout } = ctx(workspace, ['verify', '-', '--now', '2027-01-01'], { input: saved() })
    expect(stdout).toMatch(/^ctx verify: invalid.*cache_ttl_expired.*Do: /s)
    expect(overlongLines(stdout)).toEqual([])
  })
})

test('only the content of selected files counts', () => {
  const workspace = shop()
  const saved = capture(workspace, 'vat')
  utimesSync(workspace.path('shop/tax.py'), 1, 1)
  workspace.commit('Greet', { 'shop/mailer.py': 'def greet(): pass\n' })
  expectReasons(verify(workspace, saved), [])
  workspace.write({ 'shop/tax.py': `# Rates\n${SHOP['shop/tax.py']}` })
  rmSync(workspace.path('tests/test_tax.py'))
  expectReasons(verify(workspace, saved), ['input_fingerprint_changed'], ['shop/tax.py', 'tests/test_tax.py'])
})

test('a clone is the same workspace, and another repository or branch is not', () => {
  const workspace = shop()
  const saved = capture(workspace, 'vat')
  const other = repository({ ...SHOP, LICENSE: 'MIT\n' })
  expectReasons(verify(other, saved), ['workspace_id_changed'])
  other.git('clone', '-q', workspace.root, 'copy')
  expectReasons(verify({ root: other.path('copy') }, saved), [])
  workspace.git('checkout', '-q', '-b', 'rates')
  expectReasons(verify(workspace, saved), ['branch_changed'])
})

test('shallow and full clones share an id, however they spell their remote', () => {
  const workspace = shop()
  workspace.commit('Go on')
  const idOf = (where) => preview(where, 'vat').bundle.invalidation_policy.workspace_id
  const byRootCommit = capture(workspace, 'vat')
  const shallow = folder()
  shallow.git('clone', '-q', '--depth', '1', `file://${workspace.root}`, '.')
  expectReasons(verify(shallow, byRootCommit), [])

  workspace.git('remote', 'add', 'origin', 'https://someone@example.com/Acme/shop.git')
  shallow.git('remote', 'set-url', 'origin', 'git@work:acme/shop')
  expect(idOf(shallow)).toBe(idOf(workspace))
  expectReasons(verify(workspace, byRootCommit), [])
  expect(verify(shallow, byRootCommit).json.details[0].message).toContain('this shallow clone lacks')
  shallow.git('remote', 'set-url', 'origin', 'git@work:acme/till')
  expect(idOf(shallow)).not.toBe(idOf(workspace))
})

test('a preview from the middle of a merge is never reused', () => {
  const workspace = shop()
  const earlier = capture(workspace, 'vat')
  startMerge(workspace)
  expect(verify(workspace, earlier).json).toMatchObject({ valid: true, degraded_reasons: ['context_cache_pressure'] })
  const saved = capture(workspace, 'vat')
  expect(JSON.parse(saved).degraded_reasons).toEqual(['context_cache_pressure'])
  workspace.git('merge', '--abort')
  expectReasons(verify(workspace, saved), ['not_cacheable'])
})

test('a selected bead or evidence file that changes status from outside invalidates the preview', () => {
  const work = bead('s-1', { title: 'Fix vat', description: 'See reports/mail.json', ...dependsOn('s-2') })
  const ledger = (status: string, ...more: object[]) => ({
    '.beads/issues.jsonl': beadsFile(work, bead('s-2', { status }), ...more),
  })
  const workspace = shop(ledger('closed'))
  workspace.write({
    'reports/mail.json': evidence({ commit: workspace.git('rev-parse', 'HEAD'), covers: 'shop/mailer.py' }),
  })
  const saved = capture(workspace, '--bead', 's-1')
  workspace.write(ledger('closed', bead('s-3')))
  expectReasons(verify(workspace, saved), [])
  workspace.write({ ...ledger('open'), 'shop/mailer.py': '' })
  const run = verify(workspace, saved)
  expectReasons(
    run,
    ['input_fingerprint_changed'],
    expect.arrayContaining(['.beads/issues.jsonl', 'reports/mail.json']),
  )
  expect(run.stdout).toContain('s-1 is now blocked')
  expect(run.stdout).toContain('reports/mail.json is now stale')
})

test('a path, branch and session that redaction changed are still recognised', () => {
  const { text: token } = fakeSecrets().find(({ kind }) => kind === 'github_token')
  const path = `shop/vat_${token}.py`
  const workspace = shop({ [path]: 'def vat_refund(): pass\n' })
  workspace.git('checkout', '-q', '-b', `leak/${token}`)
  const saved = capture(workspace, '--session', token, 'vat_refund')
  const masked = selectedPaths(JSON.parse(saved)).find((each) => each.includes('[REDACTED]'))
  expectReasons(verify(workspace, saved, '--session', token), [])
  workspace.write({ [path]: 'def vat_refund(net): pass\n' })
  expectReasons(verify(workspace, saved), ['input_fingerprint_changed'], [masked])
})

test('output that is saved into the workspace changes nothing', () => {
  const workspace = shop({ 'docs/evidence/.keep': '' })
  workspace.commit('Explain the vat', { 'shop/tax.py': `# The vat.\n${SHOP['shop/tax.py']}` })
  const audit = evidence({ commit: workspace.git('rev-parse', 'HEAD'), covers: 'docs/evidence' })
  workspace.commit('Audit', { 'reports/audit.json': audit })
  const args = ['context-preview', '--now', NOW, '--changed-since', 'HEAD', 'vat', 'preview', 'reports/audit.json']
  const inJson = [...args, '--format', 'json']
  const before = ctx(workspace, inJson).stdout
  expect(selectedPaths(JSON.parse(before))).toContain('reports/audit.json')

  const file = 'docs/evidence/vat-preview.json'
  const descriptor = openSync(workspace.path(file), 'w')
  spawnSync(process.execPath, [EXECUTABLE, ...inJson], {
    cwd: workspace.root,
    env: cleanEnvironment(),
    stdio: ['ignore', descriptor],
  })
  closeSync(descriptor)
  expect(readFileSync(workspace.path(file), 'utf8')).toBe(before)

  workspace.write({
    'docs/evidence/vat-preview.txt': ctx(workspace, args).stdout,
    'vat-windows.json': Buffer.from(`\ufeff${before}`, 'utf16le'),
    'docs/evidence/vat-doctor.json': ctxJson(workspace, 'doctor').stdout,
    'docs/evidence/vat-gate.json': ctxJson(workspace, 'closeout-gate', ['--epic', 'vat']).stdout,
    'docs/vat-gate.md': ctx(workspace, ['closeout-gate', '--epic', 'vat']).stdout,
  })
  expect(ctx(workspace, inJson).stdout).toBe(before)
  workspace.commit('Save the vat preview')
  expect(ctx(workspace, inJson).stdout).toBe(before)
  expectReasons(ctxJson(workspace, 'verify', [file]), [])
})

test('any text is a capture or a clear error', () => {
  const refuses = (text: string) => {
    expect(() => readCapture(text, 'It')).toThrow(CtxError)
  }
  fc.assert(fc.property(fc.oneof(fc.string(), fc.json()), refuses), { seed: 1 })
  for (const unit of [' ', '{', '\n{', '\x1b[', 'a']) refuses(unit.repeat(1_000_000))
})
