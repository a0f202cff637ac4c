import { append } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { describeBytes, maxBytesOf } from '../../base/limits.js'
import { plural } from '../../base/phrases.js'
import type { Evidence } from '../../evidence/catalog.js'
import { FRESHNESS_STATUSES } from '../../evidence/document.js'
import { type ContentKind, contentKindOf, isWithheld } from '../../graph/content-kind.js'
import { openLiveGraph, type WorkspaceGraph } from '../../graph/workspace-graph.js'
import { workspaceDiagnostics } from '../../preview/health.js'
import { SETTINGS_PATH } from '../../workspace/settings/settings.js'
import { emptyWorkspace, type Snapshot } from '../../workspace/snapshot.js'
import { describeTally, detailOf, MAX_LISTED, type Observation, tally } from '../finding.js'

/** A look at every input, where a preview looks only at those that bear on its request. */
export interface Inventory {
  snapshot: Snapshot
  graph: WorkspaceGraph
  now: number
  pathsOfKind(...kinds: ContentKind[]): string[]
  evidence: Evidence[]
  /** The files whose content is never shown. */
  withheld: string[]
}

export async function takeInventory(snapshot: Snapshot, now: number): Promise<Inventory> {
  const { files } = snapshot
  const graph = await openLiveGraph(snapshot, now)
  const byKind = new Map<ContentKind, string[]>()
  const withheld: string[] = []
  for (const path of files.paths) {
    const content = files.peek(path)
    const kind = contentKindOf(path, content)
    append(byKind, kind, path)
    if (kind !== 'missing' && kind !== 'own_output' && isWithheld(path, content, files)) withheld.push(path)
  }
  const evidence = (await graph.evidence.assess(graph.evidence.paths())).map((entry) =>
    // The reason for a status quotes the file.
    graph.withholding(entry.path) ? { ...entry, why: 'its content is withheld' } : entry,
  )
  const pathsOfKind = (...kinds: ContentKind[]): string[] => kinds.flatMap((kind) => byKind.get(kind) ?? [])
  return { snapshot, graph, now, pathsOfKind, evidence, withheld }
}

export const NO_GRAPH = 'semantic_graph_unavailable: No graph could be built, so no preview can run.'

/** What can be read here: the files, git, the expected inputs and the evidence. */
export function workspaceFindings(inventory: Inventory | CtxError): Observation[] {
  if (inventory instanceof CtxError) {
    const title = 'The files cannot be listed'
    return [{ id: 'files', severity: 'fail', title, detail: NO_GRAPH, remediation: inventory.message }]
  }
  return [files, git, expectedInputs, evidence, withheld].flatMap((examine) => examine(inventory) ?? [])
}

function files({ pathsOfKind, snapshot }: Inventory): Observation {
  const read = pathsOfKind('text').length
  const byPath = pathsOfKind('binary', 'generated', 'minified').length
  const unread = [
    ...pathsOfKind('unreadable').map((path) => `${path} cannot be read`),
    ...pathsOfKind('too_large').map((path) => `${path} is over ${describeBytes(maxBytesOf(path))}`),
    ...pathsOfKind('malformed').map((path) => `${path} is not a valid notebook`),
  ]
  const title = `${plural(read, 'text file')}${byPath > 0 ? `, and ${byPath} more matched by path only` : ''}`
  const about = { id: 'files', data: { text_count: read, path_only_count: byPath, unreadable_count: unread.length } }
  if (unread.length > 0) {
    const remediation = `Check their permissions, or add them to "excludes" in ${SETTINGS_PATH}.`
    const detail = detailOf(unread)
    return { ...about, severity: 'warn', title: `${title}; ${unread.length} not read`, detail, remediation }
  }
  if (read > 0) return { ...about, severity: 'pass', title }
  const detail = emptyWorkspace(snapshot)[0]?.message
  return { ...about, severity: 'warn', title, detail, remediation: 'Check --root, the ignore rules and "excludes".' }
}

function git({ snapshot }: Inventory): Observation {
  const { repository, gitProblem } = snapshot
  const fault = workspaceDiagnostics(snapshot).find(({ source_path }) => source_path === '.git')
  if (fault) {
    const title = gitProblem ? 'git cannot be used' : `git ${repository?.operation} is under way`
    return { id: 'git', severity: 'warn', title, detail: fault.message, remediation: fault.action }
  }
  if (!repository?.head) {
    const title = repository ? 'There are no commits yet' : 'This is not a git repository'
    return { id: 'git', severity: 'info', title, detail: 'Previews work, but history plays no part in them.' }
  }
  const place = repository.branch === null ? 'a detached head' : `branch ${repository.branch}`
  return { id: 'git', severity: 'pass', title: `git works, on ${place} at ${repository.head.slice(0, 8)}` }
}

function expectedInputs({ snapshot }: Inventory): Observation | undefined {
  const id = 'expected_inputs'
  if (snapshot.settings.expectedInputs.length === 0) return undefined
  const missing = workspaceDiagnostics(snapshot).filter(({ reason }) => reason === 'semantic_graph_missing_inputs')
  if (!missing[0]) return { id, severity: 'pass', title: 'Every expected input is present' }
  const detail = detailOf(missing.map(({ message }) => message))
  const title = `${plural(missing.length, 'expected input')} missing`
  return { id, severity: 'warn', title, detail, remediation: missing[0].action }
}

function evidence({ evidence: all }: Inventory): Observation {
  const id = 'evidence'
  if (all.length === 0) return { id, severity: 'info', title: 'This workspace has no evidence files' }
  const counts = tally(all, ({ status }) => status, FRESHNESS_STATUSES)
  const entries = all.slice(0, MAX_LISTED).map(({ path, status, why }) => ({ path, freshness_status: status, why }))
  const title = `${counts.current ?? 0} of ${plural(all.length, 'evidence file')} current`
  const about = { id, title, data: { count: all.length, status_counts: counts, entries } }
  // A historical snapshot is kept on purpose.
  const unfit = FRESHNESS_STATUSES.filter((status) => status !== 'current' && status !== 'historical_snapshot')
  const faulty = unfit.flatMap((wanted) => all.filter(({ status }) => status === wanted))
  if (faulty.length === 0) return { ...about, severity: 'pass' }
  const lines = faulty.map(({ path, status, why }) => `${path} is ${status}: ${why}`)
  const remediation = 'Generate them again, or set "claim_surface" to "historical_snapshot" in those kept as history.'
  return { ...about, severity: 'warn', detail: `${describeTally(counts)}\n${detailOf(lines)}`, remediation }
}

function withheld({ graph, withheld: paths }: Inventory): Observation | undefined {
  const entries = paths.flatMap((path) => {
    const why = graph.withholding(path)
    return why ? { path, redaction_status: why.status, sensitive_class: why.sensitiveClass } : []
  })
  if (entries.length === 0) return undefined
  return {
    id: 'withheld_files',
    severity: 'info',
    title: `The content of ${plural(entries.length, 'file')} is withheld from every bundle`,
    detail: detailOf(entries.map(({ path, sensitive_class }) => `${path} (${sensitive_class})`)),
    data: { count: entries.length, entries: entries.slice(0, MAX_LISTED) },
  }
}
