// Compares outlines with the definitions that tree-sitter finds, as bench/outlines/parse.py prints them.
import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { memoize } from '../src/base/collections.js'
import { outlineOf } from '../src/languages/outline/outline.js'
import { columns } from '../src/output/graph-text.js'
import { decodeText } from '../src/workspace/file-content.js'
import { percent, readArguments, readRecords } from './script.js'

interface Parsed {
  path: string
  name: string
  line: number
  lastLine: number
}

const { positionals, values } = readArguments('npm run bench:outlines -- [--misses] PARSED.jsonl…', {
  misses: { type: 'boolean' },
})
const outlineIn = memoize((path: string) => outlineOf(path, decodeText(readFileSync(path))))

/** The grammars keep quotes, type arguments and owners in a name. */
const bare = (name: string): string =>
  name
    .replace(/(?<=\w)<.*>$|["'`()[\]\\]/g, '')
    .replace(/^.*\w[.:](?=\w)/, '')
    .trim()

const rows = positionals.map((file) => {
  const results = readRecords<Parsed>(file).map(({ path, name, line, lastLine }) => {
    const found = outlineIn(path).findLast(
      (each) => each.firstLine <= line && line <= each.lastLine && bare(each.name) === bare(name),
    )
    // A function of several clauses runs past all but its last.
    const isWhole = found !== undefined && found.lastLine >= lastLine
    if (values.misses && !isWhole) console.log(`${found ? 'cut short' : 'missed'} ${path}:${line} ${name}`)
    return [Number(found !== undefined), Number(isWhole)] as const
  })
  const share = (at: 0 | 1): string => percent(results.map((result) => result[at]))
  return [basename(file, '.jsonl'), String(results.length), share(0), share(1)]
})
console.log(columns([['', 'Definitions', 'Found, %', 'Whole, %'], ...rows]).join('\n'))
