import { contains, holdsLine, LineIndex } from '../../base/lines.js'
import type { Definition } from '../definition.js'
import type { Language } from '../language.js'
import { codeOf } from '../parts.js'
import { parse } from './parser.js'
import { declareSketched, readByPatterns } from './pattern-reader.js'
import type { Reading } from './reading.js'
import type { Tree } from './tree.js'
import { TreeReader } from './tree-reader.js'

const MAX_FAULTS = 100

/** Reads a source file from its syntax tree, or by patterns where it can have none. */
export function readSource(
  path: string,
  text: string,
  language: Language,
  sketch: () => Definition[],
): Reading & { isParsed: boolean } {
  const { grammar } = language
  const code = codeOf(text, language).replace(grammar?.unparsed ?? /(?!)/g, (found) => found.replace(/./g, ' '))
  let tree: Tree | undefined
  for (const parser of grammar?.parsers ?? []) {
    const other = tree?.faults.length === 0 ? undefined : parse(parser, code)
    if (other && (!tree || other.faults.length < tree.faults.length)) tree = other
  }
  if (!tree || !grammar) return { ...readByPatterns(path, text, language, sketch()), isParsed: false }
  const reading = new TreeReader(path, code, tree, language, grammar).read()
  const lines = new LineIndex(text)
  const faults = [...new Set(tree.faults.map((at) => lines.at(at)))].slice(0, MAX_FAULTS)
  // A syntax error can hide definitions or move their ends, and so can a macro. Patterns go by the layout.
  const hidden =
    faults.length > 0 || language.partsOf || language.hasMacros ? mend(reading, sketch(), faults, language) : []
  declareSketched(path, text, hidden, { ...reading, names: hidden.length > 0 ? reading.names : [] })
  return { ...reading, outline: tidy([...reading.outline, ...hidden]), isParsed: true }
}

/** Gives each definition with a fault in it the end that patterns find, and returns those that the tree lacks. */
function mend(reading: Reading, sketch: Definition[], faults: number[], language: Language): Definition[] {
  const keyOf = ({ name, firstLine, preambleLines = 0 }: Definition): string => `${firstLine + preambleLines} ${name}`
  const known = new Map(
    reading.outline.flatMap((each) => [[keyOf(each), each] as const, [`${each.lastLine} ${each.name}`, each] as const]),
  )
  return sketch.filter((sketched) => {
    const parsed = known.get(keyOf(sketched)) ?? known.get(`${sketched.lastLine} ${sketched.name}`)
    if (parsed && faults.some((line) => holdsLine(parsed, line) || holdsLine(sketched, line)))
      parsed.lastLine = Math.max(parsed.firstLine, sketched.lastLine)
    return !parsed && (faults.length > 0 || sketched.kind === 'section' || language.hasMacros)
  })
}

/** Sorts definitions so that any two nest or are disjoint. Of two on one line, the first keeps it. */
function tidy(definitions: Definition[]): Definition[] {
  const outline: Definition[] = []
  const open: Definition[] = []
  for (const definition of definitions.sort(
    (a, b) => a.firstLine - b.firstLine || Number(b.kind === 'section') - Number(a.kind === 'section'),
  )) {
    const holds = (outer: Definition): boolean =>
      contains(outer, definition) && (outer.kind === 'section' || outer.parents.length < definition.parents.length)
    let before: Definition | undefined
    while (open.length > 0 && !holds(open.at(-1) as Definition)) before = open.pop()
    const isTaken = before !== undefined && before.lastLine >= definition.firstLine
    if (!isTaken) outline.push(definition)
    open.push(isTaken ? (before as Definition) : definition)
  }
  return outline
}
