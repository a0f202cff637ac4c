// Most of a file is the bodies of its functions, and most questions need few of them. The rest is not parsed.
import { memoize } from '../../base/collections.js'
import { holdsLine, LineIndex } from '../../base/lines.js'
import type { Definition } from '../definition.js'
import type { Language } from '../language.js'

/** The body of a function or a test that tells nothing about the names outside it. */
export interface Body {
  definition: Definition
  /** The whole definition, with its head. */
  source: string
  start: number
  end: number
}

/** Says whether a question needs a body to be parsed. */
export type Need = (body: Body) => boolean

/** A shorter file is parsed whole, so that all questions share one reading. */
const SHORTEST_FILE = 4000
const DECLARES_RESULT = /\)\s*(?::|->)\s*\S.*[{:]\s*$/

/** The bodies that can be left out. `outline` is the one that patterns find, so only a plain layout is trusted. */
export function bodiesOf(text: string, language: Language | undefined, outline: () => Definition[]): Body[] {
  if (!language?.grammar || language.partsOf || text.length < SHORTEST_FILE) return []
  const { grammar, syntax } = language
  const lines = new LineIndex(text)
  return outline().flatMap((definition, at, all): Body | [] => {
    const { kind, firstLine, lastLine, preambleLines = 0 } = definition
    if ((kind !== 'function' && kind !== 'test') || holdsLine(definition, all[at + 1]?.firstLine ?? 0)) return []
    const offset = lines.start(firstLine + preambleLines)
    const source = text.slice(offset, lines.start(lastLine + 1)).trimEnd()
    const [from, to] = boundsOf(source, syntax.blocks !== 'indentation')
    const [head, body] = [source.slice(0, from), source.slice(from, to)]
    if (from === 0 || body === '' || grammar.affectsOutside?.test(body)) return []
    // In these languages, a result that is not declared is worked out from the body.
    if (grammar.isDuckTyped && /\breturn\b/.test(body) && !DECLARES_RESULT.test(head.slice(-200))) return []
    const whole = text.slice(lines.start(firstLine), offset + source.length)
    return { definition, source: whole, start: offset + from, end: offset + to }
  })
}

/** A body starts after the last line of the head that opens a block. It is 0 where none does. */
function boundsOf(source: string, hasBraces: boolean): [start: number, end: number] {
  const indent = /^[ \t]*/.exec(source)?.[0] ?? ''
  const lastLine = source.lastIndexOf('\n')
  const isClosed = source.startsWith(hasBraces ? `\n${indent}}` : `\n${indent}  `, lastLine)
  const opener = isClosed ? [...source.matchAll(openersAt(indent))].at(-1) : undefined
  return [opener ? opener.index + opener[0].length : 0, hasBraces ? lastLine : source.length]
}

/** The first line, and those that carry the head on with a bracket at its indentation. */
const openersAt = memoize(
  (indent: string) => new RegExp(`(?:^|\\n${indent}(?=[{})>\\]]))(?:(?!//| #).)*[{:](?=\\r?\\n)`, 'g'),
)

/** The text with spaces in place of the bodies, so that every offset and line number stays. */
export function without(bodies: readonly Body[], text: string, { syntax }: Language): string {
  let [kept, from] = ['', 0]
  for (const { start, end } of bodies) {
    const blank = text.slice(start, end).replace(/[^\n]+/g, (line) => ' '.repeat(line.length))
    // An indented block may not be empty, and must still end on its last line.
    kept += text.slice(from, start) + (syntax.blocks !== 'indentation' ? blank : `${blank.slice(0, -1)}0`)
    from = end
  }
  return kept + text.slice(from)
}
