import { append } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import type { LineRange } from '../base/lines.js'
import { isUnder } from '../base/paths.js'
import { globMatcher, inputMatcher } from '../workspace/settings/globs.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'
import type { PreviewRequest } from './request.js'

/** What `--within` and `--skip` leave on offer. */
export interface Scope {
  /** False for a file that lies elsewhere, or is skipped whole. */
  offers(path: string): boolean
  /** The skipped lines of each file that is skipped in part. */
  skippedLines: Map<string, LineRange[]>
  /** The request narrows the workspace to some places. */
  isNarrowed: boolean
}

export function readScope({ within = [], skip = [] }: PreviewRequest, { files, root }: Snapshot): Scope {
  const isListed = (path: string): boolean => files.has(path) || files.isFolder(path)
  const locate = (typed: string): string | undefined => locateUserPath(typed, root, isListed).path
  /** A path that exists means itself, whatever it would mean as a glob. */
  const matcherOf = (typed: string): ((path: string) => boolean) => {
    const path = locate(typed)
    if (path === undefined) return () => false
    if (!isListed(path)) return /[\\/]/.test(typed) ? globMatcher([path, typed], false) : inputMatcher(typed)
    return (other) => isUnder(other, path)
  }

  const places = within.map((typed) => {
    if (locate(typed) === undefined)
      throw new CtxError('path_outside_root', '--within names a place outside the root. Give one inside it.')
    const matches = matcherOf(typed)
    if (typed.trim() !== '' && files.paths.some(matches)) return matches
    throw new CtxError('target_not_found', `--within "${typed}" matches no file here. Give a folder, a file or a glob.`)
  })
  const skipped: Array<(path: string) => boolean> = []
  const skippedLines = new Map<string, LineRange[]>()
  for (const typed of skip.filter((each) => each.trim() !== '')) {
    const [, file = '', first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/s.exec(typed) ?? []
    if (first === undefined || isListed(locate(typed) ?? typed)) {
      skipped.push(matcherOf(typed))
      continue
    }
    const range = { firstLine: Number(first), lastLine: Number(last) }
    if (range.firstLine < 1 || range.lastLine < range.firstLine)
      throw new CtxError('bad_usage', `--skip "${typed}" has no lines. Write FIRST-LAST from 1 up, as in a.py:10-40.`)
    append(skippedLines, locate(file) ?? file, range)
  }
  return {
    offers: (path) => (places.length === 0 || places.some((holds) => holds(path))) && !skipped.some((is) => is(path)),
    skippedLines,
    isNarrowed: places.length > 0,
  }
}
