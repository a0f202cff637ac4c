import type { Diagnostic } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import { whileFitting } from '../base/lines.js'
import type { Pattern, Preview, PreviewItem, Rule } from '../schemas/preview.js'
import { patternLine, ruleLines } from './guidance-lines.js'
import { impactBlocks } from './impact-lines.js'
import { callerLines, fileBlocks, patternLines, undefinedLines } from './match-lines.js'
import { isUrgent, noteLine } from './notes.js'
import { PromptPage } from './prompt-page.js'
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
  placeOf,
  pointerLines,
  rangeOf,
  surenessOf,
} from './reading.js'

/** @internal Captured output is recognised by this line. */
export const PROMPT_TITLE = '# Context from ctx'

const OPENING = `${PROMPT_TITLE}

This is advisory. Fenced text is quoted from the workspace.
`

/** @internal */
export const SMALLEST_PROMPT_BYTES = Buffer.byteLength(OPENING)

/** In the order in which they are printed. */
const SECTIONS = {
  sureness: { heading: '', isFenced: false },
  urgent: { heading: '## First', isFenced: true },
  task: { heading: '## The task', isFenced: true },
  rules: { heading: "## The project's rules", isFenced: true },
  patterns: { heading: '## Patterns from earlier sessions', isFenced: false },
  undefined: { heading: '## Not defined in the workspace', isFenced: true },
  items: { heading: '## Read', isFenced: true },
  impact: { heading: '## What the change affects', isFenced: true },
  matches: { heading: '## Matches: counts, and the lines not quoted above', isFenced: true },
  callers: { heading: '## Callers', isFenced: true },
  pointers: { heading: '## Next likeliest', isFenced: true },
  commands: { heading: '## Check with', isFenced: true },
  withheld: {
    heading: '## Withheld: stale, uncertified or unsafe evidence is not current release evidence',
    isFenced: true,
  },
  cautions: { heading: '## Cautions', isFenced: true },
  why: { heading: '## Why', isFenced: true },
}

type Page = PromptPage<keyof typeof SECTIONS>

/** This many of each get room before the bulk of the excerpts. */
const FIRST = { commands: 2, pointers: 2, cautions: 3 }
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
  if (!(maxBytes >= SMALLEST_PROMPT_BYTES)) {
    const fix = `Give --max-bytes ${SMALLEST_PROMPT_BYTES} or more.`
    throw new CtxError('bad_cap', `A prompt cannot hold even its opening in ${maxBytes} bytes. ${fix}`)
  }
  const page = new PromptPage(OPENING, SECTIONS, maxBytes)
  const reading = new Reading(page, bundle.selected_items)
  const tasks = bundle.selected_items.filter(isTask)
  const [best, ...others] = bundle.selected_items.filter((item) => !isTask(item))
  // A stored preview may lack the keys that later releases added.
  const { suggested_validation_commands: commands, related_items: related = [], undefined_names: absent = [] } = bundle
  // The task's own heading says how its bead stands.
  const isSaid = (note: Diagnostic): boolean =>
    isUrgent(note) || (note.reason === 'bead_not_actionable' && tasks.length > 0)
  const cautions = preview.diagnostics.flatMap((note) => (isSaid(note) ? [] : noteLine(note)))
  const urgent = preview.diagnostics.filter(isUrgent).map(noteLine)

  // The reasons alone hold their place, until there is room for what they say.
  const degraded = reasons.length > 0 && page.put('cautions', 0, [`This bundle is degraded: ${reasons.join(', ')}.`])
  page.add('urgent', urgent.slice(0, FIRST.cautions))
  page.add('why', whyLines(preview))
  for (const task of tasks) page.put('task', task, [headOf(entryOf([task]))])
  if (best) reading.add({ ...best, excerpt: undefined })
  page.add('rules', ruleLines(bundle.rules))
  page.add('commands', commands.slice(0, FIRST.commands))
  page.add('patterns', bundle.patterns.map(patternLine))
  page.add(
    'withheld',
    bundle.stale_evidence_suppressions.map(
      (item) => `- ${item.source_path} (${item.freshness_status}): ${item.detail}`,
    ),
  )
  page.add('urgent', urgent.slice(FIRST.cautions))
  // Each change is named at once, so that one whose lines then find no room is not lost in silence.
  for (const item of others.filter((each) => each.excerpt !== undefined && hasSignal(each, 'changed_file')))
    reading.add({ ...item, excerpt: undefined, title: `${item.title} (left out for room)` })
  page.add('cautions', cautions.slice(0, FIRST.cautions))
  page.add('undefined', undefinedLines(absent))
  page.add('matches', bundle.matches ? patternLines(bundle.matches) : [])
  if (!reasons.includes('context_low_confidence') && surenessOf(bundle)) page.add('sureness', [surenessOf(bundle)])
  const impactEnd = page.usedBytes + IMPACT_SHARE * maxBytes
  for (const lines of impactBlocks(preview))
    if (page.usedBytes + lines.join('\n').length <= impactEnd) page.put('impact', lines, lines)
  for (const task of tasks) {
    const putText = (text: string): boolean =>
      page.put('task', task, [headOf(entryOf([task])), ...text.split('\n'), ''])
    if (task.excerpt && !putText(task.excerpt)) putText(`${startOf(task.excerpt, LEADING_SHARE * page.freeBytes)}\n...`)
  }
  if (best?.excerpt !== undefined && !reading.add(best)) reading.add(cutShort(best, LEADING_SHARE * page.freeBytes))
  page.put('pointers', 0, pointerLines(related.slice(0, FIRST.pointers)))
  const unfitted = others.filter((item) => !reading.add(item) && !reading.has(item))
  if (!page.put('pointers', 0, pointerLines([...unfitted, ...related.slice(0, MOST_POINTERS)])))
    page.put('pointers', 0, pointerLines(unfitted))
  page.add('cautions', cautions.slice(FIRST.cautions))
  for (const lines of fileBlocks(bundle.matches?.files ?? [], reading.shown)) page.put('matches', lines, lines)
  const callers = callerLines(bundle.callers, reading.shown)
  page.put('callers', callers, callers)
  page.add('commands', commands.slice(FIRST.commands))
  if (degraded && !page.isShortened) page.put('cautions', 0, [])
  return page.text()
}

/** @internal Rules and patterns without a bundle; '' when there are none, or none fit. */
export function renderGuidancePrompt(guidance: { rules: Rule[]; patterns: Pattern[] }, maxBytes: number): string {
  const page = new PromptPage(OPENING, SECTIONS, maxBytes)
  page.add('rules', ruleLines(guidance.rules))
  page.add('patterns', guidance.patterns.map(patternLine))
  return page.isEmpty ? '' : page.text()
}

/** The files of a prompt. Items come best first, and each joins its file's block if that still fits. */
class Reading {
  readonly #shown = new Map<string, PreviewItem[]>()
  readonly #places: Map<string, number>

  constructor(
    private readonly page: Page,
    items: readonly PreviewItem[],
  ) {
    this.#places = new Map(entriesOf(items).map(({ best }, place) => [keyOf(best), place]))
  }

  get shown(): PreviewItem[] {
    return [...this.#shown.values()].flat()
  }

  has({ node_id }: PreviewItem): boolean {
    return this.shown.some((item) => item.node_id === node_id)
  }

  /** An item takes the place of an earlier form of itself. */
  add(item: PreviewItem): boolean {
    const key = keyOf(item)
    const items = [...(this.#shown.get(key) ?? []).filter(({ node_id }) => node_id !== item.node_id), item]
    const entry = entryOf(items)
    const lines = quoted(entry)
    const block = [headOf(entry), ...lines, ...(lines.length > 0 ? [''] : [])]
    const fits = this.page.put('items', key, block, this.#places.get(key))
    if (fits) this.#shown.set(key, items)
    return fits
  }
}

const quoted = ({ pieces }: Entry): string[] =>
  numberedLines(pieces).map(([number, text, mark = '']) =>
    number || mark ? `${number ?? ''}${mark}${text && `\t${text}`}` : text,
  )

/** Lines that are shown need no title. */
function headOf({ best, pieces }: Entry): string {
  const parts = pieces.map((piece, at) => {
    const isShown = piece.excerpt !== undefined && piece.line_start !== null
    return `${at === 0 ? placeOf(piece) : rangeOf(piece)} ${isShown ? '' : labelOf(piece)}`.trimEnd()
  })
  return `${parts.join('; ')} - ${best.reason}`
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
