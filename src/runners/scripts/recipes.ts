import type { Script } from '../command-line/calls.js'

/** The rules of a Makefile or justfile. */
export interface RecipeBook {
  recipes: Map<string, Recipe>
  variables: Map<string, string>
}

export interface Recipe {
  parameters: string[]
  prerequisites: string[]
  lines: string[]
}

const MOST_RECIPES = 50
const LONGEST_LINE = 8192

/** The lines of the named recipes and of those that they need, in order. `reference` captures a variable's name. */
export function scriptsToRun(book: RecipeBook, names: string[], folder: string, reference: RegExp): Script[] {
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

/** The first of the named recipes that can be run without arguments. */
export function firstRecipeOf({ recipes }: RecipeBook, names = ['test', 'tests', 'check']): string | undefined {
  const isOptional = (parameter: string): boolean => /^\*|=/.test(parameter)
  return names.find((name) => recipes.get(name)?.parameters.every(isOptional))
}

/** The lines of a file, where a backslash at the end joins one to the next. */
export const logicalLines = (text: string): string[] => text.replaceAll('\\\n', ' ').split('\n')
