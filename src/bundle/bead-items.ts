import type { BeadStatus, Ledger } from '../beads/ledger.js'
import { maskSecrets } from '../privacy/redact.js'
import type { BeadLead } from '../rank/beads.js'
import type { Item } from './item.js'

const MAX_SUMMARY_CHARACTERS = 300

export function beadItem({ bead, signal, strength, via }: BeadLead, ledger: Ledger, bestScore: number): Item {
  const { status, why } = ledger.actionability(bead)
  const title = maskSecrets(bead.title).slice(0, MAX_SUMMARY_CHARACTERS)
  const summary = `${bead.id}: ${title}`
  return {
    type: 'bead',
    path: ledger.path,
    title: title || bead.id,
    bytes: Buffer.byteLength(summary),
    reasons: [{ signal, points: strength * bestScore, via: () => via }],
    explanation: `${via}; ${why}`,
    summary,
    bead: { id: bead.id, status },
  }
}

/** A deleted bead, or one whose state cannot be told, is handed over only when it was asked for. */
export const isUsable = (status: BeadStatus | undefined): boolean =>
  status !== 'tombstone_reference_only' && status !== 'unknown_fail_closed'
