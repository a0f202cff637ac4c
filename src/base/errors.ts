import { describeBytes } from './limits.js'

/** A fault in the request or the workspace, as opposed to a bug. Its message names the cause and the fix in one line. */
export class CtxError extends Error {
  override readonly name = 'CtxError'

  constructor(
    /** A stable word for scripts, such as `no_signal`. */
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

/** For a `catch` that expects a `CtxError`. Any other error is a bug, and is thrown again. */
export function unlessBug(error: unknown): CtxError {
  if (error instanceof CtxError) return error
  throw error
}

/** The `code` of a failed system call, such as `ENOENT`. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

export function tooLarge(what: string, maxBytes: number): CtxError {
  const message = `The ${what} is over ${describeBytes(maxBytes)}. Cut it down to the part that matters.`
  return new CtxError('input_too_large', message)
}

/** What `action` returns, or undefined if it throws. It is for a call whose failure simply means "no". */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
