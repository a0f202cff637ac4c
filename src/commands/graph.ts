import { once } from 'node:events'
import { Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { argument, command, formatFlag } from '../cli/command.js'
import { ERASE_LINE, QUIET_FOR_MS, showsProgress } from '../cli/waiting.js'
import { jsonPieces } from '../output/terminal.js'

const REDRAW_AFTER_MS = 100
const BAR_WIDTH = 24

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
    if (!showsProgress(this.screen) || performance.now() < this.#nextDrawAt) return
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

export const graph = command({
  summary: 'Show how files, symbols, tests, docs, beads and evidence are linked.',
  examples: {
    'Summarize the workspace': 'ctx graph',
    'Draw what a file touches': 'ctx graph src/tax.py --format dot | dot -Tsvg > tax.svg',
    'Go two links out from a bead': 'ctx graph bd-7k2.4 --depth 2 --format mermaid',
  },
  hasOwnProgress: true,
  args: { path: argument('Only the part around this file, folder or bead.') },
  flags: {
    format: formatFlag(['dot', 'mermaid']),
    depth: Flags.custom<number>({
      helpValue: 'N',
      description: 'How many links to follow from PATH (1).',
      parse: async (text) => {
        if (/^\d{1,9}$/.test(text)) return Number(text)
        throw new CtxError('bad_usage', `--depth must be a whole number, not "${text}". Give one such as 2.`)
      },
    })(),
  },
  async run({ args, flags: { depth, now, format }, open, print }) {
    const bar = new ProgressBar(process.stderr)
    const report = await open()
      .graph({ around: args.path, depth, now, onProgress: bar.update.bind(bar) })
      .finally(() => bar.clear())
    if (format === 'json') {
      for (const piece of jsonPieces(report)) if (!process.stdout.write(piece)) await once(process.stdout, 'drain')
      return
    }
    const { renderDot, renderGraphText, renderMermaid } = await import('../output/graph-text.js')
    print(report, { text: renderGraphText, dot: renderDot, mermaid: renderMermaid }[format])
  },
})
