import { parse as parseJsonc } from 'jsonc-parser'
import { describe, expect, test } from 'vitest'
import { ctx } from '../support/ctx.js'
import { folder } from '../support/workspace.js'
import { actionsOf, connect, contentOf, findingOf, stepsOf, withLines } from './support.js'

const SERVER = { command: 'ctx', args: ['mcp'] }
const LOCAL = { type: 'local', command: ['ctx', 'mcp'] }

describe.each([
  ['cursor', '.cursor/mcp.json', 'mcpServers', { command: 'ctx', args: ['mcp', '--root', `\${workspaceFolder}`] }],
  ['vscode', '.vscode/mcp.json', 'servers', { type: 'stdio', ...SERVER }],
  ['opencode', 'opencode.json', 'mcp', LOCAL],
  ['pi', '.pi/mcp.json', 'mcpServers', { ...SERVER, exposure: 'direct' }],
])('%s', (agent, path, key, entry) => {
  test('is connected only with --apply, once, and leaves nothing behind', () => {
    const workspace = folder()
    expect(ctx(workspace, ['connect', agent]).stdout).toContain(JSON.stringify({ [key]: { ctx: entry } }))
    expect(contentOf(workspace)).toEqual({})
    expect(actionsOf(connect(workspace, agent))).toEqual([`add ${path}`, 'add AGENTS.md'])
    expect(JSON.parse(contentOf(workspace)[path])).toEqual({ [key]: { ctx: entry } })
    expect(findingOf(workspace, agent)).toMatchObject({ severity: 'pass', data: { server: path } })

    const withHook = connect(workspace, agent, '--hook')
    expect([withHook.status, ...actionsOf(withHook)]).toEqual([0, `keep ${path}`, 'keep AGENTS.md'])
    expect(stepsOf(withHook)).toMatch(/has no hook for .*\nctx context-preview/)
    connect(workspace, agent, '--remove')
    expect(contentOf(workspace)).toEqual({})
  })

  test("keeps the user's servers, comments and line ends", () => {
    const workspace = folder({ [path]: `\ufeff{\r\n\t"${key}": {\r\n\t\t"db": {"command": "db"}, // café\r\n\t}\r\n}` })
    const before = contentOf(workspace)
    expect(/Take the comments/.test(stepsOf(connect(workspace, agent)))).toBe(agent === 'cursor' || agent === 'pi')
    expect(parseJsonc(contentOf(workspace)[path].slice(3))).toEqual({ [key]: { db: { command: 'db' }, ctx: entry } })
    connect(workspace, agent, '--remove')
    expect(contentOf(workspace)).toEqual(before)
  })
})

test('--print-config says that an agent has no hook', () => {
  const run = ctx(folder(), ['hook', '--print-config', 'cursor'])
  expect(run).toEqual({ status: 0, stdout: '', stderr: expect.stringContaining('no hook for Cursor') })
})

test('agents that read AGENTS.md share the lines, until the last one goes', () => {
  const workspace = folder({ 'opencode.jsonc': '{}' })
  for (const agent of ['cursor', 'opencode']) connect(workspace, agent)
  expect(findingOf(workspace, 'pi')).toBeUndefined()
  expect(connect(workspace, 'cursor', '--remove').json.changes[0].reason).toContain('OpenCode is connected')
  expect(withLines(workspace)).toEqual(['AGENTS.md'])
  connect(workspace, 'opencode', '--remove')
  expect(contentOf(workspace)).toEqual({ 'opencode.jsonc': '{}' })
})

describe('OpenCode', () => {
  const db = { type: 'local', command: ['db'] }

  test.each([
    ['opencode.jsonc', { db }, { db, ctx: LOCAL }],
    ['opencode.json', { servers: { db } }, { servers: { db, ctx: LOCAL } }],
    ['.opencode/opencode.jsonc', { servers: {} }, { servers: { ctx: LOCAL } }],
    ['opencode.json', { servers: db }, { servers: db, ctx: LOCAL }],
  ])('gets the server in the %s and the layout that it has: %j', (path, mcp, wanted) => {
    const workspace = folder({ [path]: `// Mine\n${JSON.stringify({ mcp }, null, 2)}\n` })
    const before = contentOf(workspace)
    expect(actionsOf(connect(workspace, 'opencode'))).toEqual([`add ${path}`, 'add AGENTS.md'])
    expect(parseJsonc(contentOf(workspace)[path])).toEqual({ mcp: wanted })
    connect(workspace, 'opencode', '--remove')
    expect(contentOf(workspace)).toEqual(before)
  })

  test('has its server found in a second file, and beside the other layout', () => {
    const mixed = JSON.stringify({ mcp: { ctx: LOCAL, servers: { db } } })
    const workspace = folder({ 'opencode.json': '{}', 'opencode.jsonc': mixed })
    expect(actionsOf(connect(workspace, 'opencode'))).toEqual(['keep opencode.jsonc', 'add AGENTS.md'])
    connect(workspace, 'opencode', '--remove')
    expect(JSON.parse(contentOf(workspace)['opencode.jsonc'])).toEqual({ mcp: { servers: { db } } })
  })
})

test.each([
  ['pi', '.pi/mcp.json', { mcpServers: { ctx: SERVER } }, '"exposure": "direct"'],
  ['opencode', 'opencode.json', { mcp: { ctx: { ...LOCAL, enabled: false } } }, 'Switch it on'],
])('an entry that gives %s no tools is pointed out, and left', (agent, path, settings, fix) => {
  const workspace = folder({ [path]: JSON.stringify(settings) })
  expect(connect(workspace, agent).json.changes[0]).toMatchObject({
    action: 'keep',
    reason: expect.stringContaining(fix),
  })
  expect(findingOf(workspace, agent)).toMatchObject({ severity: 'warn', remediation: expect.stringContaining(fix) })
  connect(workspace, agent, '--remove')
  expect(contentOf(workspace)[path]).toBe(JSON.stringify(settings))
})
