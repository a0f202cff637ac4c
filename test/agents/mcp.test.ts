import { rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Client as CurrentClient } from '@modelcontextprotocol/client'
import { StdioClientTransport as CurrentTransport } from '@modelcontextprotocol/client/stdio'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { describe, expect, it, onTestFinished } from 'vitest'
import { cleanEnvironment, ctx, EXECUTABLE, expectValid, NOW, preview, selectedPaths } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { LESSONS, lesson, TWO_DOMAINS, textsOf } from '../support/lessons.js'
import { SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

/** The official client of the revisions that open with `initialize`, connected to the real server. */
async function connect({ root }, flags = ['--tools', 'all']) {
  const client = new Client({ name: 'test', version: '1' })
  const args = [EXECUTABLE, 'mcp', '--now', NOW, ...flags]
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: root, env: cleanEnvironment() }),
  )
  onTestFinished(() => client.close())
  const call = async (name: string, input: object = {}) => {
    const { content, structuredContent, isError = false } = await client.callTool({ name, arguments: { ...input } })
    return { text: content[0].text, json: structuredContent, isError }
  }
  return { client, call }
}

describe('ctx mcp', () => {
  it('lists three tools in at most 3,500 bytes, and has context loaded without a search', async () => {
    const { client, call } = await connect(shop(), [])
    const listing = await client.listTools()
    expect(listing.tools.map(({ name }) => name)).toEqual(['context', 'symbol', 'map'])
    expect(Buffer.byteLength(JSON.stringify(listing))).toBeLessThanOrEqual(3500)
    expect(listing.tools[0]._meta).toEqual({ 'anthropic/alwaysLoad': true })
    expect((await call('symbol', { name: ['vat', 'send_newsletter'] })).text).toMatch(/def vat.*def send_newsletter/s)
    for (const grep of ['send_news', ['zebra', 'send_n.ws']])
      expect((await call('context', { grep })).text).toContain('def send_newsletter')
  })

  it('answers for a folder or another worktree that root names, and for nothing else', async () => {
    const [workspace, elsewhere] = [shop({ 'transcripts/a.txt': 'vat', '.kube/config': 'vat' }), folder()]
    workspace.git('worktree', 'add', '-q', elsewhere.path('tree'))
    workspace.git('worktree', 'add', '-q', '.claude/worktrees/inner')
    elsewhere.write({ 'tree/refund.py': 'def refund(): pass\n' })
    symlinkSync(elsewhere.root, workspace.path('link'))
    const { client, call } = await connect(workspace)
    for (const { name, inputSchema } of (await client.listTools()).tools)
      expect(inputSchema.properties, name).toHaveProperty('root')
    expect((await call('symbol', { name: 'refund', root: elsewhere.path('tree') })).text).toContain('refund.py:1')
    expect((await call('symbol', { name: 'refund' })).text).not.toContain('refund.py')
    expect((await call('context', { query: 'vat', root: 'shop' })).text).toMatch(/^tax\.py:/m)
    expect((await call('context', { query: 'vat', root: '.claude/worktrees/inner' })).text).toMatch(/^shop\/tax\.py:/m)
    for (const root of [
      '..',
      'link',
      shop().root,
      elsewhere.root,
      'gone',
      'shop/tax.py',
      '.git',
      '.kube',
      'transcripts',
    ])
      expect(await call('map', { root }), root).toMatchObject({
        isError: true,
        text: expect.stringMatching(/^bad_root/),
      })
  })

  it('takes null, "" and [] for an absent argument, and one string for a list, in every tool', async () => {
    const { client, call } = await connect(shop(TWO_DOMAINS))
    for (const { name, inputSchema } of (await client.listTools()).tools) {
      const input = name.startsWith('context') ? { query: 'vat' } : name === 'symbol' ? { name: 'vat' } : {}
      const expected = { ...(await call(name, input)), isError: false }
      for (const blank of [null, '', [], ['', null]]) {
        const blanks = Object.fromEntries(Object.keys(inputSchema.properties).map((key) => [key, blank]))
        expect(await call(name, { ...blanks, ...input }), name).toEqual(expected)
      }
    }
    for (const key of ['within', 'skip', 'changed_paths'])
      expect(await call('context', { query: 'vat', [key]: 'shop/tax.py' }), key).toEqual({
        ...(await call('context', { query: 'vat', [key]: ['shop/tax.py'] })),
        isError: false,
      })
  })

  it.each([
    ['inside the workspace', () => '.claude/worktrees/next'],
    ['elsewhere', () => folder().path('next')],
  ])('answers a path in a worktree %s from that worktree', async (_, place) => {
    const [workspace, root] = [shop({ '.gitignore': '.claude/\n' }), place()]
    workspace.git('worktree', 'add', '-q', root)
    const files = {
      'shop/refund.py': 'def refund():\n    pass\n',
      'task.md': 'refund',
      'run.log': 'shop/refund.py:2: Error',
    }
    for (const [path, text] of Object.entries(files)) writeFileSync(resolve(workspace.root, root, path), text)
    const { call } = await connect(workspace)
    const callsUnder = (top: string): Array<[string, object]> => [
      ['context', { changed_paths: [`${top}shop/refund.py`, 'shop/tax.py'] }],
      ['context', { query: 'refund', within: [`${top}shop/*.py`] }],
      ['context', { query: 'refund vat', skip: [`${top}shop/tax.py:1-2`] }],
      ['context', { query: 'refund', why: `${top}shop/refund.py` }],
      ['context', { query_file: `${top}task.md` }],
      ['context', { failure_output: `${top}run.log` }],
      ['symbol', { name: `${top}shop/refund.py:1` }],
      ['map', { path: `${top}shop` }],
    ]
    for (const [at, [name, input]] of callsUnder(`${root}/`).entries()) {
      const { text } = await call(name, input)
      expect(text).toContain('refund.py')
      expect(text).toBe((await call(name, { ...callsUnder('')[at][1], root })).text)
    }
    const mixed = [`${root}/shop/tax.py`, workspace.path('shop/tax.py')]
    expect((await call('context', { changed_paths: mixed })).text).toContain('different worktrees')
  })

  it('reads nothing that git ignores, but for a log that is ignored by its name', async () => {
    const notes = 'vat: the plan for the merger'
    const workspace = shop({ '.gitignore': 'scratch/\ncache/*\n*.log\n*.local.md\n' })
    const paths = [
      'scratch/a/plan.md',
      'scratch/run.log',
      'scratch/clone/plan.md',
      'cache/plan.md',
      'env/plan.md',
      'my.local.md',
    ]
    workspace.write({
      ...Object.fromEntries(paths.map((path) => [path, notes])),
      'env/.gitignore': '*',
      'run.log': 'shop/tax.py:2: Error',
    })
    workspace.git('init', '-q', 'scratch/clone')
    symlinkSync('scratch/a/plan.md', workspace.path('link.md'))
    const { call } = await connect(workspace)
    for (const input of [
      ...['scratch', 'scratch/a', 'scratch/clone', 'cache', 'env'].map((root) => ({ query: 'vat', root })),
      ...[...paths, 'link.md'].flatMap((path) => [{ query_file: path }, { failure_output: path }]),
    ])
      expect(await call('context', input), JSON.stringify(input)).toMatchObject({
        isError: true,
        text: expect.stringMatching(/git ignores|ignored by git/),
      })
    const [path] = paths
    for (const [name, input] of [
      ['context', { changed_paths: [path] }],
      ['context', { query: 'vat', within: ['scratch'], why: path }],
      ['symbol', { name: `${path}:1` }],
      ['map', { path }],
    ] as const)
      expect((await call(name, input)).text).not.toContain('merger')
    expect((await call('context', { failure_output: 'run.log' })).text).toContain('def vat')
    const inside = await connect(workspace, ['--root', 'scratch'])
    expect((await inside.call('context', { query_file: 'a/plan.md' })).isError).toBe(false)
  })

  it('with --tools all lists six read-only tools, and answers each as its command does', async () => {
    const workspace = shop(TWO_DOMAINS)
    const { client, call } = await connect(workspace)
    const { tools } = await client.listTools()
    expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
      ['context', true],
      ['symbol', true],
      ['map', true],
      ['context_preview', true],
      ['doctor', true],
      ['rules', true],
    ])
    const [bundle, doctor, rules, prompt] = await Promise.all([
      call('context_preview', { query: 'vat', changed_paths: ['shop/cart.py'], max_items: 5, scope: 'code' }),
      call('doctor', { only: 'swarm,config' }),
      call('rules', { scope: 'sales' }),
      call('context_preview', { failing_command: 'pytest tests/test_tax.py', format: 'prompt', max_bytes: 900 }),
    ])
    expect(bundle.json).toEqual(
      preview(workspace, '--changed-path', 'shop/cart.py', '--max-items', '5', '--scope', 'code', 'vat'),
    )
    expect(JSON.parse(bundle.text)).toEqual(bundle.json)
    expectValid('doctor', doctor.json)
    expect(new Set(doctor.json.findings.map(({ category }) => category))).toEqual(new Set(['swarm', 'config']))
    expectValid('rules-list', rules.json)
    expect(textsOf(rules.json.rules)).toEqual(['Greet by first name'])
    expect(prompt).toEqual({
      text: expect.stringMatching(/^# Context from ctx.*test_tax.py/s),
      json: undefined,
      isError: false,
    })
  })

  it('answers context, symbol and map in Markdown alone, with numbered lines and within their size', async () => {
    const long = `def refund():\n${'    amount = round_the_refund(1)\n'.repeat(2000)}`
    const { client, call } = await connect(shop({ 'shop/refund.py': long }))
    expect(client.getInstructions()).toMatch(/context:.*symbol:.*map:/s)
    const answers = await Promise.all([
      call('context', { query: 'refund', why: 'shop/tax.py' }),
      call('symbol', { name: 'refund' }),
      call('map', { path: 'shop' }),
    ])
    for (const { text, json, isError } of answers) {
      expect([text.split('\n')[0], json, isError]).toEqual(['# Context from ctx', undefined, false])
      expect(text.length).toBeLessThanOrEqual(12_000)
    }
    expect(answers[0].text).toMatch(/^1\tdef refund.*## Why/ms)
    expect(answers[1].text).toMatch(/^ +1 {2}def refund/m)
    expect((await call('symbol', { name: 'refund', max_bytes: 40_000 })).text.length).toBeGreaterThan(12_000)
    expect(await call('context', { changed_since: 'nowhere' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('bad_revision'),
    })
  })

  it('gives a clear tool error for bad arguments, and goes on', async () => {
    const [{ text: token, secret }] = fakeSecrets()
    const { call } = await connect(shop({ '.env': 'PLAIN=value', 'task.md': 'vat' }))
    const outside = folder({ 'task.md': 'vat' }).path('task.md')
    for (const [name, input, cause] of [
      ['context_preview', {}, /no_signal: .*changed_paths.*failing_command/],
      ['context_preview', { query: 'vat', max_items: 0 }, /max_items/],
      ['context_preview', { query: 'vat', changed_paths: 7 }, /changed_paths/],
      ['context_preview', { qeury: 'vat' }, /qeury/],
      ['context_preview', { query: 'vat', now: token }, /not a time/],
      ['context_preview', { query_file: outside }, /not in the workspace/],
      ['context_preview', { query_file: '.env' }, /private/],
      ['context_preview', { query: 'vat', failure_output: 'x'.repeat(17 << 20) }, /16 MiB/],
      ['context_preview', { query: 'zebra', strict: true }, /context_bundle_empty/],
      ['doctor', { only: ['nothing'] }, /nothing/],
      ['symbol', { name: '' }, /Give a name/],
    ] as const) {
      const { text, isError } = await call(name, input)
      expect([isError, text]).toEqual([true, expect.stringMatching(cause)])
      expect(text).not.toContain(secret)
    }
    expect(selectedPaths((await call('context_preview', { query_file: 'task.md' })).json)).toContain('shop/tax.py')
  })

  it('sees files, lessons and settings that change between two calls', async () => {
    const workspace = shop()
    const { call } = await connect(workspace)
    const ask = async () =>
      (await call('context_preview', { query: 'send_newsletter send_postcardxx', excerpts: true })).json
    // Only a file that has lain still for two seconds is kept in memory.
    await sleep(2100)
    expect((await ask()).bundle.selected_items[0].excerpt).toContain('send_newsletter')

    const sameSize = String(SHOP['shop/mailer.py']).replace('send_newsletter', 'send_postcardxx')
    workspace.write({ 'shop/mailer.py': sameSize, [LESSONS]: lesson('Send once') })
    const { bundle } = await ask()
    expect([bundle.selected_items[0].excerpt, textsOf(bundle.rules)]).toEqual([
      expect.stringContaining('send_postcardxx'),
      ['Send once'],
    ])

    rmSync(workspace.path('shop/mailer.py'))
    workspace.write({ 'shop/post.py': sameSize })
    const paths = selectedPaths(await ask())
    expect([paths[0], paths.includes('shop/mailer.py')]).toEqual(['shop/post.py', false])

    workspace.write({ '.ctx/config.json': '{"maxItem": 1}' })
    expect(await call('rules')).toMatchObject({ isError: true, text: expect.stringContaining('maxItem') })
  })

  it('serves a client that opens with server/discover', async () => {
    const client = new CurrentClient(
      { name: 'test', version: '1' },
      { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    )
    const server = { command: process.execPath, args: [EXECUTABLE, 'mcp'], cwd: shop().root, env: cleanEnvironment() }
    await client.connect(new CurrentTransport(server))
    onTestFinished(() => client.close())
    expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28')
    expect(client.getInstructions()).toContain('symbol:')
    const { tools } = await client.listTools()
    expect(tools.find(({ name }) => name === 'symbol').inputSchema).toMatchObject({
      type: 'object',
      required: ['name'],
      additionalProperties: false,
    })
    const { content } = await client.callTool({ name: 'context', arguments: { query: 'vat' } })
    expect(content[0].text).toContain('shop/tax.py')
  })

  it("ignores Gemini's wait_for_previous in every tool, and lists it in none", async () => {
    const { client, call } = await connect(shop())
    const { tools } = await client.listTools()
    expect(JSON.stringify(tools)).not.toContain('wait_for_previous')
    for (const { name } of tools) {
      const input = name.startsWith('context') ? { query: 'vat' } : name === 'symbol' ? { name: 'vat' } : {}
      expect(await call(name, { ...input, wait_for_previous: true })).toEqual({
        ...(await call(name, input)),
        isError: false,
      })
    }
  })

  it('reads a log of the workspace, and asks for the text where a path leads to none', async () => {
    const log = '  File "shop/tax.py", line 2, in vat\nValueError: bad rate\n'
    const { call } = await connect(shop({ 'run.out': log, 'empty.log': '', '.env': 'PLAIN=value' }))
    const outside = folder({ 'my run.log': log }).path('my run.log')
    const paths = [
      'missing.log',
      'empty.log',
      '.env',
      '"out/junit.xml"\n',
      '~/run',
      '$TMPDIR/run',
      'C:\\logs\\run 1.txt',
    ]
    for (const path of [outside, ...paths])
      expect(await call('context', { failure_output: path }), path).toMatchObject({
        isError: true,
        text: expect.stringContaining('Pass the text of the log'),
      })
    for (const text of ['run.out', log, 'shop/tax.py:2', 'tests/test_tax.py::test_vat', 'vat is wrong in tax.py'])
      expect((await call('context', { failure_output: text })).text, text).toMatch(/^# Context from ctx.*tax\.py/s)
  })

  it('names a folder that has no files in every answer, as the command line does', async () => {
    const empty = folder()
    const said = `the folder "${basename(empty.root)}", and it has no files`
    const { call } = await connect(empty)
    for (const [name, input] of [
      ['context', { query: 'vat' }],
      ['context', { changed_since: 'main' }],
      ['symbol', { name: 'vat' }],
      ['symbol', { name: 'shop/tax.py:2' }],
      ['map', {}],
      ['map', { path: 'shop' }],
      ['doctor', { format: 'text' }],
    ] as const)
      expect((await call(name, input)).text.replace(/\s+/g, ' '), name).toContain(said)
    for (const args of [['context-preview', 'vat'], ['symbol', 'vat'], ['map'], ['graph']])
      expect(ctx(empty, args).stdout.replace(/\s+/g, ' '), args[0]).toContain(said)
    empty.write({ 'tax.py': 'def vat(): pass\n' })
    expect((await call('symbol', { name: 'vat' })).text).not.toContain('no files')
  })

  it('answers a call that was piped in, although stdin has ended', () => {
    const params = { name: 'context', arguments: { query: 'vat' } }
    const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`
    expect(JSON.parse(ctx(shop(), ['mcp'], { input }).stdout).result.content[0].text).toContain('shop/tax.py')
  })

  it('passes over a line that is no message, and ends when stdin does', () => {
    const input = 'garbage\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n'
    const { status, stdout } = ctx(folder(), ['mcp'], { input })
    expect([status, JSON.parse(stdout)]).toEqual([0, { jsonrpc: '2.0', id: 1, result: {} }])
  })
})
