import { groupBy, lazy, memoize } from '../../base/collections.js'
import { holdsLine, LineIndex } from '../../base/lines.js'
import { compareText, depthOf, foldersAbove, isUnder } from '../../base/paths.js'
import { detached, isDistinct } from '../../base/words.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { containing, occurrences } from '../../languages/names/file-names.js'
import { type Name, WHOLE_MODULE } from '../../languages/names/reading.js'
import { outlineOf } from '../../languages/outline/outline.js'
import { isCode, isPeripheral, roleOf, subjectOf } from '../../languages/roles.js'
import { decodeText } from '../../workspace/file-content.js'
import { findWords, pathsLike, type WordHit } from '../find-words.js'
import type { Binder } from './binder.js'
import { Implementations } from './implementations.js'
import { isAlias, type Match, Matcher } from './matcher.js'
import type { Defined } from './meaning.js'
import { isConstructor } from './types.js'

export const USE_KINDS = ['call', 'reference', 'import', 'implementation', 'text'] as const

/** A line that contains a symbol's name, or an alias of it. */
export interface Use extends Match {
  path: string
  line: number
  kind: (typeof USE_KINDS)[number]
}

interface Question {
  word: string
  homes: readonly Defined[]
  /** The types of the workspace that have a member of this name. */
  allOwners(): ReadonlySet<string>
  mayBeSecret: boolean
}

/** How much code is parsed, so that a name with thousands of uses is still answered quickly. */
const EXAMINED_BYTES = 3_000_000
/** A word that more files contain is no secret, so the files need not be masked to see where it stands. */
const COMMON_WORD_FILES = 200
/** How many times in a row a symbol may be given another name. */
const MAX_RENAMINGS = 5
/** What stands before a function's name in its own signatures and clauses. */
const CLAUSE_START = /(?:\n|\bdef\w* |@spec |\{-# \w+ )$/

/** What may be a type, or is by custom a dictionary, before a member's name. */
const QUALIFIER = /\b(?!Self\b)([A-Z]\w*|kwargs)(?:\.|#|::)$/

/** Finds the uses of symbols. The questions to one finder share one limit on the code that is parsed. */
export class UseFinder {
  /** The files whose lines were listed without being resolved. */
  readonly unexamined = new Set<string>()
  readonly #examined = new Set<string>()
  #room = EXAMINED_BYTES

  constructor(readonly binder: Binder) {}

  /** Whether the file may be parsed. It then counts towards the limit. */
  admits({ path, bytes }: WordHit): boolean {
    if (this.#examined.has(path)) return true
    if (this.#room <= 0) return false
    this.#room -= bytes
    this.#examined.add(path)
    return true
  }

  /**
   * The uses of symbols that all have the name `word`, in reading order. Each symbol is a list of its definitions. The
   * members that are `related` to them must keep their name, so the uses of those are possible ones.
   */
  findAll(word: string, symbols: readonly Defined[][], hits: readonly WordHit[], related: Defined[] = []): Use[] {
    const homes = [...symbols.flat(), ...related.filter(({ definition }) => definition.name === word)]
    const families = new Set(homes.map(({ path }) => familyOf(path)))
    const isKin = (path: string): boolean => families.has(familyOf(path))
    const matcher = new Matcher(this.binder, symbols, related)
    const allOwners = lazy(() => {
      const ownersIn = ({ path, looksDeclared }: WordHit): string[] => {
        const isExamined = this.#examined.has(path)
        if (!languageOf(path) || !(looksDeclared || isExamined)) return []
        const outline = isExamined ? this.binder.facts(path).raw.outline() : outlineOf(path, this.#unkeptText(path))
        return outline.flatMap(({ name, parents }) => (name === word ? parents.slice(-1).map(detached) : []))
      }
      return new Set(hits.flatMap(ownersIn))
    })
    const question = { word, homes, allOwners, mayBeSecret: hits.length <= COMMON_WORD_FILES }
    const uses = nearestFirst(hits, homes[0]?.path).flatMap((hit) =>
      this.#inFile(hit, question, homes.length === 0 || isKin(hit.path) ? matcher : undefined),
    )
    const examined = hits.flatMap(({ path }) => (this.#examined.has(path) && isKin(path) ? path : []))
    const underAliases = uses.flatMap((use) => this.#underUnsureAlias(use, word))
    return inReadingOrder([...uses, ...underAliases, ...this.#underOtherNames(word, examined, matcher)])
  }

  /** Without the remote uses, which are too unlikely to raise a warning or to bring a file into a bundle. */
  find(...question: Parameters<UseFinder['findAll']>): Use[] {
    return this.findAll(...question).filter(({ isRemote }) => !isRemote)
  }

  /** What implements or overrides a definition, and what it implements. With `isChanged`, as it was before. */
  implementationsOf(defined: Defined, hits?: readonly WordHit[], isChanged = false): Defined[] {
    const admits = (hit: WordHit): boolean => this.admits(hit) || !this.unexamined.add(hit.path)
    return new Implementations(this.binder, isChanged ? defined.definition.name : undefined).of(defined, admits, hits)
  }

  /** Thousands of files may contain the word, so one that is not parsed is not kept either. */
  #unkeptText(path: string): string {
    const { bytes } = this.binder.files.peek(path)
    return bytes ? decodeText(bytes) : ''
  }

  /** There is no `matcher` for a file in another language than the definitions. */
  #inFile(hit: WordHit, { word, homes, allOwners, mayBeSecret }: Question, matcher: Matcher | undefined): Use[] {
    const { path } = hit
    const { facts } = this.binder
    const language = languageOf(path)
    if (language && !matcher && !isDistinct(word)) return []
    const file = language && this.admits(hit) ? this.binder.fileAt(path, containing(word)) : undefined
    if (language && !file) this.unexamined.add(path)
    const text = file?.text ?? this.#unkeptText(path)
    const isShown = (line: number): boolean => !mayBeSecret || facts(path).shows(line, word)
    const lines = new LineIndex(text)
    const own = homes.filter((home) => home.path === path && !home.isGone)
    // `empty?` is not `empty`.
    const marks = homes.map(({ definition }) => /\w([?!])$/.exec(definition.name)?.[1])
    const definesNamesake = !homes.some((home) => home.path === path) && (file?.named(word).length ?? 0) > 0
    const owners = homes.map(({ definition }) => definition.parents.at(-1))
    // Text tells whose name it means by the type before it, or by the file that it stands in.
    const meansNamesake = (at: number): boolean => {
      const type = QUALIFIER.exec(text.slice(Math.max(0, at - 60), at))?.[1]
      // A string may be looked up at run time, so a guess is not enough to leave it out.
      const isProse = !file || file.placeAt(at) === 'comment'
      if (type === undefined || owners.length === 0 || owners.includes(undefined)) return isProse && definesNamesake
      return !owners.includes(type) && ((isProse && !isDistinct(word)) || allOwners().has(type))
    }
    const names = new Map(file?.occurrencesOf(word).map((name) => [name.at, name]))
    return [...occurrences(text, word)].flatMap((at): Use | [] => {
      if (marks.length > 0 && marks.every((mark) => mark && text[at + word.length] !== mark)) return []
      const line = lines.at(at)
      const isInside = own.some(({ definition }) => holdsLine(definition, line))
      if (language?.isClause && isInside && CLAUSE_START.test(text.slice(Math.max(0, at - 20), at))) return []
      const place = { path, line, certain: false }
      const name = names.get(at)
      if (file ? !name : !language) {
        const isOwnComment = isInside && (file?.placeAt(at) === 'comment' || path.endsWith('.py'))
        const isName = isOwnComment || readsAsName(text, at, word, isCode(roleOf(path)))
        return isName && !meansNamesake(at) && isShown(line) ? { ...place, kind: 'text' } : []
      }
      // A parsed identifier is never masked, but one that only patterns found may stand in a string.
      if ((homes.length === 0 || !file || file.reading.isDamaged) && !isShown(line)) return []
      if (!file || !name)
        return matcher ? { ...place, kind: text[at + word.length] === '(' ? 'call' : 'reference' } : []
      // Languages call each other's code, by rules that are not known here.
      const mayBeBridged = (): boolean =>
        name.role !== 'declaration' && this.binder.meaningOf(file, name).is !== 'declared'
      const match = matcher ? matcher.of(file, name) : mayBeBridged() ? { certain: false } : undefined
      return match ? { ...place, ...match, kind: kindOf(name) } : []
    })
  }

  /**
   * The lines that use the symbol without its name: under an alias that an import, an export or a constant gave it,
   * as an attribute without its ending, or for a constructor by the name of a class.
   */
  #underOtherNames(word: string, examined: string[], matcher: Matcher): Use[] {
    const uses: Use[] = []
    const seen = new Set<string>()
    /** The words that any file may use, each with the names to look at in a file that contains it. */
    let spread = new Map<string, (hit: WordHit) => string[]>()
    const spreadWord = (name: string): void => void spread.set(name, () => [name])
    // Whoever imports a module's one value gives it any name, but must name the module.
    const spreadModule = (subject: string): void =>
      void spread.set(subject, (user) => this.#namesForModule(user, subject))

    const follow = (path: string, written: string, isKnown = false): void => {
      const file = seen.has(`${path}\0${written}`) ? undefined : this.binder.fileAt(path, containing(written))
      seen.add(`${path}\0${written}`)
      if (!file) return
      /** The names and values that lead to a symbol, so that whatever is given one of them is an alias. */
      const leading = new Set<unknown>()
      for (const name of file.occurrencesOf(written)) {
        const meaning = this.binder.meaningOf(file, name)
        const made = matcher.toConstructed(meaning)
        const isSuperObject = written === 'super' && file.text.startsWith('().', name.at + written.length)
        const isMade =
          made && (name.role === 'call' ? !isSuperObject : file.text.startsWith('.new', name.at + written.length))
        const match = isMade
          ? made
          : (matcher.toMeaning(meaning, name) ?? matcher.toRemovedAttribute(file, name, meaning))
        if (match && !isKnown)
          uses.push({ ...match, path, line: file.lineAt(name.at), kind: isMade ? 'call' : kindOf(name) })
        if (match || made || matcher.isTarget(meaning)) leading.add(name).add(name.means)
        if (made) for (const own of ['super', 'this', 'base', 'cls']) follow(path, own)
      }
      leading.delete(undefined)
      for (const declaration of leading.size > 0 ? file.reading.declarations : []) {
        const { name, form, type, bases, isLocal } = declaration
        const isRenamed =
          form === 'import' && type?.is === 'import'
            ? type.imported.names[0] === written
            : (form === 'import' || isAlias(declaration)) && leading.has(type)
        const isHeir = matcher.targets.some(isConstructor) && bases?.some((base) => leading.has(base))
        if (name === written || !(isRenamed || isHeir)) continue
        follow(path, name)
        if (!isLocal || (form === 'import' && !file.grammar?.hasExports && file.reading.top.has(name))) spreadWord(name)
      }
      for (const [alias, value] of file.reading.exports) {
        if (alias === written || value.is !== 'name' || value.text !== written) continue
        if (alias !== 'default' && alias !== WHOLE_MODULE) spreadWord(alias)
        else spreadModule(subjectOf(path))
      }
    }

    for (const path of examined) follow(path, word, true)
    for (const { path, name, definition } of matcher.targets) {
      const suffix = languageOf(path)?.grammar?.attributeSuffix
      if (suffix && name.endsWith(suffix)) spreadWord(name.slice(0, -suffix.length))
      if (name === 'default' && languageOf(path)?.grammar?.hasExports) spreadModule(subjectOf(path))
      if (definition && name === languageOf(path)?.constructorName) spreadWord(definition.parents.at(-1) ?? '')
    }
    for (let round = 0; round < MAX_RENAMINGS && spread.size > 0; round++) {
      const asked = spread
      spread = new Map()
      const kin = pathsLike(matcher.targets, this.binder.files)
      for (const [name, hits] of findWords([...asked.keys()], this.binder.files, kin).hits) {
        for (const hit of nearestFirst(hits, matcher.targets[0]?.path)) {
          const names = asked.get(name)?.(hit) ?? []
          if (names.length > 0 && !this.admits(hit)) this.unexamined.add(hit.path)
          else for (const each of names) follow(hit.path, each)
        }
      }
    }
    return uses
  }

  /** Where an import may be of the symbol and renames it, each use of the new name may be of the symbol too. */
  #underUnsureAlias({ path, line, kind, certain }: Use, word: string): Use[] {
    const file = kind === 'import' && !certain ? this.binder.fileAt(path, containing(word)) : undefined
    if (!file) return []
    return file.reading.declarations.flatMap(({ name, at, type }) => {
      if (type?.is !== 'import' || type.imported.names[0] !== word || name === word || file.lineAt(at) !== line)
        return []
      return (this.binder.fileAt(path, containing(name))?.occurrencesOf(name) ?? [])
        .filter(({ declared }) => declared?.some((each) => each.at === at))
        .map((use) => ({ path, line: file.lineAt(use.at), kind: kindOf(use), certain: false }))
    })
  }

  /** The names that a file gives to the one value of a module that is called `subject`. */
  #namesForModule(hit: WordHit, subject: string): string[] {
    const { path } = hit
    const imports = this.binder.facts(path).raw.imports()
    if (!imports.some(({ specifier }) => specifier.includes(subject))) return []
    const file = this.admits(hit) ? this.binder.fileAt(path, containing(subject)) : undefined
    const given = file?.reading.declarations.flatMap(({ name, type }) => {
      const imported = type?.is === 'import' ? type.imported : undefined
      return imported?.specifier.includes(subject) && (imported.names[0] ?? 'default') === 'default' ? name : []
    })
    return [...(given ?? []), 'default']
  }
}

const kindOf = ({ role }: Name): Use['kind'] => (role === 'import' || role === 'call' ? role : 'reference')

/** A plain word of a comment or a document counts only where it is written as code. */
function readsAsName(text: string, at: number, word: string, isInCode: boolean): boolean {
  if (/[a-z\d][A-Z]|_/.test(word) || (isInCode && /^[A-Z]/.test(word))) return true
  const [before, after] = [text.slice(Math.max(0, at - 7), at), text.slice(at + word.length, at + word.length + 2)]
  const isQuoted = isInCode && /["']$/.test(before) && /^["']/.test(after)
  return isQuoted || /(?:`|[\w)]\.|::|@link |\bnew )$/.test(before) || /^(?:[(`]|\.[a-zA-Z])/.test(after)
}

/** Source before tests, and within each the files that share the most folders with `home`. */
export function nearestFirst(hits: readonly WordHit[], home = ''): WordHit[] {
  const folders = foldersAbove(home)
  const distance = memoize((path: string) =>
    path === home ? -1 : 100 * placeOf(path) + folders.findIndex((folder) => isUnder(path, folder)),
  )
  return hits.toSorted((a, b) => distance(a.path) - distance(b.path))
}

function placeOf(path: string): number {
  const role = roleOf(path)
  return 2 * ['source', 'test', 'doc', 'other'].indexOf(role) + Number(isPeripheral(path, role))
}

/** One use a line: certain code, possible code, then text. The product comes before its tests and examples. */
export function inReadingOrder(uses: readonly Use[]): Use[] {
  const tierOf = ({ kind, certain, isRemote }: Use): number => (certain ? 0 : kind === 'text' ? 3 : isRemote ? 2 : 1)
  const best = (a: Use, b: Use): Use =>
    (tierOf(a) - tierOf(b) || USE_KINDS.indexOf(a.kind) - USE_KINDS.indexOf(b.kind)) <= 0 ? a : b
  const place = memoize((path: string) => 100 * placeOf(path) + (isCode(roleOf(path)) ? 0 : depthOf(path)))
  const byPlace = (a: Use, b: Use): number => place(a.path) - place(b.path) || compareText(a.path, b.path)
  return [...groupBy(uses, ({ path, line }) => `${line}\0${path}`).values()]
    .map((alike) => alike.reduce(best))
    .sort((a, b) => tierOf(a) - tierOf(b) || byPlace(a, b) || a.line - b.line)
}
