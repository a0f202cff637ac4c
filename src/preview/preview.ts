import { sum, unique } from '../base/collections.js'
import { inRankOrder, makeBundle } from '../bundle/bundle.js'
import { extraBytes, type Item } from '../bundle/item.js'
import { openGraph } from '../graph/open-graph.js'
import { GUIDANCE_SHARE, offerGuidance } from '../guidance/offer.js'
import { resolveDomain } from '../guidance/scope.js'
import { claimNotices, findBeadLeads } from '../rank/beads.js'
import { rankFiles } from '../rank/files.js'
import { suggestCommands } from '../runners/suggest.js'
import type { Preview } from '../schemas/preview.js'
import { search } from '../search/search.js'
import { type PreviewRequest, resolveNow } from '../task/request.js'
import { readTask } from '../task/task.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { beadNotes, mayBeDone } from './beads.js'
import { findCandidates } from './candidates.js'
import { coverageDiagnostics } from './coverage.js'
import { citedEvidence, matchedEvidence, sortEvidence } from './evidence.js'
import { changedWhileRead, ledgerDiagnostics, workspaceDiagnostics } from './health.js'
import { findImpact, removedButUsed, withImpact } from './impact.js'
import { withImports } from './imports.js'
import { findLeads } from './leads.js'
import { unlistedMatches } from './matches.js'
import { prepareOffering } from './material.js'
import { publish } from './publish.js'
import { betterQuestion } from './questions.js'
import { shapePreview } from './shape.js'
import { answerIncomplete, malformedFiles, skippedRepositories } from './unread.js'
import { changesNotShown } from './unshown-changes.js'
import { explainPath } from './why.js'

export interface PreviewOptions {
  /** Give the requested bead's text even without excerpts, as a prompt does. */
  withBeadText?: boolean
}

const bytesOf = (items: readonly Item[]): number => sum(items, (item) => item.bytes + extraBytes(item))

/** Answers a checked request. The result is redacted and ready to leave the program. */
export async function buildPreview(
  request: PreviewRequest,
  snapshot: Snapshot,
  { withBeadText = request.excerpts }: PreviewOptions = {},
): Promise<Preview> {
  const { settings, root } = snapshot
  const now = resolveNow(request.now)
  const budget = { maxItems: request.maxItems ?? settings.maxItems, maxBytes: request.maxBytes ?? settings.maxBytes }
  const domain = resolveDomain(request.scope)
  const workspaceId = snapshot.workspaceId()
  const graph = openGraph(snapshot, now)
  if (request.changedPaths?.length || request.changedSince || request.failingCommand) snapshot.files.keepPeeked()

  // Read the task, search for it, and rank the files and then their pieces.
  const task = await readTask(request, snapshot, graph)
  const { bead, failing, changes, scope } = task
  const impact = await findImpact(changes, graph)
  const affected = impact?.affected
  const searched = await search(withImpact(task, affected, graph), snapshot, graph)
  const { found, matches } = searched
  const candidates = findCandidates(searched, graph, scope)
  const ranking = rankFiles(candidates.features, candidates.files, scope.offers)
  const offering = await prepareOffering(ranking, searched, task, { graph, git: snapshot.git }, budget)
  const { files, tests } = offering

  // Gather what goes with the files.
  const bestScore = Math.max(1, files[0]?.score ?? 0)
  const beadLeads = findBeadLeads(searched, bead, changes.files).filter(
    (lead) => lead.bead === bead || !scope.isNarrowed,
  )
  const beads = beadNotes(beadLeads, graph.ledger, {
    bestScore,
    textWithin: withBeadText ? budget.maxBytes : undefined,
  })
  const offer = await offerGuidance(snapshot, { task: task.text, domain, session: request.session })
  const guidanceRoom = Math.floor(GUIDANCE_SHARE * budget.maxBytes)
  const likelyPaths = unique(offering.offers.flatMap(({ file, range }) => (range ? file.path : [])))

  // Pack. A draft says which evidence the bundle cites, and only evidence that is current may join it.
  const room = { ...budget, maxBytes: budget.maxBytes - offer.forPaths(likelyPaths, guidanceRoom).bytes }
  const material = { ...offering, notes: beads.notes }
  const draft = makeBundle(material, room)
  const evidence = await sortEvidence(
    [...matchedEvidence(matches, ranking, graph, bestScore), ...citedEvidence(draft.items, graph, bestScore)],
    scope,
    graph,
  )
  const packed =
    evidence.current.length > 0
      ? makeBundle({ ...material, notes: [...beads.notes, ...evidence.current] }, room)
      : draft
  const likeliest = offering.rivals.find(({ role }) => role === 'source')?.path
  const unspent = room.maxBytes - bytesOf(packed.items)
  const items = request.excerpts ? withImports(packed.items, likeliest, unspent, graph) : packed.items
  const exclusions = inRankOrder([...packed.exclusions, ...beads.unusable, ...evidence.unsafe])
  const bundle = { ...packed, items, exclusions }
  const freeBytes = budget.maxBytes - bytesOf(items)

  // Say how to check the work, and what the reader must know.
  const context = { files: graph.files, wrappers: settings.commandWrappers, failing, sourcePaths: tests.sourcePaths }
  const commands = items.length === 0 && !failing ? [] : suggestCommands(tests.targets(), context)
  const guidance = offer.forPaths(
    items.filter((item) => !item.bead).map(({ path }) => path),
    Math.min(guidanceRoom, freeBytes),
  )
  const leads = findLeads({ request, task, ranking, offering }, searched, freeBytes - guidance.bytes, graph)
  const hasTestElsewhere = tests.testFiles.some(({ path }) => !scope.offers(path) || scope.skippedLines.has(path))
  const diagnostics = [
    ...removedButUsed(affected),
    ...(await answerIncomplete(task, impact, searched, budget.maxItems, snapshot, graph)),
    ...changesNotShown(task, offering.offers, items, graph),
    ...unlistedMatches(found.hits),
    ...(await betterQuestion(request.query, snapshot, graph)),
    ...task.diagnostics,
    ...(await mayBeDone(bead, found, snapshot, graph)),
    ...ledgerDiagnostics(graph.ledger, settings, request.bead !== undefined),
    ...coverageDiagnostics({ matches, offering, bundle, hasCommand: commands.length > 0, hasTestElsewhere }),
    ...tests.diagnostics,
    ...evidence.diagnostics,
    ...claimNotices(found, bead, [...changes.files, ...tests.sourcePaths.slice(0, 1)]),
    ...offer.diagnostics,
    ...malformedFiles(items, found.corpus, graph),
    ...skippedRepositories(snapshot),
    ...workspaceDiagnostics(snapshot),
    ...changedWhileRead(items, snapshot),
  ]

  const suppressions = inRankOrder(evidence.suppressed)
  const outcome = {
    affected,
    request,
    now,
    domain,
    budget,
    task,
    found,
    bundle,
    leads,
    suppressions,
    commands,
    guidance,
    diagnostics,
  }
  const why =
    request.why === undefined
      ? undefined
      : explainPath(request.why, { ...outcome, offering }, ranking, searched, graph, root)
  return publish(
    shapePreview({ ...outcome, why, workspaceId: await workspaceId }, snapshot, graph),
    root,
    graph,
    changes.edits,
  )
}
