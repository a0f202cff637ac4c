// When a Dolt database was last written. Opening it moves the times of its files, so those alone would make every
// `bd list` look like a write. The format that is read here is internal to Dolt, and any other falls back on the times.
import { basename, join } from 'node:path'
import { namesIn, readRegularFile, statOf } from '../workspace/read-file.js'
import { DOLT_FOLDERS } from './tracker.js'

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

export function lastDoltWrite(beadsFolder: string): LastWrite {
  const entriesOf = (parent: string): string[] => namesIn(parent).map((name) => join(parent, name))
  const homes = DOLT_FOLDERS.map((name) => join(beadsFolder, name))
  const stored = [...homes, ...homes.flatMap(entriesOf)].flatMap((each) => entriesOf(join(each, '.dolt/noms')))
  const data = stored.filter((file) => DATA_FILE.test(basename(file)))
  return (data.length > 0 ? data : [...homes, ...stored])
    .map(
      (path) => (basename(path) === JOURNAL && recordedIn(path)) || { at: statOf(path)?.mtimeMs ?? 0, isExact: false },
    )
    .reduce((latest, write) => (write.at > latest.at ? write : latest))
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
 * Compression leaves those six bytes as they are, and the odds that others spell a time in that second are 1 in 10^7.
 */
function commitTimeIn(tail: Buffer, second: number): number | undefined {
  for (let at = tail.length - 6; at >= 0; at--) {
    const time = tail.readUIntLE(at, 6)
    if (time >= second && time < second + 1000) return time
  }
  return undefined
}
