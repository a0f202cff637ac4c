// Finds the names and literals of a request. The counts of the scan narrow each search to a few files.
import { memoize, sum } from '../base/collections.js'
import { isStopWord, squash, wordsOf } from '../base/words.js'
import type { SourceFiles } from '../graph/file-facts.js'
import { findWords, wholeWords } from '../graph/find-words.js'
import type { Defined } from '../graph/names/meaning.js'
import { isTestCode } from '../languages/definition.js'
import { isPeripheral } from '../languages/roles.js'
import type { WrittenName } from '../task/names.js'
import type { Corpus, CorpusFile } from './corpus.js'
import type { Hits } from './grep.js'
import { PRESENCE } from './term-counts.js'

/** What is rare enough for all its lines to be listed. */
const RARE = { files: 8, lines: 16, tried: 12, listed: 3, linesInAll: 24 }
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

  /** Every line of the first few rare names and literals that source holds. */
  rareLines(names: readonly WrittenName[]): Hits[] {
    const all: Hits[] = []
    let room = RARE.linesInAll
    const tried = names.filter(({ form, place }) => form !== 'path' && place !== 'snippet').slice(0, RARE.tried)
    for (const { text } of tried) {
      const lines = this.linesWith(text, undefined, RARE.files)
      const count = sum(lines.values(), ({ length }) => length)
      const isInSource = [...lines.keys()].some((path) => this.corpus.byPath.get(path)?.role === 'source')
      if (lines.size > RARE.files || !isInSource || count > Math.min(RARE.lines, room)) continue
      room -= count
      if (all.push({ pattern: text, lines }) === RARE.listed) break
    }
    return all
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
      const own = this.source
        .facts(path)
        .raw.outline()
        .filter((each) => each.name === name && !isTestCode(each))
      if (own.length > 0 && byFile.push(own.map((definition) => ({ path, definition }))) === MAX_FILES.kept) break
    }
    return byFile.flat()
  })
}
