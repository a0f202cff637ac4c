import { Flags } from '@oclif/core'
import { BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'

export default class Mcp extends BaseCommand {
  static override summary = 'Serve the tools context, symbol and map over MCP, on stdin and stdout.'

  static override flags = {
    ...COMMON_FLAGS,
    format: { ...COMMON_FLAGS.format, hidden: true },
    tools: Flags.option({
      options: ['daily', 'all'] as const,
      default: 'daily',
      description: 'With all, also context_preview, doctor and rules.',
    })(),
  }

  async run(): Promise<void> {
    const { flags } = await this.parse(Mcp)
    const { serve } = await import('../agents/mcp.js')
    serve({ ...flags, version: this.config.version })
  }
}
