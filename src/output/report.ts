import { memoize } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { subjectLine } from '../base/lines.js'
import { rootPattern } from '../base/platform-paths.js'
import { mapStrings, maskSecrets, redactDeep } from '../privacy/redact.js'
import { printable } from './terminal.js'

const MAX_STRING_CHARACTERS = 4000

/** The last step before an operator's report leaves the program: redact every string, and only then cut long ones. */
export function publishReport<T>(draft: T, root: string): T {
  const { value } = redactDeep(draft)
  return mapStrings(value, (text) => cut(relativeToRoot(text, root), MAX_STRING_CHARACTERS)) as T
}

const MAX_ERROR_CHARACTERS = 700

/** An error as one redacted line. The stack trace of a bug goes to stderr. */
export function failureOf(error: unknown, root: string): { code: string; message: string } {
  const isKnown = error instanceof CtxError
  const redacted = maskSecrets(isKnown ? error.message : ((error as Error | undefined)?.stack ?? String(error)))
  if (!isKnown) process.stderr.write(`ctx: this is a bug in ctx.\n${redacted}\n`)
  const line = printable(withoutLocalPaths(isKnown ? redacted : subjectLine(redacted), root))
  return { code: isKnown ? error.code : 'internal_error', message: cut(line, MAX_ERROR_CHARACTERS) }
}

export function cut(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

const HOME_LIKE =
  /(?<![\w.:/>~-])(?:\/(?:home|Users|Volumes|root|tmp|private|var|usr|opt|mnt|srv|data|work|workspaces?|builds?|app)\/|[A-Za-z]:\\|[A-Z]:\/(?=\w)|\\\\[\w.-]{2,63}\\[\w$.-]{2,80}\\)[^\s"'`:,)]*/g

/** The group is the separator before a path under the root. */
const expressionFor = memoize((platform: NodeJS.Platform) =>
  memoize((root: string) => {
    const { source, flags } = rootPattern(root, platform) ?? {}
    const after = String.raw`(?:(/|\\{1,2})(?=[^\s"'])|/?(?![\w.-]))`
    return source && new RegExp(String.raw`(?<![\w./-])${source}${after}`, `g${flags}`)
  }),
)

/** Output gets committed and shared, so paths under `root` are written relative to it. */
export function relativeToRoot(text: string, root: string, platform = process.platform): string {
  const expression = expressionFor(platform)(root)
  return expression ? text.replace(expression, (_, separator?: string) => (separator ? '' : '.')) : text
}

/** As `relativeToRoot`, and any other path on someone's machine keeps only its file name. */
export const withoutLocalPaths = (text: string, root: string, platform = process.platform): string =>
  relativeToRoot(text, root, platform).replace(HOME_LIKE, (path) => `<outside>/${path.split(/[\\/]/).at(-1)}`)
