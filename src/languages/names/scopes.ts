import { isType } from '../definition.js'
import type { Grammar, Row } from './grammar.js'
import type { Declaration, Name } from './reading.js'

/** A stretch of code with names of its own. */
export interface Scope {
  kind: NonNullable<Row['opens']>
  parent: Scope | undefined
  /** The offset from which its variables are seen. */
  from: number
  /** An empty list says that the name is that of a scope further out. */
  declared: Map<string, Declaration[]>
}

/** No written code nests deeper, and each name's search ends here. */
const MAX_DEPTH = 200
const MAX_ALIKE = 30

/** The declarations that a bare name means. */
export function resolve(name: Name, start: Scope, grammar: Grammar): Declaration[] | undefined {
  const fits = ({ from, definition, form }: Declaration): boolean =>
    from <= name.at && (form !== undefined || isType(definition) || !(name.isType || (isMethod && !definition)))
  // In C# a variable can be called, and those start in lower case as its methods do not.
  const isMethod = name.role === 'call' && grammar.hasImplicitThis && !grammar.attributeSuffix
  let [scope, isNested]: [Scope | undefined, boolean] = [start, false]
  for (let depth = 0; scope && depth < MAX_DEPTH; scope = scope.parent, depth++) {
    const all = isNested && scope.kind === 'class' && grammar.hasClassScope ? undefined : scope.declared.get(name.text)
    isNested ||= scope.kind === 'function'
    const seen = all?.slice(0, MAX_ALIKE).filter(fits)
    const last = seen?.at(-1)
    if (!seen || !last) continue
    // One that is seen only from its own statement on hides those before it.
    return last.from > scope.from ? [last] : seen
  }
  name.isVague ||= scope !== undefined
  return undefined
}
