import { firstOf, unique } from '../base/collections.js'
import { folderOf, foldersAbove, isUnder, stemOf } from '../base/paths.js'
import { literalsOfWildcard, type Matcher, wildcardMatcher } from '../base/patterns.js'
import { namespaceIn } from '../languages/csharp.js'
import type { Definition } from '../languages/definition.js'
import { jsonIn, perSource, tableOf } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { type Arguments, evaluateCondition, termsOf } from './command-line/arguments.js'
import { type TestRun, workspacePath } from './command-line/test-run.js'
import { pathArgument, picking } from './project-files.js'
import type { Builder, Invocation, Runner } from './runner.js'

export const dotnet: Runner = {
  id: 'dotnet',
  sources: /\.(?:cs|fs|vb)(?:proj)?$/,
  testFile: /\.(?:cs|fs|vb)$/,
  starts: ({ program, args: [verb, ...args] }) =>
    program === 'dotnet' && verb === 'test' ? args.filter((word) => word !== '--') : undefined,
  valued: `--filter -c --configuration -f --framework -l --logger -r --runtime -s --settings -v --verbosity -o
    --output --collect --results-directory --project --solution --filter-class --filter-method --filter-namespace
    --filter-trait --filter-not-class --filter-not-method --treenode-filter`,
  kept: '-c --configuration -f --framework',
  select(run, options) {
    for (const operand of [...options.operands.filter((word) => !word.includes('=')), ...options.values('--project')]) {
      const path = workspacePath(run, operand) ?? ''
      if (!/proj$/.test(path)) run.add(/\.(?:slnx?|dll)$/.test(path) ? '.' : operand)
      else if (!run.files.has(path)) run.addMissing(operand)
      else run.addMatching((file) => isUnder(file, folderOf(path)))
    }
    addFilters(run, options)
  },
  skipped: { test: /\bSkip ?=|\[(?:Ignore|Explicit)\b/ },
  log: () => ({
    tests: [/^[Ff]ailed (?:(?<dotted>[\w.+]+)\.)?(?<name>\w+)(?: ?\(.*\))? (?:\[[^[\]]+\]|\([\dhms ]+\))$/],
    frames: [/^at [^)]+\) in (?<file>.+):(?:line )?(?<line>\d+)$/],
    traceStart: /^[Ff]ailed /,
    messages: [/^Assert\.\w+.+/],
    announcement: /^Error Message:$/,
  }),
  suggest({ files, path, text, tests, kept }) {
    const project = projectOf(files, path)
    if (project === undefined || !/\[<?(?:Fact|Theory|Test)/.test(text)) return undefined
    const command: Builder = (...names) =>
      dotnetCommand(files, project, ...kept, ...filterWords(files, project, unique(names)))
    // A base class's tests run under the names of the classes that extend it.
    const isBase = text.includes('abstract class')
    const named = tests.map(({ parents, name }) => `${isBase ? '' : (parents.at(-1) ?? '')}.${name}`)
    const className = /^[\w \t]{0,60}\bclass (\w+)/m.exec(text)?.[1] ?? stemOf(path)
    return { ...picking(command, named, isBase ? [] : [className]), suite: command() }
  },
  general({ files, path }) {
    const hasTests = (each: string): boolean => /Test\.Sdk|xunit|nunit|mstest|tunit/i.test(files.textIn(each))
    const tested = projectsIn(files).filter(hasTests)
    const own = projectOf(files, path)
    const using = own && tested.find((other) => other === own || files.textIn(other).includes(`${stemOf(own)}.csproj`))
    const project = using ?? tested[0]
    return project === undefined ? undefined : dotnetCommand(files, project)
  },
}

function dotnetCommand(files: FileSource, project: string, ...words: string[]): Invocation {
  // The nearest global.json above the current folder is the one that counts.
  const folder = platformFolderOf(files, project)
  const option = folder === undefined ? [] : ['--project']
  return { folder: folder ?? '', words: ['dotnet', 'test', ...option, pathArgument(folder ?? '', project), ...words] }
}

/** The folder of the global.json that chooses Microsoft.Testing.Platform for a project. */
function platformFolderOf(files: FileSource, project: string): string | undefined {
  const [settings = ''] = files.above(project, 'global.json')
  return tableOf(jsonIn(files, settings).test).runner === 'Microsoft.Testing.Platform' ? folderOf(settings) : undefined
}

/** On that platform each framework has filters of its own. MSTest and NUnit keep `--filter`. */
function filterWords(files: FileSource, project: string, names: string[]): string[] {
  if (names.length === 0) return []
  const settings = [project, ...files.above(project, 'Directory.Build.props')].map((path) => files.textIn(path))
  const uses = (framework: RegExp): boolean =>
    platformFolderOf(files, project) !== undefined && settings.some((text) => framework.test(text))
  if (uses(/"xunit/i)) return names.flatMap((name) => ['--filter-method', `*${name}*`])
  const owners = unique(names.map((name) => name.split('.')[0] || '*'))
  const owner = owners.length > 1 ? owners.map((name) => `(${name})`).join('|') : owners[0]
  const method = names[0]?.split('.')[1]
  if (uses(/"TUnit/)) return ['--treenode-filter', `/*/*/${owner}/${(names.length === 1 && method) || '*'}`]
  return ['--filter', names.map((name) => `FullyQualifiedName~${name}`).join('|')]
}

const projectsIn = perSource((files) => files.paths.filter((path) => /\.(?:cs|fs|vb)proj$/.test(path)))

const projectOf = (files: FileSource, path: string): string | undefined =>
  firstOf(foldersAbove(path), (folder) => projectsIn(files).find((project) => folderOf(project) === folder))

function addFilters(run: TestRun, options: Arguments): void {
  const classOf = ({ parents }: Definition, path: string): string =>
    unique([namespaceIn(run.files, path) ?? '', ...parents].filter(Boolean)).join('.')
  const tokens = (options.last('--filter')?.match(/[()&|]|[^()&|]+/g) ?? []).flatMap((token) => token.trim() || [])
  const conditions = termsOf(tokens).map(readCondition)
  const values = conditions.flatMap(({ property, operator, value }) => (property && operator[0] !== '!' ? value : []))
  const patterns = options.values('--filter-class --filter-method').flatMap(literalsOfWildcard)
  run.nameFilters.push(...[...values, ...patterns].flatMap((name) => name.split('.').slice(-2)))
  run.require([(test, path) => evaluateCondition(tokens, (term) => holds(term, classOf(test, path), test))])
  const matchersOf = (option: string): Matcher[] =>
    options.values(option).map((pattern) => wildcardMatcher(pattern.replaceAll('+', '.')))
  run.require(matchersOf('--filter-class').map((fits) => (test, path) => fits(classOf(test, path))))
  run.require(matchersOf('--filter-method').map((fits) => (test, path) => fits(`${classOf(test, path)}.${test.name}`)))
}

/** One term of `--filter`. Only names are evaluated, so a trait or a category has no property. */
function readCondition(term: string): { property: string | undefined; operator: string; value: string } {
  const [, property = 'FullyQualifiedName', operator = '~', value = term] = /^(\w+) ?(!?[=~]) ?(.*)/s.exec(term) ?? []
  return { property: property.endsWith('Name') ? property : undefined, operator, value }
}

function holds(term: string, owner: string, test: Definition): boolean {
  const { property, operator, value } = readCondition(term)
  if (!property) return true
  const whole = property === 'Name' ? test.name : property === 'ClassName' ? owner : `${owner}.${test.name}`
  const [name, wanted] = [whole.toLowerCase(), value.toLowerCase().replaceAll('+', '.')]
  return (operator.endsWith('=') ? name === wanted : name.includes(wanted)) !== operator.startsWith('!')
}
