import { expect, test } from 'vitest'
import { notebookText } from '../../src/workspace/notebook.js'

const NOTEBOOK = {
  cells: [
    { cell_type: 'markdown', source: [`![plot](data:image/png;base64,${'A'.repeat(200)})`] },
    { cell_type: 'code', source: [] },
    { cell_type: 'code', outputs: [{ data: { source: ['walrus'] } }], source: ['def f():\r\n', '    return "é"'] },
  ],
}

test('each line of source has the number that it has in the JSON, and outputs are gone', () => {
  const json = JSON.stringify(NOTEBOOK, null, 1)
  const lines = notebookText(json).split('\n')
  expect(lines.filter(Boolean)).toEqual([
    '# %% [markdown] cell 1',
    '![plot](data:image/png;base64,…)',
    '# %% cell 3',
    'def f():',
    '    return "é"',
  ])
  expect(json.split('\n')[lines.indexOf('def f():')]).toContain('def f():')
})

test('a notebook on one line, or with each source in one string, has the same cells', () => {
  const joined = { cells: NOTEBOOK.cells.map((cell) => ({ ...cell, source: cell.source.join('') })) }
  const cellsOf = (json: string) => notebookText(json).split('\n').filter(Boolean)
  for (const json of [JSON.stringify(NOTEBOOK), JSON.stringify(joined, null, 2)])
    expect(cellsOf(json)).toEqual(cellsOf(JSON.stringify(NOTEBOOK, null, 1)))
})

test.each(['{"cells": [', 'null', '{}', '{"cells": [1]}', '{"cells": [{"source": 1}]}', '['.repeat(100_000)])(
  'text %# is no notebook',
  (json) => expect(notebookText(json)).toBeUndefined(),
)
