import type { Diagnostic } from '../base/diagnostics.js'
import { subjectLine } from '../base/lines.js'
import { beadIdsIn } from '../beads/ids.js'
import type { Bead, Ledger } from '../beads/ledger.js'
import { withoutBookkeeping } from '../beads/work-commits.js'
import type { Note } from '../bundle/bundle.js'
import type { Exclusion, Item } from '../bundle/item.js'
import type { SourceFiles } from '../graph/file-facts.js'
import { isCode } from '../languages/roles.js'
import { maskSecrets } from '../privacy/redact.js'
import type { BeadLead } from '../rank/beads.js'
import type { SearchResult } from '../rank/search-result.js'
import type { Snapshot } from '../workspace/snapshot.js'

const MAX_SUMMARY_CHARACTERS = 300
const MAX_RELATED_BEADS = 8
/** This many other beads go with the code. The rest are asides. */
const COMPANION_BEADS = 2
/** The text of the requested bead, and of the child that carries its work, takes at most this share of the bytes. */
const TEXT_SHARE: Partial<Record<BeadLead['signal'], number>> = { requested_bead: 0.3, bead_child: 0.12 }
const MAX_CITING_COMMITS = 3
const MAX_CITING_COMMENTS = 3
const COMMENT_MARK = /\/\/|\/\*|^\s*\*|#|--|"""|;;/

export interface BeadOptions {
  /** The best file's score, of which a bead's is a share. */
  bestScore: number
  /** The budget, if the requested bead's text is wanted. */
  textWithin: number | undefined
}

type BeadNotes = { notes: Note[]; unusable: Exclusion[] }

/** A deleted bead, or one whose state cannot be told, is handed over only when it was asked for. */
export function beadNotes(leads: readonly BeadLead[], ledger: Ledger, options: BeadOptions): BeadNotes {
  const notes: Note[] = []
  const unusable: Exclusion[] = []
  for (const lead of leads.slice(0, MAX_RELATED_BEADS)) {
    const item = beadItem(lead, ledger, options)
    const detail = item.bead?.status ?? ''
    const others = notes.filter(({ standing }) => standing !== 'task').length
    const isDoneNeighbour = lead.signal === 'bead_neighbour' && detail.startsWith('closed')
    if (lead.signal in TEXT_SHARE) notes.push({ item, standing: 'task' })
    else if (/^(tombstone|unknown)/.test(detail)) unusable.push({ item, reason: 'bead_not_usable', detail })
    else notes.push({ item, standing: others < COMPANION_BEADS && !isDoneNeighbour ? 'companion' : 'aside' })
  }
  return { notes, unusable }
}

function beadItem(lead: BeadLead, ledger: Ledger, { bestScore, textWithin }: BeadOptions): Item {
  const { bead, signal, strength, via } = lead
  const { status, why } = ledger.actionability(bead)
  const title = maskSecrets(bead.title).slice(0, MAX_SUMMARY_CHARACTERS)
  const summary = `${bead.id}: ${title}`
  const isRequested = signal === 'requested_bead'
  const room = (TEXT_SHARE[signal] ?? 0) * (textWithin ?? 0)
  const text = room > 0 ? textOf(bead, room - Buffer.byteLength(summary)) : undefined
  return {
    type: 'bead',
    path: ledger.path,
    title: title || bead.id,
    bytes: Buffer.byteLength(summary + (text ?? '')),
    // No past change says how often a related bead had to be read, so this is only its strength, halved.
    probability: isRequested ? 1 : strength / 2,
    reasons: [{ signal, points: strength * bestScore, via: () => via }],
    explanation: `${via}; ${why}`,
    summary,
    text,
    bead: { id: bead.id, status },
  }
}

/** The bead's sections within a size. Short ones stay whole, so a long description cannot push out the criteria. */
function textOf(bead: Bead, maxBytes: number): string {
  const sections = bead.sections.map(([heading, text]) => ({ text: `${heading}:\n${maskSecrets(text.trim())}` }))
  let room = Math.floor(maxBytes)
  sections
    .toSorted((a, b) => a.text.length - b.text.length)
    .forEach((section, at) => {
      section.text = startOf(section.text, Math.floor(room / (sections.length - at)) - 2)
      room -= Buffer.byteLength(section.text) + 2
    })
  return sections.flatMap(({ text }) => text || []).join('\n\n')
}

function startOf(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text)
  if (bytes.length <= maxBytes) return text
  return maxBytes < 40 ? '' : `${bytes.toString('utf8', 0, maxBytes - 4).replace(/\s\S{0,40}$|\ufffd$/, '')} …`
}

/** An open bead that commits or comments already cite may have been done without being closed. */
export async function mayBeDone(
  bead: Bead | undefined,
  found: SearchResult,
  snapshot: Snapshot,
  source: SourceFiles,
): Promise<Diagnostic[]> {
  if (!bead || bead.status === 'closed' || bead.status === 'tombstone') return []
  const commits = await withoutBookkeeping(found.history.commitsFor(bead.id), snapshot, found.scan.ledger)
  const citing = [
    ...commits
      .slice(0, MAX_CITING_COMMITS)
      .map(({ id, message }) => `commit ${id.slice(0, 7)} "${maskSecrets(subjectLine(message)).slice(0, 50)}"`),
    ...(commits.length > MAX_CITING_COMMITS ? [`${commits.length - MAX_CITING_COMMITS} more commits`] : []),
    ...commentsCiting(bead.id, found, source),
  ]
  if (citing.length === 0) return []
  const { ledger } = found.scan
  const message = `${bead.id} is not closed, but is already cited by ${citing.join(', ')}.`
  const action = 'Read those first: the work may be done, or partly done.'
  return [{ reason: 'bead_may_be_done', source_path: ledger.path, line: ledger.lineOf(bead), message, action }]
}

/** The first few comments in code that cite a bead, each as `path:line`. */
function commentsCiting(id: string, { corpus, scan }: SearchResult, { files, facts }: SourceFiles): string[] {
  const cites = (line: string): boolean =>
    line.includes(id) && COMMENT_MARK.test(line.slice(0, line.indexOf(id))) && beadIdsIn(line, scan.ledger).includes(id)
  const places: string[] = []
  for (const { path, role } of corpus.files) {
    if (places.length === MAX_CITING_COMMENTS) break
    if (!isCode(role) || !files.peek(path).bytes?.includes(id)) continue
    const at = facts(path).raw.text().split('\n').findIndex(cites)
    if (at >= 0) places.push(`${path}:${at + 1}`)
  }
  return places
}
