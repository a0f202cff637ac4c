import { memoize } from '../../base/collections.js'
import type { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import { isType } from '../definition.js'
import type { Grammar, Ref, Row } from './grammar.js'
import { type Declaration, importOf, type Name, nameAt, UNKNOWN_VALUE, type Value } from './reading.js'
import type { Node } from './tree.js'

const MAX_DEPTH = 40
const NO_ROWS: Row[] = []

const tableOf = memoize(({ rows, names }: Grammar) => ({
  rows: new Map(Object.entries(rows).flatMap(([types, row]) => types.split(/\s+/).map((type) => [type, row] as const))),
  isName: memoize((type: string) => names.test(type)),
}))

export const nodesAt = (node: Node, ref: Ref): Node[] =>
  ref === undefined ? [] : typeof ref === 'string' ? node.all(ref) : Array.isArray(ref) ? ref : [ref]

/** Turns the nodes of one tree into names and values, by the rows of its grammar. */
export class Values {
  readonly #names = new Map<Node, Name>()
  readonly #table: ReturnType<typeof tableOf>
  readonly #kept = memoize(detached)

  constructor(
    private readonly path: string,
    grammar: Grammar,
    private readonly lines: LineIndex,
  ) {
    this.#table = tableOf(grammar)
  }

  rowsOf(node: Node): Row[] {
    const entry = this.#table.rows.get(node.type)
    const rows = typeof entry === 'function' ? entry(node, this.path) : entry
    return rows ? (Array.isArray(rows) ? rows : [rows]) : NO_ROWS
  }

  /** With `isQuoted`, a node that is no name by its type is one from now on. */
  nameOf(node: Node, isQuoted = false): Name | undefined {
    let name = this.#names.get(node)
    if (!name && (isQuoted || this.#table.isName(node.type)) && node.start < node.end) {
      // The `#` of a private member, or the `r#` of a raw name, is not part of the word.
      const text = node.text.slice(node.text.indexOf('#') + 1)
      name = nameAt(this.#kept(text), node.end - text.length)
      this.#names.set(node, name)
    }
    return name
  }

  namesAt(node: Node, ref: Ref): Name[] {
    return nodesAt(node, ref).flatMap((each) => this.nameOf(each) ?? [])
  }

  allAt(node: Node, ref: Ref, depth = 0): Value[] {
    return nodesAt(node, ref).flatMap((each) => this.#of(each, depth + 1) ?? [])
  }

  /** The value of any of the nodes. Undefined where there is none, or only one such as `null`. */
  at(node: Node, ref: Ref, depth = 0): Value | undefined {
    if (ref === undefined) return undefined
    const of = this.allAt(node, ref, depth)
    return of.length > 1 ? { is: 'either', of } : of[0]
  }

  /** The value that a row gives its node. */
  given(node: Node, row: Row, depth = 0): Value | undefined {
    const at = (ref: Ref): Value => this.at(node, ref, depth) ?? UNKNOWN_VALUE
    if (row.imports) return importOf(this.#kept(row.imports.from), row.imports.name, this.lines.at(node.start))
    if (row.is) return row.is === 'nothing' ? undefined : { is: row.is === 'literal' ? 'literal' : 'unknown' }
    if (row.same) return at(row.same)
    if (row.calls) return { is: 'result', of: at(row.calls) }
    if (row.makes) return { is: 'instance', of: at(row.makes) }
    if (row.list) return { is: 'list', of: at(row.list) }
    if (row.item) return { is: 'item', of: at(row.item) }
    return at(row.member)
  }

  #of(node: Node, depth: number): Value | undefined {
    const name = this.nameOf(node)
    if (name) return name
    const [row] = depth > MAX_DEPTH ? [] : this.rowsOf(node)
    return row ? this.given(node, row, depth) : UNKNOWN_VALUE
  }
}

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
const MAX_SCOPES = 200
const MAX_ALIKE = 30

/** The declarations that a bare name means. */
export function resolve(name: Name, start: Scope, grammar: Grammar): Declaration[] | undefined {
  const fits = ({ from, definition, form }: Declaration): boolean =>
    from <= name.at && (form !== undefined || isType(definition) || !(name.isType || (isMethod && !definition)))
  const isMethod = name.role === 'call' && grammar.callsOnlyMethods
  let [scope, isNested]: [Scope | undefined, boolean] = [start, false]
  for (let depth = 0; scope && depth < MAX_SCOPES; scope = scope.parent, depth++) {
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
