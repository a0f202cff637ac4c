import { detached } from '../base/words.js'
import type { Content } from './file-content.js'
import type { FileSource } from './file-source.js'
import type { Stamp } from './stamp.js'

/**
 * A file may take this share of the room that is left. So the room never runs out for small files, and those that are
 * read again are the few large ones, which cost no more to read than to hold.
 */
const SHARE_OF_ROOM = 1 / 256
/** A file's text, outline and names take several times its size, so only the files last studied keep them. */
const MAX_STUDIED_BYTES = 10 * 1024 * 1024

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

  /** `maxBytes` bounds the files that were only glanced at. */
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
