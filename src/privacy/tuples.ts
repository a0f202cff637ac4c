// Finds secrets in rows that are written as tuples, under a list of names: SQL's `INSERT`, nested lists, test cases.
import type { Rule } from './rules.js'
import { execAt, isAt, matchAt, matchesOf, type Offsets } from './spans.js'
import { type Columns, columnsOf, secretsIn, tabbedRows } from './tables.js'

const GAP = String.raw`(?:\s|--[^\n]{0,200}\n){0,80}`
const TABLE = String.raw`([^\s(]{1,120})\s{0,8}`
const CREATE = new RegExp(String.raw`create table (?:if not exists )?${TABLE}(?=\()`, 'gi')
/** The table, its columns if they are given, and whether the rows are lines of text. */
const INSERT = new RegExp(
  String.raw`(?:into|insert|copy)\s{1,8}${TABLE}(?:\(([^()]{1,2000})\))?${GAP}(?:values?${GAP}(?=\()|select(?= )|(from stdin;)\r?\n)`,
  'gi',
)
const NAMES =
  /\[\s{0,80}\[((?:\s?["'][\w ]{1,40}["'],?){2,40})\],\s{0,80}(?=\[)|parametrize\(\s{0,80}([^[\n]{1,200}),\s{0,80}\[\s{0,80}(?=\()/g
const CELL =
  /(?:'(?:[^'\\]|\\.){0,4000}'|"(?:[^"\\]|\\.){0,4000}"|\((?:[^()]|\([^()]{0,200}\)){0,400}\)|\[\w{1,64}\]|[^,;()[\]'"]){0,4000}/y
/** Between two rows, or between a statement and the values of its placeholders. */
const NEXT_ROW = new RegExp(String.raw`[)\]](?:;?["'\x60]{1,3})?\s{0,80},${GAP}\[?(?=[([])`, 'y')
const LITERAL = /(["'])(?:(?!\1)[^\\]|\\.|'')*\1/

export const TUPLE_RULES: Rule[] = [
  { hint: /(?:into|insert|copy)\s/i, find: findInSql },
  { hint: /\[\s{0,80}\[\s?["']|parametrize\(/, find: findInLists },
]

function findInSql(text: string): Offsets[] {
  const spans: Offsets[] = []
  const unquoted = (name = ''): string => name.replace(/\W/g, '').toLowerCase()
  // A dump names its columns only where it creates the table.
  const created = new Map<string, Columns>()
  for (const match of matchesOf(text, CREATE)) {
    const cells = cellsAt(text, CREATE.lastIndex)
    created.set(unquoted(match[1]), columnsOf(cells.map((cell) => /\w+/.exec(text.slice(...cell))?.[0] ?? '')))
    CREATE.lastIndex = cells.at(-1)?.[1] ?? CREATE.lastIndex
  }
  for (const [, table, names, isText] of matchesOf(text, INSERT)) {
    const columns = names ? listedColumns(names) : (created.get(unquoted(table)) ?? [])
    INSERT.lastIndex = (isText ? tabbedRows : readTuples)(text, INSERT.lastIndex, columns, spans)
  }
  return spans
}

function findInLists(text: string): Offsets[] {
  const spans: Offsets[] = []
  for (const [, heading, parameters = ''] of matchesOf(text, NAMES))
    NAMES.lastIndex = readTuples(text, NAMES.lastIndex, listedColumns(heading ?? parameters), spans)
  return spans
}

const listedColumns = (names: string): Columns =>
  columnsOf(names.split(',').map((name) => name.replace(/[^\w ]/g, '').trim()))

/** Adds the secrets of the rows from an opening bracket on to `spans`, and gives the offset after them. */
function readTuples(text: string, from: number, columns: Columns, spans: Offsets[]): number {
  if (!columns.some(Boolean)) return from
  for (let at = from; ; at = NEXT_ROW.lastIndex) {
    const cells = cellsAt(text, at)
    const literals = cells.map((cell) => literalIn(text, cell))
    spans.push(...secretsIn(text, columns, literals))
    const end = cells.at(-1)?.[1] ?? at
    if (!isAt(text, end, NEXT_ROW)) return end
  }
}

/** The names before this one, in an assignment to several. */
const EARLIER_TARGETS =
  /(?<=(?:^|[\n;])[ \t]{0,80}(?:(?:const|let|va[rl]|my|local) )?(?:list)?[([]?((?:[\w$@.]{1,64}, ?){0,8})[$@]?)/y
const LATER_TARGETS = /[\w.]{1,64}((?:, ?[\w$@.]{1,64}){0,8})[)\]]? ?:?= ?(?:[([]\s{0,80})?/y

/** For a name in `user, password = "ann", "…"`, the offset of its own value. */
export function assignedValueOf(text: string, name: number): number | undefined {
  const later = execAt(text, name, LATER_TARGETS)
  const earlier = later ? execAt(text, name, EARLIER_TARGETS)?.[1] : undefined
  if (!later || earlier === undefined) return undefined
  const place = earlier.split(',').length - 1
  const count = place + (later[1] ?? '').split(',').length
  const from = name + later[0].length - 1
  const rest = text.slice(from, from + 2000)
  const cells = count > 1 ? cellsAt(rest, 0) : []
  // The arguments of a call look the same, but for the keywords of the later ones.
  if (cells.length < count || /^\s*\w+ ?=/.test(rest.slice(cells[1]?.[0]))) return undefined
  return from + (cells[place] as Offsets)[0]
}

function cellsAt(text: string, bracket: number): Offsets[] {
  const cells: Offsets[] = []
  for (let at = bracket; cells.length === 0 || text[at] === ','; ) {
    const start = at + 1
    at = start + matchAt(text, start, CELL).length
    cells.push([start, at])
  }
  return cells
}

/** Only a literal is a value here, also inside a call such as `crypt('…')`. */
function literalIn(text: string, [start, end]: Offsets): Offsets {
  const literal = LITERAL.exec(text.slice(start, end))
  return literal ? [start + literal.index, start + literal.index + literal[0].length] : [end, end]
}
