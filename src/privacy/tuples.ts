// Finds secrets in rows that are written as tuples, under a list of names: SQL's `INSERT`, nested lists, test cases.
import { execAt, isAt, matchAt, type Offsets } from './spans.js'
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

export function findInTuples(text: string): Offsets[] {
  const spans: Offsets[] = []
  /** Reads the rows from an opening bracket on, and gives the offset after them. */
  const read = (from: number, columns: Columns): number => {
    for (let at = from; columns.some(Boolean); ) {
      const cells = cellsAt(text, at)
      for (const span of secretsIn(
        text,
        columns,
        cells.map((cell) => literalIn(text, cell)),
      ))
        spans.push(span)
      at = cells.at(-1)?.[1] ?? at
      if (!isAt(text, at, NEXT_ROW)) return at
      at = NEXT_ROW.lastIndex
    }
    return from
  }
  const listed = (names: string): Columns =>
    columnsOf(names.split(',').map((name) => name.replace(/[^\w ]/g, '').trim()))
  const unquoted = (name = ''): string => name.replace(/\W/g, '').toLowerCase()

  // A dump names its columns only where it creates the table.
  const created = new Map<string, Columns>()
  CREATE.lastIndex = 0
  for (let match = CREATE.exec(text); match; match = CREATE.exec(text)) {
    const cells = cellsAt(text, CREATE.lastIndex)
    created.set(unquoted(match[1]), columnsOf(cells.map((cell) => /\w+/.exec(text.slice(...cell))?.[0] ?? '')))
    CREATE.lastIndex = cells.at(-1)?.[1] ?? CREATE.lastIndex
  }
  INSERT.lastIndex = 0
  for (let match = INSERT.exec(text); match; match = INSERT.exec(text)) {
    const columns = match[2] ? listed(match[2]) : (created.get(unquoted(match[1])) ?? [])
    INSERT.lastIndex = match[3] ? tabbedRows(text, INSERT.lastIndex, columns, spans) : read(INSERT.lastIndex, columns)
  }
  NAMES.lastIndex = 0
  for (let match = NAMES.exec(text); match; match = NAMES.exec(text))
    NAMES.lastIndex = read(NAMES.lastIndex, listed(match[1] ?? match[2] ?? ''))
  return spans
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
