import { groupBy } from '../base/collections.js'
import { foldersAbove } from '../base/paths.js'
import { perFile, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { callsOf, SCRIPT_TOOLS } from './command-line/calls.js'
import { isAssignment, quoteWords } from './command-line/shell.js'
import { readRun } from './failing-command.js'
import type { Prescription, Runner, TestRun } from './runner.js'

const GUIDES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', 'CONTRIBUTING.md', '.github/CONTRIBUTING.md', 'TESTING.md']
const SCRIPTS = ['scripts/test.sh', 'scripts/test', 'script/test', 'bin/test', 'test.sh']
const MOST_LINES = 60

/** A command for one of these says nothing about the other tests. */
const SPECIAL_RUN = /integration|e2e|regression|bench|fuzz|smoke|slow/i
const FORBIDS = /\b(?:never|not|don['’]t|avoid|instead of|rather than|deprecated|wrong|bad|plain|bare|raw)\b|❌/i
const FAILS = /^ (?:\w+ ){0,2}(?:fails?|breaks?|won['’]t|not|doesn['’]t|without)\b/i

const PLAIN_WORD = /^[\w.-][\w .,:/=+-]{0,59}(?<!=)$/
/** What holds a secret, loads other code, rewrites what tests expect, or only adds output. */
const UNSAFE_VARIABLE =
  /^(?:PATH=|LD_|DYLD_|BASH_ENV)|^\w*(?:KEY|TOKEN|SECRET|PASS|PWD|AUTH|CRED|WRAPPER|UPDATE|BLESS|RECORD|OVERWRITE|COVER|DEBUG|_LOG)\w*=|=\//i
const LAUNCHER = /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye|pixi) run|bundle exec)\b/

/**
 * How the project says that one of `runners` is called for `path`. The nearest source that mentions one counts, by the
 * form that it uses most. Commands that would run the file come before those that name other tests.
 */
export function prescriptionFor(path: string, runners: Runner[], files: FileSource): Prescription | undefined {
  const sources = foldersAbove(path)
    .flatMap((folder) => sourcesIn(files, folder))
    .map((runs) =>
      runs.filter(({ runner, special }) => runners.some(({ id }) => id === runner) && path.includes(special)),
    )
  const covering = sources.map((runs) => runs.filter(({ selection }) => selection.covers(path)))
  const runs = [...covering, ...sources].find((each) => each.length > 0) ?? []
  const forms = groupBy(runs.map(safePartsOf), (form) => JSON.stringify(form))
  return [...forms.values()].sort((a, b) => b.length - a.length)[0]?.[0]
}

function safePartsOf({ runner, call, selection: { keptOptions = [] } }: TestRun): Prescription {
  const arePlain = (words: string[]): boolean => words.every((word) => PLAIN_WORD.test(word))
  const launcher = call.wrapper.filter((word) => word !== 'env' && !isAssignment(word))
  return {
    runner,
    environment: call.environment.filter((word) => arePlain([word]) && !UNSAFE_VARIABLE.test(word)),
    launcher: LAUNCHER.test(launcher.join(' ')) && arePlain(launcher) ? launcher : [],
    options: arePlain(keptOptions) ? keptOptions : [],
    isModule: call.interpreter !== undefined,
  }
}

/** The test runs of each guide, test recipe and test script of a folder, in that order. */
const sourcesIn = perFile((files, folder) => {
  const runsOf = (line: string, about = line): (TestRun & { special: string })[] =>
    callsOf(line, { files, root: '', folder })
      .flatMap(readRun)
      .map((run) => ({ ...run, special: SPECIAL_RUN.exec(about)?.[0].toLowerCase() ?? '' }))
  const recipes = SCRIPT_TOOLS.flatMap((tool) => tool.commandFor(files, folder) ?? [])
  return [
    ...GUIDES.map((name) => commandsIn(textIn(files, folder, name)).flatMap((line) => runsOf(line))),
    ...recipes.map(({ words }) => runsOf(quoteWords(words))),
    ...SCRIPTS.map((name) => runsOf(textIn(files, folder, name), '')),
  ]
})

/** The code in Markdown that may run tests, but for what the text warns against. */
function commandsIn(markdown: string): string[] {
  const commands: string[] = []
  let [isFenced, lead] = [false, '']
  for (const line of markdown.replaceAll('\\\n', ' ').split('\n')) {
    const text = line.trim().slice(0, 1000)
    const isCode = isFenced || /^(?: {4}|\t)[^`]*$/.test(line)
    if (/^(?:```|~~~)/.test(text)) isFenced = !isFenced
    else if (isCode && !text.startsWith('#')) {
      if (!FORBIDS.test(`${lead} ${text.split(' #')[1] ?? ''}`)) commands.push(text)
    } else if (text !== '') {
      const parts = text.split('`')
      // Only the clause that leads to a command speaks of it.
      const clauseBefore = (at: number): string => parts[at - 1]?.split(/[.;,] /).at(-1) ?? ''
      const isAdvised = (at: number): boolean => !FORBIDS.test(clauseBefore(at)) && !FAILS.test(parts[at + 1] ?? '')
      if (!isCode) commands.push(...parts.filter((_, at) => at % 2 === 1 && isAdvised(at)))
      lead = clauseBefore(parts.length)
    }
  }
  return (
    commands
      .filter((command) => / /.test(command) && /test|spec|jest|mocha|unit|check|verify/.test(command))
      .slice(0, MOST_LINES)
      // A placeholder is no redirection, and no word to take over.
      .map((command) => command.replace(/<[\w ./-]+>/g, '$$X'))
  )
}
