import { addTo, groupBy, memoize, unique } from '../base/collections.js'
import { type FileDiff, type Hunk, rangeOfHunk } from '../base/line-diff.js'
import { oneLine } from '../base/lines.js'
import { identifiersOf, isDistinct } from '../base/words.js'
import type { Affected } from '../graph/changes/affected.js'
import { type Edit, wordingHunks } from '../graph/changes/edit.js'
import { contentKindOf } from '../graph/content-kind.js'
import type { FactsOf, FileFacts, SourceFiles } from '../graph/file-facts.js'
import type { Use } from '../graph/names/uses.js'
import { isTestCode } from '../languages/definition.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/disk-files.js'
import type { Changes } from './changes.js'
import { diffPointers, type Pointer, type Query, queryOf } from './query.js'

/** Past this many changed files, the rest still count through history and folders, but are not read for words. */
const MAX_READ_FILES = 12
const MAX_SORTED_BY_CONTENT = 200
const MAX_NAMES = 160
const MAX_COMMON_IDENTIFIERS = 40
const MAX_EDITED = { line: 500, side: 20_000 }

/** The query of changed files. Its words are the names that they define, and so lead to the code that uses them. */
export function changedQuery(changes: Changes, affected: readonly Affected[], source: SourceFiles): Query {
  const { files, diffs, edits } = changes
  const paths = inReadingOrder(files, source.files)
  const read = paths.slice(0, MAX_READ_FILES)
  const share = (most: number): number => Math.ceil(most / read.length)
  const names = read.flatMap((path) => {
    const facts = source.facts(path)
    const outline = diffs.has(path) ? facts.parsedOutline() : facts.outline()
    const definitions = outline.filter((definition) => !isTestCode(definition) && definition.kind !== 'suite')
    const isChanged = new Uint8Array(facts.raw.lines().count + 2)
    for (const { firstLine, lastLine } of diffs.get(path)?.hunks.map(rangeOfHunk) ?? [])
      isChanged.fill(1, firstLine, lastLine + 1)
    const touched = definitions.filter(({ firstLine, lastLine }) =>
      isChanged.subarray(firstLine, lastLine + 1).includes(1),
    )
    // With a diff at hand, only the definitions that it touches are what changed.
    const changed = touched.length > 0 ? touched : definitions.sort((a, b) => a.parents.length - b.parents.length)
    return unique(changed.map(({ name }) => name)).slice(0, share(MAX_NAMES))
  })
  const title = unique(read.map(subjectOf)).join(', ')
  const texts = read.map((path) => {
    const diff = diffs.get(path)
    if (!diff) return commonIdentifiers(source.facts(path).text(), share(MAX_COMMON_IDENTIFIERS))
    const { added, removed } = editedText(source.facts(path), diff)
    return added + removed
  })
  const query = queryOf('changed', {
    title,
    body: [title, ...names].join(',\n'),
    context: texts.join('\n'),
    bodyIsCode: true,
    anchors: paths,
    diffs,
    dependents: dependentsOf(affected, source.facts),
  })
  return inOrderOfRisk(query, edits, affected)
}

/** The start of what a diff adds and removes, from the masked text of each version. */
export function editedText(facts: FileFacts, { hunks }: FileDiff): { added: string; removed: string } {
  const startOf = (lines: string[]): string =>
    lines
      .map((line) => `${line.slice(0, MAX_EDITED.line)}\n`)
      .join('')
      .slice(0, MAX_EDITED.side)
  const lines = facts.text().split('\n')
  return {
    added: startOf(hunks.flatMap(({ afterLine, count }) => lines.slice(afterLine, afterLine + count))),
    removed: startOf(hunks.flatMap(({ removed }) => removed)),
  }
}

const ROLE_ORDER: Role[] = ['source', 'test', 'doc', 'other']

/** A large change is cut short, so its source comes first and its lock files last. */
function inReadingOrder(paths: string[], files: ContentSource): string[] {
  const isText = (path: string): boolean =>
    paths.length > MAX_SORTED_BY_CONTENT || contentKindOf(path, files.peek(path)) === 'text'
  const placeOf = memoize((path: string) => (isText(path) ? ROLE_ORDER.indexOf(roleOf(path)) : ROLE_ORDER.length))
  return paths.toSorted((a, b) => placeOf(a) - placeOf(b))
}

/** The longer identifiers that a file uses most. They stand for its subject when there is no diff. */
function commonIdentifiers(text: string, most: number): string {
  const counts = new Map<string, number>()
  for (const name of identifiersOf(text.slice(0, 200_000))) if (name.length > 6) addTo(counts, name, 1)
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([name]) => name)
    .join(',\n')
}

/** The riskiest first. What is not logic comes after the callers that a change breaks. */
const RISKS = {
  interface: { strength: 1, why: 'changes a signature, or removes a name' },
  source: { strength: 1, why: 'changes logic' },
  other: { strength: 1, why: 'is changed' },
  test: { strength: 1, why: 'changes a test' },
  doc: { strength: 0.5, why: 'changes a doc' },
  wording: { strength: 0.35, why: 'changes only comments or layout' },
}

type Risk = keyof typeof RISKS

/** In the files after these, comments are not told from logic, since no bundle has room for either. */
const MAX_JUDGED_FILES = 100

/** The query of a change, with its files and its changed lines in the order of their risk. */
function inOrderOfRisk(query: Query, edits: readonly Edit[], affected: readonly Affected[]): Query {
  const breaking = affected.filter(({ change, uses, broken }) => change !== 'body' && uses.length + broken.length > 0)
  const breakingIn = groupBy(breaking, ({ path }) => path)
  const editOf = new Map(edits.map((edit) => [edit.path, edit]))
  const edited = query.anchors.filter((path) => query.diffs.has(path))
  const judged = edited.map((path, at) => {
    const edit = editOf.get(path) as Edit
    const names = new Set(breakingIn.get(path)?.map(({ name }) => name))
    const wording = at < MAX_JUDGED_FILES ? wordingHunks(edit) : undefined
    const role = roleOf(path)
    const usual = role === 'evidence' ? 'other' : role
    const riskOf = (hunk: Hunk): Risk => {
      if (wording?.has(hunk)) return 'wording'
      const breaks = names.size > 0 && identifiersOf(hunk.removed.join('\n')).some((name) => names.has(name))
      return breaks ? 'interface' : usual
    }
    return { path, byRisk: groupBy(edit.hunks, riskOf) }
  })
  const pointers = Object.entries(RISKS).flatMap(([risk, { strength, why }]) => {
    const diffs = judged.map(({ path, byRisk }) => [path, { hunks: byRisk.get(risk as Risk) ?? [] }] as const)
    return diffPointers(new Map(diffs.filter(([, { hunks }]) => hunks.length > 0)), why, strength)
  })
  // A file without a diff keeps its place.
  const riskiest = unique([...pointers.map(({ path }) => path), ...edited]).values()
  const anchors = query.anchors.map((path) => (query.diffs.has(path) ? (riskiest.next().value as string) : path))
  return { ...query, anchors, pointers }
}

/** `bundle.impact` lists the rest. */
const DEPENDENT_FILES: Record<Role, number> = { source: 6, test: 2, doc: 3, evidence: 0, other: 1 }
const DEPENDENTS_IN_FILE = 3
const STRENGTH = { broken: 1, caller: 0.7, example: 0.3 }

/** The lines that a change breaks or outdates. Of each file, those of the most urgent names count. */
function dependentsOf(affected: readonly Affected[], factsOf: FactsOf): Pointer[] {
  const all = affected.flatMap(({ name, change, uses, broken }): Pointer[] => {
    const at = ({ path, line }: Use, strength: number, why: string): Pointer | [] =>
      strength > 0 ? { path, ...oneLine(line), strength, why } : []
    const ofBroken = ({ path }: Use): number => (roleOf(path) === 'doc' ? STRENGTH.example : STRENGTH.broken)
    const ofCall = ({ path, line, certain, kind }: Use): number => {
      if (certain && kind === 'call') return STRENGTH.caller
      const mayBeExample = roleOf(path) === 'doc' && isDistinct(name)
      return mayBeExample && factsOf(path).raw.lines().text(oneLine(line)).includes(`${name}(`) ? STRENGTH.example : 0
    }
    const calls = change === 'signature' ? uses : []
    return [
      ...broken.flatMap((use) => at(use, ofBroken(use), `still has ${name}, which was removed`)),
      ...calls.flatMap((use) => at(use, ofCall(use), `has a call of ${name}, whose signature changed`)),
    ]
  })
  all.sort((a, b) => b.strength - a.strength)
  const byFile = groupBy(all, ({ path }) => path)
  const ofRole = groupBy(byFile.values(), ([first]) => roleOf(first?.path ?? ''))
  return [...ofRole].flatMap(([role, files]) =>
    files.slice(0, DEPENDENT_FILES[role]).flatMap((own) => own.slice(0, DEPENDENTS_IN_FILE)),
  )
}
