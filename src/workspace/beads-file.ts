import { readdirSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { isJsonObject, parseJson } from '../base/jsonl.js'
import { decodeText, toUtf8 } from './decode.js'
import { describeProblem, readRegularFile } from './read-file.js'
import { gitTopLevel, mainCheckoutOf } from './root.js'
import { insideRoot, pathFrom, realPath } from './user-paths.js'

type BeadsLocation = {
  /** For display, and never absolute. */
  path: string
  /** The command that writes the file from the tracker's database. */
  exportCommand: string
} & (
  | { state: 'absent' | 'no_export' }
  | { state: 'unreadable'; problem: string; action: string }
  | { state: 'found'; absolutePath: string; hasDatabase: boolean }
)

export type BeadsFile =
  | Exclude<BeadsLocation, { state: 'found' }>
  | (Pick<BeadsLocation, 'path' | 'exportCommand'> & { state: 'loaded'; bytes: Buffer })

const DEFAULT_PATH = '.beads/issues.jsonl'
const DEFAULT_LOCATION = { path: DEFAULT_PATH, exportCommand: `bd export -o ${DEFAULT_PATH}` }
const MAX_EXPORT_BYTES = 1024 ** 3
const MAX_SETTINGS_BYTES = 1024 ** 2
const MAX_REDIRECTS = 10
/** Logs and merge leftovers that lie beside the export. Old metadata sometimes names one by mistake. */
const NOT_ISSUES = /^(?:deletions|interactions|sync_base|beads\.(?:base|left|right))\.jsonl$/

/** Finds the JSONL export that `bd` or `br` would use in `root`, from files alone. */
export function locateBeads(root: string): BeadsLocation {
  const realRoot = realPath(root) ?? resolve(root)
  const { BEADS_DIR, BEADS_JSONL } = process.env
  if (BEADS_JSONL) {
    const file = realPath(resolve(realRoot, BEADS_JSONL))
    if (file === undefined) return unreadable('BEADS_JSONL names no file', 'Correct or unset BEADS_JSONL.')
    const path = insideRoot(file, realRoot) ?? '$BEADS_JSONL'
    return { state: 'found', path, exportCommand: 'br sync --flush-only', absolutePath: file, hasDatabase: false }
  }
  if (BEADS_DIR) {
    const folder = realPath(resolve(realRoot, BEADS_DIR))
    if (folder === undefined) return unreadable('BEADS_DIR names no folder', 'Correct or unset BEADS_DIR.')
    return inFolder(
      folder,
      realRoot,
      (file) => insideRoot(file, realRoot) ?? `$BEADS_DIR/${relativePath(folder, file)}`,
    )
  }
  return inCheckout(realRoot)
}

/** The export's bytes as UTF-8, or why there are none. */
export function readBeadsFile(root: string): BeadsFile {
  const location = locateBeads(root)
  if (location.state !== 'found') return location
  const { path, exportCommand } = location
  const read = readRegularFile(location.absolutePath, { maxBytes: MAX_EXPORT_BYTES })
  if (read.problem) {
    const cause = describeProblem(read.problem, MAX_EXPORT_BYTES)
    const action = `Make it a readable file, or write it again with: ${exportCommand}`
    return { state: 'unreadable', path, exportCommand, problem: `${path} cannot be read (${cause})`, action }
  }
  // `bd init` can leave an empty file that it never fills.
  if (read.bytes.length === 0 && location.hasDatabase) return { state: 'no_export', path, exportCommand }
  return { state: 'loaded', path, exportCommand, bytes: toUtf8(read.bytes) }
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
  const ownNames = namesIn(join(owner, '.beads'))
  if (main === undefined || ownNames.includes('redirect') || databaseIn(ownNames)) return own
  // In a linked worktree bd shares the main checkout's tracker, while br keeps to the worktree's own file.
  const mainOwner = join(main, relative(top, owner))
  const shared = locate(main, mainOwner)
  if (own.state !== 'found') return shared.state === 'absent' ? own : shared
  return shared.state === 'found' && databaseIn(namesIn(join(mainOwner, '.beads'))) === 'bd' ? shared : own
}

function inFolder(start: string, checkout: string, display: (file: string) => string): BeadsLocation {
  const folder = followRedirects(start)
  if (folder === undefined) {
    const redirect = display(join(start, 'redirect'))
    return unreadable(`${redirect} leads to no Beads folder`, `Correct or remove ${redirect}.`)
  }
  const names = namesIn(folder)
  const { value } = parseJson(smallText(join(folder, 'metadata.json')))
  const metadata = isJsonObject(value) ? value : {}
  const database = databaseIn(names)
  const tool = database ?? (/\.db$/.test(String(metadata.database)) && metadata.backend !== 'dolt' ? 'br' : 'bd')
  const candidates = [metadata.jsonl_export, exportPathIn(smallText(join(folder, 'config.yaml')))]
    .filter((name): name is string => typeof name === 'string' && name !== '' && name !== 'issues.jsonl')
    .concat('issues.jsonl', 'beads.jsonl')
    .filter((name) => !NOT_ISSUES.test(basename(name)))
    .map((name) => resolve(folder, name))
  const file = candidates.find((candidate) => realPath(candidate) !== undefined)
  const path = display(file ?? candidates[0] ?? folder)
  const exportCommand = tool === 'br' ? 'br sync --flush-only' : `bd export -o ${shellWord(path)}`
  if (file === undefined) {
    const isTracker = database !== undefined || names.includes('metadata.json') || names.includes('config.yaml')
    return { state: isTracker ? 'no_export' : 'absent', path, exportCommand }
  }
  const absolutePath = realPath(file) ?? file
  if (!isInside(absolutePath, checkout) && !isInside(absolutePath, folder))
    return leavesRoot(isInside(file, checkout) || isInside(file, folder) ? path : 'The Beads export')
  return {
    state: 'found',
    path: display(absolutePath),
    exportCommand,
    absolutePath,
    hasDatabase: database !== undefined,
  }
}

/** Undefined when a redirect dangles or loops. */
function followRedirects(start: string): string | undefined {
  let folder: string | undefined = start
  for (let hops = 0; folder !== undefined && hops <= MAX_REDIRECTS; hops++) {
    const target: string | undefined = smallText(join(folder, 'redirect'))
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

/** `export.path`, dotted or nested. A YAML library would cost every run more than reading the ledger does. */
function exportPathIn(yaml: string): string | undefined {
  let section = ''
  for (const line of yaml.split('\n')) {
    const [, indent, key, rest = ''] = /^([ \t]*)["']?([\w.-]+)["']?:(.*)/.exec(line) ?? []
    if (key === undefined) continue
    if (indent === '') section = key
    if ((indent === '' ? key : `${section}.${key}`) !== 'export.path') continue
    const value = rest.trim()
    return /^(["'])(.*?)\1/.exec(value)?.[2] ?? value.split(/(?:^| )#/)[0]?.trim()
  }
  return undefined
}

/** The tool that a database among these file names belongs to. */
function databaseIn(names: readonly string[]): 'bd' | 'br' | undefined {
  if (names.includes('embeddeddolt') || names.includes('dolt')) return 'bd'
  return names.some((name) => name.endsWith('.db')) ? 'br' : undefined
}

const unreadable = (problem: string, action: string): BeadsLocation => ({
  state: 'unreadable',
  ...DEFAULT_LOCATION,
  problem,
  action,
})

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

function smallText(file: string): string {
  const read = readRegularFile(file, { maxBytes: MAX_SETTINGS_BYTES, noFollow: true })
  return read.problem ? '' : decodeText(read.bytes)
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}
