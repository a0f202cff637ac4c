import { sum } from '../../src/base/collections.js'
import { overlaps } from '../../src/base/lines.js'
import { openGraph } from '../../src/graph/workspace-graph.js'
import { type Role, roleOf } from '../../src/languages/roles.js'
import { findCandidates, openFiles, pastEditsOf } from '../../src/preview/candidates.js'
import { rankFiles } from '../../src/rank/files.js'
import { leadsOf } from '../../src/rank/pieces.js'
import type { QueryMatch } from '../../src/rank/query-match.js'
import { SearchResult } from '../../src/rank/search-result.js'
import { FILE_SIGNALS } from '../../src/rank/signals/index.js'
import { PIECE_SIGNALS } from '../../src/rank/signals/pieces.js'
import { PieceSheet } from '../../src/rank/signals/sheet.js'
import { scanWorkspace } from '../../src/search/scan.js'
import { QUERY_KINDS } from '../../src/task/query.js'
import { readTask } from '../../src/task/task.js'
import type { Snapshot } from '../../src/workspace/snapshot.js'
import { ANSWER_ROLES, type Task } from '../replay/task.js'

/** One choice among rows of signal values. `wanted` says how much of the right answer each row is. */
export interface Choice {
  rows: number[][]
  wanted: number[]
}

/** Everything that one task teaches. */
export interface Sample {
  id: string
  repository: string
  /** The column of the weights table. */
  column: number
  signals: { files: string[]; pieces: string[] }
  answerCount: number
  /** It is known which tests and docs the change edited. */
  knowsAllRoles: boolean
  candidates: Array<{
    path: string
    role: Role
    competes: boolean
    isAnswer: boolean
    isTouched: boolean
    values: number[]
  }>
  pieceChoices: Choice[]
}

const rounded = (values: number[]): number[] => values.map((value) => Math.round(value * 1000) / 1000)

/** Reads every signal for a task's candidates, and for the pieces of its right files. */
export async function sampleOf(task: Task, snapshot: Snapshot): Promise<Sample> {
  const graph = openGraph(snapshot, Date.now())
  const read = await readTask(task.request, snapshot, graph)
  const found = new SearchResult(await scanWorkspace(read, snapshot, graph))
  const match = found.matches[0] as QueryMatch
  const { files: all, features } = findCandidates(found, read.scope, graph, true)
  const { files } = rankFiles(features, all)
  const edited = Object.keys(task.hunks).filter((path) => found.corpus.byPath.has(path))
  openFiles(edited, found, graph)
  const edits = await pastEditsOf(edited, found, snapshot.patches)
  const leads = leadsOf(files, match)
  const candidates = files
    .filter(({ given }) => !given)
    .map((file) => ({
      path: file.path,
      role: file.role,
      competes: ANSWER_ROLES[task.kind].includes(file.role) || task.answers.includes(file.path),
      isAnswer: task.answers.includes(file.path),
      isTouched: (task.touched ?? task.answers).includes(file.path),
      values: rounded(features[0]?.features.map(({ value }) => value(file)) ?? []),
    }))
  const hunkCount = sum(Object.values(task.hunks), (hunks) => hunks.length)
  return {
    id: task.id,
    repository: task.repository,
    column: QUERY_KINDS.indexOf(match.query.kind),
    signals: { files: FILE_SIGNALS.map(([name]) => name), pieces: PIECE_SIGNALS.map(([name]) => name) },
    answerCount: task.answers.length,
    knowsAllRoles: task.touched !== undefined,
    candidates,
    pieceChoices: edited.flatMap((path) => {
      const sheet = new PieceSheet(match, { path, role: roleOf(path) }, { edits: edits.get(path) ?? [], leads })
      return sheet.pieces.length < 2 ? [] : pieceChoice(sheet, task.hunks[path] ?? [], 1 / hunkCount)
    }),
  }
}

function pieceChoice(sheet: PieceSheet, hunks: Task['hunks'][string], hunkWeight: number): Choice {
  const wanted = sheet.pieces.map(() => 0)
  for (const [firstLine, lastLine] of hunks) {
    // A change to the imports follows from the others, and a reader need not be shown it.
    const touched = [...sheet.pieces.entries()].filter(
      ([, piece]) => piece.shape !== 'header' && overlaps(piece, { firstLine, lastLine }),
    )
    for (const [at] of touched) wanted[at] = (wanted[at] as number) + hunkWeight / touched.length
  }
  const columns = PIECE_SIGNALS.map(([, signal]) => signal.read(sheet))
  return { rows: wanted.map((_, at) => rounded(columns.map((column) => column[at] as number))), wanted }
}
