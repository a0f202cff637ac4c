import { groupBy, lazy } from '../../base/collections.js'
import { detached } from '../../base/words.js'
import type { Definition } from '../definition.js'
import type { Language } from '../language.js'
import { Code, countBelow, isWordCharacter } from './code.js'
import type { ImportStatement, Local, Naming } from './naming.js'

/** A member that the outline leaves out. */
export interface Field extends Definition {
  /** Where its name stands. */
  at: number
}

export const isField = (definition: Definition): definition is Field => 'at' in definition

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

const NONE: readonly never[] = []

const wordOf = ({ name }: Definition): string => name.replace(/^#|[?!=]$/, '')
const ownerOf = ({ parents }: Definition): string => parents.join('.')

/** The names that one source file declares, and where. Each table is made on first use. */
export class FileNames {
  readonly code: Code
  readonly naming: Naming
  readonly exports = lazy(() => new Map(this.naming.exports?.(this.code)))
  readonly #offsets = new Map<Definition, number>()
  readonly #locals = lazy(() => groupBy(this.naming.locals?.(this.code) ?? [], ({ at }) => this.code.wordAt(at)))
  readonly #declarations = lazy(() => {
    const declarations = new Map<number, Local>()
    for (const locals of this.#locals().values()) for (const local of locals) declarations.set(local.at, local)
    return declarations
  })
  readonly #outlined = lazy(() => groupBy(this.outline().filter(isNamed), wordOf))
  readonly #named = lazy(() => {
    const named = new Map<string, Definition[]>()
    for (const [name, all] of this.#outlined())
      named.set(
        name,
        all.filter((each) => !this.#isExtension(each)),
      )
    for (const [name, fields] of groupBy(this.outline().filter(isType).flatMap(this.#fieldsOf), ({ name }) => name)) {
      const outlined = named.get(name) ?? []
      const owners = new Set(outlined.map(ownerOf))
      named.set(name, [...outlined, ...fields.filter((field) => !owners.has(ownerOf(field)))])
    }
    return named
  })
  readonly #byOwner = lazy(
    () => new Map(Array.from(groupBy(this.definitions(), ownerOf), ([owner, all]) => [owner, groupBy(all, wordOf)])),
  )
  /** It holds the definitions of the names that have been asked for, whose lists are in `#placed`. */
  readonly #byOffset = new Map<number, Definition>()
  readonly #placed = new Set<readonly Definition[]>()
  readonly #lineStarts = lazy(() => {
    const { source } = this.code
    const starts = [0]
    for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) starts.push(at + 1)
    return starts
  })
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
    readonly statements: () => ImportStatement[],
  ) {
    this.code = new Code(source, language)
    this.naming = language.naming ?? {}
  }

  /** The definitions and fields of this name. */
  named(name: string): readonly Definition[] {
    return this.#named().get(name) ?? NONE
  }

  /** Those of them that `owner` encloses. It is a dotted name, or '' for the top level. */
  ownedBy(owner: string, name: string): readonly Definition[] {
    return this.#byOwner().get(owner)?.get(name) ?? NONE
  }

  /** The one of them whose name stands at `at`. */
  definedAt(name: string, at: number): Definition | undefined {
    const all = this.named(name)
    if (all.length === 0) return undefined
    if (!this.#placed.has(all)) {
      this.#placed.add(all)
      for (const each of all)
        if (this.code.wordAt(this.offsetOf(each)) === name) this.#byOffset.set(this.offsetOf(each), each)
    }
    return this.#byOffset.get(at)
  }

  outlined(name: string): Definition[] {
    return this.#outlined().get(name) ?? []
  }

  /** The definition that a declaration is, or repeats as an overload does. */
  definitionOf(name: string, { at }: Local): Definition | undefined {
    const holder = this.holderAt(at)
    if (holder?.name !== name) return this.definedAt(name, at)
    const own = this.offsetOf(holder)
    const indentAt = (offset: number): number => {
      const start = this.startOf(this.lineAt(offset))
      return this.code.skipSpace(start) - start
    }
    return this.code.enclosing(own) === this.code.enclosing(at) && indentAt(own) === indentAt(at) ? holder : undefined
  }

  isDeclaration(name: string, at: number): boolean {
    const local = this.#declarations().get(at)
    return (
      this.definedAt(name, at) !== undefined || (local !== undefined && this.definitionOf(name, local) !== undefined)
    )
  }

  definitions(): Definition[] {
    return [...this.#named().values()].flat()
  }

  /** Where a definition spells its own name, past its decorators and its receiver. */
  offsetOf(definition: Definition): number {
    const known = isField(definition) ? definition.at : this.#offsets.get(definition)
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
    return countBelow(this.#lineStarts(), offset + 1)
  }

  holderAt(offset: number): Definition | undefined {
    return this.#holders()[this.lineAt(offset)]
  }

  statementsAt(offset: number): readonly ImportStatement[] {
    let found: readonly ImportStatement[] = NONE
    for (const each of this.statements()) if (each.start <= offset && offset < each.end) found = found.concat(each)
    return found
  }

  localsNamed(name: string): readonly Local[] {
    return this.#locals().get(name) ?? NONE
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
    return [...groupBy(found, (at) => detached(code.wordAt(at)))].flatMap(([name, [at = 0]]) => {
      const line = this.lineAt(at)
      const kind = code.text[at + name.length] === '(' ? 'function' : 'value'
      const parents = [...owner.parents, owner.name]
      const field: Field = { name, kind, parents, firstLine: line, lastLine: line, at }
      return name === '' ? [] : field
    })
  }
}
