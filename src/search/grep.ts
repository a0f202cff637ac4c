import { memoize } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { Lines } from '../base/lines.js'
import { escapeRegExp } from '../base/words.js'
import { FileFacts, type SourceFiles } from '../graph/file-facts.js'
import { isCode } from '../languages/roles.js'
import { MASK } from '../privacy/redact.js'
import { matchingLines, PatternError } from '../workspace/ripgrep.js'
import type { Corpus, CorpusFile } from './corpus.js'

/** Every line that matches one pattern. */
export interface Hits {
  pattern: string
  /** Line numbers in order, by file. */
  lines: Map<string, number[]>
  /** How many lines match in each file of generated or minified code, whose lines are not listed. */
  unlisted?: Map<string, number>
  /** The task is to add this, and the pattern is an existing one of its kind. */
  siblingOf?: string
}

const MAX_KEPT_FILES = 200
/** It is no character, so nothing matches it, unless a pattern switches Unicode off. */
const NO_CHARACTER = 0xff
const SWITCHES_UNICODE_OFF = /\(\?[a-zA-Z]*-[a-zA-Z]*u/

/**
 * Searches for the caller's patterns. One pass over the files as they are finds those that may match, so that only
 * they need be masked. Each pattern then runs on their masked text, which a withheld file does not have.
 */
export async function grep(patterns: readonly string[], corpus: Corpus, source: SourceFiles): Promise<Hits[]> {
  if (patterns.length === 0) return []
  const isMadeCode = ({ kind, role }: CorpusFile): boolean =>
    isCode(role) && (kind === 'generated' || kind === 'minified')
  const made = new Set(corpus.files.filter(isMadeCode).map(({ path }) => path))
  const paths = corpus.files.flatMap(({ path, kind }) => (kind === 'text' || made.has(path) ? path : []))
  const bytesOf = (path: string): Buffer => source.files.peek(path).bytes ?? Buffer.alloc(0)
  function* unmasked(): Generator<[string, Buffer]> {
    for (const path of paths) yield [path, bytesOf(path)]
  }
  // Smart case is decided for all patterns together, so here each is tried both ways.
  const eitherCase = patterns.flatMap((pattern) => [pattern, `(?i)${pattern}`])
  const suspects = patterns.some((pattern) => SWITCHES_UNICODE_OFF.test(pattern))
    ? paths
    : await matchingLines(eitherCase, '--case-sensitive', unmasked()).then(
        (found) => [...found.keys()],
        // Alone, the pattern that is at fault is refused again, and named.
        (error) => (error instanceof PatternError ? paths : Promise.reject(error)),
      )
  /** Of many files, only those that have a mask are kept. The others are read again. */
  const keptLines = memoize((path: string): Lines | undefined => {
    if (corpus.byPath.get(path)?.isWithheld || (suspects.length <= MAX_KEPT_FILES && !made.has(path)))
      return source.facts(path).lines()
    const facts = new FileFacts(path, { bytes: bytesOf(path) })
    return facts.isMasked() ? facts.lines() : undefined
  })
  const linesOf = (path: string): Lines => keptLines(path) ?? new Lines(bytesOf(path))
  function* masked(): Generator<[string, Buffer]> {
    for (const path of suspects) yield [path, withoutMasks(linesOf(path))]
  }
  const hits: Hits[] = []
  for (const pattern of patterns) {
    const found = await matchingLines([pattern], '--smart-case', masked()).catch((error) => refuse(pattern, error))
    const [lines, unlisted] = [new Map<string, number[]>(), new Map<string, number>()]
    for (const [path, starts] of found) {
      if (made.has(path)) unlisted.set(path, starts.length)
      else lines.set(path, starts.map(Lines.prototype.at, linesOf(path)))
    }
    hits.push({ pattern, lines, unlisted })
  }
  return hits
}

/** If a mask could match, whether its file was a suspect would tell what the mask hides. */
function withoutMasks({ bytes }: Lines): Buffer {
  const copy = bytes.includes(MASK) ? Buffer.from(bytes) : bytes
  for (let at = copy.indexOf(MASK); at >= 0; at = copy.indexOf(MASK, at)) copy.fill(NO_CHARACTER, at, at + MASK.length)
  return copy
}

function refuse(pattern: string, error: unknown): never {
  if (!(error instanceof PatternError)) throw error
  const fix = `To match that very text, write ${escapeRegExp(pattern)}`
  throw new CtxError('bad_pattern', `--grep ${pattern} is not a ripgrep pattern (${error.message}). ${fix}`)
}
