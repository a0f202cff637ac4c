import { addTo, append } from '../../base/collections.js'
import { fileNameOf } from '../../base/paths.js'
import { identifiersOf } from '../../base/words.js'
import { familyOf } from '../../languages/index.js'

/** The share of their words that two files must have in common to be one. */
const LEAST_LIKENESS = 0.5
/** A word that more new files have does not help to find the right one. */
const MAX_HOLDERS = 16
const MAX_COMPARED = 4

/** For each new file that is a deleted one under another path, that path. Both are given as texts by path. */
export function movesAmong(
  deleted: ReadonlyMap<string, string>,
  added: ReadonlyMap<string, string>,
): Map<string, string> {
  const origins = new Map<string, string>()
  if (deleted.size === 0 || added.size === 0) return origins
  const wordsOf = (path: string, text: string): Set<string> => new Set([fileNameOf(path), ...identifiersOf(text)])
  const news = new Map([...added].map(([path, text]) => [path, wordsOf(path, text)]))
  const holders = new Map<string, string[]>()
  for (const [path, words] of news) for (const word of words) append(holders, word, path)
  const pairs = [...deleted].flatMap(([from, text]) => {
    const words = [...wordsOf(from, text)]
    const votes = new Map<string, number>()
    for (const paths of words.map((word) => holders.get(word) ?? []))
      if (paths.length <= MAX_HOLDERS) for (const to of paths) addTo(votes, to, 1 / paths.length)
    return [...votes]
      .filter(([to]) => familyOf(to) === familyOf(from))
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_COMPARED)
      .map(([to]) => {
        const others = news.get(to) as Set<string>
        return {
          from,
          to,
          likeness: (2 * words.filter((word) => others.has(word)).length) / (words.length + others.size),
        }
      })
  })
  const taken = new Set<string>()
  for (const { from, to, likeness } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (likeness < LEAST_LIKENESS || taken.has(from) || origins.has(to)) continue
    taken.add(from)
    origins.set(to, from)
  }
  return origins
}
