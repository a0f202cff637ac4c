import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Ajv } from 'ajv'
import { expect } from 'vitest'

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url))
export const EXECUTABLE = `${PROJECT}bin/run.js`

/** Two days after the commits of a test repository. */
export const NOW = '2026-03-01T12:00:00Z'

export interface RunOptions {
  input?: string | Buffer
  env?: Record<string, string>
}

/** The environment without the variables that would point ctx at sources outside the test. */
export const cleanEnvironment = (extra: Record<string, string> = {}) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(BEADS|CTX|GRADATA|BRAIN|LORE)_/.test(name))),
  ...extra,
})

/** Runs the real executable in a folder. */
export function ctx(where: { root: string }, args: string[], { input = '', env }: RunOptions = {}) {
  const options = { cwd: where.root, input, env: cleanEnvironment(env), encoding: 'utf8', maxBuffer: 1 << 28 } as const
  const { status, stdout, stderr } = spawnSync(process.execPath, [EXECUTABLE, ...args], options)
  return { status, stdout, stderr }
}

const ajv = new Ajv({ strict: false })

/** Fails unless `value` fits the shipped schema of that name. */
export function expectValid(name: string, value: unknown) {
  if (!ajv.getSchema(name))
    ajv.addSchema(JSON.parse(readFileSync(`${PROJECT}dist/schemas/${name}.schema.json`, 'utf8')), name)
  expect(ajv.validate(name, value), ajv.errorsText()).toBe(true)
}

/** Runs a command with `--format json` at `NOW`, and checks the output against the schema named after the command. */
export function ctxJson(where: { root: string }, command: string, args: string[] = [], options: RunOptions = {}) {
  const now = args.includes('--now') ? [] : ['--now', NOW]
  const run = ctx(where, [...command.split(' '), '--format', 'json', ...now, ...args], options)
  expect([0, 1, 2], run.stderr).toContain(run.status)
  const json = JSON.parse(run.stdout)
  expectValid(run.status === 2 ? 'error' : command.replace(' ', '-'), json)
  return { ...run, json }
}

/** The JSON of a preview that must succeed. */
export function preview(where: { root: string }, ...args: string[]) {
  const { status, stderr, json } = ctxJson(where, 'context-preview', args)
  expect(status, stderr).toBe(0)
  return json
}

/** The paths of a preview's selected items, in rank order, each once. */
export const selectedPaths = (json): string[] => [
  ...new Set<string>(json.bundle.selected_items.map((item) => item.source_path)),
]
