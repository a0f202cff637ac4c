import { uniqueBy } from '../base/collections.js'
import { isStopWord } from '../base/words.js'

/** Something that the task's text writes as code. */
export interface WrittenName {
  /** `flag` is an option of a command line, and `literal` a quoted string. */
  form: 'name' | 'path' | 'flag' | 'literal'
  text: string
  /** What stands before a name's last dot or `::`. */
  owner?: string | undefined
  /** A `snippet` is a block of code or a log, most of whose names are only there to make it run. */
  place: 'title' | 'prose' | 'snippet'
}

const MAX_LINES = 400
const MAX_LINE_CHARACTERS = 2000
const TOKEN = /(?<![\w-])--[a-z][a-z\d-]*[a-z\d]|`+|[\w$@.-]*(?:\/[\w$@.*{}<>-]+)+|[\w$]+(?:(?:\.|::|#|->|-)[\w$]+)*/g
const LITERAL = /(?<![\w"'])(["'])(\S[^"'`\n]{4,78}\S)\1(?!\w)/g
const FILE_NAME =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|[ch]|[ch]pp|cc|swift|vue|sh|sql|md|rst|jsonl?|ya?ml|toml)$/

/** Of several words, as no word of a sentence is. */
export const isCompound = (name: string): boolean => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z\d]/.test(name)

/** Each once, in the order of the text, with those of snippets last. */
export function namesWrittenIn(text: string): WrittenName[] {
  let isFenced = false
  const names = text.split('\n', MAX_LINES).flatMap((whole, at): WrittenName[] => {
    const line = whole.slice(0, MAX_LINE_CHARACTERS).replace(/\bhttps?:\S+|\\+[nt](?=\w*[_A-Z])/g, ' ')
    if (/^\s*(```|~~~)/.test(line)) {
      isFenced = !isFenced
      return []
    }
    const place = at === 0 ? 'title' : isFenced || /^(?:\t| {4}(?!\s*[-*] )|>>>|\$ )/.test(line) ? 'snippet' : 'prose'
    const literals = Array.from(line.matchAll(LITERAL), ([, , text = '']) => text)
    return [...namesIn(line, place), ...literals.map((text): WrittenName => ({ form: 'literal', text, place }))]
  })
  const sorted = names.sort((a, b) => Number(a.place === 'snippet') - Number(b.place === 'snippet'))
  return uniqueBy(sorted, ({ text: name }) => name)
}

function namesIn(line: string, place: WrittenName['place']): WrittenName[] {
  let isQuoted = false
  return [...line.matchAll(TOKEN)].flatMap(({ 0: token, index }): WrittenName[] => {
    if (token.startsWith('`')) isQuoted = !isQuoted
    if (token.startsWith('--')) return [{ form: 'flag', text: token, place }]
    const path = token.replace(/\.+$/, '')
    if (FILE_NAME.test(path)) return [{ form: 'path', text: path, place }]
    if (/^[`\d]|\//.test(token)) return []
    const isCalled =
      line[index + token.length] === '(' && !/^\((?:s\)|[\w/-]+\)!?:)/.test(line.slice(index + token.length))
    const parts = token.split(/\.|::|#|->|-/)
    const standsAlone = isQuoted && line[index - 1] === '`' && line[index + token.length] === '`'
    return parts.flatMap((part, at): WrittenName[] => {
      const isLast = at === parts.length - 1 && !token.includes('-')
      const isMember = at > 0 && (/^[A-Z][a-z]/.test(parts[at - 1] as string) || token.includes('::'))
      const isCode = isCompound(part) || (isLast && (isCalled || standsAlone || isMember))
      const isName = isCode && part.length > 2 && !isStopWord(part.toLowerCase())
      return isName ? [{ form: 'name', text: part, owner: parts[at - 1], place }] : []
    })
  })
}

/** The text of a pattern, without its escapes, classes and counts: `retry_?uploads?\(` is `retry_uploads`. */
export const textOfPattern = (pattern: string): string =>
  pattern
    .replace(/\\[pP]\{[^}]*\}|\\[a-zA-Z]|(?<!\\)\[[^\]]*\]|\{\d*,?\d*\}|\(\?[\w-]*:?|(?<!\\)\./g, ' ')
    .replace(/[?\\]/g, '')
    .replace(/[|()*+^$]+/g, ', ')
    .replace(/^[, ]+|[, ]+$/g, '')
