import { unique } from '../../base/collections.js'
import { readJsonl } from '../../base/jsonl.js'
import { firstFew, plural } from '../../base/phrases.js'
import { type Bead, BLOCKING_TYPES, type Ledger, stalenessOf, whyNoBeads } from '../../beads/ledger.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import { roleOf } from '../../languages/roles.js'
import type { Check, ChildArtifacts, Contract, QualityResult } from '../../schemas/closeout-gate.js'
import { isCommitted, remoteRefs, unpushedCommits } from '../../workspace/git/history.js'
import { inputMatcher } from '../../workspace/settings/globs.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { firstLines } from '../finding.js'
import { qualityGates } from './quality.js'
import { readmeFreshness } from './readme.js'

/** All that the checks judge. */
export interface Subject {
  snapshot: Snapshot
  graph: WorkspaceGraph
  contract: Contract
  /** Undefined when the Beads file gives no beads to look it up in. */
  epic: Bead | undefined
  gateBead: Bead | undefined
  /** With their lists of paths in full. */
  children: ChildArtifacts[]
  /** The children and all beads below them, without deleted ones and the gate bead. */
  members: Bead[]
  results: QualityResult[]
}

/** A check passes when it finds no faults. */
export interface Outcome {
  faults: string[]
  /** What a passing check has seen. */
  seen?: string[]
  /** What to do about the faults. */
  action: string
}

type Checker = (subject: Subject) => Outcome | Promise<Outcome>

const BUILT_IN = new Map<string, Checker>([
  ['child_beads_closed', childBeadsClosed],
  ['child_artifact_mapping', childArtifactMapping],
  ['operator_docs', operatorDocs],
  ['readme_freshness', readmeFreshness],
  ['bead_ledger_reconciled', ledgerReconciled],
  ['pushed_commits', pushedCommits],
  ['quality_gates', qualityGates],
])

const MAX_EVIDENCE_LINES = 100

export async function runChecks(subject: Subject): Promise<Check[]> {
  const { contract, epic, results } = subject
  const listed = contract.required_check_ids ?? []
  const required = unique(listed.length > 0 ? listed : [...BUILT_IN.keys(), ...Object.keys(contract.checks ?? {})])
  // What the contract or the caller states is enforced even where the list of checks leaves it out.
  const implied = Object.entries({
    child_beads_closed: !epic || contract.required_child_bead_ids?.length,
    pushed_commits: contract.required_remote_refs?.length,
    quality_gates: results.length || contract.required_quality_gate_ids?.length,
  }).flatMap(([id, isStated]) => (isStated && !required.includes(id) ? id : []))
  const checks = await Promise.all([...required, ...implied].map((id) => runCheck(id, subject)))
  return checks.filter(({ id, status }) => status === 'fail' || required.includes(id))
}

export function checkersOf(id: string, { checks = {} }: Contract): Checker[] {
  const definition = Object.hasOwn(checks, id) ? checks[id] : undefined
  return [BUILT_IN.get(id) ?? [], definition ? definedCheck(definition) : []].flat()
}

async function runCheck(id: string, subject: Subject): Promise<Check> {
  const outcomes = await Promise.all(checkersOf(id, subject.contract).map((check) => check(subject)))
  if (outcomes.length === 0) {
    const action = 'Define each under "checks" in the contract, or take it out of "required_check_ids".'
    return { id, status: 'fail', evidence: [`${id} is required, but nothing defines it.`], action }
  }
  const failing = outcomes.filter(({ faults }) => faults.length > 0)
  const lines =
    failing.length === 0 ? outcomes.flatMap(({ seen = [] }) => seen) : failing.flatMap(({ faults }) => faults)
  const evidence = firstLines(lines, MAX_EVIDENCE_LINES)
  if (failing.length === 0) return { id, status: 'pass', evidence }
  return { id, status: 'fail', evidence, action: failing.map(({ action }) => action).join(' ') }
}

function childBeadsClosed({ graph: { ledger }, epic, children, members }: Subject): Outcome {
  if (!epic) return withoutLedger(ledger)
  if (children.length === 0) {
    const action = 'Check the id, or list its beads under "required_child_bead_ids" in a contract.'
    return { faults: [`${epic.id} has no children.`], action }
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

function childArtifactMapping(subject: Subject): Outcome {
  const { children } = subject
  if (!subject.epic || children.length === 0) return childBeadsClosed(subject)
  const faults = children.flatMap(({ bead_id, commit, close_reason, path_count }) => {
    const needs = { commit, 'close reason': close_reason, 'changed path': path_count }
    const lacking = Object.entries(needs).flatMap(([name, value]) => (value ? [] : `no ${name}`))
    return lacking.length > 0 ? `${bead_id} has ${lacking.join(', ')}.` : []
  })
  return {
    faults,
    seen: ['Each child has a commit, a close reason and a changed path.'],
    action:
      'Name each bead in the message of a commit that holds its work, and close it with a reason. In a shallow clone, fetch the history.',
  }
}

async function ledgerReconciled({ snapshot, graph, epic, gateBead, members }: Subject): Promise<Outcome> {
  const { ledger } = graph
  if (!epic) return withoutLedger(ledger)
  const records = [epic, ...(gateBead && gateBead !== epic ? [gateBead] : []), ...members]
  // A team that keeps an export shares its beads through that file, whichever source was read here.
  const { saved } = ledger
  const hasExport = saved.state !== 'no_export'
  const isSaved = !hasExport || (snapshot.git !== undefined && (await isCommitted(snapshot.git, saved.path)))
  const staleness = ledger.staleness ?? (ledger.source === 'bd' ? stalenessOf(saved, 0) : undefined)
  // The epic and its gate bead close together, so one may wait for the other.
  const closing = new Set([epic.id, gateBead?.id])
  const faults = [
    ...(isSaved ? [] : [`${saved.path} is not committed as it stands.`]),
    ...(staleness ? [staleness.message] : []),
    ...badLines(ledger, records),
    ...records.flatMap((bead) => recordFaults(bead, ledger, closing)),
  ]
  const seen = `${hasExport ? `${saved.path} is committed` : 'The tracker keeps no export'}, and ${plural(records.length, 'record')} parse and have no dangling or open blocker.`
  const action = `Settle these in the tracker, export it (${ledger.exportCommand}) and commit the file.`
  return { faults, seen: [seen], action }
}

/** A line that cannot be parsed may be one of the epic's, unless it shows the id of another bead and none of these. */
function badLines(ledger: Ledger, records: readonly Bead[]): string[] {
  const { file } = ledger
  if (file.state !== 'loaded' || ledger.faultCount === 0) return []
  const lines = file.bytes.toString('utf8').split('\n')
  return [...readJsonl(file.bytes)].flatMap((entry) => {
    if (entry.kind === 'record' && typeof entry.value.id === 'string') return []
    if (entry.kind === 'record' && ('_schema' in entry.value || '_type' in entry.value)) return []
    const text = lines[entry.line - 1] ?? ''
    const isForeign =
      /"id" ?: ?"[^"]{1,200}"/.test(text) &&
      !records.some(({ id }) => text.includes(`"${id}"`) || text.includes(`"${id}.`))
    const problem = entry.kind === 'record' ? 'has no "id"' : entry.problem
    return isForeign ? [] : `Line ${entry.line} of ${ledger.path} ${problem}.`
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

function withoutLedger(ledger: Ledger): Outcome {
  const { message, action } = whyNoBeads(ledger)
  return { faults: [message], action }
}

const DOCS_NAMED = 3

function operatorDocs({ epic, children, graph: { files, ledger } }: Subject): Outcome {
  if (!epic) return withoutLedger(ledger)
  const changed = unique(children.flatMap((child) => child.docs_or_evidence_paths)).filter(
    (path) => roleOf(path) === 'doc',
  )
  const present = changed.filter((path) => files.content(path).problem !== 'missing')
  const gone = changed.map((path) => `${path} was changed, but no longer exists.`)
  return {
    faults: present.length > 0 ? [] : gone.length > 0 ? gone : ['No child changed a doc.'],
    seen: [`The children changed ${firstFew(present, DOCS_NAMED)}.`],
    action: 'Document the work, in a commit that names one of the children.',
  }
}

/** The children's commits lie in HEAD's history, so they are pushed when HEAD is. */
async function pushedCommits({ snapshot, contract, children }: Subject): Promise<Outcome> {
  const { git, repository, gitProblem } = snapshot
  if (gitProblem) return { faults: [`git could not be used (${gitProblem}).`], action: 'Make git work here.' }
  const action = 'Push, or fetch if that was done from elsewhere. Only local remote-tracking refs are read.'
  const head = repository?.head
  if (!git || !head) return { faults: ['There are no commits.'], action: 'Commit the work, and push it.' }
  const known = await remoteRefs(git)
  const required = (contract.required_remote_refs ?? []).map((ref) => ref.replace(/^(refs\/)?remotes\//, ''))
  const faultOf = async (ref?: string): Promise<string[]> => {
    if (ref === undefined ? known.length === 0 : !known.includes(ref))
      return [`There is no remote-tracking ref${ref === undefined ? '' : ` ${ref}`}.`]
    const unpushed = new Set(await unpushedCommits(git, head, ref))
    if (unpushed.size === 0) return []
    const owners = children.filter(({ commit, commits }) => [commit ?? '', ...commits].some((id) => unpushed.has(id)))
    const among = owners.length > 0 ? `, with work of ${owners.map(({ bead_id }) => bead_id).join(', ')}` : ''
    return [
      `${ref ?? 'Every remote-tracking ref'} lacks ${plural(unpushed.size, 'commit')} up to ${head.slice(0, 8)}${among}.`,
    ]
  }
  const faults = await Promise.all(required.length > 0 ? required.map(faultOf) : [faultOf()])
  const seen = [`HEAD (${head.slice(0, 8)}) is on ${required.join(' and ') || 'a remote-tracking ref'}.`]
  return { faults: faults.flat(), seen, action }
}

/** A check of the contract's own: each path exists, and each text occurs in one of them. */
const definedCheck =
  ({ paths, contains = [] }: NonNullable<Contract['checks']>[string]): Checker =>
  ({ graph }) => {
    const { files } = graph
    const filesAt = (written: string): string[] =>
      files.paths.filter(inputMatcher(written)).filter((each) => files.peek(each).problem !== 'missing')
    const found = paths.map(filesAt)
    const readable = found.flat().filter((path) => contains.length > 0 && !graph.withholding(path))
    const holders = contains.map((text) =>
      readable.find((path) => files.text(path)?.normalize().includes(text.normalize().replaceAll('\r\n', '\n'))),
    )
    return {
      faults: [
        ...paths.flatMap((path, at) => (found[at]?.length ? [] : `${path} is absent, ignored or excluded.`)),
        ...contains.flatMap((text, at) => (holders[at] ? [] : `"${text}" does not occur in ${paths.join(', ')}.`)),
      ],
      seen: [`Present: ${paths.join(', ')}.`, ...contains.map((text, at) => `${holders[at]} holds "${text}".`)],
      action: 'Finish that work, or correct the check in the contract.',
    }
  }
