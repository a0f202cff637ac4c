import { append } from '../../base/collections.js'
import type { ImportClause } from '../language.js'
import { matchAtStart, regex, WORD } from '../syntax/patterns.js'

/** `a, b as c` takes the names `a` and `b`, the second under an alias. */
export function readNames(list: string): { names: string[]; aliases: Map<string, string> } {
  const names: string[] = []
  const aliases = new Map<string, string>()
  for (const item of list.split(',')) {
    const [, name, alias] = matchAtStart(LISTED_NAME, item.trim()) ?? []
    if (name) names.push(name)
    if (name && alias) aliases.set(alias, name)
  }
  return { names, aliases }
}

const LISTED_NAME = regex`(${WORD})(?:\s+as\s+(${WORD}))?`

/** A module, or one name from it, which the file may know by an alias. */
export const moduleClause = (specifier: string, name?: string, alias?: string): ImportClause => ({
  specifier,
  names: name ? [name] : [],
  aliases: new Map(alias ? [[alias, name ?? '*']] : []),
})

const MAX_PATH_SEGMENTS = 32

/**
 * Flattens `a::{b, c::{d as e, *}}`, as Rust and PHP write imports, into one clause for each module.
 * A path's last segment counts as a name taken from the rest; `self` and `*` take the whole module.
 */
export function readUseTree(tree: string, separator: string): ImportClause[] {
  const namesByModule = new Map<string, string[]>()
  const wholeModules = new Set<string>()
  const prefixes: string[][] = []
  let path: string[] = []
  const aliasesByModule = new Map<string, [string, string][]>()
  let renaming = false
  for (const token of `${tree},`.match(/\/\/.*|(?:r#)?[\w\u00aa-\uffff]+|[{},*]/g) ?? []) {
    if (token.startsWith('//')) continue
    const prefix = prefixes.at(-1) ?? []
    if (token === '{') {
      prefixes.push([...prefix, ...path].slice(0, MAX_PATH_SEGMENTS))
      path = []
    } else if (token === ',' || token === '}') {
      const name = path.pop()
      const module = prefix.concat(path).join(separator)
      if (name === '*' || name === 'self') wholeModules.add(module)
      else if (name && module) append(namesByModule, module, name)
      else if (name) wholeModules.add(name)
      if (token === '}') prefixes.pop()
      path = []
      renaming = false
    } else if (token === 'as') renaming = true
    else if (renaming)
      append(aliasesByModule, [...prefix, ...path.slice(0, -1)].join(separator), [token, path.at(-1) ?? ''])
    else if (path.length < MAX_PATH_SEGMENTS) path.push(token.replace('r#', ''))
  }
  const clauses: ImportClause[] = Array.from(wholeModules, (specifier) => ({ specifier }))
  for (const [specifier, names] of namesByModule)
    clauses.push({ specifier, names, aliases: new Map(aliasesByModule.get(specifier)) })
  return clauses.filter(({ specifier }) => specifier !== '')
}
