import { type LineRange, Lines } from '../../src/base/lines.js'
import { wordsOf } from '../../src/base/words.js'
import { roleOf } from '../../src/languages/roles.js'
import { openForCommand } from '../../src/library.js'
import type { PreviewItem } from '../../src/schemas/preview.js'
import { TermCounts, times } from '../../src/search/term-counts.js'
import { Vocabulary } from '../../src/search/vocabulary.js'
import { DEFAULT_SETTINGS } from '../../src/workspace/settings/settings.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { ANSWER_ROLES, type Task } from './task.js'

export interface Answer {
  /** Best first. */
  files: string[]
  /** Within the default caps. */
  spans: Array<LineRange & { path: string }>
  pointers?: Answer['spans']
  ready?: boolean
  checkable?: boolean
}

export const CONTENDERS: Record<string, (task: Task, root: string) => Promise<Answer>> = { ctx: askCtx, bm25: askBm25 }

const spansOf = (items: readonly PreviewItem[]): Answer['spans'] =>
  items.flatMap(({ source_path: path, line_start: firstLine, line_end: lastLine }) =>
    firstLine && lastLine ? { path, firstLine, lastLine } : [],
  )

async function askCtx({ request }: Task, root: string): Promise<Answer> {
  const { status, bundle } = await openForCommand(root, undefined).preview(request)
  const items = bundle.selected_items.filter((item) => item.node_type !== 'bead')
  const hasTest = items.some((item) => item.node_type === 'test_case' || roleOf(item.source_path) === 'test')
  return {
    files: [...items, ...bundle.related_items].map((item) => item.source_path),
    spans: spansOf(items),
    pointers: spansOf(bundle.related_items),
    ready: status === 'ready',
    checkable: hasTest && bundle.suggested_validation_commands.length > 0,
  }
}

const TEXTBOOK = { k1: 1.2, b: 0.75 }
const WINDOW_LINES = 40
const WINDOWED_FILES = 50

/** Plain BM25 over paths and text, then over fixed windows. Unlike ctx, it is told which roles can be right. */
async function askBm25({ kind, text }: Task, root: string): Promise<Answer> {
  const { files } = await takeSnapshot(root)
  const vocabulary = new Vocabulary()
  const terms = wordsOf(text).flatMap((word) => vocabulary.word(word) ?? [])
  const emphasis = new Float64Array(vocabulary.size).map((_, term) => terms.filter((each) => each === term).length)
  const ranked = <T>(entries: T[], textOf: (entry: T) => string): T[] => {
    const counts = TermCounts.of(vocabulary, entries.map(textOf))
    const scores = counts.bm25(times(emphasis, counts.rarity()), TEXTBOOK)
    const order = [...entries.keys()]
      .filter((at) => scores[at])
      .sort((a, b) => (scores[b] as number) - (scores[a] as number))
    return order.map((at) => entries[at] as T)
  }
  const paths = ranked(
    files.paths.filter((path) => ANSWER_ROLES[kind].includes(roleOf(path))),
    (path) => `${path}\n${files.text(path) ?? ''}`,
  )
  const windows = paths.slice(0, WINDOWED_FILES).flatMap((path) => {
    const lines = new Lines(files.content(path).bytes ?? Buffer.alloc(0))
    const starts = Array.from({ length: Math.ceil(lines.count / WINDOW_LINES) }, (_, at) => at * WINDOW_LINES + 1)
    return starts.map((firstLine) => ({ path, lines, firstLine, lastLine: firstLine + WINDOW_LINES - 1 }))
  })
  const spans: Answer['spans'] = []
  let free = DEFAULT_SETTINGS.maxBytes
  for (const window of ranked(windows, (each) => `${each.path}\n${each.lines.text(each)}`)) {
    if (spans.length === DEFAULT_SETTINGS.maxItems || window.lines.size(window) > free) continue
    free -= window.lines.size(window)
    spans.push(window)
  }
  return { files: paths, spans }
}
