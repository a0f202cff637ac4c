import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { CtxError } from '../../base/errors.js'
import { isJsonObject } from '../../base/jsonl.js'
import { parseTime } from '../../base/time.js'
import { parseEvidence } from '../../evidence/document.js'
import { isOwnOutput } from '../../evidence/own-output.js'
import { itemSchema, previewSchema } from '../../schemas/preview.js'

const time = z
  .string()
  .transform(parseTime)
  .pipe(z.number({ error: 'not a time' }))

/** Only what is compared, so that a preview from another release can still be checked. */
const captureSchema = z.object({
  generated_at_utc: time,
  bundle: z.object({
    selected_items: z.array(
      itemSchema.pick({
        source_path: true,
        content_sha256: true,
        bead_id: true,
        bead_actionability_status: true,
        freshness_status: true,
      }),
    ),
    redaction_summary: z.object({ policy_version: z.string() }),
    invalidation_policy: previewSchema.shape.bundle.shape.invalidation_policy.extend({ expires_at_utc: time }),
  }),
})

export type Capture = z.infer<typeof captureSchema>
export type CapturedItem = Capture['bundle']['selected_items'][number]

const PREVIEW_SCHEMA = previewSchema.shape.schema.value

/** The preview in a saved text, or an error that says what the text is instead. */
export function readCapture(saved: string, name: string): Capture {
  const refuse = (fault: string): CtxError =>
    new CtxError(
      'not_a_preview',
      `${name} is not a captured preview: it ${fault}. Capture one with "ctx context-preview --format json … > FILE".`,
    )
  // A pager or `jq -C` leaves colours, and cmd.exe may end a file with Ctrl-Z.
  const text = stripVTControlCharacters(saved).replaceAll('\x1a', '').trim()
  if (!text.startsWith('{') && isOwnOutput(text)) throw refuse('is output for reading, which holds no fingerprints')
  const document = parseEvidence(withoutSurroundings(text))
  if (typeof document === 'string') throw refuse(document)
  const { value } = document
  if (!isJsonObject(value)) throw refuse('is not a JSON object')
  if (isJsonObject(value.error)) throw refuse('holds the error of a run that failed')
  if (typeof value.schema !== 'string') throw refuse('has no "schema"')
  if (value.schema !== PREVIEW_SCHEMA) throw refuse(`has the schema "${value.schema}", not "${PREVIEW_SCHEMA}"`)
  const { data, error } = captureSchema.safeParse(value)
  if (data) return data
  throw refuse(`has a missing or bad "${error.issues[0]?.path.join('.')}"`)
}

/** `npm run` prints a banner first, and a capture pasted from a chat is in a fence. */
function withoutSurroundings(text: string): string {
  const start = text.search(/^\{/m)
  const end = text.lastIndexOf('\n}')
  if (start < 0 || text.startsWith('[')) return text
  return end > start ? text.slice(start, end + 2) : text.slice(start)
}
