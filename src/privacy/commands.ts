// Finds the secrets that a command line takes by a short flag, by their place, or on its standard input.
import { lazy } from '../base/collections.js'
import type { Strength } from './names.js'
import { matching, type Rule } from './rules.js'
import { execAt, isAt, type Offsets, spansOf } from './spans.js'
import { isSecretValue } from './values.js'

/** Between two words of a command, also where it is written as a list or goes on in the next line. */
const GAP = String.raw`(?:["']?, ?["']|[ \t]{1,8}(?:\\\r?\n[ \t]{0,40})?)`
/** Further words of the same command. */
const WORDS = String.raw`(?:[^\n|;&]|(?<=\\\r?)\n){0,200}?`
const WORD = String.raw`[^\s|;&-][^\s|;&]{0,80}${GAP}`
const FLAGS = `(?:-\\w{1,8}${GAP}){0,4}`
const VALUE = String.raw`\\?["']?((?<=[ =]")[^"\n]{1,160}(?=")|(?<=[ =]')[^'\n]{1,160}(?=')|[^\s"'\x60;|\\-][^\s"'\x60;|\\]{0,160})`
/** The commands that read a secret from their standard input. */
const READER = String.raw`(?:--(?:password|passphrase|token)-(?:stdin|fd)|--with-token|\b(?:ch|smb|vnc)?passwd\b(?<!/passwd)|\bsudo -\w?S|\bkinit\b|\bcryptsetup\b|\bsecrets? (?:create|set|put)\b|\b(?:docker|podman|vault) login\b)`

/** Programs, what stands right before the secret among their arguments, and a hint where the programs are common. */
const PLACES: [programs: string, lead: string, hint?: RegExp][] = [
  ['(?:redis|valkey|keydb)-(?:cli|benchmark)', `${WORDS}${GAP}-a${GAP}`],
  ['sqlcmd|[io]sql|bcp|ipmitool|mosquitto_[ps]ub|zip|unzip', `${WORDS}${GAP}-P${GAP}?`],
  ['(?:mysql|mariadb)\\w{0,8}|7z[ar]?|rar|unrar', `${WORDS}${GAP}-p`],
  ['sshpass', `${GAP}-p${GAP}?`],
  ['mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|useradd|usermod', `${WORDS}${GAP}-p${GAP}`],
  [
    '(?:docker|podman|buildah|skopeo|registry|oras|az|oc|cf) login|security [\\w-]{0,12}keychain',
    `${WORDS}${GAP}-p${GAP}?`,
  ],
  ['ldap[a-z]{3,8}|security add-\\w{1,8}-password', `${WORDS}${GAP}-w${GAP}`],
  ['snmp[a-z]{3,8}', `${WORDS}${GAP}-[AX]${GAP}`],
  ['ssh-keygen', `${WORDS}${GAP}-[NP]${GAP}`],
  ['openssl', `${WORDS}(?:${GAP}-k${GAP}|\\bpass:)`],
  ['smbclient|rpcclient', `${WORDS}-U ?["']?[\\w\\\\/.]{1,64}%`],
  [
    'curl|wget|https?(?!:)',
    `(?=[ "'])${WORDS}${GAP}(?:-[uUa]|--user|--proxy-user|--auth)(?:=|${GAP})?["']?[^\\s:"']{1,64}:`,
    /-[uUa]/,
  ],
  ['sqlplus|rman|(?:exp|imp)dp|sqlldr', `${GAP}${FLAGS}(?:\\w{1,8}[= ])?["']?\\w{1,64}/`],
  ['htpasswd', `${GAP}-(?=\\w{0,4}n)\\w{0,4}b\\w{0,4}${GAP}${WORD}`],
  ['htpasswd', `${GAP}(?:-[^\\Wn]{1,4}${GAP})?-[^\\Wn]{0,4}b[^\\Wn]{0,4}${GAP}${FLAGS}${WORD}${WORD}`],
  ['rabbitmqctl (?:add_user|change_password|authenticate_user)|wpa_passphrase', `${GAP}${WORD}`],
  ['net user', `${GAP}${WORD}(?=\\S{1,160} /add)`],
  ['net use', `${WORDS} /user:${WORD}(?!/)`],
  ['lftp', `${WORDS} -u ["']?[\\w.@-]{1,64},`],
  ['[xw]freerdp', `${WORDS} /p:`],
  ['create secret', `${WORDS} --from-literal[= ]["']?(?!user)[\\w.-]{1,64}=`],
  ['sentinel auth-pass', `${GAP}${WORD}`],
  ['mysqladmin', `${WORDS} password `],
  ['gh secret set', `${WORDS} (?:-b|--body)[ =]?`],
  ['vault (?:login|operator unseal)', `${GAP}(?=\\S{0,160}\\d)`],
  ['ConvertTo-SecureString', `(?: -(?:AsPlainText|Force|String)){0,3} (?=["'])`],
  [
    '(?:config|configure|user-secrets)(?: set)?',
    ` ["']?[\\w./:@-]{0,80}(?:[pP]assword|[sS]ecret|[tT]oken|(?:access|[aA]pi)[_.-]?[kK]ey)["']? (?=\\S{1,160}(?:$|[\\r\\n]))`,
    /(?:config|user-secrets)\S{0,7} (?:set(?:\.exe)? )?\S{0,88}(?:password|secret|token|key)/i,
  ],
  [
    'echo|printf|yes',
    `${GAP}${FLAGS}(?:["']%s(?:\\\\n)?["'] )?(?=[^\\n|]{1,200}\\|${WORDS}${READER})(?:["']?[\\w$.{}-]{1,64}:(?=[^\\n]{1,200}chpasswd))?(?![^\\n|]{0,64}:[^\\n]{1,200}chpasswd)`,
    /-stdin|-fd|--with-token|passwd|sudo -|kinit|cryptsetup|secrets? (?:create|set|put)| login/,
  ],
]
const HERE_STRING = new RegExp(`<<<(?<=${READER}[^\\n]{0,200}) ?(?:["']?\\w{1,64}:(?<=chpasswd.{0,80}))?${VALUE}`, 'g')
/** In any other program, `-p` beside a user's flag may still be a port or a project. */
const BESIDE_USER = new RegExp(
  `-[pPw](?<=[ "'](?:-[uU]|--user(?:name)?)[ ="'][^\\n|;&]{1,100}[ "']..)${GAP}${VALUE}`,
  'g',
)
/** A rule of a Redis ACL adds a password with `>`. */
const ACL_PASSWORD =
  />(?=[^\s"'`>])(?<=(?:\bsetuser |\buser \S{1,64} (?=(?:\S{1,64} ){0,8}o(?:n|ff)\b))[^\n]{0,200}[ "']>)([^\s"'`>]{1,160})/gi
const REDIS_AUTH = /\bAUTH (?:[a-z]{1,32} )?([^\s"'`]{1,160})(?=$|[\r\n"'`])/g

const isSecretAs = (strength: Strength, value: string): boolean =>
  isSecretValue(value, { name: 'passphrase', strength, bare: 'word' }) && !/^[<>[{(]|^\/\//.test(value)
const isPassword = (value: string): boolean => isSecretAs('password', value)
const looksLikePassword = (value: string): boolean => isSecretAs('weak', value) && !/\d:\d|^[A-Z\d_-]+$/.test(value)

export const COMMAND_RULES: Rule[] = [
  matching(HERE_STRING, isPassword, /<<</),
  matching(ACL_PASSWORD, isPassword, /setuser |user (?:\S{1,64} ){1,9}o(?:n|ff)\b/i),
  matching(BESIDE_USER, looksLikePassword, /-[uU][ ="']|--user/),
  matching(REDIS_AUTH, looksLikePassword, /AUTH /),
  ...PLACES.map(([programs, lead, hint = new RegExp(programs)]) => ({ hint, find: finderAfter(programs, lead) })),
]

function finderAfter(programs: string, lead: string): Rule['find'] {
  const program = lazy(() => new RegExp(`\\b(?:${programs})\\b`, 'g'))
  const rest = lazy(() => new RegExp(`(?:\\.exe)?${lead}${VALUE}`, 'y'))
  return (text) =>
    spansOf(text, program()).flatMap(([nameStart, nameEnd]): Offsets[] => {
      const [all = '', value] = execAt(text, nameEnd, rest) ?? []
      if (value === undefined) return []
      // A database's address may follow its password, and a bracket the whole command.
      const secret = value.replace(/(?<=\w)(?:@[\w.:/-]+$(?<=[a-z]{2}\d*|:\d+)|\)+$)/i, (tail) =>
        tail[0] === '@' && !isAt(text, nameStart, /sql|rman|exp|imp/y) ? tail : '',
      )
      const start = nameEnd + all.length - value.length
      return isPassword(secret) ? [[start, start + secret.length]] : []
    })
}
