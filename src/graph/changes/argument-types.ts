// Says whether the written type of an argument fits a parameter, in Java, C# and Kotlin.
import { oneLine } from '../../base/lines.js'
import { isType } from '../../languages/definition.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { Declaration } from '../../languages/names/reading.js'
import type { Binder } from '../names/binder.js'
import { declarationsIn } from '../names/meaning.js'
import { type Argument, plainType } from './arguments.js'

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
