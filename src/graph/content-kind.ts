import { isOwnOutput } from '../evidence/own-output.js'
import { languageOf } from '../languages/index.js'
import { mayHaveClass, sensitiveClass, sensitiveClassOfContent } from '../privacy/sensitive.js'
import { type Content, type ContentProblem, type ContentSource, perVersion } from '../workspace/file-content.js'
import { isGenerated } from './generated.js'

/** Only `text` is matched by its content. The rest is matched by path, or not at all. */
export type ContentKind = 'text' | 'minified' | 'generated' | ContentProblem

const NOT_INPUTS = new Set<ContentKind>(['missing', 'not_a_file', 'symlink', 'own_output'])

export const isInputKind = (kind: ContentKind): boolean => !NOT_INPUTS.has(kind)

/** A generator's marker may follow a licence. */
const HEADER_BYTES = 2048
const MINIFIED_LINE_BYTES = 3000
const SAMPLES = 7
/** Minified code has a bracket or a semicolon in every ten bytes or so. A drawing, a blob or a table has few. */
const BYTES_PER_MARK = 30
const RECORDING_HEAD_BYTES = 64 * 1024

export const contentKindOf = perVersion((path, { bytes, problem, isGenerated: isDeclared }): ContentKind => {
  if (!bytes) return problem
  const header = bytes.toString('latin1', 0, HEADER_BYTES)
  if (isOwnOutput(header)) return 'own_output'
  if (isDeclared ?? isGenerated(path, header)) return 'generated'
  return isMinified(bytes, languageOf(path) !== undefined) ? 'minified' : 'text'
})

/** Whether most of the file lies in very long lines, judged at a few places. In code, a long value does not count. */
function isMinified(bytes: Buffer, isCode: boolean): boolean {
  if (bytes.length < MINIFIED_LINE_BYTES) return false
  let [short, marks, seen] = [0, 0, 0]
  for (let sample = 0; sample < SAMPLES; sample++) {
    const at = Math.floor((bytes.length * (sample + 0.5)) / SAMPLES)
    const lineBytes = (bytes.indexOf(0x0a, at) + 1 || bytes.length) - bytes.lastIndexOf(0x0a, at)
    if (lineBytes < MINIFIED_LINE_BYTES) {
      if (++short >= 2) return false
      continue
    }
    const window = bytes.toString('latin1', at, at + MINIFIED_LINE_BYTES / SAMPLES)
    marks += window.match(/[;(){}]/g)?.length ?? 0
    seen += window.length
  }
  return !isCode || marks * BYTES_PER_MARK >= seen
}

/** The class of a file that is never shown, whatever the settings say. */
export const secretClassOf = perVersion((path, { bytes }): string | undefined => {
  const head = (length: number): string => bytes?.toString('utf8', 0, length) ?? ''
  const byPath = sensitiveClass(path)
  return byPath || !mayHaveClass(path, head(32)) ? byPath : sensitiveClassOfContent(path, head(RECORDING_HEAD_BYTES))
})

/** Such a file is never searched, or a run of queries could spell out what it holds. */
export const isWithheld = (path: string, content: Content, files: ContentSource): boolean =>
  files.isSensitive(path) || secretClassOf(path, content) !== undefined
