import { groupBy, lazy, memoize } from '../base/collections.js'
import { folderOf } from '../base/paths.js'
import { wordStem, wordsOf } from '../base/words.js'
import { familyOf } from '../languages/index.js'
import { roleOf, subjectOf } from '../languages/roles.js'

/** Words that mark a file's role or its place in a layout, not its subject. */
const LAYOUT_WORDS = new Set(['test', 'tests', 'spec', 'specs', 'src', 'lib', 'main', 'java', 'unit', 'include'])

const plainOf = (subject: string): string => subject.toLowerCase().replace(/[_.-]/g, '')

/** From this strength on, a test counts as named for a source file. */
export const TWIN_STRENGTH = 0.4

/** Finds files that are named after the same thing: `tax.py` and `test_tax.py`, `tax.c` and `tax.h`. */
export class Namesakes {
  readonly #subjects = lazy(() =>
    Array.from(groupBy(this.paths, subjectOf), ([subject, others]) => ({ subject, others, lower: plainOf(subject) })),
  )
  readonly #byName = lazy(() => groupBy(this.paths, (path) => this.#nameOf(path)))
  readonly #stem = memoize(wordStem)
  readonly #words = memoize((text: string): string[] =>
    wordsOf(text)
      .filter((word) => !LAYOUT_WORDS.has(word))
      .map(this.#stem),
  )

  constructor(readonly paths: readonly string[]) {}

  /** Each namesake with a strength up to 1, which means the same name in a matching folder. */
  readonly of = memoize((path: string): Map<string, number> => {
    const own = this.#words(subjectOf(path))
    if (own.length === 0) return new Map()
    const found = new Map<string, number>()
    const sharesWord = new RegExp(own.join('|'))
    for (const { subject, others, lower } of this.#subjects()) {
      if (!sharesWord.test(lower)) continue
      const likeness = nameLikeness(own, this.#words(subject))
      for (const other of likeness > 0 ? others : [])
        if (other !== path) found.set(other, likeness * this.#nearness(path, other))
    }
    return found
  })

  /** The namesakes that are tests of a source file, or source files of a test. */
  twinsOf(path: string): Map<string, number> {
    const wanted = roleOf(path) === 'test' ? 'source' : 'test'
    return new Map([...this.of(path)].filter(([other]) => roleOf(other) === wanted))
  }

  /** The nearest source files of its language that have just the name of a test. `among` spares an index of all names. */
  sourcesOf(test: string, among?: readonly string[]): string[] {
    const name = roleOf(test) === 'test' ? this.#nameOf(test) : ''
    const named = among?.filter((path) => this.#nameOf(path) === name) ?? this.#byName().get(name) ?? []
    const sources = named.filter((path) => name && roleOf(path) === 'source' && familyOf(path) === familyOf(test))
    const nearest = sources.reduce((most, path) => Math.max(most, this.#nearness(test, path)), 0)
    return sources.filter((path) => this.#nearness(test, path) === nearest)
  }

  #nameOf(path: string): string {
    return this.#words(subjectOf(path)).join('')
  }

  #nearness(path: string, other: string): number {
    const [own, its] = [folderOf(path), folderOf(other)]
    return own === its ? 1 : 0.4 + 0.6 * overlap(new Set(this.#words(own)), new Set(this.#words(its)))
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
