// Reads parameters and arguments from their text, and pairs them.
import { familyOf } from '../../languages/index.js'
import type { FileNames } from '../../languages/names/file-names.js'
import { Lexer } from '../../languages/syntax/lexer.js'

export interface Parameter {
  /** Empty for a pattern that takes its argument apart. */
  name: string
  /** As `plainType` gives it. */
  type: string
  isOptional: boolean
  /** It takes all further arguments, or with `isNamedOnly` all further named ones. */
  isRest: boolean
  isNamedOnly: boolean
  /** The `self` of a method, or the `this` of an extension method. */
  isReceiver: boolean
}

export interface Argument {
  /** The parameter that it names. */
  label?: string | undefined
  text: string
  /** The offset at which it ends. */
  end: number
}

/** What follows a name: how many type parameters or type arguments, the items in parentheses, and where those end. */
export interface List<Item> {
  typeCount: number
  items: Item[]
  end: number
}

/** Angle brackets that hold only types, and so are no comparison. */
const TYPE_LIST = /(?<=[\w.])<(?:[\w\s.,?[\]]|<(?:[\w\s.,?[\]]|<[\w\s.,?[\]]*>)*>)*>/y
/** In a signature, any angle brackets hold types. */
const DECLARED_TYPE_LIST = /(?<!<)<(?![-= <])(?:[-=]>|[^<>]|<(?:[-=]>|[^<>]|<[^<>]*>)*>){1,400}?(?<![-=])>/y
/** What may stand between a function's name and its parameters: the start of a function value, or square brackets. */
const BEFORE_PARAMETERS = /\??\s*[=:]\s*(?:async\s*)?(?:function\b[\s\w*]*)?|\[[^()]{1,400}?\](?=\()|[?!]/y
const MODIFIERS =
  /^(?:(?:final|this|params|scoped|in|vararg|va[lr]|mut|noinline|crossinline|public|private|protected|readonly|@[\w.]+(?:\(.*?\))?)\s+|#?\[.*?\]\s+(?=\w))*/s
const BRACKETED = /\([^()]*\)|\{[^{}]*\}|\[[^[\]]+\]/g
const RECEIVER = /^(?:&(?:'\w+ )?)?(?:mut )?(?:self|cls)\b|^this\s*:/
/** How an argument is named: in Python and Kotlin, and elsewhere. */
const LABEL = { assigned: /^(\w+)\s*=(?!=)\s*/, other: /^(\w+)\s*:(?!:)\s*/ }
const TRAILING_LAMBDA = '{…}'
const MAX_LIST_LENGTH = 20_000

/** A type without its package, its type arguments and its mark for null. */
export const plainType = (type: string): string => type.replace(/<.*>|\b\w+\.(?=\w)|[?\s]/gs, '')

/** The parameters of the function whose name ends at `at`. Undefined for a field or a property. */
export function parametersAt(file: FileNames, at: number): List<Parameter> | undefined {
  const family = familyOf(file.path)
  const list = listAt(file, at, DECLARED_TYPE_LIST)
  let isPastStar = false
  const items = list?.items.flatMap(({ text }, index): Parameter | [] => {
    const modifiers = MODIFIERS.exec(text)?.[0] ?? ''
    const flat = text.slice(modifiers.length).replace(BRACKETED, '@').replace(BRACKETED, '@')
    const [declared = '', fallback] = flat.split(/=(?!>)/)
    const stars = /^(?:python|ruby)$/.test(family) ? (/^\*{0,2}/.exec(declared)?.[0].length ?? 0) : 0
    const parts =
      /^[*.]*(?<name>\w*)@?\??\s*:(?!:)(?<type>.*)/s.exec(declared) ??
      (family === 'go' ? /^(?<name>\w*)(?<type>.*)/s : /^(?<type>.*?)(?<name>\w*)$/s).exec(declared.trim())
    const { name = '', type = '' } = parts?.groups ?? {}
    const isKeyword = family === 'ruby' && /^\w+:/.test(declared)
    const isNamedOnly = isPastStar || isKeyword || stars === 2
    isPastStar ||= stars === 1 && family === 'python'
    if (/^(?:[*/]|void)$/.test(text) || (family === 'ruby' && text.startsWith('&'))) return []
    const isRest = stars > 0 || declared.includes('...') || /\b(?:params|vararg)\b/.test(modifiers)
    const isOptional =
      fallback !== undefined || (family === 'javascript' && /^\w+\?/.test(declared)) || (isKeyword && type !== '')
    const isReceiver = /\bthis\b/.test(modifiers) || (index === 0 && family !== 'go' && RECEIVER.test(text))
    const itemType = isRest ? type.replace(/(?:\.\.\.|\[\])\s*$/, '') : type
    return { name, type: plainType(itemType), isOptional, isRest, isNamedOnly, isReceiver }
  })
  return list && items && { ...list, items }
}

/** The arguments of the call whose name ends at `at`. Undefined where no call follows. */
export function argumentsAt(file: FileNames, at: number): List<Argument> | undefined {
  const { id } = file.language
  const list = listAt(file, at, TYPE_LIST)
  const form = id === 'kotlin' || familyOf(file.path) === 'python' ? LABEL.assigned : LABEL.other
  const items = (list?.items ?? []).map(({ text, end }): Argument => {
    const [prefix = '', label] = form.exec(text) ?? []
    return { label, text: text.slice(prefix.length), end }
  })
  const end = list?.end ?? at
  // Kotlin writes a last argument that is a function after the parentheses.
  if (id === 'kotlin' && /^ *\{/.test(file.text.slice(end, end + 4))) items.push({ text: TRAILING_LAMBDA, end })
  else if (!list) return undefined
  return { typeCount: list?.typeCount ?? 0, items, end }
}

function listAt(file: FileNames, nameEnd: number, typeList: RegExp): List<Argument> | undefined {
  const { text } = file
  const lexer = new Lexer(text, file.language.syntax)
  const isSignature = typeList === DECLARED_TYPE_LIST && !/^(?:java|csharp)$/.test(familyOf(file.path))
  const at = isSignature ? lexer.skip(BEFORE_PARAMETERS, nameEnd) : nameEnd
  const afterTypes = lexer.skip(typeList, at)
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
    next = Math.max(start + 1, lexer.skipInert(start), lexer.skip(typeList, start))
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

/** For each argument, the parameter that takes it, if any. `missing` are those that need one and get none. */
type Pairing = { taken: Array<Parameter | undefined>; missing: Parameter[] }

export function pairUp(given: readonly Argument[], wanted: readonly Parameter[]): Pairing {
  const inOrder = wanted.filter(({ isNamedOnly }) => !isNamedOnly)
  const taken = given.map(({ label, text }, at) => {
    if (label !== undefined)
      return wanted.find(({ name }) => name === label) ?? wanted.find((each) => each.isRest && each.isNamedOnly)
    if (text === TRAILING_LAMBDA && at < inOrder.length) return inOrder.at(-1)
    return inOrder.slice(0, at).find(({ isRest }) => isRest) ?? inOrder[at]
  })
  return { taken, missing: wanted.filter((each) => !each.isOptional && !each.isRest && !taken.includes(each)) }
}
