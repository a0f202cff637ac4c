// Tells a value that may be a secret from the names, types and placeholders that stand in the same places.
import { MASK } from './spans.js'

/** Enough of a value to judge it by. */
export const JUDGED_LENGTH = 160

const VARIABLE =
  /^\\?(?:\$[{(]|\$(?:[A-Z_][A-Z_\d]*|[a-z_][A-Za-z_]*|\d)(?![\w$@!#])|\$env:|[#%]\{|\{[{%]|\{[\w.:?![\]'"()]*\}|(?:<|&lt;)[\w%]|%\(|%[sqvdw]\b|%\w+%$)/
const STAND_IN =
  /^(?:[\w-]{0,12}(?:\.\.\.|…|\*{3,}|[-_]x{3,8})|[\W_x]*|\W*(?:redacted|masked|hidden|filtered|placeholder|todo)\W*|(?:your|insert|replace)[-_ ][a-z_ -]*)$/i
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

/** For a value that only its context suggests is a credential. */
export function looksIssued(value: string): boolean {
  if (value.length < 8 || /\s/.test(value) || isPlaceholder(value)) return false
  return (
    looksRandom(value) ||
    (hasOddDigit(value) && /[a-z]/i.test(value)) ||
    /^(?:[a-z]{24,}|[A-Z]{24,}|\d{16,})$/.test(value)
  )
}
