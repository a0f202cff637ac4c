import { addTo, memoize, unique } from '../base/collections.js'
import { type FileDiff, rangeOfHunk } from '../base/line-diff.js'
import { identifiersOf } from '../base/words.js'
import type { Affected } from '../graph/changes/affected.js'
import { contentKindOf } from '../graph/content-kind.js'
import type { FileFacts, SourceFiles } from '../graph/file-facts.js'
import { isTestCode } from '../languages/definition.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/file-content.js'
import type { Changes } from './changes.js'
import { type Query, queryOf } from './query.js'
import { dependentsOf, inOrderOfRisk } from './review.js'

/** Past this many changed files, the rest still count through history and folders, but are not read for words. */
const MAX_READ_FILES = 12
const MAX_SORTED_BY_CONTENT = 200
const MAX_NAMES = 160
const MAX_COMMON_IDENTIFIERS = 40
const MAX_EDITED = { line: 500, side: 20_000 }

/** The query of changed files. Its words are the names that they define, and so lead to the code that uses them. */
export function changedQuery(
  { files, diffs, edits }: Changes,
  affected: readonly Affected[],
  source: SourceFiles,
): Query {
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
