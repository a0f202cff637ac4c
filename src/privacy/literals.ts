// Reads the literal at a place, through whatever wraps it. A value is judged by its start before its end is sought.
import { atMostWeak, holdsValue, type Strength } from './names.js'
import { execAt, indentedBlock, isAt, matchAt, type Offsets, sticky } from './spans.js'
import { isSecretValue, JUDGED_LENGTH, looksIssued, looksRandom } from './values.js'

/**
 * What text without quotes is at a place: never a value, most likely code, code or data, a word of a sentence, or
 * data that ends with its word, its line or its element.
 */
export type Bare = 'none' | 'code' | 'either' | 'prose' | 'word' | 'line' | 'tag'
/** A name, and the offset at which its value, or what wraps that, starts. */
export type Binding = { name: string; strength: Strength; at: number; bare: Bare }

/** A quote, perhaps escaped for JSON or from inside a shell's single quotes. */
export const QUOTE = /'\\''|'"'"'|"""|'''|\\{0,3}["'`]/
/** A value in a connection string, as in `Pwd={…};`. */
const BRACED = /\{(?=[^\s"'{}]{1,160}\};)|(?<=;\w{1,12}=)\{/y
const OPENING = sticky`(?:"\\"|'"|"')(?=\w[^\s"']{0,160}["'\\]{2})|''(?=\w)|(?:[bruflne@$]|u8|[br]{2})?#{0,3}(?:${QUOTE})|(?:%q|~s)[({[]|qq?\{|\[\[|<!\[CDATA\[`
const CLOSERS: Record<string, string> = { '(': ')', '{': '}', '[': ']' }
const GAP = sticky`(?:[ \t]|\\(?=\s)|/\*[^*]{0,80}\*/){0,80}(?:(?:(?:#|//) [^\n]{0,120})?\r?\n[ \t]{0,80}){0,3}`
/** What gives the value to use where a lookup finds none, perhaps from a closure. */
export const FALLBACK = sticky`(?:\s{0,80}\.\w{1,16}\(\)){0,2}(?:\s{0,80}\.(?:unwrap_or|(?:get_?)?or_?(?:else|default))\w{0,8} ?[({]| \{| do\b)\s{0,80}(?:\|\w{0,16}\||\(\w{0,16}\) ?[-=]>)?(?:\s{0,80}\{)?(?=\s{0,80}(?:[\w:]{1,20}\()?["'])`
/** A YAML anchor or tag, a bracket, a lookup that has a fallback, or a call. */
const WRAPPER = sticky`[&!]!?[\w-]{1,40}(?=\s)|\((?=\s{0,80}(?:\w?["'\x60]|[#/]))|\{(?= ?["'][^"'\n]{1,160}["'] ?\})|(?:<<|<\w{1,16}>|\([\w *]{1,24}\) ?|[\w.!]{1,40} \? )(?=")|\$\(cat |[\w$.:]{0,40}(?:env|get|fetch)\w{0,20}\(["'][\w.:-]{1,64}["'], ?(?:default ?=)?|[\w$.:]{1,64}(?:[([]["'][\w.:-]{1,64}["'][)\]])?(?:\s{1,40}(?:\|\||\?\?|\?:|or)|${FALLBACK})|ConvertTo-SecureString(?: -String)?|(?:new |&|\[\])?[a-z](?:[\w.:<>]|\(\)\.){0,60}!?\((?=\s{0,80}(?:[\w.:]{1,40}\(|\w?["'\x60]|default ?=))(?:default ?=)?`
/** Calls that pass their argument on. Any other may take a name, a prompt or a path. */
const CONVERSION =
  /^(?!.*(?:get|read|load|find|fetch|env|ask|prompt|input|require|generate|config|name))(?=.*(?:byte|str|secret|secure|sensitive|some|from|\bof|[ed][ne]code|atob|btoa|hash|md5|sha\d|crypt|password|ref\(|state|box))/i
const HEREDOC = /<<[<~-]? ?["']?([A-Za-z_]\w{0,40})["']?(?:[.,)][^\n]{0,40})?\r?\n|@["']\r?\n/y
const BLOCK_SCALAR = /[|>][-+\d]{0,2}[ \t]{0,40}(?:#[^\n]{0,120})?(?=\r?\n)/y
const LIST = sticky`(?:vec!|&)?\[(?:\]string\{|(?!\[|REDACTED))|\{|(?:\w{0,8}\.?(?:of|asList)|array)?\((?=\s{0,80}["'])|(?<=\n[ \t]{0,80})(?=- )`
const NEXT_ELEMENT = sticky`\s{0,80},?\s{0,80}(?:- )?(?:["']?[\w.-]{1,40}["']? ?(?:=>|:) )?`
const NEXT_PART = sticky`(?:[ \t]?[+.\\]\s{0,80}|\s{1,80}[+.] ?| : |\r?\n[ \t]{1,80})(?=["'][^\s"']{1,200}["'](?! ?[:=]))`
/** A word ends where the next field of a query, a connection string or a list starts. */
const WORD = sticky`(?:(?!\\?[&;,][\w .-]{1,40}\\?[=:]|\\[nr](?![a-z])|\\?</)[^\s"'\x60]){0,${JUDGED_LENGTH}}`
/** After a literal that is a member of a union, a field of a type, or a key that is looked for. */
const IN_TYPE =
  /(?<=["'])(?: not in \w| in \w+:|\s{0,40}\| ?(?:["']|null\b|undefined\b)|(?<=\b(?:type \w{1,40} =|interface \w{1,40}) \{[^{}=]{0,400}))/y
const BARE = { line: /(?:(?![ \t]{1,40}[#;])[^\r\n]){0,160}/y, tag: /[^<\r\n]{0,160}/y }

/** With no semicolon, braces may also be those of JSX or of a format string, which hold a name or an expression. */
export function opensBracedValue(text: string, at: number): boolean {
  const value = matchAt(text, at, /\{[^\s"'{}]{1,160}(?=\})/y).slice(1)
  if (isAt(text, at, BRACED) || looksRandom(value)) return true
  return /^\w+$/.test(value) ? looksIssued(value) : !/^[!$]?\w*(?:![rsa]?)?$|[.([:`]|=>|\|\||&&|\?\?/.test(value)
}

/** The spans of the secret at a binding: one literal, the parts of one, or the elements of a list. */
export function literalsAt(text: string, binding: Binding): Offsets[] {
  let { at, bare, strength } = binding
  for (let depth = 0; depth < 5; depth++) {
    const gap = matchAt(text, at, GAP)
    at += gap.length
    if (gap.includes('\n') && bare !== 'tag') {
      // After an empty value, the next line is another entry.
      const isAtMargin = gap.endsWith('\n') && (bare !== 'code' || !isAt(text, at, /["']\w/y))
      if (bare === 'prose' || isAtMargin || isAt(text, at, /["']?[\w.-]{1,80}["']? ?(?::\s|=[^=\r\n])/y)) return []
      if (bare !== 'line') bare = bare === 'either' ? 'code' : 'none'
    }
    const list = isAt(text, at, /[^s]s$/i.test(binding.name) ? LIST : /\[\s{0,80}["']/y)
    if (list) return elementsAt(text, { ...binding, at: at + matchAt(text, at, LIST).length })
    const wrapper = bare === 'prose' || isAt(text, at, OPENING) ? '' : matchAt(text, at, WRAPPER)
    if (wrapper === '') break
    if (/[\w!>]\($/.test(wrapper) && !/["']/.test(wrapper) && !CONVERSION.test(wrapper)) strength = 'faint'
    if (!/^[&!][^(]*$/.test(wrapper)) bare = 'none'
    else if (/^!(?:ref|sub|getatt|secret|env|include|vault|import)/i.test(wrapper)) return []
    at += wrapper.length
  }
  const spans: Offsets[] = []
  const literal = literalAt(text, { ...binding, at, bare, strength })
  if (literal && isAt(text, literal.next, IN_TYPE)) return []
  for (let part = literal?.isSecret ? literal : undefined; part; ) {
    spans.push(part.span)
    const joint = part.next > part.span[1] ? matchAt(text, part.next, NEXT_PART) : ''
    part = joint ? literalAt(text, { ...binding, at: part.next + joint.length }, true) : undefined
  }
  return spans
}

/** A lexer has tokens too, and a deployment lists its secrets by name, so an element must look like a secret. */
function elementsAt(text: string, list: Binding): Offsets[] {
  const spans: Offsets[] = []
  for (let at = list.at, misses = 0; misses < 16; ) {
    const lead = matchAt(text, at, NEXT_ELEMENT)
    const isNamed = /tokens$/i.test(list.name) || (/(?:secret|credential)s$/i.test(list.name) && !/[:>] $/.test(lead))
    const strength = isNamed || !holdsValue(lead.replace(/\W+$/, '')) ? 'faint' : atMostWeak(list.strength)
    const bare = lead.endsWith('- ') || list.bare === 'line' ? 'word' : 'none'
    const element = literalAt(text, { ...list, strength, at: at + lead.length, bare })
    if (!element) break
    if (element.isSecret) spans.push(element.span)
    else misses++
    at = element.next
  }
  return spans
}

type Literal = { span: Offsets; next: number; isSecret: boolean }

function literalAt(text: string, binding: Binding, isPart = false): Literal | undefined {
  const { at, bare } = binding
  /** `endOf` finds the end of the literal in a text, and is given the whole one only for a secret. */
  const read = (start: number, endOf: (within: string) => number, closer = ''): Literal => {
    const head = text.slice(start, endOf(text.slice(0, start + JUDGED_LENGTH)))
    const value = head.includes('\n') ? (head.trim().split(/\r?\n/, 1)[0] ?? '') : head
    const isSecret = isPart || isSecretValue(value, binding)
    const end = isSecret ? endOf(text) : start + head.length
    return { span: [start, end], next: end + closer.length, isSecret }
  }
  const until = (start: number, pattern: RegExp) => (within: string) => start + within.slice(start).search(pattern)

  const heredoc = execAt(text, at, HEREDOC)
  const start = at + (heredoc?.[0].length ?? 0)
  if (heredoc)
    return read(start - 1, until(start - 1, new RegExp(`\\n[ \\t]{0,80}(?:${heredoc[1] ?? '["\']@'})(?!\\w)|$`)))
  const header = matchAt(text, at, BLOCK_SCALAR)
  if (header) return read(at + header.length, (within) => indentedBlock(within, at + header.length))
  const fallback = matchAt(text, at, /["']?\$\{[\w.]{1,64}:[-=]?(?![?+])/y) || (opensBracedValue(text, at) ? '{' : '')
  if (fallback) return read(at + fallback.length, until(at + fallback.length, /[}\n]|$/))
  const opening = matchAt(text, at, OPENING)
  if (opening) {
    const closer = /\[\[|A\[/.test(opening)
      ? ']]'
      : (CLOSERS[opening.slice(-1)] ?? opening.replace(/^[\w@$#]+|^"(?=\\|'$)|^'(?="$)/, ''))
    const mayBreak = /^(?:"""|'''|]])$/.test(closer) || isAt(text, at, /(?<=[\s(])`\r?\n/y)
    return read(at + opening.length, (within) => quotedEnd(within, at + opening.length, closer, mayBreak), closer)
  }
  if (bare === 'none') return undefined
  const word = matchAt(text, at, bare === 'line' || bare === 'tag' ? BARE[bare] : WORD).trimEnd()
  const value =
    bare === 'tag'
      ? word
      : word.replace(/(?<!\.\.|REDACTED|\{\w{1,80})(?:(?<=[a-z])\*\*)?[,;.:)}\]\\]{1,8}$|(?<=[a-z])\*\*$/, '')
  const after = text.slice(at + value.length, at + value.length + 80)
  const isSecret = isSecretValue(value, binding, after)
  const rest =
    isSecret && word.length >= JUDGED_LENGTH - 1 ? matchAt(text, at, bare === 'line' ? /.*/y : /[^\s"'`<]*/y) : ''
  const end = at + Math.max(rest.length, value.length)
  return value === '' ? undefined : { span: [at, end], next: end, isSecret }
}

/** Up to the closing quote, or to the end of the line when the text was cut before it. */
function quotedEnd(text: string, start: number, closer: string, mayBreak: boolean): number {
  let end = start
  while (end < text.length && (mayBreak || text[end] !== '\n') && !text.startsWith(closer, end))
    end += text[end] === '\\' ? 2 : 1
  return Math.min(end, text.length)
}
