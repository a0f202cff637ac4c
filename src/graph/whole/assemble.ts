import type { BeadStatus } from '../../beads/ledger.js'
import { unique } from '../../collections.js'
import type { FreshnessStatus } from '../../evidence/catalog.js'
import type { Definition } from '../../languages/definition.js'
import { roleOf } from '../../languages/roles.js'
import { contains } from '../../lines.js'
import { compareText, fileNameOf } from '../../paths.js'
import type { RedactionStatus } from '../../privacy/redact.js'
import { type EdgeType, isBeadUnit, keyOf, type Link, type Progress, type Unit } from '../edges.js'
import { type NodeType, nodeId, nodeTypeOf } from '../nodes.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import type { Reach } from './reach.js'

export interface GraphNode {
  id: string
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

export interface GraphEdge {
  from: GraphNode
  to: GraphNode
  type: EdgeType
  commits?: number
  dependency?: string
}

/** A unit's own node, then one for each of its definitions. */
interface Tree {
  root: GraphNode
  nodes: GraphNode[]
  parents: Map<GraphNode, GraphNode>
  /** The innermost node that holds each line. */
  byLine: GraphNode[]
  byDefinition: Map<Definition, GraphNode>
}

/** Gives the nodes of a reach and edges in a fixed order. Ids may still repeat. */
export async function assemble(
  { opened, links }: Reach,
  graph: WorkspaceGraph,
  /** The command that runs the tests of a file. */
  commandFor: (path: string) => string | undefined,
  progress: Progress,
): Promise<{ nodes: GraphNode[]; edges: GraphEdge[] }> {
  const units = unique([...opened, ...links.flatMap(({ from, to }) => [from, to])]).sort()
  const entered = new Set(
    links.flatMap(({ from, to, line, definition }) => [line ? from : [], definition ? to : []].flat()),
  )
  const trees = new Map<Unit, Tree>()
  for (const [at, unit] of units.entries()) {
    progress('Outlining', at, units.length)
    trees.set(unit, await treeOf(unit, graph, opened.has(unit) || entered.has(unit)))
  }
  const linked = links.flatMap((link) => edgeOf(link, trees) ?? [])
  const ends = new Set(linked.flatMap(({ from, to }) => [from, to]))
  const nodes: GraphNode[] = []
  const edges: GraphEdge[] = []
  const commands = new Map<string, GraphNode>()
  for (const [at, [unit, tree]] of [...trees].entries()) {
    progress('Finding commands', at, units.length)
    for (const node of opened.has(unit) ? tree.nodes : onTheWayTo(ends, tree)) {
      nodes.push(node)
      const parent = tree.parents.get(node)
      if (parent) edges.push({ from: parent, to: node, type: 'contains' })
    }
    const title = isBeadUnit(unit) ? undefined : commandFor(keyOf(unit))
    if (title === undefined) continue
    const from = commands.get(title) ?? {
      id: nodeId('validation_command', keyOf(unit)),
      type: 'validation_command',
      title,
    }
    commands.set(title, from)
    edges.push({ from, to: tree.root, type: 'tests' })
  }
  const all = nodes.concat([...commands.values()])
  return { nodes: all, edges: inOrderOnce(edges.concat(linked), all) }
}

async function treeOf(unit: Unit, graph: WorkspaceGraph, isOutlined: boolean): Promise<Tree> {
  const path = keyOf(unit)
  const root = isBeadUnit(unit) ? beadNode(path, graph) : await fileNode(path, graph)
  const hasText = isOutlined && root.type !== 'bead' && root.type !== 'evidence_artifact'
  const outline = hasText ? graph.facts(path).outline() : []
  const entries = outline.map((definition) => {
    const { name: title, firstLine: line_start, lastLine: line_end } = definition
    const type = nodeTypeOf(definition)
    const node: GraphNode = { id: nodeId(type, path, line_start), type, title, source_path: path, line_start, line_end }
    return { definition, node }
  })
  const parents = new Map<GraphNode, GraphNode>()
  const byLine: GraphNode[] = []
  const open: typeof entries = []
  for (const entry of entries) {
    const { definition, node } = entry
    while (open.length > 0 && !encloses(open.at(-1)?.definition as Definition, definition)) open.pop()
    parents.set(node, open.at(-1)?.node ?? root)
    open.push(entry)
    for (let line = definition.firstLine; line <= definition.lastLine; line++) byLine[line] = node
  }
  const byDefinition = new Map(entries.map(({ definition, node }) => [definition, node]))
  return { root, nodes: [root, ...entries.map(({ node }) => node)], parents, byLine, byDefinition }
}

/** A section's lines end at the next heading of any level, so sections nest by their level alone. */
const encloses = (outer: Definition, inner: Definition): boolean =>
  outer.parents.length < inner.parents.length && (outer.kind === 'section' || contains(outer, inner))

async function fileNode(path: string, graph: WorkspaceGraph): Promise<GraphNode> {
  const named = (type: NodeType): GraphNode => ({
    id: nodeId(type, path),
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
    id: nodeId('bead', id),
    type: 'bead',
    title: bead?.title ?? '',
    source_path: ledger.path,
    bead_id: id,
    bead_actionability_status: bead && ledger.actionability(bead).status,
  }
}

function edgeOf(
  { from: source, to: target, line, definition, ...rest }: Link,
  trees: Map<Unit, Tree>,
): GraphEdge | undefined {
  const [start, end] = [trees.get(source) as Tree, trees.get(target) as Tree]
  const from = (line && start.byLine[line]) || start.root
  const to = (definition && end.byDefinition.get(definition)) || end.root
  // A definition spells its own name, and what a file or class holds is already told by `contains`.
  const isInward = start === end && (from === start.root || to === end.root || end.parents.get(to) === from)
  if (from === to || isInward) return undefined
  // Inline tests keep their helpers beside them, in a module of their own.
  const isHelper = end.parents.get(to) === start.parents.get(from) && start.parents.get(from) !== start.root
  const isCheck =
    rest.type === 'references' && from.type === 'test_case' && roleOf(keyOf(target)) === 'source' && !isHelper
  return { from, to, ...rest, ...(isCheck && { type: 'tests' }) }
}

/** The unit's own node, those of its definitions that are in `ends`, and what encloses them. */
function onTheWayTo(ends: Set<GraphNode>, { root, nodes, parents }: Tree): GraphNode[] {
  const kept = new Set([root])
  for (const end of nodes.filter((node) => ends.has(node))) {
    for (let node = end; !kept.has(node); node = parents.get(node) ?? root) kept.add(node)
  }
  return nodes.filter((node) => kept.has(node))
}

function inOrderOnce(edges: GraphEdge[], nodes: GraphNode[]): GraphEdge[] {
  const places = new Map(nodes.map((node, at) => [node, at]))
  const keyed = edges.map((edge) => ({
    edge,
    ends: (places.get(edge.from) ?? 0) * nodes.length + (places.get(edge.to) ?? 0),
    kind: edge.dependency === undefined ? edge.type : `${edge.type} ${edge.dependency}`,
  }))
  keyed.sort((a, b) => a.ends - b.ends || compareText(a.kind, b.kind))
  return keyed
    .filter(({ ends, kind }, at) => ends !== keyed[at - 1]?.ends || kind !== keyed[at - 1]?.kind)
    .map(({ edge }) => edge)
}
