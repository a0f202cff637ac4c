import { append } from '../../base/collections.js'
import { type LineIndex, oneLine } from '../../base/lines.js'
import { type Definition, isNamed, isType, wordOf } from '../definition.js'
import { importsOf } from '../imports/resolver.js'
import { codeOf, type Language } from '../language.js'
import { Lexer } from '../syntax/lexer.js'
import { type Declaration, emptyReading, importOf, type Name, nameAt, type Reading, UNKNOWN_VALUE } from './reading.js'

const WORD = /[\w$\u00c0-\uffff]+/y
const SELF = /^(?:\$?this|self|Self|static)$/
/** With a space after it, an arrow leads to a result type or a body. */
const DOT = /(?:::|->|(?<!\.)\??\.\s*)$/

type Scan = Pick<Reading, 'names' | 'comments'>
export type Source = { path: string; text: string; language: Language; lines: LineIndex }

/** The names in a file's code, and its comments, as the lexer alone finds them. */
export function scanNames(text: string, language: Language, source = codeOf(text, language)): Scan {
  const { syntax } = language
  const lexer = new Lexer(source, syntax)
  const found: Scan = { names: [], comments: [] }
  for (let at = 0, last = 0; at < source.length; ) {
    // A line for the preprocessor is code too.
    const isOpener = syntax.openers.includes(source.charAt(at)) && !lexer.isAt(syntax.directive, at)
    const inertEnd = isOpener ? lexer.skipInert(at) : at
    if (isOpener && lexer.isAt(syntax.comment, at)) found.comments.push({ start: at, end: inertEnd })
    const end = inertEnd > at ? at : lexer.skip(WORD, at)
    if (end > at && !/\d/.test(source.charAt(at))) {
      const name = nameAt(source.slice(at, end), at, source[end] === '(' ? 'call' : 'reference')
      const gap = source.slice(Math.max(last, at - 40), at)
      const before = found.names.at(-1)
      if (DOT.test(gap)) name.of = before && gap.replace(DOT, '').trim() === '' ? before : UNKNOWN_VALUE
      // Variables are not known here, and a plain lower-case word may be one.
      else name.isVague = name.role !== 'call' && !/^[A-Z]/.test(name.text) && !SELF.test(name.text)
      found.names.push(name)
      last = end
    }
    at = Math.max(at + 1, end, inertEnd)
  }
  return found
}

/** Reads a file that has no syntax tree, from its outline, its imports and the words of its code. */
export function readByPatterns(source: Source, outline: Definition[]): Reading {
  const { path, text, language, lines } = source
  const reading = { ...emptyReading(true), ...scanNames(text, language), outline }
  const holders: Array<Name['within']> = []
  for (const declaration of declareAll(source, [...outline, ...enumMembers(source, reading)], reading)) {
    const { definition, owner } = declaration
    const self: Name['within'] = isType(definition) ? { is: 'declared', declaration } : owner
    for (let line = definition.firstLine; line <= definition.lastLine; line++) holders[line] = self
  }
  const statements = importsOf(path, text)
  for (const { specifier, names, aliases, line, reexport } of statements) {
    const renamed = new Set(aliases.values())
    const plain = names.filter((each) => !renamed.has(each)).map((each) => [each, each] as const)
    for (const [name, original] of [...plain, ...aliases]) {
      const type = importOf(specifier, original === '*' ? undefined : original, line)
      append(reading.top, name, { path, name, at: 0, from: 0, isLocal: true, key: `@${name}`, type, form: 'import' })
    }
    if (names.length + aliases.size === 0)
      reading.wildcards.push({ of: importOf(specifier, undefined, line), isOffered: reexport })
  }
  if (language.hasImplicitImports) reading.wildcards.push({ of: importOf('', undefined, 1), isOffered: false })
  let next = 0
  for (const name of reading.names) {
    while ((statements[next]?.end ?? Infinity) <= name.at) next++
    const statement = statements[next]
    name.within = holders[lines.at(name.at)]
    if (SELF.test(name.text)) name.means = name.within
    if (!name.of) name.declared ??= reading.top.get(name.text)
    if (!statement || name.at < statement.start) continue
    name.role = 'import'
    if (!statement.names.includes(name.text)) continue
    const means = importOf(statement.specifier, name.text, statement.line)
    Object.assign(name, { of: undefined, isVague: false, declared: undefined, means })
  }
  return reading
}

/** The members of each enum: the names that start an item of its braces, or where it has cases, each case's. */
function enumMembers({ text, lines }: Source, { names, comments, outline }: Reading): Definition[] {
  const starts = names.flatMap(({ text: word, at }) => (word === 'enum' ? at : []))
  if (starts.length === 0) return []
  const words = new Map(names.map((name) => [name.at, name.text]))
  const commentEnds = new Map(comments.map(({ start, end }) => [start, end]))
  const types = new Map(outline.filter(isType).map((type) => [type.firstLine + (type.preambleLines ?? 0), type]))
  let readTo = 0
  return starts.flatMap((start) => {
    const head = start < readTo ? undefined : /^[^{};=]*\{/.exec(text.slice(start, start + 200))?.[0]
    if (!head || /\)\s*\{$/.test(head.replace(/^enum(?: class \w+\s*)?\([^{]*/, ''))) return []
    const owner = types.get(lines.at(start))
    const found = { listed: [] as number[], cases: [] as number[] }
    let [depth, before, isCase, isListOver] = [1, '{', false, false]
    for (readTo = start + head.length; depth > 0 && readTo < text.length; ) {
      const token = words.get(readTo) ?? text.charAt(readTo)
      const at = readTo
      readTo = commentEnds.get(at) ?? at + token.length
      if (commentEnds.has(at) || /\s/.test(token)) continue
      const startsItem = depth === 1 && words.has(at) && /^(?:[{,;]|case)$/.test(before)
      if (startsItem && /^ *(?:[,;=({}/\n]|$)/.test(text.slice(readTo, readTo + 80))) {
        isCase = before === 'case' || (isCase && before === ',')
        if (isCase) found.cases.push(at)
        else if (!isListOver || /^\s*= *-?\d/.test(text.slice(readTo, readTo + 8))) found.listed.push(at)
      }
      isListOver ||= depth === 1 && token === ';'
      depth += '({['.includes(token) ? 1 : ')}]'.includes(token) ? -1 : 0
      before = token
    }
    const parents = owner ? [...owner.parents, owner.name] : []
    return (found.cases.length > 0 ? found.cases : found.listed).map((at): Definition => {
      return { name: words.get(at) ?? '', kind: 'enum_member', parents, ...oneLine(lines.at(at)) }
    })
  })
}

type Defined = Declaration & { definition: Definition }

/** Adds definitions that patterns found to a reading, each at the first place in its lines where its name stands. */
export function declareAll({ path, lines }: Source, outline: Definition[], reading: Reading): Defined[] {
  const words = new Map(reading.names.toReversed().map((name) => [`${lines.at(name.at)} ${name.text}`, name]))
  const byKey = new Map(reading.declarations.map((declaration) => [declaration.key, declaration]))
  return outline.filter(isNamed).map((definition) => {
    const { parents, firstLine, lastLine, preambleLines = 0 } = definition
    const name = wordOf(definition.name)
    let word: Name | undefined
    for (let line = firstLine + preambleLines; !word && line <= lastLine; line++) word = words.get(`${line} ${name}`)
    const ownerKey = parents.join('.')
    const held = byKey.get(ownerKey)
    const named = parents.length > 0 ? nameAt(parents.at(-1) ?? '', 0) : undefined
    const owner: Declaration['owner'] = held ? { is: 'declared', declaration: held } : named
    const key = [...parents, definition.name].join('.')
    const declaration = { path, name, at: word?.at ?? 0, from: 0, definition, isLocal: false, key, ownerKey, owner }
    byKey.set(key, declaration)
    reading.declarations.push(declaration)
    // The members of a C enum are names of the file.
    if (parents.length === 0 || (definition.kind === 'enum_member' && /\.[ch]\w{0,2}$/.test(path)))
      append(reading.top, name, declaration)
    if (word) Object.assign(word, { role: 'declaration', declared: [declaration] })
    return declaration
  })
}
