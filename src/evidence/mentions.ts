import { lazy } from '../base/collections.js'
import { joinPath } from '../base/paths.js'

/** Something in a text that looks like a path. */
export interface Mention {
  /** With forward slashes, and without a line number or fragment. */
  path: string
  /** The target of a Markdown link, which is relative to its document. */
  isLink: boolean
}

const MAX_PATH_LENGTH = 400
const URL = /(?:\b[a-z]{2,12}:\/\/|\bwww\.)[^\s)>\]"'`]*/gi
const HTML_TAG = /<\/?(?:code|tt|b|i|em|strong|li|td|p|a|br)\b[^<>=]{0,8}>/g
/** It takes in the characters of globs and placeholders, so that a part of one is never taken for a path. */
const WORD = lazy(() => /[\p{L}\p{N}\p{M}_./\\@+~%*?$<>{}…#-]+/gu)
/** Chinese and Japanese prose runs into a path with no space between. */
const ADJOINING_PROSE =
  /^[\u3040-\u30ff\u4e00-\u9fff]+(?=[A-Za-z]{2,40}\/)|(?<=\.[a-z]{1,8})[\u3040-\u30ff\u4e00-\u9fff].*/g
const NOT_LITERAL = /[*?$<>{}%…]|\.\.\.|^~|(?:^|\/)path\/to\/|YYYY|XXX|NNN/
/** In quotes or a link, a path may hold spaces and brackets. */
const QUOTED = /`[^`]{1,400}`|"[^"]{1,400}"|'[^']{1,400}'|\]\([^()]{1,400}\)/g

/** The literal paths on one line: no URLs, globs or placeholders. `exists` decides for those with spaces in them. */
export function mentionsIn(line: string, exists: (mention: Mention) => boolean): Mention[] {
  const mentions: Mention[] = []
  const text = line
    .replace(URL, ' ')
    .replace(HTML_TAG, ' ')
    .replace(QUOTED, (quoted) => {
      const isLink = quoted.startsWith(']')
      const mention = { path: tidy(quoted.slice(isLink ? 2 : 1, -1)), isLink }
      if (!exists(mention)) return quoted
      mentions.push(mention)
      return ' '
    })
  for (const { 0: word, index } of text.matchAll(WORD())) {
    if (word.length > MAX_PATH_LENGTH || !/[./\\]/.test(word)) continue
    const path = tidy(word)
    if (path !== '' && !NOT_LITERAL.test(path)) mentions.push({ path, isLink: text.endsWith('](', index) })
  }
  return mentions
}

function tidy(word: string): string {
  let path = word.replace(ADJOINING_PROSE, '').split('#', 1)[0] ?? ''
  while (path.endsWith('.') || path.endsWith('?')) path = path.slice(0, -1)
  return path
    .replace(/^(\*{1,3}|_{1,2})(.+)\1$|^<([^<>]+)>$|^@/, '$2$3')
    .replaceAll('\\_', '_')
    .replaceAll('\\', '/')
    .replaceAll('%20', ' ')
}

/** Every path that the strings and keys of JSON data may name, from the root, whether it exists or not. */
export function pathsInJson(value: unknown, exists: (path: string) => boolean): Set<string> {
  const strings = new Set<string>()
  collectStrings(value, strings)
  const paths = new Set<string>()
  for (const text of strings) {
    if (!exists(text) && !/[./\\]/.test(text)) continue
    for (const { path: each } of exists(text) ? [{ path: text }] : mentionsIn(text, ({ path }) => exists(path))) {
      const path = each.startsWith('/') ? endOfAbsolutePath(each, exists) : joinPath(each)
      if (path && !path.startsWith('..')) paths.add(path)
    }
  }
  return paths
}

/** Tools often record absolute paths of the machine that ran them. A bare file name would match by accident. */
function endOfAbsolutePath(absolute: string, exists: (path: string) => boolean): string | undefined {
  const segments = absolute.split('/')
  const endings = segments.slice(0, -1).map((_, index) => segments.slice(index).join('/'))
  return endings.find(exists)
}

function collectStrings(value: unknown, strings: Set<string>): void {
  if (typeof value === 'string') strings.add(value)
  if (typeof value !== 'object' || value === null) return
  if (!Array.isArray(value)) for (const key of Object.keys(value)) strings.add(key)
  for (const child of Object.values(value)) collectStrings(child, strings)
}
