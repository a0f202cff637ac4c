import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { smallText } from '../root.js'
import { type Git, GitError } from './git.js'

/** Where a repository stands. */
export interface RepositoryState {
  /** Undefined before the first commit. */
  head: string | undefined
  /** Null on a detached head. */
  branch: string | null
  operation: Operation | undefined
  /** The root's path below the git top level, with a final slash; '' when they are the same. */
  prefix: string
}

/** A git command that has stopped part-way, and waits for the user. */
type Operation = 'am' | 'rebase' | 'merge' | 'cherry-pick' | 'revert' | 'bisect'

/** The first that exists counts: `git am` uses a rebase's folder, and a rebase may stop in a merge or a cherry-pick. */
const OPERATION_MARKERS: Record<string, Operation> = {
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}

export async function readRepositoryState(git: Git): Promise<RepositoryState> {
  const place = ['rev-parse', '--absolute-git-dir', '--show-prefix']
  const answer =
    (await git.tryRun(...place, 'HEAD^{commit}', '--symbolic-full-name', 'HEAD', '--')) ??
    `${await git.run(...place)}\n${await unbornBranch(git)}`
  const [gitFolder = '', prefix = '', head, reference = ''] = answer.split('\n')
  return {
    head: head || undefined,
    branch: reference.startsWith('refs/heads/') ? reference.slice('refs/heads/'.length) : null,
    operation: await operationIn(git, gitFolder),
    prefix,
  }
}

async function operationIn(git: Git, gitFolder: string): Promise<Operation | undefined> {
  const has = (name: string): boolean => existsSync(join(gitFolder, name))
  // Reftable keeps these two with the other refs, and not as files.
  const asRefs = has('reftable') ? ['CHERRY_PICK_HEAD', 'REVERT_HEAD'] : []
  const refs = await Promise.all(asRefs.map((ref) => git.tryRun('rev-parse', '--symbolic-full-name', ref, '--')))
  const marker = Object.keys(OPERATION_MARKERS).find((name) => has(name) || refs.includes(`${name}\n--\n`))
  if (marker) return OPERATION_MARKERS[marker]
  // Between two commits of a series, only the list of those still to do is left.
  const next = smallText(join(gitFolder, 'sequencer/todo'))
  if (next !== '') return next.startsWith('revert') ? 'revert' : 'cherry-pick'
  return has('BISECT_LOG') ? 'bisect' : undefined
}

export const isShallow = async (git: Git): Promise<boolean> =>
  (await git.tryRun('rev-parse', '--is-shallow-repository'))?.trim() === 'true'

/** HEAD leads to no commit before the first one, but it still names a branch. Any other cause is damage. */
async function unbornBranch(git: Git): Promise<string> {
  const [branch, id] = await Promise.all([
    git.tryRun('symbolic-ref', 'HEAD'),
    git.tryRun('rev-parse', '--verify', 'HEAD'),
  ])
  // With both answers, the first commit was made a moment ago.
  if (branch && (!id || (await git.tryRun('cat-file', '-t', id.trim())))) return branch
  throw new GitError('HEAD does not lead to a commit')
}

export interface Uncommitted {
  /** Tracked paths whose content differs from HEAD, deleted ones included. */
  modified: string[]
  untracked: string[]
}

export async function readUncommitted(git: Git, prefix: string): Promise<Uncommitted> {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all']
  const status = await git
    .runOnWorkTree('status', ...options, '--ignore-submodules=all', '--', '.')
    .catch(() => undefined)
  if (status === undefined) {
    // A missing object stops `git status`. The index alone still tells what is new, and what may have been edited.
    const listed = async (...which: string[]): Promise<string[]> =>
      (await git.runOnWorkTree('ls-files', '-z', ...which).catch(() => '')).split('\0').slice(0, -1)
    return { modified: await listed('--modified'), untracked: await listed('--others', '--exclude-standard') }
  }
  const rows = status.split('\0').filter((row) => row !== '')
  const pathsOf = (untracked: boolean): string[] =>
    rows.filter((row) => row.startsWith('??') === untracked).map((row) => row.slice(3 + prefix.length))
  return { modified: pathsOf(false), untracked: pathsOf(true) }
}

/** The tracked paths that a sparse checkout leaves out. */
export async function readSkipped(git: Git): Promise<Set<string>> {
  const rows = (await git.run('ls-files', '-z', '-t')).split('\0')
  return new Set(rows.filter((row) => row.startsWith('S ')).map((row) => row.slice(2)))
}
