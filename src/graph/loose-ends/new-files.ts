// A new file or folder, and the places that list those beside it.
import { groupBy, memoize, unique, uniqueBy } from '../../base/collections.js'
import { extensionOf, fileNameOf, folderOf, foldersAbove, isUnder, stemOf } from '../../base/paths.js'
import { escapeRegExp, isDistinct, wordsOf } from '../../base/words.js'
import { isNamed } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import { isPeripheral, type Role, roleOf, subjectOf } from '../../languages/roles.js'
import { type Change, isComment, type Lead, type LooseEnd } from './change.js'

/** A new file, or a folder of only new files. `path` is then the one that stands for it. */
interface Entry {
  entry: string
  path: string
}

/** A file that names some of the siblings. */
interface Listing {
  path: string
  listed: string[]
  /** The share of the siblings that it names. */
  share: number
  /** How many siblings came in a commit that history has, and with how many of those this file changed. */
  added: { known: number; with: number }
}

const MOST = { entries: 8, siblings: 12, names: 4, listings: 30, users: 2, holders: 40 }
/** A list has at least this many of the siblings, and this share of them. */
const LIST = { count: 3, share: 0.9 }
/** It runs or registers itself, so no other file need name it. */
const STANDS_ALONE = /^func (?:init|main)\(|__main__|^#!|\bvoid main\(|^fn main\(/m

export function newFileLeads(change: Change): Lead[] {
  const { edits, files } = change
  const added = new Set(
    edits.flatMap(({ path, before, movedFrom }) => (before.raw.text() === '' || movedFrom ? path : [])),
  )
  const isNewFolder = memoize((folder: string) => folder !== '' && files.under(folder).every((path) => added.has(path)))
  const placeOf = (path: string): number =>
    Number(roleOf(path) !== 'source') + Number(subjectOf(path) === stemOf(path)) / 2
  const entries = [...added]
    .filter((path) => !path.endsWith('.d.ts'))
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((path) => ({ path, entry: foldersAbove(path).findLast(isNewFolder) ?? path }))
  return uniqueBy(entries, ({ entry }) => entry)
    .slice(0, MOST.entries)
    .flatMap((entry) => leadOf(entry, added, change) ?? [])
}

/** The files or folders of its kind beside it: those named most like it, and then the newest. */
function siblingsOf({ entry, path }: Entry, added: ReadonlySet<string>, { files, history }: Change): string[] {
  const parent = folderOf(entry)
  const alike = files
    .under(parent)
    .filter((other) => !added.has(other) && extensionOf(other) === extensionOf(path) && roleOf(other) === roleOf(path))
  const all =
    entry === path
      ? alike.filter((other) => folderOf(other) === parent && subjectOf(other) === stemOf(other))
      : unique(
          alike.flatMap(
            (other) => foldersAbove(other).find((folder) => folder !== parent && folderOf(folder) === parent) ?? [],
          ),
        )
  const words = wordsOf(stemOf(entry))
  const likeness = memoize((other: string) => wordsOf(stemOf(other)).filter((word) => words.includes(word)).length)
  const ageOf = (other: string): number => history.agesOf(other).at(-1) ?? history.commits.length
  return all.sort((a, b) => likeness(b) - likeness(a) || ageOf(a) - ageOf(b)).slice(0, MOST.siblings)
}

function leadOf(own: Entry, added: ReadonlySet<string>, change: Change): Lead | undefined {
  const { entry, path } = own
  const { facts, history, files } = change
  const isFolder = entry !== path
  const siblings = siblingsOf(own, added, change)
  // The files of a package are used by the names that they define, and not by their own.
  const isPackaged = !isFolder && (languageOf(path)?.folderIsPackage ?? false) && !/\.(?:sql|tf)$/.test(path)
  const namesOf = memoize((each: string): string[] => {
    if (!isPackaged || !path.endsWith('.go'))
      return [isFolder ? fileNameOf(each) : stemOf(each)].filter(({ length }) => length > 1)
    const defined = facts(each)
      .raw.outline()
      .filter((one) => isNamed(one) && (each === entry || one.parents.length === 0) && one.name.length > 5)
      .map(({ name }) => name)
    return unique(defined)
      .sort((a, b) => Number(/^[A-Z]/.test(b)) - Number(/^[A-Z]/.test(a)))
      .slice(0, each === entry ? 5 * MOST.names : MOST.names)
  })
  if (siblings.length === 0 || namesOf(entry).length === 0) return undefined
  const parent = folderOf(entry)

  /** The last line on which a file names an entry: with its folder, from within that, as a file, or alone in a list. */
  function lineOf(user: string, each: string): number {
    const name = `(?:${namesOf(each).map(escapeRegExp).join('|')})`
    const nearby = isUnder(user, parent) ? String.raw`|\./|\bmod |\b(?:from|import) \.*|\b(?:super|self|crate)::` : ''
    const forms = [
      String.raw`(?:${parent ? String.raw`\b${escapeRegExp(fileNameOf(parent))}(?:[./\\]|::| import )` : '(?!)'}${nearby})${name}(?![\w-])`,
      String.raw`(?<![\w./-])${name}${isFolder ? '/' : String.raw`\.${extensionOf(path)}\b`}`,
      String.raw`["'\x60]${name}["'\x60]|^\s*(?:- |<module>)?${name}(?:,|</module>)?$`,
    ]
    const pattern = new RegExp(isPackaged ? `\\b${name}\\b` : forms.join('|'))
    const isCode = languageOf(user) !== undefined
    return (
      1 +
      change
        .rawLines(user)
        .findLastIndex((text) => text.length < 500 && pattern.test(text) && !(isCode && isComment(text.trim())))
    )
  }

  function follow(holdersOf: (text: string) => string[]): LooseEnd[] {
    const usersOf = memoize((each: string): string[] =>
      unique(
        namesOf(each).flatMap((name) =>
          isPackaged && each !== entry && holdersOf(name).length > MOST.holders && path.endsWith('.go')
            ? []
            : holdersOf(name),
        ),
      ).filter((user) => !isUnder(user, each)),
    )
    const births = siblings.flatMap((each) => {
      const age = Math.max(
        ...(isFolder ? files.under(each).slice(0, 50) : [each]).map((one) => history.agesOf(one).at(-1) ?? -1),
      )
      return age < 0 ? [] : age
    })
    const candidates = groupBy(
      siblings.flatMap((each) => usersOf(each).map((user) => ({ user, each }))),
      ({ user }) => user,
    )
    const listings = [...candidates]
      .filter(([user]) => !added.has(user) && !isUnder(user, entry))
      .sort((a, b) => b[1].length - a[1].length)
      .slice(0, MOST.listings)
      .map(([user, named]): Listing => {
        const listed = named.flatMap(({ each }) => (lineOf(user, each) > 0 ? each : []))
        const withUser = births.filter((age) => history.agesOf(user).includes(age)).length
        return {
          path: user,
          listed,
          share: listed.length / siblings.length,
          added: { known: births.length, with: withUser },
        }
      })
      .filter(({ path: user, listed }) => (listed.length > 1 || listed[0] === siblings[0]) && lineOf(user, entry) === 0)
    const isUser = (user: string): boolean =>
      roleOf(user) !== 'test' &&
      roleOf(user) !== 'doc' &&
      (change.editOf.has(user) ||
        (isPackaged && namesOf(entry).some((name) => isDistinct(name) && holdersOf(name).includes(user)))) &&
      lineOf(user, entry) > 0
    const users = usersOf(entry).filter(isUser)
    const isUnused = roleOf(path) === 'source' && users.length === 0 && !STANDS_ALONE.test(facts(path).raw.text())
    // What a sibling uses is a helper, which a list of the folder's exports may well leave out.
    const isHelper = users.some((user) => folderOf(user) === parent && subjectOf(user) === stemOf(user))
    const lists = listings.filter((each) => !isPackaged && !isHelper && isList(each, roleOf(path)))
    const likely = isUnused
      ? listings
          .filter(
            ({ path: user }) =>
              roleOf(user) === 'source' &&
              !change.editOf.has(user) &&
              isPeripheral(user, 'source') === isPeripheral(path, 'source'),
          )
          .sort((a, b) => meritOf(b, change) - meritOf(a, change))
          .slice(0, MOST.users)
      : []
    const noun = isFolder ? 'folders' : 'files'
    return unique([...lists, ...likely]).map((listing): LooseEnd => {
      const [nearest = ''] = listing.listed
      const message = lists.includes(listing)
        ? `This lists the ${noun} beside the new ${entry}, such as ${fileNameOf(nearest)}, but not that one.`
        : `No code uses the new ${entry} yet. This uses ${noun} beside it, such as ${fileNameOf(nearest)}.`
      const line = lineOf(listing.path, nearest)
      return {
        kind: 'not_registered',
        source_path: listing.path,
        line,
        message,
      }
    })
  }
  return { texts: [entry, ...siblings].flatMap(namesOf), follow }
}

/** A file that has nearly all the siblings is their list, unless history shows that it was not kept up as they came. */
function isList({ path, listed, share, added }: Listing, role: Role): boolean {
  const isKeptUp = added.known < 2 || 2 * added.with >= added.known
  return listed.length >= LIST.count && share >= LIST.share && isKeptUp && (roleOf(path) !== 'test' || role === 'test')
}

/** How likely a file is to be the one that will use a new sibling. */
const meritOf = ({ path, share, added }: Listing, { history }: Change): number =>
  share + (0.3 * added.with) / (added.known + 1) + 0.1 * Math.log(1 + history.agesOf(path).length)
