import { unique } from '../../src/collections.js'
import { roleOf } from '../../src/languages/roles.js'
import { overlaps } from '../../src/lines.js'
import type { Answer } from './contenders.js'
import { ANSWER_ROLES, type Task } from './task.js'

export const FIGURES = ['top1', 'top5', 'lines', 'seen', 'checkable', 'ready'] as const

/** Each from 0 to 1, or undefined where it does not apply. docs/ranking.md defines them. */
export type Figures = Record<(typeof FIGURES)[number], number | undefined>

export function figuresOf(task: Task, answer: Answer): Figures {
  const news = unique(answer.files).filter(
    (path) => !task.request.changedPaths?.includes(path) && path !== task.overlay?.path,
  )
  const competing = news.filter((path) => ANSWER_ROLES[task.kind].includes(roleOf(path)))
  const rightAmong = (paths: string[], first: number): number =>
    paths.slice(0, first).filter((path) => task.answers.includes(path)).length
  const hunks = Object.entries(task.hunks).flatMap(([path, ranges]) =>
    ranges.map(([firstLine, lastLine]) => ({ path, firstLine, lastLine })),
  )
  const covered = hunks.filter((hunk) => answer.spans.some((span) => span.path === hunk.path && overlaps(span, hunk)))
  const flag = (value: boolean | undefined): number | undefined => (value === undefined ? undefined : Number(value))
  return {
    top1: rightAmong(competing, 1),
    top5: rightAmong(competing, 5) / task.answers.length,
    lines: hunks.length > 0 ? covered.length / hunks.length : undefined,
    seen: Math.min(1, rightAmong(news, 3)),
    checkable: flag(answer.checkable),
    ready: flag(answer.ready),
  }
}
