import { z } from 'zod'
import { count, line } from './numbers.js'

const matchedFileSchema = z.object({
  source_path: z.string(),
  line_count: count,
  lines: z
    .array(z.object({ line, within: z.string().nullable(), text: z.string().optional() }))
    .describe('As many as fit. They have a text only with excerpts.'),
})

export const matchesSchema = z.object({
  complete: z.boolean().describe('Every matching line is listed.'),
  patterns: z.array(
    z.object({
      pattern: z.string(),
      line_count: count,
      file_count: count,
      closest_names: z.array(z.string()).optional().describe('For a guess that matched nothing.'),
      sibling_of: z
        .string()
        .optional()
        .describe('The name that is to be added, where this one is its nearest sibling.'),
    }),
  ),
  files: z.array(matchedFileSchema).describe('Best first, with source before tests, fixtures and docs.'),
})

export const callersSchema = z.object({
  name: z.string(),
  line_count: count.describe('The lines outside tests that certainly use it.'),
  files: z.array(matchedFileSchema),
})

export const undefinedNameSchema = z.object({
  name: z.string(),
  source_path: z.string().nullable().describe('Where it is used. Null for the text of a query.'),
  line: line.nullable(),
  closest_names: z.array(z.string()).optional(),
  owner: z
    .object({ name: z.string(), source_path: z.string(), line: line.nullable() })
    .optional()
    .describe('The type or module that lacks it.'),
})

export type MatchedFile = z.infer<typeof matchedFileSchema>
export type Matches = z.infer<typeof matchesSchema>
export type Callers = z.infer<typeof callersSchema>
export type UndefinedName = z.infer<typeof undefinedNameSchema>
