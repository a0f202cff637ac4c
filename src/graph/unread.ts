// What an answer did not look at, and the note that says so.
import { groupBy, sum, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { describeBytes, LIMITS } from '../base/limits.js'
import { firstFew, plural } from '../base/phrases.js'
import { familyOf, languageOf } from '../languages/index.js'
import { occurrences } from '../languages/names/file-names.js'
import { isCode, roleOf } from '../languages/roles.js'
import type { Content } from '../workspace/file-content.js'
import { contentKindOf, isWithheld, secretClassOf } from './content-kind.js'
import { isDistinct } from './names/meaning.js'
import { type Spelling, scanFor } from './names/spellings.js'
import type { WorkspaceGraph } from './workspace-graph.js'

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
  /** The wanted names that it spells. Undefined where it could not be searched at all. */
  words?: string[]
}

const NAMED_FILES = 5
const NAMED_WORDS = 3

export const isCodePath = (path: string): boolean => isCode(roleOf(path))

/** The files that spell each word and can be read, and the code that cannot. A withheld file is never searched. */
export function searchFor(
  words: readonly string[],
  graph: WorkspaceGraph,
  paths = graph.files.paths,
): { spellings: Map<string, Spelling[]>; unread: Unread[] } {
  const unread = new Map<string, Unread>()
  const skipped = new Map<string, Unread['cause'] | undefined>()
  const peek = (path: string): Content => {
    const content = graph.files.peek(path)
    const cause = isWithheld(path, content, graph.files) ? 'withheld' : contentKindOf(path, content)
    if (cause === 'text') return content
    if (cause === 'withheld' && mayConfigure(path, content, words)) unread.set(path, { path, cause })
    if (!isCause(cause) || !isCodePath(path)) return { problem: 'missing' }
    const bytes = cause === 'withheld' ? undefined : (content.bytes ?? graph.files.raw(path))
    if (bytes) skipped.set(path, cause)
    else unread.set(path, { path, cause })
    return bytes ? { bytes } : { problem: 'missing' }
  }
  const spellings = scanFor(words, { paths, peek })
  if (!words.some(Boolean)) for (const path of paths) peek(path)
  for (const [word, all] of spellings) {
    for (const { path } of all.toSorted((a, b) => Number(b.looksDeclared) - Number(a.looksDeclared))) {
      const cause = skipped.get(path)
      if (cause && !unread.get(path)?.words?.push(word)) unread.set(path, { path, cause, words: [word] })
    }
    spellings.set(
      word,
      all.filter(({ path }) => !skipped.has(path)),
    )
  }
  return { spellings, unread: [...unread.values()] }
}

/** Whether a withheld file is configuration that may set one of the words. Keys and recordings set nothing. */
function mayConfigure(path: string, content: Content, words: readonly string[]): boolean {
  const kind = secretClassOf(path, content)
  if (kind === 'env_file') return words.some((word) => /^[A-Z][A-Z\d_]+$/.test(word))
  return kind ? kind === 'kubernetes_secret' : roleOf(path) === 'other' && content.bytes !== undefined
}

export const isCause = (kind: string): kind is Unread['cause'] => kind in CAUSES

/** Those that could use what `homes` define. Another language counts only by a name that is not spelled by chance. */
export function ableToUse(unread: readonly Unread[], homes: readonly string[]): Unread[] {
  const families = new Set(homes.map(familyOf))
  return unread.filter(
    ({ path, words }) => homes.length === 0 || families.has(familyOf(path)) || words?.some(isDistinct),
  )
}

/** Those of the files whose definitions would not all be seen. */
export function notOutlined(paths: readonly string[], graph: WorkspaceGraph): Unread[] {
  return paths.filter(isCodePath).flatMap((path): Unread | [] => {
    if (!languageOf(path)) return { path, cause: 'no_language' }
    const hasBareCr = /\r(?!\n)/.test(graph.files.peek(path).bytes?.toString('latin1') ?? '')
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

export const withCauses = (files: readonly Unread[]): string =>
  firstFew(
    files.map(({ path, cause }) => `${path} (${CAUSES[cause]})`),
    NAMED_FILES,
  )

/** At most three notes: for the code that spells a name, the code that could not be searched, and what is withheld. */
export function unreadNotes(unread: readonly Unread[], graph: WorkspaceGraph): Diagnostic[] {
  const byKind = groupBy(
    uniqueBy(unread, ({ path }) => path),
    ({ cause, words }) => (words ? 'spelling' : cause === 'withheld' ? cause : 'blind'),
  )
  return [...byKind]
    .sort(([a], [b]) => Number(b === 'spelling') - Number(a === 'spelling'))
    .map(([kind, files]) => {
      const noun = files.every(({ path }) => isCodePath(path)) ? 'source file' : 'file'
      const were = `${plural(files.length, noun)} ${files.length === 1 ? 'was' : 'were'}`
      if (kind === 'spelling') return spellingNote(files, graph)
      if (kind === 'withheld')
        return incomplete(`${were} withheld, and so not searched.`, 'Ask someone who may read them to check there.')
      const action = 'Check their permissions, or search them by hand.'
      return incomplete(`${were} not searched: ${withCauses(files)}.`, action, files[0]?.path)
    })
}

function spellingNote(files: readonly Unread[], graph: WorkspaceGraph): Diagnostic {
  const places = files.map(({ path, cause, words = [] }, at) => {
    const bytes = at < NAMED_FILES ? (graph.files.peek(path).bytes ?? graph.files.raw(path)) : undefined
    const text = bytes?.toString('latin1') ?? ''
    const count = sum(words.slice(0, NAMED_WORDS), (word) => sum(occurrences(text, asBytes(word)), () => 1))
    return `${path} (${CAUSES[cause]}, ${plural(count, 'time')}${words.length > NAMED_WORDS ? ' or more' : ''})`
  })
  const names = firstFew([...new Set(files.flatMap(({ words = [] }) => words))], NAMED_WORDS)
  const subject = sourceFiles(files.length, `that spells ${names} was`, `that spell ${names} were`)
  return incomplete(
    `${subject} not examined: ${firstFew(places, NAMED_FILES)}.`,
    'Search them by hand before you take this answer as complete.',
    files[0]?.path,
  )
}

const asBytes = (word: string): string => Buffer.from(word).toString('latin1')
