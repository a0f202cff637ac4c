import { uniqueBy } from '../base/collections.js'
import { fileNameOf } from '../base/paths.js'
import { editDistance, squash } from '../base/words.js'
import type { Defined } from '../graph/names/meaning.js'
import { scanFor } from '../graph/names/spellings.js'
import { isSurelyLacking } from '../graph/supplied-names.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isType } from '../languages/definition.js'
import { entryPointsDeclaredBy } from '../languages/entry-points.js'
import { textIn } from '../languages/imports/files.js'
import { languageOf } from '../languages/index.js'
import { isCode } from '../languages/roles.js'
import type { UndefinedName } from '../schemas/matches.js'
import type { CorpusFile } from '../search/corpus.js'
import type { QueryMatch } from '../search/query-match.js'
import { isFlagAbsent, nearestSpellings } from '../search/siblings.js'
import { definersOf, holdersOf, spellersOf } from '../search/spellers.js'
import { isCompound, type WrittenName } from '../task/names.js'
import { isAskedFor, isDeclared, programsGiven, qualifiersOf } from '../task/own-names.js'
import type { Task } from '../task/task.js'

const MAX_NAMES = 8
const MAX_TRIED = 32
const MAX_IMPORTERS = 40
/** A shorter name differs from many others by two letters. */
const LEAST_MISSPELLED_LENGTH = 10

/** The project's own names that the failing tests use or the task's text has, and that its code lacks. */
export function undefinedNames(matches: readonly QueryMatch[], { bead }: Task, graph: WorkspaceGraph): UndefinedName[] {
  const all = matches.flatMap((match) => {
    const { kind, names } = match.query
    const origin =
      kind === 'bead' ? { source_path: graph.ledger.path, line: bead?.line ?? null } : { source_path: null, line: null }
    const isBead = kind === 'bead'
    // A report's snippet is the reporter's own program. A bead's is often the code that is to be written.
    const absent = names
      .filter(({ place }) => place !== 'snippet' || isBead)
      .slice(0, MAX_TRIED)
      .filter((name) => isAbsent(name, match, graph) && isOwn(name, match, graph))
    return absent.map(({ text, form }) => ({ name: text, form, match, ...origin }))
  })
  const ofTests = matches.flatMap((match) =>
    match.query.unresolved.map(({ name, path, line, owner, module }) => {
      const home = owner && { name: owner.definition.name, source_path: owner.path, line: owner.definition.firstLine }
      const lacking = home ?? (module === undefined ? undefined : { name: module, source_path: module, line: null })
      return { name, form: 'name', match, source_path: path, line, ...(lacking && { owner: lacking }) }
    }),
  )
  return uniqueBy([...ofTests, ...all], ({ name }) => name)
    .slice(0, MAX_NAMES)
    .map(({ match, form, ...name }) => {
      const closest = form === 'path' ? [] : nearestSpellings(name.name, match.found, graph)
      return { ...name, ...(closest.length > 0 && { closest_names: closest }) }
    })
}

function isAbsent({ form, text }: WrittenName, { found }: QueryMatch, graph: WorkspaceGraph): boolean {
  if (form === 'literal' || (form === 'name' && !isCompound(text))) return false
  if (form === 'path') return !graph.files.paths.some((path) => `/${path}`.endsWith(`/${fileNameOf(text)}`))
  const spellers = (word: string): CorpusFile[] | undefined => {
    const holders = holdersOf(word, found)?.filter(({ role }) => isCode(role))
    return holders && spellersOf(word, holders, graph, form === 'flag' ? MAX_IMPORTERS : 0)
  }
  if (form === 'name') return spellers(text)?.length === 0
  // A library may derive a flag from a field or a parameter, and give it an opposite.
  const word = text.replace(/^--(?:no-)?/, '')
  const field = new RegExp(`^\\s*(?:pub )?${word}: `, 'm')
  return (
    !/^(?:help|version)$/.test(word) &&
    [text, `--${word}`].every((flag) => isFlagAbsent(flag, found, graph)) &&
    !spellers(word)?.some(({ path }) => /\.(?:rs|py)$/.test(path) && field.test(graph.facts(path).text()))
  )
}

/** Whether a name that no code has is known to be the project's, and not a library's or a word of the writer's. */
function isOwn(name: WrittenName, match: QueryMatch, graph: WorkspaceGraph): boolean {
  const { form, text } = name
  const { body, kind } = match.query
  if (form === 'path')
    return /^[\w-][\w./-]*\/[\w.-]+$/.test(text) && graph.files.isFolder(text.split('/')[0] as string)
  if (form === 'flag')
    return isAskedFor(name, body) || programsGiven(name, body).some((program) => isOwnProgram(program, graph))
  const qualified = qualifiersOf(name, body)
  return (
    (isAskedFor(name, body) ||
      (kind === 'bead' && isDeclared(name, body)) ||
      qualified.some((path) => path[0] === 'crate' || isOwnMember(text, path, match, graph)) ||
      (qualified.length === 0 && isMisspelled(name, match, graph))) &&
    !isInUnreadCode(text, match, graph)
  )
}

/** The search counts no words of generated or minified code. */
function isInUnreadCode(name: string, { found }: QueryMatch, { files }: WorkspaceGraph): boolean {
  const unread = files.paths.filter((path) => languageOf(path) && found.corpus.byPath.get(path)?.kind !== 'text')
  return scanFor([name], files, unread).size > 0
}

function isOwnProgram(program: string, { files, imports }: WorkspaceGraph): boolean {
  const declared = ['package.json', 'pyproject.toml'].flatMap((path) =>
    files.has(path) ? entryPointsDeclaredBy(path, files, imports) : [],
  )
  return (
    declared.some(({ kind, name }) => kind === 'executable' && name === program) ||
    files.isFolder(`cmd/${program}`) ||
    textIn(files, 'Cargo.toml').includes(`\nname = "${program}"`)
  )
}

/** Whether the word before a name is a type of the workspace, and of no library, that has no such member. */
function isOwnMember(
  text: string,
  [owner = '', more]: string[],
  { found }: QueryMatch,
  graph: WorkspaceGraph,
): boolean {
  const { binder } = graph
  const types = more === undefined ? definersOf(owner, found, graph).filter(({ definition }) => isType(definition)) : []
  const lacks = (type: Defined): boolean => {
    const file = binder.fileAt(type.path)
    const meaning = binder.types.member(
      { is: 'declared', all: [binder.declarationOf(type)], certain: true },
      text,
      true,
    )
    if (!file || meaning.is !== 'lacking' || file.grammar?.builtins?.test(owner)) return false
    return isSurelyLacking(meaning, { is: 'name', text, at: 0, role: 'call' }, file, graph)
  }
  const importsNamesake = ({ path }: CorpusFile): boolean =>
    graph
      .facts(path)
      .imports()
      .some((each) => each.names.includes(owner) && graph.imports.locate(path, each).length === 0)
  return (
    types.length > 0 &&
    types.every(lacks) &&
    !(holdersOf(owner, found) ?? []).slice(0, MAX_IMPORTERS).some(importsNamesake)
  )
}

/** Whether it differs by a letter or two from a name that the workspace defines. A plural is no slip. */
function isMisspelled({ text, place }: WrittenName, { found, query }: QueryMatch, graph: WorkspaceGraph): boolean {
  const isNamed = query.body.includes(`\`${text}`) || query.body.includes(`${text}(`) || place === 'title'
  if (place === 'snippet' || !isNamed || text.length < LEAST_MISSPELLED_LENGTH) return false
  const [closest = ''] = nearestSpellings(text, found, graph)
  const distance = editDistance(squash(closest), squash(text))
  return distance > 0 && distance < 3 && text !== `${closest}s` && definersOf(closest, found, graph).length > 0
}
