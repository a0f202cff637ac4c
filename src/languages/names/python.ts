import { pattern, WORD } from '../syntax/patterns.js'
import { type Code, IDENTIFIER } from './code.js'
import { DOTTED, namesListed, valueEnd } from './expressions.js'
import type { Local, Naming } from './naming.js'

const HEAD = /(?:(?:async[ \t]+)?def|class)[ \t]+/y
const TARGETS = pattern('')`[(*]?${WORD}\)?(?:[ \t]*,[ \t]*[(*]?${WORD}\)?){0,20},?`
const ASSIGNED = pattern('y')`${TARGETS}(?=[ \t]*(?:=(?!=)|:[ \t]*[^\s=]))`
const BOUND = pattern('g')`\bfor[ \t]+${TARGETS}(?=\s+in\b)|\bas[ \t]+${WORD}|\blambda\b[^:\n]{0,200}`
/** It has to try every word, so it is kept for the files that need it. */
const BOUND_OR_WALRUS = pattern('g')`${BOUND}|\b${WORD}(?=[ \t]*:=)`
const BARE_WORDS = pattern('g')`(?<![\w=.])${WORD}`
const KEYWORD = /(?:for|as|lambda|else|try|finally|except)\b/y
const WRAPPER = /\s*(?:(?:\w+\.)?(?:Optional|Final|ClassVar|Annotated|[tT]ype)\[\s*|None\s*\|\s*)*/y
const VAGUE_TYPE = /(?:\w+\.)?(?:Any|Union|Callable|object|_?[A-Z](?:_\w+)?)\b(?!\.)/y

/** A `def` or a `class`. */
interface Block {
  isClass: boolean
  indent: number
  name: number
  body: number
  end: number
  outer: Block | undefined
}

export const pythonNaming: Naming = {
  isExact: true,
  interpolation: { literal: /(?<=\b(?:[rR]?[fF]|[fF][rR]))["']/y, opener: /\{\{|(\{)/g },
  locals,

  fields(code, from, to) {
    const lines = code.matches(/\n[ \t]+(?=\S)/g, from, to).filter(({ end }) => code.enclosing(end) === undefined)
    const width = ({ at, end }: { at: number; end: number }): number => end - at
    const own = lines.filter((line) => width(line) === width(lines[0] ?? line))
    return [
      ...own.map(({ end }) => end).filter((at) => code.has(ASSIGNED, at) && !code.has(KEYWORD, at)),
      ...code.matches(/\bself\.(?=\w+[ \t]*(?:=(?!=)|:[ \t]*\w[^\n]*=))/g, from, to).map(({ end }) => end),
    ]
  },

  typeOf(code, at, end) {
    const isClass = code.has(/(?<=\bclass[ \t]+)/y, at)
    if (isClass) return code.text[end] === '(' ? code.after(DOTTED, code.skipSpace(end + 1)) : undefined
    const annotation = code.text[end] === '(' ? code.after(/\s*->/y, code.past(end)) : code.after(/[ \t]*:(?!=)/y, end)
    if (annotation !== undefined) return code.has(/(?<=\bas )/y, at) ? undefined : typeAt(code, annotation)
    const value = code.has(/(?<=[,(*]\s*)/y, at) ? undefined : code.after(/[ \t]*:?=(?!\s*None\b)/y, end)
    return value === undefined ? undefined : valueEnd(code, value)
  },

  bases(code, from) {
    const open = code.text[from] === '[' ? code.past(from) : from
    return code.text[open] === '(' ? namesListed(code, open + 1, code.past(open) - 1) : []
  },

  labelAt(code, at, end) {
    const isKeyword = code.has(/[ \t]*=(?!=)/y, end) && /[(,]/.test(code.text.charAt(code.trimEnd(at) - 1))
    // The prefix of a string is no name either.
    return (isKeyword && code.enclosing(at) !== undefined) || code.text[end] === '"' ? 'key' : undefined
  },

  moduleNames(code, { start, end, specifier }) {
    if (!code.has(/import\s/y, start)) return []
    const items = code.text.slice(start + 'import'.length, end).split(',')
    const [, , alias] = items.map((item) => item.trim().split(/\s+/)).find(([path]) => path === specifier) ?? []
    const [top = ''] = specifier.split('.')
    return [alias ? { name: alias, specifier } : { name: top, specifier: top }]
  },

  submodule: (path, name) => (/(?:^|\/)__init__\.pyi?$/.test(path) ? { specifier: '.', names: [name] } : undefined),
}

function typeAt(code: Code, from: number): number | undefined {
  const at = code.after(WRAPPER, from) ?? from
  const end = code.has(VAGUE_TYPE, at) ? undefined : code.after(DOTTED, at)
  return end === undefined || code.has(/\s*\|\s*(?!\s|None)/y, end) ? undefined : end
}

/** A name that is bound anywhere in a function is local to all of it. */
function locals(code: Code): Local[] {
  const found: Array<{ at: number; block: Block | undefined; type?: number | undefined }> = []
  const inline: Local[] = []
  const outside = new Map<Block | undefined, string[]>()
  const bound = code.matches(code.text.includes(':=') ? BOUND_OR_WALRUS : BOUND)
  const lines = code.matches(/^[ \t]*(?=\S)/gm).filter(({ end }) => code.enclosing(end) === undefined)
  const namesIn = (from: number, to: number): number[] =>
    code.matches(BARE_WORDS, from, to).flatMap(({ at }) => (code.has(KEYWORD, at) ? [] : at))
  let block: Block | undefined
  let next = 0
  lines.forEach(({ at: lineStart, end: start }, line) => {
    const indent = start - lineStart
    const lineEnd = lines[line + 1]?.at ?? code.text.length
    for (; block && block.indent >= indent; block = block.outer) block.end = lineStart
    const name = code.after(HEAD, start)
    if (name !== undefined) {
      found.push({ at: name, block })
      const outer = block
      const isClass = code.text[start] === 'c'
      const open = code.after(/[^(:\n]*(?=\()/y, name)
      block = { isClass, indent, name, body: open === undefined ? name : code.past(open), end: code.text.length, outer }
      for (const item of isClass || open === undefined ? [] : code.items(open)) {
        const at = code.after(/\**/y, item) ?? item
        const isSelf = outer?.isClass && code.has(/(?:self|cls)\b/y, at)
        if (code.has(IDENTIFIER, at))
          found.push({ at, block, type: isSelf ? code.after(IDENTIFIER, outer.name) : undefined })
      }
    } else if (code.has(/(?:global|nonlocal)\b/y, start)) {
      outside.set(block, [...(outside.get(block) ?? []), ...code.text.slice(start, lineEnd).split(/[\s,]+/)])
    } else if (block) {
      for (const at of namesIn(start, code.after(ASSIGNED, start) ?? start)) found.push({ at, block })
    }
    for (let each = bound[next]; each && each.at < lineEnd; each = bound[++next]) {
      if (code.has(/(?:from|import)\b/y, start)) continue
      const open = code.enclosing(each.at)
      const isLambda = code.has(/lambda\b/y, each.at)
      const isInline = isLambda || (open !== undefined && code.has(/for\b/y, each.at))
      const scope = { from: isLambda ? each.end : (open ?? 0), to: Math.min(lineEnd, code.past(open)) }
      for (const at of namesIn(each.at, each.end)) {
        if (isInline) inline.push({ at, ...scope })
        else found.push({ at, block })
      }
    }
  })
  return [
    ...inline,
    ...found
      .filter(({ at, block: owner }) => !outside.get(owner)?.includes(code.wordAt(at)))
      // What a class binds is not seen from its methods.
      .map(({ at, block: owner, type }) =>
        owner?.isClass
          ? { at, from: at, to: at }
          : { at, from: owner?.body ?? 0, to: owner?.end ?? code.text.length, type },
      ),
  ]
}
