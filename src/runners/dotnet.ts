import { unique } from '../base/collections.js'
import { folderOf, foldersAbove, isUnder, stemOf } from '../base/paths.js'
import { literalsOfWildcard, wildcardMatcher } from '../base/patterns.js'
import { namespaceIn } from '../languages/csharp.js'
import type { Definition } from '../languages/definition.js'
import { filesAbove, jsonIn, perFile, tableOf, textIn } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { evaluateCondition, termsOf } from './command-line/conditions.js'
import { Scope, workspacePath } from './command-line/scope.js'
import { joinable, pathArgument } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED = `--filter -c --configuration -f --framework -l --logger -r --runtime -s --settings -v --verbosity -o --output
  --collect --results-directory --project --solution --filter-class --filter-method --filter-namespace --filter-trait
  --filter-not-class --filter-not-method --treenode-filter`

export const dotnet: Runner = {
  id: 'dotnet',
  programs: ['dotnet'],
  sources: /\.(?:cs|fs|vb)(?:proj)?$/,
  skipped: { test: /\bSkip ?=|\[(?:Ignore|Explicit)\b/ },
  log: {
    tests: [/^[Ff]ailed (?:(?<dotted>[\w.+]+)\.)?(?<name>\w+)(?: ?\(.*\))? (?:\[[^[\]]+\]|\([\dhms ]+\))$/],
    dottedExtensions: ['cs'],
    frames: [/^at [^)]+\) in (?<file>.+):(?:line )?(?<line>\d+)$/],
    traceStart: /^[Ff]ailed /,
    messages: [/^Assert\.\w+.+/],
    announcement: /^Error Message:$/,
  },

  read(call) {
    if (call.program !== 'dotnet' || call.args[0] !== 'test') return undefined
    const options = new Arguments(
      call.args.slice(1).filter((word) => word !== '--'),
      VALUED,
    )
    const scope = new Scope(call, /\.(?:cs|fs|vb)$/)
    for (const operand of [...options.operands.filter((word) => !word.includes('=')), ...options.values('--project')]) {
      const path = workspacePath(call, operand) ?? ''
      if (!/proj$/.test(path)) scope.add(/\.(?:slnx?|dll)$/.test(path) ? '.' : operand)
      else if (!call.files.has(path)) scope.addMissing(operand)
      else scope.addMatching((file) => isUnder(file, folderOf(path)))
    }
    const tokens = (options.last('--filter')?.match(/[()&|]|[^()&|]+/g) ?? [])
      .map((token) => token.trim())
      .filter(Boolean)
    const wanted = termsOf(tokens)
      .map(readCondition)
      .filter(({ property, operator }) => property && !operator.startsWith('!'))
    const [classes, methods] = [options.values('--filter-class'), options.values('--filter-method')]
    const fits = (patterns: string[], name: string): boolean =>
      patterns.length === 0 || patterns.some((pattern) => wildcardMatcher(pattern.replaceAll('+', '.'))(name))
    const names = [...wanted.map(({ value }) => value), ...[...classes, ...methods].flatMap(literalsOfWildcard)]
    const selection = scope.selection(
      names.flatMap((name) => name.split('.').slice(-2)),
      (path, test) => {
        const owner = fullClassOf(call.files, path, test)
        const passes = evaluateCondition(tokens, (term) => holds(term, owner, test))
        return passes && fits(classes, owner) && fits(methods, `${owner}.${test.name}`)
      },
    )
    return { ...selection, keptOptions: options.keep('-c --configuration -f --framework') }
  },

  suggest(target, { files, kept }) {
    const project = projectOf(files, target.path)
    const text = textIn(files, target.path)
    if (project === undefined || !/\[<?(?:Fact|Theory|Test)/.test(text)) return undefined
    const command = (names: string[]): Invocation =>
      dotnetCommand(files, project, [...kept, ...filterWords(files, project, unique(names))])
    // A base class's tests run under the names of the classes that extend it.
    const ownerOf = ({ parents }: Definition): string => (text.includes('abstract class') ? '' : (parents.at(-1) ?? ''))
    const className = /^[\w \t]{0,60}\bclass (\w+)/m.exec(text)?.[1] ?? stemOf(target.path)
    return {
      tests: command(target.tests.map((test) => `${ownerOf(test)}.${test.name}`)),
      file: text.includes('abstract class') ? undefined : joinable([className], (...all) => command(all)),
      suite: command([]),
    }
  },

  general(path, { files }) {
    const tested = projectsIn(files, '').filter((project) =>
      /Test\.Sdk|xunit|nunit|mstest|tunit/i.test(textIn(files, project)),
    )
    const own = projectOf(files, path)
    const project =
      tested.find(
        (other) => own !== undefined && (other === own || textIn(files, other).includes(`${stemOf(own)}.csproj`)),
      ) ?? tested[0]
    return project === undefined ? undefined : dotnetCommand(files, project, [])
  },
}

function dotnetCommand(files: FileSource, project: string, words: string[]): Invocation {
  // The nearest global.json above the current folder is the one that counts.
  const folder = platformFolderOf(files, project)
  const option = folder === undefined ? [] : ['--project']
  return { folder: folder ?? '', words: ['dotnet', 'test', ...option, pathArgument(folder ?? '', project), ...words] }
}

/** The folder of the global.json that chooses Microsoft.Testing.Platform for a project. */
function platformFolderOf(files: FileSource, project: string): string | undefined {
  const [settings = ''] = filesAbove(files, project, 'global.json')
  return tableOf(jsonIn(files, settings).test).runner === 'Microsoft.Testing.Platform' ? folderOf(settings) : undefined
}

/** On that platform each framework has filters of its own. Those of MSTest and NUnit are the old ones. */
function filterWords(files: FileSource, project: string, names: string[]): string[] {
  if (names.length === 0) return []
  const settings = [project, ...filesAbove(files, project, 'Directory.Build.props')].map((path) => textIn(files, path))
  const uses = (framework: RegExp): boolean =>
    platformFolderOf(files, project) !== undefined && settings.some((text) => framework.test(text))
  if (uses(/"xunit/i)) return names.flatMap((name) => ['--filter-method', `*${name}*`])
  const owners = unique(names.map((name) => name.split('.')[0] || '*'))
  const owner = owners.length > 1 ? owners.map((name) => `(${name})`).join('|') : owners[0]
  const method = names[0]?.split('.')[1]
  if (uses(/"TUnit/)) return ['--treenode-filter', `/*/*/${owner}/${(names.length === 1 && method) || '*'}`]
  return ['--filter', names.map((name) => `FullyQualifiedName~${name}`).join('|')]
}

const projectsIn = perFile((files) => files.paths.filter((path) => /\.(?:cs|fs|vb)proj$/.test(path)))

function projectOf(files: FileSource, path: string): string | undefined {
  return foldersAbove(path).flatMap((folder) =>
    projectsIn(files, '').filter((project) => folderOf(project) === folder),
  )[0]
}

/** One term of `--filter`. Only names are evaluated, so a trait or a category has no property. */
function readCondition(term: string): { property: string | undefined; operator: string; value: string } {
  const [, property = 'FullyQualifiedName', operator = '~', value = term] = /^(\w+) ?(!?[=~]) ?(.*)/s.exec(term) ?? []
  return { property: property.endsWith('Name') ? property : undefined, operator, value }
}

function fullClassOf(files: FileSource, path: string, test: Definition): string {
  const namespace = namespaceIn(files, path)
  return unique([...(namespace ? [namespace] : []), ...test.parents]).join('.')
}

function holds(term: string, owner: string, test: Definition): boolean {
  const { property, operator, value } = readCondition(term)
  if (!property) return true
  const whole = property === 'Name' ? test.name : property === 'ClassName' ? owner : `${owner}.${test.name}`
  const [name, wanted] = [whole.toLowerCase(), value.toLowerCase().replaceAll('+', '.')]
  return (operator.endsWith('=') ? name === wanted : name.includes(wanted)) !== operator.startsWith('!')
}
