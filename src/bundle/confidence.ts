import type { RankedFile } from './rank-files.js'
import type { Search } from './search.js'
import { PRESENCE } from './signals/signal.js'
import { shareOfTitle } from './signals/text.js'

const LEAST_COVERAGE = 0.3

/** Whether the request matches the workspace well enough for the order to mean something. */
export function isConfident(searches: readonly Search[], files: readonly RankedFile[]): boolean {
  return searches.some((search) => {
    if (search.facet.anchors.length > 0 || search.facet.pointers.length > 0) return true
    const coverage = search.survey.corpus.bodies.bm25(shareOfTitle(search), PRESENCE)
    return files.slice(0, 5).some(({ index }) => (coverage[index] as number) >= LEAST_COVERAGE)
  })
}
