import { unique } from '../../base/collections.js'
import { folderOf, stemOf } from '../../base/paths.js'
import { filesIn, perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { evaluateCondition, termsOf } from '../command-line/conditions.js'

// What decides whether a Go test runs: the build constraints of its file, and the conditions on which it skips itself.

// The output may not depend on the machine, so one platform is assumed.
const HOLDS = /^(?:linux|unix|amd64|cgo|gc|go1\.\d+)$/
const OTHER_PLATFORM =
  /^(?:aix|android|darwin|dragonfly|freebsd|illumos|ios|js|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)$/
const MOST_TAGS = 6

/** The fewest build tags, beyond `given`, with which a file is compiled. Undefined if none will do. */
export function tagsToBuild(files: FileSource, path: string, given: string[] = []): string[] | undefined {
  const [, ...suffixes] = stemOf(path)
    .replace(/_test$/, '')
    .split('_')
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

const MOST_DEPTH = 3
/** A variable with such a name may turn on a test that costs money or data, so it is left for a person to set. */
const RISKY = /LIVE|REAL|PROD|DESTR|DANGER|NETWORK|ONLINE|REMOTE|CLOUD|PAID|ACC$|UPDATE|KEY|TOKEN/
/** At the top level of a function: a skip, a skip on a condition, or a call that is handed the test. */
const STEP =
  /^\t(?:\w+\.Skip(?:f|Now)?\(|if (?<condition>.*) \{\s+(?:\/\/.*\s+)?\w+\.Skip(?<why>.*)|(?:[\w, ]+ :?= )?(?<helper>\w+)\((?:t|b|f|tb)\b)/gm

/** The source of each function of a file, by its name. */
export const functionsOf = perFile((files, path) => {
  const [, ...sources] = textIn(files, path).split(/^func /m)
  return new Map(sources.map((source) => [/^[\p{L}\p{N}_]*/u.exec(source)?.[0] ?? '', source]))
})

/** The variables to set so that a test does not skip itself. Undefined if it skips whatever a command could set. */
export const switchesFor = (files: FileSource, path: string, name: string): string[] | undefined =>
  switchesIn(files, path)(name, 0)

const switchesIn = perFile((files, path) => {
  const known = new Map<string, string[] | undefined>()
  return function visit(name: string, depth: number): string[] | undefined {
    if (known.has(name) || depth > MOST_DEPTH) return known.has(name) ? known.get(name) : []
    const source = functionsOf(files, path).get(name) ?? sharedHelpers(files, folderOf(path)).get(name) ?? ''
    const needs = Array.from(source.matchAll(STEP), ({ groups: { condition, why = '', helper } = {} }) =>
      helper ? visit(helper, depth + 1) : condition === undefined ? undefined : switchOf(condition, why),
    )
    known.set(name, needs.includes(undefined) ? undefined : unique(needs.flatMap((each) => each ?? [])))
    return known.get(name)
  }
})

const sharedHelpers = perFile(
  (files, folder) => new Map(filesIn(files, folder, '_test.go').flatMap((path) => [...functionsOf(files, path)])),
)

function switchOf(condition: string, why: string): string[] | undefined {
  const [, name, test = ''] = /^(?:\w+ := )?os\.Getenv\("(\w+)"\)(?:; \w+)? (!= "\w+"|== "")$/.exec(condition) ?? []
  if (name === undefined) return []
  // One that only has to be set may be an address or a key, unless the message gives its value.
  const value = /\w+/.exec(test)?.[0] ?? (why.includes(`${name}=1`) ? '1' : '')
  return /^(?:1|true|yes|on)$/.test(value) && !RISKY.test(name) ? [`${name}=${value}`] : undefined
}
