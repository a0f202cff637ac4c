// What a preview says beside its items. The text and the prompt both lay out these sections.

import { groupBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { firstFew, plural } from '../base/phrases.js'
import { roleOf } from '../languages/roles.js'
import type { LooseEnd, MatchedFile, Preview, PreviewItem } from '../schemas/preview.js'
import { patternLine, ruleLines } from './guidance-text.js'
import { briefUses, hasSignal, MOST_POINTERS, nameOf, pointerLines, usesByFile } from './reading.js'

interface Section {
  title: string
  /** A longer title, for a model. */
  promptTitle?: string
  /** It quotes nothing from the workspace, so a prompt need not fence it. */
  isOwnText?: true
  /** Lines, or groups of lines that stay together. `shown` are the items that the page quotes. */
  entries?(preview: Preview, shown: readonly PreviewItem[]): Array<string | string[]>
}

/** In a prompt's order. Each renderer fills those without `entries` in its own way. */
const TABLE = {
  looseEnds: {
    title: 'Loose ends',
    promptTitle: 'Loose ends: what the change has probably forgotten',
    entries: ({ bundle }) => looseEndBlocks(bundle.loose_ends ?? [], bundle.loose_end_count),
  },
  confidence: { title: '', entries: confidenceLines },
  urgent: { title: 'First', entries: urgentLines },
  task: { title: 'The task' },
  rules: { title: 'Rules', promptTitle: "The project's rules", entries: ({ bundle }) => ruleLines(bundle.rules) },
  patterns: {
    title: 'Patterns from earlier sessions',
    isOwnText: true,
    entries: ({ bundle }) => bundle.patterns.map(patternLine),
  },
  undefined: { title: 'Not defined in the workspace', entries: undefinedLines },
  items: { title: 'Read' },
  impact: { title: 'Affected', promptTitle: 'What the change affects', entries: impactBlocks },
  matches: {
    title: 'Matches',
    promptTitle: 'Matches (lines that are quoted above are only counted)',
    entries: matchBlocks,
  },
  callers: { title: 'Callers', entries: callerBlocks },
  pointers: {
    title: 'Next likeliest',
    entries: ({ bundle }) => pointerLines(bundle.related_items.slice(0, MOST_POINTERS)),
  },
  commands: { title: 'Check with', entries: ({ bundle }) => bundle.suggested_validation_commands },
  withheld: {
    title: 'Evidence withheld',
    promptTitle: 'Withheld: stale, uncertified or unsafe evidence is not current release evidence',
    entries: ({ bundle }) =>
      bundle.stale_evidence_suppressions.map((item) => [
        item.source_path,
        `  ${item.freshness_status}: ${item.detail}`,
      ]),
  },
  cautions: { title: 'Cautions' },
  why: { title: 'Why' },
} satisfies Record<string, Section>

export type SectionName = keyof typeof TABLE
export const SECTIONS: Record<SectionName, Section> = TABLE

/** How sure the ranking is. It goes unsaid where a note says that it is unsure, or where the files were given. */
function confidenceLines({ bundle, degraded_reasons: reasons }: Preview): string[] {
  const isGiven = bundle.selected_items.some((item) => hasSignal(item, 'changed_file'))
  if (bundle.best_chance === null || isGiven || reasons.includes('context_low_confidence')) return []
  const percent = Math.min(95, Math.max(5, 5 * Math.round(20 * bundle.best_chance)))
  const items = [...bundle.selected_items, ...bundle.related_items].filter(
    ({ chance, summary }) => chance === bundle.best_chance && !summary,
  )
  const best = items.find(({ source_path }) => roleOf(source_path) === 'source') ?? items[0]
  return best ? [`Likeliest to need an edit: ${best.source_path} (about ${percent}%)`] : []
}

/** The notes that change the reader's plan, and so stand before the bundle. A cause comes before its effects. */
const URGENT = [
  'workspace_empty',
  'live_beads_unavailable',
  'bead_not_found',
  'bead_not_actionable',
  'bead_may_be_done',
  'removed_name_still_used',
  'answer_incomplete',
  'changes_not_shown',
  'better_question',
  'context_low_confidence',
]

export const isUrgent = ({ reason }: Diagnostic): boolean => URGENT.includes(reason)

/** An unknown bead leaves nothing to match, and notes on that would only bury the cause. */
export const isEffect = ({ reason }: Diagnostic, all: readonly Diagnostic[]): boolean =>
  /^context_(?:low_confidence|bundle_empty)$/.test(reason) && all.some((note) => note.reason === 'bead_not_found')

/** A note on a removed name would only repeat the loose end at its place. */
function urgentLines({ diagnostics, bundle }: Preview): string[] {
  const isRepeat = ({ reason, source_path, line }: Diagnostic): boolean =>
    reason === 'removed_name_still_used' &&
    (bundle.loose_ends ?? []).some((end) => end.source_path === source_path && end.line === line)

  return diagnostics
    .filter((note) => isUrgent(note) && !isRepeat(note) && !isEffect(note, diagnostics))
    .sort((a, b) => URGENT.indexOf(a.reason) - URGENT.indexOf(b.reason))
    .map(noteLine)
}

/** Each fact once, with its places below it. */
export function looseEndBlocks(listed: readonly LooseEnd[], count = listed.length): string[][] {
  const placesOf = (ends: LooseEnd[]): string[] =>
    usesByFile(ends).map((own) => `  ${own[0]?.source_path}:${own.map(({ line }) => line).join(', ')}`)
  const facts = groupBy(listed, ({ kind, message }) => `${kind}: ${message}`)
  const blocks = Array.from(facts, ([fact, ends]) => [fact, ...placesOf(ends)])
  return count > listed.length ? [...blocks, [`Not listed: ${plural(count - listed.length, 'more place')}.`]] : blocks
}

/** These notes are printed without their action, which would only repeat the message. */
const PLAIN = [
  'better_question',
  'selected_code_without_test_link',
  'context_bundle_partial_coverage',
  'bead_may_be_done',
]

export const noteLine = ({ reason, message, action }: Diagnostic): string =>
  `${reason}: ${message}${PLAIN.includes(reason) ? '' : ` ${action}`}`

const FILES_SHOWN = { removed: 12, signature: 5, body: 2 }
const LISTED_LINES = 12
const MAX_BODIES = 4
const MAX_ENTRIES = 12

/** For each change that has uses, a line that names it and one for each of the first files that use it. */
function impactBlocks({ bundle }: Preview): string[][] {
  const used = (bundle.impact ?? []).filter(({ uses }) => uses.length > 0)
  const bodies = used.filter(({ change }) => change === 'body').slice(0, MAX_BODIES)
  return [...used.filter(({ change }) => change !== 'body'), ...bodies].slice(0, MAX_ENTRIES).map((entry) => {
    const { change, source_path, use_count, text_count = 0 } = entry
    const files = usesByFile(entry.uses).slice(0, FILES_SHOWN[change])
    const rest = use_count - files.flat().length
    const what = change === 'removed' ? 'removed from' : `${change} changed in`
    const mentions = text_count > 0 ? ` and ${plural(text_count, 'mention')} in text` : ''
    const head = `${nameOf(entry)}: ${what} ${source_path}, ${plural(use_count - text_count, 'use')}${mentions}`
    const places = files.map((uses) => {
      const doubt = uses.every(({ kind }) => kind === 'text') ? ' (text)' : ' (possibly)'
      const relation = uses[0]?.kind === 'implementation' ? ' (related by an interface or a base type)' : ''
      return `  ${briefUses(uses, LISTED_LINES)}${uses.some(({ certain }) => certain) ? '' : doubt}${relation}`
    })
    return [head, ...places, ...(rest > 0 ? [`  and ${rest} more`] : [])]
  })
}

const NAMED_COUNTS = 5

/** A line with the counts of each pattern, and then the matching lines. */
function matchBlocks({ bundle: { matches } }: Preview, shown: readonly PreviewItem[]): Array<string | string[]> {
  if (!matches) return []
  const counts = matches.patterns.map(({ pattern, line_count, file_count, closest_names = [], sibling_of }) => {
    const count = line_count > 0 ? `${plural(line_count, 'line')} in ${plural(file_count, 'file')}` : 'no match'
    const aside = sibling_of ? ` (a sibling of ${sibling_of})` : ''
    return `${pattern}${aside}: ${count}${closest_names.length > 0 ? `; closest: ${closest_names.join(', ')}` : ''}`
  })
  return [...counts, ...fileBlocks(matches.files, shown)]
}

/** A block for each file with lines that `shown` does not quote, and then one that counts the lines not listed. */
function fileBlocks(files: readonly MatchedFile[], shown: readonly PreviewItem[]): string[][] {
  const blocks = files.flatMap(({ source_path, lines }) => {
    const quoted = shown.filter((item) => item.source_path === source_path && item.excerpt !== undefined)
    const isQuoted = (line: number): boolean =>
      quoted.some(
        ({ line_start, line_end, imports = [], signature }) =>
          ((line_start ?? 0) <= line && line <= (line_end ?? 0)) ||
          [...imports, signature].some((at) => at?.line === line),
      )
    const rest = lines.filter(({ line }) => !isQuoted(line))
    const rows = rest.map(({ line, within, text }, at) => {
      const holder = within === null || within === rest[at - 1]?.within ? '' : ` [${within}]`
      return `${line}${holder}${text === undefined ? '' : ` ${text}`}`
    })
    if (rows.length === 0) return []
    const isOneLine = rows.length === 1 || rest[0]?.text === undefined
    return [isOneLine ? [`${source_path}:${rows.join(', ')}`] : [source_path, ...rows.map((row) => `  ${row}`)]]
  })
  const counts = files.flatMap(({ source_path, line_count, lines }) =>
    line_count > lines.length ? `${source_path} (${line_count - lines.length})` : [],
  )
  return counts.length > 0 ? [...blocks, [`Not listed: ${firstFew(counts, NAMED_COUNTS, 'file')}`]] : blocks
}

function callerBlocks({ bundle: { callers } }: Preview, shown: readonly PreviewItem[]): string[][] {
  const lines = fileBlocks(callers?.files ?? [], shown).flat()
  if (!callers || lines.length === 0) return []
  return [[`${callers.name}: ${plural(callers.line_count, 'use')} outside tests`, ...lines]]
}

function undefinedLines({ bundle }: Preview): string[] {
  return bundle.undefined_names.map(({ name, source_path, line, owner, closest_names = [] }) => {
    const facts = [
      line === null || source_path?.endsWith('.jsonl') ? [] : `used at ${source_path}:${line}`,
      owner ? `not in ${owner.name}${owner.line === null ? '' : ` (${owner.source_path}:${owner.line})`}` : [],
      closest_names.length > 0 ? `closest: ${closest_names.join(', ')}` : [],
    ].flat()
    return facts.length > 0 ? `${name} - ${facts.join('; ')}` : name
  })
}
