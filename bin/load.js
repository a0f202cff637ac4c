const { existsSync, readFileSync } = require('node:fs')
const { createRequire, Module } = require('node:module')
const { dirname, join } = require('node:path')
const { Script } = require('node:vm')

const pathOf = (name) => join(__dirname, `../dist/${name}.cjs`)

/** The build leaves only ASCII in a script. Another version of Node ignores `cachedData`, and compiles as usual. */
const compile = (filename, source, cachedData) =>
  new Script(Module.wrap(source.toString('latin1')), { filename, cachedData })

/** V8 accepts the bytecode of any script of the same length, so a cache starts with a copy of its script. */
function bytecodeOf(file, source) {
  const cache = existsSync(file) ? readFileSync(file) : undefined
  return cache?.subarray(0, source.length).equals(source) ? cache.subarray(source.length) : undefined
}

/**
 * Compiles a script of `dist/` from the build's code cache, which Node 20 has no switch for.
 * `run` then loads it as `require` would, and returns its exports.
 */
function prepare(name, cache = 'cache') {
  const filename = pathOf(name)
  const source = readFileSync(filename)
  const script = compile(filename, source, bytecodeOf(`${filename}.${cache}`, source))
  function run() {
    // Whoever requires the script later, as oclif does to find the commands, must get this copy.
    const loaded = Object.assign(new Module(filename), { filename, loaded: true })
    require.cache[filename] = loaded
    script.runInThisContext()(loaded.exports, createRequire(filename), loaded, filename, dirname(filename))
    return loaded.exports
  }
  return { script, run }
}

module.exports = { compile, pathOf, prepare }
