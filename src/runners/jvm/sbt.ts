import { isUnder, joinPath } from '../../base/paths.js'
import { literalsOfWildcard, wildcardMatcher } from '../../base/patterns.js'
import { nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { Scope } from '../command-line/scope.js'
import { splitCommands } from '../command-line/shell.js'
import { PLACEHOLDER } from '../logs/failed-tests.js'
import { joinable } from '../project-files.js'
import type { Invocation, Runner } from '../runner.js'
import { classesIn, hasJvmTests, JVM_SOURCES, packagePrefixOf } from './classes.js'

/** An optional project and configuration, the task, and its arguments. */
const TEST_TASK = /^\+? ?(?:([\w-]+) ?\/ ?)?(?:\w+ ?[/:] ?)?test(?:Only|Quick|Full|-only)?(?: (.*))?$/s

export const sbt: Runner = {
  id: 'sbt',
  programs: ['sbt', 'sbtn'],
  sources: /\.(?:scala|java|sbt)$/,
  skipped: { test: /\bignore[ (]|\.ignore\b|@Ignore\b/ },
  log: {
    // ScalaTest's line, and munit's.
    tests: [
      /^(?:\[info\] +)?(?:- )?(?<name>.+) \*\*\* FAILED \*\*\*/,
      /^==> X (?<dotted>(?:[a-z]\w*\.)*\w+)\.(?<name>.+?) +[\d.]+s(?: |$)/,
    ],
    hasTitles: true,
    errors: [/^\[error\] (?:-- [^:]*: )?(?<file>(?:[A-Za-z]:)?[^:]+\.scala):(?<line>\d+):\d+/],
    isNoFault: (line) => line.startsWith('[warn] '),
    traceStart: /^(?:==> X |\[info\] +- )/,
    announcement: /\*\*\* FAILED \*\*\*(?: \([\w ,]+\))?$/,
    messages: [/^==> X .*?\ds ([\w.$]+: .*)/],
  },

  read(call) {
    if (!/^sbt[nx]?$/.test(call.program)) return undefined
    const commands = call.args.flatMap((word) => word.split(';')).map((command) => command.trim())
    const [task, id, rest = ''] = commands.map((command) => TEST_TASK.exec(command)).find(Boolean) ?? []
    if (task === undefined) return undefined
    const { operands, passedOn } = new Arguments(splitCommands(rest).flat(), '')
    const home = projectsIn(call.files, call.folder).find((project) => project.id === id)?.folder ?? call.folder
    const isInProject = (path: string): boolean => isUnder(path, home) && !/(?:^|\/)src\/main\//.test(path)
    const scope = new Scope(call, JVM_SOURCES)
    if (operands.length === 0) scope.addMatching(isInProject)
    for (const pattern of operands) {
      const [fits, word = ''] = [wildcardMatcher(pattern), pattern.match(/\w+/g)?.at(-1)]
      const covers = (path: string): boolean =>
        isInProject(path) &&
        textIn(call.files, path).includes(word) &&
        classesIn(call.files, path).some((name) => fits(packagePrefixOf(call.files, path) + name))
      scope.addMatching(covers)
      for (const path of call.files.named(`${word}.scala`).filter(covers)) scope.addFile(path)
    }
    const framework = new Arguments(passedOn, '-z -t -n -l')
    const titles = [...framework.values('-z', '-t'), ...framework.operands.flatMap(literalsOfWildcard)]
    // ScalaTest puts the subject and its verb before a title.
    return scope.selection(
      titles,
      (_, { name }) => titles.length === 0 || titles.some((title) => name.includes(title) || title.endsWith(name)),
    )
  },

  suggest(target, { files }) {
    const { path } = target
    const suite = suiteCommand(files, path)
    const classes = suite ? classesIn(files, path).map((name) => packagePrefixOf(files, path) + name) : []
    if (!suite || classes.length === 0) return undefined
    const only = (...words: string[]): Invocation | undefined => sbtCommand(files, path, `testOnly ${words.join(' ')}`)
    const texts = [textIn(files, path), textIn(files, suite.folder, 'build.sbt')]
    const [framework, other] =
      texts
        .map((text) => ['munit', 'scalatest'].filter((name) => text.includes(name)))
        .find((found) => found.length > 0) ?? []
    const titles = target.tests.map(({ name }) => name)
    const canName = framework && !other && titles.every((title) => title.search(PLACEHOLDER) < 0)
    const filters = titles.map((title) =>
      framework === 'munit' ? JSON.stringify(`*${title}`) : `-z ${JSON.stringify(title)}`,
    )
    return {
      tests: canName ? only(...classes, '--', ...filters) : undefined,
      file: joinable(classes, only),
    }
  },

  general: (path, { files }) => suiteCommand(files, path),
}

/** The subprojects that build.sbt gives a name and a folder. Of one for several platforms, the JVM's is taken. */
function projectsIn(files: FileSource, build: string): { id: string; folder: string }[] {
  return textIn(files, build, 'build.sbt')
    .split(/^lazy val /m)
    .flatMap((text) => {
      const [, id, kind] = /^`?([\w-]+)`?(?:: \w+)? {0,20}=\s{0,20}\(?(project|crossProject)\b/.exec(text) ?? []
      if (id === undefined) return []
      const folder = joinPath(build, /\bin[ (]\s{0,20}file\("([^"]*)"\)/.exec(text)?.[1] ?? id)
      return [{ id: kind === 'crossProject' ? `${id}JVM` : id, folder }]
    })
}

/** From sbt 2, `test` passes over the tests that succeeded before. */
function suiteCommand(files: FileSource, path: string): Invocation | undefined {
  const properties = textIn(files, nearestFolderWith(files, path, 'build.sbt') ?? '', 'project/build.properties')
  const major = Number(/^[ \t]*sbt\.version[ \t]*[=:][ \t]*(\d+)/m.exec(properties)?.[1])
  return sbtCommand(files, path, major >= 2 ? 'testFull' : 'test')
}

function sbtCommand(files: FileSource, path: string, task: string): Invocation | undefined {
  const folder = nearestFolderWith(files, path, 'build.sbt')
  if (folder === undefined || !hasJvmTests(files, folder)) return undefined
  const [project] = projectsIn(files, folder)
    .filter((each) => each.folder !== folder && isUnder(path, each.folder) && hasJvmTests(files, each.folder))
    .sort((a, b) => b.folder.length - a.folder.length)
  return { folder, words: ['sbt', project ? `${project.id}/${task}` : task] }
}
