import { lazy, memoize, unique } from '../../base/collections.js'
import { folderOf, stemOf } from '../../base/paths.js'
import type { Definition } from '../../languages/definition.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { roleOf, subjectOf } from '../../languages/roles.js'
import { isBeadUnit, keyOf, type Link, type Linker, type Unit } from './linker.js'

/** A part of the graph, as files and beads. */
export interface Reach {
  /** These are shown with all their definitions, and other units only where a link ends. It is whole once `links` ends. */
  opened: Set<Unit>
  /** Each opened unit, and each other that a link starts from, with its links. A unit may come more than once. */
  links: AsyncIterable<[Unit, Link[]]>
}

/** Past this many names, looking for them in a text costs more than reading its links. */
const MAX_SOUGHT_NAMES = 200
/** Linking a file can reopen any file before it, so all of those are released again this many times on the way. */
const SWEEPS = 50
const LEAST_UNITS_PER_SWEEP = 60

/** A file's links are found when they are asked for, and the file is let go before the next is read. */
export function reachAll(linker: Linker): Reach {
  const units = linker.units()
  const perSweep = Math.max(LEAST_UNITS_PER_SWEEP, Math.ceil(units.length / SWEEPS))
  async function* links(): AsyncGenerator<[Unit, Link[]]> {
    for (const [at, unit] of units.entries()) {
      linker.progress('Linking', at, units.length)
      yield [unit, linker.outerLinks(unit).concat(await linker.innerLinks(unit))]
      const done = (at + 1) % perSweep === 0 ? units.slice(0, at + 1) : [unit]
      for (const each of done) if (!isBeadUnit(each)) linker.graph.release(keyOf(each))
    }
  }
  return { opened: new Set(units), links: links() }
}

/** What lies within `depth` links of `start`, in either direction. */
export function reachAround(start: Unit[], depth: number, linker: Linker): Reach {
  const innerLinks = memoize((unit: Unit) => linker.innerLinks(unit))
  const opened = new Set(start)
  async function* links(): AsyncGenerator<[Unit, Link[]]> {
    for (const [at, unit] of start.entries()) {
      linker.progress('Linking', at, start.length)
      yield [unit, [...linker.outerLinks(unit), ...(await innerLinks(unit))].filter(({ to }) => opened.has(to))]
    }
    for (let [step, frontier] = [0, new Set(start)]; step < depth && frontier.size > 0; step++) {
      for (const unit of frontier) opened.add(unit)
      const mayLink = screenFor([...frontier], linker)
      const ends: Unit[] = []
      for (const [at, unit] of linker.units().entries()) {
        linker.progress('Linking', at, linker.units().length)
        const all = linker.outerLinks(unit).concat(frontier.has(unit) || mayLink(unit) ? await innerLinks(unit) : [])
        const touching = all.filter(({ to }) => frontier.has(unit) || frontier.has(to))
        for (const { to } of touching) ends.push(unit, to)
        if (touching.length > 0) yield [unit, touching]
      }
      frontier = new Set(ends.filter((end) => !opened.has(end)))
    }
  }
  return { opened, links: links() }
}

/** A quick test that rules out most of the units whose text cannot lead to one of `targets`. */
function screenFor(targets: Unit[], { graph }: Linker): (unit: Unit) => boolean {
  const paths = targets.filter((unit) => !isBeadUnit(unit)).map(keyOf)
  const files = new Set(paths)
  const folders = new Set(paths.map(folderOf))
  const families = new Set(paths.map(familyOf))
  const names = [...targets.filter(isBeadUnit).map(keyOf), ...paths.map(stemOf), ...paths.map(subjectOf)]
  const named = anyOf(names.map(longestWord), 'i')
  const definedIn = (path: string): Definition[] => graph.facts(path).parsedOutline()
  const defined = lazy(() => anyOf(paths.flatMap(definedIn).map(({ name }) => /^\w*/.exec(name)?.[0] ?? '')))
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
    return (
      language.folderIsPackage === true && folders.has(folderOf(key)) && defined().test(graph.facts(key).raw.text())
    )
  }
}

/** `words` hold no special characters. */
function anyOf(words: string[], flags?: string): RegExp {
  const distinct = unique(words)
  return new RegExp(distinct.length > MAX_SOUGHT_NAMES ? '' : distinct.join('|'), flags)
}

/** Whatever the casing style of a mention, it contains each word of the name. */
const longestWord = (name: string): string =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []).reduce((best, word) => (word.length > best.length ? word : best), '')
