// The server's entry, in JSON or in TOML.
import { isDeepStrictEqual } from 'node:util'
import { attempt } from '../base/errors.js'
import { escapeRegExp } from '../base/words.js'
import { cannotEdit } from '../workspace/writing/project-file.js'
import { type Agent, GUARDED_SERVER, SERVER, SERVER_VARIABLES } from './agents.js'
import { readJson, withMember, withoutMember, withValue } from './json-edit.js'
import { listOf, objectOf, type Part, readSettings, readToml, runs } from './parts.js'
import { type FileText, newlineOf, splice, withoutParagraph, withParagraph } from './text.js'

type Server = typeof SERVER
type Edits = Omit<Part, 'name' | 'path'>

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

const serverIn = (servers: unknown): unknown => Object.values(objectOf(servers)).find((entry) => runs(entry, 'mcp'))

const isAsAdded = (servers: unknown, forms = [SERVER, GUARDED_SERVER]): boolean =>
  forms
    .flatMap((form) => [form, { ...form, env_vars: SERVER_VARIABLES }])
    .some((added) => isDeepStrictEqual({ ...objectOf(objectOf(servers).ctx) }, added))

/** Whether the server starts on a machine without ctx too, as a hook that calls it needs. */
export function isGuarded({ serverFile }: Agent, text: FileText): boolean {
  const settings = readSettings(serverFile, text)
  const { command, args } = objectOf(objectOf(settings.mcpServers ?? settings.mcp_servers).ctx)
  return isDeepStrictEqual({ command, args }, GUARDED_SERVER)
}

/** With `forHook`, it adds the guarded form, and turns the plain one into that. */
export const serverPart = ({ serverFile: path }: Agent, forHook = false): Part => ({
  name: 'server',
  path,
  ...(path.endsWith('.toml') ? inToml : inJson)(forHook ? GUARDED_SERVER : SERVER),
})

const AT = ['mcpServers', 'ctx']

const inJson = (server: Server): Edits => ({
  text: JSON.stringify({ mcpServers: { ctx: server } }),
  isIn: (text) => serverIn(readJson(text).mcpServers) !== undefined,
  add(text) {
    const { mcpServers } = readJson(text)
    if (!text || !serverIn(mcpServers)) return withMember(text, AT, server)
    return server !== SERVER && isAsAdded(mcpServers, [SERVER]) ? withValue(text, AT, server) : text
  },
  remove: (text) => (isAsAdded(readJson(text).mcpServers) ? withoutMember(text, AT) : text),
})

const inToml = (server: Server): Edits => ({
  text: tableOf(server),
  isIn: (text) => serverIn(readToml(text).mcp_servers) !== undefined,
  add(text) {
    if (text && serverIn(readToml(text).mcp_servers))
      return server === SERVER ? withVariables(text) : withGuard(withVariables(text))
    const added = withParagraph(text, tableOf(server))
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
})

function withGuard(text: string): string {
  const table = isAsAdded(readToml(text).mcp_servers, [SERVER]) && SERVER_TABLE_PATTERN.exec(text)
  if (!table) return text
  const guarded = splice(
    text,
    table.index,
    table.index + table[0].length,
    tableOf(GUARDED_SERVER).replaceAll('\n', newlineOf(text)),
  )
  return isAsAdded(readToml(guarded).mcp_servers, [GUARDED_SERVER]) ? guarded : text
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
