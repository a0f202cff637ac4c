import { Errors } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { failureOf } from '../output/report.js'
import { toJson } from '../output/terminal.js'
import { beforeSeparator } from './arguments.js'

const WRONG_USE = 2
const BUG = 70

/** Ends a failed run: one redacted line for wrong use, and a stack trace only for a bug. */
export function reportFailure(error: unknown, argv: string[]): void {
  const cause = error instanceof Errors.CLIError ? usageError(error, argv) : error
  const failure = failureOf(cause instanceof CtxError ? unwrapped(cause) : cause, '')
  process.exitCode = cause instanceof CtxError ? WRONG_USE : BUG
  if (cause instanceof CtxError) process.stderr.write(`ctx: ${failure.message}\n`)
  if (wantsJson(argv)) process.stdout.write(toJson({ error: failure }))
}

/** oclif puts lines of its own around an error that a flag's parser throws. */
const unwrapped = ({ code, message }: CtxError): CtxError =>
  new CtxError(code, message.replace(/^Parsing --\S+\s+/, '').replace(/\nSee more help with --help$/, ''))

/** oclif's messages run over several lines, and do not say where the help is. */
function usageError({ message }: Error, argv: string[]): CtxError {
  const cause = message
    .replace(/See more help with --help/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\.$/, '')
  if (argv[0]?.startsWith('-'))
    return new CtxError('bad_usage', `Flags such as ${argv[0]} go after the command. Run "ctx --help" for the list.`)
  // oclif joins a topic and its command with a colon.
  const unknown = /^command (.*) not found$/i.exec(cause)?.[1]?.replace(/^([a-z-]+):(?=[a-z-]+$)/, '$1 ')
  if (unknown !== undefined)
    return new CtxError('unknown_command', `The command ${unknown} does not exist. Run "ctx --help" for the list.`)
  const dashHint =
    argv[0] === 'context-preview' && cause.startsWith('Nonexistent flag')
      ? ' Put query text that starts with a dash after "--".'
      : ''
  const command = argv.slice(0, argv[0] === 'rules' || argv[0] === 'patterns' ? 2 : 1).join(' ')
  return new CtxError('bad_usage', `${cause}. Run "ctx ${command} --help" for the flags.${dashHint}`)
}

/** The flags may be what could not be parsed, so this looks at the words themselves. */
function wantsJson(argv: string[]): boolean {
  const flags = beforeSeparator(argv)
  return flags.some((word, at) => word === '--format=json' || (word === '--format' && flags[at + 1] === 'json'))
}
