import { unique } from '../../base/collections.js'
import { plural } from '../../base/phrases.js'
import { whyNoBeads } from '../../beads/diagnostics.js'
import { BEAD_STATUSES, type Ledger } from '../../beads/ledger.js'
import { describeTally, detailOf, MAX_LISTED, type Observation, tally } from '../finding.js'

/** The state of the tracker. A workspace with no Beads is healthy. */
export function beadFindings(ledger: Ledger): Observation[] {
  if (ledger.state !== 'loaded') return [withoutExport(ledger)]
  return [loaded(ledger), conflicts(ledger), stalledClaims(ledger), cycles(ledger), dangling(ledger)]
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
  const { state, path, beads, conflictLines } = ledger
  const statuses = tally(
    beads.map((bead) => ledger.actionability(bead).status),
    BEAD_STATUSES,
  )
  const badLines = ledger.faultCount - conflictLines.length
  const faults = ledger.diagnostics.filter(({ line }) => !conflictLines.includes(line ?? 0))
  const title = `${plural(beads.length, 'bead')} loaded from ${path}`
  const data = { state, path, bead_count: beads.length, bad_line_count: badLines, status_counts: statuses }
  if (badLines === 0 && !ledger.staleness)
    return { id: 'beads_export', severity: 'pass', title, detail: describeTally(statuses), data }
  return {
    id: 'beads_export',
    severity: 'warn',
    title: badLines > 0 ? `${title}, with ${plural(badLines, 'malformed line')}` : `${title}, which is stale`,
    detail: detailOf(faults.map(({ message }) => message)),
    remediation: unique(faults.map(({ action }) => action)).join('\n'),
    data,
  }
}

const conflicts = ({ conflictLines, path }: Ledger): Observation =>
  problems(
    'conflict_markers',
    'merge conflict',
    'Resolve the conflict, and commit the file.',
    conflictLines,
    (line) => ({
      text: `Conflict markers start at ${path}:${line}`,
      entry: { path, line },
    }),
  )

const stalledClaims = (ledger: Ledger): Observation =>
  problems(
    'stalled_claims',
    'stalled claim',
    'Ask each owner, then update the bead or reopen it.',
    ledger.beads.filter((bead) => ledger.actionability(bead).status === 'stalled_reopen_candidate'),
    (bead) => ({
      text: `${bead.id} is ${ledger.actionability(bead).why}`,
      entry: { bead_id: bead.id, assignee: bead.assignee ?? null },
    }),
  )

const cycles = (ledger: Ledger): Observation =>
  problems(
    'dependency_cycles',
    'dependency cycle',
    'Remove one dependency from each cycle. Until then its beads wait for each other.',
    ledger.cycles(),
    (ids) => ({ text: [...ids, ids[0]].join(' -> '), entry: { bead_ids: ids } }),
  )

const dangling = (ledger: Ledger): Observation =>
  problems(
    'dangling_dependencies',
    'dangling dependency',
    `Remove the dependency, or export the missing bead: ${ledger.exportCommand}`,
    ledger.danglingDependencies(),
    ({ bead, dependsOnId, type }) => ({
      text: `${bead.id} depends on ${dependsOnId} (${type}), which is not in the file`,
      entry: { bead_id: bead.id, depends_on_id: dependsOnId, type },
    }),
  )

function problems<T>(
  id: string,
  noun: string,
  remediation: string,
  found: readonly T[],
  describe: (each: T) => { text: string; entry: object },
): Observation {
  const nouns = `${noun.replace(/y$/, 'ie')}s`
  if (found.length === 0) return { id, severity: 'pass', title: `No ${nouns}` }
  const described = found.map(describe)
  return {
    id,
    severity: 'warn',
    title: `${found.length} ${found.length === 1 ? noun : nouns}`,
    detail: detailOf(described.map(({ text }) => text)),
    remediation,
    data: { count: found.length, entries: described.slice(0, MAX_LISTED).map(({ entry }) => entry) },
  }
}
