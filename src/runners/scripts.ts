import { firstOf } from '../base/collections.js'
import { folderOf, foldersFrom, joinPath } from '../base/paths.js'
import { wildcardMatcher } from '../base/patterns.js'
import { jsonIn, perFile, stringsOf, tableOf } from '../languages/imports/files.js'
import type { FileSource } from '../workspace/file-source.js'
import { Arguments, isAssignment, leadingOptionCount, quoteWords, shellWords } from './command-line/arguments.js'
import { folderAfter, workspacePath } from './command-line/test-run.js'
import type { Call, Invocation } from './runner.js'

/** A tool that keeps shell commands under names. */
interface ScriptTool {
  id: string
  /** The shell lines that a call runs, if it is a call of this tool. */
  expand(call: Call): Script[]
  /** The command for the first of these scripts that `folder` has, by default those for tests. */
  commandFor(files: FileSource, folder: string, names?: string[]): Invocation | undefined
}

type Script = { name: string; folder: string; line: string }

/** The scripts of package.json, as npm, pnpm, Yarn and Bun run them. */
export const packageScripts: ScriptTool = {
  id: 'npm',
  expand(call) {
    if (/^(?:npm-run-all|run-[sp])$/.test(call.program)) return scriptsMatching(call)
    return /^(?:npm|pnpm|yarn|bun)$/.test(call.program) ? managerScripts(call) : []
  },
  commandFor(files, folder, names = ['test', 'test:unit', 'check']) {
    const name = names.find((key) => packageIn(files, folder).scripts.get(key)?.includes('no test specified') === false)
    if (name === undefined) return undefined
    const manager = packageManagerOf(files, folder)
    return { folder, words: name === 'test' && manager !== 'bun' ? [manager, name] : [manager, 'run', name] }
  },
}

function scriptsMatching({ files, folder, args }: Call): Script[] {
  const matchers = args.map(wildcardMatcher)
  const scripts = [...packageIn(files, folder).scripts].map(([name, line]) => ({ name, folder, line }))
  return scripts.filter(({ name }) => matchers.some((matches) => matches(name)))
}

function managerScripts(call: Call): Script[] {
  const { files, program } = call
  const valued = `--prefix -C --dir --cwd --workspace --filter -F --loglevel${program === 'npm' ? ' -w' : ''}`
  const [rest, own]: [string[], string[]] = [[...call.args], []]
  /** Takes the next word, if it is the one that is expected, and the manager's own options before it. */
  const take = (expected = /^/): string | undefined => {
    own.push(...rest.splice(0, leadingOptionCount(rest, valued)))
    return expected.test(rest[0] ?? '') ? rest.shift() : undefined
  }
  const member = take(/^workspace$/) && take()
  const verb = take(/^(?:run|run-script|exec|x|dlx)$/)
  const name = !verb && take(/^t$/) ? 'test' : take()
  // `bun test` is Bun's own runner.
  if (name === undefined || (program === 'bun' && !verb && name === 'test')) return []
  const isExec = verb !== undefined && !verb.startsWith('run')
  // npm keeps every option before `--` for itself.
  const keepsOptions = program === 'npm' && !isExec
  const options = new Arguments(keepsOptions ? [...own, ...rest] : own, valued)
  const args = keepsOptions
    ? [...options.operands, ...options.passedOn]
    : rest.filter((_, at) => at !== rest.indexOf('--'))
  const start = folderAfter(call, options.last('--prefix -C --dir --cwd'))
  const members = [...(member ? [member] : []), ...options.values('--workspace -w --filter -F')]
  if (options.has('-r --recursive --workspaces -ws')) members.push('*')
  const here = files.nearestFolderWith(start, 'package.json') ?? start
  return (members.length > 0 ? membersNamed(files, start, members) : [here]).flatMap((folder): Script[] => {
    const script = isExec ? undefined : packageIn(files, folder).scripts.get(name)
    if (script !== undefined) return [{ name, folder, line: `${script} ${quoteWords(args)}` }]
    const startsProgram = isExec || (program !== 'npm' && name !== 'test')
    return startsProgram ? [{ name: '', folder, line: quoteWords([name, ...args]) }] : []
  })
}

function membersNamed(files: FileSource, folder: string, selectors: string[]): string[] {
  const names = selectors.map((selector) => selector.replace(/^\.\.\.|\.\.\.$/g, ''))
  const matchers = names.flatMap((name) => [name, `@*/${name}`, joinPath(folder, name)].map(wildcardMatcher))
  const namesOf = (member: string): string[] => [member, ...stringsOf(packageIn(files, member).fields.name)]
  const members = files.named('package.json').map(folderOf)
  return members.filter((member) => member !== folder && matchers.some((matches) => namesOf(member).some(matches)))
}

/** The package.json of a folder, with its dependencies of every kind. */
export const packageIn = perFile((files, folder) => {
  const fields = jsonIn(files, joinPath(folder, 'package.json'))
  const scripts = Object.entries(tableOf(fields.scripts))
  const lines = scripts.filter((entry): entry is [string, string] => typeof entry[1] === 'string')
  const dependencies = new Set(Object.keys({ ...tableOf(fields.dependencies), ...tableOf(fields.devDependencies) }))
  return { fields, scripts: new Map(lines), dependencies }
})

const LOCKFILES = ['pnpm-lock.yaml', 'pnpm-workspace.yaml', 'yarn.lock', 'package-lock.json', 'bun.lock', 'bun.lockb']

export function packageManagerOf(files: FileSource, folder: string): string {
  const managerIn = (above: string): string | undefined => {
    const [declared = ''] = stringsOf(packageIn(files, above).fields.packageManager)
    const lockfile = LOCKFILES.find((name) => files.has(joinPath(above, name)))?.replace('package-lock', 'npm')
    return firstOf([declared, lockfile ?? ''], (name) => /^(?:npm|pnpm|yarn|bun)\b/.exec(name)?.[0])
  }
  return firstOf(foldersFrom(folder), managerIn) ?? 'npm'
}

/** The words that start an installed package's program in `folder`. */
export function packageProgram(files: FileSource, folder: string, program: string): string[] {
  const manager = packageManagerOf(files, folder)
  if (manager === 'pnpm') return ['pnpm', 'exec', program]
  if (manager !== 'yarn') return [manager === 'bun' ? 'bunx' : 'npx', program]
  // From version 2, Yarn hides the root's programs from a member unless it is asked.
  const fromRoot = folder !== '' && files.has('.yarnrc.yml') && !packageIn(files, folder).dependencies.has(program)
  return fromRoot ? ['yarn', 'run', '-T', program] : ['yarn', program]
}

export const DENO_SETTINGS = ['deno.json', 'deno.jsonc']

/** The tasks of deno.json. */
export const denoTasks: ScriptTool = {
  id: 'deno',

  expand({ program, args: [verb, ...rest], files, folder }) {
    if (program !== 'deno' || verb !== 'task') return []
    const [name = '', ...args] = rest.slice(leadingOptionCount(rest, '-c --config --cwd -f --filter'))
    const [settings = ''] = files.above(folder, ...DENO_SETTINGS)
    const line = taskIn(files, settings, name)
    return line === undefined ? [] : [{ name, folder: folderOf(settings), line: `${line} ${quoteWords(args)}` }]
  },

  commandFor(files, folder, names = ['test']) {
    const name = names.find((each) => DENO_SETTINGS.some((file) => taskIn(files, joinPath(folder, file), each)))
    return name === undefined ? undefined : { folder, words: ['deno', 'task', name] }
  },
}

function taskIn(files: FileSource, settings: string, name: string): string | undefined {
  const task = tableOf(jsonIn(files, settings).tasks)[name]
  return stringsOf(tableOf(task).command ?? task)[0]
}

/** The rules of a Makefile or justfile. */
interface RecipeBook {
  recipes: Map<string, Recipe>
  variables: Map<string, string>
}

interface Recipe {
  parameters: string[]
  prerequisites: string[]
  lines: string[]
}

const MOST_RECIPES = 50
const LONGEST_LINE = 8192

/** The lines of the named recipes and of those that they need, in order. `reference` captures a variable's name. */
function scriptsToRun(book: RecipeBook, names: string[], folder: string, reference: RegExp): Script[] {
  const { recipes, variables } = book
  const fill = (text: string): string =>
    text.slice(0, LONGEST_LINE).replace(reference, (_, key: string) => variables.get(key)?.slice(0, 1024) ?? '')
  const seen = new Set<string>()
  const visit = (name: string): Script[] => {
    const recipe = recipes.get(name)
    if (!recipe || seen.has(name) || seen.size >= MOST_RECIPES) return []
    seen.add(name)
    // Variables may refer to others, and to themselves, so the number of rounds is fixed.
    const lines = recipe.lines.slice(0, 100).map((line) => fill(fill(fill(line))).replace(/^[\s@+-]+/, ''))
    return [...recipe.prerequisites.flatMap(visit), ...lines.map((line) => ({ name, folder, line }))]
  }
  return names.flatMap(visit)
}

/** Finds the first of the named recipes that can be run without arguments. */
function recipeFinder(program: string, read: typeof readJustfile): ScriptTool['commandFor'] {
  return (files, folder, names = ['test', 'tests', 'check']) => {
    const { recipes } = read(files, folder)
    const name = names.find((each) => recipes.get(each)?.parameters.every((parameter) => /^\*|=/.test(parameter)))
    return name === undefined ? undefined : { folder, words: [program, name] }
  }
}

/** The lines of a file, where a backslash at the end joins one to the next. */
export const logicalLines = (text: string): string[] => text.replaceAll('\\\n', ' ').split('\n')

const makeRecipes: ScriptTool = {
  id: 'make',

  expand(call) {
    if (call.program !== 'make' && call.program !== 'gmake') return []
    const options = new Arguments(call.args, '-C --directory -f --file')
    const folder = folderAfter(call, options.last('-C --directory'))
    const named = options.last('-f --file')
    const path = (named && workspacePath({ ...call, folder }, named)) || makefileIn(call.files, folder)
    const book = readMakefile(call.files, path)
    const given = options.operands.filter(isAssignment).map((word) => word.split(/=(.*)/s, 2) as [string, string])
    const variables = new Map([['MAKE', 'make'], ...book.variables, ...given])
    const goals = options.operands.filter((word) => !isAssignment(word) && !/^\d+$/.test(word))
    const names = goals.length > 0 ? goals : [...book.recipes.keys()].slice(0, 1)
    const scripts = scriptsToRun({ ...book, variables }, names, folder, /(?<!\$)\$[({](\w+)[)}]/g)
    return scripts.map((script) => ({ ...script, line: script.line.replaceAll('$$', '$') }))
  },

  commandFor: recipeFinder('make', (files, folder) => readMakefile(files, makefileIn(files, folder))),
}

const makefileIn = (files: FileSource, folder: string): string =>
  files.firstIn(folder, 'GNUmakefile', 'makefile', 'Makefile') ?? ''

const readMakefile = perFile((files, path): RecipeBook => {
  const book: RecipeBook = { recipes: new Map(), variables: new Map() }
  let current: Recipe[] = []
  for (const line of logicalLines(files.textIn(path))) {
    const [, name, operator, value = ''] = /^(?:export |override )?(\w+)\s*([:?+]{0,2})=([^#]*)/.exec(line) ?? []
    const [, goals, prerequisites = '', inline] = /^([^\s:#=.][^:#=]*)::?([^;#=]*)(?:;(.*)|#|$)/.exec(line) ?? []
    if (line.startsWith('\t')) for (const recipe of current) recipe.lines.push(line)
    else if (name !== undefined) {
      const earlier = book.variables.get(name)
      if (operator === '+') book.variables.set(name, `${earlier ?? ''} ${value.trim()}`)
      else if (operator !== '?' || earlier === undefined) book.variables.set(name, value.trim())
    } else if (goals !== undefined) {
      current = wordsOf(goals, 20).map((goal) => {
        const recipe = book.recipes.get(goal) ?? { parameters: [], prerequisites: [], lines: [] }
        recipe.prerequisites.push(...wordsOf(prerequisites, 100))
        if (inline !== undefined) recipe.lines.push(inline)
        book.recipes.set(goal, recipe)
        return recipe
      })
    }
  }
  return book
})

const wordsOf = (text: string, most: number): string[] => text.match(/\S+/g)?.slice(0, most) ?? []

const JUSTFILES = ['justfile', 'Justfile', '.justfile']
const JUST_VALUED = '-f --justfile -d --working-directory'

const justRecipes: ScriptTool = {
  id: 'just',

  expand(call) {
    if (call.program !== 'just') return []
    const count = leadingOptionCount(call.args, JUST_VALUED)
    const options = new Arguments(call.args.slice(0, count), JUST_VALUED)
    const start = folderAfter(call, options.last('-d --working-directory'))
    const folder = call.files.nearestFolderWith(start, ...JUSTFILES) ?? start
    const book = readJustfile(call.files, folder)
    const [name = [...book.recipes.keys()][0] ?? '', ...args] = call.args.slice(count)
    const variables = new Map(book.variables)
    for (const [index, parameter] of (book.recipes.get(name)?.parameters ?? []).entries()) {
      const [, variadic, key = '', fallback = ''] = /^([*+]?)\$?([\w-]*)=?(.*)/s.exec(parameter) ?? []
      variables.set(key, (variadic ? args.slice(index).join(' ') : args[index]) || fallback)
    }
    return scriptsToRun({ ...book, variables }, [name], folder, /\{\{ ?([\w-]+) ?\}\}/g)
  },

  commandFor: recipeFinder('just', (files, folder) => readJustfile(files, folder)),
}

const readJustfile = perFile((files, folder): RecipeBook => {
  const book: RecipeBook = { recipes: new Map(), variables: new Map() }
  let current: Recipe | undefined
  for (const line of logicalLines(JUSTFILES.map((name) => files.textIn(folder, name)).join('\n'))) {
    const [, variable, value = ''] = /^(?:export )?([\w-]+) *:=(.*)/.exec(line) ?? []
    const [, name, parameters = '', prerequisites = ''] = /^@?([\w-]+)( [^:]*)?:(.*)/.exec(line) ?? []
    if (/^\s/.test(line)) current?.lines.push(line)
    else if (variable !== undefined) book.variables.set(variable, shellWords(value)[0] ?? '')
    else if (name !== undefined && !prerequisites.startsWith('=')) {
      current = { parameters: shellWords(parameters), prerequisites: shellWords(prerequisites), lines: [] }
      book.recipes.set(name, current)
    }
  }
  return book
})

export const SCRIPT_TOOLS: ScriptTool[] = [packageScripts, denoTasks, justRecipes, makeRecipes]

export const scriptsOf = (call: Call): Script[] => SCRIPT_TOOLS.flatMap((tool) => tool.expand(call))

/** The command for the first of these scripts or recipes that `folder` has, by default those for tests. */
export const scriptCommand = (files: FileSource, folder: string, names?: string[]): Invocation | undefined =>
  firstOf(SCRIPT_TOOLS, (tool) => tool.commandFor(files, folder, names))
