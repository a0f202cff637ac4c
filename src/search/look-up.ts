// A request that is nothing but a name, or a message that the program prints, has an exact answer.
import { lazy, sum, unique } from '../base/collections.js'
import { holdsLine, LineIndex, type LineRange, oneLine } from '../base/lines.js'
import { squash } from '../base/words.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import { isCode } from '../languages/roles.js'
import { isOneLine } from '../task/query.js'
import type { CorpusFile } from './corpus.js'
import { PRESENCE } from './counting/term-counts.js'
import type { QueryMatch } from './query-match.js'
import { seemsDefined } from './spellers.js'

export interface Answer extends LineRange {
  /** Up to 1. */
  fit: number
  via: string
}

const NAME = /^`?(?:(?:[\w$]+(?:\.|::|#|\\))*([\w$]+)(?:\.|::|#|\\))?([\p{L}_$][\p{L}\p{N}_$-]+[?!]?)(?:\(\))?`?$/u
const MAX_SEARCHED_FILES = { name: 3000, message: 10 }
const MAX_OUTLINED_FILES = 40
const MAX_ANSWERS = 8
/** A message that stands in more files than this singles out none. */
const MAX_MESSAGE_HOLDERS = 2

/** The exact answers, by file. Most requests have none. */
export function lookUp(match: QueryMatch, graph: WorkspaceGraph): Map<string, Answer> {
  const title = isOneLine(match.query) ? match.query.title.trim() : ''
  const [, owner, name] = NAME.exec(title) ?? []
  const answers = name ? definitionsOf(name, owner, match, graph) : messagesLike(title, match, graph)
  return new Map(answers.sort((a, b) => b[1].fit - a[1].fit).slice(0, MAX_ANSWERS))
}

/** The files of code with the highest scores, source first. */
function bestHolders(scores: Float64Array, { found }: QueryMatch, most: number): CorpusFile[] {
  const scoreOf = ({ index, role }: CorpusFile): number => (scores[index] as number) * (role === 'source' ? 1 : 0.01)
  return found.corpus.files
    .filter(({ index, role }) => isCode(role) && scores[index])
    .sort((a, b) => scoreOf(b) - scoreOf(a))
    .slice(0, most)
}

function definitionsOf(
  name: string,
  owner: string | undefined,
  match: QueryMatch,
  graph: WorkspaceGraph,
): Array<[string, Answer]> {
  const { bodies } = match.found.corpus
  const weights = match
    .weights('words')
    .map((weight, term) => weight + 9 * (match.weights('identifiers')[term] as number))
  const holders = bestHolders(bodies.bm25(weights, { k1: 1, b: 0.3 }), match, MAX_SEARCHED_FILES.name)
  // Outlining every user of a common name would be slow, so past the first few a file must seem to define it.
  const looksDefined = seemsDefined(name)
  const outlined: CorpusFile[] = []
  for (const file of holders) {
    if (outlined.length === MAX_OUTLINED_FILES) break
    const { bytes } = graph.files.peek(file.path)
    if (outlined.length < MAX_ANSWERS || (bytes?.includes(name) && looksDefined.test(bytes.toString())))
      outlined.push(file)
  }
  const fitOf = ({ name: own, parents, kind }: Definition): number => {
    if (squash(own.replace(/^.*[.:]/, '')) !== squash(name)) return 0
    const isOwned = owner === undefined || squash([...parents, own].join('')).endsWith(squash(owner + name))
    return (
      (own.endsWith(name) ? 1 : 0.7) * (isOwned ? 1 : 0.6) * (parents.length === 0 || kind === 'container' ? 1 : 0.9)
    )
  }
  return outlined.flatMap(({ path, role }): Array<[string, Answer]> => {
    const [best] = graph
      .facts(path)
      .outline()
      .filter((definition) => fitOf(definition) > 0 && (role === 'test' || !isTestCode(definition)))
      .sort((a, b) => fitOf(b) - fitOf(a))
    if (!best) return []
    const fit = fitOf(best) * (role === 'source' ? 1 : 0.5)
    return [[path, { firstLine: best.firstLine, lastLine: best.lastLine, fit, via: `defines ${best.name}` }]]
  })
}

const LITERAL = /(["'`])(?:\\.|(?!\1).)*(?:\1|$)/g
const PLACEHOLDER = /[$#\\]?\{[^{}]*\}|\\\([^()]*\)|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|\$\w+|\\[nt]/g
const MAX_LINE_LENGTH = 600
const MAX_TRIED_LINES = 30

const plainWordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []

function messagesLike(title: string, match: QueryMatch, graph: WorkspaceGraph): Array<[string, Answer]> {
  const message = title.replace(/^[\W]*(?:[\w.]*(?:error|exception|warning|fatal|panic)\]?: ?)?/i, '')
  const words = plainWordsOf(message)
  if (words.length < 3) return []
  const spaced = message.split(/\s+/)
  const pairs = unique(spaced.slice(1).map((word, at) => `${spaced[at]?.slice(1)} ${word.replace(/\W+$/, '')}`))
  const weights = match.weights('words').map((weight, term) => weight + (match.weights('phrases')[term] as number))
  const holders = bestHolders(match.found.corpus.bodies.bm25(weights, PRESENCE), match, MAX_SEARCHED_FILES.message)
  const answers = holders.flatMap(({ path, role }): Array<[string, Answer]> => {
    const facts = graph.facts(path)
    const text = role === 'source' ? facts.text() : ''
    const lines = lazy(() => new LineIndex(text))
    const [best] = unique(pairs.flatMap((pair) => linesHolding(text, pair)))
      .map((start) => ({
        start,
        fit: fitOf(text.slice(start, start + MAX_LINE_LENGTH).split('\n', 1)[0] ?? '', words),
      }))
      .filter(({ fit }) => fit > 0)
      .map(({ start, fit }) => ({ fit, line: lines().at(start) }))
      .filter(({ line }) => !isTestCode(facts.outline().findLast((at) => holdsLine(at, line))))
      .sort((a, b) => b.fit - a.fit)
    const via = `has the message at line ${best?.line}`
    return best ? [[path, { ...oneLine(best.line), fit: best.fit, via }]] : []
  })
  const closest = answers.filter(([, { fit }]) => answers.every(([, other]) => other.fit <= fit))
  return closest.length > MAX_MESSAGE_HOLDERS ? [] : closest
}

/** Where the first lines that hold `needle` start. */
function linesHolding(text: string, needle: string): number[] {
  const starts: number[] = []
  for (let at = text.indexOf(needle); at >= 0 && starts.length < MAX_TRIED_LINES; at = text.indexOf(needle, at + 1))
    starts.push(text.lastIndexOf('\n', at) + 1)
  return starts
}

/** Above 0 if the line's strings hold the whole message, or are a template that the message fills in. */
function fitOf(line: string, words: string[]): number {
  if (/^\s*(?:\/\/|\/?\*|#\s|--\s|""")/.test(line)) return 0
  const strings = (line.match(LITERAL) ?? []).filter((literal) => literal.includes(' '))
  const fixed = plainWordsOf(strings.join(' ').replace(PLACEHOLDER, ' '))
  if (` ${fixed.join(' ')} `.includes(` ${words.join(' ')} `) && words.length >= Math.min(4, fixed.length)) return 1
  const printed = sum(fixed, (word) => Number(words.includes(word)))
  const share = sum(words, (word) => Number(fixed.includes(word))) / words.length
  const hasValues = strings.some((literal) => literal.match(PLACEHOLDER) || /[ :]["'`]$/.test(literal))
  return hasValues && printed >= 3 && printed >= 0.9 * fixed.length && share >= 0.45 ? 0.7 + 0.3 * share : 0
}
