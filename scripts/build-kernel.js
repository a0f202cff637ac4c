// Compiles the byte loop to WebAssembly, as a module that every bundle, test and benchmark can import.
import { writeFileSync } from 'node:fs'
import asc from 'assemblyscript/asc'

/** Of 64 KiB each: the layout in the source, and room to read past the end of the input. */
const PAGES = 225

export async function buildKernel() {
  const flags = `--outFile kernel.wasm -O3 --enable simd --runtime stub --noAssert --initialMemory ${PAGES}`
  let bytes
  const { error } = await asc.main(['wasm/count-terms.ts', ...flags.split(' ')], {
    stderr: process.stderr,
    writeFile: (_, contents) => {
      bytes = Buffer.from(contents)
    },
  })
  if (error) throw error
  writeFileSync('src/graph/text/kernel-bytes.js', `export const KERNEL_BYTES = '${bytes.toString('base64')}'\n`)
}
