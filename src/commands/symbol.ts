import { Args, Flags } from '@oclif/core'
import { BaseCommand, cap, LOOK_UP_FLAGS } from '../cli/base-command.js'

export default class SymbolCommand extends BaseCommand {
  static override summary = 'Show where a name is defined, who uses it, what it calls and which tests reach it.'
  static override description =
    'A use is certain when imports or scope tie it to the definition. Namesakes are left out.'

  static override examples = [
    { description: 'Find the callers of a function', command: 'ctx symbol parse_invoice' },
    { description: 'Pick one of several methods, with its lines', command: 'ctx symbol Cart.total --excerpts' },
    { description: 'Plan a rename of several names', command: 'ctx symbol Cart Cart.total add_item' },
    { description: 'Follow a flag across its spellings', command: 'ctx symbol -- --dry-run' },
    { description: 'Ask by place', command: 'ctx symbol src/tax.py:12 --format json' },
  ]

  static override strict = false
  static override args = {
    name: Args.string({
      description:
        'name, Owner.name, Owner::name, path:line or path:name; or a flag, a variable or a settings key. A file gives its outline. Several share the budget.',
      ignoreStdin: true,
    }),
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
