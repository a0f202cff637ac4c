// Runs bench/NAME.ts. Node 20 cannot run TypeScript, so it is bundled first, to where its packages still resolve.
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'

const [name] = process.argv.splice(2, 1)
const bundle = new URL(`../node_modules/.cache/ctx-bench/${name}.mjs`, import.meta.url)

buildSync({
  entryPoints: [fileURLToPath(new URL(`../bench/${name}.ts`, import.meta.url))],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  logLevel: 'warning',
})
process.env.CTX_PROJECT = fileURLToPath(new URL('..', import.meta.url))
// npm starts a script in the project's folder, but paths on the command line are relative to where it was typed.
process.chdir(process.env.INIT_CWD ?? '.')
await import(bundle.href)
