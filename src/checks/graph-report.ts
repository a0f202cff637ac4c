import { addTo } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { CtxError, tooLarge } from '../base/errors.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { History } from '../graph/co-change.js'
import { beadUnit, EDGE_TYPES, fileUnit, type Progress, type Unit } from '../graph/edges.js'
import { NODE_TYPES, nodeId } from '../graph/nodes.js'
import { assemble, type Vertex } from '../graph/whole/assemble.js'
import { isLive, Linker } from '../graph/whole/linker.js'
import { reachAll, reachAround } from '../graph/whole/reach.js'
import { openGraph, type WorkspaceGraph } from '../graph/workspace-graph.js'
import { isCode, roleOf } from '../languages/roles.js'
import { cut, publishReport, withoutLocalPaths } from '../output/report.js'
import { workspaceDiagnostics } from '../preview/health.js'
import { maskSecrets } from '../privacy/redact.js'
import { suggestCommands } from '../runners/suggest.js'
import type { GraphReport, ReportedNode } from '../schemas/graph.js'
import { formatTime, resolveNow } from '../task/request.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'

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
const TEXTS_PER_REDACTION = 2000

/** The graph, or a part of it, redacted and ready to leave the program. */
export async function buildGraphReport(snapshot: Snapshot, options: GraphOptions): Promise<GraphReport> {
  const { around, depth = 1, onProgress = () => {} } = options
  if (around === undefined && options.depth !== undefined)
    throw new CtxError('bad_usage', '--depth needs a place to start from. Name a path or a bead, or leave it out.')
  const { root, settings } = snapshot
  const now = resolveNow(options.now)
  const graph = openGraph(snapshot, now)
  const linker = new Linker(
    graph,
    new History(await snapshot.history(), graph.ledger),
    settings.expectedInputs,
    onProgress,
  )
  const start = around === undefined ? undefined : findStart(around, linker, snapshot)
  const reach = start ? await reachAround(start.units, depth, linker) : reachAll(linker)
  const { vertices, edges } = await assemble(reach, graph, (path) => commandFor(path, graph, snapshot))

  const diagnostics = [...workspaceDiagnostics(snapshot), ...graph.ledger.diagnostics, ...unreadFiles(vertices, linker)]
  const head = await publishReport(
    { around: start ? { target: start.name, depth } : null, diagnostics: diagnostics.slice(0, MAX_DIAGNOSTICS) },
    root,
  )
  const texts = new Set<string>()
  for (const { key, node } of vertices)
    texts
      .add(key)
      .add(node.title)
      .add(node.source_path ?? key)
  for (const { dependency } of edges) if (dependency) texts.add(dependency)
  const safe = await redactor([...texts], onProgress)
  const nodes = publishNodes(vertices, safe, root)
  const idOf = ({ place }: Vertex): string => (nodes[place] as ReportedNode).id
  return {
    schema: 'ctx.graph.v1',
    generated_at_utc: formatTime(now),
    around: head.around,
    node_counts: countByType(NODE_TYPES, nodes),
    edge_counts: countByType(EDGE_TYPES, edges),
    diagnostics: head.diagnostics,
    nodes,
    edges: edges.map(({ from, to, type, commits, dependency }) => {
      const edge = { from: idOf(from), to: idOf(to), type }
      if (commits) return { ...edge, commits }
      return dependency ? { ...edge, dependency: cut(safe(dependency), MAX_TITLE_CHARACTERS) } : edge
    }),
  }
}

/** The narrowest command that runs all the tests of a file. */
function commandFor(path: string, graph: WorkspaceGraph, { files, settings }: Snapshot): string | undefined {
  if (!isCode(roleOf(path)) || graph.facts(path).tests().length === 0) return undefined
  const context = { files, wrappers: settings.commandWrappers, sourcePaths: [] }
  return suggestCommands([{ path, tests: [] }], context).find(({ paths }) => paths.includes(path))?.command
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
  const fault = exists
    ? 'is ignored, excluded or otherwise not an input'
    : found.bead
      ? 'is a deleted bead'
      : 'is neither a file, a folder nor a bead here'
  throw new CtxError('target_not_found', `"${typed}" ${fault}. Name another, or none for the whole graph.${closest}`)
}

function unreadFiles(vertices: Vertex[], linker: Linker): Diagnostic[] {
  return vertices.flatMap(({ node: { type, source_path = '' } }) => {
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

/** Redacts the texts, and gives a function from each to its safe form. */
async function redactor(texts: string[], progress: Progress): Promise<(text: string) => string> {
  const masked = new Map<string, string>()
  for (let start = 0; start < texts.length; start += TEXTS_PER_REDACTION) {
    progress('Redacting', start, texts.length)
    const some = texts.slice(start, start + TEXTS_PER_REDACTION)
    for (const [at, safe] of some.map((text) => maskSecrets(text)).entries())
      if (safe !== some[at]) masked.set(some[at] as string, safe)
  }
  return (text) => masked.get(text) ?? text
}

/** Ids are made unique last, since masking can make two alike, as can two definitions on one line. */
function publishNodes(vertices: Vertex[], safe: (text: string) => string, root: string): ReportedNode[] {
  const uses = new Map<string, number>()
  return vertices.map(({ node, key }) => {
    const { type, title, source_path, line_start, bead_id } = node
    const plain = nodeId(type, safe(key), line_start)
    let id = plain
    while (uses.has(id)) {
      addTo(uses, plain, 1)
      id = `${plain}#${uses.get(plain)}`
    }
    uses.set(id, 1)
    const published: ReportedNode = { id, ...node }
    published.title =
      type === 'validation_command' ? safe(title) : cut(withoutLocalPaths(safe(title), root), MAX_TITLE_CHARACTERS)
    if (source_path) published.source_path = safe(source_path)
    if (bead_id) published.bead_id = safe(bead_id)
    if (safe(key) !== key || safe(title) !== title) published.redaction_status ??= 'redacted'
    return published
  })
}

function countByType<T extends string>(types: readonly T[], entries: Array<{ type: T }>): Record<T, number> {
  const counts = Object.fromEntries(types.map((type) => [type, 0])) as Record<T, number>
  for (const { type } of entries) counts[type]++
  return counts
}
