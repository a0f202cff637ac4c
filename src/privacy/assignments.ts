import { MASK, matchAt, type Span } from './spans.js'
import { hasOddDigit, isPlaceholder, JUDGED_LENGTH, looksIssued, looksRandom } from './values.js'

/**
 * How strongly a name says that its value is secret. Anything can be a password; a key or an access token is one
 * word; and a plain `token` may be a lexer's, so its value must look issued.
 */
type Strength = 'password' | 'key' | 'weak'

const PASSWORD_NAME = /pass(?:word|wd|phrase)|(?<=[a-z][_.])(?:pass|pw)|pwd/
const KEY_NAME =
  /secret|(?:api|access|secret|private|signing|encryption|master|account|license|auth|app)[_ -]?key|(?:access|auth|api|refresh|bearer|session|registration|private|bot|oauth|security)[_ -]?token/
const WEAK_NAME = /token|credentials?|authorization|auth|cookie|jwt|sessid|jsessionid|key-data|(?<![a-z])pass/
/** `db_pass` is a password, but `must_pass` and `second_pass` are ordinary variables. */
const ACCOUNT_BEFORE_PASS =
  /(?:db|database|sql|pg|postgres|mongo|redis|mq|smtp|mail|ftp|ssh|ldap|proxy|auth|login|user|admin|root|key|store|wifi)[_.]$/i
const NAME_SUFFIX = /(?:[_-]?(?:key|base|value|prod|production|dev|staging|live|test|\d)){0,2}/

/** A quote, perhaps escaped for JSON or from inside a shell's single quotes. */
const QUOTE = /'\\''|'"'"'|"""|\\{0,3}["'`]/
const SEPARATORS = [
  // `setName("value")`, `["name", "value"]`, `env.NAME || "value"`, and a `value` field, as in Kubernetes.
  String.raw`(?:\(|["'], ?|["')\]]{0,2} (?:\|\||\?\?|or) )(?=["'])|["']?,?\s{1,40}"?value"?[:=] ?`,
  // `name = `, `"name": `, `env["name"] = `, and `name: Type = `.
  String.raw`(?<assigned>(?:${QUOTE.source})?\]?\*{0,2}(?:\??: ?&?(?:'static )?[\w.<>[\]|]{1,24}(?= =)| string(?= =))?[ \t]{0,40}\\?(?::=|=>|={1,3}|[:：](?!:))\*{0,2}(?:\\(?![\\"'\x60]))?[ \t]{0,40})`,
  // `--name value`, `ENV NAME value`, and `the name is value`.
  '(?<spoken> (?:is |was |to )?)',
  // `<name>value`.
  String.raw`(?<tagged>\\?>)`,
]
const NAME = new RegExp(
  `(?:(?<password>${PASSWORD_NAME.source})|(?<key>${KEY_NAME.source})|${WEAK_NAME.source})${NAME_SUFFIX.source}(?:${SEPARATORS.join('|')})`,
  'gi',
)

const OPENING = new RegExp(`(?:[bru@]|r#)?(?:${QUOTE.source})`, 'y')
const NEXT_LINE = /(?:[|>][-+]?)?\r?\n[ \t]{1,40}(?=\S{1,160}[ \t]{0,8}(?:\r?\n|$))(?!\S{0,160}:\s)/y
const BARE_START = new RegExp(`[^\\s"'\`]{1,${JUDGED_LENGTH}}`, 'y')
const BARE_REST = /[^\s"'`]*/y
/** Where the next field of a query, a connection string or a list starts. */
const NEXT_FIELD = /\\?[&;,][\w-]{1,40}\\?[=:]|\\[nr](?![a-z])|\\?<\//
const EXPRESSION = /^[&*!@:(]{0,3}[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_#$]|::|->|!?\(|\[|<[\w&(['.]|\{)/
const NAME_ONLY = /^[&*!@:(]{0,3}[A-Za-z_][\w-]*[?!]?$/
const NOT_A_VALUE =
  /^(?:str|string|text|bytes|bool|boolean|int|integer|number|object|any|unknown|never|void|char|varchar|null|nil|none|undefined|true|false|yes|no|on|off|required|optional|missing|invalid|incorrect|empty|unset|await|new|typeof|function|async|lambda|inherit|read|write|include|omit|same-origin|value|input|default|password|token)$/i
const TYPE_OR_VARIABLE =
  /^[&*_]|(?:Str|String|Bytes|Type|Field|Input|Schema|Hash)$|^[a-z]+Pass(?:word)?$|^(?:pass(?:wd|phrase)|secret|apikey)$/
const MENTIONS_SECRET = /pass|pw|secret|token|key|cred|auth/i

/** Values given to a secret-sounding name, in code, settings, commands and prose. */
export function findAssignments(text: string): Span[] {
  const spans: Span[] = []
  NAME.lastIndex = 0
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    // Where a name only repeats, the value is what follows the last one.
    const span = text.startsWith(match[0], NAME.lastIndex) ? undefined : valueAfter(text, match)
    if (!span) continue
    spans.push(span)
    NAME.lastIndex = span[1]
  }
  return spans
}

/** Whether `value` is a secret as the field `name` of structured data. */
export function isSecretField(name: string, value: string): boolean {
  const prefix = `${name}: "`
  return MENTIONS_SECRET.test(name) && findAssignments(`${prefix}${value}"`).some(([start]) => start === prefix.length)
}

function valueAfter(text: string, match: RegExpExecArray): Span | undefined {
  const { password, key, assigned, spoken, tagged } = match.groups ?? {}
  const before = text.slice(Math.max(0, match.index - 40), match.index)
  const isFlag = spoken === ' ' && /(?:^|[\s"'])(?:--?(?:[a-z]+-){0,4}|(?:ENV|#define|setenv|setx) \w*)$/.test(before)
  const isTag = tagged !== undefined && /<[\w:.-]*$/.test(before)
  if (tagged !== undefined && !isTag) return undefined
  const named: Strength = password ? 'password' : key ? 'key' : 'weak'
  const isTernary = assigned !== undefined && /^["'`]? :/.test(assigned) && before.includes('? ')
  const strength = (assigned !== undefined && !isTernary) || isFlag || isTag ? named : 'weak'
  // Prose is full of "token" and "password", so what follows there must look the part.
  const isProse = spoken !== undefined && !isFlag
  let start = match.index + match[0].length
  const nextLine = assigned?.includes(':') ? matchAt(text, start, NEXT_LINE) : ''
  start += nextLine.length

  const opening = matchAt(text, start, OPENING)
  if (opening !== '') {
    start += opening.length
    const quote = opening.replace(/^[bru@#]+/, '')
    const value = quotedValue(text, start, quote, start + JUDGED_LENGTH)
    const isSecret = isProse ? isSpokenSecret(value, named, spoken) : isQuotedSecret(value, strength)
    return isSecret ? [start, start + quotedValue(text, start, quote, text.length).length] : undefined
  }

  const word = matchAt(text, start, BARE_START)
  const value = withoutClosers(word.split(NEXT_FIELD, 1)[0] ?? '')
  const end = start + value.length
  const after = text.slice(end, end + 12)
  const isVague = password === 'pass' && assigned !== '=' && !ACCOUNT_BEFORE_PASS.test(before)
  const isSecret = isProse
    ? isSpokenSecret(value, named, spoken)
    : isBareSecret(value, nextLine === '' && !isVague ? strength : 'weak', {
        isSetting: isTag || (/^\\?=$/.test(assigned ?? '') && !/^[,)]/.test(after)),
        isShouted: /^[A-Z\d_]+\\?=$/.test(match[0]),
        isFlag,
        afterColon: assigned?.trim() === ':',
        endsLine: /^[ \t]*(?:$|[\r\n#"'`])/.test(after),
      })
  if (!isSecret) return undefined
  return [
    start,
    word.length === JUDGED_LENGTH && value.length > JUDGED_LENGTH - 4
      ? end + matchAt(text, end, BARE_REST).length
      : end,
  ]
}

/** Up to the closing quote, or to the end of the line when the text was cut before it. */
function quotedValue(text: string, start: number, quote: string, limit: number): string {
  let end = start
  while (end < limit && end < text.length && text[end] !== '\n' && !text.startsWith(quote, end)) {
    end += text[end] === '\\' && text[end + 1] !== '\n' ? 2 : 1
  }
  return text.slice(start, end)
}

function withoutClosers(word: string): string {
  let end = word.length
  while (
    end > 0 &&
    ',;.:)}]\\'.includes(word.charAt(end - 1)) &&
    !word.endsWith(MASK, end) &&
    !word.endsWith('...', end)
  )
    end--
  // The brace of `${NAME}` belongs to the value.
  return word.slice(0, word[end] === '}' && word.includes('{') ? end + 1 : end)
}

/** A path, a URL, a version range or the name of an environment variable: about a secret, but not the secret. */
const isLocation = (value: string): boolean =>
  /^(?:[~.]{0,2}\/[\w.-]+(?:\/|$)|[A-Z]:\\|[a-z]{2,12}:\/\/|env:|arn:|[~^]?\d{1,3}\.\d{1,3}\.\d{1,3}$)|^[A-Z][A-Z\d]*(?:_[A-Z\d]+){0,8}_(?:KEY|TOKEN|SECRET|PASSWORD|PASS)(?:_?\d)?$/.test(
    value,
  ) && !(value.startsWith('/') && looksRandom(value))

function isQuotedSecret(value: string, strength: Strength): boolean {
  // In `"password: " + x` the quote closes a string, and what follows is code.
  if (/^(?:\s|[,+;.][\s"']|\+[a-z][\w.]{0,40}[)+,]|[)\]}]+(?:$|[\s,;.:]))/.test(value) || /^[,;]$/.test(value))
    return false
  if (isPlaceholder(value) || isLocation(value) || NOT_A_VALUE.test(value) || value.includes(MASK)) return false
  if (strength === 'weak') return looksIssued(value) && (looksRandom(value) || !/[{([/]/.test(value))
  // A label or a message, such as "Enter your password".
  if (/\s/.test(value)) return strength === 'password' && !/\bpass(?:word|phrase)s?\b/i.test(value)
  if (/\$\{|\{\w*\}/.test(value) && !looksRandom(value)) return false
  return strength === 'password'
    ? value.length >= 3
    : value.length >= 6 &&
        !/^(?:x-)?\w{0,16}?[_-]?(?:api[_-]?key|(?:access|refresh)_?token|client_?secret)$/i.test(value)
}

function isSpokenSecret(value: string, strength: Strength, link: string | undefined): boolean {
  if (EXPRESSION.test(value) || isLocation(value) || isPlaceholder(value) || value.includes(MASK)) return false
  if (strength === 'password') return link === ' ' ? looksIssued(value) : value.length >= 6 && hasOddDigit(value)
  // A hash after "auth" or "token" in a sentence is most likely a commit.
  return (
    value.length >= 16 &&
    looksRandom(value) &&
    !value.includes('/') &&
    (strength === 'key' || !/^[\da-f-]+$/.test(value))
  )
}

interface Place {
  /** `name=value` as a shell, a URL or a connection string has it. */
  isSetting: boolean
  /** `NAME=value`. */
  isShouted: boolean
  isFlag: boolean
  afterColon: boolean
  endsLine: boolean
}

/** Without quotes a value may be code: a type, a variable or a call. */
function isBareSecret(value: string, strength: Strength, place: Place): boolean {
  if (value.length < 4 || value.includes(MASK) || isPlaceholder(value) || isLocation(value)) return false
  if (NOT_A_VALUE.test(value) || /^(?:[[{(]|\.[*+]|--?[a-z]|\/[\^(\\[]|\|\w*\|)/.test(value)) return false
  // The lines of a file, as in `bin/secret:10-42`.
  if (/^\d{1,5}-\d{1,5}$/.test(value)) return false
  if (EXPRESSION.test(value)) return onlyLooksLikeCode(value, strength)
  if (strength === 'weak' && !place.isShouted) {
    return looksIssued(value) || (place.isSetting && /^[a-z\d]{6,}$/i.test(value) && /[a-z]\d\d|\d[a-z]/i.test(value))
  }
  if (/^[\d._]+$/.test(value)) return strength === 'password' || value.length >= 12
  if (!NAME_ONLY.test(value)) return /^[!-~]+$/.test(value) || strength === 'password'
  return hasOddDigit(value) || looksIssued(value) || isSecretWord(value, strength, place)
}

/** A generated value may happen to hold a dot or a bracket. */
function onlyLooksLikeCode(value: string, strength: Strength): boolean {
  if (!/^[\w.-]+$/.test(value)) return /[#%^~]|[\w)][@!$]\w/.test(value) && hasOddDigit(value)
  const member = value.slice(value.lastIndexOf('.'))
  return looksRandom(value) || (strength !== 'weak' && hasOddDigit(value) && !MENTIONS_SECRET.test(member))
}

/** For a value that could be a name. Only its place tells settings from code. */
function isSecretWord(value: string, strength: Strength, place: Place): boolean {
  if (place.isShouted) return !/^[A-Z_]+$/.test(value) || !MENTIONS_SECRET.test(value)
  // No variable has hyphens.
  if (/\w-\w/.test(value)) return place.isSetting || place.isFlag || place.endsLine
  if (value.length < 6 || TYPE_OR_VARIABLE.test(value)) return false
  // In code, a comma or a bracket would follow.
  const isWholeLine = place.endsLine && (place.isSetting || place.afterColon)
  if (strength !== 'password') return isWholeLine && /^[a-z]{8,}$/.test(value)
  return isWholeLine || (/^[a-z]+[!?]?$/.test(value) && (place.isSetting || place.endsLine))
}
