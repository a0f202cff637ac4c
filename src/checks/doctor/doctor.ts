import { lazy } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { loadLedger } from '../../beads/ledger.js'
import { publishReport } from '../../output/report.js'
import type { DoctorReport, Finding, Posture, Runpack } from '../../schemas/doctor.js'
import { formatTime, resolveNow } from '../../task/request.js'
import { loadSettings } from '../../workspace/settings/settings.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import type { Observation } from '../finding.js'
import { beadFindings } from './beads.js'
import { connectionFindings } from './connections.js'
import { takeInventory } from './inventory.js'
import { postureFinding } from './posture.js'
import { configFindings } from './settings.js'
import { workspaceFindings } from './workspace.js'

export interface DoctorOptions {
  /** Categories: `config`, `workspace` or `swarm`. The default is all of them. */
  only?: readonly string[]
  now?: string | Date
}

/** The workspace as doctor gets it. Taking the snapshot may fail, and that is a finding. */
interface Patient {
  root: string
  snapshot(): Promise<Snapshot>
}

const CATEGORIES = ['config', 'workspace', 'swarm'] as const

/** Whether previews of this workspace can be trusted, and what to do where they cannot. The result is redacted. */
export async function runDoctor(patient: Patient, options: DoctorOptions): Promise<DoctorReport> {
  const categories = chosenCategories(options.only)
  const now = resolveNow(options.now)
  const snapshot = await patient.snapshot().catch((error: unknown) => {
    if (error instanceof CtxError) return error
    throw error
  })
  const inspect = lazy(async () => (snapshot instanceof CtxError ? snapshot : takeInventory(snapshot, now)))
  // Settings that cannot be read may list the beads.
  const beads = async (): Promise<Observation[]> => {
    if (snapshot instanceof CtxError && snapshot.code === 'invalid_settings') return []
    return beadFindings(loadLedger(patient.root, now, await loadSettings(patient.root)))
  }
  const examinations: Record<Finding['category'], () => Promise<Observation[]>> = {
    config: async () => [...configFindings(snapshot), ...connectionFindings(patient.root)],
    workspace: async () => workspaceFindings(await inspect()),
    swarm: async () => [await postureFinding(await inspect()), ...(await beads())],
  }
  const findings: Finding[] = []
  for (const category of categories) {
    for (const seen of await examinations[category]()) findings.push({ category, ...seen, fixability: 'notfixable' })
  }
  const countOf = (wanted: Finding['severity']): number => findings.filter(({ severity }) => severity === wanted).length
  const summary = { pass: countOf('pass'), info: countOf('info'), warn: countOf('warn'), fail: countOf('fail') }
  const overall = summary.fail > 0 ? 'fail' : summary.warn > 0 ? 'warn' : 'pass'
  return publishReport<DoctorReport>(
    { schema: 'ctx.doctor.v1', generated_at_utc: formatTime(now), findings, summary, overall },
    patient.root,
  )
}

/** The swarm findings in the shape that operators' runpack scripts read. */
export async function buildRunpack(patient: Patient, options: Pick<DoctorOptions, 'now'>): Promise<Runpack> {
  const { generated_at_utc, findings, summary, overall } = await runDoctor(patient, { ...options, only: ['swarm'] })
  const [{ severity, title, detail = '', data }, ...others] = findings as [Finding, ...Finding[]]
  const posture = data as Posture
  const context_intelligence = { ...posture, coverage_status: posture.bundle.coverage_status, severity, title, detail }
  return {
    schema: 'ctx.runpack.v1',
    generated_at_utc,
    doctor_swarm: { overall, summary, context_intelligence, findings: others },
  }
}

function chosenCategories(only: readonly string[] | undefined): Finding['category'][] {
  if (only === undefined || only.length === 0) return [...CATEGORIES]
  const words = only.flatMap((list) => list.toLowerCase().split(/[,\s]+/)).filter((word) => word !== '')
  const unknown = words.length === 0 ? '' : words.find((word) => !CATEGORIES.some((category) => category === word))
  if (unknown !== undefined) {
    const given = only.join(',')
    throw new CtxError('bad_category', `--only "${given}" is not a list of categories. Use ${CATEGORIES.join(', ')}.`)
  }
  return CATEGORIES.filter((category) => words.includes(category))
}
