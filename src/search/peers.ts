// For a task that adds one more of a kind: the nearest of those that exist, and the lines that list or name it.
import { firstOf, groupBy, sum, unique } from '../base/collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, stemOf } from '../base/paths.js'
import { isDistinct, literalsOf, squash, wordStem, wordsOf } from '../base/words.js'
import { findTexts } from '../graph/find-texts.js'
import { isComment } from '../graph/loose-ends/change.js'
import { formsOf, listsAmong, type Mention, mentionFinder } from '../graph/loose-ends/lists.js'
import { isNamed, isTestCode } from '../languages/definition.js'
import { isCode, isOwnSource, isPeripheral, isRecord, roleOf, subjectOf } from '../languages/roles.js'
import type { Addition } from '../task/intent.js'
import type { Hits } from './grep.js'
import type { NameSearch } from './name-search.js'

/** One of a kind: a file or a folder beside others, or a member of an enum or a table. */
interface Peer {
  /** As its file or its table writes it, and then without the word for its kind. */
  names: string[]
  /** Its main file, if it has one of its own. */
  path?: string
  /** Every line that has its name counts, since that is distinct, or all that is known of it. */
  isUnique?: boolean
}

export interface Sibling extends Hits {
  /** Its own file. */
  path?: string | undefined
  /** The task does not name it. */
  isGuess?: boolean
}

const MOST = { peers: 60, linesOfName: 60, likely: 5, outlined: 12, searched: 600, holders: 60 }
/** A list has this many of the peers, or all. Its entries stand within this many lines of each other. */
const LIST = { count: 3, reach: 15, mentionsOfEach: 2 }

/** The head of an enum, of a union of strings, or of a constant list or table. */
const TABLE =
  /^.*(?:\benum\b|Enum\)|\btype \w+ =\s*\|?\s*["']|(?:[A-Z]{3}|[a-z]s)\b[^=(\n]*= *(?:[\w[\].*&]* ?[[{]|\())/

/** `ranked` are the files that match the task, best first. */
export function findSibling(addition: Addition, ranked: readonly string[], search: NameSearch): Sibling | undefined {
  const { phrase, kinds, like } = addition
  const stems = new Set(kinds.map(wordStem))
  const isKind = (word = ''): boolean => stems.has(wordStem(word))
  const peerOf = (name: string, path?: string): Peer => {
    const own = wordsOf(name).filter((word) => !isKind(word))
    return { names: unique([name, own.join('-')]).filter(({ length }) => length > 1), ...(path && { path }) }
  }
  const liked = peerOf(stemOf(like ?? '')).names.map(squash)
  const isMeant = ({ names }: Peer): boolean =>
    names.flatMap((name) => peerOf(name).names).some((name) => liked.includes(squash(name)))
  const isInPhrase = (name = ''): boolean =>
    wordsOf(name).every((word) => isKind(word) || wordsOf(phrase).includes(word))
  const sources = unique([...ranked, ...search.corpus.files.map(({ path }) => path)]).filter(isOwnSource)
  const isOfKind = (name: string): boolean => isKind(wordsOf(name).at(-1))

  const inFolder = (folder: string, isWanted = (_: string) => true): Peer[] => {
    const entryOf = (path: string): string => path.slice(folder.length && folder.length + 1).split('/')[0] as string
    const inside = sources.filter((path) => isUnder(path, folder) && isWanted(path))
    return [...groupBy(inside, entryOf)].flatMap(([entry, [first = '', ...rest]]) => {
      const isFolder = folderOf(first) !== folder
      const main = [first, ...rest].find((path) => subjectOf(path) === stemOf(entry))
      return isFolder || main ? peerOf(isFolder ? entry : stemOf(entry), main ?? first) : []
    })
  }
  function* groups(): Generator<Peer[]> {
    const folders = unique(unique(sources.map(folderOf)).flatMap((folder) => foldersAbove(`${folder}/`)))
    for (const folder of folders.filter((each) => isOfKind(fileNameOf(each)))) yield inFolder(folder)
    const suffixed = sources.filter((path) => isOfKind(stemOf(path)) && wordsOf(stemOf(path)).length > 1)
    for (const folder of unique(suffixed.map(folderOf))) yield inFolder(folder, (path) => suffixed.includes(path))
    const outlined = sources.slice(0, MOST.outlined)
    const defined = outlined.flatMap((path) => {
      const { outline, lines } = search.source.facts(path).raw
      return outline()
        .filter((each) => isNamed(each) && !isTestCode(each) && isOfKind(each.name))
        .map(({ name, kind, firstLine, lastLine, preambleLines = 0 }) => ({
          name,
          kind,
          text: lines().text({ firstLine: firstLine + preambleLines, lastLine }),
        }))
    })
    const tables = defined.filter(({ text }) => TABLE.test(text))
    const peersIn = ({ text }: { text: string }): Peer[] =>
      Array.from(membersOf(text).reverse(), (name) => peerOf(name))
    // `Format` lists the formats, where `DateFormat` may list something else.
    yield* tables.filter(({ name }) => isInPhrase(name)).map(peersIn)
    // What most files use, such as the root of all commands, is no peer of the others.
    const isShared = (name: string): boolean =>
      outlined.filter((path) => search.source.facts(path).raw.text().includes(name)).length > LIST.count
    const values = defined.filter((each) => /value|function/.test(each.kind) && !tables.includes(each))
    const alike = unique(values.map(({ name }) => name)).filter((name) => isDistinct(name) && !isShared(name))
    if (alike.length >= LIST.count) yield alike.map((name) => ({ names: [name], isUnique: true }))
    yield* tables.filter(({ name }) => !isInPhrase(name)).map(peersIn)
    const named = like === undefined ? undefined : sources.find((path) => isMeant(peerOf(subjectOf(path))))
    if (named) yield inFolder(folderOf(subjectOf(named) === stemOf(named) ? named : folderOf(named)))
    if (like !== undefined) yield [{ names: [like], isUnique: true }]
  }
  // What the task names in the phrase itself is the new one, even if it has been begun.
  const isOld = ({ names }: Peer): boolean => !isInPhrase(names.at(-1))
  const likeliest = ranked.filter(isOwnSource).slice(0, MOST.likely)
  const isGuess = like === undefined
  let tries = 3
  return firstOf(groups(), (peers) => {
    const sibling = isGuess ? peers.length > 1 && peers.find(isOld) : peers.find(isMeant)
    if (!sibling || tries-- <= 0) return undefined
    const lines = placesOf(sibling, peers.slice(0, MOST.peers), addition, search)
    // A guess must have to do with one of the likeliest files.
    const isLikely = likeliest.some((path) => lines.has(path) || peers.some((each) => each.path === path))
    const { names, path } = sibling
    const isCommon = peers.length === 1 && sum(lines.values(), ({ length }) => length) > MOST.linesOfName
    const isFound = isGuess ? lines.size > 0 && isLikely : (lines.size > 0 && !isCommon) || path !== undefined
    return isFound ? { pattern: names.at(-1) ?? '', lines, siblingOf: phrase, path, isGuess } : undefined
  })
}

/** The strings of a union or a list, or else the names that start the lines of an enum or a table. */
function membersOf(text: string): string[] {
  const [, ...body] = text.split('\n').filter((line) => /\w/.test(line) && !isComment(line.trim()))
  const indent = /^\s*/.exec(body[0] ?? '')?.[0]
  const keys = body.flatMap(
    (line) => new RegExp(`^${indent}(?:\\| )?["']?([A-Za-z][\\w-]*)["']?\\s*(?:[,:=({]|$)`).exec(line)?.[1] ?? [],
  )
  return unique(keys.length > 1 ? keys : literalsOf(text).filter((each) => /^[A-Za-z][\w-]*$/.test(each)))
}

/** The lines that name the sibling among its peers.  */
function placesOf(sibling: Peer, peers: Peer[], { kinds, like }: Addition, search: NameSearch): Hits['lines'] {
  const { files, facts } = search.source
  const home =
    sibling.path && (subjectOf(sibling.path) === stemOf(sibling.path) ? sibling.path : folderOf(sibling.path))
  const nearby = home ? files.inFolder(folderOf(home)) : []
  const matching = [like ?? [], kinds].flat().flatMap((text) => search.candidatesFor(text).map(({ path }) => path))
  const searched = unique([...nearby, ...matching])
    .filter((path) => roleOf(path) !== 'test' && !isPeripheral(path, roleOf(path)) && !isRecord(path))
    .filter((path) => !(home && isUnder(path, home)))
    .slice(0, MOST.searched)
  const forms = sibling.names.flatMap((name) => [name, ...formsOf(wordsOf(name))])
  const holders = unique([...findTexts(forms, files, searched).values()].flat()).slice(0, MOST.holders)
  const peerNamed = new Map([...peers, sibling].flatMap((peer) => peer.names.map((name) => [squash(name), peer])))
  const mentionsIn = mentionFinder(unique([sibling, ...peers].flatMap(({ names }) => names)))
  const isOwn = ({ name }: Mention): boolean => peerNamed.get(name) === sibling
  const countIn = (some: Mention[]): number => unique(some.map(({ name }) => peerNamed.get(name))).length
  const least = Math.min(LIST.count, peers.length)
  const places = holders.map((path): [string, number[]] => {
    const all = mentionsIn(facts(path).text()).filter(({ lead }) => !(isCode(roleOf(path)) && isComment(lead.trim())))
    const listed = listsAmong(all).filter(
      (list) =>
        countIn(list) >= least && unique(list.map(({ line }) => line)).length <= LIST.mentionsOfEach * countIn(list),
    )
    // The branches of a dispatch start differently, but each has a string or a qualified name.
    const branches = all.filter(({ lead }) => /(?:["'`]|\w::|[A-Z]\w*\.)$/.test(lead))
    const isBranch = ({ line }: Mention): boolean =>
      countIn(branches.filter((other) => Math.abs(other.line - line) <= LIST.reach)) >= least
    const distinct = sibling.isUnique || (like !== undefined && isDistinct(sibling.names.at(-1) ?? '')) ? all : []
    const own = [...listed.flat(), ...distinct]
      .filter(isOwn)
      .concat(branches.filter(isOwn).slice(0, MOST.holders).filter(isBranch))
    return [path, unique(own.map(({ line }) => line)).sort((a, b) => a - b)]
  })
  return new Map(places.filter(([, { length }]) => length > 0))
}
