import type { Stats } from 'node:fs'
import { lazy, sameItems } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { DiskFiles } from './disk-files.js'
import { FileMemory } from './file-memory.js'
import { Folders } from './folders.js'
import { Git } from './git.js'
import { type Commit, readHistory } from './history.js'
import { readOrigin, readRootCommit, workspaceIdOf } from './identity.js'
import { listWithGit } from './listing.js'
import { type RepositoryState, readRepositoryState, readUncommitted, type Uncommitted } from './repository.js'
import { gitTopLevel } from './root.js'
import { loadSettings, SETTINGS_PATH, type Settings, withNestedSettings } from './settings.js'
import { SETTLED_AFTER_MS } from './stamp.js'

/** The workspace as one request sees it. The slower git answers start on first use and run beside other work. */
export interface Snapshot {
  root: string
  settings: Settings
  files: DiskFiles
  /** Both are undefined outside git, or when git does not work here. */
  git: Git | undefined
  repository: RepositoryState | undefined
  /** Why git could not be used, although there is a `.git`. */
  gitProblem: string | undefined
  /** Outside git: the folders that may not be read. In git, their tracked files are listed, and are unreadable. */
  lockedFolders: string[]
  /** Set from a server's second request on. */
  memory: WorkspaceMemory | undefined
  /** Whether a path, present or not, is of the sort that gets ranked. */
  isInput(path: string): boolean
  history(): Promise<Commit[]>
  uncommitted(): Promise<Uncommitted>
  workspaceId(): Promise<string>
}

/** What a process that serves many requests keeps between them. Each part is checked before it is used again. */
export class WorkspaceMemory {
  readonly files = new FileMemory()
  /** How many requests it has seen. What only pays off in later ones is not prepared for the first. */
  requests = 0
  #past: Past | undefined
  #paths: readonly string[] = []
  #listing: { answer: OpenGit; holds(): boolean } | undefined
  #watchedAt = -Infinity

  pastOf(git: Git, head: string): Past {
    if (this.#past?.head !== head) this.#past = pastOf(git, head)
    return this.#past
  }

  /** The same list for the same paths, so that what was worked out from it is found again. */
  known(paths: readonly string[]): readonly string[] {
    if (!sameItems(paths, this.#paths)) this.#paths = paths
    return this.#paths
  }

  /** Git's last answers if nothing that they depend on has changed, else those of `ask`. */
  async listing(git: Git, ask: () => Promise<OpenGit | NoGit>): Promise<OpenGit | NoGit> {
    if (this.#listing?.holds()) return { ...this.#listing.answer, git }
    this.#listing = undefined
    const askedAt = Date.now()
    const answer = await ask()
    if ('problem' in answer || this.requests < 2 || askedAt - this.#watchedAt < SETTLED_AFTER_MS) return answer
    this.#watchedAt = askedAt
    const { watchListing } = await import('./listing-watch.js')
    const holds =
      answer.listed.length > 0 && (await watchListing(git, answer.listed, answer.repository?.branch ?? null, askedAt))
    this.#listing = holds ? { answer, holds } : undefined
    return answer
  }
}

export interface SnapshotOptions {
  memory?: WorkspaceMemory
  /** The file that stdout is redirected to, which is never an input. */
  stdout?: Stats
  /** Start reading history at once, because the caller will need it. */
  eagerHistory?: boolean
}

/** These folders are read only through their own parsers. */
const OWN_FOLDERS = /(^|\/)\.(ctx|beads)\//

export async function takeSnapshot(root: string, options: SnapshotOptions = {}): Promise<Snapshot> {
  let settings = await loadSettings(root)
  const isInput = (path: string): boolean => !OWN_FOLDERS.test(path) && !settings.isExcluded(path)
  const { memory } = options
  if (memory) memory.requests++
  const asked = gitTopLevel(root) === undefined ? undefined : new Git(root)
  const found = asked && (await (memory?.listing(asked, () => openGit(asked, options)) ?? openGit(asked, options)))
  const { git, repository, past, origin, listed, folders } =
    found && 'git' in found ? found : { ...NO_GIT, folders: new Folders(root) }
  const lockedFolders: string[] = []
  // Git lists nothing under a root that it ignores.
  const all =
    listed.length > 0 || repository?.prefix === ''
      ? listed
      : await walk(root, isInput, settings.maxFiles, lockedFolders)
  const sorted = all.filter(isInput).sort()
  const inputs = memory?.known(sorted) ?? sorted
  const { isExcluded } = settings
  settings = await withNestedSettings(settings, folders, inputs)
  const rest = settings.isExcluded === isExcluded ? inputs : inputs.filter(isInput)
  const paths = rest.length === inputs.length ? inputs : rest
  if (paths.length > settings.maxFiles) {
    const fix = `Narrow it with --root, or set "excludes" or "maxFiles" in ${SETTINGS_PATH}.`
    throw new CtxError('too_many_files', `The workspace holds more than ${settings.maxFiles} files. ${fix}`)
  }
  return {
    root,
    settings,
    files: new DiskFiles(root, paths, {
      memory: memory?.files,
      folders,
      stdout: options.stdout,
      isSensitive: settings.isSensitive,
    }),
    git,
    repository,
    gitProblem: found && 'problem' in found ? found.problem : undefined,
    memory: memory && memory.requests > 1 ? memory : undefined,
    lockedFolders,
    isInput,
    history: async () => (await past?.history()) ?? [],
    uncommitted: lazy(async () =>
      git && repository ? readUncommitted(git, repository.prefix) : { modified: [], untracked: [] },
    ),
    workspaceId: async () => workspaceIdOf((await origin?.()) ?? (await past?.rootCommit()), root, repository?.prefix),
  }
}

interface OpenGit {
  git: Git | undefined
  repository: RepositoryState | undefined
  past: Past | undefined
  origin?: () => Promise<string | undefined>
  listed: string[]
  folders: Folders
}

interface NoGit {
  problem: string
}

const NO_GIT: Omit<OpenGit, 'folders'> = { git: undefined, repository: undefined, past: undefined, listed: [] }

async function openGit(git: Git, options: SnapshotOptions): Promise<OpenGit | NoGit> {
  const readPast = async (): Promise<Pick<OpenGit, 'repository' | 'past' | 'origin'>> => {
    // The log is the slowest answer. With no memory to check, it need not wait to learn which commit HEAD is.
    const early = options.eagerHistory && !options.memory ? readHistory(git, 'HEAD') : undefined
    const repository = await readRepositoryState(git)
    const past = repository.head
      ? (options.memory?.pastOf(git, repository.head) ?? pastOf(git, repository.head, early))
      : undefined
    if (options.eagerHistory) void past?.history()
    return { repository, past, origin: past && lazy(() => readOrigin(git, past.head)) }
  }
  try {
    // Each start of git holds this thread up, so the answer that is needed first is asked for first.
    const [listed, state] = await Promise.all([listWithGit(git), readPast()])
    return { git, ...state, listed, folders: new Folders(git.folder) }
  } catch (error) {
    return { problem: (error as Error).message }
  }
}

async function walk(
  root: string,
  isInput: (path: string) => boolean,
  maxFiles: number,
  locked: string[],
): Promise<string[]> {
  const { listWithoutGit } = await import('./walk.js')
  return listWithoutGit(root, (path) => !isInput(path), maxFiles, locked)
}

/** What follows from a commit, and so never changes. */
interface Past {
  head: string
  history(): Promise<Commit[]>
  rootCommit(): Promise<string | undefined>
}

const pastOf = (git: Git, head: string, early?: Promise<Commit[]>): Past => ({
  head,
  history: lazy(() => early ?? readHistory(git, head)),
  rootCommit: lazy(() => readRootCommit(git, head)),
})
