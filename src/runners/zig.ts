import { folderOf, isUnder, joinPath } from '../base/paths.js'
import { nearestFolderWith, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { Scope } from './command-line/scope.js'
import { pathArgument, testsIn } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED = '--test-filter -O -D -I -L -l -target --dep --summary --cache-dir --build-file --seed'
const SOURCES = /\.zig$/
const MOST_IMPORTED_FILES = 200
/** A test is named by the path of its file, `test` or `decltest`, and its title. */
const NAME = String.raw`(?<dotted>[\w.-]+?)\.(?:decl)?test\.(?<name>.+?)`
const PROGRESS = new RegExp(String.raw`^\d+/\d+ ${NAME}\.\.\.(?<rest>.*)`)

export const zig: Runner = {
  id: 'zig',
  programs: ['zig'],
  sources: SOURCES,
  log: {
    // "While executing" also names the last test of a run that only ended badly.
    tests: [
      new RegExp(
        `^error: (?:while executing test )?'${NAME}'(?: failed| terminated|, the following command terminated)`,
      ),
    ],
    dottedExtensions: ['zig'],
    frames: [/^(?:error: '.+' failed: )?(?<file>(?:[A-Za-z]:)?[^:]+\.zig):(?<line>\d+):\d+: 0x/],
    passed: /^\d+\/\d+ \S+test\..*\.\.\.(?:OK|SKIP)$/,
    traceStart: /^(?:\d+\/\d+ \S+test\.|thread \d+ panic)/,
    messages: [/^(?:\d+\/\d+ \S+test\..*?\.\.\.)?thread \d+ panic: (.+)/, /^\d+\/\d+ \S+test\..*?\.\.\.(?:FAIL )?(.+)/],
    // What a test prints comes between its name and the verdict.
    follow(tests, paths) {
      let running: Record<string, string | undefined> = {}
      return {
        read(line) {
          const started = PROGRESS.exec(line)?.groups
          running = started ?? running
          const { name, dotted = '' } = running
          if (name && /^(?:FAIL \(|thread \d+ panic)/.test(started?.rest ?? line))
            tests.add(name, paths.dotted(dotted, ['zig']))
        },
      }
    },
  },

  read(call) {
    const options = new Arguments(call.args, VALUED)
    const [verb, ...operands] = options.operands
    const isStep = verb === 'build' && operands.some((step) => step.includes('test'))
    if (call.program !== 'zig' || (verb !== 'test' && !isStep)) return undefined
    const scope = new Scope(call, SOURCES)
    if (!isStep) for (const operand of operands) scope.addPath(operand)
    const filters = [
      ...options.values('--test-filter'),
      ...options.values('-D').flatMap((option) => /^test-filter=(.+)/s.exec(option)?.[1] ?? []),
    ]
    return scope.selection(
      filters,
      (_, { name }) => filters.length === 0 || filters.some((each) => name.includes(each)),
    )
  },

  suggest(target, { files }) {
    const { path } = target
    if (testsIn(files, path).length === 0) return undefined
    const suite = buildCommand(files, path)
    // A block without a name runs whatever the filter.
    const titles = target.tests.flatMap(({ name }) => (name === 'test' ? [] : name))
    const adding = (command: Invocation, words: string[]): Invocation | undefined =>
      words.length > 0 ? { ...command, words: [...command.words, ...words] } : undefined
    const file = { folder: '', words: ['zig', 'test', pathArgument('', path)] }
    const filters = titles.flatMap((title) => ['--test-filter', title])
    if (standsAlone(files, path)) return { tests: adding(file, filters), file }
    const takesFilter = textIn(files, suite?.folder ?? '', 'build.zig').includes('"test-filter"')
    return suite && { tests: adding(suite, takesFilter && titles.length === 1 ? [`-Dtest-filter=${titles[0]}`] : []) }
  },

  general: (path, { files }) => buildCommand(files, path),
}

/** `zig test` knows no module of build.zig, and reaches no file above the folder of the one that it is given. */
function standsAlone(files: FileSource, path: string): boolean {
  const reached = new Set([path])
  for (const each of reached) {
    const text = textIn(files, each)
    if (text.includes('@cImport') || reached.size > MOST_IMPORTED_FILES) return false
    for (const [, name = ''] of text.matchAll(/@import\("([^"\n]{1,300})"\)/g)) {
      const imported = joinPath(folderOf(each), name)
      if (files.has(imported) && isUnder(imported, folderOf(path))) reached.add(imported)
      else if (!/^(?:std|builtin|root)$/.test(name)) return false
    }
  }
  return true
}

function buildCommand(files: FileSource, path: string): Invocation | undefined {
  const folder = nearestFolderWith(files, path, 'build.zig')
  if (folder === undefined) return undefined
  const steps = [...textIn(files, folder, 'build.zig').matchAll(/\.step\(\s{0,40}"([\w:-]{0,40}test[\w:-]{0,40})"/g)]
  const step = (steps.find(([, name]) => name === 'test') ?? steps[0])?.[1]
  return step === undefined ? undefined : { folder, words: ['zig', 'build', step] }
}
