import type { Definition } from '../languages/definition.js'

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

/** A file or a bead. Distance in the graph is counted in these, and a file's definitions come with it. */
export type Unit = `file:${string}` | `bead:${string}`

export const fileUnit = (path: string): Unit => `file:${path}`
export const beadUnit = (id: string): Unit => `bead:${id}`
export const isBeadUnit = (unit: Unit): boolean => unit.startsWith('bead:')
/** The path, or the bead's id. */
export const keyOf = (unit: Unit): string => unit.slice(unit.indexOf(':') + 1)

/** An edge that leads from a unit. */
export interface Link {
  type: EdgeType
  to: Unit
  /** The line that it starts from. Without one, it starts from the whole unit. */
  line?: number
  /** What it leads to. Without one, it leads to the whole unit. */
  definition?: Definition
  commits?: number
  /** The type of a dependency between beads. */
  dependency?: string
}

/** Told how far each long stage has come. */
export type Progress = (stage: string, done: number, total: number) => void
