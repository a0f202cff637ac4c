import { addTo, append, countBefore, groupBy, lazy } from '../../base/collections.js'
import { type FileDiff, type Hunk, lineDiff } from '../../base/line-diff.js'
import type { LineRange } from '../../base/lines.js'
import { fileNameOf } from '../../base/paths.js'
import { identifiersOf } from '../../base/words.js'
import { familyOf } from '../../languages/index.js'
import type { FileNames } from '../../languages/names/file-names.js'
import { secretsOfChange } from '../../privacy/changes.js'
import { maskValues } from '../../privacy/redact.js'
import type { ContentSource } from '../../workspace/disk-files.js'
import { type Content, textOf } from '../../workspace/file-content.js'
import type { Git } from '../../workspace/git/git.js'
import { readOldFiles } from '../../workspace/git/old-files.js'
import { sensitiveAt } from '../../workspace/settings/settings.js'
import { contentKindOf, isWithheld } from '../content-kind.js'
import { type FileFacts, factsOf } from '../file-facts.js'
import { isCause, isCodePath, type Unread } from '../unread.js'

/** One changed file, as it was and as it is. */
export interface Edit extends FileDiff {
  path: string
  before: FileFacts
  after: FileFacts
  /** The names of both versions, without the function bodies that are the same in both. */
  names(): [old: FileNames | undefined, now: FileNames | undefined]
  /** The values that the two versions together show to be secrets. */
  secrets(): ReadonlySet<string>
  /** Whether the change wrote this line of today's file. */
  wrote(line: number): boolean
  /** Whether it wrote or removed a line among these. */
  wroteAny(range: LineRange): boolean
}

export interface Comparison {
  /** Those that may be shown. */
  edits: Edit[]
  /** The code whose change could not be read. */
  unread: Unread[]
  /** Why a path has no changed lines to show, for each that has none. */
  hidden: Map<string, HiddenChange>
}

/** `same_text` is a change of mode, encoding or line ends alone. */
export type HiddenChange = Unread['cause'] | 'same_text' | 'symlink' | 'withheld_before' | 'copy_of_withheld'

/** One changed file. */
interface Versions {
  path: string
  old: Content
  now: Content
}

const NOTHING: Content = { problem: 'missing' }

/** Compares files with what `commit` had. Each is read and decoded as any other, and its lines come from masked text. */
export async function compareWith(
  git: Git,
  commit: string,
  paths: readonly string[],
  files: ContentSource,
  ignoresSpace = false,
): Promise<Comparison> {
  // Code comes first, in case the change is too large to read whole.
  const codeFirst = paths.toSorted((a, b) => Number(isCodePath(b)) - Number(isCodePath(a)))
  const [olds, sensitive] = await Promise.all([readOldFiles(git, commit, codeFirst), sensitiveAt(git, commit, paths)])
  const all = paths.map((path) => ({ path, old: olds.get(path) ?? NOTHING, now: files.content(path) }))
  const hidden = withholdEitherSide(all, new Set(sensitive), files)
  const unread: Unread[] = []
  const versions = all.filter(({ path, old, now }) => {
    const isSame = old.bytes && now.bytes && textOf(old) === textOf(now)
    const cause = isSame ? undefined : hidden.has(path) ? 'withheld' : whyNotCompared(path, old, now)
    // A new file takes nothing away, and no code imports its names from a minified one.
    if (cause && old !== NOTHING && isCodePath(path) && cause !== 'minified') unread.push({ path, cause })
    const why = isSame ? 'same_text' : now.problem === 'symlink' ? 'symlink' : (hidden.get(path) ?? cause)
    if (why) hidden.set(path, why)
    return !isSame && !cause && (old.bytes ?? now.bytes) !== undefined
  })
  const comparedOf = (content: Content): string =>
    ignoresSpace ? textOf(content).replace(/[^\S\n]+/g, '') : textOf(content)
  const origins = movesAmong(versions)
  const targets = new Map([...origins].map(([to, from]) => [from, to]))
  const edits = versions.map(({ path, old: own, now }): Edit => {
    const [movedFrom, movedTo] = [origins.get(path), targets.get(path)]
    const old = movedFrom === undefined ? own : (olds.get(movedFrom) as Content)
    // Facts are kept for each version, so one that stands under two paths is copied.
    const [before, after] = [factsOf(path, { ...old }), factsOf(path, now.bytes ? now : { ...NOTHING })]
    const secrets = lazy(() =>
      secretsOfChange({ text: textOf(old), masked: before.text() }, { text: textOf(now), masked: after.text() }, path),
    )
    const maskedOld = (): string => maskValues(before.text(), secrets())
    const hunks = movedTo === undefined ? hunksOf(comparedOf(old), comparedOf(now), maskedOld) : []
    const written = lazy(() => new Set(hunks.flatMap(linesWrittenBy)))
    const names = lazy((): ReturnType<Edit['names']> => {
      const [was, is] = [before, after].map((facts) => new Set(facts.bodies().map(({ source }) => source)))
      return [before.names(({ source }) => !is?.has(source)), after.names(({ source }) => !was?.has(source))]
    })
    const wrote = (line: number): boolean => written().has(line)
    const wroteAny = ({ firstLine, lastLine }: LineRange): boolean =>
      (hunks[countBefore(hunks, ({ afterLine, count }) => afterLine + count, firstLine)]?.afterLine ?? Infinity) <
      lastLine
    return { path, movedFrom, movedTo, hunks, before, after, names, secrets, wrote, wroteAny }
  })
  return { edits, unread, hidden }
}

/** Withholds, for the rest of the request, each file that either side of the change withholds. It says why. */
function withholdEitherSide(all: Versions[], wereSensitive: Set<string>, files: ContentSource): Comparison['hidden'] {
  const causes = new Map<string, HiddenChange>()
  for (const { path, old, now } of all) {
    if (isWithheld(path, now, files)) causes.set(path, 'withheld')
    else if (wereSensitive.has(path) || isWithheld(path, old, files)) causes.set(path, 'withheld_before')
  }
  const [withheld, shown] = [all.filter(({ path }) => causes.has(path)), all.filter(({ path }) => !causes.has(path))]
  for (const { path } of copiesOfWithheld(shown, withheld)) causes.set(path, 'copy_of_withheld')
  for (const path of causes.keys()) files.withhold(path)
  return causes
}

function whyNotCompared(path: string, old: Content, now: Content): Unread['cause'] | undefined {
  const [was, is] = [contentKindOf(path, old), contentKindOf(path, now)]
  if (isCause(is)) return is
  if (was === 'unreadable') return 'no_old_version'
  // Generated code that was deleted leaves its users as broken as any other.
  return isCause(was) && !(was === 'generated' && isCodePath(path)) ? was : undefined
}

/** The plain texts are compared, so that a new password is a change. The lines are those of the masked one. */
function hunksOf(old: string, now: string, maskedOld: () => string): Hunk[] {
  const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))
  const masked = lazy(() => maskedOld().split('\n'))
  return lineDiff(linesOf(old), linesOf(now)).map(({ afterLine, count, oldAfterLine, oldCount }) => ({
    afterLine,
    count,
    removed: oldCount > 0 ? masked().slice(oldAfterLine, oldAfterLine + oldCount) : [],
  }))
}

export const linesWrittenBy = ({ afterLine, count }: Hunk): number[] =>
  Array.from({ length: count }, (_, at) => afterLine + at + 1)

/** The same as plain data, by path. */
export const diffsOf = (edits: readonly Edit[]): Map<string, FileDiff> =>
  new Map(edits.map(({ path, hunks, movedFrom, movedTo }) => [path, { hunks, movedFrom, movedTo }]))

/** The share of their words that a deleted and a new file must have in common to be one. */
const LEAST_LIKENESS = 0.5
/** A word that more new files have does not help to find the right one. */
const MAX_HOLDERS = 16
const MAX_COMPARED = 4

/** For each new file that is a deleted one under another path, that path. */
function movesAmong(versions: readonly Versions[]): Map<string, string> {
  const [deleted, added] = [versions.filter(({ now }) => !now.bytes), versions.filter(({ old }) => !old.bytes)]
  const origins = new Map<string, string>()
  if (deleted.length === 0) return origins
  const wordsOf = (path: string, content: Content) => new Set([fileNameOf(path), ...identifiersOf(textOf(content))])
  const news = added.map(({ path, now }) => ({ path, items: wordsOf(path, now) }))
  const holdersOf = indexOf(news)
  const pairs = deleted.flatMap(({ path: from, old }) => {
    const words = [...wordsOf(from, old)]
    const votes = new Map<(typeof news)[number], number>()
    for (const holders of words.map(holdersOf))
      if (holders.length <= MAX_HOLDERS) for (const holder of holders) addTo(votes, holder, 1 / holders.length)
    return [...votes]
      .filter(([{ path }]) => familyOf(path) === familyOf(from))
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_COMPARED)
      .map(([{ path: to, items }]) => {
        const shared = words.filter((word) => items.has(word)).length
        return { from, to, likeness: (2 * shared) / (words.length + items.size) }
      })
  })
  const taken = new Set<string>()
  for (const { from, to, likeness } of pairs.sort((a, b) => b.likeness - a.likeness)) {
    if (likeness < LEAST_LIKENESS || taken.has(from) || origins.has(to)) continue
    taken.add(from)
    origins.set(to, from)
  }
  return origins
}

/** A new or deleted file is a copy of a withheld one if this share of the lines of either stands in the other. */
const COPIED_SHARE = 0.5
/** A shorter line, such as a closing bracket, is in too many files to tell. */
const SHORTEST_LINE = 6

/** The new and deleted files among `shown` that have the content of one of the `withheld`, as after a rename. */
function copiesOfWithheld(shown: readonly Versions[], withheld: readonly Versions[]): Versions[] {
  const linesOf = (content: Content): Set<string> => {
    const lines = textOf(content).split('\n')
    return new Set(lines.map((line) => line.trim()).filter(({ length }) => length >= SHORTEST_LINE))
  }
  const holdersOf = indexOf(withheld.flatMap(({ old, now }) => [{ items: linesOf(old) }, { items: linesOf(now) }]))
  return shown.filter(({ old, now }) => {
    const lines = withheld.length === 0 || (old.bytes && now.bytes) ? [] : [...linesOf(old.bytes ? old : now)]
    const shared = groupBy(lines.flatMap(holdersOf), ({ items }) => items)
    return [...shared].some(([secret, { length }]) => length >= COPIED_SHARE * Math.min(secret.size, lines.length))
  })
}

/** Looks up which of the holders have an item. */
function indexOf<Holder extends { items: Set<string> }>(holders: readonly Holder[]): (item: string) => Holder[] {
  const byItem = new Map<string, Holder[]>()
  for (const holder of holders) for (const item of holder.items) append(byItem, item, holder)
  return (item) => byItem.get(item) ?? []
}

const INDENT_COUNTS = /\.(?:pyi?|ya?ml|hs|ipynb)$|(?:^|\/)Makefile$/
const DOCSTRING = /(?<=^|:[ \t\r]*\n)\s*r?("""|''')[\s\S]*?\1/g
/** A space in a string is no layout. */
const TOKEN = /"[^"\n]*"|'[^'\n]*'|`[^`]*`|\S/g

/** The hunks that change only comments or layout. */
export function wordingHunks({ path, before, after, hunks, names }: Edit): Set<Hunk> {
  if (before.raw.text() === '' || after.raw.text() === '') return new Set()
  const [old, now] = [codeLines(before, names()[0]), codeLines(after, names()[1])]
  const token = INDENT_COUNTS.test(path) ? new RegExp(`^[ \\t]+(?=\\S)|${TOKEN.source}`, 'gm') : TOKEN
  const codeOf = (lines: string[]): string => (lines.join('\n').match(token) ?? []).join('').replace(/,(?=[)\]}])/g, '')
  let growth = 0
  return new Set(
    hunks.filter(({ afterLine, count, removed }) => {
      const was = old.slice(afterLine - growth, afterLine - growth + removed.length)
      growth += count - removed.length
      // A new password is no wording, even in a comment.
      const isMasked = (): boolean =>
        count > 0 && after.isMasked({ firstLine: afterLine + 1, lastLine: afterLine + count })
      return codeOf(was) === codeOf(now.slice(afterLine, afterLine + count)) && !isMasked()
    }),
  )
}

/** The file's lines without their comments. */
function codeLines({ path, raw }: FileFacts, file: FileNames | undefined): string[] {
  const lineEndsOf = (comment: string): string => comment.replace(/[^\n]+/g, '')
  const text = file?.text ?? raw.text()
  let [code, from] = ['', 0]
  for (const { start, end } of file?.reading.comments ?? []) {
    code += text.slice(from, start) + lineEndsOf(text.slice(start, end))
    from = end
  }
  code += text.slice(from)
  return (/\.pyi?$/.test(path) ? code.replace(DOCSTRING, lineEndsOf) : code).split('\n')
}
