// Saves V8's bytecode for the command line's scripts. Bytecode takes time to load, so the main script keeps only that of
// the functions that the daily commands run. It learns those by running them, on this project's own files.
import { readFileSync, writeFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { compile, pathOf, prepare } from '../bin/load.js'

const DAILY_COMMANDS = [
  ['context-preview', 'mask private keys that are cut short'],
  ['context-preview', '--format=json', '--grep=outlineOf', '`maskSecrets` leaks at src/privacy/redact.ts:70'],
  ['context-preview', '--format=prompt', '--excerpts', '--within=test/languages', 'go python rust java sample'],
  ['context-preview', '--changed-path=src/base/paths.ts', '--changed-path=test/languages/fixtures'],
  ['context-preview', '--failing-command=npx vitest run test/build.test.ts'],
  ['symbol', 'maskSecrets'],
  ['map'],
]

const save = (path, script) =>
  writeFileSync(`${path}.cache`, Buffer.concat([readFileSync(path), script.createCachedData()]))

// V8 otherwise compiles a function only when it is first called.
setFlagsFromString('--no-lazy')
const start = compile(pathOf('start'), readFileSync(pathOf('start')))
// A cache is accepted only under the flags that it was saved with, and a run starts with none set.
setFlagsFromString('--lazy')
save(pathOf('start'), start)

prepare('start').run()
const cli = prepare('cli')
const { main } = cli.run()
for (const argv of DAILY_COMMANDS) await main([...argv, '--root=.'])
save(pathOf('cli'), cli.script)
// A command that fails here only leaves the cache less complete.
process.exitCode = 0
