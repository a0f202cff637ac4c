// Finds the cells under a heading that names a secret: in Markdown, CSV, SQL, HTML, a program's output or nested lists.
import { atMostWeak, HINT, type Strength, strengthOf } from './names.js'
import { isAt, matchAt, type Offsets } from './spans.js'
import { isSecretValue } from './values.js'

const LONGEST_HEADING = 1000
/** A name that fills the end of a cell. */
const HEADING = new RegExp(
  `(?:${HINT.source})[\\w ()-]{0,24}["'\`*\\]]{0,3}(?:[ ]{0,40}(?:[|│,;\\t)\\r\\n]|</t[hd]>)|  )`,
  'gi',
)
const LABEL = /^[\p{L}#_][\p{L}\d_ ./()#-]{0,40}$/u
/** The line between a heading and its rows, or between two rows. */
const RULE = /^[\s|+:=─┼├┤-]*[=─-][\s|+:=─┼├┤-]*$/
/** A line under a row or a heading is a row. */
const UNDER_ROW = /(?<=\|[^\n|]{0,400}[^\s|:=+-][^\n|]{0,400}[ |]{0,80}\r?\n(?:[ |:=+-]{1,1000}\r?\n)?)/y
const quotedOr = (bare: string): RegExp => new RegExp(`(?: *"(?:[^"]|"")*" *|${bare})`, 'y')
/** Each kind of line: what parts its cells, and one cell. */
const LAYOUTS = [
  { joint: /[|│]/y, cell: /(?:\\\||[^|│])*/y },
  { joint: /\t/y, cell: /[^\t]*/y },
  { joint: /,/y, cell: quotedOr('[^,]*') },
  { joint: /;/y, cell: quotedOr('[^;]*') },
  { joint: / {2,}/y, cell: / *(?:\S| (?! ))*/y },
] as const
type Layout = (typeof LAYOUTS)[number]

/** A list of names in brackets, and what leads from there to its first row. */
const LISTED =
  /(?:into|copy)\s{1,8}[^\s(]{1,120}\s{0,8}\(([^()]{1,2000})\)\s{0,80}(?:values?\s{0,80}(?=\()|(from stdin;)\r?\n)|\[\s{0,80}\[((?:\s?["'][\w ]{1,40}["'],?){2,40})\],\s{0,80}(?=\[)|parametrize\(\s{0,80}([^[\n]{1,200}),\s{0,80}\[\s{0,80}(?=\()/gi
const TUPLE_CELL =
  /\s*(?:'(?:[^'\\]|''|\\.){0,4000}'|"(?:[^"\\]|\\.){0,4000}"|\((?:[^()]|\([^()]{0,200}\)){0,400}\)|[^,()[\]'"])*/y
const HTML_CELL = /<t[hd]\b[^>]{0,200}>(?:\s|<\w[^>]{0,200}>){0,40}([^<]*)/gi

interface Column {
  name: string
  strength: Strength
}

export function findInTables(text: string): Offsets[] {
  const spans: Offsets[] = []
  /** Takes the secrets of one row. A cell is given with the quotes and padding around its value. */
  const take = (columns: Array<Column | undefined>, cells: Offsets[]): void =>
    cells.forEach((cell, at) => {
      const column = columns[at]
      if (!column) return
      const [start, end] = valueIn(text, cell)
      const value = text.slice(start, end)
      const isQuoted = /["']/.test(text.charAt(end))
      // Without quotes, several words describe a value, and a name in capitals says where it is kept.
      if (!isQuoted && /\s|^[A-Z]+(?:_[A-Z\d]+)+$|^n\/a$|[({]/i.test(value.replace(/[a-z]_|_[a-z]/g, ''))) return
      if (isSecretValue(value, { ...column, bare: 'none' })) spans.push([start, end])
    })

  /** Reads lines for as long as they have the heading's cells, and gives the offset after them. */
  const takeLines = (from: number, columns: Array<Column | undefined>, layout: Layout): number => {
    for (let at = from; ; ) {
      const line = matchAt(text, at, /[^\n]*/y)
      const cells = RULE.test(line) ? undefined : cellsOf(line.replace(/\r$/, ''), at, layout)
      if (at >= text.length || (cells && cells.length !== columns.length)) return at
      if (cells) take(columns, cells)
      at += line.length + 1
    }
  }

  HEADING.lastIndex = 0
  for (let match = HEADING.exec(text); match; match = HEADING.exec(text)) {
    const lead = text.slice(Math.max(0, match.index - LONGEST_HEADING), match.index)
    const start = match.index - lead.length + lead.lastIndexOf('\n') + 1
    const line = matchAt(text, start, /[^\r\n]*/y)
    HEADING.lastIndex = start + line.length
    if (line.length > LONGEST_HEADING || !/[|│]|^[^=:{]*$/.test(line)) continue
    const next = start + line.length + matchAt(text, start + line.length, /\r?\n/y).length
    for (const layout of LAYOUTS) {
      const cells = cellsOf(line, start, layout)
      const names = cells.map((cell) => text.slice(...valueIn(text, cell)))
      const isPiped = layout === LAYOUTS[0]
      // A row may be its own heading, as in `| Password | … |`, but it may as well describe an option.
      if (isPiped && cells.length > 1) take([undefined, ...columnsOf(names, true)], cells)
      const labels = isPiped || layout === LAYOUTS[1] ? names.filter(Boolean) : names.slice(Number(names[0] === ''))
      if (labels.length < 2 || !labels.every((name) => LABEL.test(name))) continue
      // Lists and aligned declarations in code look like these two.
      const mayBeCode = !isPiped && (layout === LAYOUTS[4] || /^[ \t]|[,;] /.test(line))
      const isRow = isPiped && isAt(text, start, UNDER_ROW)
      const columns = columnsOf(names, mayBeCode)
      if (!isRow && columns.some(Boolean)) HEADING.lastIndex = Math.max(next, takeLines(next, columns, layout))
      break
    }
  }

  LISTED.lastIndex = 0
  for (let match = LISTED.exec(text); match; match = LISTED.exec(text)) {
    const names = (match[1] ?? match[3] ?? match[4] ?? '').split(',').map((name) => name.replace(/[^\w ]/g, '').trim())
    const columns = columnsOf(names)
    if (!columns.some(Boolean)) continue
    let at = LISTED.lastIndex
    if (match[2]) at = takeLines(at, columns, LAYOUTS[1])
    else
      while (isAt(text, at, /[([]/y)) {
        const cells: Offsets[] = []
        do {
          const start = at + 1
          at = start + matchAt(text, start, TUPLE_CELL).length
          // Only a literal is a value here, also inside a call such as `crypt('…')`.
          const literal = /(["'])(?:(?!\1)[^\\]|\\.|'')*\1/.exec(text.slice(start, at))
          cells.push(literal ? [start + literal.index, start + literal.index + literal[0].length] : [at, at])
        } while (text[at] === ',')
        take(columns, cells)
        at += matchAt(text, at, /[)\]]\s*,\s*/y).length || 1
      }
    LISTED.lastIndex = at
  }

  let offset = 0
  let columns: Array<Column | undefined> = []
  for (const row of /<\/t[hd]>/i.test(text) ? text.split(/(?=<tr\b|<\/table)/i) : []) {
    const cells = Array.from(row.matchAll(HTML_CELL), ({ 0: all, 1: value = '', index }): Offsets => {
      const end = offset + index + all.length
      return [end - value.length, end]
    })
    if (cells.length === 0 || /<th\b/i.test(row)) columns = columnsOf(cells.map((cell) => text.slice(...cell).trim()))
    else take(columns, cells)
    offset += row.length
  }
  return spans
}

function columnsOf(names: string[], isDoubtful = false): Array<Column | undefined> {
  return names.map((name) => {
    const strength = HINT.test(name) && LABEL.test(name) ? strengthOf(name) : undefined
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

/** A cell without its padding, quotes and emphasis. */
function valueIn(text: string, [start, end]: Offsets): Offsets {
  const cell = text.slice(start, end)
  const trimmed = cell.trim()
  const mark = /^(?:["'`]|\*\*)/.exec(trimmed)?.[0] ?? ''
  const wrap = trimmed.length > mark.length && trimmed.endsWith(mark) ? mark.length : 0
  const from = start + cell.length - cell.trimStart().length
  return [from + wrap, from + trimmed.length - wrap]
}
