// What a `.beads` folder says about its tracker. The database itself is never opened.
import { basename, join, resolve } from 'node:path'
import { isJsonObject, type JsonObject, parseJson } from '../base/jsonl.js'
import { readSettingsText } from '../workspace/file-content.js'
import { exists, namesIn, readRegularFile, statOf } from '../workspace/read-file.js'

/** `server` is a Dolt server with no data in this folder. */
export type Database = 'dolt' | 'sqlite' | 'server' | undefined

const DOLT_FOLDERS = ['embeddeddolt', 'dolt', 'proxieddb']
/** Logs and merge leftovers that lie beside the export. Old metadata sometimes names one by mistake. */
const NOT_ISSUES = /^(?:deletions|interactions|sync_base|beads\.(?:base|left|right))\.jsonl$/

/** `exports` are the absolute paths at which the export may lie, in order. */
export function readTracker(folder: string) {
  const names = namesIn(folder)
  const { value } = parseJson(readSettingsText(join(folder, 'metadata.json')))
  const metadata = isJsonObject(value) ? value : {}
  const config = readSettingsText(join(folder, 'config.yaml'))
  const database = databaseIn(names, String(metadata.dolt_mode || yamlSetting(config, 'dolt.mode')))
  const namesSqlite = /\.db$/.test(String(metadata.database)) && metadata.backend !== 'dolt'
  return {
    exists: database !== undefined || names.includes('metadata.json') || names.includes('config.yaml'),
    isBr: database === 'sqlite' || (database === undefined && namesSqlite),
    database,
    /** The start of the ids, if the beads are in a Dolt database in this folder that needs no server. */
    embeddedPrefix: isEmbedded(folder, metadata, config) ? String(metadata.dolt_database ?? '') : undefined,
    exports: [metadata.jsonl_export, yamlSetting(config, 'export.path')]
      .filter((name): name is string => typeof name === 'string' && name !== '' && name !== 'issues.jsonl')
      .concat('issues.jsonl', 'beads.jsonl')
      .filter((name) => !NOT_ISSUES.test(basename(name)))
      .map((name) => resolve(folder, name)),
  }
}

/** The variables with which `bd` uses another database than the folder's own. */
const OTHER_DATABASE =
  /^(?:export )?(?:BEADS_DOLT_(?:SERVER_|SHARED_|DATA_|CREDENTIAL)|BD_DOLT_SHARED|(?:BEADS|BD)_DB\b)/m

function isEmbedded(folder: string, metadata: JsonObject, config: string): boolean {
  if ((metadata.dolt_mode ?? 'embedded') !== 'embedded' || !exists(join(folder, 'embeddeddolt'))) return false
  const variables = [...Object.keys(process.env), readSettingsText(join(folder, '.env'))].join('\n')
  const isShared = yamlSetting(config, 'dolt.shared-server') === 'true' || yamlSetting(config, 'dolt.mode') === 'server'
  return !isShared && !OTHER_DATABASE.test(variables)
}

function databaseIn(names: readonly string[], doltMode: string): Database {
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

export interface LastWrite {
  /** Epoch milliseconds. Nothing was written later. */
  at: number
  /** False if the write may have been earlier. */
  isExact: boolean
}

const JOURNAL = 'v'.repeat(32)
/** The journal and the table files hold the data. */
const DATA_FILE = /^[\da-v]{32}(?:\.darc)?$/
/** Each write ends with a record of 40 bytes: its length, kind and a tag, and then the time in seconds. */
const ROOT_RECORD = { bytes: 40, start: Buffer.from('00000028010104', 'hex') }
/** The commit of a write lies a few small records before its end. */
const TAIL_BYTES = 16 * 1024

/** The files that hold the data or, in a layout that is not known, all that stands in their place. */
export function doltFiles(beadsFolder: string): string[] {
  const entriesOf = (parent: string): string[] => namesIn(parent).map((name) => join(parent, name))
  const homes = DOLT_FOLDERS.map((name) => join(beadsFolder, name))
  const stored = [...homes, ...homes.flatMap(entriesOf)].flatMap((each) => entriesOf(join(each, '.dolt/noms')))
  const data = stored.filter((file) => DATA_FILE.test(basename(file)))
  return data.length > 0 ? data : [...homes, ...stored]
}

/**
 * Opening a Dolt database moves the times of its files, so those alone would make every `bd list` look like a write.
 * The format that is read here is internal to Dolt, and any other falls back on the times.
 */
export function lastDoltWrite(beadsFolder: string): LastWrite {
  const writeOf = (path: string): LastWrite =>
    (basename(path) === JOURNAL && recordedIn(path)) || { at: statOf(path)?.mtimeMs ?? 0, isExact: false }
  const writes = doltFiles(beadsFolder).map(writeOf)
  return writes.reduce((latest, write) => (write.at > latest.at ? write : latest))
}

function recordedIn(journal: string): LastWrite | undefined {
  const read = readRegularFile(journal, { maxBytes: Infinity, lastBytes: TAIL_BYTES })
  if (read.problem || read.bytes.length < ROOT_RECORD.bytes) return undefined
  const record = read.bytes.subarray(-ROOT_RECORD.bytes)
  if (record.indexOf(ROOT_RECORD.start) !== 0) return undefined
  const second = 1000 * Number(record.readBigUInt64BE(ROOT_RECORD.start.length))
  const exact = commitTimeIn(read.bytes, second)
  return { at: Math.min(exact ?? second + 1000, read.stats.mtimeMs), isExact: exact !== undefined }
}

/**
 * A write and an export often share a second, and only the write's commit has the milliseconds that order them.
 * Compression leaves those six bytes as they are, and the odds that other bytes read as a time in that second are 1 in 10^7.
 */
function commitTimeIn(tail: Buffer, second: number): number | undefined {
  for (let at = tail.length - 6; at >= 0; at--) {
    const time = tail.readUIntLE(at, 6)
    if (time >= second && time < second + 1000) return time
  }
  return undefined
}
