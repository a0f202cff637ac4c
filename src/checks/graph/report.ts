import { addTo, memoize } from '../../base/collections.js'
import type { Diagnostic } from '../../base/diagnostics.js'
import { CtxError, tooLarge } from '../../base/errors.js'
import { describeBytes, LIMITS } from '../../base/limits.js'
import { History } from '../../graph/co-change.js'
import { EDGE_TYPES, NODE_TYPES, nodeId } from '../../graph/nodes.js'
import { openGraph, openLiveGraph } from '../../graph/workspace-graph.js'
import { cut, publishReport, withoutLocalPaths } from '../../output/report.js'
import { workspaceDiagnostics } from '../../preview/health.js'
import { maskSecrets } from '../../privacy/redact.js'
import type { GraphReport, ReportedNode } from '../../schemas/checks.js'
import { formatTime, resolveNow } from '../../task/request.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { locateUserPath } from '../../workspace/user-paths.js'
import { countBy } from '../finding.js'
import { assemble } from './assemble.js'
import { beadUnit, fileUnit, isLive, Linker, type Progress, reachAll, reachAround, type Unit } from './linker.js'

export interface GraphOptions {
  /** A file, a folder or a bead's id. Without it, the graph is whole. */
  around?: string
  /** How many links to follow from there. The default is 1. */
  depth?: number
  now?: string | Date
  onProgress?: Progress
}

const MAX_TITLE_CHARACTERS = 160
const MAX_DIAGNOSTICS = 50

/** The graph, or a part of it, redacted and ready to leave the program. */
export async function buildGraphReport(snapshot: Snapshot, options: GraphOptions): Promise<GraphReport> {
  const { around, depth = 1, onProgress = () => {} } = options
  if (around === undefined && options.depth !== undefined)
    throw new CtxError('bad_usage', '--depth needs a place to start from. Name a path or a bead, or leave it out.')
  const { root, settings } = snapshot
  const now = resolveNow(options.now)
  const mayBeBead = around !== undefined && !snapshot.files.has(around) && !snapshot.files.isFolder(around)
  const graph = mayBeBead ? await openLiveGraph(snapshot, now) : openGraph(snapshot, now)
  const history = new History(await snapshot.history(), graph.ledger)
  const linker = new Linker(graph, history, settings.expectedInputs, onProgress)
  const start = around === undefined ? undefined : findStart(around, linker, snapshot)
  const reach = start ? reachAround(start.units, depth, linker) : reachAll(linker)
  const { nodes, edges } = await assemble(reach, graph, settings.commandWrappers)
  const diagnostics = [...workspaceDiagnostics(snapshot), ...graph.ledger.diagnostics, ...unreadFiles(nodes, linker)]
  publishNodes(nodes, root, onProgress)

  const head = {
    schema: 'ctx.graph.v1' as const,
    generated_at_utc: formatTime(now),
    around: start ? { target: start.name, depth } : null,
    node_counts: countBy(nodes, ({ type }) => type, NODE_TYPES),
    edge_counts: countBy(edges, ({ type }) => type, EDGE_TYPES),
    diagnostics: diagnostics.slice(0, MAX_DIAGNOSTICS),
  }
  const published = edges.map(({ from, to, type, commits, dependency }) => {
    const edge = { from: from.node.id, to: to.node.id, type }
    if (commits) return { ...edge, commits }
    return dependency ? { ...edge, dependency: cut(maskSecrets(dependency), MAX_TITLE_CHARACTERS) } : edge
  })
  return { ...publishReport(head, root), nodes, edges: published }
}

/** A path wins over a bead of the same name. */
function findStart(typed: string, linker: Linker, { files, root }: Snapshot): { name: string; units: Unit[] } {
  if (Buffer.byteLength(typed) > LIMITS.nameBytes) throw tooLarge('path', LIMITS.nameBytes)
  const { ledger, evidence } = linker.graph
  const { path, exists } = locateUserPath(typed, root, (reading) => files.has(reading))
  if (path === undefined)
    throw new CtxError('path_outside_root', 'The path lies outside the root. Give one inside it, or change --root.')
  const paths = (files.isFolder(path) ? files.under(path) : [path]).filter(linker.isFile)
  if (paths.length > 0 || (!exists && evidence.isEvidence(path)))
    return { name: path || '.', units: (paths.length > 0 ? paths : [path]).map(fileUnit) }
  const found = ledger.resolve(typed)
  if (found.bead && isLive(found.bead)) return { name: found.bead.id, units: [beadUnit(found.bead.id)] }
  const closest = found.bead || found.closest.length === 0 ? '' : ` Did you mean ${found.closest.join(', ')}?`
  const absence = found.bead ? 'is a deleted bead' : 'is neither a file, a folder nor a bead here'
  const fault = exists ? 'is ignored, excluded or otherwise not an input' : absence
  throw new CtxError('target_not_found', `"${typed}" ${fault}. Name another, or none for the whole graph.${closest}`)
}

function unreadFiles(nodes: ReportedNode[], linker: Linker): Diagnostic[] {
  return nodes.flatMap(({ type, source_path = '' }) => {
    const problem = type === 'file_region' ? linker.kindOf(source_path) : undefined
    if (problem !== 'too_large' && problem !== 'unreadable') return []
    const isLarge = problem === 'too_large'
    return {
      reason: 'semantic_graph_unreadable_inputs',
      source_path,
      message: `${source_path} is ${isLarge ? `over ${describeBytes(LIMITS.fileBytes)}` : problem}, so only its path is in the graph.`,
      action: isLarge ? 'Add it to "excludes" in the settings.' : 'Check its permissions.',
    }
  })
}

/**
 * Redacts the nodes in place, since a copy of a large graph would double the memory. Ids are made unique last, because
 * masking can make two alike, as can two definitions on one line.
 */
function publishNodes(nodes: ReportedNode[], root: string, progress: Progress): void {
  const safe = memoize((text: string) => maskSecrets(text))
  const uses = new Map<string, number>()
  for (const [at, node] of nodes.entries()) {
    progress('Redacting', at, nodes.length)
    const { id: key, type, title } = node
    const plain = nodeId(type, safe(key), node.line_start)
    node.id = plain
    while (uses.has(node.id)) {
      addTo(uses, plain, 1)
      node.id = `${plain}#${uses.get(plain)}`
    }
    uses.set(node.id, 1)
    node.title =
      type === 'validation_command' ? safe(title) : cut(withoutLocalPaths(safe(title), root), MAX_TITLE_CHARACTERS)
    node.source_path &&= safe(node.source_path)
    node.bead_id &&= safe(node.bead_id)
    if (safe(key) !== key || safe(title) !== title) node.redaction_status ??= 'redacted'
  }
}
