import type { GraphReport, ReportedEdge, ReportedNode } from '../schemas/graph.js'
import { cut } from './report.js'
import { printable } from './terminal.js'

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
  return [
    '// ctx graph',
    'digraph ctx {',
    '  rankdir=LR;',
    ...nodes.map((node) => `  ${nameOf(node.id)} [label=${quote(labelOf(node))}, shape=${SHAPES[node.type][0]}];`),
    ...edges.map(
      (edge) => `  ${nameOf(edge.from)} -> ${nameOf(edge.to)} [label=${quote(wordFor(edge))}${styleOf(edge)}];`,
    ),
    '}\n',
  ].join('\n')
}

/** The graph as a Mermaid flowchart. */
export function renderMermaid({ nodes, edges }: GraphReport): string {
  const nameOf = numbering(nodes)
  // Labels may hold HTML, Markdown, icons and directives, so all but the plainest characters become entity codes.
  const quote = (text: string): string =>
    `"${printable(text).replace(NOT_PLAIN, (character) => `#${character.codePointAt(0)};`) || ' '}"`
  return [
    '%% ctx graph',
    'flowchart LR',
    ...nodes.map((node) => `  ${nameOf(node.id)}${SHAPES[node.type][1]}${quote(labelOf(node))}${SHAPES[node.type][2]}`),
    ...edges.map(
      (edge) =>
        `  ${nameOf(edge.from)} ${edge.type === 'changed_with' ? '-.-' : '-->'}|${quote(wordFor(edge))}| ${nameOf(edge.to)}`,
    ),
    '',
  ].join('\n')
}

function numbering(nodes: ReportedNode[]): (id: string) => string {
  const places = new Map(nodes.map(({ id }, at) => [id, at]))
  return (id) => `n${places.get(id)}`
}

function labelOf(node: ReportedNode): string {
  const state = node.bead_actionability_status ?? node.freshness_status ?? node.redaction_status
  const name = node.bead_id
    ? `${node.bead_id} ${node.title}`
    : node.line_start
      ? node.title
      : (node.source_path ?? cut(node.title, MAX_COMMAND_CHARACTERS))
  return state ? `${name} (${state})` : name
}

const wordFor = ({ type, dependency }: ReportedEdge): string => (dependency ? `${type} (${dependency})` : type)
