// The server's entry, in JSON or in TOML.
import { isDeepStrictEqual } from 'node:util'
import { attempt } from '../base/errors.js'
import { isJsonObject, type JsonObject } from '../base/jsonl.js'
import { escapeRegExp } from '../base/words.js'
import { cannotEdit } from '../workspace/writing/project-file.js'
import { type Agent, type Flaw, GUARDED_SERVER, SERVER, SERVER_VARIABLES } from './agents.js'
import { withMember, withoutMember, withValue } from './json-edit.js'
import { objectOf, type Part, readSettings, readToml, runs } from './parts.js'
import { type FileText, newlineOf, splice, withoutParagraph, withParagraph } from './text.js'

type Server = typeof SERVER
type Edits = Pick<Part, 'text' | 'add' | 'remove'>

/** A JSON string is also one of TOML. */
const tomlList = (items: string[]): string => `[${items.map((item) => JSON.stringify(item)).join(', ')}]`
const VARIABLES_LINE = `env_vars = ${tomlList(SERVER_VARIABLES)}`
const tableOf = ({ command, args }: Server): string =>
  `[mcp_servers.ctx]\ncommand = "${command}"\nargs = ${tomlList(args)}\n${VARIABLES_LINE}`
const patternOf = ({ command, args }: Server): string =>
  String.raw`command *= *"${command}"\s+args *= *\[\s*${args.map((arg) => escapeRegExp(JSON.stringify(arg))).join(',\\s*')},?\s*\]`
const SERVER_TABLE_PATTERN = new RegExp(
  String.raw`^\[mcp_servers\.ctx\]\s+(?:${patternOf(SERVER)}|${patternOf(GUARDED_SERVER)})(?:\s+env_vars *= *\[[\s\w",]*\])? *$`,
  'm',
)

const SWITCHED_OFF: Flaw = { cause: 'The server is switched off.', fix: 'Switch it on in its entry.' }

const serverIn = (servers: JsonObject): unknown => Object.values(servers).find((entry) => runs(entry, 'mcp'))

const isAsAdded = ({ ctx }: JsonObject, ...forms: JsonObject[]): boolean =>
  forms
    .flatMap((form) => [form, { ...form, env_vars: SERVER_VARIABLES }])
    .some((added) => isDeepStrictEqual({ ...objectOf(ctx) }, added))

const startsAs = ({ ctx }: JsonObject, server: Server): boolean =>
  isDeepStrictEqual({ command: objectOf(ctx).command, args: objectOf(ctx).args }, server)

/** A file's servers, and the place of ctx among them, in the layout that the file has. */
function serversOf(agent: Agent, path: string, text: FileText): { servers: JsonObject; at: string[] } {
  const [outerKey, innerKey] = agent.serverKeys
  const outer = objectOf(readSettings(path, text)[outerKey])
  const inner = innerKey && !outer.ctx && !serverIn(outer) && outer[innerKey]
  // In the older layout, that key may be the name of a server.
  return innerKey && isJsonObject(inner) && Object.values(inner).every(isJsonObject)
    ? { servers: inner, at: [outerKey, innerKey, 'ctx'] }
    : { servers: outer, at: [outerKey, 'ctx'] }
}

/** Whether the server starts on a machine without ctx too, as a hook that calls it needs. */
export const isGuarded = (agent: Agent, text: FileText): boolean =>
  startsAs(serversOf(agent, agent.serverFiles[0], text).servers, GUARDED_SERVER)

/** With `forHook`, it adds the guarded form, and turns the plain one into that. */
export function serverPart(agent: Agent, path: string, forHook = false): Part {
  const entryIn = (text: FileText): unknown => serverIn(serversOf(agent, path, text).servers)
  return {
    name: 'server',
    path,
    ...(path.endsWith('.toml') ? inToml(forHook ? GUARDED_SERVER : SERVER) : inJson(agent, path, forHook)),
    isIn: (text) => entryIn(text) !== undefined,
    flawIn(text) {
      const entry = objectOf(entryIn(text))
      return entry.enabled === false || entry.disabled === true ? SWITCHED_OFF : agent.flawOfServer?.(entry)
    },
  }
}

function inJson(agent: Agent, path: string, forHook: boolean): Edits {
  const plain = agent.server ?? SERVER
  const entry = forHook ? GUARDED_SERVER : plain
  return {
    text: JSON.stringify({ [agent.serverKeys[0]]: { ctx: entry } }),
    add(text) {
      const { servers, at } = serversOf(agent, path, text)
      if (!text || !serverIn(servers)) return withMember(text, at, entry)
      return forHook && isAsAdded(servers, plain) ? withValue(text, at, entry) : text
    },
    remove(text) {
      const { servers, at } = serversOf(agent, path, text)
      return isAsAdded(servers, plain, GUARDED_SERVER) ? withoutMember(text, at) : text
    },
  }
}

const tablesIn = (text: FileText): JsonObject => objectOf(readToml(text).mcp_servers)

const inToml = (server: Server): Edits => ({
  text: tableOf(server),
  add(text) {
    if (text && serverIn(tablesIn(text)))
      return server === SERVER ? withVariables(text) : withGuard(withVariables(text))
    const added = withParagraph(text, tableOf(server))
    if (attempt(() => readToml(added))) return added
    throw cannotEdit('has another server named "ctx", or "mcp_servers" as an inline table')
  },
  // It goes by the table, not by markers: Codex would write new tables between those.
  remove(text) {
    const table = isAsAdded(tablesIn(text), SERVER, GUARDED_SERVER) && SERVER_TABLE_PATTERN.exec(text)
    const rest = table ? withoutParagraph(text, table.index, table.index + table[0].length) : text
    // What matched may have been an example inside a string.
    return tablesIn(rest).ctx ? text : rest
  },
})

function withGuard(text: string): string {
  if (!isAsAdded(tablesIn(text), SERVER)) return text
  const guarded = text.replace(SERVER_TABLE_PATTERN, () => tableOf(GUARDED_SERVER).replaceAll('\n', newlineOf(text)))
  return isAsAdded(tablesIn(guarded), GUARDED_SERVER) ? guarded : text
}

/** Codex gives a server only the variables that its table names. A list that the user wrote stays as it is. */
function withVariables(text: string): string {
  const variablesIn = (toml: string): unknown => objectOf(tablesIn(toml).ctx).env_vars
  // Where comments stand among the table's lines, the new one goes under its heading.
  const table = SERVER_TABLE_PATTERN.exec(text) ?? /^[ \t]*\[mcp_servers\.ctx\].*/m.exec(text)
  if (!table || variablesIn(text) || !startsAs(tablesIn(text), SERVER)) return text
  const end = table.index + table[0].length
  const added = splice(text, end, end, newlineOf(text) + VARIABLES_LINE)
  return variablesIn(added) ? added : text
}
