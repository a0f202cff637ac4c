import { groupBy } from '../base/collections.js'
import type { Material } from '../bundle/bundle.js'
import type { Candidate } from '../bundle/candidate.js'
import { type Offer, strengthened, withoutLines } from '../bundle/offer.js'
import type { Budget } from '../bundle/packer.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { Ranking } from '../rank/files.js'
import type { Hits } from '../search/grep.js'
import type { Search } from '../search/search.js'
import { rareHits } from '../search/spellers.js'
import type { Task } from '../task/task.js'
import type { Git } from '../workspace/git/git.js'
import { type Claim, claimsOf } from './claims.js'
import { companionsOf } from './companions.js'
import { guessesOf, isLookUp, isReview, pieceRanker } from './guesses.js'
import { reachedBy } from './hop.js'
import { messageClaims, namedClaims, patternClaims, siblingClaims } from './named.js'
import { tiedToChange } from './review.js'
import { Shortlist } from './shortlist.js'
import { TestChoice } from './test-choice.js'

export interface Offering extends Omit<Material, 'notes'> {
  tests: TestChoice
  /** The lines of source that the task is likely to be about, if any stand out. */
  subject: Offer | undefined
  /** The lines of the task's rare names and literals. */
  rare: Hits[]
}

const SUBJECT_NEED = 0.3

/** All lines that may be worth reading, each with the chance that they are needed. */
export async function prepareOffering(
  ranking: Ranking,
  search: Search,
  { scope, patterns }: Pick<Task, 'scope' | 'patterns'>,
  { graph, git }: { graph: WorkspaceGraph; git: Git | undefined },
  { maxItems }: Budget,
): Promise<Offering> {
  const shortlist = new Shortlist(ranking, search, scope, graph)
  const { rivals, bestSource } = shortlist

  // First come the lines that the request singles out, and the ranking's guesses. Git reads history meanwhile.
  const ranker = pieceRanker(shortlist, search, scope, git)
  const sources = shortlist.all.flatMap(({ role, path }) => (role === 'source' ? path : []))
  // With patterns, the caller has said which lines it wants listed.
  const names = patterns.length > 0 ? [] : search.matches.flatMap(({ query }) => query.names)
  const rare = rareHits(names, search.found, graph)
  const claims = [
    ...search.matches.flatMap((match) => [
      ...claimsOf(match, bestSource, graph.facts),
      ...namedClaims(match, (path) => shortlist.chanceOf(path), graph),
    ]),
    ...patternClaims(search.found.hits, sources, graph),
    ...messageClaims(rare, graph),
    ...siblingClaims(search.found.hits, graph),
  ]
  const piecesOf = await ranker
  const ranked = guessesOf(shortlist, piecesOf, claims, search, maxItems)
  const guesses = isReview(search) ? tiedToChange(ranked, claims, graph) : ranked
  const guessesIn = groupBy(guesses, ({ file }) => file)
  const offersOf = (some: readonly Claim[]): Offer[] =>
    some.flatMap(({ path, firstLine, lastLine, via, line, ...claim }) => {
      const file = shortlist.at(path)
      if (!file || file.withholding) return []
      const range = { firstLine, lastLine }
      const offer = { ...claim, file, range, isClaim: true, explain: () => via, focusLine: () => line }
      return strengthened(offer, guessesIn.get(file) ?? [])
    })
  const direct = [...offersOf(claims), ...guesses]

  // Then comes what the likeliest of those lead to: the definitions that they use, their test and their doc.
  const likely = direct
    .filter(({ file, range }) => range && file.role === 'source' && rivals.includes(file))
    .filter(({ definitions: [first] }) => first?.kind !== 'test')
    .sort((a, b) => b.need - a.need)
  const subject = isReview(search)
    ? undefined
    : likely.find((o) => o.need >= SUBJECT_NEED && o.file.path === bestSource)
  const placed = shortlist.eligible.filter(
    ({ path, role }) => role === 'test' || !scope.isNarrowed || scope.offers(path),
  )
  const tests = new TestChoice(search, graph, ranking, placed, subject)
  const companions = {
    check: tests.testFiles[0] && shortlist.at(tests.testFiles[0].path),
    doc: shortlist.offered.find(({ role, given }) => role === 'doc' && !given),
    subjects: isReview(search) ? direct.filter(({ need }) => need === 1) : likely.slice(0, 1),
    piecesOf,
  }
  const offers = [
    ...direct,
    ...offersOf(reachedBy(isReview(search) || isLookUp(search) ? [] : likely, rivals, search, graph)),
    ...companionsOf(companions, search),
  ].flatMap((offer) => withoutLines(offer, scope.skippedLines.get(offer.file.path) ?? []))

  const isLeft = (file: Candidate): boolean =>
    scope.offers(file.path) && (!scope.skippedLines.has(file.path) || offers.some((offer) => offer.file === file))
  const isLong = search.matches.some(({ query }) => query.kind === 'report' || query.kind === 'bead')
  const task = claims.some(({ isChange }) => isChange) ? 'review' : isLong ? 'long' : 'short'
  return { task, files: shortlist.all.filter(isLeft), rivals: rivals.filter(isLeft), offers, tests, subject, rare }
}
