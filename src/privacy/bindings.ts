// Finds the place of the value that a name is bound to. Every look around a name is bounded, so time is linear.
import { lazy } from '../base/collections.js'
import { type Bare, type Binding, FALLBACK, literalsAt, opensBracedValue, QUOTE } from './literals.js'
import { atMostWeak, HINT, strengthOf } from './names.js'
import { execAt, indentAt, isAt, matchAt, matchesOf, type Offsets, type Pattern, sticky } from './spans.js'
import { assignedValueOf } from './tables.js'

const NAME = new RegExp(`(?:${HINT.source})(?:\\.?[\\w-]){0,64}`, 'gi')
const NAME_START = /(?<=([\w.-]{0,48}))/y
const CLOSING = sticky`(?:${QUOTE})?[\])]?\*{0,2}(?:\[\w{0,24}\])?[?!$]?`
const TYPE = sticky`(?: ?: ?| (?:as )?)&?(?:'static |\[\])?[\w.*]{0,32}(?:[<[(][^=:\n]{0,40}[>\])])?[?!]?(?: \| \w{1,16}){0,3}(?= {1,40}:?=)|: ?str(?:ing)?(?==)| ?\{ ?get;[\w; ]{0,20}\}`
const ASSIGNMENT = sticky`${CLOSING}(?:${TYPE})?(?:\s{1,40}(?==)|[ \t]{0,40})\\?(?::{1,2}=|(?:\?{1,2}|\|\||\+)=|=>|<-|(?<= )->|=(?![=~])|:-|[:：](?!:))(?:\*\*(?= ))?`
const COMPARISON = sticky`${CLOSING} ?(?:[=!]==?|\|\||\?\?|\?:|(?<=[^\x60] )(?:(?<![\x22'] )or|to|eq|(?<=\x22 )with) (?!\x60))|(?:${QUOTE})\){1,2}${FALLBACK}|\(\)[\w :]{0,24}(?:=>?|\{\s{0,40}return)|(?<=\{\w{1,40}),(?= ?(?:<<)?\x22)`
const FIELD = sticky`(?:name|key|variable|output|\bid|\btype)["']?\s?(?:=>|[:=>(]|\s)\s?["']?`
const VALUE_FIELD = sticky`(?<![\w.-])(?:default_?|parameter|string_?)?(?:value|default)["']?[ \t]{0,24}(?:=>|[:=>])`
const AS_FIELD = sticky`(?<=${FIELD}|["'](?=--))`
const EARLIER_VALUE = sticky`(?<=${VALUE_FIELD}( ?(?:"[^"\n]{1,200}",?\s{1,40}["']?|[^\n]{1,200}\n {1,40})(?:name|key)["']?[:=] ?["']?))`
const NEIGHBOURS = lazy(
  () => new RegExp(sticky`(${VALUE_FIELD})|"[^"\n]*"(?! ?[:=])|[{}()]|/?>(?!\s*<v)|\n[ \t]*(?=\S)`(), 'gi'),
)
const NEIGHBOURHOOD = 500
const STARTS_LINE = /(?<=(?:^|\n)\ufeff?[ \t]{0,80}(?:[-#;] ?)?["']?)/y
/** In code, the line before a field ends in a comma or a bracket. */
const IN_RECORD = /(?<=[,{(]\r?\n[ \t]{1,80})/y
const AFTER_COMMAND =
  /(?<=(?:ENV|#\s?define|[Ss]et[Ee]nv|setx|_param|_header|\benable|\b(?:SET|set)(?= requirepass| masterauth)|\bread(?: -\w{1,3})?|\bset(?: -\w{1,3})?|\(def\w{0,8}|\(setq)[ (]|(?:^|[\s{])[@:])/y
/** Other calls, such as `getSecret("billing")`, take a name. */
const TAKES_SECRET = /(?:^|(?<!keyring)\.)(?:set|with|check|make|hash|verify|pass[a-z]{0,6}$|secret$|apiKey$)|equals$/i
const AFTER_SETTER =
  /(?<=(?:define|put|set|get|env|fetch|add|header|config|property)\w{0,20}\(\s{0,40}["']|["']string["'],\s{0,40}["'])/iy
/** With a second argument, the first says whose secret it is, as in `setApiKey("vendor", key)`. */
const FIRST_OF_TWO = /\s{0,40}(?:"[^"\n]{0,80}"|'[^'\n]{0,80}'),\s{0,40}/y
const SPEAKS_OF_USER = /user|auth|log.?in|smtp|mail|host/i

/** Files in which a word without quotes is a value, never a variable. */
const SETTINGS_FILE =
  /(?:\.(?:ya?ml|ini|cfg|conf|cnf|properties|env|service|mk|npmrc)|(?:^|\/)(?:makefile|caddyfile))(?:\.(?:example|sample|dist|template|local|bak))?$/i
const PROSE_FILE = /(?:\.(?:md|txt|rst|adoc|log|toml)|(?:^|\/)[^./]+|rc)$/i
const WORD_SETTING = /(?<=(?:^|\n)[ \t]{0,8})[\w.-]{1,80} ?= ?[A-Za-z]\w{3,80}(?=\r?\n|$)/y
const IN_SECTION = /(?<=(?:^|\n) {0,8}\[[\w ."-]{1,40}\]\r?\n(?: {0,8}[\w.-]{1,80} ?=[^\n]{0,200}\n){0,16} {0,8})/y

/** The literals that are bound to a name that suggests a secret. In a settings file a bare word is a literal. */
export function findBoundSecrets(text: string, path = ''): Offsets[] {
  const spans: Offsets[] = []
  const inSettings = path !== '' && SETTINGS_FILE.test(path)
  const inProse = path !== '' && PROSE_FILE.test(path)
  for (const match of matchesOf(text, NAME)) {
    // Where a name only repeats, the value is what follows the last one.
    if (text.startsWith(match[0], NAME.lastIndex + 1) && text[NAME.lastIndex] === '=') continue
    const name = (execAt(text, match.index, NAME_START)?.[1] ?? '') + match[0]
    const end = NAME.lastIndex
    for (const binding of bindingsOf(text, name, end, inSettings || isSetting(text, end - name.length, inProse))) {
      const found = literalsAt(text, binding)
      for (const span of found) spans.push(span)
      NAME.lastIndex = Math.max(NAME.lastIndex, found.at(-1)?.[1] ?? 0)
      if (found.length > 0) break
    }
  }
  return spans
}

/** Whether a line outside a settings file is a setting all the same: it is in a section, or alone in a text. */
function isSetting(text: string, start: number, inProse: boolean): boolean {
  if (!isAt(text, start, WORD_SETTING)) return false
  const word = matchAt(text, start, WORD_SETTING).split(/[ =]/).at(-1) ?? ''
  // A variable in a sample of code would occur again nearby.
  const isAlone = (): boolean => text.slice(Math.max(0, start - 2000), start + 2000).split(word).length === 2
  return isAt(text, start, IN_SECTION) || (inProse && !HINT.test(word) && isAlone())
}

/** Each place where the name's value may stand, the likeliest first. */
function* bindingsOf(text: string, name: string, end: number, inSettings: boolean): Generator<Binding> {
  const start = end - name.length
  // Away from a user, `pass` is more often a verdict or a round of work.
  const isVerdict =
    /^[pP]ass$/.test(name) && !inSettings && !SPEAKS_OF_USER.test(text.slice(Math.max(0, start - 200), end + 200))
  const strength = isVerdict ? 'weak' : strengthOf(name)
  if (!strength) return
  const startsLine = isAt(text, start, STARTS_LINE)
  const isFlag = name.startsWith('-')
  let link = ''
  const linkedBy = (pattern: Pattern): string => (link = matchAt(text, end, pattern))
  const bound = (bare: Bare, level = strength, at = end + link.length): Binding => ({ name, at, bare, strength: level })

  const assigned = assignedValueOf(text, start)
  if (assigned !== undefined) yield bound('none', strength, assigned)
  else if (linkedBy(ASSIGNMENT)) {
    const isColon = /[:：]\**$/.test(link)
    // A test's verdict, a condition, a class and a branch end in a colon too, and a union may have a default.
    if (/^\**:/.test(link) && (name === 'PASS' || (name === 'pass' && text[start - 1] === '='))) return
    if (isColon && !startsLine && !/["']/.test(link) && isAt(text, end + link.length, /[ \t]{0,8}\r?\n/y)) return
    if (/ :$/.test(link) && isAt(text, start, /(?<=\? [^\n:]{0,40})/y)) return
    if (text.endsWith('| "', start)) return
    // In a shell, `${NAME:+word}` and `${NAME:?word}` say what to do about a value.
    if (text.endsWith('${', start) && isAt(text, end, /:[+?]/y)) return
    const isTight = /^\\?(?::?=|:-)$/.test(link) && !isAt(text, end + link.length, /\s/y)
    if (isTight && opensBracedValue(text, end + link.length)) yield bound('word')
    const isWord = link.endsWith('?=') || link.endsWith('::=') || (isTight && (!/[a-z]/.test(name) || isFlag))
    if (inSettings && startsLine) yield bound('line')
    // A name such as `secret:rotate`, and a branch such as `Method::ApiKey =>`, only look like bindings.
    const isJoined = link === ':' && isAt(text, end + 1, /\w/y) && !/passw|pwd/i.test(name)
    if (isJoined || (/(?:=>|:)$/.test(link) && text.endsWith('::', start)))
      return yield bound('either', atMostWeak(strength))
    yield bound(isWord ? 'word' : isTight || (isColon && !isAt(text, start, IN_RECORD)) ? 'either' : 'code')
    if (isAt(text, end + link.length, / ?(?:[\w.]{0,40}[{(]|\r?\n)/y)) yield* neighbour(true)
  } else if (linkedBy(COMPARISON)) yield bound('none')
  else if (linkedBy(/[({](?=\s{0,40}\w?["'])/y)) {
    const first = /check|verify|hash|make|equals/i.test(name) ? '' : matchAt(text, end + 1, FIRST_OF_TWO)
    if (first) yield bound('none', 'faint')
    yield bound('none', TAKES_SECRET.test(name) ? strength : 'faint', end + 1 + first.length)
  } else if (isAt(text, start, /(?<=(?<![\w>]:)<(?:\w{1,16}:)?)/y) && linkedBy(/(?: [^<>\n]{0,120}[^/<>])?\\?>/y))
    yield bound('tag')
  else if (linkedBy(/["'],\s{0,40}(?=["'])/y)) {
    const isPair = isFlag || isAt(text, start, AFTER_SETTER)
    if (isPair || isAt(text, start, /(?<=[[({]["'])/y)) yield bound('none', isPair ? strength : atMostWeak(strength))
  } else if (linkedBy(/[ \t]{1,40}(?:(?:is|was|to):? )?/y)) {
    const isDirective = startsLine && isAt(text, end, /[ \t]{1,40}\S{1,160}[ \t]{0,8}(?:$|[\r\n#])/y)
    if (isFlag) yield bound('either')
    else if (isAt(text, start, AFTER_COMMAND))
      yield bound(isAt(text, start, /(?<=(?:env|_param|_header) |config set )/iy) ? 'word' : 'code')
    else if (isDirective) yield bound(inSettings || /^(?:requirepass|masterauth)$/.test(name) ? 'word' : 'code')
    else if (isAt(text, start, /(?=PASSWORD E?')/y)) yield bound('none')
    else yield bound('prose', link.trim() === '' && strength === 'password' ? 'weak' : strength)
  }
  if (!isAt(text, start, AS_FIELD)) return
  if (linkedBy(/["'](?: [^<>\n]{0,120}[^/<>])?>|<\/key>\s{0,80}<(?:string|data)>/y)) yield bound('tag')
  yield* neighbour(false)
  const earlier = execAt(text, start, EARLIER_VALUE)?.[1]
  if (earlier) yield bound(earlier.includes('\n') ? 'either' : 'none', strength, start - earlier.length)

  /** A `value` or `default` field of the same record, or of the record that the name opens. */
  function* neighbour(isParent: boolean): Generator<Binding> {
    const from = end + matchAt(text, end, /["']/y).length
    const leastIndent = indentAt(text, start) + (isParent ? 1 : 0)
    let depth = 0
    for (const { 0: mark, 1: field, index } of text.slice(from, from + NEIGHBOURHOOD).matchAll(NEIGHBOURS())) {
      const at = from + index + mark.length
      const bare = mark.endsWith('>') ? 'tag' : depth > 0 || !mark.endsWith(':') ? 'code' : inSettings ? 'line' : 'word'
      const isNextRecord = mark[0] === '\n' && (mark.length <= leastIndent || isAt(text, at, /- |"?name\b/y))
      if (field && depth <= 1) yield bound(bare, strength, at)
      if (mark === '{' || mark === '(') depth++
      else if (mark === '}' || mark === ')' ? --depth <= 0 : mark.endsWith('>') || (isNextRecord && depth === 0)) return
    }
  }
}
