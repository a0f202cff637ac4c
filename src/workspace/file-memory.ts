import type { Stats } from 'node:fs'
import { detached } from '../base/words.js'
import type { Content } from './file-content.js'
import type { FileSource } from './file-source.js'

/**
 * A file may take this share of the room that is left. So the room never runs out for small files, and those that are
 * read again are the few large ones, which cost no more to read than to hold.
 */
const SHARE_OF_ROOM = 1 / 256
/** A file's text, outline and names take several times its size, so only the files last studied keep them. */
const MAX_STUDIED_BYTES = 10 * 1024 * 1024

/** What tells one version of a file or folder from another. Undefined stands for one that is absent. */
export type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>

/** A file may be edited twice within one tick of its clock, so a younger one cannot be recognised by its times. */
export const SETTLED_AFTER_MS = 2000

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stamp): Stamp => ({ ino, size, mtimeMs, ctimeMs })

/** `ctime` is compared too, because it moves even when a program restores the file's `mtime`. */
export const isSame = (a: Stamp | undefined, b: Stamp | undefined): boolean =>
  a?.ctimeMs === b?.ctimeMs && a?.mtimeMs === b?.mtimeMs && a?.size === b?.size && a?.ino === b?.ino

export const wasSettledAt = ({ ctimeMs }: Stamp, time: number): boolean => time - ctimeMs >= SETTLED_AFTER_MS

export interface Version {
  content: Content
  /** The file's inode, size and times when it was read. */
  stamp?: Stamp
  /** Whether it was old enough then for any later edit to show in its stamp. */
  isSettled?: boolean
}

const sizeOf = (version: Version | undefined): number => version?.content.bytes?.length ?? 0

/** The files that have been read, within a bound. */
export class FileMemory {
  readonly #versions = new Map<string, Version>()
  /** The files that got a closer look, the latest last. They are held whatever their size. */
  readonly #studied = new Set<string>()
  #bytes = 0

  /** `maxBytes` bounds the files that were only peeked at. */
  constructor(public maxBytes = 0) {}

  hasRoomFor(bytes: number): boolean {
    return bytes < SHARE_OF_ROOM * (this.maxBytes - this.#bytes)
  }

  get(path: string): Version | undefined {
    return this.#versions.get(path)
  }

  remember(path: string, version: Version): void {
    this.forget(path)
    // A path is a slice of one request's whole listing, which it would keep alive.
    this.#versions.set(detached(path), version)
    this.#bytes += sizeOf(version)
  }

  forget(path: string): void {
    this.#bytes -= sizeOf(this.#versions.get(path))
    this.#versions.delete(path)
    this.#studied.delete(path)
  }

  noteStudied(path: string): void {
    this.#studied.delete(path)
    if (this.#versions.has(path)) this.#studied.add(detached(path))
  }

  /** Between requests: forgets the files that are gone, and those that were not studied lately. */
  tidy(files: FileSource): void {
    for (const path of this.#versions.keys()) if (!files.has(path)) this.forget(path)
    let studiedBytes = 0
    for (const path of [...this.#studied].reverse()) {
      studiedBytes += sizeOf(this.#versions.get(path))
      if (studiedBytes > MAX_STUDIED_BYTES) this.forget(path)
    }
  }
}

/**
 * What has been worked out from one thing that `WorkspaceMemory` holds: a version of a file, or a list of paths.
 * It is let go with that thing, so nothing else ever has to be invalidated.
 */
export class Derived {
  readonly #values = new Map<unknown, unknown>()

  /** `compute` runs once. It is also the key, so it must be a named function, and `from` must be that one thing. */
  of<From extends unknown[], Value>(compute: (...from: From) => Value, ...from: From): Value {
    if (!this.#values.has(compute)) this.#values.set(compute, compute(...from))
    return this.#values.get(compute) as Value
  }
}
