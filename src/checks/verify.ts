import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { unique, uniqueBy } from '../base/collections.js'
import { degradedReasons } from '../base/diagnostics.js'
import { CtxError } from '../base/errors.js'
import { isJsonObject } from '../base/jsonl.js'
import { parseTime } from '../base/time.js'
import { parseEvidence } from '../evidence/document.js'
import { isOwnOutput } from '../evidence/own-output.js'
import { openGraph, openLiveGraph, type WorkspaceGraph } from '../graph/workspace-graph.js'
import { publishReport } from '../output/report.js'
import { contentHash, type Input, inputFingerprint } from '../preview/fingerprint.js'
import { workspaceDiagnostics } from '../preview/health.js'
import { MASK, maskSecrets, REDACTION_POLICY_VERSION } from '../privacy/redact.js'
import type { Verification } from '../schemas/checks.js'
import { itemSchema, previewSchema } from '../schemas/preview.js'
import { formatTime, resolveNow } from '../task/request.js'
import { readRootCommit, workspaceIdOf } from '../workspace/git/identity.js'
import { isShallow } from '../workspace/git/repository.js'
import type { Snapshot } from '../workspace/snapshot.js'

export interface VerifyOptions {
  /** What to call the capture in an error. */
  name: string
  /** The session that wants to use the preview. Without it, sessions are not compared. */
  session?: string
  now?: string | Date
}

type Detail = Verification['details'][number]

/** A preview's time is given to the second. */
const REST_OF_SECOND_MS = 999

/** Whether a captured preview still describes this workspace. The result is redacted. */
export async function verifyCapture(text: string, snapshot: Snapshot, options: VerifyOptions): Promise<Verification> {
  const now = resolveNow(options.now)
  const capture = readCapture(text, options.name)
  const { invalidation_policy: policy, redaction_summary: redaction } = capture.bundle
  const { session } = options
  const branch = snapshot.repository?.branch ?? null
  // Beads and evidence are judged as of the capture, so that only a change of content can alter their status.
  const open = capture.beads_source === 'bd' ? openLiveGraph : openGraph
  const graph = await open(snapshot, capture.generated_at_utc + REST_OF_SECOND_MS)
  const { changes, count } = await findChangedInputs(capture.bundle, graph)
  // For each reason, what is wrong, if anything is.
  const faults: Record<Detail['reason'], false | string | string[]> = {
    workspace_id_changed: await workspaceMismatch(policy.workspace_id, snapshot),
    branch_changed:
      !isSameName(policy.branch, branch) &&
      `It was made on ${named('branch', policy.branch)}, and the workspace is on ${named('branch', branch)}.`,
    session_id_changed:
      session !== undefined &&
      !isSameName(policy.session_id, session) &&
      `It was made for ${named('session', policy.session_id)}, not for ${named('session', session)}.`,
    input_fingerprint_changed: changes.map(({ message }) => message),
    cache_ttl_expired: now > policy.expires_at_utc && `It expired at ${formatTime(policy.expires_at_utc)}.`,
    redaction_policy_changed:
      redaction.policy_version !== REDACTION_POLICY_VERSION &&
      `It was redacted under ${redaction.policy_version}, and the policy is now ${REDACTION_POLICY_VERSION}.`,
    not_cacheable: !policy.cacheable && 'It was made while git had stopped part-way, or a file changed.',
  }
  const details = Object.entries(faults).flatMap(([reason, messages]) =>
    [messages || []].flat().map((message) => ({ reason, message }) as Detail),
  )
  const isUnsettled = degradedReasons(workspaceDiagnostics(snapshot)).includes('context_cache_pressure')
  const draft: Verification = {
    schema: 'ctx.verify.v1',
    generated_at_utc: formatTime(now),
    valid: details.length === 0,
    invalidation_reasons: unique(details.map(({ reason }) => reason)),
    changed_paths: unique(changes.flatMap(({ path }) => path ?? [])).sort(),
    degraded_reasons: details.length > 0 || isUnsettled ? ['context_cache_pressure'] : [],
    details,
    checked_input_count: count,
    expires_at_utc: formatTime(policy.expires_at_utc),
  }
  return publishReport(draft, snapshot.root)
}

async function workspaceMismatch(id: string, snapshot: Snapshot): Promise<string | false> {
  const { git, repository, root, workspaceId } = snapshot
  if (id === (await workspaceId())) return false
  // A capture may come from a copy that has no remote, and then its id is that of the root commit.
  const rootCommit = git && repository?.head && (await readRootCommit(git, repository.head))
  if (rootCommit && id === workspaceIdOf(rootCommit, root, repository.prefix)) return false
  return git && (await isShallow(git))
    ? 'It names another remote or root, or a root commit that this shallow clone lacks.'
    : 'It was made in a clone of another repository, or for another root.'
}

const named = (noun: string, name: string | null): string => (name === null ? `no ${noun}` : `${noun} ${name}`)

/** The captured name has been through redaction, and perhaps through a shell's code page. */
function isSameName(captured: string | null, current: string | null): boolean {
  if (captured === null || current === null || captured === current) return captured === current
  const redacted = maskSecrets(current)
  // A code page turns each byte of UTF-8 into a character.
  return captured === redacted || (captured.length === Buffer.byteLength(redacted) && couldBe(captured, redacted))
}

/** How the inputs that a preview selected differ from what they were, and how many there are. */
async function findChangedInputs(bundle: Capture['bundle'], graph: WorkspaceGraph) {
  const items = uniqueBy(bundle.selected_items, keyOf)
  const located = items.map((item) => ({ item, inputs: locate(item, graph) }))
  const changes: Array<{ path?: string; message: string }> = []
  for (const { item, inputs } of located) {
    const [input] = inputs
    const change = await changeOf(item, input, graph)
    if (change) changes.push({ path: input.path, message: `${input.beadId ?? input.path} ${change}.` })
  }
  const { sha256, count } = inputFingerprint(
    located.flatMap(({ item, inputs }) => inputs.map((input) => ({ ...input, hash: item.content_sha256 }))),
  )
  // Several files may fit one masked name, and then the selected ones cannot be told from the others.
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
function couldBe(captured: string, actual: string): boolean {
  const name = actual.normalize()
  const marked = captured.normalize().replaceAll(MASK, '\0')
  const [first = '', ...parts] = marked.split(/[^ ->@-~]+/)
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

const time = z
  .string()
  .transform(parseTime)
  .pipe(z.number({ error: 'not a time' }))

/** Only what is compared, so that a preview from another release can still be checked. */
const captureSchema = z.object({
  generated_at_utc: time,
  beads_source: z.string().nullish(),

  bundle: z.object({
    selected_items: z.array(
      itemSchema.pick({
        source_path: true,
        content_sha256: true,
        bead_id: true,
        bead_actionability_status: true,
        freshness_status: true,
      }),
    ),
    redaction_summary: z.object({ policy_version: z.string() }),
    invalidation_policy: previewSchema.shape.bundle.shape.invalidation_policy.extend({ expires_at_utc: time }),
  }),
})

type Capture = z.infer<typeof captureSchema>
type CapturedItem = Capture['bundle']['selected_items'][number]

const PREVIEW_SCHEMA = previewSchema.shape.schema.value

/** The preview in a saved text, or an error that says what the text is instead. */
export function readCapture(saved: string, name: string): Capture {
  const fix = 'Capture one with "ctx context-preview --format json … > FILE".'
  const refuse = (fault: string): CtxError =>
    new CtxError('not_a_preview', `${name} is not a captured preview: it ${fault}. ${fix}`)
  // A pager or `jq -C` leaves colours, and cmd.exe may end a file with Ctrl-Z.
  const text = stripVTControlCharacters(saved).replaceAll('\x1a', '').trim()
  if (!text.startsWith('{') && isOwnOutput(text)) throw refuse('is output for reading, which holds no fingerprints')
  const document = parseEvidence(withoutSurroundings(text))
  if (typeof document === 'string') throw refuse(document)
  const { value } = document
  if (!isJsonObject(value)) throw refuse('is not a JSON object')
  if (isJsonObject(value.error)) throw refuse('holds the error of a run that failed')
  if (typeof value.schema !== 'string') throw refuse('has no "schema"')
  if (value.schema !== PREVIEW_SCHEMA) throw refuse(`has the schema "${value.schema}", not "${PREVIEW_SCHEMA}"`)
  const { data, error } = captureSchema.safeParse(value)
  if (data) return data
  throw refuse(`has a missing or bad "${error.issues[0]?.path.join('.')}"`)
}

/** `npm run` prints a banner first, and a capture pasted from a chat is in a fence. */
function withoutSurroundings(text: string): string {
  const start = text.search(/^\{/m)
  const end = text.lastIndexOf('\n}')
  if (start < 0 || text.startsWith('[')) return text
  return end > start ? text.slice(start, end + 2) : text.slice(start)
}
