import { groupBy, memoize, unique } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { isJsonObject } from '../../base/jsonl.js'
import { LIMITS } from '../../base/limits.js'
import { compareText } from '../../base/paths.js'
import { beadsNamedBy } from '../../beads/ids.js'
import type { Bead, Ledger } from '../../beads/ledger.js'
import { closingCommits, withoutBookkeeping } from '../../beads/work-commits.js'
import type { EvidenceCatalog } from '../../evidence/catalog.js'
import { parseEvidence } from '../../evidence/document.js'
import { contentKindOf } from '../../graph/content-kind.js'
import { openLiveGraph, type WorkspaceGraph } from '../../graph/workspace-graph.js'
import { roleOf } from '../../languages/roles.js'
import { publishReport } from '../../output/report.js'
import { suggestCommands } from '../../runners/suggest.js'
import {
  type ChildArtifacts,
  type CloseoutGate,
  type Contract,
  gateContractSchema,
} from '../../schemas/closeout-gate.js'
import { formatTime, resolveNow } from '../../task/request.js'
import { commitsHolding, type FullCommit } from '../../workspace/git/history.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { readUserInput } from '../../workspace/user-input.js'
import { locateUserPath } from '../../workspace/user-paths.js'
import { firstLines } from '../finding.js'
import { checkersOf, parseQualityResult, runChecks } from './checks.js'

export interface GateRequest {
  epic: string
  /** The bead for the closeout itself. It is no child, and may still be open. */
  gateBead?: string
  /** The path of the contract's file. */
  contract?: string
  /** Each as `id=pass:command`. */
  qualityResults?: readonly string[]
  now?: string | Date
}

const PURPOSE = 'prompt_to_artifact_context_intelligence_closeout_gate_not_source_of_truth'
const MAX_LISTED = 100

/** Whether an epic may close. Nothing is run or filed, and the result is redacted. */
export async function runGate(request: GateRequest, snapshot: Snapshot): Promise<CloseoutGate> {
  const now = resolveNow(request.now)
  const results = (request.qualityResults ?? []).map(parseQualityResult)
  const contract = request.contract === undefined ? {} : await loadContract(request.contract, snapshot.root)
  const graph = await openLiveGraph(snapshot, now)
  const epic = findBead('--epic', request.epic, graph.ledger)
  const gateBead = request.gateBead === undefined ? undefined : findBead('--gate-bead', request.gateBead, graph.ledger)
  const family = familyOf(graph.ledger, contract.required_child_bead_ids ?? [], epic, gateBead)
  const children = await mapChildren(family, snapshot, graph, contract)
  const members = unique([...family.values()].flat())
  const checklist = await runChecks({ snapshot, graph, contract, epic, gateBead, children, members, results })

  const epicId = epic?.id ?? request.epic
  const failed = checklist.filter(({ status }) => status === 'fail')
  const passes = failed.length === 0
  const draft: CloseoutGate = {
    schema: 'pi.context_intelligence.closeout_gate.v1',
    generator: 'ctx',
    generated_at: formatTime(now),
    status: passes ? 'pass' : 'fail',
    purpose: PURPOSE,
    beads_source: graph.ledger.source,
    parent_epic: epicId,
    final_gate_bead: gateBead?.id ?? request.gateBead ?? null,
    required_checks: checklist.map(({ id }) => id),
    child_artifact_map: children.map(withShortLists),
    quality_gate_results: results,
    checklist,
    missing_checks: failed.map(({ id }) => id),
    undefined_checks: failed.map(({ id }) => id).filter((id) => checkersOf(id, contract).length === 0),
    follow_up_required: !passes,
    follow_up_beads: failed.map(({ id, evidence, action }) => ({
      title: `Make ${id} pass for ${epicId}`,
      description: [...firstLines(evidence), action].join('\n'),
      type: 'task',
      priority: 2,
      source_check: id,
    })),
    decision: passes ? 'close_final_gate_and_parent_epic' : 'file_follow_up_beads_before_closing_epic',
    epic_can_close_after_this_commit: passes,
  }
  return publishReport(draft, snapshot.root)
}

/** An id that the tracker does not know is wrong use. Having no tracker to ask is a failing check. */
function findBead(flag: string, id: string, ledger: Ledger): Bead | undefined {
  if (id.trim() === '') throw new CtxError('bad_usage', `${flag} is empty. Give the id of a bead.`)
  if (ledger.state !== 'loaded') return undefined
  const found = ledger.resolve(id)
  if (found.bead) return found.bead
  const hint = found.closest.length > 0 ? `Did you mean ${found.closest.join(', ')}?` : 'Check the id.'
  const bad = ledger.faultCount > 0 ? ' The file has bad lines, which "ctx doctor" lists.' : ''
  throw new CtxError('bead_not_found', `${flag}: no bead in ${ledger.path} has the id ${id}. ${hint}${bad}`)
}

const withShortLists = (child: ChildArtifacts): ChildArtifacts => ({
  ...child,
  code_paths: child.code_paths.slice(0, MAX_LISTED),
  test_paths: child.test_paths.slice(0, MAX_LISTED),
  docs_or_evidence_paths: child.docs_or_evidence_paths.slice(0, MAX_LISTED),
})

const KEYS = Object.keys(gateContractSchema.shape)

/** Reads the contract from `file`, which may be relative to the current folder or to the root. */
async function loadContract(file: string, root: string): Promise<Contract> {
  const refuse = (fault: string): CtxError =>
    new CtxError('invalid_contract', `The contract "${file}" ${fault}. Correct it, or leave --contract out.`)
  const { path, exists } = locateUserPath(file, root, () => false)
  const place = file !== '-' && exists && path !== undefined ? `${root}/${path}` : file
  const document = parseEvidence((await readUserInput(place, 'contract', LIMITS.recordBytes)).replaceAll('\x1a', ''))
  if (typeof document === 'string') throw refuse(document)
  const { value } = document
  if (!isJsonObject(value)) throw refuse('is not a JSON object')
  // A contract may hold other keys, but ignoring a misspelt requirement would let the gate pass without it.
  for (const key of Object.keys(value)) {
    const meant = KEYS.find((known) => known !== key && plainKey(known) === plainKey(key))
    if (meant) throw refuse(`has the key "${key}", where "${meant}" seems to be meant`)
  }
  if (!KEYS.some((key) => key in value)) throw refuse(`has none of the keys ${KEYS.join(', ')}`)
  const { data, error } = gateContractSchema.safeParse(value)
  if (data) return data
  throw refuse(`has a bad value for "${error.issues[0]?.path.join('.')}" (${error.issues[0]?.message})`)
}

/** Without case, separators, plurals and a final `id`. */
const plainKey = (key: string): string =>
  key
    .toLowerCase()
    .replace(/[^a-z]|s/g, '')
    .replace(/id$/, '')

/** Each child's id, with the child and then all beads below it. A required child that does not exist has none. */
type Family = Map<string, Bead[]>

const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|testdata|fixtures?)\//
const PROSE = /\.(md|mdx|markdown|rst|adoc)$|(^|\/)docs?\//i
const MAX_TEST_FILES = 12

function familyOf(ledger: Ledger, required: string[], epic?: Bead, gateBead?: Bead): Family {
  const isOutside = (bead: Bead): boolean => bead === epic || bead === gateBead
  const childrenOf = (bead: Bead): Bead[] =>
    ledger.children(bead).filter((child) => child.status !== 'tombstone' && !isOutside(child))
  const ids = [
    ...(epic ? childrenOf(epic) : []).map(({ id }) => id),
    ...required.map((id) => ledger.resolve(id).bead?.id ?? id),
  ]
  const family: Family = new Map()
  for (const id of unique(ids).sort(inNumberOrder)) {
    const child = ledger.get(id)
    if (child && isOutside(child)) continue
    // Iterating a Set also visits what is added on the way.
    const branch = new Set(child ? [child] : [])
    for (const bead of branch) for (const below of childrenOf(bead)) branch.add(below)
    family.set(id, [...branch])
  }
  return family
}

/** `x.2` before `x.10`. */
const inNumberOrder = (a: string, b: string): number => compareText(padded(a), padded(b))
const padded = (id: string): string => id.replace(/(?<=\.)\d+/g, (digits) => digits.padStart(8, '0'))

/** What each child left in the repository, from the commits that name it or that closed it. */
async function mapChildren(
  family: Family,
  snapshot: Snapshot,
  graph: WorkspaceGraph,
  contract: Contract,
): Promise<ChildArtifacts[]> {
  const { git, repository, settings, files } = snapshot
  const { ledger } = graph
  const ids = [...family.values()].flat().map(({ id }) => id)
  const [mentioning, closing] =
    git && repository?.head && ids.length > 0
      ? await Promise.all([
          commitsHolding(git, repository.head, ids).then((all) => withoutBookkeeping(all, snapshot, ledger)),
          closingCommits(git, repository.head, ledger.saved.path, [...family.keys()]),
        ])
      : [[], new Map<string, FullCommit>()]
  const namedBy = memoize((commit: FullCommit) => beadsNamedBy(commit, ledger))
  const isArtifact = memoize(
    (path: string) =>
      snapshot.isInput(path) && !ledger.isTrackerFile(path) && contentKindOf(path, files.peek(path)) !== 'own_output',
  )
  const didWork = ({ paths }: FullCommit): boolean => paths.some(isArtifact)
  const wrappers = { ...settings.commandWrappers, ...contract.required_command_wrappers }

  return [...family].map(([id, branch]) => {
    const [bead] = branch
    const naming = mentioning.filter((commit) => branch.some((member) => namedBy(commit).includes(member.id)))
    const closer = closing.get(id)
    // The tracker's file is often committed along with the next bead's work, which is not this bead's.
    const isOthersWork = closer && naming.some(didWork) && namedBy(closer).length > 0 && !namedBy(closer).includes(id)
    const commits = closer && !isOthersWork ? [...naming, closer] : naming
    const paths = unique(commits.flatMap((commit) => commit.paths))
      .filter(isArtifact)
      .sort()
    const byKind = groupBy(paths, (path) => kindOf(path, graph.evidence))
    const { code = [], test: tests = [], doc: docs = [] } = Object.fromEntries(byKind)
    return {
      bead_id: id,
      title: bead?.title ?? null,
      status: bead?.status ?? 'missing',
      close_reason: bead?.closeReason ?? null,
      commit: (commits.find(didWork) ?? commits[0])?.id ?? null,
      commits: naming.map((commit) => commit.id),
      closing_commit: closer?.id ?? null,
      code_paths: code,
      test_paths: tests,
      docs_or_evidence_paths: docs,
      path_count: paths.length,
      validation_commands: commandsFor([...tests, ...code], graph, wrappers),
    }
  })
}

function kindOf(path: string, evidence: EvidenceCatalog): 'code' | 'test' | 'doc' {
  const role = roleOf(path)
  if (role === 'doc' || evidence.isEvidence(path)) return 'doc'
  if (role === 'test' || (role === 'other' && TEST_FOLDER.test(path))) return 'test'
  return role === 'other' && PROSE.test(path) ? 'doc' : 'code'
}

/** The commands that run a child's tests as they are today, or else those named for its code. */
function commandsFor(paths: string[], graph: WorkspaceGraph, wrappers: Record<string, string>): string[] {
  const { files, namesakes } = graph
  const present = paths.filter((path) => files.has(path))
  const sourcePaths = present.filter((path) => roleOf(path) === 'source').slice(0, MAX_TEST_FILES)
  const isTest = (path: string): boolean => roleOf(path) === 'test'
  const namedForCode = (): string[] =>
    sourcePaths.flatMap((path) => [...namesakes.twinsOf(path)].sort((a, b) => b[1] - a[1])[0]?.[0] ?? [])
  const tests = present.some(isTest) ? present.filter(isTest) : unique(namedForCode())
  if (tests.length + sourcePaths.length === 0) return []
  const targets = tests.slice(0, MAX_TEST_FILES).map((path) => ({ path, tests: [] }))
  return suggestCommands(targets, { files, wrappers, sourcePaths }).map(({ command }) => command)
}
