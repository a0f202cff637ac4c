import { z } from 'zod'
import { count } from './numbers.js'
import { diagnosticSchema, ruleSchema } from './preview.js'
import { outlineSchema } from './uses.js'

const sizeShape = {
  file_count: count,
  bytes: count.describe('Of its text files.'),
  languages: z.array(z.string()).describe('The largest first.'),
  summary: z.string().nullable().describe('A line from its README, manifest or module comment.'),
}

export const mapSchema = z.object({
  schema: z.literal('ctx.map.v1'),
  generated_at_utc: z.string(),
  path: z.string(),
  budget: z.object({ max_bytes: z.int().positive() }),
  diagnostics: z.array(diagnosticSchema),
  ...sizeShape,
  outline: outlineSchema.optional(),
  folders: z.array(
    z.object({ path: z.string(), role: z.enum(['source', 'test', 'doc', 'peripheral', 'other']), ...sizeShape }),
  ),
  folder_count: count.describe('The folders directly inside, listed or not.'),
  files: z
    .array(z.object({ source_path: z.string(), bytes: count }))
    .describe('The largest source files directly inside.'),
  source_file_count: count.describe('The source files directly inside, listed or not.'),
  entry_points: z.array(
    z.object({ source_path: z.string(), kind: z.enum(['executable', 'main', 'export']), name: z.string().optional() }),
  ),
  entry_point_count: count,
  key_symbols: z.array(
    z.object({
      name: z.string(),
      source_path: z.string(),
      line_start: z.int().positive(),
      signature: z.string(),
      used_by: count.describe('How many of the sampled files use it.'),
    }),
  ),
  sampled_file_count: count,
  commands: z.array(z.object({ purpose: z.enum(['build', 'test', 'lint', 'typecheck']), command: z.string() })),
  rules: z.array(ruleSchema),
  rule_count: count,
  ready_beads: z.array(z.object({ bead_id: z.string(), priority: count, title: z.string() })),
  ready_bead_count: count,
})

export type MapReport = z.infer<typeof mapSchema>
