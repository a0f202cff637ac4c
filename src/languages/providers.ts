import { importsOf } from './imports/extract.js'
import { roleOf } from './roles.js'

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
