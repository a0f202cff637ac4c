import { groupBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import { printable } from './terminal.js'

/** @internal Captured output is recognised by this line. */
export const PROMPT_TITLE = '# Context from ctx'

/** A prompt has Markdown headings, and fences every section but those that ctx wrote itself. */
interface Layout<Name extends string> {
  opening: string
  sections: Record<Name, { title: string; promptTitle?: string; isOwnText?: boolean }>
  isPrompt: boolean
}

/** Lines that are in or out together. */
interface Block {
  text: string
  place: number
}

const SHORTENED = '\nSome of the context was left out to fit the size limit.\n'

/** The tags that agents wrap injected text in. Other markup, such as `</div>`, stays as it is. */
const AGENT_TAG =
  /<(?=\/\s{0,9}(?:system|user|assistant|human|developer|function_|tool[_-]|hook|context|instructions|ctx|document)[\w-]{0,40}\s{0,9}>|\|\w{1,40}\|>)/gi

const harmless = (line: string): string => line.split('\t').map(printable).join('\t').replace(AGENT_TAG, '<\\')

/** A page that never grows past its size, and in which quoted text stays inside its fence. */
export class Page<Name extends string> {
  readonly #held = new Map<Name, { blocks: Map<unknown, Block>; fence: string }>()
  readonly #hasRoomForNote: boolean
  freeBytes: number
  isShortened = false

  constructor(
    private readonly layout: Layout<Name>,
    maxBytes: number,
  ) {
    const room = maxBytes - Buffer.byteLength(layout.opening)
    this.#hasRoomForNote = room >= SHORTENED.length
    this.freeBytes = this.#hasRoomForNote ? room - SHORTENED.length : 0
  }

  get isEmpty(): boolean {
    return this.#held.size === 0
  }

  /** Adds each line, or group of lines, that fits. Earlier calls get the room first, whatever the order of the sections. */
  add(name: Name, entries: ReadonlyArray<string | string[]>): void {
    for (const entry of entries) this.put(name, Symbol(), [entry].flat())
  }

  /** Adds lines as one, in place of those with the same key, if they fit. A lower `place` is printed first. */
  put(name: Name, key: unknown, lines: readonly string[], place = 0): boolean {
    const held = this.#held.get(name)
    if (lines.length === 0 && !held) return true
    const text = lines.map((line) => `${harmless(line)}\n`).join('')
    const fence = this.layout.isPrompt && !this.layout.sections[name].isOwnText ? fenceFor(text, held?.fence) : ''
    const frame = this.#framed(name, fence).length - (held ? this.#framed(name, held.fence).length : 0)
    const growth = Buffer.byteLength(text) - Buffer.byteLength(held?.blocks.get(key)?.text ?? '')
    if (frame + growth > this.freeBytes) {
      this.isShortened = true
      return false
    }
    this.freeBytes -= frame + growth
    this.#held.set(name, { blocks: (held?.blocks ?? new Map()).set(key, { text, place }), fence })
    return true
  }

  text(): string {
    const sections = (Object.keys(this.layout.sections) as Name[]).flatMap((name) => {
      const held = this.#held.get(name)
      const blocks = [...(held?.blocks.values() ?? [])].sort((a, b) => a.place - b.place)
      const body = blocks.reduce((all, { text }) => all + text, '').replace(/\n\n$/, '\n')
      return held && body !== '' ? this.#framed(name, held.fence, body) : []
    })
    const note = this.isShortened && this.#hasRoomForNote ? SHORTENED : ''
    return [this.layout.opening, ...sections, note].join('')
  }

  #framed(name: Name, fence: string, body = ''): string {
    const { title, promptTitle = title } = this.layout.sections[name]
    const heading = title && (this.layout.isPrompt ? `\n## ${promptTitle}\n` : `\n${title}\n`)
    return heading + (fence === '' ? body : `${fence}\n${body}${fence}\n`)
  }
}

/** Longer than any run of backticks in the text, so that nothing in it can close the fence. */
function fenceFor(text: string, shortest = '```'): string {
  let length = shortest.length
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1)
  return '`'.repeat(length)
}

export function requireRoom(opening: string, maxBytes: number): void {
  const least = Buffer.byteLength(opening)
  if (maxBytes >= least) return
  throw new CtxError('bad_cap', `Not even the opening fits in ${maxBytes} bytes. Give --max-bytes ${least} or more.`)
}

/** An `addition` is a prompt that follows another, and so needs no title. */
export type LookUpFormat = 'text' | 'prompt' | 'addition'

/** A page of `ctx symbol` or `ctx map`. Text and prompt say the same, and a prompt fences what it quotes. */
export function lookUpPage<Name extends string>(
  verdict: string,
  titles: Record<Name, string>,
  format: LookUpFormat,
  maxBytes: number,
): Page<Name> {
  const isPrompt = format !== 'text'
  const title = format === 'prompt' ? `${PROMPT_TITLE}\n\nFenced text is quoted from the workspace.\n` : ''
  const opening = isPrompt ? title : `${harmless(verdict)}\n`
  requireRoom(opening, maxBytes)
  const named = Object.entries<string>({ verdict: 'Answer', ...titles }).map(([name, title]) => [name, { title }])
  const page = new Page<Name | 'verdict'>({ opening, sections: Object.fromEntries(named), isPrompt }, maxBytes)
  if (isPrompt) page.add('verdict', [verdict])
  return page as Page<Name>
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
