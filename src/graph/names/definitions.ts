import { groupBy, unique } from '../../base/collections.js'
import { holdsLine } from '../../base/lines.js'
import { compareText, fileNameOf, folderOf } from '../../base/paths.js'
import { editDistance, squash } from '../../base/words.js'
import { languageOf } from '../../languages/index.js'
import { isWordCharacter } from '../../languages/names/code.js'
import { isField, isNamed, looksDeclared } from '../../languages/names/file-names.js'
import { roleOf, subjectOf } from '../../languages/roles.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import { type Defined, qualifiedName, symbolKey } from './meaning.js'
import type { Spelling } from './spellings.js'
import { nearestFirst, wordOf } from './uses.js'

/** How much code is outlined in search of a name's definitions. Files that look as if they define it come first. */
const OUTLINED_BYTES = 4_000_000
/** Fields take a close look, so fewer files are searched for them. */
const FIELD_FILES = 60
const MAX_CLOSEST = 5
const MAX_NEAR_WORDS = 5000
const COMPARED_LENGTH = 64

/** The definitions of `word` that fit `owners`, a list of types, modules or packages. Fields count only by themselves. */
export function definitionsOf(
  word: string,
  owners: readonly string[],
  spellings: readonly Spelling[],
  graph: WorkspaceGraph,
): Defined[] {
  let room = OUTLINED_BYTES
  const paths = nearestFirst(spellings.filter(({ path }) => languageOf(path)))
    .sort((a, b) => Number(b.looksDeclared) - Number(a.looksDeclared))
    .filter(({ bytes }) => {
      room -= bytes
      return room + bytes > 0
    })
    .map(({ path }) => path)
  const fitting = (among: string[]): Defined[] =>
    among
      .flatMap((path) => (graph.facts(path).names()?.named(word) ?? []).map((definition) => ({ path, definition })))
      .filter((defined) => isOwnedBy(defined, owners))
  const outlines = (path: string, name: string | undefined): boolean =>
    graph
      .facts(path)
      .outline()
      .some((definition) => isNamed(definition) && (name === undefined || wordOf(definition.name) === name))
  const outlined = fitting(paths.filter((path) => outlines(path, word))).filter(
    ({ definition }) => !isField(definition),
  )
  if (outlined.length === 0) return fitting(paths.filter((path) => outlines(path, owners.at(-1))).slice(0, FIELD_FILES))
  // A constructor has the name of its class, and is part of it.
  const classes = new Set(outlined.map(({ path, definition }) => `${path} ${qualifiedName(definition)}`))
  const whole = outlined.filter(({ path, definition }) => !classes.has(`${path} ${definition.parents.join('.')}`))
  const exact = whole.filter(({ definition }) => owners.length > 0 && definition.parents.at(-1) === owners.at(-1))
  return exact.length > 0 ? exact : whole
}

function isOwnedBy({ path, definition: { parents } }: Defined, owners: readonly string[]): boolean {
  const owner = owners.at(-1)
  if (owner === undefined || parents.at(-1) === owner) return true
  // A Lua module calls itself `M`, and others call it after its file.
  if (parents.length > 0 && parents.join() !== 'M') return false
  return [subjectOf(path), fileNameOf(path), ...folderOf(path).split('/')].map(squash).includes(squash(owner))
}

/** The definitions by symbol, in their order. */
export const symbolsOf = (all: readonly Defined[]): Defined[][] => [...groupBy(all, symbolKey).values()]

/** What a line defines, or else the innermost definition that holds it, with any overloads. */
export function definitionsAt(path: string, line: number, graph: WorkspaceGraph): Defined[] {
  const file = graph.facts(path).names()
  const around = (file?.definitions() ?? []).filter((each) => holdsLine(each, line))
  const [found] = [
    ...around.filter((each) => !isField(each) && file?.lineAt(file.offsetOf(each)) === line),
    ...around.sort((a, b) => b.parents.length - a.parents.length),
  ]
  const all = found ? file?.ownedBy(found.parents.join('.'), wordOf(found.name)) : undefined
  return (all ?? []).map((definition) => ({ path, definition }))
}

/** The defined names that are spelled most like `word`. A near miss shares its start, its middle or its end. */
export function closestNames(word: string, graph: WorkspaceGraph): string[] {
  const wanted = squash(word).slice(0, COMPARED_LENGTH)
  const size = Math.max(2, Math.min(6, wanted.length >> 1))
  const starts = [0, (wanted.length - size) >> 1, wanted.length - size]
  const parts = unique(starts.map((start) => [...wanted.slice(start, start + size)].join('_?')))
  if (wanted.length < 3) return []
  const anyPart = new RegExp(parts.join('|'), 'gi')
  const homes = new Map<string, Set<string>>()
  for (const path of graph.files.paths.filter((each) => languageOf(each) && roleOf(each) === 'source')) {
    const text = graph.files.glance(path).bytes?.toString('latin1') ?? ''
    for (let match = anyPart.exec(text); match; match = anyPart.exec(text)) {
      let [start, end] = [match.index, anyPart.lastIndex]
      while (isWordCharacter(text[start - 1])) start--
      while (isWordCharacter(text[end])) end++
      anyPart.lastIndex = end
      const isHead = looksDeclared(text, start) || /^\(.*\{\r?\n/.test(text.slice(end, end + 200))
      const name = text.slice(start, end)
      if (isHead && (homes.has(name) || homes.size < MAX_NEAR_WORDS))
        homes.set(name, (homes.get(name) ?? new Set()).add(path))
    }
  }
  const defines = (path: string, name: string): boolean =>
    graph
      .facts(path)
      .outline()
      .some((definition) => isNamed(definition) && definition.name === name)
  return [...homes.keys()]
    .map((name) => {
      const other = squash(name).slice(0, COMPARED_LENGTH)
      const distance = editDistance(wanted, other) / Math.max(wanted.length, other.length)
      return { name, distance: other.includes(wanted) ? distance / 2 : distance }
    })
    .filter(({ distance }) => distance <= 0.45)
    .sort((a, b) => a.distance - b.distance || compareText(a.name, b.name))
    .slice(0, 4 * MAX_CLOSEST)
    .flatMap(({ name }) => ([...(homes.get(name) ?? [])].slice(0, 8).some((path) => defines(path, name)) ? name : []))
    .slice(0, MAX_CLOSEST)
}
