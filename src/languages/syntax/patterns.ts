// Pieces that several languages share. A closing delimiter is always optional: if an unclosed string failed to match,
// the search would run again from each later quote, and take quadratic time.

/** A sticky pattern from a raw template, into which other patterns can be put. */
export const regex = (template: TemplateStringsArray, ...parts: (RegExp | string)[]): RegExp =>
  new RegExp(String.raw(template, ...parts.map((part) => (typeof part === 'string' ? part : part.source))), 'y')

/** Matches a sticky pattern from the start of a text, wherever its last match ended. */
export function matchAtStart(pattern: RegExp, text: string): RegExpExecArray | null {
  pattern.lastIndex = 0
  return pattern.exec(text)
}

/** A sticky pattern that matches what any of `choices` does. */
export const anyOf = (...choices: RegExp[]): RegExp => new RegExp(choices.map(({ source }) => source).join('|'), 'y')

export const WORD = /[\w$\u00aa-\uffff]+/
/** A whole word, captured as the definition's name. */
export const NAME = /(?<![\w$\u00aa-\uffff])(?<name>[\w$\u00aa-\uffff]+)/
/** Type parameters or arguments, up to three deep. */
export const GENERICS = /<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>/

/** A block comment that may hold others, one deep. */
export const nesting = (open: string, close: string): RegExp =>
  regex`${open}(?:(?:(?!${close})[\s\S])*?${open}[\s\S]*?(?:${close}|$)){0,50}[\s\S]*?(?:${close}|$)`

export const COMMENT = {
  hash: /#[^\n]*/y,
  slash: /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/y,
  nestingSlash: anyOf(/\/\/[^\n]*/, nesting('/\\*', '\\*/')),
}

export const QUOTED = {
  double: /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?/,
  single: /'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?/,
  multiline: /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?/,
  triple: /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*(?:""")?/,
  tripleSingle: /'''[^'\\]*(?:(?:\\[\s\S]|'(?!''))[^'\\]*)*(?:''')?/,
  /** Closed and short, so that a Rust lifetime or a C++ digit separator does not open one. */
  character: /'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'/,
}

export const AT_ATTRIBUTE = /@(?!interface\b)[\w$.]+\(?/y

/** Text in brackets, which may nest three deep. It is bounded, so that one left open costs little. */
export const bracketed = (open: string, close: string, longest = 300): string =>
  nested(open, close, `[^\\${open}\\${close}]`, longest)

const QUOTED_OR_ESCAPED = /\\[\s\S]|"(?:[^"\\\n]|\\.){0,300}"|'[^'\n]{0,300}'/

/** The same for code inside a string, where a bracket in quotes does not count. */
export const bracketedCode = (open: string, close: string): string =>
  nested(open, close, `[^\\${open}\\${close}"'\\\\]|${QUOTED_OR_ESCAPED.source}`, 300)

function nested(open: string, close: string, piece: string, longest: number): string {
  const around = (inner: string): string => `\\${open}(?:${piece}${inner}){0,${longest}}\\${close}`
  return around(`|${around(`|${around('')}`)}`)
}

/**
 * A string with interpolations, in which the same quote may stand. Each starts with one of the `openers`.
 * The characters of `stops` end a string that is left open.
 */
export function interpolated(quote: string, openers = ['${'], stops = '\\n'): RegExp {
  const code = openers.map(([mark, open = '']) => `\\${mark}${bracketedCode(open, open === '(' ? ')' : '}')}`)
  return regex`${quote}(?:[^${quote}\\$#${stops}]+|${code.join('|')}|\\[\s\S]|[$#])*${quote}?`
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' }

/** What a quoted name or title says. One without quotes stays as it is. */
export function unquote(name: string): string {
  const quote = name.charAt(0)
  if (!'"\'`'.includes(quote)) return name
  return name
    .slice(1, name.endsWith(quote) ? -1 : undefined)
    .replace(/\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|([\s\S]))/g, (_, unit, byte, character) =>
      character ? (ESCAPES[character] ?? character) : String.fromCharCode(Number.parseInt(unit ?? byte, 16)),
    )
}

/** Such a comment belongs to the definition below it even across a blank line, unless it is about the file. */
export const isDocComment = (comment: string): boolean =>
  /^(?:\/\*\*(?![*/])|\/\/\/(?!\/| <reference))/.test(comment) &&
  !/copyright|licen[cs]e|@(?:file|module|package|typedef|callback|jest-|vitest-|jsx|flow)/i.test(comment)

/** `end`, moved back over white space, but no further than `least`. */
export function trimEnd(text: string, end: number, least = 0): number {
  let at = end
  while (at > least && text.charCodeAt(at - 1) <= 32) at--
  return at
}
