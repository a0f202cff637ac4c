import { z } from 'zod'
import { degradedReasonsSchema } from './preview.js'

const reasonSchema = z.enum([
  'workspace_id_changed',
  'branch_changed',
  'session_id_changed',
  'input_fingerprint_changed',
  'cache_ttl_expired',
  'redaction_policy_changed',
  'not_cacheable',
])

export const verifySchema = z.object({
  schema: z.literal('ctx.verify.v1'),
  generated_at_utc: z.string(),
  valid: z.boolean(),
  invalidation_reasons: z.array(reasonSchema),
  changed_paths: z.array(z.string()),
  degraded_reasons: degradedReasonsSchema,
  details: z.array(z.object({ reason: reasonSchema, message: z.string() })),
  checked_input_count: z.int().nonnegative(),
  expires_at_utc: z.string(),
})

export type Verification = z.infer<typeof verifySchema>
