import { joinPath } from '../../base/paths.js'
import { nearestFolderWith, perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments, leadingOptionCount } from '../command-line/arguments.js'
import { isAssignment, shellWords, splitCommands } from '../command-line/shell.js'
import { folderAfter, workspacePath } from '../command-line/test-run.js'
import type { Invocation, Script, ScriptTool } from '../runner.js'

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

const TEST_RECIPES = ['test', 'tests', 'check']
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

/** The command for the first of the named recipes that can be run without arguments. */
function recipeCommand(
  program: string,
  { recipes }: RecipeBook,
  folder: string,
  names = TEST_RECIPES,
): Invocation | undefined {
  const name = names.find((each) => recipes.get(each)?.parameters.every((parameter) => /^\*|=/.test(parameter)))
  return name === undefined ? undefined : { folder, words: [program, name] }
}

/** The lines of a file, where a backslash at the end joins one to the next. */
export const logicalLines = (text: string): string[] => text.replaceAll('\\\n', ' ').split('\n')

export const makeRecipes: ScriptTool = {
  id: 'make',

  expand(call) {
    if (call.program !== 'make' && call.program !== 'gmake') return []
    const options = new Arguments(call.args, '-C --directory -f --file')
    const folder = folderAfter(call, options.last('-C --directory'))
    const named = options.last('-f --file')
    const path = (named && workspacePath({ ...call, folder }, named)) || makefileIn(call.files, folder)
    const book = readMakefile(call.files, path)
    const variables = new Map([['MAKE', 'make'], ...book.variables])
    for (const word of options.operands.filter(isAssignment)) {
      variables.set(word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1))
    }
    const goals = options.operands.filter((word) => !isAssignment(word) && !/^\d+$/.test(word))
    const names = goals.length > 0 ? goals : [...book.recipes.keys()].slice(0, 1)
    const scripts = scriptsToRun({ ...book, variables }, names, folder, /(?<!\$)\$[({](\w+)[)}]/g)
    return scripts.map((script) => ({ ...script, line: script.line.replaceAll('$$', '$') }))
  },

  commandFor: (files, folder, names) =>
    recipeCommand('make', readMakefile(files, makefileIn(files, folder)), folder, names),
}

const makefileIn = (files: FileSource, folder: string): string =>
  ['GNUmakefile', 'makefile', 'Makefile'].map((name) => joinPath(folder, name)).find((path) => files.has(path)) ?? ''

const readMakefile = perFile((files, path): RecipeBook => {
  const book: RecipeBook = { recipes: new Map(), variables: new Map() }
  let current: Recipe[] = []
  for (const line of logicalLines(textIn(files, path))) {
    if (line.startsWith('\t')) {
      for (const recipe of current) recipe.lines.push(line)
      continue
    }
    const [, name, operator, value = ''] = /^(?:export |override )?(\w+)\s*([:?+]{0,2})=([^#]*)/.exec(line) ?? []
    const [, goals, prerequisites = '', inline] = /^([^\s:#=.][^:#=]*)::?([^;#=]*)(?:;(.*)|#|$)/.exec(line) ?? []
    if (name !== undefined) {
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

export const justRecipes: ScriptTool = {
  id: 'just',

  expand(call) {
    if (call.program !== 'just') return []
    const count = leadingOptionCount(call.args, JUST_VALUED)
    const start = folderAfter(
      call,
      new Arguments(call.args.slice(0, count), JUST_VALUED).last('-d --working-directory'),
    )
    const folder = nearestFolderWith(call.files, joinPath(start, 'justfile'), ...JUSTFILES) ?? start
    const book = readJustfile(call.files, folder)
    const [name = [...book.recipes.keys()][0] ?? '', ...args] = call.args.slice(count)
    const variables = new Map(book.variables)
    for (const [index, parameter] of (book.recipes.get(name)?.parameters ?? []).entries()) {
      const [, variadic, key = '', fallback = ''] = /^([*+]?)\$?([\w-]*)=?(.*)/s.exec(parameter) ?? []
      variables.set(key, (variadic ? args.slice(index).join(' ') : args[index]) || fallback)
    }
    return scriptsToRun({ ...book, variables }, [name], folder, /\{\{ ?([\w-]+) ?\}\}/g)
  },

  commandFor: (files, folder, names) => recipeCommand('just', readJustfile(files, folder), folder, names),
}

const readJustfile = perFile((files, folder): RecipeBook => {
  const book: RecipeBook = { recipes: new Map(), variables: new Map() }
  let current: Recipe | undefined
  for (const line of logicalLines(JUSTFILES.map((name) => textIn(files, folder, name)).join('\n'))) {
    const [, variable, value = ''] = /^(?:export )?([\w-]+) *:=(.*)/.exec(line) ?? []
    const [, name, parameters = '', prerequisites = ''] = /^@?([\w-]+)( [^:]*)?:(.*)/.exec(line) ?? []
    if (/^\s/.test(line)) current?.lines.push(line)
    else if (variable !== undefined) book.variables.set(variable, splitCommands(value)[0]?.[0] ?? '')
    else if (name !== undefined && !prerequisites.startsWith('=')) {
      current = { parameters: shellWords(parameters), prerequisites: shellWords(prerequisites), lines: [] }
      book.recipes.set(name, current)
    }
  }
  return book
})
