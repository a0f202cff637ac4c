// The three parts of a connection, each as edits to the text of one file.
import { isDeepStrictEqual } from 'node:util'
import type { JSONPath } from 'jsonc-parser'
import { parse as parseToml, TomlError } from 'smol-toml'
import { attempt } from '../base/errors.js'
import { isJsonObject, type JsonObject } from '../base/jsonl.js'
import type { PartName } from '../schemas/checks.js'
import { cannotEdit } from '../workspace/writing/project-file.js'
import { type Agent, HOOK_COMMAND, hookEntryOf, hookSettingsOf, SERVER, SERVER_VARIABLES } from './agents.js'
import { findInstructions, INSTRUCTIONS, withInstructions, withoutInstructions } from './instructions.js'
import { readJson, withMember, withoutMember, withValue } from './json-edit.js'
import { type FileText, newlineOf, splice, withoutParagraph, withParagraph } from './text.js'

export interface Part {
  name: PartName
  path: string
  /** What `add` puts in, for a person to read or to paste. */
  text: string
  /** Also true of one that the user wrote in another way. `add` and `remove` leave that as it is. */
  isIn(text: FileText): boolean
  /** Also brings up to date what an earlier version added. */
  add(text: FileText): string
  remove(text: string): FileText
  flawIn?(text: FileText): Flaw | undefined
}

/** Why a part that is in place will not always work, and how to mend it by hand. */
export interface Flaw {
  cause: string
  fix: string
}

const VARIABLES_LINE = `env_vars = [${SERVER_VARIABLES.map((name) => `"${name}"`).join(', ')}]`
const SERVER_TABLE = `[mcp_servers.ctx]\ncommand = "ctx"\nargs = ["mcp"]\n${VARIABLES_LINE}`
const SERVER_TABLE_PATTERN =
  /^\[mcp_servers\.ctx\]\s+command *= *"ctx"\s+args *= *\[\s*"mcp",?\s*\](?:\s+env_vars *= *\[[\s\w",]*\])? *$/m
const STARTS_CTX = /(?:^|[\s/\\"'])(?:ctx(?:\.cmd|\.git)?|bin[/\\]run\.js)["']?\s+(mcp|hook)\b/

const objectOf = (value: unknown): JsonObject => (isJsonObject(value) ? value : {})
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const objectsIn = (value: unknown): JsonObject[] => listOf(value).map(objectOf)

/** Whether a server or a hook starts that command of ctx, by any path or launcher. */
function runs(entry: unknown, subcommand: 'mcp' | 'hook'): boolean {
  const { command, args } = objectOf(entry)
  return STARTS_CTX.exec([command, ...listOf(args)].join(' '))?.[1] === subcommand
}

const serverIn = (servers: unknown): unknown => Object.values(objectOf(servers)).find((entry) => runs(entry, 'mcp'))

const isAsAdded = (servers: unknown): boolean =>
  [SERVER, { ...SERVER, env_vars: SERVER_VARIABLES }].some((added) =>
    isDeepStrictEqual({ ...objectOf(objectOf(servers).ctx) }, added),
  )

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
  isIn: (text) => serverIn(readJson(text).mcpServers) !== undefined,
  add: (text) => (text && JSON_SERVER.isIn(text) ? text : withMember(text, ['mcpServers', 'ctx'], SERVER)),
  remove: (text) => (isAsAdded(readJson(text).mcpServers) ? withoutMember(text, ['mcpServers', 'ctx']) : text),
}

const TOML_SERVER: Omit<Part, 'name' | 'path'> = {
  text: SERVER_TABLE,
  isIn: (text) => serverIn(readToml(text).mcp_servers) !== undefined,
  add(text) {
    if (text && TOML_SERVER.isIn(text)) return withVariables(text)
    const added = withParagraph(text, SERVER_TABLE)
    if (attempt(() => readToml(added))) return added
    throw cannotEdit('has another server named "ctx", or "mcp_servers" as an inline table')
  },
  // It goes by the table, not by markers: Codex would write new tables between those.
  remove(text) {
    const table = isAsAdded(readToml(text).mcp_servers) && SERVER_TABLE_PATTERN.exec(text)
    const rest = table ? withoutParagraph(text, table.index, table.index + table[0].length) : text
    // What matched may have been an example inside a string.
    return isAsAdded(readToml(rest).mcp_servers) ? text : rest
  },
  flawIn(text) {
    const { env_vars: passed, env } = objectOf(serverIn(readToml(text).mcp_servers))
    const given = [...listOf(passed).map((each) => objectOf(each).name ?? each), ...Object.keys(objectOf(env))]
    const lost = SERVER_VARIABLES.filter((name) => process.env[name] && !given.includes(name)).join(', ')
    return lost ? { cause: `The server does not get your ${lost}.`, fix: `Add ${lost} to its env_vars.` } : undefined
  },
}

/** Codex gives a server only the variables that its table names. A list that the user wrote stays as it is. */
function withVariables(text: string): string {
  const variablesIn = (toml: string): unknown => objectOf(objectOf(readToml(toml).mcp_servers).ctx).env_vars
  const { command, args } = objectOf(objectOf(readToml(text).mcp_servers).ctx)
  // Where comments stand among the table's lines, the new one goes under its heading.
  const table = SERVER_TABLE_PATTERN.exec(text) ?? /^[ \t]*\[mcp_servers\.ctx\].*/m.exec(text)
  if (!table || variablesIn(text) || !isDeepStrictEqual({ command, args }, SERVER)) return text
  const end = table.index + table[0].length
  const added = splice(text, end, end, newlineOf(text) + VARIABLES_LINE)
  return variablesIn(added) ? added : text
}

interface Handler {
  event: string
  command: unknown
  at: JSONPath
  /** No other handler shares its entry. */
  isAlone: boolean
  /** It is exactly what `connect` writes or once wrote. Any other is the user's own. */
  isAsAdded: boolean
}

/** The commands that `connect` writes or once wrote. */
const ADDED_COMMANDS = [HOOK_COMMAND, 'ctx hook']

/** The handlers in one of the agent's files that run `ctx hook`. */
export function handlersIn(agent: Agent, path: string, text: FileText): Handler[] {
  return Object.entries(objectOf(readSettings(path, text).hooks)).flatMap(([event, entries]) => {
    const isUsualPlace = path.endsWith('.json') && Object.hasOwn(agent.hookEvents, event)
    const added = isUsualPlace ? ADDED_COMMANDS.map((command) => hookEntryOf(agent, event, command)) : []
    return objectsIn(entries).flatMap((entry, index) =>
      objectsIn(entry.hooks).flatMap((handler, position, all) => {
        if (!runs(handler, 'hook')) return []
        const at = ['hooks', event, index, 'hooks', position]
        const isAsAdded = added.some((each) => isDeepStrictEqual({ ...entry, hooks: [{ ...handler }] }, each))
        return { event, command: handler.command, at, isAlone: all.length === 1, isAsAdded }
      }),
    )
  })
}

/** The hook in one file. `events` are those that it is to be added to, unless the file has them. */
export function hookPart(agent: Agent, path: string, events: string[]): Part {
  const handlers = (text: FileText): Handler[] => handlersIn(agent, path, text)
  const remove = (text: FileText): FileText => {
    const last = handlers(text).findLast(({ isAsAdded }) => isAsAdded)
    return last ? remove(withoutMember(text as string, last.isAlone ? last.at.slice(0, -2) : last.at)) : text
  }
  return {
    name: 'hook',
    path,
    text: JSON.stringify(hookSettingsOf(agent)),
    isIn: (text) => handlers(text).length > 0,
    add(text) {
      const found = handlers(text)
      let edited = text as string
      for (const { at } of found.filter(({ isAsAdded, command }) => isAsAdded && command !== HOOK_COMMAND))
        edited = withValue(edited, [...at, 'command'], HOOK_COMMAND)
      for (const event of events.filter((each) => !found.some((handler) => handler.event === each)))
        edited = withMember(edited, ['hooks', event, -1], hookEntryOf(agent, event))
      return edited
    },
    remove,
    // Teammates do not get a local file. A command of several steps is taken to have a guard of the user's own.
    flawIn: (text) =>
      !path.includes('.local.') && handlers(text).some(({ command }) => !/;|\|\|/.test(String(command)))
        ? {
            cause: 'The hook is unguarded: it fails on every prompt of a teammate who has no ctx.',
            fix: 'Give it the command that "ctx hook --print-config" prints.',
          }
        : undefined,
  }
}

export const instructionsPart = (path: string): Part => ({
  name: 'instructions',
  path,
  text: INSTRUCTIONS,
  isIn: (text) => findInstructions(text) !== undefined,
  add(text) {
    if (path.includes('\ufffd')) throw cannotEdit('is named in settings that are not UTF-8, so no agent would find it')
    return withInstructions(text)
  },
  remove: withoutInstructions,
})
