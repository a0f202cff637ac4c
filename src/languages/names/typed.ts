import { GENERICS, pattern, WORD } from '../syntax/patterns.js'
import type { Code } from './code.js'
import { calleeEnd, DOTTED, namesListed, valueEnd } from './expressions.js'
import type { Local, Naming } from './naming.js'

const TYPE_FIRST = pattern(
  'g',
)`\b(?:[A-Z]\w*|var|auto|int|long|bool|boolean|double|float|char|string)(?:${GENERICS})?(?:\[\]|\?)?[ \t]+[*&]?(?=[a-z_]\w*[ \t]*(?:[=;,):]|in\b))`
const NAME_FIRST = pattern('g')`\blet[ \t]+(?:mut[ \t]+)?(?=${WORD}[ \t]*[:=])|[(,]\s*(?:mut[ \t]+)?(?=[a-z_]\w*:(?!:))`
const BEFORE_PARAMETERS = pattern('y')`(?:${GENERICS})?(?=\()`
const MAX_HEAD_LENGTH = 400

/** Languages that write a type before its variable: Java and C#. */
export const typeFirstNaming: Naming = {
  packageClause: /^[ \t]*(?:package|namespace)[ \t]+([\w.]+)/m,
  locals: (code) => code.matches(TYPE_FIRST).map(({ end }) => localAt(code, end)),

  typeOf(code, at, end) {
    const type = calleeEnd(code, code.trimEnd(/[*&]/.test(code.text.charAt(at - 1)) ? at - 1 : at))
    const word = code.text.slice(code.wordStart(type), type)
    if (word !== 'var' && word !== 'auto') return /^[A-Z]\w/.test(word) ? type : undefined
    const value = code.after(/[ \t]*=/y, end)
    return value === undefined ? undefined : valueEnd(code, value)
  },

  bases(code, from, to) {
    const head = code.text.slice(from, Math.min(to, from + MAX_HEAD_LENGTH))
    return namesListed(code, from, from + head.search(/[{;]|\b(?:where|permits)\b|$/))
  },
}

export const rustNaming: Naming = {
  extension: /\bimpl\b[^{;]*$/,
  locals: (code) =>
    code
      .matches(NAME_FIRST)
      .filter(({ at, end }) => code.text[at] === 'l' || code.text[code.enclosing(end) ?? -1] === '(')
      .map(({ end }) => localAt(code, end)),

  typeOf(code, _, end) {
    const open = code.after(BEFORE_PARAMETERS, end)
    const annotation = open === undefined ? code.after(/[ \t]*:/y, end) : code.after(/\s*->/y, code.past(open))
    if (annotation !== undefined) {
      const at =
        code.after(/(?:\s|&|'\w+|(?:mut|dyn|impl)\b|(?:Box|Arc|Rc|Result|Option)<)*/y, annotation) ?? annotation
      return code.has(/[A-Z]\b/y, at) ? undefined : code.after(DOTTED, at)
    }
    const value = code.after(/[ \t]*=/y, end)
    return value === undefined ? undefined : valueEnd(code, value)
  },
}

/** A variable lasts to the end of its block, and a parameter to the end of the block that follows. */
function localAt(code: Code, at: number): Local {
  const open = code.enclosing(at)
  if (open === undefined || code.text[open] !== '(') return { at, from: open ?? 0, to: code.past(open) }
  const body = code.after(/[^{};]{0,200}(?=\{)/y, code.past(open))
  return { at, from: at, to: code.past(body ?? open) }
}
