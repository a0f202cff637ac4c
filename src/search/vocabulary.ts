import { foldAccents, formsOf, isTelling, wordStem } from '../base/words.js'

/** A term's number within one request. */
export type TermId = number

/** Bounds the work that one request can cause. The terms that come first are kept. */
const MAX_TERMS = 6000
const MAX_FOREIGN_TERMS = 64

/** The terms that one request looks for: stemmed words, whole identifiers, adjacent pairs and other scripts. */
export class Vocabulary {
  /** How each term reads in an explanation. */
  readonly labels: string[] = []
  /** Lower-case forms of words, and of identifiers with their separators removed. */
  readonly forms = new Map<string, TermId>()
  readonly pairs = new Map<number, TermId>()
  readonly foreign = new Map<string, TermId>()
  /** The first bytes of the request's letters in other scripts. Only a file that holds one needs decoding. */
  readonly leadBytes = new Set<number>()

  get size(): number {
    return this.labels.length
  }

  word(word: string): TermId | undefined {
    const known = this.forms.get(word)
    if (known !== undefined) return known
    return this.#add(word, [word, ...formsOf(wordStem(word))])
  }

  /** A name of several words. It matches in any casing style, and only whole. */
  identifier(squashed: string, label: string): TermId | undefined {
    return this.forms.get(squashed) ?? this.#add(label, [squashed])
  }

  pair(first: TermId, second: TermId): TermId | undefined {
    return this.#intern(this.pairs, pairKey(first, second), `${this.labels[first]} ${this.labels[second]}`)
  }

  foreignWord(word: string): TermId | undefined {
    if (this.foreign.size >= MAX_FOREIGN_TERMS) return this.foreign.get(word)
    return this.#intern(this.foreign, word, word)
  }

  /** `phrase` and the three terms with the most points; '' if none of them is telling. */
  describe(phrase: string, points: ReadonlyArray<[TermId, number]>): string {
    const labels = points
      .filter(([term, amount]) => amount > 0 && isTelling(this.labels[term] as string))
      .sort((a, b) => b[1] - a[1])
      .slice(0, 3)
      .map(([term]) => this.labels[term])
    return labels.length === 0 ? '' : `${phrase} ${labels.join(', ')}`
  }

  noteLettersOf(text: string): void {
    for (const letter of new Set(foldAccents(text).match(/(?![A-Za-z])\p{L}/gu))) {
      // A syllable may also be stored as its parts.
      const forms = [letter.toLowerCase(), letter.toUpperCase(), letter.normalize('NFD').slice(-1)]
      for (const [lead = 0] of forms.map((form) => Buffer.from(form))) if (lead > 0x7f) this.leadBytes.add(lead)
    }
  }

  #add(label: string, forms: string[]): TermId | undefined {
    if (this.size >= MAX_TERMS) return undefined
    for (const form of forms) if (!this.forms.has(form)) this.forms.set(form, this.size)
    return this.labels.push(label) - 1
  }

  #intern<K>(table: Map<K, TermId>, key: K, label: string): TermId | undefined {
    if (!table.has(key) && this.size < MAX_TERMS) table.set(key, this.labels.push(label) - 1)
    return table.get(key)
  }
}

export const pairKey = (first: TermId, second: TermId): number => ((first + 1) << 16) | second

export const pairOf = (key: number): [TermId, TermId] => [(key >> 16) - 1, key & 0xffff]
