import { unique } from '../../base/collections.js'
import { stemOf } from '../../base/paths.js'
import { textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { evaluateCondition, termsOf } from '../command-line/conditions.js'

// The output may not depend on the machine, so one platform is assumed.
const HOLDS = /^(?:linux|unix|amd64|cgo|gc|go1\.\d+)$/
const OTHER_PLATFORM =
  /^(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)$/
const MOST_TAGS = 6

/** The fewest build tags, beyond `given`, with which a file is compiled. Undefined if none will do. */
export function tagsToBuild(files: FileSource, path: string, given: string[] = []): string[] | undefined {
  const suffixes = stemOf(path)
    .replace(/_test$/, '')
    .split('_')
    .slice(1)
  const platform = HOLDS.test(suffixes.at(-1) ?? '') ? suffixes.slice(-2) : suffixes.slice(-1)
  if (platform.some((word) => OTHER_PLATFORM.test(word))) return undefined
  const tokens = constraintOf(textIn(files, path)).match(/[\w.]+|&&|\|\||[!()]/g) ?? []
  const isFree = (tag: string): boolean => !HOLDS.test(tag) && !OTHER_PLATFORM.test(tag) && tag !== 'ignore'
  let choices: string[][] = [[]]
  for (const tag of unique(termsOf(tokens)).filter(isFree).slice(0, MOST_TAGS)) {
    choices = [...choices, ...choices.map((tags) => [...tags, tag])]
  }
  return choices
    .sort((a, b) => a.length - b.length)
    .find((tags) => evaluateCondition(tokens, (tag) => HOLDS.test(tag) || tags.includes(tag) || given.includes(tag)))
}

function constraintOf(text: string): string {
  const header = text.slice(0, Math.max(0, text.search(/^package /m)))
  const current = /^\/\/go:build (.*)/m.exec(header)?.[1]
  if (current !== undefined) return current
  const older = [...header.matchAll(/^\/\/ \+build (.*)/gm)]
  return older.map(([, line = '']) => `(${line.trim().replace(/\s+/g, '||').replaceAll(',', '&&')})`).join('&&')
}
