// Bundles the library and the command line with the packages that they use. A bundle starts twice as fast.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { build } from 'esbuild'

const { resolve } = createRequire(import.meta.url)

const OLDEST_NODE = 20

/** oclif uses these only for help, plugins, spinners and a warning about an old Node. */
const OCLIF_EXTRAS = ['ejs', 'minimatch', 'tinyglobby', 'lilconfig', 'cli-spinners', 'semver']

/** The importers of these cannot wait for an `import()`, so each loads when the named export is first used. */
const LOADED_ON_USE = { re2js: 'RE2JS', '@secretlint/secretlint-rule-preset-recommend': 'creator' }

/**
 * Large packages that a preview rarely needs. Each gets a script of its own, since every byte of the main script is
 * read at each start. A package comes before those that it imports.
 */
const RARE_PACKAGES = [
  '@modelcontextprotocol/server',
  'zod',
  'yaml',
  'fast-glob',
  'sql.js',
  ...Object.keys(LOADED_ON_USE),
  ...OCLIF_EXTRAS,
]

/** The MCP SDK comes with these built in, so esbuild does not see them, and their licences are owed all the same. */
const INSIDE_MCP_SDK = ['ajv', 'ajv-formats', 'fast-deep-equal', 'fast-uri', 'json-schema-traverse']

const scriptOf = (name) => `package-${name.replace('@', '').replace(/\W/g, '-')}.cjs`

/** Points each import of a rare package but `own` at that package's script, and adds what was asked for to `wanted`. */
const rarePackagesApart = (wanted, own) => ({
  name: 'rare-packages-apart',
  setup(bundler) {
    const filter = new RegExp(`^(${RARE_PACKAGES.filter((name) => name !== own).join('|')})(/|$)`)
    bundler.onResolve({ filter }, ({ path, importer }) =>
      // Another importer may need another version. Of zod/mini, only the few parts that are used get bundled.
      (OCLIF_EXTRAS.includes(path) && !importer.includes('@oclif')) ||
      path.startsWith('zod/mini') ||
      path.startsWith('zod/v4/locales')
        ? undefined
        : { path, namespace: 'rare' },
    )
    bundler.onResolve({ filter: /^\./, namespace: 'rare' }, ({ path }) => ({ path, external: true }))
    bundler.onLoad({ filter, namespace: 'rare' }, ({ path }) => {
      const [, name] = filter.exec(path)
      wanted.get(name).add(path)
      const loaded = `require('./${scriptOf(name)}')['${path}']()`
      const used = LOADED_ON_USE[name]
      if (used) return { contents: `exports.${used} = new Proxy({}, { get: (_, key) => ${loaded}.${used}[key] })` }
      return { contents: `module.exports = ${loaded}` }
    })
  },
})

/** Secretlint loads 400 KB of cryptography to open .p12 files, and is only ever given text. */
const withoutKeyFileReader = {
  name: 'without-key-file-reader',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/index-/ }, ({ kind, importer, path }) =>
      kind === 'dynamic-import' && importer.includes('@secretlint') ? { path, external: true } : undefined,
    ),
}

/**
 * Stand-ins for packages that take milliseconds to load, and whose answer is not wanted. With DEBUG set, simple-git
 * would print git's raw output. oclif asks whether it runs under WSL only to name the platform.
 */
const STAND_INS = {
  debug: `const debug = () => Object.assign(() => {}, { extend: debug, namespace: '' })
    module.exports = Object.assign(debug, { formatters: {} })`,
  'wsl-utils': 'export const isWsl = false',
}

const withStandIns = {
  name: 'with-stand-ins',
  setup(bundler) {
    const filter = new RegExp(`^(${Object.keys(STAND_INS).join('|')})$`)
    bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: 'stand-in' }))
    bundler.onLoad({ filter, namespace: 'stand-in' }, ({ path }) => ({ contents: STAND_INS[path] }))
  },
}

/** How the TypeScript compiler has written each of oclif's imports. */
const COMPILED_IMPORT = /^(?:const|var) (\w+_\d) = ((?:__import\w+\()?require\("[^"]+"\)\)?);$/gm

/** oclif imports help, spinners and much of Node at each start. This moves each import to where it is first used. */
const lazyImportsInOclif = {
  name: 'lazy-imports-in-oclif',
  setup: (bundler) =>
    bundler.onLoad({ filter: /@oclif.core.lib.*\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8')
      for (const [statement, name, value] of contents.matchAll(COMPILED_IMPORT)) {
        contents = contents
          .replace(statement, `var ${name}_;`)
          .replace(new RegExp(`\\b${name}\\b`, 'g'), `(${name}_ ??= ${value})`)
      }
      // Its check of Node's version loads semver, which is needed only where that check would warn.
      return {
        contents: contents.replace(
          /^checkNodeVersion\(\);$/m,
          `if (parseInt(process.versions.node) < ${OLDEST_NODE}) $&`,
        ),
      }
    }),
}

/** The main script takes the modules that `src/start.ts` exports from that script, so each exists once. */
const sharedWithStart = {
  name: 'shared-with-start',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\..*\/(git|first-answers)\.js$/ }, ({ path, resolveDir }) =>
      dirname(join(resolveDir, path)).endsWith(join('workspace', 'git'))
        ? { path: './start.cjs', external: true }
        : undefined,
    ),
}

export const COMMON = { bundle: true, platform: 'node', target: `node${OLDEST_NODE}`, logLevel: 'warning' }

/** Writes the bundles, and returns the paths of the files that went into them. */
export async function buildBundles() {
  const wanted = new Map(RARE_PACKAGES.map((name) => [name, new Set()]))
  const product = {
    ...COMMON,
    outdir: 'dist',
    metafile: true,
    mainFields: ['module', 'main'],
    plugins: [withStandIns, lazyImportsInOclif, rarePackagesApart(wanted)],
  }
  const results = await Promise.all([
    buildLibrary(product),
    buildScript('start', 'src/start.ts', product),
    buildScript('cli', 'src/main.ts', { ...product, plugins: [sharedWithStart, ...product.plugins] }),
  ])
  for (const name of RARE_PACKAGES) results.push(await buildRarePackage(name, wanted))
  // sql.js looks for this file beside its own code.
  copyFileSync(resolve('sql.js/dist/sql-wasm.wasm'), 'dist/sql-wasm.wasm')
  const builtIn = INSIDE_MCP_SDK.map((name) => `node_modules/${name}/package.json`)
  return [...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)), ...builtIn]
}

const buildLibrary = (product) =>
  build({
    ...product,
    entryPoints: ['src/index.ts'],
    format: 'esm',
    splitting: true,
    banner: {
      js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
    },
  })

/** The command line's scripts are CommonJS, the only form that Node 20 can start from a code cache (see bin/load.js). */
async function buildScript(name, entry, product) {
  const result = await build({
    ...product,
    entryPoints: { [name]: entry },
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    // It is an optional look-up inside oclif.
    external: ['typescript'],
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__file_url' },
    banner: { js: "'use strict'; const __file_url = require('node:url').pathToFileURL(__filename).href;" },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
  })
  // esbuild leaves other characters in patterns, and just one makes V8 decode the script and keep it at twice the size.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  const script = readFileSync(`dist/${name}.cjs`, 'utf8').replace(/[\u0080-\uffff]/g, escaped)
  // The bytecode follows a copy of the script, and V8 would copy bytecode that is not aligned.
  writeFileSync(`dist/${name}.cjs`, script.padEnd(8 * Math.ceil(script.length / 8), '\n'))
  return result
}

function buildRarePackage(name, wanted) {
  const loaders = [...wanted.get(name)].sort().map((path) => `exports['${path}'] = () => require('${path}')`)
  return build({
    ...COMMON,
    stdin: { contents: loaders.join('\n'), resolveDir: OCLIF_EXTRAS.includes(name) ? 'node_modules/@oclif/core' : '.' },
    outfile: `dist/${scriptOf(name)}`,
    format: 'cjs',
    metafile: true,
    plugins: [withoutKeyFileReader, rarePackagesApart(wanted, name)],
    // The project's settings would put the package's code in strict mode.
    tsconfigRaw: {},
    minifyWhitespace: true,
    lineLimit: 200,
  })
}
