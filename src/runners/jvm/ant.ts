import { isUnder, stemOf } from '../../base/paths.js'
import { textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Arguments } from '../command-line/arguments.js'
import { folderAfter } from '../command-line/test-run.js'
import { filesNamed } from '../project-files.js'
import type { Invocation, Project, Runner } from '../runner.js'
import { fullClassesIn, JVM_SOURCES, methodsOf, SKIPPED_JUNIT, testedBuild } from './classes.js'

const MOST_IMPORTS = 40

export const ant: Runner = {
  id: 'ant',
  sources: /\.java$|(?:^|\/)build\.xml$/,
  testFile: JVM_SOURCES,
  runsTests(options, call) {
    const known = testTargets(buildIn(call.files, folderAfter(call, antFolderOf(options)))).map(([name]) => name)
    return options.operands.some((target) => /test|junit/i.test(target) || known.includes(target))
  },
  valued: '-D -f -file -buildfile -lib -l -logfile -logger -listener -propertyfile',
  kept: '-lib',
  select(run, options) {
    run.enter(antFolderOf(options))
    // Each build has its own property for choosing a class.
    const words = options.values('-D').flatMap((property) => property.split(/\W/).slice(1, 20))
    for (const path of filesNamed(run.files, words, 'java')) if (isUnder(path, run.folder)) run.addFile(path)
  },
  skipped: SKIPPED_JUNIT,
  log: () => ({
    tests: [/^Testcase: (?<name>\w+)(?:\[.*\])?\((?<dotted>[\w.$]+)\):\s+(?:FAILED|Caused an ERROR)/],
    traceStart: /^Testcase: /,
    // The plain formatter lists every test, and gives the verdict of one that failed on the next line.
    twoLineTests: [/^Testcase: (?<name>\w+)\b.* took .*\n(?:FAILED|Caused an ERROR)$/],
    heading: /^Testsuite: (?<dotted>\S+)$/,
    dottedExtensions: ['java', 'kt', 'scala', 'groovy'],
  }),
  home: (files, path) => testedBuild(files, path, 'build.xml'),
  suggest(target) {
    const { files, path, folder, kept } = target
    if (!antSuite(target) || !methodsOf(target)) return undefined
    for (const [name, body] of testTargets(buildIn(files, folder))) {
      const byClass = /<test\s[^<>]{0,400}?\bname="\$\{([\w.-]+)\}"/.exec(body)?.[1]
      const byFile = /"\*\*\/\$\{([\w.-]+)\}\.(?:java|class)"/.exec(body)?.[1]
      const choice = byClass ? `-D${byClass}=${fullClassesIn(files, path)[0]}` : byFile && `-D${byFile}=${stemOf(path)}`
      if (choice) return { file: { folder, words: ['ant', ...kept, name, choice] } }
    }
    return {}
  },
  general: antSuite,
}

const antFolderOf = (options: Arguments): string | undefined =>
  options.last('-f -file -buildfile')?.replace(/[^/]{0,100}\.xml$/, '.')

/** The text of build.xml and of the files that it imports. */
function buildIn(files: FileSource, folder: string): string {
  const own = textIn(files, folder, 'build.xml')
  const imported = [...own.matchAll(/<import\s{1,9}file="([^"]{1,200})"/g)].slice(0, MOST_IMPORTS)
  return [own, ...imported.map(([, path = '']) => textIn(files, folder, path))].join('\n')
}

/** The name and text of each target that runs tests. */
function testTargets(build: string): [string, string][] {
  const [, ...bodies] = build.split(/<target\s/)
  const running = bodies.filter((body) => /<(?:junit|junitlauncher|testng)[\s>]/.test(body))
  return running.map((body) => [/\bname="([^"]*)"/.exec(body)?.[1] ?? '', body])
}

function antSuite({ files, folder, kept }: Project): Invocation | undefined {
  const build = buildIn(files, folder)
  // A target whose name starts with a dash cannot be called from outside.
  const name =
    /<target\s[^<>]{0,400}?\bname="(test)"/.exec(build)?.[1] ??
    testTargets(build).find(([each]) => /^\w/.test(each))?.[0]
  return name === undefined ? undefined : { folder, words: ['ant', ...kept, name] }
}
