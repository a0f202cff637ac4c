// Finds tokens and private keys, which are known by their shape alone.
import { matching, type Rule } from './rules.js'
import { matchAt, type Offsets, spansOf } from './spans.js'
import { hasOddDigit, looksRandom } from './values.js'

/**
 * Formats that no ordinary word has, so they count even in the middle of an identifier or a file name.
 * Each ends in its only unbounded run: a match never fails late, which keeps the search linear.
 */
const UNMISTAKABLE: Record<string, RegExp> = {
  age: /AGE-SECRET-KEY-1[A-Z\d]{20,}/g,
  anthropic: /sk-ant-[a-z]{3,5}\d\d-[\w-]{8,}/g,
  atlassian: /ATATT3[\w=-]{30,}/g,
  aws: /AKIA[A-Z\d]{16,}/g,
  databricks: /dapi[a-f\d]{32,}/g,
  digitalOcean: /do[opr]_v1_[a-f\d]{32,}/g,
  doppler: /dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}/g,
  github: /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\d\w{20,}/g,
  gitlab: /gl(?:pat|ptt|rt|dt|cbt|soat|oas)-[\w-]{16,}/g,
  google: /AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}/g,
  grafana: /glsa_\w{32,}|glc_eyJ[\w+/=]{20,}/g,
  linear: /lin_(?:api|oauth)_[A-Za-z\d]{30,}/g,
  onePassword: /ops_eyJ[\w+/=-]{40,}/g,
  planetScale: /pscale_(?:tkn|pw|oauth)_[\w-]{30,}/g,
  postman: /PMAK-[a-f\d-]{40,}/g,
  pypi: /pypi-Ag[\w-]{30,}/g,
  rubyGems: /rubygems_[a-f\d]{40,}/g,
  sendGrid: /SG\.[\w-]{20,24}\.[\w-]{20,}/g,
  sentry: /sntry[su]_[\w+/=]{40,}/g,
  shopify: /shp(?:at|ca|pa|ss)_[A-Za-z\d]{30,}/g,
  slack: /xox[abeoprs]-\d[A-Za-z\d-]{8,}|xapp-\d[A-Za-z\d-]{8,}/g,
  square: /sq0(?:atp|csp)-[\w-]{22,}/g,
  stripe: /[sr]k_(?:live|test)_(?<![A-Za-z].{8})[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/=]{24,}/g,
  supabase: /sbp_[a-f\d]{40,}|sb_secret_[\w-]{20,}/g,
  tailscale: /tskey-(?:auth|api|client)-[\w-]{20,}/g,
}

/** Prefixes that words have too (`task-admin-…`, `npm_config_…`), so the rest must look generated. */
const IF_RANDOM: Record<string, RegExp> = {
  awsSession: /ASIA[A-Z\d]{16,}/g,
  docker: /dckr_pat_[\w-]{20,}/g,
  github: /github_pat_\w{20,}/g,
  groq: /gsk_[A-Za-z\d]{40,}/g,
  huggingFace: /hf_[A-Za-z\d]{30,}/g,
  notion: /ntn_[A-Za-z\d]{40,}/g,
  npm: /npm_[A-Za-z\d]{30,}/g,
  openAi: /sk-(?:proj|svcacct|admin|or-v1|ant)-[\w-]{16,}|sk-[A-Za-z\d]{20}T3BlbkFJ[A-Za-z\d]*/g,
  perplexity: /pplx-[A-Za-z\d]{40,}/g,
  replicate: /r8_[A-Za-z\d]{36,}/g,
  slack: /xox[abeoprs]-[A-Za-z\d-]{12,}/g,
  stripe: /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/g,
  vault: /hv[sbr]\.[\w-]{24,}/g,
  xAi: /xai-[A-Za-z\d]{40,}/g,
}

/** After a token's prefix, only text that is nearly all words passes for an identifier. */
const IDENTIFIER_WORD_SHARE = 0.85

/** The prefix that many model vendors share. */
const SK_TOKEN = /sk-(?<![A-Za-z]...)[\w-]{16,}/g
/** `eyJ` is `{"` in base64. Later parts are optional, so that a token that was cut short is still found. */
const JWT = /eyJ[\w-]{8,}(?:\.[\w-]+){0,4}/g
const TELEGRAM = /\d{8,10}:AA[\w-]{32,}/g
const TERRAFORM = /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}/g
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2)\/([\w/@-]{20,})/g

/** Real identifiers change case or pause at a separator long before this. */
const isOneLongWord = (token: string): boolean => /[a-z\d]{24}|[A-Z\d]{20}/.test(token)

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

export const TOKEN_RULES: Rule[] = [
  ...Object.values(UNMISTAKABLE).map((format) => matching(format)),
  ...Object.values(IF_RANDOM).map((format) =>
    matching(format, (token) => looksRandom(token, IDENTIFIER_WORD_SHARE) || isOneLongWord(token)),
  ),
  matching(SK_TOKEN, (token) => looksRandom(token) || /[A-Za-z\d]{16}|[A-Z].?.?\d|\d{6}/.test(token)),
  matching(JWT, (token) => /^eyJ(?:hbGci|0eXAi|raWQi)|^[\w-]+\.(?:eyJ|[\w-]{8,}\.[\w-]{8})/.test(token)),
  matching(WEBHOOK, undefined, /hooks\.slack|\/webhook/),
  matching(TELEGRAM, undefined, /:AA/),
  matching(TERRAFORM, undefined, /\.atlasv1\./),
  { hint: KEY_HINT, find: findPrivateKeys },
]
