import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Database, SqlValue } from 'sql.js'
import { lazy } from '../../base/collections.js'
import type { DegradedReason, Diagnostic } from '../../base/diagnostics.js'
import { Git } from '../git/git.js'
import { hostAndPath, remoteUrl } from '../git/identity.js'
import { gitTopLevel } from '../root.js'
import { SETTINGS_PATH, type Settings } from '../settings/settings.js'
import { insideRoot, realLocation } from '../user-paths.js'
import { badSetting, resolveSetting } from './files.js'
import { readSqliteImage } from './sqlite-image.js'

/** What was noted in one session. */
export interface Observation {
  session: string
  text: string
}

export interface Observed {
  observations: Observation[]
  diagnostics: Diagnostic[]
}

const openSqlJs = lazy(async () => (await import('sql.js')).default())

/** What Lore has noted about this project. Its database is opened only if `LORE_DB_PATH` or the settings ask. */
export async function readLore(root: string, { lore }: Settings): Promise<Observed> {
  const named = process.env.LORE_DB_PATH || lore
  if (named === false) return { observations: [], diagnostics: [] }
  const location = realLocation(named === true ? usualLocation() : resolveSetting(root, named))
  const source = process.env.LORE_DB_PATH ? 'LORE_DB_PATH' : `"lore" in ${SETTINGS_PATH}`
  const path = insideRoot(location, root) ?? (process.env.LORE_DB_PATH ? '$LORE_DB_PATH' : '<lore>')
  const fault = (reason: DegradedReason, cause: string): Observed => ({
    observations: [],
    diagnostics: [badSetting(reason, path, `Lore's database ${cause}.`, source)],
  })
  const image = readSqliteImage(location)
  if (image === 'missing') return fault('semantic_graph_missing_inputs', 'does not exist')
  if (typeof image === 'string')
    return fault('semantic_graph_unreadable_inputs', `cannot be read (${image.replaceAll('_', ' ')})`)
  const database = new (await openSqlJs()).Database(image)
  try {
    return { observations: await observationsOf(database, root), diagnostics: [] }
  } catch (error) {
    return fault('semantic_graph_malformed_inputs', `cannot be used (${(error as Error).message})`)
  } finally {
    database.close()
  }
}

function usualLocation(): string {
  const data = process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share')
  const [current, former] = [join(data, 'lore', 'lore.db'), join(data, 'opencode-lore', 'lore.db')]
  return existsSync(current) || !existsSync(former) ? current : former
}

async function observationsOf(database: Database, root: string): Promise<Observation[]> {
  const rows = (sql: string, ...values: SqlValue[]): SqlValue[][] => database.exec(sql, values)[0]?.values ?? []
  // Only real tables are read: a view could run for ever.
  const tables = rows("SELECT name FROM sqlite_master WHERE type = 'table'").flat()
  if (!tables.includes('projects') || !tables.includes('distillations')) throw new Error("it lacks Lore's tables")
  // Aliases and remotes came with later versions of the schema.
  const hasRemotes = rows("SELECT name FROM pragma_table_info('projects')").flat().includes('git_remote')
  const lookUp = (sql: string, key: SqlValue): SqlValue | undefined => rows(sql, key)[0]?.[0]
  let project = lookUp('SELECT id FROM projects WHERE path = ?', root)
  if (tables.includes('project_path_aliases'))
    project ??= lookUp('SELECT project_id FROM project_path_aliases WHERE path = ?', root)
  if (hasRemotes) project ??= lookUp('SELECT id FROM projects WHERE git_remote = ?', await remoteOf(root))
  return rows('SELECT session_id, observations FROM distillations WHERE project_id = ?', project ?? null).map(
    ([session, text]) => ({ session: String(session), text: String(text ?? '') }),
  )
}

/** `host/owner/repo`, as Lore writes it. */
async function remoteOf(root: string): Promise<string | null> {
  const url = gitTopLevel(root) === undefined ? undefined : await remoteUrl(new Git(root))
  return url === undefined ? null : hostAndPath(url)
}
