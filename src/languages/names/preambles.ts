import { isDocComment } from '../syntax/patterns.js'
import type { Node } from './tree.js'

const MAX_LINE_LENGTH = 400

/** Finds the comments, decorators and attributes that belong to the statement below them. */
export class Preambles {
  readonly #byEnd = new Map<number, Node>()

  constructor(private readonly source: string) {}

  add(node: Node): void {
    this.#byEnd.set(this.trimEnd(node.end), node)
  }

  /** Where the preamble of what starts at `start` does. A blank line sets a plain comment apart, but no doc comment. */
  startOf(start: number): number {
    const { source } = this
    for (let at = start, hasComment = false; ; ) {
      const end = this.trimEnd(at)
      const above = this.#byEnd.get(end)
      if (!above || above.start >= at) return at
      if (above.type.endsWith('comment')) {
        const isApart = /\n\s*\n/.test(source.slice(end, at))
        const isDoc = !hasComment && isDocComment(above.text)
        const startsLine = /(?:^|\n)[ \t]*$/.test(source.slice(Math.max(0, above.start - MAX_LINE_LENGTH), above.start))
        const endsAttribute = this.#byEnd.get(this.trimEnd(above.start))?.type.endsWith('comment') === false
        if ((!endsAttribute && ((isApart && !isDoc) || !startsLine)) || /^(?:\/\/!|#!)/.test(above.text)) return at
        hasComment = true
      }
      at = above.start
    }
  }

  /** `end`, moved back over white space. */
  trimEnd(end: number): number {
    let at = end
    while (at > 0 && this.source.charCodeAt(at - 1) <= 32) at--
    return at
  }
}
