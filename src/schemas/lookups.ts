import { z } from 'zod'
import { count, diagnostics, headOf, line, numberedLine, strings, useSchema } from './common.js'
import { ruleSchema } from './preview.js'

const SYMBOL_KINDS = ['function', 'container', 'type', 'value', 'field', 'enum_member'] as const

const definitionSchema = z.object({
  name: z.string(),
  owner: z.string().optional().describe('What it is a member of.'),
  kind: z.enum(SYMBOL_KINDS),
  source_path: z.string(),
  line_start: line,
  line_end: line,
})

const outlineEntrySchema = definitionSchema
  .omit({ source_path: true })
  .extend({ kind: z.enum([...SYMBOL_KINDS, 'test', 'suite', 'section']), signature: z.string() })

const outlineSchema = z
  .array(outlineEntrySchema)
  .describe('Only where a file was asked for: its definitions, tests or headings, in their order.')

const signedSchema = definitionSchema.extend({ signature: numberedLine })

const reportSchema = z.object({
  ...headOf('ctx.symbol.v1'),
  name: z.string().describe('As it was asked for.'),
  status: z
    .enum(['found', 'ambiguous', 'not_defined', 'unknown', 'file'])
    .describe(
      'A name that is not_defined occurs in code, but defined nowhere in the workspace. A file has an outline.',
    ),
  diagnostics,
  budget: z.object({ max_items: line, max_bytes: line }),
  spellings: strings
    .optional()
    .describe(
      'Only for a flag, an environment variable or a settings key: its forms in the workspace. Its definitions are the lines that declare it, and a string in code is a reference.',
    ),
  definitions: z.array(
    signedSchema.extend({
      use_count: count.describe('Its certain uses.'),
      excerpt: z.string().optional().describe('Its lines from line_start on, as far as max_bytes allows.'),
    }),
  ),
  definition_count: count,
  implementations: z
    .array(signedSchema)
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
  closest_names: strings,
  unread_files: z
    .array(z.object({ source_path: z.string(), reason: z.enum(['generated', 'minified', 'malformed']) }))
    .describe('Where there is no definition: code that was not read, and may hold one.'),
  outline: outlineSchema.optional(),
  suggested_validation_commands: strings,
})

const reportsSchema = z.object({ results: z.array(reportSchema) }).describe('For several names, in their order.')

export const symbolSchema = z.union([reportSchema, reportsSchema])

export type OutlineEntry = z.infer<typeof outlineEntrySchema>
export type SymbolReport = z.infer<typeof reportSchema>
export type SymbolReports = z.infer<typeof reportsSchema>

const sizeShape = {
  file_count: count,
  bytes: count.describe('Of its text files.'),
  languages: strings.describe('The largest first.'),
  summary: z.string().nullable().describe('A line from its README, manifest or module comment.'),
}

export const mapSchema = z.object({
  ...headOf('ctx.map.v1'),
  path: z.string(),
  budget: z.object({ max_bytes: line }),
  diagnostics,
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
      line_start: line,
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
