import { uniqueBy } from '../../base/collections.js'
import type { WorkspaceGraph } from '../../graph/workspace-graph.js'
import { contentHash, type Input, inputFingerprint } from '../../preview/fingerprint.js'
import { MASK } from '../../privacy/redact.js'
import type { Capture, CapturedItem } from './capture.js'

interface InputChange {
  path?: string
  message: string
}

/** How the inputs that a preview selected differ from what they were. */
export async function findChangedInputs(
  { bundle }: Capture,
  graph: WorkspaceGraph,
): Promise<{ changes: InputChange[]; count: number }> {
  const items = uniqueBy(bundle.selected_items, keyOf)
  const located = items.map((item) => ({ item, inputs: locate(item, graph) }))
  const changes: InputChange[] = []
  for (const { item, inputs } of located) {
    const [input] = inputs
    const change = await changeOf(item, input, graph)
    if (change) changes.push({ path: input.path, message: `${input.beadId ?? input.path} ${change}.` })
  }
  const { sha256, count } = inputFingerprint(
    located.flatMap(({ item, inputs }) => inputs.map((input) => ({ ...input, hash: item.content_sha256 }))),
  )
  // Several files may fit one masked name, and then the selected ones cannot be told from their twins.
  const isAmbiguous = located.some(({ inputs }) => inputs.length > 1)
  if (changes.length === 0 && !isAmbiguous && sha256 !== bundle.invalidation_policy.input_fingerprint_sha256)
    changes.push({ message: 'The items do not match the fingerprint: the capture was edited, or a file was renamed.' })
  return { changes, count }
}

const keyOf = (item: CapturedItem): string => JSON.stringify([item.bead_id ?? item.source_path, item.content_sha256])

/** The inputs that an item may stand for. One whose name was masked or garbled is found by its content. */
function locate(item: CapturedItem, graph: WorkspaceGraph): [Input, ...Input[]] {
  const { source_path: path, bead_id: beadId } = item
  const asWritten = { path, beadId }
  if (exists(asWritten, graph)) return [asWritten]
  const fitting: Input[] =
    beadId === undefined
      ? graph.files.paths.filter((each) => couldBe(path, each)).map((each) => ({ path: each }))
      : graph.ledger.beads.filter(({ id }) => couldBe(beadId, id)).map(({ id }) => ({ path, beadId: id }))
  const [first, ...others] = fitting.filter((input) => contentHash(input, graph) === item.content_sha256)
  if (first) return [first, ...others]
  return [(fitting.length === 1 && fitting[0]) || asWritten]
}

const exists = ({ path, beadId }: Input, { files, ledger }: WorkspaceGraph): boolean =>
  beadId === undefined ? files.content(path).problem !== 'missing' : ledger.get(beadId) !== undefined

async function changeOf(item: CapturedItem, input: Input, graph: WorkspaceGraph): Promise<string | undefined> {
  if (!exists(input, graph)) return 'is gone'
  if (contentHash(input, graph) !== item.content_sha256) return 'has changed'
  // A bead's blockers, and the files that evidence describes, decide their status from outside.
  const bead = input.beadId === undefined ? undefined : graph.ledger.get(input.beadId)
  const actionability = bead && graph.ledger.actionability(bead)
  if (actionability && actionability.status !== item.bead_actionability_status)
    return `is now ${actionability.status}: ${actionability.why}`
  const [evidence] = item.freshness_status ? await graph.evidence.assess([input.path]) : []
  if (!evidence || evidence.status === item.freshness_status) return undefined
  return `is now ${evidence.status}${graph.withholding(input.path) ? '' : `: ${evidence.why}`}`
}

/**
 * Whether `name` could have been captured as `captured`. Redaction masks parts of a name, and Windows PowerShell
 * reads a program's output in the console's code page, which garbles whatever is not ASCII.
 */
export function couldBe(captured: string, actual: string): boolean {
  const name = actual.normalize()
  const [first = '', ...parts] = captured
    .normalize()
    .replaceAll(MASK, '\0')
    .split(/[^ ->@-~]+/)
  const last = parts.pop()
  if (last === undefined || !name.startsWith(first) || !name.endsWith(last)) return captured === name
  let position = first.length
  for (const part of parts) {
    const found = name.indexOf(part, position + 1)
    if (found < 0) return false
    position = found + part.length
  }
  return position < name.length - last.length
}
