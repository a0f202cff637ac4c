// Reads the parameters of a method and the arguments of a call from their text, in Java, C# and Kotlin.
import type { FileNames } from '../../languages/names/file-names.js'
import { Lexer } from '../../languages/syntax/lexer.js'

export interface Parameter {
  name: string
  /** As `plainType` gives it. */
  type: string
  isOptional: boolean
  isRest: boolean
  /** The `this` parameter of an extension method. */
  isReceiver: boolean
}

export interface Argument {
  /** The parameter that it names. */
  label: string | undefined
  text: string
  /** The offset at which it ends. */
  end: number
}

/** What follows a name: how many type parameters or type arguments, and the items in parentheses. */
export interface List<Item> {
  typeCount: number
  items: Item[]
}

/** Angle brackets that hold only types, and so are no comparison. */
const TYPE_LIST = /(?<=[\w.])<(?:[\w\s.,?[\]]|<(?:[\w\s.,?[\]]|<[\w\s.,?[\]]*>)*>)*>/y
const MODIFIERS =
  /^(?:(?:final|this|params|scoped|in|vararg|va[lr]|noinline|crossinline|@[\w.]+(?:\(.*?\))?)\s+|\[.*?\]\s*)*/s
const MAX_LIST_LENGTH = 20_000

/** A type without its package, its type arguments and its mark for null. */
export const plainType = (type: string): string => type.replace(/<.*>|\b\w+\.(?=\w)|[?\s]/gs, '')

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
  if (isKotlin && /^ *\{/.test(file.text.slice(end, end + 4))) items.push({ label: undefined, text: '{}', end })
  else if (!list) return undefined
  return { typeCount: list?.typeCount ?? 0, items }
}

function listAt(file: FileNames, at: number): (List<{ text: string; end: number }> & { end: number }) | undefined {
  const { text } = file
  const lexer = new Lexer(text, file.language.syntax)
  const afterTypes = lexer.skip(TYPE_LIST, at)
  const typeCount =
    afterTypes > at
      ? text
          .slice(at + 1, afterTypes)
          .replace(/<.*?>/gs, '')
          .split(',').length
      : 0
  const open = lexer.skip(/\s*/y, afterTypes)
  if (text[open] !== '(') return undefined
  const items: Array<{ text: string; end: number }> = []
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
