import { z } from 'zod'
import { DEGRADED_REASONS, NOTICE_REASONS } from '../base/diagnostics.js'
import { USE_KINDS } from '../graph/names/uses.js'

export const count = z.int().nonnegative()
export const line = z.int().positive()
export const strings = z.array(z.string())
export const numberedLine = z.object({ line, text: z.string() })
export const applied = z.boolean().describe('False for a dry run, which writes nothing.')

/** The keys that open a report. */
export const headOf = <Id extends string>(id: Id) => ({ schema: z.literal(id), generated_at_utc: z.string() })

export const degradedReasonsSchema = z.array(z.enum(DEGRADED_REASONS))

const diagnosticSchema = z.object({
  reason: z.enum([...DEGRADED_REASONS, ...NOTICE_REASONS]),
  source_path: z.string().optional(),
  line: line.optional(),
  message: z.string(),
  action: z.string(),
})

export const diagnostics = z.array(diagnosticSchema)

export const useSchema = z.object({
  source_path: z.string(),
  line,
  kind: z
    .enum(USE_KINDS)
    .describe(
      'A text is a comment, a string or a document. An implementation, only in an impact, is a member that it implements or that implements it.',
    ),
  within: z.string().nullable().describe('The definition or test that holds the line.'),
  certain: z.boolean().describe('Imports or scope resolve the name on this line to the definition.'),
})

export const impactSchema = z.object({
  name: z.string(),
  owner: z.string().optional().describe('The type that it is a member of.'),
  change: z.enum(['removed', 'signature', 'body']).describe('A rename counts as removed.'),
  source_path: z.string(),
  line_start: line.optional().describe('Absent for what was removed.'),
  line_end: line.optional(),
  use_count: count,
  text_count: count.optional().describe('How many of them are comments, strings or documents.'),
  uses: z.array(useSchema).describe('Code before docs, without the lines that the change edited.'),
})

export type ReportedUse = z.infer<typeof useSchema>
export type Impact = z.infer<typeof impactSchema>

export const beadsSourceSchema = z
  .enum(['bd', 'export'])
  .nullable()
  .optional()
  .describe('Whether the beads were read from the database through bd, or from the export. Null where none were read.')
