import { sum } from '../../src/collections.js'
import { openGraph } from '../../src/graph/open-graph.js'
import { overlaps } from '../../src/lines.js'
import { findCandidates } from '../../src/preview/candidates.js'
import { rankFiles } from '../../src/rank/files.js'
import { FILE_SIGNALS } from '../../src/rank/signals/index.js'
import { SPAN_SIGNALS, SpanSheet } from '../../src/rank/signals/spans.js'
import { openFiles } from '../../src/search/close-look.js'
import type { FacetMatch } from '../../src/search/facet-match.js'
import { search } from '../../src/search/search.js'
import { FACET_KINDS } from '../../src/task/facet.js'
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
  signals: { files: string[]; spans: string[] }
  answerCount: number
  candidates: Array<{ path: string; competes: boolean; isAnswer: boolean; isTouched: boolean; values: number[] }>
  spanChoices: Choice[]
}

const rounded = (values: number[]): number[] => values.map((value) => Math.round(value * 1000) / 1000)

/** Reads every signal for a task's candidates, and for the spans of its right files. */
export async function sampleOf(task: Task, snapshot: Snapshot): Promise<Sample> {
  const graph = openGraph(snapshot, Date.now())
  const searched = await search((await readTask(task.request, snapshot, graph)).facets, snapshot, graph)
  const match = searched.matches[0] as FacetMatch
  const { files: all, features } = findCandidates(searched, graph, { room: 0, readUnweighted: true })
  const { files } = rankFiles(features, all)
  openFiles(Object.keys(task.hunks), searched.found, graph)
  const candidates = files
    .filter(({ given }) => !given)
    .map((file) => ({
      path: file.path,
      competes: ANSWER_ROLES[task.kind].includes(file.role) || task.answers.includes(file.path),
      isAnswer: task.answers.includes(file.path),
      isTouched: (task.touched ?? task.answers).includes(file.path),
      values: rounded(features[0]?.features.map(({ value }) => value(file)) ?? []),
    }))
  const hunkCount = sum(Object.values(task.hunks), (hunks) => hunks.length)
  return {
    id: task.id,
    repository: task.repository,
    column: FACET_KINDS.indexOf(match.facet.kind),
    signals: { files: FILE_SIGNALS.map(([name]) => name), spans: SPAN_SIGNALS.map(([name]) => name) },
    answerCount: task.answers.length,
    candidates,
    spanChoices: Object.entries(task.hunks).flatMap(
      ([path, hunks]) => spanChoice(match, path, hunks, 1 / hunkCount) ?? [],
    ),
  }
}

function spanChoice(
  match: FacetMatch,
  path: string,
  hunks: Task['hunks'][string],
  hunkWeight: number,
): Choice | undefined {
  const file = match.found.corpus.byPath.get(path)
  const spans = match.found.file(path).spans()
  if (!file || spans.length < 2) return undefined
  const wanted = spans.map(() => 0)
  for (const [firstLine, lastLine] of hunks) {
    const touched = [...spans.entries()].filter(([, span]) => overlaps(span, { firstLine, lastLine }))
    for (const [at] of touched) wanted[at] = (wanted[at] as number) + hunkWeight / touched.length
  }
  const sheet = new SpanSheet(match, file, spans, match.found.spanCounts(path))
  const columns = SPAN_SIGNALS.map(([, signal]) => signal.read(sheet))
  return { rows: spans.map((_, at) => rounded(columns.map((column) => column[at] as number))), wanted }
}
