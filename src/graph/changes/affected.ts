import { groupBy, lazy, unique } from '../../base/collections.js'
import { ImportResolver } from '../../languages/imports/resolver.js'
import { familyOf, languageOf } from '../../languages/index.js'
import { LineIndex } from '../../languages/outline/line-index.js'
import { isChangeLog, isOwnSource, roleOf } from '../../languages/roles.js'
import type { FileDiff } from '../../workspace/diff.js'
import { ListedFiles } from '../../workspace/listed-files.js'
import { Binder } from '../names/binder.js'
import { type Defined, isDistinct } from '../names/meaning.js'
import { type Spelling, scanFor } from '../names/spellings.js'
import { inReadingOrder, type Use, UseFinder, wordOf } from '../names/uses.js'
import type { WorkspaceGraph } from '../workspace-graph.js'
import { type ChangedSymbol, changedSymbols } from './definitions.js'
import { editsOf } from './edit.js'
import { declaresFlag, type RemovedString, removedStrings, typedAt } from './typed-strings.js'

/** A name that a change touched, with the lines elsewhere that depend on it. */
export interface Affected {
  name: string
  change: ChangedSymbol['change']
  path: string
  /** Undefined for a string that users type. */
  defined?: Defined
  /** Without the lines that the change wrote. */
  uses: Use[]
  /** The lines that still need what was removed, whoever wrote them. */
  broken: Use[]
}

const URGENCY = ['removed', 'signature', 'body'] as const
const MOST = { removed: 150, signature: 40, body: 12, strings: 40 }

/** What a change affects, most urgent first. */
export function affectedBy(diffs: ReadonlyMap<string, FileDiff>, graph: WorkspaceGraph): Affected[] {
  const edits = editsOf(diffs, graph)
  const byChange = groupBy(
    edits
      .toSorted((a, b) => Number(roleOf(a.path) !== 'source') - Number(roleOf(b.path) !== 'source'))
      .flatMap(changedSymbols),
    ({ change }) => change,
  )
  const symbols = URGENCY.flatMap((change) => (byChange.get(change) ?? []).slice(0, MOST[change]))
  const strings = removedStrings(edits).slice(0, MOST.strings)
  const wordFor = ({ all }: ChangedSymbol): string => wordOf(all[0]?.definition.name ?? '')
  const words = [...symbols.map(wordFor), ...strings.flatMap(({ written, successor = '' }) => [written, successor])]
  // A new body concerns only code, and a change log is right to keep an old name.
  const families = new Set(edits.map(({ path }) => familyOf(path)))
  const isCodeOnly = strings.length === 0 && symbols.every(({ change }) => change === 'body')
  const paths = graph.files.paths.filter((path) =>
    isCodeOnly ? families.has(familyOf(path)) : languageOf(path) || !isChangeLog(path),
  )
  const spellings = scanFor(words, graph.files, paths)
  const finder = new UseFinder(
    graph,
    binderWith(
      symbols.flatMap(({ all }) => all.filter(({ isGone }) => isGone)),
      graph,
    ),
  )
  const editOf = new Map(edits.map((edit) => [edit.path, edit]))
  const unwritten = (uses: Use[]): Use[] => uses.filter(({ path, line }) => !editOf.get(path)?.wrote(line))

  const ofSymbols = symbols.flatMap((symbol): Affected | [] => {
    const { change, all } = symbol
    const [defined] = all as [Defined]
    const word = wordFor(symbol)
    const spelled = spellings.get(word) ?? []
    const found = finder.find(word, [all], spelled)
    const { path, definition } = defined
    const about = { name: definition.name, change, path, defined }
    if (change !== 'removed')
      return {
        ...about,
        uses: unwritten(found.filter(({ kind }) => kind !== 'import' && (change !== 'body' || kind !== 'text'))),
        broken: [],
      }
    // What is still defined somewhere has moved, or has a namesake, so only a tie shows that a line is broken.
    const lives = spelled.some(
      (each) => finder.admits(each) && (graph.facts(each.path).names()?.named(word).length ?? 0) > 0,
    )
    const hasMoved = edits.some(
      ({ after, before }) => after.names()?.named(word).length && !before.names()?.named(word).length,
    )
    const uses = found.filter(({ certain, kind }) => certain || !(hasMoved || (lives && kind === 'text')))
    const isTelling = (use: Use): boolean =>
      !lives && (use.kind !== 'text' || (isDistinct(word) && unwritten([use]).length > 0))
    const broken = uses.filter((use) => use.certain || isTelling(use))
    return hasMoved && uses.length === 0 ? [] : { ...about, uses: unwritten(uses), broken }
  })
  const named = new Set(ofSymbols.map(({ name }) => name))
  const ofStrings = strings.flatMap((removed): Affected | [] => {
    const uses = named.has(removed.name) ? [] : unwritten(usesOfString(removed, spellings, graph))
    return uses.length > 0 ? { name: removed.name, change: 'removed', path: removed.path, uses, broken: uses } : []
  })
  const urgencyOf = ({ change, uses, broken }: Affected): number => {
    if (broken.length > 0) return broken.some(({ certain }) => certain) ? -2 : -1
    return URGENCY.indexOf(change) + (uses.length > 0 ? 0 : URGENCY.length)
  }
  return [...ofSymbols, ...ofStrings].sort((a, b) => urgencyOf(a) - urgencyOf(b) || b.uses.length - a.uses.length)
}

/** None if the product still knows the string, and the change only stopped using it in one place. */
function usesOfString(
  { name, written, path, successor, wasDeclared }: RemovedString,
  spellings: Map<string, Spelling[]>,
  graph: WorkspaceGraph,
): Use[] {
  let [isStillKnown, isStillDeclared] = [false, false]
  const uses = (spellings.get(written) ?? []).flatMap(({ path: user }) => {
    const facts = graph.facts(user)
    const text = facts.text()
    const lines = new LineIndex(text)
    return typedAt(text, written).flatMap((at): Use | [] => {
      const line = lines.at(at)
      const around = facts.lines().text({ firstLine: Math.max(1, line - 1), lastLine: line })
      const isQuoted = text[at - 1] === '"' && text[at + written.length] === '"' && /flag/i.test(around)
      if (!text.endsWith(name, at + written.length) && !isQuoted) return []
      const seen = facts.names()?.code.text[at] ?? ' '
      const isProduct = seen !== ' ' && roleOf(user) === 'source'
      isStillKnown ||= isProduct
      isStillDeclared ||= isProduct && isOwnSource(user) && declaresFlag(around, name)
      return { path: user, line, kind: seen === ' ' || seen === '"' ? 'text' : 'reference', certain: false }
    })
  })
  const isRenamed = successor !== undefined && (spellings.get(successor) ?? []).every((other) => other.path === path)
  return isStillDeclared || (isStillKnown && !wasDeclared && !isRenamed) ? [] : inReadingOrder(uses)
}

/** A binder that still knows what was removed, and the files that were deleted. */
function binderWith(removed: readonly Defined[], graph: WorkspaceGraph): Binder {
  if (removed.length === 0) return graph.binder
  const { files, facts } = graph
  const gone = new Map(
    [...groupBy(removed, ({ path }) => path)].map(([path, all]) => [path, all.map(({ definition }) => definition)]),
  )
  const withDeleted = lazy(() => {
    const listed = new (class extends ListedFiles {
      text = (path: string): string | undefined => files.text(path)
    })(unique([...files.paths, ...gone.keys()]).sort())
    return new ImportResolver(listed, facts)
  })
  const hasDeleted = [...gone.keys()].some((path) => !files.has(path))
  return new Binder({
    files,
    facts,
    gone,
    locate(path, imported) {
      const targets = graph.imports.locate(path, imported)
      return targets.length > 0 || !hasDeleted ? targets : withDeleted().locate(path, imported)
    },
  })
}
