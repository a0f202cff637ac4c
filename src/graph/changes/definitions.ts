import { groupBy, unique } from '../../base/collections.js'
import { type Definition, isMinor, wordOf } from '../../languages/definition.js'
import { familyOf, languageOf } from '../../languages/index.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { FileFacts } from '../file-facts.js'
import { type Defined, qualifiedName, valueAt } from '../names/meaning.js'
import type { Edit } from './edit.js'
import { isMethodOrField, shapeOf, sharesNames } from './members.js'

/** What a change did to one symbol. */
export interface ChangedSymbol {
  change: 'removed' | 'signature' | 'body'
  all: Defined[]
  /** What was removed is now defined in another file. */
  hasMoved?: boolean
  /** For a new signature: the definitions as they were, and the old version of their file. */
  earlier?: { file: FileNames; definitions: Definition[] }
}

/** What the edits did to each symbol, in their order. One that moved to another file is followed there. */
export function changedSymbols(edits: readonly Edit[]): ChangedSymbol[] {
  const changed = edits.flatMap((edit) => changedIn(edit).map((symbol) => ({ ...symbol, edit })))
  const gone = changed.filter(({ change }) => change === 'removed')
  const words = new Set(gone.flatMap(({ all }) => all.map(({ definition }) => wordOf(definition.name))))
  const newcomers = words.size > 0 ? edits.flatMap((edit) => arrivedIn(edit, words)) : []
  const arrivals = groupBy(newcomers, ({ definition }) => qualifiedName(definition))
  const editOf = new Map(edits.map((edit) => [edit.path, edit]))
  // A name that a moved file lost is gone from both its paths.
  const removed = groupBy(gone, ({ edit, all }) => `${edit.movedTo ?? edit.path}\0${nameOf(all)}`)
  const followed = [...removed.values()].flatMap((alike): ChangedSymbol[] => {
    const [{ edit, all: own }] = alike as [(typeof alike)[number]]
    const all = alike.sort((a, b) => Number(!!a.edit.movedTo) - Number(!!b.edit.movedTo)).flatMap((each) => each.all)
    if (edit.movedTo && editOf.has(edit.movedTo) && alike.length === 1)
      return [{ change: 'removed', all, hasMoved: true }]
    const arrived = (arrivals.get(nameOf(all)) ?? []).filter(({ path }) => familyOf(path) === familyOf(edit.path))
    const [home, other] = unique(arrived.map(({ path }) => path))
    const [old, now] = [edit.names()[0], editOf.get(home ?? '')?.names()[1]]
    const removal: ChangedSymbol = { change: 'removed', all, hasMoved: home !== undefined }
    if (!old || !now || other || own[0]?.definition.kind !== 'function') return [removal]
    const [was, is] = [own.map(({ definition }) => definition), arrived.map(({ definition }) => definition)]
    if (codeOf(old, was, 'head') === codeOf(now, is, 'head')) return [removal]
    return [removal, { change: 'signature', all: arrived, earlier: { file: old, definitions: was } }]
  })
  return [...followed, ...changed.filter(({ change }) => change !== 'removed')]
}

const nameOf = ([first]: readonly Defined[]): string => (first ? qualifiedName(first.definition) : '')

/** The definitions of `words` that are new to a file. */
function arrivedIn({ path, after, names }: Edit, words: ReadonlySet<string>): Defined[] {
  return [...(languageOf(path) ? after.raw.identifiers() : [])]
    .filter((word) => words.has(word))
    .flatMap((word) => {
      const [old, now] = names()
      const had = new Set(old?.named(word).map(qualifiedName))
      return (now?.named(word) ?? []).filter((each) => !had.has(qualifiedName(each)))
    })
    .map((definition) => ({ path, definition }))
}

/** Compares the definitions of a file before and after. Comments and layout do not count. */
function changedIn({ path, before, after, hunks, movedTo, names }: Edit): ChangedSymbol[] {
  if (before.raw.text() === '' || (hunks.length === 0 && !movedTo)) return []
  const [old, now] = names()
  if (!old || !now) return []
  const [was, is] = [groupBy(old.definitions(), qualifiedName), groupBy(now.definitions(), qualifiedName)]
  const lost = new Set([...was].flatMap(([name, all]) => lostAmong(all, is.get(name) ?? [], old, now)))
  const removal = (definitions: Definition[]): ChangedSymbol => ({
    change: 'removed',
    all: definitions.map((definition) => ({ path, definition, isGone: true })),
  })
  const removed = [...groupBy(lost, qualifiedName).values()].filter(([first]) => {
    const owner = first?.parents.join('.') ?? ''
    // The members of a removed type go with it.
    return !was.has(owner) || is.has(owner)
  })
  const compared = [...was].flatMap(([name, earlier]): ChangedSymbol | [] => {
    const [definitions, current = []] = [earlier.filter((each) => !lost.has(each)), is.get(name)]
    const [first] = definitions
    if (!first) return []
    const differs = (part: 'head' | 'whole'): boolean => codeOf(old, definitions, part) !== codeOf(now, current, part)
    if (definitions.every(isMinor) || !differs('whole')) return []
    const all = current.map((definition) => ({ path, definition }))
    if (differs('head')) return { change: 'signature', all, earlier: { file: old, definitions } }
    const isOwner =
      first.kind === 'container' && now.reading.outline.some(({ parents }) => parents.at(-1) === first.name)
    return isOwner ? [] : { change: 'body', all }
  })
  const offered = new Set(passedOn(after, now))
  const withdrawn = passedOn(before, old).filter((name) => !offered.has(name) && !was.has(name) && !is.has(name))
  return [...removed.map(removal), ...compared, ...withdrawn.map((name) => removal([valueAt(name, 1)]))]
}

/** Of the definitions that had one name, those that are gone. An overload that only changed its parameters is not. */
function lostAmong(was: Definition[], is: Definition[], old: FileNames, now: FileNames): Definition[] {
  if (is.length === 0) return was
  if (!sharesNames(old.path) || !was.every(isMethodOrField)) return []
  const shapes = is.map((each) => shapeOf(now, each))
  const lost = was.filter((each) => !shapes.includes(shapeOf(old, each)))
  const isField = (shape: string): boolean => shape === ''
  return is.length < was.length
    ? lost
    : lost.filter((each) => !shapes.some((shape) => isField(shape) === isField(shapeOf(old, each))))
}

/** The names that a file offers from other modules, or under an alias. */
function passedOn(facts: FileFacts, file: FileNames): string[] {
  const reexports = facts.raw.imports().filter(({ reexport }) => reexport)
  const reexported = reexports.flatMap(({ names, aliases }) =>
    names.filter((name) => ![...aliases.values()].includes(name)).concat([...aliases.keys()]),
  )
  return unique([...reexported, ...file.reading.exports.keys()]).filter((name) => /^(?!default$)[\w$]+$/.test(name))
}

const codeOf = (file: FileNames, definitions: Definition[], part: 'head' | 'whole'): string =>
  definitions.map((each) => file.codeOf(each, part)).join()
