import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { cleanEnvironment, expectValid, PROJECT } from '../support/ctx.js'
import { TWO_DOMAINS } from '../support/lessons.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'
import { type Installation, installFromGit, installGlobally, installPacked } from './installed.js'

const { version } = JSON.parse(readFileSync(`${PROJECT}package.json`, 'utf8'))

test("the manual's two commands install ctx into an empty prefix and connect an agent", async () => {
  const manual = readFileSync(`${PROJECT}docs/agents.md`, 'utf8')
  const [, install, connect] = /^(.*npm .*GIT_URL.*)\n(ctx connect .*)$/m.exec(manual)
  const [prefix, workspace] = [folder(), shop()]
  installGlobally(install, prefix)
  const options = { cwd: workspace.root, env: cleanEnvironment({ PATH: `${prefix.path('bin')}:${process.env.PATH}` }) }
  expect(execFileSync('sh', ['-c', connect], options).toString()).not.toContain('PATH')

  const client = new Client({ name: 'test', version: '1' })
  const { mcpServers } = JSON.parse(readFileSync(workspace.path('.mcp.json'), 'utf8'))
  await client.connect(new StdioClientTransport({ ...mcpServers.ctx, ...options }))
  onTestFinished(() => client.close())
  const { content } = await client.callTool({ name: 'context', arguments: { grep: 'def vat' } })
  expect(content[0].text).toContain('shop/tax.py')
}, 600_000)

describe.each([
  ['the packed tarball', installPacked],
  ['a git address', installFromGit],
])('installed from %s', (_, install) => {
  let project: Installation
  let builtAt: number

  beforeAll(() => {
    builtAt = statSync(`${PROJECT}dist/cli.cjs`).mtimeMs
    project = install()
  }, 600_000)
  afterAll(() => project?.remove())

  const node = (...args: string[]) =>
    spawnSync(process.execPath, args, { cwd: project.root, env: cleanEnvironment(), encoding: 'utf8' })

  test("the checkout's own build is left alone", () => {
    expect(statSync(`${PROJECT}dist/cli.cjs`).mtimeMs).toBe(builtAt)
  })

  test('the command does the main job', () => {
    const { status, stdout, stderr } = project.ctx(shop(), ['context-preview', '--format', 'json', 'vat', 'rate'])
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
    const json = JSON.parse(stdout)
    expectValid('context-preview', json)
    expect(json.bundle.selected_items).toContainEqual(expect.objectContaining({ source_path: 'shop/tax.py' }))
    expect(json.bundle.suggested_validation_commands[0]).toContain('tests/test_tax.py')
    expect(project.ctx(project, ['--version']).stdout).toContain(version)
  })

  test('the MCP server answers the official client', async () => {
    const client = new Client({ name: 'test', version: '1' })
    const server = { command: project.executable, args: ['mcp'], cwd: shop().root, env: cleanEnvironment() }
    await client.connect(new StdioClientTransport(server))
    onTestFinished(() => client.close())
    const { content } = await client.callTool({ name: 'context', arguments: { query: 'vat' } })
    expect(content[0].text).toContain('shop/tax.py')
  })

  test('it takes at most 60 MB, with all that it depends on', () => {
    const installed = project.path('node_modules')
    const entries = readdirSync(installed, { recursive: true, encoding: 'utf8' }).map((path) =>
      lstatSync(join(installed, path)),
    )
    // A small file takes a whole block, and a file system that compresses may use less than a file's size.
    const bytes = entries.reduce((sum, { size, blocks }) => sum + Math.max(size, 512 * blocks), 0)
    console.info(`The install takes ${(bytes / 1e6).toFixed(1)} MB.`)
    expect(bytes).toBeLessThanOrEqual(60e6)
  })

  test('a TypeScript program type-checks against the library, and gets a scoped preview', () => {
    const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], skipLibCheck: false }
    project.write({
      'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.ts'] }),
      'main.ts': `import * as library from 'ctx'
      import { CtxError, type Lesson, openWorkspace, type Preview, renderPrompt, type ScopedWorkspace } from 'ctx'

      const code: ScopedWorkspace = openWorkspace(${JSON.stringify(shop(TWO_DOMAINS).root)}).scope('code')
      const preview: Preview = await code.preview({ query: 'vat', maxItems: 5 })
      const lessons: Lesson[] = await code.rules()
      // @ts-expect-error: the request's keys are checked.
      const refusal = await code.preview({ max_items: 5 }).catch((error) => error instanceof CtxError && error.code)
      // @ts-expect-error: so are the preview's.
      preview.bundle.selected_items[0]?.path
      console.log(JSON.stringify({
        exports: Object.keys(library),
        scope: preview.request.scope,
        rules: [...preview.bundle.rules, ...lessons].map((rule) => rule.text),
        prompt: renderPrompt(preview),
        refusal,
      }))`,
    })
    expect(node(`${PROJECT}node_modules/typescript/bin/tsc`)).toMatchObject({ status: 0, stdout: '' })
    expect(JSON.parse(node('main.js').stdout)).toEqual({
      exports: ['CtxError', 'openWorkspace', 'renderPrompt'],
      scope: 'code',
      rules: ['Round money last', 'Round money last'],
      prompt: expect.stringContaining('shop/tax.py:'),
      refusal: 'bad_request',
    })
  })

  test('the library can be imported', () => {
    const script = `import { openWorkspace } from 'ctx'
const preview = await openWorkspace(process.argv[1]).preview({ query: 'newsletter' })
console.log(preview.bundle.selected_items[0].title)`
    const args = ['--input-type=module', '-e', script, shop().root]
    expect(execFileSync(process.execPath, args, { cwd: project.root, encoding: 'utf8' })).toBe('send_newsletter\n')
  })

  test('the schemas, docs and licence ship, and the sources do not', () => {
    const shipped = (path: string) => project.path(`node_modules/ctx/${path}`)
    expect(readdirSync(shipped('dist/schemas'))).toEqual(readdirSync(`${PROJECT}dist/schemas`))
    const wanted = ['docs/privacy.md', 'LICENSE', 'dist/THIRD-PARTY-NOTICES.txt']
    expect([...wanted, 'src'].filter((path) => existsSync(shipped(path)))).toEqual(wanted)
  })
})
