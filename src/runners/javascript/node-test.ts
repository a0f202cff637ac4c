import { foldersAbove } from '../../base/paths.js'
import { literalsOfRegex, regexLiteral } from '../../base/patterns.js'
import type { Definition } from '../../languages/definition.js'
import { textIn } from '../../languages/imports/files.js'
import { Arguments } from '../command-line/arguments.js'
import { Scope, workspacePath } from '../command-line/scope.js'
import type { FailedTest } from '../logs/failed-tests.js'
import type { Runner } from '../runner.js'
import { packageIn, packageProgram } from './package-json.js'
import { importedRunner, JAVASCRIPT, NODE_VALUED, setupsFor, suggestJavaScript } from './project.js'
import { titleFilter } from './titles.js'

const KEPT = `-r --require --import --loader --experimental-loader --env-file -C --conditions --experimental-strip-types
  --experimental-transform-types --experimental-test-module-mocks --experimental-vm-modules --expose-gc`

export const nodeTest: Runner = {
  id: 'node:test',
  programs: ['node', 'tsx'],
  ...JAVASCRIPT,
  log: {
    tests: [/^✖ (?<name>.+) \([\d.]+ms\)$/],
    testFile: /^test at (.+\.[cm]?[jt]sx?)(?:$|:\d| \()/,
    frames: [/^at [^(]*\((?<file>(?:file:\/\/)?(?:\/?[A-Za-z]:)?[^:]+):(?<line>\d+):\d+\)/],
    isNoFault: (line) => /^(?:location: |test at )/.test(line),
    traceStart: /^(?:✖|not ok )/,
    announcement: /^error: \|-$/,
    // TAP gives a test's details after its name.
    follow(tests, paths) {
      let test: FailedTest | undefined
      return {
        read(line) {
          const name = /^not ok \d+ - ((?:[^#\\]|\\.)+)$/.exec(line)?.[1]
          if (name) test = tests.add(name.replace(/\\(.)/g, '$1'))
          if (!test) return
          const location = /^location: ['"`](.+):\d+:\d+['"`]$/.exec(line)?.[1]
          test.path = (location && paths.file(location)) || test.path
          const isSuite = line === "failureType: 'subtestsFailed'"
          if (isSuite) tests.remove(test)
          if (isSuite || line === '...') test = undefined
        },
      }
    },
  },

  read(call) {
    if (call.program !== 'node' && call.program !== 'tsx') return undefined
    const options = new Arguments(call.args, NODE_VALUED)
    const script = workspacePath(call, options.operands[0] ?? '') ?? ''
    if (!options.has('--test') && importedRunner(call.files, script) !== 'node:test') return undefined
    const scope = new Scope(call, JAVASCRIPT.sources).addPaths(options.operands)
    const wanted = options.values('--test-name-pattern')
    const [isWanted, isSkipped] = [anyLevelFilter(wanted), anyLevelFilter(options.values('--test-skip-pattern'))]
    const selection = scope.selection(
      wanted.flatMap((text) => literalsOfRegex(regexLiteral(text).pattern)),
      (_, test) => (wanted.length === 0 || isWanted(test)) && !isSkipped(test),
    )
    return { ...selection, keptOptions: options.keep(KEPT) }
  },

  suggest(target, project) {
    const { files } = project
    const [setup] = setupsFor(nodeTest, target.path, project)
    if (!setup) return undefined
    const { folder, call } = setup
    const hasTsx = foldersAbove(target.path).some((above) => packageIn(files, above).dependencies.has('tsx'))
    const needsTsx = call?.program === 'tsx' || (!call && hasTsx && /tsx?$/.test(target.path))
    return suggestJavaScript(target, project, setup, {
      start: needsTsx ? packageProgram(files, folder, 'tsx') : ['node'],
      // Node 22's runner drops the `./`, and its child then takes the path for an option. A test file also runs alone.
      words: (paths, titles) => [
        ...(paths[0]?.startsWith('./-') ? [] : ['--test']),
        ...(titles ? [`--test-name-pattern=${titles}`] : []),
        ...paths,
      ],
      suite: ['--test'],
      // A subtest is only reached when the test around it is selected too.
      needsParents: /\w\.test\(\s{0,20}['"`]/.test(textIn(files, target.path)),
    })
  },
}

/** Node tries a pattern on the test's own title, on its full name and on each suite around it. */
function anyLevelFilter(patterns: string[]): (test: Definition) => boolean {
  const filters = patterns.map(regexLiteral).map(({ pattern, ignoreCase }) => titleFilter(pattern, ignoreCase))
  return (test) => {
    const levels = [test, ...[...test.parents, test.name].map((name) => ({ ...test, name, parents: [] }))]
    return filters.some((isNamed) => levels.some(isNamed))
  }
}
