import { append, groupBy, lazy, memoize } from '../../collections.js'
import { fileNameOf, folderOf } from '../../paths.js'
import { subjectOf } from '../corpus.js'
import { type Language, languageOf } from '../languages/index.js'
import { Lexer } from '../languages/lexer.js'
import type { Definition } from '../outline.js'
import { roleOf } from '../roles.js'
import type { WorkspaceGraph } from '../workspace-graph.js'

/** A line that uses a definition. */
export interface Reference {
  line: number
  path: string
  definition: Definition
}

interface Defined {
  path: string
  definition: Definition
}

interface Use {
  name: string
  line: number
  /** What stands before its dot or arrow; '' for an expression, and undefined when there is no dot. */
  qualifier: string | undefined
  isCall: boolean
}

const IDENTIFIER = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`

/** Which definitions code uses. Names are matched among the files that it can see, with no knowledge of types. */
export class References {
  readonly #filesByFolder = lazy(() => groupBy(this.graph.files.paths, folderOf))
  readonly #definedIn = memoize((path: string) =>
    groupBy(
      this.graph
        .facts(path)
        .outline()
        .filter(({ kind }) => kind !== 'test' && kind !== 'suite' && kind !== 'section')
        .map((definition): Defined => ({ path, definition })),
      ({ definition }) => definition.name,
    ),
  )
  readonly #definedInFolder = memoize((folder: string) =>
    this.#merge((this.#filesByFolder().get(folder) ?? []).filter((path) => languageOf(path)?.folderIsPackage)),
  )

  /** Many files import the same package, so its table is made once. The key is its paths. */
  readonly #definedInAll = memoize((paths: string) => this.#merge(paths.split('\0')))

  constructor(private readonly graph: WorkspaceGraph) {}

  in(path: string): Reference[] {
    const language = languageOf(path)
    if (!language) return []
    const imports = this.graph.importedBy(path)
    const own = this.#definedIn(path)
    const beside = language.folderIsPackage ? this.#definedInFolder(folderOf(path)) : undefined
    const imported = [...groupBy(imports.keys(), folderOf).values()].map((paths) =>
      this.#definedInAll(paths.join('\0')),
    )
    const isTest = roleOf(path) === 'test'
    const isKin = ({ path: other }: Defined): boolean =>
      other !== path && languageOf(other)?.family === language.family && (isTest || roleOf(other) !== 'test')

    const resolve = (use: Use): Defined | undefined => {
      const { name, qualifier } = use
      const [local = [], packaged = [], foreign] = [
        own.get(name),
        beside?.get(name)?.filter(isKin),
        imported.flatMap((names) => names.get(name) ?? []),
      ]
      const isOwnMember = qualifier === undefined ? use.isCall : /^(this|self|Self|cls)$/.test(qualifier)
      const tiers = [
        local.filter((each) => (isTopLevel(each) ? qualifier === undefined : isOwnMember)),
        packaged.filter((each) => isTopLevel(each) && qualifier === undefined),
        foreign.filter(
          (each) => isTopLevel(each) && isImported(use, each.path, imports.get(each.path) ?? [], language),
        ),
        // The receiver's type is unknown, so a member counts only by its class's name or by a name too long for chance.
        [...local, ...packaged, ...foreign].filter(
          ({ definition: { parents } }) =>
            qualifier !== undefined && parents.length > 0 && (parents.at(-1) === qualifier || isDistinct(name)),
        ),
      ]
      const found = tiers.find((tier) => tier.length > 0) ?? []
      const owners = new Set(found.map(({ path: file, definition }) => `${file} ${definition.parents}`))
      return owners.size === 1 ? found[0] : undefined
    }

    const isKnown = memoize((name: string) => [own, beside, ...imported].some((names) => names?.has(name)))
    const resolved = new Map<string, Defined | undefined>()
    const references: Reference[] = []
    for (const use of usesIn(this.graph.facts(path).text(), language)) {
      if (!isKnown(use.name)) continue
      const key = `${use.qualifier} ${use.name} ${use.isCall}`
      if (!resolved.has(key)) resolved.set(key, resolve(use))
      const target = resolved.get(key)
      if (target) references.push({ line: use.line, ...target })
    }
    return references
  }

  #merge(paths: Iterable<string>): Map<string, Defined[]> {
    const merged = new Map<string, Defined[]>()
    for (const path of paths) {
      for (const [name, definitions] of this.#definedIn(path))
        for (const each of definitions) append(merged, name, each)
    }
    return merged
  }
}

const isTopLevel = ({ definition }: Defined): boolean => definition.parents.length === 0

const isDistinct = (name: string): boolean => name.length > 6 && /[a-z\d][A-Z]|[a-z\d]_[a-z]/.test(name)

/** Whether a use means a top-level name of the imported file `path`, from which the import takes `names`. */
function isImported({ name, qualifier, isCall }: Use, path: string, names: string[], language: Language): boolean {
  if (names.includes(name)) return qualifier === undefined
  if (qualifier === undefined) return names.length === 0 && !language.folderIsPackage && (isCall || /[A-Z_]/.test(name))
  const moduleName = language.folderIsPackage ? fileNameOf(folderOf(path)) : subjectOf(path)
  return qualifier === moduleName || (names.length === 0 && isDistinct(name))
}

/** The identifiers of the code itself, without those in comments and strings. */
function* usesIn(text: string, { syntax }: Language): Generator<Use> {
  const lexer = new Lexer(text, syntax)
  const token = new RegExp(`${IDENTIFIER}|[${syntax.openers}]`, 'g')
  let line = 1
  let nextLineEnd = text.indexOf('\n')
  let previous = { name: '', end: -1 }
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const { 0: name, index } = match
    if (name.length === 1 && syntax.openers.includes(name)) {
      token.lastIndex = Math.max(index + 1, lexer.skipInert(index))
      continue
    }
    for (; nextLineEnd >= 0 && nextLineEnd < index; nextLineEnd = text.indexOf('\n', nextLineEnd + 1)) line++
    const dot = /(?:::|->|(?<!\.)\.)$/.exec(text.slice(Math.max(0, index - 2), index))?.[0]
    const qualifier = dot && (previous.end === index - dot.length ? previous.name.replace(/^\$/, '') : '')
    previous = { name, end: token.lastIndex }
    yield { name, line, qualifier, isCall: text[token.lastIndex] === '(' }
  }
}
