import { GENERICS, pattern, WORD } from '../syntax/patterns.js'
import { type Code, IDENTIFIER } from './code.js'
import { DOTTED, namesListed, valueEnd } from './expressions.js'
import { type Local, type Naming, WHOLE_MODULE } from './naming.js'

const MODIFIERS = /(?:(?:public|private|protected|static|readonly|abstract|override|declare|async|get|set)\s+)*/
const DECLARATION =
  /(?<![\w$.])(?:(?:const|let|var)\b\s*(?!enum\b)|(?:class|interface|enum|namespace)[ \t]+(?!extends\b)|function\b[\s*]*|type[ \t]+(?=[\w$]+\s*[=<]))/g
const BEFORE_CONDITION = /(?<=\b(?:if|while|for|switch|with|await|extends [\w$.]{1,80})\s?)/y
const ITEM_PREFIX = pattern('y')`(?:@[\w.]+(?:\([^()]*\))?\s+)*${MODIFIERS}(?:\.\.\.)?`
const WRAPPER = /\s*(?:(?:Promise|Readonly|Partial|Required|Awaited|Pick|Omit|Mocked)<\s*|typeof\s+)*/y
const VAGUE_TYPE = /(?:any|unknown|object|never|keyof|ReturnType|InstanceType|[A-Z]\d?)\b(?!\.)/y
const FUNCTION_HEAD = pattern(
  'y',
)`\??\s*(?:[=:]\s*(?:async\b\s*)?(?:function\b[\s*]*(?:${WORD})?)?)?(?:${GENERICS})?(?=\()`
const BEFORE_PARAMETERS = pattern('y')`\??(?:${GENERICS})?(?=\()`
const BEFORE_ITEM = pattern('')`(?:[{,;([]\s*|[^?:=|&+\-*/<!\s]\s*\n\s*)${MODIFIERS}\*?$`
const MAX_HEAD_LENGTH = 600
const MAX_PATTERN_DEPTH = 6

export const javascriptNaming: Naming = {
  isExact: true,
  interpolation: { literal: /`/y, opener: /\\.|(\$\{)/g },
  locals: (code) => [...variables(code), ...parameters(code)],

  fields(code, from, to) {
    const body = code.partner(from + code.text.slice(from, to).lastIndexOf('}'))
    if (body === undefined || body < from) return []
    const declared = pattern('g')`[{;,\n][ \t]*${MODIFIERS}#?(?=${WORD}[?!]?[ \t]*[:=;,\n}])`
    const assigned = /\bthis\.#?(?=[\w$]+\s*=(?!=))|[(,]\s*(?:(?:public|private|protected|readonly)\s+)+/g
    const ends = (found: RegExp): number[] => code.matches(found, body, to).map(({ end }) => end)
    return [...ends(declared).filter((at) => code.enclosing(at) === body), ...ends(assigned)]
  },

  typeOf(code, _, end) {
    const open = code.after(FUNCTION_HEAD, end)
    const annotation = code.after(/[?!]?:/y, open === undefined ? end : code.past(open))
    if (annotation !== undefined) return typeAt(code, annotation)
    const value = code.after(/\s*=(?![=>])/y, end)
    return value === undefined ? undefined : valueEnd(code, value)
  },

  bases(code, from, to) {
    const start = code.after(pattern('y')`(?:${GENERICS})?\s*(?:=\s*(?:class\b)?)?`, from) ?? from
    const length = code.text.slice(start, Math.min(to, start + MAX_HEAD_LENGTH)).search(/[{;|]|$/)
    return namesListed(code, start, start + length)
  },

  labelAt(code, at, end) {
    if (code.has(/=["{]/y, end) || code.has(/(?<=[{,]\s*(?:type )?[\w$]+ as )[\w$]+\s*[,}]/y, at)) return 'key'
    const open = code.after(BEFORE_PARAMETERS, end)
    const isNamed = open === undefined ? code.has(/\??\s*:/y, end) : code.has(/:|[ \t]*\{/y, code.past(open))
    return isNamed && BEFORE_ITEM.test(code.text.slice(Math.max(0, code.trimEnd(at) - 60), at)) ? 'key' : undefined
  },

  moduleNames(code, { start, end, specifier }) {
    const before = code.text.slice(Math.max(0, start - 100), start)
    const name = /(?:\b(?:const|let|var|import)|,)\s+([\w$]+)\s*=\s*(?:await\s+)?$/.exec(before)?.[1]
    return name && !code.has(/\s*\)[.(]/y, end) ? [{ name, specifier }] : []
  },

  exports(code) {
    const single =
      /\b(?:export\s+default|export\s*=|(?:module\.)?exports(?:\.[\w$]+)?\s*=(?!\s*(?:module\.)?exports\b))\s*/g
    const lists = /\b(?:export\s*(?:type\s*)?|module\.exports\s*=\s*)(?=\{)/g
    return [
      ...code.matches(single).flatMap(({ at, end }): Array<[string, number]> => {
        const head = code.text.slice(at, end)
        const name = /exports\.([\w$]+)/.exec(head)?.[1] ?? (head.includes('default') ? 'default' : WHOLE_MODULE)
        const local = code.after(
          /(?:(?:async|abstract)\s+)?(?:function\b[\s*]*|class\s+)|(?=[\w$]+[ \t]*(?:[;\n]|$))/y,
          end,
        )
        return local !== undefined && code.has(IDENTIFIER, local) ? [[name, local]] : []
      }),
      ...code
        .matches(lists)
        .filter(({ end }) => !code.has(/\s*from\b/y, code.past(end)))
        .flatMap(({ end }) => code.items(end).flatMap((item) => listedExport(code, item))),
    ]
  },
}

/** `a`, `a as b` or `b: a`. */
function listedExport(code: Code, item: number): Array<[string, number]> {
  const at = code.after(/type\s+(?!as\b)/y, item) ?? item
  const end = code.after(IDENTIFIER, at) ?? at
  const alias = code.after(/\s+as\s+/y, end)
  const value = code.after(/\s*:\s*(?=[\w$]+\s*[,}])/y, end)
  if (value !== undefined) return [[code.wordAt(at), value]]
  return alias !== undefined || code.has(/\s*[,}]/y, end) ? [[code.wordAt(alias ?? at), at]] : []
}

function typeAt(code: Code, from: number): number | undefined {
  const at = code.after(WRAPPER, from) ?? from
  const end = code.has(VAGUE_TYPE, at) ? undefined : code.after(DOTTED, at)
  if (end === undefined || code.has(/\[(?!\])|\s*\|\s*(?!\s|null|undefined)|\s+is\b/y, end)) return undefined
  return code.after(/\[\]/y, end) ?? end
}

function variables(code: Code): Local[] {
  return code.matches(DECLARATION).flatMap(({ end }) => {
    const open = code.enclosing(end)
    const isLoop = open !== undefined && code.text[open] === '('
    const scope = { from: open ?? 0, to: isLoop ? bodyEnd(code, code.past(open)) : code.past(open) }
    const value = code.text[end] === '{' ? code.after(/\s*=/y, code.past(end)) : undefined
    const partOf = value === undefined ? undefined : valueEnd(code, value)
    return declaredAt(code, end, 0).map((at) => ({
      at,
      ...scope,
      partOf: code.enclosing(at) === end ? partOf : undefined,
    }))
  })
}

function parameters(code: Code): Local[] {
  const locals: Local[] = []
  const arrows = new Set<number>()
  for (const { at: close } of code.matches(/\)(?=:|\s*=>|\s*\{)/g)) {
    const open = code.partner(close)
    const body = open === undefined || code.has(BEFORE_CONDITION, open) ? undefined : bodyStart(code, close + 1)
    if (open === undefined || body === undefined) continue
    arrows.add(body)
    const names = code.items(open).flatMap((item) => declaredAt(code, item, 0))
    const scope = { from: close, to: names.length > 0 ? bodyEnd(code, body) : close }
    locals.push(...names.map((at) => ({ at, ...scope })))
  }
  for (const { at: arrow } of code.matches(/=>/g)) {
    const at = code.wordStart(code.trimEnd(arrow))
    if (!arrows.has(arrow) && code.has(IDENTIFIER, at)) locals.push({ at, from: arrow, to: bodyEnd(code, arrow) })
  }
  return locals
}

/** The names that the name or pattern at `start` declares. */
function declaredAt(code: Code, start: number, depth: number): number[] {
  const at = code.after(ITEM_PREFIX, start) ?? start
  const first = code.text[at]
  if (first !== '{' && first !== '[') return code.has(IDENTIFIER, at) && code.wordAt(at) !== 'this' ? [at] : []
  return (depth < MAX_PATTERN_DEPTH ? code.items(at) : []).flatMap((item) =>
    declaredAt(code, code.after(/[\w$"]+\s*:\s*/y, item) ?? item, depth + 1),
  )
}

/** The brace or arrow that follows a list of parameters and any result type. */
function bodyStart(code: Code, from: number): number | undefined {
  const { text } = code
  for (let at = from; at < from + MAX_HEAD_LENGTH; at++) {
    const character = text.charAt(at)
    if (text.startsWith('=>', at)) return at
    if (character === '{' && !':|&<,'.includes(text.charAt(code.trimEnd(at) - 1))) return at
    if (/[;)}]/.test(character) || code.has(/(?<=[\w>\]])\n\s*[\w$]/y, at)) return undefined
    if (/[([{]/.test(character)) at = code.past(at) - 1
  }
  return undefined
}

/** The end of the block or expression after `from`. */
function bodyEnd(code: Code, from: number): number {
  const start = code.skipSpace(code.after(/=>/y, from) ?? from)
  if (code.text[start] === '{') return code.past(start)
  const stop = /[([{)\]};,]|(?<=[\w$)\]}"])\n\s*[\w$]/g
  stop.lastIndex = start
  for (let match = stop.exec(code.text), steps = 0; match; match = stop.exec(code.text)) {
    if (!'([{'.includes(match[0]) || ++steps > MAX_HEAD_LENGTH) return match.index
    stop.lastIndex = code.past(match.index)
  }
  return code.text.length
}
