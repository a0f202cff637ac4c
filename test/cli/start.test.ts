import { execFileSync, spawn } from 'node:child_process'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { ctx, EXECUTABLE } from '../support/ctx.js'
import { folder, repository } from '../support/workspace.js'

const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
const FILES = { 'src/tax.py': 'def vat():\n    return 1\n' }

/** The git commands of one run, sorted. */
function gitCommandsOf(where, ...args: string[]) {
  const tools = folder()
  const log = tools.path('log')
  tools.write({ git: `#!/bin/sh\necho "$*" >> '${log}'\nexec '${REAL_GIT}' "$@"\n` })
  chmodSync(tools.path('git'), 0o755)
  expect(ctx(where, args, { env: { PATH: `${tools.root}:${process.env.PATH}` } }).status).toBe(0)
  const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []
  return lines.map((line) => / ([a-z][a-z-]+) -/.exec(line)?.[1]).sort()
}

test('a preview in words asks git each thing once, and for no id that it does not print', () => {
  const workspace = repository(FILES)
  const commands = gitCommandsOf(workspace, 'context-preview', 'vat')
  expect(commands.filter((command) => command !== 'log')).toEqual(['ls-files', 'rev-parse'])
  expect(gitCommandsOf(folder(), 'context-preview', 'vat', `--root=${workspace.root}`)).toEqual(commands)
  expect(gitCommandsOf(workspace, 'context-preview', 'vat', '--format', 'json')).toContain('rev-list')
})

test('help starts no git', () => {
  expect(gitCommandsOf(repository(FILES), 'context-preview', '--help')).toEqual([])
})

test('a word that only looks like --root does not decide which files are listed', () => {
  const [workspace, other] = [repository(FILES), repository({ 'other.py': 'vat = 2\n' })]
  expect(ctx(workspace, ['context-preview', 'vat', '--', '--root', other.root]).stdout).toContain('src/tax.py')
})

test('a file that the program before the pipe writes is listed', async () => {
  const workspace = repository(FILES)
  const child = spawn(process.execPath, [EXECUTABLE, 'context-preview', '--query-file', '-'], { cwd: workspace.root })
  // More than a pipe holds, so the write ends only once ctx is reading.
  await new Promise((done) => child.stdin.write(' '.repeat(250_000), done))
  await sleep(100)
  workspace.write({ 'src/refund.py': 'def refund_order():\n    return 1\n' })
  child.stdin.end('refund an order')
  expect(await text(child.stdout)).toContain('src/refund.py')
})
