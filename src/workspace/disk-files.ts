import type { Stats } from 'node:fs'
import { lazy } from '../base/collections.js'
import { LIMITS, maxBytesOf } from '../base/limits.js'
import { folderOf } from '../base/paths.js'
import { readAttributes } from './attributes.js'
import type { Derived } from './derived.js'
import { type Content, type ContentProblem, contentOf, decodeText, hasBinaryName, textOf } from './file-content.js'
import { FileSource } from './file-source.js'
import { Folders } from './folders.js'
import type { WorkspaceMemory } from './memory/memory.js'
import { isSame, type Stamp, type Version, Versions } from './memory/versions.js'
import { type RawRead, readRegularFile, readSmallFile, statOf } from './read-file.js'

/** A file that is too large to read as text is still searched for a name, up to this size. */
const MAX_RAW_BYTES = 256 * 1024 * 1024

/** What a single request may keep of the files that it only peeks at. */
const KEPT_BYTES = 32 * 1024 * 1024

/** For the files that there is no room to keep. Only the part that is written to takes memory. */
const scratch = lazy(() => Buffer.allocUnsafeSlow(LIMITS.fileBytes))

interface DiskOptions {
  /** What earlier requests read, and what they worked out from the same list of paths. */
  memory?: WorkspaceMemory
  derived?: Derived
  folders?: Folders
  /** The file that stdout is redirected to. */
  stdout?: Pick<Stats, 'dev' | 'ino'>
  /** Such a file has no `text`, so that no command or name is taken from it. */
  isSensitive?: (path: string) => boolean
}

interface Read {
  content: Content
  stamp?: Stamp
}

/** A `FileSource` that also gives bytes. */
export type ContentSource = DiskFiles

/** The listed files as one request sees them, each read when it is first needed. No symbolic link is ever followed. */
export class DiskFiles extends FileSource {
  readonly folders: Folders
  readonly memory: WorkspaceMemory | undefined
  readonly #versions: Versions
  /** What this request has read or checked, and goes by to its end. */
  readonly #seen = new Map<string, Read>()
  readonly #withheld = new Set<string>()
  readonly #attributes = lazy(() => readAttributes(this.root, this))

  constructor(
    private readonly root: string,
    paths: readonly string[],
    private readonly options: DiskOptions = {},
  ) {
    super(paths, options.derived)
    this.folders = options.folders ?? new Folders(root)
    this.memory = options.memory
    this.#versions = this.memory?.versions ?? new Versions(root)
    this.memory?.keepOnly(paths, this.#attributes().key, (path) => this.has(path))
  }

  text(path: string): string | undefined {
    const content = this.content(path)
    return content.bytes && !this.isSensitive(path) ? textOf(content) : undefined
  }

  override fromText<Value>(compute: (text: string) => Value, path: string): Value {
    const text = this.text(path)
    const kept = text === undefined ? undefined : this.content(path).derived
    return kept ? kept.of(compute, text ?? '') : compute(text ?? '')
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
    const read = this.has(path) ? this.#read(path, LIMITS.recordBytes) : undefined
    const bytes = read && !read.problem ? contentOf(path, read.bytes).bytes : undefined
    return bytes && decodeText(bytes)
  }

  /** Read once and kept, whatever its size, so every later step sees the same version. */
  content(path: string): Content {
    if (!this.has(path)) return { problem: 'missing' }
    const { content } = this.#seen.get(path) ?? this.#open(path, true)
    this.#versions.noteOpened(path)
    return content
  }

  /** The same, but the file may not be kept, and its bytes are then valid only until the next call. */
  peek(path: string): Content {
    return this.#seen.get(path)?.content ?? this.#peekUnkept(path) ?? this.#open(path, false).content
  }

  /** The file's version, if that is known without reading it. */
  versionOf(path: string, alwaysLooks = false): Version | undefined {
    const version = this.#versions.current(path, alwaysLooks)
    return version && this.folders.isReal(version.folder) ? version : undefined
  }

  /** The content as it is now, with its version. A request may go by an older one. */
  readVersion(path: string): { content: Content; version: Version | undefined } {
    this.#seen.delete(path)
    const { content } = this.#open(path, false)
    this.#seen.delete(path)
    return { content, version: this.versionOf(path) }
  }

  /** Keeps the files that are peeked at. It is only worth the memory for a request that reads them more than once. */
  keepPeeked(): void {
    this.#versions.maxBytes ||= KEPT_BYTES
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
    this.#versions.release(path)
  }

  /** Whether the file on disk is no longer the version that this request read. */
  changedSinceRead(path: string): boolean {
    const stamp = this.#seen.get(path)?.stamp
    if (stamp === undefined || isSame(stamp, statOf(`${this.root}/${path}`))) return false
    // No event may have told of it, and the next request must not go by that version again.
    this.#versions.current(path, true)
    return true
  }

  /** Where no file is kept and none is stdout, nothing has to be known of a file but its bytes. */
  #peekUnkept(path: string): Content | undefined {
    const isPlain = this.#versions.maxBytes === 0 && !this.options.stdout && !hasBinaryName(path)
    const bytes = isPlain && this.folders.isReal(folderOf(path)) && readSmallFile(`${this.root}/${path}`, scratch())
    if (!bytes) return undefined
    const content = contentOf(path, bytes)
    content.isGenerated = this.#attributes().isGenerated(path)
    return content
  }

  /** A file that gets a closer look is always kept, and never trusted to the events alone. */
  #open(path: string, isCloseLook: boolean): Read {
    const mayKeep = (bytes: number): boolean => isCloseLook || this.#versions.hasRoomFor(bytes)
    let version = this.versionOf(path, isCloseLook)
    if (!version?.content) {
      const allocate = (size: number): Buffer =>
        mayKeep(size) || size > LIMITS.fileBytes ? Buffer.allocUnsafe(size) : scratch()
      const readAt = Date.now()
      const read = this.#read(path, maxBytesOf(path), allocate)
      if (read.problem) return this.#goBy(path, { content: read })
      const content = contentOf(path, read.bytes)
      content.isGenerated = this.#attributes().isGenerated(path)
      const keeps = !content.bytes || mayKeep(read.stats.size)
      if (!keeps && !this.memory) return { content }
      version = this.#versions.note(path, read.stats, content, keeps, readAt)
      if (!version.content) return { content }
    }
    return this.#goBy(path, { content: version.content, stamp: version.stamp })
  }

  #goBy(path: string, read: Read): Read {
    this.#seen.set(path, read)
    return read
  }

  #read(path: string, maxBytes: number, allocate?: (size: number) => Buffer): RawRead<ContentProblem> {
    if (!this.folders.isReal(folderOf(path))) return { problem: 'missing' }
    if (hasBinaryName(path)) return { problem: 'binary' }
    const read = readRegularFile(`${this.root}/${path}`, { maxBytes, noFollow: true, allocate })
    const { stdout } = this.options
    const isStdout = !read.problem && stdout?.ino === read.stats.ino && stdout.dev === read.stats.dev
    return isStdout ? { problem: 'own_output' } : read
  }
}
