import { expect, test } from 'vitest'
import { subjectOfPrompt } from '../../src/agents/prompt-subject.js'

test.each([
  'commit this and push, then open a pull request',
  'update the README and bump the version',
  'now add a test for that',
  '<task-notification>The parser in src/parse.ts now handles quoted commas</task-notification>',
  '<local-command-stdout>src/a.ts changed</local-command-stdout>',
  'please commit src/router.ts and rebase onto origin/main',
  'squash the last commits, then create a draft PR',
  'run the unit tests again',
  'thanks, that looks great!',
  'go with the second option',
  'undo that and try a different approach',
  'can you make it shorter?',
  'fix the merge conflicts and finish the rebase',
  'drop the print statements you just added',
  '/clear',
])('%j is no task', (prompt) => {
  expect(subjectOfPrompt(prompt)).toBeUndefined()
})

test.each([
  ['how does routing work', 'rout'],
  ['push notifications are sent twice', 'notific'],
  ['merge sort is slow on reversed input', 'sort'],
  ['thanks! now make the uploader retry on timeouts, and commit it', 'upload'],
  ['update the README to describe the retry policy', 'retr'],
  ['now add a test for parseRemote', 'remot'],
  ['why does `--dry-run` write a file', 'dry'],
])('%j is a task', (prompt, stem) => {
  expect(subjectOfPrompt(prompt)?.stems).toContain(stem)
})
