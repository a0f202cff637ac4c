import type { Content } from './file-content.js'
import type { ListedFiles } from './listed-files.js'
import type { Stamp } from './stamp.js'

/** Past this, further files are read again for each request. */
const MAX_BYTES = 128 * 1024 * 1024
/** A file's text, outline and names take several times its size, so only the files last studied keep them. */
const MAX_STUDIED_BYTES = 10 * 1024 * 1024

export interface Version {
  content: Content
  /** The file's inode, size and times when it was read. */
  stamp?: Stamp
}

const sizeOf = (version: Version | undefined): number => version?.content.bytes?.length ?? 0

/** What earlier requests read, for a process that serves many. */
export class FileMemory {
  readonly #versions = new Map<string, Version>()
  /** The files that got a closer look, the latest last. */
  readonly #studied = new Set<string>()
  #bytes = 0
  #paths: readonly string[] | undefined

  get hasRoom(): boolean {
    return this.#bytes <= MAX_BYTES
  }

  get(path: string): Version | undefined {
    return this.#versions.get(path)
  }

  remember(path: string, version: Version): void {
    this.forget(path)
    // A path is a slice of one request's whole listing, which it would keep alive.
    this.#versions.set(structuredClone(path), version)
    this.#bytes += sizeOf(version)
  }

  forget(path: string): void {
    this.#bytes -= sizeOf(this.#versions.get(path))
    this.#versions.delete(path)
    this.#studied.delete(path)
  }

  noteStudied(path: string): void {
    this.#studied.delete(path)
    if (this.#versions.has(path)) this.#studied.add(path)
  }

  /** Between requests: forgets the files that are gone, and what was worked out from those not studied lately. */
  tidy(files: Pick<ListedFiles, 'paths' | 'has'>): void {
    if (files.paths !== this.#paths) for (const path of this.#versions.keys()) if (!files.has(path)) this.forget(path)
    this.#paths = files.paths
    let studiedBytes = 0
    for (const path of [...this.#studied].reverse()) {
      const version = this.#versions.get(path) as Version
      studiedBytes += sizeOf(version)
      // Facts are keyed by the identity of the content, so a copy keeps the bytes and lets the facts go.
      if (studiedBytes > MAX_STUDIED_BYTES) this.remember(path, { ...version, content: { ...version.content } })
    }
  }
}
