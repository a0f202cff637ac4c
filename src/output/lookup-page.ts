import { groupBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import { PROMPT_TITLE } from './prompt.js'
import { harmless, PromptPage } from './prompt-page.js'

/** An `addition` is a prompt that follows another, and so needs no title. */
export type LookUpFormat = 'text' | 'prompt' | 'addition'

/** A page of `ctx symbol` or `ctx map`. Text and prompt say the same, and a prompt fences what it quotes. */
export function lookUpPage<Name extends string>(
  verdict: string,
  titles: Record<Name, string>,
  format: LookUpFormat,
  maxBytes: number,
): PromptPage<Name> {
  const isFenced = format !== 'text'
  const title = format === 'prompt' ? `${PROMPT_TITLE}\n\nFenced text is quoted from the workspace.\n` : ''
  const opening = isFenced ? title : `${harmless(verdict)}\n`
  const least = Buffer.byteLength(opening)
  if (maxBytes < least)
    throw new CtxError(
      'bad_cap',
      `Not even the first line fits in ${maxBytes} bytes. Give --max-bytes ${least} or more.`,
    )
  const sections = Object.entries<string>({ verdict: 'Answer', ...titles }).map(([name, title]) => [
    name,
    { heading: isFenced ? `## ${title}` : title, isFenced },
  ])
  const page = new PromptPage<Name | 'verdict'>(opening, Object.fromEntries(sections), maxBytes)
  if (isFenced) page.add('verdict', [verdict])
  return page as PromptPage<Name>
}

const NOTES_PER_REASON = 6

/** What is wrong and what to do, a line each. A file with many bad lines does not crowd out the answer. */
export const noteLines = (diagnostics: readonly Diagnostic[]): string[] =>
  [...groupBy(diagnostics, ({ reason }) => reason)].flatMap(([reason, alike]) => [
    ...alike
      .slice(0, NOTES_PER_REASON)
      .map(({ message, action }, at) => `${reason}: ${message}${action === alike[at - 1]?.action ? '' : ` ${action}`}`),
    ...(alike.length > NOTES_PER_REASON ? [`${reason}: and ${alike.length - NOTES_PER_REASON} more.`] : []),
  ])
