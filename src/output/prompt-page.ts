import { printable } from './terminal.js'

interface Section {
  heading: string
  /** Only text that ctx wrote itself may go without a fence. */
  isFenced: boolean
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

export const harmless = (line: string): string => line.split('\t').map(printable).join('\t').replace(AGENT_TAG, '<\\')

/** Markdown that never grows past its size, and in which quoted text stays inside its fence. */
export class PromptPage<Name extends string> {
  readonly #held = new Map<Name, { blocks: Map<unknown, Block>; fence: string }>()
  readonly #hasRoomForNote: boolean
  #room: number
  #isShortened = false

  constructor(
    private readonly opening: string,
    private readonly sections: Record<Name, Section>,
    private readonly maxBytes: number,
  ) {
    const room = maxBytes - Buffer.byteLength(opening)
    this.#hasRoomForNote = room >= SHORTENED.length
    this.#room = this.#hasRoomForNote ? room - SHORTENED.length : 0
  }

  get isEmpty(): boolean {
    return this.#held.size === 0
  }

  get isShortened(): boolean {
    return this.#isShortened
  }

  get freeBytes(): number {
    return this.#room
  }

  get usedBytes(): number {
    return this.maxBytes - this.#room
  }

  /** Adds each line that fits. Earlier calls get the room first, whatever the order of the sections. */
  add(name: Name, lines: readonly string[]): void {
    for (const line of lines) this.put(name, Symbol(), [line])
  }

  /** Adds lines as one, in place of those with the same key, if they fit. A lower `place` is printed first. */
  put(name: Name, key: unknown, lines: readonly string[], place = 0): boolean {
    const { heading, isFenced } = this.sections[name]
    const held = this.#held.get(name)
    if (lines.length === 0 && !held) return true
    const text = lines.map((line) => `${harmless(line)}\n`).join('')
    const fence = isFenced ? fenceFor(text, held?.fence) : ''
    const frame = framed(heading, fence, '').length - (held ? framed(heading, held.fence, '').length : 0)
    const growth = Buffer.byteLength(text) - Buffer.byteLength(held?.blocks.get(key)?.text ?? '')
    if (!this.#take(frame + growth)) return false
    this.#held.set(name, { blocks: (held?.blocks ?? new Map()).set(key, { text, place }), fence })
    return true
  }

  text(): string {
    const sections = (Object.keys(this.sections) as Name[]).flatMap((name) => {
      const held = this.#held.get(name)
      const blocks = [...(held?.blocks.values() ?? [])].sort((a, b) => a.place - b.place)
      const body = blocks
        .map(({ text }) => text)
        .join('')
        .replace(/\n\n$/, '\n')
      return held && body !== '' ? framed(this.sections[name].heading, held.fence, body) : []
    })
    const note = this.#isShortened && this.#hasRoomForNote ? SHORTENED : ''
    return [this.opening, ...sections, note].join('')
  }

  #take(bytes: number): boolean {
    const fits = bytes <= this.#room
    if (fits) this.#room -= bytes
    else this.#isShortened = true
    return fits
  }
}

/** Longer than any run of backticks in the text, so that nothing in it can close the fence. */
function fenceFor(text: string, shortest = '```'): string {
  let length = shortest.length
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1)
  return '`'.repeat(length)
}

const framed = (heading: string, fence: string, body: string): string =>
  `${heading && `\n${heading}\n`}${fence === '' ? body : `${fence}\n${body}${fence}\n`}`
