// How a bundle reads, in text and prompt alike: each file once, its pieces in line order, code before tests and docs.
import { groupBy } from '../base/collections.js'
import { roleOf } from '../languages/roles.js'
import type { PreviewItem } from '../schemas/preview.js'

/** The items of one file, or one bead. */
export interface Entry {
  /** Its reason stands for all. */
  best: PreviewItem
  /** In line order. */
  pieces: PreviewItem[]
}

/** Without a number, the line marks a gap. */
export type NumberedLine = [number: number | undefined, text: string, isChanged?: boolean]

export const keyOf = (item: PreviewItem): string => item.bead_id ?? item.source_path

/** `items` are best first. */
export const entriesOf = (items: readonly PreviewItem[]): Entry[] =>
  [...groupBy(items, keyOf).values()].map(entryOf).sort((a, b) => tierOf(a) - tierOf(b))

export const entryOf = (items: readonly PreviewItem[]): Entry => ({
  best: items[0] as PreviewItem,
  pieces: items.toSorted((a, b) => (a.line_start ?? 0) - (b.line_start ?? 0)),
})

export const isTask = (item: PreviewItem): boolean => hasSignal(item, 'requested_bead')

const hasSignal = ({ reasons }: PreviewItem, name: string): boolean => reasons.some(({ signal }) => signal === name)

/** The task, what changed, and then the rest, each by role. Beads and evidence come last. */
function tierOf({ best }: Entry): number {
  if (isTask(best)) return 0
  if (best.summary !== undefined) return 9
  const role = roleOf(best.source_path)
  return (hasSignal(best, 'changed_file') ? 1 : 4) + (role === 'test' ? 1 : role === 'doc' ? 2 : 0)
}

export const rangeOf = ({ line_start, line_end }: PreviewItem): string =>
  line_start === null ? '' : `${line_start}${line_end === line_start ? '' : `-${line_end}`}`

/** Where an item is, in a form that an editor can open. It is never cut. */
export const placeOf = (item: PreviewItem): string =>
  item.line_start === null ? keyOf(item) : `${item.source_path}:${rangeOf(item)}`

/** What an item is, where its path does not say so already. */
export function labelOf(item: PreviewItem): string {
  const state = item.bead_actionability_status ?? item.freshness_status ?? item.sensitive_class
  const title = item.node_type === 'evidence_artifact' ? (item.summary ?? item.title) : item.title
  return [state ? `(${state})` : [], `/${item.source_path}`.endsWith(`/${title}`) ? [] : title].flat().join(' ')
}

/** The excerpts of a file's pieces. One that starts inside a long definition is led by that one's signature. */
export function numberedLines(pieces: readonly PreviewItem[]): NumberedLine[] {
  const lines: NumberedLine[] = []
  let last = 0
  const add = (first: number, texts: string[], changed: number[][] = []): void => {
    if (last > 0 && first > last + 2) lines.push([undefined, '...'])
    texts.forEach((text, at) => {
      lines.push([first + at, text, changed.some(([from = 0, to = 0]) => from <= first + at && first + at <= to)])
    })
    last = first + texts.length - 1
  }
  for (const { line_start, signature, excerpt, changed_lines } of pieces) {
    if (excerpt === undefined || line_start === null) continue
    if (signature && signature.line > last) add(signature.line, [signature.text])
    add(line_start, excerpt.split('\n'), changed_lines)
  }
  return lines
}
