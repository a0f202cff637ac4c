import { addTo, firstOf, groupBy, sum, uniqueBy } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import { compareText, depthOf, fileNameOf, folderOf, foldersFrom, isUnder, joinPath } from '../base/paths.js'
import { type ContentKind, contentKindOf, isWithheld } from '../graph/content-kind.js'
import type { SourceFiles } from '../graph/file-facts.js'
import { mostUsed } from '../graph/names/most-used.js'
import { isCause, isCodePath, type Unread, unreadNotes } from '../graph/unread.js'
import { openGraph, type WorkspaceGraph } from '../graph/workspace-graph.js'
import { ruleFilePointers } from '../guidance/rule-files.js'
import { type EntryPoint, entryPointsDeclaredBy, MAIN_FUNCTION } from '../languages/entry-points.js'
import { familyOf, languageOf } from '../languages/index.js'
import { isPeripheral, type Role, roleOf } from '../languages/roles.js'
import { summaryFilesOf, summaryIn } from '../languages/summary.js'
import { type Purpose, projectCommand } from '../runners/project-commands.js'
import { suggestCommands } from '../runners/suggest.js'
import type { MapReport } from '../schemas/lookups.js'
import { formatTime, resolveNow } from '../task/request.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { isListed } from '../workspace/settings/settings.js'
import { blamingEmptiness, emptyWorkspace, type Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'
import { absentCode, absentSubmodules, brokenManifests, skippedRepositories } from './gaps.js'
import { outlineOfFile, publishLookUp, Quoter } from './quoting.js'
import type { MapRequest } from './request.js'

const DEFAULT_MAX_BYTES = 8192
const MOST = { files: 24, entryPoints: 12, symbols: 15, rules: 12, beads: 5, sampledFiles: 90 }
/** A larger file costs much to read, and counts as one user like any other. */
const LARGEST_SAMPLED = 100_000
const HEAD_LENGTH = 12_000
/** What the map of one file has in place of a folder's parts. */
const NO_FOLDER = {
  summary: null,
  folders: [],
  files: [],
  entry_points: [],
  key_symbols: [],
  commands: [],
  rules: [],
  ready_beads: [],
  folder_count: 0,
  source_file_count: 0,
  entry_point_count: 0,
  sampled_file_count: 0,
  rule_count: 0,
  ready_bead_count: 0,
}

/** Answers a checked request. The result is redacted and ready to leave the program. */
export const buildMap = (request: MapRequest, snapshot: Snapshot): Promise<MapReport> =>
  mapOf(request, snapshot).catch(blamingEmptiness(snapshot))

async function mapOf(request: MapRequest, snapshot: Snapshot): Promise<MapReport> {
  const now = resolveNow(request.now)
  const graph = openGraph(snapshot, now)
  const base = pathAskedFor(request.path, snapshot)
  const head = {
    schema: 'ctx.map.v1',
    generated_at_utc: formatTime(now),
    path: base || '.',
    budget: { max_bytes: request.maxBytes ?? DEFAULT_MAX_BYTES },
  } as const
  if (snapshot.files.has(base)) {
    const size = sizeOf({ path: base, files: [lookAt(base, '', graph.files)] })
    return publishLookUp({ ...head, ...size, ...outlineOfFile(base, graph.files), ...NO_FOLDER }, graph, base)
  }
  const isShown = (path: string): boolean => !snapshot.settings.isSensitive(path)
  const paths = snapshot.files.under(base).filter(isShown)
  const files = paths.map((path) => lookAt(path, base, graph.files))
  const whole = { path: base, files }
  const core = files.filter(({ isCore, bytes }) => isCore && bytes > 0)
  const corePaths = new Set(core.map(({ path }) => path))
  const users = sampleOfUsers(base, files, graph.files)
  const quoter = new Quoter(graph.binder)
  const ready = graph.ledger.beads
    .filter((bead) => graph.ledger.actionability(bead).status === 'actionable_open')
    .sort((a, b) => a.priority - b.priority || compareText(a.id, b.id))
  const size = sizeOf(whole)
  const isMain = ({ path }: SeenFile): number => Number(size.languages.includes(languageOf(path)?.id ?? ''))
  const direct = core
    .filter(({ path }) => folderOf(path) === base)
    .sort((a, b) => isMain(b) - isMain(a) || b.bytes - a.bytes)
  const entryPoints = entryPointsOf(base, files, graph)
  const rulesFor = ruleFilePointers(snapshot.root, snapshot.files)
  const rules = rulesFor(paths)
    .filter(({ source_path }) => isShown(source_path))
    .sort((a, b) => depthOf(a.source_path) - depthOf(b.source_path))
  const report: MapReport = {
    ...head,
    diagnostics: await gapsOf(base, files, snapshot, graph),
    ...size,
    summary: summaryOf(base, graph),
    folders: foldersToShow(whole).map((folder) => ({
      path: folder.path,
      role: roleOfFolder(folder),
      ...sizeOf(folder),
      summary: summaryOf(folder.path, graph),
    })),
    folder_count: foldersIn(whole).length,
    files: direct.slice(0, MOST.files).map(({ path, bytes }) => ({ source_path: path, bytes })),
    source_file_count: direct.length,
    entry_points: entryPoints.slice(0, MOST.entryPoints),
    entry_point_count: entryPoints.length,
    key_symbols: mostUsed(users, (path) => corePaths.has(path), MOST.symbols, graph).map((symbol) => {
      const { line: line_start, text: signature } = quoter.signature(symbol)
      return { name: symbol.definition.name, source_path: symbol.path, line_start, signature, used_by: symbol.users }
    }),
    sampled_file_count: users.length,
    commands: commandsOf(base, core, snapshot),
    rules: rules.slice(0, MOST.rules),
    rule_count: rules.length,
    ready_beads: ready.slice(0, MOST.beads).map(({ id, priority, title }) => ({ bead_id: id, priority, title })),
    ready_bead_count: ready.length,
  }
  return publishLookUp(report, graph)
}

function pathAskedFor(typed: string | undefined, { root, files }: Snapshot): string {
  if (!typed?.trim()) return ''
  const isKnown = (path: string): boolean => files.isFolder(path) || files.has(path)
  const { path } = locateUserPath(typed, root, isKnown)
  if (path !== undefined && isKnown(path)) return path
  const fault = path === undefined ? 'lies outside the root' : 'is not an input, nor a folder that holds any'
  const fix = 'Give a file or a folder of the workspace, or none for all of it.'
  throw new CtxError('bad_path', `"${typed}" ${fault}. ${fix}`)
}

/** What the map lacks. Generated code is counted like any file, and nobody starts there, so it is no gap. */
async function gapsOf(
  base: string,
  seen: SeenFile[],
  snapshot: Snapshot,
  graph: WorkspaceGraph,
): Promise<Diagnostic[]> {
  const { files, settings } = snapshot
  const unread = seen.flatMap(({ path, kind, isCore }): Unread | [] =>
    isCore && isCause(kind) && kind !== 'generated' && kind !== 'minified' ? { path, cause: kind } : [],
  )
  for (const path of files.under(base))
    if (settings.isSensitive(path) && isCodePath(path)) unread.push({ path, cause: 'withheld' })
  const above = new Set(foldersFrom(base))
  const manifests = files.paths.filter(
    (path) => above.has(folderOf(path)) || (isUnder(path, base) && isOwn(path, base)),
  )
  return [
    ...emptyWorkspace(snapshot),
    ...brokenManifests(manifests, snapshot),
    ...unreadNotes(unread, files),
    ...(await absentCode(snapshot, base)),
    ...(await absentSubmodules(snapshot, base)),
    ...(isListed(settings, graph.ledger.path) ? [] : graph.ledger.diagnostics),
    ...skippedRepositories(snapshot, base),
  ]
}

const isOwn = (path: string, base: string): boolean =>
  roleOf(path) !== 'test' && !isPeripheral(path.slice(base.length), 'other')

/** The files whose uses are counted: evenly spread over the source that is in the folder or names it, then its tests. */
function sampleOfUsers(base: string, inside: readonly SeenFile[], files: ContentSource): string[] {
  const outside = files.paths
    .filter((path) => !isUnder(path, base) && languageOf(path) && roleOf(path) === 'source')
    .flatMap((path) => (files.peek(path).bytes?.includes(fileNameOf(base)) ? lookAt(path, '', files) : []))
  const code = [...inside, ...outside].filter(
    ({ path, bytes }) => bytes > 0 && bytes <= LARGEST_SAMPLED && languageOf(path),
  )
  const spread = (isTaken: (file: SeenFile) => boolean, most: number): string[] =>
    code.filter(isTaken).flatMap(({ path }, at, all) => ((at * most) % all.length < most ? path : []))
  const source = spread(({ isCore }) => isCore, MOST.sampledFiles)
  return [...source, ...spread(({ role }) => role === 'test', Math.max(0, MOST.sampledFiles / 3 - source.length))]
}

function summaryOf(folder: string, { files, facts }: SourceFiles): string | null {
  const present = summaryFilesOf(folder).filter((each) => files.has(each))
  return firstOf(present, (path) => summaryIn(path, facts(path).text().slice(0, HEAD_LENGTH)) || undefined) ?? null
}

function entryPointsOf(base: string, files: readonly SeenFile[], graph: WorkspaceGraph): MapReport['entry_points'] {
  const declared = files.flatMap(({ path }) =>
    isOwn(path, base) ? entryPointsDeclaredBy(path, graph.files, graph.imports) : [],
  )
  const mains = files.flatMap(({ path, hasMain }): EntryPoint | [] => (hasMain ? { path, kind: 'main' } : []))
  const kinds = ['executable', 'main', 'export']
  const all = [...declared, ...mains]
    .filter(({ path }) => isUnder(path, base) && !graph.withholding(path))
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || depthOf(a.path) - depthOf(b.path))
  const entries = all.map(({ path, kind, name }) => ({ source_path: path, kind, ...(name && { name }) }))
  return uniqueBy(entries, ({ source_path }) => source_path)
}

/** From the nearest manifests at or above the folder. */
function commandsOf(base: string, core: readonly SeenFile[], { files, settings }: Snapshot): MapReport['commands'] {
  const folders = foldersFrom(base)
  const commandFor = (purpose: Purpose): string | undefined => {
    const own = folders.map((folder) => projectCommand(purpose, folder, files)).find(Boolean)
    if (own !== undefined || purpose !== 'test') return own
    // A file of the main language, as if it stood in the folder itself, is asked for its project's tests.
    const byFamily = groupBy(core, ({ path }) => languageOf(path) && familyOf(path))
    const [[sample] = []] = [...byFamily.values()].sort((a, b) => b.length - a.length)
    const sourcePaths = sample ? [joinPath(base, fileNameOf(sample.path)), sample.path] : [joinPath(base, 'any')]
    return suggestCommands([], { files, wrappers: settings.commandWrappers, sourcePaths })[0]?.command
  }
  return (['build', 'test', 'lint', 'typecheck'] as const).flatMap((purpose) => {
    const command = commandFor(purpose)
    return command ? { purpose, command } : []
  })
}

/** What one look at a file tells. */
interface SeenFile {
  path: string
  role: Role
  kind: ContentKind
  /** 0 for a file that is not plain text. */
  bytes: number
  /** Source of the product itself. */
  isCore: boolean
  hasMain: boolean
}

interface Folder {
  path: string
  files: SeenFile[]
}

const INSTALLER = /(?:^|\/)(?:[\w-]*install[\w-]*|(?:setup|bootstrap|get)(?:[-_]\w+)*)\.(?:sh|bash|zsh|ps1)$/i
const MAX_FOLDERS = 30
const MAX_TOP_FOLDERS = 16
const MAX_SUBFOLDERS = 12
/** A folder with a smaller share of the source is not opened. */
const LEAST_OPENED_SHARE = 0.15
const WAY_SHARE = 0.95
const LEAST_LANGUAGE_SHARE = 0.05

function lookAt(path: string, base: string, files: ContentSource): SeenFile {
  const content = files.peek(path)
  const kind = contentKindOf(path, content)
  const bytes = kind === 'text' && !isWithheld(path, content, files) ? content.bytes : undefined
  const role = roleOf(path)
  const isCore = role === 'source' && !isPeripheral(path.slice(base.length), role) && !INSTALLER.test(path)
  const hasMain = isCore && !!bytes?.includes('ain') && MAIN_FUNCTION.test(bytes.toString('latin1'))
  return { path, role, kind, bytes: bytes?.length ?? 0, isCore, hasMain }
}

const coreBytes = ({ files }: Folder): number => sum(files, ({ isCore, bytes }) => (isCore ? bytes : 0))

/** The folders directly inside, weightiest first. One that holds only another stands for it, as in `src/main/java`. */
function foldersIn({ path, files }: Folder): Folder[] {
  const nameIn = (file: SeenFile): string =>
    /^[^/]*(?=\/)/.exec(file.path.slice(path === '' ? 0 : path.length + 1))?.[0] ?? ''
  const isHidden = (folder: Folder): number => Number(/(?:^|\/)\.[^/]*$/.test(folder.path))
  return [...groupBy(files, nameIn)]
    .flatMap(([name, held]) => (name === '' ? [] : { path: joinPath(path, name), files: held }))
    .sort((a, b) => isHidden(a) - isHidden(b) || coreBytes(b) - coreBytes(a) || b.files.length - a.files.length)
    .map((folder) => {
      const first = folder.files[0]?.path ?? ''
      const last = folder.files.at(-1)?.path ?? ''
      let end = folder.path.length
      for (let at = end; at < first.length && first[at] === last[at]; at++) if (first[at] === '/') end = at
      return { ...folder, path: first.slice(0, end) }
    })
}

/** The top folders, and those inside the ones that hold most of the source, in the order of a tree. */
function foldersToShow(whole: Folder): Folder[] {
  const top = foldersIn(whole).slice(0, MAX_TOP_FOLDERS)
  const shown = [...top]
  const isLarge = (folder: Folder): boolean => coreBytes(folder) > LEAST_OPENED_SHARE * coreBytes(whole)
  for (const pending = shown.filter(isLarge); pending.length > 0 && shown.length < MAX_FOLDERS; ) {
    const largest = pending.sort((a, b) => coreBytes(b) - coreBytes(a)).shift() as Folder
    const inner = foldersIn(largest).slice(0, Math.min(MAX_SUBFOLDERS, MAX_FOLDERS - shown.length))
    // A folder that only leads to the source, as `src/main` does, gives up its row.
    const isWay = !top.includes(largest) && inner.some((folder) => coreBytes(folder) > WAY_SHARE * coreBytes(largest))
    shown.splice(shown.indexOf(largest), 1, ...(isWay ? [] : [largest]), ...inner)
    pending.push(...inner.filter(isLarge))
  }
  return shown
}

function sizeOf({ files }: Folder): Pick<MapReport, 'file_count' | 'bytes' | 'languages'> {
  const byLanguage = new Map<string, number>()
  for (const { path, bytes } of files) addTo(byLanguage, languageOf(path)?.id ?? '', bytes)
  byLanguage.delete('')
  const least = LEAST_LANGUAGE_SHARE * sum(byLanguage.values(), Number)
  return {
    file_count: files.length,
    bytes: sum(files, ({ bytes }) => bytes),
    languages: [...byLanguage]
      .filter(([, bytes]) => bytes > least)
      .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
      .map(([id]) => id),
  }
}

/** Tests beside the source, and data beside either, do not change what a folder is for. */
function roleOfFolder({ files }: Folder): MapReport['folders'][number]['role'] {
  const share = (fits: (file: SeenFile) => boolean): number => files.filter(fits).length / files.length
  if (share(({ isCore }) => isCore) >= 0.15) return 'source'
  if (share(({ role }) => role === 'test') >= 0.25) return 'test'
  if (share(({ role }) => role === 'doc') >= 0.4) return 'doc'
  return share(({ role }) => role === 'source') >= 0.15 ? 'peripheral' : 'other'
}
