import { lazy, sameItems } from '../base/collections.js'
import { Derived, FileMemory, SETTLED_AFTER_MS } from './file-memory.js'
import type { Folders } from './folders.js'
import type { Git, Waiting } from './git/git.js'
import { type Commit, readHistory } from './git/history.js'
import { readRootCommit } from './git/identity.js'
import { watchListing } from './git/listing-watch.js'
import type { RepositoryState } from './git/repository.js'

/** What every request first asks of git. */
export interface GitAnswers {
  listed: string[]
  folders: Folders
  repository: RepositoryState
  /** Both are undefined before the first commit. */
  past: Past | undefined
  patches?: Waiting | undefined
  origin: (() => Promise<string | undefined>) | undefined
}

/** What follows from a commit, and so never changes. */
interface Past {
  head: string
  history(): Promise<Commit[]>
  rootCommit(): Promise<string | undefined>
}

interface PathList {
  paths: readonly string[]
  derived: Derived
}

const MAX_FILE_BYTES = 128 * 1024 * 1024

/** All that a process keeps of a workspace between requests. Each part is checked before it is used again. */
export class WorkspaceMemory {
  readonly files = new FileMemory(MAX_FILE_BYTES)
  #past: Past | undefined
  #list: PathList | undefined
  #watched: { answers: GitAnswers; holds(): boolean } | undefined
  /** Undefined before the first request, which starts no watch, since it may be the only one. */
  #watchedAt: number | undefined

  /** `history` is that of `head`, if it is being read already. */
  pastOf(git: Git, head: string, history?: Promise<Commit[]>): Past {
    if (this.#past?.head !== head) {
      const rootCommit = lazy(() => readRootCommit(git, head))
      this.#past = { head, history: lazy(() => history ?? readHistory(git, head)), rootCommit }
    }
    return this.#past
  }

  listOf(paths: readonly string[]): PathList {
    if (!this.#list || !sameItems(paths, this.#list.paths)) this.#list = { paths, derived: new Derived() }
    return this.#list
  }

  /** Git's last answers if nothing that they depend on has changed, else those of `ask`. */
  async gitAnswers(git: Git, ask: () => Promise<GitAnswers>): Promise<GitAnswers> {
    if (this.#watched?.holds()) return this.#watched.answers
    this.#watched = undefined
    const askedAt = Date.now()
    const isDue = askedAt - (this.#watchedAt ?? askedAt) >= SETTLED_AFTER_MS
    this.#watchedAt = isDue ? askedAt : (this.#watchedAt ?? -Infinity)
    const answers = await ask()
    const { listed, repository } = answers
    const holds = isDue && listed.length > 0 && (await watchListing(git, listed, repository.branch, askedAt))
    this.#watched = holds ? { answers, holds } : undefined
    return answers
  }
}
