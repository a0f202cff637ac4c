import { createHash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { basename } from 'node:path'
import { lazy } from '../collections.js'
import { CtxError } from '../errors.js'
import { DiskFiles } from './disk-files.js'
import { FileMemory } from './file-memory.js'
import { Git } from './git.js'
import { type Commit, readHistory } from './history.js'
import { listWithGit } from './listing.js'
import {
  type RepositoryState,
  readRepositoryState,
  readRootCommit,
  readUncommitted,
  type Uncommitted,
} from './repository.js'
import { gitTopLevel } from './root.js'
import { loadSettings, SETTINGS_PATH, type Settings, withNestedSettings } from './settings.js'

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
  /** Whether a path, present or not, is of the sort that gets ranked. */
  isInput(path: string): boolean
  history(): Promise<Commit[]>
  uncommitted(): Promise<Uncommitted>
  workspaceId(): Promise<string>
}

/** What a process that serves many requests keeps between them. Each part is checked before it is used again. */
export class WorkspaceMemory {
  readonly files = new FileMemory()
  #past: Past | undefined

  pastOf(git: Git, head: string): Past {
    if (this.#past?.head !== head) this.#past = pastOf(git, head)
    return this.#past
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
  const found = gitTopLevel(root) === undefined ? undefined : await openGit(new Git(root), options)
  const { git, repository, past, listed } = found && 'git' in found ? found : NO_GIT
  // Git lists nothing under a root that it ignores.
  const all = listed.length > 0 || repository?.prefix === '' ? listed : await walk(root, isInput, settings.maxFiles)
  const inputs = all.filter(isInput)
  const { isExcluded } = settings
  settings = await withNestedSettings(settings, root, inputs)
  const paths = (settings.isExcluded === isExcluded ? inputs : inputs.filter(isInput)).sort()
  if (paths.length > settings.maxFiles) {
    const fix = `Narrow it with --root, or set "excludes" or "maxFiles" in ${SETTINGS_PATH}.`
    throw new CtxError('too_many_files', `The workspace holds more than ${settings.maxFiles} files. ${fix}`)
  }
  return {
    root,
    settings,
    files: new DiskFiles(root, paths, {
      memory: options.memory?.files,
      stdout: options.stdout,
      isSensitive: settings.isSensitive,
    }),
    git,
    repository,
    gitProblem: found && 'problem' in found ? found.problem : undefined,
    isInput,
    history: async () => (await past?.history()) ?? [],
    uncommitted: lazy(async () =>
      git && repository ? readUncommitted(git, repository.prefix) : { modified: [], untracked: [] },
    ),
    workspaceId: async () => {
      const origin = (await past?.rootCommit()) ?? `folder ${basename(root)}`
      return createHash('sha256')
        .update(`${origin}\n${repository?.prefix ?? ''}`)
        .digest('hex')
        .slice(0, 32)
    },
  }
}

interface OpenGit {
  git: Git | undefined
  repository: RepositoryState | undefined
  past: Past | undefined
  listed: string[]
}

const NO_GIT: OpenGit = { git: undefined, repository: undefined, past: undefined, listed: [] }

async function openGit(git: Git, options: SnapshotOptions): Promise<OpenGit | { problem: string }> {
  const readPast = async (): Promise<Pick<OpenGit, 'repository' | 'past'>> => {
    // The log is the slowest answer. With no memory to check, it need not wait to learn which commit HEAD is.
    const early = options.eagerHistory && !options.memory ? readHistory(git, 'HEAD') : undefined
    const repository = await readRepositoryState(git)
    const past = repository.head
      ? (options.memory?.pastOf(git, repository.head) ?? pastOf(git, repository.head, early))
      : undefined
    if (options.eagerHistory) void past?.history()
    return { repository, past }
  }
  try {
    const [state, listed] = await Promise.all([readPast(), listWithGit(git)])
    return { git, ...state, listed }
  } catch (error) {
    return { problem: (error as Error).message }
  }
}

async function walk(root: string, isInput: (path: string) => boolean, maxFiles: number): Promise<string[]> {
  const { listWithoutGit } = await import('./walk.js')
  return listWithoutGit(root, (path) => !isInput(path), maxFiles)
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
