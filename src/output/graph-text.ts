import Table from 'cli-table3'
import { addTo } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { GraphReport, ReportedEdge, ReportedNode } from '../schemas/checks.js'
import { cut } from './report.js'
import { joinLines, type Paint, printable, problemLines, section, wrap } from './terminal.js'

const LISTED = 10

/** A summary for a person: how much there is of each kind, and which files and beads have the most edges to others. */
export function renderGraphText(report: GraphReport, paint: Paint): string {
  const { around, nodes, edges, diagnostics } = report
  const counted = (counts: Record<string, number>): string[] =>
    columns(Object.entries(counts).flatMap(([type, count]) => (count > 0 ? [[String(count).padStart(6), type]] : [])))
  return joinLines([
    `ctx graph: ${plural(nodes.length, 'node')}, ${plural(edges.length, 'edge')}`,
    ...(around ? wrap(`within ${plural(around.depth, 'link')} of ${around.target}`, 2, 0) : []),
    ...section(paint, 'Nodes', counted(report.node_counts)),
    ...section(paint, 'Edges', counted(report.edge_counts)),
    ...section(paint, 'Most connected', mostConnected(report, paint)),
    ...section(paint, 'Notes', problemLines(diagnostics.slice(0, LISTED))),
    '',
    paint.dim('For the graph itself, add --format json, dot or mermaid.'),
  ])
}

function mostConnected({ nodes, edges, around }: GraphReport, paint: Paint): string[] {
  const owners = new Map(nodes.map(({ id, bead_id, source_path }) => [id, bead_id ?? source_path]))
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

const NO_BORDERS = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
)

/** Rows in aligned columns, indented and without borders. The cells must already be printable. */
export function columns(rows: string[][]): string[] {
  const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 0 }
  const table = new Table({ chars: { ...NO_BORDERS, left: '  ', middle: '  ' }, style })
  table.push(...rows)
  return (table.toString().match(/.+/g) ?? []).map((line) => line.trimEnd())
}

const MAX_COMMAND_CHARACTERS = 100
/** An underscore inside a word is plain. At a word's edge it would start Markdown emphasis. */
const NOT_PLAIN = /[^\p{L}\p{N} ./,=_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu

/** Graphviz's name for each type's shape, and the brackets that give the like in Mermaid. */
const SHAPES: Record<ReportedNode['type'], [dot: string, open: string, close: string]> = {
  file_region: ['box', '[', ']'],
  code_symbol: ['ellipse', '([', '])'],
  test_case: ['hexagon', '{{', '}}'],
  doc_section: ['note', '>', ']'],
  evidence_artifact: ['cylinder', '[(', ')]'],
  bead: ['octagon', '(', ')'],
  provider_surface: ['component', '[[', ']]'],
  validation_command: ['parallelogram', '[/', '/]'],
}

/** The graph for Graphviz. Nodes are numbered, so workspace text appears only inside quoted labels. */
export function renderDot({ nodes, edges }: GraphReport): string {
  const nameOf = numbering(nodes)
  // Graphviz reads escapes such as \N and entities such as &lt; inside quotes too.
  const quote = (text: string): string => `"${printable(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;')}"`
  const styleOf = ({ type }: ReportedEdge): string =>
    type === 'contains' ? ', color=gray' : type === 'changed_with' ? ', style=dashed, dir=none' : ''
  return joinLines([
    '// ctx graph',
    'digraph ctx {',
    '  rankdir=LR;',
    ...nodes.map((node) => `  ${nameOf(node.id)} [label=${quote(labelOf(node))}, shape=${SHAPES[node.type][0]}];`),
    ...edges.map(
      (edge) => `  ${nameOf(edge.from)} -> ${nameOf(edge.to)} [label=${quote(wordFor(edge))}${styleOf(edge)}];`,
    ),
    '}',
  ])
}

/** The graph as a Mermaid flowchart. */
export function renderMermaid({ nodes, edges }: GraphReport): string {
  const nameOf = numbering(nodes)
  // Labels may hold HTML, Markdown, icons and directives, so all but the plainest characters become entity codes.
  const quote = (text: string): string =>
    `"${printable(text).replace(NOT_PLAIN, (character) => `#${character.codePointAt(0)};`) || ' '}"`
  const arrowOf = ({ type }: ReportedEdge): string => (type === 'changed_with' ? '-.-' : '-->')
  return joinLines([
    '%% ctx graph',
    'flowchart LR',
    ...nodes.map((node) => `  ${nameOf(node.id)}${SHAPES[node.type][1]}${quote(labelOf(node))}${SHAPES[node.type][2]}`),
    ...edges.map((edge) => `  ${nameOf(edge.from)} ${arrowOf(edge)}|${quote(wordFor(edge))}| ${nameOf(edge.to)}`),
  ])
}

function numbering(nodes: ReportedNode[]): (id: string) => string {
  const places = new Map(nodes.map(({ id }, at) => [id, at]))
  return (id) => `n${places.get(id)}`
}

function labelOf(node: ReportedNode): string {
  const state = node.bead_actionability_status ?? node.freshness_status ?? node.redaction_status
  const place = node.line_start ? node.title : (node.source_path ?? cut(node.title, MAX_COMMAND_CHARACTERS))
  const name = node.bead_id ? `${node.bead_id} ${node.title}` : place
  return state ? `${name} (${state})` : name
}

const wordFor = ({ type, dependency }: ReportedEdge): string => (dependency ? `${type} (${dependency})` : type)
