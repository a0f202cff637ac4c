import { rmSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { localLinks } from '../../src/checks/gate/checks.js'
import { ctx, ctxJson, expectValid, NOW } from '../support/ctx.js'
import { bead, dependsOn, evidence, once, overlongLines, sharedShop } from '../support/health.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'

const BUILT_IN = [
  'child_beads_closed',
  'child_artifact_mapping',
  'operator_docs',
  'readme_freshness',
  'bead_ledger_reconciled',
  'pushed_commits',
  'quality_gates',
]
const README =
  '# Shop\n\nSee [pricing](docs/pricing.md#vat), [the site](https://example.com) and `reports/load.json`.\n'
const DONE = { status: 'closed', close_reason: 'Done', closed_at: '2026-02-27T09:00:00Z' }
const PASSING = ['--quality-gate-result', 'tests=pass:pytest -k "a=b:c"']

const child = (id: string, fields: object = {}) => bead(id, { ...dependsOn('s-e', 'parent-child'), ...fields })
const ledger = (...children: object[]) => ({
  '.beads/issues.jsonl': beadsFile(
    bead('s-e', { issue_type: 'epic', ...dependsOn('s-e.11') }),
    child('s-e.11'),
    ...children,
  ),
})
const push = (workspace, ref = 'origin/main') => workspace.git('update-ref', `refs/remotes/${ref}`, 'HEAD')
const gate = (workspace, args: string[] = PASSING, input = '') =>
  ctxJson(workspace, 'closeout-gate', ['--epic', 's-e', '--gate-bead', 's-e.11', ...args], { input })
const withContract = (workspace, contract: object, args = PASSING) =>
  gate(workspace, ['--contract', '-', ...args], JSON.stringify(contract))
const seenBy = ({ json }, id: string) => json.checklist.find((check) => check.id === id).evidence.join('\n')

const START = {
  'README.md': README,
  'reports/load.json': evidence(),
  ...ledger(child('s-e.1'), child('s-e.2'), child('s-e.10')),
}
const FINISHED = [
  child('s-e.1', DONE),
  child('s-e.2', DONE),
  child('s-e.10', DONE),
  child('s-e.3', { status: 'tombstone' }),
]

/** Two children are named by commits. The third is only closed by one, on a branch that is merged later. */
function finishEpic(workspace) {
  const commits = {
    's-e.1': workspace.commit('Add a rate (s-e.1)', {
      'shop/tax.py': `${SHOP['shop/tax.py']}\nRATES["it"] = 22\n`,
      'tests/test_tax.py': `${SHOP['tests/test_tax.py']}\n`,
    }),
    's-e.10': workspace.commit('Document it\n\nCloses s-e.10.', {
      'docs/rates.md': '# Rates\n',
      ...ledger(child('s-e.1', DONE), child('s-e.2'), child('s-e.10', DONE)),
    }),
  }
  workspace.git('checkout', '-q', '-b', 'cart')
  commits['s-e.2'] = workspace.commit('Tidy the cart', {
    'shop/cart.py': `${SHOP['shop/cart.py']}\n`,
    ...ledger(...FINISHED),
  })
  workspace.git('checkout', '-q', 'main')
  workspace.git('merge', '-q', '--no-ff', '-m', 'Merge', 'cart')
  push(workspace)
  return commits
}

describe('a finished epic', () => {
  const workspace = sharedShop(START)
  const commits = finishEpic(workspace)
  const run = once(() => gate(workspace))

  test('passes every built-in check', () => {
    const { status, stdout, json } = run()
    expect(json.checklist.map(({ id, status }) => [id, status])).toEqual(BUILT_IN.map((id) => [id, 'pass']))
    expect(status).toBe(0)
    expect(stdout).toMatch(/^\{\s*"schema": "[^"]+",\s*"generator": "ctx"/)
    expect(json).toMatchObject({
      status: 'pass',
      parent_epic: 's-e',
      final_gate_bead: 's-e.11',
      quality_gate_results: [{ id: 'tests', status: 'pass', command: 'pytest -k "a=b:c"' }],
      missing_checks: [],
      follow_up_required: false,
      follow_up_beads: [],
      decision: 'close_final_gate_and_parent_epic',
      epic_can_close_after_this_commit: true,
    })
  })

  test('maps each child to its own commits and paths', () => {
    const map = run().json.child_artifact_map
    expect(map).toMatchObject([
      {
        bead_id: 's-e.1',
        commit: commits['s-e.1'],
        closing_commit: commits['s-e.10'],
        code_paths: ['shop/tax.py'],
        test_paths: ['tests/test_tax.py'],
        docs_or_evidence_paths: [],
      },
      { bead_id: 's-e.2', commit: commits['s-e.2'], commits: [], code_paths: ['shop/cart.py'], close_reason: 'Done' },
      { bead_id: 's-e.10', commits: [commits['s-e.10']], code_paths: [], docs_or_evidence_paths: ['docs/rates.md'] },
    ])
    expect(map[0].validation_commands[0]).toContain('pytest tests/test_tax.py')
    expect(map[1].validation_commands[0]).toContain('pytest tests/test_cart.py')
  })

  const contract = {
    schema: 'pi.context_intelligence.closeout_gate_contract.v1',
    allowed_statuses: ['pass', 'fail'],
    requirements: [{ id: 'safe_close_behavior', description: 'A failing gate lists follow-up beads.' }],
    required_child_bead_ids: ['s-e.1', 's-e.2', 's-e.10'],
    required_check_ids: ['child_beads_closed', 'rates', 'constructor', 'pushed_commits', 'quality_gates'],
    required_quality_gate_ids: ['tests'],
  }
  const checks = {
    rates: { paths: ['shop/tax.py', 'docs'], contains: ['def vat', '# Rates'] },
    constructor: { paths: ['tests/*.py'] },
  }

  test('fails the checks that a contract leaves undefined, and passes once it defines them', () => {
    const { status, json } = withContract(workspace, contract)
    expect([status, json.missing_checks, json.undefined_checks]).toEqual([
      1,
      ['rates', 'constructor'],
      ['rates', 'constructor'],
    ])
    const full = {
      ...contract,
      checks,
      required_remote_refs: ['refs/remotes/origin/main'],
      required_command_wrappers: { pytest: 'uv run' },
    }
    expectValid('gate-contract', full)
    const defined = withContract(workspace, full, ['--quality-gate-result', 'tests=PASS:cd . && A=1 uv run pytest'])
    expect([defined.status, defined.json.required_checks]).toEqual([0, contract.required_check_ids])
  })

  test("fails each of a contract's requirements that is not met, listed as a check or not", () => {
    const failing = withContract(
      workspace,
      {
        required_check_ids: ['rates'],
        required_child_bead_ids: ['s-e.7'],
        required_quality_gate_ids: ['lint', 'tests'],
        required_remote_refs: ['origin/main', 'origin/stable'],
        required_command_wrappers: { cargo: 'rch exec --' },
        checks: { rates: { paths: ['shop/tax.py', 'tax.py'], contains: ['def duty'] } },
      },
      [
        '--quality-gate-result',
        'tests=pass:rch exec -- cargo check && cargo test',
        '--quality-gate-result',
        'types=fail:mypy',
      ],
    )
    expect(seenBy(failing, 'rates')).toMatch(/^tax.py is absent.*\n"def duty" does not occur/)
    expect(seenBy(failing, 'child_beads_closed')).toContain('s-e.7 is required')
    expect(seenBy(failing, 'pushed_commits')).toBe('There is no remote-tracking ref origin/stable.')
    expect(seenBy(failing, 'quality_gates').split('\n')).toEqual([
      'No result was reported for lint.',
      'types was reported as failing.',
      'tests ran cargo without "rch exec --".',
    ])
  })

  test.each([
    [['--quality-gate-result', 'tests=maybe:pytest'], '', 'id=pass:command'],
    [['--contract', 'absent.json'], '', 'does not exist'],
    [['--contract', '-'], '{"required_checks": ["a"]}', '"required_check_ids" seems to be meant'],
    [['--contract', '-'], '{"name": "shop"}', 'has none of the keys'],
    [['--contract', '-'], '{"checks": {"a": {"paths": []}}}', '"checks.a.paths"'],
  ])('is wrong use with %j %s', (args, input, cause) => {
    const { status, stderr } = gate(workspace, args, input)
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)])
  })

  test('suggests ids for an unknown epic, and fails for a bead with no children', () => {
    expect(ctxJson(workspace, 'closeout-gate', ['--epic', 's-f']).stderr).toContain('Did you mean s-e')
    expect(seenBy(ctxJson(workspace, 'closeout-gate', ['--epic', 's-e.1']), 'child_beads_closed')).toContain(
      'no children',
    )
  })
})

describe('an unfinished epic', () => {
  const workspace = sharedShop(START)
  finishEpic(workspace)
  workspace.commit('More for s-e.1', {
    'README.md': `${README}\n![Logo](img/logo.png)\n`,
    'reports/load.json': evidence({ verdict: 'NO_GO' }),
  })
  const { '.beads/issues.jsonl': lines } = ledger(
    ...FINISHED,
    child('s-e.4', { status: 'closed' }),
    bead('s-e.4.1', dependsOn('s-gone')),
    bead('s-e.5', { ...DONE, ...dependsOn('s-other') }),
    bead('s-other'),
  )
  workspace.write({ '.beads/issues.jsonl': `${lines}{"id":"s-far",}\n{"id":"s-e.6","tit` })
  const run = once(() => gate(workspace, []))

  test.each([
    ['child_beads_closed', /^s-e.4.1 is not closed/],
    ['child_artifact_mapping', /s-e.4 has no commit, no close reason, no changed path/],
    ['readme_freshness', /README.md:5 links to img\/logo.png.*\n.*reports\/load.json, which is uncertified/],
    ['bead_ledger_reconciled', /not committed.*\nLine 12 .*\ns-e.4.1 depends on s-gone.*\ns-e.5 is blocked by s-other/],
    ['pushed_commits', /lacks 1 commit .* s-e.1/],
    ['quality_gates', /No result was reported/],
  ])('fails %s', (id: string, fault) => {
    expect(run().json.missing_checks).toContain(id)
    expect(seenBy(run(), id)).toMatch(fault)
  })

  test('lists one follow-up bead for each missing check', () => {
    const { status, json } = run()
    expect([status, json.decision, json.epic_can_close_after_this_commit]).toEqual([
      1,
      'file_follow_up_beads_before_closing_epic',
      false,
    ])
    expect(json.follow_up_beads).toMatchObject(
      json.missing_checks.map((id) => ({ source_check: id, type: 'task', priority: 2 })),
    )
  })

  test('is told within 80 columns', () => {
    const { stdout } = ctx(workspace, ['closeout-gate', '--epic', 's-e', '--now', NOW])
    expect(stdout).toMatch(/^ctx closeout-gate: fail, s-e must stay open/)
    expect(stdout).toContain('s-e.11 is not closed')
    expect(overlongLines(stdout)).toEqual([])
  })
})

test('operator_docs fails when the only doc that a child changed is gone', () => {
  const workspace = shop(START)
  finishEpic(workspace)
  rmSync(workspace.path('docs/rates.md'))
  const run = gate(workspace)
  expect(run.json.missing_checks).toEqual(['operator_docs'])
  expect(seenBy(run, 'operator_docs')).toBe('docs/rates.md was changed, but no longer exists.')
})

test('the commit that brings in the Beads file is not the work of the beads in it', () => {
  const run = gate(shop(ledger(...FINISHED)))
  expect(run.json.child_artifact_map.map(({ commit }) => commit)).toEqual([null, null, null])
  expect(seenBy(run, 'readme_freshness')).toBe('There is no README.')
  expect(seenBy(run, 'pushed_commits')).toBe('There is no remote-tracking ref.')
})

test('the commit at which a shallow clone ends has no paths', () => {
  const workspace = shop(ledger(...FINISHED))
  workspace.commit('Nothing for s-e.1')
  workspace.git('clone', '-q', '--depth', '1', `file://${workspace.root}`, 'copy')
  const run = gate({ root: workspace.path('copy') })
  expect(seenBy(run, 'child_artifact_mapping')).toContain('s-e.1 has no changed path')
})

test('a tracker with no export fails, whatever the contract requires', () => {
  const run = withContract(shop({ '.beads/metadata.json': '{}' }), {
    checks: { code: { paths: ['shop'] } },
    required_check_ids: ['code'],
  })
  expect([run.status, run.json.missing_checks]).toEqual([1, ['child_beads_closed']])
  expect(run.stdout).toContain('bd export')
})

test('links are read from prose, and not from code or comments', () => {
  const text = [
    '[a](a.md "Title") [b](<b c.md>) [c](/c%20d.md?raw=1) <img src="e.png"> [f](f(1).md)',
    '[ref]: ../g.md',
    '[^note]: words',
    '[top](#top) [mail](mailto:x@example.com) [issues](../../issues) `[code](no.md)` <!-- [old](no.md) -->',
    '```md\n[fenced](no.md)\n```\n<!--\n[hidden](no.md)\n-->\n[last](z.md)',
  ].join('\n')
  expect(localLinks(text, 'docs/README.md').map(({ target }) => target)).toEqual([
    'docs/a.md',
    'docs/b c.md',
    'c d.md',
    'docs/e.png',
    'docs/f(1).md',
    'g.md',
    'docs/z.md',
  ])
  const pieces = fc.array(fc.constantFrom('[', '](', ')', '%', '`', '<', '>', 'a', '\n', ' '))
  fc.assert(
    fc.property(pieces, (parts) =>
      localLinks(parts.join(''), 'README.md').every(({ target }) => !target.startsWith('..')),
    ),
    { seed: 1 },
  )
  for (const unit of [' ', '[', '](', '`', 'a']) expect(localLinks(unit.repeat(300_000), 'README.md')).toEqual([])
})
