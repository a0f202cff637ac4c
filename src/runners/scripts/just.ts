import { joinPath } from '../../base/paths.js'
import { nearestFolderWith, perFile, textIn } from '../../languages/imports/files.js'
import { Arguments, leadingOptionCount } from '../command-line/arguments.js'
import type { ScriptTool } from '../command-line/calls.js'
import { enter } from '../command-line/scope.js'
import { splitCommands } from '../command-line/shell.js'
import { firstRecipeOf, logicalLines, type Recipe, type RecipeBook, scriptsToRun } from './recipes.js'

const FILE_NAMES = ['justfile', 'Justfile', '.justfile']
const VALUED = '-f --justfile -d --working-directory'

export const justRecipes: ScriptTool = {
  id: 'just',

  expand(call) {
    if (call.program !== 'just') return undefined
    const count = leadingOptionCount(call.args, VALUED)
    const place = enter(call, new Arguments(call.args.slice(0, count), VALUED).last('-d', '--working-directory'))
    const folder = nearestFolderWith(call.files, joinPath(place.folder, 'justfile'), ...FILE_NAMES) ?? place.folder
    const book = readJustfile(call.files, folder)
    const [name = [...book.recipes.keys()][0] ?? '', ...args] = call.args.slice(count)
    const variables = new Map(book.variables)
    for (const [index, parameter] of (book.recipes.get(name)?.parameters ?? []).entries()) {
      const [, variadic, key = '', fallback = ''] = /^([*+]?)\$?([\w-]*)=?(.*)/s.exec(parameter) ?? []
      variables.set(key, (variadic ? args.slice(index).join(' ') : args[index]) || fallback)
    }
    return scriptsToRun({ ...book, variables }, [name], folder, /\{\{ ?([\w-]+) ?\}\}/g)
  },

  commandFor(files, folder, names) {
    const name = firstRecipeOf(readJustfile(files, folder), names)
    return name === undefined ? undefined : { folder, words: ['just', name] }
  },
}

const readJustfile = perFile((files, folder): RecipeBook => {
  const book: RecipeBook = { recipes: new Map(), variables: new Map() }
  let current: Recipe | undefined
  for (const line of logicalLines(FILE_NAMES.map((name) => textIn(files, folder, name)).join('\n'))) {
    const [, variable, value = ''] = /^(?:export )?([\w-]+) *:=(.*)/.exec(line) ?? []
    const [, name, parameters = '', prerequisites = ''] = /^@?([\w-]+)( [^:]*)?:(.*)/.exec(line) ?? []
    if (/^\s/.test(line)) current?.lines.push(line)
    else if (variable !== undefined) book.variables.set(variable, splitCommands(value)[0]?.[0] ?? '')
    else if (name !== undefined && !prerequisites.startsWith('=')) {
      current = {
        parameters: splitCommands(parameters).flat(),
        prerequisites: splitCommands(prerequisites).flat(),
        lines: [],
      }
      book.recipes.set(name, current)
    }
  }
  return book
})
