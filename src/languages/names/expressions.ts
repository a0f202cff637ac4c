// The forms of expression that most languages share.
import { GENERICS, pattern, WORD } from '../syntax/patterns.js'
import { type Code, IDENTIFIER } from './code.js'

export const DOTTED = pattern('y')`${WORD}(?:(?:\.|::)${WORD})*`
const PREFIX = /\s*(?:(?:await|new)\s+|&(?:mut\s+)?)*/y
const STEP = pattern('y')`\s*(?:\?\.|\.|::|->)\s*${WORD}|[!?](?![=?])|\.(?=\()|${GENERICS}(?=\()`
const END = /[ \t]*(?:[\n;,)}]|$)/y
const CAST = /[ \t]+as[ \t]+(?!const\b|any\b|unknown\b)/y
const MAX_STEPS = 40
const MAX_GENERICS_LENGTH = 200

/** The end of the value that starts at `start`, if it is a literal or one chain of names and calls. */
export function valueEnd(code: Code, start: number): number | undefined {
  let at = code.after(PREFIX, start) ?? start
  at = code.after(IDENTIFIER, at) ?? code.after(/"+/y, at) ?? at
  for (let step = 0; step < MAX_STEPS; step++) {
    const next = code.has(/[([{]/y, at) ? code.past(at) : code.after(STEP, at)
    if (next === undefined) break
    at = next
  }
  const cast = code.after(CAST, at)
  if (cast !== undefined) return code.after(DOTTED, cast)
  return code.has(END, at) ? at : undefined
}

/** The end of what stands before the dot or arrow that leads to the name at `at`, if one does. */
export function receiverEnd(code: Code, at: number): number | undefined {
  const end = code.trimEnd(code.text[at - 1] === '#' ? at - 1 : at)
  if (end === 0 || !'.:>'.includes(code.text.charAt(end - 1))) return undefined
  const before = code.text.slice(Math.max(0, end - 2), end)
  // With a space after it, an arrow leads to a result type or a body.
  const dot = (end === at ? /(?:::|->|\?\.|(?<!\.)\.)$/ : /(?:\?\.|(?<!\.)\.)$/).exec(before)?.[0]
  return dot === undefined ? undefined : code.trimEnd(end - dot.length)
}

/** The end of the name that the bracket at `open` calls or fills, short of any type arguments. */
export function calleeEnd(code: Code, open: number): number {
  const { text } = code
  if (text[open - 1] !== '>' || text[open - 2] === '=') return open
  for (let at = open - 1, depth = 0; at > Math.max(0, open - MAX_GENERICS_LENGTH); at--) {
    depth += text[at] === '>' ? 1 : text[at] === '<' ? -1 : 0
    if (depth === 0) return at
  }
  return open
}

const CALL = pattern('y')`(?:\?\.|!|(?:::)?${GENERICS})?\(`

/** Whether the name from `at` to `end` is called, made with `new`, applied as a decorator or opened as a tag. */
export const isCalled = (code: Code, at: number, end: number): boolean =>
  code.has(CALL, end) ||
  (code.text[end] !== '.' && /(?:\bnew |@[\w.]*|[\s(>]<)$/.test(code.text.slice(Math.max(0, at - 40), at)))

const LISTED = pattern('g')`${GENERICS}|\[[^\]]*\]|\([^()]*\)|${DOTTED}(?:\s*=\s*[\w.]+)?`

/** The ends of the dotted names in a list of base types, without their type arguments. */
export function namesListed(code: Code, from: number, to: number): number[] {
  return code
    .matches(LISTED, from, to)
    .flatMap(({ at, end }) =>
      /^[<[(]|=|^(?:extends|implements|public|private|protected|virtual|with)$/.test(code.text.slice(at, end))
        ? []
        : end,
    )
}
