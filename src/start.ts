// The first script of the command line. It is small, so that git can start before the rest is even read.
import { beforeSeparator } from './cli/arguments.js'
import { askInAdvance } from './workspace/git/first-answers.js'
import { statOf } from './workspace/read-file.js'

// The main script takes these modules from this one, and so shares their state.
export * from './workspace/git/first-answers.js'
export * from './workspace/git/git.js'

/** The commands that list the workspace at once, and whether each reads its history too. */
const READS_HISTORY = new Map([
  ['preview', true],
  ['context-preview', true],
  ['graph', true],
  ['symbol', false],
  ['map', false],
])

/** Starts the git commands that this command line will need. oclif parses it later, and a wrong guess goes unused. */
export function startGit(argv: string[]): void {
  const withHistory = READS_HISTORY.get(argv[0] ?? '')
  const words = beforeSeparator(argv).flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word)
  const valuesOf = (...flags: string[]): string[] => words.filter((_, at) => flags.includes(words[at - 1] ?? ''))
  // The program that writes to a pipe may still change the files, so they are listed only once it has ended.
  const readsPipe =
    argv.includes('-') || valuesOf('--query-file', '--failure-output').some((file) => !statOf(file, true)?.isFile())
  const asksForHelp = words.includes('--help') || words.includes('-h')
  if (withHistory !== undefined && !readsPipe && !asksForHelp) askInAdvance(valuesOf('--root')[0], withHistory)
}
