import { addTo, groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { GraphReport, ReportedNode } from '../schemas/graph.js'
import { columns, type Paint, printable, section, wrap } from './terminal.js'

const LISTED = 10

/** A summary for a person: how much there is of each kind, and which files and beads have the most edges to others. */
export function renderGraphText(report: GraphReport, paint: Paint): string {
  const { around, nodes, edges, diagnostics } = report
  const counted = (counts: Record<string, number>): string[] =>
    columns(Object.entries(counts).flatMap(([type, count]) => (count > 0 ? [[String(count).padStart(6), type]] : [])))
  const notes = [...groupBy(diagnostics.slice(0, LISTED), ({ action }) => action)].flatMap(([action, alike]) => [
    ...alike.flatMap(({ message }) => wrap(message, 2)),
    ...wrap(`Do: ${action}`, 6, 2),
  ])
  const lines = [
    `ctx graph: ${plural(nodes.length, 'node')}, ${plural(edges.length, 'edge')}`,
    ...(around ? wrap(`within ${plural(around.depth, 'link')} of ${around.target}`, 2, 0) : []),
    ...section(paint, 'Nodes', counted(report.node_counts)),
    ...section(paint, 'Edges', counted(report.edge_counts)),
    ...section(paint, 'Most connected', mostConnected(report, paint)),
    ...section(paint, 'Notes', notes),
    '',
    paint.dim('For the graph itself, add --format json, dot or mermaid.'),
  ]
  return `${lines.join('\n')}\n`
}

function mostConnected({ nodes, edges, around }: GraphReport, paint: Paint): string[] {
  const ownerOf = ({ bead_id, source_path }: ReportedNode): string | undefined => bead_id ?? source_path
  const owners = new Map(nodes.map((node) => [node.id, ownerOf(node)]))
  const totals = new Map<string, number>()
  for (const edge of edges) {
    const [from, to] = [owners.get(edge.from), owners.get(edge.to)]
    if (from === undefined || to === undefined || from === to) continue
    for (const owner of [from, to]) if (owner !== around?.target) addTo(totals, owner, 1)
  }
  return [...totals]
    .sort((a, b) => b[1] - a[1])
    .slice(0, LISTED)
    .map(([owner, count]) => `  ${String(count).padStart(6)}  ${paint.cyan(printable(owner))}`)
}
