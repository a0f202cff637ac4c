import { contains } from '../../base/lines.js'
import { compareText, fileNameOf } from '../../base/paths.js'
import type { BeadStatus } from '../../beads/ledger.js'
import type { FreshnessStatus } from '../../evidence/catalog.js'
import type { Definition } from '../../languages/definition.js'
import { roleOf } from '../../languages/roles.js'
import type { RedactionStatus } from '../../privacy/redact.js'
import { type EdgeType, isBeadUnit, keyOf, type Link, type Unit } from '../edges.js'
import { type NodeType, nodeTypeOf } from '../nodes.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import type { Reach } from './reach.js'

export interface GraphNode {
  type: NodeType
  title: string
  /** Absent for a command. */
  source_path?: string
  line_start?: number
  line_end?: number
  bead_id?: string
  bead_actionability_status?: BeadStatus
  freshness_status?: FreshnessStatus
  redaction_status?: RedactionStatus
  sensitive_class?: string
}

/** A node where it stands in the graph. */
export interface Vertex {
  node: GraphNode
  /** The path or bead id that its id is made from. */
  key: string
  parent: Vertex | undefined
  /** Its position among all nodes. Until these are in order, any number of its own. */
  place: number
}

export interface GraphEdge {
  from: Vertex
  to: Vertex
  type: EdgeType
  commits: number | undefined
  dependency: string | undefined
}

/** A unit's own node, then one for each of its definitions. It holds on to nothing else of the file. */
interface Tree {
  root: Vertex
  vertices: Vertex[]
  /** Those that are code, by `spotOf`. */
  bySpot: Map<number, Vertex>
  isSource: boolean
  command: string | undefined
}

/** Gives the nodes of a reach and edges in a fixed order. */
export async function assemble(
  { opened, links }: Reach,
  graph: WorkspaceGraph,
  /** The command that runs the tests of a file. */
  commandFor: (path: string) => string | undefined,
): Promise<{ vertices: Vertex[]; edges: GraphEdge[] }> {
  const trees = new Map<Unit, Tree>()
  const edges: GraphEdge[] = []
  let places = 0
  for await (const [from, found] of links) {
    for (const unit of new Set([from, ...found.map(({ to }) => to)])) {
      if (trees.has(unit)) continue
      const tree = await treeOf(unit, graph, commandFor)
      for (const vertex of tree.vertices) vertex.place = places++
      trees.set(unit, tree)
    }
    for (const each of inOrderOnce(edgesOf(trees.get(from) as Tree, found, trees))) edges.push(each)
  }
  const ends = new Set(opened.size < trees.size ? edges.flatMap(({ from, to }) => [from, to]) : [])
  const vertices: Vertex[] = []
  const commands = new Map<string, Vertex>()
  for (const unit of [...trees.keys()].sort()) {
    const tree = trees.get(unit) as Tree
    for (const vertex of opened.has(unit) ? tree.vertices : onTheWayTo(ends, tree)) {
      vertex.place = vertices.push(vertex) - 1
      if (vertex.parent) edges.push(edge(vertex.parent, vertex, 'contains'))
    }
    const { command: title, root } = tree
    if (title === undefined) continue
    const from = commands.get(title) ?? vertexOf({ type: 'validation_command', title }, root.key)
    commands.set(title, from)
    edges.push(edge(from, root, 'tests'))
  }
  for (const vertex of commands.values()) vertex.place = vertices.push(vertex) - 1
  return { vertices, edges: inOrderOnce(edges) }
}

const vertexOf = (node: GraphNode, key: string, parent?: Vertex): Vertex => ({ node, key, parent, place: 0 })

function edge(from: Vertex, to: Vertex, type: EdgeType, link?: Link): GraphEdge {
  return { from, to, type, commits: link?.commits, dependency: link?.dependency }
}

/** What tells a file's definitions apart, even once it has been read again. Those on one line differ in depth. */
const spotOf = ({ firstLine, parents }: Definition): number => firstLine * 128 + parents.length

async function treeOf(
  unit: Unit,
  graph: WorkspaceGraph,
  commandFor: (path: string) => string | undefined,
): Promise<Tree> {
  const key = keyOf(unit)
  const isBead = isBeadUnit(unit)
  const root = vertexOf(isBead ? beadNode(key, graph) : await fileNode(key, graph), key)
  const outline = isBead || root.node.type === 'evidence_artifact' ? [] : graph.facts(key).parsedOutline()
  const vertices = [root]
  const bySpot = new Map<number, Vertex>()
  const open: Array<{ definition: Definition; vertex: Vertex }> = []
  for (const definition of outline) {
    while (open.length > 0 && !encloses(open.at(-1)?.definition as Definition, definition)) open.pop()
    const { name: title, firstLine: line_start, lastLine: line_end } = definition
    const node = { type: nodeTypeOf(definition), title, source_path: key, line_start, line_end }
    const vertex = vertexOf(node, key, open.at(-1)?.vertex ?? root)
    open.push({ definition, vertex })
    vertices.push(vertex)
    if (definition.kind !== 'section') bySpot.set(spotOf(definition), vertex)
  }
  return { root, vertices, bySpot, isSource: roleOf(key) === 'source', command: isBead ? undefined : commandFor(key) }
}

/** A section's lines end at the next heading of any level, so sections nest by their level alone. */
const encloses = (outer: Definition, inner: Definition): boolean =>
  outer.parents.length < inner.parents.length && (outer.kind === 'section' || contains(outer, inner))

async function fileNode(path: string, graph: WorkspaceGraph): Promise<GraphNode> {
  const named = (type: NodeType): GraphNode => ({
    type,
    title: fileNameOf(path),
    source_path: path,
  })
  const withholding = graph.withholding(path)
  if (withholding)
    return {
      ...named('file_region'),
      redaction_status: withholding.status,
      sensitive_class: withholding.sensitiveClass,
    }
  if (!graph.evidence.isEvidence(path)) return named(graph.isProviderSurface(path) ? 'provider_surface' : 'file_region')
  const [evidence] = await graph.evidence.assess([path])
  return { ...named('evidence_artifact'), freshness_status: evidence?.status }
}

function beadNode(id: string, { ledger }: WorkspaceGraph): GraphNode {
  const bead = ledger.get(id)
  return {
    type: 'bead',
    title: bead?.title ?? '',
    source_path: ledger.path,
    bead_id: id,
    bead_actionability_status: bead && ledger.actionability(bead).status,
  }
}

function edgesOf(start: Tree, links: Link[], trees: Map<Unit, Tree>): GraphEdge[] {
  if (links.length === 0) return []
  /** The innermost definition that holds each line. */
  const byLine: Vertex[] = []
  for (const vertex of start.vertices) {
    const { line_start = 1, line_end = 0 } = vertex.node
    while (byLine.length <= line_end) byLine.push(start.root)
    byLine.fill(vertex, line_start, line_end + 1)
  }
  return links.flatMap((link) => {
    const { type, line, definition } = link
    const end = trees.get(link.to) as Tree
    const from = (line && byLine[line]) || start.root
    const to = (definition && end.bySpot.get(spotOf(definition))) || end.root
    // A definition spells its own name, and what a file or class holds is already told by `contains`.
    const isInward = start === end && (from === start.root || to === end.root || to.parent === from)
    if (from === to || isInward) return []
    // Inline tests keep their helpers beside them, in a module of their own.
    const isHelper = to.parent === from.parent && from.parent !== start.root
    const isCheck = type === 'references' && from.node.type === 'test_case' && end.isSource && !isHelper
    return edge(from, to, isCheck ? 'tests' : type, link)
  })
}

/** The unit's own node, those of its definitions that are in `ends`, and what encloses them. */
function onTheWayTo(ends: Set<Vertex>, { root, vertices }: Tree): Vertex[] {
  const kept = new Set([root])
  for (const end of vertices.filter((vertex) => ends.has(vertex))) {
    for (let vertex = end; !kept.has(vertex); vertex = vertex.parent ?? root) kept.add(vertex)
  }
  return vertices.filter((vertex) => kept.has(vertex))
}

const compareEdges = (a: GraphEdge, b: GraphEdge): number =>
  a.from.place - b.from.place ||
  a.to.place - b.to.place ||
  compareText(a.type, b.type) ||
  compareText(a.dependency ?? '', b.dependency ?? '')

const inOrderOnce = (edges: GraphEdge[]): GraphEdge[] =>
  edges.sort(compareEdges).filter((each, at) => at === 0 || compareEdges(each, edges[at - 1] as GraphEdge) !== 0)
