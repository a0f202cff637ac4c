import { unique } from '../collections.js'
import { namespaceIn } from '../languages/csharp.js'
import type { Definition } from '../languages/definition.js'
import { perFile, textIn } from '../languages/imports/files.js'
import { folderOf, foldersAbove, isUnder, stemOf } from '../paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments } from './command-line/arguments.js'
import { evaluateCondition, termsOf } from './command-line/conditions.js'
import { Scope, workspacePath } from './command-line/scope.js'
import { pathArgument, testsToName } from './project-files.js'
import type { Invocation, Runner } from './runner.js'

const VALUED = `--filter -c --configuration -f --framework -l --logger -r --runtime -s --settings -v --verbosity -o --output
  --collect --results-directory --project`

export const dotnet: Runner = {
  id: 'dotnet',
  programs: ['dotnet'],
  sources: /\.(?:cs|fs|vb)(?:proj)?$/,
  log: {
    tests: [/^Failed (?:(?<dotted>[\w.+]+)\.)?(?<name>\w+)(?:\(.*\))? \[[^[\]]+\]$/],
    dottedExtensions: ['cs'],
    frames: [/^at [^)]+\) in (?<file>.+):line (?<line>\d+)$/],
    traceStart: /^Failed /,
    messages: [/^Assert\.\w+.+/],
    announcement: /^Error Message:$/,
  },

  read(call) {
    if (call.program !== 'dotnet' || call.args[0] !== 'test') return undefined
    const options = new Arguments(call.args.slice(1), VALUED)
    const scope = new Scope(call, /\.(?:cs|fs|vb)$/)
    for (const operand of [...options.operands, ...options.values('--project')]) {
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
    const selection = scope.selection(
      wanted.flatMap(({ value }) => value.split('.').slice(-2)),
      (path, test) => evaluateCondition(tokens, (term) => holds(term, call.files, path, test)),
    )
    return { ...selection, keptOptions: options.keep('-c --configuration -f --framework') }
  },

  suggest(target, { files, kept }) {
    const project = projectOf(files, target.path)
    const text = textIn(files, target.path)
    if (project === undefined || !/\[<?(?:Fact|Theory|Test)/.test(text)) return undefined
    const command = (names: string[]): Invocation => {
      const terms = unique(names).map((name) => `FullyQualifiedName~${name}`)
      const filter = terms.length > 0 ? ['--filter', terms.join('|')] : []
      return dotnetCommand(project, [...kept, ...filter])
    }
    const tests = testsToName(files, target, /\bSkip ?=|\[(?:Ignore|Explicit)\b/)
    // A base class's tests run under the names of the classes that extend it.
    const ownerOf = ({ parents }: Definition): string => (text.includes('abstract class') ? '' : (parents.at(-1) ?? ''))
    const className = /^[\w \t]{0,60}\bclass (\w+)/m.exec(text)?.[1] ?? stemOf(target.path)
    return {
      tests: tests.length > 0 ? command(tests.map((test) => `${ownerOf(test)}.${test.name}`)) : undefined,
      file: text.includes('abstract class') ? undefined : command([className]),
      suite: command([]),
    }
  },

  general(path, { files }) {
    const tested = projectsIn(files, '').filter((project) =>
      /Test\.Sdk|xunit|nunit|mstest/i.test(textIn(files, project)),
    )
    const own = projectOf(files, path)
    const project =
      tested.find(
        (other) => own !== undefined && (other === own || textIn(files, other).includes(`${stemOf(own)}.csproj`)),
      ) ?? tested[0]
    return project === undefined ? undefined : dotnetCommand(project, [])
  },
}

function dotnetCommand(project: string, words: string[]): Invocation {
  return { folder: '', words: ['dotnet', 'test', pathArgument('', project), ...words] }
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

function holds(term: string, files: FileSource, path: string, test: Definition): boolean {
  const { property, operator, value } = readCondition(term)
  if (!property) return true
  const namespace = namespaceIn(files, path)
  const owner = unique([...(namespace ? [namespace] : []), ...test.parents]).join('.')
  const whole = property === 'Name' ? test.name : property === 'ClassName' ? owner : `${owner}.${test.name}`
  const [name, wanted] = [whole.toLowerCase(), value.toLowerCase().replaceAll('+', '.')]
  return (operator.endsWith('=') ? name === wanted : name.includes(wanted)) !== operator.startsWith('!')
}
