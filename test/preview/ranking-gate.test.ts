// A small project with a history, and tasks of every kind. A change of weights or signals must still answer them.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { NOW } from '../support/ctx.js'
import { beadsFile } from '../support/shop.js'
import { repository } from '../support/workspace.js'

const query = (text: string) => ({ query: text })
const changed = (path: string) => ({ changedPaths: [path] })
const failing = (file: string, name: string) => ({ failingCommand: `pytest tests/test_${file}.py -k ${name}` })

/** Each with the file, and where it matters the line, that the work needs. */
const TASKS: Array<[request: object, answer: string]> = [
  [query('ten digit ISBNs are converted wrongly'), 'lending/isbn.py:4'],
  [query('the check digit is off by one'), 'lending/isbn.py:10'],
  [query('searching for an author ignores accents'), 'lending/text.py:6'],
  [query('sort search hits by relevance'), 'lending/search.py:7'],
  [query('a loan can be renewed although the book is reserved'), 'lending/loans.py:18'],
  [query('books fall due on a Sunday or a holiday'), 'lending/calendar.py:7'],
  [query('children are charged overdue fines'), 'lending/fines.py:7'],
  [query('expired cards can still borrow'), 'lending/members.py:5'],
  [query('merging duplicate accounts loses the email address'), 'lending/members.py:12'],
  [query('send the reminder a week before'), 'lending/notices.py:11'],
  [query('long titles are cut in the pickup subject'), 'lending/notices.py:5'],
  [query('use commas in the monthly export'), 'lending/reports.py:7'],
  [query('withdrawing the last copy leaves a negative count'), 'lending/catalogue.py:18'],
  [query('unsubscribed people still get mail'), 'lending/notices.py'],
  [query('shorten the grace period'), 'lending/fines.py'],
  [query('most_borrowed'), 'lending/reports.py:13'],
  [query('Catalogue.add_book'), 'lending/catalogue.py:12'],
  [query('You are already waiting for this title'), 'lending/holds.py:6'],
  [query('PermissionError: This card is blocked until its debts are paid'), 'lending/loans.py:12'],
  [
    query('Crash on return\n\n  File "lending/holds.py", line 12, in shelve_for_next\nIndexError: pop from empty list'),
    'lending/holds.py:12',
  ],
  [
    query('Debt is wrong\n\nAfter `waive(member, 300, "flood")` the member still may not borrow a book.'),
    'lending/fines.py:13',
  ],
  [
    query('Wrong due date\n\nI called check_out on 4 December, and the book is due on a holiday.'),
    'lending/calendar.py:7',
  ],
  [{ bead: 'lend-1' }, 'lending/holds.py:7'],
  [{ bead: 'lend-2' }, 'lending/fines.py:9'],
  [changed('lending/fines.py'), 'tests/test_fines.py'],
  [changed('lending/isbn.py'), 'tests/test_isbn.py'],
  [changed('lending/calendar.py'), 'docs/borrowing.md'],
  [changed('lending/notices.py'), 'lending/members.py'],
  [changed('lending/text.py'), 'lending/search.py'],
  [failing('isbn', 'weighted_sum'), 'lending/isbn.py:10'],
  [failing('loans', 'third_time'), 'lending/loans.py:18'],
  [failing('loans', 'three_weeks'), 'lending/loans.py:13'],
  [failing('fines', 'five_euros'), 'lending/fines.py:9'],
  [failing('holds', 'first_in_line'), 'lending/holds.py:13'],
  [failing('search', 'without_accent'), 'lending/search.py:5'],
]

function lendingLibrary() {
  const workspace = repository({
    '.beads/issues.jsonl': beadsFile(
      { id: 'lend-1', title: 'Limit the queue', description: 'Nobody may reserve a title that ten members wait for.' },
      { id: 'lend-2', title: 'Raise the cap', description: 'An overdue book may cost up to eight euros.' },
    ),
  })
  const files: Record<string, string> = {}
  const history = readFileSync(new URL('fixtures/lending.txt', import.meta.url), 'utf8')
  for (const commit of history.split(/^=== commit /m).slice(1)) {
    const [subject, ...parts] = commit.split(/^(---|\+\+\+) (.*)\n/m)
    for (let at = 0; at < parts.length; at += 3)
      files[parts[at + 1]] = (parts[at] === '+++' ? `${files[parts[at + 1]]}\n` : '') + parts[at + 2]
    workspace.commit(subject.trim(), files)
  }
  return openWorkspace(workspace.root)
}

test('the right file comes first in most tasks, is always offered, and its line is nearly always quoted', async () => {
  const workspace = lendingLibrary()
  const [notFirst, notOffered, notQuoted] = [[], [], []]
  for (const [request, answer] of TASKS) {
    const { bundle } = await workspace.preview({ now: NOW, ...request })
    const [path, line] = answer.split(':')
    const paths = [...bundle.selected_items, ...bundle.related_items].flatMap((item) =>
      item.chance < 1 || item.source_path === path ? item.source_path : [],
    )
    const isQuoted = bundle.selected_items.some(
      (item) => item.source_path === path && (!line || (item.line_start <= +line && +line <= item.line_end)),
    )
    if (paths[0] !== path) notFirst.push(request)
    if (!paths.includes(path)) notOffered.push(request)
    if (!isQuoted) notQuoted.push(request)
  }
  expect(notOffered).toEqual([])
  expect(notFirst.length, JSON.stringify(notFirst)).toBeLessThanOrEqual(TASKS.length / 4)
  expect(notQuoted.length, JSON.stringify(notQuoted)).toBeLessThanOrEqual(TASKS.length / 10)
})
