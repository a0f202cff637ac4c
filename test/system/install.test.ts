import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { expectValid, PROJECT } from '../support/ctx.js'
import { shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'
import { type Installation, installFromGit, installPacked } from './installed.js'

const { version } = JSON.parse(readFileSync(`${PROJECT}package.json`, 'utf8'))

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

  test('tree-sitter loads from the installation', () => {
    // A parser that fails to load is replaced by patterns without a word, so this watches it being compiled and run.
    const probe = folder({
      'watch.cjs': `const instantiate = WebAssembly.instantiate
WebAssembly.instantiate = async (...args) => {
  const made = await instantiate(...args)
  console.error(Object.keys((made.instance ?? made).exports).filter((name) => /^(tree_sitter_[a-z]+|ts_parser_parse_wasm)$/.test(name)).join())
  return made
}`,
    })
    const env = { NODE_OPTIONS: `--require ${probe.path('watch.cjs')}` }
    const { stderr } = project.ctx(shop(), ['context-preview', 'vat'], { env })
    expect(stderr.trim().split('\n')).toEqual(['ts_parser_parse_wasm', 'tree_sitter_python'])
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
    expect(['docs/privacy.md', 'LICENSE', 'src'].filter((path) => existsSync(shipped(path)))).toEqual([
      'docs/privacy.md',
      'LICENSE',
    ])
  })
})
