/** Turns offsets in a text into line numbers. It reads no further into the text than it is asked to. */
export class LineIndex {
  private readonly starts = [0]

  constructor(private readonly text: string) {}

  /** The line, from 1, that holds `offset`. */
  at(offset: number): number {
    const { starts } = this
    for (let last = starts[starts.length - 1] ?? 0; last <= offset && last <= this.text.length; )
      last = this.readLine(last)
    let low = 0
    let high = starts.length
    while (high - low > 1) {
      const middle = (low + high) >>> 1
      if ((starts[middle] ?? 0) <= offset) low = middle
      else high = middle
    }
    return low + 1
  }

  /** The offset at which a line starts; past the text for a line that it does not have. */
  startOf(line: number): number {
    this.at(this.text.length)
    return this.starts[line - 1] ?? this.text.length
  }

  private readLine(start: number): number {
    const next = this.text.indexOf('\n', start) + 1 || this.text.length + 1
    this.starts.push(next)
    return next
  }
}
