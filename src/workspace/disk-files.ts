import type { Stats } from 'node:fs'
import { lazy } from '../base/collections.js'
import { LIMITS, maxBytesOf } from '../base/limits.js'
import { folderOf } from '../base/paths.js'
import { generatedAttribute } from './attributes.js'
import { decodeText } from './decode.js'
import { Derived } from './derived.js'
import { type Content, type ContentSource, contentOf, hasBinaryName, textOf } from './file-content.js'
import { FileMemory, type Version } from './file-memory.js'
import { Folders } from './folders.js'
import { ListedFiles } from './listed-files.js'
import { readRegularFile } from './read-file.js'
import { isSame, stampOf, statOf, wasSettledAt } from './stamp.js'

/** A file that is too large to read as text is still searched for a name, up to this size. */
const MAX_RAW_BYTES = 256 * 1024 * 1024

/** What a single request may keep of the files that it only glances at. */
const KEPT_BYTES = 32 * 1024 * 1024

/** For the files that there is no room to keep. Only the part that is written to takes memory. */
const scratch = lazy(() => Buffer.allocUnsafeSlow(LIMITS.fileBytes))

interface DiskOptions {
  /** What earlier requests read, and what they worked out from the same list of paths. */
  memory?: FileMemory
  derived?: Derived
  folders?: Folders
  /** The file that stdout is redirected to. */
  stdout?: Pick<Stats, 'dev' | 'ino'>
  /** Such a file has no `text`, so that no command or name is taken from it. */
  isSensitive?: (path: string) => boolean
}

/** The listed files as one request sees them, each read when it is first needed. No symbolic link is ever followed. */
export class DiskFiles extends ListedFiles implements ContentSource {
  readonly folders: Folders
  readonly #memory: FileMemory
  /** The versions that this request has read or checked, and goes by to its end. */
  readonly #seen = new Map<string, Version>()
  readonly #withheld = new Set<string>()
  readonly #startedAt = Date.now()
  readonly #generated = lazy(() => generatedAttribute(this.root, this.paths))

  constructor(
    private readonly root: string,
    paths: readonly string[],
    private readonly options: DiskOptions = {},
  ) {
    super(paths, options.derived)
    this.folders = options.folders ?? new Folders(root)
    this.#memory = options.memory ?? new FileMemory()
    this.#memory.tidy(this)
  }

  text(path: string): string | undefined {
    const content = this.content(path)
    return content.bytes && !this.isSensitive(path) ? textOf(content) : undefined
  }

  isSensitive(path: string): boolean {
    return this.#withheld.has(path) || (this.options.isSensitive?.(path) ?? false)
  }

  withhold(path: string): void {
    this.#withheld.add(path)
  }

  /** The text of a record file, whose limit is higher than that of source. */
  record(path: string): string | undefined {
    const { bytes } = this.has(path) ? this.#read(path, LIMITS.recordBytes).content : { bytes: undefined }
    return bytes && decodeText(bytes)
  }

  content(path: string): Content {
    if (!this.has(path)) return { problem: 'missing' }
    const { content } = this.#seen.get(path) ?? this.#open(path, () => true)
    this.#memory.noteStudied(path)
    return content
  }

  peek(path: string): Content {
    return (this.#seen.get(path) ?? this.#open(path, (bytes) => this.#memory.hasRoomFor(bytes))).content
  }

  /** For a request that goes through the files more than once. Any other would only pay for keeping them. */
  keepPeeked(): void {
    this.#memory.maxBytes ||= KEPT_BYTES
  }

  raw(path: string): Buffer | undefined {
    if (!this.has(path) || !this.folders.isReal(folderOf(path))) return undefined
    const read = readRegularFile(`${this.root}/${path}`, { maxBytes: MAX_RAW_BYTES, noFollow: true })
    if (read.problem) return undefined
    // Without its NUL bytes, UTF-16 that has no mark spells its names as ASCII does.
    return read.bytes.includes(0) ? Buffer.from(read.bytes.filter(Boolean)) : read.bytes
  }

  release(path: string): void {
    this.#seen.delete(path)
    this.#memory.forget(path)
  }

  /** Whether the file on disk is no longer the version that this request read. */
  changedSinceRead(path: string): boolean {
    const stamp = this.#seen.get(path)?.stamp
    return stamp !== undefined && !isSame(stamp, statOf(`${this.root}/${path}`))
  }

  #open(path: string, mayKeep: (bytes: number) => boolean): Version {
    let version = this.#recall(path)
    if (!version) {
      const allocate = (size: number): Buffer =>
        mayKeep(size) || size > LIMITS.fileBytes ? Buffer.allocUnsafe(size) : scratch()
      version = this.#read(path, maxBytesOf(path), allocate)
      version.content.isGenerated = this.#generated()(path)
      if (version.content.bytes && !mayKeep(version.stamp?.size ?? 0)) return version
      version.content.derived = new Derived()
      if (version.stamp) this.#memory.remember(path, version)
    }
    this.#seen.set(path, version)
    return version
  }

  /** The version that an earlier request read, if it still holds. Its attribute may change while it stays the same. */
  #recall(path: string): Version | undefined {
    const known = this.#memory.get(path)
    if (!known) return undefined
    const holds =
      known.isSettled &&
      known.content.isGenerated === this.#generated()(path) &&
      this.folders.isReal(folderOf(path)) &&
      isSame(known.stamp, statOf(`${this.root}/${path}`))
    if (!holds) this.#memory.forget(path)
    return holds ? known : undefined
  }

  #read(path: string, maxBytes: number, allocate?: (size: number) => Buffer): Version {
    if (!this.folders.isReal(folderOf(path))) return { content: { problem: 'missing' } }
    if (hasBinaryName(path)) return { content: { problem: 'binary' } }
    const read = readRegularFile(`${this.root}/${path}`, { maxBytes, noFollow: true, allocate })
    if (read.problem) return { content: read }
    const { bytes, stats } = read
    const { stdout } = this.options
    if (stdout?.ino === stats.ino && stdout.dev === stats.dev) return { content: { problem: 'own_output' } }
    return { content: contentOf(path, bytes), stamp: stampOf(stats), isSettled: wasSettledAt(stats, this.#startedAt) }
  }
}
