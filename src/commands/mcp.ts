import { BaseCommand, COMMON_FLAGS } from '../cli/base-command.js'

export default class Mcp extends BaseCommand {
  static override summary = 'Serve context, symbol, map and the other read-only tools to an agent, over MCP.'
  static override description = 'The agent starts this command and talks to it on stdin and stdout.'

  static override examples = [{ description: 'Add it to Claude Code', command: 'claude mcp add ctx -- ctx mcp' }]

  static override flags = { ...COMMON_FLAGS, format: { ...COMMON_FLAGS.format, hidden: true } }

  async run(): Promise<void> {
    const { flags } = await this.parse(Mcp)
    const { serve } = await import('../agents/mcp.js')
    serve({ root: flags.root, now: flags.now, version: this.config.version })
  }
}
