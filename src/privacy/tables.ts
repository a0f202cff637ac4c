// Finds the cells under a heading that names a secret: in Markdown, CSV, HTML, a program's output or tuples.

import { lazy } from '../base/collections.js'
import { atMostWeak, HINT, type Strength, strengthOf } from './names.js'
import type { Rule } from './rules.js'
import { execAt, isAt, matchAt, matchesOf, type Offsets } from './spans.js'
import { isSecretValue } from './values.js'

const LONGEST_HEADING = 1000
/** A name that fills the end of a cell. */
const HEADING = new RegExp(
  `(?:${HINT.source})[\\w ()-]{0,24}["'\`*\\]]{0,3}(?:[ ]{0,40}(?:[|│,;\\t)\\r\\n]|</t[hd]>)|  )`,
  'gi',
)
const LABEL = lazy(() => /^[\p{L}#_][\p{L}\d_ ./()#-]{0,40}$/u)
/** The line between a heading and its rows, or between two rows. */
const RULE = /^[\s|+:=─┼├┤-]*[=─-][\s|+:=─┼├┤-]*$/
/** A line under a row or a heading is a row. */
const UNDER_ROW = /(?<=\|[^\n|]{0,400}[^\s|:=+-][^\n|]{0,400}[ |]{0,80}\r?\n(?:[ |:=+-]{1,1000}\r?\n)?)/y
const quotedOr = (bare: string): RegExp => new RegExp(`(?: *"(?:[^"]|"")*" *|${bare})`, 'y')
const LINE = /[^\n]*/y
/** A quoted cell of CSV may hold line breaks. */
const RECORD = /(?:(?<![^,;\n])"(?:[^"]|""){0,4000}"|[^\n])*/y
/** Each kind of line: what parts its cells, and one cell. */
const LAYOUTS = {
  pipes: { joint: /[|│]/y, cell: /(?:\\\||[^|│])*/y },
  tabs: { joint: /\t/y, cell: /[^\t]*/y },
  commas: { joint: /,/y, cell: quotedOr('[^,]*') },
  semicolons: { joint: /;/y, cell: quotedOr('[^;]*') },
  aligned: { joint: / {2,}/y, cell: / *(?:\S| (?! ))*/y },
  pairs: { joint: /[: ]/y, cell: /[^: ]*/y },
}
type Layout = (typeof LAYOUTS)['pipes']
const HTML_CELL = /<t[hd]\b[^>]{0,200}>(?:\s|<\w[^>]{0,200}>){0,40}([^<]*)/gi

/** A place is empty where the column holds no secrets. */
type Columns = Array<{ name: string; strength: Strength } | undefined>
/** The secrets of a table are added to its `spans`. */
type Table = { text: string; columns: Columns; spans: Offsets[] }

function findInTables(text: string, path = ''): Offsets[] {
  const spans = findInHtml(text)
  const isData = /\.[ct]sv$/i.test(path)
  for (const match of matchesOf(text, HEADING)) {
    const lead = text.slice(Math.max(0, match.index - LONGEST_HEADING), match.index)
    const start = match.index - lead.length + Math.max(lead.lastIndexOf('\n'), lead.lastIndexOf('\r')) + 1
    const line = matchAt(text, start, /[^\r\n]*/y)
    HEADING.lastIndex = start + line.length
    if (line.length > LONGEST_HEADING || !/[|│]|^[^={]*$/.test(line)) continue
    const next = start + line.length + matchAt(text, start + line.length, /(?:\r?\n){1,2}/y).length
    for (const layout of Object.values(LAYOUTS)) {
      if (layout === LAYOUTS.pairs && !/^(?:user|login|e?mail)\w*[: ]\w+$/i.test(line)) continue
      const cells = cellsOf(line, start, layout)
      if (cells.length < 2 && !(isData && layout === LAYOUTS.aligned)) continue
      const names = cells.map((cell) => text.slice(...valueIn(text, cell)))
      const isPiped = layout === LAYOUTS.pipes
      // A row may be its own heading, as in `| Password | … |`, but it may as well describe an option.
      if (isPiped || isData) spans.push(...secretsIn(text, [undefined, ...columnsOf(names, true)], cells))
      const labels =
        isPiped || isData || layout === LAYOUTS.tabs ? names.filter(Boolean) : names.slice(Number(names[0] === ''))
      if (labels.length < (isData || line.startsWith('|') ? 1 : 2) || !labels.every((name) => LABEL().test(name)))
        continue
      // Lists and aligned declarations in code look like these.
      const mayBeCode = !isPiped && !isData && (layout === LAYOUTS.aligned || /^[ \t]|[,;] /.test(line))
      const columns = columnsOf(names, mayBeCode)
      const isRow = isPiped
        ? isAt(text, start, UNDER_ROW)
        : isData && isAt(text, start, /(?<=\n.{0,1000}[,;\t].{0,1000}\r?\n)/y)
      const mayBeRagged = isData || !(mayBeCode || layout === LAYOUTS.pairs)
      if (!isRow && columns.some(Boolean))
        HEADING.lastIndex = readRows({ text, spans, columns }, next, layout, mayBeRagged)
      break
    }
  }
  return spans
}

/** Reads the rows from `from` on, and gives the offset after the table. */
function readRows({ text, spans, columns }: Table, from: number, layout: Layout, mayBeRagged = false): number {
  for (let at = from; at < text.length; ) {
    const line = matchAt(text, at, layout === LAYOUTS.commas || layout === LAYOUTS.semicolons ? RECORD : LINE)
    if (!RULE.test(line)) {
      const cells = cellsOf(line.replace(/\r$/, ''), at, layout)
      if (cells.length !== columns.length && !(mayBeRagged && cells.length > 1)) return at
      spans.push(...secretsIn(text, columns, cells))
    }
    at += line.length + 1
  }
  return text.length
}

function findInHtml(text: string): Offsets[] {
  let offset = 0
  let columns: Columns = []
  return (/<\/t[hd]>/i.test(text) ? text.split(/(?=<tr\b|<\/table)/i) : []).flatMap((row) => {
    const cells = Array.from(row.matchAll(HTML_CELL), ({ 0: all, 1: value = '', index }): Offsets => {
      const end = offset + index + all.length
      return [end - value.length, end]
    })
    offset += row.length
    if (cells.length > 0 && !/<th\b/i.test(row)) return secretsIn(text, columns, cells)
    columns = columnsOf(cells.map((cell) => text.slice(...cell).trim()))
    return []
  })
}

/** The secrets of one row. A cell is given with the quotes and padding around its value. */
const secretsIn = (text: string, columns: Columns, cells: Offsets[]): Offsets[] =>
  cells.flatMap((cell, at): Offsets[] => {
    const column = columns[at]
    if (!column) return []
    const [start, end] = valueIn(text, cell)
    const value = text.slice(start, end)
    // Without quotes, several words describe a value, and a name in capitals says where it is kept.
    const describes = !/["']/.test(text.charAt(end)) && /\s|^[A-Z]+(?:_[A-Z\d]+)+$|^[nN]\/[aA]$|^[\w.]*[({]/.test(value)
    return !describes && isSecretValue(value, { ...column, bare: 'none' }) ? [[start, end]] : []
  })

function columnsOf(names: string[], isDoubtful = false): Columns {
  return names.map((name) => {
    const strength = HINT.test(name) && LABEL().test(name) ? strengthOf(name) : undefined
    // A column headed "Pass" mostly holds verdicts, and one headed "Secret" the names of secrets.
    const isWeak = isDoubtful || /^(?:pass|secrets?)$/i.test(name) || name.split(' ').length > 3
    return strength && { name, strength: isWeak ? atMostWeak(strength) : strength }
  })
}

function cellsOf(line: string, offset: number, { joint, cell }: Layout): Offsets[] {
  const cells: Offsets[] = []
  for (let at = 0; ; ) {
    const end = at + matchAt(line, at, cell).length
    cells.push([offset + at, offset + end])
    at = end + matchAt(line, end, joint).length
    if (at === end) return cells
  }
}

/** A cell without its padding, quotes, emphasis and a remark in brackets. */
function valueIn(text: string, [start, end]: Offsets): Offsets {
  const cell = text.slice(start, end)
  const trimmed = cell.trim().replace(/(?<=^\S+) \([\w ]+\)$/, '')
  const mark = /^(?:["'`]|\*\*|<code>)/.exec(trimmed)?.[0] ?? ''
  const closer = mark.replace('<', '</')
  const isWrapped = trimmed.length > mark.length && trimmed.endsWith(closer)
  const from = start + cell.length - cell.trimStart().length
  return isWrapped ? [from + mark.length, from + trimmed.length - closer.length] : [from, from + trimmed.length]
}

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

/** Rows are also written as tuples under a list of names: in SQL's `INSERT`, in nested lists and in test cases. */
export const TABLE_RULES: Rule[] = [
  { hint: HINT, find: findInTables },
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
    INSERT.lastIndex = isText
      ? readRows({ text, columns, spans }, INSERT.lastIndex, LAYOUTS.tabs)
      : readTuples({ text, columns, spans }, INSERT.lastIndex)
  }
  return spans
}

function findInLists(text: string): Offsets[] {
  const spans: Offsets[] = []
  for (const [, heading, parameters = ''] of matchesOf(text, NAMES))
    NAMES.lastIndex = readTuples({ text, columns: listedColumns(heading ?? parameters), spans }, NAMES.lastIndex)
  return spans
}

const listedColumns = (names: string): Columns =>
  columnsOf(names.split(',').map((name) => name.replace(/[^\w ]/g, '').trim()))

/** Reads the rows from an opening bracket on, and gives the offset after them. */
function readTuples({ text, columns, spans }: Table, from: number): number {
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
