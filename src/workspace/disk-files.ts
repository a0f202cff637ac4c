import type { Stats } from 'node:fs'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { lazy } from '../base/collections.js'
import { LIMITS, maxBytesOf } from '../base/limits.js'
import { extensionOf, folderOf, isNotebook } from '../base/paths.js'
import { generatedAttribute } from './attributes.js'
import { decodeText, toUtf8 } from './decode.js'
import { type Content, type ContentSource, textOf } from './file-content.js'
import type { FileMemory, Version } from './file-memory.js'
import { Folders } from './folders.js'
import { ListedFiles } from './listed-files.js'
import { notebookText } from './notebook.js'
import { readRegularFile, readSmallFile } from './read-file.js'
import { isSame, stampOf, statOf, wasSettledAt } from './stamp.js'

/** Not worth opening. Any other binary file is found by its NUL bytes. */
const BINARY_EXTENSIONS = new Set(
  `png jpg jpeg gif webp ico bmp tiff psd mp3 mp4 mov avi wav ogg webm flac pdf zip gz tgz bz2 xz zst 7z rar jar war
  class o a so dylib dll exe rlib rmeta pyc wasm woff woff2 ttf otf eot mo db sqlite npy npz pkl parquet`.split(/\s+/),
)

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
    return content.bytes && !this.options.isSensitive?.(path) ? textOf(content) : undefined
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
    if ((!known && BINARY_EXTENSIONS.has(extensionOf(path))) || !this.folders.isReal(folderOf(path))) return undefined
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
    if (BINARY_EXTENSIONS.has(extensionOf(path))) return { content: { problem: 'binary' } }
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

function contentOf(path: string, raw: Buffer): Content {
  if (isNotebook(path)) {
    const text = notebookText(decodeText(raw))
    if (text === undefined) return { problem: 'malformed' }
    return text.length > LIMITS.fileBytes ? { problem: 'too_large' } : { bytes: Buffer.from(text) }
  }
  // Half of the bytes of UTF-16 may be NUL, so a marked file is judged by its text.
  return isBinary(getBOMEncoding(raw) ? toUtf8(raw) : raw) ? { problem: 'binary' } : { bytes: toUtf8(raw) }
}

/** Source code may hold a stray NUL in a string. Binary data holds many. */
function isBinary(bytes: Buffer): boolean {
  const allowed = Math.min(8, bytes.length >> 9)
  let count = 0
  for (let at = bytes.indexOf(0); at >= 0; at = bytes.indexOf(0, at + 1)) {
    if (++count > allowed) return true
  }
  return false
}
