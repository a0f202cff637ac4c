// Code that a change corrected in one place, and that still stands as it was in another.
import { uniqueBy } from '../../base/collections.js'
import { identifiersOf } from '../../base/words.js'
import { isTestCode } from '../../languages/definition.js'
import { isOwnSource, isPeripheral, roleOf } from '../../languages/roles.js'
import { headLineOf } from '../file-facts.js'
import { type Change, isComment, isImport, type Lead, type LooseEnd, type Place, unindented } from './change.js'
import { type Difference, differenceOf, quoted, type Replacement } from './replacements.js'

/** Code that a change altered, by which its copies are found. */
interface Correction {
  /** `line` was replaced or removed. `condition` is the part of a line around a new operator. `addition` has new lines above it. */
  form: 'line' | 'condition' | 'addition'
  text: string
  path: string
  /** Where the text stands, or stood, in today's file. */
  line: number
  /** What the change wrote there. */
  now: string
  /** By its form, it corrects a fault that a copy would have too. */
  isFix: boolean
}

/** Shorter code is the same by accident. With history as a witness, a line may be as short as a condition. */
const LEAST_LENGTH = { line: 22, condition: 12 }
/** Code that more places have is an idiom. A larger hunk, or a longer addition, is new work and no correction. */
const MOST = { files: 6, copies: 3, hunkLines: 2, addedLines: 6, additions: 30, lineLength: 400 }
/** How far around a copy the variables of the new code, or that code itself, are looked for. */
const NEARBY = { variables: 60, code: 10 }
const OPERATORS = /^[^\w,;{}"'`]*[<>=!&|+*/?-][^\w,;{}"'`]*$|^ ?[-+] ?1 ?$|^(?:and|or|not ?)+$/
const VISIBILITY = /^(?:\s|pub|\(crate\)|public|private|protected|internal|export|final|readonly)+$/
const GUARD = /^(?:if|unless)\b.*\b(?:return|raise|throw|continue|break|panic)\b/
const VARIABLE = /(?<![\w.]|::)[a-z_]\w*(?![\w(!]|\s*[:=](?!=))/g
const KEYWORD =
  /^(?:if|unless|not|and|or|is|in|nil|null|undefined|true|false|return|raise|throw|new|await|continue|break|self|this)$/
const STRING_OR_COMMENT = /(["'`])(?:\\.|(?!\1)[^\\])*\1|\s(?:\/\/|#).*/g

export function sameCodeLeads(replacements: readonly Replacement[], change: Change): Lead[] {
  const corrections = [...replacements.flatMap(correctionsOf), ...additionsOf(change).slice(0, MOST.additions)]
  const sought = corrections.filter(({ text }) => text.length >= LEAST_LENGTH.condition && !isImport(text))
  const distinct = uniqueBy(sought, ({ form, text }) => form + text)
  return distinct.map((each) => ({
    texts: [each.text],
    follow: (holdersOf) => copiesOf(each, holdersOf(each.text), change),
  }))
}

function correctionsOf({ path, line, old, now, hunk }: Replacement): Correction[] {
  if (hunk.removed.length > MOST.hunkLines || (!now && old.length < LEAST_LENGTH.line)) return []
  const difference = differenceOf(old, now ?? '')
  const { before, was, is, after } = difference
  if (VISIBILITY.test(was + is)) return []
  const isInPlace = now !== undefined && hunk.count === hunk.removed.length && isOwnSource(path) && !isComment(old)
  const isOperator = isInPlace && OPERATORS.test(was + is) && !/^[&*?]$/.test(was + is)
  const isFix = isOperator || (isInPlace && old.length >= LEAST_LENGTH.line && altersExpression(difference))
  const whole: Correction = { form: 'line', text: old, path, line, now: now ?? '', isFix }
  const operands = `${/[\w.$()[\]]*\s*[<>=!]*$/.exec(before)?.[0]}${was}${/^[<>=]*\s*[\w.$]*/.exec(after)?.[0]}`
  const text = operands.replace(/^\W+|^(?:if|while)\(/, '')
  // Any code may compare with nothing, and be right to.
  const isTelling = /\w\W+\w/.test(text) && !/\b(?:nil|null|None|undefined)$/.test(text) && !now?.includes(text)
  return isOperator && isTelling ? [whole, { ...whole, form: 'condition', text }] : [whole]
}

/** What only gains or loses a qualifier, a sigil or a variable is adapted to its own surroundings, and fixes nothing. */
function altersExpression({ before, was, is, after }: Difference): boolean {
  const isValue = /^\d|^(?:true|false)/i.test(was)
  const isCallOrString = !(was + is).endsWith('.') && /^\w*\(|^["']/.test(after)
  const isAdapted = /^[\w.&]*$/.test(was + is) && !isValue && !isCallOrString
  return /\w/.test(was + is) && !isAdapted && /[=(]|^\W*(?:if|while|return)\b/.test(before)
}

function additionsOf(change: Change): Correction[] {
  return change.edits.flatMap(({ path, hunks, before }) =>
    hunks.flatMap(({ afterLine, count, removed }): Correction | [] => {
      if (removed.length > 0 || count > MOST.addedLines || before.raw.text() === '' || !isOwnSource(path)) return []
      const lines = unindented(change.maskedLines(path).slice(afterLine, afterLine + count + 1))
      const added = lines.map((each) => each.slice(0, MOST.lineLength))
      const text = added.pop() ?? ''
      const now = added.filter((each) => each !== '' && !isComment(each)).join(' ')
      if (now === '' || text.length < LEAST_LENGTH.line || isComment(text) || isImport(now)) return []
      return { form: 'addition', text, path, line: afterLine + count + 1, now, isFix: GUARD.test(now) }
    }),
  )
}

function copiesOf({ form, text, path, line, now, isFix }: Correction, holders: string[], change: Change): LooseEnd[] {
  if (holders.length > MOST.files) return []
  const around = ({ path, line }: Place, reach: number): string[] =>
    unindented(change.rawLines(path).slice(Math.max(0, line - 1 - reach), line + NEARBY.code))
  const isCorrected = (place: Place): boolean =>
    change.wrote(place) ||
    (form === 'addition' && around(place, NEARBY.code).some((each) => each.length > 5 && now.startsWith(each)))
  const copies = change
    .placesOf(text, holders)
    .filter((place) => (form === 'condition' || place.text === text) && !isCorrected(place))
  if (copies.length > MOST.copies) return []

  const had = new Set(form === 'addition' ? [] : identifiersOf(text))
  const variables = (now.replace(STRING_OR_COMMENT, '').match(VARIABLE) ?? []).filter(
    (word) => !had.has(word) && !KEYWORD.test(word),
  )
  /** Whether the new code could stand there: in a body, in the same sort of file, which has the variables that it needs. */
  function takesFix(place: Place): boolean {
    const holder = change.facts(place.path).holderOf(place.line)
    const isHead = holder !== undefined && holder.lastLine > holder.firstLine && place.line <= headLineOf(holder)
    const known = new Set(identifiersOf(around(place, NEARBY.variables).join('\n')))
    const hasVariables = form === 'condition' || variables.every((word) => known.has(word))
    const isAlike = roleOf(place.path) === roleOf(path) && !isPeripheral(place.path, roleOf(path))
    return isAlike && !isTestCode(holder) && !isHead && hasVariables
  }
  const isPartner = ({ path: other }: Place): boolean =>
    copies.every((each) => each.path === other) && !change.editOf.has(other) && change.usuallyChangesWith(path, other)
  const message =
    form === 'addition'
      ? `The change put ${quoted(now)} before ${quoted(text)} at ${path}:${line}, but not before the same line here.`
      : `The change ${now ? 'replaced' : 'removed'} ${quoted(text)} at ${path}:${line}, but the same code still stands here.`
  const left = copies.filter((place) => ((isFix && !isComment(place.text)) || isPartner(place)) && takesFix(place))
  return change.looseEndsAt(left, text, 'same_code', message)
}
