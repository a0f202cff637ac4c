import { append, unique } from '../../base/collections.js'
import { escapeRegExp } from '../../base/words.js'
import { looksDeclared } from '../../languages/names/file-names.js'
import type { ContentSource } from '../../workspace/file-content.js'

/** A file that spells a word. */
export interface Spelling {
  path: string
  bytes: number
  /** By the words before it, the file may well define it. */
  looksDeclared: boolean
}

const MAX_CHOICES = 200

/** One pass over the files, for those that spell each of the words. */
export function scanFor(
  words: readonly string[],
  files: Pick<ContentSource, 'paths' | 'peek'>,
  paths = files.paths,
): Map<string, Spelling[]> {
  const found = new Map<string, Spelling[]>()
  if (!words.some(Boolean)) return found
  // Bytes are searched as they are, one character each, which spares decoding them.
  const byBytes = new Map(unique(words.filter(Boolean)).map((word) => [Buffer.from(word).toString('latin1'), word]))
  const longestFirst = [...byBytes.keys()].sort((a, b) => b.length - a.length)
  // With many words it is quicker to look up each word of the text than to try each of them at every place.
  const odd = longestFirst.filter((word) => /[^\w$]/.test(word))
  const choices =
    longestFirst.length > MAX_CHOICES ? [...odd.map(escapeRegExp), '[\\w$]+'] : longestFirst.map(escapeRegExp)
  const anyWord = new RegExp(`(?:${choices.join('|')})(?![\\w$])`, 'g')
  for (const path of paths) {
    const text = files.peek(path).bytes?.toString('latin1') ?? ''
    const declared = new Map<string, boolean>()
    for (let match = anyWord.exec(text); match; match = anyWord.exec(text)) {
      if (byBytes.has(match[0]) && !declared.get(match[0]) && !/[\w$]/.test(text.charAt(match.index - 1)))
        declared.set(match[0], looksDeclared(text, match.index))
    }
    for (const [word, isDeclared] of declared)
      append(found, byBytes.get(word) as string, { path, bytes: text.length, looksDeclared: isDeclared })
  }
  return found
}
