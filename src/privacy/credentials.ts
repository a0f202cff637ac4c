import { lazy } from '../base/collections.js'
import { matching, type Rule } from './rules.js'
import { MASK, spansOf } from './spans.js'
import { isPlaceholder, looksIssued } from './values.js'

// The optional backslashes are those that shell quoting adds. A URL that was taken for a path has lost a slash.
const URL_PASSWORD = /:(?:\\?\/){1,2}[^\s:/"'`]{0,128}:([^\s/"'`]{1,256})(?=@[\w[$%{<])/g
/** A host has dots, or a port before its path, so neither is taken for a user with a slash in the password. */
const URL_PASSWORD_WITH_SLASH =
  /:\/\/[\w%+-]{2,64}:(?!\d{1,5}[/?#]|port\/)([^\s/@"'`]{0,128}\/[^\s@"'`]{0,128})(?<!\/)(?=@(?!v\d|sha\d)[a-z\d[])/gi
const GO_DSN_PASSWORD = /:(?<=\w:)([^\s:/"'`]{1,128})(?=@(?:tcp|unix)\()/g
const URL_TOKEN = /(?:https?|git):\/\/([\w.~%-]{20,256})(?=\\?@)/g
const SIGNED_URL = /[?&](?:sig|signature|x-amz-signature|x-goog-signature|key|code)\\?=([\w%+/=.~-]{16,})/gi
const AUTHORIZATION =
  /authorization\\?["'`]?\]?[ \t]{0,8}\\?(?:=>|[:=,])\\?[ \t]{0,8}\\?["'`]?(?:bearer|basic|token|negotiate|ntlm|api-?key|bot)\\? {1,8}([\w.~+/=:-]{4,})/gi
const DIGEST = /authorization: {0,8}(?:digest|oauth|aws4-hmac-sha256) {1,8}(\w{1,40}=.*)/gi
const BEARER = /bearer(?:\\? {1,8}|%20)([\w.~+/=-]{8,})/gi
const COOKIE_HEADER =
  /cookie\\?["'`]?\]?[ \t]{0,8}\\?(?:=>|[:=,])?\\?[ \t]{0,8}(?<=[\s:="'`])\\?["'`]?([\w.-]{1,64}\\?=(?:"[^\s"]{1,4096}"|[^\s;"'`=>][^\s;"'`]*)(?:; ?[\w.-]{1,64}=[^\s;"'`]*){0,64})/gi
const ORACLE_PASSWORD =
  /(?:jdbc:oracle:\w{1,8}:|\b(?:CONNECT|connect|conn)[ (]["']?)\w{1,64}\/([^\s"'`@/]{1,128})(?=@)/g
const SQL_WORD =
  /(?:IDENTIFIED BY "?|SET PASSWORD FOR \S{1,128} ?= ?'|^CONNECT \w{1,64}\/)(?!PASSWORD |RANDOM |VALUES )([^\s"'`;@(]{3,128})(?=$|[\s"';])/gm
const PAIR_BEFORE_ENCODING = /["'][\w.@-]{1,64}:([^\s"':/]{3,128})(?=["'][^\n"']{0,24}["']?base64)/gi
/** A user and a password that are about to be encoded for a header. */
const ENCODED_PAIR =
  /(?:btoa|b(?:ase)?64_?encode|encode64|auth|userpwd)["']?(?:\(|, ?| ?[:=] ?)b?["'][\w.@-]{1,64}:([^\s"':/]{3,128})(?=["'])/gi
const COOKIE_FLAG = /curl\b[^\n]{0,200}? (?:-b|--cookie)[ =]["']?[\w.-]{1,64}=([^\s"']+)/g
const NETRC = /\blogin[ \t]{1,8}\S{1,128}\s{1,16}password[ \t]{1,8}(\S+)/g
const SQL_PASSWORD =
  /(?:identified(?: with \w{1,40})? by|(?:with|encrypted|login) password) {1,8}'([^'\n]{1,256})(?=')/gi

/** The words that restore a wallet. An assembler's mnemonic is far shorter. */
const MNEMONIC = lazy(
  () =>
    /(?:mnemonic|(?:seed|recovery|backup)[ _-]?(?:phrase|words))\w{0,20}[^\n\p{L}]{1,8}(?:&?str(?:ing)? = )?\s{0,80}["'`]?((?:\p{L}{3,8}\s{1,20}){11,23}\p{L}{3,8})(?=["'`]|[ \t]*(?:$|[\r\n#]))/giu,
)

const isLiteral = (value: string): boolean => !isPlaceholder(value) && !value.startsWith(MASK)

/** A sentence such as "Authorization: Bearer tokens are…" has a plain word where the credential would be. */
const isCredential = (value: string): boolean =>
  isLiteral(value) && !/^(?:[A-Z]?[a-z]{1,14}|[A-Z_]{1,19}|base64\w*|[A-Z]+(?:_[A-Z]+){1,8})\.?$/.test(value)

/** A cookie such as `theme=dark` opens nothing. */
function isSessionCookie(pair: string): boolean {
  const [, name = '', value = ''] = /^ ?([^=]*)=(.*)/s.exec(pair) ?? []
  if (/sess|sid|auth|token|jwt/i.test(name)) return isLiteral(value)
  return !/^(?:path|domain)$/i.test(name) && looksIssued(value)
}

const USER_IN_URL = /:\/\\?\/?[^\s/]{0,400}@|:\\\/\\?\/?[^\s/]{0,400}@/

/** Credentials that are known by their place in a URL, an HTTP header or a statement. */
export const CREDENTIAL_RULES: Rule[] = [
  matching(URL_PASSWORD, (password) => isLiteral(password.replace(/\\$/, '')), USER_IN_URL),
  matching(URL_PASSWORD_WITH_SLASH, (word) => isLiteral(word) && /[A-Z\d+=]/.test(word), /:\/\/[\w%+-]{2,64}:/),
  matching(URL_TOKEN, looksIssued, USER_IN_URL),
  matching(SIGNED_URL, looksIssued),
  matching(GO_DSN_PASSWORD, isLiteral, /@(?:tcp|unix)\(/),
  matching(AUTHORIZATION, isCredential, /authorization/i),
  matching(DIGEST),
  matching(BEARER, looksIssued),
  matching(COOKIE_HEADER, (pairs) => pairs.split(';').some(isSessionCookie), /cookie/i),
  matching(COOKIE_FLAG, isLiteral, /curl/),
  matching(ORACLE_PASSWORD, isLiteral, /jdbc:oracle:|(?:connect|conn)[ (]["']?\w{1,64}\//i),
  matching(SQL_WORD, isLiteral, /IDENTIFIED BY |SET PASSWORD FOR |CONNECT /),
  matching(SQL_PASSWORD, isLiteral, /identified | password {1,8}'/i),
  matching(PAIR_BEFORE_ENCODING, isLiteral, /base64/i),
  matching(ENCODED_PAIR, (word) => isLiteral(word) && !/^[a-z_-]+$/.test(word), /btoa|encode|auth\W|userpwd/i),
  matching(NETRC, isCredential),
  { hint: /mnemonic|(?:seed|recovery|backup)[ _-]?(?:phrase|words)/i, find: (text) => spansOf(text, MNEMONIC()) },
]
