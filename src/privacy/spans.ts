import { lazy } from '../base/collections.js'

export const MASK = '[REDACTED]'

/** The offsets of a secret: its first character, and the one after its last. */
export type Offsets = readonly [start: number, end: number]

/** Puts the mask over each span, line by line, so that line numbers and indentation stay true. */
export function maskSpans(text: string, spans: readonly Offsets[]): string {
  const merged: [number, number][] = []
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1)
    if (last && start <= last[1]) last[1] = Math.max(last[1], end)
    else merged.push([start, end])
  }
  let masked = ''
  let position = 0
  for (const [start, end] of merged) {
    masked += text.slice(position, start) + text.slice(start, end).replace(/\S.*/g, MASK)
    position = end
  }
  return masked + text.slice(position)
}

/** The whole lines within `reach` of each occurrence of a word, joined where they touch. */
export function spansAround(text: string, word: string, reach: number): Offsets[] {
  const spans: [number, number][] = []
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const last = spans.at(-1)
    if (last && at + reach < last[1]) continue
    const end = text.indexOf('\n', at + reach) + 1 || text.length + reach
    if (last && at - reach <= last[1]) last[1] = end
    else spans.push([at > reach ? text.lastIndexOf('\n', at - reach) + 1 : 0, end])
  }
  return spans
}

/** The matches of a global pattern. Unlike with `matchAll`, the caller may set `lastIndex` to skip ahead. */
export function* matchesOf(text: string, pattern: RegExp): Generator<RegExpExecArray> {
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) yield match
}

/** The spans of a global pattern's matches. With a group, which must end the match, only the group is the secret. */
export function spansOf(text: string, pattern: RegExp, accept: (secret: string) => boolean = () => true): Offsets[] {
  const spans: Offsets[] = []
  for (const match of matchesOf(text, pattern)) {
    const secret = match[1] ?? match[0]
    if (accept(secret)) spans.push([pattern.lastIndex - secret.length, pattern.lastIndex])
  }
  return spans
}

/** A sticky or global pattern, or one that is built on first use. */
export type Pattern = RegExp | (() => RegExp)
const built = (pattern: Pattern): RegExp => (pattern instanceof RegExp ? pattern : pattern())

export function execAt(text: string, position: number, pattern: Pattern): RegExpExecArray | null {
  const sticky = built(pattern)
  sticky.lastIndex = position
  return sticky.exec(text)
}

/** What a pattern matches at `position`, or ''. */
export const matchAt = (text: string, position: number, pattern: Pattern): string =>
  execAt(text, position, pattern)?.[0] ?? ''

export const isAt = (text: string, position: number, pattern: Pattern): boolean =>
  execAt(text, position, pattern) !== null

/** A sticky pattern that ignores case, written with other patterns inside it. */
export function sticky(source: TemplateStringsArray, ...parts: (Pattern | number)[]): () => RegExp {
  const sourceOf = (part: Pattern | number): string | number => (typeof part === 'number' ? part : built(part).source)
  return lazy(() => new RegExp(String.raw(source, ...parts.map(sourceOf)), 'iy'))
}

/** The column of the key on the line of `position`. */
export function indentAt(text: string, position: number): number {
  const before = text.slice(Math.max(0, position - 400), position)
  return before.slice(before.lastIndexOf('\n') + 1).search(/[^\s-]|$/)
}

/** The end of the lines after `lineEnd` that are indented more than the key on its line. */
export const indentedBlock = (text: string, lineEnd: number): number =>
  lineEnd + text.slice(lineEnd).search(new RegExp(`\\n[ \\t]{0,${indentAt(text, lineEnd)}}\\S|$`))
