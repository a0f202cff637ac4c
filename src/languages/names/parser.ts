import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import type * as TreeSitter from 'web-tree-sitter'
import { lazy, memoize } from '../../base/collections.js'
import { copyTree, type Tree } from './tree.js'

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object
  Instance: new (module: object, imports: object) => object
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer }
  RuntimeError: ErrorConstructor
}

/** Parsing takes about a second for each million characters. */
const MAX_LENGTH = 2_000_000
const CHUNK_LENGTH = 1024
/** Of 64 KiB each. Recovering from errors can take quadratic memory, which ends at the maximum. */
const PAGES = { initial: 512, maximum: 4096 }
/** Tree-sitter's own data, its stack and the state of its allocator all lie below this. */
const START_BYTES = 256 * 1024

const load = createRequire(import.meta.url)
const treeSitter = lazy(() => load('web-tree-sitter') as typeof TreeSitter)
const compile = (file: string): object => new WebAssembly.Module(readFileSync(load.resolve(file)))

let isRefused = false
let parsers = new Map<string, TreeSitter.Parser>()
/** Puts tree-sitter back as it was when it had just started. */
let restart = (): void => {}
/** If they were collected, their finalizers would free memory that is no longer theirs. */
const abandoned: unknown[] = []

/** It must have finished before the first file is parsed. Grammars then load as they are needed, with no waiting. */
export const startParser = lazy(async (): Promise<void> => {
  let stack = { value: 0 }
  type Imports = { env: { __stack_pointer: typeof stack } }
  function instantiateWasm(imports: Imports, receive: (...made: object[]) => void): void {
    const module = compile('web-tree-sitter/web-tree-sitter.wasm')
    stack = imports.env.__stack_pointer
    receive(new WebAssembly.Instance(module, imports), module)
  }
  try {
    const wasmMemory = new WebAssembly.Memory(PAGES)
    await treeSitter().Parser.init({ wasmMemory, instantiateWasm, printErr() {} } as object)
    const [start, top] = [new Uint8Array(wasmMemory.buffer.slice(0, START_BYTES)), stack.value]
    restart = () => {
      new Uint8Array(wasmMemory.buffer).fill(0).set(start)
      stack.value = top
      parsers = new Map()
    }
  } catch (error) {
    // WebAssembly reserves gigabytes of address space, which `ulimit -v` may refuse. Patterns then read every file.
    if (!(error instanceof RangeError)) throw error
    isRefused = true
  }
})

const grammarOf = memoize((name: string) => compile(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`))

/** Undefined for a text that is too long, or too far from the language, to parse in bounded time and memory. */
export function parse(grammar: string, source: string): Tree | undefined {
  if (isRefused || source.length > MAX_LENGTH) return undefined
  const { Language, Parser } = treeSitter()
  const parser = parsers.get(grammar) ?? new Parser().setLanguage(Language.loadSync(grammarOf(grammar)))
  parsers.set(grammar, parser)
  // The work is counted and not timed, so a text is given up on every machine or on none.
  let [reads, rounds] = [2000 + source.length / 10, 200 + source.length / 10]
  const read = (at: number): string => (--reads < 0 ? '' : source.slice(at, at + CHUNK_LENGTH))
  let parsed: TreeSitter.Tree | null = null
  try {
    parsed = parser.parse(read, null, { progressCallback: () => --rounds < 0 })
    const tree = parsed && reads >= 0 ? copyTree(parsed, source) : undefined
    parsed?.delete()
    parser.reset()
    return tree
  } catch (error) {
    // Out of memory or of stack, it stops in mid-step and leaves its memory in no state to go on with.
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error
    abandoned.push(parsers, parsed)
    restart()
    return undefined
  }
}
