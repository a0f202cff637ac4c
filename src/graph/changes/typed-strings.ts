import { groupBy, memoize } from '../../base/collections.js'
import { oneLine } from '../../base/lines.js'
import { languageOf } from '../../languages/index.js'
import { occurrences } from '../../languages/names/file-names.js'
import { isPeripheral, roleOf } from '../../languages/roles.js'
import { isAt } from '../../privacy/spans.js'
import type { Sources } from '../names/modules.js'
import { BARE_FLAG, declaresFlag, SETTINGS, SETTINGS_FILE } from '../names/settings.js'
import type { Edit } from './edit.js'

/** A flag, a settings key or an environment variable that a change took out of a file. */
export interface RemovedString {
  path: string
  /** As users type it. */
  name: string
  /** As the code writes it, which for a flag may be without its dashes. */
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
/** A flag that is only passed on, or shown as an example, is another program's. */
const COMPARES_FLAG =
  /(?:==|\bcase|\bwhen|includes\(|has\(|^)\s*["']?(?:-\w["']? ?[|,] ?["']?)?--[\w-]+(?:["']\s*(?:[):|&]|=>|in\b|$)|\))|["']--[\w-]+["'] in\b/
const CLEARS_OR_SETS =
  /(?:\bdel(?:ete)? [\w$.]*\[?|\b(?:delete|remove\w*|unset\w*|clear\w*|setenv|putenv|set_var) ?\((?:[\w$.]+, )?|^\s*[\w.]+\.pop\()["'`]?$/i
const [AFTER_DASH, BEFORE_DASH] = [/(?<=\w-)/y, /-\w/y]
const OWN_SETTINGS = /config|settings|options|defaults|propert/i
/** Each costs a search of the changed text. */
const MAX_STRINGS = 2000

/** The strings that users type and that the edits leave in none of the changed product files. */
export function removedStrings(edits: Edit[], sources: Sources): { strings: RemovedString[]; untried: number } {
  const isProduct = (path: string): boolean =>
    !isPeripheral(path, 'source') &&
    (roleOf(path) === 'source' || (SETTINGS_FILE.test(path) && SETTINGS.test(path) && roleOf(path) === 'other'))
  const product = edits.filter(({ path }) => isProduct(path))
  const added = product.map(({ hunks, after }) => hunks.map((hunk) => addedBy(hunk, after)).join('\n')).join('\n')
  const isAdded = memoize((written: string) => typedAt(added, written).length > 0)
  let room = MAX_STRINGS
  const removed = product.flatMap(({ path, hunks, after }) => {
    const isKept = memoize((written: string) => typedAt(after.text(), written).length > 0)
    return hunks.flatMap((hunk) =>
      hunk.removed.flatMap((line, at) =>
        stringsIn(line, path, sources).flatMap(({ name, written }) => {
          const around = `${hunk.removed[at - 1] ?? after.lines().text(oneLine(hunk.afterLine))} ${line}`
          const wasDeclared = declaresFlag(around, name)
          if (name.startsWith('--') && !wasDeclared && !COMPARES_FLAG.test(line)) return []
          if (room-- <= 0 || isAdded(written) || (!wasDeclared && isKept(written))) return []
          const [head = '', tail = ''] = line.split(written)
          const news = addedBy(hunk, after).split('\n')
          const twin = news.find((other) => other.startsWith(head) && other.endsWith(tail))
          const successor = twin?.slice(head.length, twin.length - tail.length)
          return { path, name, written, wasDeclared, successor: successor?.match(/^[\w.-]+$/)?.[0] }
        }),
      ),
    )
  })
  const strings = [...groupBy(removed, ({ name }) => name).values()].flatMap(
    (alike) => alike.find(({ wasDeclared }) => wasDeclared) ?? alike.slice(0, 1),
  )
  return { strings, untried: Math.max(0, -room) }
}

const addedBy = ({ afterLine, count }: Edit['hunks'][number], after: Edit['after']): string =>
  after.lines().text({ firstLine: afterLine + 1, lastLine: afterLine + count })

/** Whether a key such as `rack.session` starts with the name of a package that the file takes from outside. */
function startsWithLibrary(key: string, path: string, { facts, locate }: Sources): boolean {
  const prefix = /^(\w+)\./.exec(key)?.[1]
  const imports = facts(path).raw.imports()
  return imports.some((each) => each.specifier.split(/\W/)[0] === prefix && locate(path, each).length === 0)
}

/** Whether the line only clears the key, or hands it to another program. Whoever reads it there is not affected. */
function onlyHandsOn(line: string, key: string): boolean {
  const at = line.indexOf(key)
  const [before, after] = [line.slice(0, at), line.slice(at + key.length)]
  return (
    CLEARS_OR_SETS.test(before) ||
    (/^["'`]?\]? ?= ?(?:None|null|nil|undefined)\b/.test(after) && /[[.]["'`]?$/.test(before)) ||
    (/\benv(?:iron)?(?:\[["'`]|\.)$/i.test(before) && /^["'`]?\]? ?=(?!=)/.test(after))
  )
}

function stringsIn(line: string, path: string, sources: Sources): Array<{ name: string; written: string }> {
  if (line.length > 500 || /^\s*(?:\/\/|\/?\*|# |-- |import\b|from\b)|\brequire\(/.test(line)) return []
  const bare = line.match(BARE_FLAG) ?? []
  const isSetting = SETTINGS.test(path) || SETTINGS.test(line)
  const hasLabels = SETTINGS.test(path) || !languageOf(path)
  const others = [FLAG, VARIABLE, ...(isSetting ? [KEY] : []), ...(hasLabels ? [LABEL] : [])]
    .flatMap((shape) => line.match(shape) ?? [])
    .filter((name) => !bare.some((flag) => flag === name) && !/\.(?:json|[jt]s|py|go|md|ya?ml|toml|txt)$/.test(name))
    .filter((name) => !onlyHandsOn(line, name))
    // In the project's own settings, a key may well be named after a library, as `redis.host` is.
    .filter((name) => OWN_SETTINGS.test(`${path} ${line}`) || !startsWithLibrary(name, path, sources))
    .map((name) => ({ name, written: name }))
  return [...bare.map((written) => ({ name: `--${written}`, written })), ...others]
}

/** The offsets at which a text has the string whole: `--top` is not in `--top-files`. */
export const typedAt = (text: string, name: string): number[] =>
  [...occurrences(text, name)].filter((at) => !isAt(text, at, AFTER_DASH) && !isAt(text, at + name.length, BEFORE_DASH))
