import { Help } from '@oclif/core'

const GROUPS = {
  'DAILY COMMANDS': ['context-preview', 'symbol', 'map', 'connect'],
  'STARTED BY AN AGENT': ['mcp', 'hook'],
  'FOR OPERATORS': ['doctor', 'runpack', 'verify', 'closeout-gate', 'graph', 'rules', 'patterns'],
}

/** oclif's own list is alphabetical, which hides the four commands that most people need. */
export class GroupedHelp extends Help {
  protected override async showRootHelp(): Promise<void> {
    const summaryOf = (id: string): string | undefined =>
      this.config.findCommand(id)?.summary ?? this.config.findTopic(id)?.description
    const width = Math.max(...Object.values(GROUPS).flatMap((ids) => ids.map((id) => id.length)))
    const groups = Object.entries(GROUPS).map(([heading, ids]) => {
      const rows = ids.map((id) => [id.padEnd(width), summaryOf(id)])
      return this.section(heading, this.renderList(rows, { indentation: 2 }))
    })
    this.log([this.config.pjson.description, this.section('USAGE', '$ ctx COMMAND [--help]'), ...groups].join('\n\n'))
  }
}
