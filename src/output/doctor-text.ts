import { groupBy } from '../base/collections.js'
import type { DoctorReport, Finding, Runpack } from '../schemas/doctor.js'
import { type Paint, section } from './terminal.js'
import { markedLines, paintVerdict } from './verdict-text.js'

const HEADINGS = { config: 'Settings', workspace: 'Workspace', swarm: 'Swarm' }

export function renderDoctorText(report: DoctorReport, paint: Paint): string {
  // Broken settings fail every category, and once is enough to say how.
  const cause = report.findings.find(({ id }) => id === 'settings')?.detail
  const told = report.findings.map((finding) =>
    cause !== undefined && finding.remediation === cause
      ? { ...finding, remediation: 'See Settings, above.' }
      : finding,
  )
  const sections = [...groupBy(told, ({ category }) => category)].flatMap(([category, findings]) =>
    section(paint, HEADINGS[category], findingLines(findings, paint)),
  )
  return `${[headline('doctor', report, paint), ...sections].join('\n')}\n`
}

export function renderRunpackText({ doctor_swarm: swarm }: Runpack, paint: Paint): string {
  const posture = swarm.context_intelligence
  const remediation = posture.recommended_actions.join('\n')
  const lines = [
    headline('runpack', swarm, paint),
    ...section(paint, 'Context intelligence', findingLines([{ ...posture, remediation }], paint)),
    ...section(paint, 'Beads', findingLines(swarm.findings, paint)),
  ]
  return `${lines.join('\n')}\n`
}

function headline(
  command: string,
  { overall, summary }: Pick<DoctorReport, 'overall' | 'summary'>,
  paint: Paint,
): string {
  const counts = Object.entries(summary).flatMap(([severity, count]) => (count > 0 ? `${count} ${severity}` : []))
  return `ctx ${command}: ${paintVerdict(overall, overall, paint)} (${counts.join(', ')})`
}

const findingLines = (
  findings: Pick<Finding, 'severity' | 'title' | 'detail' | 'remediation'>[],
  paint: Paint,
): string[] =>
  findings.flatMap(({ severity, title, detail = '', remediation = '' }) =>
    markedLines({ severity, title, facts: detail.split('\n'), actions: remediation.split('\n') }, paint),
  )
