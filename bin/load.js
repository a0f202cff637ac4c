const { createHash } = require('node:crypto')
const { existsSync, readFileSync } = require('node:fs')
const { createRequire, Module } = require('node:module')
const { dirname, join } = require('node:path')
const { Script } = require('node:vm')

const BUNDLE = join(__dirname, '../dist/cli.cjs')

/** V8 accepts the bytecode of any script of the same length, so the cache is named for the script's content. */
function readBundle() {
  const bytes = readFileSync(BUNDLE)
  const cachePath = `${BUNDLE}.${createHash('sha1').update(bytes).digest('hex')}.cache`
  // The build leaves only ASCII in it.
  return { source: Module.wrap(bytes.toString('latin1')), cachePath }
}

/** Another version of Node ignores `cachedData`, and compiles as usual. */
const compile = (source, cachedData) => new Script(source, { filename: BUNDLE, cachedData })

/** Loads the bundle as `require` would, but from the build's code cache, which Node 20 has no switch for. */
function loadCli() {
  const { source, cachePath } = readBundle()
  const script = compile(source, existsSync(cachePath) ? readFileSync(cachePath) : undefined)
  // oclif requires the bundle to find the commands, and must get this copy.
  const bundle = Object.assign(new Module(BUNDLE), { filename: BUNDLE, loaded: true })
  require.cache[BUNDLE] = bundle
  script.runInThisContext()(bundle.exports, createRequire(BUNDLE), bundle, BUNDLE, dirname(BUNDLE))
  return { script, exports: bundle.exports }
}

module.exports = { compile, loadCli, readBundle }
