// Tells the code of a source file from its literals and comments, which alone can hold a secret.
import { type Language, languageOf } from '../languages/index.js'
import { Lexer } from '../languages/syntax/lexer.js'
import { isAt, type Offsets, spansOf } from './spans.js'

/** In these, a word without quotes may be a value. */
const DATA_LANGUAGES = new Set(['shell', 'sql', 'notebook'])
/** Text that a language's lexer takes for code. */
const UNLEXED: Record<string, RegExp> = {
  php: /^[\s\S]*?(?:<\?|$)/g,
  ruby: /%(?<=[\s(=,[]%)[qQwW]?(?:\([^)]*|\[[^\]]*|\{[^}]*|(?<=\w)[^\w\s].*)|<<[~-]['"]?[a-z][\s\S]*|\n__END__[\s\S]*/g,
}
/** What follows a word of the text between two tags, as in JSX. */
const BEFORE_TAG = /[^<>{}"'`;]{0,400}(?:<\/(?!script)|<br|\s<[a-z])/y

/** The language of a source file; undefined for data, prose and any language that has no lexer here. */
export function sourceLanguageOf(path: string): Language | undefined {
  const language = languageOf(path)
  return language && !DATA_LANGUAGES.has(language.id) ? language : undefined
}

/** The parts of `spans` that are not code. Where the lexer may be wrong, a span is kept. */
export function outsideCode(text: string, path: string, spans: readonly Offsets[]): readonly Offsets[] {
  const language = spans.length > 0 ? sourceLanguageOf(path) : undefined
  if (!language) return spans
  const isCode = codeIn(text, language)
  return spans.flatMap(([start, end]): Offsets[] => {
    const value = text.slice(start, end)
    // No language puts a bare word between two literals, so a stray quote has misled the lexer.
    const isQuoted = /["'`]/.test(text.charAt(end)) && text[start - 1] === text[end] && !/[\s()]/.test(value)
    if (isQuoted) return [[start, end]]
    const first = start + Math.max(0, value.search(/\S/))
    if (isCode[first]) return isAt(text, end, BEFORE_TAG) ? [[start, end]] : []
    const length = isCode.subarray(first, end).indexOf(1)
    if (length < 0) return [[start, end]]
    // The value ran on past the quote that closes its literal.
    return length > 1 ? [[start, first + length - 1]] : []
  })
}

/** One byte for each character, which is 1 where that is surely code. */
function codeIn(text: string, language: Language): Uint8Array {
  const isCode = new Uint8Array(text.length)
  let from = 0
  for (const { code } of language.partsOf?.(text) ?? [{ code: text }]) {
    const start = text.indexOf(code, from)
    if (start < 0) continue
    from = start + code.length
    markCode(code, language, isCode.subarray(start, from))
  }
  const unlexed = UNLEXED[language.id]
  for (const span of unlexed ? spansOf(text, unlexed) : []) isCode.fill(0, ...span)
  return isCode
}

function markCode(text: string, { syntax }: Language, isCode: Uint8Array): void {
  // A line for the preprocessor has code and literals like any other.
  const lexer = new Lexer(text, { ...syntax, directive: undefined })
  const opener = lexer.finder('')
  const unclosed: Offsets[] = []
  isCode.fill(1)
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const { 0: mark, index } = match
    const end = lexer.skipInert(index)
    if (end === index) continue
    isCode.fill(0, index, end)
    opener.lastIndex = end
    if (`"'\``.includes(mark) && (end === index + 1 || !/["'`#]/.test(text.charAt(end - 1))))
      unclosed.push([index, end])
  }
  // A literal that never closes shows a misreading, which may have begun as far back as that literal could reach.
  const [first, last] = [unclosed[0], unclosed.at(-1)]
  if (first && last) isCode.fill(0, last[1] === text.length ? 0 : text.lastIndexOf('\n', first[0]) + 1, last[1])
}
