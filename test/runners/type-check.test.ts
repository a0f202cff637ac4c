import { spawnSync } from 'node:child_process'
import { delimiter, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { projectCommand } from '../../src/runners/project-commands.js'
import { memoryFiles } from '../support/file-source.js'
import { folder } from '../support/workspace.js'

const SOLUTION = '{\n  // The app has its own.\n  "files": [], "references": [{"path": "./tsconfig.app.json"}]}'
const project = (scripts: object, config = SOLUTION, devDependencies = {}) => ({
  'package.json': JSON.stringify({ scripts, devDependencies }),
  'tsconfig.json': config,
  'tsconfig.app.json': '{"compilerOptions": {"noEmit": true, "types": [], "lib": ["es5"]}, "include": ["src"]}',
})
const commandFor = (files) => projectCommand('typecheck', '', memoryFiles(files))

test.each([
  ['npx tsc --noEmit', project({ build: 'tsc' }, '{}')],
  ['npx tsc -b', project({ build: 'tsc -b && vite build' })],
  ['npx tsc -b', project({ typecheck: 'tsc --noEmit' })],
  ['npx tsc -b', project({ dev: 'tsc -b --watch', clean: 'tsc -b --clean', fix: 'tsc -b && eslint --fix .' })],
  ['npx tsc -b', project({}, '{"include": [], "references": [{"path": "a"}]}')],
  ['npx vue-tsc -b', project({ build: 'vue-tsc -b && vite build' }, SOLUTION, { 'vue-tsc': '2' })],
  ['npm run verify', project({ lint: 'eslint . && tsc -b', verify: 'vue-tsc --build' })],
  ['npm run lint', project({ lint: 'eslint . && tsc -b' })],
  ['npm run ts', project({ ts: 'tsc -p tsconfig.app.json' })],
  ['npm run check', project({ check: 'svelte-kit sync && svelte-check' }, '{}')],
  ['npm run typecheck', project({ ts: 'tsc -b', typecheck: 'turbo run typecheck' })],
])('types are checked by %s: %#', (command, files) => {
  expect(commandFor(files)).toBe(command)
})

test('the command for a project of references fails on a type error, and passes without one', () => {
  const PATH = `${resolve('node_modules/.bin')}${delimiter}${process.env.PATH}`
  const run = (value: string) => {
    const files = { ...project({}), 'src/a.ts': `export const a: number = ${value}\n` }
    const command = commandFor(files).replace('npx ', '')
    return spawnSync(command, { shell: true, cwd: folder(files).root, env: { ...process.env, PATH }, encoding: 'utf8' })
  }
  expect(run("'one'").stdout).toContain('error TS2322')
  expect(run('1').status).toBe(0)
})
