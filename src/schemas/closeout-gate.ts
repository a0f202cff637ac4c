import { z } from 'zod'

const strings = z.array(z.string())
const statusSchema = z.enum(['pass', 'fail'])

const childSchema = z.object({
  bead_id: z.string(),
  title: z.string().nullable(),
  status: z.string().describe('As the tracker has it, or "missing".'),
  close_reason: z.string().nullable(),
  commit: z.string().nullable().describe('The latest commit that did its work, else the one that closed it.'),
  commits: strings.describe('The commits that name it or one of its own children, newest first.'),
  closing_commit: z.string().nullable(),
  code_paths: strings,
  test_paths: strings,
  docs_or_evidence_paths: strings,
  path_count: z.int().nonnegative().describe('All of its paths. Each list of them holds at most 100.'),
  validation_commands: strings,
})

const qualityResultSchema = z.object({ id: z.string(), status: statusSchema, command: z.string() })

const checkSchema = z.object({
  id: z.string(),
  status: statusSchema,
  evidence: strings.describe('What was seen: for a failing check, each thing that is wrong.'),
  action: z.string().optional(),
})

export const closeoutGateSchema = z.object({
  schema: z.literal('pi.context_intelligence.closeout_gate.v1'),
  generator: z.literal('ctx'),
  generated_at: z.string(),
  status: statusSchema,
  purpose: z.string(),
  parent_epic: z.string(),
  final_gate_bead: z.string().nullable(),
  required_checks: strings,
  child_artifact_map: z.array(childSchema),
  quality_gate_results: z.array(qualityResultSchema),
  checklist: z.array(checkSchema),
  missing_checks: strings.describe('The required checks that do not pass.'),
  undefined_checks: strings.describe('Those of them that neither ctx nor the contract defines.'),
  follow_up_required: z.boolean(),
  follow_up_beads: z.array(
    z.object({
      title: z.string(),
      description: z.string(),
      type: z.literal('task'),
      priority: z.literal(2),
      source_check: z.string(),
    }),
  ),
  decision: z.enum(['close_final_gate_and_parent_epic', 'file_follow_up_beads_before_closing_epic']),
  epic_can_close_after_this_commit: z.boolean(),
})

export type ChildArtifacts = z.infer<typeof childSchema>
export type QualityResult = z.infer<typeof qualityResultSchema>
export type Check = z.infer<typeof checkSchema>
export type CloseoutGate = z.infer<typeof closeoutGateSchema>
