// A setting to which a change gave a new value, and the lines that still give its name with the old one.
import { escapeRegExp, hasWhole, wordsOf } from '../../base/words.js'
import { isPeripheral, roleOf } from '../../languages/roles.js'
import { type Change, isComment, isImport, type Lead, type Place, unindented } from './change.js'
import { formsOf } from './lists.js'
import { differenceOf, type Replacement } from './replacements.js'

const NAME_BEFORE_VALUE = /([A-Za-z_][\w-]*)["']?\s*(?::\s*[\w&<>]+\s*)?(?:=|:=|:)\s*["'^~]*$/
const FLAG = /--[a-z][\w-]+/g
const CONSTANT = /^[A-Z_\d]{4,}$/
/** How far above a value its own comment, or the flag that it belongs to, may stand. */
const NEARBY_LINES = 4
const MOST = { files: 48, lines: 12 }

export function oldValueLead({ path, line, old, now = old }: Replacement, change: Change): Lead | [] {
  const { before, was, is } = differenceOf(old, now)
  const isValue = (text: string): boolean =>
    /^[\w.-]+$/.test(text) && (/^(?:-?\d|true$|false$)/i.test(text) || /["']$/.test(before))
  if (!isValue(was) || !isValue(is) || isImport(old) || isPeripheral(path, 'source')) return []
  if (['test', 'prose'].includes(change.sideOf({ path, line, text: old }))) return []
  const above = unindented(change.maskedLines(path).slice(Math.max(0, line - 1 - NEARBY_LINES), line - 1))
  const key = NAME_BEFORE_VALUE.exec(before)?.[1] ?? ''
  const name = `${key === 'default' ? above : ''} ${before}`.match(FLAG)?.at(-1) ?? key
  const words = wordsOf(name).filter((word) => word !== 'default')
  if (name === '') return []

  const oldValue = new RegExp(`(?<![\\w.-])${escapeRegExp(was)}(?:m?s|[kmg]b?)?(?![\\w-]|[.,]\\d)`, 'i')
  const isStale = ({ text }: Place): boolean => oldValue.test(text) && !hasWhole(text, is)
  const isVersion = /\d\.\d+\.\d/.test(was)
  function speaksOfIt(place: Place): boolean {
    const side = change.sideOf(place)
    // A version is one value wherever it has the same name.
    if (isVersion)
      return (
        side !== 'test' &&
        !isPeripheral(place.path, roleOf(place.path)) &&
        hasWhole(place.text.toLowerCase().replaceAll('_', ' '), words.join(' '))
      )
    // A test may well set another value than the usual one, so only what it asserts of a constant counts.
    const asserts = CONSTANT.test(name) && hasWhole(place.text, name) && /assert|expect|should|want/i.test(place.text)
    return side === 'prose' || (side === 'test' && asserts)
  }
  // One plain word, such as `timeout`, names too many things.
  const alone = name.startsWith('--') || CONSTANT.test(name) ? [name] : []
  const names = words.length > 1 ? [name, ...formsOf(words), words.join(' ')] : alone
  const texts = isVersion ? [was] : names
  const comments = above.flatMap((text, at) =>
    above.slice(at).every(isComment) && !/^[01]$/.test(was) ? { path, line: line - above.length + at, text } : [],
  )
  const follow: Lead['follow'] = (holdersOf) => {
    const elsewhere = texts
      .flatMap((text) => (holdersOf(text).length > MOST.files ? [] : change.placesOf(text, holdersOf(text))))
      .filter((place) => isStale(place) && speaksOfIt(place))
    const places = [...comments.filter(isStale), ...(elsewhere.length > MOST.lines ? [] : elsewhere)]
    const message = `${path} changed ${name} from ${was} to ${is}, but this line still has ${was}.`
    return change.looseEndsAt(places, was, 'stale_text', message)
  }
  return { texts, follow }
}
