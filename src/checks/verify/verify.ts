import { unique } from '../../base/collections.js'
import { degradedReasons } from '../../base/diagnostics.js'
import { openGraph } from '../../graph/workspace-graph.js'
import { publishReport } from '../../output/report.js'
import { workspaceDiagnostics } from '../../preview/health.js'
import { maskSecrets, REDACTION_POLICY_VERSION } from '../../privacy/redact.js'
import type { Verification } from '../../schemas/verify.js'
import { formatTime, resolveNow } from '../../task/request.js'
import { readRootCommit, workspaceIdOf } from '../../workspace/git/identity.js'
import { isShallow } from '../../workspace/git/repository.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { type Capture, readCapture } from './capture.js'
import { couldBe, findChangedInputs } from './changed-inputs.js'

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
  const policy = capture.bundle.invalidation_policy
  // Beads and evidence are judged as of the capture, so that only a change of content can alter their status.
  const graph = openGraph(snapshot, capture.generated_at_utc + REST_OF_SECOND_MS)
  const { changes, count } = await findChangedInputs(capture, graph)
  const details: Detail[] = [
    ...(await placeMismatches(capture, snapshot, options.session)),
    ...changes.map(({ message }): Detail => ({ reason: 'input_fingerprint_changed', message })),
    ...policyMismatches(capture, now),
  ]
  const isUnsettled = degradedReasons(workspaceDiagnostics(snapshot)).includes('context_cache_pressure')
  return publishReport<Verification>(
    {
      schema: 'ctx.verify.v1',
      generated_at_utc: formatTime(now),
      valid: details.length === 0,
      invalidation_reasons: unique(details.map(({ reason }) => reason)),
      changed_paths: unique(changes.flatMap(({ path }) => path ?? [])).sort(),
      degraded_reasons: details.length > 0 || isUnsettled ? ['context_cache_pressure'] : [],
      details,
      checked_input_count: count,
      expires_at_utc: formatTime(policy.expires_at_utc),
    },
    snapshot.root,
  )
}

async function placeMismatches({ bundle }: Capture, snapshot: Snapshot, session?: string): Promise<Detail[]> {
  const policy = bundle.invalidation_policy
  const branch = snapshot.repository?.branch ?? null
  const details = await workspaceMismatch(policy.workspace_id, snapshot)
  if (!(await isSameName(policy.branch, branch))) {
    const message = `It was made on ${named('branch', policy.branch)}, and the workspace is on ${named('branch', branch)}.`
    details.push({ reason: 'branch_changed', message })
  }
  if (session !== undefined && !(await isSameName(policy.session_id, session))) {
    const message = `It was made for ${named('session', policy.session_id)}, not for ${named('session', session)}.`
    details.push({ reason: 'session_id_changed', message })
  }
  return details
}

async function workspaceMismatch(id: string, { git, repository, root, workspaceId }: Snapshot): Promise<Detail[]> {
  if (id === (await workspaceId())) return []
  // A capture may come from a copy that has no remote, and then its id is that of the root commit.
  const rootCommit = git && repository?.head && (await readRootCommit(git, repository.head))
  if (rootCommit && id === workspaceIdOf(rootCommit, root, repository.prefix)) return []
  const message =
    git && (await isShallow(git))
      ? 'It names another remote or root, or a root commit that this shallow clone lacks.'
      : 'It was made in a clone of another repository, or for another root.'
  return [{ reason: 'workspace_id_changed', message }]
}

function policyMismatches({ bundle }: Capture, now: number): Detail[] {
  const { expires_at_utc: expiry, cacheable } = bundle.invalidation_policy
  const { policy_version: version } = bundle.redaction_summary
  const details: Detail[] = []
  if (now > expiry) details.push({ reason: 'cache_ttl_expired', message: `It expired at ${formatTime(expiry)}.` })
  if (version !== REDACTION_POLICY_VERSION) {
    const message = `It was redacted under ${version}, and the policy is now ${REDACTION_POLICY_VERSION}.`
    details.push({ reason: 'redaction_policy_changed', message })
  }
  if (!cacheable)
    details.push({ reason: 'not_cacheable', message: 'It was made while git had stopped part-way, or a file changed.' })
  return details
}

const named = (noun: string, name: string | null): string => (name === null ? `no ${noun}` : `${noun} ${name}`)

/** The captured name has been through redaction, and perhaps through a shell's code page. */
async function isSameName(captured: string | null, current: string | null): Promise<boolean> {
  if (captured === null || current === null || captured === current) return captured === current
  const redacted = maskSecrets(current)
  return captured === redacted || isGarbled(captured, redacted)
}

/** A code page turns each byte of UTF-8 into a character. */
const isGarbled = (captured: string, current: string): boolean =>
  captured.length === Buffer.byteLength(current) && couldBe(captured, current)
