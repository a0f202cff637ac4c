// Builds dist/. With --for-tests it leaves out the type declarations, and does nothing if dist/ is current.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { buildBundles, COMMON } from './build-bundles.js'
import { buildKernel } from './build-kernel.js'
import { buildNotices } from './build-notices.js'
import { buildTypes } from './build-types.js'
import { digestOf } from './digest.js'

const INPUTS = ['src', 'scripts', 'bin', 'package.json', 'package-lock.json', 'tsconfig.json']
const STAMP = 'dist/built-from.txt'

async function buildSchemas() {
  const entryPoints = ['src/schemas/index.ts']
  const define = { 'import.meta.url': '__filename' }
  await build({ ...COMMON, entryPoints, outfile: 'dist/schemas.cjs', packages: 'external', define })
  const { jsonSchemas } = (await import('../dist/schemas.cjs')).default
  rmSync('dist/schemas.cjs')
  mkdirSync('dist/schemas')
  for (const [name, schema] of jsonSchemas()) {
    writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`)
  }
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)))
const isForTests = process.argv.includes('--for-tests')

await buildKernel()
const stamp = `${digestOf(INPUTS)} on Node ${process.version}\n`
if (isForTests && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === stamp) process.exit(0)

rmSync('dist', { recursive: true, force: true })
const [bundled] = await Promise.all([buildBundles(), buildSchemas()])
buildNotices(bundled)
execFileSync(process.execPath, ['scripts/build-cache.js'], { stdio: ['ignore', 'ignore', 'inherit'] })
if (!isForTests) buildTypes()
writeFileSync(STAMP, stamp)
