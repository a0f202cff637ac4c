// Writes the code cache after a few real previews, so that it holds the functions that V8 compiles only on first use.
import { writeFileSync } from 'node:fs'
import v8 from 'node:v8'
import { CODE_CACHE, loadCli } from '../bin/load.js'

// A cache is accepted only under the flags that it was made with, and a run starts with none set.
v8.setFlagsFromString = () => {}

const { script, exports } = loadCli()
const preview = (...args) => exports.main(['context-preview', '--root', '.', ...args])
await preview('--format', 'json', '--changed-path', 'src/paths.ts', 'join a path\nwith `joinPath()` in src/paths.ts')
await preview('--failing-command', 'npx vitest run test/time.test.ts')
writeFileSync(CODE_CACHE, script.createCachedData())
process.exit(0)
