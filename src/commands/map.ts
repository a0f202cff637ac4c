import { Args } from '@oclif/core'
import { BaseCommand, cap, LOOK_UP_FLAGS } from '../cli/base-command.js'

export default class MapCommand extends BaseCommand {
  static override summary = 'Give a first look at the workspace, a folder or a file.'
  static override description =
    'Its folders, entry points, most used definitions, commands, rule files and ready beads. Of a file, its outline.'

  static override examples = [
    { description: 'Look at the whole workspace', command: 'ctx map' },
    { description: 'Look at one folder, for a model', command: 'ctx map src/billing --format prompt' },
    { description: 'List what a file defines, with its lines', command: 'ctx map src/tax.py' },
  ]

  static override args = {
    path: Args.string({ description: 'A folder or a file. The default is the root.', ignoreStdin: true }),
  }

  static override flags = {
    ...LOOK_UP_FLAGS,
    'max-bytes': cap('--max-bytes', 'The most bytes that the text or the prompt may take (8192).'),
  }

  async run(): Promise<void> {
    const { args, flags } = await this.parse(MapCommand)
    const { format, now } = flags
    const report = await this.open(flags.root).map({ path: args.path, maxBytes: flags['max-bytes'], now })
    const { renderMap } = await import('../output/map-text.js')
    this.print(format, report, () => renderMap(report, format === 'prompt' ? format : 'text'))
  }
}
