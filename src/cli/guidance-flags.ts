import { Args, Flags } from '@oclif/core'

export const APPLY_FLAG = Flags.boolean({ description: 'Write the change. Without this, it is only shown.' })

export const scopeFlag = (description: string) =>
  Flags.string({ helpValue: 'DOMAIN', description: `${description} The default is $CTX_SCOPE_DOMAIN.` })

/** Several words count as one text, so it needs no quotes. */
export const textArgument = (description: string) => Args.string({ description, required: true, ignoreStdin: true })
