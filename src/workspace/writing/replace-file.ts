import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt, CtxError, systemCode } from '../../base/errors.js'
import { describeBytes } from '../../base/limits.js'
import { type GuidanceFile, MAX_GUIDANCE_BYTES, readForEdit } from '../guidance/files.js'

/** A temporary file of this age counts as abandoned, even if some process has its id. */
const STALE_AFTER_MS = 10_000
const GIVE_UP_AFTER_MS = 60_000
const FAULTS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
}

interface Replacement {
  bytes: Buffer
  /** The file is to go altogether. */
  isRemoved?: boolean
}

/**
 * The one way that ctx writes. `change` gets the file's bytes and gives the new ones; it may be called again.
 *
 * A writer puts a temporary file into a lock folder, and goes on only if it is alone there. It writes the new bytes
 * into that and renames it over the file, which commits and unlocks in one step. So it is always safe to remove
 * another writer's temporary file: if that writer is still alive, its rename fails and it starts again.
 */
export async function replaceFile<T extends Replacement>(file: GuidanceFile, change: (old: Buffer) => T): Promise<T> {
  // Every command loads this file, and that module is slow to load.
  const { randomBytes } = await import('node:crypto')
  const lock = join(dirname(file.location), `.${basename(file.location)}.lock`)
  for (const deadline = Date.now() + GIVE_UP_AFTER_MS; Date.now() < deadline; await sleep(5 + 45 * Math.random())) {
    const temp = join(lock, `${process.pid}-${randomBytes(6).toString('hex')}`)
    try {
      const result = takeLock(temp, file) ? commit(temp, file, change) : undefined
      if (result) return result
    } catch (error) {
      const code = error instanceof CtxError ? undefined : systemCode(error)
      if (code === undefined) throw error
      // Another writer has removed the empty lock folder, or this temporary file.
      if (code !== 'ENOENT') throw unwritable(file, FAULTS[code] ?? code)
    } finally {
      attempt(() => fs.rmSync(temp, { force: true }))
      // This fails, as it should, if the folder holds another writer's file.
      attempt(() => fs.rmdirSync(lock))
    }
  }
  throw unwritable(file, 'other writers keep it locked')
}

function takeLock(temp: string, file: GuidanceFile): boolean {
  const lock = dirname(temp)
  for (const folder of [dirname(lock), lock]) {
    if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      throw unwritable(file, `${basename(folder)} is not a folder`)
  }
  fs.mkdirSync(lock, { recursive: true })
  fs.writeFileSync(temp, '', { flag: 'wx' })
  const rivals = fs.readdirSync(lock).filter((name) => /^\d+-[\da-f]+$/.test(name) && name !== basename(temp))
  const dead = rivals.filter((name) => isAbandoned(join(lock, name)))
  for (const name of dead) fs.rmSync(join(lock, name), { force: true })
  return dead.length === rivals.length
}

function isAbandoned(temp: string): boolean {
  if (Math.abs(Date.now() - fs.lstatSync(temp).mtimeMs) > STALE_AFTER_MS) return true
  try {
    process.kill(Number.parseInt(basename(temp), 10), 0)
    return false
  } catch (error) {
    return systemCode(error) !== 'EPERM'
  }
}

function commit<T extends Replacement>(temp: string, file: GuidanceFile, change: (old: Buffer) => T): T | undefined {
  const old = readForEdit(file)
  const result = change(old)
  if (result.bytes.equals(old)) return result
  if (result.bytes.length > MAX_GUIDANCE_BYTES)
    throw unwritable(file, `it would be over ${describeBytes(MAX_GUIDANCE_BYTES)}`)
  const stats = fs.statSync(file.location, { throwIfNoEntry: false })
  // A rename would get round a file that was made read-only on purpose.
  if (stats) fs.accessSync(file.location, fs.constants.W_OK)
  const descriptor = fs.openSync(temp, 'r+')
  try {
    if (stats) fs.fchmodSync(descriptor, stats.mode)
    if (stats && process.getuid?.() === 0) fs.fchownSync(descriptor, stats.uid, stats.gid)
    fs.writeFileSync(descriptor, result.bytes)
    fs.fsyncSync(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
  // An editor, or Gradata itself, knows nothing of this lock.
  if (!readForEdit(file).equals(old)) return undefined
  if (result.isRemoved) fs.rmSync(file.location)
  else fs.renameSync(temp, file.location)
  return result
}

const unwritable = ({ path }: GuidanceFile, cause: string): CtxError =>
  new CtxError('unwritable_file', `${path} was left as it was, because ${cause}. Put that right, and run this again.`)
