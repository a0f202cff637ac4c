// Bundles the command line and the library into dist/, with JSON Schemas and types. A bundle starts twice as fast.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { buildKernel } from './build-kernel.js'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
rmSync('dist', { recursive: true, force: true })

await buildKernel()

/** Secretlint loads 400 KB of cryptography to open .p12 files, and is only ever given text. */
const withoutKeyFileReader = {
  name: 'without-key-file-reader',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/index-/ }, ({ kind, importer, path }) =>
      kind === 'dynamic-import' && importer.includes('@secretlint') ? { path, external: true } : undefined,
    ),
}

const common = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // sql.js finds a .wasm file beside its own code. `typescript` is an optional look-up inside oclif.
  external: ['sql.js', 'typescript'],
  plugins: [withoutKeyFileReader],
  banner: {
    js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
  },
  logLevel: 'warning',
}

await build({
  ...common,
  entryPoints: ['src/index.ts'],
  outdir: 'dist',
  splitting: true,
  external: [...common.external, 'web-tree-sitter'],
})

// The command line is one CommonJS script, the only form that Node 20 can start from a code cache (see bin/load.js).
await build({
  ...common,
  entryPoints: { cli: 'src/cli/main.ts', 'scan-thread': 'src/preview/scan-thread.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  // A preview rarely needs these, and every byte of the script is read at each start.
  external: [...common.external, 'zod', 'yaml', 'fast-glob', '@modelcontextprotocol/sdk'],
  // Its other build declares a `require` of its own, which hides the bundle's.
  alias: { 'web-tree-sitter': createRequire(import.meta.url).resolve('web-tree-sitter') },
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__file_url' },
  banner: { js: "'use strict'; const __file_url = require('node:url').pathToFileURL(__filename).href;" },
  minifyWhitespace: true,
  lineLimit: 200,
})
// esbuild leaves other characters in patterns, and just one makes V8 decode the script and keep it at twice the size.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
writeFileSync('dist/cli.cjs', readFileSync('dist/cli.cjs', 'utf8').replace(/[\u0080-\uffff]/g, escaped))
execFileSync(process.execPath, ['scripts/warm-cache.js'], { stdio: ['ignore', 'ignore', 'inherit'] })

await build({ ...common, entryPoints: ['src/output/schemas/index.ts'], outfile: 'dist/schemas.js' })
const { jsonSchemas } = await import('../dist/schemas.js')
rmSync('dist/schemas.js')
mkdirSync('dist/schemas')
for (const [name, schema] of jsonSchemas()) {
  writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`)
}

// The compiler declares every module. Only those that the library's entry point reaches are shipped.
const compiler = fileURLToPath(new URL('bin/tsc', import.meta.resolve('typescript/package.json')))
execFileSync(process.execPath, [compiler, '--project', 'scripts/tsconfig.types.json'], { stdio: 'inherit' })
const shipped = new Set(['index.d.ts'])
for (const file of shipped) {
  const text = readFileSync(join('dist/declared', file), 'utf8')
  for (const [, path] of text.matchAll(/(?:from |import\()['"](\.[^'"]*)\.js['"]/g)) {
    shipped.add(join(dirname(file), `${path}.d.ts`))
  }
  mkdirSync(dirname(join('dist/types', file)), { recursive: true })
  writeFileSync(join('dist/types', file), text)
}
rmSync('dist/declared', { recursive: true })
