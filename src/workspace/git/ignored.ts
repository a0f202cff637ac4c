import { dirname } from 'node:path'
import { CtxError } from '../../base/errors.js'
import { gitTopLevel } from '../root.js'
import { pathFrom } from '../user-paths.js'
import { Git } from './git.js'

/**
 * Whether git lists no file at or under `location`, a real path inside `root`. Unlike `git check-ignore`, this also
 * holds for a folder that ignores all of its own content. A root that is itself ignored was chosen in spite of that,
 * so there nothing counts as ignored.
 */
export async function isIgnored(location: string, root: string): Promise<boolean> {
  const top = gitTopLevel(root)
  return top !== undefined && !(await isListed(location, top)) && (await isListed(root, top))
}

/** A repository inside another has ignore rules of its own, and may itself be ignored by the outer one. */
async function isListed(location: string, top: string): Promise<boolean> {
  if (location === top) return true
  const nearest = gitTopLevel(dirname(location)) ?? top
  const listed = await new Git(nearest)
    .run('ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', pathFrom(nearest, location))
    .catch((error: Error) => {
      throw new CtxError('unreadable_input', `git cannot say whether it ignores that path: ${error.message}.`)
    })
  return listed !== '' && isListed(nearest, top)
}
