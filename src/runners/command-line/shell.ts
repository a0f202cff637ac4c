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
