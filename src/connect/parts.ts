// The three parts of a connection, each as edits to the text of one file.
import { parse as parseToml, TomlError } from 'smol-toml'
import { isJsonObject, type JsonObject } from '../base/jsonl.js'
import type { PartName } from '../schemas/connect.js'
import { cannotEdit } from '../workspace/writing/project-file.js'
import { type Agent, HOOK_COMMAND, hookSettingsOf, SERVER } from './agents.js'
import { findInstructions, INSTRUCTIONS, withInstructions, withoutInstructions } from './instructions.js'
import { readJson, withMember, withoutMember } from './json-edit.js'
import { type FileText, withoutParagraph, withParagraph } from './text.js'

export interface Part {
  name: PartName
  path: string
  /** What `add` puts in, for a person to read or to paste. */
  text: string
  /** Also true of one that the user wrote in another way. `add` and `remove` leave that as it is. */
  isIn(text: FileText): boolean
  add(text: FileText): string
  remove(text: string): FileText
}

const SERVER_TABLE = '[mcp_servers.ctx]\ncommand = "ctx"\nargs = ["mcp"]'
const SERVER_TABLE_PATTERN = /^\[mcp_servers\.ctx\]\s+command *= *"ctx"\s+args *= *\[\s*"mcp",?\s*\] *$/m
const STARTS_CTX = /(?:^|[\s/\\"'])(?:ctx(?:\.cmd|\.git)?|bin[/\\]run\.js)["']? (mcp|hook)\b/

const objectOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {})
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** Whether a server or a hook starts that command of ctx, by any path or launcher. */
function runs(entry: unknown, subcommand: 'mcp' | 'hook'): boolean {
  const { command, args } = objectOf(entry)
  return STARTS_CTX.exec([command, ...listOf(args)].join(' '))?.[1] === subcommand
}

const hasServer = (servers: unknown): boolean => Object.values(objectOf(servers)).some((entry) => runs(entry, 'mcp'))

function isAsAdded(servers: unknown): boolean {
  const { command, args, ...others } = objectOf(objectOf(servers).ctx)
  return JSON.stringify({ command, args, ...others }) === JSON.stringify(SERVER)
}

function readToml(text: FileText = ''): JsonObject {
  try {
    return parseToml(text, { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the message quotes the file, which may hold a secret.
    throw cannotEdit(`is not valid TOML: ${/: (.*)/.exec(error.message)?.[1]} on line ${error.line}`)
  }
}

export const readSettings = (path: string, text: FileText): JsonObject =>
  path.endsWith('.toml') ? readToml(text) : readJson(text)

export const serverPart = ({ serverFile: path }: Agent): Part => ({
  name: 'server',
  path,
  ...(path.endsWith('.toml') ? TOML_SERVER : JSON_SERVER),
})

const JSON_SERVER: Omit<Part, 'name' | 'path'> = {
  text: JSON.stringify({ mcpServers: { ctx: SERVER } }),
  isIn: (text) => hasServer(readJson(text).mcpServers),
  add: (text) => (text && JSON_SERVER.isIn(text) ? text : withMember(text, ['mcpServers', 'ctx'], SERVER)),
  remove: (text) => (isAsAdded(readJson(text).mcpServers) ? withoutMember(text, ['mcpServers', 'ctx']) : text),
}

const TOML_SERVER: Omit<Part, 'name' | 'path'> = {
  text: SERVER_TABLE,
  isIn: (text) => hasServer(readToml(text).mcp_servers),
  add(text) {
    if (text && TOML_SERVER.isIn(text)) return text
    const added = withParagraph(text, SERVER_TABLE)
    try {
      readToml(added)
    } catch {
      throw cannotEdit('has another server named "ctx", or "mcp_servers" as an inline table')
    }
    return added
  },
  // It goes by the table, not by markers: Codex would write new tables between those.
  remove(text) {
    const table = isAsAdded(readToml(text).mcp_servers) && SERVER_TABLE_PATTERN.exec(text)
    const rest = table ? withoutParagraph(text, table.index, table.index + table[0].length) : text
    // What matched may have been an example inside a string.
    return isAsAdded(readToml(rest).mcp_servers) ? text : rest
  },
}

export function hookPart(agent: Agent): Part {
  const entriesOf = (text: FileText, event: string): unknown[][] =>
    listOf(objectOf(readJson(text).hooks)[event]).map((entry) => listOf(objectOf(entry).hooks))
  const isAt = (text: FileText, event: string): boolean =>
    entriesOf(text, event).some((handlers) => handlers.some((handler) => runs(handler, 'hook')))
  const withoutAt = (text: FileText, event: string): FileText => {
    for (const [index, handlers] of entriesOf(text, event).entries()) {
      const at = handlers.findIndex((handler) => objectOf(handler).command === HOOK_COMMAND)
      const path = ['hooks', event, index, ...(handlers.length > 1 ? ['hooks', at] : [])]
      if (at >= 0) return withoutAt(withoutMember(text as string, path), event)
    }
    return text
  }
  const events = Object.keys(agent.hooks)
  return {
    name: 'hook',
    path: agent.hookFile,
    text: JSON.stringify(hookSettingsOf(agent)),
    isIn: (text) => Object.keys(objectOf(readJson(text).hooks)).some((event) => isAt(text, event)),
    add: (text) =>
      events.reduce(
        (sofar, event) => (isAt(sofar, event) ? sofar : withMember(sofar, ['hooks', event, -1], agent.hooks[event])),
        text,
      ) as string,
    remove: (text) => events.reduceRight<FileText>(withoutAt, text),
  }
}

export const instructionsPart = (path: string): Part => ({
  name: 'instructions',
  path,
  text: INSTRUCTIONS,
  isIn: (text) => findInstructions(text) !== undefined,
  add: withInstructions,
  remove: withoutInstructions,
})
