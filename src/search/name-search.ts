// Finds the names and literals of a request. The counts of the scan narrow each search to a few files.

import { TASK_WORDS } from '../base/chat-words.js'
import { memoize, sum, unique } from '../base/collections.js'
import { isStopWord, squash, wordsOf } from '../base/words.js'
import type { SourceFiles } from '../graph/file-facts.js'
import { findWords, wholeWords } from '../graph/find-words.js'
import type { Defined } from '../graph/names/meaning.js'
import { isTestCode } from '../languages/definition.js'
import { isOwnSource, isPeripheral } from '../languages/roles.js'
import { isCompound, type WrittenName } from '../task/names.js'
import type { Corpus, CorpusFile } from './corpus.js'
import type { Hits } from './grep.js'
import { PRESENCE } from './term-counts.js'

/** What is rare enough for all its lines to be listed. */
const RARE = { files: 8, lines: 16, tried: 12, listed: 3, linesInAll: 24, words: 3, share: 0.25, leastFiles: 2 }
/** How many files are outlined in search of one definition, and how many of those that have it are kept. */
const MAX_FILES = { outlined: 40, kept: 6 }

export class NameSearch {
  constructor(
    readonly corpus: Corpus,
    readonly source: SourceFiles,
  ) {}

  /** The files that may contain a text of the request, because they have all of its words. */
  readonly candidatesFor = memoize((text: string): CorpusFile[] => {
    const { vocabulary, bodies, files } = this.corpus
    const terms = this.termsOf(text)
    const weights = Float64Array.from({ length: vocabulary.size }, (_, term) => Number(terms.has(term)))
    const held = bodies.bm25(weights, PRESENCE)
    return terms.size === 0 ? [] : files.filter(({ index }) => held[index] === terms.size)
  })

  /** It is empty for a text whose words were not counted, so that nothing is known of where it stands. */
  termsOf(text: string): Set<number> {
    const { forms } = this.corpus.vocabulary
    const whole = /^\w+$/.test(text) ? forms.get(squash(text)) : undefined
    const words = wordsOf(text).flatMap((word) => (isStopWord(word) ? [] : (forms.get(word) ?? [])))
    return new Set(whole === undefined ? words : [whole])
  }

  /** The lines that contain a text as whole words, by file. The search ends with the file after the first `most`. */
  linesWith(text: string, files = this.candidatesFor(text), most = Infinity): Map<string, number[]> {
    const found = new Map<string, number[]>()
    for (const { path } of files) {
      if (found.size > most) break
      if (!this.source.files.peek(path).bytes?.includes(text)) continue
      const lines = this.source.facts(path).linesMatching(wholeWords(text), RARE.lines + 1)
      if (lines.length > 0) found.set(path, lines)
    }
    return found
  }

  /** Every line of the first few rare names, literals and words that source holds. */
  rareLines(names: readonly WrittenName[], title: string): Hits[] {
    const all: Hits[] = []
    let room = RARE.linesInAll
    // In a block of code, only a name of several words is likely to be the project's own.
    const written = names.filter(
      ({ form, place, text }) => form !== 'path' && (place !== 'snippet' || (form === 'name' && isCompound(text))),
    )
    const tried = [...written.slice(0, RARE.tried).map(({ text }) => text), ...this.#rareWordsOf(title)]
    for (const text of unique(tried)) {
      const isWord = !names.some((name) => name.text === text)
      const lines = isWord ? this.#linesWithWord(text) : this.linesWith(text, undefined, RARE.files)
      const count = sum(lines.values(), ({ length }) => length)
      const isInSource = [...lines.keys()].some((path) => this.corpus.byPath.get(path)?.role === 'source')
      if (lines.size > RARE.files || !isInSource || count > Math.min(RARE.lines, room)) continue
      room -= count
      if (all.push({ pattern: text, lines }) === RARE.listed) break
    }
    return all
  }

  /** The plain words of a title that few files have, the rarest first. In a small workspace every word would be one. */
  #rareWordsOf(title: string): string[] {
    const { vocabulary, bodies, files } = this.corpus
    const countOf = (word: string): number => bodies.frequencies()[vocabulary.forms.get(word) ?? -1] ?? 0
    const most = Math.min(RARE.files, Math.max(RARE.leastFiles, files.length * RARE.share))
    return (title.toLowerCase().match(/(?<![\w-])[a-z]{3,}(?![\w-])/g) ?? [])
      .filter((word) => !isStopWord(word) && !TASK_WORDS.has(word) && countOf(word) > 0 && countOf(word) <= most)
      .sort((a, b) => countOf(a) - countOf(b))
      .slice(0, RARE.words)
  }

  /** The lines with a word in any case, also within a name. There are none unless the code uses it as a value of its own. */
  #linesWithWord(word: string): Map<string, number[]> {
    const { files, facts } = this.source
    const capital = word.charAt(0).toUpperCase() + word.slice(1)
    const anyCase = [...word].map((letter) => `[${letter}${letter.toUpperCase()}]`).join('')
    const pattern = new RegExp(`(?:(?<![A-Za-z])${anyCase}|${capital})(?![a-z])`)
    const paths = this.candidatesFor(word).map(({ path }) => path)
    const asValue = new RegExp(`["'\`]${word}["'\`]|(?:[A-Z]\\w*\\.|::)${capital}\\b|\\b_*${word.toUpperCase()}_*\\b`)
    const hasValue = (path: string): boolean => asValue.test(files.peek(path).bytes?.toString('latin1') ?? '')
    if (!paths.some((path) => isOwnSource(path) && hasValue(path))) return new Map()
    const all = paths.map((path) => [path, facts(path).linesMatching(pattern, RARE.lines + 1)] as const)
    return new Map(all.filter(([, { length }]) => length > 0))
  }

  /** The files among `files` that seem to define a name, in their order. Only these are worth outlining. */
  seemToDefine(name: string, files: readonly CorpusFile[]): string[] {
    const paths = files.map(({ path }) => path)
    const hits = findWords([name], this.source.files, paths).hits.get(name) ?? []
    return hits.flatMap(({ path, looksDeclared }) => (looksDeclared ? path : [])).slice(0, MAX_FILES.outlined)
  }

  /** The definitions of a name, outside tests. The product's own come before those of its examples. */
  readonly definitionsOf = memoize((name: string): Defined[] => {
    const sources = this.candidatesFor(name)
      .filter(({ role }) => role === 'source')
      .sort((a, b) => Number(isPeripheral(a.path, a.role)) - Number(isPeripheral(b.path, b.role)))
    const byFile: Defined[][] = []
    for (const path of this.seemToDefine(name, sources)) {
      const outline = this.source.facts(path).raw.outline()
      const own = outline.filter((each) => each.name === name && !isTestCode(each))
      if (own.length > 0 && byFile.push(own.map((definition) => ({ path, definition }))) === MAX_FILES.kept) break
    }
    return byFile.flat()
  })
}
