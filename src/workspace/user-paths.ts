import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { unique } from '../base/collections.js'
import { attempt, systemCode } from '../base/errors.js'
import { belowRoot, withKnownAccents } from '../base/platform-paths.js'
import { exists } from './read-file.js'

/** Where a path that a user typed lies. `path` is relative to the root; it is undefined outside the root. */
type UserPath = { path: string | undefined; exists: boolean }

/** Reads `typed` as absolute, relative to the current folder or relative to the root, with either kind of slash. */
export function locateUserPath(typed: string, root: string, isKnown: (path: string) => boolean): UserPath {
  const slashed = typed.replaceAll('\\', '/')
  if (sep === '/' && /^[A-Za-z]:\//.test(slashed)) return { path: undefined, exists: false }
  const here = currentFolder()
  // From inside the workspace the current folder is the likelier base. From outside, only an existing file counts.
  const bases = here === undefined ? [root] : insideRoot(here, root) === undefined ? [root, here] : [here, root]
  const readings = unique([typed, slashed]).flatMap((text) =>
    bases.map((base) => {
      const given = resolve(base, text)
      const below = isAbsolute(text) ? belowRoot(text, root) : undefined
      const absolute = realLocation(resolve(root, below ?? given))
      const onDisk = insideRoot(absolute, root)
      const path = onDisk && withKnownAccents(onDisk, isKnown)
      return { path, exists: exists(path ? join(root, path) : absolute), isSlashed: text === slashed }
    }),
  )
  const inside = readings.filter(({ path }) => path !== undefined)
  return (
    inside.find((reading) => reading.exists) ??
    inside.find(({ path = '' }) => isKnown(path)) ??
    readings.find(({ isSlashed }) => isSlashed) ?? { path: undefined, exists: false }
  )
}

/** Whether a link on the way to `absolute` leaves the real folder `root`. */
export const leadsOutOf = (absolute: string, root: string): boolean =>
  insideRoot(realLocation(absolute), root) === undefined

/** Whether a folder above `absolute` may not be entered, so that nobody can say if it exists. */
export function isLockedAway(absolute: string): boolean {
  try {
    lstatSync(absolute)
    return false
  } catch (error) {
    return systemCode(error) === 'EACCES'
  }
}

/** The way from one folder to a path, with forward slashes. */
export const pathFrom = (folder: string, absolute: string): string => relative(folder, absolute).replaceAll(sep, '/')

/** A real path, relative to the root; undefined outside it. Unlike `belowRoot`, it compares names exactly. */
export function insideRoot(absolute: string, root: string): string | undefined {
  const path = pathFrom(root, absolute)
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path
}

/** Only the native call gives the letter case that the disk holds, and expands the short names of Windows. */
export const realPath = (path: string): string | undefined => attempt(() => realpathSync.native(path))

/** The path with its links resolved, as far as it exists. */
export function realLocation(absolute: string): string {
  const missing: string[] = []
  for (let existing = absolute; dirname(existing) !== existing; existing = dirname(existing)) {
    const real = realPath(existing)
    if (real !== undefined) return join(real, ...missing)
    missing.unshift(basename(existing))
  }
  return absolute
}

/** The folder may have been removed since the process started. */
export const currentFolder = (): string | undefined => attempt(() => process.cwd())
