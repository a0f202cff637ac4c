import { groupBy, lazy, memoize } from '../collections.js'
import { folderOf } from '../paths.js'
import { subjectOf } from '../search/corpus.js'
import { wordStem, wordsOf } from '../words.js'

/** Words that mark a file's role or its place in a layout, not its subject. */
const LAYOUT_WORDS = new Set(['test', 'tests', 'spec', 'specs', 'src', 'lib', 'main', 'java', 'unit', 'include'])

/** Finds files that are named after the same thing: `tax.py` and `test_tax.py`, `tax.c` and `tax.h`. */
export class Namesakes {
  readonly #bySubject = lazy(() => [...groupBy(this.paths, subjectOf)])
  readonly #lowerSubjects = lazy(() =>
    this.#bySubject().map(([subject]) => subject.toLowerCase().replace(/[_.-]/g, '')),
  )
  readonly #stem = memoize(wordStem)
  readonly #words = memoize((text: string): string[] =>
    wordsOf(text)
      .filter((word) => !LAYOUT_WORDS.has(word))
      .map(this.#stem),
  )

  constructor(private readonly paths: readonly string[]) {}

  /** Each namesake with a strength up to 1, which means the same name in a matching folder. */
  of(path: string): Map<string, number> {
    const own = this.#words(subjectOf(path))
    if (own.length === 0) return new Map()
    const found: Array<[string, number]> = []
    const ownFolders = new Set(this.#words(folderOf(path)))
    const sharesWord = new RegExp(own.join('|'))
    this.#lowerSubjects().forEach((lower, at) => {
      if (!sharesWord.test(lower)) return
      const [subject, others] = this.#bySubject()[at] as [string, string[]]
      const likeness = nameLikeness(own, this.#words(subject))
      for (const other of likeness > 0 ? others : []) {
        const nearness =
          folderOf(other) === folderOf(path) ? 1 : overlap(ownFolders, new Set(this.#words(folderOf(other))))
        if (other !== path) found.push([other, likeness * (0.4 + 0.6 * nearness)])
      }
    })
    return new Map(found)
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
