import { expect, test } from 'vitest'
import { ctxJson } from '../support/ctx.js'
import { bead, dependsOn } from '../support/health.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const CREATED = '2026-02-27T12:00:00Z'
const LATER = '2026-02-28T09:00:00Z'
const EDIT = { 'shop/tax.py': `${SHOP['shop/tax.py']}\nRATES["it"] = 22\n` }
const beads = (created_at = CREATED) =>
  beadsFile(bead('s-e'), bead('s-e.1', { title: 'Add a vat rate', created_at, ...dependsOn('s-e', 'parent-child') }))

/** Whether the gate counts a commit for the child, and whether a preview says that the child may be done. */
function verdicts(workspace, args: string[] = [], env = {}) {
  const [child] = ctxJson(workspace, 'closeout-gate', ['--epic', 's-e', ...args], { env }).json.child_artifact_map
  const { diagnostics } = ctxJson(workspace, 'context-preview', ['--bead', 's-e.1', ...args], { env }).json
  expect(child.commit).toBe(child.commits[0] ?? null)
  return [child.commits.length > 0, diagnostics.some(({ reason }) => reason === 'bead_may_be_done')]
}

test.each([
  ['2026-02-27T11:59:50Z', CREATED, false],
  ['2026-02-27T12:30:00+01:00', CREATED, false],
  ['2026-02-27T12:00:00Z', '2026-02-27T13:00:00.900+01:00', true],
  [LATER, CREATED, true],
  ['2026-02-27T11:00:00Z', 'not a time', true],
])('a commit of %s that names a bead of %s is work on it: %s', (time, created, counts) => {
  const workspace = shop({ '.beads/issues.jsonl': beads(created) })
  workspace.commit('Add a rate (s-e.1)', EDIT, time)
  expect(verdicts(workspace)).toEqual([counts, counts])
})

test('an older commit whose message was amended to name the bead is work on it', () => {
  const workspace = shop({ '.beads/issues.jsonl': beads() })
  workspace.commit('Add a rate', EDIT)
  workspace.gitAt(LATER, 'commit', '--amend', '-m', 'Add a rate (s-e.1)')
  expect(verdicts(workspace)).toEqual([true, true])
})

const MANY = Object.fromEntries(Array.from({ length: 90 }, (_, at) => [`.beads/backup/${at}.jsonl`, '']))

test.each([
  ['in .beads', { '.beads/issues.jsonl': beads(), '.beads/interactions.jsonl': '' }, [], {}],
  ['among many', { '.beads/issues.jsonl': beads(), ...MANY }, [], {}],
  ['above the root', { '.beads/issues.jsonl': beads() }, ['--root', 'shop'], {}],
  ['behind a redirect', { '.beads/redirect': 'plan', 'plan/issues.jsonl': beads(), 'plan/config.yaml': '' }, [], {}],
  ['named by a variable', { 'shop/plan.jsonl': beads() }, [], { BEADS_JSONL: 'shop/plan.jsonl' }],
])("a commit of only the tracker's files, %s, is no work on a bead, but the next is", (_, files, args, env) => {
  const workspace = shop()
  workspace.commit('File s-e.1', files, LATER)
  expect(verdicts(workspace, args, env)).toEqual([false, false])
  workspace.commit('Add a rate (s-e.1)', EDIT, LATER)
  expect(verdicts(workspace, args, env)).toEqual([true, true])
})

test('nor is a first commit that only files the bead', () => {
  const workspace = folder()
  workspace.git('init', '-q')
  workspace.commit('File s-e.1', { '.beads/issues.jsonl': beads() }, LATER)
  workspace.commit('Start the shop', SHOP, LATER)
  expect(verdicts(workspace)).toEqual([false, false])
})
