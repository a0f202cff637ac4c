import type * as TreeSitter from 'web-tree-sitter'
import { memoize } from '../../base/collections.js'
import { isDocComment, trimEnd } from '../syntax/patterns.js'

/** A named node of a syntax tree, copied out of the parser's memory. */
export class Node {
  readonly children: Node[] = []
  readonly previous: Node | undefined

  constructor(
    readonly type: string,
    readonly field: string | undefined,
    readonly start: number,
    readonly end: number,
    readonly parent: Node | undefined,
    readonly source: string,
  ) {
    this.previous = parent?.children.at(-1)
  }

  get text(): string {
    return this.source.slice(this.start, this.end)
  }

  /**
   * The nodes at a path. Slashes part its steps, each a field, a node type, an index, `*` for every child or `..` for
   * the parent. Of paths parted by `|`, the first that leads anywhere counts.
   */
  all(path: string): Node[] {
    for (const steps of stepsOf(path)) {
      let nodes: Node[] = [this]
      for (const step of steps)
        nodes = nodes.length === 1 ? take(nodes[0] as Node, step) : nodes.flatMap((node) => take(node, step))
      if (nodes.length > 0) return nodes
    }
    return []
  }

  get(path: string): Node | undefined {
    return this.all(path)[0]
  }

  /** The text of the first node at a path; empty if there is none. */
  textAt(path: string): string {
    return this.get(path)?.text ?? ''
  }

  /** The operator of a binary node, with whatever else stands between its sides. */
  get operator(): string {
    return this.source.slice(this.get('left')?.end ?? this.start, this.get('right')?.start)
  }

  /** Whether its type is one of these, which have spaces between them. */
  is(types: string): boolean {
    return typesIn(types).includes(this.type)
  }
}

const typesIn = memoize((types: string) => types.split(' '))

const stepsOf = memoize((path: string) =>
  path.split('|').map((choice) => choice.split('/').map((step) => (/\d/.test(step) ? Number(step) : step))),
)

function take({ children, parent }: Node, step: string | number): Node[] {
  if (step === '*') return children
  if (typeof step === 'string' && step !== '..')
    return children.filter(({ field, type }) => field === step || type === step)
  const node = step === '..' ? parent : children.at(step)
  return node ? [node] : []
}

export interface Tree {
  /** In the order of the text, each before its children. Comments are kept apart. */
  nodes: Node[]
  comments: Node[]
  /** Where the text breaks the grammar. */
  faults: Array<{ start: number; end: number }>
}

/** Copies a tree into plain nodes, so that the parser's own can be freed. */
export function copyTree(parsed: TreeSitter.Tree, source: string): Tree {
  const { language } = parsed
  const isNamed = namedTypesOf(language)
  const tree: Tree = { nodes: [], comments: [], faults: [] }
  const { hasError } = parsed.rootNode
  const cursor = parsed.walk()
  for (let parent: Node | undefined, isDone = false; !isDone; ) {
    const id = cursor.nodeTypeId
    const type = language.types[id] ?? 'ERROR'
    if (hasError && (type === 'ERROR' || cursor.nodeIsMissing))
      tree.faults.push({ start: cursor.startIndex, end: cursor.endIndex })
    // The grammar of C# takes these two for mere keywords.
    if (type === 'ERROR' || type === 'this' || type === 'base' || isNamed(id)) {
      const field = language.fields[cursor.currentFieldId] ?? undefined
      const node = new Node(type, field, cursor.startIndex, cursor.endIndex, parent, source)
      if (type.endsWith('comment')) tree.comments.push(node)
      else {
        tree.nodes.push(node)
        parent?.children.push(node)
        if (cursor.gotoFirstChild()) {
          parent = node
          continue
        }
      }
    }
    while (!isDone && !cursor.gotoNextSibling()) {
      isDone = !cursor.gotoParent()
      parent = parent?.parent
    }
  }
  cursor.delete()
  return tree
}

const namedTypesOf = memoize((language: TreeSitter.Language) => memoize((id: number) => language.nodeTypeIsNamed(id)))

const MAX_LINE_LENGTH = 400

/**
 * Where the preamble of what starts at `start` does. `byEnd` has the comments, decorators and attributes by the end of
 * their text. A blank line sets a plain comment apart, but no doc comment.
 */
export function preambleStart(source: string, byEnd: Map<number, Node>, start: number): number {
  for (let at = start, hasComment = false; ; ) {
    const end = trimEnd(source, at)
    const above = byEnd.get(end)
    if (!above || above.start >= at) return at
    if (above.type.endsWith('comment')) {
      const isApart = /\n\s*\n/.test(source.slice(end, at))
      const isDoc = !hasComment && isDocComment(above.text)
      const startsLine = /(?:^|\n)[ \t]*$/.test(source.slice(Math.max(0, above.start - MAX_LINE_LENGTH), above.start))
      const endsAttribute = byEnd.get(trimEnd(source, above.start))?.type.endsWith('comment') === false
      if ((!endsAttribute && ((isApart && !isDoc) || !startsLine)) || /^(?:\/\/!|#!)/.test(above.text)) return at
      hasComment = true
    }
    at = above.start
  }
}
