import { chmodSync, linkSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { delimiter } from 'node:path'
import { parse as parseJsonc } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { GUARDED_SERVER, HOOK_COMMAND, SERVER_VARIABLES } from '../../src/connect/agents.js'
import { INSTRUCTIONS } from '../../src/connect/instructions.js'
import { ctx, ctxJson, PROJECT } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { folder } from '../support/workspace.js'
import { actionsOf, connect, contentOf, findingOf, stepsOf, withLines } from './support.js'

const SERVER = { command: 'ctx', args: ['mcp'] }

describe.each([
  ['claude', '.mcp.json', 'CLAUDE.md', '.claude/settings.json'],
  ['codex', '.codex/config.toml', 'AGENTS.md', '.codex/hooks.json'],
  ['gemini', '.gemini/settings.json', 'GEMINI.md', '.gemini/settings.json'],
])('%s', (agent, serverFile, instructionsFile, hookFile) => {
  const serversIn = (text: string) => (agent === 'codex' ? parseToml(text).mcp_servers : parseJsonc(text).mcpServers)

  test('is connected only with --apply, once, and leaves nothing behind', () => {
    const workspace = folder()
    expect(ctx(workspace, ['connect', agent, '--hook']).stdout).toMatch(/Add --apply.*mcp.*Plain grep.*"hooks"/s)
    expect(contentOf(workspace)).toEqual({})

    expect(actionsOf(connect(workspace, agent))).toEqual([`add ${serverFile}`, `add ${instructionsFile}`])
    expect(JSON.stringify(contentOf(workspace))).not.toContain('hook')
    expect(serversIn(contentOf(workspace)[serverFile]).ctx).toMatchObject(SERVER)
    connect(workspace, agent, '--hook')
    const connected = contentOf(workspace)
    expect(serversIn(connected[serverFile])).toEqual({
      ctx: { claude: GUARDED_SERVER, codex: { ...GUARDED_SERVER, env_vars: SERVER_VARIABLES }, gemini: SERVER }[agent],
    })
    expect(connected[instructionsFile].trimEnd().split('\n')).toHaveLength(6)
    const handlers = Object.values(JSON.parse(connected[hookFile]).hooks).map(([{ hooks }]) => hooks[0].type)
    expect(handlers).toEqual(
      { claude: Array(4).fill('mcp_tool'), codex: Array(3).fill('mcp_tool'), gemini: ['command', 'command'] }[agent],
    )
    expect(actionsOf(connect(workspace, agent)).join()).toMatch(/^keep \S+,keep \S+$/)

    expect(actionsOf(connect(workspace, agent, '--hook')).join()).toMatch(/^keep \S+,keep \S+,keep \S+$/)
    expect(ctx(workspace, ['connect', agent, '--remove']).stdout).toContain('would remove')
    expect(contentOf(workspace)).toEqual(connected)
    connect(workspace, agent, '--remove')
    expect(contentOf(workspace)).toEqual({})
  })

  test('has the unguarded hook of version 0.2.0 pointed out, upgraded in place and removed', () => {
    const workspace = folder()
    connect(workspace, agent, '--hook')
    const current = contentOf(workspace)
    const printed = ctx(workspace, ['hook', '--print-config', agent]).stdout
    const server = {
      claude: `${JSON.stringify({ mcpServers: { ctx: SERVER } }, null, 2)}\n`,
      codex: '[mcp_servers.ctx]\ncommand = "ctx"\nargs = ["mcp"]\n',
    }[agent]
    const old = {
      ...(server && { [serverFile]: server }),
      [hookFile]: (server ? printed : current[hookFile]).replaceAll(HOOK_COMMAND, 'ctx hook'),
    }
    expect(findingOf(workspace, agent).severity).toBe('pass')
    expect(findingOf(workspace.write(old), agent)).toMatchObject({
      severity: 'warn',
      detail: expect.stringContaining('unguarded'),
      remediation: `Run "ctx connect ${agent} --hook --apply".`,
    })
    expect(actionsOf(connect(workspace, agent, '--hook'))).toContain(`update ${hookFile}`)
    expect(contentOf(workspace)).toEqual(current)
    connect(workspace.write(old), agent, '--remove')
    expect(contentOf(workspace)).toEqual({})
  })

  test.each([
    ['LF', (text: string) => Buffer.from(text)],
    ['a byte-order mark and CRLF', (text: string) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['Latin-1 and no final newline', (text: string) => Buffer.from(text.trimEnd(), 'latin1')],
  ])("keeps the user's files, saved with %s", (_, save) => {
    const json = `{
    // café
    "hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "lint"}]}]},
    "mcpServers": {
        "db": {"command": "db"} // last
    }\n}\n`
    const toml = '# café\nbig = 9007199254740993\n\n[mcp_servers.db]\ncommand = "db" # last\n'
    const workspace = folder({
      [hookFile]: save(json),
      [serverFile]: save(agent === 'codex' ? toml : json),
      [instructionsFile]: save('# Café\n\n```\n<!-- ctx:begin -->\n@AGENTS.md\n```\n'),
    })
    chmodSync(workspace.path(serverFile), 0o600)
    const before = contentOf(workspace)
    expect(connect(workspace, agent, '--hook').status).toBe(0)
    const after = contentOf(workspace)
    expect(after[instructionsFile].startsWith(before[instructionsFile])).toBe(true)
    expect(after[serverFile]).toMatch(/"db".* last.*ctx/s)
    expect(after[hookFile]).toMatch(/"lint".*(ctx hook|"tool": "hook")/s)
    for (const path of [serverFile, instructionsFile, hookFile])
      expect(/(?<!\r)\n/.test(after[path]), path).toBe(/(?<!\r)\n/.test(before[path]))
    connect(workspace, agent, '--remove')
    expect(contentOf(workspace)).toEqual(before)
    expect(statSync(workspace.path(serverFile)).mode & 0o777).toBe(0o600)
  })
})

test.each([
  ['claude', '.mcp.json', '{\n"a": 1\n"b": 2}', /not valid JSON: comma expected on line 3/],
  ['claude', '.mcp.json', '[]', /not hold a JSON object/],
  ['claude', '.mcp.json', '{"mcpServers": []}', /"mcpServers" that is no object/],
  ['claude', '.mcp.json', '{"mcpServers": {}, "mcpServers": {}}', /"mcpServers" twice/],
  ['claude', '.mcp.json', '{"mcpServers": {"ctx": {"url": "x"}}}', /already has/],
  ['claude', 'CLAUDE.md', Buffer.from('\ufeffRules', 'utf16le'), /UTF-16/],
  ['claude', 'CLAUDE.md', '<!-- ctx:begin -->\nMine\n', /marker/],
  ['codex', '.codex/config.toml', 'a = 1\nb\n', /not valid TOML: .* on line 2/],
  ['codex', '.codex/config.toml', 'mcp_servers = { db = { command = "db" } }', /inline table/],
  ['codex', '.codex', '', /\.codex is not a folder/],
])('%s leaves %s alone when it holds %j, and does the rest', (agent, path, content, cause) => {
  const workspace = folder({ [path]: content })
  const { status, json } = connect(workspace, agent)
  expect([status, json.changes.map(({ action }) => action).sort()]).toEqual([1, ['add', 'skip']])
  expect(json.changes.find(({ action }) => action === 'skip').reason).toMatch(cause)
  expect(readFileSync(workspace.path(path))).toEqual(Buffer.from(content))
})

test.each([
  ['was written by hand', '{"mcpServers": {"context": {"command": "npx", "args": ["ctx", "mcp"]}}}'],
  ['cannot be edited', '{'],
])('the hook starts a command where the server %s', (_, text) => {
  const workspace = folder({ '.mcp.json': text })
  connect(workspace, 'claude', '--hook')
  const after = contentOf(workspace)
  expect(after['.mcp.json']).toBe(text)
  expect(after['.claude/settings.json']).toBe(ctx(workspace, ['hook', '--print-config', 'claude']).stdout)
})

test('doctor warns of a hook that calls a server which a teammate cannot start', () => {
  const workspace = folder()
  connect(workspace, 'claude', '--hook')
  workspace.write({ '.mcp.json': JSON.stringify({ mcpServers: { ctx: SERVER } }) })
  expect(findingOf(workspace, 'claude').detail).toContain('unguarded')
  connect(workspace, 'claude', '--hook')
  expect(findingOf(workspace, 'claude').severity).toBe('pass')
})

test('connect and doctor say that Claude Code ignores a file with comments', () => {
  const workspace = folder({ '.mcp.json': '// Mine\n{}' })
  expect(connect(workspace, 'claude').json.steps.join()).toMatch(/comments.*\.mcp\.json/)
  expect(ctx(workspace, ['doctor', '--only', 'config']).stdout).toMatch(/Claude Code is broken.*comments/s)
})

test('the steps say where a subfolder or an unattended run loses a part', () => {
  expect(stepsOf(connect(folder(), 'claude', '--hook'))).toMatch(
    /claude -p.*--allowedTools mcp__ctx.*subfolder it has no hook/s,
  )
  expect(stepsOf(connect(folder(), 'claude'))).not.toContain('no hook')
  expect(stepsOf(connect(folder(), 'gemini'))).toContain('subfolder it has no server')
})

test('no output shows what the files held', () => {
  const [{ secret }] = fakeSecrets()
  const workspace = folder({ '.mcp.json': `{"k": "${secret}"}`, '.codex/config.toml': `k = "${secret}" x` })
  for (const agent of ['claude', 'codex']) expect(ctx(workspace, ['connect', agent]).stdout).not.toContain(secret)
})

describe('the instructions', () => {
  test.each([
    ['claude', { 'AGENTS.md': 'Mine' }, 'AGENTS.md'],
    ['claude', { 'AGENTS.md': 'Mine', 'CLAUDE.local.md': '' }, 'CLAUDE.md'],
    ['claude', { 'AGENTS.md': 'Mine', '.claude/CLAUDE.md': '' }, '.claude/CLAUDE.md'],
    ['claude', { 'AGENTS.md': 'Mine', 'CLAUDE.md': 'See `@AGENTS.md`' }, 'CLAUDE.md'],
    ['claude', { 'AGENTS.md': 'Mine', 'CLAUDE.md': 'AGENTS.md' }, 'AGENTS.md'],
    ['codex', { 'AGENTS.md': 'Mine', 'AGENTS.override.md': 'Local' }, 'AGENTS.override.md'],
    ['codex', { 'TEAM.md': 'Mine', '.codex/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]' }, 'TEAM.md'],
    ['gemini', { '.gemini/settings.json': '{"context": {"fileName": ["AGENTS.md"]}}' }, 'AGENTS.md'],
    ['gemini', { '.gemini/settings.json': '{"context": {"fileName": "RÈGLES.md"}}' }, 'RÈGLES.md'],
    ['gemini', { '.gemini/settings.json': '{"context": {"fileName": "R\\u00c8GLES.md"}}' }, 'RÈGLES.md'],
    ['codex', { '说明.md': 'Mine', '.codex/config.toml': 'project_doc_fallback_filenames = ["说明.md"]' }, '说明.md'],
    ['claude', { 'voilà/AGENTS.md': 'Mine', 'CLAUDE.md': '@voilà/AGENTS.md\n' }, 'voilà/AGENTS.md'],
    ['cursor', { 'CLAUDE.md': 'Mine' }, 'AGENTS.md'],
    ['vscode', { '.github/copilot-instructions.md': 'Mine' }, '.github/copilot-instructions.md'],
    ['vscode', { '.github/copilot-instructions.md': 'Mine', 'AGENTS.md': 'Mine' }, 'AGENTS.md'],
    ['opencode', { 'CLAUDE.md': 'Mine' }, 'CLAUDE.md'],
    ['pi', { 'CLAUDE.md': 'Mine' }, 'CLAUDE.md'],
    ['pi', { 'AGENTS.md': 'Mine', 'AGENTS.override.md': 'Mine' }, 'AGENTS.override.md'],
    ['claude', { 'docs/style.md': 'Mine', 'CLAUDE.md': '@docs/style.md\n' }, 'CLAUDE.md'],
  ])('of %s go, with %j, into %s', (agent, files, path) => {
    const workspace = folder(files)
    connect(workspace, agent)
    expect(withLines(workspace)).toEqual([path])
  })

  test.each([
    ['a link', (workspace) => symlinkSync('AGENTS.md', workspace.path('CLAUDE.md'))],
    ['an import', (workspace) => workspace.write({ 'CLAUDE.md': '@AGENTS.md\n' })],
  ])('stand once in a file that is shared by %s, until the last agent goes', (_, share) => {
    const workspace = folder({ 'AGENTS.md': 'Mine\n' })
    share(workspace)
    const before = contentOf(workspace)
    for (const agent of ['claude', 'codex']) connect(workspace, agent)
    expect(JSON.stringify(contentOf(workspace)).match(/ctx:begin/g)).toHaveLength(1)
    connect(workspace, 'codex', '--remove')
    expect(withLines(workspace)).toEqual(['AGENTS.md'])
    connect(workspace, 'claude', '--remove')
    expect(contentOf(workspace)).toEqual(before)
  })

  test('are not written under a name that is not UTF-8', () => {
    const workspace = folder({ '.gemini/settings.json': Buffer.from('{"context":{"fileName":"RÈGLES.md"}}', 'latin1') })
    expect(connect(workspace, 'gemini').json.changes[1].reason).toContain('not UTF-8')
    expect(withLines(workspace)).toEqual([])
  })

  test.each([
    ['claude', 'CLAUDE.local.md', {}],
    ['claude', '.claude/CLAUDE.md', { 'CLAUDE.md': 'Mine' }],
    ['claude', '.claude/rules/tools/ctx.md', {}],
    ['claude', 'docs/b.md', { 'CLAUDE.md': '@docs/a.md', 'docs/a.md': '@b.md @../CLAUDE.md' }],
    ['cursor', '.cursor/rules/tools.mdc', {}],
    ['vscode', '.github/instructions/tools.instructions.md', {}],
    ['gemini', 'B.md', { 'A.md': 'Mine', '.gemini/settings.json': '{"context": {"fileName": ["A.md", "B.md"]}}' }],
  ])('of %s are found after a move to %s', (agent, path, files) => {
    const workspace = folder({ ...files, [path]: `${INSTRUCTIONS}\n` })
    expect(actionsOf(connect(workspace, agent))).toContain(`keep ${path}`)
    expect(withLines(workspace)).toEqual([path])
    expect(findingOf(workspace, agent)).toMatchObject({ severity: 'pass', data: { instructions: path } })
    expect(actionsOf(connect(workspace, agent, '--remove'))).toContain(`remove ${path}`)
    expect(withLines(workspace)).toEqual([])
  })

  test.each(['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md'])('leave AGENTS.md when %s above hides it', (path) => {
    const parent = folder({ 'team/app/AGENTS.md': 'Mine\n' })
    const project = { root: parent.path('team/app') }
    connect(project, 'claude')
    expect(findingOf(project, 'claude').severity).toBe('pass')
    parent.write({ [path]: 'Theirs' })
    expect(findingOf(project, 'claude')).toMatchObject({
      severity: 'warn',
      detail: expect.stringMatching(/AGENTS.md are not read/),
    })
    const isUsersOwn = path === '.claude/CLAUDE.md'
    expect(findingOf(project, 'claude', { HOME: parent.root }).severity).toBe(isUsersOwn ? 'pass' : 'warn')
    expect(connect(project, 'claude').json.steps.join()).toContain('@AGENTS.md')
    expect(findingOf(project, 'claude')).toMatchObject({ severity: 'pass', data: { instructions: 'CLAUDE.md' } })
    connect(project, 'claude', '--remove')
    expect(readdirSync(project.root)).toEqual(['AGENTS.md'])
    expect(withLines(parent)).toEqual([])
  })

  test('are brought up to date in place, and what the user wrote after them stays', () => {
    const workspace = folder({ 'GEMINI.md': 'A\n\n<!-- ctx:begin -->\nOld\n<!-- ctx:end -->\n\nB\n' })
    expect(actionsOf(connect(workspace, 'gemini'))).toContain('update GEMINI.md')
    expect(contentOf(workspace)['GEMINI.md']).toMatch(/^A\n\n<!-- ctx:begin.*\nAsk (?:.*\n){5}\nB\n$/)
    connect(workspace, 'gemini', '--remove')
    expect(contentOf(workspace)).toEqual({ 'GEMINI.md': 'A\n\nB\n' })
  })

  test('come with a step where Codex would cut them off', () => {
    expect(connect(folder({ 'AGENTS.md': 'rule\n'.repeat(7000) }), 'codex').json.steps.join()).toContain('Move')
  })
})

test('nothing is written out of the project, into .git, over a hard link or in the home folder', () => {
  const [workspace, outside] = [folder({ '.git/config': '', 'twin.md': 'Mine' }), folder({ 'rules.md': 'Mine' })]
  symlinkSync(outside.path('rules.md'), workspace.path('CLAUDE.md'))
  symlinkSync(outside.root, workspace.path('.claude'))
  symlinkSync('.git/config', workspace.path('.mcp.json'))
  linkSync(workspace.path('twin.md'), workspace.path('AGENTS.md'))
  const before = contentOf(workspace)
  expect(connect(workspace, 'claude', '--hook').json.changes.map(({ reason }) => reason)).toEqual(
    Array(3).fill(expect.stringContaining('leads out of the project')),
  )
  expect(contentOf(workspace)).toEqual(before)
  expect(connect(workspace, 'codex').json.changes[1].reason).toContain('hard link')
  expect(ctx(outside, ['connect', 'claude', '--apply'], { env: { HOME: outside.root } }).stderr).toContain('home')
  expect(contentOf(outside)).toEqual({ 'rules.md': 'Mine' })
})

test('a server or hook that the user set up in another way is neither doubled nor removed', () => {
  const own = {
    mcpServers: { context: { command: '/opt/bin/ctx', args: ['mcp', '--tools', 'all'] } },
    hooks: { BeforeAgent: [{ hooks: [{ type: 'command', command: 'ctx hook --root app' }] }] },
  }
  const workspace = folder({ '.gemini/settings.json': JSON.stringify(own) })
  connect(workspace, 'gemini', '--hook')
  expect(connect(workspace, 'gemini', '--remove').json.changes[0].reason).toContain('by hand')
  expect(contentOf(workspace)['.gemini/settings.json']).toBe(JSON.stringify(own))
})

test.each([
  ['no timeout', { hooks: [{ type: 'command', command: 'ctx hook' }] }],
  ['another timeout', { hooks: [{ type: 'command', command: 'ctx hook', timeout: 5 }] }],
  ['one more key', { hooks: [{ type: 'command', command: 'ctx hook', timeout: 15, statusMessage: 'Reading' }] }],
  ['a matcher', { matcher: '', hooks: [{ type: 'command', command: 'ctx hook', timeout: 15 }] }],
])('a hook that was written by hand, with %s, is left and said to be unguarded', (_, entry) => {
  const own = JSON.stringify({ hooks: { UserPromptSubmit: [entry] } })
  const workspace = folder({ '.codex/hooks.json': own })
  expect(connect(workspace, 'codex', '--hook').json.changes[2]).toMatchObject({
    action: 'update',
    reason: expect.stringMatching(/by hand.*unguarded/),
  })
  expect(JSON.parse(contentOf(workspace)['.codex/hooks.json']).hooks).toMatchObject({
    UserPromptSubmit: [entry],
    Stop: [{}],
  })
  expect(findingOf(workspace, 'codex').remediation).toContain('--print-config')
  connect(workspace, 'codex', '--remove')
  expect(contentOf(workspace)).toEqual({ '.codex': null, '.codex/hooks.json': own })
})

describe('a hook that was moved', () => {
  const [shared, local] = ['.claude/settings.json', '.claude/settings.local.json']
  const printed = () => ctx(folder(), ['hook', '--print-config', 'claude']).stdout

  test('to the local settings is found there, and not added again', () => {
    const workspace = folder({ [local]: printed() })
    expect(actionsOf(connect(workspace, 'claude', '--hook')).slice(2)).toEqual([`update ${local}`])
    expect(contentOf(workspace)[shared]).toBeUndefined()
    expect(findingOf(workspace, 'claude')).toMatchObject({ severity: 'pass', data: { hook: local } })
    expect(actionsOf(connect(workspace, 'claude', '--remove'))).toContain(`remove ${local}`)
    expect(contentOf(workspace)).toEqual({})
  })

  test('in part is found in both files', () => {
    const { UserPromptSubmit, PreToolUse } = JSON.parse(printed()).hooks
    const workspace = folder({
      [shared]: JSON.stringify({ hooks: { PreToolUse } }),
      [local]: JSON.stringify({ hooks: { UserPromptSubmit } }),
    })
    expect(actionsOf(connect(workspace, 'claude', '--hook')).slice(2)).toEqual([`update ${shared}`, `update ${local}`])
  })

  test("into Codex's config.toml is found, and left", () => {
    const own = '[[hooks.UserPromptSubmit]]\nhooks = [{ type = "command", command = "ctx hook", timeout = 15 }]\n'
    const workspace = folder({ '.codex/config.toml': own })
    expect(actionsOf(connect(workspace, 'codex', '--hook')).slice(2)).toEqual([
      'add .codex/hooks.json',
      'keep .codex/config.toml',
    ])
    expect(Object.keys(JSON.parse(contentOf(workspace)['.codex/hooks.json']).hooks)).toEqual(['Stop', 'SubagentStop'])
    connect(workspace, 'codex', '--remove')
    expect(contentOf(workspace)).toEqual({ '.codex': null, '.codex/config.toml': own })
  })
})

describe("Codex's env_vars", () => {
  const path = '.codex/config.toml'
  const old = '[mcp_servers.ctx]\ncommand = "ctx"\nargs = ["mcp"]\n'
  const env = { BEADS_DIR: 'tracker' }

  test('names each variable that the source reads, but for those of the terminal and the search path', () => {
    const source = readdirSync(`${PROJECT}src`, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => readFileSync(`${PROJECT}src/${file}`, 'utf8'))
    const lines = source
      .flatMap((text) => text.match(/.*(?:process\.env|\benv\.GIT_).*/g) ?? [])
      .filter((line) => !/^\s*process\.env\.\w+ = '\w+'$/.test(line))
    const read = new Set(lines.join('\n').match(/(?<=env\.|')[A-Z][A-Z_]+\b|\b[A-Z][A-Z_]+(?=.* } = process\.env)/g))
    expect(read).toContain('BEADS_DIR')
    expect(
      [...read].filter(
        (name) =>
          !/^(?:PATH|PATHEXT|SHELL|TERM|NO_COLOR|GIT_CONFIG_COUNT)$/.test(name) && !SERVER_VARIABLES.includes(name),
      ),
    ).toEqual([])
  })

  test.each([
    old,
    old.replaceAll('\n', '\r\n'),
    old.replaceAll('\n', ' # note\n'),
    `${old}\n[mcp_servers.ctx.tools.map]\napproval_mode = "approve"\n`,
  ])('is added to the entry of version 0.2.0: %j', (text) => {
    const workspace = folder({ [path]: text })
    expect(findingOf(workspace, 'codex', env)).toMatchObject({
      severity: 'warn',
      remediation: 'Run "ctx connect codex --apply".',
    })
    expect(actionsOf(connect(workspace, 'codex'))).toContain(`update ${path}`)
    const upgraded = contentOf(workspace)[path]
    expect(parseToml(upgraded).mcp_servers).toMatchObject({ ctx: { env_vars: SERVER_VARIABLES } })
    expect(upgraded.replace(/env_vars.*\r?\n/, '')).toBe(text)
    expect(findingOf(workspace, 'codex', env).severity).toBe('pass')
  })

  test('need not be there for the entry to be removed, and stays as the user wrote it', () => {
    expect(actionsOf(connect(folder({ [path]: old }), 'codex', '--remove'))).toEqual([`remove ${path}`])
    const own = `${old}env_vars = ["MINE"]\n`
    const workspace = folder({ [path]: own })
    expect(ctxJson(workspace, 'connect', ['codex', '--apply'], { env }).json.changes[0].reason).toContain(
      'Add BEADS_DIR',
    )
    connect(workspace, 'codex', '--remove')
    expect(contentOf(workspace)[path]).toBe(own)
  })
})

test('what an agent added beside the entries survives their removal', () => {
  const workspace = folder()
  connect(workspace, 'codex', '--hook')
  const files = contentOf(workspace)
  const hooks = JSON.parse(files['.codex/hooks.json'])
  hooks.hooks.UserPromptSubmit[0].hooks.push({ command: 'lint' })
  workspace.write({
    '.codex/hooks.json': JSON.stringify(hooks),
    '.codex/config.toml': `${files['.codex/config.toml']}\n[tui]\ntheme = "x"\n`,
  })
  connect(workspace, 'codex', '--remove')
  expect(contentOf(workspace)).toEqual({
    '.codex': null,
    '.codex/hooks.json': '{"hooks":{"UserPromptSubmit":[{"hooks":[{"command":"lint"}]}],"Stop":[],"SubagentStop":[]}}',
    '.codex/config.toml': '[tui]\ntheme = "x"\n',
  })
})

test('doctor says what is connected', () => {
  const workspace = folder()
  const installed = { PATH: [folder({ ctx: '' }).root, process.env.PATH].join(delimiter) }
  const said = (env = installed) =>
    ctxJson(workspace, 'doctor', ['--only', 'config'], { env })
      .json.findings.filter(({ id }) => id.startsWith('agent'))
      .map(({ severity, title, data = {} }) => [severity, title, ...Object.keys(data)])
  expect(said()).toEqual([['info', 'No agent is connected in this project']])
  connect(workspace, 'claude', '--hook')
  workspace.write({
    '.codex/config.toml': '[mcp_servers.ctx',
    '.gemini/settings.json': JSON.stringify({ mcpServers: { ctx: SERVER } }),
  })
  expect(said()).toEqual([
    ['pass', 'Claude Code is connected', 'server', 'instructions', 'hook'],
    ['warn', 'A file of Codex is broken'],
    ['info', 'Gemini CLI is connected without the instructions', 'server'],
  ])
  expect(said({ PATH: workspace.root })).toContainEqual(['warn', 'ctx is not on the PATH'])
})
