import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { type Command, Plugin, run, settings } from '@oclif/core'
import { withHelpFlag } from './cli/arguments.js'
import { reportFailure } from './cli/failure.js'
import CloseoutGate from './commands/closeout-gate.js'
import Connect from './commands/connect.js'
import ContextPreview from './commands/context-preview.js'
import Doctor from './commands/doctor.js'
import Graph from './commands/graph.js'
import Hook from './commands/hook.js'
import MapCommand from './commands/map.js'
import Mcp from './commands/mcp.js'
import PatternsList from './commands/patterns/list.js'
import PatternsRecord from './commands/patterns/record.js'
import RulesCorrect from './commands/rules/correct.js'
import RulesList from './commands/rules/list.js'
import RulesMigrate from './commands/rules/migrate.js'
import Runpack from './commands/runpack.js'
import SymbolCommand from './commands/symbol.js'
import Verify from './commands/verify.js'

export { GroupedHelp } from './cli/help.js'

const ALL_COMMANDS: Record<string, Command.Class> = {
  'context-preview': ContextPreview,
  symbol: SymbolCommand,
  map: MapCommand,
  connect: Connect,
  mcp: Mcp,
  hook: Hook,
  doctor: Doctor,
  runpack: Runpack,
  verify: Verify,
  'closeout-gate': CloseoutGate,
  graph: Graph,
  'rules:list': RulesList,
  'rules:correct': RulesCorrect,
  'rules:migrate': RulesMigrate,
  'patterns:list': PatternsList,
  'patterns:record': PatternsRecord,
}

/** oclif finds the commands here, which is much quicker than searching a folder for them. */
export let COMMANDS = ALL_COMMANDS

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
    await reportFailure(error, argv)
  }
}
