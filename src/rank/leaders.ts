import type { Role } from '../languages/roles.js'
import type { Leaders, Round } from '../search/close-look.js'
import type { CorpusFile } from '../search/corpus.js'
import type { QueryFeatures, SignalReader } from './features.js'
import { reasonsFor, weightOf } from './files.js'
import { scoreOf, softmax } from './reasons.js'
import { FILE_SIGNALS } from './signals/index.js'
import { Tally } from './signals/signal.js'

const LEADERS: Partial<Record<Role, number>> = { source: 4, test: 4, doc: 2 }
/** The edges of a less likely file carry too few points to be worth following. */
const LEAST_LEADER_CHANCE = 0.05
/** How many files each spread signal may bring into the second round. */
const NEWCOMERS_PER_SIGNAL = 2

/** The files that lead the first round, whose edges the second one follows. */
export function leadersOf(features: QueryFeatures, candidates: readonly CorpusFile[]): Leaders {
  const ofRole = (role: Role): Array<[string, number]> => {
    const files = candidates.filter((file) => file.role === role)
    const chances = softmax(files.map((file) => scoreOf(reasonsFor(file, features))))
    return files
      .map(({ path }, at): [string, number] => [path, chances[at] as number])
      .sort((a, b) => b[1] - a[1])
      .slice(0, LEADERS[role])
      .filter(([, chance], place) => place === 0 || chance >= LEAST_LEADER_CHANCE)
  }
  return { source: ofRole('source'), test: ofRole('test'), doc: ofRole('doc') }
}

/** The files that the leaders' edges lead to most strongly. */
export function newcomersOf(reader: SignalReader, round: Round): CorpusFile[] {
  const { found, query } = reader.match
  return FILE_SIGNALS.filter(([name, { kind }]) => kind === 'spread' && weightOf(name, query.kind) !== 0).flatMap(
    ([, signal]) => {
      const reading = reader.read(signal, round)
      return (reading instanceof Tally ? [...reading.entries] : [])
        .sort((a, b) => b[1].total - a[1].total)
        .flatMap(([path]) => found.corpus.byPath.get(path) ?? [])
        .filter(({ role, path }) => role in LEADERS && !query.anchors.includes(path))
        .slice(0, NEWCOMERS_PER_SIGNAL)
    },
  )
}
