import { z } from 'zod'
import { EDGE_TYPES } from '../graph/edges.js'
import { NODE_TYPES } from '../graph/nodes.js'
import { count, line } from './numbers.js'
import { diagnosticSchema, itemSchema } from './preview.js'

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
  schema: z.literal('ctx.graph.v1'),
  generated_at_utc: z.string(),
  around: z.object({ target: z.string(), depth: count }).nullable().describe('Null for the whole graph.'),
  node_counts: z.record(z.enum(NODE_TYPES), count),
  edge_counts: z.record(z.enum(EDGE_TYPES), count),
  diagnostics: z.array(diagnosticSchema),
  nodes: z.array(nodeSchema),
  edges: z.array(edgeSchema),
})

export type GraphReport = z.infer<typeof graphSchema>
export type ReportedNode = z.infer<typeof nodeSchema>
export type ReportedEdge = z.infer<typeof edgeSchema>
