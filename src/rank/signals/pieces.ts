import { addTo, sum } from '../../base/collections.js'
import { overlaps } from '../../base/lines.js'
import { identifiersOf, squash } from '../../base/words.js'
import { isNamed, isTestCode } from '../../languages/definition.js'
import { lengthOf, type Piece } from '../../languages/outline/pieces.js'
import { PRESENCE } from '../../search/term-counts.js'
import { originOf } from '../../task/query.js'
import type { Part } from '../query-match.js'
import { PIECE_TIES } from './piece-ties.js'
import { type PieceSheet, type PieceSignal, saturated } from './sheet.js'
import { bestIndex, NAME_SHAPE } from './signal.js'

const matching = (part: Part): PieceSignal => ({
  read: (sheet) => sheet.matches(part),
  via: (sheet, at) => sheet.counts.describe('mentions', at, sheet.weights(part)),
})

const covering = (part: Part): PieceSignal => ({
  ...matching(part),
  read: (sheet) => [...sheet.counts.bm25(sheet.match.shares(part), PRESENCE)],
})

const namedFor = (part: Part): PieceSignal => ({
  read: (sheet) => sheet.scaled(sheet.nameCounts().bm25(sheet.weights(part), NAME_SHAPE)),
  via: (sheet, at) => sheet.nameCounts().describe('is named for', at, sheet.weights(part)),
})

const each = (value: (piece: Piece, sheet: PieceSheet, at: number) => number | boolean): PieceSignal => ({
  read: (sheet) => sheet.pieces.map((piece, at) => Number(value(piece, sheet, at))),
})

function namingOf({ members }: Piece, { match }: PieceSheet, titleOnly: boolean): number[] {
  return members
    .map((member) => match.naming(member))
    .map(({ inTitle, strength }) => (inTitle || !titleOnly ? saturated(strength, 4) : 0))
}

const spelledOut = (titleOnly: boolean): PieceSignal => ({
  ...each((piece, sheet) => Math.max(0, ...namingOf(piece, sheet, titleOnly))),
  via: (sheet, at) => {
    const piece = sheet.pieces[at] as Piece
    return `defines ${piece.members[bestIndex(namingOf(piece, sheet, titleOnly))]?.name}`
  },
})

const pointersAt = ({ match, file }: PieceSheet, piece: Piece) =>
  match.query.pointers.filter((pointer) => pointer.path === file.path && overlaps(pointer, piece))

/** The heat of the hottest part of each piece's definition. */
function heatOfDefinition({ pieces, heat }: PieceSheet): number[] {
  const hottest = new Map<unknown, number>()
  pieces.forEach(({ definition }, at) => {
    if (definition) hottest.set(definition, Math.max(hottest.get(definition) ?? 0, heat()[at] as number))
  })
  return pieces.map(({ definition }) => hottest.get(definition) ?? 0)
}

/** The few pieces with the most of something, each with its amount. */
const leading = ({ pieces }: PieceSheet, amounts: number[], least: number): Array<[Piece, number]> =>
  pieces
    .map((piece, at): [Piece, number] => [piece, amounts[at] as number])
    .filter(([{ shape }, amount]) => amount > least && shape !== 'header')
    .sort((a, b) => b[1] - a[1])
    .slice(0, 4)

const hottest = (sheet: PieceSheet): Array<[Piece, number]> => leading(sheet, sheet.heat(), 0.4)

function usedBy(sheet: PieceSheet, users: Array<[Piece, number]>): number[] {
  const used = new Map<string, number>()
  for (const [piece, amount] of users) {
    for (const name of new Set(identifiersOf(sheet.text(piece))))
      if (name !== piece.definition?.name) addTo(used, name, amount)
  }
  return sheet.pieces.map(({ members }) => Math.min(1, Math.max(0, ...members.map(({ name }) => used.get(name) ?? 0))))
}

/** For each piece, the best weight among the strings that it holds. */
function holding(sheet: PieceSheet, needles: Array<[text: string, weight: number]>): number[] {
  return sheet.pieces.map((piece) =>
    Math.max(
      0,
      ...needles.map(([needle, weight]) =>
        needle !== piece.definition?.name && sheet.text(piece).includes(needle) ? weight : 0,
      ),
    ),
  )
}

function belongsTo({ pieces }: PieceSheet, at: number): string {
  const { definition } = pieces[at] as Piece
  return definition && isNamed(definition) && !isTestCode(definition) ? `belongs to ${definition.parents.at(-1)}` : ''
}

const SIGNALS = {
  lines_title: matching('title'),
  lines_words: matching('words'),
  lines_title_phrases: matching('titlePhrases'),
  lines_phrases: matching('phrases'),
  lines_identifiers: matching('identifiers'),
  lines_context: matching('context'),
  lines_coverage: covering('title'),
  lines_words_coverage: covering('words'),
  lines_context_coverage: covering('context'),
  lines_context_best: { ...matching('context'), read: (sheet) => sheet.matches('context').map((heat) => heat ** 4) },
  symbol_title: namedFor('title'),
  symbol_context: namedFor('context'),
  symbol_named: spelledOut(false),
  symbol_title_named: spelledOut(true),
  owner_named: {
    ...each(
      ({ definition }, { match }) => match.terms.names.get(squash(definition?.parents.at(-1) ?? ''))?.isCode ?? false,
    ),
    via: belongsTo,
  },
  owner_title: {
    read: (sheet) =>
      sheet.scaled(
        sheet.match.found
          .countEach(sheet.pieces, ({ definition }) => definition?.parents.at(-1) ?? '')
          .bm25(sheet.match.weights('title'), NAME_SHAPE),
      ),
    via: belongsTo,
  },
  lines_quoted: {
    read: (sheet) =>
      holding(
        sheet,
        sheet.match.quotesIn(sheet.file.path).map((quote) => [quote, Math.min(1, quote.length / 30)]),
      ),
    via: ({ match }) => `holds text from ${originOf(match.query)}`,
  },
  lines_pointed_at: {
    ...each((piece, sheet) => Math.max(0, ...pointersAt(sheet, piece).map(({ strength }) => strength))),
    via: (sheet, at) => pointersAt(sheet, sheet.pieces[at] as Piece)[0]?.why ?? '',
  },
  next_to_match: {
    ...each((_, sheet, at) => Math.max(sheet.heat()[at - 1] ?? 0, sheet.heat()[at + 1] ?? 0)),
    via: () => 'lies next to matching lines',
  },
  near_match: {
    ...each((_, sheet, at) => sum([-4, -3, -2, -1, 1, 2, 3, 4], (d) => sheet.heat()[at + d] ?? 0) / 4),
    via: () => 'lies next to matching lines',
  },
  in_matching_symbol: { read: heatOfDefinition, via: () => 'is in a definition that matches' },
  called_by_match: { read: (sheet) => usedBy(sheet, hottest(sheet)), via: () => 'is named in matching lines' },
  called_by_named: {
    read: (sheet) => usedBy(sheet, leading(sheet, spelledOut(false).read(sheet), 0.3)),
    via: () => 'is named in a definition that the task names',
  },
  ...PIECE_TIES,
  piece_length: each((piece) => Math.log(1 + lengthOf(piece)) / Math.log(45)),
  piece_logic: each(
    (piece, sheet) => Math.log1p(sheet.text(piece).match(/\b(?:if|elif|else|case|match|switch)\b/g)?.length ?? 0) / 2,
  ),
  piece_ends_file: each((_, { pieces }, at) => at === pieces.length - 1),
  piece_is_first: each((_, { pieces }, at) => at === (pieces[0]?.shape === 'header' ? 1 : 0)),
  piece_outside_symbols: each((piece) => !piece.definition),
  piece_is_header: each(({ shape }) => shape === 'header'),
  piece_ends_long: each(({ shape, lastLine, definition }) => shape === 'part' && lastLine === definition?.lastLine),
  piece_is_function: each(({ definition }) => definition?.kind === 'function'),
  piece_is_private: each(({ definition }) => /^_[a-z]/.test(definition?.name ?? '')),
  piece_is_class_body: each(({ definition }) => definition?.kind === 'container'),
  piece_is_inline_test: each(({ definition }, { file }) => file.role === 'source' && isTestCode(definition)),
  piece_is_comment: each((piece, sheet) => (sheet.file.role === 'doc' ? 0 : commentShare(sheet.text(piece)))),
} satisfies Record<string, PieceSignal>

/** Roughly how much of a text is comment or prose: the lines that start like a comment, or hold no code marks. */
function commentShare(text: string): number {
  const countOf = (pattern: RegExp): number => text.match(pattern)?.length ?? 0
  return Math.max(0, 1 - countOf(CODE_LINE) / (countOf(/\S.*/g) || 1))
}

const CODE_LINE = /^[^\S\n]*(?![\s*]|\/[/*]|#\s|>>>).*?(?:[=(){};]|return)/gm

export type PieceSignalName = keyof typeof SIGNALS

/** Every signal that scores a piece against the other pieces of its file. */
export const PIECE_SIGNALS = Object.entries(SIGNALS) as Array<[PieceSignalName, PieceSignal]>
