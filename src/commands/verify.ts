import { Args, Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { LIMITS } from '../base/limits.js'
import { BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'
import { readUserInput } from '../workspace/user-input.js'

export default class Verify extends BaseCommand {
  static override summary = 'Check whether a saved preview still holds.'
  static override description = 'It exits 1 if not.'

  static override usage = 'verify FILE [--session ID] [--format text|json] [--root DIR] [--now RFC3339]'

  static override examples = [
    { description: 'Capture a preview', command: 'ctx context-preview --format json --bead bd-7k2 > preview.json' },
    { description: 'Check it later', command: 'ctx verify preview.json' },
  ]

  static override args = {
    file: Args.string({
      ignoreStdin: true,
      description: 'A preview in JSON, or - for stdin.',
    }),
  }

  static override flags = {
    ...COMMON_FLAGS,
    session: Flags.string({ helpValue: 'ID', description: 'Turn down a preview that was not made for this session.' }),
  }

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Verify)
    if (args.file === undefined)
      throw new CtxError(
        'bad_usage',
        'There is no preview to check. Name a file that holds one in JSON, or - for stdin.',
      )
    const { renderVerifyText } = await import('../output/checks-text.js')
    const text = await readUserInput(args.file, 'preview', LIMITS.recordBytes)
    const name = args.file === '-' ? 'The input' : `"${args.file}"`
    const result = await this.open(flags.root).verify(text, { name, session: flags.session, now: flags.now })
    this.print(flags.format, result, renderVerifyText)
    this.failIf(!result.valid)
  }
}
