import { Flags } from '@oclif/core'
import { argument, cap, command, PROMPT_FORMAT } from '../cli/command.js'
import { renderMap } from '../output/map-text.js'
import { renderSymbols } from '../output/symbol-text.js'

export const symbol = command({
  summary: 'Show where a name is defined, who uses it, what it calls and which tests reach it.',
  description:
    'A use is certain when imports or scope resolve it to the definition. Others of the same name are left out.',
  examples: {
    'Find the callers of a function': 'ctx symbol parse_invoice',
    'Pick one of several methods, with its lines': 'ctx symbol Cart.total --excerpts',
    'Plan a rename of several names': 'ctx symbol Cart Cart.total add_item',
    'Follow a flag in each form that the code gives it': 'ctx symbol -- --dry-run',
    'Ask by place': 'ctx symbol src/tax.py:12 --format json',
  },
  variadic: 'list',
  args: {
    name: argument(
      'name, Owner.name, Owner::name, path:line or path:name; or a flag, a variable or a settings key. A file gives its outline. Several share the budget.',
    ),
  },
  flags: {
    format: PROMPT_FORMAT,
    'max-items': cap('--max-items', 'The most uses to list (200).'),
    'max-bytes': cap('--max-bytes', 'The most bytes that the text, the prompt or the excerpts may take (12000).'),
    excerpts: Flags.boolean({ description: 'Add the lines of each definition, redacted.' }),
  },
  async run({ argv, flags, open, print }) {
    const { format, excerpts, now, 'max-items': maxItems, 'max-bytes': maxBytes } = flags
    const reports = await open().symbols({ names: argv as string[], maxItems, maxBytes, excerpts, now })
    print(argv.length > 1 ? reports : reports.results[0], () =>
      renderSymbols(reports, format === 'prompt' ? format : 'text'),
    )
  },
})

export const map = command({
  summary: 'Give a first look at the workspace, a folder or a file.',
  description:
    'Its folders, entry points, most used definitions, commands, rule files and ready beads. Of a file, its outline.',
  examples: {
    'Look at the whole workspace': 'ctx map',
    'Look at one folder, for a model': 'ctx map src/billing --format prompt',
    'List what a file defines, with its lines': 'ctx map src/tax.py',
  },
  args: { path: argument('A folder or a file. The default is the root.') },
  flags: {
    format: PROMPT_FORMAT,
    'max-bytes': cap('--max-bytes', 'The most bytes that the text or the prompt may take (8192).'),
  },
  async run({ args, flags, open, print }) {
    const report = await open().map({ path: args.path, maxBytes: flags['max-bytes'], now: flags.now })
    print(report, () => renderMap(report, flags.format === 'prompt' ? 'prompt' : 'text'))
  },
})
