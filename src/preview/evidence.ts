import type { Diagnostic } from '../base/diagnostics.js'
import { fileNameOf, stemOf } from '../base/paths.js'
import { stemsOf } from '../base/words.js'
import type { Note } from '../bundle/bundle.js'
import type { Exclusion, Item } from '../bundle/item.js'
import type { Evidence } from '../evidence/catalog.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Withholding } from '../privacy/sensitive.js'
import type { Ranking } from '../rank/files.js'
import type { QueryMatch } from '../rank/query-match.js'
import { explainFile, type Reason, scoreOf } from '../rank/reasons.js'
import type { Scope } from '../task/scope.js'

/** Evidence that bears on the request, before its freshness is known. */
interface EvidenceLead {
  path: string
  reasons: Reason[]
  explanation: string
}

/** Evidence is relevant by its words only when it matches nearly as well as the best file does. */
const LEAST_RELEVANCE = 0.6
/** A report is mostly figures and cannot match as code does, so less is asked of one that is named for the subject. */
const LEAST_RELEVANCE_BY_NAME = 0.2
const MAX_MATCHED = 3
const MAX_CITED = 100
/** No past change says how often evidence had to be read, so it gets even odds. */
const EVIDENCE_PROBABILITY = 0.5

/** Sorts the evidence that bears on a request. Only what is current may be selected, and the rest is kept with the reason. */
export class EvidenceSorter {
  readonly suppressed: Exclusion[] = []
  readonly unsafe: Exclusion[] = []
  readonly diagnostics: Diagnostic[] = []
  readonly #seen = new Set<string>()
  #currentCount = 0

  constructor(
    private readonly graph: WorkspaceGraph,
    private readonly scope: Scope,
    private readonly bestScore: number,
  ) {}

  /** The evidence that the request names, gives as changed, or matches. */
  matching(matches: readonly QueryMatch[], ranking: Ranking): Promise<Note[]> {
    const named = matches.flatMap(({ query }) => (query.bodyIsCode ? [] : this.graph.evidence.citedIn(query.body)))
    const matched = ranking.files.filter(
      ({ path, role, relevance }) =>
        role === 'evidence' &&
        relevance >= (isNamedForRequest(path, matches) ? LEAST_RELEVANCE_BY_NAME : LEAST_RELEVANCE),
    )
    return this.#sort([
      ...named.map(({ path }) => leadOf(path, 'evidence_named', 0.95 * this.bestScore, 'is named in the request')),
      ...matched
        .filter(({ given }, at) => given || at < MAX_MATCHED)
        .map(({ path, reasons }) => ({ path, reasons, explanation: explainFile(reasons) })),
    ])
  }

  /** The evidence that selected docs and beads cite. */
  citedBy(items: readonly Item[]): Promise<Note[]> {
    const { evidence, facts, ledger } = this.graph
    const leads = items.flatMap(({ bead, type, path, range }) => {
      const inDoc = type === 'doc_section' && range ? evidence.citedIn(facts(path).lines().text(range), path) : []
      const cited = bead ? evidence.citedIn(ledger.get(bead.id)?.text ?? '') : inDoc
      return cited.map((each) =>
        leadOf(each.path, 'evidence_cited', 0.6 * this.bestScore, `is cited by ${bead?.id ?? path}`),
      )
    })
    return this.#sort(leads)
  }

  async #sort(found: readonly EvidenceLead[]): Promise<Note[]> {
    const { graph, scope } = this
    const leads = found
      .filter(({ path }) => scope.offers(path) && !this.#seen.has(path) && this.#seen.add(path))
      .filter(({ reasons }, at) => at < MAX_CITED || reasons[0]?.signal === 'changed_file')
    const assessed = await graph.evidence.assess(leads.map(({ path }) => path))
    return assessed.flatMap((evidence, at): Note | [] => {
      const withholding = graph.files.has(evidence.path) ? graph.withholding(evidence.path) : undefined
      const item = evidenceItem(leads[at] as EvidenceLead, evidence, withholding)
      const reason = 'stale_or_unsafe_evidence_suppressed'
      if (withholding?.status === 'unsafe_to_emit') {
        const message = `${item.path} is withheld as ${withholding.sensitiveClass}.`
        const action = 'Keep recordings out of evidence files, and cite a summary instead.'
        this.unsafe.push({ item, reason: 'unsafe_to_emit', detail: withholding.sensitiveClass })
        this.diagnostics.push({ reason, source_path: item.path, message, action })
      } else if (evidence.status === 'current') {
        return { item, standing: this.#currentCount++ < MAX_MATCHED ? 'companion' : 'aside' }
      } else {
        this.suppressed.push({ item, reason, detail: withholding ? evidence.status : evidence.why })
        this.diagnostics.push(...diagnose(evidence, item))
      }
      return []
    })
  }
}

/** The request's title holds two words of the file's name, or its only one. */
function isNamedForRequest(path: string, matches: readonly QueryMatch[]): boolean {
  const asked = matches.flatMap(({ query }) => [...stemsOf(query.title)])
  const name = [...stemsOf(stemOf(path))].filter((stem) => !/^\d/.test(stem))
  return name.filter((stem) => asked.includes(stem)).length >= (name.length === 1 ? 1 : 2)
}

const leadOf = (path: string, signal: string, points: number, via: string): EvidenceLead => ({
  path,
  reasons: [{ signal, points, via: () => via }],
  explanation: via,
})

function evidenceItem(lead: EvidenceLead, evidence: Evidence, withholding: Withholding | undefined): Item {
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
    probability: EVIDENCE_PROBABILITY,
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
