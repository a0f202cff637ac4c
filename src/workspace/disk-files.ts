import type { Stats } from 'node:fs'
import { lazy } from '../base/collections.js'
import { LIMITS, maxBytesOf } from '../base/limits.js'
import { folderOf } from '../base/paths.js'
import { generatedAttribute } from './attributes.js'
import { type Content, contentOf, decodeText, hasBinaryName, textOf } from './file-content.js'
import { Derived, FileMemory, isSame, stampOf, type Version, wasSettledAt } from './file-memory.js'
import { FileSource } from './file-source.js'
import { Folders } from './folders.js'
import { readRegularFile, readSmallFile, statOf } from './read-file.js'

/** A file that is too large to read as text is still searched for a name, up to this size. */
const MAX_RAW_BYTES = 256 * 1024 * 1024

/** What a single request may keep of the files that it only peeks at. */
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

/** A `FileSource` that also gives bytes. */
export type ContentSource = DiskFiles

/** The listed files as one request sees them, each read when it is first needed. No symbolic link is ever followed. */
export class DiskFiles extends FileSource {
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

  /** This neither decodes the file nor keeps it. */
  override contains(path: string, part: string): boolean {
    return this.has(path) && !this.isSensitive(path) && (this.peek(path).bytes?.includes(part) ?? false)
  }

  /** Whether the settings list it in `sensitivePaths`, or this request withholds it. */
  isSensitive(path: string): boolean {
    return this.#withheld.has(path) || (this.options.isSensitive?.(path) ?? false)
  }

  /** Treats the file as sensitive for the rest of this request. */
  withhold(path: string): void {
    this.#withheld.add(path)
  }

  /** The text of a record file, whose limit is higher than that of source. */
  record(path: string): string | undefined {
    const { bytes } = this.has(path) ? this.#read(path, LIMITS.recordBytes).content : { bytes: undefined }
    return bytes && decodeText(bytes)
  }

  /** Read once and kept, whatever its size, so every later step sees the same version. */
  content(path: string): Content {
    if (!this.has(path)) return { problem: 'missing' }
    const { content } = this.#seen.get(path) ?? this.#open(path, () => true)
    this.#memory.noteStudied(path)
    return content
  }

  /** The same, but the file may not be kept, and its bytes are then valid only until the next call. */
  peek(path: string): Content {
    const seen = this.#seen.get(path)?.content
    return seen ?? this.#peekUnkept(path) ?? this.#open(path, (bytes) => this.#memory.hasRoomFor(bytes)).content
  }

  /** Keeps the files that are peeked at. It is only worth the memory for a request that reads them more than once. */
  keepPeeked(): void {
    this.#memory.maxBytes ||= KEPT_BYTES
  }

  /** The bytes of a file that has no text, so that it can still be searched for a name. */
  raw(path: string): Buffer | undefined {
    if (!this.has(path) || !this.folders.isReal(folderOf(path))) return undefined
    const read = readRegularFile(`${this.root}/${path}`, { maxBytes: MAX_RAW_BYTES, noFollow: true })
    if (read.problem) return undefined
    // Without its NUL bytes, UTF-16 that has no byte-order mark contains its names as ASCII.
    return read.bytes.includes(0) ? Buffer.from(read.bytes.filter(Boolean)) : read.bytes
  }

  /** Lets go of a file and what was worked out from it. A later call reads the file again. */
  release(path: string): void {
    this.#seen.delete(path)
    this.#memory.forget(path)
  }

  /** Whether the file on disk is no longer the version that this request read. */
  changedSinceRead(path: string): boolean {
    const stamp = this.#seen.get(path)?.stamp
    return stamp !== undefined && !isSame(stamp, statOf(`${this.root}/${path}`))
  }

  /** Where no file is kept and none is stdout, nothing has to be known of a file but its bytes. */
  #peekUnkept(path: string): Content | undefined {
    const isPlain = this.#memory.maxBytes === 0 && !this.options.stdout && !hasBinaryName(path)
    const bytes = isPlain && this.folders.isReal(folderOf(path)) && readSmallFile(`${this.root}/${path}`, scratch())
    if (!bytes) return undefined
    const content = contentOf(path, bytes)
    content.isGenerated = this.#generated()(path)
    return content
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
