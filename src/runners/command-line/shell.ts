/**
 * The simple commands of a shell line, each as its words, without redirections. A subshell's brackets are the
 * commands `(` and `)`. Nothing is expanded. The shell-quote package will not do here: it ends `Foo#bar` at the `#`,
 * drops the backslashes of Windows paths and does not end a command at a line break.
 */
export function splitCommands(line: string): string[][] {
  const commands: string[][] = [[]]
  let word: string | undefined
  let redirected = false
  const endWord = (): void => {
    if (word === undefined) return
    if (!redirected) commands.at(-1)?.push(word)
    redirected = false
    word = undefined
  }
  for (let at = 0; at < line.length; at++) {
    const character = line.charAt(at)
    if (character === "'" || character === '"') {
      const end = closingQuote(line, at)
      const quoted = line.slice(at + 1, end)
      word = (word ?? '') + (character === '"' ? quoted.replace(/\\(["\\$`])/g, '$1') : quoted)
      at = end
    } else if (character === '\\') {
      const next = line.charAt(++at)
      if (next === '\r') at++
      // Before a letter, a backslash is far likelier a Windows path than a needless escape.
      else if (next !== '\n') word = (word ?? '') + (/\w/.test(next) ? `\\${next}` : next)
    } else if (character === '#' && word === undefined) {
      at = indexOrEnd(line, '\n', at) - 1
    } else if (character === '$' && line[at + 1] === '(') {
      const end = indexOrEnd(line, ')', at)
      word = (word ?? '') + line.slice(at, end + 1)
      at = end
    } else if (character === '>' || character === '<' || (character === '&' && line[at + 1] === '>')) {
      if (word?.length === 1 && /\d/.test(word)) word = undefined
      endWord()
      if (line[at + 1] === '&') at++
      redirected = true
    } else if (';&|()\n'.includes(character)) {
      endWord()
      redirected = false
      if ('()'.includes(character)) commands.push([character])
      if (commands.at(-1)?.length) commands.push([])
    } else if (/\s/.test(character)) endWord()
    else word = (word ?? '') + character
  }
  endWord()
  return commands.filter((words) => words.length > 0)
}

export const shellWords = (line: string): string[] => splitCommands(line).flat()

function indexOrEnd(line: string, character: string, from: number): number {
  const index = line.indexOf(character, from)
  return index < 0 ? line.length : index
}

function closingQuote(line: string, opening: number): number {
  if (line[opening] === "'") return indexOrEnd(line, "'", opening + 1)
  let at = opening + 1
  while (at < line.length && line[at] !== '"') at += line[at] === '\\' ? 2 : 1
  return at
}

export const isAssignment = (word: string): boolean => /^[A-Za-z_]\w*=/.test(word)

/** The words as sh must see them. The name of an assignment or option stays outside the quotes. */
export function quoteWords(words: readonly string[]): string {
  return words
    .map((word) => {
      if (/^[\w@%+=:,./-]+$/.test(word)) return word
      const name = /^[\w-]+=/.exec(word)?.[0] ?? ''
      return `${name}'${word.slice(name.length).replaceAll("'", "'\\''")}'`
    })
    .join(' ')
}

/** A line as it is run from the root. A control character could not be printed, and it would then name another file. */
export function inFolder(folder: string, line: string): string | undefined {
  const command = folder === '' ? line : `(cd ${quoteWords([folder.replace(/^[-+@]/, './$&')])} && ${line})`
  return /\p{Cc}/u.test(command) ? undefined : command
}
