import { sum } from '../collections.js'
import type { Lines } from '../graph/lines.js'
import type { Definition } from '../graph/outline.js'
import { type Span, spansOf } from '../graph/spans.js'
import { FACET_KINDS } from './facets/facet.js'
import type { RankedFile } from './rank-files.js'
import { mergeReasons, type Reason, softmax } from './reasons.js'
import type { Search } from './search.js'
import { SPAN_SIGNALS, SpanSheet } from './signals/spans.js'
import { SPAN_WEIGHTS } from './weights.js'

export interface RankedSpan extends Span {
  /** Its place among the file's spans. */
  place: number
  score: number
  /** How likely the task is to need it, given that it needs the file. */
  chance: number
  reasons(): Reason[]
}

/** A file with its spans, in the order of their lines. */
export interface RankedLines {
  file: RankedFile
  lines: Lines
  spans: RankedSpan[]
  best: RankedSpan
}

/** Scores a file's spans against each other. Undefined for a file without lines to show. */
export function rankSpans(
  file: RankedFile,
  searches: readonly Search[],
  outline?: Definition[],
): RankedLines | undefined {
  const { survey } = searches[0] as Search
  const facts = survey.graph.facts(file.path)
  const spans = outline ? spansOf(facts.lines(), outline) : facts.spans()
  if (spans.length === 0) return undefined
  const counts = outline ? survey.countSpans(file.path, spans) : survey.spanCounts(file.path)
  const verdicts = searches.map((search) => judge(new SpanSheet(search, file, spans, counts)))
  const ranked = spans.map((span, at) => ({
    ...span,
    place: at,
    score: sum(verdicts, ({ scores }) => scores[at] as number) / verdicts.length,
    chance: sum(verdicts, ({ chances }) => chances[at] as number) / verdicts.length,
    reasons: () => mergeReasons(verdicts.map((verdict) => verdict.reasons(at))),
  }))
  return { file, lines: facts.lines(), spans: ranked, best: bestSpan(ranked) as RankedSpan }
}

export const bestSpan = (spans: readonly RankedSpan[]): RankedSpan | undefined =>
  spans.reduce<RankedSpan | undefined>((best, span) => (best && best.score >= span.score ? best : span), undefined)

function judge(sheet: SpanSheet): { scores: number[]; chances: number[]; reasons(at: number): Reason[] } {
  const kind = FACET_KINDS.indexOf(sheet.search.facet.kind)
  const columns = SPAN_SIGNALS.flatMap(([name, signal]) => {
    const weight = SPAN_WEIGHTS[name][kind] as number
    return weight === 0 ? [] : { name, signal, points: signal.read(sheet).map((value) => weight * value) }
  })
  const scores = sheet.spans.map((_, at) => sum(columns, ({ points }) => points[at] as number))
  return {
    scores,
    chances: softmax(scores),
    reasons: (at) =>
      columns.flatMap(({ name, signal, points }) =>
        points[at] ? { signal: name, points: points[at], via: signal.via?.(sheet, at) ?? '' } : [],
      ),
  }
}
