import { pattern, WORD } from '../syntax/patterns.js'
import { type Code, IDENTIFIER } from './code.js'
import { DOTTED, valueEnd } from './expressions.js'
import type { Local, Naming } from './naming.js'

const MORE_NAMES = pattern('y')`(?:,[ \t]*${WORD}){0,40}`
const NAMED_ITEM = pattern('y')`(?!(?:chan|func|map|struct|interface)\b)${WORD}[ \t]+[^\s,)]`
const EMBEDDED = pattern('y')`\*?${DOTTED}(?=(?:\[[^\]\n]*\])?[ \t]*["\n};])`
const WORDS = pattern('g')`${WORD}`
const MAX_HEAD_LENGTH = 400

export const goNaming: Naming = {
  isExact: true,
  hasStaticModules: true,
  hasImplicitInterfaces: true,
  packageClause: /^package[ \t]+(\w+)/m,
  locals: (code) => [...variables(code), ...parameters(code)],
  fields: (code, from, to) =>
    membersOf(code, from, to).flatMap((at) => (code.has(EMBEDDED, at) ? [] : namesAt(code, at))),

  typeOf(code, at, end) {
    const open = code.after(/(?:\[[^\]]*\])?(?=\()/y, end)
    if (open !== undefined) {
      const results = code.after(/[ \t]*/y, code.past(open)) ?? open
      if (code.text[results] !== '(') return typeAt(code, results)
      const first = code.skipSpace(results + 1)
      return typeAt(code, code.has(NAMED_ITEM, first) ? first + code.wordAt(first).length : first)
    }
    const afterNames = code.after(MORE_NAMES, end) ?? end
    const value = code.after(/[ \t]*:?=/y, afterNames)
    if (value === undefined) return typeAt(code, afterNames)
    return code.text[code.trimEnd(at) - 1] === ',' ? undefined : valueEnd(code, value)
  },

  bases(code, from, to) {
    const aliased = code.after(pattern('y')`[ \t]*=[ \t]*\*?${DOTTED}`, from)
    return aliased ? [aliased] : membersOf(code, from, to).flatMap((at) => code.after(EMBEDDED, at) ?? [])
  },

  labelAt(code, at, end) {
    const open = code.enclosing(at)
    if (open === undefined || code.text[open] !== '{') return undefined
    if (code.has(/(?<=\b(?:struct|interface) ?)/y, open))
      return code.has(/(?<=[\n{;,][ \t]*)/y, at) && !code.has(EMBEDDED, at) && code.text[end] !== '.'
        ? 'key'
        : undefined
    const isKey = code.has(/:(?!=)/y, end) && '{,'.includes(code.text.charAt(code.trimEnd(at) - 1))
    // The keys of a map or an array are values, and a block is no literal.
    return isKey && !code.has(/(?<=\][*\w.]*|[\w)] )/y, open) ? 'field' : undefined
  },

  moduleNames(code, { start, end, specifier }, packageName) {
    const statement = code.source.slice(start, end)
    const alias = /(?:^|\s)(?!import\b)([\w.]+)[ \t]+$/.exec(
      statement.slice(0, statement.indexOf(`"${specifier}"`)),
    )?.[1]
    const name = alias ?? packageName() ?? /([^/]*?)(?:[./]v\d+)?$/.exec(specifier)?.[1]?.replace(/^go-|-go$/, '')
    return name ? [{ name: name === '.' ? '*' : name, specifier }] : []
  },
}

function typeAt(code: Code, from: number): number | undefined {
  const at = code.after(/[ \t]*\*?/y, from) ?? from
  return code.has(/(?:any|interface|struct|func|map|chan|[A-Z])\b/y, at) ? undefined : code.after(DOTTED, at)
}

/** Where each line of a struct's or an interface's body starts. */
function membersOf(code: Code, from: number, to: number): number[] {
  const body = code.after(/(?:\[[^\]]*\])?[ \t]*(?:struct|interface)[ \t]*(?=\{)/y, from)
  const lines = body === undefined ? [] : code.matches(/[{\n;][ \t]*(?=[\w*])/g, body, to)
  return lines.map(({ end }) => end).filter((at) => code.enclosing(at) === body)
}

/** The names of a list such as `a, b`. */
function namesAt(code: Code, at: number): number[] {
  const end = code.after(MORE_NAMES, code.after(IDENTIFIER, at) ?? at) ?? at
  return code.matches(WORDS, at, end).map((name) => name.at)
}

function variables(code: Code): Local[] {
  const locals: Local[] = []
  for (const { at: operator } of code.matches(/:=/g)) {
    const names = [code.wordStart(code.trimEnd(operator))]
    for (let before = code.trimEnd(names[0] as number); code.text[before - 1] === ','; ) {
      names.unshift(code.wordStart(before - 1))
      before = code.trimEnd(names[0] as number)
    }
    const isHeader = code.has(/(?<=\b(?:if|for|switch)[ \t]+)/y, names[0] as number)
    const to = isHeader ? chainEnd(code, operator) : code.past(code.enclosing(operator))
    // The value still sees what the name meant before.
    const from = valueEnd(code, operator + 2) ?? operator
    locals.push(...names.map((at) => ({ at, from, to })))
  }
  for (const { at: keyword, end } of code.matches(/\b(?:var|const|type)[ \t]+/g)) {
    const block = code.enclosing(keyword)
    if (block === undefined) continue
    const lines = code.text[end] === '(' ? code.matches(/\n[ \t]*(?=\w)/g, end, code.past(end)) : undefined
    const starts = lines?.map((line) => line.end).filter((at) => code.enclosing(at) === end) ?? [end]
    for (const at of starts.flatMap((start) => namesAt(code, start)))
      locals.push({ at, from: code.after(/[^\n]{0,200}/y, at) ?? at, to: code.past(block) })
  }
  return locals
}

/** The end of an `if`, `for` or `switch`, with its `else` branches. */
function chainEnd(code: Code, from: number): number {
  let end = from
  do {
    const body = bodyAfter(code, end)
    end = body === undefined ? code.past(code.enclosing(from)) : code.past(body)
  } while (code.has(/ else\b/y, end))
  return end
}

/** The brace that opens the block of the header at `from`. That of a literal has no space before it. */
function bodyAfter(code: Code, from: number): number | undefined {
  const { text } = code
  for (let at = from, steps = 0; steps < MAX_HEAD_LENGTH; at++, steps++) {
    const character = text.charAt(at)
    if (character === '{' && /[ )]/.test(text.charAt(at - 1)) && !code.has(/(?<=\b(?:struct|interface) )/y, at))
      return at
    if (/[)}]/.test(character) || (character === '\n' && !/[&|,]/.test(text.charAt(code.trimEnd(at) - 1)))) break
    if (/[([{]/.test(character)) at = code.past(at) - 1
  }
  return undefined
}

function parameters(code: Code): Local[] {
  return code.matches(/\bfunc\b/g).flatMap(({ end }) => {
    const lists: number[] = []
    const list = /[ \t]*(?:\w+(?:\[[^\]\n]*\])?)?(?=\()/y
    for (
      let open = code.after(list, end);
      open !== undefined && lists.length < 3;
      open = code.after(list, code.past(open))
    )
      lists.push(open)
    const body = bodyAfter(code, end)
    return lists
      .map((open) => code.items(open))
      .filter((items) => items.some((at) => code.has(NAMED_ITEM, at)))
      .flatMap((items) => items.map((at) => ({ at, from: body ?? at, to: body === undefined ? at : code.past(body) })))
  })
}
