// The offers for a task that asks for words and not for logic: the comment, the help text or the section to edit.
import { type LineRange, oneLine } from '../base/lines.js'
import type { Candidate } from '../bundle/candidate.js'
import type { QueryMatch } from '../rank/query-match.js'
import { bestIndex } from '../rank/signals/signal.js'
import { asksForProse } from '../task/intent.js'
import { NEEDS } from './needs.js'
import { type OfferInput, type OfferSource, offerOf } from './source.js'

const MAX_FILES = { source: 3, doc: 2 }
const MAX_BLOCK_LINES = 40
/** A comment, a string of several words, or a line that is only words, as those of a docstring are. */
const PROSE = /^\s*(?:\/[/*]|\*|#[ !#]|--|"""|[\w`'(]+(?: [^ =;{}]+){3,}$)|["'`][^"'`]*\w \w+ \w/

export const proseToEdit: OfferSource = (input) => {
  const match = input.found.matches.find(({ query }) => asksForProse(query))
  if (!match) return []
  const found = (['source', 'doc'] as const).flatMap((role) =>
    input.files.all
      .filter((file) => file.role === role && file.lines.count > 0 && input.files.at(file.path))
      .slice(0, MAX_FILES[role])
      .flatMap((file) => bestTextIn(file, match, input) ?? []),
  )
  const best = Math.max(...found.map(({ score }) => score))
  return found.flatMap(({ score, members, ...place }) =>
    offerOf(input, { ...place, need: NEEDS.prose * (score / best) ** 4, why: 'has text about this' }, members),
  )
}

/** The section of a doc, or the run of comments and strings in code, that holds the task's names and most of its words. */
function bestTextIn({ path, role, lines }: Candidate, match: QueryMatch, { found }: OfferInput) {
  const blocks: LineRange[] = []
  for (let line = 1; role !== 'doc' && line <= lines.count; line++) {
    if (!PROSE.test(lines.text(oneLine(line)).slice(0, 300).trimEnd())) continue
    // The line on either side says what the text belongs to.
    const [last, lastLine] = [blocks.at(-1), Math.min(lines.count, line + 1)]
    if (last && last.lastLine >= line - 1 && line - last.firstLine < MAX_BLOCK_LINES) last.lastLine = lastLine
    else blocks.push({ firstLine: line > 1 && !lines.isBlank(line - 1) ? line - 1 : line, lastLine })
  }
  const ranges = role === 'doc' ? found.pieces(path) : blocks
  const isNamedIn = (range: LineRange): boolean =>
    match.query.names.some(({ text }) => lines.text(range).includes(text))
  const scores = match.coverageOf(path, ranges).map((share, at) => share + Number(isNamedIn(ranges[at] as LineRange)))
  const best = bestIndex(scores)
  const [range, score] = [ranges[best], scores[best]]
  if (!range || !score) return undefined
  const { firstLine, lastLine } = range
  const members = found.file(path).outline.filter((each) => each.firstLine < lastLine && lastLine <= each.lastLine)
  return { path, firstLine, lastLine, members: members.slice(-1), score }
}
