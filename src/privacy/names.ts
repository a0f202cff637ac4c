// How strongly a name suggests a secret. The patterns read a name as lower-case words with spaces between them.

/**
 * Anything can be a password, and a key is one word. A plain `token` may be a lexer's, so a weak name needs a value
 * that looks issued. A plain `key` or `auth` says less still, so a faint name needs one that looks generated.
 */
export const STRENGTHS = ['password', 'key', 'weak', 'faint'] as const
export type Strength = (typeof STRENGTHS)[number]

/** "Password" in other languages. */
const FOREIGN =
  /passwort|kennwort|wachtwoord|contrase[nñ]a|senha|mot_?de_?passe|salasana|haslo|пароль|密[码碼]|パスワード|비밀번호/i
/** Every name of a secret holds one of these. */
export const HINT = new RegExp(
  `${FOREIGN.source}|pass|pw|psk|secret|token|key|cred|auth|cookie|jwt|sess|salt|pepper|pat\\b`,
  'i',
)
/** Words by which a statement says that it handles a secret. */
export const TELLING =
  /passw|passphrase|pwd|secret|credential|api.?key|token(?!iz)|auth(?!or\b|ors|ored)|log.?in|sign(?:.?in\b|\(|ing|er)|jwt|hmac|crypt|cipher|keystore|security.?key/i
/** An argument that is a user: a variable that is named for one, a usual account, an address or a directory's entry. */
export const USER =
  /(?:user(?:_?(?:name|id))?|login|e?mail|account|\bdn)(?:["']?[\])]{1,2})?$|^["'](?:admin\w*|root|sa|postgres|scott|guest|\w*user(?!s\b)\w*|[\w.+-]+@[\w.-]+|(?:cn|uid)=.*)["']$/i

const HEADS: [Strength, RegExp][] = [
  ['password', /^.*(?:pass ?(?:word|wd|phrase|code)|pwd|(?:root|bind| )pw|^pw(?! [a-z]{2})|\bpsk|masterauth)s?\b/],
  [
    'password',
    /^.*(?:db|database|sql|pg|postgres|mongo|redis|mq|smtp|mail|ftp|ssh|ldap|proxy|auth|login|user|admin|root|key|store|wifi|require) ?pass\b/,
  ],
  [
    'key',
    /^pass$|^.*(?:secret|(?:api|access|secret|priv(?:ate)?|signing|encryption|master|account|licen[cs]e|auth|app|hmac|jwt|aes|shared|subscription) ?key|(?:access|auth|api|refresh|bearer|session|registration|private|bot|security|admin|deploy|github|gitlab|slack|vault|npm) ?token)s?\b/,
  ],
  ['weak', /^.*(?:token|credential|\bcred|authorization|\bjwt|sess(?:ion)?id|key data|\bpass|\bpepper|\w pat)s?\b/],
  ['faint', /^(?!.*(?:pub(?:lic)?|cache|primary|foreign|idempotency|gpg) ?key).*\b(?:key|o?auth|cookie|salt)s?\b/],
]
/** Words after the head that say which secret it is. */
const WHICH =
  /^(?: (?:\d+|v|key|base|b|hex|value|val|str|string|bytes|plain|raw|prod|production|dev|staging|live|test|local|replica|primary|secondary|backup|old|new|admin|root|ro|rw|confirm(?:ation)?|equals?))*$/
/** Words that make it the name of something about a secret. */
const ABOUT =
  / (?:file|path|dir|url|uri|endpoint|name|id|ref|arn|env|var|field|header|param|prefix|suffix|type|kind|mode|method|format|pattern|regexp?|chars|alphabet|length|len|size|count|min|max|limit|ttl|timeout|age|expir\w+|policy|rule|version|algo\w*|hasher|encoder|encryption|validator|provider|backend|driver|class|table|column|label|title|text|hint|help|prompt|placeholder|message|msg|error|template|view|route|selector|command|cmd|enabled|required|authentication|model|scope|address|rate|date|at|status|description)s?\b/
/** A switch, a message or an action, such as `showPassword` and `ERR_INVALID_PASSWORD`. */
const NOT_A_HOLDER =
  /\b(?:is|has|use|show|hide|allow|forgot|reset|change|enter|err|error|missing|label|existing|eof|eos|bos|pad|unk|start|end|string|next|page|cancel|pull) /

export const wordsOf = (name: string): string[] =>
  name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g)?.map((word) => word.toLowerCase()) ?? []

export const atMostWeak = (strength: Strength): Strength => (strength === 'faint' ? strength : 'weak')

/** Whether an entry of a group of secrets may be one of them, and not its user or a setting. */
export const holdsValue = (name: string): boolean =>
  !ABOUT.test(` ${wordsOf(name).join(' ')}`) &&
  !/(?:name|user|login|mail|account|host|server|region|database|source|target|namespace|image|engine)$/i.test(name)

export function strengthOf(name: string): Strength | undefined {
  const words = wordsOf(name.replace(FOREIGN, 'Password')).join(' ')
  const isShouted = /^[A-Z\d_]+$/.test(name)
  for (const [strength, pattern] of HEADS) {
    const head = pattern.exec(words)?.[0]
    if (head === undefined || ABOUT.test(words.slice(head.length))) continue
    const isStrong = strength === 'password' || strength === 'key'
    if (NOT_A_HOLDER.test(head)) return atMostWeak(strength)
    if (WHICH.test(words.slice(head.length)))
      return isShouted && strength === 'weak' && !/ pat$|token key$/.test(words) ? 'key' : strength
    if (isStrong) return isShouted ? 'key' : 'weak'
    if (strength === 'weak') return 'faint'
  }
  return undefined
}
