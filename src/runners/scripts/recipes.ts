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

/** The named recipes and those that they need, in the order in which they run. */
export function recipesToRun({ recipes }: RecipeBook, names: string[]): [string, Recipe][] {
  const seen = new Set<string>()
  const visit = (name: string): [string, Recipe][] => {
    const recipe = recipes.get(name)
    if (!recipe || seen.has(name) || seen.size >= MOST_RECIPES) return []
    seen.add(name)
    return [...recipe.prerequisites.flatMap(visit), [name, recipe]]
  }
  return names.flatMap(visit)
}

/** A recipe's lines with the variables filled in. `reference` captures a variable's name. */
export function scriptsOfRecipe(
  [name, recipe]: [string, Recipe],
  folder: string,
  variables: Map<string, string>,
  reference: RegExp,
): Script[] {
  const fill = (text: string): string =>
    text.slice(0, LONGEST_LINE).replace(reference, (_, key: string) => variables.get(key)?.slice(0, 1024) ?? '')
  // Variables may refer to others, and to themselves, so the number of rounds is fixed.
  return recipe.lines
    .slice(0, 100)
    .map((line) => ({ name, folder, line: fill(fill(fill(line))).replace(/^[\s@+-]+/, '') }))
}

/** The recipe that runs the tests, if it can be run without arguments. */
export function testRecipeOf({ recipes }: RecipeBook): string | undefined {
  const isOptional = (parameter: string): boolean => /^\*|=/.test(parameter)
  return ['test', 'tests', 'check'].find((name) => recipes.get(name)?.parameters.every(isOptional))
}

/** The lines of a file, where a backslash at the end joins one to the next. */
export const logicalLines = (text: string): string[] => text.replaceAll('\\\n', ' ').split('\n')

export const wordsOf = (text: string): string[] => text.split(/\s+/).filter((word) => word !== '')
