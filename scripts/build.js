// Bundles the command line and the library into dist/, with JSON Schemas and types. A bundle starts twice as fast.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
rmSync('dist', { recursive: true, force: true })

const common = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // These find a .wasm file beside their own code. `typescript` is an optional look-up inside oclif.
  external: ['web-tree-sitter', 'sql.js', 'typescript'],
  banner: {
    js: "import { createRequire as __require_from } from 'node:module'; const require = __require_from(import.meta.url);",
  },
  logLevel: 'warning',
}

await build({ ...common, entryPoints: ['src/index.ts'], outdir: 'dist', splitting: true })

// The command line is one CommonJS script, the only form that Node 20 can start from a code cache (see bin/load.js).
await build({
  ...common,
  entryPoints: { cli: 'src/cli/main.ts', 'scan-thread': 'src/preview/scan-thread.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  // A preview rarely needs these, and every byte of the script is read at each start.
  external: [...common.external, 'zod', 'yaml', 'fast-glob', '@modelcontextprotocol/sdk'],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__file_url' },
  banner: { js: "'use strict'; const __file_url = require('node:url').pathToFileURL(__filename).href;" },
  minifyWhitespace: true,
  lineLimit: 200,
})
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
