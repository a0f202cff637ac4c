// Turns a test file into its runner's commands, and writes those for the shell.
import { firstOf, groupBy, unique, uniqueBy } from '../base/collections.js'
import { contains } from '../base/lines.js'
import { fileNameOf, foldersAbove } from '../base/paths.js'
import type { Definition } from '../languages/definition.js'
import { outlineIn } from '../languages/outline/outline.js'
import type { FileSource } from '../workspace/file-source.js'
import { inFolder, isAssignment, quoteWords } from './command-line/arguments.js'
import type { FailingCommand } from './failing-command.js'
import { RUNNERS } from './index.js'
import { prescriptionFor } from './prescribed.js'
import { headOf, pathArgument, testsIn } from './project-files.js'
import type { Invocation, Project, Runner, Suggestions, TestTarget } from './runner.js'
import { scriptCommand } from './scripts.js'

export interface Written {
  command: string
  /** The test files that it runs, where known. */
  paths: string[]
  runner?: Runner
}

export interface SuggestionContext {
  files: FileSource
  /** Shell text to put before a program, such as `{"cargo": "rch exec --"}`. */
  wrappers: Record<string, string>
  failing?: FailingCommand
  sourcePaths: string[]
}

export type Plan = Suggestions & { project: Project }

/** More names make a command hard to read. */
const MOST_NAMED_TESTS = 3

/** One command for the files whose own commands would differ only in what they pick. */
export function fileCommands(plans: Plan[], context: SuggestionContext, longest: number): Written[] {
  const write = ({ file, project }: Plan, picks: string[]): Written | undefined =>
    written(file?.join?.build(...picks) ?? file, context, project)[0]
  return [...groupBy(plans, (plan) => write(plan, ['?'])?.command).values()].flatMap((group) => {
    let joined: Written[] = []
    for (let count = 1; count <= group.length; count++) {
      const members = group.slice(0, count)
      const next = write(group[0] as Plan, unique(members.flatMap(({ file }) => file?.join?.picks ?? [])))
      if (!next || (count > 1 && next.command.length > longest)) break
      joined = [{ ...next, paths: members.map(({ project }) => project.path) }]
    }
    return joined
  })
}

const programsOf = ({ id, programs = [id] }: Runner): string[] => programs

/** Undefined if the runner has no home for the path. */
function projectFor(runner: Runner, path: string, { files, failing }: SuggestionContext): Project | undefined {
  const { home = () => '' } = runner
  const folder = Array.isArray(home) ? files.nearestFolderWith(path, ...home) : home(files, path)
  if (folder === undefined) return undefined
  const failed = failing?.runs.find((run) => run.runner === runner.id)
  const rivals = RUNNERS.filter((other) => programsOf(other)[0] === programsOf(runner)[0])
  // The way in which the user ran it outranks what the project prescribes.
  const usual = failed ? undefined : prescriptionFor(path, rivals, files)
  const prescribed = usual?.runner === runner.id ? usual : undefined
  return { runner, files, path, folder, failed, prescribed, kept: failed?.kept ?? prescribed?.options ?? [] }
}

/** The runners for a file. The one that the user ran is asked first. */
function runnersFor(path: string, { failing }: SuggestionContext): Runner[] {
  const able = RUNNERS.filter((runner) => runner.sources.test(path))
  return unique([...able.filter((runner) => runner.id === failing?.runner), ...able])
}

export function planFor(target: TestTarget, context: SuggestionContext): Plan | undefined {
  const { path } = target
  return firstOf(runnersFor(path, context), (runner) => {
    const project = runner.testFile?.test(path) === false ? undefined : projectFor(runner, path, context)
    if (!project) return undefined
    const running = withoutSkipped(target.tests, project)
    const tests = running?.slice(0, MOST_NAMED_TESTS) ?? []
    const [text, file] = [context.files.textIn(path), pathArgument(project.folder, path)]
    const found = runner.suggest({ ...project, tests, text, file })
    if (!found || !running) return found && { project }
    const suite = 'suite' in found ? found.suite : runner.general?.(project)
    return { ...found, project, tests: tests.length > 0 ? found.tests : undefined, suite }
  })
}

/** The tests that the source does not mark as skipped. Undefined if no test of the file would run. */
function withoutSkipped(tests: Definition[], { runner, files, path }: Project): Definition[] | undefined {
  const [marks, text] = [runner.skipped, files.textIn(path)]
  if (marks?.file?.test(text)) return undefined
  if (!marks?.test.test(text)) return tests
  // A mark stands above or beside the name of a test, or of the class or suite around it.
  const isMarked = (definition: Definition): boolean => {
    const lines = headOf(files, path, definition).split('\n')
    const named = lines.findIndex((line) => line.includes(definition.name) && !/^\s*(?:\/[/*]|[#*])/.test(line))
    const isBodyRead = marks.inBody && definition.kind === 'test'
    return marks.test.test(lines.slice(0, Math.max(0, named) + (isBodyRead ? 2 : 1)).join('\n'))
  }
  const groups = outlineIn(files, path).filter((each) => each.kind !== 'test' && isMarked(each))
  const runs = (test: Definition): boolean => !isMarked(test) && !groups.some((group) => contains(group, test))
  const all = testsIn(files, path)
  return all.length > 0 && !all.some(runs) ? undefined : tests.filter(runs)
}

export function generalCommand(path: string, context: SuggestionContext): Written[] {
  const byRunner = (runner: Runner, subject: string): Written | undefined => {
    const project = runner.general && projectFor(runner, subject, context)
    return written(project && runner.general?.(project), context, project)[0]
  }
  const found =
    firstOf(runnersFor(path, context), (runner) => byRunner(runner, path)) ??
    firstOf(foldersAbove(path), (folder) => written(scriptCommand(context.files, folder), context)[0]) ??
    // The path has no test command of its own kind, so the project's main one will have to do.
    firstOf(RUNNERS, (runner) => byRunner(runner, ''))
  return found ? [{ ...found, paths: [] }] : []
}

/** The tests of the whole build that a file is in, for the runners that have builds of several modules. */
export const buildOf = (path: string, context: SuggestionContext): Plan | undefined =>
  firstOf(runnersFor(path, context), (runner) => {
    const project = runner.whole && projectFor(runner, path, context)
    const suite = project && runner.whole?.(project)
    return suite && project && { project, suite }
  })

/** The command for an invocation, if there is one, with the wrappers of the failing command and of the settings. */
export function written(invocation: Invocation | undefined, context: SuggestionContext, project?: Project): Written[] {
  if (!invocation) return []
  const { folder, environment = [], before = [], words } = invocation
  const { failing, wrappers } = context
  const { runner, prescribed } = project ?? {}
  const launcher = prescribed?.launcher.length ? prescribed.launcher : (invocation.launcher ?? [])
  const own = runner ? [runner.id, ...programsOf(runner)] : []
  const programs = [...own, fileNameOf(words[0] ?? ''), ...launcher.slice(0, 1)]
  const failed = project?.failed?.call ?? failing?.calls.find((call) => programs.includes(call.program))
  const kept = failed?.wrapper ?? []
  const setting = programs.map((program) => (Object.hasOwn(wrappers, program) ? wrappers[program] : '')).find(Boolean)
  const configured = setting && !` ${kept.join(' ')} `.includes(` ${setting.trim()} `) ? setting.trim() : ''

  const nameOf = (word: string): string => word.slice(0, word.indexOf('=') + 1)
  const wanted = uniqueBy([...environment, ...(prescribed?.environment ?? [])], nameOf)
  const assignments = wanted.filter((word) => !kept.some((other) => other.startsWith(nameOf(word))))
  const prefix = [...assignments, ...kept, ...(failed?.launched ? [] : launcher)]
  // Only the shell reads assignments, so behind another program they need `env`.
  if (configured && isAssignment(prefix[0] ?? '')) prefix.unshift('env')
  const steps = [...before, words].map((step) => `${configured} ${quoteWords([...prefix, ...step])}`.trimStart())
  const command = inFolder(folder, steps.join(' && '))
  return command === undefined ? [] : [{ command, paths: project ? [project.path] : [], runner }]
}
