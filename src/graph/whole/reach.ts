import { lazy, memoize, unique } from '../../base/collections.js'
import { folderOf, stemOf } from '../../base/paths.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { roleOf, subjectOf } from '../../languages/roles.js'
import { isBeadUnit, keyOf, type Link, type Unit } from '../edges.js'
import type { Linker } from './linker.js'

/** A part of the graph, as files and beads. */
export interface Reach {
  /** These are shown with all their definitions. Other units are shown only where a link ends. */
  opened: Set<Unit>
  /** Each opened unit, and each other that a link starts from, with its links. */
  links: AsyncIterable<[Unit, Link[]]> | Iterable<[Unit, Link[]]>
}

/** Past this many names, looking for them in a text costs more than reading its links. */
const MAX_SOUGHT_NAMES = 200
/** A file that its neighbours read again is let go once more, this many files later. One needed after that stays. */
const NEIGHBOURS = 60

/** A file's links are found when they are asked for, and the file is let go before the next is read. */
export function reachAll(linker: Linker): Reach {
  const units = linker.units()
  async function* links(): AsyncGenerator<[Unit, Link[]]> {
    for (const [at, unit] of units.entries()) {
      linker.progress('Linking', at, units.length)
      yield [unit, linker.outerLinks(unit).concat(await linker.innerLinks(unit))]
      for (const done of [unit, units[at - NEIGHBOURS]])
        if (done && !isBeadUnit(done)) linker.graph.release(keyOf(done))
    }
  }
  return { opened: new Set(units), links: links() }
}

/** What lies within `depth` links of `start`, in either direction. */
export async function reachAround(start: Unit[], depth: number, linker: Linker): Promise<Reach> {
  const outerLinks = memoize((unit: Unit) => linker.outerLinks(unit))
  const innerLinks = memoize((unit: Unit) => linker.innerLinks(unit))
  const opened = new Set(start)
  const links = new Map<Unit, Link[]>()
  for (const [at, unit] of start.entries()) {
    linker.progress('Linking', at, start.length)
    const own = outerLinks(unit).concat(await innerLinks(unit))
    links.set(
      unit,
      own.filter(({ to }) => opened.has(to)),
    )
  }
  let frontier = new Set(start)
  for (let step = 0; step < depth && frontier.size > 0; step++) {
    for (const unit of frontier) opened.add(unit)
    const mayLink = screenFor(frontier, linker)
    const next = new Set<Unit>()
    const units = linker.units()
    for (const [at, unit] of units.entries()) {
      linker.progress('Linking', at, units.length)
      const isTarget = frontier.has(unit)
      const all = outerLinks(unit).concat(isTarget || mayLink(unit) ? await innerLinks(unit) : [])
      const touching = isTarget ? all : all.filter(({ to }) => frontier.has(to))
      if (touching.length === 0) continue
      links.set(unit, touching.concat(links.get(unit) ?? []))
      for (const end of [unit, ...touching.map(({ to }) => to)]) if (!opened.has(end)) next.add(end)
    }
    frontier = next
  }
  function* counted(): Generator<[Unit, Link[]]> {
    for (const [at, entry] of [...links].entries()) {
      linker.progress('Outlining', at, links.size)
      yield entry
    }
  }
  return { opened, links: counted() }
}

/** A quick test that rules out most of the units whose text cannot lead to one of `targets`. */
function screenFor(targets: Set<Unit>, { graph }: Linker): (unit: Unit) => boolean {
  const paths = [...targets].filter((unit) => !isBeadUnit(unit)).map(keyOf)
  const ids = [...targets].filter(isBeadUnit).map(keyOf)
  const files = new Set(paths)
  const folders = new Set(paths.map(folderOf))
  const families = new Set(paths.map(familyOf))
  const named = anyOf([...ids, ...paths.flatMap((path) => [stemOf(path), subjectOf(path)])].map(longestWord), 'i')
  const defined = lazy(() =>
    anyOf(
      paths.flatMap((path) =>
        graph
          .facts(path)
          .parsedOutline()
          .map(({ name }) => /^\w*/.exec(name)?.[0] ?? ''),
      ),
    ),
  )
  return (unit) => {
    const key = keyOf(unit)
    if (isBeadUnit(unit)) return named.test(graph.ledger.get(key)?.text ?? '')
    if (roleOf(key) === 'doc' || graph.evidence.isEvidence(key)) {
      const { bytes, problem } = graph.files.peek(key)
      return problem === 'too_large' || named.test(bytes?.toString('latin1') ?? '')
    }
    const language = languageOf(key)
    if (!language || !families.has(familyOf(key))) return false
    if ([...graph.importedBy(key).keys()].some((imported) => files.has(imported))) return true
    return language.folderIsPackage === true && folders.has(folderOf(key)) && defined().test(graph.facts(key).text())
  }
}

/** `words` hold no special characters. */
function anyOf(words: string[], flags?: string): RegExp {
  const distinct = unique(words)
  return new RegExp(distinct.length > MAX_SOUGHT_NAMES ? '' : distinct.join('|'), flags)
}

/** Whatever the casing style of a mention, it holds each word of the name. */
const longestWord = (name: string): string =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []).reduce((best, word) => (word.length > best.length ? word : best), '')
