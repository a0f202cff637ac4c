import { printable } from './terminal.js'

interface Section {
  heading: string
  /** Only text that ctx wrote itself may go without a fence. */
  isFenced: boolean
}

const SHORTENED = '\nSome of the context was left out to fit the size limit.\n'
const LEAST_QUOTED_LINES = 3

/** The tags that agents wrap injected text in. Other markup, such as `</div>`, stays as it is. */
const AGENT_TAG =
  /<(?=\/\s{0,9}(?:system|user|assistant|human|developer|function_|tool[_-]|hook|context|instructions|ctx|document)[\w-]{0,40}\s{0,9}>|\|\w{1,40}\|>)/gi

const harmless = (line: string): string => line.split('\t').map(printable).join('\t').replace(AGENT_TAG, '<\\')

/** Markdown that never grows past its size, and in which quoted text stays inside its fence. */
export class PromptPage<Name extends string> {
  readonly #lines = new Map<Name, { lines: string[]; fence: string }>()
  readonly #quotes: string[] = []
  readonly #hasRoomForNote: boolean
  #room: number
  #isShortened = false

  constructor(
    private readonly opening: string,
    private readonly sections: Record<Name, Section>,
    maxBytes: number,
  ) {
    const room = maxBytes - Buffer.byteLength(opening)
    this.#hasRoomForNote = room >= SHORTENED.length
    this.#room = this.#hasRoomForNote ? room - SHORTENED.length : 0
  }

  get isEmpty(): boolean {
    return this.#lines.size === 0
  }

  /** Adds each line that fits. Earlier calls get the room first, whatever the order of the sections. */
  add(name: Name, lines: readonly string[]): void {
    const { heading, isFenced } = this.sections[name]
    for (const line of lines.map(harmless)) {
      const held = this.#lines.get(name)
      const fence = isFenced ? fenceFor(line, held?.fence) : ''
      const frame = block(heading, fence, []).length - (held ? block(heading, held.fence, []).length : 0)
      if (!this.#take(frame + Buffer.byteLength(line) + 1)) continue
      const kept = held?.lines ?? []
      kept.push(line)
      this.#lines.set(name, { lines: kept, fence })
    }
  }

  /** Adds text in a fence of its own, after the sections. Of a text that is too long, it adds the start. */
  quote(heading: string, label: string, text: string): void {
    const lines = [label, ...text.split('\n')].map(harmless)
    const fence = fenceFor(lines.join('\n'))
    const whole = block(heading, fence, lines)
    if (this.#take(Buffer.byteLength(whole))) {
      this.#quotes.push(whole)
      return
    }
    const cutHeading = `${heading}, cut short`
    let room = this.#room - block(cutHeading, fence, []).length
    const start = lines.filter((line) => {
      room -= Buffer.byteLength(line) + 1
      return room >= 0
    })
    const cut = block(cutHeading, fence, start)
    if (start.length > LEAST_QUOTED_LINES && this.#take(Buffer.byteLength(cut))) this.#quotes.push(cut)
  }

  text(): string {
    const sections = (Object.keys(this.sections) as Name[]).flatMap((name) => {
      const held = this.#lines.get(name)
      return held ? block(this.sections[name].heading, held.fence, held.lines) : []
    })
    const note = this.#isShortened && this.#hasRoomForNote ? SHORTENED : ''
    return [this.opening, ...sections, ...this.#quotes, note].join('')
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

function block(heading: string, fence: string, lines: readonly string[]): string {
  const body = lines.map((line) => `${line}\n`).join('')
  return `\n${heading}\n\n${fence === '' ? body : `${fence}\n${body}${fence}\n`}`
}
