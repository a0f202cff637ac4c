import { join } from 'node:path'
import { lazy, memoize, unique } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { foldersAbove } from '../../base/paths.js'
import { statOf } from '../read-file.js'
import { type Git, GitError } from './git.js'
import { listWithGit, openSubmodule, SUBMODULE_MODE, type Submodule, submodulesAt } from './listing.js'
import { isShallow, readUncommitted } from './repository.js'

/** Paths are from the root, and a move is a deletion and an addition. */
const PLAIN_PATHS = ['--relative', '--no-renames', '-z']
const DIFF_INDEX = ['diff-index', ...PLAIN_PATHS, '--no-ext-diff', '--no-textconv', '--ignore-submodules=all']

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
  return `is not in this shallow clone, which may lack other branches. If the name is right, ${widen}.`
}

/** The tracked paths whose content in the work tree differs from `commit`. `modified` differ from HEAD. */
export async function pathsChangedSince(git: Git, commit: string, modified: Promise<string[]>): Promise<string[]> {
  try {
    // Unlike --name-only, --numstat compares content, so a file that was merely touched is left out.
    const rows = (await git.runOnWorkTree(...DIFF_INDEX, '--numstat', commit, '--')).split('\0')
    const paths = rows.flatMap((row) => /^[\d-]+\t[\d-]+\t(.+)$/s.exec(row)?.[1] ?? [])
    // It does not compare a file that is binary, by its content or by the user's settings, and counts it as `-`.
    const binary = new Set(rows.flatMap((row) => /^-\t-\t(.+)$/s.exec(row)?.[1] ?? []))
    if (binary.size === 0) return paths
    const doubtful = (await listDifferences(git, commit)).filter((each) => binary.has(each.path) && !each.hasNewMode)
    const touched = await merelyTouched(git, doubtful)
    return paths.filter((path) => !touched.has(path))
  } catch (error) {
    // A partial clone lacks old content, and one unreadable file stops git too. Ids can be compared without either.
    const staged = await git.tryRun(...DIFF_INDEX, '--cached', '--name-only', commit, '--')
    if (staged !== undefined) return unique([...staged.split('\0').slice(0, -1), ...(await modified)])
    const cause = (error as Error).message
    throw new CtxError('git_failed', `git could not compare the work tree (${cause}). Use --changed-path instead.`)
  }
}

/** The paths that differ between `commit` and HEAD. A submodule is one path. */
export async function pathsCommittedSince(git: Git, commit: string): Promise<string[]> {
  const options = ['-r', '--name-only', ...PLAIN_PATHS]
  return (await git.run('diff-tree', ...options, commit, 'HEAD', '--')).split('\0').slice(0, -1)
}

/** Git calls a file changed when only its time stamps differ, until a command that writes the index has looked at it. */
interface Difference {
  path: string
  /** The commit's blob, when only the file's time stamps say that it differs. */
  doubtfulBlob?: string
  hasNewMode?: boolean
}

/** The old and new mode, the old and new id, the status and the path. */
const RAW_ENTRY = /:(\d+) (\d+) ([\da-f]+) ([\da-f]+) (\w+)\0([^\0]*)\0/g
/** Keeps a command line within every system's limit. */
const PATHS_PER_CALL = 100

async function listDifferences(git: Git, commit: string): Promise<Difference[]> {
  // `dirty` compares a submodule's commit without starting git inside it, where its own filters would run.
  const options = ['--raw', ...PLAIN_PATHS, '--ignore-submodules=dirty']
  const raw = await git.runOnWorkTree('diff-index', ...options, `${commit}^{commit}`, '--')
  return [...raw.matchAll(RAW_ENTRY)].flatMap(([, oldMode, newMode, before = '', after = '', status, path = '']) => {
    if (before === after && status === 'M') return []
    if (status !== 'M' || !/^0+$/.test(after)) return { path }
    return { path, doubtfulBlob: before, hasNewMode: oldMode !== newMode }
  })
}

async function merelyTouched(git: Git, differences: Difference[]): Promise<Set<string>> {
  // `hash-object` would follow a link, and wait on a FIFO.
  const doubtful = differences.filter(
    ({ path, doubtfulBlob }) => doubtfulBlob && statOf(join(git.folder, path))?.isFile(),
  )
  const touched = new Set<string>()
  for (let start = 0; start < doubtful.length; start += PATHS_PER_CALL) {
    const batch = doubtful.slice(start, start + PATHS_PER_CALL)
    const blobs = (await git.runOnWorkTree('hash-object', '--', ...batch.map(({ path }) => path))).split('\n')
    for (const [index, { path, doubtfulBlob }] of batch.entries()) if (blobs[index] === doubtfulBlob) touched.add(path)
  }
  return touched
}

/** The submodules whose commit differs from the one in `commit`, and whose files are not here to be compared. */
export async function submodulesChangedSince(git: Git, commit: string): Promise<string[]> {
  const options = ['--cached', '--raw', ...PLAIN_PATHS, '--ignore-submodules=none']
  const rows = (await git.tryRun('diff-index', ...options, commit, '--')) ?? ''
  return [...rows.matchAll(RAW_ENTRY)].flatMap(([, oldMode, newMode, , , , path = '']) =>
    [oldMode, newMode].includes(SUBMODULE_MODE) && !openSubmodule(git, path) ? path : [],
  )
}

/** The paths in checked-out submodules that differ from what `commit` records for them, untracked ones too. */
export async function changedInSubmodules(git: Git, commit: string): Promise<string[]> {
  const changedIn = async ({ inner, recorded }: Submodule): Promise<string[]> => {
    if (!recorded) return listWithGit(inner)
    const { modified, untracked } = await readUncommitted(inner, '')
    // A shallow submodule may lack the recorded commit.
    const tracked = await pathsChangedSince(inner, recorded, Promise.resolve(modified)).catch(() => modified)
    return [...tracked, ...untracked, ...(await changedInSubmodules(inner, recorded))]
  }
  const submodules = await submodulesAt(git, commit)
  const changed = await Promise.all(submodules.map((each) => changedIn(each).catch(() => [])))
  return changed.flatMap((paths, at) => paths.map((path) => `${submodules[at]?.folder}/${path}`))
}

/**
 * The files at or under `paths` whose content differs from `commit`, sorted. Uncommitted, new and deleted files count.
 * Undefined when that cannot be told: there is no git, or this clone does not have the commit.
 */
export type ChangedSince = (commit: string, paths: readonly string[]) => Promise<string[] | undefined>

/** A name such as `HEAD` moves, and anything else could be read as an option. */
const COMMIT_ID = /^[\da-f]{4,64}$/i

/** It remembers what git said, so make one for each request. */
export function changedSinceCommit(git: Git | undefined): ChangedSince {
  if (!git) return async () => undefined
  const differencesFrom = memoize(async (commit: string): Promise<Difference[]> => {
    const [own, inner] = await Promise.all([listDifferences(git, commit), changedInSubmodules(git, commit)])
    return [...own, ...inner.map((path) => ({ path }))]
  })
  const untracked = lazy(() => git.run('ls-files', '--others', '--exclude-standard', '-z'))
  return async (commit, paths) => {
    if (!COMMIT_ID.test(commit)) return undefined
    const wanted = new Set(paths)
    // A changed submodule is listed as one entry, which stands for every path inside it.
    const holders = new Set(paths.flatMap(foldersAbove))
    const isWanted = ({ path }: Difference): boolean =>
      path !== '' && (wanted.has(path) || holders.has(path) || foldersAbove(path).some((folder) => wanted.has(folder)))
    try {
      const [differences, others] = await Promise.all([differencesFrom(commit), untracked()])
      const candidates = [...differences, ...others.split('\0').map((path) => ({ path }))].filter(isWanted)
      const touched = await merelyTouched(git, candidates)
      return unique(candidates.flatMap(({ path }) => (touched.has(path) ? [] : path))).sort()
    } catch (error) {
      if (error instanceof GitError) return undefined
      throw error
    }
  }
}
