import { CtxError } from '../errors.js'
import { patternLine, ruleLine } from './guidance-lines.js'
import { placeOf } from './preview-text.js'
import { PromptPage } from './prompt-page.js'
import type { Pattern, Preview, PreviewItem, Rule } from './schemas/preview.js'

/** @internal Captured output is recognised by this line. */
export const PROMPT_TITLE = '# Context from ctx'

const OPENING = `${PROMPT_TITLE}

This context is advisory: the files, git and the issue tracker remain the sources of truth. \
Stale, uncertified or unsafe evidence is not current release evidence. Fenced text is quoted from the workspace.
`

/** @internal */
export const SMALLEST_PROMPT_BYTES = Buffer.byteLength(OPENING)

/** In the order in which they are printed. */
const SECTIONS = {
  rules: { heading: "## The project's rules", isFenced: true },
  patterns: { heading: '## Patterns from earlier sessions', isFenced: false },
  items: { heading: '## Worth reading, best first', isFenced: true },
  commands: { heading: '## Commands that check the work', isFenced: true },
  withheld: { heading: '## Evidence that was withheld', isFenced: true },
  cautions: { heading: '## Cautions', isFenced: true },
}

/** These get room before anything else. */
const LEADING_ITEMS = 3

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
  const items = bundle.selected_items.map((item, at) => itemLine(item, at + 1))
  page.add('cautions', reasons.length > 0 ? [`This bundle is degraded: ${reasons.join(', ')}.`] : [])
  page.add('items', items.slice(0, LEADING_ITEMS))
  page.add('rules', bundle.rules.map(ruleLine))
  page.add('commands', bundle.suggested_validation_commands)
  page.add('patterns', bundle.patterns.map(patternLine))
  page.add('items', items.slice(LEADING_ITEMS))
  page.add(
    'withheld',
    bundle.stale_evidence_suppressions.map(
      (item) => `- ${item.source_path} (${item.freshness_status}): ${item.detail}`,
    ),
  )
  page.add(
    'cautions',
    preview.diagnostics.map(({ message }) => `- ${message}`),
  )
  bundle.selected_items.forEach((item, at) => {
    if (item.excerpt !== undefined) page.quote(`## Excerpt of item ${at + 1}`, placeOf(item), item.excerpt)
  })
  return page.text()
}

/** @internal Rules and patterns without a bundle; '' when there are none, or none fit. */
export function renderGuidancePrompt(guidance: { rules: Rule[]; patterns: Pattern[] }, maxBytes: number): string {
  const page = new PromptPage(OPENING, SECTIONS, maxBytes)
  page.add('rules', guidance.rules.map(ruleLine))
  page.add('patterns', guidance.patterns.map(patternLine))
  return page.isEmpty ? '' : page.text()
}

function itemLine(item: PreviewItem, rank: number): string {
  const state = item.bead_actionability_status ?? item.freshness_status ?? item.sensitive_class
  return `${rank}. ${placeOf(item)} (${item.node_type}${state ? `, ${state}` : ''}) ${item.summary ?? item.title}: ${item.reason}`
}
