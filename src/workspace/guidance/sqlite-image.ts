import { statSync } from 'node:fs'
import { type ReadProblem, readRegularFile } from '../read-file.js'

const MAX_DATABASE_BYTES = 2 ** 30
const ATTEMPTS = 4
const LOG_HEADER_BYTES = 32
const FRAME_HEADER_BYTES = 24
const LOG_MAGIC = { littleEndian: 0x377f0682, bigEndian: 0x377f0683 }

/**
 * A SQLite database as one buffer, with the transactions that are still in its write-ahead log.
 * SQLite itself would create `-wal` and `-shm` files beside the database, even to read it.
 */
export function readSqliteImage(location: string): Buffer | ReadProblem | 'keeps_changing' {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const database = readRegularFile(location, { maxBytes: MAX_DATABASE_BYTES })
    if (database.problem) return database.problem
    const log = readRegularFile(`${location}-wal`, { maxBytes: MAX_DATABASE_BYTES })
    if (log.problem && log.problem !== 'missing') return log.problem
    // After a checkpoint between the two reads, the log would belong to a newer database.
    if (statSync(location, { throwIfNoEntry: false })?.mtimeMs !== database.stats.mtimeMs) continue
    const image = log.problem ? database.bytes : withLog(database.bytes, log.bytes)
    // These two header bytes ask for a log, which a database in memory cannot have.
    return image.length >= 20 ? image.fill(1, 18, 20) : image
  }
  return 'keeps_changing'
}

/** Lays the log's committed frames over the database. The first frame with a wrong salt or checksum ends the log. */
export function withLog(database: Buffer, log: Buffer): Buffer {
  const magic = log.length >= LOG_HEADER_BYTES ? log.readUInt32BE(0) : 0
  if (magic !== LOG_MAGIC.littleEndian && magic !== LOG_MAGIC.bigEndian) return database
  const view = new DataView(log.buffer, log.byteOffset, log.length)
  const isLittleEndian = magic === LOG_MAGIC.littleEndian
  let [first, second] = [0, 0]
  const addToChecksum = (start: number, end: number): void => {
    for (let at = start; at < end; at += 8) {
      first = (first + view.getUint32(at, isLittleEndian) + second) >>> 0
      second = (second + view.getUint32(at + 4, isLittleEndian) + first) >>> 0
    }
  }
  const checksumIsAt = (at: number): boolean => first === view.getUint32(at) && second === view.getUint32(at + 4)
  const pageBytes = view.getUint32(8)
  addToChecksum(0, 24)
  if (!checksumIsAt(24) || pageBytes < 512 || pageBytes % 512 !== 0) return database

  const frameBytes = FRAME_HEADER_BYTES + pageBytes
  let committed = { end: 0, pages: 0 }
  for (let at = LOG_HEADER_BYTES; at + frameBytes <= log.length; at += frameBytes) {
    addToChecksum(at, at + 8)
    addToChecksum(at + FRAME_HEADER_BYTES, at + frameBytes)
    if (view.getBigUint64(at + 8) !== view.getBigUint64(16) || !checksumIsAt(at + 16)) break
    // Only the last frame of a transaction gives the size of the database.
    if (view.getUint32(at + 4) > 0) committed = { end: at + frameBytes, pages: view.getUint32(at + 4) }
  }
  if (committed.pages === 0) return database
  const image = Buffer.alloc(Math.min(committed.pages * pageBytes, database.length + log.length))
  database.copy(image)
  for (let at = LOG_HEADER_BYTES; at < committed.end; at += frameBytes) {
    const offset = (view.getUint32(at) - 1) * pageBytes
    if (offset >= 0 && offset < image.length) log.copy(image, offset, at + FRAME_HEADER_BYTES, at + frameBytes)
  }
  return image
}
