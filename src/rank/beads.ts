import { groupBy, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { fileNameOf } from '../base/paths.js'
import { firstFew } from '../base/phrases.js'
import type { Bead, Ledger } from '../beads/ledger.js'
import { PRESENCE, type TermCounts, times } from '../search/term-counts.js'
import { isOneLine } from '../task/query.js'
import type { QueryMatch } from './query-match.js'
import type { SearchResult } from './search-result.js'
import { SHARES_WORDS } from './signals/signal.js'

/** A bead that bears on the request. */
export interface BeadLead {
  bead: Bead
  signal: 'requested_bead' | 'bead_child' | 'bead_neighbour' | 'bead_names_path' | 'bead_words'
  /** Its score as a share of the best file's. */
  strength: number
  via: string
}

const NEIGHBOUR_STRENGTH = { blocker: 0.75, parent: 0.7, child: 0.6, related: 0.5, dependent: 0.45, sibling: 0 }
/** The share of the request's weight that a bead must hold to be offered for its words. */
const LEAST_TITLE_COVERAGE = 0.5
const LEAST_TEXT_COVERAGE = 0.8
/** Finished work is for reference, so live work comes first. */
const CLOSED_DISCOUNT = 0.75
const MAX_READ_BEADS = 400

const isLive = ({ status }: Bead): boolean => status !== 'closed' && status !== 'tombstone'

/** Best first, each bead once. */
export function findBeadLeads(
  found: SearchResult,
  requested: Bead | undefined,
  changed: readonly string[],
): BeadLead[] {
  const { ledger } = found.scan
  const near = (requested ? ledger.neighbours(requested) : []).map(
    ({ bead, relation }): BeadLead => ({
      bead,
      signal: 'bead_neighbour',
      strength: NEIGHBOUR_STRENGTH[relation],
      via: `${relation} ${relation === 'related' ? 'to' : 'of'} ${requested?.id}`,
    }),
  )
  const live = latestLive(ledger)
  const naming = beadsNaming(found, live, changed).map(
    ({ bead, path }): BeadLead => ({ bead, signal: 'bead_names_path', strength: 0.65, via: `names ${path}` }),
  )
  const worded = found.matches
    .filter(({ query }) => isOneLine(query) || query.kind === 'report')
    .flatMap((match) => beadsMatching(match, live))
  const others = [...near, ...naming, ...worded]
    .filter(({ bead, strength }) => strength > 0 && bead !== requested)
    .map((lead) => ({ ...lead, strength: lead.strength * (isLive(lead.bead) ? 1 : CLOSED_DISCOUNT) }))
    .sort((a, b) => b.strength - a.strength)
  const own: BeadLead[] = requested
    ? [{ bead: requested, signal: 'requested_bead', strength: 1.1, via: 'is the bead that was asked for' }]
    : []
  const child = requested && ledger.workingChild(requested)
  if (child)
    own.push({ bead: child, signal: 'bead_child', strength: 1.05, via: `is the next open child of ${requested.id}` })
  return uniqueBy([...own, ...others], ({ bead }) => bead)
}

/** Only the latest live beads are read in full. The rest are matched by title. */
const latestLive = (ledger: Ledger): Bead[] =>
  ledger.beads
    .filter(isLive)
    .sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0))
    .slice(0, MAX_READ_BEADS)

function beadsMatching(match: QueryMatch, live: readonly Bead[]): BeadLead[] {
  const { found } = match
  const { beads } = found.scan.ledger
  if (beads.length === 0) return []
  const weights = times(match.emphasis('title'), found.beadTitles().rarity())
  const full = weights.reduce((total, weight) => total + weight, 0)
  const leadsIn = (list: readonly Bead[], counts: TermCounts, least: number, strength: number): BeadLead[] => {
    const held = counts.bm25(weights, PRESENCE)
    return list.flatMap((bead, at) => {
      const coverage = (held[at] as number) / full
      const via = (): string => counts.describe(SHARES_WORDS, at, weights) || 'matches the request'
      return coverage >= least ? { bead, signal: 'bead_words', strength: strength * coverage, via: via() } : []
    })
  }
  const texts = found.countEach(live, ({ text }) => text)
  return [
    ...leadsIn(beads, found.beadTitles(), LEAST_TITLE_COVERAGE, 0.8),
    ...leadsIn(live, texts, LEAST_TEXT_COVERAGE, 0.5),
  ]
}

function beadsNaming(
  { scan, corpus }: SearchResult,
  beads: readonly Bead[],
  paths: readonly string[],
): Array<{ bead: Bead; path: string }> {
  const wanted = paths.slice(0, 50)
  if (wanted.length === 0) return []
  return beads.flatMap((bead) => {
    const { text } = bead
    const written = wanted.filter((path) => text.includes(fileNameOf(path)))
    const named = written.length > 0 ? scan.mentions.in(text).filter(({ certainty }) => certainty === 1) : []
    const path = written.find(
      (each) => named.some((mention) => mention.path === each) || (!corpus.byPath.has(each) && text.includes(each)),
    )
    return path === undefined ? [] : { bead, path }
  })
}

/** Someone else may be at work in these files. That is said, and nothing is inferred from it. */
export function claimNotices(found: SearchResult, requested: Bead | undefined, paths: readonly string[]): Diagnostic[] {
  const { ledger } = found.scan
  const isClaimed = (bead: Bead): boolean => /^(claimed|stalled)/.test(ledger.actionability(bead).status)
  const claimed = latestLive(ledger).filter((bead) => bead !== requested && isClaimed(bead))
  return [...groupBy(beadsNaming(found, claimed, paths), ({ path }) => path)].map(([path, own]) => {
    const [{ id, assignee }, ...others] = own.map(({ bead }) => bead) as [Bead, ...Bead[]]
    const otherIds = others.map((bead) => bead.id)
    const more = others.length > 0 ? ` Also claimed: ${firstFew(otherIds, 4)}.` : ''
    return {
      reason: 'path_claimed_by_other_bead',
      source_path: path,
      message: `${id} is claimed${assignee ? ` by ${assignee}` : ''} and names ${path}.${more}`,
      action: 'Check with its owner before you edit that file.',
    }
  })
}
