import { lazy } from '../../base/collections.js'
import { Folders } from '../folders.js'
import { firstAnswers } from './first-answers.js'
import type { Git, Waiting } from './git.js'
import { type Commit, readHistory } from './history.js'
import { readOrigin, readRootCommit } from './identity.js'
import type { RepositoryState } from './repository.js'

/** What a snapshot has from git. */
export interface GitAnswers {
  listed: string[]
  folders: Folders
  repository: RepositoryState
  /** Both are undefined before the first commit. */
  past: Past | undefined
  origin: (() => Promise<string | undefined>) | undefined
  patches?: Waiting | undefined
}

/** What follows from a commit, and so never changes. */
export interface Past {
  head: string
  history(): Promise<Commit[]>
  rootCommit(): Promise<string | undefined>
}

/** `known` is used again if HEAD has not moved. */
export async function askGit(git: Git, needsHistory: boolean, known?: Past): Promise<GitAnswers> {
  // The log is the slowest answer, so it need not wait to learn which commit HEAD is.
  const first = firstAnswers(git, needsHistory)
  const [listed, repository] = await Promise.all([first.listed, first.repository])
  const { head } = repository
  const pastOf = (head: string): Past => ({
    head,
    history: lazy(() => first.history ?? readHistory(git, head)),
    rootCommit: lazy(() => readRootCommit(git, head)),
  })
  const past = head === undefined ? undefined : head === known?.head ? known : pastOf(head)
  const origin = past && lazy(() => readOrigin(git, past.head))
  return { listed, repository, past, origin, patches: first.patches, folders: new Folders(git.folder) }
}
