// Which files spell a name or literal of the request. The counts of the scan narrow the search to a few.
import { sum } from '../base/collections.js'
import { escapeRegExp, isStopWord, squash, wordsOf } from '../base/words.js'
import type { Defined } from '../graph/names/meaning.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import { isPeripheral } from '../languages/roles.js'
import type { WrittenName } from '../task/names.js'
import type { CorpusFile } from './corpus.js'
import { PRESENCE } from './counting/term-counts.js'
import type { Hits } from './grep.js'
import type { SearchResult } from './result.js'

/** The files that may spell a text of the request: those that hold all of its words. Undefined if none was counted. */
export function holdersOf(text: string, { corpus, vocabulary }: SearchResult): CorpusFile[] | undefined {
  const { spellings, size } = vocabulary
  const whole = /^\w+$/.test(text) ? spellings.get(squash(text)) : undefined
  const words = wordsOf(text).flatMap((word) => (isStopWord(word) ? [] : (spellings.get(word) ?? [])))
  const terms = new Set(whole === undefined ? words : [whole])
  if (terms.size === 0) return undefined
  const held = corpus.bodies.bm25(
    Float64Array.from({ length: size }, (_, term) => Number(terms.has(term))),
    PRESENCE,
  )
  return corpus.files.filter(({ index }) => held[index] === terms.size)
}

/** The files that spell it exactly, as whole words. The search ends with the file after the first `most`. */
export function spellersOf(
  text: string,
  holders: readonly CorpusFile[],
  graph: WorkspaceGraph,
  most = Infinity,
): CorpusFile[] {
  const spelling = wholeWords(text)
  const spellers: CorpusFile[] = []
  for (const file of holders) {
    if (spellers.length > most) break
    const maySpell = graph.files.peek(file.path).bytes?.includes(text)
    if (maySpell && spelling.test(graph.facts(file.path).text())) spellers.push(file)
  }
  return spellers
}

/** A flag ends where its dashes do. */
export function wholeWords(text: string): RegExp {
  const edge = text.startsWith('-') ? '[\\w-]' : '\\w'
  return new RegExp(
    `${/^[\w-]/.test(text) ? `(?<!${edge})` : ''}${escapeRegExp(text)}${/\w$/.test(text) ? `(?!${edge})` : ''}`,
  )
}

/** The numbers of the lines that match. */
export const linesMatching = (pattern: RegExp, text: string): number[] =>
  text.split('\n').flatMap((line, at) => (pattern.test(line) ? at + 1 : []))

/** What is rare enough for all its lines to be listed. */
const RARE = { files: 8, lines: 16, tried: 12, listed: 3, linesInAll: 24 }

/** Every line of the first few rare names and literals that source holds. */
export function rareHits(names: readonly WrittenName[], found: SearchResult, graph: WorkspaceGraph): Hits[] {
  const all: Hits[] = []
  let room = RARE.linesInAll
  for (const { text } of names
    .filter(({ form, place }) => form !== 'path' && place !== 'snippet')
    .slice(0, RARE.tried)) {
    const spellers = spellersOf(text, holdersOf(text, found) ?? [], graph, RARE.files)
    if (spellers.length > RARE.files || !spellers.some(({ role }) => role === 'source')) continue
    const lines = new Map(spellers.map(({ path }) => [path, linesMatching(wholeWords(text), graph.facts(path).text())]))
    const count = sum(lines.values(), ({ length }) => length)
    if (count > Math.min(RARE.lines, room)) continue
    room -= count
    if (all.push({ pattern: text, lines }) === RARE.listed) break
  }
  return all
}

/** How many of the files that spell a name are sketched in search of its definition, and how many are then parsed. */
const MAX_FILES = { sketched: 40, parsed: 6 }

/** The definitions of a name of the request, outside tests. The product's own come before those of its examples. */
export function definersOf(name: string, found: SearchResult, graph: WorkspaceGraph): Defined[] {
  const looksDefined = seemsDefined(name)
  const isIt = (definition: Definition): boolean => definition.name === name && !isTestCode(definition)
  const sources = (holdersOf(name, found) ?? []).filter(({ role }) => role === 'source')
  const suspects = sources
    .filter(({ path }) => {
      const { bytes } = graph.files.peek(path)
      return bytes?.includes(name) && looksDefined.test(bytes.toString())
    })
    .sort((a, b) => Number(isPeripheral(a.path, a.role)) - Number(isPeripheral(b.path, b.role)))
    .slice(0, MAX_FILES.sketched)
    .filter(({ path }) => graph.facts(path).outline().some(isIt))
  return suspects.slice(0, MAX_FILES.parsed).flatMap(({ path }) =>
    graph
      .facts(path)
      .parsedOutline()
      .filter(isIt)
      .map((definition) => ({ path, definition })),
  )
}

/** What the head of a definition looks like in most languages. It spares sketching each file that only uses a name. */
export function seemsDefined(name: string): RegExp {
  const spelled = escapeRegExp(name)
  return new RegExp(
    `${spelled}(?<!(?:return|new|await|import)[ \\t]${spelled})(?<=(?:[\\w)>\\]*][ \\t*&]|^[ \\t]{0,8})${spelled})[ \\t]*[({<:=]|${spelled}\\b(?<=\\b(?:class|def\\w*|type|struct|interface|enum|trait|module|var|const)[ \\t](?:self\\.)?${spelled})`,
    'm',
  )
}
