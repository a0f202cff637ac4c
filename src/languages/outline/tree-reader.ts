import type { Node } from 'web-tree-sitter'
import type { Grammar, Scope } from '../language.js'
import type { Lexer } from '../lexer.js'
import type { Statement } from './statement.js'
import { StatementReader } from './statement-reader.js'

const MAX_DESCENT = 12
const REST_OF_LINE = /.[^\n]{0,200}/sy

/**
 * Finds the statements of one block of a syntax tree. Where the parse is broken, as macros often leave it, each
 * statement is taken from the sketch's reader instead.
 */
export class TreeReader extends StatementReader {
  private readonly nodes: { node: Node; start: number; end: number }[]
  /** Next to an error, a node that has none may still be a stray part of something larger. */
  private readonly isSuspect: boolean
  private index = 0
  private readTo = 0

  constructor(
    lexer: Lexer,
    private readonly grammar: Grammar,
    block: Node,
    private readonly sketch: () => StatementReader,
  ) {
    super(lexer)
    this.nodes = this.statementNodes(block, 0).map((node) => ({ node, start: node.startIndex, end: node.endIndex }))
    this.isSuspect =
      grammar.hasMacros || block.isError || (block.hasError && this.nodes.some(({ node }) => node.isError))
  }

  read(start: number, limit: number, scope: Scope): Statement {
    const statement = this.readDirective(start, limit) ?? this.readNode(start, limit, scope)
    this.readTo = statement.end
    return statement
  }

  private readNode(start: number, limit: number, scope: Scope): Statement {
    while ((this.nodes[this.index]?.end ?? Infinity) <= start) this.index++
    const next = this.nodes[this.index]
    if (!next || next.start > start) {
      // Punctuation and keywords between statements.
      const end = Math.min(next?.start ?? limit, this.lexer.skip(REST_OF_LINE, start), limit)
      return { preambleStart: end, start: end, end }
    }
    const { node } = next
    const end = this.trimEnd(start, Math.min(next.end, limit))
    const body = this.bodyOf(node)
    const isOpaque = body !== undefined && body.type === this.grammar.opaqueBlock
    const hasTail = this.grammar.tail !== undefined && node.nextNamedSibling?.type === this.grammar.tail
    if (isOpaque || hasTail || next.start < this.readTo || node.isError) return this.sketch().read(start, limit, scope)
    if (node.hasError || this.isSuspect) {
      const sketched = this.sketch().read(start, limit, scope)
      const agrees = /^[\s;]*$/.test(this.text.slice(Math.min(end, sketched.end), Math.max(end, sketched.end)))
      if (!agrees || !body) return sketched
    }
    return {
      preambleStart: start,
      start,
      end,
      argumentsStart: this.lexer.syntax.blocks === 'braces' ? argumentsOf(node) : undefined,
      body: body && ((inner) => this.statementsIn(body, end, inner)),
      functionName: body && (() => this.functionName(body)),
    }
  }

  private statementsIn(body: Node, limit: number, scope: Scope): Statement[] {
    // With no brace to open it, a block starts at its first statement, after that statement's comments.
    let opener = body.previousSibling
    while (opener?.isExtra) opener = opener.previousSibling
    const from = this.lexer.syntax.blocks === 'indentation' && opener ? opener.endIndex : body.startIndex
    return new TreeReader(this.lexer, this.grammar, body, this.sketch).statements(
      from,
      Math.min(body.endIndex, limit),
      scope,
    )
  }

  private statementNodes(block: Node, depth: number): Node[] {
    return block.namedChildren.flatMap((child) => {
      if (child.isExtra && !child.isError) return []
      return depth < MAX_DESCENT && this.grammar.wrappers?.includes(child.type)
        ? this.statementNodes(child, depth + 1)
        : child
    })
  }

  /** The body may be deep inside: a test's is in a function, in a list of arguments, in a call. */
  private bodyOf(statement: Node): Node | undefined {
    let node: Node | undefined = statement
    for (let depth = 0; node && depth < MAX_DESCENT; depth++) {
      if (this.grammar.blocks.includes(node.type)) return node
      node = node.childForFieldName('body') ?? node.childForFieldName('block') ?? this.likeliestChild(node)
    }
    return undefined
  }

  private likeliestChild(node: Node): Node | undefined {
    let best: Node | undefined
    let bestLength = 0
    for (const child of node.namedChildren) {
      const { startIndex, endIndex } = child
      const source = this.text.slice(startIndex, endIndex)
      const holdsBlock = source.includes('}') || source.endsWith('end')
      const length = holdsBlock || child.type.endsWith('_definition') ? endIndex - startIndex : 0
      // Of `describe.each(table)(title, body)`, the last call counts, however long the table.
      const isLastCall = length > 0 && child.type === 'arguments' && source.includes('\n')
      if ((length > bestLength || isLastCall) && !child.isExtra) [best, bestLength] = [child, length]
    }
    return best
  }

  private functionName(body: Node): string | undefined {
    const definition = body.parent
    if (!definition || !this.grammar.functions.includes(definition.type)) return undefined
    let node = definition
    for (let inner: Node | null = definition; inner; ) {
      node = inner
      inner =
        node.childForFieldName('name') ??
        node.childForFieldName('declarator') ??
        (node.type.endsWith('_declarator') ? node.firstNamedChild : null)
    }
    return node === definition ? undefined : node.text
  }
}

function argumentsOf(statement: Node): number | undefined {
  let node = statement.type === 'expression_statement' ? statement.firstNamedChild : null
  if (node?.type === 'await_expression') node = node.firstNamedChild
  const list = node?.childForFieldName('arguments')
  return list ? list.startIndex + 1 : undefined
}
