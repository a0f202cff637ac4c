// A connection for one user, which changes no file that the team shares.
import { resolve } from 'node:path'
import type { PartName } from '../schemas/checks.js'
import { Git } from '../workspace/git/git.js'
import { workspaceFile } from '../workspace/guidance/files.js'
import type { Agent, PartFiles } from './agents.js'
import { PART_TITLES, type Part } from './parts.js'
import { isPresent } from './project.js'

/** The agent's personal files, without one that this team has committed, or that is a link to some other file. */
export async function personalFilesOf(root: string, { personalFiles }: Agent): Promise<PartFiles> {
  if (!personalFiles) return {}
  const tracked = (await new Git(root).tryRun('ls-files', '-z', '--', ...Object.values(personalFiles)))?.split('\0')
  const isOwn = (path: string): boolean =>
    !tracked?.includes(path) && workspaceFile(root, path).location === resolve(root, path)
  return Object.fromEntries(Object.entries(personalFiles).filter(([, path]) => isOwn(path)))
}

/** Has git ignore each personal file, and has the user add each part that has none. */
export async function personalSteps(root: string, agent: Agent, parts: Part[], files: PartFiles): Promise<string[]> {
  const steps: string[] = []
  for (const part of parts) {
    if (part.path !== files[part.name]) {
      if (!isPresent(root, part)) steps.push(additionStep(agent, part))
    } else if (await wouldBeCommitted(root, part.path))
      steps.push(`git does not ignore ${part.path}. Add it to .git/info/exclude, so that it stays out of your commits.`)
  }
  return steps
}

/** The text to paste stands on the lines after the step's first. */
function additionStep({ personalFiles, userPlaces }: Agent, { name, text }: Part): string {
  const place = userPlaces[name]
  if (typeof place === 'object') return `Add ${PART_TITLES[name]} for yourself by running this here:\n${place.add}`
  const cause = personalFiles?.[name]
    ? `${personalFiles[name]} is tracked by git or is a link, so it is not yours alone. `
    : ''
  return `${cause}Add ${PART_TITLES[name]} to ${place}, which holds for all of your projects:\n${text}`
}

export const removalSteps = ({ userPlaces }: Agent, files: PartFiles): string[] =>
  Object.entries(userPlaces).flatMap(([name, place]) => {
    if (name in files) return []
    const how = typeof place === 'object' ? `run this here:\n${place.remove}` : `take that out of ${place}.`
    return `If you added ${PART_TITLES[name as PartName]} for yourself, ${how}`
  })

/** `check-ignore` also answers for a file that is yet to be written. It refuses literal paths. */
async function wouldBeCommitted(root: string, path: string): Promise<boolean> {
  const git = new Git(root)
  if (await git.tryRun('--no-literal-pathspecs', 'check-ignore', '--', path)) return false
  return (await git.tryRun('rev-parse', '--git-dir')) !== undefined
}
