import type { Stats } from 'node:fs'
import { lazy } from '../base/collections.js'
import { LIMITS, maxBytesOf } from '../base/limits.js'
import { folderOf } from '../base/paths.js'
import { generatedAttribute } from './attributes.js'
import { decodeText } from './decode.js'
import { type Content, type ContentSource, contentOf, hasBinaryName, textOf } from './file-content.js'
import type { FileMemory, Version } from './file-memory.js'
import { Folders } from './folders.js'
import { ListedFiles } from './listed-files.js'
import { readRegularFile, readSmallFile } from './read-file.js'
import { isSame, stampOf, statOf, wasSettledAt } from './stamp.js'

/** A file that is too large to read as text is still searched for a name, up to this size. */
const MAX_RAW_BYTES = 256 * 1024 * 1024

export interface DiskOptions {
  memory?: FileMemory
  folders?: Folders
  /** The file that stdout is redirected to. */
  stdout?: Pick<Stats, 'dev' | 'ino'>
  /** Such a file has no `text`, so that no command or name is taken from it. */
  isSensitive?: (path: string) => boolean
}

/** The listed files, read from disk on demand. No symbolic link is ever followed. */
export class DiskFiles extends ListedFiles implements ContentSource {
  readonly #kept = new Map<string, Version>()
  readonly #recalled = new Map<string, Version>()
  readonly folders: Folders
  readonly #smallScratch = lazy(() => Buffer.allocUnsafeSlow(1024 * 1024))
  #scratch: Buffer | undefined
  readonly #generated = lazy(() => generatedAttribute(this.root, this.paths))

  constructor(
    private readonly root: string,
    paths: readonly string[],
    readonly options: DiskOptions = {},
  ) {
    super(paths)
    options.memory?.tidy(this)
    this.folders = options.folders ?? new Folders(root)
  }

  text(path: string): string | undefined {
    const content = this.content(path)
    return content.bytes && !this.isSensitive(path) ? textOf(content) : undefined
  }

  isSensitive(path: string): boolean {
    return this.options.isSensitive?.(path) ?? false
  }

  /** The text of a record file, whose limit is higher than that of source. */
  record(path: string): string | undefined {
    const { bytes } = this.has(path) ? this.#read(path, LIMITS.recordBytes).content : { bytes: undefined }
    return bytes && decodeText(bytes)
  }

  content(path: string): Content {
    if (!this.has(path)) return { problem: 'missing' }
    const version = this.#kept.get(path) ?? this.#open(path)
    this.#kept.set(path, version)
    this.options.memory?.noteStudied(path)
    return version.content
  }

  glance(path: string): Content {
    return (this.#kept.get(path) ?? this.#open(path, this.#borrow)).content
  }

  raw(path: string): Buffer | undefined {
    if (!this.has(path) || !this.folders.isReal(folderOf(path))) return undefined
    const read = readRegularFile(`${this.root}/${path}`, { maxBytes: MAX_RAW_BYTES, noFollow: true })
    if (read.problem) return undefined
    // Without its NUL bytes, UTF-16 that has no mark spells its names as ASCII does.
    return read.bytes.includes(0) ? Buffer.from(read.bytes.filter(Boolean)) : read.bytes
  }

  release(path: string): void {
    this.#kept.delete(path)
  }

  /** Whether the file on disk is no longer the version that `content` gave. */
  changedSinceRead(path: string): boolean {
    const stamp = this.#kept.get(path)?.stamp
    return stamp !== undefined && !isSame(stamp, statOf(`${this.root}/${path}`))
  }

  /** The attribute is added to a copy, since it may change while the file stays the same. */
  #open(path: string, allocate?: (size: number) => Buffer): Version {
    const version = this.#recall(path) ?? this.#read(path, maxBytesOf(path), allocate)
    const isGenerated = this.#generated()(path)
    return isGenerated === undefined ? version : { ...version, content: { ...version.content, isGenerated } }
  }

  #recall(path: string): Version | undefined {
    const { memory } = this.options
    if (!memory) return undefined
    // Each file is checked once for a request, however often it is glanced at.
    const version = this.#recalled.get(path) ?? this.#check(path, memory)
    if (version) this.#recalled.set(path, version)
    return version
  }

  #check(path: string, memory: FileMemory): Version | undefined {
    const known = memory.get(path)
    if ((!known && hasBinaryName(path)) || !this.folders.isReal(folderOf(path))) return undefined
    const stats = statOf(`${this.root}/${path}`)
    if (known && isSame(known.stamp, stats)) return known
    memory.forget(path)
    if (!stats || !wasSettledAt(stats, Date.now()) || !memory.hasRoom) return undefined
    const version = this.#read(path, maxBytesOf(path), Buffer.allocUnsafeSlow)
    if (!isSame(version.stamp, stats)) return version
    version.content.isRemembered = true
    memory.remember(path, version)
    return version
  }

  #read(path: string, maxBytes: number, allocate?: (size: number) => Buffer): Version {
    if (!this.folders.isReal(folderOf(path))) return { content: { problem: 'missing' } }
    if (hasBinaryName(path)) return { content: { problem: 'binary' } }
    const { stdout } = this.options
    const absolute = `${this.root}/${path}`
    // A glance keeps nothing, and so needs no stamp.
    const isGlance = allocate === this.#borrow
    const small = isGlance && !stdout ? readSmallFile(absolute, this.#smallScratch()) : undefined
    if (small) return { content: contentOf(path, small) }
    const read = readRegularFile(absolute, { maxBytes, noFollow: true, allocate })
    if (read.problem) return { content: read }
    if (stdout?.ino === read.stats.ino && stdout.dev === read.stats.dev) return { content: { problem: 'own_output' } }
    return { content: contentOf(path, read.bytes), stamp: isGlance ? undefined : stampOf(read.stats) }
  }

  readonly #borrow = (size: number): Buffer => {
    this.#scratch ??= this.#smallScratch()
    if (size > this.#scratch.length)
      this.#scratch = Buffer.allocUnsafeSlow(Math.max(size, Math.min(2 * size, LIMITS.fileBytes)))
    return this.#scratch
  }
}
