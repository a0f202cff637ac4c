import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { CtxError } from '../errors.js'

/** The real path of `given`; without one, the git top level above the current folder, else the current folder. */
export function resolveRoot(given?: string): string {
  try {
    // An empty value is most likely a variable that was not set, so it does not stand for the current folder.
    const folder = realpathSync(resolve(given ?? '.'))
    if (given !== '' && statSync(folder).isDirectory())
      return given === undefined ? (gitTopLevel(folder) ?? folder) : folder
  } catch {
    // Absent and unreachable get the same advice as not being a folder.
  }
  throw new CtxError('root_not_found', `The root "${given ?? '.'}" is not a folder. Pass an existing one to --root.`)
}

/** The nearest folder at or above `folder` that holds `.git`. */
export function gitTopLevel(folder: string): string | undefined {
  for (let current = folder; ; current = dirname(current)) {
    if (existsSync(join(current, '.git'))) return current
    if (dirname(current) === current) return undefined
  }
}
