import { type Offsets, spansOf } from './spans.js'
import { looksRandom } from './values.js'

/**
 * Formats that no ordinary word has, so they count even in the middle of an identifier or a file name.
 * Each ends in its only unbounded run: a match never fails late, which keeps the search linear.
 */
const UNMISTAKABLE: Record<string, RegExp> = {
  age: /AGE-SECRET-KEY-1[A-Z\d]{20,}/,
  anthropic: /sk-ant-[a-z]{3,5}\d\d-[\w-]{8,}/,
  atlassian: /ATATT3[\w=-]{30,}/,
  aws: /AKIA[A-Z\d]{16,}/,
  databricks: /dapi[a-f\d]{32,}/,
  digitalOcean: /do[opr]_v1_[a-f\d]{32,}/,
  doppler: /dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}/,
  github: /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\d\w{20,}/,
  gitlab: /gl(?:pat|ptt|rt|dt|cbt|soat|oas)-[\w-]{16,}/,
  google: /AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}/,
  grafana: /glsa_\w{32,}|glc_eyJ[\w+/=]{20,}/,
  linear: /lin_(?:api|oauth)_[A-Za-z\d]{30,}/,
  onePassword: /ops_eyJ[\w+/=-]{40,}/,
  planetScale: /pscale_(?:tkn|pw|oauth)_[\w-]{30,}/,
  postman: /PMAK-[a-f\d-]{40,}/,
  pypi: /pypi-Ag[\w-]{30,}/,
  rubyGems: /rubygems_[a-f\d]{40,}/,
  sendGrid: /SG\.[\w-]{20,24}\.[\w-]{20,}/,
  sentry: /sntry[su]_[\w+/=]{40,}/,
  shopify: /shp(?:at|ca|pa|ss)_[A-Za-z\d]{30,}/,
  slack: /(?:xox[abeoprs]|xapp)-\d[A-Za-z\d-]{8,}/,
  square: /sq0(?:atp|csp)-[\w-]{22,}/,
  stripe: /[sr]k_(?<![A-Za-z]...)(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/=]{24,}/,
  supabase: /sbp_[a-f\d]{40,}|sb_secret_[\w-]{20,}/,
  tailscale: /tskey-(?:auth|api|client)-[\w-]{20,}/,
}

/** Prefixes that words have too (`task-admin-…`, `npm_config_…`), so the rest must look generated. */
const IF_RANDOM: Record<string, RegExp> = {
  awsSession: /ASIA[A-Z\d]{16,}/,
  docker: /dckr_pat_[\w-]{20,}/,
  github: /github_pat_\w{20,}/,
  groq: /gsk_[A-Za-z\d]{40,}/,
  huggingFace: /hf_[A-Za-z\d]{30,}/,
  notion: /ntn_[A-Za-z\d]{40,}/,
  npm: /npm_[A-Za-z\d]{30,}/,
  openAi: /sk-(?:proj|svcacct|admin|or-v1|ant)-[\w-]{16,}|sk-[A-Za-z\d]{20}T3BlbkFJ[A-Za-z\d]*/,
  perplexity: /pplx-[A-Za-z\d]{40,}/,
  replicate: /r8_[A-Za-z\d]{36,}/,
  slack: /xox[abeoprs]-[A-Za-z\d-]{12,}/,
  stripe: /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/,
  vault: /hv[sbr]\.[\w-]{24,}/,
  xAi: /xai-[A-Za-z\d]{40,}/,
}

/** After a token's prefix, only text that is nearly all words passes for an identifier. */
const IDENTIFIER_WORD_SHARE = 0.85

/** These start with no fixed text, which makes a search slow, so their middle is looked for first. */
const BY_MIDDLE: [middle: string, format: RegExp][] = [
  [':AA', /\d{8,10}:AA[\w-]{32,}/g],
  ['.atlasv1.', /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}/g],
]

const anyOf = (formats: Record<string, RegExp>): RegExp =>
  new RegExp(
    Object.values(formats)
      .map((format) => format.source)
      .join('|'),
    'g',
  )

const UNMISTAKABLE_TOKEN = anyOf(UNMISTAKABLE)
const POSSIBLE_TOKEN = anyOf(IF_RANDOM)
/** The prefix that many model vendors share. */
const SK_TOKEN = /sk-(?<![A-Za-z]...)[\w-]{16,}/g
/** `eyJ` is `{"` in base64. Later parts are optional, so that a token that was cut short is still found. */
const JWT = /eyJ[\w-]{8,}(?:\.[\w-]+){0,4}/g
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/webhookb2)\/([\w/@-]{20,})/g

/** Keys and tokens that are known by their shape alone. */
export function findTokens(text: string): Offsets[] {
  return [
    ...spansOf(text, UNMISTAKABLE_TOKEN),
    ...spansOf(text, POSSIBLE_TOKEN, (token) => looksRandom(token, IDENTIFIER_WORD_SHARE) || isOneLongWord(token)),
    ...spansOf(text, SK_TOKEN, (token) => looksRandom(token) || /[A-Za-z\d]{16}|[A-Z].?.?\d|\d{6}/.test(token)),
    ...spansOf(text, JWT, (token) => /^eyJ(?:hbGci|0eXAi|raWQi)|^[\w-]+\.(?:eyJ|[\w-]{8,}\.[\w-]{8})/.test(token)),
    ...spansOf(text, WEBHOOK),
    ...BY_MIDDLE.flatMap(([middle, format]) => (text.includes(middle) ? spansOf(text, format) : [])),
  ]
}

/** Real identifiers change case or pause at a separator long before this. */
const isOneLongWord = (token: string): boolean => /[a-z\d]{24}|[A-Z\d]{20}/.test(token)
