import { MASK } from '../privacy/redact.js'
import { type Facet, facetOf } from './facet.js'

/** The text of a pattern, without its escapes, classes and counts: `retry_?uploads?\(` is `retry_uploads`. */
export const textOfPattern = (pattern: string): string =>
  pattern
    .replace(/\\[pP]\{[^}]*\}|\\[a-zA-Z]|(?<!\\)\[[^\]]*\]|\{\d*,?\d*\}|\(\?[\w-]*:?|(?<!\\)\./g, ' ')
    .replace(/[?\\]/g, '')
    .replace(/[|()*+^$]+/g, ', ')
    .replace(/^[, ]+|[, ]+$/g, '')

/** Patterns add their words to what the request says in words. With no other signal, they are the request. */
export function withPatterns(facets: readonly Facet[], patterns: readonly string[]): Facet[] {
  if (patterns.length === 0) return [...facets]
  const words = patterns.map((pattern) => textOfPattern(pattern.replaceAll(MASK, ' '))).join(', ')
  // An indented line is read as code, in which each word is meant as a name.
  return (facets.length > 0 ? facets : [facetOf('query', { title: words })]).map((facet) => ({
    ...facet,
    kind: facet.kind === 'query' ? 'guided' : facet.kind,
    body: `${facet.body}\n\t${words}`,
  }))
}
