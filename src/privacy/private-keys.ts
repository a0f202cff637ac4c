import type { Rule } from './rules.js'
import { matchAt, type Offsets, spansOf } from './spans.js'
import { hasOddDigit, looksRandom } from './values.js'

const BEGIN = /-{4,5} ?BEGIN[A-Z\d ]{0,24} PRIVATE KEY(?: BLOCK)? ?-{4,5}/g
/** What lies between the lines of a key in a file, a string literal, a comment or a quotation. */
const GAP =
  /(?:\\{1,4}[nr]|[\s"'`,;#*>\\]|\+(?=\s)|\/\/(?=\s)|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}){0,200}/y
const BODY_LINE = /[A-Za-z\d+/=][\w+/=]*(?:-[\w+/=]+){0,16}/y
const LINE_END = /[ \t]{0,8}(?:$|[\r\n"'`\\…]|\.\.\.|-{4}|=[\w+/]{4})/y
/** How DER, OpenSSH and PGP keys start. */
const KEY_START = /^(?:MI[GHI]|MHc|MC4|b3Bl|lQ)/
const SHORTEST_FULL_LINE = 16

/** PEM wraps at 64 characters and OpenSSH at 70, so an excerpt from the middle of a key is still known. */
const WRAPPED_LINE = /(?:^|[\s"'`]|\\n)([A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?)(?=$|[\s"'`\\])/g
/** A certificate, a signature or a public key, known by its markers or by how DER starts one. */
const PUBLIC_BLOCK =
  /BEGIN (?![A-Z\d ]{0,24}(?:PRIVATE|SECRET|STATIC))[A-Z\d ]{1,32}-{5}[^-]*-{5}END (?![A-Z\d ]{0,24}PRIVATE)|<(?:\w+:)?(?:SignatureValue|X509\w+|Modulus|CipherValue)>[^<]*|MII(?:\S\S[DTjz]CCA|BIjAN)(?:[A-Za-z\d+/]{40,}\s{1,40})+[A-Za-z\d+/]*/g
const LAST_LINE =
  /(?:^|[\s"'`]|\\n)([A-Za-z\d+/=]{4,76})(?=(?:\\[nr]|[\s"'`+,]){1,40}-{4,5} ?END[A-Z\d ]{0,24} PRIVATE KEY)/g

/** A wrapped line has a capital, and half of the line lies on one side of it. Capitals are rare, so this is quick. */
const KEY_HINT = /[A-Z](?:RIVATE KEY|[A-Za-z\d+/]{32}|(?<=[A-Za-z\d+/]{32}))/
export const PRIVATE_KEY_RULE: Rule = { hint: KEY_HINT, find: findPrivateKeys }

/** The bodies of private keys, whole or cut at either end. Code that only names the markers has none. */
export function findPrivateKeys(text: string): Offsets[] {
  const wrapped = spansOf(
    text.replace(PUBLIC_BLOCK, (block) => '-'.repeat(block.length)),
    WRAPPED_LINE,
    (line) =>
      /[a-z]/.test(line) && /[A-Z]/.test(line) && !line.includes('ABCDEFGH') && looksRandom(line.replace(/[+/]/g, '')),
  )
  if (!text.includes('PRIVATE KEY')) return wrapped
  return [
    ...wrapped,
    ...spansOf(text, BEGIN).flatMap(([, end]) => bodyFrom(text, end)),
    ...spansOf(text, LAST_LINE, (line) => /[\d+/=]|.[A-Z]/.test(line)),
  ]
}

function bodyFrom(text: string, start: number): Offsets[] {
  const lines: Offsets[] = []
  for (let position = start; ; ) {
    const gap = matchAt(text, position, GAP)
    position += gap.length
    const line = matchAt(text, position, BODY_LINE)
    const end = position + line.length
    const standsAlone = /\n|\\n/.test(gap) || lines.length > 0
    const endsLine = end === text.length || matchAt(text, end, LINE_END) !== ''
    const isBody =
      line.length >= SHORTEST_FULL_LINE ||
      KEY_START.test(line) ||
      (line !== '' && endsLine && (standsAlone || hasOddDigit(line)))
    if (!isBody) return lines
    lines.push([position, end])
    position = end
  }
}
