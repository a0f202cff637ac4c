// Compiles the byte loop to WebAssembly, as a module that every bundle, test and benchmark can import.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { digestOf } from './digest.js'

const MODULE = 'src/search/kernel-bytes.js'

/** Of 64 KiB each: the layout in the source, and room to read past the end of the input. */
const PAGES = 163

export async function buildKernel() {
  // Loading the compiler takes longer than the rest of the build.
  const heading = `// Built from ${digestOf(['wasm', 'scripts/build-kernel.js', 'node_modules/assemblyscript/package.json'])}\n`
  if (existsSync(MODULE) && readFileSync(MODULE, 'utf8').startsWith(heading)) return
  const { default: asc } = await import('assemblyscript/asc')
  const flags = `--outFile kernel.wasm -O3 --enable simd --runtime stub --noAssert --initialMemory ${PAGES}`
  let bytes
  const { error } = await asc.main(['wasm/count-terms.ts', ...flags.split(' ')], {
    stderr: process.stderr,
    writeFile: (_, contents) => {
      bytes = Buffer.from(contents)
    },
  })
  if (error) throw error
  writeFileSync(MODULE, `${heading}export const KERNEL_BYTES = '${bytes.toString('base64')}'\n`)
}
