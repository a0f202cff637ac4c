import type { Scope } from '../language.js'

/** One statement, as offsets into the text. */
export interface Statement {
  /** Where the comments and attributes directly above it start. */
  preambleStart: number
  start: number
  /** Exclusive. */
  end: number
  /** Just inside the parenthesis of its last call, where a test has its title. */
  argumentsStart?: number | undefined
  /** The statements in its body, if it has one. */
  body?: ((scope: Scope) => Statement[]) | undefined
}
