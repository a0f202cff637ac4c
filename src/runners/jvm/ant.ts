import { isUnder, stemOf } from '../../base/paths.js'
import { nearestFolderWith, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import { enter, Scope } from '../command-line/scope.js'
import type { Invocation, Project, Runner } from '../runner.js'
import { hasJvmTests, JVM_SOURCES, jvmTestsOf, packagePrefixOf, SKIPPED } from './classes.js'

const VALUED = '-D -f -file -buildfile -lib -l -logfile -logger -listener -propertyfile'
const MOST_IMPORTS = 40
const RUNS_TESTS = /<(?:junit|junitlauncher|testng)[\s>]/

export const ant: Runner = {
  id: 'ant',
  programs: ['ant'],
  sources: /\.java$|(?:^|\/)build\.xml$/,
  skipped: SKIPPED,
  log: {
    tests: [/^Testcase: (?<name>\w+)(?:\[.*\])?\((?<dotted>[\w.$]+)\):\s+(?:FAILED|Caused an ERROR)/],
    traceStart: /^Testcase: /,
    // The plain formatter lists every test, and gives the verdict of one that failed on the next line.
    follow(tests, paths, lines) {
      let suite = ''
      return {
        read(line, index) {
          suite = /^Testsuite: (\S+)$/.exec(line)?.[1] ?? suite
          const name = /^Testcase: (\w+)\b.* took /.exec(line)?.[1]
          if (name && /^(?:FAILED|Caused an ERROR)$/.test(lines[index + 1] ?? ''))
            tests.add(name, paths.dotted(suite, ['java']))
        },
      }
    },
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    if (call.program !== 'ant') return undefined
    const place = enter(call, options.last('-f', '-file', '-buildfile')?.replace(/[^/]{0,100}\.xml$/, '.'))
    const known = testTargets(buildIn(call.files, place.folder)).map(([name]) => name)
    if (!options.operands.some((target) => /test|junit/i.test(target) || known.includes(target))) return undefined
    const scope = new Scope(place, JVM_SOURCES)
    // Each build has its own property for choosing a class.
    const words = options.values('-D').flatMap((property) => property.split(/\W/).slice(1, 20))
    const named = words.flatMap((word) => call.files.named(`${word}.java`))
    for (const path of named.filter((each) => isUnder(each, place.folder))) scope.addFile(path)
    return { ...scope.selection(), keptOptions: options.keep('-lib') }
  },

  suggest(target, project) {
    const { files } = project
    const suite = antCommand(target.path, project)
    if (!suite || !jvmTestsOf(files, target)) return undefined
    const className = packagePrefixOf(files, target.path) + stemOf(target.path)
    for (const [name, body] of testTargets(buildIn(files, suite.folder))) {
      const byClass = /<test\s[^<>]{0,400}?\bname="\$\{([\w.-]+)\}"/.exec(body)?.[1]
      const byFile = /"\*\*\/\$\{([\w.-]+)\}\.(?:java|class)"/.exec(body)?.[1]
      const choice = byClass ? `-D${byClass}=${className}` : byFile && `-D${byFile}=${stemOf(target.path)}`
      if (choice) return { file: { ...suite, words: ['ant', ...project.kept, name, choice] }, suite }
    }
    return { suite }
  },

  general: antCommand,
}

/** The text of build.xml and of the files that it imports. */
function buildIn(files: FileSource, folder: string): string {
  const own = textIn(files, folder, 'build.xml')
  const imported = [...own.matchAll(/<import\s{1,9}file="([^"]{1,200})"/g)].slice(0, MOST_IMPORTS)
  return [own, ...imported.map(([, path = '']) => textIn(files, folder, path))].join('\n')
}

/** The name and text of each target that runs tests. */
function testTargets(build: string): [string, string][] {
  return build
    .split(/<target\s/)
    .slice(1)
    .flatMap((body) => (RUNS_TESTS.test(body) ? [[/\bname="([^"]*)"/.exec(body)?.[1] ?? '', body]] : []))
}

function antCommand(path: string, { files, kept }: Project): Invocation | undefined {
  const folder = nearestFolderWith(files, path, 'build.xml')
  if (folder === undefined || !hasJvmTests(files, folder)) return undefined
  const build = buildIn(files, folder)
  // A target whose name starts with a dash cannot be called from outside.
  const name =
    /<target\s[^<>]{0,400}?\bname="(test)"/.exec(build)?.[1] ??
    testTargets(build).find(([each]) => /^\w/.test(each))?.[0]
  return name === undefined ? undefined : { folder, words: ['ant', ...kept, name] }
}
