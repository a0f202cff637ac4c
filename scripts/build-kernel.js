// Compiles the byte loop to WebAssembly, as a module that every bundle, test and benchmark can import.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { digestOf } from './digest.js'

const MODULE = 'src/search/kernel-bytes.js'

/** Of 64 KiB each: the layout in the source, and room to read past the end of the input. */
const PAGES = 163

const WORDS = 'src/base/words.ts'
const FIRST_MARK = 0x300
const MARKS_END = 0x370
const DROPPED = 1

/**
 * For each accented letter its one or two ASCII letters, low byte first, and 0 for any other. It covers the code points
 * up to the end of the combining marks, and then the 256 from U+1E00.
 */
async function plainLetters() {
  const { outputFiles } = await build({ entryPoints: [WORDS], bundle: true, format: 'esm', write: false })
  const { foldAccents } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
  )
  return Array.from({ length: MARKS_END + 0x100 }, (_, at) => {
    if (at >= FIRST_MARK && at < MARKS_END) return DROPPED
    const plain = at < 0xc0 ? '' : foldAccents(String.fromCharCode(at < MARKS_END ? at : at - MARKS_END + 0x1e00))
    return /^[a-z]{1,2}$/i.test(plain) ? plain.charCodeAt(0) | (plain.charCodeAt(1) << 8) : 0
  })
}

export async function buildKernel() {
  // Loading the compiler takes longer than the rest of the build.
  const heading = `// Built from ${digestOf(['wasm', WORDS, 'scripts/build-kernel.js', 'node_modules/assemblyscript/package.json'])}\n`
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
  const letters = `export const PLAIN_LETTERS = [${await plainLetters()}]\n`
  writeFileSync(MODULE, `${heading}export const KERNEL_BYTES = '${bytes.toString('base64')}'\n${letters}`)
}
