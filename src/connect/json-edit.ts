// Adds, replaces and removes one member of a JSON file that may have comments. The library's own `modify` lays out the
// neighbouring lines again, and drops their comments.
import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { isJsonObject, type JsonObject } from '../base/jsonl.js'
import { cannotEdit } from '../workspace/writing/project-file.js'
import { type FileText, newlineOf, splice, withoutParagraph, withParagraph } from './text.js'

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true }
/** White space and comments, and then a comma. */
const TO_COMMA = /(?:\s|\/\/.*$|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/my

export function readJson(text: FileText = ''): JsonObject {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, LENIENT)
  const [first] = errors
  if (first) {
    const cause = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    throw cannotEdit(`is not valid JSON: ${cause} on line ${text.slice(0, first.offset).split(/\r\n|\r|\n/).length}`)
  }
  if (value !== undefined && !isJsonObject(value)) throw cannotEdit('does not hold a JSON object')
  return value ?? {}
}

/** Puts `value` at `path`, which holds nothing yet. A last step of -1 is the end of a list. */
export function withMember(text: FileText, path: JSONPath, value: unknown): string {
  const nested = (depth: number): unknown =>
    path.slice(depth).reduceRight((inner, step) => (step === -1 ? [inner] : { [step]: inner }), value)
  let parent = parseTree(text ?? '', [], LENIENT)
  if (text === undefined || !parent) return withParagraph(text, JSON.stringify(nested(0), null, 2))
  for (const [depth, step] of path.entries()) {
    const type = step === -1 ? 'array' : 'object'
    if (parent.type !== type) throw cannotEdit(`has a "${path.slice(0, depth).join('.')}" that is no ${type}`)
    const child: Node | undefined = childOf(parent, step)
    if (!child) return appended(text, parent, step === -1 ? '' : `"${step}": `, nested(depth + 1))
    parent = child
  }
  throw cannotEdit(`already has a "${path.join('.')}" that is something else`)
}

/** Puts `value` in the place of what `path` holds, on one line if that was on one. */
export function withValue(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path)
  const indent = /[\r\n]([ \t]*)[^\r\n]*$/.exec(text.slice(node.offset, endOf(node)))?.[1]
  return splice(text, node.offset, endOf(node), indent === undefined ? inOneLine(value) : inLines(value, indent, text))
}

const inOneLine = (value: unknown): string => JSON.stringify(value, null, 1).replace(/\n */g, ' ')

/** With the line ends and the indentation of `text`. */
const inLines = (value: unknown, indent: string, text: string): string =>
  JSON.stringify(value, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ').replaceAll('\n', newlineOf(text) + indent)

/** Undoes `withMember`: the objects and lists that were made for the member go with it. */
export function withoutMember(text: string, path: JSONPath): FileText {
  let member = memberOf(nodeAt(text, path))
  while (member.parent && wasMadeFor(member, text)) member = memberOf(member.parent)
  if (!member.parent) return withoutParagraph(text, member.offset, endOf(member))
  const siblings = member.parent.children ?? []
  const previous = siblings[siblings.indexOf(member) - 1]
  // One comma goes with it: its own where that is at hand, else the one before it.
  const comma = previous && text[endOf(member)] !== ',' ? undefined : commaAfter(member, text)
  const rest = comma === undefined ? text : splice(text, comma, comma + 1)
  const [head, tail] = [rest.slice(0, member.offset), rest.slice(endOf(member))]
  const gap = /(?:\r\n|\r|\n)?[ \t]*$/.exec(head.slice(head.trimEnd().length))?.[0] ?? ''
  // What follows on the member's line keeps the line break before it, which may end a comment.
  const keepsGap = /[\r\n]/.test(gap) ? !/^[\r\n]/.test(tail) : !previous && comma !== undefined
  const without = keepsGap ? head + tail.replace(/^ +/, '') : head.slice(0, head.length - gap.length) + tail
  const spare = comma === undefined && previous ? commaAfter(previous, text) : undefined
  return spare === undefined ? without : splice(without, spare, spare + 1)
}

const nodeAt = (text: string, path: JSONPath): Node =>
  path.reduce((parent, step) => childOf(parent, step) as Node, parseTree(text, [], LENIENT) as Node)

/** Programs read the last of two equal keys, and the library finds the first, so neither is edited. */
function childOf(parent: Node, step: string | number): Node | undefined {
  if (typeof step === 'string' && parent.children?.filter((each) => each.children?.[0]?.value === step)[1])
    throw cannotEdit(`has the key "${step}" twice`)
  return findNodeAtLocation(parent, [step])
}

const endOf = (node: Node): number => node.offset + node.length

/** A value with its key, if it has one. */
const memberOf = (value: Node): Node => (value.parent?.type === 'property' ? value.parent : value)

function commaAfter(member: Node, text: string): number | undefined {
  TO_COMMA.lastIndex = endOf(member)
  return TO_COMMA.test(text) ? TO_COMMA.lastIndex - 1 : undefined
}

/** A member touches the opening bracket only if that was the user's own empty `{}` or `[]`. */
function wasMadeFor(member: Node, text: string): boolean {
  const parent = member.parent as Node
  const around = [text.slice(parent.offset + 1, member.offset), text.slice(endOf(member), endOf(parent) - 1)]
  return around[0] !== '' && /^[\s,]*$/.test(around.join(''))
}

/** The new member is laid out as the last one is: on a line of its own, or on the same line. */
function appended(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1)
  const inline = label + inOneLine(value)
  if (!last) return splice(text, parent.offset + 1, parent.offset + 1, inline)
  const lineStart = Math.max(text.lastIndexOf('\n', last.offset), text.lastIndexOf('\r', last.offset)) + 1
  const indent = text.slice(lineStart, last.offset)
  const comma = commaAfter(last, text)
  const hasComma = comma === endOf(last)
  const closing = endOf(parent) - 1
  const filled = text.slice(0, closing).trimEnd().length
  const end = filled + text.slice(filled, closing).search(/[\r\n]/)
  const isOneToALine = /^[ \t]*$/.test(indent) && end >= filled
  if (!isOneToALine || (comma !== undefined && !hasComma)) return splice(text, endOf(last), endOf(last), `, ${inline}`)
  const lines = newlineOf(text) + indent + label + inLines(value, indent, text)
  const added = splice(text, end, end, hasComma ? `${lines},` : lines)
  return hasComma ? added : splice(added, endOf(last), endOf(last), ',')
}
