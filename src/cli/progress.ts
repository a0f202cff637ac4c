const QUIET_FOR_MS = 1000
const REDRAW_AFTER_MS = 100
const BAR_WIDTH = 24
const ERASE_LINE = '\r\x1b[K'

interface Screen {
  isTTY?: boolean
  columns?: number
  write(text: string): unknown
}

/** A bar that appears only on a terminal, and only once the work has taken long enough to wonder about. */
export class ProgressBar {
  #nextDrawAt = performance.now() + QUIET_FOR_MS
  #isDrawn = false

  constructor(private readonly screen: Screen) {}

  /** It draws at once, because the work never leaves the event loop free for a timer. */
  update(stage: string, done: number, total: number): void {
    if (!this.screen.isTTY || process.env.TERM === 'dumb' || performance.now() < this.#nextDrawAt) return
    this.#nextDrawAt = performance.now() + REDRAW_AFTER_MS
    this.#isDrawn = true
    const bar = '#'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '-')
    // A line that wraps could not be erased.
    this.screen.write(ERASE_LINE + `[${bar}] ${stage} ${done}/${total}`.slice(0, (this.screen.columns || 80) - 1))
  }

  clear(): void {
    if (this.#isDrawn) this.screen.write(ERASE_LINE)
  }
}
