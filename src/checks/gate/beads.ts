import { readJsonl } from '../../base/jsonl.js'
import { plural } from '../../base/phrases.js'
import { whyNoBeads } from '../../beads/diagnostics.js'
import { readBeadsFile } from '../../beads/export-file.js'
import { type Bead, BLOCKING_TYPES, type Ledger } from '../../beads/ledger.js'
import { isCommitted } from '../../workspace/git/history.js'
import type { Outcome, Subject } from './subject.js'

export function childBeadsClosed({ graph: { ledger }, epic, children, members }: Subject): Outcome {
  if (!epic) return withoutLedger(ledger)
  if (children.length === 0) {
    const action = 'Check the id, or list its beads under "required_child_bead_ids" in a contract.'
    return { faults: [`${epic.id} has no children.`], seen: [], action }
  }
  const unfinished = members.flatMap((bead) => {
    const { status, why } = ledger.actionability(bead)
    return status === 'closed_reference_only' ? [] : `${bead.id} is not closed: ${why}.`
  })
  const absent = children.filter(({ bead_id }) => !ledger.get(bead_id))
  return {
    faults: [...absent.map(({ bead_id }) => `${bead_id} is required, but is not in ${ledger.path}.`), ...unfinished],
    seen: [`${plural(members.length, 'bead')} under ${epic.id}, all closed.`],
    action: 'Finish and close them, or move them out of the epic. Name the bead for this closeout with --gate-bead.',
  }
}

export function childArtifactMapping(subject: Subject): Outcome {
  const { children } = subject
  if (!subject.epic || children.length === 0) return childBeadsClosed(subject)
  const faults = children.flatMap(({ bead_id, commit, close_reason, path_count }) => {
    const lacking = [
      commit ? [] : 'no commit',
      close_reason ? [] : 'no close reason',
      path_count > 0 ? [] : 'no changed path',
    ].flat()
    return lacking.length > 0 ? `${bead_id} has ${lacking.join(', ')}.` : []
  })
  return {
    faults,
    seen: ['Each child has a commit, a close reason and a changed path.'],
    action:
      'Name each bead in the message of a commit that holds its work, and close it with a reason. In a shallow clone, fetch the history.',
  }
}

export async function ledgerReconciled({
  snapshot,
  graph: { ledger },
  epic,
  gateBead,
  members,
}: Subject): Promise<Outcome> {
  if (!epic) return withoutLedger(ledger)
  const records = [epic, ...(gateBead && gateBead !== epic ? [gateBead] : []), ...members]
  const isSaved = snapshot.git !== undefined && (await isCommitted(snapshot.git, ledger.path))
  // The epic and its gate bead close together, so one may wait for the other.
  const closing = new Set([epic.id, gateBead?.id])
  const faults = [
    ...(isSaved ? [] : [`${ledger.path} is not committed as it stands.`]),
    ...(ledger.staleness ? [ledger.staleness.message] : []),
    ...badLines(snapshot.root, ledger, records),
    ...records.flatMap((bead) => recordFaults(bead, ledger, closing)),
  ]
  return {
    faults,
    seen: [
      `${ledger.path} is committed, and ${plural(records.length, 'record')} parse and have no dangling or open blocker.`,
    ],
    action: `Settle these in the tracker, export it (${ledger.exportCommand}) and commit the file.`,
  }
}

/** A line that cannot be parsed may be one of the epic's, unless it shows the id of another bead and none of these. */
function badLines(root: string, ledger: Ledger, records: readonly Bead[]): string[] {
  const file = ledger.faultCount > 0 ? readBeadsFile(root) : undefined
  if (file?.state !== 'loaded') return []
  const lines = file.bytes.toString('utf8').split('\n')
  return [...readJsonl(file.bytes)].flatMap((entry) => {
    if (entry.kind === 'record' && typeof entry.value.id === 'string') return []
    if (entry.kind === 'record' && ('_schema' in entry.value || '_type' in entry.value)) return []
    const text = lines[entry.line - 1] ?? ''
    const isForeign =
      /"id" ?: ?"[^"]{1,200}"/.test(text) &&
      !records.some(({ id }) => text.includes(`"${id}"`) || text.includes(`"${id}.`))
    return isForeign
      ? []
      : `Line ${entry.line} of ${ledger.path} ${entry.kind === 'record' ? 'has no "id"' : entry.problem}.`
  })
}

function recordFaults(bead: Bead, ledger: Ledger, closing: ReadonlySet<string | undefined>): string[] {
  const edges = bead.dependencies.flatMap(({ type, dependsOnId }) => {
    const isBlocking = BLOCKING_TYPES.has(type)
    if (closing.has(dependsOnId) || (!isBlocking && type !== 'parent-child')) return []
    const target = ledger.get(dependsOnId)
    if (!target) return `${bead.id} depends on ${dependsOnId}, which is not in the file.`
    const isDone = ledger.actionability(target).status.endsWith('_reference_only')
    return isBlocking && !isDone ? `${bead.id} is blocked by ${dependsOnId} (${target.status}).` : []
  })
  return bead.unreadableField ? [`The ${bead.unreadableField} field of ${bead.id} cannot be read.`, ...edges] : edges
}

export function withoutLedger(ledger: Ledger): Outcome {
  const { message, action } = whyNoBeads(ledger)
  return { faults: [message], seen: [], action }
}
