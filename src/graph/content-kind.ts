import { isOwnOutput } from '../evidence/own-output.js'
import type { Content, ContentProblem } from '../workspace/file-content.js'
import { isGenerated } from './generated.js'

/** Only `text` is matched by its content. The rest is matched by path, or not at all. */
export type ContentKind = 'text' | 'minified' | 'generated' | ContentProblem

/** A generator's marker may follow a licence. */
const HEADER_BYTES = 2048
const MINIFIED_LINE_BYTES = 3000
const SAMPLES = 7

const known = new WeakMap<Content, ContentKind>()

export function contentKindOf(path: string, content: Content): ContentKind {
  const kind = (content.isRemembered && known.get(content)) || judge(path, content)
  if (content.isRemembered) known.set(content, kind)
  return kind
}

function judge(path: string, { bytes, problem, isGenerated: isDeclared }: Content): ContentKind {
  if (!bytes) return problem
  const header = bytes.toString('latin1', 0, HEADER_BYTES)
  if (isOwnOutput(header)) return 'own_output'
  if (isDeclared ?? isGenerated(path, header)) return 'generated'
  return isMinified(bytes) ? 'minified' : 'text'
}

/** Whether most of the file lies in very long lines, judged at a few evenly spaced places. */
function isMinified(bytes: Buffer): boolean {
  if (bytes.length < MINIFIED_LINE_BYTES) return false
  let short = 0
  for (let sample = 0; sample < SAMPLES; sample++) {
    const at = Math.floor((bytes.length * (sample + 0.5)) / SAMPLES)
    const lineBytes = (bytes.indexOf(0x0a, at) + 1 || bytes.length) - bytes.lastIndexOf(0x0a, at)
    if (lineBytes < MINIFIED_LINE_BYTES && ++short >= 2) return false
  }
  return true
}
