import { setImmediate } from 'node:timers/promises'
import { lazy } from '../../base/collections.js'
import { CtxError, unlessBug } from '../../base/errors.js'
import { loadLiveLedger } from '../../beads/ledger.js'
import { publishReport } from '../../output/report.js'
import type { DoctorReport, Finding, Posture, Runpack } from '../../schemas/checks.js'
import { formatTime, resolveNow } from '../../task/request.js'
import { loadSettings } from '../../workspace/settings/settings.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { countBy, type Observation } from '../finding.js'
import { beadFindings } from './beads.js'
import { configFindings, connectionFindings } from './config.js'
import { postureFinding } from './posture.js'
import { type Inventory, takeInventory, workspaceFindings } from './workspace.js'

export interface DoctorOptions {
  /** Categories: `config`, `workspace` or `swarm`. The default is all of them. */
  only?: readonly string[]
  now?: string | Date
}

type Examined = { root: string; snapshot(): Promise<Snapshot> }

const CATEGORIES = ['config', 'workspace', 'swarm'] as const

/** Whether previews of this workspace can be trusted, and what to do where they cannot. The result is redacted. */
export async function runDoctor(workspace: Examined, options: DoctorOptions): Promise<DoctorReport> {
  const categories = chosenCategories(options.only)
  const now = resolveNow(options.now)
  // A snapshot that cannot be taken is a finding.
  const snapshot = await workspace.snapshot().catch(unlessBug)
  if (categories.includes('swarm') && !(snapshot instanceof CtxError)) {
    // The pause lets `git status` start, so that it runs while the files are read. The trial reports its failure.
    snapshot.uncommitted().catch(() => {})
    await setImmediate()
  }
  const inspect = lazy(async () => (snapshot instanceof CtxError ? snapshot : takeInventory(snapshot, now)))
  const beads = async (inventory: Inventory | CtxError): Promise<Observation[]> => {
    if (!(inventory instanceof CtxError)) return beadFindings(inventory.graph.ledger)
    // Settings that cannot be read might have marked the Beads file as private.
    if (inventory.code === 'invalid_settings') return []
    return beadFindings(await loadLiveLedger(workspace.root, now, await loadSettings(workspace.root)))
  }
  const examinations: Record<Finding['category'], () => Promise<Observation[]>> = {
    config: async () => [...configFindings(snapshot), ...connectionFindings(workspace.root)],
    workspace: async () => workspaceFindings(await inspect()),
    swarm: async () => [await postureFinding(await inspect()), ...(await beads(await inspect()))],
  }
  const findings: Finding[] = []
  for (const category of categories) {
    for (const seen of await examinations[category]()) findings.push({ category, ...seen, fixability: 'notfixable' })
  }
  const summary = countBy(findings, ({ severity }) => severity, ['pass', 'info', 'warn', 'fail'])
  const overall = summary.fail > 0 ? 'fail' : summary.warn > 0 ? 'warn' : 'pass'
  const head = { schema: 'ctx.doctor.v1', generated_at_utc: formatTime(now) } as const
  return publishReport({ ...head, findings, summary, overall }, workspace.root)
}

/** The swarm findings in the shape that operators' runpack scripts read. */
export async function buildRunpack(workspace: Examined, options: Pick<DoctorOptions, 'now'>): Promise<Runpack> {
  const { generated_at_utc, findings, summary, overall } = await runDoctor(workspace, { ...options, only: ['swarm'] })
  const [{ severity, title, detail = '', data }, ...others] = findings as [Finding, ...Finding[]]
  const posture = data as Posture
  const context_intelligence = { ...posture, coverage_status: posture.bundle.coverage_status, severity, title, detail }
  const doctor_swarm = { overall, summary, context_intelligence, findings: others }
  return { schema: 'ctx.runpack.v1', generated_at_utc, doctor_swarm }
}

function chosenCategories(only: readonly string[] | undefined): Finding['category'][] {
  if (only === undefined || only.length === 0) return [...CATEGORIES]
  const words = only.flatMap((list) => list.toLowerCase().split(/[,\s]+/)).filter((word) => word !== '')
  const unknown = words.length === 0 ? '' : words.find((word) => !CATEGORIES.some((category) => category === word))
  if (unknown === undefined) return CATEGORIES.filter((category) => words.includes(category))
  throw new CtxError('bad_category', `--only "${only}" is not a list of categories. Use ${CATEGORIES.join(', ')}.`)
}
