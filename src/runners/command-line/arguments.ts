/** A command's arguments, split into options and operands. Lists of option names have spaces between them. */
export class Arguments {
  readonly operands: string[] = []
  /** What follows `--`. */
  readonly passedOn: string[] = []
  private readonly options: { name: string; value?: string }[] = []

  /** `valued` lists the options that take a value. Any other option is a switch. */
  constructor(args: readonly string[], valued = '') {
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

  named(names = ''): { name: string; value?: string }[] {
    const wanted = names.split(/\s+/)
    return this.options.filter(({ name }) => wanted.includes(name))
  }

  has(names: string): boolean {
    return this.named(names).length > 0
  }

  values(names?: string): string[] {
    return this.named(names).flatMap(({ value }) => value ?? [])
  }

  last(names?: string): string | undefined {
    return this.values(names).at(-1)
  }

  /** The named options, as words for another command. */
  keep(names?: string): string[] {
    return this.named(names).flatMap(({ name, value }) =>
      value === undefined ? [name] : name.startsWith('--') ? [`${name}=${value}`] : [name, value],
    )
  }
}

/** How many words the start of a command has, if it begins with that. `starts` must end in a space. */
export function lengthOfStart(starts: RegExp, words: readonly string[]): number | undefined {
  const opening = words.slice(0, 12).map((word) => `${word.slice(0, 200).replace(/\s/g, '_')} `)
  return starts.exec(opening.join(''))?.[0].trim().split(' ').length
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

const MOST_TOKENS = 400
const OPERATORS: Record<string, string> = { and: '&', '&&': '&', or: '|', '||': '|', not: '!' }
const asSign = (token: string): string => (Object.hasOwn(OPERATORS, token) && OPERATORS[token]) || token

/** Evaluates tokens joined by and, or, not and brackets, as in `pytest -k` and Go's build constraints. */
export function evaluateCondition(tokens: readonly string[], isTrue: (term: string) => boolean): boolean {
  const queue = tokens.slice(0, MOST_TOKENS).map(asSign)
  const take = (token: string): boolean => queue[0] === token && queue.shift() !== undefined
  const either = (): boolean => operandsOf('|', both).includes(true)
  const both = (): boolean => !operandsOf('&', term).includes(false)
  const operandsOf = (sign: string, next: () => boolean): boolean[] => {
    const results = [next()]
    while (take(sign)) results.push(next())
    return results
  }
  const term = (): boolean => {
    if (take('!')) return !term()
    if (!take('(')) return isTrue(queue.shift() ?? '')
    const result = either()
    take(')')
    return result
  }
  return queue.length === 0 || either()
}

/** The tokens that are not operators or brackets. */
export const termsOf = (tokens: readonly string[]): string[] =>
  tokens.filter((token) => !/^[&|!()]$/.test(asSign(token)))

/** The terms that a match must or may hold, as opposed to those right after a `not`. */
export const wantedTermsOf = (tokens: readonly string[]): string[] =>
  termsOf(tokens.filter((_, index) => asSign(tokens[index - 1] ?? '') !== '!'))

const SINGLE_QUOTED = "'([^']*)'?"
const DOUBLE_QUOTED = String.raw`"((?:[^"\\]|\\.?)*)"?`
const ESCAPED = String.raw`\\(\r.?|.?)`
const SUBSTITUTION = String.raw`\$\([^)]*\)?`
/** The parts of a word within which spaces and operators are text. */
const QUOTING = new RegExp([SINGLE_QUOTED, DOUBLE_QUOTED, ESCAPED, SUBSTITUTION].join('|'), 'gs')
const IGNORED = String.raw`#[^\n]*|\\\r.?|\\\n`
const WORD = String.raw`(?:${QUOTING.source}|[^\s;&|()<>])+`
const TOKEN = new RegExp(
  String.raw`${IGNORED}|(?<redirection>\d?[<>]&?|&>)|(?<operator>[;&|()\n])|(?<word>${WORD})`,
  'gs',
)

/**
 * The simple commands of a shell line, each as its words, without redirections. A subshell's brackets are the
 * commands `(` and `)`. Nothing is expanded. The shell-quote package will not do here: it ends `Foo#bar` at the `#`,
 * drops the backslashes of Windows paths and does not end a command at a line break.
 */
export function splitCommands(line: string): string[][] {
  const commands: string[][] = [[]]
  let isRedirected = false
  for (const { groups: { redirection, operator, word } = {} } of line.matchAll(TOKEN)) {
    if (operator) commands.push('()'.includes(operator) ? [operator] : [], [])
    if (word && !isRedirected) commands.at(-1)?.push(word.replace(QUOTING, unquoted))
    if (redirection ?? operator ?? word) isRedirected = redirection !== undefined
  }
  return commands.filter((words) => words.length > 0)
}

function unquoted(part: string, single?: string, double?: string, escaped?: string): string {
  if (escaped === undefined) return single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? part
  // Before a letter, a backslash is far likelier a Windows path than a needless escape.
  return /^[\r\n]/.test(escaped) ? '' : /\w/.test(escaped) ? part : escaped
}

export const shellWords = (line: string): string[] => splitCommands(line).flat()

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word)

/** The words as sh must see them. */
export const quoteWords = (words: readonly string[]): string => words.map(quoted).join(' ')

/** The name of an assignment or option stays outside the quotes. */
function quoted(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  const name = /^[\w-]+=/.exec(word)?.[0] ?? ''
  return `${name}'${word.slice(name.length).replaceAll("'", "'\\''")}'`
}

/** A line as it is run from the root. Undefined if it has a control character, which could not be printed. */
export function inFolder(folder: string, line: string): string | undefined {
  const command = folder === '' ? line : `(cd ${quoteWords([folder.replace(/^[-+@]/, './$&')])} && ${line})`
  return /\p{Cc}/u.test(command) ? undefined : command
}
