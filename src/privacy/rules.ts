// Chooses the rules that can find something in a text. Compiling and running all their patterns would take far longer.
import { append, lazy } from '../base/collections.js'
import { type Offsets, spansOf } from './spans.js'

export interface Rule {
  /** A small pattern that matches every text in which `find` finds something. */
  hint: RegExp
  find(text: string, path: string): Offsets[]
}

/** A rule that finds the matches of a global pattern, as `spansOf` does. A small pattern is its own hint. */
export const matching = (pattern: RegExp, accept?: (secret: string) => boolean, hint = pattern): Rule => ({
  hint,
  find: (text) => spansOf(text, pattern, accept),
})

/** A bar that is surely inside a group is no end of an alternative. Splitting too often only adds keywords. */
const ALTERNATIVE_END = /\|(?![^()[\\]*\))/
/** Plain text, a list of characters or a list of words, none of which is optional or repeated. */
const FIXED_START = /^(?:\\b)?(?:((?:[\w :@<=%-]|\\\W)+)|\[([\w?&]+)\]|\(\?:([\w|-]+)\))(?![?*+{])/

/** Every match of a pattern starts with one of these. A keyword is empty where the start is not fixed. */
export const keywordsOf = (pattern: RegExp): string[] => pattern.source.split(ALTERNATIVE_END).flatMap(startsOf)

function startsOf(source: string): string[] {
  const [start, text = '', characters, words] = FIXED_START.exec(source) ?? []
  if (!start) return ['']
  const heads = words?.split('|') ?? characters?.split('') ?? [text.replace(/\\(.)/g, '$1')]
  return startsOf(source.slice(start.length)).flatMap((tail) => heads.map((head) => head + tail))
}

/** A hash holds the low five bits of each of the last three characters, which are the same in either case. */
const HASHES = 1 << 15
const nextHash = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & (HASHES - 1)

/** Gives the rules whose hint matches a text. One pass finds the keywords of all hints, so few hints are even tried. */
export function ruleChooser(rules: readonly Rule[]): (text: string) => Rule[] {
  const index = lazy(() => indexOf(rules))
  return (text) => {
    const { always, byHash, isUsed } = index()
    const found = new Set(always)
    for (let at = 0, hash = 0; at < text.length; at++) {
      hash = nextHash(hash, text.charCodeAt(at))
      if (isUsed[hash] === 0) continue
      for (const { keyword, rule } of byHash.get(hash) ?? []) if (endsAt(text, at, keyword)) found.add(rule)
    }
    return [...found].filter(({ hint }) => text.search(hint) >= 0)
  }
}

function indexOf(rules: readonly Rule[]) {
  const always: Rule[] = []
  const byHash = new Map<number, { keyword: string; rule: Rule }[]>()
  const isUsed = new Uint8Array(HASHES)
  for (const rule of rules) {
    const keywords = keywordsOf(rule.hint)
    if (keywords.some((keyword) => keyword.length < 2)) always.push(rule)
    else
      for (const keyword of keywords) {
        const end = [...keyword.slice(-3)].reduce((hash, character) => nextHash(hash, character.charCodeAt(0)), 0)
        // Any character may come before a keyword of two.
        for (let hash = end; hash < HASHES; hash += keyword.length === 2 ? 1 << 10 : HASHES) {
          append(byHash, hash, { keyword, rule })
          isUsed[hash] = 1
        }
      }
  }
  return { always, byHash, isUsed }
}

/** Whether the keyword, in either case, has its last character at `last`. */
function endsAt(text: string, last: number, keyword: string): boolean {
  const start = last + 1 - keyword.length
  for (let at = 0; at < keyword.length; at++)
    if ((text.charCodeAt(start + at) | 32) !== (keyword.charCodeAt(at) | 32)) return false
  return true
}
