import { unique } from '../../base/collections.js'
import { plural } from '../../base/phrases.js'
import { BEAD_STATUSES, type Ledger, whyNoBeads } from '../../beads/ledger.js'
import { describeTally, detailOf, MAX_LISTED, type Observation, tally } from '../finding.js'

/** The state of the tracker. A workspace with no Beads is healthy. */
export function beadFindings(ledger: Ledger): Observation[] {
  if (ledger.state !== 'loaded') return [withoutExport(ledger)]
  const { path, exportCommand } = ledger
  const conflicts = ledger.conflictLines.map((line) => ({
    text: `Conflict markers start at ${path}:${line}`,
    path,
    line,
  }))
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
    return { id: 'beads_export', severity: 'pass', title, detail: describeTally(statuses), data }
  return {
    id: 'beads_export',
    severity: 'warn',
    title:
      badLines > 0
        ? `${title}, with ${plural(badLines, 'malformed line')}`
        : `${title}, which ${ledger.staleness ? 'is' : 'may be'} stale`,
    detail: detailOf(faults.map(({ message }) => message)),
    remediation: unique(faults.map(({ action }) => action)).join('\n'),
    data,
  }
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
