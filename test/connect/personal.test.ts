import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { INSTRUCTIONS } from '../../src/connect/instructions.js'
import { ctx, ctxJson } from '../support/ctx.js'
import { folder, repository } from '../support/workspace.js'
import { actionsOf, connect, contentOf, findingOf, stepsOf } from './support.js'

const [LINES, HOOK] = ['CLAUDE.local.md', '.claude/settings.local.json']
const personal = (workspace, agent: string, ...args: string[]) => connect(workspace, agent, '--personal', ...args)

test('Claude Code gets its two personal files, and a step for the server', () => {
  const workspace = repository({ 'CLAUDE.md': 'Ours\n', '.mcp.json': '{}', '.claude/settings.json': '{}' })
  const before = contentOf(workspace)
  const run = personal(workspace, 'claude', '--hook')
  expect([run.status, ...actionsOf(run)]).toEqual([0, `add ${LINES}`, `add ${HOOK}`])
  expect(stepsOf(run)).toContain('\nclaude mcp add --scope local ctx -- ctx mcp')
  expect(stepsOf(run)).not.toContain('teammates')
  expect(contentOf(workspace)).toEqual({
    ...before,
    [LINES]: `${INSTRUCTIONS}\n`,
    [HOOK]: ctx(workspace, ['hook', '--print-config', 'claude']).stdout,
  })
  expect(findingOf(workspace, 'claude').title).toContain('for you alone')
  expect(actionsOf(personal(workspace, 'claude', '--hook'))).toEqual([`keep ${LINES}`, `keep ${HOOK}`])
  expect(personal(workspace, 'claude', '--remove').json.steps).toEqual([expect.stringContaining('claude mcp remove')])
  expect(contentOf(workspace)).toEqual(before)
})

test('a personal file that git would commit gets a step, before it is written too', () => {
  const unignored = (workspace) =>
    stepsOf(
      ctxJson(workspace, 'connect', ['claude', '--personal', '--hook'], {
        env: { HOME: folder().root, XDG_CONFIG_HOME: '' },
      }),
    ).match(/(?<=git does not ignore )\S+\w/g)
  expect(unignored(repository())).toEqual([LINES, HOOK])
  expect(unignored(repository({ '.gitignore': '.claude/\n' }))).toEqual([LINES])
  expect(unignored(repository().write({ '.git/info/exclude': '*.local.*\n' }))).toBeNull()
  expect(unignored(folder())).toBeNull()
})

test('the personal lines import the AGENTS.md that their file would hide', () => {
  const workspace = repository({ 'AGENTS.md': 'Ours\n' })
  personal(workspace, 'claude')
  const written = contentOf(workspace)
  expect(written[LINES]).toContain('\n@AGENTS.md\n')
  personal(workspace.write({ [LINES]: written[LINES].replace('Plain grep', 'Older words') }), 'claude')
  expect(contentOf(workspace)).toEqual(written)
  personal(workspace, 'claude', '--remove')
  expect(contentOf(workspace)).toEqual({ 'AGENTS.md': 'Ours\n' })
})

test("the team's connection is neither doubled, updated nor removed", () => {
  const workspace = repository({ 'CLAUDE.md': '<!-- ctx:begin -->\nOld\n<!-- ctx:end -->\n' })
  const { 'CLAUDE.md': old } = contentOf(workspace)
  connect(workspace, 'claude', '--hook')
  const before = contentOf(workspace.write({ 'CLAUDE.md': old }))
  const run = personal(workspace, 'claude', '--hook')
  expect(actionsOf(run)).toEqual(['keep .mcp.json', 'keep CLAUDE.md', 'keep .claude/settings.json'])
  expect(stepsOf(run)).not.toContain('mcp add')
  personal(workspace, 'claude', '--remove')
  expect(contentOf(workspace)).toEqual(before)
})

test.each([
  ['is committed', (workspace) => workspace.commit('Share it', { [LINES]: 'Ours\n' })],
  ['links to a shared file', (workspace) => symlinkSync('CLAUDE.md', workspace.path(LINES))],
])('a personal file that %s is left alone', (_, share) => {
  const workspace = repository({ 'CLAUDE.md': 'Ours\n' })
  share(workspace)
  const before = contentOf(workspace)
  expect(stepsOf(personal(workspace, 'claude'))).toMatch(/not yours alone.*~\/\.claude\/CLAUDE\.md/)
  expect(contentOf(workspace)).toEqual(before)
})

test.each([
  ['codex', /~\/\.codex\/config\.toml.*\n\[mcp_servers\.ctx\].*~\/\.codex\/hooks\.json.*then ctx hook/s],
  ['gemini', /~\/\.gemini\/settings\.json.*"mcpServers".*BeforeAgent/s],
  ['cursor', /~\/\.cursor\/mcp\.json.*"mcpServers".*no hook/s],
  ['vscode', /User Configuration.*"servers"/s],
  ['opencode', /~\/\.config\/opencode\/opencode\.json.*"mcp"/s],
  ['pi', /~\/\.pi\/agent\/mcp\.json.*"direct"/s],
])('%s has no personal file, so each part is a step with its text', (agent, steps) => {
  const [workspace, home] = [folder({ 'AGENTS.md': 'Ours\n' }), folder()]
  const run = ctxJson(workspace, 'connect', [agent, '--personal', '--hook', '--apply'], { env: { HOME: home.root } })
  expect([run.status, run.json.changes]).toEqual([0, []])
  expect(stepsOf(run)).toMatch(steps)
  expect(stepsOf(run)).toContain(INSTRUCTIONS)
  expect([contentOf(workspace), contentOf(home)]).toEqual([{ 'AGENTS.md': 'Ours\n' }, {}])
})

test('text to paste is printed as it is, and --remove says where to look', () => {
  const { stdout } = ctx(folder(), ['connect', 'codex', '--personal'])
  expect(stdout.replace(/^ {4}/gm, '')).toContain(INSTRUCTIONS)
  expect(stepsOf(personal(folder(), 'codex', '--remove'))).toMatch(/config\.toml.*AGENTS\.md.*hooks\.json/s)
})
