import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text as readAll } from 'node:stream/consumers'
import { describe, expect, it } from 'vitest'
import { HOOK_COMMAND } from '../../src/connect/agents.js'
import { cleanEnvironment, ctx, EXECUTABLE } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { expectHookWorksIn } from '../support/hook-shell.js'
import { LESSONS, lesson, OBSERVATIONS, observations, TWO_DOMAINS } from '../support/lessons.js'
import { beadsFile, shop } from '../support/shop.js'
import { folder, repository } from '../support/workspace.js'

const TASK = 'Fix the vat rate in shop/tax.py'
const NO_MATCH = 'zebra quokka'

const eventOf = (cwd: string, hook_event_name: string, fields: object) =>
  JSON.stringify({ session_id: 'now', transcript_path: '/absent/transcript.jsonl', cwd, hook_event_name, ...fields })

/** Sends an event from another folder than the workspace, and gives the reply's one field. */
function send({ root }, name: string, fields: object, env = {}) {
  const { status, stdout, stderr } = ctx(folder(), ['hook'], { input: eventOf(root, name, fields), env })
  expect(status, stderr).toBe(0)
  expect(stdout.length).toBeLessThan(9000)
  if (stdout === '') return undefined
  const { hookSpecificOutput, ...others } = JSON.parse(stdout)
  const { hookEventName, ...reply } = hookSpecificOutput
  expect([hookEventName, others, Object.keys(reply)]).toEqual([
    name,
    {},
    [name === 'PreToolUse' ? 'updatedInput' : 'additionalContext'],
  ])
  return reply.updatedInput ?? reply.additionalContext
}

const launch = (workspace, input: object, env = {}, tool_name = 'Agent') =>
  send(workspace, 'PreToolUse', { tool_name, tool_use_id: 'use_1', tool_input: input }, env)

const RECURRING = { [OBSERVATIONS]: observations(['a', '[ran-tests]'], ['b', '[ran-tests]'], ['now', '[ran-tests]']) }

describe('a prompt', () => {
  it.each([
    ['Claude Code', 'UserPromptSubmit', { permission_mode: 'default' }],
    ['Codex', 'UserPromptSubmit', { turn_id: 't1', model: 'any', transcript_path: null }],
    ['Gemini CLI', 'BeforeAgent', { timestamp: '2026-03-01T12:00:00Z' }],
  ])("of %s gets the bundle of the event's repository", (_, name, fields) => {
    const context = send({ root: shop({ ...TWO_DOMAINS, ...RECURRING }).path('docs') }, name, {
      prompt: TASK,
      ...fields,
    })
    expect(context).toMatch(/^# Context from ctx\n.*Round money last.*appeared in 2 prior sessions.*shop\/tax.py:/s)
  })

  it('gives Gemini no command that its escaping would break', () => {
    const workspace = shop({ '.ctx/config.json': JSON.stringify({ commandWrappers: { pytest: 'env </dev/null' } }) })
    expect(send(workspace, 'UserPromptSubmit', { prompt: TASK })).toContain('</dev/null')
    const context = send(workspace, 'BeforeAgent', { prompt: TASK })
    expect(context).toContain('shop/tax.py')
    expect(context).not.toContain('/dev/null')
  })

  it.each([NO_MATCH, ' '])('gets nothing when it is %j', (prompt) => {
    expect(send(shop(TWO_DOMAINS), 'UserPromptSubmit', { prompt })).toBeUndefined()
  })

  it('gets the code that it names or describes, and nothing where its words only occur', () => {
    const workspace = shop({
      'shop/router.py': 'def match_route(table, path):\n    return table[path.rstrip("/")]\n',
      'shop/serve.py': 'from shop.router import match_route\n\ndef serve():\n    return match_route({}, "/")\n',
      'shop/mailer.py': 'def send():\n    # Keep the old output format, whatever the weather.\n    return 1\n',
      'docs/team.md': '# Lunch\n\nThe team lunch is on Friday at noon.\n',
    }).write({ 'shop/cart.py': '# Changes to review.\n' })
    const ask = (prompt: string) => send(workspace, 'UserPromptSubmit', { prompt })
    expect(ask('how does the router match a path')).toMatch(/^1\tdef match_route/m)
    expect(ask('ok, rename match_route to find_route')).toMatch(/def match_route.*shop\/serve\.py/s)
    for (const prompt of [
      'nice weather today',
      'keep the old output format',
      'team lunch on Friday',
      'review my changes',
    ])
      expect(ask(prompt), prompt).toBeUndefined()
  })

  describe('in a garden', () => {
    const garden = () =>
      shop({
        'garden/irrigation.py':
          'def rotate_zones(zones):\n    """The irrigation rotation: each zone takes its turn."""\n    return zones[1:] + zones[:1]\n',
        '.beads/issues.jsonl': beadsFile(
          { id: 'bd-7k2', title: 'The irrigation skips the last zone' },
          { id: 'bd-old', title: 'Round the vat', status: 'closed' },
        ),
      })
    const opened = '<ide_opened_file>The user opened the file /p/garden/irrigation.py in the IDE.</ide_opened_file>'
    const question = 'how does the irrigation rotation of the zones work'

    it("gets a bead's bundle for its id, and an open bead's before a closed one's", () => {
      const workspace = garden()
      for (const prompt of ['work on bd-7k2', 'Fix BD-7K2.', 'bd-7k2', 'bd-old is done, now bd-7k2', '做一下bd-7k2'])
        expect(send(workspace, 'UserPromptSubmit', { prompt }), prompt).toMatch(
          /skips the last zone.*def rotate_zones/s,
        )
      expect(launch(workspace, { prompt: 'Do bd-7k2.' }).prompt).toContain('def rotate_zones')
      for (const prompt of ['work on bd-9z9', '<task-notification>bd-7k2 is done</task-notification>'])
        expect(send(workspace, 'UserPromptSubmit', { prompt }), prompt).toBeUndefined()
    })

    it("gets the same answer with a closing request, or inside an editor's additions", () => {
      const workspace = garden()
      const answer = send(workspace, 'UserPromptSubmit', { prompt: question })
      expect(answer).toContain('def rotate_zones')
      for (const prompt of [
        `${question}, fix it`,
        `${question}? Can you look into it? Thanks!`,
        `${opened}\n${question}`,
        `${question}\n<system-reminder>Round the vat.</system-reminder>`,
        `# Context from my IDE setup:\n\n## Active file: shop/tax.py\n\n## My request for Codex:\n${question}`,
      ])
        expect(send(workspace, 'UserPromptSubmit', { prompt }), prompt).toBe(answer)
      expect(send(workspace, 'UserPromptSubmit', { prompt: `${opened} thanks, looks good` })).toBeUndefined()
    })

    it.each([
      "comment fonctionne la rotation d'irrigation des zones ?",
      'wie funktioniert die Rotation der zones bei der irrigation?',
      'irrigation 的 zone rotation 是怎么实现的？',
    ])('gets the same file for %j', (prompt) => {
      expect(send(garden(), 'UserPromptSubmit', { prompt })).toContain('def rotate_zones')
    })
  })

  it('tells Gemini what its escaping does to quoted code', () => {
    const workspace = shop({ 'shop/limit.py': 'def is_large(total):\n    return total > 100\n' })
    const prompt = 'is_large is off by one'
    expect(send(workspace, 'BeforeAgent', { prompt })).toMatch(/total > 100.*&gt; stand for/s)
    expect(send(workspace, 'UserPromptSubmit', { prompt })).not.toContain('&gt;')
  })

  it('gets no rule that its transcript holds, until that is compacted', () => {
    const [workspace, logs] = [shop({ ...TWO_DOMAINS, 'AGENTS.md': 'Be brief.\n' }), folder()]
    const ask = () => send(workspace, 'UserPromptSubmit', { prompt: TASK, transcript_path: logs.path('log.jsonl') })
    const given = `${JSON.stringify({ type: 'attachment', content: ask() })}\n`
    expect(given).toContain('Round money last')
    logs.write({ 'log.jsonl': given })
    expect(ask()).toContain('shop/tax.py')
    expect(ask()).not.toContain('Round money last')
    logs.write({ 'log.jsonl': `${given}{"type":"system","subtype":"compact_boundary"}\n` })
    expect(ask()).toContain('Round money last')
  })

  it('gets a reply within the limit, however long it and its bundle are', () => {
    const lessons = ['a', 'b', 'c', 'd', 'e'].map((name) => lesson(`${name} ${'say "no" '.repeat(175)}`))
    const context = send(shop({ [LESSONS]: lessons.join('') }), 'UserPromptSubmit', {
      prompt: `${TASK}\n${'vat '.repeat(100_000)}`,
    })
    expect(context).toContain('left out to fit')
    expect(context.length).toBeGreaterThan(6000)
  })
})

describe('a sub-agent', () => {
  it.each(['Agent', 'Task'])('that %s launches gets its rules and a bundle, with every other field kept', (tool) => {
    const input = {
      prompt: TASK,
      description: 'Fix',
      subagent_type: 'coder',
      scope_domain: 'code',
      extra: { list: [1, null] },
    }
    const workspace = shop(TWO_DOMAINS)
    const updated = launch(workspace, input, { CTX_SCOPE_DOMAIN: 'sales' }, tool)
    expect({ ...updated, prompt: TASK }).toEqual(input)
    expect(updated.prompt.startsWith(`${TASK}\n\n# Context from ctx\n`)).toBe(true)
    expect(updated.prompt).toMatch(/Round money last.*shop\/tax.py:/s)
    expect(updated.prompt).not.toContain('Greet')
    expect(launch(workspace, updated)).toBeUndefined()
  })

  it.each(['CTX_SCOPE_DOMAIN', 'GRADATA_SCOPE_DOMAIN'])(
    'inherits %s, and gets rules alone for a weak match',
    (name) => {
      const { prompt } = launch(shop(TWO_DOMAINS), { prompt: NO_MATCH, scope_domain: '' }, { [name]: 'sales' })
      expect(prompt).toContain('Greet by first name')
      expect(prompt).not.toMatch(/Round money|## Read/)
    },
  )

  it.each([
    ['claude', TASK, (prompt) => ({ PreToolUse: { tool_name: 'Agent', tool_input: { prompt } } })],
    ['codex', TASK, (prompt) => ({ UserPromptSubmit: { agent_id: 'a1', prompt } })],
    ['codex', 'carry on', (prompt) => ({ UserPromptSubmit: { agent_id: 'a1', prompt } })],
  ])('of %s gets each rule once with the printed settings, for %j', (agent, prompt, eventsOf) => {
    const workspace = shop(TWO_DOMAINS)
    const { hooks } = JSON.parse(ctx(workspace, ['hook', '--print-config', agent]).stdout)
    const replies = Object.entries({ ...eventsOf(prompt), SubagentStart: { agent_id: 'a1', agent_type: 'coder' } })
      .filter(([name]) => name in hooks)
      .map(([name, fields]) => send(workspace, name, fields))
    expect(JSON.stringify(replies).match(/Round money last/g)).toHaveLength(1)
  })

  it('gets no rules when none are in its scope', () => {
    expect(launch(shop(TWO_DOMAINS), { prompt: TASK, scope_domain: 'legal' }).prompt).not.toMatch(/Round money|Greet/)
  })

  it('keeps its whole prompt: the context gives way, and a launch that cannot be repeated is left alone', () => {
    const workspace = shop(TWO_DOMAINS)
    const long = `${TASK}\n${'vat\n'.repeat(1600)}`
    expect(launch(workspace, { prompt: long }).prompt.startsWith(`${long}\n\n# Context from ctx`)).toBe(true)
    expect(launch(workspace, { prompt: long.repeat(2) })).toBeUndefined()
    expect(launch(workspace, { prompt: `${TASK} with ${fakeSecrets()[0].text}` })).toBeUndefined()
  })

  it('gets the rules alone at SubagentStart', () => {
    const workspace = shop({ ...TWO_DOMAINS, ...RECURRING })
    const start = (domain: string) =>
      send(workspace, 'SubagentStart', { agent_id: 'a1', agent_type: 'Explore' }, { CTX_SCOPE_DOMAIN: domain })
    const context = start('code')
    expect(context).toContain('Round money last')
    expect(context).not.toMatch(/Greet|ran-tests|## Read/)
    expect(start('legal')).toBeUndefined()
  })
})

describe('other events', () => {
  it('SessionStart gets rules and patterns', () => {
    expect(send(shop({ ...TWO_DOMAINS, ...RECURRING }), 'SessionStart', { source: 'resume' })).toMatch(
      /Round money last.*in 2 prior sessions/s,
    )
  })

  it('another tool or event gets no reply', () => {
    const workspace = shop(TWO_DOMAINS)
    expect(launch(workspace, { url: 'https://example.com', prompt: TASK }, {}, 'WebFetch')).toBeUndefined()
    expect(send(workspace, 'PostToolUse', { tool_name: 'Agent', tool_input: { prompt: TASK } })).toBeUndefined()
  })
})

describe('exit 0 with no reply', () => {
  const good = (root: string) => eventOf(root, 'UserPromptSubmit', { prompt: TASK })

  it.each([
    ['garbage', [], () => Buffer.from([0, 255, 123, 10]), 'not valid JSON'],
    ['an empty stdin', [], () => '', 'is missing'],
    ['a list', [], () => '[]', 'not a JSON object'],
    ['an event over the limit', [], (root) => good(root) + ' '.repeat(17 << 20), '16 MiB'],
    ['a folder that is gone', [], (root) => good(`${root}/gone`), 'not a folder'],
    ['a bad flag', ['--format', 'json', '--bogus'], good, '--bogus'],
    ['a bad value', ['--print-config', 'other'], good, 'claude'],
    ['a bad time', ['--now', 'soon'], good, 'not a time'],
    ['broken settings', [], good, '.ctx/config.json'],
  ])('follows %s', (_, args, input, cause) => {
    const workspace = folder({ '.ctx/config.json': '{"maxItems": ' })
    const run = ctx(workspace, ['hook', ...args], { input: input(workspace.root) })
    expect(run).toEqual({ status: 0, stdout: '', stderr: expect.stringContaining(cause) })
  })

  it('or with one, when stdin is never closed', async () => {
    const { root } = shop()
    const run = async (input: string) => {
      const child = spawn(process.execPath, [EXECUTABLE, 'hook'], { env: cleanEnvironment() })
      child.stdin.write(input)
      const [stdout, [code]] = await Promise.all([readAll(child.stdout), once(child, 'exit')])
      return [code, stdout]
    }
    expect(await Promise.all([run(''), run(good(root))])).toEqual([
      [0, ''],
      [0, expect.stringContaining('shop/tax.py')],
    ])
  })
})

describe('--print-config', () => {
  it.each(['sh', 'bash'])('prints a command that does nothing in %s without ctx, and answers with it', (shell) => {
    expectHookWorksIn([shell, '-c'])
  })

  it.each([
    ['claude', 'UserPromptSubmit', 15],
    ['codex', 'UserPromptSubmit', 15],
    ['gemini', 'BeforeAgent', 15_000],
  ])('prints the settings for %s', (agent, event, timeout) => {
    const settings = JSON.parse(ctx(folder(), ['hook', '--print-config', agent]).stdout)
    expect(settings.hooks[event]).toEqual([{ hooks: [{ type: 'command', command: HOOK_COMMAND, timeout }] }])
  })
})

describe('an agent that is about to stop', () => {
  const FILES = { 'feed.py': 'def fill(barn):\n    pass\n', 'run.py': 'from feed import fill\n\nfill(1)\n' }
  const forgetful = () => repository(FILES).write({ 'feed.py': 'def fill(barn, kilos):\n    pass\n' })
  const stop = ({ root }, fields = {}, name = 'Stop') => {
    const { status, stdout, stderr } = ctx(folder(), ['hook'], {
      input: eventOf(root, name, { stop_hook_active: false, ...fields }),
    })
    expect([status, stderr]).toEqual([0, ''])
    return stdout && JSON.parse(stdout)
  }
  const transcriptOf = (text) => folder({ 't.jsonl': `${JSON.stringify({ text })}\n` }).path('t.jsonl')

  it.each(['Stop', 'SubagentStop', 'AfterAgent'])('is told of a loose end at %s', (name) => {
    expect(stop(forgetful(), {}, name)).toEqual({
      decision: 'block',
      reason: expect.stringContaining('does not pass kilos.\n  run.py:3'),
    })
  })

  it('is not held without one, twice in a turn, where it cannot edit, or outside git', () => {
    expect(stop(repository(FILES))).toBe('')
    expect(stop(forgetful(), { stop_hook_active: true })).toBe('')
    expect(stop(forgetful(), { agent_type: 'Explore' }, 'SubagentStop')).toBe('')
    expect(stop(folder(FILES))).toBe('')
  })

  it('is told only what its transcript lacks, however the lines have moved', () => {
    const workspace = forgetful()
    const transcript_path = transcriptOf(stop(workspace).reason)
    workspace.write({ 'run.py': `\n\n${FILES['run.py']}` })
    expect(stop(workspace, { transcript_path })).toBe('')
    expect(stop(workspace, { agent_transcript_path: transcript_path }, 'SubagentStop')).toBe('')
    const { reason } = stop(workspace.write({ 'vet.py': FILES['run.py'] }), { transcript_path })
    expect(reason).toContain('vet.py:3')
    expect(reason).not.toContain('run.py')
  })

  it.each(['text', 'prompt', 'json'])('is not told what its own review showed as %s', (format) => {
    const workspace = forgetful()
    const { stdout } = ctx(workspace, ['context-preview', '--changed-since', 'HEAD', '--format', format])
    expect(stop(workspace, { transcript_path: transcriptOf(stdout) })).toBe('')
  })

  it('is not held where its transcript cannot be read', () => {
    expect(stop(forgetful(), { transcript_path: folder().root })).toBe('')
  })

  it('gets no bundle when Gemini sends the reply back as a prompt', () => {
    const workspace = forgetful()
    expect(send(workspace, 'BeforeAgent', { prompt: 'Fix fill in feed.py' })).toContain('feed.py')
    expect(send(workspace, 'BeforeAgent', { prompt: `${stop(workspace).reason}\nFix fill in feed.py` })).toBeUndefined()
  })
})
