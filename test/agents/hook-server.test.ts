import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import { cleanEnvironment, ctx, EXECUTABLE } from '../support/ctx.js'
import { TWO_DOMAINS } from '../support/lessons.js'
import { shop } from '../support/shop.js'
import { folder, repository } from '../support/workspace.js'

const TASK = 'Fix the vat rate in shop/tax.py'

/** Starts the server as `connect` writes it, and sends events to it as Claude Code does: each field as a string. */
async function connected(workspace, isInstalled = true) {
  ctx(workspace, ['connect', 'claude', '--hook', '--apply'])
  const read = (path: string) => JSON.parse(readFileSync(workspace.path(path), 'utf8'))
  const installed = folder({ ctx: `#!/bin/sh\nexec "${process.execPath}" "${EXECUTABLE}" "$@"\n` })
  chmodSync(installed.path('ctx'), 0o755)
  const others = String(process.env.PATH)
    .split(delimiter)
    .filter((each) => !existsSync(join(each, 'ctx')))
  const env = cleanEnvironment({ PATH: [...(isInstalled ? [installed.root] : []), ...others].join(delimiter) })
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({ ...read('.mcp.json').mcpServers.ctx, cwd: workspace.root, env, stderr: 'ignore' }),
  )
  onTestFinished(() => client.close())
  const send = async (event, _meta = {}) => {
    const [{ tool, input }] = read('.claude/settings.json').hooks[event.hook_event_name][0].hooks
    const asText = (value = '') => (typeof value === 'string' ? value : JSON.stringify(value))
    const fields = Object.entries(input).map(([key, template]) => [key, asText(event[template.slice(2, -1)])])
    const { content, isError = false } = await client.callTool({
      name: tool,
      arguments: Object.fromEntries(fields),
      _meta,
    })
    expect(isError).toBe(false)
    return content[0]?.text ?? ''
  }
  return { client, send }
}

const prompted = (cwd: string, prompt: string) => ({
  hook_event_name: 'UserPromptSubmit',
  session_id: 's',
  cwd,
  prompt,
})

test('the server gives the replies of the command, through a tool that it does not list', async () => {
  const workspace = shop(TWO_DOMAINS)
  const { client, send } = await connected(workspace)
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['context', 'symbol', 'map'])
  const launch = { tool_name: 'Agent', tool_input: { prompt: `${TASK}\n"now"`, run_in_background: false } }
  const events = [
    prompted(workspace.path('docs'), TASK),
    { ...prompted(workspace.root, ''), hook_event_name: 'PreToolUse', ...launch },
    prompted(workspace.root, 'thanks, looks good'),
  ]
  const replies = await Promise.all(events.map((event) => send(event)))
  expect(replies.map((reply) => reply.includes('def vat'))).toEqual([true, true, false])
  expect(replies).toEqual(events.map((event) => ctx(folder(), ['hook'], { input: JSON.stringify(event) }).stdout))
})

test("a thread of Codex that is not the session's own gets the rules of a sub-agent", async () => {
  const workspace = shop(TWO_DOMAINS)
  const { send } = await connected(workspace)
  expect(await send(prompted(workspace.root, 'carry on'), { threadId: 's' })).toBe('')
  expect(await send(prompted(workspace.root, 'carry on'), { threadId: 'other' })).toContain('Round money last')
})

test('an event from a worktree is answered from there, and one from another repository not at all', async () => {
  const [workspace, elsewhere] = [shop(), folder()]
  workspace.git('worktree', 'add', '-q', elsewhere.path('tree'))
  elsewhere.write({ 'tree/refund.py': 'def refund_parcel(parcel):\n    total = parcel.total\n    return total\n' })
  const { send } = await connected(workspace)
  expect(await send(prompted(elsewhere.path('tree'), 'refund_parcel is wrong'))).toContain('def refund_parcel')
  expect(await send(prompted(shop().root, TASK))).toBe('')
})

test('a fault is no error of the tool, which the agent would show at each prompt', async () => {
  const workspace = shop()
  const { send } = await connected(workspace)
  workspace.write({ '.ctx/config.json': '{"maxItems": ' })
  expect(await send(prompted(workspace.root, TASK))).toBe('')
})

test('without ctx, a server without tools stands in, and answers with nothing', async () => {
  const workspace = shop()
  const { client, send } = await connected(workspace, false)
  expect(client.getServerVersion().name).toBe('no ctx')
  expect((await client.listTools()).tools).toEqual([])
  for (const prompt of [TASK, `{"id":7,"method":"initialize"} $(touch x) \\1 & '\n${'x'.repeat(100_000)}`])
    expect(await send(prompted(workspace.root, prompt))).toBe('')
  expect(existsSync(workspace.path('x'))).toBe(false)
})

test('the server tells each agent of a loose end once, with no transcript to go by', async () => {
  const workspace = repository({
    'feed.py': 'def fill(barn):\n    pass\n',
    'run.py': 'from feed import fill\n\nfill(1)\n',
  })
  const { send } = await connected(workspace.write({ 'feed.py': 'def fill():\n    pass\n' }))
  const event = { hook_event_name: 'Stop', session_id: 's', cwd: workspace.root, stop_hook_active: false }
  expect(await send({ ...event, stop_hook_active: true })).toBe('')
  const reply = await send(event)
  expect(reply).toContain('run.py:3')
  expect(reply).toBe(ctx(workspace, ['hook'], { input: JSON.stringify(event) }).stdout)
  expect(await send(event)).toBe('')
  expect(await send({ ...event, session_id: 'another' })).toBe(reply)
})
