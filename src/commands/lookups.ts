import { Flags } from '@oclif/core'
import { argument, BaseCommand, cap, examplesOf, LOOK_UP_FLAGS } from '../cli/base-command.js'

export class SymbolCommand extends BaseCommand {
  static override summary = 'Show where a name is defined, who uses it, what it calls and which tests reach it.'
  static override description =
    'A use is certain when imports or scope resolve it to the definition. Others of the same name are left out.'

  static override examples = examplesOf({
    'Find the callers of a function': 'ctx symbol parse_invoice',
    'Pick one of several methods, with its lines': 'ctx symbol Cart.total --excerpts',
    'Plan a rename of several names': 'ctx symbol Cart Cart.total add_item',
    'Follow a flag in each form that the code gives it': 'ctx symbol -- --dry-run',
    'Ask by place': 'ctx symbol src/tax.py:12 --format json',
  })

  static override strict = false
  static override args = {
    name: argument(
      'name, Owner.name, Owner::name, path:line or path:name; or a flag, a variable or a settings key. A file gives its outline. Several share the budget.',
    ),
  }

  static override flags = {
    ...LOOK_UP_FLAGS,
    'max-items': cap('--max-items', 'The most uses to list (200).'),
    'max-bytes': cap('--max-bytes', 'The most bytes that the text, the prompt or the excerpts may take (12000).'),
    excerpts: Flags.boolean({ description: 'Add the lines of each definition, redacted.' }),
  }

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(SymbolCommand)
    const { format, excerpts, now } = flags
    const caps = { maxItems: flags['max-items'], maxBytes: flags['max-bytes'] }
    const { results } = await this.open(flags.root).symbols({ names: argv as string[], ...caps, excerpts, now })
    const { renderSymbols } = await import('../output/symbol-text.js')
    const report = argv.length > 1 ? { results } : results[0]
    this.print(format, report, () => renderSymbols({ results }, format === 'prompt' ? format : 'text'))
  }
}

export class MapCommand extends BaseCommand {
  static override summary = 'Give a first look at the workspace, a folder or a file.'
  static override description =
    'Its folders, entry points, most used definitions, commands, rule files and ready beads. Of a file, its outline.'

  static override examples = examplesOf({
    'Look at the whole workspace': 'ctx map',
    'Look at one folder, for a model': 'ctx map src/billing --format prompt',
    'List what a file defines, with its lines': 'ctx map src/tax.py',
  })

  static override args = { path: argument('A folder or a file. The default is the root.') }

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
