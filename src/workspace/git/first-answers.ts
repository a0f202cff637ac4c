import { attempt } from '../../base/errors.js'
import { gitTopLevel, resolveRoot } from '../root.js'
import { Git, type Waiting } from './git.js'
import { type Commit, readHistory, startPatches } from './history.js'
import { listWithGit } from './listing.js'
import { type RepositoryState, readRepositoryState } from './repository.js'

/** What every request first asks of git. The commands run side by side. */
interface FirstAnswers {
  listed: Promise<string[]>
  history: Promise<Commit[]> | undefined
  repository: Promise<RepositoryState>
  patches?: Waiting
}

let inAdvance: { root: string; answers: FirstAnswers } | undefined

/** Asks before the request is known. The request reports a bad root or a failure of git, so this does not. */
export function askInAdvance(givenRoot: string | undefined, withHistory: boolean): void {
  const root = attempt(() => resolveRoot(givenRoot))
  if (root === undefined || gitTopLevel(root) === undefined) return
  const git = new Git(root)
  const answers = { ...firstAnswers(git, withHistory), ...(withHistory && { patches: startPatches(git) }) }
  inAdvance = { root, answers }
  void Promise.allSettled(Object.values(answers))
}

/** Answers that were asked for in advance are given out once. */
export function firstAnswers(git: Git, withHistory: boolean): FirstAnswers {
  const started = inAdvance?.root === git.folder ? inAdvance.answers : undefined
  inAdvance = undefined
  if (started) return started
  // Each start of git holds this thread up, so the slow commands are started first.
  const listed = listWithGit(git)
  const history = withHistory ? readHistory(git, 'HEAD') : undefined
  return { listed, history, repository: readRepositoryState(git) }
}
