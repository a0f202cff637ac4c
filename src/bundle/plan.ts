import type { Bead } from '../beads/ledger.js'
import { memoize, unique } from '../collections.js'
import type { Diagnostic } from '../diagnostics.js'
import type { Definition } from '../languages/definition.js'
import { compareText } from '../paths.js'
import { citedEvidence, matchedEvidence, sortEvidence } from '../preview/evidence.js'
import { beadItem, claimNotices, findBeadLeads, isUsable } from '../rank/beads.js'
import { type RankedFile, type Ranking, rankFiles } from '../rank/files.js'
import { scoreOf } from '../rank/reasons.js'
import { type RankedLines, rankSpans } from '../rank/spans.js'
import { Checks } from '../rank/tests.js'
import type { FailingCommand } from '../runners/failing-command.js'
import { type SuggestedCommand, suggestCommands } from '../runners/suggest.js'
import type { Search } from '../search/facet-match.js'
import { claimsOf } from './claims.js'
import { coverageDiagnostics } from './coverage.js'
import { exactOutlines } from './exact-spans.js'
import { barOf, fileExclusion, unlistedChanges, unreadableDiagnostics } from './exclusions.js'
import { runItem } from './file-items.js'
import type { Exclusion, Item } from './item.js'
import type { Budget } from './packer.js'
import { type Selection, select } from './selection.js'

export interface PlanRequest {
  /** At least one. */
  searches: readonly Search[]
  budget: Budget
  bead: Bead | undefined
  failing: FailingCommand | undefined
  changedPaths: readonly string[]
  commandWrappers: Record<string, string>
  /** The bytes to hold back for the rules that go with these files. */
  reservedBytes?(paths: string[]): number
}

export interface Plan {
  /** In rank order, as are the other lists. */
  items: Item[]
  exclusions: Exclusion[]
  suppressions: Exclusion[]
  commands: SuggestedCommand[]
  diagnostics: Diagnostic[]
  ranking: Ranking
}

/** Lines are scored in this many files, and in any other that room is held for. */
const FILES_WITH_OFFERS = 12
const MAX_RELATED_BEADS = 8

/** From a surveyed workspace to a bundle: rank files, rank their lines, pack, and account for what was left out. */
export async function planBundle(request: PlanRequest): Promise<Plan> {
  const { searches, budget } = request
  const { survey } = searches[0] as Search
  const { graph } = survey
  const ranking = rankFiles(searches, {}, budget.maxItems)
  const ranked = ranking.files.filter(({ role }) => role !== 'evidence')
  const files = ranked.filter((file) => !barOf(file, graph))
  const bestScore = Math.max(1, files[0]?.score ?? 0)
  const checks = new Checks(searches, ranking, files)

  const beads = findBeadLeads(searches, request.bead, request.changedPaths)
    .slice(0, MAX_RELATED_BEADS)
    .map((lead) => beadItem(lead, graph.ledger, bestScore))
  const requestedBead = request.bead && beads[0]
  const otherBeads = beads.filter((item) => item !== requestedBead && isUsable(item.bead?.status))

  const draftLines = memoize((file: RankedFile) => rankSpans(file, searches))
  const offered = files.slice(0, Math.max(FILES_WITH_OFFERS, budget.maxItems / 2))
  const reserved = request.reservedBytes?.([...offered, ...checks.testFiles].map(({ path }) => path)) ?? 0
  const pack = (linesOf: typeof draftLines, evidence: Item[], offering: RankedFile[]): Selection => {
    const claims = claimsOf(
      { files, testFiles: checks.testFiles, linesOf, requestedBead, otherBeads, evidence },
      searches,
      graph,
      budget.maxItems,
    )
    return select(
      claims,
      offering.flatMap((file) => linesOf(file) ?? []),
      searches,
      { ...budget, maxBytes: budget.maxBytes - reserved },
    )
  }
  const itemsOf = ({ runs, items }: Selection): Item[] =>
    inRankOrder([...items, ...runs.map((run) => runItem(run, graph))], (item) => item)

  // A trial by the quick outlines says which files deserve the parser, and which evidence the bundle cites.
  const trial = pack(draftLines, [], offered)
  const citedBy = (selection: Selection) => citedEvidence(selection, graph, bestScore)
  const leads = [...matchedEvidence(searches, ranking, bestScore), ...citedBy(trial)]
  const [outlines, { current }] = await Promise.all([exactOutlines(trial.runs, graph), sortEvidence(leads, graph)])
  const finalists = unique(trial.runs.map(({ source }) => source.file))
  const selection = pack(exactLines(outlines, searches, draftLines), current, finalists)

  const items = itemsOf(selection)
  const evidence = await sortEvidence([...matchedEvidence(searches, ranking, bestScore), ...citedBy(selection)], graph)
  const sourcePaths = files
    .filter(({ role }) => role === 'source')
    .slice(0, 3)
    .map(({ path }) => path)
  const commands =
    items.length === 0 && !request.failing
      ? []
      : suggestCommands(checks.targets(selection.runs), {
          files: graph.files,
          wrappers: request.commandWrappers,
          failing: request.failing,
          sourcePaths,
        })

  const isSelected = (item: Item): boolean =>
    items.some(({ path, bead }) => path === item.path && bead?.id === item.bead?.id)
  const exclusions: Exclusion[] = [
    ...ranked
      .filter(({ path }) => !items.some((item) => item.path === path))
      .map((file) => fileExclusion(file, offered.includes(file) ? draftLines(file) : undefined, graph)),
    ...[...beads, ...evidence.current].filter((item) => !isSelected(item)).map(itemExclusion),
  ]
  const listed = [...items, ...[...exclusions, ...evidence.unsafe, ...evidence.suppressed].map(({ item }) => item)]
  exclusions.push(...unlistedChanges(request.changedPaths, listed, survey))
  const leading = [...request.changedPaths, ...sourcePaths.slice(0, 1)]
  return {
    items,
    exclusions: inRankOrder([...exclusions, ...evidence.unsafe], ({ item }) => item),
    suppressions: inRankOrder(evidence.suppressed, ({ item }) => item),
    commands,
    diagnostics: [
      ...unreadableDiagnostics(ranked),
      ...coverageDiagnostics({
        searches,
        files,
        items,
        runs: selection.runs,
        commands,
        hadCandidates: files.length + beads.length > 0,
      }),
      ...checks.diagnostics,
      ...evidence.diagnostics,
      ...claimNotices(survey, request.bead, leading),
    ],
    ranking,
  }
}

type LinesOf = (file: RankedFile) => RankedLines | undefined

/** Where the parser agrees with the quick outline, as it mostly does, the scores already worked out stand. */
function exactLines(outlines: Map<string, Definition[]>, searches: readonly Search[], draftLines: LinesOf): LinesOf {
  const { graph } = (searches[0] as Search).survey
  return memoize((file: RankedFile) => {
    const outline = outlines.get(file.path)
    const isNew = outline && JSON.stringify(outline) !== JSON.stringify(graph.facts(file.path).outline())
    return isNew ? rankSpans(file, searches, outline) : draftLines(file)
  })
}

const itemExclusion = (item: Item): Exclusion =>
  isUsable(item.bead?.status)
    ? { item, reason: 'budget_exceeded', detail: 'likelier items got the room' }
    : { item, reason: 'bead_not_usable', detail: item.bead?.status ?? '' }

function inRankOrder<T>(entries: T[], itemOf: (entry: T) => Item): T[] {
  const keyed = entries.map((entry) => ({ entry, item: itemOf(entry), score: scoreOf(itemOf(entry).reasons) }))
  const lineOf = ({ range }: Item): number => range?.firstLine ?? 0
  keyed.sort((a, b) => b.score - a.score || compareText(a.item.path, b.item.path) || lineOf(a.item) - lineOf(b.item))
  return keyed.map(({ entry }) => entry)
}
