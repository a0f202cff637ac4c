import { setImmediate } from 'node:timers/promises'
import { lazy, unique } from '../../base/collections.js'
import { CtxError, unlessBug } from '../../base/errors.js'
import { plural } from '../../base/phrases.js'
import { BEAD_STATUSES, type Ledger, loadLiveLedger, whyNoBeads } from '../../beads/ledger.js'
import { BEAD_STATES } from '../../output/reading.js'
import { publishReport } from '../../output/report.js'
import type { DoctorReport, Finding, Posture, Runpack } from '../../schemas/checks.js'
import { formatTime, resolveNow } from '../../task/request.js'
import { loadSettings } from '../../workspace/settings/settings.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { countBy, describeTally, detailOf, MAX_LISTED, type Observation, tally } from '../finding.js'
import { configFindings, connectionFindings } from './config.js'
import { postureFinding } from './posture.js'
import { type Inventory, takeInventory, workspaceFindings } from './workspace.js'

export interface DoctorOptions {
  /** Categories: `config`, `workspace` or `swarm`. The default is all of them. */
  only?: readonly string[]
  now?: string | Date
}

type Examined = { root: string; snapshot(): Promise<Snapshot> }

const CATEGORIES = ['config', 'workspace', 'swarm'] as const

/** Whether previews of this workspace can be trusted, and what to do where they cannot. The result is redacted. */
export async function runDoctor(workspace: Examined, options: DoctorOptions): Promise<DoctorReport> {
  const categories = chosenCategories(options.only)
  const now = resolveNow(options.now)
  // A snapshot that cannot be taken is a finding.
  const snapshot = await workspace.snapshot().catch(unlessBug)
  if (categories.includes('swarm') && !(snapshot instanceof CtxError)) {
    // The pause lets `git status` start, so that it runs while the files are read. The trial reports its failure.
    snapshot.uncommitted().catch(() => {})
    await setImmediate()
  }
  const inspect = lazy(async () => (snapshot instanceof CtxError ? snapshot : takeInventory(snapshot, now)))
  const beads = async (inventory: Inventory | CtxError): Promise<Observation[]> => {
    if (!(inventory instanceof CtxError)) return beadFindings(inventory.graph.ledger)
    // Settings that cannot be read might have marked the Beads file as private.
    if (inventory.code === 'invalid_settings') return []
    return beadFindings(await loadLiveLedger(workspace.root, now, await loadSettings(workspace.root)))
  }
  const examinations: Record<Finding['category'], () => Promise<Observation[]>> = {
    config: async () => [...configFindings(snapshot), ...connectionFindings(workspace.root)],
    workspace: async () => workspaceFindings(await inspect()),
    swarm: async () => [await postureFinding(await inspect()), ...(await beads(await inspect()))],
  }
  const findings: Finding[] = []
  for (const category of categories) {
    for (const seen of await examinations[category]()) findings.push({ category, ...seen, fixability: 'notfixable' })
  }
  const summary = countBy(findings, ({ severity }) => severity, ['pass', 'info', 'warn', 'fail'])
  const overall = summary.fail > 0 ? 'fail' : summary.warn > 0 ? 'warn' : 'pass'
  const head = { schema: 'ctx.doctor.v1', generated_at_utc: formatTime(now) } as const
  return publishReport({ ...head, findings, summary, overall }, workspace.root)
}

/** The swarm findings in the shape that operators' runpack scripts read. */
export async function buildRunpack(workspace: Examined, options: Pick<DoctorOptions, 'now'>): Promise<Runpack> {
  const { generated_at_utc, findings, summary, overall } = await runDoctor(workspace, { ...options, only: ['swarm'] })
  const [{ severity, title, detail = '', data }, ...others] = findings as [Finding, ...Finding[]]
  const posture = data as Posture
  const context_intelligence = { ...posture, coverage_status: posture.bundle.coverage_status, severity, title, detail }
  const doctor_swarm = { overall, summary, context_intelligence, findings: others }
  return { schema: 'ctx.runpack.v1', generated_at_utc, doctor_swarm }
}

function chosenCategories(only: readonly string[] | undefined): Finding['category'][] {
  if (only === undefined || only.length === 0) return [...CATEGORIES]
  const words = only.flatMap((list) => list.toLowerCase().split(/[,\s]+/)).filter((word) => word !== '')
  const unknown = words.length === 0 ? '' : words.find((word) => !CATEGORIES.some((category) => category === word))
  if (unknown === undefined) return CATEGORIES.filter((category) => words.includes(category))
  throw new CtxError('bad_category', `--only "${only}" is not a list of categories. Use ${CATEGORIES.join(', ')}.`)
}

/** The state of the tracker. A workspace with no Beads is healthy. */
function beadFindings(ledger: Ledger): Observation[] {
  if (ledger.state !== 'loaded') return [withoutExport(ledger)]
  const { path, exportCommand } = ledger
  const conflictAt = (line: number): string => `Conflict markers start at ${path}:${line}`
  const conflicts = ledger.conflictLines.map((line) => ({ text: conflictAt(line), path, line }))
  const stalled = ledger.beads.flatMap((bead) => {
    const { status, why } = ledger.actionability(bead)
    const problem = { text: `${bead.id} is ${why}`, bead_id: bead.id, assignee: bead.assignee ?? null }
    return status === 'stalled_reopen_candidate' ? problem : []
  })
  const cycles = ledger.cycles().map((ids) => ({ text: [...ids, ids[0]].join(' -> '), bead_ids: ids }))
  const dangling = ledger.danglingDependencies().map(({ bead, dependsOnId, type }) => {
    const text = `${bead.id} depends on ${dependsOnId} (${type}), which is not in the file`
    return { text, bead_id: bead.id, depends_on_id: dependsOnId, type }
  })
  const breakCycles = 'Remove one dependency from each cycle. Until then its beads wait for each other.'
  const restore = `Remove the dependency, or export the missing bead: ${exportCommand}`
  return [
    loaded(ledger),
    problems('conflict_markers', 'merge conflict', conflicts, 'Resolve the conflict, and commit the file.'),
    problems('stalled_claims', 'stalled claim', stalled, 'Ask each owner, then update the bead or reopen it.'),
    problems('dependency_cycles', 'dependency cycle', cycles, breakCycles),
    problems('dangling_dependencies', 'dangling dependency', dangling, restore),
  ]
}

function withoutExport(ledger: Ledger): Observation {
  const { state, path } = ledger
  const about = { id: 'beads_export', data: { state, path } }
  if (state === 'absent') return { ...about, severity: 'info', title: 'This workspace has no Beads' }
  const { message, action } = whyNoBeads(ledger)
  const title = state === 'no_export' ? 'The Beads export is missing' : 'The Beads export cannot be read'
  return { ...about, severity: 'warn', title, detail: message, remediation: action }
}

function loaded(ledger: Ledger): Observation {
  const { state, path, source, beads, conflictLines } = ledger
  const statuses = tally(beads, (bead) => ledger.actionability(bead).status, BEAD_STATUSES)
  const badLines = ledger.faultCount - conflictLines.length
  const faults = ledger.diagnostics.filter(({ line }) => !conflictLines.includes(line ?? 0))
  const title = `${plural(beads.length, 'bead')} loaded from ${path}${source === 'bd' ? ' through bd' : ''}`
  const data = { state, path, source, bead_count: beads.length, bad_line_count: badLines, status_counts: statuses }
  if (badLines === 0 && faults.length === 0)
    return { id: 'beads_export', severity: 'pass', title, detail: describeTally(statuses, BEAD_STATES), data }
  const staleness = `which ${ledger.staleness ? 'is' : 'may be'} stale`
  const fault = badLines > 0 ? `with ${plural(badLines, 'malformed line')}` : staleness
  const detail = detailOf(faults.map(({ message }) => message))
  const remediation = unique(faults.map(({ action }) => action)).join('\n')
  return { id: 'beads_export', severity: 'warn', title: `${title}, ${fault}`, detail, remediation, data }
}

/** The `text` of a problem is its line in the detail, and its other keys are its entry in the data. */
function problems(id: string, noun: string, found: Array<{ text: string }>, remediation: string): Observation {
  const nouns = `${noun.replace(/y$/, 'ie')}s`
  if (found.length === 0) return { id, severity: 'pass', title: `No ${nouns}` }
  const title = `${found.length} ${found.length === 1 ? noun : nouns}`
  const detail = detailOf(found.map(({ text }) => text))
  const entries = found.slice(0, MAX_LISTED).map(({ text: _, ...entry }) => entry)
  return { id, severity: 'warn', title, detail, remediation, data: { count: found.length, entries } }
}
