// How a project's guides, recipes and scripts say that its tests are run.
import { firstOf, groupBy, lazy, memoize } from '../base/collections.js'
import { foldersAbove } from '../base/paths.js'
import { perFile } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { isAssignment, quoteWords } from './command-line/arguments.js'
import { callsOf } from './command-line/calls.js'
import { readRun, type TestRun } from './command-line/test-run.js'
import { RUNNERS } from './index.js'
import type { Prescription, Runner } from './runner.js'
import { logicalLines, SCRIPT_TOOLS } from './scripts.js'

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
  const runsOf = ({ runBy, kind }: Example): TestRun[] | TestRun =>
    (path.includes(kind) && firstOf(runners, runBy)) || []
  const sources = foldersAbove(path).flatMap((folder) => examplesIn(files, folder))
  const firstRuns = (keeps: (run: TestRun) => boolean): TestRun[] | undefined =>
    firstOf(sources, (examples) => {
      const kept = examples().flatMap(runsOf).filter(keeps)
      return kept.length > 0 ? kept : undefined
    })
  const runs = firstRuns((run) => run.covers(path)) ?? firstRuns(() => true) ?? []
  const forms = groupBy(runs.map(safePartsOf), (form) => JSON.stringify(form))
  return [...forms.values()].sort((a, b) => b.length - a.length)[0]?.[0]
}

/** Reads how the project says that a file's tests are run, so that a caller can get this done while it waits for git. */
export function readGuides(path: string, files: FileSource): void {
  const runners = RUNNERS.filter((runner) => runner.sources.test(path))
  firstOf(
    foldersAbove(path).flatMap((folder) => examplesIn(files, folder)),
    (examples) => examples().find(({ runBy }) => firstOf(runners, runBy)),
  )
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
type Example = { runBy(runner: Runner): TestRun | undefined; kind: string }

/** The calls of each guide, test recipe and test script of a folder, in that order. Each is read on first use. */
const examplesIn = perFile((files, folder): Array<() => Example[]> => {
  const examplesOf = (line: string, kind = SPECIAL_RUN.exec(line)?.[0].toLowerCase() ?? ''): Example[] =>
    callsOf(line, { files, root: '', folder }).map((call) => ({ runBy: memoize((by) => readRun(call, by)), kind }))
  return [
    ...GUIDES.map((name) => () => commandsIn(files.textIn(folder, name)).flatMap((line) => examplesOf(line))),
    ...SCRIPT_TOOLS.map((tool) => () => examplesOf(quoteWords(tool.commandFor(files, folder)?.words ?? []))),
    ...SCRIPTS.map((name) => () => examplesOf(files.textIn(folder, name), '')),
  ].map(lazy)
})

const mayRunTests = (line: string): boolean => line.includes(' ') && /test|spec|jest|mocha|unit|check|verify/.test(line)

/** The code in Markdown that may run tests, but for what the text warns against. */
function commandsIn(markdown: string): string[] {
  const commands: string[] = []
  let [isFenced, lead] = [false, '']
  for (const line of logicalLines(markdown)) {
    const text = line.trim().slice(0, 1000)
    const isCode = isFenced || /^(?: {4}|\t)[^`]*$/.test(line)
    if (/^(?:```|~~~)/.test(text)) isFenced = !isFenced
    else if (isCode && !text.startsWith('#')) {
      if (mayRunTests(text) && !FORBIDS.test(`${lead} ${text.split(' #')[1] ?? ''}`)) commands.push(text)
    } else if (text !== '') {
      const parts = text.split('`')
      // Only the clause that leads to a command speaks of it.
      const clauseBefore = (at: number): string => parts[at - 1]?.split(/[.;,] /).at(-1) ?? ''
      const isAdvised = (at: number): boolean => !FORBIDS.test(clauseBefore(at)) && !FAILS.test(parts[at + 1] ?? '')
      if (!isCode) commands.push(...parts.filter((part, at) => at % 2 === 1 && mayRunTests(part) && isAdvised(at)))
      lead = clauseBefore(parts.length)
    }
  }
  // A placeholder such as `<file>` becomes a variable, so that it is neither read as a redirection nor copied.
  return commands.slice(0, MOST_LINES).map((line) => line.replace(/<[\w ./-]+>/g, '$$X'))
}
