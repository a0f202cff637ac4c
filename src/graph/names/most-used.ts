import { groupBy, lazy, memoize, sum } from '../../base/collections.js'
import { oneLine } from '../../base/lines.js'
import { compareText, folderOf } from '../../base/paths.js'
import { isDistinct, squash } from '../../base/words.js'
import { isNamed, isType } from '../../languages/definition.js'
import { IMPLICIT } from '../../languages/imports/resolver.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { roleOf, subjectOf } from '../../languages/roles.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import { type Defined, definedAmong, homeOf, symbolKey } from './meaning.js'

/** Only the start of a file is searched for names. */
const SEARCHED_LENGTH = 12_000
/** Of the names that most files spell, this many are followed to their definitions. */
const MAX_FOLLOWED = 80
const MAX_FOLLOWED_IN_PACKAGE = 20
/** Constants say less about the code than its types and functions do. */
const MAX_VALUES = 4

interface Candidate {
  /** The file that is asked for the name. */
  module: string
  name: string
  users: Set<string>
}

/** The definitions that most of the `users` use, by their imports and the names that they spell. */
export function mostUsed(
  users: readonly string[],
  isWanted: (path: string) => boolean,
  most: number,
  graph: WorkspaceGraph,
): Array<Defined & { users: number }> {
  const candidates = new Map<string, Candidate>()
  const home = memoize(homeOf)
  const count = (module: string, name: string, user: string): void => {
    const key = `${home(module)}\0${name}`
    if (!candidates.get(key)?.users.add(user)) candidates.set(key, { module, name, users: new Set([user]) })
  }
  const bySubject = lazy(() =>
    groupBy(
      graph.files.paths.filter((path) => languageOf(path) && roleOf(path) === 'source'),
      (path) => squash(subjectOf(path)),
    ),
  )
  for (const user of users) {
    const language = languageOf(user)
    const needsImports = language?.grammar && !language.grammar.hasImplicitThis
    const facts = graph.facts(user).raw
    const text = facts.text().slice(0, SEARCHED_LENGTH)
    const bare = lazy(
      () => new Set(text.match(/(?<![\w.])[A-Za-z]\w\w+/g)?.filter((name) => /^[A-Z]/.test(name) || isDistinct(name))),
    )
    for (const imported of facts.imports().filter(({ reexport }) => !reexport)) {
      for (const { path, names } of graph.imports.locate(user, imported).slice(0, 1)) {
        const qualifiers = [...imported.aliases.keys(), imported.specifier.split(/[./:]/).at(-1) ?? ''].filter((word) =>
          /^\w+$/.test(word),
        )
        const isWhole = names.length === 0 || names[0] === 'default'
        const members = isWhole
          ? qualifiers.flatMap((word) => text.match(new RegExp(`(?<=\\b${word}(?:\\.|::))\\w+`, 'g')) ?? [])
          : []
        for (const name of [...names, ...members]) count(path, name, user)
        if (!isWhole || needsImports) continue
        // A header's names are defined by the file of the same name.
        for (const module of (bySubject().get(squash(subjectOf(path))) ?? []).slice(0, 2)) {
          for (const { name } of graph.facts(module).raw.outline()) if (bare().has(name)) count(module, name, user)
        }
      }
    }
    if (needsImports) for (const name of language?.folderIsPackage ? bare() : []) count(user, name, user)
    else if (language?.hasImplicitImports) {
      // A file of that name is no proof here: Elixir's `Enum` is not a project's `enum.ex`.
      for (const { path, names } of graph.imports.locate(user, IMPLICIT)) {
        const outline = names.length > 0 ? [] : graph.facts(path).raw.outline()
        const spelled = outline.filter(({ name, parents }) => parents.length === 0 && facts.identifiers().has(name))
        for (const name of [...names, ...spelled.map((each) => each.name)]) count(path, name, user)
      }
    } else {
      for (const name of bare()) {
        const [module, other] = (bySubject().get(squash(name)) ?? []).filter(
          (path) => familyOf(path) === familyOf(user),
        )
        if (module && !other) count(module, name, user)
      }
    }
  }

  const found: Array<Defined & { users: Set<string> }> = []
  const followed = new Map<string, number>()
  const likeliest = [...candidates.values()]
    .filter(({ module }) => isWanted(module))
    .sort((a, b) => b.users.size - a.users.size || compareText(a.name, b.name))
  for (const { module, name, users: own } of likeliest) {
    if (found.length >= 2 * most || sum(followed.values(), Number) >= MAX_FOLLOWED) break
    const times = followed.get(folderOf(module)) ?? 0
    if (times >= MAX_FOLLOWED_IN_PACKAGE && languageOf(module)?.grammar?.hasImplicitInterfaces && followed.size > 1)
      continue
    followed.set(folderOf(module), times + 1)
    const defined = definitionOf(module, name, graph)
    if (defined && isWanted(defined.path) && !isEnumerated(defined, graph)) found.push({ ...defined, users: own })
  }
  let values = 0
  return [...groupBy(found, symbolKey).values()]
    .map((alike) => {
      const { path, definition } = alike[0] as Defined
      return {
        path,
        definition,
        users: new Set(alike.flatMap((each) => [...each.users].filter((user) => user !== path))).size,
      }
    })
    .filter((each) => each.users > 0)
    .sort((a, b) => b.users - a.users)
    .filter(({ definition }) => definition.kind !== 'value' || ++values <= MAX_VALUES)
    .slice(0, most)
}

/** What a module offers under a name. Sketches are enough for a count, so only a default export is parsed. */
function definitionOf(module: string, name: string, graph: WorkspaceGraph): Defined | undefined {
  const { modules } = graph.binder
  if (name === 'default') {
    const meaning = modules.offered(module, name)
    return meaning?.is === 'declared' ? definedAmong(meaning.all)[0] : undefined
  }
  const origin = languageOf(module)?.hasReexports ? graph.imports.originsIn(module)(name) : undefined
  const paths = languageOf(module)?.grammar?.hasImplicitInterfaces ? [] : [origin?.path ?? module]
  for (const path of [...paths, ...modules.packages.definers(module, name)]) {
    const alike = graph
      .facts(path)
      .raw.outline()
      .filter((each) => isNamed(each) && each.name === (origin ? origin.names[0] : name))
    const definition = alike.find(({ parents }) => parents.length === 0) ?? alike.find(isType)
    if (definition) return { path, definition }
  }
  return undefined
}

/** One of a group of constants, as Go writes an enum. */
function isEnumerated({ path, definition }: Defined, graph: WorkspaceGraph): boolean {
  const { kind, firstLine, preambleLines = 0 } = definition
  const line = graph
    .facts(path)
    .raw.lines()
    .text(oneLine(firstLine + preambleLines))
  return kind === 'value' && /^\s/.test(line)
}
