import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Git, GitError } from './git.js'

/** Where a repository stands. */
export interface RepositoryState {
  /** Undefined before the first commit. */
  head: string | undefined
  /** Null on a detached head. */
  branch: string | null
  /** The operation that is under way, such as `merge`. */
  operation: string | undefined
  /** The root's path below the git top level, with a final slash; '' when they are the same. */
  prefix: string
}

const OPERATION_MARKERS: Record<string, string> = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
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
    operation: Object.entries(OPERATION_MARKERS).find(([marker]) => existsSync(join(gitFolder, marker)))?.[1],
    prefix,
  }
}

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

/** The commit that the first-parent line starts from. It is the same in every full clone. */
export async function readRootCommit(git: Git, head: string): Promise<string | undefined> {
  return (await git.tryRun('rev-list', '--first-parent', '--max-parents=0', head, '--'))?.trim() || undefined
}

export interface Uncommitted {
  /** Tracked paths whose content differs from HEAD, deleted ones included. */
  modified: string[]
  untracked: string[]
}

export async function readUncommitted(git: Git, prefix: string): Promise<Uncommitted> {
  // The branch line is asked for only so that a clean tree prints something, which spares simple-git's wait.
  const options = ['--porcelain', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all']
  const rows = (await git.runOnWorkTree('status', ...options, '--ignore-submodules=all', '--', '.').catch(() => ''))
    .split('\0')
    .filter((row) => row !== '' && !row.startsWith('##'))
  const pathsOf = (untracked: boolean): string[] =>
    rows.filter((row) => row.startsWith('??') === untracked).map((row) => row.slice(3 + prefix.length))
  return { modified: pathsOf(false), untracked: pathsOf(true) }
}

/** The tracked paths that a sparse checkout leaves out. */
export async function readSkipped(git: Git): Promise<Set<string>> {
  const rows = (await git.run('ls-files', '-z', '-t')).split('\0')
  return new Set(rows.filter((row) => row.startsWith('S ')).map((row) => row.slice(2)))
}
