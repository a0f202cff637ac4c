import { countBefore, groupBy, lazy, unique } from '../../base/collections.js'
import { LineIndex, type LineRange } from '../../base/lines.js'
import { type Definition, isNamed, wordOf } from '../definition.js'
import type { Language } from '../language.js'
import type { Body, Need } from './bodies.js'
import type { Grammar } from './grammar.js'
import { readSource } from './read.js'
import type { Declaration, Name, Reading } from './reading.js'

export const isWordCharacter = (character: string | undefined): boolean => /[\w$\u00c0-\uffff]/.test(character ?? '')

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
    const reading = readSource(path, text, language, outline, skipped)
    this.reading = reading
    this.skipped = reading.skipped
    this.grammar = reading.isParsed ? language.grammar : undefined
    this.#lines = new LineIndex(text)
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
    return offset < (comments[countBefore(comments, ({ start }) => start, offset + 1) - 1]?.end ?? 0)
      ? 'comment'
      : 'text'
  }

  /** A definition, or only its signature, without comments and layout. */
  codeOf(definition: Definition, part: 'whole' | 'head'): string {
    const { text } = this
    const { at = 0, headEnd } = this.declarationOf(definition) ?? {}
    const startOf = (line: number): number => this.#lines.start(line)
    const end = startOf(definition.lastLine + 1)
    // Without a tree, a signature ends where a body or a value seems to start.
    const guessed = (): number =>
      at + (/^(?:\((?:[^()]|\([^()]*\))*\)|[^{=\n])*/.exec(text.slice(at, Math.min(end, at + 2000)))?.[0].length ?? 0)
    const to = part === 'whole' ? end : (headEnd ?? guessed())
    let from = startOf(part === 'whole' ? definition.firstLine : this.lineAt(at))
    let code = ''
    const { comments } = this.reading
    for (const { start, end: after } of comments.slice(
      countBefore(comments, (each) => each.start, from),
      countBefore(comments, (each) => each.start, to),
    )) {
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
