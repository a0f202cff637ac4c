import { z } from 'zod'
import { DEGRADED_REASONS } from '../base/diagnostics.js'
import { count } from './numbers.js'
import { diagnosticSchema, redactionSummarySchema } from './preview.js'

const counts = z.record(z.string(), count)
const severitySchema = z.enum(['pass', 'info', 'warn', 'fail'])

const coverageSchema = z.enum(['covered', 'partial', 'empty', 'unavailable'])

const postureSchema = z.object({
  schema: z.literal('pi.doctor.context_intelligence_posture.v1'),
  mode: z.literal('audit_only'),
  mutation_performed: z.literal(false),
  status: z.enum(['ready', 'degraded']),
  trial: z
    .object({
      drawn_from: z.array(z.enum(['uncommitted_paths', 'claimed_beads', 'last_commit', 'sample_file'])),
      changed_paths: z.array(z.string()),
      bead_ids: z.array(z.string()),
    })
    .describe('What the trial bundle was asked for.'),
  graph: z.object({
    node_count: count,
    edge_count: count,
    missing_input_count: count,
    malformed_input_count: count,
    unreadable_input_count: count,
    stale_or_untrusted_evidence_count: count,
    validation_link_count: count.describe('The tests that the trial bundle links to its subject.'),
    trace_status_counts: counts.describe('The inputs, by how they could be read.'),
    evidence_freshness_status_counts: counts,
  }),
  bundle: z.object({
    coverage_status: coverageSchema,
    selected_count: count,
    excluded_count: count,
    stale_evidence_suppression_count: count,
    missing_test_link_count: count,
    suggested_validation_command_count: count,
    estimated_bytes: count,
    estimated_tokens: count,
  }),
  cache: z.object({
    fingerprint_count: count,
    pressure_count: count,
    pressure: z.boolean(),
    cacheable: z.boolean(),
    status_counts: counts,
  }),
  redaction_summary: redactionSummarySchema,
  degraded_reasons: z.array(z.enum([...DEGRADED_REASONS, 'semantic_graph_unavailable'])),
  diagnostics: z.array(diagnosticSchema),
  recommended_actions: z.array(z.string()),
})

const findingSchema = z.object({
  category: z.enum(['config', 'workspace', 'swarm']),
  id: z.string().describe('A stable word for what was checked.'),
  severity: severitySchema,
  title: z.string(),
  detail: z.string().optional().describe('One fact on each line.'),
  remediation: z.string().optional().describe('One action on each line.'),
  data: z.union([postureSchema, z.looseObject({ schema: z.never().optional() })]).optional(),
  fixability: z.literal('notfixable').describe('ctx reports, and never repairs.'),
})

const summarySchema = z.object({ pass: count, info: count, warn: count, fail: count })
const overallSchema = z.enum(['pass', 'warn', 'fail'])

export const doctorSchema = z.object({
  schema: z.literal('ctx.doctor.v1'),
  generated_at_utc: z.string(),
  findings: z.array(findingSchema),
  summary: summarySchema,
  overall: overallSchema,
})

export const runpackSchema = z.object({
  schema: z.literal('ctx.runpack.v1'),
  generated_at_utc: z.string(),
  doctor_swarm: z.object({
    overall: overallSchema,
    summary: summarySchema,
    context_intelligence: postureSchema.extend({
      coverage_status: coverageSchema,
      severity: severitySchema,
      title: z.string(),
      detail: z.string(),
    }),
    findings: z.array(findingSchema).describe('The other swarm findings.'),
  }),
})

export type Posture = z.infer<typeof postureSchema>
export type Finding = z.infer<typeof findingSchema>
export type DoctorReport = z.infer<typeof doctorSchema>
export type Runpack = z.infer<typeof runpackSchema>
