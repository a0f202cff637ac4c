import { unique } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { listDifferences, merelyTouched } from './differences.js'
import type { Git } from './git.js'
import { isShallow } from './repository.js'

const DIFF_INDEX = [
  'diff-index',
  '--relative',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=all',
]

const refuse = (fault: string): CtxError => new CtxError('bad_revision', `--changed-since ${fault}`)

/**
 * The commit to compare with. For `A` and `A...B` it is where HEAD and `A` parted, and for `A..B` it is `A` itself.
 * A range takes in only the files that its commits changed.
 */
export async function baseOf(
  git: Git | undefined,
  reference: string,
  gitProblem = 'there is none here',
): Promise<{ base: string; isRange: boolean }> {
  if (!git) throw refuse(`needs a working git repository (${gitProblem}). Name the files with --changed-path instead.`)
  const commitOf = async (name: string): Promise<string> => {
    const commit = await git.tryRun('rev-parse', '--verify', '--end-of-options', `${name}^{commit}`)
    if (!commit) throw refuse(`"${name}" ${await whyNoBase(git, name, false)}`)
    return commit.trim()
  }
  // Dots in braces belong to a search or a date, as in `HEAD^{/wait...}`.
  const [, from = reference, dots, to] = /^(.*?)(\.{2,3})(?![^{]*\})(.*)$/s.exec(reference) ?? []
  const commit = await commitOf(from || 'HEAD')
  const end = to ? await commitOf(to) : undefined
  if (end && end !== (await commitOf('HEAD'))) {
    const short = end.slice(0, 12)
    const steps = `git worktree add --detach ../at-${short} ${short}`
    const again = `--root ../at-${short} --changed-since ${commit.slice(0, 12)}${dots}HEAD`
    throw refuse(`reads the files on disk, and "${to}" is not checked out. Run \`${steps}\`, then ask with ${again}.`)
  }
  const base = dots === '..' ? commit : await git.tryRun('merge-base', 'HEAD', commit)
  if (!base) throw refuse(`"${from}" ${await whyNoBase(git, from, true)}`)
  return { base: base.trim(), isRange: dots !== undefined }
}

async function whyNoBase(git: Git, reference: string, isKnown: boolean): Promise<string> {
  const unknown = 'is not a commit here. Give a branch, tag or hash that git knows.'
  if (!(await isShallow(git))) return isKnown ? 'shares no history with HEAD. Give another commit.' : unknown
  const deepen = 'Run `git fetch --unshallow`, or check out with `fetch-depth: 0` in GitHub Actions.'
  if (isKnown) return `meets HEAD nowhere in this shallow clone, whose history is cut short. ${deepen}`
  const start = reference.replace(/[~^].*/s, '')
  if (await git.tryRun('rev-parse', '--verify', '--end-of-options', `${start}^{commit}`))
    return `lies past the end of this shallow clone's history. ${deepen}`
  if (/^[\da-f]{7,64}$/i.test(start)) return `is not in this shallow clone, whose history is cut short. ${deepen}`
  const widen = 'run `git remote set-branches origin "*" && git fetch --unshallow`, and give it as origin/BRANCH'
  return `is not in this shallow clone, which may lack other branches. If it is spelled right, ${widen}.`
}

/** The tracked paths whose content in the work tree differs from `commit`. `modified` differ from HEAD. */
export async function pathsChangedSince(git: Git, commit: string, modified: Promise<string[]>): Promise<string[]> {
  try {
    // Unlike --name-only, --numstat compares content, so a file that was merely touched is left out.
    const rows = await git.runOnWorkTree(...DIFF_INDEX, '--numstat', '-z', commit, '--')
    const paths = rows.split('\0').flatMap((row) => /^[\d-]+\t[\d-]+\t(.+)$/s.exec(row)?.[1] ?? [])
    // It does not compare a file that is binary, by its content or by the user's settings, and counts it as `-`.
    const binary = new Set(rows.split('\0').flatMap((row) => /^-\t-\t(.+)$/s.exec(row)?.[1] ?? []))
    if (binary.size === 0) return paths
    const doubtful = (await listDifferences(git, commit)).filter((each) => binary.has(each.path) && !each.hasNewMode)
    const touched = await merelyTouched(git, doubtful)
    return paths.filter((path) => !touched.has(path))
  } catch (error) {
    // A partial clone lacks old content, and one unreadable file stops git too. Ids can be compared without either.
    const staged = await git.tryRun(...DIFF_INDEX, '--cached', '--name-only', '-z', commit, '--')
    if (staged !== undefined) return unique([...staged.split('\0').slice(0, -1), ...(await modified)])
    const cause = (error as Error).message
    throw new CtxError('git_failed', `git could not compare the work tree (${cause}). Use --changed-path instead.`)
  }
}

/** The paths that differ between `commit` and HEAD. A submodule is one path. */
export async function pathsCommittedSince(git: Git, commit: string): Promise<string[]> {
  const options = ['-r', '--relative', '--no-renames', '--name-only', '-z']
  return (await git.run('diff-tree', ...options, commit, 'HEAD', '--')).split('\0').slice(0, -1)
}
