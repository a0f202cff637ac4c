import { extensionOf, fileNameOf, folderOf, stemOf } from '../base/paths.js'
import { importsOf } from './imports/resolver.js'
import { LANGUAGES, languageOf } from './index.js'

/** What a file is for. `other` is configuration, data, fixtures and everything else. */
export type Role = 'source' | 'test' | 'doc' | 'evidence' | 'other'

/** Code in a language that has no module here. It ranks by line windows. */
const OTHER_CODE = new Set('erl ml clj pl r jl nim m mm ps1 pyx tcl groovy sol fs vb cu'.split(' '))
const PROSE = new Set(['md', 'mdx', 'markdown', 'rst', 'adoc'])

const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|testing|e2e)\/|\w\.Tests?\//
const TEST_NAME = /[._-](test|spec)\.\w+$|[a-z](Test|Tests|Spec)\.\w+$/
const FIXTURE_FOLDER = /(^|\/)(fixtures?|__fixtures__|testdata|test[-_]data|__snapshots__|snapshots|golden)\//
const DOC_FOLDER = /(^|\/)(docs?|documentation)\//
const CHANGE_LOG = /(^|\/)(change(log|s)|history|news|release[-_]?notes|releases|whats_?new)([./_-]|$)/i
const SIDE_FOLDER =
  /(^|\/)(examples?|samples?|demos?|bench(es|marks?)?|vendor(ed)?|third[-_]?party|externals?|deps|node_modules|legacy[^/]*|docs?|website|scripts|artifacts|\.[^/]+)\//

/** The role by path alone. Only the graph knows which files are evidence. */
export function roleOf(path: string): Role {
  const extension = extensionOf(path)
  const language = languageOf(path)
  const isCode = language !== undefined || OTHER_CODE.has(extension)
  const isProse =
    PROSE.has(extension) ||
    (extension === 'txt' && DOC_FOLDER.test(path)) ||
    (extension === '' && fileNameOf(path) === 'README')
  // Every path of a workspace is asked about, so the extension decides before any pattern is tried.
  if (!isCode && !isProse) return 'other'
  const isTest = TEST_FOLDER.test(path)
  if (!isCode) return isTest || FIXTURE_FOLDER.test(path) || CHANGE_LOG.test(path) ? 'other' : 'doc'
  if (isTest) return FIXTURE_FOLDER.test(path) ? 'other' : 'test'
  return (language?.testFiles ?? TEST_NAME).test(path) ? 'test' : 'source'
}

/** Whether a file lies beside the product, not in it: an example, a vendored copy, a fixture. It still ranks, lower. */
export function isPeripheral(path: string, role: Role): boolean {
  if (role === 'doc') return SIDE_FOLDER.test(path.replace(DOC_FOLDER, '$1'))
  return (role === 'other' && TEST_FOLDER.test(path)) || SIDE_FOLDER.test(path) || FIXTURE_FOLDER.test(path)
}

const COPIED_FOLDER =
  /^(?:.*?\/)??(?:vendor(?:ed)?|third[-_]?party|externals?|deps|node_modules|artifacts|fixtures?|__fixtures__|testdata|test[-_]data|__snapshots__|snapshots|golden)(?=\/)/

/** The outermost folder of vendored code or of fixtures that a file lies in, if there is one. */
export const copiedFolderOf = (path: string): string | undefined => COPIED_FOLDER.exec(path)?.[0]

/** Source of the product itself. */
export const isOwnSource = (path: string): boolean => roleOf(path) === 'source' && !isPeripheral(path, 'source')

/** A change log is right to keep old names and texts, unless it is code that only has such a name. */
export const isRecord = (path: string): boolean => !languageOf(path) && CHANGE_LOG.test(path)

export const isCode = (role: Role): boolean => role === 'source' || role === 'test'

const FOLDER_STEMS = new Set(['test', 'tests', 'README', ...LANGUAGES.flatMap(({ folderStems = [] }) => folderStems)])

/** What a file is about by its name: its stem, or its folder's name for an `index.ts` or a `mod.rs`. */
export function subjectOf(path: string): string {
  const stem = stemOf(path)
  if (!FOLDER_STEMS.has(stem) && !FOLDER_STEMS.has(fileNameOf(path))) return stem
  return fileNameOf(folderOf(path).replace(/(^|\/)(src|tests?|__tests__)$/, '')) || stem
}

/** The packages of model vendors, as the supported languages import them. */
const VENDOR_SDK =
  /^(?:@anthropic-ai\/|@google\/gen|@ai-sdk\/|@mistralai\/|@azure\/openai|@aws-sdk\/client-bedrock|google\.gen(?:erative)?ai|google\.golang\.org\/genai|github\.com\/(?:anthropics\/|openai\/|sashabaranov\/go-openai)|com\.(?:anthropic|openai)|(?:async_openai|openai|anthropic|cohere(?:-ai)?|mistralai|groq(?:-sdk)?|ollama|litellm|vertexai)(?:$|[./:\\]))/i
const VENDOR_HINT = /anthropic|openai|gen(?:erative)?-?ai|ai-sdk|mistral|bedrock|cohere|groq|ollama|litellm|vertexai/i

/** Whether a source file lies under `providers/`, or imports a model vendor's SDK. */
export function isProviderModule(path: string, text: () => string): boolean {
  if (roleOf(path) !== 'source') return false
  if (/(^|\/)providers\//.test(path)) return true
  return VENDOR_HINT.test(text()) && importsOf(path, text()).some(({ specifier }) => VENDOR_SDK.test(specifier))
}
