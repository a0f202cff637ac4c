import type { Change, Connection } from '../schemas/connect.js'
import { type Paint, printable, section, wrap } from './terminal.js'

const PARTS = { server: 'the MCP server', instructions: 'the instructions', hook: 'the hook' }
const DONE = { add: 'added', update: 'updated', remove: 'removed', keep: 'kept', skip: 'skipped' }

export function renderConnection({ agent, applied, changes, steps }: Connection, paint: Paint): string {
  const isEdit = ({ action }: Change): boolean => action !== 'keep' && action !== 'skip'
  const hasEdits = changes.some(isEdit)
  const isPartial = changes.some(({ action }) => action === 'skip')
  const state = hasEdits ? (applied ? 'written' : 'nothing was written. Add --apply to do this') : 'nothing changed'
  const changeLines = (change: Change): string[] => {
    const { action, part, source_path: path, reason, text } = change
    const isPending = action === 'skip' || !applied
    return [
      `  ${paint.bold(printable(path))}: ${applied || !isEdit(change) ? DONE[action] : `would ${action}`} ${PARTS[part]}`,
      ...wrap(`${reason ?? ''}${action === 'skip' && text ? ' Mend that, or add this by hand:' : ''}`, 4),
      ...(isPending && text ? text.split('\n').map((line) => `    ${paint.green(line)}`) : []),
    ]
  }
  const stepLines = steps.flatMap((step) => wrap(`- ${step}`, 4, 2))
  return `${[
    `ctx connect ${agent}: ${isPartial ? 'incomplete; ' : ''}${state}`,
    ...changes.flatMap(changeLines),
    ...section(paint, 'Then', stepLines),
  ].join('\n')}\n`
}
