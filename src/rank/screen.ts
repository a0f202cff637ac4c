import { isCode, type Role } from '../languages/roles.js'
import type { Corpus, CorpusFile } from '../search/corpus.js'
import { isOneLine } from '../task/query.js'
import { type QueryFeatures, reasonsFor, type SignalReader, scaleOf, shareOfScale, weightOf } from './files.js'
import { scoreOf, softmax } from './reasons.js'
import { FILE_SIGNALS } from './signals/index.js'
import { type Leaders, type Reading, type Round, Tally } from './signals/signal.js'

/**
 * How many files of each role get a closer look. One line of words matches few files well, so it needs fewer. A failing
 * test often shares few words with its fault, so it needs more, and all of its places are filled.
 */
const PLACES: Record<'oneLine' | 'failing' | 'other', Record<Role, number>> = {
  failing: { source: 30, test: 9, doc: 3, evidence: 3, other: 2 },
  oneLine: { source: 16, test: 6, doc: 2, evidence: 3, other: 2 },
  other: { source: 22, test: 9, doc: 3, evidence: 3, other: 2 },
}
/** After the first few of its role, a file must have this share of the best source's points, and fit within these words. */
const LATER_PLACES = { share: 0.6, words: 70_000 }
const SURE_PLACES: Record<Role, number> = { source: 8, test: 2, doc: 1, evidence: 2, other: 1 }

/** A withheld file is only reported, so it takes no place from one that can be quoted. */
const WITHHELD_PLACES = 4
/** Files that are not on offer still lead to others, and to the commands. */
const BRIDGE_PLACES: Record<Role, number> = { source: 6, test: 4, doc: 1, evidence: 0, other: 0 }

/** The first pass: the files worth opening, by the signals that need no file opened. */
export function screenCandidates(reader: SignalReader, isOffered: (path: string) => boolean): CorpusFile[] {
  const { match } = reader
  const { corpus } = match.found
  const { files } = corpus
  const scores = new Float64Array(files.length)
  const hasEvidence = new Uint8Array(files.length)
  const shares = Float64Array.from(files, shareOfScale)
  // A given file does not compete with the others.
  for (const path of match.query.anchors) shares[corpus.byPath.get(path)?.index ?? -1] = 0
  // Priors come last, and are not worked out for files that have no other points.
  const signals = FILE_SIGNALS.map(([, signal]) => signal).sort(
    (a, b) => Number(a.kind === 'prior') - Number(b.kind === 'prior'),
  )
  for (const signal of signals) {
    if (!signal.screen) continue
    const reading = reader.read(signal)
    if (reading instanceof Tally && reading.entries.size === 0) continue
    const values = valuesOf(reading, corpus, signal.kind === 'prior' ? hasEvidence : undefined)
    addPoints(values, signal.screen / (signal.absolute ? 1 : scaleOf(values, shares)), scores, hasEvidence)
  }
  const ranked = [...files.keys()]
    .filter((at) => hasEvidence[at] && shares[at])
    .sort((a, b) => (scores[b] as number) - (scores[a] as number))
  const taken = { source: 0, test: 0, doc: 0, evidence: 0, other: 0 }
  const isFailure = match.query.kind === 'failing'
  const places = PLACES[isFailure ? 'failing' : isOneLine(match.query) ? 'oneLine' : 'other']
  const bridges = { ...taken }
  const best = scores[ranked.find((at) => files[at]?.role === 'source') ?? -1] ?? 0
  let [words, withheld] = [0, 0]
  return ranked
    .map((at) => files[at] as CorpusFile)
    .filter(({ role, index, path, isWithheld }) => {
      if (isWithheld && isOffered(path)) return withheld++ < WITHHELD_PLACES
      if (!isOffered(path)) return bridges[role]++ < BRIDGE_PLACES[role]
      const length = corpus.bodies.lengths[index] as number
      const isWorthIt = (scores[index] as number) >= LATER_PLACES.share * best && words + length <= LATER_PLACES.words
      if (taken[role] >= (isWorthIt || isFailure ? places : SURE_PLACES)[role]) return false
      taken[role]++
      words += length
      return true
    })
}

function valuesOf(reading: Reading, { files, byPath }: Corpus, wanted: Uint8Array | undefined): Float64Array {
  if (reading.all) return reading.all
  const values = new Float64Array(files.length)
  if (reading instanceof Tally && !wanted) {
    for (const [path, { total }] of reading.entries) values[byPath.get(path)?.index ?? -1] = total
    return values
  }
  for (let at = 0; at < files.length; at++)
    if (!wanted || wanted[at]) values[at] = reading.value(files[at] as CorpusFile)
  return values
}

function addPoints(values: Float64Array, factor: number, scores: Float64Array, hasEvidence: Uint8Array): void {
  for (let at = 0; at < values.length; at++) {
    if (values[at] === 0) continue
    scores[at] = (scores[at] as number) + factor * (values[at] as number)
    hasEvidence[at] = 1
  }
}

const MAX_LEADERS = 4
/** The edges of a less likely file carry too few points to be worth following. */
const LEAST_LEADER_PROBABILITY = 0.05
/** How many files each spread signal may bring into the second round. */
const NEWCOMERS_PER_SIGNAL = 2

/** The files that lead the first round, whose edges the second one follows. */
export function leadersOf(features: QueryFeatures, candidates: readonly CorpusFile[]): Leaders {
  const ofRole = (role: Role): Array<[string, number]> => {
    const files = candidates.filter((file) => file.role === role)
    const probabilities = softmax(files.map((file) => scoreOf(reasonsFor(file, features))))
    return files
      .map(({ path }, at): [string, number] => [path, probabilities[at] as number])
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_LEADERS)
      .filter(([, probability], place) => place === 0 || probability >= LEAST_LEADER_PROBABILITY)
  }
  return { source: ofRole('source'), test: ofRole('test') }
}

/** The files that the leaders' edges lead to most strongly. */
export function newcomersOf(reader: SignalReader, round: Round): CorpusFile[] {
  const { found, query } = reader.match
  const spreading = FILE_SIGNALS.filter(([name, { kind }]) => kind === 'spread' && weightOf(name, query.kind) !== 0)
  return spreading.flatMap(([, signal]) => {
    const reading = reader.read(signal, round)
    return (reading instanceof Tally ? [...reading.entries] : [])
      .sort((a, b) => b[1].total - a[1].total)
      .flatMap(([path]) => found.corpus.byPath.get(path) ?? [])
      .filter(({ role, path }) => (isCode(role) || role === 'doc') && !query.anchors.includes(path))
      .slice(0, NEWCOMERS_PER_SIGNAL)
  })
}
