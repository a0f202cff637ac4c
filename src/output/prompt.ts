import { whileFitting } from '../base/lines.js'
import type { LooseEnd, Pattern, Preview, PreviewItem, Rule } from '../schemas/preview.js'
import { patternLine, ruleLines } from './guidance-text.js'
import { Page, PROMPT_TITLE, requireRoom } from './page.js'
import { isUrgent, looseEndBlocks, noteLine, SECTIONS, type SectionName } from './preview-sections.js'
import {
  type Entry,
  entriesOf,
  entryOf,
  hasSignal,
  isTask,
  keyOf,
  labelOf,
  MOST_POINTERS,
  numberedLines,
  outlineLines,
  placesOf,
  pointerLines,
} from './reading.js'

const OPENING = `${PROMPT_TITLE}

This is advisory. Fenced text is quoted from the workspace.
`

/** @internal */
export const SMALLEST_PROMPT_BYTES = Buffer.byteLength(OPENING)

const LAYOUT = { opening: OPENING, sections: SECTIONS, isPrompt: true }

/** This many of each get room before the bulk of the excerpts. */
const FIRST = { commands: 2, pointers: 2, cautions: 3, looseEnds: 4 }
/** The task's text and the best item are cut short where they would take more than this share of the free room. */
const LEADING_SHARE = 0.85
const IMPACT_SHARE = 0.2

/**
 * A preview as Markdown for a model. Its whole size is within `maxBytes`, which defaults to the preview's own cap:
 * what matters least is left out. A size too small for the opening throws a `CtxError`.
 */
export function renderPrompt(preview: Preview, options: { maxBytes?: number } = {}): string {
  const { bundle, degraded_reasons: reasons } = preview
  const maxBytes = options.maxBytes ?? bundle.budget.max_bytes
  requireRoom(OPENING, maxBytes)
  const page = new Page(LAYOUT, maxBytes)
  const order = entriesOf(bundle.selected_items).map(({ best }) => keyOf(best))
  let shown: PreviewItem[] = []
  /** An item joins its file's block, in place of an earlier form of itself, if the block still fits. */
  const show = (item: PreviewItem): boolean => {
    const all = [...shown.filter(({ node_id }) => node_id !== item.node_id), item]
    const key = keyOf(item)
    const fits = page.put('items', key, blockOf(entryOf(all.filter((each) => keyOf(each) === key))), order.indexOf(key))
    if (fits) shown = all
    return fits
  }
  const entries = (name: SectionName): Array<string | string[]> => SECTIONS[name].entries?.(preview, shown) ?? []
  const add = (name: SectionName, from = 0, to?: number): void => page.add(name, entries(name).slice(from, to))
  const tasks = bundle.selected_items.filter(isTask)
  const [best, ...others] = bundle.selected_items.filter((item) => !isTask(item))
  const { related_items: related, matches } = bundle

  const cautions = preview.diagnostics.flatMap((note) => (isUrgent(note) ? [] : noteLine(note)))
  // The degraded reasons get room first. They are taken out again if all their notes fit.
  const degraded = reasons.length > 0 && page.put('cautions', 0, [`This bundle is degraded: ${reasons.join(', ')}.`])
  add('looseEnds', 0, FIRST.looseEnds)
  add('urgent', 0, FIRST.cautions)
  page.add('why', whyLines(preview))
  const putTask = (task: PreviewItem, ...lines: string[]): boolean =>
    page.put('task', task, [headOf(entryOf([task])), ...lines])
  for (const task of tasks) putTask(task)
  if (best) show({ ...best, excerpt: undefined })
  add('rules')
  add('commands', 0, FIRST.commands)
  add('patterns')
  add('withheld')
  add('urgent', FIRST.cautions)
  add('looseEnds', FIRST.looseEnds)
  // Each change is named at once, so that one whose lines then find no room is not lost in silence.
  for (const item of others.filter((each) => each.excerpt !== undefined && hasSignal(each, 'changed_file')))
    show({ ...item, excerpt: undefined, title: `${item.title} (left out for room)` })
  page.add('cautions', cautions.slice(0, FIRST.cautions))
  add('undefined')
  add('matches', 0, matches?.patterns.length)
  add('confidence')
  const impactFloor = page.freeBytes - IMPACT_SHARE * maxBytes
  for (const lines of entries('impact'))
    if (page.freeBytes - [lines].flat().join('\n').length >= impactFloor) page.add('impact', [lines])
  for (const task of tasks) {
    const putText = (text: string): boolean => putTask(task, ...text.split('\n'), '')
    if (task.excerpt && !putText(task.excerpt)) putText(`${startOf(task.excerpt, LEADING_SHARE * page.freeBytes)}\n...`)
  }
  if (best?.excerpt !== undefined && !show(best)) show(cutShort(best, LEADING_SHARE * page.freeBytes))
  page.put('pointers', 0, pointerLines(related.slice(0, FIRST.pointers)))
  const unfitted = others.filter((item) => !show(item) && !shown.some(({ node_id }) => node_id === item.node_id))
  if (!page.put('pointers', 0, pointerLines([...unfitted, ...related.slice(0, MOST_POINTERS)])))
    page.put('pointers', 0, pointerLines(unfitted))
  page.add('cautions', cautions.slice(FIRST.cautions))
  add('matches', matches?.patterns.length)
  add('callers')
  add('commands', FIRST.commands)
  if (degraded && !page.isShortened) page.put('cautions', 0, [])
  return page.text()
}

/** @internal Rules and patterns without a bundle; '' when there are none, or none fit. */
export function renderGuidancePrompt(guidance: { rules: Rule[]; patterns: Pattern[] }, maxBytes: number): string {
  const page = new Page(LAYOUT, maxBytes)
  page.add('rules', ruleLines(guidance.rules))
  page.add('patterns', guidance.patterns.map(patternLine))
  return page.isEmpty ? '' : page.text()
}

/** @internal */
export const LOOSE_ENDS_TITLE = `${PROMPT_TITLE}: before you stop`

/** @internal Loose ends without a bundle; '' when there are none. */
export function renderLooseEndsPrompt(looseEnds: readonly LooseEnd[], maxBytes: number): string {
  const advice =
    'Look at each place, and edit it if the uncommitted change needs that. If none does, just stop: you will not be told again.'
  const opening = `${LOOSE_ENDS_TITLE}\n\n${advice} Fenced text is quoted from the workspace.\n`
  const page = new Page({ ...LAYOUT, opening }, maxBytes)
  page.add('looseEnds', looseEndBlocks(looseEnds))
  return page.isEmpty ? '' : page.text()
}

/** A file's heading and its numbered lines. */
function blockOf(entry: Entry): string[] {
  const lines = numberedLines(entry.pieces).map(([number, text, mark = '']) =>
    number || mark ? `${number ?? ''}${mark}${text && `\t${text}`}` : text,
  )
  return [headOf(entry), ...outlineLines(entry.best), ...lines, ...(lines.length > 0 ? [''] : [])]
}

/** Lines that are shown need no title. */
function headOf({ best, pieces }: Entry): string {
  const isShown = (piece: PreviewItem): boolean => piece.excerpt !== undefined && piece.line_start !== null
  return `${placesOf(pieces, (piece) => (isShown(piece) ? '' : labelOf(piece)))} - ${best.reason}`
}

function whyLines({ why }: Preview): string[] {
  if (!why) return []
  const standing = `${why.source_path} is ${why.selected ? 'in' : 'not in'} the bundle: ${why.reason}.`
  return [standing, ...why.reasons.slice(0, 6).map(({ points, via }) => `${points.toFixed(2).padStart(7)} ${via}`)]
}

function cutShort(item: PreviewItem, maxBytes: number): PreviewItem {
  const excerpt = startOf(item.excerpt ?? '', maxBytes, String(item.line_end).length + 2)
  if (excerpt === '') return { ...item, excerpt: undefined }
  const line_end = (item.line_start ?? 0) + excerpt.split('\n').length - 1
  return { ...item, excerpt, line_end, imports: [], removed_lines: [], reason: `${item.reason}; cut short` }
}

/** The first whole lines that fit, when each takes `margin` bytes more than its text. */
const startOf = (text: string, maxBytes: number, margin?: number): string =>
  text.split('\n').filter(whileFitting(maxBytes, margin)).join('\n')
