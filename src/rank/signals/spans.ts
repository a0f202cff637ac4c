import { addTo, lazy, memoize, sum } from '../../collections.js'
import { isTestCode } from '../../languages/definition.js'
import type { Span } from '../../languages/outline/spans.js'
import type { Role } from '../../languages/roles.js'
import { overlaps } from '../../lines.js'
import type { TermCounts } from '../../search/counting/term-counts.js'
import { PRESENCE } from '../../search/counting/term-counts.js'
import { type FacetMatch, type Part, SPAN_SHAPE } from '../../search/facet-match.js'
import { identifiersOf, squash } from '../../words.js'
import { bestIndex, NAME_SHAPE } from './signal.js'

/** One file's spans, set against one facet. */
export class SpanSheet {
  readonly #localRarity = lazy(() => this.counts.rarity())
  readonly nameCounts = lazy(() => this.match.found.countTexts(this.spans.map((span) => span.definition?.name ?? '')))

  constructor(
    readonly match: FacetMatch,
    readonly file: { path: string; role: Role },
    readonly spans: readonly Span[],
    readonly counts: TermCounts,
  ) {}

  /** A word that fills the whole file says little about where in it to look. */
  readonly weights = memoize((part: Part) =>
    this.match.weights(part).map((weight, term) => weight && weight * Math.sqrt(this.#localRarity()[term] as number)),
  )

  readonly matches = memoize((part: Part): number[] => scaled(this.counts.bm25(this.weights(part), SPAN_SHAPE)))

  /** How well each span matches by words alone. The signals that spread within a file start from it. */
  readonly heat = lazy((): number[] =>
    scaled(
      this.spans.map((_, at) =>
        sum(['title', 'words', 'phrases'] as const, (part) => this.matches(part)[at] as number),
      ),
    ).map((value) => value ** 2),
  )

  text(span: Span): string {
    return this.match.found.file(this.file.path).lines().text(span)
  }
}

export interface SpanSignal {
  /** A value from 0 to 1 for each span. */
  read(sheet: SpanSheet): number[]
  /** Only evidence has words for it. The other signals describe a span's shape, and may weigh less than 0. */
  via?(sheet: SpanSheet, at: number): string
}

function scaled(values: ArrayLike<number>): number[] {
  const best = values[bestIndex(values)] ?? 1
  return Array.from(values, (value) => value / best)
}

const matching = (part: Part): SpanSignal => ({
  read: (sheet) => sheet.matches(part),
  via: (sheet, at) => `mentions ${sheet.counts.bestWords(at, sheet.weights(part)).join(', ')}`,
})

const namedFor = (part: Part): SpanSignal => ({
  read: (sheet) => scaled(sheet.nameCounts().bm25(sheet.weights(part), NAME_SHAPE)),
  via: (sheet, at) => `is named for ${sheet.nameCounts().bestWords(at, sheet.weights(part)).join(', ')}`,
})

const each = (value: (span: Span, sheet: SpanSheet, at: number) => number | boolean): SpanSignal => ({
  read: (sheet) => sheet.spans.map((span, at) => Number(value(span, sheet, at))),
})

const saturated = (amount: number, half: number): number => amount / (amount + half)

const spelledOut = (titleOnly: boolean): SpanSignal => ({
  ...each(({ definition }, { match }) => {
    const naming = definition && match.naming(definition)
    return naming && (naming.inTitle || !titleOnly) ? saturated(naming.strength, 4) : 0
  }),
  via: ({ spans }, at) => `defines ${spans[at]?.definition?.name}`,
})

const pointersAt = ({ match, file }: SpanSheet, span: Span) =>
  match.facet.pointers.filter((pointer) => pointer.path === file.path && overlaps(pointer, span))

/** The heat of the hottest span with the same key. */
const sharedHeat =
  (keyOf: (span: Span) => unknown) =>
  (sheet: SpanSheet): number[] => {
    const hottest = new Map<unknown, number>()
    sheet.spans.forEach((span, at) => {
      hottest.set(keyOf(span), Math.max(hottest.get(keyOf(span)) ?? 0, sheet.heat()[at] as number))
    })
    return sheet.spans.map((span) => (keyOf(span) ? (hottest.get(keyOf(span)) ?? 0) : 0))
  }

/** The places of the few spans that match best. */
const hottest = (sheet: SpanSheet): number[] =>
  [...sheet.spans.keys()]
    .filter((at) => (sheet.heat()[at] as number) > 0.4)
    .sort((a, b) => (sheet.heat()[b] as number) - (sheet.heat()[a] as number))
    .slice(0, 4)

function calledByMatch(sheet: SpanSheet): number[] {
  const called = new Map<string, number>()
  for (const at of hottest(sheet)) {
    const span = sheet.spans[at] as Span
    for (const name of new Set(identifiersOf(sheet.text(span))))
      if (name !== span.definition?.name) addTo(called, name, sheet.heat()[at] as number)
  }
  return sheet.spans.map(({ definition }) => Math.min(1, called.get(definition?.name ?? '') ?? 0))
}

/** For each span, the best weight among the strings that it holds. */
function holding(sheet: SpanSheet, needles: Array<[text: string, weight: number]>): number[] {
  const whole = sheet.match.found.file(sheet.file.path).text()
  const present = needles.filter(([text]) => whole.includes(text))
  return sheet.spans.map((span) => {
    const text = present.length > 0 ? sheet.text(span) : ''
    return Math.max(
      0,
      ...present.map(([needle, weight]) => (needle !== span.definition?.name && text.includes(needle) ? weight : 0)),
    )
  })
}

const SIGNALS = {
  lines_title: matching('title'),
  lines_words: matching('words'),
  lines_title_phrases: matching('titlePhrases'),
  lines_phrases: matching('phrases'),
  lines_identifiers: matching('identifiers'),
  lines_context: matching('context'),
  lines_coverage: {
    ...matching('title'),
    read: (sheet) => [...sheet.counts.bm25(sheet.match.shares('title'), PRESENCE)],
  },
  symbol_title: namedFor('title'),
  symbol_words: namedFor('words'),
  symbol_named: spelledOut(false),
  symbol_title_named: spelledOut(true),
  owner_named: {
    ...each(
      ({ definition }, { match }) => match.terms.names.get(squash(definition?.parents.at(-1) ?? ''))?.isCode ?? false,
    ),
    via: ({ spans }, at) => `belongs to ${spans[at]?.definition?.parents.at(-1)}`,
  },
  lines_quoted: {
    read: (sheet) =>
      holding(
        sheet,
        sheet.match.quotesIn(sheet.file.path).map((quote) => [quote, Math.min(1, quote.length / 30)]),
      ),
    via: () => 'holds text that the request quotes',
  },
  lines_pointed_at: {
    ...each((span, sheet) => Math.max(0, ...pointersAt(sheet, span).map(({ strength }) => strength))),
    via: (sheet, at) => pointersAt(sheet, sheet.spans[at] as Span)[0]?.why ?? '',
  },
  next_to_match: {
    ...each((_, sheet, at) => Math.max(sheet.heat()[at - 1] ?? 0, sheet.heat()[at + 1] ?? 0)),
    via: () => 'lies next to matching lines',
  },
  in_matching_symbol: { read: sharedHeat((span) => span.definition), via: () => 'is in a definition that matches' },
  in_matching_owner: {
    read: sharedHeat((span) => span.definition?.parents.at(-1)),
    via: () => 'is in a class that matches',
  },
  called_by_match: { read: calledByMatch, via: () => 'is used by matching lines' },
  calls_matching_lines: {
    read: (sheet) =>
      holding(
        sheet,
        hottest(sheet)
          .map((at): [string, number] => [sheet.spans[at]?.definition?.name ?? '', sheet.heat()[at] as number])
          .filter(([name]) => name.length > 4),
      ),
    via: () => 'uses a definition that matches',
  },
  span_length: each(({ firstLine, lastLine }) => Math.min(1, Math.log(lastLine - firstLine + 2) / Math.log(45))),
  span_opens_file: each((span, _, at) => at === 0 && !span.definition),
  span_ends_file: each((_, { spans }, at) => at === spans.length - 1),
  span_outside_symbols: each((span) => !span.definition),
  span_is_function: each(({ definition }) => definition?.kind === 'function'),
  span_is_class_body: each(({ definition }) => definition?.kind === 'container'),
  span_is_constructor: each(({ definition }) =>
    /^(__init__|__new__|__construct|constructor|initialize|init|new)$/.test(definition?.name ?? ''),
  ),
  span_is_inline_test: each(({ definition }, { file }) => file.role === 'source' && isTestCode(definition)),
  span_is_comment: each((span, sheet) => commentShare(sheet.text(span))),
} satisfies Record<string, SpanSignal>

/** Roughly how much of a text is comment or prose: the lines that start like a comment, or hold no code marks. */
function commentShare(text: string): number {
  const lines = text.split('\n').filter((line) => line.trim() !== '')
  return (
    lines.filter((line) => /^\s*(\/\/|\/?\*|#\s|>>>)/.test(line) || !/[=(){};]|return/.test(line)).length /
    (lines.length || 1)
  )
}

export type SpanSignalName = keyof typeof SIGNALS

/** Every signal that scores a span against the other spans of its file. */
export const SPAN_SIGNALS = Object.entries(SIGNALS) as Array<[SpanSignalName, SpanSignal]>
