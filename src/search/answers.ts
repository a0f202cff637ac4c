// A request that is nothing but a name, or a message that the program prints, has an exact answer.
import { sum, unique } from '../base/collections.js'
import { type LineRange, oneLine } from '../base/lines.js'
import { squash } from '../base/words.js'
import { type Definition, isTestCode } from '../languages/definition.js'
import { isCode } from '../languages/roles.js'
import { isOneLine, type Query } from '../task/query.js'
import type { Corpus, CorpusFile } from './corpus.js'
import type { NameSearch } from './name-search.js'
import { type Bm25Shape, PRESENCE } from './term-counts.js'
import type { Field, QueryTerms } from './terms.js'

export interface Answer extends LineRange {
  /** Up to 1. */
  fit: number
  via: string
}

type Placed = [path: string, answer: Answer]

const NAME = /^`?(?:(?:[\w$]+(?:\.|::|#|\\))*([\w$]+)(?:\.|::|#|\\))?([\p{L}_$][\p{L}\p{N}_$-]+[?!]?)(?:\(\))?`?$/u
const MAX_SEARCHED_FILES = { name: 3000, message: 10 }
const MAX_ANSWERS = 8
/** A message that stands in more files than this singles out none. */
const MAX_MESSAGE_HOLDERS = 2

export const isLoneName = (query: Query): boolean => isOneLine(query) && NAME.test(query.title.trim())

/** The exact answers, by file. Most requests have none. */
export function exactAnswers(query: Query, { body }: QueryTerms, search: NameSearch): Map<string, Answer> {
  if (!isOneLine(query)) return new Map()
  const title = query.title.trim()
  const [, owner, name] = NAME.exec(title) ?? []
  const { corpus } = search
  const answers = name
    ? definitionsOf(name, owner, bestFiles(corpus, body.words, body.identifiers, { k1: 1, b: 0.3 }, 9), search)
    : messagesLike(title, bestFiles(corpus, body.words, body.phrases, PRESENCE), search)
  return new Map(answers.sort((a, b) => b[1].fit - a[1].fit).slice(0, MAX_ANSWERS))
}

/** The files of code that match some words and longer terms, best first and source first. */
function bestFiles({ bodies, files }: Corpus, words: Field, longer: Field, shape: Bm25Shape, factor = 1): CorpusFile[] {
  const weights = bodies.rarity().map((rarity, term) => rarity * (longer.has(term) ? factor : Number(words.has(term))))
  const scores = bodies.bm25(weights, shape)
  const scoreOf = ({ index, role }: CorpusFile): number => (scores[index] as number) * (role === 'source' ? 1 : 0.01)
  return files.filter(({ index, role }) => isCode(role) && scores[index]).sort((a, b) => scoreOf(b) - scoreOf(a))
}

function definitionsOf(name: string, owner: string | undefined, files: CorpusFile[], search: NameSearch): Placed[] {
  // The first few are outlined in any case, since the name may be written in another case style.
  const paths = unique([
    ...files.slice(0, MAX_ANSWERS).map(({ path }) => path),
    ...search.seemToDefine(name, files.slice(MAX_ANSWERS, MAX_SEARCHED_FILES.name)),
  ])
  const fitOf = ({ name: own, parents, kind }: Definition): number => {
    if (squash(own.replace(/^.*[.:]/, '')) !== squash(name)) return 0
    const isOwned = owner === undefined || squash([...parents, own].join('')).endsWith(squash(owner + name))
    const isTopLevel = parents.length === 0 || kind === 'container'
    return (own.endsWith(name) ? 1 : 0.7) * (isOwned ? 1 : 0.6) * (isTopLevel ? 1 : 0.9)
  }
  return paths.flatMap((path): Placed[] => {
    const isTest = search.corpus.byPath.get(path)?.role === 'test'
    const facts = search.source.facts(path)
    const [best] = facts.raw
      .outline()
      .filter((each) => fitOf(each) > 0 && (isTest || !isTestCode(each)) && facts.masked(each) === each)
      .sort((a, b) => fitOf(b) - fitOf(a))
    if (!best) return []
    const fit = fitOf(best) * (isTest ? 0.5 : 1)
    return [[path, { firstLine: best.firstLine, lastLine: best.lastLine, fit, via: `defines ${best.name}` }]]
  })
}

const LITERAL = /(["'`])(?:\\.|(?!\1).)*(?:\1|$)/g
const PLACEHOLDER = /[$#\\]?\{[^{}]*\}|\\\([^()]*\)|%(?:\(\w+\))?[-+#\d.]*[a-zA-Z]|\$\w+|\\[nt]/g
const MAX_LINE_LENGTH = 600
const MAX_TRIED_LINES = 30

const plainWordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []

function messagesLike(title: string, files: CorpusFile[], { source }: NameSearch): Placed[] {
  const message = title.replace(/^[\W]*(?:[\w.]*(?:error|exception|warning|fatal|panic)\]?: ?)?/i, '')
  const words = plainWordsOf(message)
  if (words.length < 3) return []
  const spaced = message.split(/\s+/)
  const pairs = unique(spaced.slice(1).map((word, at) => `${spaced[at]?.slice(1)} ${word.replace(/\W+$/, '')}`))
  const answers = files.slice(0, MAX_SEARCHED_FILES.message).flatMap(({ path, role }): Placed[] => {
    if (role !== 'source') return []
    const facts = source.facts(path)
    const text = facts.raw.text()
    const lineAt = (start: number): string => text.slice(start, start + MAX_LINE_LENGTH).split('\n', 1)[0] ?? ''
    const [best] = unique(pairs.flatMap((pair) => linesHolding(text, pair)))
      .map((start) => ({ start, fit: fitOf(lineAt(start), words) }))
      .filter(({ fit }) => fit > 0)
      .map(({ start, fit }) => ({ fit, line: text.slice(0, start).split('\n').length }))
      .filter(({ line }) => fitOf(facts.searchableLine(line).slice(0, MAX_LINE_LENGTH), words) > 0)
      .filter(({ line }) => !isTestCode(facts.holderOf(line)))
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
