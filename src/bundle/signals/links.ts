import { groupBy, sum } from '../../collections.js'
import type { CoChange } from '../../graph/co-change.js'
import type { CorpusFile } from '../../graph/corpus.js'
import { languageOf } from '../../graph/languages/index.js'
import { folderOf } from '../../paths.js'
import type { Search } from '../search.js'
import { type Contest, type FileSignal, type Tally, tally } from './signal.js'

/** One kind of edge. It credits the files that `from` leads to, by up to `weight` each. */
type Link = (findings: Tally, from: string, weight: number, search: Search, contest: Contest) => void

type Seeds = (search: Search, contest: Contest) => Iterable<[path: string, weight: number]>

/** A large change is read through its first files only; history and folders are cheap enough for more. */
const MAX_OPENED_ANCHORS = 16
const MAX_ANCHORS = 200

const anchors =
  (most: number): Seeds =>
  ({ facet }) =>
    facet.anchors.slice(0, most).map((path) => [path, 1 / Math.sqrt(Math.min(most, facet.anchors.length))])
const sources: Seeds = (_, contest) => contest.leadingSources
const tests: Seeds = (_, contest) => contest.leadingTests
const docs: Seeds = (_, contest) => contest.leadingDocs

const coChange =
  (measure: (link: CoChange, ownCommits: number, otherCommits: number) => number): Link =>
  (findings, from, weight, { survey }) => {
    const own = survey.history.agesOf(from).length
    for (const [path, link] of survey.changedWith(from)) {
      const amount = measure(link, own, survey.history.agesOf(path).length)
      findings.add(path, weight * amount, `changed with ${from} in ${link.together} of ${own} commits`)
    }
  }

const changedWith = coChange((link, own) => link.strength / (1 + own))
/** A hub changes with everything, so its count is set against its own number of commits. */
const changedMostlyWith = coChange((link, own, other) => link.together / Math.sqrt((1 + own) * (1 + other)))
const changedLatelyWith = coChange((link) => link.recentStrength)

const namesake =
  (isWanted: (from: CorpusFile | undefined, to: CorpusFile) => boolean): Link =>
  (findings, from, weight, { survey: { graph, corpus } }) => {
    const found = [...graph.namesakesOf(from)].filter(([path]) => {
      const to = corpus.byPath.get(path)
      return to && isWanted(corpus.byPath.get(from), to)
    })
    // A name such as `utils` has namesakes everywhere, and says little about any one of them.
    const crowd = Math.sqrt(
      Math.max(
        1,
        sum(found, ([, strength]) => strength ** 3),
      ),
    )
    for (const [path, strength] of found)
      findings.add(path, (weight * strength ** 1.5) / crowd, `is named like ${from}`)
  }

const isTwin = (from: CorpusFile | undefined, to: CorpusFile): boolean =>
  from?.role === 'test' ? to.role === 'source' : to.role === 'test'
const twin = namesake(isTwin)
const otherNamesake = namesake((from, to) => !isTwin(from, to))

const imported: Link = (findings, from, weight, { survey }) => {
  const targets = survey.graph.importedBy(from)
  for (const path of targets.keys()) findings.add(path, weight / targets.size ** 0.35, `is imported by ${from}`)
}

const importing: Link = (findings, from, weight, { survey }, { candidates }) => {
  const family = languageOf(from)?.family
  const importers = candidates.filter(
    ({ path }) => languageOf(path)?.family === family && survey.graph.importedBy(path).has(from),
  )
  for (const { path } of importers) findings.add(path, weight / importers.length ** 0.35, `imports ${from}`)
}

/** The candidates that define the names which `from` uses. */
const referenced: Link = (findings, from, weight, { survey: { graph } }, { candidates }) => {
  const used = graph.facts(from).identifiers()
  const own = new Set(
    graph
      .facts(from)
      .outline()
      .map(({ name }) => name),
  )
  const definitions = candidates
    .filter(({ role, path }) => role === 'source' && path !== from)
    .flatMap(({ path }) =>
      graph
        .facts(path)
        .outline()
        .flatMap(({ name }) => (name.length > 4 && used.has(name) && !own.has(name) ? { path, name } : [])),
    )
  const byFile = tally((counts) => {
    for (const [name, definers] of groupBy(definitions, (found) => found.name)) {
      for (const { path } of definers) counts.add(path, Math.min(1, name.length / 12) / definers.length, name)
    }
  })
  for (const [path, { total, via }] of byFile.entries)
    findings.add(path, (weight * total) / (total + 3), `defines ${via}, which ${from} uses`)
}

const named: Link = (findings, from, weight, { survey: { graph } }) => {
  const mentions = graph.mentions.in(graph.facts(from).text().slice(0, 60_000))
  for (const { path, certainty } of mentions)
    findings.raise(path, (weight * certainty) / mentions.length ** 0.35, `is named in ${from}`)
}

const along = (kind: FileSignal['kind'], seeds: Seeds, link: Link, screen?: number): FileSignal => ({
  kind,
  absolute: true,
  screen,
  read: (search, contest) =>
    tally((findings) => {
      for (const [path, weight] of seeds(search, contest)) link(findings, path, weight, search, contest)
    }),
})

const beside = (seeds: Seeds, screen?: number): FileSignal => ({
  kind: 'prior',
  absolute: true,
  screen,
  read: (search, contest) => {
    const byFolder = groupBy(seeds(search, contest), ([path]) => folderOf(path))
    const neighbours = ({ path }: CorpusFile): Array<[string, number]> =>
      byFolder.get(folderOf(path))?.filter(([seed]) => seed !== path) ?? []
    return {
      value: (file) =>
        Math.min(
          1,
          sum(neighbours(file), ([, weight]) => weight),
        ),
      via: (file) => `lies beside ${neighbours(file)[0]?.[0]}`,
    }
  },
})

const relative = ({ absolute: _, ...signal }: FileSignal): FileSignal => signal

/** Edges from the files that the request gives. */
export const ANCHOR_SIGNALS = {
  changed_with: relative(along('evidence', anchors(MAX_ANCHORS), changedWith, 3)),
  changed_mostly_with: along('evidence', anchors(MAX_ANCHORS), changedMostlyWith, 3),
  changed_lately_with: along('evidence', anchors(MAX_ANCHORS), changedLatelyWith, 2),
  twin: along('evidence', anchors(MAX_OPENED_ANCHORS), twin, 5),
  namesake: along('evidence', anchors(MAX_OPENED_ANCHORS), otherNamesake, 3),
  imported: along('evidence', anchors(MAX_OPENED_ANCHORS), imported, 3),
  importing: along('evidence', anchors(MAX_OPENED_ANCHORS), importing),
  referenced: along('evidence', anchors(MAX_OPENED_ANCHORS), referenced),
  same_folder: beside(anchors(MAX_ANCHORS), 1),
} satisfies Record<string, FileSignal>

/** Edges from the files that lead the first round. A matching test or doc is a bridge to the source. */
export const SPREAD_SIGNALS = {
  twin_of_match: along('spread', sources, twin),
  namesake_of_match: along('spread', sources, otherNamesake),
  changed_with_match: along('spread', sources, changedMostlyWith),
  imported_by_match: along('spread', sources, imported),
  imports_match: along('spread', sources, importing),
  referenced_by_match: along('spread', sources, referenced),
  twin_of_test: along('spread', tests, twin),
  changed_with_test: along('spread', tests, changedMostlyWith),
  imported_by_test: along('spread', tests, imported),
  referenced_by_test: along('spread', tests, referenced),
  changed_with_doc: along('spread', docs, changedMostlyWith),
  named_in_doc: along('spread', docs, named),
  beside_match: beside(sources),
} satisfies Record<string, FileSignal>
