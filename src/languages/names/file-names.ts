import { groupBy, lazy, memoize } from '../../collections.js'
import type { Definition } from '../definition.js'
import { importStatementsOf } from '../imports/extract.js'
import type { Language } from '../language.js'
import { Code, isWordCharacter } from './code.js'
import type { ImportStatement, Local, Naming } from './naming.js'

/** A member that the outline leaves out. */
export interface Field extends Definition {
  isField: true
}

export const isField = (definition: Definition): boolean => 'isField' in definition

/** Tests and sections have titles, which no code can use. */
export const isNamed = ({ kind }: Definition): boolean => kind !== 'test' && kind !== 'suite' && kind !== 'section'

export const isType = ({ kind }: Definition): boolean => kind === 'container' || kind === 'type'

/** The offsets at which `text` has `word` as a whole word. */
export function* occurrences(text: string, word: string): Generator<number> {
  for (let at = word === '' ? -1 : text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!isWordCharacter(text[at - 1]) && !isWordCharacter(text[at + word.length])) yield at
  }
}

const BEFORE_DECLARED =
  /(?<=(?:\b(?:func|function|def|fn|fun|class|struct|interface|trait|enum|record|type|const|let|var|val|module)\*?[ \t]+|^func \([^)\n]*\) |^\t?))/my

/** A quick guess, with no outline, at whether the name at `at` is being defined. */
export function looksDeclared(text: string, at: number): boolean {
  BEFORE_DECLARED.lastIndex = at
  return BEFORE_DECLARED.test(text)
}

/** The names that one source file declares, and where. Each table is made on first use. */
export class FileNames {
  readonly code: Code
  readonly naming: Naming
  readonly statements = lazy(() => importStatementsOf(this.path, this.code.source))
  readonly exports = lazy(() => new Map(this.naming.exports?.(this.code)))
  readonly #offsets = new Map<Definition, number>()
  readonly #locals = lazy(() => groupBy(this.naming.locals?.(this.code) ?? [], ({ at }) => this.code.wordAt(at)))
  readonly #declarations = lazy(() => new Map([...this.#locals().values()].flat().map((local) => [local.at, local])))
  readonly #outlined = lazy(() => groupBy(this.outline().filter(isNamed), ({ name }) => name.replace(/^#|[?!=]$/, '')))
  readonly #fields = lazy(() => groupBy(this.outline().filter(isType).flatMap(this.#fieldsOf), ({ name }) => name))
  readonly #lineStarts = lazy(() => [0, ...Array.from(this.code.source.matchAll(/\n/g), ({ index }) => index + 1)])
  /** For each line, the innermost definition that holds it. */
  readonly #holders = lazy(() => {
    const holders: Array<Definition | undefined> = Array(this.#lineStarts().length + 1)
    for (const each of this.outline()) holders.fill(each, each.firstLine, each.lastLine + 1)
    return holders
  })

  constructor(
    readonly path: string,
    source: string,
    readonly language: Language,
    readonly outline: () => Definition[],
  ) {
    this.code = new Code(source, language)
    this.naming = language.naming ?? {}
  }

  /** The definitions and fields of this name. */
  readonly named = memoize((name: string): Definition[] => {
    const outlined = this.outlined(name).filter((definition) => !this.#isExtension(definition))
    const owners = new Set(outlined.map(({ parents }) => parents.join()))
    return [...outlined, ...(this.#fields().get(name) ?? []).filter(({ parents }) => !owners.has(parents.join()))]
  })

  /** The same, by the names of what encloses them. */
  readonly byOwner = memoize((name: string) => groupBy(this.named(name), ({ parents }) => parents.join('.')))

  /** The same, by where their names stand. */
  readonly byOffset = memoize((name: string) => new Map(this.named(name).map((each) => [this.offsetOf(each), each])))

  outlined(name: string): Definition[] {
    return this.#outlined().get(name) ?? []
  }

  /** The definition that a declaration is, or repeats as an overload does. */
  definitionOf(name: string, { at }: Local): Definition | undefined {
    const holder = this.holderAt(at)
    if (holder?.name !== name) return this.byOffset(name).get(at)
    const own = this.offsetOf(holder)
    const indentAt = (offset: number): number => {
      const start = this.startOf(this.lineAt(offset))
      return this.code.skipSpace(start) - start
    }
    return this.code.enclosing(own) === this.code.enclosing(at) && indentAt(own) === indentAt(at) ? holder : undefined
  }

  isDeclaration(name: string, at: number): boolean {
    const local = this.#declarations().get(at)
    return this.byOffset(name).has(at) || (local !== undefined && this.definitionOf(name, local) !== undefined)
  }

  definitions(): Definition[] {
    return [...new Set([...this.#outlined().keys(), ...this.#fields().keys()])].flatMap(this.named)
  }

  /** Where a definition spells its own name, past its decorators and its receiver. */
  offsetOf(definition: Definition): number {
    const known = this.#offsets.get(definition)
    if (known !== undefined) return known
    const { code } = this
    const start = this.startOf(definition.firstLine + (definition.preambleLines ?? 0))
    const name = definition.name.replace(/^#/, '')
    let found = start
    for (const at of occurrences(code.text.slice(start, this.endOf(definition)), name)) {
      if (code.has(/(?<=@[\w.]*)/y, start + at) || (code.enclosing(start + at) ?? -1) >= start) continue
      found = start + at
      break
    }
    this.#offsets.set(definition, found)
    return found
  }

  startOf(line: number): number {
    return this.#lineStarts()[line - 1] ?? this.code.text.length
  }

  endOf({ lastLine }: Definition): number {
    return this.startOf(lastLine + 1)
  }

  lineAt(offset: number): number {
    const starts = this.#lineStarts()
    let [low, high] = [0, starts.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((starts[middle] as number) <= offset) low = middle + 1
      else high = middle
    }
    return low
  }

  holderAt(offset: number): Definition | undefined {
    return this.#holders()[this.lineAt(offset)]
  }

  statementsAt(offset: number): ImportStatement[] {
    return this.statements().filter(({ start, end }) => start <= offset && offset < end)
  }

  /** The declaration that `name` means at `offset`: of those in the innermost scope, the last one above it. */
  localAt(name: string, offset: number): Local | undefined {
    const candidates = this.#locals().get(name)
    const declared = candidates && this.#declarations().get(offset)
    if (!candidates || declared) return declared
    const lineStart = this.startOf(this.lineAt(offset))
    let best: Local | undefined
    for (const local of candidates) {
      if (offset < local.from || offset >= local.to) continue
      const isInner = !best || local.to < best.to || local.from > best.from
      if (isInner || (local.from === best?.from && local.at < lineStart && local.at > best.at)) best = local
    }
    return best
  }

  #isExtension(definition: Definition): boolean {
    const { extension } = this.naming
    if (!extension || definition.kind !== 'container') return false
    return extension.test(this.code.text.slice(this.startOf(definition.firstLine), this.offsetOf(definition)))
  }

  readonly #fieldsOf = (owner: Definition): Field[] => {
    const { code } = this
    const found = this.naming.fields?.(code, this.offsetOf(owner) + owner.name.length, this.endOf(owner)) ?? []
    return [...groupBy(found, (at) => code.wordAt(at))].flatMap(([name, [at = 0]]) => {
      const line = this.lineAt(at)
      const kind = code.text[at + name.length] === '(' ? 'function' : 'value'
      const parents = [...owner.parents, owner.name]
      const field: Field = { name, kind, parents, firstLine: line, lastLine: line, isField: true }
      this.#offsets.set(field, at)
      return name === '' ? [] : field
    })
  }
}
