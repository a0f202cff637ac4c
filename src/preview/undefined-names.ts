import { unique, uniqueBy } from '../base/collections.js'
import { fileNameOf } from '../base/paths.js'
import { editDistance, squash } from '../base/words.js'
import { findWords } from '../graph/find-words.js'
import type { Defined } from '../graph/names/meaning.js'
import { isSurelyLacking } from '../graph/references.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isType } from '../languages/definition.js'
import { entryPointsDeclaredBy } from '../languages/entry-points.js'
import { languageOf } from '../languages/index.js'
import { startParser } from '../languages/names/parser.js'
import { isCode } from '../languages/roles.js'
import type { UndefinedName } from '../schemas/preview.js'
import type { CorpusFile } from '../search/corpus.js'
import type { NameSearch } from '../search/name-search.js'
import { isFlagAbsent, nearestNames } from '../search/siblings.js'
import { isCompound, type WrittenName } from '../task/names.js'
import { isAskedFor, isDeclared, programsGiven, qualifiersOf } from '../task/own-names.js'
import type { Query } from '../task/query.js'
import type { Task } from '../task/task.js'

const MAX_NAMES = 8
const MAX_TRIED = 32
const MAX_IMPORTERS = 40
/** A shorter name differs from many others by two letters. */
const LEAST_MISSPELLED_LENGTH = 10

/** The project's own names that the failing tests use or the task's text has, and that its code lacks. */
export async function undefinedNames(
  { queries, bead }: Task,
  search: NameSearch,
  graph: WorkspaceGraph,
): Promise<UndefinedName[]> {
  const all = []
  for (const query of queries) {
    const isBead = query.kind === 'bead'
    const origin = {
      source_path: isBead ? graph.ledger.path : null,
      line: (isBead && bead && graph.ledger.lineOf(bead)) || null,
    }
    // A report's snippet is the reporter's own program. A bead's is often the code that is to be written.
    for (const name of query.names.filter(({ place }) => place !== 'snippet' || isBead).slice(0, MAX_TRIED))
      if (isAbsent(name, search) && (await isOwn(name, query, search, graph)))
        all.push({ name: name.text, form: name.form, ...origin })
  }
  const ofTests = queries.flatMap(({ unresolved }) =>
    unresolved.map(({ name, path, line, owner, module }) => {
      const home = owner && { name: owner.definition.name, source_path: owner.path, line: owner.definition.firstLine }
      const lacking = home ?? (module === undefined ? undefined : { name: module, source_path: module, line: null })
      return { name, form: 'name', source_path: path, line, ...(lacking && { owner: lacking }) }
    }),
  )
  return uniqueBy([...ofTests, ...all], ({ name }) => name)
    .slice(0, MAX_NAMES)
    .map(({ form, ...name }) => {
      const closest = form === 'path' ? [] : nearestNames(name.name, search)
      return { ...name, ...(closest.length > 0 && { closest_names: closest }) }
    })
}

function isAbsent({ form, text }: WrittenName, search: NameSearch): boolean {
  const { files, facts } = search.source
  if (form === 'literal' || (form === 'name' && !isCompound(text))) return false
  if (form === 'path') return files.named(fileNameOf(text)).length === 0
  const codeWith = (word: string, most: number): string[] => {
    const code = search.candidatesFor(word).filter(({ role }) => isCode(role))
    return [...search.linesWith(word, code, most).keys()]
  }
  if (form === 'name') return search.termsOf(text).size > 0 && codeWith(text, 0).length === 0
  // A library may derive a flag from a field or a parameter, and give it an opposite.
  const word = text.replace(/^--(?:no-)?/, '')
  const field = new RegExp(`^\\s*(?:pub )?${word}: `, 'm')
  return (
    !/^(?:help|version)$/.test(word) &&
    [text, `--${word}`].every((flag) => isFlagAbsent(flag, search)) &&
    !codeWith(word, MAX_IMPORTERS).some((path) => /\.(?:rs|py)$/.test(path) && field.test(facts(path).raw.text()))
  )
}

/** Whether a name that no code has is known to be the project's, and not a library's or a word of the writer's. */
async function isOwn(name: WrittenName, query: Query, search: NameSearch, graph: WorkspaceGraph): Promise<boolean> {
  const { body, kind } = query
  const { form, text } = name
  if (form === 'path')
    return /^[\w-][\w./-]*\/[\w.-]+$/.test(text) && graph.files.isFolder(text.split('/')[0] as string)
  if (form === 'flag')
    return isAskedFor(name, body) || programsGiven(name, body).some((program) => isOwnProgram(program, graph))
  const qualified = qualifiersOf(name, body)
  const owners = qualified.flatMap(([owner = '', more]) =>
    more === undefined && search.definitionsOf(owner).some(({ definition }) => isType(definition)) ? owner : [],
  )
  if (owners.length > 0) await startParser()
  return (
    (isAskedFor(name, body) ||
      (kind === 'bead' && isDeclared(name, body)) ||
      qualified.some(([first]) => first === 'crate') ||
      owners.some((owner) => isOwnMember(text, owner, search, graph)) ||
      (qualified.length === 0 && isMisspelled(name, body, search))) &&
    !isInUnreadCode(text, search)
  )
}

/** The scan counts no words of generated or minified code, nor of a large folder that it skips. */
function isInUnreadCode(name: string, { corpus, source: { files } }: NameSearch): boolean {
  const paths = files.paths.filter((path) => languageOf(path) && corpus.byPath.get(path)?.kind !== 'text')
  const { hits, unread } = findWords([name], files, paths)
  return hits.size > 0 || unread.some(({ words }) => words)
}

function isOwnProgram(program: string, { files, imports }: Pick<WorkspaceGraph, 'files' | 'imports'>): boolean {
  const declared = ['package.json', 'pyproject.toml'].flatMap((path) =>
    files.has(path) ? entryPointsDeclaredBy(path, files, imports) : [],
  )
  return (
    declared.some(({ kind, name }) => kind === 'executable' && name === program) ||
    files.isFolder(`cmd/${program}`) ||
    files.textIn('Cargo.toml').includes(`\nname = "${program}"`)
  )
}

/** Whether the word before a name is a type of the workspace, and of no library, that has no such member. */
function isOwnMember(text: string, owner: string, search: NameSearch, graph: WorkspaceGraph): boolean {
  const { binder, facts } = graph
  const types = unique(search.definitionsOf(owner).map(({ path }) => path)).flatMap((path) =>
    (binder.fileAt(path)?.named(owner) ?? []).filter(isType).map((definition) => ({ path, definition })),
  )
  const lacks = (type: Defined): boolean => {
    const file = binder.fileAt(type.path)
    const all = [binder.declarationOf(type)]
    const meaning = binder.types.member({ is: 'declared', all, certain: true }, text, true)
    if (!file || meaning.is !== 'lacking' || file.grammar?.builtins?.test(owner)) return false
    return isSurelyLacking(meaning, { is: 'name', text, at: 0, role: 'call' }, file, binder)
  }
  const importsNamesake = ({ path }: CorpusFile): boolean =>
    facts(path)
      .raw.imports()
      .some((each) => each.names.includes(owner) && graph.imports.locate(path, each).length === 0)
  return (
    types.length > 0 && types.every(lacks) && !search.candidatesFor(owner).slice(0, MAX_IMPORTERS).some(importsNamesake)
  )
}

/** Whether it differs by a letter or two from a name that the workspace defines. A plural is no slip. */
function isMisspelled({ text, place }: WrittenName, body: string, search: NameSearch): boolean {
  const isNamed = body.includes(`\`${text}`) || body.includes(`${text}(`) || place === 'title'
  if (place === 'snippet' || !isNamed || text.length < LEAST_MISSPELLED_LENGTH) return false
  const [closest = ''] = nearestNames(text, search)
  const distance = editDistance(squash(closest), squash(text))
  return distance > 0 && distance < 3 && text !== `${closest}s` && search.definitionsOf(closest).length > 0
}
