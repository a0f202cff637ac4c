import { z } from 'zod'
import { settingsSchema } from '../workspace/settings/schema.js'
import { connectionSchema, doctorSchema, graphSchema, runpackSchema, verifySchema } from './checks.js'
import { closeoutGateSchema, gateContractSchema } from './closeout-gate.js'
import { correctionSchema, migrationSchema, patternListSchema, recordingSchema, ruleListSchema } from './guidance.js'
import { mapSchema, symbolSchema } from './lookups.js'
import { previewSchema } from './preview.js'

const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) })

/** Each is shipped as `schemas/NAME.schema.json`. Import only types from this folder: zod is slow to start. */
const SCHEMAS = {
  config: settingsSchema,
  error: errorSchema,
  'context-preview': previewSchema,
  symbol: symbolSchema,
  map: mapSchema,
  connect: connectionSchema,
  doctor: doctorSchema,
  graph: graphSchema,
  runpack: runpackSchema,
  'rules-list': ruleListSchema,
  'rules-add': correctionSchema,
  'rules-correct': correctionSchema,
  'rules-migrate': migrationSchema,
  'patterns-list': patternListSchema,
  'patterns-record': recordingSchema,
  verify: verifySchema,
  'closeout-gate': closeoutGateSchema,
  'gate-contract': gateContractSchema,
}

/** Outputs may gain keys in a later release, so only the settings' schema forbids unknown ones. */
export const jsonSchemas = (): Array<[name: string, schema: object]> =>
  Object.entries(SCHEMAS).map(([name, schema]) => [name, z.toJSONSchema(schema, { target: 'draft-7', io: 'input' })])
