import { isUtf8 } from 'node:buffer'
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { LIMITS } from '../base/limits.js'
import { extensionOf, isNotebook } from '../base/paths.js'
import type { Derived } from './derived.js'
import { notebookText } from './notebook.js'
import { type ReadProblem, readRegularFile } from './read-file.js'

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

/** The Encoding Standard's "decode": UTF-8, or what a byte-order mark says. Invalid bytes become U+FFFD. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes)

/** Text with LF line ends. */
export const decodeText = (bytes: Buffer): string => decode(bytes).replaceAll('\r\n', '\n')

/** The decoded text as UTF-8, which the scan reads. Bytes that would come back the same are not copied. */
export const toUtf8 = (bytes: Buffer): Buffer => (isUtf8(bytes) && !hasMark(bytes) ? bytes : Buffer.from(decode(bytes)))

const hasMark = (bytes: Buffer): boolean => (bytes[0] ?? 0) > 0x7f && getBOMEncoding(bytes) !== null

/** The text of a file such as `.gitignore` or a tracker's config, or '' if there is none. A link does not count. */
export function readSettingsText(file: string): string {
  const read = readRegularFile(file, { maxBytes: LIMITS.fileBytes, noFollow: true })
  return read.problem ? '' : decodeText(read.bytes)
}

/** `compute`, run once for each version of a file that is kept, and each time for any other. */
export const perVersion =
  <Value>(compute: (path: string, content: Content) => Value) =>
  (path: string, content: Content): Value =>
    content.derived ? content.derived.of(compute, path, content) : compute(path, content)

/** The decoded text, or '' for a file that has none. */
export const textOf = ({ bytes, derived }: Content): string =>
  bytes ? (derived?.of(decodeText, bytes) ?? decodeText(bytes)) : ''

/** Not worth opening. Any other binary file is found by its NUL bytes. */
const BINARY_EXTENSIONS = new Set(
  `png jpg jpeg gif webp ico bmp tiff psd mp3 mp4 mov avi wav ogg webm flac pdf zip gz tgz bz2 xz zst 7z rar jar war
  class o a so dylib dll exe rlib rmeta pyc wasm woff woff2 ttf otf eot mo db sqlite npy npz pkl parquet`.split(/\s+/),
)

export const hasBinaryName = (path: string): boolean => BINARY_EXTENSIONS.has(extensionOf(path))

export function contentOf(path: string, raw: Buffer): Content {
  if (isNotebook(path)) {
    const text = notebookText(decodeText(raw))
    if (text === undefined) return { problem: 'malformed' }
    return text.length > LIMITS.fileBytes ? { problem: 'too_large' } : { bytes: Buffer.from(text) }
  }
  // Half of the bytes of UTF-16 may be NUL, so a file with a byte-order mark is judged by its text.
  const marked = hasMark(raw) ? toUtf8(raw) : undefined
  return isBinary(marked ?? raw) ? { problem: 'binary' } : { bytes: withLineFeeds(marked ?? toUtf8(raw)) }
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
