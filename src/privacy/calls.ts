// Finds the literals that their place among a call's arguments shows to be secrets, in any language.
import { STRENGTHS, type Strength, strengthOf, USER, wordsOf } from './names.js'
import type { Offsets } from './spans.js'
import { isSecretValue, looksGenerated } from './values.js'

/** A literal of one word that follows a bracket, a comma, a keyword or an assignment. */
const LITERAL = /["'`](?<=(?:[(,[{>=]|\w[: ]|["']:)\s{0,80}[bru@]?.)([^\s"'`]{3,160})(?=["'`](?! ?(?::|=>)))/g
/** How far back a statement is read. */
const REACH = 240
/** Without one of these before it, only a literal that looks generated is worth a closer look. */
const HINT =
  /pass|pwd|secret|cred|api.?key|token|auth|log.?[io]n|sign|jw[st]|hmac|crypt|cipher|connect|dial|sequelize|bearer|bind|pdo|hash|argon|pbkdf|cookie|aes|fernet|users|accounts|(?:create|add|register).{0,7}user/gi
/** A call that only changes the type of its argument. */
const CONVERSION =
  /(?:\[\]byte|\bSome|(?:String|Buffer)(?:::|\.)from|\bbytes|\b(?:Secret|Secure)Str\w*|\.?GetBytes)\s*$/

// The patterns for a callee read it as lower-case words with spaces between them.
/** It takes a user, and then a password. */
const TAKES_PAIR =
  /(?:(?:basic|digest|ntlm|plain|proxy|password) ?auth\w*(?: token)?|auth (?:preemptive )?basic|^basic|credentials?(?: new| basic)?|user ?(?:name )?password|^auth)$/
const SIGNS_IN =
  /\b(?:auth$|auth with|auth token$|authenticate|log ?[io]n|sign ?(?:in|up)|bind|p?connect|connection|dial|sequelize|pdo|(?:create|add|register) (?:super ?)?user)\b/
const TYPES =
  /\b(?:fill(?: in)?|type(?: text)?|send keys|press sequentially|(?:set|enter|input) (?:value|text))$|^(?:val|set)$/
/** The place of the key or the password among the arguments of well-known functions. */
const KEYED: [callee: RegExp, place: number][] = [
  [/\b(?:jwt|jws|jsonwebtoken) (?:sign|verify|encode|decode)$|\bcreate (?:hmac|(?:de)?cipher(?:iv)?)$/, 1],
  [/\b(?:ssl hmac (?:hex)?digest|pbkdf 2 hmac|sign with|hmac sha \d+|aes (?:en|de)crypt)$/, 1],
  [/\b(?:hash hmac|openssl (?:en|de)crypt|add password|keyring set password)$/, 2],
  [
    /\bhmac (?:new|\d+)$|\b(?:signed string|secret key spec|signing key|sha key for|from secret|security key|cookie parser|cookie store)$/,
    0,
  ],
  [/\b(?:(?:bcrypt|argon 2) (?:hash|compare|checkpw|hashpw)(?: sync)?|pbkdf 2(?: sync)?|scrypt(?: sync)?)$/, 0],
  [/\b(?:password (?:hash|verify|encoder encode)|from password|hash (?:make|check)|bcrypt|fernet|aes new)$/, 0],
]
/** What such functions take beside a key. */
const PARAMETER =
  /^(?:[HRE]S\d{3}|(?:hmac)?-?(?:sha|md|aes|des|rsa)[\w/-]{0,20}|[\w.+-]+@[\w-]+\.[a-z.]+|localhost|email|\d{4}-\d\d-\d\d)$/i

interface Call {
  /** All of the statement before the bracket, with the earlier calls of a chain. */
  head: string
  /** The arguments before the literal. */
  earlier: string[]
  /** A keyword that the literal is given under. */
  keyword: string
}

export function findArguments(text: string): Offsets[] {
  const spans: Offsets[] = []
  let hint = -Infinity
  let nextHint = -1
  HINT.lastIndex = 0
  for (const { 1: value = '', index } of text.matchAll(LITERAL)) {
    while (nextHint < index) {
      hint = nextHint < 0 ? hint : nextHint
      nextHint = HINT.exec(text)?.index ?? Infinity
    }
    if (index - hint > REACH && !looksGenerated(value)) continue
    if (text[index + value.length + 1] !== text[index]) continue
    const call = callBefore(text.slice(Math.max(0, index - REACH), index).replace(/(?<!\w)[bru@]$/, ''))
    const isHinted = [call.head, call.earlier.at(-1) ?? '', call.keyword].some((part) => part.search(HINT) >= 0)
    const isLast = !/^\s*,/.test(text.slice(index + value.length + 2, index + value.length + 4))
    const strength = isHinted || looksGenerated(value) ? strengthIn(call, isLast) : undefined
    const name = call.earlier.at(-1) ?? ''
    if (!strength || (strength === 'faint' && !looksGenerated(value)) || PARAMETER.test(value)) continue
    if (isSecretValue(value, { name, strength: strength === 'faint' ? 'key' : strength, bare: 'none' }))
      spans.push([index + 1, index + 1 + value.length])
  }
  return spans
}

/** Reads backwards from a literal to the bracket that holds it, or to the start of a call without brackets. */
function callBefore(before: string): Call {
  const parts: string[] = []
  let end = before.length
  let at = end - 1
  for (let depth = 0; at >= 0; at--) {
    const mark = before.charAt(at)
    if (`"'\``.includes(mark)) at = at > 0 ? before.lastIndexOf(mark, at - 1) : -1
    else if (')]}'.includes(mark)) depth++
    else if ('([{'.includes(mark) && --depth < 0) break
    else if (depth > 0) continue
    else if (mark === ';' || (mark === '\n' && !/[,([{]\s*$/.test(before.slice(Math.max(0, at - 3), at)))) break
    else if (mark === ',') {
      parts.unshift(before.slice(at + 1, end).trim())
      end = at
    }
  }
  const first = before.slice(Math.max(0, at + 1), end).trim()
  const isBracket = at >= 0 && '([{'.includes(before.charAt(at))
  const [, callee = '', argument = first] = (isBracket ? undefined : /^([\w.:]+(?: = \w+)?) (.*)/s.exec(first)) ?? []
  const lead = isBracket ? before.slice(0, at) : callee
  if (isBracket && parts.length === 0 && first === '' && CONVERSION.test(lead.slice(-24)))
    return callBefore(lead.replace(/(?:new |\[\])?[\w.:]{1,60}\s*$/, ''))
  const earlier = [argument, ...parts]
  const keyword = earlier.pop() ?? ''
  // A chain may go on over several lines, each of which starts with a dot.
  return { head: lead.slice(lead.replace(/\n(?=\s*\.)/g, ' ').lastIndexOf('\n') + 1), earlier, keyword }
}

/** How little the literal must look like a secret. `faint` asks for one that looks generated. */
function strengthIn({ head, earlier, keyword }: Call, isLast: boolean): Strength | undefined {
  const name = /([\w.:>$-]{1,80})["']?\]?\s*(?:=>?|:)?\s*$/.exec(head.slice(-90))?.[1] ?? ''
  const callee = wordsOf(name).join(' ')
  const own = wordsOf(name.split(/\.|->/).at(-1) ?? '').join(' ')
  const last = earlier.at(-1) ?? ''
  const followsUser = USER.test(last.slice(-80))
  if (/^(?:with|text|value)?[\s:=>]*$/.test(keyword) && TYPES.test(own) && (isLast || own !== 'set')) {
    const field = strengthOfField(earlier.length > 0 ? last : head.replace(/[\w$]+\s*$/, ''))
    if (field) return field
  }
  // A field that is found by its selector may also be assigned to.
  if (/[)\]]\.(?:value|text) ?=$/i.test(keyword)) return strengthOfField(keyword)
  if (/^(?:key ?[:=])?$/.test(keyword)) {
    const isAssigned = /[=:>]\s*$/.test(head)
    const isKey = KEYED.some(([pattern, place]) => place === earlier.length && pattern.test(callee))
    // Go's `hmac.New` takes the hash first, and Python's the key.
    if (!isAssigned && (isKey || name === 'hmac.New')) return 'password'
    if ((TAKES_PAIR.test(own) || TAKES_PAIR.test(callee)) && (followsUser || earlier.length === 1)) {
      // A function such as `getCredentials("cloud", "default")` may take two names.
      const mayLookUp = /(?:^|\.)(?:auth|[a-z]\w*redentials?)$/.test(name) && !/=\s*$/.test(head)
      return followsUser || !mayLookUp ? 'password' : 'weak'
    }
    // Signals connect and functions bind too, but not after a host.
    if (SIGNS_IN.test(own) && followsUser)
      return /connect|bind/.test(own) && earlier.length < 2 && !/["']/.test(last) ? 'weak' : 'password'
    if (/\b(?:log ?in|sign ?in|authenticate)$/.test(own) && earlier.length === 1 && (isLast || !isAssigned))
      return /^["'][\w.@-]+["']$/.test(last) && !own.endsWith('authenticate') ? 'password' : 'weak'
    if (/^["'](?:Bearer|Basic)["']$/.test(last) && /auth/.test(callee)) return 'weak'
    if (SIGNS_IN.test(own) && (earlier.length > 1 ? /^["']\w+["']$/.test(last) : /\.auth$/.test(name))) return 'weak'
    if (followsUser || (SIGNS_IN.test(own) && earlier.length > 0)) return 'faint'
  }
  // Accounts are often a map from each user to a password.
  if (/^["'][\w.@-]+["'] ?(?::|=>)$/.test(keyword) && /\b(?:accounts|users|logins|credentials)$/.test(own))
    return USER.test(keyword.replace(/ ?(?::|=>)$/, '')) ? 'weak' : 'faint'
  return undefined
}

/** A selector or a label, such as `#password` or `getByLabel("API key")`, tells what is typed into its field. */
function strengthOfField(selector: string): Strength | undefined {
  const names = selector.match(/[\w-]+(?: [a-z]+)?/gi) ?? []
  const strengths = names.map((name) => strengthOf(name.replace(/[-_ ]?(?:field|input|box|label)$/i, '')))
  return STRENGTHS.find((strength) => strength !== 'faint' && strengths.includes(strength))
}
