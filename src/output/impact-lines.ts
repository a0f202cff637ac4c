import { plural } from '../base/phrases.js'
import type { Preview } from '../schemas/preview.js'
import { briefUses, usesByFile } from './use-lines.js'

const FILES_SHOWN = { removed: 12, signature: 5, body: 2 }
const LISTED_LINES = 12
const MAX_BODIES = 4
const MAX_ENTRIES = 12

/** For each change that has uses, a line that names it and one for each of the first files that use it. */
export function impactBlocks({ bundle }: Preview): string[][] {
  const used = (bundle.impact ?? []).filter(({ uses }) => uses.length > 0)
  const bodies = used.filter(({ change }) => change === 'body').slice(0, MAX_BODIES)
  return [...used.filter(({ change }) => change !== 'body'), ...bodies].slice(0, MAX_ENTRIES).map((entry) => {
    const { name, owner, change, source_path, use_count, text_count = 0 } = entry
    const files = usesByFile(entry.uses).slice(0, FILES_SHOWN[change])
    const rest = use_count - files.flat().length
    const what = change === 'removed' ? 'removed from' : `${change} changed in`
    const head = `${owner ? `${owner}.` : ''}${name}: ${what} ${source_path}, ${plural(use_count - text_count, 'use')}${text_count > 0 ? ` and ${plural(text_count, 'mention')} in text` : ''}`
    const places = files.map((uses) => {
      const doubt = uses.some(({ certain }) => certain)
        ? ''
        : uses.every(({ kind }) => kind === 'text')
          ? ' (text)'
          : ' (possibly)'
      const tie = uses[0]?.kind === 'implementation' ? ' (tied to it by an interface or a base type)' : ''
      return `  ${briefUses(uses, LISTED_LINES)}${doubt}${tie}`
    })
    return [head, ...places, ...(rest > 0 ? [`  and ${rest} more`] : [])]
  })
}
