// The one search for whole words in all files. It says what it could not search.
import { append, unique } from '../base/collections.js'
import { detached, escapeRegExp } from '../base/words.js'
import { familyOf } from '../languages/index.js'
import { looksDeclared } from '../languages/names/file-names.js'
import { roleOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/disk-files.js'
import type { Content } from '../workspace/file-content.js'
import { type ContentKind, contentKindOf, isWithheld, secretClassOf } from './content-kind.js'
import { asLatin1, isCause, isCodePath, type Unread } from './unread.js'

/** A file whose raw text contains a word. */
export interface WordHit {
  path: string
  bytes: number
  /** By the words around it, the file may well define it. */
  looksDeclared: boolean
}

interface FoundWords {
  hits: Map<string, WordHit[]>
  /** The code that is not read as code but contains a word, and the files that could not be searched. */
  unread: Unread[]
}

/** The words that have a match of `part` in them, in any case, and that `accepts` takes. */
interface WordPart {
  part: string
  accepts?(word: string): boolean
}

/** With more words, it is quicker to look up each word of the text than to try each of them at every place. */
const MAX_CHOICES = 200

/** One pass over the files. A withheld file is never searched. */
export function findWords(wanted: readonly string[] | WordPart, files: ContentSource, paths = files.paths): FoundWords {
  const words = 'part' in wanted ? [] : unique(wanted.filter(Boolean))
  const wordsIn = wordMatcher(words, 'part' in wanted ? wanted : undefined)
  const hits = new Map<string, WordHit[]>()
  const unread: Array<Unread & { looksDeclared?: boolean }> = []
  for (const path of paths) {
    const content = files.peek(path)
    const kind = visibleKindOf(path, content, files)
    if (kind === 'text') {
      const bytes = content.bytes?.length ?? 0
      for (const [word, looksDeclared] of wordsIn(content.bytes)) append(hits, word, { path, bytes, looksDeclared })
    } else if (kind === 'withheld') {
      if (isCodePath(path) || mayConfigure(path, content, words)) unread.push({ path, cause: kind })
    } else if (isCause(kind) && isCodePath(path)) {
      const bytes = content.bytes ?? files.raw(path)
      const found = wordsIn(bytes)
      const looksDeclared = [...found.values()].includes(true)
      if (!bytes || found.size > 0)
        unread.push({ path, cause: kind, looksDeclared, ...(bytes && { words: [...found.keys()] }) })
    }
  }
  return { hits, unread: unread.sort((a, b) => Number(b.looksDeclared ?? 0) - Number(a.looksDeclared ?? 0)) }
}

/** The kind of a file's content, unless the file is withheld. */
export const visibleKindOf = (path: string, content: Content, files: ContentSource): ContentKind | 'withheld' =>
  isWithheld(path, content, files) ? 'withheld' : contentKindOf(path, content)

/** Gives the words that a text contains, each with whether it looks declared there. */
function wordMatcher(words: readonly string[], partial?: WordPart): (bytes?: Buffer) => Map<string, boolean> {
  // Bytes are searched as they are, one character each, which spares decoding them.
  const byBytes = new Map(words.map((word) => [asLatin1(word), word]))
  const longestFirst = [...byBytes.keys()].sort((a, b) => b.length - a.length)
  const odd = longestFirst.filter((word) => /[^\w$]/.test(word))
  const choices = words.length > MAX_CHOICES ? [...odd.map(escapeRegExp), '[\\w$]+'] : longestFirst.map(escapeRegExp)
  const anyWord = partial
    ? new RegExp(`(?:${partial.part})[\\w$]*(?<=([\\w$]+))`, 'gi')
    : new RegExp(`(${choices.join('|') || '(?!)'})(?![\\w$])`, 'g')
  return (bytes) => {
    const found = new Map<string, boolean>()
    if (!bytes || (words.length === 1 && !bytes.includes(words[0] as string))) return found
    const text = bytes.toString('latin1')
    for (let match = anyWord.exec(text); match; match = anyWord.exec(text)) {
      const written = match[1] as string
      const at = anyWord.lastIndex - written.length
      const word = partial ? detached(written) : byBytes.get(written)
      if (word === undefined || found.get(word) || /[\w$]/.test(text.charAt(at - 1))) continue
      if (partial?.accepts?.(word) !== false) found.set(word, looksDeclared(text, at))
    }
    return found
  }
}

/** The files whose code can use that of these files. */
export const pathsLike = (homes: ReadonlyArray<{ path: string }>, files: ContentSource): string[] => {
  const families = new Set(homes.map(({ path }) => familyOf(path)))
  return files.paths.filter((path) => families.has(familyOf(path)))
}

/** Whether a withheld file is configuration that may set one of the words. Keys and recordings set nothing. */
function mayConfigure(path: string, content: Content, words: readonly string[]): boolean {
  const kind = secretClassOf(path, content)
  if (kind === 'env_file') return words.some((word) => /^[A-Z][A-Z\d_]+$/.test(word))
  return kind ? kind === 'kubernetes_secret' : roleOf(path) === 'other' && content.bytes !== undefined
}

/** A pattern for a text as whole words. A flag ends where its dashes do. */
export function wholeWords(text: string): RegExp {
  const edge = text.startsWith('-') ? '[\\w-]' : '\\w'
  const [start, end] = [/^[\w-]/.test(text) ? `(?<!${edge})` : '', /\w$/.test(text) ? `(?!${edge})` : '']
  return new RegExp(start + escapeRegExp(text) + end)
}
