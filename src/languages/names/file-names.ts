import { append, countBefore, groupBy, lazy, unique } from '../../base/collections.js'
import { contains, holdsLine, LineIndex, type LineRange } from '../../base/lines.js'
import { type Definition, isNamed, wordOf } from '../definition.js'
import { codeOf, type Language } from '../language.js'
import { type Body, type Need, without } from './bodies.js'
import type { Grammar } from './grammar.js'
import { parse } from './parser.js'
import { declareAll, readByPatterns, type Source, scanNames } from './pattern-reader.js'
import type { Declaration, Name, Reading } from './reading.js'
import type { Tree } from './tree.js'
import { TreeReader } from './tree-reader.js'

const isWordCharacter = (character: string | undefined): boolean => /[\w$\u00c0-\uffff]/.test(character ?? '')

/** The offsets at which `text` has `word` as a whole word. */
export function* occurrences(text: string, word: string): Generator<number> {
  for (let at = word === '' ? -1 : text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!isWordCharacter(text[at - 1]) && !isWordCharacter(text[at + word.length])) yield at
  }
}

/** Needs the bodies that contain a word, or that belong to a definition of that name. */
export const containing =
  (word: string): Need =>
  ({ source, definition }) =>
    definition.parents.includes(word) || !occurrences(source, word).next().done

const BEFORE_DECLARED =
  /(?<=(?:\b(?:func|function|def|fn|fun|class|struct|interface|trait|enum|record|type|const|let|var|val|module)\*?[ \t]+(?:[{[]?[\w$, ]{0,200})?|^func \([^)\n]*\) |^))/my

/** A method or a C function has a type or only indentation before it, and its line does not end as a call's does. */
const METHOD_HEAD =
  /(?<=[\w>\]*][ \t*&]|\bdef self\.)(?<!\b(?:return|new|await|import|else|throw|yield|if|in|of|and|or|not) )[\w$]+[?!]?[ \t]*[({<:=]|(?<=^[ \t]{1,8})[\w$]+[(<].{0,400}[({,]\r?$/my

/** A quick guess, with no outline, at whether the name at `at` is being defined. */
export function looksDeclared(text: string, at: number): boolean {
  BEFORE_DECLARED.lastIndex = METHOD_HEAD.lastIndex = at
  return BEFORE_DECLARED.test(text) || METHOD_HEAD.test(text)
}

/** The names of one source file, and what it declares. */
export class FileNames {
  readonly reading: Reading
  /** The bodies that were not parsed. Their names, variables and comments are not in the reading. */
  readonly skipped: readonly Body[]
  /** Undefined where the file was read by patterns, so that its variables and types are not known. */
  readonly grammar: Grammar | undefined
  readonly #lines: LineIndex
  readonly #byName = lazy(() => groupBy(this.reading.declarations, ({ name }) => name))
  readonly #byOwner = lazy(() => groupBy(this.reading.declarations, ({ ownerKey, name }) => `${ownerKey} ${name}`))
  readonly #byDefinition = lazy(() => new Map(this.reading.declarations.map((each) => [each.definition, each])))
  readonly #byText = lazy(() => groupBy(this.reading.names, ({ text }) => text))

  constructor(
    readonly path: string,
    readonly text: string,
    readonly language: Language,
    outline: () => Definition[],
    skipped: readonly Body[],
  ) {
    this.#lines = new LineIndex(text)
    const read = readSource({ path, text, language, lines: this.#lines }, outline, skipped)
    this.reading = read.reading
    this.skipped = read.skipped
    this.grammar = read.grammar
  }

  /** Every variable is known, and a name from another file needs an import or a shared package. */
  get isExact(): boolean {
    return this.grammar !== undefined && !this.grammar.hasImplicitThis
  }

  /** What it defines outside functions, fields and enum members too. */
  definitions(): Definition[] {
    return definitionsAmong(this.reading.declarations)
  }

  /** Those of them that have this name. */
  named(name: string): Definition[] {
    return definitionsAmong(this.declared(name))
  }

  /** Every declaration of this name, variables too. */
  declared(name: string): readonly Declaration[] {
    return this.#byName().get(name) ?? []
  }

  /** The members of this name of what has the `key`. */
  ownedBy(key: string, name: string): readonly Declaration[] {
    return this.#byOwner().get(`${key} ${name}`) ?? []
  }

  /** The definition may come from another reading of the same text. */
  declarationOf(definition: Definition): Declaration | undefined {
    const isSame = ({ definition: other }: Declaration): boolean =>
      other?.firstLine === definition.firstLine && other.kind === definition.kind
    return this.#byDefinition().get(definition) ?? this.declared(wordOf(definition.name)).findLast(isSame)
  }

  /** Where the code has this name. */
  occurrencesOf(word: string): readonly Name[] {
    return this.#byText().get(word) ?? []
  }

  namesIn(range: LineRange | undefined): Name[] {
    const { names } = this.reading
    const before = (line: number): number => countBefore(names, ({ at }) => this.lineAt(at), line)
    return range ? names.slice(before(range.firstLine), before(range.lastLine + 1)) : names
  }

  lineAt(offset: number): number {
    return this.#lines.at(offset)
  }

  /** What an offset lies in. `text` is a string, or the markup around code. */
  placeAt(offset: number): 'name' | 'comment' | 'text' {
    const { names, comments } = this.reading
    const name = names[countBefore(names, ({ at }) => at, offset + 1) - 1]
    if (name && offset < name.at + name.text.length) return 'name'
    const comment = comments[countBefore(comments, ({ start }) => start, offset + 1) - 1]
    return comment && offset < comment.end ? 'comment' : 'text'
  }

  /** A definition, or only its signature, without comments and layout. */
  codeOf(definition: Definition, part: 'whole' | 'head'): string {
    const { text } = this
    const { at = 0, headEnd } = this.declarationOf(definition) ?? {}
    const end = this.#lines.start(definition.lastLine + 1)
    // Without a tree, a signature ends where a body or a value seems to start.
    const guessed = (): number =>
      at + (/^(?:\((?:[^()]|\([^()]*\))*\)|[^{=\n])*/.exec(text.slice(at, Math.min(end, at + 2000)))?.[0].length ?? 0)
    const to = part === 'whole' ? end : (headEnd ?? guessed())
    let from = this.#lines.start(part === 'whole' ? definition.firstLine : this.lineAt(at))
    let code = ''
    const { comments } = this.reading
    const before = (offset: number): number => countBefore(comments, ({ start }) => start, offset)
    for (const { start, end: after } of comments.slice(before(from), before(to))) {
      code += text.slice(from, start)
      from = after
    }
    return (code + text.slice(from, to)).replace(/\s+/g, '').replace(/,(?=[)\]}])/g, '')
  }
}

const definitionsAmong = (declarations: readonly Declaration[]): Definition[] =>
  unique(
    declarations.flatMap(({ definition, isLocal, form }) =>
      definition && !isLocal && form !== 'extension' && isNamed(definition) ? definition : [],
    ),
  )

const MAX_FAULTS = 100

type Read = Pick<FileNames, 'reading' | 'grammar' | 'skipped'>

/**
 * Reads a source file from its syntax tree, or by patterns where it can have none. The `skipped` bodies are not parsed,
 * unless the rest then has a syntax error.
 */
function readSource(source: Source, outline: () => Definition[], skipped: readonly Body[]): Read {
  const { path, text, language, lines } = source
  const { grammar } = language
  const kept = without(skipped, codeOf(text, language), language)
  const code = grammar?.rewrite?.(kept) ?? kept
  let tree: Tree | undefined
  for (const parser of grammar?.parsers ?? []) {
    const other = tree?.faults.length === 0 ? undefined : parse(parser, code)
    if (other && (!tree || other.faults.length < tree.faults.length)) tree = other
  }
  if (skipped.length > 0 && tree?.faults.length !== 0) return readSource(source, outline, [])
  if (!tree || !grammar) return { reading: readByPatterns(source, outline()), grammar: undefined, skipped }
  const reading = new TreeReader(path, code, tree, language, grammar).read()
  const faults = unique(tree.faults.map(({ start }) => lines.at(start))).slice(0, MAX_FAULTS)
  reading.faults = tree.faults.map(({ start, end }) => ({ firstLine: lines.at(start), lastLine: lines.at(end) }))
  if (faults.length > 0) restoreTopLevel(reading)
  // The parser may skip words while it recovers from an error, and it is not given a component's markup.
  if (faults.length > 0) addNames(reading, scanNames(text, language, code).names)
  if (language.templateOf) addNames(reading, namesInTemplate(source, reading))
  // A syntax error can hide definitions or move their ends, and so can a macro. Patterns go by the layout.
  const hidden =
    faults.length > 0 || language.partsOf || language.hasMacros ? mend(reading, outline(), faults, language) : []
  declareAll(source, hidden, { ...reading, names: hidden.length > 0 ? reading.names : [] })
  return { reading: { ...reading, outline: tidy([...reading.outline, ...hidden]) }, grammar, skipped }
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
function namesInTemplate({ path, text, language }: Source, { top }: Reading): Name[] {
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
  const rankOf = ({ kind }: Definition): number => (kind === 'section' ? 0 : 1)
  for (const definition of definitions.sort((a, b) => a.firstLine - b.firstLine || rankOf(a) - rankOf(b))) {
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
