import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { pipeline } from 'node:stream/promises'
import { append } from '../base/collections.js'
import { CtxError } from '../base/errors.js'

/** Ripgrep reads only its input, never a file or the user's config, and prints where each matching line starts. */
const OPTIONS = ['--no-config', '--text', '--crlf', '--encoding=none', '--byte-offset', '--max-columns=1']
const NEWLINE = Buffer.from('\n')

/** A pattern that ripgrep refuses. The message is ripgrep's cause. */
export class PatternError extends Error {}

/**
 * The byte offsets of the lines that match any pattern, by the key of their text.
 * A text is copied at once, so its buffer may be reused for the next.
 */
export async function matchingLines<Key>(
  patterns: readonly string[],
  casing: '--smart-case' | '--case-sensitive',
  texts: Iterable<[Key, Buffer]>,
): Promise<Map<Key, number[]>> {
  // Few requests need these, and every start would pay for them.
  const [{ createInterface }, { text }] = await Promise.all([import('node:readline'), import('node:stream/consumers')])
  const expressions = patterns.map((each) => `--regexp=${each}`)
  const child = spawn(ripgrepPath(), [...OPTIONS, casing, ...expressions, '-'], { env: {} })
  const sent: Array<{ key: Key; start: number }> = []
  function* input(): Generator<Buffer> {
    let start = 0
    for (const [key, bytes] of texts) {
      if (bytes.length === 0) continue
      const chunk = Buffer.concat(bytes.at(-1) === NEWLINE[0] ? [bytes] : [bytes, NEWLINE])
      sent.push({ key, start })
      start += chunk.length
      yield chunk
    }
  }
  const found = new Map<Key, number[]>()
  let at = 0
  createInterface(child.stdout).on('line', (line) => {
    const offset = Number.parseInt(line, 10)
    while (offset >= (sent[at + 1]?.start ?? Infinity)) at++
    const { key, start } = sent[at] as (typeof sent)[number]
    append(found, key, offset - start)
  })
  // Ripgrep closes its input when it refuses a pattern, and its own words are the better error.
  const feeding = pipeline(input, child.stdin).catch((error: Error) => error)
  const [[status], complaint, fault] = await Promise.all([once(child, 'close'), text(child.stderr), feeding])
  if (status === 2) throw new PatternError(/^error: (.*)/m.exec(complaint)?.[1] ?? complaint.slice(4).split('\n')[0])
  if (fault || (status !== 0 && status !== 1)) throw fault ?? new Error(`ripgrep ended early: ${complaint}`)
  return found
}

/** The package's own entry is an ES module, which the command line's bundle cannot load on Node 20. */
function ripgrepPath(): string {
  const { platform, arch } = process
  const name = `@vscode/ripgrep-${platform}-${arch}`
  try {
    const { resolve } = createRequire(createRequire(import.meta.url).resolve('@vscode/ripgrep'))
    return resolve(`${name}/bin/${platform === 'win32' ? 'rg.exe' : 'rg'}`)
  } catch {
    throw new CtxError('no_ripgrep', `--grep needs the package ${name}. Install ctx with its optional dependencies.`)
  }
}
