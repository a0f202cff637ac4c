/** A command's arguments, split into options and operands. */
export class Arguments {
  readonly operands: string[] = []
  /** What follows `--`. */
  readonly passedOn: string[] = []
  private readonly options: { name: string; value?: string }[] = []

  /** `valued` lists, with spaces between, the options that take a value. Any other option is a switch. */
  constructor(args: readonly string[], valued: string) {
    const takesValue = new Set(valued.split(/\s+/))
    for (let at = 0; at < args.length; at++) {
      const word = args[at] ?? ''
      const equals = word.indexOf('=')
      if (word === '--') {
        this.passedOn = args.slice(at + 1)
        break
      }
      if (!word.startsWith('-') || word === '-') this.operands.push(word)
      else if (takesValue.has(word)) this.options.push({ name: word, value: args[++at] ?? '' })
      else if (takesValue.has(word.slice(0, 2)) && !takesValue.has(word.slice(0, equals)) && equals !== 2)
        this.options.push({ name: word.slice(0, 2), value: word.slice(2) })
      else if (equals > 0) this.options.push({ name: word.slice(0, equals), value: word.slice(equals + 1) })
      else this.options.push({ name: word })
    }
  }

  has(...names: string[]): boolean {
    return this.options.some(({ name }) => names.includes(name))
  }

  values(...names: string[]): string[] {
    return this.options.flatMap(({ name, value }) => (names.includes(name) && value !== undefined ? [value] : []))
  }

  last(...names: string[]): string | undefined {
    return this.values(...names).at(-1)
  }

  /** The named options, as words for another command. */
  keep(names: string): string[] {
    const kept = names.split(/\s+/)
    return this.options.flatMap(({ name, value }) => {
      if (!kept.includes(name)) return []
      return value === undefined ? [name] : name.startsWith('--') ? [`${name}=${value}`] : [name, value]
    })
  }
}

/** The number of words, from the start, that are options or their values. A closing `--` counts. */
export function leadingOptionCount(words: readonly string[], valued = ''): number {
  const takesValue = valued.split(/\s+/)
  let at = 0
  for (let word = words[0]; word?.startsWith('-'); word = words[at]) {
    at += takesValue.includes(word) ? 2 : 1
    if (word === '--') break
  }
  return Math.min(at, words.length)
}
