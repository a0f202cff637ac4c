import { z } from 'zod'

const changeSchema = z.object({
  part: z.enum(['server', 'instructions', 'hook']),
  source_path: z.string(),
  action: z.enum(['add', 'update', 'remove', 'keep', 'skip']).describe('A file that cannot be edited is skipped.'),
  text: z.string().optional().describe('What is put in, or is left to be put in by hand.'),
  reason: z.string().optional(),
})

export const connectionSchema = z.object({
  schema: z.literal('ctx.connect.v1'),
  agent: z.string(),
  applied: z.boolean().describe('False for a dry run, which writes nothing.'),
  changes: z.array(changeSchema),
  steps: z.array(z.string()).describe('What is left for the user to do.'),
})

export type Connection = z.infer<typeof connectionSchema>
export type Change = z.infer<typeof changeSchema>
export type PartName = Change['part']
