import { unique } from '../base/collections.js'
import { inRankOrder, packBundle } from '../bundle/bundle.js'
import { openGraph, openLiveGraph } from '../graph/workspace-graph.js'
import { resolveDomain } from '../guidance/lessons.js'
import { GUIDANCE_SHARE, offerGuidance } from '../guidance/offer.js'
import { skippedRepositories } from '../lookups/gaps.js'
import { Shortlist } from '../offers/shortlist.js'
import { claimNotices, findBeadLeads } from '../rank/beads.js'
import { rankFiles } from '../rank/files.js'
import { SearchResult } from '../rank/search-result.js'
import { readGuides } from '../runners/prescribed.js'
import type { Preview } from '../schemas/preview.js'
import { scanWorkspace } from '../search/scan.js'
import { type PreviewRequest, resolveNow } from '../task/request.js'
import { readTask } from '../task/task.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { beadNotes, mayBeDone } from './beads.js'
import { findCandidates, readPastEdits } from './candidates.js'
import { commandsOf, likelyTestsOf, untestedChanges } from './checks.js'
import { EvidenceSorter } from './evidence.js'
import { changedWhileRead, coverageDiagnostics, ledgerDiagnostics, workspaceDiagnostics } from './health.js'
import { removedButUsed } from './impact.js'
import { looseEndsOf } from './loose-ends.js'
import { findLeads } from './matches.js'
import { findOffers } from './offering.js'
import { publish } from './publish.js'
import { betterQuestion } from './questions.js'
import { shapePreview } from './shape.js'
import { answerIncomplete, malformedFiles, skippedFolders } from './unread.js'
import { changesNotShown } from './unshown-changes.js'
import { explainPath } from './why.js'

export interface PreviewOptions {
  /** Give the requested bead's text even without excerpts, as a prompt does. */
  withBeadText?: boolean
  /** Leave the hashes empty. Only JSON shows them, and `workspace_id` can take a walk through all of history. */
  withoutHashes?: boolean
}

/** Answers a checked request. The result is redacted and ready to leave the program. */
export async function buildPreview(
  request: PreviewRequest,
  snapshot: Snapshot,
  { withBeadText = request.excerpts, withoutHashes }: PreviewOptions = {},
): Promise<Preview> {
  const { settings } = snapshot
  const now = resolveNow(request.now)
  const budget = { maxItems: request.maxItems ?? settings.maxItems, maxBytes: request.maxBytes ?? settings.maxBytes }
  const domain = resolveDomain(request.scope)
  const workspaceId = withoutHashes ? undefined : snapshot.workspaceId()
  const graph = request.bead?.trim() ? await openLiveGraph(snapshot, now) : openGraph(snapshot, now)

  // Read the task and scan for it while git reads the log. Then open the candidates and rank them.
  const task = await readTask(request, snapshot, graph)
  const { bead, changes, scope, impact } = task
  const rules = await offerGuidance(snapshot, { task: task.text, domain, session: request.session })
  const workspaceGaps = [...skippedRepositories(snapshot), ...workspaceDiagnostics(snapshot)]
  const found = new SearchResult(await scanWorkspace(task, snapshot, graph))
  const candidates = findCandidates(found, scope, graph)
  const ranking = rankFiles(candidates.features, candidates.files, scope.offers)
  const shortlist = new Shortlist(ranking.files, found, scope)

  // Gather what goes with the files, while git reads the history of the likeliest lines.
  const pastEdits = readPastEdits(shortlist, snapshot.patches)
  const bestScore = Math.max(1, shortlist.all.find(({ path }) => scope.offers(path))?.score ?? 0)
  const beadLeads = findBeadLeads(found, bead, changes.files).filter((lead) => lead.bead === bead || !scope.isNarrowed)
  const textWithin = withBeadText ? budget.maxBytes : undefined
  const beads = beadNotes(beadLeads, graph.ledger, { bestScore, textWithin })
  const evidence = new EvidenceSorter(graph, scope, bestScore)
  const notes = [...beads.notes, ...(await evidence.matching(found.matches, ranking))]
  if (shortlist.bestSource) readGuides(shortlist.bestSource, graph.files)
  const looseEnds = await looseEndsOf(task, found.history, graph)
  const likely = await likelyTestsOf(task, found.history, graph)
  const offering = await findOffers(ranking, shortlist, pastEdits, budget.maxItems, graph)
  const { offers, tests } = offering

  // Spend the budget. The rules have their share held for them.
  const rulesRoom = Math.floor(GUIDANCE_SHARE * budget.maxBytes)
  const held = rules.forPaths(unique(offers.flatMap(({ file, range }) => (range ? file.path : []))), rulesRoom).bytes
  const packed = packBundle(
    { ...offering, notes, withImports: request.excerpts },
    { ...budget, maxBytes: budget.maxBytes - held },
  )
  const bundle = packed.finish(await evidence.citedBy(packed.items))
  const { items } = bundle
  const paths = items.flatMap(({ bead, path }) => (bead ? [] : path))
  const guidance = rules.forPaths(paths, Math.min(rulesRoom, bundle.freeBytes + held))
  const leads = await findLeads(request, task, offering, bundle.freeBytes + held - guidance.bytes, graph)

  // Say how to check the work, and what the reader must know.
  const commands = await commandsOf(task, tests, likely, items, graph, settings.commandWrappers)
  const diagnostics = [
    ...removedButUsed(impact?.affected),
    ...(await answerIncomplete(task, found, budget.maxItems, snapshot)),
    ...changesNotShown(task, offers, items, graph),
    ...(await betterQuestion(request.query, snapshot, graph)),
    ...task.diagnostics,
    ...(await mayBeDone(bead, found, snapshot, graph)),
    ...ledgerDiagnostics(graph.ledger, settings, request.bead !== undefined),
    ...untestedChanges(likely, graph),
    ...coverageDiagnostics(offering, bundle, commands.length > 0),
    ...tests.diagnostics,
    ...evidence.diagnostics,
    ...claimNotices(found, bead, [...changes.files, ...tests.sourcePaths.slice(0, 1)]),
    ...rules.diagnostics,
    ...malformedFiles(items, found.corpus, graph.facts),
    ...skippedFolders(found.scan),
    ...workspaceGaps,
    ...changedWhileRead(items, snapshot),
  ]

  bundle.exclusions = inRankOrder([...bundle.exclusions, ...beads.unusable, ...evidence.unsafe])
  const suppressions = inRankOrder(evidence.suppressed)
  const asked = { request, now, domain, budget, task }
  const outcome = { ...asked, found, bundle, leads, looseEnds, suppressions, commands, guidance, diagnostics }
  const why =
    request.why === undefined ? undefined : explainPath(request.why, outcome, ranking, shortlist, snapshot.root, graph)
  const draft = shapePreview({ ...outcome, why, workspaceId: await workspaceId }, snapshot, graph)
  return publish(draft, snapshot.root, graph, changes.edits)
}
