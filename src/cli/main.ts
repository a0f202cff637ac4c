import { fileURLToPath } from 'node:url'
import { type Command, run, settings } from '@oclif/core'
import ContextPreview from '../commands/context-preview.js'
import Doctor from '../commands/doctor.js'
import Runpack from '../commands/runpack.js'
import { withHelpFlag } from './arguments.js'
import { reportFailure } from './failure.js'

/** oclif finds the commands here, which is much quicker than searching a folder for them. */
export const COMMANDS: Record<string, Command.Class> = {
  'context-preview': ContextPreview,
  doctor: Doctor,
  runpack: Runpack,
}

/** Runs the command line. `entry` is the URL of the executable, from which oclif finds the package. */
export async function main(argv: string[], entry: string): Promise<void> {
  // A reader that has seen enough, such as `head`, is no fault of ours.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE' && stream === process.stdout)
        process.stderr.write(`ctx: the output could not be written (${error.code}).\n`)
      process.exit(error.code === 'EPIPE' ? process.exitCode : 2)
    })
  }
  // Without this, oclif asks the system for the user's shell, which opens a socket or starts a program.
  process.env.SHELL ||= 'sh'
  // Where NODE_ENV is "test" or "development", oclif would look for a TypeScript compiler and warn that there is none.
  settings.enableAutoTranspile = false
  try {
    await run(withHelpFlag(argv), { root: fileURLToPath(entry), userPlugins: false, devPlugins: false })
  } catch (error) {
    await reportFailure(error, argv)
  }
}
