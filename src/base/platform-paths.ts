// How each system writes a path. Nothing here asks the disk, so the rules of one system can be tested on another.

import { posix } from 'node:path'
import { escapeRegExp } from './words.js'

type Platform = NodeJS.Platform

/** Whether it is absolute on any system, since a log or a report may come from another machine. */
export const isAbsoluteAnywhere = (path: string): boolean => /^(?:[A-Za-z]:)?[\\/]/.test(path)

/** The form in which two names of one file are equal. Windows and macOS ignore letter case, and macOS how an accent is composed. */
const folded = (name: string, platform: Platform): string =>
  platform === 'darwin' ? name.normalize().toLowerCase() : platform === 'win32' ? name.toLowerCase() : name

/** The names along an absolute path. On Windows the first is a drive, or `//host`. */
function namesOf(path: string, platform: Platform): string[] {
  const slashed =
    platform === 'win32'
      ? path
          .replaceAll('\\', '/')
          .replace(/^\/\/[?.]\/UNC\//i, '//')
          // The long form, the path of a file URL, and Git Bash's `/c/`.
          .replace(/^(?:\/\/[?.])?\/([a-z]):?(?=\/|$)/i, '$1:')
      : platform === 'darwin'
        ? path.replace(/^\/(?=(?:tmp|var|etc)(?:\/|$))/, '/private/')
        : path
  const top = platform === 'win32' ? /^(?:[a-z]:|\/\/[^/]+)/i.exec(slashed)?.[0] : undefined
  const rest = posix.normalize(`/${slashed.slice(top?.length)}`)
  return [top ?? '', ...rest.split('/').filter((name) => name !== '')]
}

/** An absolute path that was typed or printed, from the root and with forward slashes; undefined outside the root. */
export function belowRoot(absolute: string, root: string, platform: Platform = process.platform): string | undefined {
  const [names, top] = [namesOf(absolute, platform), namesOf(root, platform)]
  const isBelow = top.every((name, at) => folded(name, platform) === folded(names[at] ?? '', platform))
  return isBelow ? names.slice(top.length).join('/') : undefined
}

/** The path with its accents composed or decomposed, if only that makes it known. Git and a disk may differ in it. */
export const withKnownAccents = (path: string, isKnown: (path: string) => boolean): string =>
  [path, path.normalize('NFC'), path.normalize('NFD')].find(isKnown) ?? path

/** Which of the listed paths a path from the root stands for. */
export function listedAs(path: string, listed: readonly string[], platform = process.platform): string | undefined {
  const wanted = folded(path.normalize(), platform)
  return listed.includes(path) ? path : listed.find((each) => folded(each.normalize(), platform) === wanted)
}

/** An expression for each way in which the platform writes `root` in a text; undefined for the top of a disk. */
export function rootPattern(root: string, platform: Platform): { source: string; flags: string } | undefined {
  const [top = '', ...names] = namesOf(root, platform)
  if (names.length === 0) return undefined
  const patternOf = (name: string): string =>
    platform === 'darwin'
      ? `(?:${escapeRegExp(name.normalize('NFC'))}|${escapeRegExp(name.normalize('NFD'))})`
      : escapeRegExp(name)
  // JSON and string literals double a backslash.
  const slash = platform === 'win32' ? String.raw`(?:/|\\{1,2})` : '/'
  const isAliased = platform === 'darwin' && /^private\/(?:tmp|var|etc)$/.test(names.slice(0, 2).join('/'))
  const folders = names.map((name, at) => (isAliased && at === 0 ? '(?:/private)?' : slash + patternOf(name)))
  const start = top.startsWith('//')
    ? `(?:file:)?${slash}{2}${escapeRegExp(top.slice(2))}`
    : `(?:file://${top && String.raw`/|\\\\\?\\`})?${top}`
  return { source: start + folders.join(''), flags: platform === 'win32' || platform === 'darwin' ? 'i' : '' }
}
