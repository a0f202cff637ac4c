import { sum } from '../../base/collections.js'
import { isPeripheral } from '../../languages/roles.js'
import type { CorpusFile } from '../../search/corpus.js'
import type { OpenedFile } from '../search-result.js'
import { type FileSignal, perCandidate } from './signal.js'

const trait = (holds: (file: CorpusFile) => boolean | number, via: string, screen?: number): FileSignal => ({
  kind: 'prior',
  absolute: true,
  screen,
  read: () => ({ value: (file) => Number(holds(file)), via: () => via }),
})

function shareOfFunctions({ outline, lines }: OpenedFile): number {
  const lengths = outline.map(({ kind, firstLine, lastLine }) => (kind === 'function' ? lastLine - firstLine : 0))
  return Math.min(1, sum(lengths, (length) => (length > 4 ? length : 0)) / (lines.count + 1))
}

/** The length in words at which size stops counting. */
const LARGE_FILE_WORDS = 30_000

/** What kind of file it is, whatever the request says. */
export const PRIOR_SIGNALS = {
  size: {
    kind: 'prior',
    absolute: true,
    screen: 1,
    read: ({ found: { corpus } }) => ({
      value: ({ index }) =>
        Math.min(1, Math.log1p((corpus.bodies.lengths[index] as number) / 50) / Math.log1p(LARGE_FILE_WORDS / 50)),
      via: ({ index }) => `holds ${corpus.bodies.lengths[index]} words`,
    }),
  },
  // Declarations, tables and re-exports match many words, but it is logic that gets changed.
  holds_logic: {
    kind: 'prior',
    absolute: true,
    read: ({ found }) =>
      perCandidate(
        ({ path }) => shareOfFunctions(found.file(path)),
        () => 'is mostly functions',
      ),
  },
  is_test: trait(({ role }) => role === 'test', 'is a test'),
  is_doc: trait(({ role }) => role === 'doc', 'is a doc'),
  is_other: trait(({ role }) => role === 'other' || role === 'evidence', 'is neither code nor a doc'),
  // As a value below 0, so that no refit on one odd layout can turn it into a bonus.
  is_peripheral: {
    ...trait(({ path, role }) => -Number(isPeripheral(path, role)), 'is an example, a fixture or a vendored copy', 1.5),
    least: 0.15,
  },
} satisfies Record<string, FileSignal>
