import { type Command, Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { argument, cap, command, listFlag, PROMPT_FORMAT, readIfNamed, valueFlag } from '../cli/command.js'
import { renderPreviewText } from '../output/preview-text.js'
import { renderPrompt } from '../output/prompt.js'

/** The heading under which the help lists the flags that state a task. */
const TASK = 'TASK'

/** oclif notes a command's name on its class, so each name needs a class of its own. */
const previewCommand = (summary: string): Command.Class =>
  command({
    summary,
    description:
      'Give the task as words, a bead, changed paths, a failure or patterns, or several of these. Nothing is written, and no test is run.',
    variadic: 'text',
    examples: {
      'Describe the task': 'ctx preview retry uploads after a timeout',
      'Add the names that you guess': "ctx preview retry uploads --grep 'retry_?upload' --grep backoff",
      'Start from a Beads issue': 'ctx preview --bead bd-7k2.4',
      'See what a branch affects': 'ctx preview --changed-since main',
      'Ask again, past what was read': 'ctx preview retry uploads --within src --skip src/upload.ts:10-80',
      'Start from a failing test': 'ctx preview --failing-command "pytest tests/test_tax.py -k vat"',
      'Read a log, and answer in JSON': 'cargo test 2>&1 | ctx preview --failure-output - --format json',
    },
    args: { query: argument('The task in words. After -- it may start with a dash.') },
    flags: {
      format: PROMPT_FORMAT,
      'query-file': valueFlag('FILE', 'Read the task from a file, or from stdin for -.', TASK),
      bead: valueFlag('ID', 'A Beads issue, by its whole or short id.', TASK),
      'changed-path': listFlag('PATH', 'A changed file or folder. Repeatable.', TASK),
      'changed-since': valueFlag(
        'REF',
        'Everything that differs from the merge base with REF, committed or not.',
        TASK,
      ),
      'failing-command': valueFlag('CMD', 'A test command that fails. It is parsed, never run.', TASK),
      'failure-output': valueFlag('FILE', 'A test or compiler log, or - for stdin.', TASK),
      grep: listFlag('PATTERN', "A guess at what the code contains, in ripgrep's syntax. Repeatable.", TASK),
      within: listFlag('PATH', 'Offer only items in this folder, file or glob. Repeatable.'),
      skip: listFlag('PATH[:FIRST-LAST]', 'Leave out a file or lines that were read already. Repeatable.'),
      'max-items': cap('--max-items', 'The most items and pointers to give (24).'),
      'max-bytes': cap(
        '--max-bytes',
        'The most bytes for the selected lines, or a whole prompt (32768). A larger budget also admits lines that are less likely to matter.',
      ),
      excerpts: Flags.boolean({ description: 'Add the selected lines themselves, redacted.' }),
      scope: valueFlag('DOMAIN', 'Offer only the rules of this domain.'),
      session: valueFlag('ID', "The agent's current session."),
      why: valueFlag('PATH', 'Explain how this file scored, and why it is in or out.'),
      strict: Flags.boolean({ description: 'Exit 1 when the bundle is degraded.' }),
    },
    async run({ args, flags, open, print }) {
      const isPiped = args.query === '-' && flags['query-file'] === undefined
      const queryFile = isPiped ? '-' : flags['query-file']
      const logFile = flags['failure-output']
      const clash = 'The query and --failure-output cannot both come from stdin. Put one of them in a file.'
      if (queryFile === '-' && logFile === '-') throw new CtxError('bad_usage', clash)
      const filed = await readIfNamed(queryFile, 'query', LIMITS.queryBytes)
      const workspace = open()
      const { bead, grep, within, skip, excerpts, scope, session, why, now, format } = flags
      const sameName = { bead, grep, within, skip, excerpts, scope, session, why, now }
      const request = {
        ...sameName,
        query: [isPiped ? '' : args.query, filed].filter(Boolean).join('\n') || undefined,
        changedPaths: flags['changed-path'],
        changedSince: flags['changed-since'],
        failingCommand: flags['failing-command'],
        failureOutput: await readIfNamed(logFile, 'failure output', LIMITS.failureOutputBytes),
        maxItems: flags['max-items'],
        maxBytes: flags['max-bytes'],
      }
      const isPrompt = format === 'prompt'
      const preview = await workspace.preview(request, {
        withBeadText: excerpts || isPrompt,
        withoutHashes: format !== 'json',
      })
      const render = isPrompt ? () => renderPrompt(preview) : renderPreviewText
      print(preview, render, flags.strict && preview.status === 'degraded')
    },
  })

export const preview = previewCommand(
  'Show the code, tests, docs and beads to read for a task, and the commands that check it.',
)
export const contextPreview = previewCommand('The same as ctx preview.')
