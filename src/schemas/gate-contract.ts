import { z } from 'zod'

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
