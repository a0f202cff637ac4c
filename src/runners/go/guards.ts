import { unique } from '../../base/collections.js'
import { folderOf } from '../../base/paths.js'
import { filesIn, perFile, textIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'

const MOST_DEPTH = 3
/** A switch with such a name guards more than time, and is left for a person to set. */
const RISKY = /LIVE|REAL|PROD|DESTR|DANGER|NETWORK|ONLINE|REMOTE|CLOUD|PAID|ACC$|UPDATE|KEY|TOKEN/
/** At the top level of a function: a skip, a skip on a condition, or a call that is handed the test. */
const STEP =
  /^\t(?:\w+\.Skip(?:f|Now)?\(|if (?<condition>.*) \{\s+(?:\/\/.*\s+)?\w+\.Skip(?<why>.*)|(?:[\w, ]+ :?= )?(?<helper>\w+)\((?:t|b|f|tb)\b)/gm

/** The source of each function of a file, by its name. */
export const functionsOf = perFile((files, path) => {
  const sources = textIn(files, path)
    .split(/^func /m)
    .slice(1)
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
