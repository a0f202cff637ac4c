import { lazy, unique } from '../../collections.js'
import { languageOf } from '../../languages/index.js'
import { roleOf, subjectOf } from '../../languages/roles.js'
import { folderOf, stemOf } from '../../paths.js'
import { isBeadUnit, keyOf, type Link, type Progress, type Unit } from '../edges.js'
import type { Linker } from './linker.js'

/** A part of the graph, as files and beads. */
export interface Reach {
  /** These are shown with all their definitions. Other units are shown only where a link ends. */
  opened: Set<Unit>
  links: Link[]
}

/** Past this many names, looking for them in a text costs more than reading its links. */
const MAX_SOUGHT_NAMES = 200

export async function reachAll(linker: Linker, progress: Progress): Promise<Reach> {
  const units = linker.units()
  const links: Link[][] = []
  for (const [at, unit] of units.entries()) {
    progress('Linking', at, units.length)
    links.push(linker.outerLinks(unit), await linker.innerLinks(unit))
  }
  return { opened: new Set(units), links: links.flat() }
}

/** What lies within `depth` links of `start`, in either direction. */
export async function reachAround(start: Unit[], depth: number, linker: Linker, progress: Progress): Promise<Reach> {
  const opened = new Set<Unit>()
  const links = new Set<Link>()
  let frontier = new Set(start)
  for (let step = 0; step < depth && frontier.size > 0; step++) {
    for (const unit of frontier) opened.add(unit)
    const touching = await linksTouching(frontier, linker, progress)
    for (const link of touching) links.add(link)
    frontier = new Set(touching.flatMap(({ from, to }) => [from, to]).filter((unit) => !opened.has(unit)))
  }
  if (depth > 0) return { opened, links: [...links] }
  const own: Link[][] = []
  for (const unit of start) own.push(linker.outerLinks(unit), await linker.innerLinks(unit))
  return { opened: frontier, links: own.flat().filter(({ to }) => frontier.has(to)) }
}

async function linksTouching(targets: Set<Unit>, linker: Linker, progress: Progress): Promise<Link[]> {
  const mayLink = screenFor(targets, linker)
  const units = linker.units()
  const found: Link[][] = []
  for (const [at, unit] of units.entries()) {
    progress('Linking', at, units.length)
    const isTarget = targets.has(unit)
    const links = [...linker.outerLinks(unit), ...(isTarget || mayLink(unit) ? await linker.innerLinks(unit) : [])]
    found.push(isTarget ? links : links.filter(({ to }) => targets.has(to)))
  }
  return found.flat()
}

/** A quick test that rules out most of the units whose text cannot lead to one of `targets`. */
function screenFor(targets: Set<Unit>, { graph }: Linker): (unit: Unit) => boolean {
  const paths = [...targets].filter((unit) => !isBeadUnit(unit)).map(keyOf)
  const ids = [...targets].filter(isBeadUnit).map(keyOf)
  const files = new Set(paths)
  const folders = new Set(paths.map(folderOf))
  const families = new Set(paths.map((path) => languageOf(path)?.family))
  const named = anyOf([...ids, ...paths.flatMap((path) => [stemOf(path), subjectOf(path)])].map(longestWord), 'i')
  const defined = lazy(() =>
    anyOf(
      paths.flatMap((path) =>
        graph
          .facts(path)
          .outline()
          .map(({ name }) => /^\w*/.exec(name)?.[0] ?? ''),
      ),
    ),
  )
  return (unit) => {
    const key = keyOf(unit)
    if (isBeadUnit(unit)) return named.test(graph.ledger.get(key)?.text ?? '')
    if (roleOf(key) === 'doc' || graph.evidence.isEvidence(key)) {
      const { bytes, problem } = graph.files.glance(key)
      return problem === 'too_large' || named.test(bytes?.toString('latin1') ?? '')
    }
    const language = languageOf(key)
    if (!language || !families.has(language.family)) return false
    if ([...graph.importedBy(key).keys()].some((imported) => files.has(imported))) return true
    return language.folderIsPackage && folders.has(folderOf(key)) && defined().test(graph.facts(key).text())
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
