// What the workspace has that is most like a name which it lacks: a near miss, or a sibling to copy.
import { append, memoize, sum, unique } from '../base/collections.js'
import { subjectLine } from '../base/lines.js'
import { compareText, stemOf } from '../base/paths.js'
import { editDistance, isStopWord, squash, wordStem, wordsOf } from '../base/words.js'
import { wholeWords } from '../graph/find-words.js'
import { isCode, isOwnSource, isPeripheral, roleOf } from '../languages/roles.js'
import type { Commit } from '../workspace/git/history.js'
import type { Hits } from './grep.js'
import type { NameSearch } from './name-search.js'
import { PRESENCE } from './term-counts.js'

const MAX_SEARCHED = { files: 24, bytes: 2_000_000 }
const MAX_NEAREST = 3
/** The share of the two names' words, by rarity, that they must have in common. */
const LEAST_LIKENESS = { name: 0.7, flag: 0.3 }
const NAMES = /\b[A-Za-z_]\w{3,60}\b/g
const FLAGS = /(?<![\w-])--[a-z][a-z\d-]{2,40}/g

/** The names, or for a flag the flags, of the workspace that are most like one that it lacks. */
export function nearestNames(wanted: string, { corpus, source }: NameSearch): string[] {
  const { vocabulary, bodies } = corpus
  const isFlag = wanted.startsWith('--')
  const words = wordsOf(wanted).filter((word) => !isStopWord(word))
  const weights = new Float64Array(vocabulary.size)
  const weightOfStem = new Map<string, number>()
  for (const word of words) {
    const term = vocabulary.forms.get(word)
    // A word that no file has is the new part of the name, and must not outweigh the rest.
    const isNew = term === undefined || !bodies.frequencies()[term]
    const weight = isNew ? 1 : Math.min(2.5, 0.5 + (bodies.rarity()[term] as number))
    if (term !== undefined) weights[term] = weight
    weightOfStem.set(wordStem(word), weight)
  }
  const held = bodies.bm25(weights, PRESENCE)
  const dense = bodies.bm25(weights, { k1: 3, b: 0.5 })
  const scoreOf = (index: number): number => (held[index] as number) + (dense[index] as number)
  // Some languages declare a flag without its dashes, and then only its tests and docs have them.
  const searched = corpus.files
    .filter(({ path, role, index }) => held[index] && (isFlag || role === 'source') && !isPeripheral(path, role))
    .sort((a, b) => scoreOf(b.index) - scoreOf(a.index))
    .slice(0, MAX_SEARCHED.files)
  const holders = new Map<string, string[]>()
  let room = MAX_SEARCHED.bytes
  for (const { path } of searched) {
    if (room < 0) break
    const text = source.facts(path).raw.text()
    room -= text.length
    for (const name of new Set(text.match(isFlag ? FLAGS : NAMES))) append(holders, name, path)
  }
  const total = sum(weightOfStem.values(), Number)
  const squashed = squash(wanted)
  const likenessOf = memoize((name: string): number => {
    const stems = new Set(wordsOf(name).map(wordStem))
    const shared = sum(stems, (stem) => weightOfStem.get(stem) ?? 0)
    if (shared === 0 || name === wanted) return 0
    const byWords =
      (2 * shared) / (total + shared + sum(stems, (stem) => (weightOfStem.has(stem) ? 0 : total / words.length)))
    const isTypo = Math.abs(squash(name).length - squashed.length) < 3 && editDistance(squash(name), squashed) < 3
    return isTypo ? 1 + byWords : stems.size > 1 || isFlag ? byWords : 0
  })
  const meritOf = (name: string): number => likenessOf(name) + 0.03 * Math.log(holders.get(name)?.length ?? 1)
  return [...holders.keys()]
    .filter((name) => likenessOf(name) >= LEAST_LIKENESS[isFlag ? 'flag' : 'name'])
    .sort((a, b) => meritOf(b) - meritOf(a) || compareText(a, b))
    .slice(0, MAX_NEAREST)
    .filter((name) => holders.get(name)?.some((path) => source.facts(path).text().includes(name)))
}

/** `--split-output` as code may write it: also `splitOutput`, `split_output` and `SPLIT_OUTPUT`. */
function anyFormOf(flag: string): RegExp {
  const name = flag.slice(2)
  return new RegExp(name.includes('-') ? `\\b${name.replaceAll('-', '[-_]?')}\\b` : `(?:--|["'])${name}\\b`, 'i')
}

type IsWanted = (path: string) => boolean

/** The lines of each wanted file that match. The search ends with the file after the first `most`. */
function linesOf(pattern: RegExp, isWanted: IsWanted, most: number, { corpus, source }: NameSearch): Hits['lines'] {
  const found: Hits['lines'] = new Map()
  for (const { path, kind } of corpus.files) {
    if (found.size > most) break
    if (kind !== 'text' || !isWanted(path)) continue
    const isThere = pattern.test(source.files.peek(path).bytes?.toString('latin1') ?? '')
    const lines = isThere ? source.facts(path).linesMatching(pattern) : []
    if (lines.length > 0) found.set(path, lines)
  }
  return found
}

export const isFlagAbsent = (flag: string, search: NameSearch): boolean =>
  linesOf(anyFormOf(flag), (path) => isCode(roleOf(path)), 0, search).size === 0

/** A flag that more source files have is no pattern to follow. */
const MAX_SIBLING_FILES = 8
const MAX_TRIED_SIBLINGS = 5

const MAX_SIBLING_LINES = 24
const DECLARED_FLAG =
  /(?:flags\(\)\.(?!Get|Changed|Lookup|Mark|Set)\w+|option|add_argument)\([^"'\n]*["'](?:-\w["']?, ["']?)?(?:--)?([a-z][a-z\d-]+)/gi

/** The file that is named for a subcommand in the title, and the flags that it declares. */
function commandIn(title: string, { corpus, source }: NameSearch): { path: string; flags: string[] } | undefined {
  const words: string[] = title.match(/(?<![\w-])[a-z][a-z-]+/g) ?? []
  const placeOf = (path: string): number => words.indexOf(stemOf(path).replaceAll('_', '-'))
  const flagsIn = (text: string): string[] => Array.from(text.matchAll(DECLARED_FLAG), ([, name]) => `--${name}`)
  const commands = corpus.files
    .filter(({ path, role }) => role === 'source' && placeOf(path) >= 0 && isOwnSource(path))
    .map(({ path }) => ({ path, flags: flagsIn(source.facts(path).raw.text()) }))
    .filter(({ flags }) => flags.length > 0)
  // In "workflow create", the second word is a subcommand of the first.
  return commands.sort((a, b) => placeOf(a.path) - placeOf(b.path))[0]
}

/** For a flag that is to be added: the places of the most like one or, failing that, of the one that came last. */
export function siblingHits(flag: string, title: string, commits: readonly Commit[], search: NameSearch): Hits[] {
  const command = commandIn(title, search)
  if (command ? anyFormOf(flag).test(search.source.facts(command.path).raw.text()) : !isFlagAbsent(flag, search))
    return []
  const latest = commits.flatMap((commit) => subjectLine(commit.message).match(FLAGS) ?? [])
  const all = unique([...nearestNames(flag, search), ...(command?.flags.toReversed() ?? latest)])
  const isSearched: IsWanted = (path) => (command ? path === command.path : isOwnSource(path))
  const isOwnDoc: IsWanted = (path) => roleOf(path) === 'doc' && !isPeripheral(path, 'doc')
  for (const sibling of all.filter((each) => command?.flags.includes(each) ?? true).slice(0, MAX_TRIED_SIBLINGS)) {
    const lines = linesOf(anyFormOf(sibling), isSearched, MAX_SIBLING_FILES, search)
    const count = sum(lines.values(), ({ length }) => length)
    if (count === 0 || lines.size > MAX_SIBLING_FILES || count > MAX_SIBLING_LINES) continue
    const inDocs = linesOf(wholeWords(sibling), isOwnDoc, Infinity, search)
    return [{ pattern: sibling, lines: new Map([...lines, ...inDocs]), siblingOf: flag }]
  }
  return []
}
