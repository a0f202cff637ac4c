import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { type Command, Help, Plugin, run, settings } from '@oclif/core'
import { withHelpFlag } from './cli/arguments.js'
import { reportFailure } from './cli/failure.js'
import { connect, hook, mcp } from './commands/agents.js'
import { closeoutGate, doctor, runpack, verify } from './commands/checks.js'
import { contextPreview, preview } from './commands/context-preview.js'
import { graph } from './commands/graph.js'
import { patternsList, patternsRecord, rulesAdd, rulesCorrect, rulesList, rulesMigrate } from './commands/guidance.js'
import { map, symbol } from './commands/lookups.js'

const ALL_COMMANDS: Record<string, Command.Class> = {
  preview,
  'context-preview': contextPreview,
  symbol,
  map,
  connect,
  mcp,
  hook,
  doctor,
  runpack,
  verify,
  'closeout-gate': closeoutGate,
  graph,
  'rules:list': rulesList,
  'rules:add': rulesAdd,
  'rules:correct': rulesCorrect,
  'rules:migrate': rulesMigrate,
  'patterns:list': patternsList,
  'patterns:record': patternsRecord,
}

/** oclif finds the commands here, which is much quicker than searching a folder for them. */
export let COMMANDS = ALL_COMMANDS

const GROUPS = {
  'DAILY COMMANDS': ['preview', 'symbol', 'map', 'connect'],
  'STARTED BY AN AGENT': ['mcp', 'hook'],
  'FOR OPERATORS': ['doctor', 'runpack', 'verify', 'closeout-gate', 'graph', 'rules', 'patterns'],
  'LONG NAME': ['context-preview'],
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

/** Runs the command line. */
export async function main(argv: string[]): Promise<void> {
  // To an agent, exit 2 from a hook means: erase the user's prompt. So a hook exits 0, whatever ends it.
  if (argv[0] === 'hook') {
    process.on('exit', () => {
      process.exitCode = 0
    })
  }
  // A reader that has seen enough, such as `head`, is no fault of ours.
  for (const stream of [process.stdout, process.stderr]) {
    // oclif's own listener throws, so this one must come first.
    stream.prependListener('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE' && stream === process.stdout)
        process.stderr.write(`ctx: the output could not be written (${error.code}).\n`)
      process.exit(error.code === 'EPIPE' ? process.exitCode : 2)
    })
  }
  // Without this, oclif asks the system for the user's shell, which opens a socket or starts a program.
  process.env.SHELL ||= 'sh'
  // It would also start a pool of threads just to look for a colour theme.
  process.env.CTX_DISABLE_THEME = '1'
  // Where NODE_ENV is "test" or "development", oclif would look for a TypeScript compiler and warn that there is none.
  settings.enableAutoTranspile = false
  // oclif sorts several commands by locale, and so loads the collation tables. One command is spared that.
  const named = Object.entries(ALL_COMMANDS).filter(([id]) => id === argv[0])
  COMMANDS = named.length > 0 ? Object.fromEntries(named) : ALL_COMMANDS
  try {
    // Given its settings, oclif searches the disk for no package.json, manifest or plugin.
    const root = fileURLToPath(new URL('..', import.meta.url))
    const pjson = createRequire(import.meta.url)('../package.json')
    const plugin = new Plugin({ root, pjson, isRoot: true, ignoreManifest: true })
    await plugin.load()
    await run(withHelpFlag(argv), { root, plugins: new Map([[plugin.name, plugin]]) })
  } catch (error) {
    // A hook's flags are not passed on, since the agent would take an error in JSON for a reply.
    reportFailure(error, argv[0] === 'hook' ? ['hook'] : argv, Object.keys(ALL_COMMANDS))
  }
}
