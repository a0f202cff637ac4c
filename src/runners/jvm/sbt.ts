import { unique } from '../../base/collections.js'
import { isUnder, joinPath } from '../../base/paths.js'
import { literalsOfWildcard, wildcardMatcher } from '../../base/patterns.js'
import { textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { shellWords } from '../command-line/shell.js'
import { picking } from '../project-files.js'
import type { Builder, Invocation, Project, Runner } from '../runner.js'
import { PLACEHOLDER } from '../titles.js'
import { fullClassesIn, hasJvmTests, inModules, JVM_SOURCES, testedBuild } from './classes.js'

/** An optional project and configuration, the task, and its arguments. */
const TEST_TASK = /^\+? ?(?:([\w-]+) ?\/ ?)?(?:\w+ ?[/:] ?)?test(?:Only|Quick|Full|-only)?(?: (.*))?$/s

export const sbt: Runner = {
  id: 'sbt',
  programs: ['sbt', 'sbtn'],
  sources: /\.(?:scala|java|sbt)$/,
  testFile: JVM_SOURCES,
  // The first test task is read as a command of its own, with its project as the first operand.
  starts({ program, args }) {
    const commands = /^sbt[nx]?$/.test(program) ? args.flatMap((word) => word.split(';')) : []
    const [task, id = '', rest = ''] = commands.map((command) => TEST_TASK.exec(command.trim())).find(Boolean) ?? []
    return task === undefined ? undefined : [id, ...shellWords(rest)]
  },
  valued: '',
  select(run, { operands: [id, ...patterns], passedOn }) {
    const { files, folder } = run
    const isInProject = inModules([projectsIn(files, folder).find((project) => project.id === id)?.folder ?? folder])
    if (patterns.length === 0) run.addMatching(isInProject)
    for (const pattern of patterns) {
      const [fits, word = ''] = [wildcardMatcher(pattern), pattern.match(/\w+/g)?.at(-1)]
      const covers = (path: string): boolean =>
        isInProject(path) && textIn(files, path).includes(word) && fullClassesIn(files, path).some(fits)
      run.addMatching(covers)
      run.paths.push(...files.named(`${word}.scala`).filter(covers))
    }
    const framework = new Arguments(passedOn, '-z -t -n -l')
    const titles = [...framework.values('-z -t'), ...framework.operands.flatMap(literalsOfWildcard)]
    // ScalaTest puts the subject and its verb before a title.
    run.requireAny(titles, (title, { name }) => name.includes(title) || title.endsWith(name))
  },
  skipped: { test: /\bignore[ (]|\.ignore\b|@Ignore\b/ },
  log: () => ({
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
  }),
  home: (files, path) => testedBuild(files, path, 'build.sbt'),
  suggest(target) {
    const { files, path, folder, text, tests } = target
    const classes = fullClassesIn(files, path)
    if (classes.length === 0) return undefined
    const frameworksIn = (source: string): string[] => unique(source.match(/munit|scalatest/g) ?? [])
    const [framework, other] = frameworksIn(frameworksIn(text).length > 0 ? text : textIn(files, folder, 'build.sbt'))
    const canName = framework && !other && tests.every(({ name }) => name.search(PLACEHOLDER) < 0)
    const filters = tests.map(({ name }) =>
      framework === 'munit' ? JSON.stringify(`*${name}`) : `-z ${JSON.stringify(name)}`,
    )
    const only: Builder = (...words) => sbtCommand(target, `testOnly ${words.join(' ')}`)
    return picking(only, canName ? [...classes, '--', ...filters] : [], classes)
  },
  general(project) {
    const properties = textIn(project.files, project.folder, 'project/build.properties')
    const major = Number(/^[ \t]*sbt\.version[ \t]*[=:][ \t]*(\d+)/m.exec(properties)?.[1])
    // From sbt 2, `test` passes over the tests that succeeded before.
    return sbtCommand(project, major >= 2 ? 'testFull' : 'test')
  },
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

function sbtCommand({ files, path, folder }: Project, task: string): Invocation {
  const [project] = projectsIn(files, folder)
    .filter((each) => each.folder !== folder && isUnder(path, each.folder) && hasJvmTests(files, each.folder))
    .sort((a, b) => b.folder.length - a.folder.length)
  return { folder, words: ['sbt', project ? `${project.id}/${task}` : task] }
}
