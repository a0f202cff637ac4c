import { unique } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import type { Git } from './git.js'
import { isShallow } from './repository.js'

/** How one file differs from a commit. */
export interface FileDiff {
  /** The changed lines in today's file. A deletion counts as the line that now follows it. */
  ranges: Array<[first: number, last: number]>
  added: string
  removed: string
  hunks: Hunk[]
}

/** `count` lines of today's file, from `firstLine` on, stand where the `removed` ones stood. */
export interface Hunk {
  firstLine: number
  count: number
  removed: string[]
}

/** Past this many paths, a patch is too large to say anything about one task. */
const MAX_PATCHED_PATHS = 200
const MAX_SIDE_CHARACTERS = 20_000
const DIFF_INDEX = [
  'diff-index',
  '--relative',
  '--no-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=all',
]

/** The commit where HEAD and `reference` parted. */
export async function mergeBaseWith(
  git: Git | undefined,
  reference: string,
  gitProblem = 'there is none here',
): Promise<string> {
  const refuse = (fault: string): CtxError => new CtxError('bad_revision', `--changed-since ${fault}`)
  if (!git) throw refuse(`needs a working git repository (${gitProblem}). Name the files with --changed-path instead.`)
  const commit = await git.tryRun('rev-parse', '--verify', '--end-of-options', `${reference}^{commit}`)
  const base = commit && (await git.tryRun('merge-base', 'HEAD', commit.trim()))
  if (base) return base.trim()
  throw refuse(`"${reference}" ${await whyNoBase(git, reference, commit !== undefined)}`)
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
    return rows.split('\0').flatMap((row) => /^[\d-]+\t[\d-]+\t(.+)$/s.exec(row)?.[1] ?? [])
  } catch (error) {
    // A partial clone lacks old content, and one unreadable file stops git too. Ids can be compared without either.
    const staged = await git.tryRun(...DIFF_INDEX, '--cached', '--name-only', '-z', commit, '--')
    if (staged !== undefined) return unique([...staged.split('\0').slice(0, -1), ...(await modified)])
    const cause = (error as Error).message
    throw new CtxError('git_failed', `git could not compare the work tree (${cause}). Use --changed-path instead.`)
  }
}

export async function readDiffs(git: Git, commit: string, paths: readonly string[]): Promise<Map<string, FileDiff>> {
  if (paths.length === 0) return new Map()
  const options = ['-p', '-U0', '--no-prefix', commit, '--', ...paths.slice(0, MAX_PATCHED_PATHS)]
  return parsePatch(await git.runOnWorkTree(...DIFF_INDEX, ...options).catch(() => ''))
}

function parsePatch(patch: string): Map<string, FileDiff> {
  const diffs = new Map<string, FileDiff>()
  let diff: FileDiff = { ranges: [], added: '', removed: '', hunks: [] }
  for (const line of patch.split('\n')) {
    if (line.startsWith('diff --git ')) {
      diff = { ranges: [], added: '', removed: '', hunks: [] }
    } else if (line.startsWith('@@')) {
      const [, first = '1', count = '1'] = /^@@ -\S+ \+(\d+)(?:,(\d+))?/.exec(line) ?? []
      const start = Number(first) + (count === '0' ? 1 : 0)
      diff.ranges.push([start, start + Math.max(0, Number(count) - 1)])
      diff.hunks.push({ firstLine: start, count: Number(count), removed: [] })
    } else if (diff.ranges.length === 0) {
      if (/^(\+\+\+|---) /.test(line)) diffs.set(unquote(line.slice(4).replace(/\t$/, '')), diff)
    } else if (line.startsWith('+') && diff.added.length < MAX_SIDE_CHARACTERS) {
      diff.added += `${line.slice(1, 500)}\n`
    } else if (line.startsWith('-')) {
      diff.hunks.at(-1)?.removed.push(line.slice(1).replace(/^\ufeff|\r$/g, ''))
      if (diff.removed.length < MAX_SIDE_CHARACTERS) diff.removed += `${line.slice(1, 500)}\n`
    }
  }
  diffs.delete('/dev/null')
  return diffs
}

/** Git writes a path with quotes, backslashes or control characters as a C string. */
function unquote(path: string): string {
  if (!path.startsWith('"')) return path
  const named: Record<string, string> = { t: '\t', n: '\n', r: '\r' }
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (named[code] ?? code),
    )
}
