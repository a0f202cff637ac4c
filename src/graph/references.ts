import { lazy, memoize, unique, uniqueBy } from '../base/collections.js'
import { type LineRange, overlaps } from '../base/lines.js'
import { folderOf } from '../base/paths.js'
import { escapeRegExp, isDistinct } from '../base/words.js'
import { isNamed } from '../languages/definition.js'
import type { Need } from '../languages/names/bodies.js'
import { containing, type FileNames } from '../languages/names/file-names.js'
import { anyWord } from '../languages/names/grammar.js'
import type { Declaration, Name, Value } from '../languages/names/reading.js'
import { findWords, pathsLike, wholeWords } from './find-words.js'
import type { Binder } from './names/binder.js'
import { type Defined, declarationsIn, definedAmong, keyOf, type MeaningOf } from './names/meaning.js'

/** A line that uses a definition. */
export interface Reference extends Defined {
  line: number
  isCall: boolean
  certain: boolean
}

/** A name that code uses, and that the workspace does not have at that place. */
export interface Unresolved {
  name: string
  line: number
  /** The type that has no such member. */
  owner?: Defined
  /** The file that offers no such name, or as it is written the import that leads to no file. */
  module?: string
}

/** A relative import of source. An asset is not located, and a build's output may be ignored by git. */
const OWN_MODULE =
  /^\.(?:[\w.]*|\.?\/(?!.*\b(?:dist|build|generated|node_modules)\b)(?:[^?]*\.[cm]?[jt]sx?|(?:.*\/)?[^./]+))$/

/** The edges from code to the definitions that it uses. `UseFinder` follows the same edges the other way. */
export class References {
  constructor(private readonly binder: Binder) {}

  /** Fields are left out, and an enum's member counts as a use of that member alone. */
  in(path: string, range?: LineRange): Reference[] {
    const file = this.binder.fileAt(path, within(range))
    if (!file) return []
    const guess = this.#guesser(file)
    return file.namesIn(range).flatMap((name): Reference | [] => {
      // `this` is no use of its class.
      if (name.role === 'declaration' || (name.means && name.means.is !== 'import') || isVariable(name)) return []
      const meaning = this.binder.meaningOf(file, name)
      const isOpen = meaning.is === 'unknown' && name.of && isDistinct(name.text)
      const all = isOpen ? guess(name.text) : declarationsIn(meaning)
      const [target] = all
      const definition = target && !target.isLocal ? target.definition : undefined
      if (!target || !definition || definition.kind === 'field') return []
      if (all.some((other) => other.path !== target.path || keyOf(other) !== keyOf(target))) return []
      const certain = meaning.is === 'declared' && meaning.certain
      const shown = this.binder.facts(target.path).masked(definition)
      return { path: target.path, definition: shown, line: file.lineAt(name.at), isCall: name.role === 'call', certain }
    })
  }

  /**
   * The names and members that the lines use and that the workspace provably lacks there, each at its first line. A
   * name is left out wherever a wildcard, a base type from outside or code that makes names could supply it.
   */
  unresolvedIn(path: string, range?: LineRange): Unresolved[] {
    const file = this.binder.fileAt(path, within(range))
    return file ? this.unresolvedAmong(file, file.namesIn(range)) : []
  }

  unresolvedAmong(file: FileNames, names: readonly Name[]): Unresolved[] {
    if (!file.grammar) return []
    const { binder } = this
    const { builtins } = file.grammar
    const isClosed = lazy(() => !file.reading.isDamaged && binder.modules.isClosed(file, false))
    // Each answer takes a pass over the files, and a test repeats its names.
    const answers = new Map<string, boolean>()
    const isLacking = (meaning: MeaningOf<'lacking'>, name: Name): boolean => {
      const imported = name.declared?.[0]?.type
      const text = (imported?.is === 'import' && imported.imported.names[0]) || name.text
      const key = [text, meaning.module, ...meaning.types.map(keyOf)].join()
      if (!answers.has(key)) answers.set(key, isSurelyLacking(meaning, { ...name, text }, file, binder))
      return answers.get(key) === true
    }
    const found = names.flatMap((name): Unresolved | [] => {
      if (name.role === 'declaration' || (name.role === 'label' && !name.of) || isVariable(name)) return []
      const meaning = binder.evaluate(file, name)
      const place = { name: name.text, line: file.lineAt(name.at) }
      if (meaning.is === 'lacking') {
        const [owner] = definedAmong(meaning.types.slice(0, 1))
        const home = owner ? { owner } : meaning.module && { module: meaning.module }
        return home && isLacking(meaning, name) ? { ...place, ...home } : []
      }
      const specifier = meaning.is === 'outside' ? (meaning.specifier ?? '') : ''
      if (OWN_MODULE.test(specifier)) return { ...place, module: specifier }
      const isBare = meaning.is === 'unknown' && !name.of && !name.declared && !name.means && !name.isVague
      return isBare && builtins && isClosed() && this.#isSurelyUndeclared(file, name) ? place : []
    })
    return uniqueBy(found, ({ name, owner, module }) => `${name} ${owner?.definition.name} ${module}`)
  }

  #isSurelyUndeclared(file: FileNames, name: Name): boolean {
    // A macro may declare any name.
    if (file.grammar?.hasCrates) return false
    // A package from outside may call itself anything.
    if (file.grammar?.hasStaticModules) return file.text[name.at + name.text.length] !== '.'
    if (file.isExact) return true
    // Java's `outer.new Inner()` looks for the class in the type of `outer`.
    if (file.text.endsWith('.new ', name.at)) return false
    const { binder } = this
    const inherited = binder.types.member(binder.evaluate(file, name.within), name.text)
    return inherited.is === 'lacking' && inherited.isProven
  }

  /** Where a receiver's type is unknown, a name of several words means the one such member that the file can see. */
  #guesser({ path, language }: FileNames): (name: string) => Declaration[] {
    const { binder } = this
    const visible = lazy(() => [path, ...binder.sources.importedBy(path).keys()])
    const declaredIn = (other: string, name: string): readonly Declaration[] => {
      if (language.folderIsPackage) return binder.modules.packages.named(other, name)
      const { text, outline } = binder.facts(other).raw
      const isOutlined = text().includes(name) && outline().some((each) => each.name === name)
      return (isOutlined && binder.fileAt(other)?.declared(name)) || []
    }
    const asked = lazy(() => (language.folderIsPackage ? uniqueBy(visible(), folderOf) : unique(visible())))
    const isMember = ({ definition, isLocal }: Declaration): boolean =>
      !isLocal && definition !== undefined && isNamed(definition) && definition.parents.length > 0
    return memoize((name: string) => asked().flatMap((other) => declaredIn(other, name).filter(isMember)))
  }
}

function within(range: LineRange | undefined): Need {
  return ({ definition }) => !range || overlaps(definition, range)
}

const isVariable = ({ declared, means }: Name): boolean =>
  !means && declared?.every(({ isLocal, form }) => isLocal && form !== 'import') === true

/** The members of a promise or a task, which the binder takes for its result, and those of every C# object. */
const GIVEN_MEMBERS = anyWord(
  'then catch finally Result Wait ConfigureAwait GetAwaiter HasValue Value ToString Equals GetHashCode GetType Should\\w*',
)
/** With more files that define a name than this, one of them is taken to supply it. */
const MAX_DEFINERS = 30

/** Whether nothing can supply a name that a type or a module lacks as it is written. `file` is where it is used. */
export function isSurelyLacking(meaning: MeaningOf<'lacking'>, name: Name, file: FileNames, binder: Binder): boolean {
  const [{ types, isProven }, { text, of, role }] = [meaning, name]
  const isRustMember = file.grammar?.hasCrates === true && types.length > 0
  if (!isProven && !isRustMember) return false
  const hits = findWords([text], binder.files, pathsLike([file], binder.files)).hits.get(text) ?? []
  const holders = hits.map(({ path }) => ({ path, ...binder.facts(path).raw }))
  const isWritten = (pattern: string): boolean => holders.some((each) => new RegExp(pattern, 'm').test(each.text()))
  const word = escapeRegExp(text)
  const definers = holders.filter(({ outline }) => outline().some((each) => each.name === text))
  const isDynamic = file.isExact && !file.grammar?.hasStaticModules
  // In some languages, setting a member makes it.
  if (definers.length > MAX_DEFINERS || (isDynamic && isWritten(`(?<!\\bself|\\bthis)\\.${word}\\s*=(?!=)`)))
    return false
  // A module may offer the name by a way that is not followed, as a crate does an exported macro.
  if (types.length === 0) return definers.length === 0 && !isWritten(`(?:\\bas |proc_macro_derive\\()${word}\\b`)

  // A mixin uses what its heirs have, and a value may be of a narrower type than it is declared with.
  const isOfSelf = isDynamic && of?.is === 'name' && of.means !== undefined && of.means.is !== 'import'
  const namesakes = definers.flatMap(({ path }) => binder.fileAt(path)?.declared(text) ?? [])
  const isOfHeir = (member: Declaration): boolean =>
    binder.types.inherits(binder.types.lineOf(binder.types.ownersOf(member)), types)
  // The binder takes the result of calling an object for that object.
  const isCallable = binder.types.member({ is: 'declared', all: types, certain: true }, '__call__').is === 'declared'
  // A Go struct has each type that it embeds as a member of that name.
  const embeds = ({ path, definition }: Declaration): boolean =>
    path.endsWith('.go') &&
    definition !== undefined &&
    wholeWords(text).test(binder.facts(path).raw.lines().text(definition))
  if (binder.types.lineOf(types).some(embeds)) return false
  if (isOfSelf || isCallable || GIVEN_MEMBERS.test(text)) return false
  if (namesakes.some((member) => member.isLoose || isOfHeir(member))) return false
  if (!isRustMember) return true
  // Rust also gives a type methods through derives, traits and macros, which the binder does not follow.
  if (STANDARD_MEMBERS.test(text) || isWritten(`macro_rules![^]*\\bfn ${word}\\b`)) return false
  const isPlain = binder.types.lineOf(types).every((type) => isWrittenOut(type, binder))
  return isPlain && !(role === 'call' && importsForeignTrait(file, binder))
}

/** Traits and derives that add no members but those of `STANDARD_MEMBERS`. */
const PLAIN_TRAITS = anyWord(
  'Debug Display Clone Copy Default (?:Partial)?(?:Eq|Ord) Hash Drop (?:Try)?From FromStr AsRef Send Sync Error Serialize Deserialize',
)
/** Those of the plain traits, of every type, and of the wrappers that the binder takes for what they hold. */
const STANDARD_MEMBERS =
  anyWord(`fmt clone\\w* copied default eq ne (?:partial_)?cmp [lg][te] max min clamp hash\\w* drop (?:try_)?(?:from|into)
  from_str (?:de)?serialize\\w* source description cause Err Error to_(?:string|owned|mut) borrow\\w* type_id deref\\w* as_\\w+
  is_(?:ok|err|some|none|owned|borrowed)\\w* (?:unwrap|expect|map|inspect|ok_or|get_or_insert)\\w* ok err and and_then or
  or_else xor filter flatten transpose take take_if replace insert zip unzip iter\\w* into_(?:iter|owned|ref) get_(?:mut|ref) set`)
/** Attributes that generate no code. */
const INERT = anyWord(
  'derive serde error cfg doc allow expect warn deny repr must_use non_exhaustive deprecated default',
)

/** Whether a type, a trait or an `impl` block has only the members that it shows. */
function isWrittenOut({ path, name, definition, bases = [], form }: Declaration, binder: Binder): boolean {
  const file = binder.fileAt(path)
  if (!file || !definition || file.reading.isDamaged) return false
  const source = binder.facts(path).raw.lines().text(definition)
  const head = source.slice(0, source.search(/^\s*(?:pub\b|struct|enum|union|trait|impl|unsafe)/m))
  const attributes = [...head.matchAll(/#\[(\w+)/g)].map(([, word = '']) => word)
  const derives = [...head.matchAll(/derive\(([^)]*)/g)].flatMap(([, list = '']) => list.match(/\w+\b(?!::)/g) ?? [])
  const indent = /^[ \t]*/.exec(source)?.[0] ?? ''
  const hasItemMacro = form === 'extension' && new RegExp(`^${indent}(?: {4}|\\t)[\\w:]+!`, 'm').test(source)
  const isInMacro = new RegExp(`^[\\w:]+! ?[({][^;]{0,400}\\b${name}\\b`, 'm').test(file.text)
  const isKnown = (base: Value): boolean =>
    binder.evaluate(file, base).is === 'declared' || (base.is === 'name' && PLAIN_TRAITS.test(base.text))
  const isPlain = attributes.every((word) => INERT.test(word)) && derives.every((word) => PLAIN_TRAITS.test(word))
  return isPlain && bases.every(isKnown) && !hasItemMacro && !isInMacro
}

/** A dependency's trait may add methods to every type. It shows as a wildcard, or as an import that is never named. */
function importsForeignTrait(file: FileNames, binder: Binder): boolean {
  const isForeign = (value: Declaration['type']): boolean => {
    const meaning = binder.evaluate(file, value)
    let start = value
    while (start?.is === 'name' && start.of) start = start.of
    return meaning.is === 'outside' && !(start?.is === 'name' && /^(?:std|core|alloc)$/.test(start.text))
  }
  const isUnnamed = ({ form, name }: Declaration): boolean =>
    form === 'import' &&
    /^[A-Z]/.test(name) &&
    !PLAIN_TRAITS.test(name) &&
    !file.skipped.some(containing(name)) &&
    file.occurrencesOf(name).every(({ role }) => role === 'import')
  return (
    /\bas _\b/.test(file.text) ||
    file.reading.wildcards.some(({ of }) => isForeign(of)) ||
    file.reading.declarations.some((each) => isUnnamed(each) && isForeign(each.type))
  )
}
