// A new file or folder, and the places that list or use those beside it.
import { groupBy, memoize, unique, uniqueBy } from '../../base/collections.js'
import { extensionOf, fileNameOf, folderOf, foldersAbove, isUnder, stemOf } from '../../base/paths.js'
import { escapeRegExp, isDistinct, wordsOf } from '../../base/words.js'
import { isNamed } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import { isPeripheral, roleOf, subjectOf } from '../../languages/roles.js'
import { type Change, type HoldersOf, isComment, type Lead, type LooseEnd } from './change.js'

/** A file that names some of the siblings, and not the new one. */
interface Listing {
  path: string
  listed: string[]
  /** The share of the siblings that it names. */
  share: number
  /** How many siblings came in a commit that history has, and with how many of those this file changed. */
  added: { known: number; with: number }
}

/** A Go name that more files have is too common to tell which file is meant. */
const MOST = { entries: 8, listings: 30, users: 2, holdersOfName: 40 }
/** A list has at least this many of the siblings, and this share of them. */
const LIST = { count: 3, share: 0.9 }
/** It runs or registers itself, so no other file need name it. */
const STANDS_ALONE = /^func (?:init|main)\(|__main__|^#!|\bvoid main\(|^fn main\(/m

const isIndex = (path: string): boolean => subjectOf(path) !== stemOf(path)

export function newFileLeads(change: Change): Lead[] {
  const { edits, files } = change
  const added = new Set(
    edits.flatMap(({ path, before, movedFrom }) => (before.raw.text() === '' || movedFrom ? path : [])),
  )
  const isNewFolder = memoize((folder: string) => folder !== '' && files.under(folder).every((path) => added.has(path)))
  const placeOf = (path: string): number => 2 * Number(roleOf(path) !== 'source') + Number(!isIndex(path))
  const entries = [...added]
    .filter((path) => !path.endsWith('.d.ts'))
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((path) => ({ path, entry: foldersAbove(path).findLast(isNewFolder) ?? path }))
  return uniqueBy(entries, ({ entry }) => entry)
    .slice(0, MOST.entries)
    .flatMap(({ entry, path }): Lead | [] => {
      const siblings = new Siblings(entry, path, added, change)
      if (siblings.all.length === 0 || siblings.namesOf(entry).length === 0) return []
      const follow: Lead['follow'] = (holdersOf) => {
        const listings = listingsOf(siblings, holdersOf).filter((each) => !added.has(each.path))
        return looseEndsOf(siblings, listings, usersOf(siblings, holdersOf))
      }
      return { texts: [entry, ...siblings.all].flatMap(siblings.namesOf), follow }
    })
}

function listingsOf(siblings: Siblings, holdersOf: HoldersOf): Listing[] {
  const { entry, change } = siblings
  const pairs = siblings.all.flatMap((sibling) => {
    const holders = siblings.namesOf(sibling).map(holdersOf)
    const users = holders.filter(({ length }) => length <= MOST.holdersOfName || !sibling.endsWith('.go')).flat()
    return unique(users).flatMap((user) => (isUnder(user, sibling) || isUnder(user, entry) ? [] : { user, sibling }))
  })
  const ages = siblings.firstCommits()
  return [...groupBy(pairs, ({ user }) => user)]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MOST.listings)
    .flatMap(([path, named]): Listing | [] => {
      const listed = named.flatMap(({ sibling }) => (siblings.lineOf(path, sibling) > 0 ? sibling : []))
      const added = { known: ages.length, with: ages.filter((age) => change.history.agesOf(path).includes(age)).length }
      const isListing = (listed.length > 1 || listed[0] === siblings.all[0]) && siblings.lineOf(path, entry) === 0
      return isListing ? { path, listed, share: listed.length / siblings.all.length, added } : []
    })
}

/** The source and settings files that name the new entry. One that the change did not edit must do so beyond doubt. */
function usersOf(siblings: Siblings, holdersOf: HoldersOf): string[] {
  const { entry, change } = siblings
  const names = siblings.namesOf(entry)
  const imports = (user: string, name: string): boolean => {
    const all = change.facts(user).raw.imports()
    return all.some(({ specifier }) => specifier.includes(name))
  }
  const isSure = (user: string, name: string): boolean =>
    change.editOf.has(user) ||
    (siblings.isPackaged ? isDistinct(name) : holdersOf(name).length <= MOST.holdersOfName && imports(user, name))
  const isOther = (user: string): boolean => !['test', 'doc'].includes(roleOf(user)) && !isUnder(user, entry)
  const holders = names.flatMap((name) => holdersOf(name).filter((user) => isOther(user) && isSure(user, name)))
  return unique(holders).filter((user) => siblings.lineOf(user, entry) > 0)
}

function looseEndsOf(siblings: Siblings, listings: Listing[], users: string[]): LooseEnd[] {
  const { entry, path, change } = siblings
  // What a sibling uses is a helper, which a list of the folder's exports may well leave out.
  const isHelper = users.some((user) => folderOf(user) === folderOf(entry) && !isIndex(user))
  const isOwnList = (each: Listing): boolean =>
    isList(each) && (roleOf(each.path) !== 'test' || roleOf(path) === 'test')
  const lists = siblings.isPackaged || isHelper ? [] : listings.filter(isOwnList)
  const isUnused = roleOf(path) === 'source' && users.length === 0 && !STANDS_ALONE.test(change.facts(path).raw.text())
  const mayUse = ({ path: user }: Listing): boolean =>
    roleOf(user) === 'source' &&
    !change.editOf.has(user) &&
    isPeripheral(user, 'source') === isPeripheral(path, 'source')
  const meritOf = ({ path: user, share, added }: Listing): number =>
    share + (0.3 * added.with) / (added.known + 1) + 0.1 * Math.log(1 + change.history.agesOf(user).length)
  const likely = isUnused ? listings.filter(mayUse).sort((a, b) => meritOf(b) - meritOf(a)) : []
  const noun = siblings.isFolder ? 'folders' : 'files'
  return unique([...lists, ...likely.slice(0, MOST.users)]).map((listing): LooseEnd => {
    const [nearest = ''] = listing.listed
    const message = lists.includes(listing)
      ? `This lists the ${noun} beside the new ${entry}, such as ${fileNameOf(nearest)}, but not that one.`
      : `No source file uses the new ${entry} yet. This one uses ${fileNameOf(nearest)}, which lies beside it.`
    return { kind: 'not_registered', source_path: listing.path, line: siblings.lineOf(listing.path, nearest), message }
  })
}

/** A file that has nearly all the siblings is their list, unless history shows that it was not kept up as they came. */
const isList = ({ listed, share, added }: Listing): boolean =>
  listed.length >= LIST.count && share >= LIST.share && (added.known < 2 || 2 * added.with >= added.known)

const MOST_BESIDE = { siblings: 12, names: 4, ownNames: 20, filesOfFolder: 50, lineLength: 500 }

/** The files or folders beside a new one, and how other files name them. */
class Siblings {
  /** Those named most like the new one first, and then the newest. */
  readonly all: string[]
  readonly isFolder: boolean
  /** The files of a package are used by the names that they define, and not by their paths. */
  readonly isPackaged: boolean

  /** `entry` is the new file or folder, and `path` the file that stands for it. */
  constructor(
    readonly entry: string,
    readonly path: string,
    added: ReadonlySet<string>,
    readonly change: Change,
  ) {
    const { files, history } = change
    const parent = folderOf(entry)
    this.isFolder = entry !== path
    this.isPackaged = !this.isFolder && (languageOf(path)?.folderIsPackage ?? false) && !/\.(?:sql|tf)$/.test(path)
    const isAlike = (other: string): boolean =>
      extensionOf(other) === extensionOf(path) && roleOf(other) === roleOf(path)
    const alike = files.under(parent).filter((other) => !added.has(other) && isAlike(other))
    const isBeside = (other: string): boolean => other !== parent && folderOf(other) === parent
    const all = this.isFolder
      ? unique(alike.flatMap((other) => foldersAbove(other).filter(isBeside)))
      : alike.filter((other) => isBeside(other) && subjectOf(other) === stemOf(other))
    const words = wordsOf(stemOf(entry))
    const likeness = memoize((other: string) => wordsOf(stemOf(other)).filter((word) => words.includes(word)).length)
    const ageOf = (other: string): number => history.agesOf(other).at(-1) ?? history.commits.length
    this.all = all.sort((a, b) => likeness(b) - likeness(a) || ageOf(a) - ageOf(b)).slice(0, MOST_BESIDE.siblings)
  }

  /** The words by which a file would name the new entry or a sibling. A Go file has its exported names first. */
  readonly namesOf = memoize((each: string): string[] => {
    if (this.isFolder || !each.endsWith('.go'))
      return [this.isFolder ? fileNameOf(each) : stemOf(each)].filter(({ length }) => length > 1)
    const isOwn = each === this.entry
    const outline = this.change.facts(each).raw.outline()
    const defined = outline.filter((one) => isNamed(one) && (isOwn || one.parents.length === 0) && one.name.length > 5)
    return unique(defined.map(({ name }) => name))
      .sort((a, b) => Number(/^[A-Z]/.test(b)) - Number(/^[A-Z]/.test(a)))
      .slice(0, isOwn ? MOST_BESIDE.ownNames : MOST_BESIDE.names)
  })

  /** The last line on which a file names an entry, or 0. */
  lineOf(user: string, each: string): number {
    const parent = folderOf(this.entry)
    const name = `(?:${this.namesOf(each).map(escapeRegExp).join('|')})`
    const afterFolder = parent ? String.raw`\b${escapeRegExp(fileNameOf(parent))}(?:[./\\]|::| import )` : '(?!)'
    const fromWithin =
      isUnder(user, parent) || user === `${parent}.rs`
        ? String.raw`\./|\bmod |\b(?:from|import) \.*|\b(?:super|self|crate)::`
        : '(?!)'
    const asFile = String.raw`(?<![\w./-])${name}${this.isFolder ? '/' : String.raw`\.${escapeRegExp(extensionOf(this.path))}\b`}`
    const alone = String.raw`["'\x60]${name}["'\x60]|^\s*(?:- |<module>)?${name}(?:,|</module>)?$`
    const byPath = String.raw`(?:${afterFolder}|${fromWithin})${name}(?![\w-])|${asFile}|${alone}`
    const pattern = new RegExp(this.isPackaged ? `\\b${name}\\b` : byPath)
    const isCode = languageOf(user) !== undefined
    const namesIt = (text: string): boolean =>
      text.length < MOST_BESIDE.lineLength && pattern.test(text) && !(isCode && isComment(text.trim()))
    return 1 + this.change.rawLines(user).findLastIndex(namesIt)
  }

  /** The ages of the oldest commits of the siblings, which mostly added them. */
  firstCommits(): number[] {
    const { files, history } = this.change
    const filesOf = (each: string): readonly string[] =>
      this.isFolder ? files.under(each).slice(0, MOST_BESIDE.filesOfFolder) : [each]
    return this.all
      .map((each) => Math.max(...filesOf(each).map((path) => history.agesOf(path).at(-1) ?? -1)))
      .filter((age) => age >= 0)
  }
}
