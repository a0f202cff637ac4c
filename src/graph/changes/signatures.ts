// The calls and implementations that fitted a function's old signature, and do not fit its new one.
//
// Both signatures are read in the same way, so whatever is misread of a line also keeps it from fitting the old one.

import { firstOf, memoize, uniqueBy } from '../../base/collections.js'
import { oneLine } from '../../base/lines.js'
import { plural } from '../../base/phrases.js'
import { escapeRegExp, isDistinct } from '../../base/words.js'
import type { Definition } from '../../languages/definition.js'
import { familyOf } from '../../languages/index.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { Name } from '../../languages/names/reading.js'
import type { WordHit } from '../find-words.js'
import type { Binder } from '../names/binder.js'
import { type Defined, definedAmong } from '../names/meaning.js'
import type { Use } from '../names/uses.js'
import { FIT, fitOf } from './argument-types.js'
import { type Argument, argumentsAt, type Parameter, pairUp } from './arguments.js'
import type { ChangedSymbol } from './definitions.js'
import type { Edit } from './edit.js'
import { asUses, parametersOf, survivorsOf } from './members.js'

/** A line that does not fit. `fault` completes "This call …" or "This definition …". */
export interface Misfit extends Use {
  fault: string
}

interface Context {
  /** The files that contain the function's name. */
  hits: readonly WordHit[]
  binder: Binder
  editOf: ReadonlyMap<string, Edit>
}

interface Signature {
  file: FileNames
  definition: Definition
  parameters: Parameter[]
  /** How many values a Go function returns. */
  results: number | undefined
}

interface Call {
  file: FileNames
  name: Name
  given: Argument[]
  /** The offset after its closing parenthesis. */
  end: number
}

/** C++ is left out, since its default values stand in a header, apart from the definition. */
const READABLE = /\.(?:pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|cs|php|rb|c)$/
const PLAIN_JS = /\.[cm]?jsx?$/
/** An argument that stands for any number of them, or whose own commas would be counted. */
const UNCOUNTABLE = /^(?:\*|\.\.\.|lambda\b|(?:move )?\|)|\.\.\.$/
/** An edit this many lines below the name of a call may be one of its arguments. */
const CALL_LINES = 8
const MAX_CALLS = 400
const LITERAL_KINDS: Array<[literal: RegExp, type: RegExp]> = [
  [/^(["'`])[^"'`]*\1$/, /^(?:&?str|[sS]tring)$/],
  [/^-?\d[\d_.]*$/, /^(?:number|u?int\d*|float\d*|[iuf](?:\d+|size))$/],
  [/^(?:true|false)$/i, /^bool(?:ean)?$/],
]

export function misfitsOf(symbol: ChangedSymbol, uses: Use[], related: Defined[], context: Context): Misfit[] {
  const { hits, binder, editOf } = context
  const [first] = symbol.all as [Defined]
  const signaturesOf = (all: readonly Defined[]): Signature[] =>
    all.flatMap(({ path, definition }) => signatureIn(binder.fileAt(path), definition) ?? [])
  const { file: oldFile, definitions = [] } = symbol.earlier ?? {}
  const old = definitions.flatMap((definition) => signatureIn(oldFile, definition) ?? [])
  if (old.length === 0 || signaturesOf(symbol.all).length < symbol.all.length) return []
  const current = signaturesOf([...symbol.all, ...survivorsOf(first, hits, binder)])
  const { name: word, parents } = first.definition
  const homes = new Set([...symbol.all, ...related].map(({ path }) => path))
  const hasNoNamesake = (): boolean =>
    isDistinct(word) && hits.every(({ path }) => homes.has(path) || !binder.parsedFileAt(path)?.named(word).length)

  const ofCalls = uses.flatMap((use): Misfit | [] => {
    if (use.kind !== 'call' || familyOf(use.path) !== familyOf(first.path) || !(use.certain || hasNoNamesake()))
      return []
    const file = binder.fileAround(use.path, use.line)
    const called = file?.namesIn(oneLine(use.line)).filter(({ role }) => role === 'call') ?? []
    const named = called.filter(({ text }) => text === word || text === parents.at(-1))
    // Under an alias, the call is known only where the line has no other.
    const fault = firstOf(named.length > 0 || called.length > 1 ? named : called, (name) => {
      const call = callAt(file, name)
      if (!call) return undefined
      const before = old.find((signature) => faultOf(call, signature, binder) === undefined)
      const lastLine = call.file.lineAt(call.end - 1)
      const isEdited = editOf.get(use.path)?.wroteAny({ firstLine: use.line, lastLine })
      const faults = current.map(
        (now) => faultOf(call, now, binder) ?? (before && !isEdited ? shiftOf(call, before, now) : undefined),
      )
      return before && faults.every(Boolean) ? faults[0] : undefined
    })
    return fault ? { ...use, fault } : []
  })
  const ofRelated = related.flatMap((each): Misfit[] => {
    const [other] = signaturesOf([each])
    const isLeftBehind = other && old.some((was) => agree(was, other)) && !current.some((now) => agree(now, other))
    return asUses(isLeftBehind ? [each] : [], binder).map((use) => ({ ...use, fault: 'still has the old one' }))
  })
  return [...ofCalls, ...ofRelated]
}

/** The calls in changed functions that have more, fewer or other named arguments than any call of that name had before. */
export function editedCalls({ path, names, before, wroteAny }: Edit): Array<{ now: Call; before: Call[] }> {
  const [old, file] = READABLE.test(path) && before.raw.text() !== '' ? names() : []
  if (!old || !file) return []
  const callsOf = (within: FileNames, some: readonly Name[]): Call[] =>
    some.flatMap((name) => callAt(within, name) ?? [])
  const shapeOf = ({ name, given }: Call): string => `${name.text} ${given.map(({ label }) => label)} ${given.length}`
  const near = file.reading.names.filter(
    ({ role, at }) =>
      role === 'call' && wroteAny({ firstLine: file.lineAt(at), lastLine: file.lineAt(at) + CALL_LINES }),
  )
  const earlier = memoize((word: string) => callsOf(old, old.occurrencesOf(word).slice(0, MAX_CALLS)))
  return uniqueBy(callsOf(file, near.slice(0, MAX_CALLS)), shapeOf).flatMap((now) => {
    const before = earlier(now.name.text)
    return before.length > 0 && !before.some((call) => shapeOf(call) === shapeOf(now)) ? { now, before } : []
  })
}

/** The one definition that a call leads to, if that accepts one of the calls `before` and not this one. */
export function refusalOf(now: Call, before: Call[], binder: Binder): { refusing: Defined; fault: string } | undefined {
  const meaning = binder.meaningOf(now.file, now.name)
  const [refusing, overload] = meaning.is === 'declared' && meaning.certain ? definedAmong(meaning.all) : []
  if (!refusing || overload || survivorsOf(refusing, [], binder).length > 1) return undefined
  const signature = signatureIn(binder.fileAt(refusing.path), refusing.definition)
  if (!signature || before.every((call) => faultOf(call, signature, binder))) return undefined
  const fault = faultOf(now, signature, binder)
  // Plain JavaScript may leave out any argument.
  return fault && !(fault.startsWith('does not') && PLAIN_JS.test(refusing.path)) ? { refusing, fault } : undefined
}

function callAt(file: FileNames | undefined, name: Name): Call | undefined {
  const list = file && name.role === 'call' && argumentsAt(file, name.at + name.text.length)
  if (!file || !list || list.items.some(({ text }) => UNCOUNTABLE.test(text))) return undefined
  return { file, name, given: list.items, end: list.end }
}

function signatureIn(file: FileNames | undefined, definition: Definition): Signature | undefined {
  const list = file && READABLE.test(file.path) && parametersOf(file, definition)
  if (!file || !list) return undefined
  const after = file.path.endsWith('.go') ? file.text.slice(list.end, list.end + 400) : undefined
  const written = after === undefined ? undefined : /^ *(\(.*\)(?= \{|$)|[^{\s]?)/m.exec(after)?.[1]
  const results = written?.replace(/(?<=.)\([^()]*\)|\[[^\]]*\]/g, '').split(',')
  return { file, definition, parameters: list.items, results: results?.filter(Boolean).length }
}

const countOf = ({ parameters }: Signature): number => parameters.filter(({ isReceiver }) => !isReceiver).length

/** Whether one can stand for the other. In JavaScript, an implementation may leave out its last parameters. */
const agree = (a: Signature, b: Signature): boolean =>
  familyOf(a.file.path) === 'javascript' ||
  [a, b].some(({ parameters }) => parameters.some(({ isRest }) => isRest)) ||
  (countOf(a) === countOf(b) && a.results === b.results)

/** A method that is called on its type is handed its receiver. */
function wantedBy({ file, name }: Call, { parameters, definition }: Signature): Parameter[] {
  const isOnType = name.of?.is === 'name' && name.of.text === definition.parents.at(-1)
  const isHanded = file.text.endsWith('::', name.at) || isOnType || definition.parents.length === 0
  return parameters.filter(({ isReceiver, name }) => !isReceiver || (isHanded && !/^(?:cls|this)$/.test(name)))
}

/** Why the signature cannot accept the call, if it cannot. */
function faultOf(call: Call, signature: Signature, binder: Binder): string | undefined {
  const { file, name, given } = call
  const wanted = wantedBy(call, signature)
  const { taken, missing } = pairUp(given, wanted)
  const extra = given.find((_, at) => !taken[at])
  if (extra?.label) return `passes ${extra.label}, which is not a parameter`
  const inOrder = wanted.filter(({ isNamedOnly }) => !isNamedOnly)
  if (extra) return `passes ${plural(given.length, 'argument')}, but the function takes ${inOrder.length}`
  const needed = missing.find((parameter) => !mayBeLeftOut(parameter, signature))
  if (needed) return `does not pass ${needed.name || 'the new parameter'}`
  const wrong = taken.find((parameter, at) => {
    const [argument, { type, isRest }] = [given[at] as Argument, parameter as Parameter]
    if (/\.(?:java|kt|cs)$/.test(file.path))
      return !isRest && fitOf(argument, file, type, signature.file, binder) === FIT.no
    const [is, wants] = [argument.text, type].map((text, side) =>
      LITERAL_KINDS.findIndex((kind) => kind[side]?.test(text)),
    )
    return is !== -1 && wants !== -1 && is !== wants
  })
  if (wrong) return `passes no ${wrong.type} as ${wrong.name}`
  const before = file.text.slice(file.text.lastIndexOf('\n', name.at) + 1, name.at)
  const targets = /^\s*(?:if |var )?([\w., ]+) :?= [\w.]*$/.exec(before)?.[1]?.split(',').length
  const isWhole = /^(?:;|\s*\n)/.test(file.text.slice(call.end, call.end + 2))
  const { results = targets } = signature
  if (!targets || !isWhole || targets === results) return undefined
  return `takes ${plural(targets, 'result')}, but the function returns ${results}`
}

/** Plain JavaScript marks no parameter as optional, so one is taken to be where the function tests it. */
function mayBeLeftOut({ name }: Parameter, { file, definition }: Signature): boolean {
  if (!PLAIN_JS.test(file.path)) return false
  const word = escapeRegExp(name)
  const test = new RegExp(`(?:!|if\\(|typeof|&&|\\.\\.\\.)${word}\\b|\\b${word}(?:\\|\\||&&|\\?|[!=]=)|\\barguments\\b`)
  return test.test(file.codeOf(definition, 'whole'))
}

/** An argument that is still accepted, but by another parameter, while its own has moved. */
function shiftOf(call: Call, before: Signature, now: Signature): string | undefined {
  const [was, is] = [before, now].map((signature) => pairUp(call.given, wantedBy(call, signature)).taken)
  return firstOf(call.given.keys(), (at) => {
    const [from = '', to] = [was?.[at]?.name, is?.[at]?.name]
    const hasMoved = /[a-z]/i.test(from) && from !== to && now.parameters.some(({ name }) => name === from)
    return hasMoved ? `passes its ${from} where ${to} now stands` : undefined
  })
}
