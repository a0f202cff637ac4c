import type { QueryMatch } from '../query-match.js'
import {
  alike,
  calling,
  coChange,
  type Edge,
  imported,
  importing,
  named,
  near,
  otherNamesake,
  type Seeds,
  saturated,
  twin,
} from './edges.js'
import { type FileSignal, FOLLOWED_GIVEN_FILES, type Round, tally } from './signal.js'

type Origin = { kind: FileSignal['kind']; seeds(match: QueryMatch, round: Round): Seeds }

const anchors = (most: number): Origin => ({
  kind: 'evidence',
  seeds: ({ query }) =>
    query.anchors.slice(0, most).map((path) => [path, 1 / Math.sqrt(Math.min(most, query.anchors.length))]),
})

const openedAnchors = anchors(FOLLOWED_GIVEN_FILES)
/** History is cheap enough for many more files than are opened. */
const allAnchors = anchors(200)
const sources: Origin = { kind: 'spread', seeds: (_, { leaders }) => leaders.source }
const tests: Origin = { kind: 'spread', seeds: (_, { leaders }) => leaders.test }
const docs: Origin = { kind: 'spread', seeds: (_, { leaders }) => leaders.doc }

const along = ({ kind, seeds }: Origin, edge: Edge, more: Partial<FileSignal> = {}): FileSignal => ({
  kind,
  absolute: true,
  read: (match, round) => tally((findings) => edge(findings, seeds(match, round), match, round)),
  ...more,
})

const everTogether = coChange(({ strength }) => saturated(strength))
/** A hub changes with everything, so its count is set against its own number of commits. */
const mostlyTogether = coChange(({ together }, own, other) => together / Math.sqrt((1 + own) * (1 + other)))
const latelyTogether = coChange(({ recentStrength }) => saturated(recentStrength))

/** Edges from the files that the request gives. */
export const ANCHOR_SIGNALS = {
  changed_with: along(allAnchors, everTogether, { screen: 3, least: 0.3 }),
  changed_mostly_with: along(allAnchors, mostlyTogether, { screen: 3 }),
  changed_last_with: along(
    allAnchors,
    coChange(({ latestStrength }) => latestStrength),
    { screen: 2 },
  ),
  changed_lately_with: along(allAnchors, latelyTogether, { screen: 2 }),
  twin: along(openedAnchors, twin, { screen: 5 }),
  namesake: along(openedAnchors, otherNamesake, { screen: 3, least: 0.3 }),
  imported: along(openedAnchors, imported, { screen: 3, least: 0.4 }),
  importing: along(openedAnchors, importing, { least: 0.4 }),
  shares_names: along(openedAnchors, alike, { absolute: false }),
  nearby: along(openedAnchors, near, { kind: 'prior' }),
} satisfies Record<string, FileSignal>

/** Edges from the files that lead the first round. A matching test or doc is a bridge to the source. */
export const SPREAD_SIGNALS = {
  twin_of_match: along(sources, twin, { least: 0.3 }),
  changed_with_match: along(sources, mostlyTogether),
  changed_lately_with_match: along(sources, latelyTogether),
  imported_by_match: along(sources, imported),
  imports_match: along(sources, importing),
  calls_match: along(sources, calling),
  twin_of_test: along(tests, twin, { least: 0.25 }),
  imported_by_test: along(tests, imported, { least: 0.25 }),
  changed_with_test: along(tests, everTogether, { absolute: false }),
  shares_names_with_test: along(tests, alike, { absolute: false }),
  named_in_doc: along(docs, named),
} satisfies Record<string, FileSignal>
