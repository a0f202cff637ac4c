import type { LineRange } from '../lines.js'
import type { RankedLines, RankedSpan } from '../rank/spans.js'

export interface Budget {
  maxItems: number
  maxBytes: number
}

/** Neighbouring spans of one file that make one item. */
export interface Run extends LineRange {
  source: RankedLines
  spans: RankedSpan[]
}

/** A span that may be packed, with the chance that the task needs it. */
export interface Offer {
  source: RankedLines
  span: RankedSpan
  gain: number
}

/** An item costs this share of its even part of the bytes, so that slots and bytes run out together. */
const SLOT_COST = 0.5
/** No file takes more than this share of the items or of the bytes, unless it is the only one. */
const FILE_SHARE = { items: 0.4, bytes: 0.65 }

/** With this chance within its file, a definition is worth an item of its own. */
const STANDS_OUT = 0.1

/** Fills a budget with runs of spans. Neither cap is ever passed, and runs never overlap. */
export class Packer {
  readonly #runs = new Map<RankedLines, Run[]>()
  /** Runs that stay as they are: a cut-down span, or a definition that was asked for by name. */
  readonly #closed = new Set<Run>()
  readonly #taken = new Set<RankedSpan>()
  #items = 0
  #bytes = 0

  constructor(private readonly budget: Budget) {}

  get freeItems(): number {
    return this.budget.maxItems - this.#items
  }

  get freeBytes(): number {
    return this.budget.maxBytes - this.#bytes
  }

  holds(span: RankedSpan): boolean {
    return this.#taken.has(span)
  }

  /** Takes room for an item that has no lines, such as a bead. */
  takeRoom(bytes: number): boolean {
    if (this.freeItems < 1 || bytes > this.freeBytes) return false
    this.#items++
    this.#bytes += bytes
    return true
  }

  /** Takes `range`, which is `spans` or a part of them, as an item that no other span joins. */
  takeAlone(source: RankedLines, spans: RankedSpan[], { firstLine, lastLine }: LineRange): boolean {
    const run = { source, spans, firstLine, lastLine }
    if (spans.some((span) => this.holds(span)) || !this.takeRoom(source.lines.size(run))) return false
    this.#closed.add(run)
    this.#add(run, [])
    return true
  }

  /** Takes a span, joined to the runs next to it. */
  take(source: RankedLines, span: RankedSpan): boolean {
    const step = this.#stepFor(source, span)
    if (this.holds(span) || step.items > this.freeItems || step.bytes > this.freeBytes) return false
    this.#items += step.items
    this.#bytes += step.bytes
    const spans = [...(step.before?.spans ?? []), span, ...(step.after?.spans ?? [])]
    this.#add({ source, spans, firstLine: step.firstLine, lastLine: step.lastLine }, [step.before, step.after])
    return true
  }

  /** Takes the offer with the most gain for its cost, again and again, until none fits. */
  fill(offers: readonly Offer[]): void {
    const slotBytes = (SLOT_COST * this.budget.maxBytes) / this.budget.maxItems
    const isShared = new Set([...offers.map(({ source }) => source), ...this.#runs.keys()]).size > 1
    for (let open = offers; open.length > 0; ) {
      open = open.filter(({ source, span }) => !this.holds(span) && source.lines.size(span) <= this.freeBytes)
      let best: Offer | undefined
      let bestWorth = 0
      for (const offer of open) {
        const step = this.#stepFor(offer.source, offer.span)
        const worth = offer.gain / Math.max(40, step.bytes + slotBytes * Math.max(0, step.items))
        if (worth <= bestWorth || step.items > this.freeItems || step.bytes > this.freeBytes) continue
        if (!isShared || this.#isFair(offer.source, step)) [best, bestWorth] = [offer, worth]
      }
      if (!best) return
      this.take(best.source, best.span)
    }
  }

  /** The runs. Spare slots go to giving the best definitions of a run an item of their own. */
  finish(): Run[] {
    const joined = [...this.#runs.values()].flat().filter((run) => !this.#closed.has(run))
    const byScore = joined.flatMap(({ source, spans }) =>
      spans.filter((span) => span.chance >= STANDS_OUT || span === source.best).map((span) => ({ source, span })),
    )
    byScore.sort((a, b) => b.source.file.chance * b.span.chance - a.source.file.chance * a.span.chance)
    for (const { source, span } of byScore) this.#isolate(source, span)
    return [...this.#runs.values()].flat()
  }

  #isolate(source: RankedLines, span: RankedSpan): void {
    const runs = this.#runs.get(source) ?? []
    const run = runs.find(({ spans }) => spans.includes(span)) as Run
    let first = run.spans.indexOf(span)
    let last = first
    while (first > 0 && run.spans[first - 1]?.definition === span.definition) first--
    while (last + 1 < run.spans.length && run.spans[last + 1]?.definition === span.definition) last++
    const parts = [run.spans.slice(0, first), run.spans.slice(first, last + 1), run.spans.slice(last + 1)].filter(
      (part) => part.length > 0,
    )
    const added = parts.length - 1
    if (added === 0 || added > this.freeItems || runs.length + added > this.#fileItems) return
    this.#items += added
    for (const spans of parts) this.#add({ source, spans, ...rangeOf(spans) }, [run])
  }

  get #fileItems(): number {
    return Math.ceil(FILE_SHARE.items * this.budget.maxItems)
  }

  #isFair(source: RankedLines, step: Step): boolean {
    const runs = this.#runs.get(source) ?? []
    const bytes = runs.reduce((total, run) => total + source.lines.size(run), step.bytes)
    return runs.length + step.items <= this.#fileItems && bytes <= FILE_SHARE.bytes * this.budget.maxBytes
  }

  #stepFor(source: RankedLines, span: RankedSpan): Step {
    let before: Run | undefined
    let after: Run | undefined
    for (const run of this.#runs.get(source) ?? []) {
      if (this.#closed.has(run)) continue
      if (run.spans.at(-1)?.place === span.place - 1) before = run
      if (run.spans[0]?.place === span.place + 1) after = run
    }
    const range = { firstLine: (before ?? span).firstLine, lastLine: (after ?? span).lastLine }
    const held = (before ? source.lines.size(before) : 0) + (after ? source.lines.size(after) : 0)
    return {
      before,
      after,
      ...range,
      bytes: source.lines.size(range) - held,
      items: 1 - (before ? 1 : 0) - (after ? 1 : 0),
    }
  }

  #add(run: Run, replaced: Array<Run | undefined>): void {
    for (const span of run.spans) this.#taken.add(span)
    this.#runs.set(run.source, [
      ...(this.#runs.get(run.source) ?? []).filter((other) => !replaced.includes(other)),
      run,
    ])
  }
}

/** What taking one span would add. */
interface Step extends LineRange {
  before: Run | undefined
  after: Run | undefined
  items: number
  bytes: number
}

export const rangeOf = (spans: readonly LineRange[]): LineRange => ({
  firstLine: spans[0]?.firstLine ?? 1,
  lastLine: spans.at(-1)?.lastLine ?? 1,
})
