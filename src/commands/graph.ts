import { once } from 'node:events'
import { Args, Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { BaseCommand, COMMON_FLAGS, formatFlag } from '../cli/base-command.js'
import { ProgressBar } from '../cli/progress.js'
import { jsonPieces } from '../output/terminal.js'

export default class Graph extends BaseCommand {
  static override summary = 'Show how files, symbols, tests, docs, beads and evidence are linked.'

  static override examples = [
    { description: 'Summarize the workspace', command: 'ctx graph' },
    { description: 'Draw what a file touches', command: 'ctx graph src/tax.py --format dot | dot -Tsvg > tax.svg' },
    { description: 'Go two links out from a bead', command: 'ctx graph bd-7k2.4 --depth 2 --format mermaid' },
  ]

  static override args = {
    path: Args.string({ description: 'Only the part around this file, folder or bead.', ignoreStdin: true }),
  }

  static override flags = {
    ...COMMON_FLAGS,
    format: formatFlag(['dot', 'mermaid']),
    depth: Flags.custom<number>({
      helpValue: 'N',
      description: 'How many links to follow from PATH (1).',
      parse: async (text) => {
        if (/^\d{1,9}$/.test(text)) return Number(text)
        throw new CtxError('bad_usage', `--depth must be a whole number, not "${text}". Give one such as 2.`)
      },
    })(),
  }

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Graph)
    const bar = new ProgressBar(process.stderr)
    const report = await this.open(flags.root)
      .graph({ around: args.path, depth: flags.depth, now: flags.now, onProgress: bar.update.bind(bar) })
      .finally(() => bar.clear())
    const { format } = flags
    if (format === 'json') {
      for (const piece of jsonPieces(report)) if (!process.stdout.write(piece)) await once(process.stdout, 'drain')
      return
    }
    const { renderDot, renderGraphText, renderMermaid } = await import('../output/graph-text.js')
    this.print(format, report, format === 'dot' ? renderDot : format === 'mermaid' ? renderMermaid : renderGraphText)
  }
}
