import { groupBy } from '../../base/collections.js'
import { oneLine } from '../../base/lines.js'
import { languageOf } from '../../languages/index.js'
import { occurrences } from '../../languages/names/file-names.js'
import { isPeripheral, roleOf } from '../../languages/roles.js'
import type { Edit } from './edit.js'

/** A flag, a settings key or an environment variable that a change took out of a file. */
export interface RemovedString {
  path: string
  /** As users type it. */
  name: string
  /** As the code spells it, which for a flag may be without its dashes. */
  written: string
  /** What took its place on a line that is otherwise the same. */
  successor: string | undefined
  /** The line declared it, as a parser's option does, and did not merely read or pass it. */
  wasDeclared: boolean
}

const FLAG = /(?<![\w-])--[a-z][a-z\d]*(?:-[a-z\d]+)*(?![\w-])/g
const VARIABLE = /(?<=["'`]|\benv\.|\$\{?)[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g
const KEY = /(?<=["'`])[a-z][a-z\d]*(?:[._-][a-z][a-z\d]*|[A-Z][a-z\d]+)+(?=["'`])/g
/** A key of an object, or of a settings file. */
const LABEL = /(?<=^\s*)[a-z][a-z\d]*(?:[_-][a-z][a-z\d]*|[A-Z][a-z\d]+)+(?=\??\s*[:=])/g
/** Many parsers are given a flag without its dashes. */
const BARE_FLAG =
  /(?<=(?:\b[fF]lags?(?:\(\))?\.(?!Get|Lookup|Changed|Set)\w+\((?:&[\w.]+, )?|\blong ?[(=] ?)")[a-z][a-z\d-]+(?=")/g
const DECLARES = /(?:option|argument|\bflags?)\w*(?:\(\))?[.(]|\blong\b/i
/** A flag that is only passed on, or shown as an example, is another program's. */
const COMPARES_FLAG =
  /(?:==|\bcase|\bwhen|includes\(|has\(|^)\s*["']?(?:-\w["']? ?[|,] ?["']?)?--[\w-]+(?:["']\s*(?:[):|&]|=>|in\b|$)|\))|["']--[\w-]+["'] in\b/
const SETTINGS = /config|settings|options|schema|defaults|\benv/i
const SETTINGS_FILE = /\.(?:ya?ml|toml|json|ini|cfg|properties)$/

/** The strings that users type and that the edits leave in none of the changed product files. */
export function removedStrings(edits: readonly Edit[]): RemovedString[] {
  const isProduct = (path: string): boolean =>
    !isPeripheral(path, 'source') &&
    (roleOf(path) === 'source' || (SETTINGS_FILE.test(path) && SETTINGS.test(path) && roleOf(path) === 'other'))
  const product = edits.filter(({ path }) => isProduct(path))
  const added = product.map(({ hunks, after }) => hunks.map((hunk) => addedBy(hunk, after)).join('\n')).join('\n')
  const removed = product.flatMap(({ path, hunks, after }) => {
    return hunks.flatMap((hunk) =>
      hunk.removed.flatMap((line, at) => {
        const around = `${hunk.removed[at - 1] ?? after.lines().text(oneLine(hunk.firstLine - 1))} ${line}`
        return stringsIn(line, path).flatMap(({ name, written }) => {
          const wasDeclared = declaresFlag(around, name)
          if (spells(added, written) || (!wasDeclared && spells(after.text(), written))) return []
          if (name.startsWith('--') && !wasDeclared && !COMPARES_FLAG.test(line)) return []
          const [head = '', tail = ''] = line.split(written)
          const twin = addedBy(hunk, after)
            .split('\n')
            .find((other) => other.startsWith(head) && other.endsWith(tail))
          const successor = twin?.slice(head.length, twin.length - tail.length)
          return { path, name, written, wasDeclared, successor: successor?.match(/^[\w.-]+$/)?.[0] }
        })
      }),
    )
  })
  return [...groupBy(removed, ({ name }) => name).values()].flatMap(
    (alike) => alike.find(({ wasDeclared }) => wasDeclared) ?? alike.slice(0, 1),
  )
}

/** Whether a line, given with the one above it, tells a parser of the flag. */
export const declaresFlag = (lines: string, name: string): boolean =>
  name.startsWith('--') &&
  DECLARES.test(lines) &&
  ((lines.match(BARE_FLAG) ?? []).some((bare) => `--${bare}` === name) ||
    new RegExp(`["'](?:-\\w,? )?${name}["' =/]`).test(lines))

const addedBy = ({ firstLine, count }: Edit['hunks'][number], after: Edit['after']): string =>
  after.lines().text({ firstLine, lastLine: firstLine + count - 1 })

function stringsIn(line: string, path: string): Array<{ name: string; written: string }> {
  if (line.length > 500 || /^\s*(?:\/\/|\/?\*|# |-- |import\b|from\b)|\brequire\(/.test(line)) return []
  const bare = line.match(BARE_FLAG) ?? []
  const isSetting = SETTINGS.test(path) || SETTINGS.test(line)
  const others = [
    FLAG,
    VARIABLE,
    ...(isSetting ? [KEY] : []),
    ...(SETTINGS.test(path) || !languageOf(path) ? [LABEL] : []),
  ]
    .flatMap((shape) => line.match(shape) ?? [])
    .filter((name) => !bare.some((flag) => flag === name) && !/\.(?:json|[jt]s|py|go|md|ya?ml|toml|txt)$/.test(name))
  return [
    ...bare.map((written) => ({ name: `--${written}`, written })),
    ...others.map((name) => ({ name, written: name })),
  ]
}

/** The offsets at which a text has the string whole: `--top` is not in `--top-files`. */
export const typedAt = (text: string, name: string): number[] =>
  [...occurrences(text, name)].filter(
    (at) =>
      !/^-\w/.test(text.slice(at + name.length, at + name.length + 2)) &&
      !/\w-$/.test(text.slice(Math.max(0, at - 2), at)),
  )

const spells = (text: string, name: string): boolean => typedAt(text, name).length > 0
