import { append } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import { type Definition, isMinor, wordOf } from '../definition.js'
import type { Language } from '../language.js'
import { trimEnd } from '../syntax/patterns.js'
import type { Grammar, Row } from './grammar.js'
import { type Declaration, emptyReading, type Name, type Reading, UNKNOWN_VALUE, type Value } from './reading.js'
import { type Node, preambleStart, type Tree } from './tree.js'
import { nodesAt, resolve, type Scope, Values } from './values.js'

/** Where a node stands. Each node hands one to its children. */
interface Context {
  scope: Scope
  parents: string[]
  /** What is listed here: everything, only the `inner` functions and types, tests alone, or nothing. */
  level: 'top' | 'inner' | 'local' | 'never'
  /** The innermost declaration around it. */
  holder?: Declaration
  /** What the definitions here are members of. */
  owner?: Declaration
  /** What `this` is. */
  self?: Value
  /** The function whose result is not declared, and so is what it returns. */
  inferred?: Value[]
  isImport?: boolean
  /** Its definitions are too small to be listed in the outline. */
  isSlight?: boolean
}

type Named = Pick<Definition, 'name' | 'kind' | 'parents'>

const MAX_PATTERN_DEPTH = 12
const MAX_PARENTS = 24
const MAX_PREAMBLE_LENGTH = 4000
/** A function of this length that fills most of its file serves as a module, and an object this long is cut up. */
const LONG = 2000

/** Reads a syntax tree in one pass, by the rows of its grammar. */
export class TreeReader {
  readonly #reading: Reading
  readonly #lines: LineIndex
  readonly #values: Values
  readonly #preambles = new Map<number, Node>()
  /** `this.x = …` declares a field only if the class does not, which is known at the end. */
  readonly #assignedFields: Array<() => void> = []
  readonly #members = new Set<string>()
  readonly #varying: Name[] = []
  #signature: Definition | undefined

  constructor(
    private readonly path: string,
    private readonly source: string,
    private readonly tree: Tree,
    private readonly language: Language,
    private readonly grammar: Grammar,
  ) {
    this.#reading = emptyReading(tree.faults.length > 0)
    this.#lines = new LineIndex(source)
    this.#values = new Values(path, grammar, this.#lines)
  }

  read(): Reading {
    const reading = this.#reading
    for (const comment of this.tree.comments) this.#preambles.set(trimEnd(this.source, comment.end), comment)
    reading.comments = this.tree.comments.map(({ start, end }) => ({ start, end }))
    const scope: Scope = { kind: 'module', parent: undefined, from: 0, declared: reading.top }
    const open: Array<[Node | undefined, Context]> = [[undefined, { scope, parents: [], level: 'top' }]]
    const placed: Array<[Name, Scope]> = []
    for (const node of this.tree.nodes) {
      while (open.at(-1)?.[0] !== node.parent) open.pop()
      const outer = open.at(-1)?.[1] as Context
      let context = outer
      for (const row of this.#values.rowsOf(node)) context = this.#apply(node, row, outer)
      open.push([node, context])
      const name = this.#values.nameOf(node)
      if (!name) continue
      name.within = context.self
      if (context.isImport && name.role !== 'label') name.role = 'import'
      if (node.parent?.is('ERROR token_tree'))
        name.isVague = !name.of && !/^[A-Z]/.test(name.text) && name.role !== 'call'
      reading.names.push(name)
      if (node.type.includes('type')) name.isType = true
      if (node.type === 'shorthand_property_identifier') name.isShorthand = true
      placed.push([name, context.scope])
    }
    for (const declare of this.#assignedFields) declare()
    for (const [name, around] of placed)
      if (!name.of && !name.declared && name.role !== 'label') name.declared = resolve(name, around, this.grammar)
    for (const declaration of this.#varying.flatMap(({ declared = [] }) => declared)) declaration.mayVary = true
    return reading
  }

  /** Does what a row says, and gives the context of the node's children. */
  #apply(node: Node, row: Row, context: Context): Context {
    const values = this.#values
    if (row.isPreamble) this.#preambles.set(trimEnd(this.source, node.end), node)
    for (const content of nodesAt(node, row.quoted)) values.nameOf(content, true)
    for (const name of values.namesAt(node, row.requests)) name.isRequest = true
    for (const name of values.namesAt(node, row.varies)) this.#varying.push(name)
    for (const name of values.namesAt(node, row.label)) name.role = 'label'
    for (const name of values.namesAt(node, row.member)) name.of ??= values.at(node, row.of) ?? UNKNOWN_VALUE
    for (const name of values.namesAt(node, row.outer)) context.scope.declared.set(name.text, [])
    for (const name of values.namesAt(node, row.imports?.word)) name.means = values.given(node, row)
    const callee = values.at(node, row.calls ?? row.makes)
    if (callee?.is === 'name' && callee.role === 'reference') callee.role = 'call'
    const own = row.is === 'self' || row.is === 'super' ? values.nameOf(node) : undefined
    const { self } = context
    if (own) own.means = row.is === 'super' && self ? { is: 'bases', of: self } : (self ?? UNKNOWN_VALUE)
    const returned = values.at(node, row.returns)
    if (returned) context.inferred?.push(returned)
    const given = (row.wildcard || row.exports) && (values.at(node, row.exports?.value) ?? values.given(node, row))
    if (given && row.wildcard) this.#reading.wildcards.push({ of: given, isOffered: row.wildcard === 'offered' })
    if (given && row.exports) this.#reading.exports.set(row.exports.name, given)

    let declaration: Declaration | undefined
    if (row.owner === 'self') this.#assignedFields.push(() => this.#declareAll(node, row, context))
    else if (row.declares || row.title) declaration = this.#declareAll(node, row, context)
    // The value of a Python variable may be another assignment, which is no part of it.
    if (!row.opens && this.grammar.hasClassScope) declaration = undefined
    if (!declaration && !row.opens && !row.lists && !row.isImport) return context
    const inner = this.#enter(node, row, context, declaration)
    if (row.inside) this.#apply(node, row.inside, inner)
    return inner
  }

  #enter(node: Node, row: Row, outer: Context, declaration: Declaration | undefined): Context {
    const { opens, lists } = row
    // Each key is written out. Adding keys to a spread copy makes a new hidden class each time, which fills the heap.
    const { scope, parents, level, owner, self, inferred, isSlight } = outer
    const [holder, isImport] = [declaration ?? outer.holder, outer.isImport || row.isImport === true]
    const context: Context = { scope, parents, level, holder, owner, self, inferred, isImport, isSlight }
    const definition = declaration?.definition
    if (definition && definition.parents.length < MAX_PARENTS)
      context.parents = [...definition.parents, definition.name]
    if (opens) {
      const from = this.grammar.hidesLocalsFromSignature ? (node.get('body')?.start ?? 0) : 0
      context.scope = { kind: opens, parent: outer.scope, from, declared: new Map() }
    }
    if (opens || declaration) context.owner = undefined
    const isFunction = definition?.kind === 'function' || definition?.kind === 'test'
    if (declaration && (isFunction || opens === 'function')) {
      context.inferred = declaration.type ? undefined : []
      // An override may return something else.
      if (!declaration.type && declaration.owner) declaration.mayVary = true
      declaration.type ??= { is: 'either', of: context.inferred ?? [] }
      if (declaration.owner && !row.keepsThis) context.self = declaration.owner
    }
    // The function that a constant or a property is given belongs to that definition.
    const isHeld =
      !declaration && outer.holder?.definition?.kind === 'function' && outer.holder.headEnd === node.get('body')?.start
    if (opens === 'function' && !declaration && !isHeld) context.inferred = undefined
    if (opens === 'function' && !row.keepsThis && !(isHeld ? outer.holder : declaration)?.owner)
      context.self = undefined
    if (opens && opens !== 'block' && opens !== 'function') {
      const named = declaration ?? (opens === 'own members' ? outer.holder : undefined)
      if (named) named.hasMembers = true
      context.owner = named ?? this.#anonymous(node, row, outer)
      context.isSlight = outer.isSlight || (!named && outer.holder !== undefined && node.end - node.start < LONG)
      if (opens === 'class' || node.type === 'class') context.self = { is: 'declared', declaration: context.owner }
    }

    const isFactory = this.language.hasFactories && node.end - node.start > Math.max(LONG, this.source.length / 2)
    if (outer.level === 'never' || lists === 'never' || definition?.kind === 'test') context.level = 'never'
    else if (lists) context.level = lists === 'inner' ? 'inner' : outer.level
    else if (isFunction || (opens === 'function' && !isHeld))
      context.level = isFactory && outer.level !== 'local' && !outer.owner?.definition ? 'inner' : 'local'
    else if (declaration?.isLocal) context.level = 'local'
    return context
  }

  /** A class or an object that has no name. */
  #anonymous(node: Node, row: Row, { level, self: within }: Context): Declaration {
    const [at, bases] = [node.start, this.#values.allAt(node, row.bases)]
    return { path: this.path, name: '', at, from: 0, isLocal: level !== 'top', key: `@${at}`, bases, within }
  }

  /** Gives the first of the declarations. */
  #declareAll(node: Node, row: Row, context: Context): Declaration | undefined {
    const values = this.#values
    const item = values.at(node, row.each)
    const own: Value | undefined = item ? { is: 'item', of: item } : values.at(node, row.type)
    const type = row.imports ? values.given(node, row) : own
    if (row.title) return this.#declare(node, row, context, undefined, type)
    let first: Declaration | undefined
    const bind = (pattern: Node, value: Value | undefined, depth: number): void => {
      const name = values.nameOf(pattern)
      const [part = {}] = depth < MAX_PATTERN_DEPTH ? values.rowsOf(pattern) : []
      const [key] = values.namesAt(pattern, part.key)
      if (key) key.of = value ?? UNKNOWN_VALUE
      if (name) {
        const declared = this.#declare(node, row, context, name, key ?? value)
        first ??= declared
      } else {
        for (const inner of nodesAt(pattern, part.binds)) bind(inner, key ?? value, depth + 1)
        for (const inner of nodesAt(pattern, part.unpacks)) bind(inner, UNKNOWN_VALUE, depth + 1)
      }
    }
    for (const pattern of nodesAt(node, row.declares)) bind(pattern, type, 0)
    return first
  }

  #declare(node: Node, row: Row, context: Context, word?: Name, type?: Value): Declaration | undefined {
    const name = word?.text ?? row.title ?? ''
    let { scope } = context
    while (row.seen === 'function' && scope.kind === 'block' && scope.parent) scope = scope.parent
    if (name === '_' || scope.declared.get(name)?.length === 0) return undefined
    const form = row.form ?? (row.imports || (!row.owner && isImported(type)) ? 'import' : undefined)
    const given = row.owner === 'self' ? context.self : this.#values.at(node, row.owner)
    const owner = given?.is === 'declared' ? given.declaration : row.kind && !row.owner ? context.owner : undefined
    if (row.owner === 'self' && (!owner || this.#members.has(`${owner.key} ${name}`))) return undefined

    const isMember = owner !== undefined && scope.kind !== 'module'
    const isField = row.kind === 'value' && isMember && this.grammar.hasClassScope
    const kind = form === 'import' ? undefined : isField ? 'field' : row.kind
    const isTitled = kind === 'test' || kind === 'suite'
    const isListed = context.level === 'top' || (context.level === 'inner' && kind !== 'value')
    let isLocal = !kind || !isListed || (kind === 'value' && scope.kind === 'block')
    if (row.owner === 'self') isLocal = owner?.isLocal === true
    if (isTitled) isLocal = context.level === 'never'
    const at = word?.at ?? node.start
    const declaration: Declaration = {
      path: this.path,
      name,
      at,
      from: row.seen === 'later' ? node.end : row.seen === 'signature' ? 0 : scope.from,
      isLocal,
      key: `@${at}`,
      ownerKey: given?.is === 'name' ? given.text : (owner?.key ?? (scope.parent || isLocal ? undefined : '')),
      owner: isMember ? { is: 'declared', declaration: owner } : given,
      type,
      bases: row.bases ? this.#values.allAt(node, row.bases) : undefined,
      isGiven: type?.is === 'name' && /=\s*[\w$.]*$/.test(this.source.slice(at, type.at).slice(-200)),
      arity: row.arity,
      mayVary: row.mayVary,
      isLoose: row.isLoose,
      isFixture: row.isFixture,
      form,
    }
    if (kind) {
      const held = row.owner ? owner?.definition : undefined
      const around = held ? [...held.parents, held.name] : context.parents
      const parents = given?.is === 'name' ? [...around, given.text] : around
      const isPrivate = this.source[at - 1] === '#' && this.source[at - 2] !== 'r'
      const named = { name: isPrivate ? `#${name}` : name, kind, parents }
      const added = this.#define(declaration, named, node, row.span ?? node)
      if (added && !isMinor(added) && !context.isSlight && row.form !== 'alias') this.#reading.outline.push(added)
    }
    if (!isTitled) this.#reading.declarations.push(declaration)
    if (isMember) this.#members.add(`${owner.key} ${name}`)
    if (!word && form === 'import') append(scope.declared, name, declaration)
    if (!word || form === 'extension') return declaration
    // A name such as that in `const { name } = value` is a use of the member as well.
    if (word !== type && !word.means && !(word.of && form === 'import'))
      Object.assign(word, { role: form === 'import' ? 'import' : 'declaration', declared: [declaration] })
    else if (form === 'import') word.role = 'import'
    if (!word.of || word === type)
      if (!row.owner && form !== 'alias' && (!isMember || this.grammar.hasClassScope))
        append(scope.declared, name, declaration)
    return declaration
  }

  /** Gives the declaration its definition, and returns that if it is new and stands outside any function. */
  #define(declaration: Declaration, named: Named, node: Node, span: Node): Definition | undefined {
    const lines = this.#lines
    const start = preambleStart(this.source, this.#preambles, span.start)
    const firstLine = lines.at(start)
    const preamble = this.source.slice(Math.max(start, declaration.at - MAX_PREAMBLE_LENGTH), declaration.at)
    const mayBeTest = named.kind === 'function' && !declaration.isLocal
    const { path, language } = this
    const isTest =
      mayBeTest && language.isTest?.({ path, isTestFile: language.testFiles.test(path), preamble, ...named })
    const definition: Definition = {
      name: detached(named.name),
      kind: isTest ? 'test' : named.kind,
      parents: named.parents,
      firstLine,
      lastLine: lines.at(Math.max(span.start, trimEnd(this.source, span.end) - 1)),
      preambleLines: lines.at(declaration.at) - firstLine,
    }
    // Signatures with no body, and the function that follows them, are one definition.
    const signature = this.#signature
    const isOverload =
      signature?.name === named.name && signature.kind === definition.kind && signature.parents === named.parents
    if (isOverload) signature.lastLine = definition.lastLine
    declaration.definition = isOverload ? signature : definition
    declaration.name = wordOf(definition.name)
    declaration.headEnd = node.get('body|value/body|right/body|value|right')?.start
    if (declaration.isLocal) return undefined
    const isSignature = language.hasOverloadSignatures && node.type.endsWith('signature')
    this.#signature = isSignature ? declaration.definition : undefined
    declaration.key = [...named.parents, named.name].join('.')
    return isOverload ? undefined : definition
  }
}

/** Whether a value is a module that is loaded on the spot, or a name that is taken from one, at most two deep. */
const isImported = (value: Value | undefined, depth = 0): boolean =>
  value?.is === 'import' || (value?.is === 'name' && depth < 2 && isImported(value.of, depth + 1))
