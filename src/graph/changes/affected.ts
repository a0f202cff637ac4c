import { append, sum, unique, within } from '../../base/collections.js'
import { holdsLine, LineIndex } from '../../base/lines.js'
import { isDistinct } from '../../base/words.js'
import { type Definition, wordOf } from '../../languages/definition.js'
import { ImportResolver } from '../../languages/imports/resolver.js'
import { languageOf } from '../../languages/index.js'
import { isOwnSource, isRecord, roleOf } from '../../languages/roles.js'
import { FileSource } from '../../workspace/file-source.js'
import { findWords, pathsLike, type WordHit } from '../find-words.js'
import type { Binder } from '../names/binder.js'
import type { Defined } from '../names/meaning.js'
import type { Sources } from '../names/modules.js'
import { declaresFlag } from '../names/settings.js'
import { inReadingOrder, type Use, UseFinder } from '../names/uses.js'
import { ableToUse, type Unread } from '../unread.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import { type ChangedSymbol, changedSymbols } from './definitions.js'
import type { Edit } from './edit.js'
import { asUses, brokenOverrides, shapeOf, strandedUses, survivorsOf } from './members.js'
import { type Misfit, misfitsOf } from './signatures.js'
import { type RemovedString, removedStrings, typedAt } from './typed-strings.js'

/** A name that a change touched, with the lines elsewhere that depend on it. */
export interface Affected {
  name: string
  change: ChangedSymbol['change']
  path: string
  /** Undefined for a string that users type. */
  defined?: Defined
  /** Without the lines that the change wrote. */
  uses: Use[]
  /** The lines that still need what was removed, whoever wrote them. */
  broken: Use[]
  /** The lines that still follow the old signature, whoever wrote them. */
  misfits?: Misfit[]
}

/** What a change affects, and what could not be looked at. */
export interface Impact {
  /** It has read the files of the uses. */
  binder: Binder
  /** Most urgent first. */
  affected: Affected[]
  /** Changed code whose definitions were not compared. */
  uncompared: Unread[]
  /** Code that may use a changed name. */
  unread: Unread[]
  /** The changed names whose uses were not looked up. */
  unfollowed: string[]
  /** How many removed flags, variables and keys were not looked up. */
  untried: number
  /** The files whose uses of a removed name or a new signature were not resolved. */
  unresolved: string[]
}

const URGENCY = ['removed', 'signature', 'body'] as const
/** Bounds on the work, in bytes: the code that is compared, and the files that are read again for each name. */
const MOST_BYTES = { compared: 24_000_000, searched: 300_000_000 }
const MOST_BODIES = 48

export function impactOf(all: readonly Edit[], graph: Pick<WorkspaceGraph, 'files' | 'binder'>): Impact {
  const isSource = ({ path }: Edit): number => Number(roleOf(path) === 'source')
  const sourceFirst = all.toSorted((a, b) => isSource(b) - isSource(a))
  const [edits, tooMany] = within(MOST_BYTES.compared, sourceFirst, ({ path, before, after }) =>
    languageOf(path) && before.raw.text() ? before.raw.text().length + after.raw.text().length : 0,
  )
  const changed = changedSymbols(edits)
  const { strings: removed, untried } = removedStrings(edits, graph.binder.sources)
  const wordFor = ({ all: [first] }: ChangedSymbol): string => wordOf(first?.definition.name ?? '')
  const words = [...changed.map(wordFor), ...removed.flatMap(({ written, successor = '' }) => [written, successor])]
  // A new body concerns only code, and a change log is right to keep an old name.
  const isCodeOnly = removed.length === 0 && changed.every(({ change }) => change === 'body')
  const paths = isCodeOnly ? pathsLike(edits, graph.files) : graph.files.paths.filter((path) => !isRecord(path))
  const { hits, unread } = findWords(words, graph.files, words.length > 0 ? paths : [])

  const costOf = (word: string): number => sum(hits.get(word) ?? [], ({ bytes }) => bytes + graph.files.paths.length)
  const placeOf = ({ change, hasMoved }: ChangedSymbol): number => URGENCY.indexOf(change) + (hasMoved ? 1.5 : 0)
  const urgentFirst = changed.toSorted((a, b) => placeOf(a) - placeOf(b))
  const [some, moreBodies] = within(MOST_BODIES, urgentFirst, ({ change }) => Number(change === 'body'))
  const [symbols, moreSymbols] = within(MOST_BYTES.searched, some, (symbol) => costOf(wordFor(symbol)))
  const [strings, moreStrings] = within(MOST_BYTES.searched, removed, ({ written }) => costOf(written))
  const gone = symbols.flatMap((symbol) => symbol.all.filter(({ isGone }) => isGone))
  const followed = [...symbols.map(wordFor), ...strings.map(({ written }) => written)]
  const binder = graph.binder.about(followed, gone.length > 0 ? withRemoved(gone, graph.binder.sources) : {})
  const finder = new UseFinder(binder)
  const editOf = new Map(edits.map((edit) => [edit.path, edit]))
  const unwritten = (uses: Use[]): Use[] => uses.filter(({ path, line }) => !editOf.get(path)?.wrote(line))

  const ofSymbols = symbols.flatMap((symbol): Affected | [] => {
    const { change, all: definitions, hasMoved } = symbol
    const [defined] = definitions as [Defined]
    const word = wordFor(symbol)
    const ownHits = hits.get(word) ?? []
    const found = finder.find(word, [definitions], ownHits)
    const { path, definition } = defined
    const edit = editOf.get(path)
    const shown = edit?.[defined.isGone ? 'before' : 'after'].masked(definition) ?? definition
    const about = { name: shown.name, change, path, defined: { ...defined, definition: shown } }
    const isMember = change !== 'body' && definition.parents.length > 0 && ownHits.length > 0 && !hasMoved
    const related = isMember ? finder.implementationsOf(defined, ownHits, true) : []
    if (change !== 'removed') {
      const isOwn = (use: Use): boolean => use.path === path && holdsLine(definition, use.line)
      const matters = (use: Use): boolean =>
        use.kind === 'text' ? change !== 'body' && !isOwn(use) : use.kind !== 'import'
      const misfits = misfitsOf(symbol, found, related, { hits: ownHits, binder, editOf })
      return { ...about, uses: unwritten([...asUses(related, binder), ...found.filter(matters)]), broken: [], misfits }
    }
    // A class without a constructor of its own has that of its base.
    const isConstructor = word === languageOf(path)?.constructorName
    if (isConstructor && binder.types.ownersOf(binder.declarationOf(defined)).some(({ bases }) => bases?.length))
      return { ...about, uses: unwritten(found.filter(({ kind }) => kind !== 'text')), broken: [] }
    // What is still defined somewhere has moved, or has a namesake, so only a certain use shows that a line is broken.
    const namesakes = ownHits.flatMap((each) => (finder.admits(each) && binder.fileAt(each.path)?.named(word)) || [])
    const lives = namesakes.length > 0
    const old = edit?.names()[0]
    const survivors = lives && !hasMoved ? survivorsOf(defined, ownHits, binder) : []
    if (old && survivors.length > 0) {
      const stranded = strandedUses(finder.find(word, [survivors], ownHits), definitions, old, survivors, binder)
      const parted = definitions.flatMap((each) => {
        const isAlike = (other: Defined): boolean =>
          shapeOf(binder.fileAt(other.path), other.definition) === shapeOf(old, each.definition)
        return asUses(brokenOverrides(each, related.filter(isAlike), edit, binder, isAlike), binder)
      })
      const isOnlyOwner = namesakes.length === survivors.length
      const broken = stranded.filter((use) => use.isBroken && (isOnlyOwner || use.isBound))
      return { ...about, uses: unwritten([...parted, ...stranded]), broken: [...parted, ...broken] }
    }
    const uses = [
      ...asUses(brokenOverrides(defined, related, edit, binder), binder),
      ...found.filter(({ certain, kind }) => certain || !(hasMoved || (lives && kind === 'text'))),
    ]
    const isTelling = (use: Use): boolean =>
      !lives && (use.kind !== 'text' || (isDistinct(word) && unwritten([use]).length > 0))
    const broken = uses.filter((use) => use.certain || isTelling(use))
    return hasMoved && uses.length === 0 ? [] : { ...about, uses: unwritten(uses), broken }
  })
  const named = new Set(ofSymbols.map(({ name }) => name))
  const ofStrings = strings.flatMap((removed): Affected | [] => {
    const uses = named.has(removed.name) ? [] : unwritten(usesOfString(removed, hits, binder))
    return uses.length > 0 ? { name: removed.name, change: 'removed', path: removed.path, uses, broken: uses } : []
  })
  const urgencyOf = ({ change, uses, broken }: Affected): number => {
    if (broken.length > 0) return broken.some(({ certain }) => certain) ? -2 : -1
    return URGENCY.indexOf(change) + (uses.length > 0 ? 0 : URGENCY.length)
  }
  const affected = [...ofSymbols, ...ofStrings]
  affected.sort((a, b) => urgencyOf(a) - urgencyOf(b) || b.uses.length - a.uses.length)
  const breaking = affected.flatMap(({ change, uses }) => (change === 'body' ? [] : uses))
  const inCode = breaking.flatMap(({ path, kind }) => (kind === 'text' ? [] : path))
  // A new body breaks no caller, so code that contains a common name of one is not worth a note.
  const noted = new Set([
    ...changed.filter((each) => each.change !== 'body' || isDistinct(wordFor(each))).map(wordFor),
    ...removed.map(({ written }) => written),
  ])
  const withWords = unread
    .map((file) => ({ ...file, words: file.words?.filter((word) => noted.has(word)) }))
    .filter((file) => file.words?.length !== 0)
  return {
    binder,
    affected,
    uncompared: tooMany.map(({ path }) => ({ path, cause: 'past_limit' })),
    unread: ableToUse(withWords, removed.length > 0 ? [] : changed.map(({ all: [first] }) => first?.path ?? '')),
    unfollowed: unique([
      ...moreSymbols.map(wordFor),
      ...moreStrings.map(({ name }) => name),
      ...moreBodies.map(wordFor),
    ]),
    untried,
    unresolved: unique(inCode).filter((path) => finder.unexamined.has(path)),
  }
}

/** None if the product still knows the string, and the change only stopped using it in one place. */
function usesOfString(removed: RemovedString, hits: Map<string, WordHit[]>, binder: Binder): Use[] {
  const { name, written, path, successor, wasDeclared } = removed
  let [isStillKnown, isStillDeclared] = [false, false]
  const uses = (hits.get(written) ?? []).flatMap(({ path: user }) => {
    const facts = binder.facts(user)
    const text = facts.raw.text()
    const lines = new LineIndex(text)
    return typedAt(text, written).flatMap((at): Use | [] => {
      const line = lines.at(at)
      const around = facts.raw.lines().text({ firstLine: Math.max(1, line - 1), lastLine: line })
      const isQuoted = text[at - 1] === '"' && text[at + written.length] === '"' && /flag/i.test(around)
      if (!text.endsWith(name, at + written.length) && !isQuoted) return []
      if (!facts.shows(line, written)) return []
      const seen = binder.fileAt(user)?.placeAt(at) ?? 'comment'
      const isProduct = seen !== 'comment' && roleOf(user) === 'source'
      isStillKnown ||= isProduct
      isStillDeclared ||= isProduct && isOwnSource(user) && declaresFlag(around, name)
      return { path: user, line, kind: seen === 'name' ? 'reference' : 'text', certain: false }
    })
  })
  const isRenamed = successor !== undefined && (hits.get(successor) ?? []).every((other) => other.path === path)
  return isStillDeclared || (isStillKnown && !wasDeclared && !isRenamed) ? [] : inReadingOrder(uses)
}

/** What a binder needs to still know the removed definitions, and the files that were deleted. */
function withRemoved(removed: readonly Defined[], { files, facts, locate }: Sources): Partial<Sources> {
  const gone = new Map<string, Definition[]>()
  for (const { path, definition } of removed) append(gone, path, definition)
  const deleted = [...gone.keys()].filter((path) => !files.has(path))
  if (deleted.length === 0) return { gone }
  const listed = new (class extends FileSource {
    text = (path: string): string | undefined => files.text(path)
  })([...files.paths, ...deleted].sort())
  const withDeleted = new ImportResolver(listed, (path) => facts(path).raw)
  const locateAny: Sources['locate'] = (path, imported) => {
    const targets = locate(path, imported)
    return targets.length > 0 ? targets : withDeleted.locate(path, imported)
  }
  return { gone, locate: locateAny }
}
