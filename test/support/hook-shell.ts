import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect } from 'vitest'
import { cleanEnvironment, ctx, EXECUTABLE } from './ctx.js'
import { shop } from './shop.js'
import { folder } from './workspace.js'

/** Runs the printed hook as an agent does: it must answer where ctx is installed, and do nothing elsewhere. */
export function expectHookWorksIn([shell, ...flags]: string[], env: Record<string, string> = {}) {
  const workspace = shop()
  const { command } = JSON.parse(ctx(workspace, ['hook', '--print-config', 'gemini']).stdout).hooks.BeforeAgent[0]
    .hooks[0]
  const installed = folder({ ctx: `#!/bin/sh\nexec "${process.execPath}" "${EXECUTABLE}" "$@"\n` })
  chmodSync(installed.path('ctx'), 0o755)
  const withoutCtx = String(process.env.PATH)
    .split(delimiter)
    .filter((each) => !existsSync(join(each, 'ctx')))
  // The event is larger than a pipe holds, so the write fails unless the hook reads it.
  const input = JSON.stringify({
    hook_event_name: 'BeforeAgent',
    prompt: 'fix `vat` in shop/tax.py',
    more: 'x'.repeat(1 << 20),
  })
  const run = (path: string[]) => {
    const options = { cwd: workspace.root, input, env: cleanEnvironment({ ...env, PATH: path.join(delimiter) }) }
    const { status, stdout, stderr, error } = spawnSync(shell, [...flags, command], { ...options, encoding: 'utf8' })
    return { status, stdout, stderr, error }
  }
  expect(run(withoutCtx)).toEqual({ status: 0, stdout: '', stderr: '' })
  const { stdout, ...rest } = run([installed.root, ...withoutCtx])
  expect(rest).toEqual({ status: 0, stderr: '' })
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain('def vat')
}
