import { z } from 'zod'
import { DEGRADED_REASONS } from '../base/diagnostics.js'
import { EDGE_TYPES, NODE_TYPES } from '../graph/nodes.js'
import { applied, count, degradedReasonsSchema, diagnostics, headOf, line, strings } from './common.js'
import { itemSchema, redactionSummarySchema } from './preview.js'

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
      changed_paths: strings,
      bead_ids: strings,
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
  diagnostics,
  recommended_actions: strings,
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
  ...headOf('ctx.doctor.v1'),
  findings: z.array(findingSchema),
  summary: summarySchema,
  overall: overallSchema,
})

export const runpackSchema = z.object({
  ...headOf('ctx.runpack.v1'),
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
  ...headOf('ctx.verify.v1'),
  valid: z.boolean(),
  invalidation_reasons: z.array(reasonSchema),
  changed_paths: strings,
  degraded_reasons: degradedReasonsSchema,
  details: z.array(z.object({ reason: reasonSchema, message: z.string() })),
  checked_input_count: count,
  expires_at_utc: z.string(),
})

export type Verification = z.infer<typeof verifySchema>

const nodeSchema = z.object({
  id: z.string(),
  type: z.enum(NODE_TYPES),
  title: z.string().describe("A name, a heading, a bead's title, or a whole command."),
  source_path: z.string().optional().describe('Absent for a command.'),
  line_start: line.optional().describe('Absent for a whole file, a bead and a command.'),
  line_end: line.optional(),
  ...itemSchema
    .pick({
      bead_id: true,
      bead_actionability_status: true,
      freshness_status: true,
      redaction_status: true,
      sensitive_class: true,
    })
    .partial().shape,
})

const edgeSchema = z.object({
  from: z.string(),
  to: z.string(),
  type: z.enum(EDGE_TYPES),
  commits: line.optional().describe('For changed_with: how many commits the two share.'),
  dependency: z.string().optional().describe('For depends_on: its type, such as blocks or parent-child.'),
})

export const graphSchema = z.object({
  ...headOf('ctx.graph.v1'),
  around: z.object({ target: z.string(), depth: count }).nullable().describe('Null for the whole graph.'),
  node_counts: z.record(z.enum(NODE_TYPES), count),
  edge_counts: z.record(z.enum(EDGE_TYPES), count),
  diagnostics,
  nodes: z.array(nodeSchema),
  edges: z.array(edgeSchema),
})

export type GraphReport = z.infer<typeof graphSchema>
export type ReportedNode = z.infer<typeof nodeSchema>
export type ReportedEdge = z.infer<typeof edgeSchema>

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
  applied,
  changes: z.array(changeSchema),
  steps: strings.describe('What is left for the user to do. Lines after the first of a step are text to paste.'),
})

export type Connection = z.infer<typeof connectionSchema>
export type Change = z.infer<typeof changeSchema>
export type PartName = Change['part']
