// Finds the cells under a heading that names a secret: in Markdown, CSV, HTML or a program's output.
import { atMostWeak, HINT, type Strength, strengthOf } from './names.js'
import { isAt, matchAt, matchesOf, type Offsets } from './spans.js'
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
export type Columns = Array<{ name: string; strength: Strength } | undefined>

export function findInTables(text: string, path = ''): Offsets[] {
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
      if (labels.length < (isData || line.startsWith('|') ? 1 : 2) || !labels.every((name) => LABEL.test(name)))
        continue
      // Lists and aligned declarations in code look like these.
      const mayBeCode = !isPiped && !isData && (layout === LAYOUTS.aligned || /^[ \t]|[,;] /.test(line))
      const columns = columnsOf(names, mayBeCode)
      const isRow = isPiped
        ? isAt(text, start, UNDER_ROW)
        : isData && isAt(text, start, /(?<=\n.{0,1000}[,;\t].{0,1000}\r?\n)/y)
      if (!isRow && columns.some(Boolean))
        HEADING.lastIndex = readRows(
          text,
          next,
          columns,
          spans,
          layout,
          isData || !(mayBeCode || layout === LAYOUTS.pairs),
        )
      break
    }
  }
  return spans
}

/** Adds the secrets of the rows from `from` on to `spans`, and gives the offset after the table. */
function readRows(
  text: string,
  from: number,
  columns: Columns,
  spans: Offsets[],
  layout: Layout,
  mayBeRagged: boolean,
): number {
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

export const tabbedRows = (text: string, from: number, columns: Columns, spans: Offsets[]): number =>
  readRows(text, from, columns, spans, LAYOUTS.tabs, false)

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
export const secretsIn = (text: string, columns: Columns, cells: Offsets[]): Offsets[] =>
  cells.flatMap((cell, at): Offsets[] => {
    const column = columns[at]
    if (!column) return []
    const [start, end] = valueIn(text, cell)
    const value = text.slice(start, end)
    // Without quotes, several words describe a value, and a name in capitals says where it is kept.
    const describes = !/["']/.test(text.charAt(end)) && /\s|^[A-Z]+(?:_[A-Z\d]+)+$|^[nN]\/[aA]$|^[\w.]*[({]/.test(value)
    return !describes && isSecretValue(value, { ...column, bare: 'none' }) ? [[start, end]] : []
  })

export function columnsOf(names: string[], isDoubtful = false): Columns {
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
