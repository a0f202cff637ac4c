import picomatch from 'picomatch'
import { foldersAbove } from '../base/paths.js'
import type { PathTest } from '../workspace/settings/globs.js'

const GLOB_LIMITS = { characters: 500, wildcards: 5, wildcardsInName: 3 }

/** A path must match one of the globs, and none of those that start with `!`. */
export function byGlobs(globs: readonly string[]): PathTest {
  const testOf = (glob: string): PathTest => globTest(glob, { withContents: true })
  const included = globs.filter((glob) => !glob.startsWith('!')).map(testOf)
  const excluded = globs.filter((glob) => glob.startsWith('!')).map(testOf)
  return (path) => included.some((test) => test(path)) && !excluded.some((test) => test(path))
}

/** As in .gitignore, the last rule that matches decides, and a folder takes all that it holds. Braces work too. */
export function byIgnoreRules(globs: readonly string[]): PathTest {
  const rules = globs.map((glob) => ({ glob, test: globTest(atAnyDepth(glob.replace(/\/$/, ''))) }))
  const isTaken = (path: string, isFolder: boolean): boolean =>
    rules.findLast(({ glob, test }) => (isFolder || !glob.endsWith('/')) && test(path))?.glob.startsWith('!') === false
  return (path) => isTaken(path, false) || foldersAbove(path).some((folder) => folder !== '' && isTaken(folder, true))
}

export const atAnyDepth = (glob: string): string => (glob.includes('/') ? glob : glob.replace(/^!?/, '$&**/'))

/** Brackets and braces are also tried as plain characters, since routes and templates are named with them. */
function globTest(written: string, { withContents = false } = {}): PathTest {
  const glob = written
    .normalize()
    .replace(/^!?(\.?\/)?/, '')
    .replace(/\/$/, '/**')
  if (glob === '' || !isQuickToMatch(glob)) return () => false
  const readings = [/\\.|[()|+]/g, /\\.|[()|+[\]]/g, /\\.|[()|+[\]{}]/g].map((plain) =>
    glob.replace(plain, (found) => `\\${found.at(-1)}`),
  )
  const matches = picomatch(readings, { dot: true, noextglob: true, nonegate: true, strictSlashes: true })
  return (path) => matches(path.normalize()) || (withContents && path.normalize().startsWith(`${glob}/`))
}

/** Matching takes longer with each wildcard, by a factor of the path's length. Of a brace, one choice counts. */
function isQuickToMatch(glob: string): boolean {
  const wildcardsIn = (text: string): number => text.split(/\*+/).length - 1
  return (
    glob.length <= GLOB_LIMITS.characters &&
    wildcardsIn(glob.replace(/\{[^{}]*\}/g, (choices) => (choices.includes('*') ? 'x*x' : ''))) <=
      GLOB_LIMITS.wildcards &&
    glob.split(/[/,]/).every((name) => wildcardsIn(name) <= GLOB_LIMITS.wildcardsInName)
  )
}
