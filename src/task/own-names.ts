// A name that no code has may be a library's, a product's or a word of the writer's. Only its context shows otherwise.
import { escapeRegExp } from '../base/words.js'
import type { WrittenName } from './names.js'

const MAKE = '(?:add|create|implement|introduce|define|expose|extract|write|new)(?:s|ing)?'
const FILLER = '(?:(?:an?|the|new|public|private|pub|async|static|optional) +)*'
const KIND =
  '(?:function|fn|func|method|helper|field|struct|class|enum|variant|constant|macro|type|interface|property)s?'
const ASKS_FOR = new RegExp(`\\b(${MAKE}) +${FILLER}(${KIND} +|flag +|option +)?(?:called +|named +)?[\`*]*$`, 'i')
const KEYWORD =
  '(?:fn|def|func|function|fun|class|struct|enum|trait|interface|macro_rules!|type(?= \\w+ (?:struct|interface|=)))'
/** The head of a block whose functions may be named by a library's base type. */
const HAS_BASE = /\bimpl\b.* for |\b(?:extends|implements)\b|\bclass \w+ ?[(:<] ?\w/
/** Programs to whose command lines a task adds flags. */
const OTHER_PROGRAM = /\b(?:git|cargo|npm|pnpm|yarn|pip|pytest|docker|curl|rustc|gcc|tsc|go (?:build|test)|CI)\b/
const MAX_MENTIONS = 20

/** Each place of the name in the text: the text before it, the last line of that, and the rest of its line. */
function mentionsOf(name: string, text: string): Array<{ before: string; line: string; after: string }> {
  const places = [...text.matchAll(new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?![\\w-])`, 'g'))]
  return places.slice(0, MAX_MENTIONS).map(({ index }) => {
    const before = text.slice(Math.max(0, index - 2000), index)
    const [after = ''] = text.slice(index + name.length, index + name.length + 120).split('\n')
    return { before, line: before.slice(before.lastIndexOf('\n') + 1).slice(-120), after }
  })
}

/** Whether the text asks for the name to be made, as in "add a `redeem` method" or "add a --dry-run flag". */
export function isAskedFor({ text: name, form }: WrittenName, text: string): boolean {
  return mentionsOf(name, text).some(({ line, after }) => {
    const asked = ASKS_FOR.exec(line)
    if (form === 'flag') return asked !== null && !OTHER_PROGRAM.test(line + after)
    // A product's name has a capital at or near its start.
    const isCode = line.endsWith('`') || after.startsWith('(') || /_|^[a-z]{3,}[A-Z][a-z]/.test(name)
    const kind = asked?.[2] ?? new RegExp(`^(?:\\([^)]*\\))?[\`*]* +(${KIND})\\b`).exec(after)?.[1]
    if (asked && kind !== undefined) return isCode || /^(?:struct|class|enum)\b/.test(kind)
    // What is implemented under a capital is a trait or an interface, and often a library's.
    const isDefined =
      /^(?:define|introduce)/i.test(asked?.[1] ?? '') || (/^impl/i.test(asked?.[1] ?? '') && /^[a-z]/.test(name))
    return isCode && (isDefined || /^[^;]{0,80}\b(?:will define it|(?:not|n't) exist yet)/.test(after))
  })
}

/** Whether code in the text declares the name, other than as a member that a base type may prescribe. */
export function isDeclared({ text: name }: WrittenName, text: string): boolean {
  const declaration = new RegExp(
    `(?:^|\`)([ \\t]*)(?:(?:pub(?:\\(\\w+\\))?|export|async|public|private|static|const) )*${KEYWORD} ${escapeRegExp(name)} ?(?:[({<:=;\`]|$|struct|interface|extends|implements)`,
  )
  return mentionsOf(name, text).some(({ before, line, after }) => {
    const indent = declaration.exec(line + name + after)?.[1]
    if (indent === undefined) return false
    const above = before.split('\n').slice(0, -1)
    const outer = above.findLast((each) => /\w/.test(each) && !each.startsWith(indent))
    return !HAS_BASE.test(outer ?? '')
  })
}

/** The words that stand before the name where it is a member, nearest last: `a::b::name`, or "add name to B". */
export function qualifiersOf({ text: name }: WrittenName, text: string): string[][] {
  return mentionsOf(name, text).flatMap(({ line, after }) => {
    const path = /(?:\w+(?:\.|::|#))+$/.exec(line)?.[0].match(/\w+/g)
    const isAdded = /^[a-z]/.test(name) && new RegExp(`\\b${MAKE} +${FILLER}\`?$`, 'i').test(line)
    const target = isAdded && /^(?:\([^)]*\))?`? +(?:to|on) +(?:the +)?`?([A-Z]\w+)\b(?!\.\w)/.exec(after)?.[1]
    return path ? [path] : target ? [[target]] : []
  })
}

/** The programs whose command lines have the flag. */
export const programsGiven = ({ text: flag }: WrittenName, text: string): string[] =>
  mentionsOf(flag, text).flatMap(({ line }) => /(?:^|[`|;&$]) *(?:\.\/)?([\w-]+) [^`|;&]*$/.exec(line)?.[1] ?? [])
