import { MASK } from '../privacy/redact.js'
import { type Query, queryOf } from './query.js'

/** The text of a pattern, without its escapes, classes and counts: `retry_?uploads?\(` is `retry_uploads`. */
export const textOfPattern = (pattern: string): string =>
  pattern
    .replace(/\\[pP]\{[^}]*\}|\\[a-zA-Z]|(?<!\\)\[[^\]]*\]|\{\d*,?\d*\}|\(\?[\w-]*:?|(?<!\\)\./g, ' ')
    .replace(/[?\\]/g, '')
    .replace(/[|()*+^$]+/g, ', ')
    .replace(/^[, ]+|[, ]+$/g, '')

/** Patterns add their words to what the request says in words. With no other signal, they are the request. */
export function withPatterns(queries: readonly Query[], patterns: readonly string[]): Query[] {
  if (patterns.length === 0) return [...queries]
  const words = patterns.map((pattern) => textOfPattern(pattern.replaceAll(MASK, ' '))).join(', ')
  // An indented line is read as code, in which each word is meant as a name.
  return (queries.length > 0 ? queries : [queryOf('query', { title: words })]).map((query) => ({
    ...query,
    kind: query.kind === 'query' ? 'guided' : query.kind,
    body: `${query.body}\n\t${words}`,
  }))
}
