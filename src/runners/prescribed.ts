import { groupBy } from '../base/collections.js'
import { foldersAbove } from '../base/paths.js'
import { perFile, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { callsOf, SCRIPT_TOOLS } from './command-line/calls.js'
import { isAssignment, quoteWords } from './command-line/shell.js'
import { readRun, type TestRun } from './command-line/test-run.js'
import type { Call, Prescription, Runner } from './runner.js'
import { logicalLines } from './scripts/recipes.js'

const GUIDES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', 'CONTRIBUTING.md', '.github/CONTRIBUTING.md', 'TESTING.md']
const SCRIPTS = ['scripts/test.sh', 'scripts/test', 'script/test', 'bin/test', 'test.sh']
const MOST_LINES = 60

/** A command for one of these says nothing about the other tests. */
const SPECIAL_RUN = /integration|e2e|regression|bench|fuzz|smoke|slow/i
const FORBIDS = /\b(?:never|not|don['’]t|avoid|instead of|rather than|deprecated|wrong|bad|plain|bare|raw)\b|❌/i
const FAILS = /^ (?:\w+ ){0,2}(?:fails?|breaks?|won['’]t|not|doesn['’]t|without)\b/i

const PLAIN_WORD = /^[\w.-][\w .,:/=+-]{0,59}(?<!=)$/
/** Variables that hold a secret, load other code, rewrite what tests expect, or only add output. */
const UNSAFE_VARIABLE =
  /^(?:PATH=|LD_|DYLD_|BASH_ENV)|^\w*(?:KEY|TOKEN|SECRET|PASS|PWD|AUTH|CRED|WRAPPER|UPDATE|BLESS|RECORD|OVERWRITE|COVER|DEBUG|_LOG)\w*=|=\//i
const LAUNCHER = /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye|pixi) run|bundle exec)\b/

/**
 * How the project says that one of `runners` is called for `path`. The nearest source that mentions one counts, by the
 * form that it uses most. Commands that would run the file come before those that name other tests.
 */
export function prescriptionFor(path: string, runners: Runner[], files: FileSource): Prescription | undefined {
  const runsOf = ({ call, kind }: Example): TestRun[] =>
    path.includes(kind) ? runners.flatMap((runner) => readRun(call, runner) ?? []).slice(0, 1) : []
  const sources = foldersAbove(path).flatMap((folder) => examplesIn(files, folder).map((each) => each.flatMap(runsOf)))
  const covering = sources.map((runs) => runs.filter((run) => run.covers(path)))
  const runs = [...covering, ...sources].find((each) => each.length > 0) ?? []
  const forms = groupBy(runs.map(safePartsOf), (form) => JSON.stringify(form))
  return [...forms.values()].sort((a, b) => b.length - a.length)[0]?.[0]
}

function safePartsOf({ runner, call, kept }: TestRun): Prescription {
  const arePlain = (words: string[]): boolean => words.every((word) => PLAIN_WORD.test(word))
  const launcher = call.wrapper.filter((word) => word !== 'env' && !isAssignment(word))
  return {
    runner,
    environment: call.environment.filter((word) => arePlain([word]) && !UNSAFE_VARIABLE.test(word)),
    launcher: LAUNCHER.test(launcher.join(' ')) && arePlain(launcher) ? launcher : [],
    options: arePlain(kept) ? kept : [],
    isModule: call.interpreter !== undefined,
  }
}

/** A call that a project gives as an example, and the special kind of test that it is for, if any. */
type Example = { call: Call; kind: string }

/** The calls of each guide, test recipe and test script of a folder, in that order. */
const examplesIn = perFile((files, folder): Example[][] => {
  const examplesOf = (line: string, kind = SPECIAL_RUN.exec(line)?.[0].toLowerCase() ?? ''): Example[] =>
    callsOf(line, { files, root: '', folder }).map((call) => ({ call, kind }))
  const recipes = SCRIPT_TOOLS.flatMap((tool) => tool.commandFor(files, folder) ?? [])
  return [
    ...GUIDES.map((name) => commandsIn(textIn(files, folder, name)).flatMap((line) => examplesOf(line))),
    ...recipes.map(({ words }) => examplesOf(quoteWords(words))),
    ...SCRIPTS.map((name) => examplesOf(textIn(files, folder, name), '')),
  ]
})

/** The code in Markdown that may run tests, but for what the text warns against. */
function commandsIn(markdown: string): string[] {
  const commands: string[] = []
  let [isFenced, lead] = [false, '']
  for (const line of logicalLines(markdown)) {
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
  const forTests = commands.filter((line) => / /.test(line) && /test|spec|jest|mocha|unit|check|verify/.test(line))
  // A placeholder such as `<file>` becomes a variable, so that it is neither read as a redirection nor copied.
  return forTests.slice(0, MOST_LINES).map((line) => line.replace(/<[\w ./-]+>/g, '$$X'))
}
