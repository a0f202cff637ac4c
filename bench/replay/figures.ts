import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { memoize, sum, unique } from '../../src/base/collections.js'
import { Lines, overlaps } from '../../src/base/lines.js'
import { headerOf } from '../../src/languages/outline/header.js'
import { lengthOf, SCRAP_LINES } from '../../src/languages/outline/pieces.js'
import { roleOf } from '../../src/languages/roles.js'
import type { Answer } from './contenders.js'
import { ANSWER_ROLES, type Task } from './task.js'

/** These run from 0 to 1. docs/ranking.md defines each figure. */
export const SHARES = ['top1', 'top5', 'lines', 'early', 'reach', 'checkable', 'ready'] as const
export const AMOUNTS = ['kb', 'items', 'scraps'] as const

/** Undefined where one does not apply. */
export type Figures = Record<(typeof SHARES | typeof AMOUNTS)[number], number | undefined>

const EARLY_BYTES = 8192
const POINTER_LINES = 80

export function figuresOf(task: Task, answer: Answer, root: string): Figures {
  const linesOf = memoize((path: string) => {
    const isFile = statSync(join(root, path), { throwIfNoEntry: false })?.isFile()
    return new Lines(isFile ? readFileSync(join(root, path)) : Buffer.alloc(0))
  })
  const headerEnd = memoize((path: string) => (roleOf(path) === 'doc' ? 0 : headerOf(path, linesOf(path)).lastLine))
  const competing = unique(answer.files)
    .filter((path) => !task.request.changedPaths?.includes(path) && path !== task.overlay?.path)
    .filter((path) => ANSWER_ROLES[task.kind].includes(roleOf(path)))
  const rightAmong = (first: number): number =>
    competing.slice(0, first).filter((path) => task.answers.includes(path)).length
  const hunks = Object.entries(task.hunks)
    .flatMap(([path, ranges]) => ranges.map(([firstLine, lastLine]) => ({ path, firstLine, lastLine })))
    .filter(({ path, firstLine }) => firstLine > headerEnd(path))
  const pointers = (answer.pointers ?? []).map((at) => ({
    ...at,
    lastLine: Math.min(at.lastLine, at.firstLine + POINTER_LINES - 1),
  }))
  const touchedBy = (read: Answer['spans']): number | undefined => {
    const touched = hunks.filter((hunk) => read.some((span) => span.path === hunk.path && overlaps(span, hunk)))
    return hunks.length > 0 ? touched.length / hunks.length : undefined
  }
  const flag = (value: boolean | undefined): number | undefined => (value === undefined ? undefined : Number(value))
  return {
    top1: rightAmong(1),
    top5: rightAmong(5) / task.answers.length,
    lines: touchedBy(answer.spans),
    early: touchedBy(readWithin(answer.spans, EARLY_BYTES, linesOf)),
    reach: touchedBy([...answer.spans, ...pointers]),
    checkable: flag(answer.checkable),
    ready: flag(answer.ready),
    kb: sum(answer.spans, (span) => linesOf(span.path).size(span)) / 1024,
    items: answer.spans.length,
    scraps: answer.spans.filter(
      (span) => lengthOf(span) < SCRAP_LINES || headerEnd(span.path) - span.firstLine + 1 > lengthOf(span) / 2,
    ).length,
  }
}

/** The lines that a reader gets through, in the answer's order. */
function readWithin(spans: Answer['spans'], maxBytes: number, linesOf: (path: string) => Lines): Answer['spans'] {
  let room = maxBytes
  return spans.flatMap((span) => {
    const lines = linesOf(span.path)
    const read = { ...span }
    while (read.lastLine >= read.firstLine && lines.size(read) > room) read.lastLine--
    room -= lines.size(span)
    return read.lastLine >= read.firstLine ? read : []
  })
}
