import { decodeText } from './decode.js'
import type { FileSource } from './file-source.js'
import type { ReadProblem } from './read-file.js'

/** `own_output` is the file that this run's stdout is redirected to. Only a notebook can be `malformed`. */
export type ContentProblem = ReadProblem | 'binary' | 'malformed' | 'own_output'

/** A text file as UTF-8 with its own line ends, or why there is none. */
export type Content = ({ bytes: Buffer; problem?: undefined } | { bytes?: undefined; problem: ContentProblem }) & {
  /** What `.gitattributes` says, if anything. */
  isGenerated?: boolean
  /** Later requests get these same bytes for as long as the file stays the same. */
  isRemembered?: true
}

const texts = new WeakMap<Content, string>()

/** Decoded once for each version. It is '' where there are no bytes. */
export function textOf(content: Content): string {
  if (!texts.has(content)) texts.set(content, content.bytes ? decodeText(content.bytes) : '')
  return texts.get(content) as string
}

/** A `FileSource` that also gives bytes. */
export interface ContentSource extends FileSource {
  /** Read once and kept, so every later stage sees the same version. The object's identity stands for that version. */
  content(path: string): Content
  /** For one quick look. The bytes are valid only until the next call. */
  glance(path: string): Content
  /** Lets go of what `content` kept. A later call reads the file again. */
  release(path: string): void
}
