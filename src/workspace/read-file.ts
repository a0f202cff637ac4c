// The system calls that read the disk. None of them throws.
import type { Dirent, Stats } from 'node:fs'
import { closeSync, constants, fstatSync, lstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { attempt, systemCode } from '../base/errors.js'
import { describeBytes } from '../base/limits.js'

/** Why a file gave no bytes. */
export type ReadProblem = 'missing' | 'unreadable' | 'not_a_file' | 'symlink' | 'too_large'

export type RawRead<Problem = ReadProblem> = { bytes: Buffer; stats: Stats; problem?: undefined } | { problem: Problem }

interface ReadOptions {
  maxBytes: number
  /** Refuse the file if its last path segment is a symbolic link. */
  noFollow?: boolean
  /** Read only this much, from the end. */
  lastBytes?: number
  /** Supplies the buffer, so that a caller who reads many files can reuse one. */
  allocate?: (size: number) => Buffer
}

export const describeProblem = (problem: ReadProblem, maxBytes: number): string =>
  problem === 'too_large' ? `over ${describeBytes(maxBytes)}` : problem.replaceAll('_', ' ')

const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK
/** Windows lacks this flag, so there a link is looked for before the file is opened. */
const NO_FOLLOW: number = constants.O_NOFOLLOW ?? 0

/** Reads a regular file. It never throws, and never waits on a FIFO or a device. */
export function readRegularFile(absolutePath: string, options: ReadOptions): RawRead {
  let descriptor: number | undefined
  try {
    if (options.noFollow && !NO_FOLLOW && lstatSync(absolutePath).isSymbolicLink()) return { problem: 'symlink' }
    descriptor = openSync(absolutePath, READ_FLAGS | (options.noFollow ? NO_FOLLOW : 0))
    const stats = fstatSync(descriptor)
    if (!stats.isFile()) return { problem: 'not_a_file' }
    if (stats.size > options.maxBytes) return { problem: 'too_large' }
    const size = Math.min(stats.size, options.lastBytes ?? stats.size)
    const buffer = (options.allocate ?? Buffer.allocUnsafe)(size)
    let filled = 0
    while (filled < size) {
      const count = readSync(descriptor, buffer, filled, size - filled, stats.size - size + filled)
      if (count === 0) break
      filled += count
    }
    return { bytes: buffer.subarray(0, filled), stats }
  } catch (error) {
    const code = systemCode(error)
    if (code === 'ENOENT' || code === 'ENOTDIR') return { problem: 'missing' }
    return { problem: code === 'ELOOP' ? 'symlink' : 'unreadable' }
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

const PAGE_BYTES = 4096
const SMALL_FILE_BYTES = 128 * PAGE_BYTES

/**
 * Reads a small file into `buffer` without asking for its size, which saves a third of the time. A read that ends
 * within a page has reached the end of the file. Any other gives undefined, and so does a link or a FIFO.
 */
export function readSmallFile(absolutePath: string, buffer: Buffer): Buffer | undefined {
  let descriptor: number | undefined
  try {
    descriptor = NO_FOLLOW ? openSync(absolutePath, READ_FLAGS | NO_FOLLOW) : undefined
    const size = descriptor === undefined ? 0 : readSync(descriptor, buffer, 0, SMALL_FILE_BYTES, 0)
    return size % PAGE_BYTES === 0 ? undefined : buffer.subarray(0, size)
  } catch {
    return undefined
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

const QUIETLY = { throwIfNoEntry: false } as const

export const statOf = (path: string, followsLinks = false): Stats | undefined =>
  attempt(() => (followsLinks ? statSync : lstatSync)(path, QUIETLY))

/** A link that leads nowhere exists too. */
export const exists = (path: string): boolean => statOf(path) !== undefined

/** A folder that cannot be listed has no entries. */
export const entriesIn = (folder: string): Dirent[] => attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []

export const namesIn = (folder: string): string[] => entriesIn(folder).map(({ name }) => name)
