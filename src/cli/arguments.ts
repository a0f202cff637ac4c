/** The words that may be flags. After `--`, every word is text. */
export const beforeSeparator = (argv: string[]): string[] =>
  argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv

/** `ctx help COMMAND` and `-h` are how many people ask for `--help`. */
export function withHelpFlag(argv: string[]): string[] {
  if (argv[0] === 'help') return [...argv.slice(1), '--help']
  return argv.at(-1) === '-h' && !argv.includes('--') ? [...argv.slice(0, -1), '--help'] : argv
}

/**
 * Gathers the free text among the flags into one last argument. oclif sorts words by where each first occurs, which
 * garbles a sentence that repeats one, and takes quadratic time over a long one.
 */
export function withTextJoined(argv: string[], definitions: Record<string, { type: string }>): string[] {
  const before = beforeSeparator(argv)
  const flags: string[] = []
  const words: string[] = []
  let isValue = false
  for (const word of before) {
    // A lone dash, a negative number and a list item are not flags.
    if (isValue || /^--?[^\s\d-]/.test(word)) flags.push(word)
    else words.push(word)
    isValue = !isValue && word.startsWith('--') && definitions[word.slice(2)]?.type === 'option'
  }
  const text = words.concat(argv.slice(before.length + 1))
  // A last flag that lacks its value must not be given the separator for one.
  return text.length === 0 || isValue ? flags : [...flags, '--', text.join(' ')]
}
