import { LineIndex } from '../base/lines.js'
import { pythonGrammar } from './grammars/python.js'
import type { Language, Part } from './language.js'
import { python } from './python/index.js'

/** The line that workspace/notebook.ts puts above each cell. */
const CELL_MARK = /^# %% (\[\w+\] )?(cell \d+)$/gm

/** A Jupyter notebook, once its cells are read as text. Their code is taken for Python. */
export const notebook: Language = {
  id: 'notebook',
  family: 'python',
  extensions: ['ipynb'],
  // No runner takes a notebook without a plug-in.
  testFiles: /(?!)/,
  folderIsPackage: false,
  constructorName: '__init__',
  partsOf,
  syntax: python.syntax,
  rules: python.rules,
  grammar: pythonGrammar,
  imports: python.imports,
  locator: python.locator,
}

function partsOf(text: string): Part[] {
  const lines = new LineIndex(text)
  const marks = [...text.matchAll(CELL_MARK)]
  return marks.map(({ index, 1: isProse, 2: name = '' }, at) => {
    const cell = text.slice(index, marks[at + 1]?.index).trimEnd()
    return {
      code: isProse ? '' : cell,
      firstLine: lines.at(index),
      section: { name, lastLine: lines.at(index + cell.length - 1) },
    }
  })
}
