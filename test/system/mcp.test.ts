import { execSync } from 'node:child_process'
import { chmodSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { ctx } from '../support/ctx.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

it.each([
  ['eight before a live one', [1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8, -8, 9], [9]],
  ['several at once', [1, 2, 3, 4, -3, -1, -2], [4]],
  ['one between live ones', [1, 2, 3, -2], [1, 3]],
  ['the last, and one that was never made', [1, 2, -2, -7], [1]],
])('runs no cancelled call: %s', (_, steps, live) => {
  // Each call names its own branch, so the arguments that git gets tell which calls ran.
  const git = execSync('command -v git', { encoding: 'utf8' }).trim()
  const spy = folder({ git: `#!/bin/sh\necho "$@" >> "$0.log"\nexec "${git}" "$@"\n` })
  chmodSync(spy.path('git'), 0o755)
  const messages = steps.map((id) =>
    id > 0
      ? {
          id,
          method: 'tools/call',
          params: { name: 'context', arguments: { changed_since: `branch-${id}` } },
        }
      : { method: 'notifications/cancelled', params: { requestId: -id } },
  )
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('')
  const { stdout, stderr } = ctx(shop(), ['mcp'], { input, env: { PATH: `${spy.root}:${process.env.PATH}` } })
  const ran = new Set(readFileSync(spy.path('git.log'), 'utf8').match(/(?<=branch-)\d/g))
  const answered = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).id)
  expect([[...ran].map(Number), answered, stderr]).toEqual([live, live, ''])
})
