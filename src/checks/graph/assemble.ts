import { contains } from '../../base/lines.js'
import { compareText, fileNameOf } from '../../base/paths.js'
import { detached } from '../../base/words.js'
import type { Bead } from '../../beads/bead.js'
import type { Ledger } from '../../beads/ledger.js'
import { nodeTypeOf } from '../../graph/nodes.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import type { Definition } from '../../languages/definition.js'
import { isCode, roleOf } from '../../languages/roles.js'
import { suggestCommands } from '../../runners/suggest.js'
import type { ReportedEdge, ReportedNode } from '../../schemas/checks.js'
import { isBeadUnit, keyOf, type Link, type Reach, type Unit } from './linker.js'

/** A node where it stands in the graph. */
interface Vertex {
  /** Until it is published, its `id` is the path or bead id that the real one is made from. */
  node: ReportedNode
  parent: Vertex | undefined
  /** Its position among all nodes. Until these are in order, any number of its own. */
  place: number
}

type Edge = Omit<ReportedEdge, 'from' | 'to'> & { from: Vertex; to: Vertex }

/** A unit's own node, then one for each of its definitions. It holds on to nothing else of the file. */
interface Tree {
  root: Vertex
  vertices: Vertex[]
  /** Those that are code, by `spotOf`. */
  bySpot: Map<number, Vertex>
  /** The narrowest command that runs all its tests. */
  command: string | undefined
}

/** Gives the nodes and edges of a reach in a fixed order. */
export async function assemble(
  { opened, links }: Reach,
  graph: WorkspaceGraph,
  wrappers: Record<string, string>,
): Promise<{ nodes: ReportedNode[]; edges: Edge[] }> {
  const trees = new Map<Unit, Tree>()
  const edges: Edge[] = []
  let places = 0
  for await (const [from, found] of links) {
    for (const unit of new Set([from, ...found.map(({ to }) => to)])) {
      if (trees.has(unit)) continue
      const tree = await treeOf(unit, graph, wrappers)
      for (const vertex of tree.vertices) vertex.place = places++
      trees.set(unit, tree)
    }
    for (const each of inOrderOnce(edgesOf(trees.get(from) as Tree, found, trees))) edges.push(each)
  }

  const ends = new Set(opened.size < trees.size ? edges.flatMap(({ from, to }) => [from, to]) : [])
  const nodes: ReportedNode[] = []
  const commands = new Map<string, Vertex>()
  for (const unit of [...trees.keys()].sort()) {
    const tree = trees.get(unit) as Tree
    for (const vertex of opened.has(unit) ? tree.vertices : onTheWayTo(ends, tree)) {
      vertex.place = nodes.push(vertex.node) - 1
      if (vertex.parent) edges.push({ from: vertex.parent, to: vertex, type: 'contains' })
    }
    const { command: title, root } = tree
    if (title === undefined) continue
    const from = commands.get(title) ?? vertexOf({ id: root.node.id, type: 'validation_command', title })
    commands.set(title, from)
    edges.push({ from, to: root, type: 'tests' })
  }
  for (const vertex of commands.values()) vertex.place = nodes.push(vertex.node) - 1
  return { nodes, edges: inOrderOnce(edges) }
}

const vertexOf = (node: ReportedNode, parent?: Vertex): Vertex => ({ node, parent, place: 0 })

/** What tells a file's definitions apart, even once it has been read again. Those on one line differ in depth. */
const spotOf = ({ firstLine, parents }: Definition): number => firstLine * 128 + parents.length

async function treeOf(unit: Unit, graph: WorkspaceGraph, wrappers: Record<string, string>): Promise<Tree> {
  const key = keyOf(unit)
  const isBead = isBeadUnit(unit)
  const root = vertexOf(isBead ? beadNode(key, graph.ledger) : await fileNode(key, graph))
  const outline = isBead || root.node.type === 'evidence_artifact' ? [] : graph.facts(key).parsedOutline()
  const vertices = [root]
  const bySpot = new Map<number, Vertex>()
  const open: Array<{ definition: Definition; vertex: Vertex }> = []
  for (const definition of outline) {
    while (open.length > 0 && !encloses(open.at(-1)?.definition as Definition, definition)) open.pop()
    const { name, firstLine: line_start, lastLine: line_end } = definition
    const type = nodeTypeOf(definition)
    const node = { id: key, type, title: detached(name), source_path: key, line_start, line_end }
    const vertex = vertexOf(node, open.at(-1)?.vertex ?? root)
    open.push({ definition, vertex })
    vertices.push(vertex)
    if (definition.kind !== 'section') bySpot.set(spotOf(definition), vertex)
  }
  const hasTests = !isBead && isCode(roleOf(key)) && graph.facts(key).tests().length > 0
  const context = { files: graph.files, wrappers, sourcePaths: [] }
  const commands = hasTests ? suggestCommands([{ path: key, tests: [] }], context) : []
  return { root, vertices, bySpot, command: commands.find(({ paths }) => paths.includes(key))?.command }
}

/** A section's lines end at the next heading of any level, so sections nest by their level alone. */
const encloses = (outer: Definition, inner: Definition): boolean =>
  outer.parents.length < inner.parents.length && (outer.kind === 'section' || contains(outer, inner))

async function fileNode(path: string, graph: WorkspaceGraph): Promise<ReportedNode> {
  const node: ReportedNode = { id: path, type: 'file_region', title: fileNameOf(path), source_path: path }
  const withheld = graph.withholding(path)
  if (withheld) return { ...node, redaction_status: withheld.status, sensitive_class: withheld.sensitiveClass }
  if (!graph.evidence.isEvidence(path))
    return graph.isProviderSurface(path) ? { ...node, type: 'provider_surface' } : node
  const [evidence] = await graph.evidence.assess([path])
  return { ...node, type: 'evidence_artifact', freshness_status: evidence?.status }
}

function beadNode(id: string, ledger: Ledger): ReportedNode {
  const bead = ledger.get(id) as Bead
  const bead_actionability_status = ledger.actionability(bead).status
  return { id, type: 'bead', title: bead.title, source_path: ledger.path, bead_id: id, bead_actionability_status }
}

function edgesOf(start: Tree, links: Link[], trees: Map<Unit, Tree>): Edge[] {
  if (links.length === 0) return []
  /** The innermost definition that holds each line. */
  const byLine: Vertex[] = []
  for (const vertex of start.vertices) {
    const { line_start = 1, line_end = 0 } = vertex.node
    while (byLine.length <= line_end) byLine.push(start.root)
    byLine.fill(vertex, line_start, line_end + 1)
  }
  return links.flatMap((link) => {
    const { type, line, definition, commits, dependency } = link
    const end = trees.get(link.to) as Tree
    const from = (line && byLine[line]) || start.root
    const to = (definition && end.bySpot.get(spotOf(definition))) || end.root
    // A definition contains its own name, and `contains` already links a file or class to what it holds.
    const isInward = start === end && (from === start.root || to === end.root || to.parent === from)
    if (from === to || isInward) return []
    // Inline tests keep their helpers beside them, in a module of their own.
    const isHelper = to.parent === from.parent && from.parent !== start.root
    const isCheck =
      type === 'references' && from.node.type === 'test_case' && !isHelper && roleOf(to.node.id) === 'source'
    return { from, to, type: isCheck ? 'tests' : type, commits, dependency }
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

const compareEdges = (a: Edge, b: Edge): number =>
  a.from.place - b.from.place ||
  a.to.place - b.to.place ||
  compareText(a.type, b.type) ||
  compareText(a.dependency ?? '', b.dependency ?? '')

const inOrderOnce = (edges: Edge[]): Edge[] =>
  edges.sort(compareEdges).filter((each, at) => at === 0 || compareEdges(each, edges[at - 1] as Edge) !== 0)
