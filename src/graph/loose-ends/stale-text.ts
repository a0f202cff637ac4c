// Messages and values that a change altered, and that a test, a doc or a comment still has as they were.
import { unique, uniqueBy } from '../../base/collections.js'
import { holdsLine } from '../../base/lines.js'
import { escapeRegExp, hasWhole, isDistinct, literalsOf, wordsOf } from '../../base/words.js'
import { isTestCode } from '../../languages/definition.js'
import { isPeripheral, roleOf } from '../../languages/roles.js'
import { type Change, isComment, isImport, type Lead, type LooseEnd, type Place } from './change.js'
import { formsOf } from './lists.js'
import { differenceOf, quoted, type Replacement } from './replacements.js'

const PLACEHOLDER = /\$?\{[^{}]*\}|%[-+#.\d]*[a-zA-Z]|\\[nt]/
const EXPECTED_OUTPUT = /\.(?:snap|golden|expected|stderr|stdout)$/
/** A text that more files or lines have is a common phrase, and no copy of the changed one. */
const MOST = { files: 12, lines: 12, phrases: 6 }
/** A message is looked for by runs of this many words, since a test may check only a part of it. */
const PHRASE = { words: 3, length: 11 }
/** Outside a test's own string, a copy of part of a message must be this long. */
const LEAST_COPIED_WORDS = 6

type Side = 'product' | 'test' | 'prose' | 'data'

/** What a line belongs to. */
function sideOf({ path, line, text }: Place, change: Change): Side {
  const role = roleOf(path)
  if (role === 'doc' || (role !== 'other' && isComment(text))) return 'prose'
  if (role === 'test' || EXPECTED_OUTPUT.test(path)) return 'test'
  if (role !== 'source') return 'data'
  const hasInlineTests = path.endsWith('.rs') || path.endsWith('.zig')
  return hasInlineTests &&
    change
      .facts(path)
      .raw.outline()
      .some((each) => holdsLine(each, line) && isTestCode(each))
    ? 'test'
    : 'product'
}

const trimmed = (text: string): string => text.replace(/^[^\p{L}\d-]+|[^\p{L}\d]+$/gu, '')
const runsOf = (words: string[], length: number): string[] =>
  words.slice(length - 1).map((_, at) => trimmed(words.slice(at, at + length).join(' ')))

export function staleTextLeads(
  replacements: readonly Replacement[],
  added: Map<string, string[]>,
  change: Change,
): Lead[] {
  const addedTo = (isTest: boolean): string =>
    [...added].flatMap(([path, lines]) => (roleOf(path) === (isTest ? 'test' : 'source') ? lines : [])).join('\n')
  const written = { product: addedTo(false), test: addedTo(true) }
  const leads = replacements.flatMap((replacement) => {
    const { path, line, old } = replacement
    const side = sideOf({ path, line, text: old }, change)
    if (side === 'prose' || isImport(old) || (side !== 'test' && isPeripheral(path, 'source'))) return []
    const parts = side === 'data' ? [] : literalsOf(old).flatMap((literal) => literal.split(PLACEHOLDER).map(trimmed))
    return [
      ...parts.flatMap(
        (part) => messageLead(part, replacement, side as 'product' | 'test', written[side as 'test'], change) ?? [],
      ),
      ...(side === 'test' ? [] : valueLeads(replacement, change)),
    ]
  })
  return uniqueBy(leads, ({ texts }) => texts.join())
}

/** A string that the product no longer has, or that the tests now expect otherwise while the product still has it. */
function messageLead(
  part: string,
  { path, now }: Replacement,
  side: 'product' | 'test',
  written: string,
  change: Change,
): Lead | undefined {
  const words = part.split(' ')
  const isReworded = literalsOf(now ?? '').length > 0
  const isTelling =
    words.length > 1 ? part.length >= 8 : isReworded && (isDistinct(part) || /^\W.*\w{4}|\w\/\w/.test(part))
  if (!isTelling || hasWhole(written, part) || (side === 'test' && (!isReworded || words.length === 2)))
    return undefined
  const phrases = [
    ...runsOf(words, 2).filter(({ length }) => length >= 2 * PHRASE.length - 8),
    ...runsOf(words, PHRASE.words),
  ].filter((phrase) => phrase.length >= PHRASE.length && !written.includes(phrase))
  const texts = unique([part, ...(side === 'product' ? phrases.slice(-MOST.phrases) : [])])
  const copies = runsOf(words, LEAST_COPIED_WORDS)
  return {
    texts,
    follow: (holdersOf) =>
      texts.flatMap((text) => {
        const all = holdersOf(text).length > MOST.files ? [] : change.placesOf(text, holdersOf(text))
        const on = (wanted: Side): Place[] => all.filter((place) => sideOf(place, change) === wanted)
        if (all.length > MOST.lines || on(side).length > 0) return []
        const isCopy = (place: Place): boolean =>
          (text === part && (isReworded || words.length > PHRASE.words)) ||
          copies.some((copy) => place.text.includes(copy))
        const isExpected = (place: Place): boolean =>
          literalsOf(place.text).some((literal) => literal.includes(text) && part.includes(trimmed(literal)))
        // A few words in a sentence may be anyone's, unless they are quoted.
        const isCited = (place: Place): boolean =>
          words.length > PHRASE.words ||
          literalsOf(place.text).some((each) => each.includes(text)) ||
          place.text === part
        const sources = on('product').filter(
          (place) => !change.editOf.has(place.path) && literalsOf(place.text).some((each) => each.includes(text)),
        )
        const places =
          side === 'test'
            ? on('product').length === 1
              ? sources
              : []
            : [
                ...on('test').filter((place) => isCopy(place) || isExpected(place)),
                ...on('prose').filter(
                  (place) =>
                    isCopy(place) && isCited(place) && (isReworded || change.usuallyChangesWith(path, place.path)),
                ),
              ]
        const fact =
          side === 'test'
            ? `${path} no longer expects ${quoted(part)}`
            : `${path} no longer has the text ${quoted(part)}`
        return places
          .filter((place) => !change.wrote(place) && change.facts(place.path).shows(place.line, text))
          .map(
            (place): LooseEnd => ({
              kind: side === 'test' ? 'same_code' : 'stale_text',
              source_path: place.path,
              line: place.line,
              message: `${fact}, but this line still has ${place.text.includes(part) ? 'it' : 'part of it'}.`,
            }),
          )
      }),
  }
}

const VALUE = /^[\w.-]+$/
const NAME_BEFORE_VALUE = /([A-Za-z_][\w-]*)["']?\s*(?::\s*[\w&<>]+\s*)?(?:=|:=|:)\s*["'^~]*$/
/** How far above a value its own comment, or the flag that it belongs to, may stand. */
const NEARBY_LINES = 4

/** A setting with a new value, and the lines that give its name with the old one. */
function valueLeads({ path, line, old, now = old }: Replacement, change: Change): Lead[] {
  const { before, was, is } = differenceOf(old, now)
  const isValue = (text: string): boolean =>
    VALUE.test(text) && (/^(?:-?\d|true$|false$)/i.test(text) || /["']$/.test(before))
  if (!isValue(was) || !isValue(is)) return []
  const above = change.maskedLines(path).slice(Math.max(0, line - 1 - NEARBY_LINES), line - 1)
  const key = NAME_BEFORE_VALUE.exec(before)?.[1] ?? ''
  const flag =
    /--[a-z][\w-]+/.exec(before)?.[0] ??
    (key === 'default'
      ? above
          .join()
          .match(/--[a-z][\w-]+/g)
          ?.at(-1)
      : undefined)
  const name = flag ?? key
  const isVersion = /\d\.\d+\.\d/.test(was)
  const words = wordsOf(name).filter((word) => word !== 'default')
  const texts = isVersion
    ? [was]
    : words.length > 1
      ? [name, ...formsOf(words), words.join(' ')]
      : flag || /^[A-Z_]{4,}$/.test(name)
        ? [name]
        : []
  const oldValue = new RegExp(`(?<![\\w.-])${escapeRegExp(was)}(?:m?s|[kmg]b?)?(?![\\w-]|[.,]\\d)`, 'i')
  const isStale = (place: Place): boolean =>
    oldValue.test(place.text) &&
    !hasWhole(place.text, is) &&
    !change.wrote(place) &&
    change.facts(place.path).shows(place.line, was)
  const comments = above.flatMap((text, at) =>
    above.slice(at).every((each) => isComment(each.trim()))
      ? { path, line: line - above.length + at, text: text.trim() }
      : [],
  )
  const follow: Lead['follow'] = (holdersOf) => {
    const places = texts
      .flatMap((text) => (holdersOf(text).length > 4 * MOST.files ? [] : change.placesOf(text, holdersOf(text))))
      .filter(isStale)
    const elsewhere = places.filter((place) => {
      const side = sideOf(place, change)
      // A version is one value wherever it has the same name. A test may well set another value than the usual one.
      if (isVersion)
        return (
          hasWhole(place.text.toLowerCase().replaceAll('_', ' '), words.join(' ')) &&
          side !== 'test' &&
          !isPeripheral(place.path, roleOf(place.path))
        )
      return (
        side === 'prose' ||
        (side === 'test' &&
          /assert|expect|should|want/i.test(place.text) &&
          /^[A-Z_\d]+$/.test(name) &&
          hasWhole(place.text, name))
      )
    })
    const message = `${path} changed ${name} from ${was} to ${is}, but this line still has ${was}.`
    return [
      ...(/^[01]$/.test(was) ? [] : comments.filter(isStale)),
      ...(elsewhere.length > MOST.lines ? [] : elsewhere),
    ].map((place) => ({
      kind: 'stale_text',
      source_path: place.path,
      line: place.line,
      message,
    }))
  }
  return name === '' ? [] : [{ texts, follow }]
}
