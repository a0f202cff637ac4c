import { groupBy, memoize, unique } from '../../base/collections.js'
import { holdsLine } from '../../base/lines.js'
import { compareText, depthOf, foldersAbove, isUnder } from '../../base/paths.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { isCalled } from '../../languages/names/expressions.js'
import { type FileNames, occurrences } from '../../languages/names/file-names.js'
import { WHOLE_MODULE } from '../../languages/names/naming.js'
import { LineIndex } from '../../languages/outline/line-index.js'
import { isCode, isPeripheral, roleOf, subjectOf } from '../../languages/roles.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import type { Binder } from './binder.js'
import { type Defined, isDistinct } from './meaning.js'
import { type Spelling, scanFor } from './spellings.js'
import { type Tie, Ties } from './ties.js'

export const USE_KINDS = ['call', 'reference', 'import', 'text'] as const

/** A line that spells a symbol's name, or an alias of it. */
export interface Use extends Tie {
  path: string
  line: number
  kind: (typeof USE_KINDS)[number]
}

/** How much code gets a close look, so that a name with thousands of uses is still answered quickly. */
const EXAMINED_BYTES = 3_000_000
const MAX_ALIASES = 6
/** What stands before a function's name in its own signatures and clauses. */
const CLAUSE_START = /(?:\n|\bdef\w* |@spec |\{-# \w+ )$/

/** The word by which a definition is used, without the marks that some languages add to it. */
export const wordOf = (name: string): string => name.replace(/^#|(?<=\w)[?!=]$/, '')

/** Finds the uses of symbols. All that one finder is asked share one allowance of work. */
export class UseFinder {
  /** The files whose lines were listed without being tied. */
  readonly unexamined = new Set<string>()
  readonly #examined = new Set<string>()
  #room = EXAMINED_BYTES

  constructor(
    private readonly graph: WorkspaceGraph,
    private readonly binder: Binder = graph.binder,
  ) {}

  /** Whether the file gets a close look. */
  admits({ path, bytes }: Spelling): boolean {
    if (this.#examined.has(path)) return true
    if (this.#room <= 0) return false
    this.#room -= bytes
    this.#examined.add(path)
    return true
  }

  /** The uses of symbols that are all spelled `word`, in reading order. Each symbol is a list of its definitions. */
  find(word: string, symbols: readonly Defined[][], spellings: readonly Spelling[]): Use[] {
    const homes = symbols.flat()
    const families = new Set(homes.map(({ path }) => familyOf(path)))
    const ties = new Ties(this.binder, symbols, this.#isPlain)
    const uses = nearestFirst(spellings, homes[0]?.path).flatMap((spelling) => {
      const isKin = families.size === 0 || families.has(familyOf(spelling.path))
      return this.#inFile(spelling, word, isKin ? ties : undefined, homes)
    })
    const users = unique([...homes, ...uses.filter(({ certain }) => certain)].map(({ path }) => path))
    return inReadingOrder([...uses, ...this.#throughAliases(word, users, ties, families)])
  }

  #inFile(spelling: Spelling, word: string, ties: Ties | undefined, homes: readonly Defined[]): Use[] {
    const { path } = spelling
    const facts = this.graph.facts(path)
    const text = facts.text()
    const language = languageOf(path)
    if (language && !ties && !isDistinct(word)) return []
    const file = language && text !== '' && this.admits(spelling) ? facts.names() : undefined
    if (language && text !== '' && !file) this.unexamined.add(path)
    const lines = new LineIndex(text)
    const own = homes.filter((home) => home.path === path && !home.isGone)
    // `empty?` is not `empty`.
    const marks = homes.map(({ definition }) => /\w([?!])$/.exec(definition.name)?.[1])
    const definesNamesake = !homes.some((home) => home.path === path) && (file?.outlined(word).length ?? 0) > 0
    return [...occurrences(text, word)].flatMap((at): Use | [] => {
      if (marks.length > 0 && marks.every((mark) => mark && text[at + word.length] !== mark)) return []
      const line = lines.at(at)
      const isInside = own.some(({ definition }) => holdsLine(definition, line))
      if (language?.isClause && isInside && CLAUSE_START.test(text.slice(Math.max(0, at - 20), at))) return []
      const place = { path, line, certain: false }
      if (file ? file.code.text[at] !== text[at] : !language) {
        const isOwnComment = own.some(
          ({ definition }) => line >= definition.firstLine && at < (file?.offsetOf(definition) ?? 0),
        )
        const isMeant = !isOwnComment && !meansNamesake(text, at, homes, definesNamesake)
        return isMeant && readsAsName(text, at, word, isCode(roleOf(path))) ? { ...place, kind: 'text' } : []
      }
      if (!file) return ties ? { ...place, kind: text[at + word.length] === '(' ? 'call' : 'reference' } : []
      // Languages of one platform call each other's code, by rules that are not known here.
      const isBridged = !file.naming.isExact && !homes.some((home) => languageOf(home.path)?.naming?.isExact)
      const tie = ties ? ties.at(file, at) : isBridged ? { certain: false } : undefined
      return tie ? { ...place, ...tie, kind: kindAt(file, at, word) } : []
    })
  }

  /** The lines that use another name for the symbol, which an import or an export gave it. */
  #throughAliases(word: string, users: string[], ties: Ties, families: Set<string>): Use[] {
    const { files } = this.graph
    const uses: Use[] = []
    const kin = files.paths.filter((path) => families.has(familyOf(path)))
    const pending = users.map((path) => ({ path, name: word }))
    const seen = new Set(pending.map(({ path, name }) => `${path}\0${name}`))
    const scanned = new Set([word])
    const spellingsOf = (name: string): Spelling[] => {
      if (scanned.has(name) || scanned.size > MAX_ALIASES) return []
      scanned.add(name)
      return (scanFor([name], files, kin).get(name) ?? []).filter((spelling) => this.admits(spelling))
    }
    const follow = (path: string, name: string): void => {
      const file = seen.has(`${path}\0${name}`) ? undefined : this.graph.facts(path).names()
      seen.add(`${path}\0${name}`)
      if (!file) return
      const tied = [...occurrences(file.code.text, name)].flatMap((at): Use | [] => {
        const tie = ties.at(file, at)
        return tie?.certain ? { ...tie, path, line: file.lineAt(at), kind: kindAt(file, at, name) } : []
      })
      uses.push(...tied)
      if (tied.length > 0) pending.push({ path, name })
    }
    for (const { path, name } of pending) {
      const file = this.graph.facts(path).names()
      if (!file) continue
      const offered = [...file.exports()].flatMap(([alias, at]) => (file.code.wordAt(at) === name ? alias : []))
      for (const [alias, bindings] of this.binder.modules.bindingsOf(file)) {
        const renaming = bindings.filter(({ original }) => original === name && alias !== name)
        if (renaming.length > 0) follow(path, alias)
        if (renaming.some(({ statement }) => statement.reexport)) offered.push(alias)
      }
      for (const alias of offered) {
        // Whoever imports a module's one value gives it any name, but spells the module's.
        if (alias !== 'default' && alias !== WHOLE_MODULE)
          for (const user of spellingsOf(alias)) follow(user.path, alias)
        else {
          const subject = subjectOf(path)
          for (const user of subject === word ? users : spellingsOf(subject).map((each) => each.path))
            for (const given of this.#namesForModules(user, subject)) follow(user, given)
        }
      }
    }
    return uses
  }

  #namesForModules(path: string, subject: string): string[] {
    const file = this.graph.facts(path).names()
    return [...(file ? this.binder.modules.bindingsOf(file) : [])].flatMap(([name, bindings]) =>
      name !== '*' &&
      bindings.some(({ specifier, original = 'default' }) => original === 'default' && specifier.includes(subject))
        ? name
        : [],
    )
  }

  /** Declared as a name of its own, and not as a property, as in `app.listen = …`. */
  readonly #isPlain = memoize(({ path, definition, isGone }: Defined): boolean => {
    const file = isGone ? undefined : this.graph.facts(path).names()
    return file?.code.text[file.offsetOf(definition) - 1] !== '.'
  })
}

const kindAt = (file: FileNames, at: number, word: string): Use['kind'] =>
  file.statementsAt(at).length > 0 ? 'import' : isCalled(file.code, at, at + word.length) ? 'call' : 'reference'

/** Text tells whose name it means by the type before it, or by the file that it stands in. */
function meansNamesake(text: string, at: number, homes: readonly Defined[], definesNamesake: boolean): boolean {
  const type = /\b([A-Z]\w*)(?:\.|#|::)$/.exec(text.slice(Math.max(0, at - 60), at))?.[1]
  const owners = homes.map(({ definition }) => definition.parents.at(-1))
  if (type === undefined || owners.length === 0 || owners.includes(undefined)) return definesNamesake
  return !owners.includes(type)
}

/** A plain word of a comment or a document counts only where it is written as code. */
function readsAsName(text: string, at: number, word: string, isInCode: boolean): boolean {
  if (/[a-z\d][A-Z]|_/.test(word) || (isInCode && /^[A-Z]/.test(word))) return true
  const [before, after] = [text.slice(Math.max(0, at - 7), at), text.slice(at + word.length, at + word.length + 2)]
  const isQuoted = isInCode && /["']$/.test(before) && /^["']/.test(after)
  return isQuoted || /(?:`|[\w)]\.|::|@link |\bnew )$/.test(before) || /^(?:[(`]|\.[a-zA-Z])/.test(after)
}

/** Source before tests, and within each the files that share the most folders with `home`. */
export function nearestFirst(spellings: readonly Spelling[], home = ''): Spelling[] {
  const folders = foldersAbove(home)
  const distance = memoize((path: string) =>
    path === home ? -1 : 100 * placeOf(path) + folders.findIndex((folder) => isUnder(path, folder)),
  )
  return spellings.toSorted((a, b) => distance(a.path) - distance(b.path))
}

function placeOf(path: string): number {
  const role = roleOf(path)
  return 2 * ['source', 'test', 'doc', 'other'].indexOf(role) + Number(isPeripheral(path, role))
}

/** One use a line: certain code, possible code, then text. The product comes before its tests and examples. */
export function inReadingOrder(uses: readonly Use[]): Use[] {
  const tierOf = ({ kind, certain }: Use): number => (certain ? 0 : kind === 'text' ? 2 : 1)
  const best = (a: Use, b: Use): Use =>
    (tierOf(a) - tierOf(b) || USE_KINDS.indexOf(a.kind) - USE_KINDS.indexOf(b.kind)) <= 0 ? a : b
  const place = memoize((path: string) => 100 * placeOf(path) + (isCode(roleOf(path)) ? 0 : depthOf(path)))
  return [...groupBy(uses, ({ path, line }) => `${line}\0${path}`).values()]
    .map((alike) => alike.reduce(best))
    .sort(
      (a, b) =>
        tierOf(a) - tierOf(b) || place(a.path) - place(b.path) || compareText(a.path, b.path) || a.line - b.line,
    )
}
