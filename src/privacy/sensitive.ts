import { extensionOf, fileNameOf } from '../base/paths.js'
import { findSecretData } from './parents.js'
import { findPrivateKeys } from './tokens.js'

export type SensitiveClass = 'env_file' | 'key_file' | 'kubernetes_secret' | 'terraform_state' | Recording
type Recording = 'http_cassette' | 'raw_prompt' | 'model_response' | 'transcript'

/** Only data and prose can be a recording. Source code never is, whatever its name. */
const STRUCTURED_EXTENSIONS = new Set(['json', 'jsonl', 'ndjson', 'yaml', 'yml', 'log', 'sse', 'txt', ''])
const DATA_EXTENSIONS = new Set([...STRUCTURED_EXTENSIONS, 'csv', 'xml', 'history'])
const PROSE_EXTENSIONS = new Set(['md', 'markdown'])
const KEY_EXTENSIONS = new Set(['pem', 'key', 'p8', 'p12', 'pfx', 'jks', 'keystore', 'ppk', 'kdbx'])

const ENV_NAME = /^\.env(?:rc)?(?:$|[._-])|\.env$/
const ENV_CODE = /\.(?:[cm]?[jt]sx?|py|rb|go|rs|php|md|rst)$/
const TEMPLATE = /(?:^|[._-])(?:examples?|sample|template|tmpl|tpl|dist|defaults|schema)(?:$|[._-])/
const KEY_PATH =
  /(?:^|\/)(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]{1,40})?|[._]netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials|\.aws\/credentials|\.kube\/config|\.docker\/config\.json|\.?credentials\.json|(?:service[_-]?account|client_secret)[\w.-]{0,120}\.json)$/

/** For each class: the folders that hold it, the names of data files, and the narrower names of Markdown files. */
const RECORDINGS: { kind: SensitiveClass; folder: RegExp; data: RegExp; prose?: RegExp }[] = [
  {
    kind: 'http_cassette',
    folder: /(?:^|\/)(?:(?:vcr[_-]?)?cassettes?|vcr|__recordings__|__nock-fixtures__|__cassettes__)\//,
    data: /(?:^|[._-])(?:cassette|vcr)\.(?:json|ya?ml)$/,
  },
  {
    kind: 'raw_prompt',
    folder: /(?:^|\/)(?:raw[_-]?prompts?|prompt[_-]?(?:logs?|dumps?))\//,
    data: /(?:^|[._-])(?:raw[_-]?prompts?|prompt[_-](?:logs?|dumps?|history))[._-]|(?:^|[._-])prompts?\.(?:jsonl|ndjson|log)$|^\.aider\.input\.history$/,
    prose: /^raw[_-]?prompts?(?:[_-]\d[\w-]*)?\.md$/,
  },
  {
    kind: 'model_response',
    folder: /(?:^|\/)(?:model|llm|raw)[_-]?(?:responses?|completions?)\/|(?:^|\/)llm[_-]?outputs?\//,
    data: /(?:^|[._-])(?:(?:model|llm|raw)[_-]?(?:responses?|completions?)|llm[_-]outputs?)[._-]|^(?:completions|responses)\.(?:jsonl|ndjson)$|^\.aider\.llm\.history$/,
    prose: /^(?:model|llm)[_-]?response(?:[_-]\d[\w-]*)?\.md$/,
  },
  {
    kind: 'transcript',
    folder:
      /(?:^|\/)(?:(?:\w{1,20}[_-])?transcripts|chat[_-]?logs|\.specstory\/history|\.claude\/projects|\.codex\/sessions)\//,
    data: /(?:^|[._-])(?:transcripts?|chat[._-]?(?:history|logs?))(?:[._-]\d[\w-]*)?\.\w+$|(?:^|[._-])(?:transcripts?|conversations?)[._-].{0,80}(?:jsonl|ndjson|log)$/,
    prose: /(?:^|[._-])transcript(?:[_-]\d[\w-]*)?\.md$|(?:^|\.)chat[._-]history\.md$/,
  },
]
/** One quick test that nearly every path fails. */
const RECORDING_HINT =
  /cassette|vcr|recordings|nock|prompt|response|completion|llm|transcript|chat|conversation|history|\.claude|\.codex/
/** Files that describe a folder of recordings, or build it. */
const ABOUT_RECORDINGS =
  /^(?:readme|license|makefile|dockerfile|cmakelists|package|tsconfig|\.git)|schema\.(?:json|ya?ml)$/

/** The class of a file that is never shown, by its path alone. */
export function sensitiveClass(path: string): SensitiveClass | undefined {
  const extension = extensionOf(path)
  const isProse = PROSE_EXTENSIONS.has(extension)
  const isText = isProse || DATA_EXTENSIONS.has(extension)
  // Most files are code, and the scan asks about each.
  if (!isText && !KEY_EXTENSIONS.has(extension) && !/\.(?:env|tfstate|har$)/i.test(path)) return undefined
  const lowered = path.toLowerCase()
  const name = fileNameOf(lowered)
  if (ENV_NAME.test(name)) return TEMPLATE.test(name) || ENV_CODE.test(name) ? undefined : 'env_file'
  if (KEY_EXTENSIONS.has(extension)) return 'key_file'
  if (/\.tfstate(?:$|[.~_-])/.test(name) && !ENV_CODE.test(name)) return 'terraform_state'
  if (extension === 'har') return 'http_cassette'
  if (isText && KEY_PATH.test(lowered) && !TEMPLATE.test(name)) return 'key_file'
  if (!isText || !RECORDING_HINT.test(lowered) || ABOUT_RECORDINGS.test(name)) return undefined
  return RECORDINGS.find(({ kind, folder, data, prose }) =>
    isProse
      ? prose?.test(name) || (kind !== 'http_cassette' && folder.test(lowered))
      : folder.test(lowered) || data.test(name),
  )?.kind
}

/** A recording shows what it is near its start. */
const HEAD_LENGTH = 64 * 1024
const OPENING_LENGTH = 512

type Mark = Pick<RegExp, 'test'>

/**
 * A field of JSON or YAML that has one of the names, with a pattern for the start of its value. The search is quickest
 * from the name. Most texts lack the name, and are spared compiling the pattern.
 */
function field(names: string, value = ''): Mark {
  const starts = names.split('|').flatMap((each) => [`${each}:`, `${each}"`])
  const name = names.replace('$', '\\$')
  const pattern = new RegExp(`(?:${name})(?:(?<="(?:${name}))" ?|(?<=(?:^|[ \\n])(?:${name}))): {0,2}${value}`)
  return { test: (text) => starts.some((start) => text.includes(start)) && pattern.test(text) }
}

/** Each row is a class and the marks that must all be present. */
const CONTENT_MARKS: [SensitiveClass, Mark, ...Mark[]][] = [
  [
    'http_cassette',
    field('http_interactions|interactions|entries', '[[\\n]'),
    field('request', '[{\\n]'),
    field('uri|url', '["\']?https?:'),
    field('method'),
  ],
  ['http_cassette', field('scope', '"https?:'), field('rawHeaders'), field('response')],
  ['model_response', field('object', '"?(?:chat\\.completion|text_completion)'), field('choices', '[[\\n]')],
  [
    'model_response',
    field('role', '"?assistant'),
    field('stop_reason'),
    field('id', '"?msg_'),
    /^(?![\s\S]*"role" ?: ?"user")/,
  ],
  ['model_response', field('candidates', '\\['), field('finishReason', '"[A-Z]'), field('role', '"model"')],
  [
    'transcript',
    field('role|type', '"?(?:user|human|system)\\b'),
    field('role|type', '"?(?:assistant|model)\\b'),
    field('content|parts'),
  ],
  ['raw_prompt', field('messages|contents', '[[\\n]'), field('role', '"?(?:user|system)\\b'), field('model')],
]
const TERRAFORM_STATE = [field('terraform_version', '"\\d'), field('lineage|values|planned_values', '["{]')]
const JSON_SECRET = [
  field('kind', '"?Secret(?:List)?\\b'),
  field('data|stringData', '\\{'),
  field('apiVersion', '"?v1'),
]
const YAML_PATH = /\.ya?ml(?:$|[.~][^/]{0,16}$)/i
/** Schemas, API descriptions and evaluation settings quote the same fields without being recordings. */
const DESCRIPTION = field('$schema|openapi|swagger')

const TELLING_START = /^\s*(?:[[{]|-{4}|PuTTY|Bag |data: |event: )/

const FIRST_BYTES = new Set(Buffer.from('[{-PBde \t\r\n'))

/** Whether a file can have a class by its content. Hardly any code can, which its first byte shows. */
export function mayHaveClass(path: string, bytes: Buffer): boolean {
  const start = FIRST_BYTES.has(bytes[0] ?? 0) || (bytes[0] ?? 0) > 0x7f ? bytes.toString('utf8', 0, 32) : undefined
  return (start !== undefined && (TELLING_START.test(start) || start.trimStart().length < 8)) || YAML_PATH.test(path)
}

/** The class of a file whose name is innocent, by what it holds. Code and docs have their secrets masked instead. */
export function sensitiveClassOfContent(path: string, text: string): SensitiveClass | undefined {
  const head = text.slice(0, HEAD_LENGTH).trimStart()
  if (!TELLING_START.test(head) && !YAML_PATH.test(path)) return undefined
  if (head.startsWith('PuTTY-User-Key-File-') || (/^(?:-{4,5} ?BEGIN|Bag Attributes)/.test(head) && holdsKey(head)))
    return 'key_file'
  const isJson = /^[[{]/.test(head)
  if (isJson && TERRAFORM_STATE.every((mark) => mark.test(head))) return 'terraform_state'
  if (isJson && JSON_SECRET.every((mark) => mark.test(head))) return 'kubernetes_secret'
  if (YAML_PATH.test(path) && findSecretData(head).length > 0) return 'kubernetes_secret'
  const extension = extensionOf(path)
  if (!STRUCTURED_EXTENSIONS.has(extension) || head.startsWith('#!')) return undefined
  if (head.startsWith('{') && head.includes('"private_key"') && holdsKey(head)) return 'key_file'
  const isData = /^ya?ml$/.test(extension) || /^(?:[[{]|data: |event: )/.test(head)
  if (!isData) return undefined
  // A document that only quotes an exchange as an example has other things to say first.
  const opening = /^(?:json|ya?ml)$/.test(extension) ? head.slice(0, OPENING_LENGTH) : head
  const found = CONTENT_MARKS.find(
    ([kind, first, ...others]) =>
      first.test(kind === 'http_cassette' ? head : opening) && others.every((mark) => mark.test(head)),
  )
  return found && !DESCRIPTION.test(head) ? found[0] : undefined
}

const holdsKey = (text: string): boolean => text.includes('PRIVATE KEY') && findPrivateKeys(text).length > 0

/** Why a file's content is not shown. */
export interface Withholding {
  status: 'sensitive_omitted' | 'unsafe_to_emit'
  sensitiveClass: string
}
