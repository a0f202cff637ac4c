import { unique } from '../collections.js'
import type { ContentKind } from '../graph/content-kind.js'
import { type NodeType, nodeTypeOf } from '../graph/nodes.js'
import type { Definition } from '../languages/definition.js'
import { describeBytes, LIMITS } from '../limits.js'
import { fileNameOf } from '../paths.js'
import { explain } from '../rank/explain.js'
import type { RankedFile } from '../rank/files.js'
import { bestSpan, type RankedSpan } from '../rank/spans.js'
import type { SearchResult } from '../search/result.js'
import type { Item } from './item.js'
import type { Run } from './packer.js'

const MAX_TITLE_NAMES = 3

/** A file's best lines carry its score. Other lines score less, by as much as they trail those. */
export function runItem(run: Run): Item {
  const { file, lines, best } = run.source
  const lead = bestSpan(run.spans) as RankedSpan
  const reasons = [...file.reasons]
  const explanation = explain(lead.reasons(), reasons)
  if (lead.score < 0)
    reasons.push({
      signal: 'weaker_lines',
      points: lead.score,
      via: () => `line ${best.firstLine} matches better`,
    })
  const byScore = [...run.spans].sort((a, b) => b.score - a.score)
  const definitions = unique(byScore.flatMap(({ definition }) => definition ?? []))
  const names = unique(definitions.map(({ name }) => name))
  const more = names.length > MAX_TITLE_NAMES ? ` and ${names.length - MAX_TITLE_NAMES} more` : ''
  return {
    type: typeOf(file, definitions),
    path: file.path,
    title: names.slice(0, MAX_TITLE_NAMES).join(', ') + more || fileNameOf(file.path),
    range: { firstLine: run.firstLine, lastLine: run.lastLine },
    bytes: lines.size(run),
    reasons,
    explanation,
  }
}

function typeOf({ role }: RankedFile, definitions: Definition[]): NodeType {
  if (role === 'doc') return 'doc_section'
  return nodeTypeOf(definitions.find(({ kind }) => kind === 'test' && role === 'test') ?? definitions[0])
}

/** An item for a file whose lines cannot be, must not be, or have not been pointed to. */
export function pathItem(file: RankedFile, found: SearchResult): Item {
  const { withholding, lines } = found.file(file.path)
  // The words behind a score would tell what a withheld file holds.
  const reasons = withholding
    ? [{ signal: 'withheld', points: file.score, via: () => 'matches the request' }]
    : file.reasons
  const hasLines = lines().count > 0
  const caveat = withholding ? 'its content is withheld' : hasLines ? [] : whyPathOnly(file.kind)
  const explanation = [explain([], reasons), caveat].flat().join('; ')
  return {
    type: 'file_region',
    path: file.path,
    title: fileNameOf(file.path),
    bytes: 0,
    reasons,
    explanation,
    withholding,
  }
}

export function whyPathOnly(kind: ContentKind): string {
  if (kind === 'too_large') return `it is over ${describeBytes(LIMITS.fileBytes)}`
  return kind === 'text' ? 'it is empty' : `it is ${kind}`
}
