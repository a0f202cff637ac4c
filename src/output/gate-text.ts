import { plural } from '../base/phrases.js'
import type { ChildArtifacts, CloseoutGate } from '../schemas/closeout-gate.js'
import { type Paint, printable, section, wrap } from './terminal.js'
import { markedLines, paintVerdict } from './verdict-text.js'

const FACTS_SHOWN = 8

export function renderGateText(gate: CloseoutGate, paint: Paint): string {
  const { status, checklist, missing_checks: missing } = gate
  const epic = printable(gate.parent_epic)
  const verdict =
    status === 'pass'
      ? `${epic} may close`
      : `${epic} must stay open, ${missing.length} of ${plural(checklist.length, 'check')} failed`
  const checks = checklist
    .filter(({ id }) => !gate.undefined_checks.includes(id))
    .flatMap(({ id, status: severity, evidence, action = '' }) => {
      const more = evidence.length > FACTS_SHOWN ? ['and more, which --format json lists'] : []
      return markedLines(
        { severity, title: id, facts: [...evidence.slice(0, FACTS_SHOWN), ...more], actions: [action] },
        paint,
      )
    })
  const results = gate.quality_gate_results.flatMap(({ id, status: severity, command }) =>
    markedLines({ severity, title: `${id}: ${command}`, facts: [], actions: [] }, paint),
  )
  const followUps = gate.follow_up_beads.flatMap(({ title }) => wrap(`- ${title}`, 4, 2))
  const lines = [
    `ctx closeout-gate: ${paintVerdict(status, status, paint)}, ${verdict}`,
    ...section(paint, 'Checks', [...checks, ...undefinedLines(gate, paint)]),
    ...section(
      paint,
      'Children',
      gate.child_artifact_map.flatMap((child) => childLines(child, paint)),
    ),
    ...section(paint, 'Quality gates, as reported', results),
    ...section(paint, 'Follow-up beads to file', followUps),
  ]
  return `${lines.join('\n')}\n`
}

function undefinedLines({ undefined_checks: ids, checklist }: CloseoutGate, paint: Paint): string[] {
  if (ids.length === 0) return []
  const actions = [checklist.find(({ id }) => id === ids[0])?.action ?? '']
  const title = `${plural(ids.length, 'required check')} that nothing defines`
  return markedLines({ severity: 'fail', title, facts: [ids.join(', ')], actions }, paint)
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
