// Finds the secrets that only a change reveals as such.
import { lineDiff } from '../base/line-diff.js'
import { sourceLanguageOf } from './code.js'
import { atMostWeak, HINT, STRENGTHS, type Strength, strengthOf } from './names.js'
import { MASK } from './spans.js'
import { isSecretValue, looksGenerated, looksIssued } from './values.js'

/** One version of a file, as it is and as `maskSecrets` gives it. */
export interface Version {
  text: string
  masked: string
}

const TOKEN = /"(?:[^"\\\n]|\\.){0,400}"|'(?:[^'\\\n]|\\.){0,400}'|`[^`\n]{0,400}`|[\w!@#%^&*+/-]+|\S/g
const WORD = /[\w!@#%^*+-]+/g
/** Where more tokens than this change at once, it is unclear what replaced what. */
const MAX_REPLACED = 16

/** The values to mask in both versions: those that only one masks, and those whose place a telling name takes. */
export function secretsOfChange(old: Version, now: Version, path: string): Set<string> {
  const [was, is] = [new Set(maskedValuesOf(old)), new Set(maskedValuesOf(now))]
  const secrets = new Set([...was, ...is].filter((value) => was.has(value) !== is.has(value)))
  const [oldLines, lines] = [old.text.split('\n'), now.text.split('\n')]
  for (const hunk of lineDiff(oldLines, lines)) {
    const removed = oldLines.slice(hunk.oldAfterLine, hunk.oldAfterLine + hunk.oldCount).join('\n')
    const added = lines.slice(hunk.afterLine, hunk.afterLine + hunk.count).join('\n')
    if (removed === '' || !HINT.test(added)) continue
    const [before, after] = [removed.match(TOKEN) ?? [], added.match(TOKEN) ?? []]
    const isTelling = strengthIn(after) !== undefined
    const kept = new Set(added.match(WORD))
    for (const { oldAfterLine, oldCount, afterLine, count } of isTelling ? lineDiff(before, after) : []) {
      const strength = oldCount + count <= MAX_REPLACED && strengthIn(after.slice(afterLine, afterLine + count))
      for (const token of before.slice(oldAfterLine, oldAfterLine + oldCount)) {
        const isQuoted = /^["'`]./.test(token)
        if (!isQuoted && sourceLanguageOf(path)) continue
        const value = isQuoted ? token.slice(1, -1) : token
        // A literal may keep most of its text, as a URL does that loses only its key.
        const words = value.match(WORD) ?? []
        const isWhole = isQuoted && !/\s/.test(value) && !words.some((word) => kept.has(word))
        if (strength && isWhole && isSecretValue(value, { name: '', strength, bare: 'none' })) secrets.add(value)
        else
          for (const word of words)
            if (!kept.has(word) && (strength ? looksIssued(word) : looksGenerated(word))) secrets.add(word)
      }
    }
  }
  return secrets
}

/** The strongest name among some tokens. In a literal, only a variable counts, since a word there may be a label. */
function strengthIn(tokens: readonly string[]): Strength | undefined {
  const strengths = tokens.flatMap((token) =>
    (HINT.test(token) ? (token.match(/[\w-]+/g) ?? []) : []).map((name) => {
      const strength = strengthOf(name)
      return strength && /^["'`][^${]*$/.test(token) && /[a-z]/.test(name) ? atMostWeak(strength) : strength
    }),
  )
  return STRENGTHS.find((strength) => strengths.includes(strength))
}

/** Masking keeps every line, so a value is what stands in its line between the parts that were left. */
function maskedValuesOf({ text, masked }: Version): string[] {
  if (text === masked) return []
  const lines = text.split('\n')
  return masked.split('\n').flatMap((line, at) => {
    const [first = '', ...parts] = line.split(MASK)
    const plain = lines[at] ?? ''
    let end = first.length
    return parts.map((part, place) => {
      const start = end
      const next = place === parts.length - 1 ? plain.length - part.length : plain.indexOf(part, start + 1)
      end = next + part.length
      return plain.slice(start, next)
    })
  })
}
