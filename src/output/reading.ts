import { groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import { roleOf } from '../languages/roles.js'
import type { ReportedUse } from '../schemas/common.js'
import type { PreviewItem } from '../schemas/preview.js'
import { cut } from './report.js'

/** The items of one file, or one bead. */
export interface Entry {
  /** Its reason stands for all. */
  best: PreviewItem
  /** In line order. */
  pieces: PreviewItem[]
}

/** An added line is marked `+` and a removed one `-`. A line with neither a number nor a mark stands for a gap. */
type NumberedLine = [number: number | undefined, text: string, mark?: '+' | '-']

export const keyOf = (item: PreviewItem): string => item.bead_id ?? item.source_path

/** `items` are best first. */
export const entriesOf = (items: readonly PreviewItem[]): Entry[] =>
  [...groupBy(items, keyOf).values()].map(entryOf).sort((a, b) => tierOf(a) - tierOf(b))

export const entryOf = (items: readonly PreviewItem[]): Entry => ({
  best: items[0] as PreviewItem,
  pieces: items.toSorted((a, b) => (a.line_start ?? 0) - (b.line_start ?? 0)),
})

export const isTask = (item: PreviewItem): boolean => hasSignal(item, 'requested_bead') || hasSignal(item, 'bead_child')

export const hasSignal = ({ reasons }: PreviewItem, name: string): boolean =>
  reasons.some(({ signal }) => signal === name)

/** The task, what was given, and then the rest by role. Beads and evidence come last. */
function tierOf({ best }: Entry): number {
  if (isTask(best)) return 0
  if (best.summary !== undefined) return 9
  if (hasSignal(best, 'failing_file')) return 1
  if (hasSignal(best, 'changed_file')) return 2
  const role = roleOf(best.source_path)
  return 3 + (role === 'test' ? 1 : role === 'doc' ? 2 : 0)
}

export const rangeOf = ({ line_start, line_end }: PreviewItem): string =>
  line_start === null ? '' : `${line_start}${line_end === line_start ? '' : `-${line_end}`}`

/** Where an item is, in a form that an editor can open. It is never cut. */
export const placeOf = (item: PreviewItem): string =>
  item.line_start === null ? keyOf(item) : `${item.source_path}:${rangeOf(item)}`

export const BEAD_STATES: Record<NonNullable<PreviewItem['bead_actionability_status']>, string> = {
  actionable_open: 'open',
  claimed_in_progress: 'in progress',
  stalled_reopen_candidate: 'stalled',
  blocked: 'blocked',
  deferred: 'deferred',
  closed_reference_only: 'closed',
  tombstone_reference_only: 'deleted',
  unknown_fail_closed: 'status unknown',
}

/** What an item is, where its path does not say so already. */
export function labelOf(item: PreviewItem): string {
  const status = item.bead_actionability_status
  const state = status ? BEAD_STATES[status] : (item.freshness_status ?? item.sensitive_class)
  const title = item.node_type === 'evidence_artifact' ? (item.summary ?? item.title) : item.title
  return [state ? `(${state})` : [], `/${item.source_path}`.endsWith(`/${title}`) ? [] : title].flat().join(' ')
}

/** JSON has the later ones, which are too unlikely to be worth a reader's attention. */
export const MOST_POINTERS = 8
const POINTER_LABEL_CHARACTERS = 44

/** The pieces of one file, as `path:10-40 name; 50-60 other`. */
export const placesOf = (pieces: PreviewItem[], label: (piece: PreviewItem, at: number) => string): string =>
  pieces.map((piece, at) => `${at === 0 ? placeOf(piece) : rangeOf(piece)} ${label(piece, at)}`.trimEnd()).join('; ')

/** Of several names that are too long together, the first. */
function shortLabelOf(item: PreviewItem): string {
  const label = labelOf(item)
  const first = label.length > POINTER_LABEL_CHARACTERS ? /^\S+(?=, )/.exec(label)?.[0] : undefined
  return first ? `${first} and more` : cut(label, POINTER_LABEL_CHARACTERS)
}

/** A line for each file. A label is short, and is not repeated. */
export const pointerLines = (items: readonly PreviewItem[]): string[] =>
  entriesOf(items).map(({ pieces }) => {
    const labels = pieces.map((piece) => shortLabelOf(piece))
    return placesOf(pieces, (_, at) => (labels[at] === labels[at - 1] ? '' : (labels[at] ?? '')))
  })

/** The excerpts of a file's pieces, after its imports. One that starts inside a definition is led by its signature. */
export function numberedLines(pieces: readonly PreviewItem[]): NumberedLine[] {
  const lines: NumberedLine[] = []
  let last = 0
  const add = (number: number, text: string, mark?: '+'): void => {
    if (last > 0 && number > last + 2) lines.push([undefined, '...'])
    if (number > last) lines.push([number, text, mark])
    last = Math.max(last, number)
  }
  const shown = pieces.filter(({ excerpt, line_start }) => excerpt !== undefined && line_start !== null)
  for (const { line, text } of shown.flatMap(({ imports = [] }) => imports)) add(line, text)
  for (const piece of shown) {
    const { line_start, signature, excerpt = '', changed_lines = [], removed_lines = [], removed_count = 0 } = piece
    const removedAfter = groupBy(removed_lines, ({ after_line }) => after_line)
    const addRemoved = (line: number): void => {
      for (const { text } of removedAfter.get(line) ?? []) lines.push([undefined, text, '-'])
    }
    const first = line_start as number
    if (signature) add(signature.line, signature.text)
    if (removedAfter.has(first - 1) && last > 0 && first > last + 2) {
      lines.push([undefined, '...'])
      last = first - 1
    }
    addRemoved(first - 1)
    excerpt.split('\n').forEach((text, at) => {
      const isChanged = changed_lines.some(([from = 0, to = 0]) => from <= first + at && first + at <= to)
      add(first + at, text, isChanged ? '+' : undefined)
      addRemoved(first + at)
    })
    const unlisted = removed_count - removed_lines.length
    if (unlisted > 0) lines.push([undefined, `... and ${plural(unlisted, 'more removed line')}`])
  }
  return lines
}

/** A file's uses on one line. */
export function briefUses(uses: readonly ReportedUse[], most = uses.length): string {
  const lines = uses.slice(0, most).map(({ line }) => line)
  const more = uses.length > most ? ` and ${uses.length - most} more` : ''
  return `${uses[0]?.source_path}:${lines.sort((a, b) => a - b).join(', ')}${more}`
}

export const nameOf = ({ owner, name }: { owner?: string; name: string }): string => (owner ? `${owner}.${name}` : name)

export const usesByFile = <T extends { source_path: string }>(uses: readonly T[]): T[][] => [
  ...groupBy(uses, ({ source_path }) => source_path).values(),
]

/** The outline of a file as one paragraph, if it has one. */
export function outlineLines({ outline, outline_count = 0, source_path }: PreviewItem): string[] {
  const entries = (outline ?? []).map(({ name, line_start, line_end }) => `${name} ${line_start}-${line_end}`)
  const unlisted = outline_count - entries.length
  const rest = unlisted > 0 ? `, and ${unlisted} shorter ones (ctx map ${source_path})` : ''
  return outline ? [`Outline: ${entries.join(', ')}${rest}`] : []
}
