import { z } from 'zod'
import { beadsSourceSchema, count, strings } from './common.js'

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
  path_count: count.describe('All of its paths. Each list of them holds at most 100.'),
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
  beads_source: beadsSourceSchema,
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

const names = z.array(z.string().trim().min(1))

/** The input of `ctx closeout-gate --contract`. Other keys are allowed, and play no part. */
export const gateContractSchema = z
  .object({
    required_child_bead_ids: names.describe("Beads that must be closed, besides the epic's own children."),
    required_check_ids: names.describe('The checks that must pass. The default is all built-in and defined ones.'),
    required_quality_gate_ids: names.describe('The results that must be reported as passing.'),
    required_remote_refs: names.describe('The remote-tracking refs that must hold HEAD, such as origin/main.'),
    required_command_wrappers: z
      .record(z.string().trim().min(1), z.string().trim().min(1))
      .describe('What must stand before a program in a reported command: {"cargo": "rch exec --"}.'),
    checks: z
      .record(
        z.string(),
        z.strictObject({
          paths: names.min(1).describe('Files, folders or globs that must each exist.'),
          contains: z.array(z.string().min(1)).optional().describe('Texts that must each occur in one of those files.'),
          description: z.string().optional(),
        }),
      )
      .describe('Further checks, by id.'),
  })
  .partial()

export type Contract = z.infer<typeof gateContractSchema>
