import { sum } from '../collections.js'
import type { Span } from '../languages/outline/spans.js'
import { type Lines, overlaps } from '../lines.js'
import type { FacetMatch } from '../search/facet-match.js'
import type { Search } from '../search/search.js'
import { FACET_KINDS } from '../task/facet.js'
import type { RankedFile } from './files.js'
import { mergeReasons, type Reason, softmax } from './reasons.js'
import { SPAN_SIGNALS, SpanSheet } from './signals/spans.js'
import { SPAN_WEIGHTS } from './weights.js'

export interface RankedSpan extends Span {
  /** Its place among the file's spans. */
  place: number
  /** 0 for the file's best span, and below 0 for the others. */
  score: number
  /** How likely the task is to need it, given that it needs the file. */
  chance: number
  /** Something ties it to the request, beyond its shape. */
  matches: boolean
  reasons(): Reason[]
}

/** A file with its spans, in the order of their lines. */
export interface RankedLines {
  file: RankedFile
  lines: Lines
  spans: RankedSpan[]
  best: RankedSpan
}

/** Changed lines and failing tests lead their file by this much. Source beside them may hold the cause; a test cannot. */
const GIVEN_LEAD = { source: 0.5, other: 4 }
const LEAST_TIE = 0.25
const LEAST_TRAIL = 0.01
/** Such lines share this much of the file's chance. */
const GIVEN_CHANCE = 0.5

/** Scores a file's spans against each other. Undefined for a file without lines to show. */
export function rankSpans(file: RankedFile, { found, matches }: Search): RankedLines | undefined {
  const facts = found.file(file.path)
  const spans = facts.spans()
  if (spans.length === 0) return undefined
  const counts = found.spanCounts(file.path)
  const given = spans.map((span) => (file.given ? whyGiven(file.path, span, matches) : undefined))
  const verdicts = matches.map((match) => judge(new SpanSheet(match, file, spans, counts), given))
  const scores = spans.map((_, at) => sum(verdicts, (verdict) => verdict.scores[at] as number) / verdicts.length)
  // A test file is led by its best test, however well a helper matches.
  const isLedByTest = file.role === 'test' && spans.some((span, at) => span.definition?.kind === 'test' && !given[at])
  const mayLead = (at: number): boolean => !given[at] && (!isLedByTest || spans[at]?.definition?.kind === 'test')
  const bestOther = scores.reduce((best, score, at) => (mayLead(at) ? Math.max(best, score) : best), -Infinity)
  const givenCount = given.filter(Boolean).length
  const lead = givenCount === 0 ? 0 : GIVEN_LEAD[file.role === 'source' ? 'source' : 'other']
  const ranked = spans.map((span, at): RankedSpan => {
    const via = given[at]
    if (via)
      return {
        ...span,
        place: at,
        score: 0,
        chance: GIVEN_CHANCE / givenCount,
        matches: true,
        reasons: () => [{ signal: 'lines_given', points: lead, via: () => via }],
      }
    const chance = sum(verdicts, ({ chances }) => chances[at] as number) / verdicts.length
    return {
      ...span,
      place: at,
      score: Math.min(mayLead(at) ? 0 : -LEAST_TRAIL, (scores[at] as number) - bestOther) - lead,
      chance: givenCount > 0 ? chance * (1 - GIVEN_CHANCE) : chance,
      matches: verdicts.some(({ ties }) => (ties[at] as number) >= LEAST_TIE),
      reasons: () => mergeReasons(verdicts.map((verdict) => verdict.reasons(at))),
    }
  })
  return { file, lines: facts.lines(), spans: ranked, best: bestSpan(ranked) as RankedSpan }
}

export const bestSpan = (spans: readonly RankedSpan[]): RankedSpan | undefined =>
  spans.reduce<RankedSpan | undefined>((best, span) => (best && best.score >= span.score ? best : span), undefined)

/** A command that selects more of a file's tests than this has not said which of them fails. */
const MAX_GIVEN_TESTS = 8

function whyGiven(path: string, span: Span, matches: readonly FacetMatch[]): string | undefined {
  for (const { facet } of matches) {
    const tests = facet.failingTests.get(path)?.slice(0, MAX_GIVEN_TESTS)
    if (tests?.some((test) => overlaps(test, span))) return 'is a test of the failing run'
    if (facet.kind === 'changed' && facet.pointers.some((at) => at.path === path && overlaps(at, span)))
      return 'holds changed lines'
  }
  return undefined
}

function judge(
  sheet: SpanSheet,
  given: ReadonlyArray<string | undefined>,
): { scores: number[]; ties: number[]; chances: number[]; reasons(at: number): Reason[] } {
  const kind = FACET_KINDS.indexOf(sheet.match.facet.kind)
  const columns = SPAN_SIGNALS.flatMap(([name, signal]) => {
    const weight = SPAN_WEIGHTS[name][kind] as number
    return weight === 0 ? [] : { name, signal, points: signal.read(sheet).map((value) => weight * value) }
  })
  const scores = sheet.spans.map((_, at) => sum(columns, ({ points }) => points[at] as number))
  const evidence = columns.filter(({ signal }) => signal.via)
  return {
    scores,
    ties: sheet.spans.map((_, at) => sum(evidence, ({ points }) => points[at] as number)),
    chances: softmax(scores.map((score, at) => (given[at] ? -100 : score))),
    reasons: (at) =>
      columns.flatMap(({ name, signal, points }) =>
        points[at] ? { signal: name, points: points[at], via: () => signal.via?.(sheet, at) ?? '' } : [],
      ),
  }
}
