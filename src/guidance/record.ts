import { stripVTControlCharacters } from 'node:util'
import { unique } from '../base/collections.js'
import { CtxError, tooLarge } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { maskSecrets } from '../privacy/redact.js'
import type { Recording } from '../schemas/guidance.js'
import { observationsFile } from '../workspace/guidance/files.js'
import type { Settings } from '../workspace/settings/settings.js'
import { changeFile } from './file-change.js'
import { tagsOf } from './patterns.js'

/** Appends one observation, with its secrets masked. The result names its tags, and never repeats its text. */
export async function record(
  root: string,
  settings: Settings,
  request: { text: string; session: string; apply: boolean },
): Promise<Recording> {
  const session = request.session.trim()
  if (session === '')
    throw new CtxError('empty_session', "The session is empty. Give the agent's session id to --session.")
  if (request.text.trim() === '')
    throw new CtxError('empty_text', 'The observation is empty. Give one such as "[requested-tests] Asked for a test".')
  if (Buffer.byteLength(request.text) > LIMITS.queryBytes) throw tooLarge('observation', LIMITS.queryBytes)
  const observations = maskSecrets(stripVTControlCharacters(request.text).trim())
  const file = observationsFile(root, settings)
  const insert = [JSON.stringify({ session_id: session, observations })]
  await changeFile(file, request.apply, (lines) => ({ edits: [{ index: lines.length - 1, insert }] }))
  return {
    schema: 'ctx.patterns_record.v1',
    applied: request.apply,
    source_path: file.path,
    session_id: session,
    tags: unique(tagsOf(observations)),
  }
}
