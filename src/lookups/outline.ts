import type { Diagnostic } from '../base/diagnostics.js'
import { contentKindOf } from '../graph/content-kind.js'
import { factsOf } from '../graph/file-facts.js'
import { CAUSES, incomplete, isCause, notOutlined } from '../graph/unread.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import type { OutlineEntry } from '../schemas/common.js'
import { signatureIn } from './quoting.js'

const MAX_ENTRIES = 2000

/** The definitions, tests or headings of one file. Generated code is outlined too, since it was asked for by name. */
export function outlineOfFile(
  path: string,
  graph: WorkspaceGraph,
): { outline: OutlineEntry[]; diagnostics: Diagnostic[] } {
  const content = graph.files.content(path)
  const kind = graph.withholding(path) ? 'withheld' : contentKindOf(path, content)
  if (kind !== 'text' && kind !== 'generated') {
    const action = kind === 'withheld' ? 'Ask someone who may read it.' : 'Look at it by hand.'
    const cause = isCause(kind) ? CAUSES[kind] : kind.replaceAll('_', ' ')
    return { outline: [], diagnostics: [incomplete(`${path} was not outlined: it is ${cause}.`, action, path)] }
  }
  const facts = factsOf(path, content)
  const lines = facts.text().split('\n')
  const all = facts.parsedOutline()
  const diagnostics = notOutlined([path], graph.files).map(({ cause }) =>
    incomplete(`The outline of ${path} may lack definitions (${CAUSES[cause]}).`, 'Read the file.', path),
  )
  const rest = all[MAX_ENTRIES]
  if (rest) {
    const message = `Only the first ${MAX_ENTRIES} of ${all.length} definitions are listed.`
    diagnostics.push(incomplete(message, `Read from line ${rest.firstLine} on, or ask ctx symbol for a name.`, path))
  }
  const outline = all.slice(0, MAX_ENTRIES).map((definition) => ({
    name: definition.name,
    ...(definition.parents.length > 0 && { owner: definition.parents.join('.') }),
    kind: definition.kind,
    line_start: definition.firstLine,
    line_end: definition.lastLine,
    signature: signatureIn(lines, definition).text,
  }))
  return { outline, diagnostics }
}
