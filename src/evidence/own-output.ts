import { stripVTControlCharacters } from 'node:util'

const HEAD_LENGTH = 2048
const GATE_SCHEMA = 'pi.context_intelligence.closeout_gate.v1'
/** Any of the forms below, or a colour code. The scan asks about every file. */
const POSSIBLE_START = /^\s*(?:[^\s -~]|\{|(?:\/\/ |%% |# Context from )?ctx)/
const TEXT_OUTPUT =
  /^(?:ctx context-preview:|ctx symbol: \w+, |ctx map: \d+ file|ctx (?:doctor|runpack|verify|closeout-gate): (?:pass|warn|fail|valid|invalid)\b|# Context from ctx(?![\w-]))/
const GRAPH_OUTPUT = /^(?:ctx graph: \d+ node|(?:\/\/|%%) ctx graph\r?\n)/
/** Saved with its keys in order, as by `jq -S`, a preview has its schema at the end. */
const SORTED_PREVIEW = /^\{\s*"bundle": ?\{\s*"budget": ?\{\s*"max_bytes": ?\d+,\s*"max_items"/
/** A string with the colon and string value after it, or a bracket. */
const JSON_TOKEN = /"((?:[^"\\]|\\.)*)(?:"(?:\s*:\s*"([^"\\]*)")?|$)|[{}[\]]/gs

/** Whether a file that starts this way is captured output of ctx, which is never an input. */
export function isOwnOutput(head: string): boolean {
  if (!POSSIBLE_START.test(head) || !/ctx|"bundle"/.test(head)) return false
  const text = stripVTControlCharacters(head.slice(0, HEAD_LENGTH)).trimStart()
  if (TEXT_OUTPUT.test(text) || GRAPH_OUTPUT.test(text) || SORTED_PREVIEW.test(text)) return true
  if (!text.startsWith('{') || !text.includes('"ctx')) return false
  const fields = topLevelStrings(text)
  const schema = fields.get('schema') ?? ''
  // Other programs write the gate's schema too, and their reports are evidence.
  return schema.startsWith('ctx.') || (schema === GATE_SCHEMA && fields.get('generator') === 'ctx')
}

/** The string fields of the outermost object, from JSON that may stop anywhere. */
export function topLevelStrings(json: string): Map<string, string> {
  const fields = new Map<string, string>()
  let depth = 0
  for (const [token, key, value] of json.matchAll(JSON_TOKEN)) {
    if (key === undefined) depth += token === '{' || token === '[' ? 1 : -1
    else if (depth === 1 && value !== undefined) fields.set(key, value)
  }
  return fields
}
