import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { LIMITS } from '../base/limits.js'
import { extensionOf, isNotebook } from '../base/paths.js'
import { decodeText, toUtf8 } from './decode.js'
import type { Derived } from './derived.js'
import type { FileSource } from './file-source.js'
import { notebookText } from './notebook.js'
import type { ReadProblem } from './read-file.js'

/** `own_output` is the file that this run's stdout is redirected to. Only a notebook can be `malformed`. */
export type ContentProblem = ReadProblem | 'binary' | 'malformed' | 'own_output'

/** A text file as UTF-8 with its own line ends, or why there is none. */
export type Content = ({ bytes: Buffer; problem?: undefined } | { bytes?: undefined; problem: ContentProblem }) & {
  /** What `.gitattributes` says, if anything. */
  isGenerated?: boolean
  /** Only a version that is kept has this. */
  derived?: Derived
}

const [LF, CR] = [0x0a, 0x0d]

/** `compute`, run once for each version of a file that is kept, and each time for any other. */
export const perVersion =
  <Value>(compute: (path: string, content: Content) => Value) =>
  (path: string, content: Content): Value =>
    content.derived ? content.derived.of(compute, path, content) : compute(path, content)

/** It is '' where there are no bytes. */
export const textOf = ({ bytes, derived }: Content): string =>
  bytes ? (derived?.of(decodeText, bytes) ?? decodeText(bytes)) : ''

/** A `FileSource` that also gives bytes. */
export interface ContentSource extends FileSource {
  /** Read once and kept, whatever its size, so every later step sees the same version. */
  content(path: string): Content
  /** The same, but the file may not be kept, and its bytes are then valid only until the next call. */
  peek(path: string): Content
  /** The bytes of a file that has no text, so that it can still be searched for a name. */
  raw(path: string): Buffer | undefined
  /** What follows from the list of paths alone. `compute` must be a named function, and runs once for each list. */
  fromPaths<Value>(compute: (paths: readonly string[]) => Value): Value
  /** Whether the settings list it in `sensitivePaths`, or this request withholds it. */
  isSensitive(path: string): boolean
  /** Treats the file as sensitive for the rest of this request. */
  withhold(path: string): void
  /** Lets go of a file and what was worked out from it. A later call reads the file again. */
  release(path: string): void
}

/** Not worth opening. Any other binary file is found by its NUL bytes. */
const BINARY_EXTENSIONS = new Set(
  `png jpg jpeg gif webp ico bmp tiff psd mp3 mp4 mov avi wav ogg webm flac pdf zip gz tgz bz2 xz zst 7z rar jar war
  class o a so dylib dll exe rlib rmeta pyc wasm woff woff2 ttf otf eot mo db sqlite npy npz pkl parquet`.split(/\s+/),
)

export const hasBinaryName = (path: string): boolean => BINARY_EXTENSIONS.has(extensionOf(path))

/** What a file's bytes hold. */
export function contentOf(path: string, raw: Buffer): Content {
  if (isNotebook(path)) {
    const text = notebookText(decodeText(raw))
    if (text === undefined) return { problem: 'malformed' }
    return text.length > LIMITS.fileBytes ? { problem: 'too_large' } : { bytes: Buffer.from(text) }
  }
  // Half of the bytes of UTF-16 may be NUL, so a marked file is judged by its text.
  return isBinary(getBOMEncoding(raw) ? toUtf8(raw) : raw)
    ? { problem: 'binary' }
    : { bytes: withLineFeeds(toUtf8(raw)) }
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

/** A bare CR ends a line only in a file that has no LF before its end. In any other, as in git, it ends none. */
function withLineFeeds(bytes: Buffer): Buffer {
  const feed = bytes.indexOf(LF)
  if ((feed >= 0 && feed < bytes.length - 1) || !bytes.includes(CR)) return bytes
  return Buffer.from(bytes.toString().replace(/\r(?!\n)/g, '\n'))
}
