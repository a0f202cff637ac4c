import { describe, expect, test } from 'vitest'
import { ctx, ctxJson, NOW, preview, selectedPaths } from '../support/ctx.js'
import { bead, dependsOn, evidence, once, sharedShop } from '../support/health.js'
import { beadsFile, shop } from '../support/shop.js'
import { repository } from '../support/workspace.js'

const diagnosticOf = (json, reason: string) => json.diagnostics.find((each) => each.reason === reason)

test('a healthy workspace is ready, even with --strict and with bad evidence that has no bearing', () => {
  const workspace = shop({
    '.beads/issues.jsonl': beadsFile(
      bead('s-1', {
        title: 'Round the vat in shop/tax.py',
        description: 'See reports/rates.json',
        ...dependsOn('s-2'),
      }),
      bead('s-2', { status: 'closed' }),
    ),
    'reports/rates.json': evidence(),
    'reports/mail.json': evidence({ verdict: 'NO_GO' }),
    'reports/printer.json': '{',
  })
  for (const args of [['vat'], ['--bead', 's-1'], ['--changed-path', 'shop/tax.py']]) {
    const { status, json } = ctxJson(workspace, 'context-preview', ['--strict', ...args])
    expect(json).toMatchObject({ status: 'ready', degraded_reasons: [], diagnostics: [] })
    expect(json.bundle).toMatchObject({
      stale_evidence_suppressions: [],
      redaction_summary: { overall_status: 'none' },
    })
    expect(status).toBe(0)
  }
})

describe('evidence that a selected doc cites', () => {
  const UNFIT = [
    ['missing', 'absent', undefined],
    ['malformed', 'cut', '{"verdict": "pa'],
    ['malformed', 'twice', '{"verdict": "fail", "verdict": "pass", "generated_at": "2026-02-28"}'],
    ['malformed', 'timeless', evidence({ generated_at: 'yesterday' })],
    ['historical_snapshot', 'launch', evidence({ claim_surface: 'historical_snapshot' })],
    ['uncertified', 'refused', evidence({ verdict: 'NO_GO' })],
    ['uncertified', 'blocked', evidence({ status: 'Blocked' })],
    ['freshness_unknown', 'undated', '{"verdict": "pass"}'],
    ['freshness_unknown', 'future', evidence({ generated_at: '2026-03-02T00:00:00Z' })],
    ['stale', 'old', evidence({ generated_at: '2026-01-01 12:00:00' })],
    ['stale', 'outdated', undefined],
  ] as const
  const pathOf = (name: string) => `docs/evidence/${name}.json`
  const names = [...UNFIT.map(([, name]) => name), 'fresh']
  const workspace = sharedShop({
    ...Object.fromEntries(UNFIT.flatMap(([, name, text]) => (text ? [[pathOf(name), text]] : []))),
    'docs/release.md': `# Release audit\n\n${names.map((name) => `- ${pathOf(name)}\n`).join('')}`,
  })
  const commit = workspace.git('rev-parse', 'HEAD')
  workspace.write({
    [pathOf('outdated')]: evidence({ commit, covers: ['shop/mailer.py'] }),
    [pathOf('fresh')]: evidence({ commit, covers: ['shop/tax.py'] }),
    'shop/mailer.py': 'def greet(): pass\n',
  })
  const run = once(() => ctxJson(workspace, 'context-preview', ['--strict', 'release', 'audit']))

  test.each(UNFIT)('is withheld as %s when it is %s', (status, name) => {
    const { json } = run()
    const withheld = json.bundle.stale_evidence_suppressions.find(({ source_path }) => source_path === pathOf(name))
    expect(withheld.freshness_status).toBe(status)
    expect(selectedPaths(json)).not.toContain(pathOf(name))
  })

  test('is selected when it is current, and the rest degrade the bundle', () => {
    const { status, json } = run()
    expect(json.bundle.selected_items.filter(({ node_type }) => node_type === 'evidence_artifact')).toMatchObject([
      { source_path: pathOf('fresh'), freshness_status: 'current' },
    ])
    expect([status, json.status]).toEqual([1, 'degraded'])
    expect(diagnosticOf(json, 'semantic_graph_missing_inputs').source_path).toBe(pathOf('absent'))
    expect(diagnosticOf(json, 'semantic_graph_malformed_inputs').source_path).toMatch(/cut|twice|timeless/)
    expect(json.degraded_reasons).toContain('stale_or_unsafe_evidence_suppressed')
  })

  test('is listed in text, which exits 0 without --strict', () => {
    const { status, stdout } = ctx(workspace, ['context-preview', '--now', NOW, 'release', 'audit'])
    expect(stdout).toContain(`Evidence withheld (${UNFIT.length})`)
    expect(stdout).toContain('uncertified: verdict is "NO_GO"')
    expect(status).toBe(0)
  })
})

describe('a bead that is asked for', () => {
  const BEADS = {
    actionable_open: {},
    claimed_in_progress: { status: 'in_progress', assignee: 'agent-7', description: 'Edits shop/tax.py' },
    stalled_reopen_candidate: { status: 'in_progress', updated_at: '2026-02-28T12:00:00Z' },
    blocked: dependsOn('s-0'),
    deferred: { defer_until: '2026-04-01T00:00:00Z' },
    closed_reference_only: { status: 'closed' },
    tombstone_reference_only: { status: 'tombstone' },
    unknown_fail_closed: { status: 'in_review' },
  }
  const workspace = sharedShop({
    '.beads/issues.jsonl': beadsFile(
      ...Object.values(BEADS).map((fields, at) => bead(`s-${at}`, { title: 'Fix vat', ...fields })),
    ),
  })

  test.each(Object.keys(BEADS).map((status, at) => [status, `s-${at}`]))('can be %s', (status, id) => {
    const json = preview(workspace, '--bead', id)
    expect(json.bundle.selected_items.find(({ bead_id }) => bead_id === id).bead_actionability_status).toBe(status)
    const isWork = status === 'actionable_open' || status === 'claimed_in_progress'
    expect(diagnosticOf(json, 'bead_not_actionable') === undefined).toBe(isWork)
    const others = json.bundle.selected_items.filter(({ bead_id }) => bead_id !== id)
    expect(others.filter((item) => /tombstone|unknown/.test(item.bead_actionability_status))).toEqual([])
  })

  test('may not exist, and another may have claimed the changed path', () => {
    const json = preview(workspace, '--bead', 's-77', '--changed-path', 'shop/tax.py')
    expect(json.degraded_reasons).toEqual(['bead_not_found'])
    expect(diagnosticOf(json, 'bead_not_found').action).toContain('s-7')
    expect(diagnosticOf(json, 'path_claimed_by_other_bead').message).toBe(
      's-1 is claimed by agent-7 and names shop/tax.py.',
    )
  })
})

test('a bad line costs that line only, and a bead in a merge conflict is not work', () => {
  const side = beadsFile(bead('s-1', { title: 'Fix vat' }))
  const json = preview(
    shop({ '.beads/issues.jsonl': `{"id":\n<<<<<<< a\n${side}=======\n${side}>>>>>>> b\n` }),
    '--bead',
    's-1',
  )
  expect(json.bundle.selected_items[0].bead_actionability_status).toBe('unknown_fail_closed')
  expect(json.degraded_reasons).toContain('semantic_graph_malformed_inputs')
  expect(
    json.diagnostics.filter(({ reason }) => reason === 'semantic_graph_malformed_inputs').map(({ line }) => line),
  ).toEqual([1, 2])
})

test('a tracker with no export names the command that makes one', () => {
  const json = preview(shop({ '.beads/embeddeddolt/data': 'x' }), '--bead', 's-1')
  expect(diagnosticOf(json, 'semantic_graph_missing_inputs').action).toContain('bd export -o .beads/issues.jsonl')
})

test.each([
  ['semantic_graph_missing_inputs', 'shop/duty.py', () => shop(), ['--changed-path', 'shop/duty.py', 'vat']],
  [
    'semantic_graph_unreadable_inputs',
    'shop/tariffs.py',
    () => shop({ 'shop/tariffs.py': 'x = 1\n'.repeat(1_400_000) }),
    ['tariffs'],
  ],
  ['context_bundle_empty', undefined, () => shop(), ['xylophone']],
  ['context_bundle_partial_coverage', 'tax.py', () => repository({ 'tax.py': 'def vat(): pass\n' }), ['vat']],
  ['selected_code_without_test_link', 'shop/mailer.py', () => shop(), ['--changed-path', 'shop/mailer.py']],
])('%s names its path and what to do', (reason, path, build, args) => {
  const json = preview(build(), ...args)
  expect(json.status).toBe('degraded')
  expect(json.degraded_reasons).toContain(reason)
  expect(diagnosticOf(json, reason).source_path).toBe(path)
  expect(diagnosticOf(json, reason).action).toMatch(/\w/)
})

test('a broken repository and an unknown test runner are notices, which do not degrade', () => {
  const json = preview(shop().write({ '.git/HEAD': 'broken' }), '--failing-command', './check', 'vat')
  expect(json.diagnostics.map(({ reason }) => reason).sort()).toEqual([
    'failing_command_not_understood',
    'git_unavailable',
  ])
  expect(json.status).toBe('ready')
})
