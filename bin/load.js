const { readFileSync } = require('node:fs')
const { createRequire, Module } = require('node:module')
const { dirname } = require('node:path')
const { Script } = require('node:vm')

const BUNDLE = require.resolve('../dist/cli.cjs')

/** V8's bytecode for the bundle, made by the build. Another version of Node ignores it and compiles as usual. */
const CODE_CACHE = `${BUNDLE}.cache`

/** Loads the bundle as `require` would, but from its code cache, which Node 20 has no switch for. */
function loadCli() {
  // The build leaves only ASCII in it.
  const script = new Script(Module.wrap(readFileSync(BUNDLE, 'latin1')), { filename: BUNDLE, cachedData: readCache() })
  // oclif requires the bundle to find the commands, and must get this copy.
  const bundle = Object.assign(new Module(BUNDLE), { filename: BUNDLE, loaded: true })
  require.cache[BUNDLE] = bundle
  script.runInThisContext()(bundle.exports, createRequire(BUNDLE), bundle, BUNDLE, dirname(BUNDLE))
  return { script, exports: bundle.exports }
}

function readCache() {
  try {
    return readFileSync(CODE_CACHE)
  } catch {
    return undefined
  }
}

module.exports = { CODE_CACHE, loadCli }
