import { addTo, groupBy, lazy, memoize, sum, unique } from '../../base/collections.js'
import { oneLine } from '../../base/lines.js'
import { compareText } from '../../base/paths.js'
import { escapeRegExp, isDistinct, squash } from '../../base/words.js'
import { isNamed, isType } from '../../languages/definition.js'
import type { Target } from '../../languages/imports/files.js'
import { IMPLICIT } from '../../languages/imports/resolver.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { roleOf, subjectOf } from '../../languages/roles.js'
import { headLineOf } from '../file-facts.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import { type Defined, declarationsIn, definedAmong, homeOf, symbolKey } from './meaning.js'

/** Only the start of a file is searched for names. */
const SEARCHED_LENGTH = 12_000
/** Of the names that most files contain, this many are followed to their definitions. */
const MAX_FOLLOWED = { inAll: 80, inPackage: 20 }
/** Constants say less about the code than its types and functions do. */
const MAX_VALUES = 4

/** A name that `user` seems to take from `module`. */
type Taken = { user: string; module: string; name: string }

/** The definitions that most of the `users` use, by their imports and the names that they contain. */
export function mostUsed(
  users: readonly string[],
  isWanted: (path: string) => boolean,
  most: number,
  graph: WorkspaceGraph,
): Array<Defined & { users: number }> {
  const sources = lazy(() => graph.files.paths.filter((path) => languageOf(path) && roleOf(path) === 'source'))
  const bySubject = lazy(() => groupBy(sources(), (path) => squash(subjectOf(path))))
  const taken = users.flatMap((user) => takenBy(user, (name) => bySubject().get(squash(name)) ?? [], graph))
  const home = memoize(homeOf)
  const likeliest = [...groupBy(taken, ({ module, name }) => `${home(module)}\0${name}`).values()]
    .map((alike) => ({ ...(alike[0] as Taken), users: unique(alike.map(({ user }) => user)) }))
    .filter(({ module }) => isWanted(module))
    .sort((a, b) => b.users.length - a.users.length || compareText(a.name, b.name))
  const found: Array<Defined & { users: string[] }> = []
  const followed = new Map<string, number>()
  for (const { module, name, users: own } of likeliest) {
    if (found.length >= 2 * most || sum(followed.values(), Number) >= MAX_FOLLOWED.inAll) break
    // The variables of a large Go package would otherwise crowd out all other names.
    if ((followed.get(home(module)) ?? 0) >= MAX_FOLLOWED.inPackage && home(module) !== module && followed.size > 1)
      continue
    addTo(followed, home(module), 1)
    const defined = definitionOf(module, name, graph)
    if (defined && isWanted(defined.path))
      found.push({ ...defined, users: own.filter((user) => user !== defined.path) })
  }
  let values = 0
  return [...groupBy(found, symbolKey).values()]
    .map((alike) => ({ ...(alike[0] as Defined), users: new Set(alike.flatMap((each) => each.users)).size }))
    .filter((each) => each.users > 0)
    .sort((a, b) => b.users - a.users)
    .filter(({ definition }) => definition.kind !== 'value' || ++values <= MAX_VALUES)
    .slice(0, most)
}

function takenBy(user: string, filesNamed: (name: string) => string[], { facts, imports }: WorkspaceGraph): Taken[] {
  const { grammar, folderIsPackage, hasImplicitImports } = languageOf(user) ?? {}
  const needsImports = grammar && !grammar.hasImplicitThis
  const { raw } = facts(user)
  const text = raw.text().slice(0, SEARCHED_LENGTH)
  const bare = new Set(
    text.match(/(?<![\w.])[A-Za-z]\w\w+/g)?.filter((name) => /^[A-Z]/.test(name) || isDistinct(name)),
  )
  const from = (module: string, names: Iterable<string>): Taken[] => [...names].map((name) => ({ user, module, name }))
  const outlinedIn = (module: string, isUsed: (name: string) => boolean): Taken[] => {
    const outline = facts(module).raw.outline()
    return outline.flatMap(({ name }) => (isUsed(name) ? { user, module, name } : []))
  }
  const imported = raw.imports().flatMap((statement) => {
    const [target] = statement.reexport ? [] : imports.locate(user, statement)
    if (!target || (target.names[0] ?? 'default') !== 'default') return target ? from(target.path, target.names) : []
    const qualifiers = [...statement.aliases.keys(), statement.specifier.split(/[./:]/).at(-1) ?? '']
    const members = qualifiers.flatMap(
      (word) => text.match(new RegExp(`(?<=\\b${escapeRegExp(word)}(?:\\.|::))\\w+`, 'g')) ?? [],
    )
    // A header's names are defined by the file of the same name.
    const twins = needsImports ? [] : filesNamed(subjectOf(target.path)).slice(0, 2)
    const included = twins.flatMap((module) => outlinedIn(module, (name) => bare.has(name)))
    return [...from(target.path, [...target.names, ...members]), ...included]
  })
  if (needsImports) return [...imported, ...from(user, folderIsPackage ? bare : [])]
  // A file of that name is no proof where imports are implicit: Elixir's `Enum` is not a project's `enum.ex`.
  if (hasImplicitImports) {
    const implicit = ({ path, names }: Target): Taken[] =>
      names.length > 0 ? from(path, names) : outlinedIn(path, (name) => raw.identifiers().has(name))
    return [...imported, ...imports.locate(user, IMPLICIT).flatMap(implicit)]
  }
  const byFileName = [...bare].flatMap((name) => {
    const [module, other] = filesNamed(name).filter((path) => familyOf(path) === familyOf(user))
    return module && !other ? from(module, [name]) : []
  })
  return [...imported, ...byFileName]
}

/** What a module offers under a name. Outlines are enough for a count, so only a default export is parsed. */
function definitionOf(module: string, name: string, { binder, facts, imports }: WorkspaceGraph): Defined | undefined {
  if (name === 'default') return definedAmong(declarationsIn(binder.modules.offered(module, name)))[0]
  const origin = languageOf(module)?.hasReexports ? imports.originsIn(module)(name) : undefined
  const paths = homeOf(module) === module ? [origin?.path ?? module] : []
  for (const path of [...paths, ...binder.modules.packages.definers(module, name)]) {
    const { outline, lines } = facts(path).raw
    const alike = outline().filter((each) => isNamed(each) && each.name === (origin ? origin.names[0] : name))
    const definition = alike.find(({ parents }) => parents.length === 0) ?? alike.find(isType)
    if (!definition) continue
    // An indented constant is one of a group, as Go writes an enum.
    const head = lines().text(oneLine(headLineOf(definition)))
    return definition.kind === 'value' && /^\s/.test(head) ? undefined : { path, definition }
  }
  return undefined
}
