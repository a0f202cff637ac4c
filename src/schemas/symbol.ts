import { z } from 'zod'
import { count, line } from './numbers.js'
import { diagnosticSchema } from './preview.js'
import { outlineSchema, useSchema } from './uses.js'

const definitionSchema = z.object({
  name: z.string(),
  owner: z.string().optional().describe('What it is a member of.'),
  kind: z.enum(['function', 'container', 'type', 'value', 'field', 'enum_member']),
  source_path: z.string(),
  line_start: line,
  line_end: line,
})

const reportSchema = z.object({
  schema: z.literal('ctx.symbol.v1'),
  generated_at_utc: z.string(),
  name: z.string().describe('As it was asked for.'),
  status: z
    .enum(['found', 'ambiguous', 'not_defined', 'unknown', 'file'])
    .describe(
      'A name that is not_defined is spelled by code, but defined nowhere in the workspace. A file has an outline.',
    ),
  diagnostics: z.array(diagnosticSchema),
  budget: z.object({ max_items: line, max_bytes: line }),
  spellings: z
    .array(z.string())
    .optional()
    .describe(
      'Only for a flag, an environment variable or a settings key: its forms in the workspace. Its definitions are the lines that declare it, and a string in code is a reference.',
    ),
  definitions: z.array(
    definitionSchema.extend({
      signature: z.object({ line, text: z.string() }),
      use_count: count.describe('Its certain uses.'),
      excerpt: z.string().optional().describe('Its lines from line_start on, as far as max_bytes allows.'),
    }),
  ),
  definition_count: count,
  implementations: z
    .array(definitionSchema.extend({ signature: z.object({ line, text: z.string() }) }))
    .describe('What implements or overrides it, and what it implements. They are not uses.'),
  uses: z.array(
    useSchema.extend({
      text: z.string().describe('The line itself, redacted, trimmed and cut.'),
      in_test: z.boolean(),
      definition: count.optional().describe('For an ambiguous name: the index in definitions.'),
    }),
  ),
  use_count: count,
  text_count: count.describe('How many of them are comments, strings or documents.'),
  certain_count: count,
  file_count: count.describe('The files that hold a use.'),
  unexamined_file_count: count.describe('Files past the limit of work. Their uses are listed, and none is certain.'),
  calls: z.array(definitionSchema.extend({ certain: z.boolean() })),
  closest_names: z.array(z.string()),
  unread_files: z
    .array(z.object({ source_path: z.string(), reason: z.enum(['generated', 'minified', 'malformed']) }))
    .describe('Where there is no definition: code that was not read, and may hold one.'),
  outline: outlineSchema.optional(),
  suggested_validation_commands: z.array(z.string()),
})

const reportsSchema = z.object({ results: z.array(reportSchema) }).describe('For several names, in their order.')

export const symbolSchema = z.union([reportSchema, reportsSchema])

export type SymbolReport = z.infer<typeof reportSchema>
export type SymbolReports = z.infer<typeof reportsSchema>
