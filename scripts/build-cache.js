// Saves V8's bytecode for the command line, without running any of it.
import { writeFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { compile, readBundle } from '../bin/load.js'

export function buildCache() {
  const { source, cachePath } = readBundle()
  // V8 otherwise compiles a function only when it is first called.
  setFlagsFromString('--no-lazy')
  const script = compile(source)
  // A cache is accepted only under the flags that it was saved with, and a run starts with none set.
  setFlagsFromString('--lazy')
  writeFileSync(cachePath, script.createCachedData())
}
