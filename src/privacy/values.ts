// Tells a value that may be a secret from the names, types and placeholders that stand in the same places.

import { lazy } from '../base/collections.js'
import type { Bare, Binding } from './literals.js'
import { HINT, TELLING, wordsOf } from './names.js'
import { MASK } from './spans.js'

type Named = Omit<Binding, 'at'>

/** Enough of a value to judge it by. */
export const JUDGED_LENGTH = 160

const VARIABLE =
  /^[\\="']?(?:\$[{(]|\$[A-Z]+_[A-Z_\d]+\b|[[^][A-Za-z_ -]+[\]^]$|\$(?:[A-Z_][A-Z_\d]*|[a-z_][A-Za-z_]*|\d)(?![\w$@!#])|\$(?:env|:):|[#%]\{|\{[{%]|\{[\w.:?![\]'"()]*\}|(?:<|&lt;)[\w%|/]|%\(|%[sqvdw]\b|%\w+%$)/
const STAND_IN =
  /^(?:\.\.\.\w{0,4}|[\w-]{0,20}(?:\.\.\.|…|\*{3,}|[-_.]x{3,40})|[\W_x]*|\W*(?:redacted|masked|hidden|filtered|placeholder|todo)\W*|(?:[a-z\d]{1,8}[-_]){0,3}(?:your|insert|replace)[-_ ][a-z\d_ -]*|[a-z_-]+[-_]here|your[a-z]+here)$/i
/** Words of ordinary names that hold a digit. */
const NUMBERED_WORD =
  /oauth[12]|u?int(?:8|16|32|64)|\b[ui](?:8|16|32|64|128)\b|base(?:32|58|64)|b64|sha(?:1|256|512)|md5|utf-?8|ed25519|x509|ec2|\bs3(?![a-z\d])|(?<![a-z\d])v\d\b/gi

/** A variable, a template field, or text such as `<token>`, `***` and `your-key-here`. */
export function isPlaceholder(value: string): boolean {
  // The stand-in may follow a name, as in `--api-key vendor=<key>`, or come before an escaped quote.
  const judged = value.slice(0, JUDGED_LENGTH).replace(/^[a-z]{1,20}=(?=[^=]{3})|\\$/g, '')
  return judged === MASK || VARIABLE.test(judged) || STAND_IN.test(judged)
}

/** Whether it has a digit that no ordinary name explains. */
export const hasOddDigit = (value: string): boolean => /\d/.test(value.replace(NUMBERED_WORD, ''))

/** Whether some stretch of it reads as generated: digits keep breaking in, or too little of it is words. */
export function looksRandom(value: string, minWordShare = 0.6): boolean {
  return (value.slice(0, JUDGED_LENGTH).match(/[A-Za-z\d]{12,}/g) ?? []).some((run) => {
    const plain = run.replace(NUMBERED_WORD, '')
    if (/\d\D+\d+\D+\d/.test(plain)) return true
    const words = (/[a-z]/.test(plain) ? plain : plain.toLowerCase()).match(/[A-Z]?[a-z]{2,}/g) ?? []
    const spoken = words.filter((word) => /[aeiouy]/i.test(word) && !/[^aeiouy]{6}/i.test(word))
    return spoken.join('').length < plain.length * minWordShare
  })
}

/** For a word that nothing names. Hashes and ids, which have one case, are left out, and so are names. */
export function looksGenerated(value: string): boolean {
  // Most words here are names, whose every part is a word.
  if (value.length < 12 || /^[a-z]*(?:_?[A-Z][a-z]{2,}|O[nfr]|Up|I[nsdf]|To|By|A[st]|No)*$/.test(value)) return false
  if (!/[a-z]/.test(value) || !/[A-Z]/.test(value) || !/^[\w!@#$%^&*+-]+=*$/.test(value)) return false
  const words = wordsOf(value.replace(NUMBERED_WORD, 'Word'))
  const isUnspeakable =
    hasOddDigit(value) && words.some((word) => /[^aeiouy\d]{5}/.test(word)) && /[a-z]{5}/.test(value)
  return !TELLING.test(value) && (isUnspeakable || looksRandom(value, words.length * 3.2 >= value.length ? 0.8 : 0.4))
}

/** For a value that only its context suggests is a credential. */
export function looksIssued(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false
  const isOdd = (hasOddDigit(value) && /[a-z]/i.test(value)) || /^(?:[a-z]{24,}|[A-Z]{24,}|\d{16,})$/.test(value)
  return (isOdd || looksRandom(value) || looksGenerated(value)) && !isPlaceholder(value)
}

/** A path, a URL, a file, a version, some lines of a file, or an environment variable: about a secret, but not one. */
const REFERENCE =
  /^(?:[~.]{0,2}\/[\w.-]+(?:\/|$)|[A-Z]:\\|[a-z]{2,12}:\/\/|(?:env|arn|file|classpath|vault|workspace|npm):|sha\d{1,3}[-:]|%7B|[\w./-]+\.(?:json|ya?ml|txt|pem|key|crt|html|[jt]sx?|py|php|png|jpe?g|svg|md)$|0x\w{40}$|--[a-z][a-z-]*$|@[a-z-]+\/|\d{4}-\d\d-\d\d|MFkwEwYH|MIIBIjAN|.{0,40}(?:\\[sdw][*+{]|\[\^|\\033\[)|[~^<>=v ]{0,3}\d{1,4}\.[\dx*]{1,4}(?:$|[.,\s-])|\d{1,5}-\d{1,5}$|\d{4}_[a-z]|[A-Z][A-Z\d]*(?:_[A-Z\d]+){0,8}_(?:KEY|TOKEN|SECRET|PASSWORD|PASS)(?:_?\d)?$)/
/** A selector of CSS or XPath, which names a field of a form. */
const SELECTOR =
  /^[a-z]*[#.](?=[a-z_-]*(?:[pP]ass|[pP]w|[iI]nput|[fF]ield|[lL]ogin|[sS]ecret|[tT]oken|[kK]ey))[a-z][A-Za-z_-]*$|^\.[a-z]+-[a-z-]+$|^[a-z]*\[[a-z-]+[*^$]?=|^\/\/[a-z*]+\[/
/** What a form or a prompt shows in place of a secret: its name in some language, or a word that asks for it. */
const LABEL = lazy(
  () =>
    /^(?:Pass(?:wor[dt]|ord|phrase|code|e)|(?:Kenn|Wacht|Wag)woo?r[dt]|Senha|Contra[sz]\p{L}+|Palavra-passe|Adgangskode|Kodeord|Salasana|H[ae]slo|Geslo|Paro(?:la|le|ol|l)|Lozinka|Sandi|Sifre|Pasahitza|Pasvorto|Nenosiri|Cyfrinair|Clave|Geheim\p{L}*|Se[cg]re[td]o?|API-\p{L}+)\W*$|^\p{Lu}?\p{Ll}+ ?[:?>：] ?$|^[\P{ASCII}\s]+$|^\p{Lu}\p{Ll}*[^\p{ASCII}]\p{Ll}*$/u,
)
const KEYWORD =
  /^(?:str|string|text|bytes|bool|boolean|int|integer|number|object|any|unknown|never|void|char|varchar|null|nil|none|undefined|true|false|yes|no|on|off|required|optional|nullable|sometimes|hashed|missing|invalid|incorrect|empty|unset|not set$|latest$|await|new|typeof|function|async|lambda|return|inherit|read|write|include|omit|same-origin|value|input|default|password|token|bearer|utf-?8|ascii|base64\w*|hex|nfk?[cd]|plain|(?:en|de)crypt(?:ed)?|passed|unused|argument|option|flag|override)(?:$|\|)|^(?:min|max):\d/i
/** In `"password: " + x` the quote closes a string, and what follows is code. */
const AFTER_STRING = /^(?:\s|[,+;.](?:[\s"'$]|$)|[+,][a-z][\w.]{0,40}[)+,(]|[)\]}]+(?:$|[\s,;.:]))/
const SENTENCE = lazy(
  () =>
    /^\P{Ll}[\p{L}-]* \p{L}|\b(?:the|your?|must|is|are|be|to|of|for|not|and|too|no|cannot|should|required|invalid|[pP]ass(?:word|phrase)s?)\b|[:?.]\s*$| =|[({]/u,
)
const EXPRESSION = /^[&*!@:(-]{0,3}[A-Za-z_$\\][\w$\\]*(?:[?!&]?\.[A-Za-z_#$]|::|->|!?\(|\[|<[\w&(['.]|\{)/
/** How a collection, a pattern, a flag, a comment, a closure and a YAML alias start. */
const SYNTAX = /^(?:[[{(<]|\w{0,3}\}|-?%>|\.[*+a-z]|--?[a-z]|- |\/[\^(\\[/*]|\||\*[\w-]+$|%\w[[(]|[a-z]+(?::[a-z]+)+$)/
const LOOKUP = /^[\w.]+[([]["'$\w.]*$|^(?:var|local|process|os|env|self|this|config|settings)\./
const NUMBERED_NAME = /^[a-z]{1,4}\d$|^\D*(?:pass|pw|secret|token|key)\D*\d$/i
const FIELD_WORD = /^(?:x|new|old|current|confirm|user|auth|pref|key|field|http)$/
const IDENTIFIER = /^[&*!@:(]{0,3}[A-Za-z_]\w*[?!]?$/
const COMPOUND_NAME = /^(?=.*(?:_|Secret|Token|Key|Pass))(?!.*\d{3})[A-Za-z_]\w*$/
const TYPE = /^(?:[A-Z][A-Za-z]*<[{[(]?$|(?:String|Int|ID|Boolean)!$|[\d_]+(?:[ui](?:size|\d{1,3})|f32|f64)$)/
const PUNCTUATED = /^(?=.{8})[\w.-]*[a-z\d][!@#$%^&*]+[\w!@#$%^&*]+$/i

/** Whether a value only repeats its name, as in `RESET_PASSWORD = "reset_password"`, or another such name. */
function isEcho(value: string, name: string): boolean {
  if (!/^[A-Za-z_.:/ -]+\d?$/.test(value)) return false
  const own = wordsOf(name).join('')
  const words = wordsOf(value)
  const others = words.filter((word) => !own.includes(word.replace(/s$/, '')))
  const isField = others.length < words.length && others.every((word) => FIELD_WORD.test(word))
  return HINT.test(value) && (isField || words.length - others.length > 2 || /\w[.:/]\w/.test(value))
}

/** Whether the value of a binding is a secret. `after` is given for a value without quotes: it is what follows. */
export function isSecretValue(value: string, binding: Named, after?: string): boolean {
  // Most values under a weak name fail the first test, which spares the large patterns of the others.
  return isOddEnough(value, binding) && !isOtherText(value, binding, after) && !isLabel(value, binding)
}

const isStrong = ({ strength, bare }: Named): boolean =>
  bare !== 'prose' && (strength === 'password' || strength === 'key')

/** The less a name says, the more its value must look like a secret. */
function isOddEnough(value: string, binding: Named): boolean {
  const { name, strength, bare } = binding
  if (isStrong(binding)) return value.length >= (strength === 'password' ? 3 : /^[\d._]+$/.test(value) ? 12 : 6)
  if (value.length < 6) return false
  if (bare === 'prose' && (strength === 'password' || (strength === 'key' && /passw/i.test(name))))
    return hasOddDigit(value) || PUNCTUATED.test(value)
  // A hash after "auth" or "token" in a sentence is most likely a commit.
  if (bare === 'prose' && strength !== 'key' && /^[\da-f-]+$|\//.test(value)) return false
  if (strength === 'faint' || (bare === 'prose' && !/passw/i.test(name)))
    return /^[\w+/=:.$-]{16,}$/.test(value) ? looksRandom(value) : bare !== 'prose' && looksGenerated(value)
  if (/[{([/\\]|^[a-z]+\d?(?:[_.][a-z]+\d?)+$|^[a-z]+-\d{1,2}00?$/.test(value))
    return looksRandom(value) && looksIssued(value)
  if (/^pass(?:word)?\d$/.test(value)) return false
  const isNumberedWord = /^[a-z]{3,}\d{3,}$|^[a-z]{6,}\d+$/i.test(value) && hasOddDigit(value)
  return isNumberedWord || looksIssued(value) || PUNCTUATED.test(value)
}

/** Whether it is code, a placeholder or a reference. */
function isOtherText(value: string, { name, bare }: Named, after?: string): boolean {
  if (after === undefined ? AFTER_STRING.test(value) : isCode(value, bare, after)) return true
  if (value.includes(MASK) || isPlaceholder(value) || KEYWORD.test(value)) return true
  if (SELECTOR.test(value) || /^[a-z@/-]+@\d+\.\d+\.\d/.test(value)) return true
  if (REFERENCE.test(value) && !(value.startsWith('/') && looksRandom(value))) return true
  // A message goes on after its first word, but so does a command after a flag.
  if (bare !== 'word' && name[0] !== '-' && /^[a-z-]+$/i.test(value) && /^ [a-z]+ [a-z]/.test(after ?? '')) return true
  const isComputed = (bare === 'prose' && EXPRESSION.test(value)) || /[$#]\{|\{\w*\}|\$\(|<%|\\\(/.test(value)
  return isEcho(value, name) || (isComputed && !looksRandom(value))
}

/** A strong name takes plain words too, but no label or message, such as "Enter your password", in any language. */
function isLabel(value: string, binding: Named): boolean {
  if (!isStrong(binding)) return false
  // One plain word under a plural names a group, as in `'passwords' => 'users'`.
  if ((/^passwords$/i.test(binding.name) && /^[a-z]+s$/.test(value)) || LABEL().test(value)) return true
  if (!/\s/.test(value)) return false
  return binding.strength === 'key' || (SENTENCE().test(value) && !/phrase/i.test(binding.name))
}

/** Without quotes a value may be a type, a variable or a call. Only its look and its place tell. */
function isCode(value: string, bare: Bare, after: string): boolean {
  if (value.length < 4 || SYNTAX.test(value) || (/[-_]$/.test(value) && after.startsWith('...'))) return true
  // `<password>` with no closing tag is a stand-in in a usage line.
  if (bare === 'tag' && !/^\s*\\?<\\?\//.test(after) && (after !== '' || value.includes(' '))) return true
  // Only code has a type's brackets, a number with a type, or a name of several words before a comma or a bracket.
  const isArgument = /^(?:[,);](?:[\s,;)]|$)| \})/.test(after) && COMPOUND_NAME.test(value)
  if (TYPE.test(value) || (isArgument && !looksRandom(value) && !looksGenerated(value))) return true
  if (bare === 'word' || bare === 'line' || bare === 'tag') return LOOKUP.test(value)
  if (bare === 'code' && /^\d+$/.test(value) && /^[,;)]/.test(after)) return true
  // A generated value may happen to hold a dot or a bracket.
  if (EXPRESSION.test(value) && !/^[\w.-]+$/.test(value))
    return !(/[#%^~]|[\w)][@!$]\w/.test(value) && hasOddDigit(value))
  if (EXPRESSION.test(value))
    return (
      (!looksRandom(value) || /\.[a-z_]{4,}$/.test(value)) &&
      (bare === 'code' || !/\.[A-Z][a-z]*\d+$/.test(value) || HINT.test(value))
    )
  if (!IDENTIFIER.test(value)) return !/^[!-~]+$/.test(value) && !/\d/.test(value)
  if (bare === 'prose' || looksRandom(value) || /\d{3}|\d[a-z]/i.test(value.replace(NUMBERED_WORD, ''))) return false
  // In code a comma or a bracket would follow, and a type or a variable would have capitals.
  const endsEntry = /^[ \t]*(?:$|[\r\n#"'`&]|;\w)/.test(after)
  if (!hasOddDigit(value))
    return bare === 'code' || !endsEntry || !/^(?!pass|secret$|apikey$)[a-z]{6,}$|^my_|\w!$/.test(value)
  return NUMBERED_NAME.test(value) || !(endsEntry || (bare === 'either' && /^(?: [\w-]|[;}])/.test(after)))
}
