import { unique } from '../base/collections.js'
import { familyOf, languageOf } from '../languages/index.js'
import { roleOf, subjectOf } from '../languages/roles.js'
import { scanFor } from './names/spellings.js'
import { nearestFirst } from './names/uses.js'
import type { WorkspaceGraph } from './workspace-graph.js'

const MAX_HOPS = 4
/** How many files are followed at each hop, and how many are opened to find them. */
const MAX_FOLLOWED = 8
const MAX_OPENED = 60
const MAX_NAMES = 12

/**
 * The nearest tests that reach `source` through other files, each with the files between, the test's own import first.
 * Who imports a file is found by a scan for its names, so only the files that spell one are opened.
 */
export function testsThroughImports(
  source: string,
  isTest: (path: string) => boolean,
  graph: WorkspaceGraph,
): Array<{ path: string; through: string[] }> {
  const kin = graph.files.paths.filter((path) => familyOf(path) === familyOf(source))
  const routes = new Map<string, string[]>([[source, []]])
  let reached = [source]
  for (let hop = 0; hop < MAX_HOPS && reached.length > 0; hop++) {
    const words = new Map(reached.map((path) => [path, wordsFor(path, graph)]))
    const spellings = scanFor([...words.values()].flat(), graph.files, kin)
    const users = reached.flatMap((target) => {
      const spelling = nearestFirst(
        (words.get(target) ?? []).flatMap((word) => spellings.get(word) ?? []),
        target,
      )
      const paths = unique(spelling.map(({ path }) => path))
      return [true, false]
        .flatMap((wantsTest) =>
          paths.filter((path) => (roleOf(path) === 'test') === wantsTest).slice(0, MAX_OPENED / reached.length),
        )
        .filter((path) => {
          if (routes.has(path) || !uses(path, target, graph)) return false
          routes.set(path, target === source ? [] : [target, ...(routes.get(target) ?? [])])
          return true
        })
    })
    const tests = users.filter(isTest)
    if (tests.length > 0) return tests.map((path) => ({ path, through: routes.get(path) ?? [] }))
    reached = users.slice(0, MAX_FOLLOWED)
  }
  return []
}

/** What a file that uses this one is bound to spell. */
function wordsFor(path: string, graph: WorkspaceGraph): string[] {
  const names = graph
    .facts(path)
    .outline()
    .flatMap(({ name, parents }) => (parents.length === 0 && /^\w{3,}$/.test(name) ? name : []))
  return [...(languageOf(path)?.folderIsPackage ? [] : [subjectOf(path)]), ...names.slice(0, MAX_NAMES)]
}

/** An import of a package says nothing about which of its files is meant, and its own files need none. */
const uses = (path: string, target: string, graph: WorkspaceGraph): boolean =>
  languageOf(target)?.folderIsPackage ? graph.references.reaches(path, target) : graph.importedBy(path).has(target)
