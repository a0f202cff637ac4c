import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { PROJECT } from './support/ctx.js'
import { folder, repository } from './support/workspace.js'

/** The built program with no node_modules above it. */
function copyOfBuild() {
  const copy = folder()
  for (const name of ['bin', 'dist', 'package.json']) cpSync(PROJECT + name, copy.path(name), { recursive: true })
  const node = (...args: string[]) => execFileSync(process.execPath, args, { cwd: copy.root, encoding: 'utf8' })
  return { copy, node }
}

test.each([
  ['start', 'cache'],
  ['cli', 'cache'],
  ['cli', 'words-cache'],
])("V8 accepts the build's %s.cjs.%s", (name, cache) => {
  expect(
    copyOfBuild().node(
      '-p',
      `String(require('./bin/load.js').prepare('${name}', '${cache}').script.cachedDataRejected)`,
    ),
  ).toBe('false\n')
})

test('a script that changes and keeps its length does not run from the old cache', () => {
  const { copy, node } = copyOfBuild()
  const script = readFileSync(copy.path('dist/cli.cjs'), 'latin1')
  copy.write({ 'dist/cli.cjs': script.replace('The form of the output.', 'THE FORM OF THE OUTPUT.') })
  expect(node('bin/run.js', 'doctor', '--help')).toContain('THE FORM')
})

test('a preview in words loads no large package, even where there are settings', () => {
  const { copy, node } = copyOfBuild()
  for (const name of readdirSync(copy.path('dist'))) if (name.startsWith('package-')) rmSync(copy.path(`dist/${name}`))
  const { root } = repository({
    'tax.py': 'def add_vat():\n    return 1\n',
    '.ctx/config.json': '{"excludes": ["*.snap"]}',
  })
  expect(node('bin/run.js', 'context-preview', 'round the vat down', '--root', root)).toContain('tax.py')
})

test('the notices hold the licence of each bundled package, however it is bundled', () => {
  const notices = readFileSync(`${PROJECT}dist/THIRD-PARTY-NOTICES.txt`, 'utf8')
  for (const name of ['@oclif/core', '@modelcontextprotocol/server', 'ajv', 'sql.js', 'yaml']) {
    expect(notices).toContain(readFileSync(`${PROJECT}node_modules/${name}/LICENSE`, 'utf8').trim())
  }
})

test('a package is bundled or installed, never both', () => {
  const notices = readFileSync(`${PROJECT}dist/THIRD-PARTY-NOTICES.txt`, 'utf8')
  const { dependencies } = JSON.parse(readFileSync(`${PROJECT}package.json`, 'utf8'))
  const isBundled = (name: string) => notices.includes(`=\n\n${name} `)
  expect(['@oclif/core', 'chalk', 'cli-table3', 'fast-glob', 'simple-git'].filter((name) => !isBundled(name))).toEqual(
    [],
  )
  expect(Object.keys(dependencies).filter(isBundled)).toEqual([])
})
