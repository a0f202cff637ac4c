// What a `.beads` folder says about its tracker. The database is never queried, since even a read would write.
import { basename, join, resolve } from 'node:path'
import { isJsonObject, parseJson } from '../base/jsonl.js'
import { decodeText } from '../workspace/file-content.js'
import { namesIn, readRegularFile } from '../workspace/read-file.js'

export interface Tracker {
  /** False for a folder with neither settings nor a database. */
  exists: boolean
  tool: 'bd' | 'br'
  /** `server` is a Dolt server with no data in this folder. */
  database: 'dolt' | 'sqlite' | 'server' | undefined
  /** The absolute paths at which the export may lie, in order. */
  exports: string[]
}

export const DOLT_FOLDERS = ['embeddeddolt', 'dolt', 'proxieddb']
/** Logs and merge leftovers that lie beside the export. Old metadata sometimes names one by mistake. */
const NOT_ISSUES = /^(?:deletions|interactions|sync_base|beads\.(?:base|left|right))\.jsonl$/

export function readTracker(folder: string): Tracker {
  const names = namesIn(folder)
  const { value } = parseJson(settingsText(folder, 'metadata.json'))
  const metadata = isJsonObject(value) ? value : {}
  const config = settingsText(folder, 'config.yaml')
  const database = databaseIn(names, String(metadata.dolt_mode || yamlSetting(config, 'dolt.mode')))
  const namesSqlite = /\.db$/.test(String(metadata.database)) && metadata.backend !== 'dolt'
  return {
    exists: database !== undefined || names.includes('metadata.json') || names.includes('config.yaml'),
    tool: database === 'sqlite' || (database === undefined && namesSqlite) ? 'br' : 'bd',
    database,
    exports: [metadata.jsonl_export, yamlSetting(config, 'export.path')]
      .filter((name): name is string => typeof name === 'string' && name !== '' && name !== 'issues.jsonl')
      .concat('issues.jsonl', 'beads.jsonl')
      .filter((name) => !NOT_ISSUES.test(basename(name)))
      .map((name) => resolve(folder, name)),
  }
}

function databaseIn(names: readonly string[], doltMode: string): Tracker['database'] {
  if (DOLT_FOLDERS.some((name) => names.includes(name))) return 'dolt'
  if (/server$/i.test(doltMode)) return 'server'
  return names.some((name) => /^(?!vc\.db$|.*\.backup).*\.db$/.test(name)) ? 'sqlite' : undefined
}

/** A key such as `export.path`, dotted or nested. A YAML library would cost every run more than the ledger does. */
function yamlSetting(yaml: string, wanted: string): string | undefined {
  let section = ''
  for (const line of yaml.split('\n')) {
    const [, indent, key, rest = ''] = /^([ \t]*)["']?([\w.-]+)["']?:(.*)/.exec(line) ?? []
    if (key === undefined) continue
    if (indent === '') section = key
    if ((indent === '' ? key : `${section}.${key}`) !== wanted) continue
    const value = rest.trim()
    return /^(["'])(.*?)\1/.exec(value)?.[2] ?? value.split(/(?:^| )#/)[0]?.trim()
  }
  return undefined
}

export function settingsText(folder: string, name: string): string {
  const read = readRegularFile(join(folder, name), { maxBytes: 1024 ** 2, noFollow: true })
  return read.problem ? '' : decodeText(read.bytes)
}
