import { createRequire, Module } from 'node:module'

// Importing a built-in module as ESM loads all of its lazy parts, which `require` does not.
const require = createRequire(import.meta.url)
const { readFileSync } = require('node:fs')
const { dirname } = require('node:path')
const { Script } = require('node:vm')

const BUNDLE = require.resolve('../dist/cli.cjs')

/** V8's bytecode for the bundle, made by the build. Another version of Node ignores it and compiles as usual. */
export const CODE_CACHE = `${BUNDLE}.cache`

/** Loads the bundle as `require` would, but from its code cache, which Node 20 has no switch for. */
export function loadCli() {
  const script = new Script(Module.wrap(readFileSync(BUNDLE, 'utf8')), { filename: BUNDLE, cachedData: readCache() })
  // oclif requires the bundle to find the commands, and must get this copy.
  const module = Object.assign(new Module(BUNDLE), { filename: BUNDLE, loaded: true })
  require.cache[BUNDLE] = module
  script.runInThisContext()(module.exports, createRequire(BUNDLE), module, BUNDLE, dirname(BUNDLE))
  return { script, exports: module.exports }
}

function readCache() {
  try {
    return readFileSync(CODE_CACHE)
  } catch {
    return undefined
  }
}
