import { beadItem } from '../bundle/bead-items.js'
import { account, offeredFiles, pack } from '../bundle/bundle.js'
import { unlistedChanges, unreadableDiagnostics, whyBarred } from '../bundle/exclusions.js'
import { memoize, sum } from '../collections.js'
import { openGraph } from '../graph/open-graph.js'
import { GUIDANCE_SHARE, offerGuidance } from '../guidance/offer.js'
import { resolveDomain } from '../guidance/scope.js'
import type { Preview } from '../output/schemas/preview.js'
import { claimNotices, findBeadLeads } from '../rank/beads.js'
import { type RankedFile, rankFiles } from '../rank/files.js'
import { rankSpans } from '../rank/spans.js'
import { suggestCommands } from '../runners/suggest.js'
import { openFiles } from '../search/close-look.js'
import { search } from '../search/search.js'
import { type PreviewRequest, resolveNow } from '../task/request.js'
import { readTask } from '../task/task.js'
import { isListed } from '../workspace/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { findCandidates } from './candidates.js'
import { coverageDiagnostics } from './coverage.js'
import { citedEvidence, matchedEvidence, sortEvidence } from './evidence.js'
import { changedWhileRead, workspaceDiagnostics } from './health.js'
import { publish } from './publish.js'
import { shapePreview } from './shape.js'
import { TestChoice } from './test-choice.js'
import { explainPath } from './why.js'

const MAX_RELATED_BEADS = 8
const MAX_PATHS_FOR_RULES = 50

/** Answers a checked request. The result is redacted and ready to leave the program. */
export async function buildPreview(request: PreviewRequest, snapshot: Snapshot): Promise<Preview> {
  const { settings, root } = snapshot
  const now = resolveNow(request.now)
  const budget = { maxItems: request.maxItems ?? settings.maxItems, maxBytes: request.maxBytes ?? settings.maxBytes }
  const domain = resolveDomain(request.scope)
  // This walks all of history, so it waits until the log, which is needed sooner, is done with the core.
  const workspaceId = snapshot.history().then(snapshot.workspaceId)
  const graph = openGraph(snapshot, now)

  const task = await readTask(request, snapshot, graph)
  const { bead, failing, changes } = task
  const searched = await search(task.facets, snapshot, graph)
  const { found, matches } = searched
  const candidates = findCandidates(searched, graph, { room: budget.maxItems })
  const ranking = rankFiles(candidates.features, candidates.files)

  const ranked = ranking.files.filter(({ role }) => role !== 'evidence')
  const files = ranked.filter((file) => !whyBarred(file, found))
  const bestScore = Math.max(1, files[0]?.score ?? 0)
  const tests = new TestChoice(searched, graph, ranking, files)
  const beads = findBeadLeads(searched, bead, changes.files)
    .slice(0, MAX_RELATED_BEADS)
    .map((lead) => beadItem(lead, graph.ledger, bestScore))
  const linesOf = memoize((file: RankedFile) => rankSpans(file, searched))
  const { testFiles } = tests
  const material = { search: searched, ranked, files, testFiles, linesOf, beads, requestedBead: bead && beads[0] }

  const about = [...task.facets.map(({ body }) => body), ...changes.paths.slice(0, MAX_PATHS_FOR_RULES)].join('\n')
  const offer = await offerGuidance(snapshot, { task: about, domain, session: request.session })
  const guidanceRoom = Math.floor(GUIDANCE_SHARE * budget.maxBytes)
  const likelyPaths = [...offeredFiles(material, budget), ...testFiles].map(({ path }) => path)
  const room = { ...budget, maxBytes: budget.maxBytes - offer.forPaths(likelyPaths, guidanceRoom).bytes }

  // A draft says which evidence the bundle cites.
  const matched = matchedEvidence(matches, ranking, graph, bestScore)
  const draft = pack(material, room)
  const { current } = await sortEvidence([...matched, ...citedEvidence(draft, graph, bestScore)], graph)
  const selection = pack(material, room, current, draft)
  const evidence = await sortEvidence([...matched, ...citedEvidence(selection, graph, bestScore)], graph)
  const bundle = account(material, selection, budget, evidence)
  const { items, runs } = bundle
  openFiles(changes.files, found, graph)
  bundle.exclusions.push(...unlistedChanges(changes.files, bundle, found))

  const sourcePaths = files.flatMap(({ role, path }) => (role === 'source' ? path : [])).slice(0, 3)
  const context = { files: graph.files, wrappers: settings.commandWrappers, failing, sourcePaths }
  const commands = items.length === 0 && !failing ? [] : suggestCommands(tests.targets(runs), context)
  const guidance = offer.forPaths(
    items.filter((item) => !item.bead).map(({ path }) => path),
    Math.min(guidanceRoom, budget.maxBytes - sum(items, (item) => item.bytes)),
  )
  const diagnostics = [
    ...task.diagnostics,
    // Beads that were listed on purpose are no fault until one is asked for.
    ...(request.bead || !isListed(settings, graph.ledger.path) ? graph.ledger.diagnostics : []),
    ...unreadableDiagnostics(ranked),
    ...coverageDiagnostics({ matches, files, items, runs, commands, hadCandidates: files.length + beads.length > 0 }),
    ...tests.diagnostics,
    ...evidence.diagnostics,
    ...claimNotices(found, bead, [...changes.files, ...sourcePaths.slice(0, 1)]),
    ...offer.diagnostics,
    ...workspaceDiagnostics(snapshot),
    ...changedWhileRead(items, snapshot),
  ]
  const why = request.why === undefined ? undefined : explainPath(request.why, bundle, ranking, found, graph, root)
  const outcome = { request, now, domain, budget, task, found, bundle, commands, guidance, diagnostics, why }
  return publish(shapePreview({ ...outcome, workspaceId: await workspaceId }, snapshot, graph), root)
}
