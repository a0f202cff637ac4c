// Reads parameters and arguments from their text in Java, C# and Kotlin, and says whether their written types fit.
import { oneLine } from '../../base/lines.js'
import { isType } from '../../languages/definition.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { Declaration } from '../../languages/names/reading.js'
import { Lexer } from '../../languages/syntax/lexer.js'
import type { Binder } from '../names/binder.js'
import { declarationsIn } from '../names/meaning.js'

interface Parameter {
  name: string
  /** As `plainType` gives it. */
  type: string
  isOptional: boolean
  isRest: boolean
  /** The `this` parameter of an extension method. */
  isReceiver: boolean
}

interface Argument {
  /** The parameter that it names. */
  label?: string | undefined
  text: string
  /** The offset at which it ends. */
  end: number
}

/** What follows a name: how many type parameters or type arguments, and the items in parentheses. */
interface List<Item> {
  typeCount: number
  items: Item[]
}

export type ParameterList = List<Parameter>

/** Angle brackets that hold only types, and so are no comparison. */
const TYPE_LIST = /(?<=[\w.])<(?:[\w\s.,?[\]]|<(?:[\w\s.,?[\]]|<[\w\s.,?[\]]*>)*>)*>/y
const MODIFIERS =
  /^(?:(?:final|this|params|scoped|in|vararg|va[lr]|noinline|crossinline|@[\w.]+(?:\(.*?\))?)\s+|\[.*?\]\s*)*/s
const MAX_LIST_LENGTH = 20_000

/** A type without its package, its type arguments and its mark for null. */
const plainType = (type: string): string => type.replace(/<.*>|\b\w+\.(?=\w)|[?\s]/gs, '')

/** The parameters of the method whose name ends at `at`. Undefined for a field or a property. */
export function parametersAt(file: FileNames, at: number): List<Parameter> | undefined {
  const list = listAt(file, at)
  const items = list?.items.map(({ text }): Parameter => {
    const modifiers = MODIFIERS.exec(text)?.[0] ?? ''
    const [declared = '', fallback] = text.slice(modifiers.length).split('=')
    const parts = /^(?<name>\w+)\s*:(?<type>.*)/s.exec(declared) ?? /^(?<type>.*?)(?<name>\w*)$/s.exec(declared.trim())
    const { name = '', type = '' } = parts?.groups ?? {}
    const isRest = type.includes('...') || /\b(?:params|vararg)\b/.test(modifiers)
    return {
      name,
      type: plainType(isRest ? type.replace(/(?:\.\.\.|\[\])\s*$/, '') : type),
      isOptional: fallback !== undefined,
      isRest,
      isReceiver: /\bthis\b/.test(modifiers),
    }
  })
  return list && items && { ...list, items }
}

/** The arguments of the call whose name ends at `at`. Undefined where no call follows. */
export function argumentsAt(file: FileNames, at: number): List<Argument> | undefined {
  const isKotlin = file.language.id === 'kotlin'
  const list = listAt(file, at)
  const items = (list?.items ?? []).map(({ text, end }): Argument => {
    const [prefix = '', label] = (isKotlin ? /^(\w+)\s*=(?!=)\s*/ : /^(\w+)\s*:(?!:)\s*/).exec(text) ?? []
    return { label, text: text.slice(prefix.length), end }
  })
  const end = list?.end ?? at
  // Kotlin writes a last argument that is a function after the parentheses.
  if (isKotlin && /^ *\{/.test(file.text.slice(end, end + 4))) items.push({ text: '{}', end })
  else if (!list) return undefined
  return { typeCount: list?.typeCount ?? 0, items }
}

function listAt(file: FileNames, at: number): (List<Argument> & { end: number }) | undefined {
  const { text } = file
  const lexer = new Lexer(text, file.language.syntax)
  const afterTypes = lexer.skip(TYPE_LIST, at)
  const types = text.slice(at + 1, afterTypes).replace(/<.*?>/gs, '')
  const typeCount = afterTypes > at ? types.split(',').length : 0
  const open = lexer.skip(/\s*/y, afterTypes)
  if (text[open] !== '(') return undefined
  const items: Argument[] = []
  let [item, depth] = [{ text: '', end: open }, 0]
  for (let next = open + 1; next < Math.min(text.length, open + MAX_LIST_LENGTH); ) {
    const start = next
    next = lexer.skip(file.language.syntax.comment, start)
    if (next > start) continue
    next = Math.max(start + 1, lexer.skipInert(start), lexer.skip(TYPE_LIST, start))
    const token = text.slice(start, next)
    if (depth === 0 && (token === ',' || token === ')')) {
      if (item.text.trim() !== '') items.push({ ...item, text: item.text.trim() })
      if (token === ')') return { typeCount, items, end: next }
      item = { text: '', end: next }
    } else {
      depth += Number('([{'.includes(token)) - Number(')]}'.includes(token))
      item = { text: item.text + token, end: token.trim() === '' ? item.end : next }
    }
  }
  return undefined
}

/** In this order, so that the fit of a call is the least of its arguments' fits. */
export const FIT = { no: 0, maybe: 1, yes: 2 } as const

const LITERALS: Array<[RegExp, string]> = [
  [/^[$@]*".*"$|^"[^"]*"\s*\+|\.[tT]oString\(\)$/s, 'string'],
  [/^'.{1,8}'$/, 'char'],
  [/^(?:true|false)$/, 'bool'],
  [/^-?[\d_]+$/, 'int'],
  [/^-?[\d_]+L$/i, 'long'],
  [/^-?[\d_.]+F$/i, 'float'],
  [/^-?[\d_]*\.\d+$/, 'double'],
  [/^[\w.[\]]+\.class$/, 'Class'],
]
const CREATION = /^new\s+([\w.]+)(?:<[^()]*>)?\((?:[^()]|\([^()]*\))*\)$/
/** The type before the name of a variable or a method. */
const TYPE_BEFORE = /([\w.]+(?:<[^=;()]*>)?\??(?:\[\])*)\s+$/
/** Each converts to those after it. */
const NUMBERS = ['byte', 'short', 'char', 'int', 'long', 'float', 'double']
const SIMPLE = [...NUMBERS, 'bool', 'string']
const ALIASES: Record<string, string> = { integer: 'int', character: 'char', boolean: 'bool' }
/** The common types, other than its own, that a string or a number has. */
const ABOVE_SIMPLE = /^I[A-Z]|^(?:CharSequence|Comparable|Serializable|ValueType|decimal)$|Span$/
/** The top of every type, or by its form a type parameter. */
const ANY_TYPE = /^(?:[Oo]bject|Any|dynamic|[A-Z]\d?|T[A-Z][a-z]\w*)$/

function canonical(type: string): string {
  const lower = type.toLowerCase()
  return SIMPLE.find((simple) => simple === lower || simple === ALIASES[lower]) ?? type
}

/** How an argument in `file` fits a parameter of the type `wanted`, whose method is in `home`. */
export function fitOf(argument: Argument, file: FileNames, wanted: string, home: FileNames, binder: Binder): number {
  if (ANY_TYPE.test(wanted)) return FIT.yes
  const written = writtenType(argument, file, binder)
  if (!written || ANY_TYPE.test(written.type)) return FIT.maybe
  const [from, to] = [canonical(written.type), canonical(wanted)]
  if (from === to || (to === 'Type' && from === 'Class')) return FIT.yes
  if (NUMBERS.includes(from) && NUMBERS.includes(to)) {
    if (NUMBERS.indexOf(from) < NUMBERS.indexOf(to)) return FIT.yes
    // C# and Kotlin narrow a whole number that is written out.
    return from === 'int' && file.language.id !== 'java' ? FIT.maybe : FIT.no
  }
  const [heirs, bases] = [typesNamed(from, written.file, binder), typesNamed(to, home, binder)]
  if (binder.types.inherits(heirs, bases)) return FIT.yes
  const converts = [...heirs, ...bases].some(({ path }) => binder.fileAt(path)?.text.includes('implicit operator'))
  if (converts) return FIT.maybe
  if (to === 'Number' && SIMPLE.includes(from)) return NUMBERS.includes(from) && from !== 'char' ? FIT.yes : FIT.no
  if (SIMPLE.includes(from)) return bases.length === 0 && ABOVE_SIMPLE.test(to) ? FIT.maybe : FIT.no
  return SIMPLE.includes(to) || (heirs.length > 0 && bases.length > 0) ? FIT.no : FIT.maybe
}

type WrittenType = { type: string; file: FileNames }

/** The type of a literal, of a new object, of a variable or of a call without arguments, and the file that names it. */
function writtenType(argument: Argument, file: FileNames, binder: Binder): WrittenType | undefined {
  const { text, end } = argument
  const plain = LITERALS.find(([form]) => form.test(text))?.[1] ?? CREATION.exec(text)?.[1]
  if (plain !== undefined) return { type: plainType(plain), file }
  const last = /^(?:\w+(?:\(\))?\.)*(\w+(?:\(\))?)$/.exec(text)?.[1]
  const name = last && file.namesIn(oneLine(file.lineAt(end - 1))).find(({ at }) => at === end - last.length)
  const meaning = name && file.grammar ? binder.evaluate(file, name) : undefined
  const [declared, other] = meaning?.is === 'declared' && meaning.certain ? meaning.all : []
  const home = declared && !other ? binder.fileAt(declared.path) : undefined
  if (!declared || !home) return undefined
  const type = TYPE_BEFORE.exec(home.text.slice(Math.max(0, declared.at - 200), declared.at))?.[1]
  if (type !== 'var') return type === undefined || !declared.type ? undefined : { type: plainType(type), file: home }
  const value = /^\w+\s*=\s*([^;\n]*);/.exec(home.text.slice(declared.at, declared.at + 200))?.[1] ?? ''
  return writtenType({ text: value, end: 0 }, home, binder)
}

/** The workspace's own types that a file means by a name. */
function typesNamed(name: string, file: FileNames, binder: Binder): Declaration[] {
  const [written] = file.occurrencesOf(name)
  const meaning = written ? binder.evaluate(file, written) : binder.modules.seen(file, name)
  return declarationsIn(meaning).filter(({ definition }) => isType(definition))
}
