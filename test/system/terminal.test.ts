import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { stripVTControlCharacters } from 'node:util'
import { expect, test } from 'vitest'
import { cleanEnvironment, ctx, EXECUTABLE } from '../support/ctx.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

/** What a command writes to a real terminal of that width. */
function inTerminal({ root }, columns: number, args: string, env = {}) {
  const line = `stty cols ${columns}; '${process.execPath}' '${EXECUTABLE}' ${args}`
  const options = { cwd: root, env: cleanEnvironment({ TERM: 'xterm', ...env }), encoding: 'utf8' } as const
  return execFileSync('script', ['-qc', line, '/dev/null'], options)
}

test.each([60, 80, 120])('text fills a terminal of %d columns, and no more', (columns) => {
  const text = inTerminal(shop(), columns, 'runpack')
  const widest = Math.max(
    ...stripVTControlCharacters(text)
      .split(/[\r\n]/)
      .map(({ length }) => length),
  )
  expect(widest).toBeLessThanOrEqual(columns)
  expect(widest).toBeGreaterThan(columns - 15)
})

test('a slow command shows that it is at work, on a terminal only, and erases that before it answers', () => {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  const slow = folder({ git: `#!/bin/sh\nsleep 3\nexec '${git}' "$@"\n` })
  chmodSync(slow.path('git'), 0o755)
  const [workspace, env] = [shop(), { PATH: `${slow.root}:${process.env.PATH}` }]
  const [waiting, answer] = inTerminal(workspace, 80, 'symbol vat', env).split('ctx symbol:')
  expect(waiting).toContain('Reading the workspace')
  expect(waiting.endsWith('\r\x1b[K')).toBe(true)
  expect(answer).not.toContain('Reading the workspace')
  expect(ctx(workspace, ['symbol', 'vat'], { env }).stderr).toBe('')
})
