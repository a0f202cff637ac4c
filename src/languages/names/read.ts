import { append } from '../../base/collections.js'
import { contains, holdsLine, LineIndex } from '../../base/lines.js'
import type { Definition } from '../definition.js'
import { codeOf, type Language } from '../language.js'
import { type Body, without } from './bodies.js'
import { parse } from './parser.js'
import { declareAll, readByPatterns, scanNames } from './pattern-reader.js'
import type { Name, Reading } from './reading.js'
import type { Tree } from './tree.js'
import { TreeReader } from './tree-reader.js'

const MAX_FAULTS = 100

/**
 * Reads a source file from its syntax tree, or by patterns where it can have none. The `skipped` bodies are not parsed,
 * unless the rest then has a syntax error.
 */
export function readSource(
  path: string,
  text: string,
  language: Language,
  outline: () => Definition[],
  skipped: readonly Body[],
): Reading & { isParsed: boolean; skipped: readonly Body[] } {
  const { grammar } = language
  const kept = without(skipped, codeOf(text, language), language)
  const code = grammar?.rewrite?.(kept) ?? kept
  let tree: Tree | undefined
  for (const parser of grammar?.parsers ?? []) {
    const other = tree?.faults.length === 0 ? undefined : parse(parser, code)
    if (other && (!tree || other.faults.length < tree.faults.length)) tree = other
  }
  if (skipped.length > 0 && tree?.faults.length !== 0) return readSource(path, text, language, outline, [])
  if (!tree || !grammar) return { ...readByPatterns(path, text, language, outline()), isParsed: false, skipped }
  const reading = new TreeReader(path, code, tree, language, grammar).read()
  const lines = new LineIndex(text)
  const faults = [...new Set(tree.faults.map(({ start }) => lines.at(start)))].slice(0, MAX_FAULTS)
  reading.faults = tree.faults.map(({ start, end }) => ({ firstLine: lines.at(start), lastLine: lines.at(end) }))
  if (faults.length > 0) restoreTopLevel(reading)
  // The parser may skip words while it recovers from an error, and it is not given a component's markup.
  if (faults.length > 0) addNames(reading, scanNames(text, language, code).names)
  if (language.templateOf) addNames(reading, namesInTemplate(path, text, language, reading))
  // A syntax error can hide definitions or move their ends, and so can a macro. Patterns go by the layout.
  const hidden =
    faults.length > 0 || language.partsOf || language.hasMacros ? mend(reading, outline(), faults, language) : []
  declareAll(path, text, hidden, { ...reading, names: hidden.length > 0 ? reading.names : [] })
  return { ...reading, outline: tidy([...reading.outline, ...hidden]), isParsed: true, skipped }
}

/** An error may leave a block open, so that the parser takes the definitions after it for that block's own. */
function restoreTopLevel({ declarations, top }: Reading): void {
  for (const declaration of declarations) {
    const { name, definition, isLocal, ownerKey } = declaration
    if (isLocal || ownerKey !== undefined || definition?.parents.length !== 0) continue
    declaration.ownerKey = ''
    append(top, name, declaration)
  }
}

/** Adds the names that a reading lacks, keeping the order of the text. */
function addNames(reading: Reading, names: readonly Name[]): void {
  const known = new Set(reading.names.map(({ at }) => at))
  reading.names = [...reading.names, ...names.filter(({ at }) => !known.has(at))].sort((a, b) => a.at - b.at)
}

/** A name in a template means what the scripts declare, unless the template may declare it too or use it as a key. */
function namesInTemplate(path: string, text: string, language: Language, { top }: Reading): Name[] {
  const { code = '', variables } = language.templateOf?.(text, path) ?? {}
  const { names } = scanNames(text, language, code)
  for (const name of names.filter(({ of }) => !of)) {
    name.declared = top.get(name.text)
    name.isVague = !name.declared || variables?.has(name.text) || text[name.at + name.text.length] === ':'
  }
  return names
}

/** Gives each definition with a fault in it the end that patterns find, and returns those that the tree lacks. */
function mend(reading: Reading, outline: Definition[], faults: number[], language: Language): Definition[] {
  const keyOf = ({ name, firstLine, preambleLines = 0 }: Definition): string => `${firstLine + preambleLines} ${name}`
  const known = new Map(
    reading.outline.flatMap((each) => [[keyOf(each), each] as const, [`${each.lastLine} ${each.name}`, each] as const]),
  )
  return outline.filter((matched) => {
    const parsed = known.get(keyOf(matched)) ?? known.get(`${matched.lastLine} ${matched.name}`)
    if (parsed && faults.some((line) => holdsLine(parsed, line) || holdsLine(matched, line)))
      parsed.lastLine = Math.max(parsed.firstLine, matched.lastLine)
    return !parsed && (faults.length > 0 || matched.kind === 'section' || language.hasMacros)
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
