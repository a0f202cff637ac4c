// A new file or folder, and the places that list or use those beside it.
import { groupBy, memoize, unique, uniqueBy } from '../../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, stemOf } from '../../base/paths.js'
import { isDistinct } from '../../base/words.js'
import { isPeripheral, roleOf, subjectOf } from '../../languages/roles.js'
import type { Change, Lead, LooseEnd } from './change.js'
import { Siblings } from './siblings.js'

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
      return {
        texts: [entry, ...siblings.all].flatMap(siblings.namesOf),
        follow(holdersOf) {
          const listings = listingsOf(entry, siblings, holdersOf, change).filter((each) => !added.has(each.path))
          return looseEndsOf(entry, path, listings, usersOf(entry, siblings, holdersOf, change), siblings, change)
        },
      }
    })
}

function listingsOf(
  entry: string,
  siblings: Siblings,
  holdersOf: (text: string) => string[],
  { history }: Change,
): Listing[] {
  const pairs = siblings.all.flatMap((sibling) => {
    const holders = siblings
      .namesOf(sibling)
      .map(holdersOf)
      .filter(({ length }) => length <= MOST.holdersOfName || !sibling.endsWith('.go'))
    return unique(holders.flat()).flatMap((user) =>
      isUnder(user, sibling) || isUnder(user, entry) ? [] : { user, sibling },
    )
  })
  const ages = siblings.firstCommits()
  return [...groupBy(pairs, ({ user }) => user)]
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, MOST.listings)
    .flatMap(([path, named]): Listing | [] => {
      const listed = named.flatMap(({ sibling }) => (siblings.lineOf(path, sibling) > 0 ? sibling : []))
      const added = { known: ages.length, with: ages.filter((age) => history.agesOf(path).includes(age)).length }
      const isListing = (listed.length > 1 || listed[0] === siblings.all[0]) && siblings.lineOf(path, entry) === 0
      return isListing ? { path, listed, share: listed.length / siblings.all.length, added } : []
    })
}

/** The source and settings files that name the new entry. One that the change did not edit must do so beyond doubt. */
function usersOf(
  entry: string,
  siblings: Siblings,
  holdersOf: (text: string) => string[],
  { editOf, facts }: Change,
): string[] {
  const names = siblings.namesOf(entry)
  const imports = (user: string, name: string): boolean =>
    facts(user)
      .raw.imports()
      .some(({ specifier }) => specifier.includes(name))
  const isSure = (user: string, name: string): boolean =>
    editOf.has(user) ||
    (siblings.isPackaged ? isDistinct(name) : holdersOf(name).length <= MOST.holdersOfName && imports(user, name))
  const isOther = (user: string): boolean => !['test', 'doc'].includes(roleOf(user)) && !isUnder(user, entry)
  const holders = names.flatMap((name) => holdersOf(name).filter((user) => isOther(user) && isSure(user, name)))
  return unique(holders).filter((user) => siblings.lineOf(user, entry) > 0)
}

function looseEndsOf(
  entry: string,
  path: string,
  listings: Listing[],
  users: string[],
  siblings: Siblings,
  change: Change,
): LooseEnd[] {
  // What a sibling uses is a helper, which a list of the folder's exports may well leave out.
  const isHelper = users.some((user) => folderOf(user) === folderOf(entry) && !isIndex(user))
  const lists =
    siblings.isPackaged || isHelper
      ? []
      : listings.filter((each) => isList(each) && (roleOf(each.path) !== 'test' || roleOf(path) === 'test'))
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
