// What an answer did not look at, and the note that says so.
import { groupBy, sum, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { firstFew, plural } from '../base/phrases.js'
import { isDistinct } from '../base/words.js'
import { familyOf, languageOf } from '../languages/index.js'
import { occurrences } from '../languages/names/file-names.js'
import { isCode, roleOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/disk-files.js'

/** Why code is not read as code, in the words of a note. */
export const CAUSES = {
  generated: 'generated',
  minified: 'minified',
  too_large: `over ${describeBytes(LIMITS.fileBytes)}`,
  binary: 'binary',
  malformed: 'not a valid notebook',
  unreadable: 'unreadable',
  no_language: 'in a language that ctx does not outline',
  mixed_line_ends: 'with mixed line ends',
  no_old_version: 'git cannot give its old version',
  past_limit: 'past the limit of work',
  withheld: 'withheld',
} as const

/** A file of code that was not examined. */
export interface Unread {
  path: string
  cause: keyof typeof CAUSES
  /** The wanted names that it contains. Undefined where it could not be searched at all. */
  words?: string[]
}

const NAMED_FILES = 5
const NAMED_WORDS = 3

export const isCodePath = (path: string): boolean => isCode(roleOf(path))

export const isCause = (kind: string): kind is Unread['cause'] => kind in CAUSES

/** Those that could use what `homes` define. Another language counts only by a name that cannot occur by accident. */
export function ableToUse(unread: readonly Unread[], homes: readonly string[]): Unread[] {
  const families = new Set(homes.map(familyOf))
  return unread.filter(
    ({ path, words }) => homes.length === 0 || families.has(familyOf(path)) || words?.some(isDistinct),
  )
}

/** Those of the files whose definitions would not all be seen. */
export function notOutlined(paths: readonly string[], files: ContentSource): Unread[] {
  return paths.filter(isCodePath).flatMap((path): Unread | [] => {
    if (!languageOf(path)) return { path, cause: 'no_language' }
    const hasBareCr = /\r(?!\n)/.test(files.peek(path).bytes?.toString('latin1') ?? '')
    return hasBareCr ? { path, cause: 'mixed_line_ends' } : []
  })
}

export const incomplete = (message: string, action: string, source_path?: string): Diagnostic => ({
  reason: 'answer_incomplete',
  ...(source_path !== undefined && { source_path }),
  message,
  action,
})

/** `2 source files are`, or with other verbs. */
export const sourceFiles = (count: number, one: string, many: string): string =>
  `${plural(count, 'source file')} ${count === 1 ? one : many}`

export function withCauses(files: readonly Unread[]): string {
  const named = files.map(({ path, cause }) => `${path} (${CAUSES[cause]})`)
  return firstFew(named, NAMED_FILES)
}

/** At most three notes: for the code that contains a name, the code that could not be searched, and what is withheld. */
export function unreadNotes(unread: readonly Unread[], files: ContentSource): Diagnostic[] {
  const each = uniqueBy(unread, ({ path }) => path)
  const byKind = groupBy(each, ({ cause, words }) => (words ? 'containing' : cause === 'withheld' ? cause : 'blind'))
  return [...byKind]
    .sort(([a], [b]) => Number(b === 'containing') - Number(a === 'containing'))
    .map(([kind, alike]) => {
      const noun = alike.every(({ path }) => isCodePath(path)) ? 'source file' : 'file'
      const were = `${plural(alike.length, noun)} ${alike.length === 1 ? 'was' : 'were'}`
      if (kind === 'containing') return containingNote(alike, files)
      if (kind === 'withheld')
        return incomplete(`${were} withheld, and so not searched.`, 'Ask someone who may read them to check there.')
      const action = 'Check their permissions, or search them by hand.'
      return incomplete(`${were} not searched: ${withCauses(alike)}.`, action, alike[0]?.path)
    })
}

function containingNote(alike: readonly Unread[], files: ContentSource): Diagnostic {
  const places = alike.map(({ path, cause, words = [] }, at) => {
    const bytes = at < NAMED_FILES ? (files.peek(path).bytes ?? files.raw(path)) : undefined
    const text = bytes?.toString('latin1') ?? ''
    const count = sum(words.slice(0, NAMED_WORDS), (word) => sum(occurrences(text, asLatin1(word)), () => 1))
    return `${path} (${CAUSES[cause]}, ${plural(count, 'time')}${words.length > NAMED_WORDS ? ' or more' : ''})`
  })
  const names = firstFew([...new Set(alike.flatMap(({ words = [] }) => words))], NAMED_WORDS)
  const subject = sourceFiles(alike.length, `that contains ${names} was`, `that contain ${names} were`)
  const action = 'Search them by hand before you take this answer as complete.'
  return incomplete(`${subject} not examined: ${firstFew(places, NAMED_FILES)}.`, action, alike[0]?.path)
}

/** A word as it stands in bytes that are read one character each. */
export const asLatin1 = (word: string): string => Buffer.from(word).toString('latin1')
