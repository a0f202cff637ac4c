// Saves V8's bytecode for the command line's scripts, without running any of it.
import { readFileSync, writeFileSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { compile, pathOf } from '../bin/load.js'

export function buildCache() {
  for (const path of ['start', 'cli'].map(pathOf)) {
    const source = readFileSync(path)
    // V8 otherwise compiles a function only when it is first called.
    setFlagsFromString('--no-lazy')
    const script = compile(path, source)
    // A cache is accepted only under the flags that it was saved with, and a run starts with none set.
    setFlagsFromString('--lazy')
    writeFileSync(`${path}.cache`, Buffer.concat([source, script.createCachedData()]))
  }
}
