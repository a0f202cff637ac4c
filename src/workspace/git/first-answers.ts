import { gitTopLevel, resolveRoot } from '../root.js'
import { Git } from './git.js'
import { type Commit, readHistory } from './history.js'
import { listWithGit } from './listing.js'
import { type RepositoryState, readRepositoryState } from './repository.js'

/** What every request first asks of git. The commands run side by side. */
interface FirstAnswers {
  listed: Promise<string[]>
  history: Promise<Commit[]> | undefined
  repository: Promise<RepositoryState>
}

let inAdvance: { root: string; answers: FirstAnswers } | undefined

/** Asks before the request is known. The request reports a bad root or a failure of git, so this does not. */
export function askInAdvance(givenRoot: string | undefined, withHistory: boolean): void {
  try {
    const root = resolveRoot(givenRoot)
    if (gitTopLevel(root) === undefined) return
    inAdvance = { root, answers: firstAnswers(new Git(root), withHistory) }
    void Promise.allSettled(Object.values(inAdvance.answers))
  } catch {
    inAdvance = undefined
  }
}

/** Answers that were asked for in advance are given out once. */
export function firstAnswers(git: Git, withHistory: boolean): FirstAnswers {
  const started = inAdvance?.root === git.folder ? inAdvance.answers : undefined
  inAdvance = undefined
  // Each start of git holds this thread up, so the slow commands are started first.
  return (
    started ?? {
      listed: listWithGit(git),
      history: withHistory ? readHistory(git, 'HEAD') : undefined,
      repository: readRepositoryState(git),
    }
  )
}
