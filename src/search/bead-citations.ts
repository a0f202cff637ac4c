import { squash, wordsOf } from '../base/words.js'
import { beadIdsIn } from '../beads/ids.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isCode } from '../languages/roles.js'
import { PRESENCE } from './counting/term-counts.js'
import type { TermId, Vocabulary } from './counting/vocabulary.js'
import type { SearchResult } from './result.js'

const MAX_CITATIONS = 3
const COMMENT_MARK = /\/\/|\/\*|^\s*\*|#|--|"""|;;/

/** The terms that a file must hold to cite a bead. They carry no weight, so they change no ranking. */
export const termsOfId = (id: string, vocabulary: Vocabulary): TermId[] =>
  (id.match(/[A-Za-z\d_]+/g) ?? []).flatMap(
    (part) =>
      (wordsOf(part).length > 1 ? vocabulary.identifier(squash(part), part) : vocabulary.word(part.toLowerCase())) ??
      [],
  )

/** The first few comments in code that cite a bead, each as `path:line`. */
export function commentsCiting(id: string, { corpus, vocabulary }: SearchResult, graph: WorkspaceGraph): string[] {
  const terms = new Set(termsOfId(id, vocabulary))
  const weights = Float64Array.from({ length: vocabulary.size }, (_, term) => Number(terms.has(term)))
  const held = corpus.bodies.bm25(weights, PRESENCE)
  const cites = (line: string): boolean =>
    line.includes(id) &&
    COMMENT_MARK.test(line.slice(0, line.indexOf(id))) &&
    beadIdsIn(line, graph.ledger).includes(id)
  const places: string[] = []
  for (const { path, role, index } of corpus.files) {
    if (places.length === MAX_CITATIONS) break
    if (!isCode(role) || held[index] !== terms.size || !graph.files.glance(path).bytes?.includes(id)) continue
    const at = graph.facts(path).text().split('\n').findIndex(cites)
    if (at >= 0) places.push(`${path}:${at + 1}`)
  }
  return places
}
