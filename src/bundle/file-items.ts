import { unique } from '../collections.js'
import type { ContentKind } from '../graph/content-kind.js'
import { nodeTypeOf } from '../graph/nodes.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { describeBytes, LIMITS } from '../limits.js'
import { fileNameOf } from '../paths.js'
import type { Item } from './item.js'
import type { Run } from './packer.js'
import type { RankedFile } from './rank-files.js'
import { bestSpan, type RankedSpan } from './rank-spans.js'
import type { Reason } from './reasons.js'
import { FILE_SIGNALS } from './signals/index.js'

const PRIORS = new Set<string>(FILE_SIGNALS.flatMap(([name, { kind }]) => (kind === 'prior' ? name : [])))
const MAX_TITLE_NAMES = 3

/** A file's best lines carry its score. Other lines score less, by as much as they trail those. */
export function runItem(run: Run, graph: WorkspaceGraph): Item {
  const { file, lines, best } = run.source
  const lead = bestSpan(run.spans) as RankedSpan
  const reasons = file.reasons()
  const explanation = explain(lead.reasons(), reasons)
  if (lead !== best)
    reasons.push({
      signal: 'weaker_lines',
      points: lead.score - best.score,
      via: `line ${best.firstLine} matches better`,
    })
  const byScore = [...run.spans].sort((a, b) => b.score - a.score)
  const definitions = unique(byScore.flatMap(({ definition }) => definition ?? []))
  const names = unique(definitions.map(({ name }) => name))
  const more = names.length > MAX_TITLE_NAMES ? ` and ${names.length - MAX_TITLE_NAMES} more` : ''
  const type = nodeTypeOf(definitions.find(({ kind }) => kind === 'test' && file.role === 'test') ?? definitions[0])
  return {
    type:
      file.role === 'doc'
        ? 'doc_section'
        : type !== 'test_case' && graph.isProviderSurface(file.path)
          ? 'provider_surface'
          : type,
    path: file.path,
    title: names.slice(0, MAX_TITLE_NAMES).join(', ') + more || fileNameOf(file.path),
    range: { firstLine: run.firstLine, lastLine: run.lastLine },
    bytes: lines.size(run),
    reasons,
    explanation,
  }
}

/** An item for a file whose lines cannot be, must not be, or have not been pointed to. */
export function pathItem(file: RankedFile, graph: WorkspaceGraph): Item {
  const withholding = graph.withholding(file.path)
  // The words behind a score would tell what a withheld file holds.
  const reasons = withholding
    ? [{ signal: 'withheld', points: file.score, via: 'matches the request' }]
    : file.reasons()
  const hasLines = graph.facts(file.path).lines().count > 0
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

/** The strongest fact about the lines and the strongest about the file, with one fact of each sort. */
export function explain(spanReasons: Reason[], fileReasons: Reason[]): string {
  const told = (reasons: Reason[]): string[] =>
    reasons
      .filter(({ signal, points, via }) => points > 0 && via !== '' && !PRIORS.has(signal))
      .sort((a, b) => b.points * tellingOf(b) - a.points * tellingOf(a))
      .map(({ via }) => via)
  const aboutLines = told(spanReasons).slice(0, 1)
  // Word matches elsewhere in the file would read as if they were about these lines.
  const aboutFile = told(fileReasons).filter((via) => aboutLines.length === 0 || !/^(mentions|matches|has) /.test(via))
  const ofFile = aboutFile.map((via) => (aboutLines.length > 0 && via !== aboutLines[0] ? `file ${via}` : via))
  const sorts = new Map(
    [...aboutLines, ...ofFile].reverse().map((via) => [
      via
        .split(' ', 2)
        .join(' ')
        .replace(/^mentions.*/, ''),
      via,
    ]),
  )
  const facts = [...aboutLines, ...ofFile].filter((via) => [...sorts.values()].includes(via))
  return (
    unique(facts)
      .slice(0, aboutLines.length + 2)
      .join('; ') || 'matches the request'
  )
}

/** A name, a trace or a failing test tells a reader more than shared words do, even with fewer points. */
const tellingOf = ({ signal }: Reason): number => (/named|given|pointed|trace|twin|quoted/.test(signal) ? 4 : 1)
