// Bundles the command line and the library into dist/, with the JSON Schemas. A bundle starts twice as fast.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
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

await build({
  ...common,
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  outdir: 'dist',
  splitting: true,
})

await build({ ...common, entryPoints: ['src/output/schemas/index.ts'], outfile: 'dist/schemas.js' })
const { jsonSchemas } = await import('../dist/schemas.js')
rmSync('dist/schemas.js')
mkdirSync('dist/schemas')
for (const [name, schema] of jsonSchemas()) {
  writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`)
}
