import { lazy, memoize, memoizeUntilForgotten, memoizeWeakly } from '../base/collections.js'
import { fileNameOf, folderOf } from '../base/paths.js'
import { type Ledger, loadLedger, loadLiveLedger } from '../beads/ledger.js'
import { EvidenceCatalog } from '../evidence/catalog.js'
import { ImportResolver } from '../languages/imports/resolver.js'
import { languageOf } from '../languages/index.js'
import { isProviderModule, subjectOf } from '../languages/roles.js'
import type { Withholding } from '../privacy/sensitive.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { changedSinceCommit } from '../workspace/git/diff.js'
import { readSkipped } from '../workspace/git/repository.js'
import { globMatcher } from '../workspace/settings/globs.js'
import type { Settings } from '../workspace/settings/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { contentKindOf, secretClassOf } from './content-kind.js'
import { type FileFacts, factsOf } from './file-facts.js'
import { Mentions } from './mentions.js'
import { Binder } from './names/binder.js'
import { Namesakes } from './namesakes.js'
import { References } from './references.js'

const mentionsOf = (paths: readonly string[]): Mentions => new Mentions(paths)
const namesakesOf = (paths: readonly string[]): Namesakes => new Namesakes(paths)
const isProvider = memoizeWeakly(({ path, raw }: FileFacts): boolean => isProviderModule(path, raw.text))

/** The workspace's nodes and edges, worked out only where a question reaches. */
export class WorkspaceGraph {
  readonly mentions: Mentions
  readonly namesakes: Namesakes
  readonly references: References
  readonly binder: Binder
  /** How many imports have been resolved. */
  importEdges = 0
  readonly #isProvider: (path: string) => boolean
  readonly imports: ImportResolver

  constructor(
    readonly files: ContentSource,
    readonly ledger: Ledger,
    readonly evidence: EvidenceCatalog,
    settings: Pick<Settings, 'providerGlobs'>,
  ) {
    this.#isProvider = globMatcher(settings.providerGlobs)
    this.mentions = files.fromPaths(mentionsOf)
    this.imports = new ImportResolver(files, (path) => this.facts(path).raw)
    this.namesakes = files.fromPaths(namesakesOf)
    const locate = this.imports.locate.bind(this.imports)
    this.binder = new Binder({ files, facts: this.facts, importedBy: this.importedBy, locate })
    this.references = new References(this.binder)
  }

  /** A file that is withheld, or matched by path only, has no text, and so no facts. */
  readonly facts = memoizeUntilForgotten((path: string): FileFacts => {
    const content = this.files.content(path)
    const hasText = contentKindOf(path, content) === 'text' && !this.withholding(path)
    return factsOf(path, hasText ? content : { problem: 'missing' })
  })

  /** The text that may be shown of any path that an answer names. It is '' for one that is not a listed file. */
  maskedText(path: string): string {
    return this.files.has(path) ? this.facts(path).text() : ''
  }

  /** Why a file's content must not be shown, if it must not. */
  readonly withholding = memoize((path: string): Withholding | undefined => {
    const unsafe = secretClassOf(path, this.files.content(path))
    if (unsafe) return { status: 'unsafe_to_emit', sensitiveClass: unsafe }
    return this.files.isSensitive(path) ? { status: 'sensitive_omitted', sensitiveClass: 'sensitive_path' } : undefined
  })

  isProviderSurface(path: string): boolean {
    return this.#isProvider(path) || isProvider(this.facts(path))
  }

  /** The workspace files that `path` imports, each with the names that it takes. */
  readonly importedBy = memoizeUntilForgotten((path: string): Map<string, string[]> => {
    const targets = this.facts(path).raw.text() === '' ? new Map() : this.imports.importedFiles(path)
    this.importEdges += targets.size
    return targets
  })

  /** Whether `path` imports `target` by name. It is much cheaper than `importedBy`, but misses a re-export. */
  importsByName(path: string, target: string): boolean {
    const name = languageOf(target)?.folderIsPackage ? fileNameOf(folderOf(target)) : subjectOf(target)
    return this.facts(path).raw.text().includes(name) && this.imports.importsBy(path, name, target)
  }

  /** Lets go of a file and what was worked out from it. If it is needed later, it is read again. */
  release(path: string): void {
    this.facts.forget(path)
    this.binder.forget(path)
    this.importedBy.forget(path)
    this.files.release(path)
  }
}

/** The graph of a snapshot, with beads and evidence judged as of `now`. */
export function openGraph({ root, files, settings, git }: Snapshot, now: number, ledger?: Ledger): WorkspaceGraph {
  const evidence = new EvidenceCatalog(files, {
    ...settings,
    now,
    changedSince: changedSinceCommit(git),
    read: (path) => files.record(path),
    problemOf: (path) => files.content(path).problem,
    skipped: lazy(async () => git && readSkipped(git).catch(() => undefined)),
  })
  return new WorkspaceGraph(files, ledger ?? loadLedger(root, now, settings), evidence, settings)
}

/** The same, for a request that turns on the state of a bead, and so is worth a run of `bd`. */
export const openLiveGraph = async (snapshot: Snapshot, now: number): Promise<WorkspaceGraph> =>
  openGraph(snapshot, now, await loadLiveLedger(snapshot.root, now, snapshot.settings))
