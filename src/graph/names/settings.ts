// Follows a flag, an environment variable or a settings key, which no import leads to, by the forms of its name.
import { unique, uniqueBy } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { compareText } from '../../base/paths.js'
import { languageOf } from '../../languages/index.js'
import type { Body } from '../../languages/names/bodies.js'
import { isCode, isOwnSource, isPeripheral, roleOf } from '../../languages/roles.js'
import { findWords } from '../find-words.js'
import type { Unread } from '../unread.js'
import { type Defined, valueAt } from './meaning.js'
import { inReadingOrder, nearestFirst, type Use, type UseFinder } from './uses.js'

export interface Setting {
  /** The forms in which the workspace writes it. */
  forms: string[]
  /** One line each. A variable of the environment is declared by nothing but the code that reads it. */
  declarations: Defined[]
  uses: Use[]
  unread: Unread[]
}

/** What tells that a line is about a setting, and not about a variable that has the same words. */
type Sign = 'flag' | 'key' | 'environment'

/** Many parsers are given a flag without its dashes. */
export const BARE_FLAG =
  /(?<=(?:[fF]lags?(?:\(\))?\.(?!Get|Lookup|Changed|Set)\w+\((?:&[\w.]+, )?|\blong ?[(=] ?)")[a-z][a-z\d-]+(?=")/g
export const SETTINGS = /config|settings|options|schema|defaults|\benv/i
export const SETTINGS_FILE = /\.(?:ya?ml|toml|json|ini|cfg|properties)$/
const DECLARES = /(?:option|argument|flags?)\w*(?:\(\))?[.(]|\blong\b/i
const ENVIRONMENT = /(?:env(?:iron(?:ment)?|var)?\w*(?:\.get|::var\w*)?\s*[.([=]\s*["'`]?|\$\{?)$/i
const FILE_ENDING = /^\.(?:\d|(?:xml|json|md|txt|go|py|[jt]s|rs|ya?ml)\b(?!\())/
const LONGEST_LINE = 500

/** Whether a line, given with the one above it, tells a parser of the flag. */
export const declaresFlag = (lines: string, name: string): boolean =>
  name.startsWith('--') &&
  DECLARES.test(lines) &&
  ((lines.match(BARE_FLAG) ?? []).some((bare) => `--${bare}` === name) ||
    new RegExp(`["'](?:-\\w,? )?${name}["' =/]`).test(lines))

/**
 * The setting that `asked` names. A name with a dash can be nothing else. Any other is taken for one only if some
 * line declares it as a flag or a key, or reads it from the environment.
 */
export function findSetting(asked: string, finder: UseFinder): Setting | undefined {
  if (!/^(?:--)?[A-Za-z][\w.-]*$/.test(asked)) return undefined
  const readings = readingsOf(asked)
  const isSure = asked.includes('-')
  if (readings[0]?.length === 1 && !isSure) return undefined
  const all = readings.map((words) => placesOf(words, asked.includes('.'), finder))
  // A shorter reading counts only where it is declared: `SHOP_DRY_RUN` may be `--dry-run`, but not any `dryRun`.
  const places = all.flatMap((some, at) => (at === 0 || some.some(({ sign }) => sign) ? some : []))
  if (!isSure && !places.some(({ sign }) => sign)) return undefined
  const declared = places.filter(({ sign }) => sign === 'flag' || sign === 'key')
  const lineOf = ({ path, line }: Use): string => `${line} ${path}`
  const signed = declared.length > 0 ? declared : places.filter(({ sign }) => sign)
  const flagsFirst = signed.sort((a, b) => Number(b.sign === 'flag') - Number(a.sign === 'flag'))
  const heads = uniqueBy(flagsFirst, lineOf)
  const isHead = new Set(heads.map(lineOf))
  const forms = unique(places.map(({ form }) => form))
  return {
    forms,
    declarations: heads.map(({ path, line, form }) => ({ path, definition: valueAt(form, line) })),
    uses: inReadingOrder(places.filter((place) => !isHead.has(lineOf(place)))),
    unread: findWords(unique([asked, ...forms]), finder.binder.files).unread,
  }
}

/** The words of a name, and then the same without a negation, a program's prefix or the keys above it. */
function readingsOf(asked: string): string[][] {
  const wordsIn = (text: string): string[] =>
    text.match(/[A-Z]+\d*(?![a-z])|[A-Z]?[a-z\d]+/g)?.map((word) => word.toLowerCase()) ?? []
  const words = wordsIn(asked)
  const isNegated = asked.startsWith('--no-')
  const rest = isNegated || /^[A-Z\d_]+$/.test(asked) ? words.slice(1) : wordsIn(asked.replace(/.*\./, ''))
  return rest.length < words.length && (rest.length > 1 || isNegated) ? [words, rest] : [words]
}

interface Place extends Use {
  form: string
  sign: Sign | undefined
}

function placesOf(words: string[], isDotted: boolean, finder: UseFinder): Place[] {
  const { binder } = finder
  const [last = '', above] = words.toReversed()
  const joined = words.join(isDotted ? '[-_.]?' : '[-_]?')
  const anyCase = joined.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)
  // A settings file may have the last key of `redis.host` below the first.
  const nested = isDotted ? `|${last}(?=["']? ?[:=])` : ''
  const pattern = new RegExp(
    `(?<![\\w-])(?:--(?:no-)?${joined}|[A-Z\\d]{2,20}_${words.join('_').toUpperCase()}|${anyCase}${nested})(?!\\w|-\\w)`,
    'g',
  )
  const part = isDotted ? last : joined
  const quick = new RegExp(part, 'i')
  const found = [...findWords({ part }, binder.files).hits.values()].flat()
  const hits = uniqueBy(found, ({ path }) => path).sort((a, b) => compareText(a.path, b.path))
  return nearestFirst(hits).flatMap((each) => {
    const { path } = each
    const facts = binder.facts(path)
    const text = facts.raw.text()
    const lines = new LineIndex(text)
    const isSettingsFile = SETTINGS_FILE.test(path) && roleOf(path) === 'other' && !isPeripheral(path, 'other')
    return [...text.matchAll(pattern)].flatMap(({ 0: form, index: at }): Place | [] => {
      const before = text.slice(Math.max(0, at - LONGEST_LINE), at).replace(/^.*\n/s, '')
      const after = /.*/.exec(text.slice(at + form.length, at + form.length + LONGEST_LINE))?.[0] ?? ''
      const isKey = /^\s*(?:(?:pub|public|readonly) )?["']?$/.test(before) && /^["']?\??\s*(?::|=(?!=))/.test(after)
      if (isDotted && form === last && !(isKey && SETTINGS_FILE.test(path) && isBelow(text, at, above))) return []
      // One plain word is a setting only where it is written as a flag, a key, a member or a string.
      const isMarked = isKey || /\w\.$/.test(before) || (/["'`]$/.test(before) && /^["'`]/.test(after))
      if (words.length === 1 && !/^--|_/.test(form) && !isMarked) return []
      if (FILE_ENDING.test(after)) return []
      const line = lines.at(at)
      if (!facts.shows(line, form)) return []
      const isNeeded = ({ source }: Body): boolean => quick.test(source)
      const file = languageOf(path) && finder.admits(each) ? binder.fileAt(path, isNeeded) : undefined
      if (languageOf(path) && !file) finder.unexamined.add(path)
      const isLive = isCode(roleOf(path)) ? file?.placeAt(at) !== 'comment' : isSettingsFile
      const place = { path, line, form, certain: false }
      if (!isLive) return { ...place, kind: 'text', sign: undefined }
      const around = facts.raw.lines().text({ firstLine: Math.max(1, line - 1), lastLine: line })
      const flag = form.startsWith('--') ? form : `--${form}`
      const isField = file?.declared(form).some((one) => one.at === at && one.definition?.kind === 'field')
      const signs: Record<Sign, boolean | undefined> = {
        flag:
          (declaresFlag(around, flag) && /["'](?:-\w,? )?$/.test(before)) ||
          ((isKey || isField) && /\bflags?\.|#\[(?:arg|clap|structopt)\b/i.test(around)),
        key: ((isKey || isField) && SETTINGS.test(path)) || /default\w*\(["']$/i.test(before),
        environment: /^[A-Z\d_]+$/.test(form) && ENVIRONMENT.test(before),
      }
      const sign = (Object.keys(signs) as Sign[]).find((name) => signs[name])
      return { ...place, kind: 'reference', sign: isOwnSource(path) || isSettingsFile ? sign : undefined }
    })
  })
}

/** Whether the key at `at` belongs to `key`: that heads its table, or is the nearest with less indentation. */
function isBelow(text: string, at: number, key = ''): boolean {
  const before = text.slice(Math.max(0, at - 20 * LONGEST_LINE), at)
  const [own = '', ...lines] = before.split('\n').reverse()
  const indent = own.search(/\S|$/)
  const head = lines.find((line) => line.startsWith('[') || (/^\s*["'\w]/.test(line) && line.search(/\S/) < indent))
  return head?.match(/\w+(?=["']? ?[:=\]])/)?.[0].toLowerCase() === key
}
