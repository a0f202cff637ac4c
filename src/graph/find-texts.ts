import { append, groupBy, unique } from '../base/collections.js'
import { escapeRegExp, isWholeAt } from '../base/words.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { visibleKindOf } from './find-words.js'
import { asLatin1 } from './unread.js'

type Holders = Map<string, string[]>

/** Only this much of each text is in the pattern, which keeps that small. */
const SOUGHT_LENGTH = 12

/** For each text, the files that have it. Unlike words, the texts may overlap. A withheld file is never searched. */
export function findTexts(texts: readonly string[], files: ContentSource, paths: readonly string[]): Holders {
  const holders: Holders = new Map()
  const sought = unique(texts).map((text) => ({ text, bytes: asLatin1(text) }))
  const byStart = groupBy(sought, ({ bytes }) => bytes.slice(0, 2))
  const starts = unique(sought.map(({ bytes }) => escapeRegExp(bytes.slice(0, SOUGHT_LENGTH))))
  const anyStart = new RegExp(starts.sort().join('|'), 'g')
  for (const path of sought.length > 0 ? paths : []) {
    const content = files.peek(path)
    if (visibleKindOf(path, content, files) !== 'text') continue
    const whole = content.bytes?.toString('latin1') ?? ''
    for (let match = anyStart.exec(whole); match; match = anyStart.exec(whole)) {
      const at = match.index
      for (const { text, bytes } of byStart.get(whole.slice(at, at + 2)) ?? []) {
        const isNew = whole.startsWith(bytes, at) && holders.get(text)?.at(-1) !== path
        if (isNew && isWholeAt(whole, at, bytes)) append(holders, text, path)
      }
      anyStart.lastIndex = at + 1
    }
  }
  return holders
}
