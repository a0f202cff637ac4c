import { addTo, memoize } from '../../base/collections.js'
import { overlaps } from '../../base/lines.js'
import { identifiersOf } from '../../base/words.js'
import { isNamed, isTestCode } from '../../languages/definition.js'
import { lengthOf, type Piece } from '../../languages/outline/pieces.js'
import { roleOf } from '../../languages/roles.js'
import { PRESENCE } from '../../search/term-counts.js'
import { originOf } from '../../task/query.js'
import type { Commit } from '../../workspace/git/history.js'
import type { Part } from '../query-match.js'
import { describeCommit } from './history.js'
import type { PieceSheet, PieceSignal } from './sheet.js'
import { bestIndex, bestIndices, NAME_SHAPE, NAME_SHARES_WORDS, SHARES_WORDS, saturated } from './signal.js'
import { rarityOf } from './text.js'

const matching = (part: Part): PieceSignal => ({
  read: (sheet) => sheet.matches(part),
  via: (sheet, at) => sheet.counts.describe(SHARES_WORDS, at, sheet.weights(part)),
})

const namedFor = (part: Part): PieceSignal => ({
  read: (sheet) => sheet.scaled(sheet.nameCounts().bm25(sheet.weights(part), NAME_SHAPE)),
  via: (sheet, at) => sheet.nameCounts().describe(NAME_SHARES_WORDS, at, sheet.weights(part)),
})

const each = (value: (piece: Piece, sheet: PieceSheet, at: number) => number | boolean): PieceSignal => ({
  read: (sheet) => sheet.pieces.map((piece, at) => Number(value(piece, sheet, at))),
})

/** A signal that follows from the text of each piece alone, which a server therefore works out once. */
function ofText(value: (text: string, path: string) => number): PieceSignal {
  const known = new WeakMap<readonly Piece[], number[]>()
  return {
    read: ({ pieces, text, file }) =>
      memoize(() => pieces.map((piece) => value(text(piece), file.path)), known)(pieces),
  }
}

const namingOf = ({ members }: Piece, { match }: PieceSheet): number[] =>
  members.map((member) => saturated(match.naming(member).strength, 4))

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

/** How much the few best-matching pieces use what each piece defines. */
function usedByHottest(sheet: PieceSheet): number[] {
  const heat = sheet.heat().map((amount, at) => (amount > 0.4 && sheet.pieces[at]?.shape !== 'header' ? amount : 0))
  const used = new Map<string, number>()
  for (const at of bestIndices(heat, 4)) {
    const piece = sheet.pieces[at] as Piece
    for (const name of new Set(identifiersOf(sheet.text(piece))))
      if (name !== piece.definition?.name) addTo(used, name, heat[at] as number)
  }
  return sheet.pieces.map(({ members }) => Math.min(1, Math.max(0, ...members.map(({ name }) => used.get(name) ?? 0))))
}

/** How long the longest of the request's quotes is that a piece holds, up to 1. */
function quotedIn(piece: Piece, { match, file, text }: PieceSheet): number {
  const held = match
    .quotesIn(file.path)
    .filter((quote) => quote !== piece.definition?.name && text(piece).includes(quote))
  return Math.max(0, ...held.map((quote) => Math.min(1, quote.length / 30)))
}

function belongsTo({ pieces }: PieceSheet, at: number): string {
  const { definition } = pieces[at] as Piece
  return definition && isNamed(definition) && !isTestCode(definition) ? `belongs to ${definition.parents.at(-1)}` : ''
}

/** One finding: the piece's place, how much it counts, and the fact. */
type Finding = [at: number, amount: number, via: string]

/** A signal that adds up findings, and explains a piece by its strongest. */
function fromFindings(find: (sheet: PieceSheet) => Finding[]): PieceSignal {
  return {
    read(sheet) {
      const totals = sheet.pieces.map(() => 0)
      for (const [at, amount] of find(sheet)) (totals[at] as number) += amount
      return totals.map((total) => 2 * saturated(total, 1))
    },
    via(sheet, at) {
      const own = find(sheet).filter(([place]) => place === at)
      return own[bestIndex(own.map(([, amount]) => amount))]?.[2] ?? ''
    },
  }
}

/** The rarity of a pattern which one file in 150 matches. */
const USUAL_RARITY = 5

/** `pieces` of the file's pieces hold a match of the pattern. */
const matched = (amountOf: (rarity: number, pieces: number) => number): PieceSignal =>
  fromFindings(({ match: { found }, file, placesOf }) =>
    found.scan.hits.flatMap((hits) => {
      const places = placesOf(hits.lines.get(file.path) ?? [])
      const amount = places.length > 0 ? amountOf(rarityOf(hits, found) / USUAL_RARITY, places.length) : 0
      return places.map((at): Finding => [at, amount, `matches ${hits.pattern}`])
    }),
  )

/** A commit that wrote all over the file says little about one piece. */
const edited = (amountOf: (age: number, sheet: PieceSheet) => number): PieceSignal =>
  fromFindings((sheet) =>
    sheet.around.edits.flatMap(({ age, lines }) => {
      const places = sheet.placesOf(lines)
      const via = `was changed in commit ${describeCommit(sheet.match.found.history.commits[age] as Commit)}`
      return places.map((at): Finding => [at, amountOf(age, sheet) / places.length ** 0.3, via])
    }),
  )

/** The pieces that contain the name of another likely file's best match. A short name such as `run` turns up anywhere. */
const usingLeads = ({ around, file, match, pieces, text }: PieceSheet): Finding[] =>
  around.leads.flatMap(({ name, probability, path }) => {
    if (path === file.path || name.length <= 4 || !match.found.file(file.path).text.includes(name)) return []
    const isUser = (piece: Piece): boolean =>
      piece.shape !== 'header' &&
      piece.definition?.name !== name &&
      text(piece).includes(name) &&
      identifiersOf(text(piece)).includes(name)
    const places = pieces.flatMap((piece, at) => (isUser(piece) ? at : []))
    return places.map(
      (at): Finding => [at, probability / Math.sqrt(places.length), `contains ${name}, which ${path} defines`],
    )
  })

const SIGNALS = {
  lines_title: matching('title'),
  lines_words: matching('words'),
  lines_identifiers: matching('identifiers'),
  lines_context: matching('context'),
  lines_words_coverage: {
    ...matching('words'),
    read: (sheet) => [...sheet.counts.bm25(sheet.match.shares('words'), PRESENCE)],
  },
  symbol_title: namedFor('title'),
  symbol_context: namedFor('context'),
  symbol_named: {
    ...each((piece, sheet) => Math.max(0, ...namingOf(piece, sheet))),
    via: (sheet, at) => {
      const piece = sheet.pieces[at] as Piece
      return `defines ${piece.members[bestIndex(namingOf(piece, sheet))]?.name}`
    },
  },
  owner_title: {
    read: (sheet) => {
      const owners = sheet.match.found.countEach(sheet.pieces, ({ definition }) => definition?.parents.at(-1) ?? '')
      return sheet.scaled(owners.bm25(sheet.match.weights('title'), NAME_SHAPE))
    },
    via: belongsTo,
  },
  lines_quoted: { ...each(quotedIn), via: ({ match }) => `contains text from ${originOf(match.query)}` },
  lines_pointed_at: {
    ...each((piece, sheet) => Math.max(0, ...pointersAt(sheet, piece).map(({ strength }) => strength))),
    via: (sheet, at) => pointersAt(sheet, sheet.pieces[at] as Piece)[0]?.why ?? '',
  },
  next_to_match: {
    ...each((_, sheet, at) => Math.max(sheet.heat()[at - 1] ?? 0, sheet.heat()[at + 1] ?? 0)),
    via: () => 'is next to lines that match the task',
  },
  in_matching_symbol: { read: heatOfDefinition, via: () => 'is in a definition that matches the task' },
  called_by_match: { read: usedByHottest, via: () => 'is used by lines that match the task' },
  pattern_matched: matched((rarity) => 0.5 * rarity),
  pattern_singles_out: matched((_, pieces) => 1 / pieces),
  lines_just_changed: edited((age) => 2 / (2 + age)),
  lines_recently_changed: edited((age) => 20 / (20 + age)),
  lines_of_similar_commit: edited((age, { match }) => match.commitLikeness()[age] as number),
  uses_lead: fromFindings(usingLeads),
  piece_length: each((piece) => Math.log(1 + lengthOf(piece)) / Math.log(45)),
  piece_logic: ofText((text) => Math.log1p(text.match(/\b(?:if|elif|else|case|match|switch)\b/g)?.length ?? 0) / 2),
  piece_ends_file: each((_, { pieces }, at) => at === pieces.length - 1),
  piece_is_header: each(({ shape }) => shape === 'header'),
  piece_is_function: each(({ definition }) => definition?.kind === 'function'),
  piece_is_class_body: each(({ definition }) => definition?.kind === 'container'),
  piece_is_comment: ofText((text, path) => (roleOf(path) === 'doc' ? 0 : commentShare(text))),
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
