import type { Stats } from 'node:fs'
import { basename } from 'node:path'
import { lazy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import { DiskFiles } from './disk-files.js'
import { foldersOf, PathList } from './file-source.js'
import { Folders } from './folders.js'
import { askGit } from './git/answers.js'
import { Git, type Waiting } from './git/git.js'
import { type Commit, startPatches } from './git/history.js'
import { workspaceIdOf } from './git/identity.js'
import { type RepositoryState, readUncommitted, type Uncommitted } from './git/repository.js'
import type { WorkspaceMemory } from './memory/memory.js'
import { gitTopLevel } from './root.js'
import { loadSettings, SETTINGS_PATH, type Settings, withNestedSettings } from './settings/settings.js'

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
  /** Whether a path, present or not, is of the sort that gets ranked. */
  isInput(path: string): boolean
  history(): Promise<Commit[]>
  /** For `readWritten`, once. */
  patches: Waiting
  uncommitted(): Promise<Uncommitted>
  workspaceId(): Promise<string>
}

export interface SnapshotOptions {
  /** What earlier requests learned. Without it, nothing outlasts this one. */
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
  const { memory, stdout, eagerHistory = false } = options
  const asked = gitTopLevel(root) === undefined ? undefined : new Git(root)
  let gitProblem: string | undefined
  const asking = memory ? memory.begin(asked) : asked && askGit(asked, eagerHistory)
  const answers = await asking?.catch((error) => {
    gitProblem = (error as Error).message
  })
  const { repository, past, origin, listed = [], folders = new Folders(root) } = answers ?? {}
  if (eagerHistory) void past?.history()
  const git = answers ? asked : undefined
  const lockedFolders: string[] = []
  // Git lists nothing under a root that it ignores.
  const all =
    listed.length > 0 || repository?.prefix === ''
      ? listed
      : (await import('./walk.js')).listWithoutGit(root, (path) => !isInput(path), settings.maxFiles, lockedFolders)
  const { excludesKey } = settings
  let list = (memory?.listOf(all) ?? new PathList(all.sort())).where(excludesKey, isInput)
  settings = await withNestedSettings(settings, folders, list.derived.of(foldersOf, list.paths))
  if (settings.excludesKey !== excludesKey) list = list.where(settings.excludesKey, isInput)
  if (list.paths.length > settings.maxFiles) {
    const fix = `Narrow it with --root, or set "excludes" or "maxFiles" in ${SETTINGS_PATH}.`
    throw new CtxError('too_many_files', `The workspace holds more than ${settings.maxFiles} files. ${fix}`)
  }
  const disk = { memory, derived: list.derived, folders, stdout, isSensitive: settings.isSensitive }
  return {
    root,
    settings,
    files: new DiskFiles(root, list.paths, disk),
    git,
    repository,
    gitProblem,
    lockedFolders,
    isInput,
    history: async () => (await past?.history()) ?? [],
    patches: async (lines) => git && ((await memory?.patches(lines)) ?? (answers?.patches ?? startPatches(git))(lines)),
    uncommitted: lazy(async () =>
      git && repository ? readUncommitted(git, repository.prefix) : { modified: [], untracked: [] },
    ),
    workspaceId: async () => workspaceIdOf((await origin?.()) ?? (await past?.rootCommit()), root, repository?.prefix),
  }
}

/** A server that was started in the wrong folder would otherwise answer that nothing exists. */
export function emptyWorkspace({ root, files }: Snapshot): Diagnostic[] {
  const message = `The workspace is the folder "${basename(root) || root}", and it has no files, or only ignored ones.`
  const action = "Start ctx in the project's folder, or name that with --root."
  return files.paths.length > 0 ? [] : [{ reason: 'workspace_empty', message, action }]
}

/** Where there are no files, that is the likelier cause of a path or commit that is refused, so it is said first. */
export const blamingEmptiness =
  (snapshot: Snapshot) =>
  (error: unknown): never => {
    const [empty] = emptyWorkspace(snapshot)
    throw empty && error instanceof CtxError ? new CtxError(error.code, `${empty.message} ${error.message}`) : error
  }
