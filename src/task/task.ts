import { memoize } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import type { Bead, Ledger } from '../beads/ledger.js'
import type { Impact } from '../graph/changes/affected.js'
import { compareWith, diffsOf } from '../graph/changes/edit.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { startParser } from '../languages/names/parser.js'
import { MASK, maskSecrets } from '../privacy/redact.js'
import type { FailingCommand } from '../runners/failing-command.js'
import { parseFailureOutput } from '../runners/logs/log.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { changedQuery } from './changed.js'
import { type Changes, readChanges } from './changes.js'
import { failingQuery, findFailingTests } from './failing.js'
import { namesWrittenIn } from './names.js'
import { type Query, queryOf } from './query.js'
import { type PreviewRequest, patternsOf } from './request.js'
import { readScope, type Scope } from './scope.js'
import { beadQuery, textQuery, withPatterns } from './text.js'

/** A request, read against the workspace. */
export interface Task {
  /** One for each thing that the request gives, and at least one. */
  queries: Query[]
  /** All that it says in words and paths, for choosing rules. */
  text: string
  patterns: string[]
  scope: Scope
  bead: Bead | undefined
  failing: FailingCommand | undefined
  changes: Changes
  /** What the edits affect. It is undefined where no lines could be compared. */
  impact: Impact | undefined
  diagnostics: Diagnostic[]
}

const MAX_PATHS_IN_TEXT = 50

/** Turns each thing that a request gives into a query: its words, the files that it gives and the lines that it points at. */
export async function readTask(request: PreviewRequest, snapshot: Snapshot, graph: WorkspaceGraph): Promise<Task> {
  const { root } = snapshot
  const scope = readScope(request, snapshot)
  // These go through the files more than once.
  if (request.changedPaths?.length || request.changedSince || request.failingCommand) snapshot.files.keepPeeked()
  const diagnostics: Diagnostic[] = []
  const bead = request.bead?.trim() ? findBead(request.bead.trim(), graph.ledger, diagnostics) : undefined
  const failing = request.failingCommand?.trim()
    ? (await import('../runners/failing-command.js')).parseFailingCommand(request.failingCommand, graph.files, root)
    : undefined
  // The change comes first, since it may withhold more files.
  const changes = await readChanges(request, snapshot)
  const impact = await impactOf(changes, graph)
  const failure = await readFailure(request, failing, snapshot, graph, diagnostics)
  const queries = [
    request.query?.trim() ? textQuery(request.query.replace(/\r\n?/g, '\n'), graph.files, root) : [],
    bead ? beadQuery(bead, graph.ledger, graph.files, root) : [],
    changes.files.length > 0 ? changedQuery(changes, impact?.affected ?? [], graph) : [],
    failure ?? [],
  ].flat()
  const patterns = patternsOf(request)
  const guided = withPatterns(queries, patterns)
  const safe = (guided.length > 0 ? guided : [queryOf('short', {})]).map(withoutSecrets)
  const text = [...safe.map(({ body }) => body), ...changes.paths.slice(0, MAX_PATHS_IN_TEXT)].join('\n')
  diagnostics.push(...changes.diagnostics)
  return { queries: safe, text, patterns, scope, bead, failing, changes, impact, diagnostics }
}

/** A secret must not become search words: explanations quote those, and its pieces would pass redaction. */
function withoutSecrets(query: Query): Query {
  const safe = memoize((text: string) => maskSecrets(text).replaceAll(MASK, ' '))
  const [title, body, context] = [safe(query.title), safe(query.body), safe(query.context)]
  const comments = query.kind === 'failing' ? commentsOf(body) : ''
  return { ...query, title, body, context, names: namesWrittenIn(query.bodyIsCode ? comments : body) }
}

/** The comments of some code as prose, after an empty title. */
const commentsOf = (code: string): string =>
  Array.from(code.matchAll(/(?:^|[ \t])(?:\/\/+|#|\/\*+|""") ?(.*)/gm), ([, text]) => `\n${text?.trim()}`).join('')

export async function impactOf({ edits }: Changes, graph: WorkspaceGraph): Promise<Impact | undefined> {
  if (edits.length === 0) return undefined
  await startParser()
  return (await import('../graph/changes/affected.js')).impactOf(edits, graph)
}

function findBead(id: string, ledger: Ledger, diagnostics: Diagnostic[]): Bead | undefined {
  const found = ledger.resolve(id)
  const note = (reason: Diagnostic['reason'], message: string, action: string, line?: number): unknown =>
    diagnostics.push({ reason, source_path: ledger.path, ...(line !== undefined && { line }), message, action })
  if (found.bead) {
    const { status, why } = ledger.actionability(found.bead)
    const action = 'Check the tracker before you start on it.'
    if (status !== 'actionable_open' && status !== 'claimed_in_progress')
      note('bead_not_actionable', `${found.bead.id} is ${status}: ${why}.`, action, ledger.lineOf(found.bead))
    return found.bead
  }
  if (ledger.state === 'loaded') {
    const hint = found.closest.length > 0 ? `Did you mean ${found.closest.join(', ')}?` : 'Check the id.'
    const action = ledger.source === 'bd' ? hint : `${hint} If it is new, export it: ${ledger.exportCommand}`
    note('bead_not_found', `No bead in ${ledger.path} has the id ${id}.`, action)
    return undefined
  }
  const cause = {
    absent: 'this workspace has no Beads',
    no_export: `the Beads database has no export at ${ledger.path}`,
    unreadable: `${ledger.path} cannot be read`,
  }
  const action =
    ledger.state === 'absent'
      ? 'Set BEADS_DIR or --root, or give the task as words.'
      : `Export the beads: ${ledger.exportCommand}`
  const message = `${id} cannot be looked up: ${cause[ledger.state]}.`
  note('bead_not_found', message, action)
  if (ledger.state !== 'unreadable') note('semantic_graph_missing_inputs', message, action)
  return undefined
}

async function readFailure(
  request: PreviewRequest,
  command: FailingCommand | undefined,
  snapshot: Snapshot,
  graph: WorkspaceGraph,
  diagnostics: Diagnostic[],
): Promise<Query | undefined> {
  const { root, git, repository, files } = snapshot
  const output = maskSecrets(request.failureOutput ?? '')
  const log = output.trim() ? parseFailureOutput(output, graph.files, root) : undefined
  if (!command && !log) return undefined
  await startParser()
  const tests = findFailingTests(graph, command, log)
  for (const path of command?.missingPaths ?? []) {
    const message = `The failing command names ${path}, which does not exist.`
    const action = 'Give the command as it is run from the root.'
    diagnostics.push({ reason: 'semantic_graph_missing_inputs', source_path: path, message, action })
  }
  if (command && !log && tests.size === 0 && command.paths.length === 0) {
    const message = command.runner
      ? 'The failing command does not single out any test.'
      : 'The failing command is not a known test runner, so only its words were used.'
    const action = 'Pass its log with --failure-output.'
    diagnostics.push({ reason: 'failing_command_not_understood', message, action })
  }
  const paths = [...tests.keys()].filter(snapshot.isInput)
  const compared = git && repository?.head ? await compareWith(git, repository.head, paths, files, true) : undefined
  // In a new file, every line would be marked.
  const diffs = diffsOf((compared?.edits ?? []).filter(({ before }) => before.raw.text() !== ''))
  const query = failingQuery({ tests, command, log, diffs }, graph)
  // A log in no known shape is still text about the fault, and its end is where that usually stands.
  const isUnread = log && query.body.trim() === '' && log.frames.length === 0
  return isUnread ? textQuery(output.slice(-20_000), graph.files, root) : query
}
