import { expect, test } from 'vitest'
import { mayBeTask, typedPartOf } from '../../src/agents/hook-judgement.js'

test.each([
  "No, that's wrong. Don't change the output format, just keep the old behaviour",
  'I said parseRemote, not parseLocal',
  'why did you delete src/router.ts?',
  'drop the print statements you just added',
  'undo that and try a different approach',
  '<task-notification>The parser in src/parse.ts now handles quoted commas</task-notification>',
  '<local-command-stdout>src/a.ts changed</local-command-stdout>',
  '/clear',
  'continue',
])('%j is no task, whatever the workspace holds', (prompt) => {
  expect(mayBeTask(typedPartOf(prompt))).toBe(false)
})

test.each([
  'no cookie is set after a redirect',
  'stop words are counted twice',
  'can you make the uploader retry on timeouts',
  'parseRemote',
  'where is the "Did you mean" text built',
  'Uploads hang\n\nThe log says: you passed a closed stream',
  '上传超时后重试',
])('%j is left to the evidence', (prompt) => {
  expect(mayBeTask(typedPartOf(prompt))).toBe(true)
})
