import { readJsonl } from '../../src/base/jsonl.js'
import { compareText } from '../../src/base/paths.js'
import { languageOf } from '../../src/languages/index.js'
import { outlineOf } from '../../src/languages/outline/outline.js'
import { roleOf } from '../../src/languages/roles.js'
import { suggestCommands } from '../../src/runners/suggest.js'
import { FileSource } from '../../src/workspace/file-source.js'
import { git } from './clone.js'
import { ANSWER_ROLES, type Task, type TaskKind } from './task.js'

interface Change {
  id: string
  parent: string
  message: string
  edited: string[]
  added: string[]
}

type Question = Pick<Task, 'request' | 'text' | 'overlay'>

const SEARCHED_COMMITS = 1500
const MAX_SOURCE_FILES = 4
const MAX_FILES = 10
const LEAST_SUBJECT_WORDS = 5
const HOUSEKEEPING = /^(chore|style|ci|docs?|build|tests?|bump|release|revert|wip)\b|\b(lint|format(ting)?|typos?)\b/i

/** Up to `count` tasks of one kind from the history of `clone`. The same history gives the same tasks. */
export function mineTasks(clone: string, repository: string, kind: TaskKind, count: number): Task[] {
  const tasks: Task[] = []
  for (const change of focusedChanges(clone)) {
    if (tasks.length >= count) break
    const question = QUESTIONS[kind](clone, change)
    const given = question?.overlay?.path ?? question?.request.changedPaths?.[0]
    const answers = change.edited.filter((path) => ANSWER_ROLES[kind].includes(roleOf(path)) && path !== given)
    if (!question || answers.length === 0) continue
    const hunks = Object.fromEntries(
      kind === 'changed' ? [] : answers.map((path) => [path, hunksOf(clone, change, path)]),
    )
    tasks.push({
      repository,
      kind,
      id: change.id.slice(0, 10),
      base: change.parent,
      ...question,
      answers,
      touched: change.edited,
      hunks,
    })
  }
  return tasks
}

/** Small changes to source, in the order of their hashes, which is a fair sample of any period. */
function focusedChanges(clone: string): Change[] {
  const log =
    git(
      clone,
      'log',
      `-n${SEARCHED_COMMITS}`,
      '--no-merges',
      '--no-renames',
      '--name-status',
      '--format=%x00%H %P%n%B%x00',
    ) ?? ''
  const changes = [...log.matchAll(/\0(\w+) (\w+)\n([^\0]*)\0([^\0]*)/g)].map(
    ([, id = '', parent = '', message = '', list = '']) => {
      const withStatus = (status: string): string[] =>
        list.split('\n').flatMap((row) => (row.startsWith(`${status}\t`) ? row.slice(2) : []))
      return { id, parent, message, edited: withStatus('M'), added: withStatus('A') }
    },
  )
  return changes
    .filter((change) => {
      const sources = sourcesOf(change).length
      const isSmall = sources <= MAX_SOURCE_FILES && change.edited.length + change.added.length <= MAX_FILES
      return sources > 0 && isSmall && !HOUSEKEEPING.test(subjectOf(change))
    })
    .sort((a, b) => compareText(a.id, b.id))
}

const sourcesOf = ({ edited }: Change): string[] =>
  edited.filter((path) => roleOf(path) === 'source' && languageOf(path))

const oneSourceOf = (change: Change): string =>
  sourcesOf(change)[Number.parseInt(change.id.slice(-2), 16) % sourcesOf(change).length] ?? ''

const subjectOf = ({ message }: Change): string => (message.split('\n')[0] ?? '').replace(/ \([^)]*[#-]\w[\w.]*\)/g, '')

function hunksOf(clone: string, { id, parent }: Change, path: string): Array<[number, number]> {
  const patch = git(clone, 'diff-tree', '-p', '-U0', parent, id, '--', path) ?? ''
  // Pure additions have no old lines, so they count as the two lines that they came between.
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)].map(([, first, length = '1']) => [
    Number(first),
    Number(first) + Math.abs(Number(length) - 1),
  ])
}

const QUESTIONS: Record<TaskKind, (clone: string, change: Change) => Question | undefined> = {
  query(_, change) {
    const text = subjectOf(change)
    return text.split(' ').length >= LEAST_SUBJECT_WORDS ? { text, request: { query: text } } : undefined
  },
  // History holds no bug reports and no guesses. They come from a file of tasks.
  guided: () => undefined,
  issue: () => undefined,
  bead(clone, { parent, message }) {
    const words = new Set(message.match(/\w[\w-]*-\w+(\.\d+)*/g))
    const ledger = words.size > 0 ? (git(clone, 'show', `${parent}:.beads/issues.jsonl`) ?? '') : ''
    const named = [...readJsonl(ledger)]
      .flatMap((entry) => (entry.kind === 'record' ? [entry.value as Record<string, string>] : []))
      .filter(({ id = '' }) => words.has(id))
    const [bead] = named
    if (!bead || named.length > 1 || bead.status === 'closed') return undefined
    return { text: `${bead.title}\n${bead.description ?? ''}`, request: { bead: bead.id } }
  },
  changed(_, change) {
    const path = oneSourceOf(change)
    return { text: path, request: { changedPaths: [path] } }
  },
  edit(clone, change) {
    const path = oneSourceOf(change)
    const text = git(clone, 'diff-tree', '-p', '-U0', change.parent, change.id, '--', path) ?? ''
    return { text, request: { changedSince: 'HEAD' }, overlay: { commit: change.id, path } }
  },
  failing(clone, { id, parent, edited, added }) {
    for (const path of [...edited, ...added].filter((each) => roleOf(each) === 'test')) {
      const testsAt = (commit: string) =>
        outlineOf(path, git(clone, 'show', `${commit}:${path}`) ?? '').filter(({ kind }) => kind === 'test')
      const old = new Set(testsAt(parent).map(({ name }) => name))
      const test = testsAt(id).find(({ name }) => !old.has(name))
      const text =
        test &&
        suggestCommands([{ path, tests: [test] }], {
          files: new CommitFiles(clone, id),
          wrappers: {},
          sourcePaths: [],
        })[0]?.command
      if (text) return { text, request: { failingCommand: text }, overlay: { commit: id, path } }
    }
    return undefined
  },
}

class CommitFiles extends FileSource {
  constructor(
    private readonly clone: string,
    private readonly commit: string,
  ) {
    super((git(clone, 'ls-tree', '-r', '--name-only', commit) ?? '').trim().split('\n').sort())
  }

  text(path: string): string | undefined {
    return this.has(path) ? git(this.clone, 'show', `${this.commit}:${path}`) : undefined
  }
}
