// Bundles the library and the command line with the packages that they use. A bundle starts twice as fast.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { build } from 'esbuild'

const { resolve } = createRequire(import.meta.url)

/** oclif requires these at each start, and uses them only for help, plugins and spinners. They load on first use. */
const OCLIF_EXTRAS = ['ejs', 'minimatch', 'tinyglobby', 'lilconfig', 'cli-spinners']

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
      // Another importer may need another version.
      OCLIF_EXTRAS.includes(path) && !importer.includes('@oclif') ? undefined : { path, namespace: 'rare' },
    )
    bundler.onResolve({ filter: /^\./, namespace: 'rare' }, ({ path }) => ({ path, external: true }))
    bundler.onLoad({ filter, namespace: 'rare' }, ({ path }) => {
      const [, name] = filter.exec(path)
      wanted.get(name).add(path)
      const loaded = `require('./${scriptOf(name)}')['${path}']()`
      const deferred = (value) => `new Proxy({}, { get: (_, key) => (key === '__esModule' ? false : ${value}[key]) })`
      const used = LOADED_ON_USE[name]
      if (used) return { contents: `exports.${used} = ${deferred(`${loaded}.${used}`)}` }
      return { contents: `module.exports = ${OCLIF_EXTRAS.includes(name) ? deferred(loaded) : loaded}` }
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

/** oclif loads all of semver to check Node's version with one function. */
const onlySatisfiesOfSemver = {
  name: 'only-satisfies-of-semver',
  setup(bundler) {
    bundler.onResolve({ filter: /^semver$/ }, ({ importer, resolveDir }) =>
      importer.includes('@oclif') ? { path: 'semver', namespace: 'semver', pluginData: resolveDir } : undefined,
    )
    bundler.onLoad({ filter: /^/, namespace: 'semver' }, ({ pluginData }) => ({
      contents: "exports.satisfies = require('semver/functions/satisfies')",
      resolveDir: pluginData,
    }))
  },
}

export const COMMON = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' }

/** Writes the bundles, and returns the paths of the files that went into them. */
export async function buildBundles() {
  const wanted = new Map(RARE_PACKAGES.map((name) => [name, new Set()]))
  const product = {
    ...COMMON,
    outdir: 'dist',
    metafile: true,
    mainFields: ['module', 'main'],
    plugins: [onlySatisfiesOfSemver, rarePackagesApart(wanted)],
  }
  const results = await Promise.all([buildLibrary(product), buildCommandLine(product)])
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

/** The command line is one CommonJS script, the only form that Node 20 can start from a code cache (see bin/load.js). */
async function buildCommandLine(product) {
  const result = await build({
    ...product,
    entryPoints: { cli: 'src/main.ts' },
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
  writeFileSync('dist/cli.cjs', readFileSync('dist/cli.cjs', 'utf8').replace(/[\u0080-\uffff]/g, escaped))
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
