import { describe, expect, test } from 'vitest'
import { ctx, ctxJson, NOW } from '../support/ctx.js'
import { bead, dependsOn, evidence, once, overlongLines, settings, sharedShop, startMerge } from '../support/health.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const POSTURE = 'pi.doctor.context_intelligence_posture.v1'
const finding = (report, id: string) => report.findings.find((each) => each.id === id)
const postureOf = (report) => report.findings.find(({ data }) => data?.schema === POSTURE).data

describe('a healthy workspace', () => {
  const workspace = sharedShop({
    '.beads/issues.jsonl': beadsFile(bead('s-1', { status: 'closed' }), bead('s-2', dependsOn('s-1'))),
    'docs/evidence/load.json': evidence(),
    'docs/evidence/launch.json': evidence({ claim_surface: 'historical_snapshot' }),
    ...settings({ expectedInputs: ['pyproject.toml'] }),
  })
  const run = once(() => ctxJson(workspace, 'doctor'))

  test('passes every check', () => {
    const { status, stdout, json } = run()
    expect(status).toBe(0)
    expect(stdout).toMatch(/^\{\s*"schema": "ctx.doctor.v1"/)
    expect(stdout).not.toContain(workspace.root)
    expect(json.overall).toBe('pass')
    // The one remark is that no agent is connected.
    expect(json.summary).toEqual({ pass: json.findings.length - 1, info: 1, warn: 0, fail: 0 })
    expect(postureOf(json)).toMatchObject({
      mode: 'audit_only',
      mutation_performed: false,
      status: 'ready',
      degraded_reasons: [],
      recommended_actions: [],
      bundle: { coverage_status: 'covered' },
      cache: { cacheable: true, pressure: false },
      graph: { evidence_freshness_status_counts: { current: 1, historical_snapshot: 1 } },
    })
  })

  test('has the same posture in its runpack', () => {
    const { status, json } = ctxJson(workspace, 'runpack')
    expect(status).toBe(0)
    expect(json.doctor_swarm.context_intelligence).toMatchObject({
      ...postureOf(run().json),
      severity: 'pass',
      coverage_status: 'covered',
    })
  })

  test('is checked only in the categories that are asked for', () => {
    const { findings } = ctxJson(workspace, 'doctor', ['--only', 'Workspace, config']).json
    expect(findings).toEqual(run().json.findings.filter(({ category }) => category !== 'swarm'))
    const wrong = ctxJson(workspace, 'doctor', ['--only', 'swarm,auth'])
    expect([wrong.status, wrong.json.error.code]).toEqual([2, 'bad_category'])
  })
})

describe('a troubled workspace', () => {
  const workspace = sharedShop({
    '.beads/issues.jsonl': [
      beadsFile(
        bead('s-idle', {
          status: 'in_progress',
          assignee: 'agent-7',
          title: 'Fix vat',
          updated_at: '2026-02-20T09:00:00Z',
        }),
        bead('s-a', dependsOn('s-b')),
        bead('s-b', dependsOn('s-a')),
        bead('s-c', dependsOn('s-gone')),
      ),
      `<<<<<<< ours\n${beadsFile(bead('s-d'))}=======\n${beadsFile(bead('s-d'))}>>>>>>> theirs\n{"id": "s-cut`,
    ].join(''),
    'docs/evidence/load.json': evidence({ verdict: 'NO_GO' }),
    '.env': 'MODE=local\n',
    'dump.sql': 'x\n'.repeat(4_200_000),
    ...settings({ expectedInputs: ['docs/plan.md'], sensitivePaths: ['privte/'] }),
  })
  const run = once(() => {
    startMerge(workspace)
    return ctxJson(workspace, 'doctor')
  })

  test.each([
    ['stalled_claims', 's-idle is claimed by agent-7, untouched for 9 days'],
    ['dependency_cycles', 's-a -> s-b -> s-a'],
    ['dangling_dependencies', 's-c depends on s-gone'],
    ['conflict_markers', '.beads/issues.jsonl:5'],
    ['beads_export', 'Line 10 of .beads/issues.jsonl'],
    ['evidence', 'docs/evidence/load.json is uncertified'],
    ['expected_inputs', 'docs/plan.md'],
    ['git', 'merge'],
    ['files', 'dump.sql is over 8 MiB'],
    ['context_intelligence', 'semantic_graph_malformed_inputs'],
  ])('gets a warning from %s, with what to do', (id, fact) => {
    expect(finding(run().json, id)).toMatchObject({
      severity: 'warn',
      detail: expect.stringContaining(fact),
      remediation: expect.stringMatching(/\w/),
    })
  })

  test('still exits 0, and counts what is wrong', () => {
    const { status, json } = run()
    expect([status, json.overall]).toEqual([0, 'warn'])
    expect(finding(json, 'idle_globs').detail).toContain('privte/')
    expect(finding(json, 'withheld_files').detail).toBe('.env (env_file)')
    expect(postureOf(json)).toMatchObject({
      status: 'degraded',
      trial: { drawn_from: ['uncommitted_paths', 'claimed_beads'], changed_paths: ['note.txt'], bead_ids: ['s-idle'] },
      graph: {
        missing_input_count: 1,
        malformed_input_count: 2,
        unreadable_input_count: 1,
        stale_or_untrusted_evidence_count: 1,
      },
      cache: { pressure: true, cacheable: false },
    })
  })

  test.each(['doctor', 'runpack'])('is told by %s within 80 columns', (command) => {
    const { stdout } = ctx(workspace, [command, '--now', NOW])
    expect(stdout).toMatch(new RegExp(`^ctx ${command}: warn`))
    expect(stdout).toContain('  warn  1 stalled claim\n')
    expect(stdout).toContain('Do: Resolve the conflict')
    expect(overlongLines(stdout)).toEqual([])
  })
})

test('the trial follows the last commit that did work, from any folder', () => {
  const workspace = shop({ '.beads/metadata.json': '{"database": "beads.db"}', '.beads/beads.db': 'x' })
  workspace.commit('Add a rate', { 'shop/tax.py': `${SHOP['shop/tax.py']}\nRATES["it"] = 22\n` })
  workspace.commit('Save a report', { 'doctor.txt': 'ctx doctor: pass (3 pass)\n' })
  const { json } = ctxJson({ root: workspace.path('docs') }, 'doctor', ['--only', 'swarm'])
  expect(postureOf(json)).toMatchObject({
    status: 'ready',
    trial: { drawn_from: ['last_commit'], changed_paths: ['shop/tax.py'] },
  })
  expect(finding(json, 'beads_export')).toMatchObject({
    severity: 'warn',
    remediation: expect.stringContaining('br sync --flush-only'),
  })
})

test('a folder without git, Beads or evidence passes, and an empty one is a warning', () => {
  expect(ctxJson(folder(SHOP), 'doctor').json.overall).toBe('pass')
  const { status, json } = ctxJson(folder(), 'doctor')
  expect([status, json.overall]).toEqual([0, 'warn'])
  expect(postureOf(json).degraded_reasons).toContain('context_bundle_empty')
})

test.each([
  [{ maxItem: 3 }, '"maxItem"'],
  [{ maxFiles: 2 }, 'more than 2 files'],
])('the settings %j are a failing finding, not wrong use', (value, cause) => {
  const workspace = shop(settings(value))
  const { status, json } = ctxJson(workspace, 'doctor')
  expect([status, json.overall]).toEqual([1, 'fail'])
  expect(finding(json, 'settings')).toMatchObject({ severity: 'fail', detail: expect.stringContaining(cause) })
  expect(ctx(workspace, ['doctor']).stdout.split(cause)).toHaveLength(2)
  const runpack = ctxJson(workspace, 'runpack')
  expect(runpack.status).toBe(1)
  expect(runpack.json.doctor_swarm.context_intelligence.degraded_reasons).toEqual(['semantic_graph_unavailable'])
})
