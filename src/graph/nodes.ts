import type { Definition } from '../languages/definition.js'

export const NODE_TYPES = [
  'file_region',
  'code_symbol',
  'test_case',
  'doc_section',
  'evidence_artifact',
  'bead',
  'provider_surface',
  'validation_command',
] as const

export type NodeType = (typeof NODE_TYPES)[number]

export function nodeTypeOf(definition: Definition | undefined): NodeType {
  if (!definition) return 'file_region'
  if (definition.kind === 'section') return 'doc_section'
  return definition.kind === 'test' || definition.kind === 'suite' ? 'test_case' : 'code_symbol'
}

/** A node's id: its type, then its path or bead id, then its first line if it is part of a file. */
export const nodeId = (type: NodeType, key: string, line?: number): string =>
  line === undefined ? `${type}:${key}` : `${type}:${key}:${line}`

export const EDGE_TYPES = [
  'contains',
  'imports',
  'references',
  'tests',
  'changed_with',
  'mentions',
  'cites',
  'depends_on',
] as const

export type EdgeType = (typeof EDGE_TYPES)[number]
