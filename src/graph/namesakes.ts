import { lazy, memoize } from '../collections.js'
import { folderOf } from '../paths.js'
import { subjectOf } from './corpus.js'
import { wordStem, wordsOf } from './text/words.js'

/** Words that mark a file's role or its place in a layout, not its subject. */
const LAYOUT_WORDS = new Set(['test', 'tests', 'spec', 'specs', 'src', 'lib', 'main', 'java', 'unit', 'include'])

const subjectWords = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !LAYOUT_WORDS.has(word))
    .map(wordStem)

/** Finds files that are named after the same thing: `tax.py` and `test_tax.py`, `tax.c` and `tax.h`. */
export class Namesakes {
  readonly #lowerPaths = lazy(() => this.paths.map((path) => subjectOf(path).toLowerCase().replace(/[_.-]/g, '')))

  readonly #words = memoize(subjectWords)

  constructor(private readonly paths: readonly string[]) {}

  /** Each namesake with a strength up to 1, which means the same name in a matching folder. */
  of(path: string): Map<string, number> {
    const own = subjectWords(subjectOf(path))
    const found = new Map<string, number>()
    if (own.length === 0) return found
    const ownFolders = new Set(subjectWords(folderOf(path)))
    this.#lowerPaths().forEach((lower, index) => {
      const other = this.paths[index] as string
      if (other === path || !own.some((word) => lower.includes(word))) return
      const likeness = nameLikeness(own, this.#words(subjectOf(other)))
      if (likeness === 0) return
      const nearness =
        folderOf(other) === folderOf(path) ? 1 : overlap(ownFolders, new Set(this.#words(folderOf(other))))
      found.set(other, likeness * (0.4 + 0.6 * nearness))
    })
    return found
  }
}

/** 1 for the same words, up to a half when one name only adds words to the other. */
function nameLikeness(a: string[], b: string[]): number {
  if (a.join('') === b.join('')) return 1
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a]
  return shorter.every((word) => longer.includes(word)) ? (0.7 * shorter.length) / longer.length : 0
}

function overlap(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length
  return (2 * shared + 1) / (a.size + b.size + 1)
}
