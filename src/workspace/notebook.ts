import { attempt } from '../base/errors.js'
import { isJsonObject } from '../base/jsonl.js'
import { LineIndex } from '../base/lines.js'

const SOURCE_START = /"source"\s*:\s*(?:\[\s*)?("[^"\\]*(?:\\.[^"\\]*)*")/g
const INLINE_DATA = /(?<=;base64,)[\w+/=]{100,}/g

/**
 * A Jupyter notebook as text: each cell's source under a line that names the cell, and nothing else. Blank lines stand
 * for the rest, so that a line has the number that it has in the JSON. Where the JSON holds several lines of source in
 * one, they push those after them down. Undefined for a text that is no notebook.
 */
export function notebookText(json: string): string | undefined {
  return attempt(() => {
    const { cells } = json.trim() === '' ? { cells: [] } : JSON.parse(json)
    return Array.isArray(cells) && cells.every(isJsonObject) ? layOut(cells, json) : undefined
  })
}

function layOut(cells: Record<string, unknown>[], json: string): string {
  const lineOf = sourceFinder(json)
  let text = ''
  let next = 1
  cells.forEach(({ cell_type: type, source = [] }, at) => {
    const pieces = [source].flat()
    if (!pieces.every((piece) => typeof piece === 'string')) throw new TypeError('The source is not text.')
    const lines = pieces.join('').replace(INLINE_DATA, '…').trimEnd().split(/\r?\n/)
    if (lines.length === 1 && lines[0] === '') return
    const markLine = Math.max(next, lineOf(pieces[0]) - 1)
    const kind = type === 'code' ? '' : `[${type === 'markdown' ? type : 'raw'}] `
    text += `${'\n'.repeat(markLine - next)}# %% ${kind}cell ${at + 1}\n${lines.join('\n')}\n`
    next = markLine + 1 + lines.length
  })
  return text
}

/** Gives the line on which each next cell's source starts. An output may have the same key, so the text must agree. */
function sourceFinder(json: string): (firstPiece: unknown) => number {
  const starts = json.matchAll(SOURCE_START)
  const lines = new LineIndex(json)
  let line = 1
  return (firstPiece) => {
    for (let start = starts.next(); !start.done; start = starts.next()) {
      const { index, 0: whole, 1: literal = '' } = start.value
      if (JSON.parse(literal) !== firstPiece) continue
      line = lines.at(index + whole.length)
      break
    }
    return line
  }
}
