import { lazy } from '../../base/collections.js'
import { lineDiff } from '../../base/line-diff.js'
import { type Content, type ContentSource, textOf } from '../../workspace/file-content.js'
import type { FileDiff, Hunk } from '../../workspace/git/diff.js'
import type { Git } from '../../workspace/git/git.js'
import { readOldFiles } from '../../workspace/git/old-files.js'
import { contentKindOf, isWithheld } from '../content-kind.js'
import { type FileFacts, factsOf } from '../file-facts.js'
import { isCause, isCodePath, type Unread } from '../unread.js'
import { movesAmong } from './moves.js'

/** One changed file, as it was and as it is. */
export interface Edit extends FileDiff {
  path: string
  before: FileFacts
  after: FileFacts
  /** Whether the change wrote this line of today's file. */
  wrote(line: number): boolean
}

export interface Comparison {
  /** Those that may be shown. */
  edits: Edit[]
  /** The code whose change could not be read. */
  unread: Unread[]
  /** The paths whose text is as it was. */
  same: Set<string>
}

const NOTHING: Content = { problem: 'missing' }

/** Compares files with what `commit` had. Each is read and decoded as any other, and its lines come from masked text. */
export async function compareWith(
  git: Git,
  commit: string,
  paths: readonly string[],
  files: ContentSource,
): Promise<Comparison> {
  // Code comes first, in case the change is too large to read whole.
  const codeFirst = paths.toSorted((a, b) => Number(isCodePath(b)) - Number(isCodePath(a)))
  const olds = await readOldFiles(git, commit, codeFirst)
  const unread: Unread[] = []
  const same = new Set<string>()
  const versions = paths.flatMap((path) => {
    const [old = NOTHING, now] = [olds.get(path), files.has(path) ? files.glance(path) : NOTHING]
    const isHidden = isWithheld(path, now, files) || isWithheld(path, old, files)
    const cause = whyNotCompared(path, old, now)
    if (old.bytes && now.bytes?.equals(old.bytes)) same.add(path)
    else if (!cause && !isHidden) return { path, old, now: files.content(path) }
    // A new file takes nothing away, and no code imports its names from a minified one.
    else if (old !== NOTHING && isCodePath(path) && cause !== 'minified')
      unread.push({ path, cause: cause && isCause(cause) && !isHidden ? cause : 'withheld' })
    return []
  })
  const only = (side: 'old' | 'now', other: 'old' | 'now'): Map<string, string> =>
    new Map(versions.flatMap((each) => (each[other].bytes ? [] : [[each.path, textOf(each[side])]])))
  const origins = movesAmong(only('old', 'now'), only('now', 'old'))
  const targets = new Map([...origins].map(([to, from]) => [from, to]))
  const edits = versions.map(({ path, old: own, now }): Edit => {
    const [movedFrom, movedTo] = [origins.get(path), targets.get(path)]
    const old = movedFrom === undefined ? own : (olds.get(movedFrom) as Content)
    // Facts are kept for each version, so one that stands under two paths is copied.
    const [before, after] = [factsOf(path, { ...old }), factsOf(path, now.bytes ? now : { ...NOTHING })]
    const hunks = movedTo === undefined ? hunksOf(textOf(old), textOf(now), before) : []
    const written = lazy(
      () => new Set(hunks.flatMap(({ afterLine, count }) => Array.from({ length: count }, (_, at) => afterLine + at))),
    )
    return { path, movedFrom, movedTo, hunks, before, after, wrote: (line) => written().has(line - 1) }
  })
  return { edits, unread, same }
}

function whyNotCompared(path: string, old: Content, now: Content): string | undefined {
  const [was, is] = [contentKindOf(path, old), contentKindOf(path, now)]
  if (is !== 'text' && isCause(is)) return is
  if (was === 'unreadable') return 'no_old_version'
  // Generated code that was deleted leaves its users as broken as any other.
  return isCause(was) && !(was === 'generated' && isCodePath(path)) ? was : undefined
}

/** The plain texts are compared, so that a new password is a change. The lines are those of the masked one. */
function hunksOf(old: string, now: string, before: FileFacts): Hunk[] {
  const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))
  const masked = lazy(() => before.text().split('\n'))
  return lineDiff(linesOf(old), linesOf(now)).map(({ afterLine, count, oldAfterLine, oldCount }) => ({
    afterLine,
    count,
    removed: oldCount > 0 ? masked().slice(oldAfterLine, oldAfterLine + oldCount) : [],
  }))
}

/** The same as plain data, by path. */
export const diffsOf = (edits: readonly Edit[]): Map<string, FileDiff> =>
  new Map(edits.map(({ path, hunks, movedFrom, movedTo }) => [path, { hunks, movedFrom, movedTo }]))
