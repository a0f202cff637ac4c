import { groupBy, uniqueBy } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { compareText, depthOf, fileNameOf, folderOf, foldersFrom, isUnder, joinPath } from '../base/paths.js'
import { mostUsed } from '../graph/names/most-used.js'
import { openGraph } from '../graph/open-graph.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { ruleFilePointers } from '../guidance/rule-files.js'
import { type EntryPoint, entryPointsDeclaredBy } from '../languages/entry-points.js'
import { languageOf } from '../languages/index.js'
import { isPeripheral, roleOf } from '../languages/roles.js'
import { summaryFilesOf, summaryIn } from '../languages/summary.js'
import { maskSecrets } from '../privacy/redact.js'
import { type Purpose, projectCommand } from '../runners/project-commands.js'
import { suggestCommands } from '../runners/suggest.js'
import type { MapReport } from '../schemas/map.js'
import { formatTime, resolveNow } from '../task/request.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'
import { foldersIn, foldersToShow, lookAt, roleOfFolder, type SeenFile, sizeOf } from './folders.js'
import { publishLookUp, Quoter } from './quoting.js'
import type { MapRequest } from './request.js'

const DEFAULT_MAX_BYTES = 8192
const MOST = { files: 24, entryPoints: 12, symbols: 15, rules: 12, beads: 5, sampledFiles: 90 }
/** A larger file costs much to read, and counts as one user like any other. */
const LARGEST_SAMPLED = 100_000
const HEAD_LENGTH = 12_000

/** Answers a checked request. The result is redacted and ready to leave the program. */
export async function buildMap(request: MapRequest, snapshot: Snapshot): Promise<MapReport> {
  const now = resolveNow(request.now)
  const graph = openGraph(snapshot, now)
  const base = folderAskedFor(request.path, snapshot)
  const isShown = (path: string): boolean => !snapshot.settings.isSensitive(path)
  const files = snapshot.files
    .under(base)
    .filter(isShown)
    .map((path) => lookAt(path, base, graph))
  const whole = { path: base, files }
  const core = files.filter(({ isCore, bytes }) => isCore && bytes > 0)
  const corePaths = new Set(core.map(({ path }) => path))
  const users = sampleOfUsers(base, files, snapshot, graph)
  const quoter = new Quoter(graph)
  const ready = graph.ledger.beads
    .filter((bead) => graph.ledger.actionability(bead).status === 'actionable_open')
    .sort((a, b) => a.priority - b.priority || compareText(a.id, b.id))
  return publishLookUp({
    schema: 'ctx.map.v1',
    generated_at_utc: formatTime(now),
    path: base || '.',
    budget: { max_bytes: request.maxBytes ?? DEFAULT_MAX_BYTES },
    ...sizeOf(whole),
    summary: summaryOf(base, graph),
    folders: foldersToShow(whole).map((folder) => ({
      path: folder.path,
      role: roleOfFolder(folder),
      ...sizeOf(folder),
      summary: summaryOf(folder.path, graph),
    })),
    folder_count: foldersIn(whole).length,
    files: core
      .filter(({ path }) => folderOf(path) === base)
      .sort((a, b) => b.bytes - a.bytes)
      .slice(0, MOST.files)
      .map(({ path, bytes }) => ({ source_path: path, bytes })),
    entry_points: entryPointsOf(base, files, graph),
    key_symbols: mostUsed(users, (path) => corePaths.has(path), MOST.symbols, graph).map((symbol) => {
      const { line, text } = quoter.signature(symbol)
      return {
        name: symbol.definition.name,
        source_path: symbol.path,
        line_start: line,
        signature: text,
        used_by: symbol.users,
      }
    }),
    sampled_file_count: users.length,
    commands: commandsOf(base, core, snapshot),
    rules: ruleFilePointers(
      snapshot.root,
      snapshot.files,
    )(files.map(({ path }) => path))
      .filter(({ source_path }) => isShown(source_path))
      .sort((a, b) => depthOf(a.source_path) - depthOf(b.source_path))
      .slice(0, MOST.rules),
    ready_beads: ready.slice(0, MOST.beads).map(({ id, priority, title }) => ({ bead_id: id, priority, title })),
    ready_bead_count: ready.length,
  })
}

function folderAskedFor(typed: string | undefined, { root, files }: Snapshot): string {
  if (!typed?.trim()) return ''
  const { path } = locateUserPath(typed, root, (reading) => files.isFolder(reading))
  if (path !== undefined && files.isFolder(path)) return path
  if (path !== undefined && files.has(path))
    throw new CtxError('bad_path', `"${typed}" is a file. Give its folder, ${folderOf(path) || '.'}, instead.`)
  const fault = path === undefined ? 'lies outside the root' : 'is not a folder that holds any input'
  throw new CtxError('bad_path', `"${typed}" ${fault}. Give a folder of the workspace, or none for all of it.`)
}

/** The files whose uses are counted: evenly spread over the source that is in the folder or names it, then its tests. */
function sampleOfUsers(
  base: string,
  inside: readonly SeenFile[],
  { files }: Snapshot,
  graph: WorkspaceGraph,
): string[] {
  const outside = files.paths
    .filter((path) => !isUnder(path, base) && languageOf(path) && roleOf(path) === 'source')
    .map((path) => lookAt(path, '', graph, fileNameOf(base)))
  const code = [...inside, ...outside.filter(({ hasWord }) => hasWord)].filter(
    ({ path, bytes }) => bytes > 0 && bytes <= LARGEST_SAMPLED && languageOf(path),
  )
  const spread = (some: SeenFile[], most: number): string[] =>
    some.flatMap(({ path }, at) => ((at * most) % some.length < most ? path : []))
  const source = spread(
    code.filter(({ isCore }) => isCore),
    MOST.sampledFiles,
  )
  return [
    ...source,
    ...spread(
      code.filter(({ role }) => role === 'test'),
      MOST.sampledFiles / 3 - source.length,
    ),
  ]
}

function summaryOf(folder: string, graph: WorkspaceGraph): string | null {
  for (const path of summaryFilesOf(folder).filter((each) => graph.files.has(each))) {
    const summary = summaryIn(
      path,
      maskSecrets(
        graph
          .facts(path)
          .text()
          .slice(0, 2 * HEAD_LENGTH),
        path,
      ).slice(0, HEAD_LENGTH),
    )
    if (summary) return summary
  }
  return null
}

function entryPointsOf(base: string, files: readonly SeenFile[], graph: WorkspaceGraph): MapReport['entry_points'] {
  const isOwn = (path: string): boolean => roleOf(path) !== 'test' && !isPeripheral(path.slice(base.length), 'other')
  const declared = files.flatMap(({ path }) =>
    isOwn(path) ? entryPointsDeclaredBy(path, graph.files, graph.imports) : [],
  )
  const mains = files.flatMap(({ path, hasMain }): EntryPoint | [] => (hasMain ? { path, kind: 'main' } : []))
  const kinds = ['executable', 'main', 'export']
  const all = [...declared, ...mains]
    .filter(({ path }) => isUnder(path, base) && !graph.withholding(path))
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || depthOf(a.path) - depthOf(b.path))
  return uniqueBy(all, ({ path }) => path)
    .slice(0, MOST.entryPoints)
    .map(({ path, kind, name }) => ({ source_path: path, kind, ...(name && { name }) }))
}

/** From the nearest manifests at or above the folder. */
function commandsOf(base: string, core: readonly SeenFile[], { files, settings }: Snapshot): MapReport['commands'] {
  const folders = foldersFrom(base)
  const commandFor = (purpose: Purpose): string | undefined => {
    const own = folders.map((folder) => projectCommand(purpose, folder, files)).find(Boolean)
    if (own !== undefined || purpose !== 'test') return own
    // A file of the main language, as if it stood in the folder itself, is asked for its project's tests.
    const largest = [...groupBy(core, ({ path }) => languageOf(path)?.family).values()].sort(
      (a, b) => b.length - a.length,
    )[0]
    const sourcePaths = largest?.[0]
      ? [joinPath(base, fileNameOf(largest[0].path)), largest[0].path]
      : [joinPath(base, 'any')]
    return suggestCommands([], { files, wrappers: settings.commandWrappers, sourcePaths })[0]?.command
  }
  return (['build', 'test', 'lint', 'typecheck'] as const).flatMap((purpose) => {
    const command = commandFor(purpose)
    return command ? { purpose, command } : []
  })
}
