import { groupBy, memoize, unique } from '../../base/collections.js'
import { compareText } from '../../base/paths.js'
import { beadsNamedBy } from '../../beads/ids.js'
import type { Bead, Ledger } from '../../beads/ledger.js'
import { closingCommits, withoutBookkeeping } from '../../beads/work-commits.js'
import type { EvidenceCatalog } from '../../evidence/catalog.js'
import { contentKindOf } from '../../graph/content-kind.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import { roleOf } from '../../languages/roles.js'
import { suggestCommands } from '../../runners/suggest.js'
import type { ChildArtifacts, Contract } from '../../schemas/closeout-gate.js'
import { commitsHolding, type FullCommit } from '../../workspace/git/history.js'
import type { Snapshot } from '../../workspace/snapshot.js'

/** Each child's id, with the child and then all beads below it. A required child that does not exist has none. */
type Family = Map<string, Bead[]>

const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|testdata|fixtures?)\//
const PROSE = /\.(md|mdx|markdown|rst|adoc)$|(^|\/)docs?\//i
const MAX_TEST_FILES = 12

export function familyOf(
  ledger: Ledger,
  epic: Bead | undefined,
  gateBead: Bead | undefined,
  required: string[],
): Family {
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
export async function mapChildren(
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
    const [code = [], tests = [], docs = []] = (['code', 'test', 'doc'] as const).map((kind) => byKind.get(kind))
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
