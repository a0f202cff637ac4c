import { sum } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { whileFitting } from '../base/lines.js'
import type { Pattern, Preview, PreviewItem, Rule } from '../schemas/preview.js'
import { patternLine, ruleLine } from './guidance-lines.js'
import { impactBlocks, isUrgent } from './impact-lines.js'
import { PromptPage } from './prompt-page.js'
import { type Entry, entriesOf, entryOf, isTask, keyOf, labelOf, numberedLines, placeOf, rangeOf } from './reading.js'

/** @internal Captured output is recognised by this line. */
export const PROMPT_TITLE = '# Context from ctx'

const OPENING = `${PROMPT_TITLE}

This context is advisory: the files and the tracker are the sources of truth. \
Stale, uncertified or unsafe evidence is not current release evidence. Fenced text is quoted from the workspace.
`

/** @internal */
export const SMALLEST_PROMPT_BYTES = Buffer.byteLength(OPENING)

/** In the order in which they are printed. */
const SECTIONS = {
  urgent: { heading: '## First', isFenced: true },
  task: { heading: '## The task', isFenced: true },
  rules: { heading: "## The project's rules", isFenced: true },
  patterns: { heading: '## Patterns from earlier sessions', isFenced: false },
  items: { heading: '## Read', isFenced: true },
  impact: { heading: '## What the change affects', isFenced: true },
  pointers: { heading: '## Next likeliest', isFenced: true },
  commands: { heading: '## Check with', isFenced: true },
  withheld: { heading: '## Evidence that was withheld', isFenced: true },
  cautions: { heading: '## Cautions', isFenced: true },
  why: { heading: '## Why', isFenced: true },
}

type Page = PromptPage<keyof typeof SECTIONS>

/** This many of each get room before the bulk of the excerpts. */
const FIRST = { commands: 2, pointers: 2, cautions: 3 }
/** Further pointers are given only while all that is not quoted stays within this share of a prompt with excerpts. */
const BOOKKEEPING_SHARE = 0.1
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
  const task = bundle.selected_items.find(isTask)
  const [best, ...others] = bundle.selected_items.filter((item) => item !== task)
  const commands = bundle.suggested_validation_commands
  const cautions = preview.diagnostics.flatMap((note) => (isUrgent(note) ? [] : `- ${note.message}`))
  // A preview that was saved by an earlier release has no pointers.
  const related = bundle.related_items ?? []

  const urgent = preview.diagnostics.filter(isUrgent).map(({ reason, message }) => `${reason}: ${message}`)
  page.add('urgent', urgent.slice(0, FIRST.cautions))
  page.add('why', whyLines(preview))
  page.add('cautions', reasons.length > 0 ? [`This bundle is degraded: ${reasons.join(', ')}.`] : [])
  if (task) page.put('task', task, [headOf(entryOf([task]))])
  if (best) reading.add({ ...best, excerpt: undefined })
  page.add('rules', bundle.rules.map(ruleLine))
  page.add('commands', commands.slice(0, FIRST.commands))
  page.add('patterns', bundle.patterns.map(patternLine))
  page.add(
    'withheld',
    bundle.stale_evidence_suppressions.map(
      (item) => `- ${item.source_path} (${item.freshness_status}): ${item.detail}`,
    ),
  )
  page.add('cautions', cautions.slice(0, FIRST.cautions))
  const impactEnd = page.usedBytes + IMPACT_SHARE * maxBytes
  for (const lines of impactBlocks(preview))
    if (page.usedBytes + lines.join('\n').length <= impactEnd) page.put('impact', lines, lines)
  if (task?.excerpt) {
    const head = headOf(entryOf([task]))
    const putText = (text: string): boolean => page.put('task', task, [head, '', ...text.split('\n')])
    if (!putText(task.excerpt)) putText(`${startOf(task.excerpt, LEADING_SHARE * page.freeBytes)}\n...`)
  }
  const isQuoting = best?.excerpt !== undefined
  if (isQuoting && !reading.add(best)) reading.add(cutShort(best, LEADING_SHARE * page.freeBytes))
  if (isQuoting) page.add('pointers', related.slice(0, FIRST.pointers).map(pointerLine))
  const unfitted = others.filter((item) => !reading.add(item))
  for (const item of unfitted) page.put('pointers', item, [pointerLine(item)], -1)
  page.add('cautions', cautions.slice(FIRST.cautions))
  const addIfLean = (name: 'commands' | 'pointers', line: string): void => {
    const size = page.usedBytes + line.length
    if (!isQuoting || size - reading.quotedBytes <= BOOKKEEPING_SHARE * size) page.add(name, [line])
  }
  for (const item of related.slice(isQuoting ? FIRST.pointers : 0)) addIfLean('pointers', pointerLine(item))
  for (const command of commands.slice(FIRST.commands)) addIfLean('commands', command)
  return page.text()
}

/** @internal Rules and patterns without a bundle; '' when there are none, or none fit. */
export function renderGuidancePrompt(guidance: { rules: Rule[]; patterns: Pattern[] }, maxBytes: number): string {
  const page = new PromptPage(OPENING, SECTIONS, maxBytes)
  page.add('rules', guidance.rules.map(ruleLine))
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

  get quotedBytes(): number {
    return sum(this.#shown.values(), (items) => Buffer.byteLength(quoted(entryOf(items)).join('\n')))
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
  numberedLines(pieces).map(([number, text, isChanged]) =>
    number ? `${number}${isChanged ? '*' : ''}${text && `\t${text}`}` : text,
  )

/** Lines that are shown need no title. */
function headOf({ best, pieces }: Entry): string {
  const parts = pieces.map((piece, at) => {
    const isShown = piece.excerpt !== undefined && piece.line_start !== null
    return `${at === 0 ? placeOf(piece) : rangeOf(piece)} ${isShown ? '' : labelOf(piece)}`.trimEnd()
  })
  const isMarked = pieces.some(({ excerpt, changed_lines }) => excerpt !== undefined && changed_lines)
  return `${parts.join('; ')} - ${best.reason}${isMarked ? ' (marked *)' : ''}`
}

function whyLines({ why }: Preview): string[] {
  if (!why) return []
  const standing = `${why.source_path} is ${why.selected ? 'in' : 'not in'} the bundle: ${why.reason}.`
  return [standing, ...why.reasons.slice(0, 6).map(({ points, via }) => `${points.toFixed(2).padStart(7)} ${via}`)]
}

const pointerLine = (item: PreviewItem): string => `${placeOf(item)} ${labelOf(item)}`.trimEnd()

function cutShort(item: PreviewItem, maxBytes: number): PreviewItem {
  const excerpt = startOf(item.excerpt ?? '', maxBytes, String(item.line_end).length + 2)
  if (excerpt === '') return { ...item, excerpt: undefined }
  return { ...item, excerpt, reason: `${item.reason}; cut short` }
}

/** The first whole lines that fit, when each takes `margin` bytes more than its text. */
const startOf = (text: string, maxBytes: number, margin?: number): string =>
  text.split('\n').filter(whileFitting(maxBytes, margin)).join('\n')
