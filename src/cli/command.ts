import { Args, Command, Flags, type Interfaces } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { type OpenWorkspace, openForCommand } from '../library.js'
import { type Paint, paintFor, toJson } from '../output/terminal.js'
import { checkCap, resolveNow } from '../task/request.js'
import { readUserInput, redirectedStdout } from '../workspace/user-input.js'
import { beforeSeparator, withTextJoined } from './arguments.js'
import { showWaiting } from './waiting.js'

export const formatFlag = <const More extends string>(more: More[], description = 'The form of the output.') =>
  Flags.option({ options: ['text', 'json', ...more] as Array<'text' | 'json' | More>, default: 'text', description })()

/** A flag that takes a value. The help shows `placeholder` in its place. */
export const valueFlag = (placeholder: string, description: string, helpGroup?: string) =>
  Flags.string({ helpValue: placeholder, description, helpGroup })

/** The same for a flag that may be repeated, with one value each time. */
export const listFlag = (placeholder: string, description: string, helpGroup?: string) =>
  Flags.string({ helpValue: placeholder, description, helpGroup, multiple: true, multipleNonGreedy: true })

/** Without `ignoreStdin`, oclif would wait for stdin in place of a missing argument. */
export const argument = (description: string) => Args.string({ description, ignoreStdin: true })

export const COMMON_FLAGS = {
  format: formatFlag([]),
  root: valueFlag('DIR', 'The workspace. Default: the git top level, else this folder.'),
  now: Flags.string({
    helpValue: 'RFC3339',
    description: "The time to judge freshness by, in place of the clock's.",
    parse: async (text) => new Date(resolveNow(text)).toISOString(),
  }),
}

export const PROMPT_FORMAT = formatFlag(['prompt'], 'A prompt is Markdown for a model.')

export const APPLY_FLAG = Flags.boolean({ description: 'Write the change.' })

export const cap = (flag: string, description: string) =>
  Flags.custom<number>({
    helpValue: 'N',
    description,
    parse: async (text) => {
      checkCap(flag, /^\d+$/.test(text) ? Number(text) : text)
      return Number(text)
    },
  })()

/** The text of the file that a flag names, if the flag was given. */
export const readIfNamed = async (file: string | undefined, what: string, maxBytes: number) =>
  file === undefined ? undefined : readUserInput(file, what, maxBytes)

/** What a command works with. What the library returns is already redacted. */
interface Call<F extends Interfaces.FlagInput, A extends Interfaces.ArgInput> {
  flags: Interfaces.InferredFlags<Omit<typeof COMMON_FLAGS, keyof F> & F>
  args: Interfaces.InferredArgs<A>
  argv: unknown[]
  version: string
  open(): OpenWorkspace
  /** A failing verdict is no error: it is printed, and the exit code is 1. */
  print<T>(result: T, renderText: (result: T, paint: Paint) => string, hasFailed?: boolean): void
}

interface Definition<F extends Interfaces.FlagInput, A extends Interfaces.ArgInput> {
  summary: string
  description?: string
  usage?: string
  /** Command lines, alone or by what they do. */
  examples?: string[] | Record<string, string>
  args?: A
  /** These join `COMMON_FLAGS`, or take the place of one. */
  flags?: F
  /** Several arguments are a list, or else one text that needs no quotes. */
  variadic?: 'list' | 'text'
  hasOwnProgress?: true
  run(call: Call<F, A>): Promise<void>
}

/** The class that oclif needs for a command. */
export function command<
  F extends Interfaces.FlagInput = Record<never, never>,
  A extends Interfaces.ArgInput = Record<never, never>,
>({ run, variadic, hasOwnProgress, examples = [], ...help }: Definition<F, A>): Command.Class {
  const definitions: Interfaces.FlagInput = { ...COMMON_FLAGS, ...help.flags }
  class Defined extends Command {
    async run(): Promise<void> {
      // oclif would read `--apply=false` as `--apply` and the word "false".
      for (const word of beforeSeparator(this.argv)) {
        const name = /^--([\w-]+)=/.exec(word)?.[1]
        if (name && definitions[name]?.type === 'boolean')
          throw new CtxError('bad_usage', `--${name} takes no value. Give it alone, or leave it out.`)
      }
      const parsed = await this.parse(Defined, variadic === 'text' ? withTextJoined(this.argv, definitions) : this.argv)
      const { root, format } = parsed.flags
      let stopWaiting = (): void => {}
      await run({
        ...(parsed as unknown as Pick<Call<F, A>, 'flags' | 'args' | 'argv'>),
        version: this.config.version,
        open() {
          if (!hasOwnProgress) stopWaiting = showWaiting()
          return openForCommand(root, redirectedStdout())
        },
        print(result, renderText, hasFailed) {
          stopWaiting()
          process.stdout.write(format === 'json' ? toJson(result) : renderText(result, paintFor(process.stdout)))
          if (hasFailed) process.exitCode = 1
        },
      }).finally(() => stopWaiting())
    }

    /** Errors are reported in one place, by `main`. */
    protected override async catch(error: Error): Promise<never> {
      throw error
    }
  }
  const listed = Array.isArray(examples)
    ? examples
    : Object.entries(examples).map(([description, command]) => ({ description, command }))
  return Object.assign(
    Defined,
    help,
    { flags: definitions, strict: !variadic },
    listed.length > 0 && { examples: listed },
  )
}
