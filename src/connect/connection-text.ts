import { joinLines, type Paint, printable, section, wrap } from '../output/terminal.js'
import type { Change, Connection } from '../schemas/checks.js'
import { PART_TITLES } from './parts.js'

const DONE = { add: 'added', update: 'updated', remove: 'removed', keep: 'kept', skip: 'skipped' }

export function renderConnection({ agent, applied, changes, steps }: Connection, paint: Paint): string {
  const isEdit = ({ action }: Change): boolean => action !== 'keep' && action !== 'skip'
  const hasEdits = changes.some(isEdit)
  const isPartial = changes.some(({ action }) => action === 'skip')
  const unchanged = steps.length > 0 ? 'no file changed. See the steps below' : 'nothing changed'
  const state = hasEdits ? (applied ? 'done' : 'nothing was written. Add --apply to do this') : unchanged
  const toPaste = (line: string): string => `    ${paint.green(line)}`
  const changeLines = (change: Change): string[] => {
    const { action, part, source_path: path, reason, text } = change
    const isPending = action === 'skip' || !applied
    return [
      `  ${paint.bold(printable(path))}: ${applied || !isEdit(change) ? DONE[action] : `would ${action}`} ${PART_TITLES[part]}`,
      ...wrap(`${reason ?? ''}${action === 'skip' && text ? ' Mend that, or add this by hand:' : ''}`, 4),
      ...(isPending && text ? text.split('\n').map(toPaste) : []),
    ]
  }
  const stepLines = steps.flatMap((step) => {
    const [sentence, ...pasted] = step.split('\n')
    return [...wrap(`- ${sentence}`, 4, 2), ...pasted.map(toPaste)]
  })
  return joinLines([
    `ctx connect ${agent}: ${isPartial ? 'incomplete; ' : ''}${state}`,
    ...changes.flatMap(changeLines),
    ...section(paint, 'Then', stepLines),
  ])
}
