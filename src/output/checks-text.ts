// The text of doctor, runpack, the closeout gate and verify.
import { groupBy } from '../base/collections.js'
import { plural } from '../base/phrases.js'
import type { DoctorReport, Finding, Runpack, Verification } from '../schemas/checks.js'
import type { ChildArtifacts, CloseoutGate } from '../schemas/closeout-gate.js'
import { actionLines, joinLines, type Paint, printable, section, wrap } from './terminal.js'

type Severity = Finding['severity']
type ShownFinding = Pick<Finding, 'severity' | 'title' | 'detail' | 'remediation'>

const COLOURS = { pass: 'green', info: 'cyan', warn: 'yellow', fail: 'red' } as const
const INDENT = 8

const paintVerdict = (severity: Severity, paint: Paint, word: string = severity): string =>
  paint[COLOURS[severity]].bold(word)

/** Each finding with its verdict in the margin, then what was seen and what to do. */
function findingLines(findings: ShownFinding[], paint: Paint): string[] {
  return findings.flatMap(({ severity, title, detail = '', remediation = '' }) => {
    const [first = '', ...rest] = wrap(title, INDENT)
    const facts = detail.split('\n').flatMap((fact) => wrap(fact, INDENT + 2, INDENT))
    return [
      `  ${paintVerdict(severity, paint)}  ${first.trimStart()}`,
      ...rest,
      ...(severity === 'pass' || severity === 'info' ? facts.map((line) => paint.dim(line)) : facts),
      ...remediation.split('\n').flatMap((action) => actionLines(action, INDENT)),
    ]
  })
}

const CATEGORIES = { config: 'Settings', workspace: 'Workspace', swarm: 'Swarm' }

export function renderDoctorText(report: DoctorReport, paint: Paint): string {
  // Broken settings fail every category, and once is enough to say how.
  const cause = report.findings.find(({ id }) => id === 'settings')?.detail
  const told = report.findings.map((finding) =>
    cause && finding.remediation === cause ? { ...finding, remediation: 'See Settings, above.' } : finding,
  )
  const sections = [...groupBy(told, ({ category }) => category)].flatMap(([category, findings]) =>
    section(paint, CATEGORIES[category], findingLines(findings, paint)),
  )
  return joinLines([`ctx doctor: ${overallOf(report, paint)}`, ...sections])
}

export function renderRunpackText({ doctor_swarm: swarm }: Runpack, paint: Paint): string {
  const posture = swarm.context_intelligence
  const remediation = posture.recommended_actions.join('\n')
  return joinLines([
    `ctx runpack: ${overallOf(swarm, paint)}`,
    ...section(paint, 'Context intelligence', findingLines([{ ...posture, remediation }], paint)),
    ...section(paint, 'Beads', findingLines(swarm.findings, paint)),
    '',
    ...wrap(
      'A runpack is a record for scripts: save it with --format json. To find a fault, use ctx doctor, which also checks the settings and the files.',
      0,
    ),
  ])
}

function overallOf({ overall, summary }: Pick<DoctorReport, 'overall' | 'summary'>, paint: Paint): string {
  const counts = Object.entries(summary).flatMap(([severity, count]) => (count > 0 ? `${count} ${severity}` : []))
  return `${paintVerdict(overall, paint)} (${counts.join(', ')})`
}

const FACTS_SHOWN = 8

export function renderGateText(gate: CloseoutGate, paint: Paint): string {
  const { status, checklist, undefined_checks: unknown } = gate
  const failures = `${gate.missing_checks.length} of ${plural(checklist.length, 'check')} failed`
  const verdict = `${printable(gate.parent_epic)} ${status === 'pass' ? 'may close' : `must stay open, ${failures}`}`
  // The checks that nothing defines are listed last, as one.
  const checks = checklist.filter(({ id }) => !unknown.includes(id))
  const sample = checklist.find(({ id }) => id === unknown[0])
  const title = `${plural(unknown.length, 'required check')} that nothing defines`
  if (sample) checks.push({ ...sample, id: title, evidence: [unknown.join(', ')] })
  const findings = checks.map(({ id, status: severity, evidence, action }) => {
    const more = evidence.length > FACTS_SHOWN ? ['and more, which --format json lists'] : []
    const detail = [...evidence.slice(0, FACTS_SHOWN).map(printable), ...more].join('\n')
    return { severity, title: id, detail, remediation: action }
  })
  const children = gate.child_artifact_map.flatMap((child) => childLines(child, paint))
  const results = gate.quality_gate_results.map((each) => ({
    severity: each.status,
    title: `${each.id}: ${each.command}`,
  }))
  const followUps = gate.follow_up_beads.flatMap((bead) => wrap(`- ${bead.title}`, 4, 2))
  return joinLines([
    `ctx closeout-gate: ${paintVerdict(status, paint)}, ${verdict}`,
    ...section(paint, 'Checks', findingLines(findings, paint)),
    ...section(paint, 'Children', children),
    ...section(paint, 'Quality gates, as reported', findingLines(results, paint)),
    ...section(paint, 'Follow-up beads to file', followUps),
  ])
}

function childLines(child: ChildArtifacts, paint: Paint): string[] {
  if (child.title === null) return wrap(`${child.bead_id}: not in the Beads file`, 6, 2)
  const { code_paths: code, test_paths: tests, docs_or_evidence_paths: docs, commit, commits } = child
  const others = commits.filter((each) => each !== commit).length
  const where = commit === null ? 'no commit' : `commit ${commit.slice(0, 8)}${others > 0 ? ` and ${others} more` : ''}`
  const kinds = `${code.length} code, ${tests.length} test, ${docs.length} doc or evidence`
  const paths = code.length + tests.length + docs.length < child.path_count ? '' : ` (${kinds})`
  const facts = `${child.status}, ${where}, ${plural(child.path_count, 'path')}${child.path_count > 0 ? paths : ''}`
  return [...wrap(`${child.bead_id}: ${child.title}`, 6, 2), ...wrap(facts, 6).map((line) => paint.dim(line))]
}

export function renderVerifyText(result: Verification, paint: Paint): string {
  if (result.valid) {
    const inputs = plural(result.checked_input_count, 'input')
    const cause = 'a merge or rebase is under way, so the files are about to change.'
    return joinLines([
      `ctx verify: ${paintVerdict('pass', paint, 'valid')} until ${result.expires_at_utc}, ${inputs} unchanged`,
      ...result.degraded_reasons.flatMap((reason) => wrap(`${reason}: ${cause}`, 6, 2)),
    ])
  }
  return joinLines([
    `ctx verify: ${paintVerdict('fail', paint, 'invalid')}, for ${plural(result.invalidation_reasons.length, 'reason')}`,
    '',
    ...[...groupBy(result.details, ({ reason }) => reason)].flatMap(([reason, group]) => [
      `  ${paint.yellow(reason)}`,
      ...group.flatMap(({ message }) => wrap(message, 6)),
    ]),
    '',
    'Do: Run ctx preview again, and use the new bundle.',
  ])
}
