import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { readSettingsText, toUtf8 } from '../workspace/file-content.js'
import { isSame, wasSettledAt } from '../workspace/memory/versions.js'
import { describeProblem, namesIn, readRegularFile, statOf } from '../workspace/read-file.js'
import { gitTopLevel, mainCheckoutOf } from '../workspace/root.js'
import { insideRoot, pathFrom, realPath } from '../workspace/user-paths.js'
import { type Database, type LastWrite, lastDoltWrite, readTracker } from './tracker.js'

interface Place {
  /** For display, and never absolute. */
  path: string
  /** The command that writes the file from the tracker's database. */
  exportCommand: string
  /** The tracker's folder, written as `path` is, when the export was found through it. */
  folderPath?: string
  /** The database that `bd` can read without a server. `folder` is absolute, and `path` is for display. */
  embedded?: { folder: string; path: string; prefix: string } | undefined
}
type NoFile = { state: 'absent' | 'no_export' } | { state: 'unreadable'; problem: string; action: string }
type Found = { state: 'found'; absolutePath: string; folder: string; database?: Database }
/** `lastWrite` is known only for Dolt: `br` exports after each write, and touches its database on reads too. */
type Loaded = { state: 'loaded'; bytes: Buffer; exportedAt: number; lastWrite: LastWrite | 'on_server' | undefined }

type BeadsLocation = Place & (NoFile | Found)
export type BeadsFile = Place & (NoFile | Loaded)

const DEFAULT_PATH = '.beads/issues.jsonl'
const DEFAULT_LOCATION = { path: DEFAULT_PATH, exportCommand: `bd export -o ${DEFAULT_PATH}` }
const MAX_EXPORT_BYTES = 1024 ** 3
const MAX_REDIRECTS = 10

/** Finds the JSONL export that `bd` or `br` would use in `root`, from files alone. */
function locateBeads(root: string): BeadsLocation {
  const realRoot = realPath(root) ?? resolve(root)
  const { BEADS_DIR, BEADS_JSONL } = process.env
  if (BEADS_JSONL) {
    const file = realPath(resolve(realRoot, BEADS_JSONL))
    if (file === undefined) return unreadable('BEADS_JSONL names no file', 'Correct or unset BEADS_JSONL.')
    const path = insideRoot(file, realRoot) ?? '$BEADS_JSONL'
    return { state: 'found', path, exportCommand: 'br sync --flush-only', absolutePath: file, folder: dirname(file) }
  }
  if (BEADS_DIR) {
    const folder = realPath(resolve(realRoot, BEADS_DIR))
    if (folder === undefined) return unreadable('BEADS_DIR names no folder', 'Correct or unset BEADS_DIR.')
    const display = (file: string): string => insideRoot(file, realRoot) ?? `$BEADS_DIR/${relativePath(folder, file)}`
    return inFolder(folder, realRoot, display)
  }
  return inCheckout(realRoot)
}

type Read = ReturnType<typeof readRegularFile>

/** A server asks again and again. A file that was not changed just before it was read shows any later change in its times. */
let lastRead: Extract<Read, { bytes: Buffer }> | undefined

function readExport(file: string): Read {
  if (lastRead && isSame(lastRead.stats, statOf(file, true))) return lastRead
  const [time, read] = [Date.now(), readRegularFile(file, { maxBytes: MAX_EXPORT_BYTES })]
  if (read.problem) return read
  const decoded = { ...read, bytes: toUtf8(read.bytes) }
  lastRead = wasSettledAt(read.stats, time) ? decoded : undefined
  return decoded
}

/** The export's bytes as UTF-8, or why there are none. */
export function readBeadsFile(root: string): BeadsFile {
  const location = locateBeads(root)
  if (location.state !== 'found') return location
  const { absolutePath, folder, database, path, exportCommand, embedded } = location
  const read = readExport(absolutePath)
  if (read.problem) {
    const cause = describeProblem(read.problem, MAX_EXPORT_BYTES)
    const action = `Make it a readable file, or write it again with: ${exportCommand}`
    return { state: 'unreadable', path, exportCommand, embedded, problem: `${path} cannot be read (${cause})`, action }
  }
  // `bd init` can leave an empty file that it never fills.
  if (read.bytes.length === 0 && database) return { state: 'no_export', path, exportCommand, embedded }
  const lastWrite = database === 'dolt' ? lastDoltWrite(folder) : database === 'server' ? 'on_server' : undefined
  return { ...location, state: 'loaded', bytes: read.bytes, exportedAt: read.stats.mtimeMs, lastWrite }
}

function inCheckout(root: string): BeadsLocation {
  const top = gitTopLevel(root) ?? root
  let owner = root
  while (owner !== top && !namesIn(owner).includes('.beads')) owner = dirname(owner)
  const locate = (checkout: string, holder: string): BeadsLocation => {
    const folder = realPath(join(holder, '.beads'))
    if (folder === undefined) return { state: 'absent', ...DEFAULT_LOCATION }
    if (!isInside(folder, checkout)) return leavesRoot('.beads')
    return inFolder(folder, checkout, (file) => relativePath(root, file))
  }
  const own = locate(top, owner)
  const main = mainCheckoutOf(top)
  const ownFolder = join(owner, '.beads')
  if (main === undefined || namesIn(ownFolder).includes('redirect')) return own
  // Git brings the settings of a server into each worktree, so only data on disk makes the tracker its own.
  if ((readTracker(ownFolder).database ?? 'server') !== 'server') return own
  // In a linked worktree bd shares the main checkout's tracker, while br keeps to the worktree's own file.
  const shared = locate(main, join(main, relative(top, owner)))
  if (own.state !== 'found') return shared.state === 'absent' ? own : shared
  const isShared = shared.state === 'found' && (shared.database === 'dolt' || shared.database === 'server')
  return isShared ? shared : { ...own, embedded: shared.embedded }
}

function inFolder(start: string, checkout: string, display: (file: string) => string): BeadsLocation {
  const folder = followRedirects(start)
  if (folder === undefined) {
    const redirect = display(join(start, 'redirect'))
    return unreadable(`${redirect} leads to no Beads folder`, `Correct or remove ${redirect}.`)
  }
  const { exists, isBr, database, embeddedPrefix: prefix, exports: candidates } = readTracker(folder)
  const file = candidates.find((candidate) => realPath(candidate) !== undefined)
  const path = display(file ?? candidates[0] ?? folder)
  const exportCommand = isBr ? 'br sync --flush-only' : `bd export -o ${shellWord(path)}`
  const embedded = prefix === undefined ? undefined : { folder, path: display(folder), prefix }
  if (file === undefined) return { state: exists ? 'no_export' : 'absent', path, exportCommand, embedded }
  const absolutePath = realPath(file) ?? file
  if (!isInside(absolutePath, checkout) && !isInside(absolutePath, folder))
    return leavesRoot(isInside(file, checkout) || isInside(file, folder) ? path : 'The Beads export')
  const place = { path: display(absolutePath), exportCommand, folderPath: display(folder), embedded }
  return { ...place, state: 'found', absolutePath, folder, database }
}

/** Undefined when a redirect dangles or loops. */
function followRedirects(start: string): string | undefined {
  let folder: string | undefined = start
  for (let followed = 0; folder !== undefined && followed <= MAX_REDIRECTS; followed++) {
    const target: string | undefined = readSettingsText(join(folder, 'redirect'))
      .split('\n')
      .map((line) => line.trim())
      .find((line) => line !== '' && !line.startsWith('#'))
    if (target === undefined) return folder
    const next = realPath(resolve(dirname(folder), target.replaceAll('\\', '/')))
    if (next === folder) return folder
    folder = next
  }
  return undefined
}

function unreadable(problem: string, action: string): BeadsLocation {
  return { ...DEFAULT_LOCATION, state: 'unreadable', problem, action }
}

const leavesRoot = (what: string): BeadsLocation =>
  unreadable(`${what} leads out of the workspace`, 'Name a tracker elsewhere with BEADS_DIR or .beads/redirect.')

const relativePath = (from: string, to: string): string => {
  const path = pathFrom(from, to)
  // On Windows there is no relative path between two drives.
  return isAbsolute(path) ? basename(to) : path
}

const isInside = (path: string, folder: string): boolean => insideRoot(path, folder) !== undefined

function shellWord(path: string): string {
  if (path.startsWith('$BEADS_DIR/')) return `"$BEADS_DIR"/${shellWord(path.slice('$BEADS_DIR/'.length))}`
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`
}
