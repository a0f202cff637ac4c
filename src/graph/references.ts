import { append, groupBy, lazy, memoize } from '../collections.js'
import type { Definition } from '../languages/definition.js'
import { type Language, languageOf } from '../languages/index.js'
import { roleOf, subjectOf } from '../languages/roles.js'
import { type Use, usesIn } from '../languages/uses.js'
import { fileNameOf, folderOf } from '../paths.js'
import type { WorkspaceGraph } from './workspace-graph.js'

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

    const visible = memoize((name: string) =>
      candidatesOf(
        own.get(name) ?? [],
        beside?.get(name)?.filter(isKin) ?? [],
        imported.flatMap((names) => names.get(name) ?? []),
      ),
    )
    const references: Reference[] = []
    for (const use of usesIn(this.graph.facts(path).text(), language)) {
      const candidates = visible(use.name)
      const target =
        candidates && resolve(use, candidates, (file) => isImported(use, file, imports.get(file) ?? [], language))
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

/** The definitions of one name that a file can see, sorted by how a use could reach them. Overloads count once. */
interface Candidates {
  local: Defined[]
  localMembers: Defined[]
  packaged: Defined[]
  foreign: Defined[]
  members: Defined[]
  membersByClass: Map<string | undefined, Defined[]>
}

function candidatesOf(own: Defined[], beside: Defined[], imported: Defined[]): Candidates | undefined {
  if (own.length + beside.length + imported.length === 0) return undefined
  const keep = (all: Defined[], topLevel: boolean): Defined[] =>
    [
      ...groupBy(
        all.filter((each) => isTopLevel(each) === topLevel),
        ownerOf,
      ).values(),
    ].flatMap((overloads) => overloads.slice(0, 1))
  const members = keep([...own, ...beside, ...imported], false)
  return {
    local: keep(own, true),
    localMembers: keep(own, false),
    packaged: keep(beside, true),
    foreign: keep(imported, true),
    members,
    membersByClass: groupBy(members, ({ definition }) => definition.parents.at(-1)),
  }
}

/** The nearest candidates decide. If there are several, the use is left unlinked. */
function resolve(use: Use, candidates: Candidates, isReached: (path: string) => boolean): Defined | undefined {
  const { name, qualifier, isCall } = use
  const foreign = candidates.foreign.filter(({ path }) => isReached(path))
  const tiers =
    qualifier === undefined
      ? [candidates.local, isCall ? candidates.localMembers : [], candidates.packaged, foreign]
      : [
          /^(this|self|Self|cls)$/.test(qualifier) ? candidates.localMembers : [],
          foreign,
          // The receiver's type is unknown, so a member counts only by its class's name or by a name too long for chance.
          candidates.membersByClass.get(qualifier) ?? [],
          isDistinct(name) ? candidates.members : [],
        ]
  const nearest = tiers.find((tier) => tier.length > 0)
  return nearest?.length === 1 ? nearest[0] : undefined
}

const ownerOf = ({ path, definition }: Defined): string => `${path} ${definition.parents}`

const isTopLevel = ({ definition }: Defined): boolean => definition.parents.length === 0

const isDistinct = (name: string): boolean => name.length > 6 && /[a-z\d][A-Z]|[a-z\d]_[a-z]/.test(name)

/** Whether a use means a top-level name of the imported file `path`, from which the import takes `names`. */
function isImported({ name, qualifier, isCall }: Use, path: string, names: string[], language: Language): boolean {
  if (names.includes(name)) return qualifier === undefined
  if (qualifier === undefined) return names.length === 0 && !language.folderIsPackage && (isCall || /[A-Z_]/.test(name))
  const moduleName = language.folderIsPackage ? fileNameOf(folderOf(path)) : subjectOf(path)
  return qualifier === moduleName || (names.length === 0 && isDistinct(name))
}
