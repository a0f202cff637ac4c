import { Flags } from '@oclif/core'
import { BaseCommand, PROTOCOL_FLAGS } from '../cli/base-command.js'

export default class Mcp extends BaseCommand {
  static override summary = 'Serve context, symbol and map over MCP on stdio.'

  static override flags = {
    ...PROTOCOL_FLAGS,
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
