import { Errors } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { editDistance } from '../base/words.js'
import { failureOf } from '../output/report.js'
import { toJson } from '../output/terminal.js'
import { beforeSeparator } from './arguments.js'

const WRONG_USE = 2
const BUG = 70

/** Ends a failed run: one redacted line for wrong use, and a stack trace only for a bug. */
export function reportFailure(error: unknown, argv: string[], commands: string[]): void {
  const cause = error instanceof Errors.CLIError ? usageError(error, argv, commands) : error
  const failure = failureOf(cause instanceof CtxError ? unwrapped(cause) : cause, '')
  process.exitCode = cause instanceof CtxError ? WRONG_USE : BUG
  if (cause instanceof CtxError) process.stderr.write(`ctx: ${failure.message}\n`)
  if (wantsJson(argv)) process.stdout.write(toJson({ error: failure }))
}

/** oclif puts lines of its own around an error that a flag's parser throws. */
const unwrapped = ({ code, message }: CtxError): CtxError =>
  new CtxError(code, message.replace(/^Parsing --\S+\s+/, '').replace(/\nSee more help with --help$/, ''))

/** oclif's messages run over several lines, and do not say where the help is. */
function usageError({ message }: Error, argv: string[], commands: string[]): CtxError {
  const cause = message
    .replace(/See more help with --help/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\.$/, '')
  if (argv[0]?.startsWith('-'))
    return new CtxError('bad_usage', `Flags such as ${argv[0]} go after the command. Run "ctx --help" for the list.`)

  if (/^command .* not found$/i.test(cause)) {
    const [typed, hint] = nearestCommand(argv, commands)
    return new CtxError('unknown_command', `The command ${typed} does not exist. ${hint}Run "ctx --help" for the list.`)
  }
  const dashHint =
    argv[0]?.endsWith('preview') && cause.startsWith('Nonexistent flag')
      ? ' Put query text that starts with a dash after "--".'
      : ''
  const command = argv.slice(0, argv[0] === 'rules' || argv[0] === 'patterns' ? 2 : 1).join(' ')
  return new CtxError('bad_usage', `${cause}. Run "ctx ${command} --help" for the flags.${dashHint}`)
}

/** The command as it was typed, and a hint if a real one is a slip away, starts so, or ends so. */
function nearestCommand([first = '', second = '']: string[], commands: string[]): [typed: string, hint: string] {
  const names = commands.map((id) => id.replace(':', ' '))
  const isTopic = names.some((name) => name.includes(' ') && editDistance(name.split(' ')[0] ?? '', first) < 2)
  const typed = isTopic && /^\w/.test(second) ? `${first} ${second}` : first
  const distanceTo = (name: string): number =>
    typed.length > 2 && name.split(/[ -]/).some((part) => part.startsWith(typed))
      ? 1
      : editDistance(name, typed.toLowerCase())
  const [nearest = ''] = names.sort((a, b) => distanceTo(a) - distanceTo(b))
  return [typed, distanceTo(nearest) <= Math.ceil(typed.length / 3) ? `Did you mean "ctx ${nearest}"? ` : '']
}

/** The flags may be what could not be parsed, so this looks at the words themselves. */
function wantsJson(argv: string[]): boolean {
  const flags = beforeSeparator(argv)
  return flags.some((word, at) => word === '--format=json' || (word === '--format' && flags[at + 1] === 'json'))
}
