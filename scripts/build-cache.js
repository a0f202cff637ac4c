// Saves V8's bytecode for the command line's scripts. Bytecode takes time to load, so the main script keeps only that of
// the functions that the daily commands run. It learns those by running them, in a sample workspace.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { compile, pathOf, prepare } from '../bin/load.js'
import { writeSampleWorkspace } from './sample-workspace.js'

const TASKS_IN_WORDS = [
  ...['go', 'ts', 'py', 'rs', 'java'].map((folder) => ['context-preview', `--within=${folder}`, 'round the tax down']),
  ['context-preview', '--format=json', '--grep=cents', 'Tax\n\n`roundTax` fails at ts/tax.ts:4 with a password'],
  ['context-preview', '--format=prompt', '--excerpts', '--bead=shop-1'],
]

const OTHER_COMMANDS = [
  ['context-preview', '--changed-since=HEAD'],
  ['context-preview', '--failing-command=pytest py/test_tax.py'],
  ['symbol', 'roundTax', 'RoundTax', 'round_tax'],
  ['map'],
]

const save = (path, script, cache = 'cache') =>
  writeFileSync(`${path}.${cache}`, Buffer.concat([readFileSync(path), script.createCachedData()]))

// V8 otherwise compiles a function only when it is first called.
setFlagsFromString('--no-lazy')
const start = compile(pathOf('start'), readFileSync(pathOf('start')))
// A cache is accepted only under the flags that it was saved with, and a run starts with none set.
setFlagsFromString('--lazy')
save(pathOf('start'), start)

// Each command adds a listener to these.
for (const stream of [process.stdout, process.stderr]) stream.setMaxListeners(Infinity)
prepare('start').run()
const cli = prepare('cli')
const { main } = cli.run()
const root = writeSampleWorkspace()
for (const argv of TASKS_IN_WORDS) await main([...argv, `--root=${root}`])
save(pathOf('cli'), cli.script, 'words-cache')
for (const argv of OTHER_COMMANDS) await main([...argv, `--root=${root}`])
rmSync(root, { recursive: true, force: true })
save(pathOf('cli'), cli.script)
// A command that fails here only leaves the cache less complete.
process.exitCode = 0
