import { createRequire } from 'node:module'
import type { Node, Parser, Tree } from 'web-tree-sitter'
import { lazy, memoize } from '../../collections.js'

/** Parses `text` and lends its tree to `use`. The result is undefined if the parse was given up. */
export type WithTree = <T>(text: string, use: (root: Node) => T) => T | undefined

/** WebAssembly memory never shrinks, and a tree takes some thirty times the size of its text. */
const MAX_TEXT_LENGTH = 2 * 1024 * 1024
/** Minified code has nothing to outline, and some scanners read a line again for each token on it. */
const MAX_LINE_LENGTH = 20_000
/** The parser reports progress every hundred steps. Counting reports, unlike a clock, gives up at the same place each run. */
const CHARACTERS_PER_REPORT = 20
const SPARE_REPORTS = 200

const resolve = (file: string): string => createRequire(import.meta.url).resolve(file)

const loadRuntime = lazy(async () => {
  const [{ setFlagsFromString }, runtime] = await Promise.all([import('node:v8'), import('web-tree-sitter')])
  // Otherwise V8 optimizes each grammar in the background, and the process cannot exit for seconds.
  setFlagsFromString('--liftoff-only')
  await runtime.Parser.init({ locateFile: () => resolve('web-tree-sitter/web-tree-sitter.wasm') })
  return runtime
})

/** Starts what every grammar needs, for a caller that has time to spare. */
export function prepareParser(): void {
  // A failure shows again when a grammar is asked for.
  loadRuntime().catch(() => {})
}

/** The parser for a grammar of `@repomix/tree-sitter-wasms`, or undefined if it does not load. */
export const loadParser = memoize(async (grammar: string): Promise<WithTree | undefined> => {
  try {
    const { Language, Parser } = await loadRuntime()
    const file = resolve(`@repomix/tree-sitter-wasms/out/tree-sitter-${grammar}.wasm`)
    const parser = new Parser().setLanguage(await Language.load(file))
    return (text, use) => {
      const tree = parseWithinBudget(parser, text)
      try {
        return tree ? use(tree.rootNode) : undefined
      } finally {
        tree?.delete()
      }
    }
  } catch {
    return undefined
  }
})

function parseWithinBudget(parser: Parser, text: string): Tree | null {
  if (text.length > MAX_TEXT_LENGTH || hasLongLine(text)) return null
  let reportsLeft = SPARE_REPORTS + text.length / CHARACTERS_PER_REPORT
  try {
    // Without this, the parser would resume a parse that was given up.
    parser.reset()
    return parser.parse(text, null, { progressCallback: () => --reportsLeft < 0 })
  } catch {
    // A grammar's own scanner can trap on odd input.
    return null
  }
}

function hasLongLine(text: string): boolean {
  for (let start = 0; start + MAX_LINE_LENGTH < text.length; ) {
    const next = text.lastIndexOf('\n', start + MAX_LINE_LENGTH) + 1
    if (next <= start) return true
    start = next
  }
  return false
}
