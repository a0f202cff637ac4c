import { unique, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { fileNameOf, stemOf } from '../base/paths.js'
import { isStopWord, wordStem, wordsOf } from '../base/words.js'
import type { Note } from '../bundle/bundle.js'
import type { Exclusion, Item } from '../bundle/item.js'
import type { Evidence } from '../evidence/catalog.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { explainFile } from '../rank/explain.js'
import type { Ranking } from '../rank/files.js'
import { type Reason, scoreOf } from '../rank/reasons.js'
import type { QueryMatch } from '../search/query-match.js'
import type { Scope } from '../task/scope.js'

/** Evidence that bears on the request, before its freshness is known. */
export interface EvidenceLead {
  path: string
  reasons: Reason[]
  explanation: string
}

export interface SortedEvidence {
  current: Note[]
  suppressed: Exclusion[]
  unsafe: Exclusion[]
  diagnostics: Diagnostic[]
}

/** Evidence is relevant by its words only when it matches nearly as well as the best file does. */
const LEAST_RELEVANCE = 0.6
/** A report is mostly figures and cannot match as code does, so less is asked of one that is named for the subject. */
const LEAST_RELEVANCE_BY_NAME = 0.2
const MAX_MATCHED = 3
const MAX_CITED = 100
/** No past change says how often evidence had to be read, so it gets even odds. */
const EVIDENCE_CHANCE = 0.5

/** The evidence that the request names, gives as changed, or matches. */
export function matchedEvidence(
  matches: readonly QueryMatch[],
  ranking: Ranking,
  graph: WorkspaceGraph,
  bestScore: number,
): EvidenceLead[] {
  const named = matches.flatMap(({ query }) => (query.bodyIsCode ? [] : graph.evidence.citedIn(query.body)))
  const matched = ranking.files.filter(
    ({ path, role, relevance }) =>
      role === 'evidence' &&
      relevance >= (isNamedForRequest(path, matches) ? LEAST_RELEVANCE_BY_NAME : LEAST_RELEVANCE),
  )
  return [
    ...named.map(({ path }) => leadOf(path, 'evidence_named', 0.95 * bestScore, 'is named in the request')),
    ...matched
      .filter(({ given }, at) => given || at < MAX_MATCHED)
      .map((file) => ({ path: file.path, reasons: file.reasons, explanation: explainFile(file.reasons) })),
  ]
}

/** The request's title holds two words of the file's name, or its only one. */
function isNamedForRequest(path: string, matches: readonly QueryMatch[]): boolean {
  const stemsOf = (text: string): string[] =>
    unique(
      wordsOf(text)
        .filter((word) => !isStopWord(word) && !/^\d/.test(word))
        .map(wordStem),
    )
  const asked = matches.flatMap(({ query }) => stemsOf(query.title))
  const name = stemsOf(stemOf(path))
  return name.filter((stem) => asked.includes(stem)).length >= (name.length === 1 ? 1 : 2)
}

/** The evidence that selected docs and beads cite. */
export function citedEvidence(items: readonly Item[], graph: WorkspaceGraph, bestScore: number): EvidenceLead[] {
  const citing = items.flatMap(({ bead, type, path, range }): Array<{ by: string; text: string; path?: string }> => {
    if (bead) return [{ by: bead.id, text: graph.ledger.get(bead.id)?.text ?? '' }]
    return type === 'doc_section' && range ? [{ by: path, text: graph.facts(path).lines().text(range), path }] : []
  })
  return citing.flatMap(({ by, text, path }) =>
    graph.evidence
      .citedIn(text, path)
      .map((cited) => leadOf(cited.path, 'evidence_cited', 0.6 * bestScore, `is cited by ${by}`)),
  )
}

const leadOf = (path: string, signal: string, points: number, via: string): EvidenceLead => ({
  path,
  reasons: [{ signal, points, via: () => via }],
  explanation: via,
})

/** Only current evidence may be selected. The rest is withheld, with the reason. */
export async function sortEvidence(
  found: readonly EvidenceLead[],
  scope: Scope,
  graph: WorkspaceGraph,
): Promise<SortedEvidence> {
  const leads = uniqueBy(found, ({ path }) => path)
    .filter(({ path }) => scope.offers(path))
    .filter(({ reasons }, at) => at < MAX_CITED || reasons[0]?.signal === 'changed_file')
  const assessed = await graph.evidence.assess(leads.map(({ path }) => path))
  const sorted: SortedEvidence = { current: [], suppressed: [], unsafe: [], diagnostics: [] }
  assessed.forEach((evidence, at) => {
    const item = evidenceItem(leads[at] as EvidenceLead, evidence, graph)
    if (item.withholding?.status === 'unsafe_to_emit') {
      sorted.unsafe.push({ item, reason: 'unsafe_to_emit', detail: item.withholding.sensitiveClass })
      sorted.diagnostics.push({
        reason: 'stale_or_unsafe_evidence_suppressed',
        source_path: item.path,
        message: `${item.path} is withheld as ${item.withholding.sensitiveClass}.`,
        action: 'Keep recordings out of evidence files, and cite a summary instead.',
      })
    } else if (evidence.status === 'current') {
      sorted.current.push({ item, standing: sorted.current.length < MAX_MATCHED ? 'companion' : 'aside' })
    } else {
      sorted.suppressed.push({
        item,
        reason: 'stale_or_unsafe_evidence_suppressed',
        detail: item.withholding ? evidence.status : evidence.why,
      })
      sorted.diagnostics.push(...diagnose(evidence, item))
    }
  })
  return sorted
}

function evidenceItem(lead: EvidenceLead, evidence: Evidence, graph: WorkspaceGraph): Item {
  const withholding = graph.files.has(lead.path) ? graph.withholding(lead.path) : undefined
  const { path, reasons, explanation } = withholding
    ? leadOf(lead.path, 'withheld', scoreOf(lead.reasons), 'matches the request')
    : lead
  const summary = withholding ? undefined : evidence.summary
  const bytes = Buffer.byteLength(summary ?? '')
  return {
    type: 'evidence_artifact',
    path,
    title: fileNameOf(path),
    bytes,
    chance: EVIDENCE_CHANCE,
    reasons,
    explanation,
    summary,
    freshness: evidence.status,
    withholding,
  }
}

function diagnose({ path, status, why, action }: Evidence, { explanation, withholding }: Item): Diagnostic[] {
  const about = {
    source_path: path,
    message: `${path} is ${status}${withholding ? '' : `: ${why}`}. It ${explanation}.`,
    action,
  }
  const diagnostics: Diagnostic[] = [{ reason: 'stale_or_unsafe_evidence_suppressed', ...about }]
  if (status === 'missing') diagnostics.push({ reason: 'semantic_graph_missing_inputs', ...about })
  if (status === 'malformed') diagnostics.push({ reason: 'semantic_graph_malformed_inputs', ...about })
  return diagnostics
}
