import type { PreviewRequest } from '../../src/index.js'

export const TASK_KINDS = ['query', 'guided', 'issue', 'bead', 'changed', 'edit', 'failing'] as const

export type TaskKind = (typeof TASK_KINDS)[number]

/** What was known before a past change, and what that change then touched. */
export interface Task {
  /** The name of its repository. A fit can leave out one repository at a time. */
  repository: string
  kind: TaskKind
  id: string
  /** The commit before the change. */
  base: string
  request: PreviewRequest
  /** The request in words, for a baseline that knows nothing else. */
  text: string
  /** The files that count as right answers. */
  answers: string[]
  /** Every file that the change edited, where that is known. */
  touched?: string[]
  /** The line ranges that it changed, as they stood before, by file. */
  hunks: Record<string, Array<[first: number, last: number]>>
  /** An edit or a new, still failing test, which is laid into the tree from a later commit. */
  overlay?: { commit: string; path: string }
}

/** Only files of these roles compete for a task's ranks. */
export const ANSWER_ROLES: Record<TaskKind, readonly string[]> = {
  query: ['source'],
  guided: ['source'],
  issue: ['source'],
  bead: ['source', 'test'],
  changed: ['source', 'test', 'doc'],
  edit: ['source', 'test', 'doc'],
  failing: ['source'],
}
