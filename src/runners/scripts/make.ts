import { joinPath } from '../../base/paths.js'
import { perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { Arguments } from '../command-line/arguments.js'
import type { ScriptTool } from '../command-line/calls.js'
import { enter, workspacePath } from '../command-line/scope.js'
import { isAssignment } from '../command-line/shell.js'
import { firstRecipeOf, logicalLines, type Recipe, type RecipeBook, scriptsToRun } from './recipes.js'

export const makeRecipes: ScriptTool = {
  id: 'make',

  expand(call) {
    if (call.program !== 'make' && call.program !== 'gmake') return undefined
    const options = new Arguments(call.args, '-C --directory -f --file')
    const place = enter(call, options.last('-C', '--directory'))
    const named = options.last('-f', '--file')
    const book = readMakefile(
      call.files,
      (named && workspacePath(place, named)) || makefileIn(call.files, place.folder),
    )
    const variables = new Map([['MAKE', 'make'], ...book.variables])
    for (const word of options.operands.filter(isAssignment)) {
      variables.set(word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1))
    }
    const goals = options.operands.filter((word) => !isAssignment(word) && !/^\d+$/.test(word))
    const names = goals.length > 0 ? goals : [...book.recipes.keys()].slice(0, 1)
    const scripts = scriptsToRun({ ...book, variables }, names, place.folder, /(?<!\$)\$[({](\w+)[)}]/g)
    return scripts.map((script) => ({ ...script, line: script.line.replaceAll('$$', '$') }))
  },

  commandFor(files, folder, names) {
    const goal = firstRecipeOf(readMakefile(files, makefileIn(files, folder)), names)
    return goal === undefined ? undefined : { folder, words: ['make', goal] }
  },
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
      current = wordsOf(goals)
        .slice(0, 20)
        .map((goal) => {
          const recipe = book.recipes.get(goal) ?? { parameters: [], prerequisites: [], lines: [] }
          recipe.prerequisites.push(...wordsOf(prerequisites).slice(0, 100))
          if (inline !== undefined) recipe.lines.push(inline)
          book.recipes.set(goal, recipe)
          return recipe
        })
    }
  }
  return book
})

const wordsOf = (text: string): string[] => text.split(/\s+/).filter((word) => word !== '')
