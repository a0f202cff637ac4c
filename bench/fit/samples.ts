import { sum } from '../../src/collections.js'
import { openGraph } from '../../src/graph/open-graph.js'
import { overlaps } from '../../src/lines.js'
import { rankFiles } from '../../src/rank/files.js'
import { FILE_SIGNALS } from '../../src/rank/signals/index.js'
import { SPAN_SIGNALS, SpanSheet } from '../../src/rank/signals/spans.js'
import type { Search } from '../../src/search/facet-match.js'
import { FACET_KINDS } from '../../src/task/facet.js'
import { inquire } from '../../src/task/task.js'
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
  const { searches } = await inquire(task.request, snapshot, openGraph(snapshot, Date.now()))
  const search = searches[0] as Search
  const { files, boards } = rankFiles([search], { readUnweighted: true })
  const candidates = files
    .filter(({ given }) => !given)
    .map((file) => ({
      path: file.path,
      competes: ANSWER_ROLES[task.kind].includes(file.role) || task.answers.includes(file.path),
      isAnswer: task.answers.includes(file.path),
      isTouched: (task.touched ?? task.answers).includes(file.path),
      values: rounded(boards[0]?.values(file) ?? []),
    }))
  const hunkCount = sum(Object.values(task.hunks), (hunks) => hunks.length)
  return {
    id: task.id,
    repository: task.repository,
    column: FACET_KINDS.indexOf(search.facet.kind),
    signals: { files: FILE_SIGNALS.map(([name]) => name), spans: SPAN_SIGNALS.map(([name]) => name) },
    answerCount: task.answers.length,
    candidates,
    spanChoices: Object.entries(task.hunks).flatMap(
      ([path, hunks]) => spanChoice(search, path, hunks, 1 / hunkCount) ?? [],
    ),
  }
}

function spanChoice(
  search: Search,
  path: string,
  hunks: Task['hunks'][string],
  hunkWeight: number,
): Choice | undefined {
  const file = search.survey.corpus.byPath.get(path)
  const spans = search.survey.graph.facts(path).spans()
  if (!file || spans.length < 2) return undefined
  const wanted = spans.map(() => 0)
  for (const [firstLine, lastLine] of hunks) {
    const touched = [...spans.entries()].filter(([, span]) => overlaps(span, { firstLine, lastLine }))
    for (const [at] of touched) wanted[at] = (wanted[at] as number) + hunkWeight / touched.length
  }
  const sheet = new SpanSheet(search, file, spans, search.survey.spanCounts(path))
  const columns = SPAN_SIGNALS.map(([, signal]) => signal.read(sheet))
  return { rows: spans.map((_, at) => rounded(columns.map((column) => column[at] as number))), wanted }
}
