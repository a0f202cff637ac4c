import { Args, Command, Flags } from '@oclif/core'
import { CtxError } from '../base/errors.js'
import { type OpenWorkspace, openForCommand } from '../library.js'
import { type Paint, paintFor, toJson } from '../output/terminal.js'
import { checkCap, resolveNow } from '../task/request.js'
import { redirectedStdout } from '../workspace/user-input.js'
import { beforeSeparator } from './arguments.js'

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

/** oclif's examples, from their commands by their descriptions. */
export const examplesOf = (commands: Record<string, string>) =>
  Object.entries(commands).map(([description, command]) => ({ description, command }))

export const COMMON_FLAGS = {
  format: formatFlag([]),
  root: valueFlag('DIR', 'The workspace. Default: the git top level, else this folder.'),
  now: Flags.string({
    helpValue: 'RFC3339',
    description: "The time to judge freshness by, in place of the clock's.",
    parse: async (text) => new Date(resolveNow(text)).toISOString(),
  }),
}

export const LOOK_UP_FLAGS = { ...COMMON_FLAGS, format: formatFlag(['prompt'], 'A prompt is Markdown for a model.') }

export const APPLY_FLAG = Flags.boolean({ description: 'Write the change.' })

/** Several words count as one text, so it needs no quotes. */
export const textArgument = (description: string) => Args.string({ description, required: true, ignoreStdin: true })

export const cap = (flag: string, description: string) =>
  Flags.custom<number>({
    helpValue: 'N',
    description,
    parse: async (text) => {
      checkCap(flag, /^\d+$/.test(text) ? Number(text) : text)
      return Number(text)
    },
  })()

/** A command takes flags in, calls the library and prints. What the library returns is already redacted. */
export abstract class BaseCommand extends Command {
  /** oclif would read `--apply=false` as `--apply` and the word "false". */
  protected override async init(): Promise<void> {
    await super.init()
    for (const word of beforeSeparator(this.argv)) {
      const name = /^--([\w-]+)=/.exec(word)?.[1]
      if (name && this.ctor.flags?.[name]?.type === 'boolean')
        throw new CtxError('bad_usage', `--${name} takes no value. Give it alone, or leave it out.`)
    }
  }

  protected open(root: string | undefined): OpenWorkspace {
    return openForCommand(root, redirectedStdout())
  }

  protected print<T>(format: string, result: T, renderText: (result: T, paint: Paint) => string): void {
    process.stdout.write(format === 'json' ? toJson(result) : renderText(result, paintFor(process.stdout)))
  }

  /** Exit 1 is a failing verdict, not an error. */
  protected failIf(hasFailed: boolean): void {
    if (hasFailed) process.exitCode = 1
  }

  /** Errors are reported in one place, by `main`. */
  protected override async catch(error: Error): Promise<never> {
    throw error
  }
}
