// What ties a piece to the task beside the task's words: the caller's patterns, past commits and other likely lines.
import { addTo, unique } from '../../base/collections.js'
import type { Piece } from '../../languages/outline/pieces.js'
import type { Hits } from '../../search/grep.js'
import type { Commit } from '../../workspace/git/history.js'
import { describeCommit } from './history.js'
import { rarityOf } from './patterns.js'
import { type PieceSheet, type PieceSignal, saturated } from './sheet.js'
import { bestIndex } from './signal.js'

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

/** `count` of a pattern's matches lie in the piece, and `pieces` of the file's pieces hold one. */
const matched = (amountOf: (rarity: number, count: number, pieces: number) => number, step = [0]): PieceSignal =>
  fromFindings((sheet) =>
    sheet.match.found.scan.hits.flatMap((hits: Hits) => {
      const counts = new Map<number, number>()
      for (const at of sheet.placesOf(hits.lines.get(sheet.file.path) ?? [])) addTo(counts, at, 1)
      const rarity = counts.size > 0 ? rarityOf(hits, sheet.match.found) / USUAL_RARITY : 0
      const via = step[0] === 0 ? `matches ${hits.pattern}` : `lies next to a match of ${hits.pattern}`
      return [...counts].flatMap(([at, count]) =>
        step.flatMap((by): Finding[] =>
          sheet.pieces[at + by] ? [[at + by, amountOf(rarity, count, counts.size), via]] : [],
        ),
      )
    }),
  )

/** That of a pattern which one file in 150 matches. */
const USUAL_RARITY = 5

/** `nth` counts the file's own commits from the latest. A commit that wrote all over the file says little about one piece. */
const edited = (amountOf: (age: number, nth: number, sheet: PieceSheet) => number): PieceSignal =>
  fromFindings((sheet) =>
    sheet.around.edits.flatMap(({ age, lines }) => {
      const { history } = sheet.match.found
      const places = unique(sheet.placesOf(lines))
      const amount = amountOf(age, history.agesOf(sheet.file.path).indexOf(age), sheet) / places.length ** 0.3
      const via = `changed in ${describeCommit(history.commits[age] as Commit)}`
      return places.map((at): Finding => [at, amount, via])
    }),
  )

/** A name as short as `run` or `new` turns up anywhere. */
const isDistinct = (name: string | undefined): name is string => name !== undefined && name.length > 4

/** The pieces that spell a name without being its definition. They share `amount`. */
function spelling(sheet: PieceSheet, name: string | undefined, amount: number, home: string): Finding[] {
  if (!isDistinct(name) || !sheet.match.found.file(sheet.file.path).text.includes(name)) return []
  const places = sheet.pieces.flatMap(({ definition, shape }, at) =>
    shape !== 'header' && definition?.name !== name && sheet.identifiers()[at]?.has(name) ? at : [],
  )
  return places.map((at) => [at, amount / Math.sqrt(places.length), `spells ${name}${home}`])
}

const otherLeads = ({ around, file }: PieceSheet) => around.leads.filter(({ path }) => path !== file.path)

export const PIECE_TIES = {
  pattern_matched: matched((rarity) => 0.5 * rarity),
  pattern_repeated: matched((rarity, count) => 0.5 * rarity * Math.log(count)),
  pattern_singles_out: matched((_, __, pieces) => 1 / pieces),
  pattern_near: matched((_, __, pieces) => 0.5 / pieces, [-1, 1]),
  lines_just_changed: edited((age) => 2 / (2 + age)),
  lines_recently_changed: edited((age) => 20 / (20 + age)),
  lines_changed_last: edited((_, nth) => 1 / (1 + nth) ** 2),
  lines_often_changed: edited(() => 0.5),
  lines_of_similar_commit: edited((age, _, { match }) => match.commitLikeness()[age] as number),
  lines_changed_with_given: edited((age, nth, { match: { query, found } }) =>
    query.anchors.some((path) => found.history.agesOf(path).includes(age)) ? (1 + nth) ** -0.5 : 0,
  ),
  spells_lead: fromFindings((sheet) =>
    otherLeads(sheet).flatMap(({ name, probability, path }) =>
      spelling(sheet, name, probability, `, which ${path} defines`),
    ),
  ),
  spelled_by_lead: fromFindings((sheet) =>
    otherLeads(sheet).flatMap(({ identifiers, probability, path }) =>
      sheet.pieces.flatMap(({ members }, at): Finding[] =>
        members.some(({ name }) => isDistinct(name) && identifiers.has(name))
          ? [[at, probability, `is named in ${path}`]]
          : [],
      ),
    ),
  ),
  spells_match: fromFindings((sheet) => {
    const hottest: Piece | undefined = sheet.pieces[bestIndex(sheet.heat())]
    return spelling(sheet, hottest?.definition?.name, 1, '')
  }),
} satisfies Record<string, PieceSignal>
