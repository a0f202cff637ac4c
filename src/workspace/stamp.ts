import { lstatSync, readdirSync, type Stats, statSync } from 'node:fs'

/** What tells one version of a file or folder from another. Undefined stands for one that is absent. */
export type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>

/** A file may be edited twice within one tick of its clock, so a younger one cannot be recognised by its times. */
export const SETTLED_AFTER_MS = 2000

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stamp): Stamp => ({ ino, size, mtimeMs, ctimeMs })

/** Whoever sets a file's time of change back, sets its `ctime` forward. */
export const isSame = (a: Stamp | undefined, b: Stamp | undefined): boolean =>
  a?.ctimeMs === b?.ctimeMs && a?.mtimeMs === b?.mtimeMs && a?.size === b?.size && a?.ino === b?.ino

export const wasSettledAt = ({ ctimeMs }: Stamp, time: number): boolean => time - ctimeMs >= SETTLED_AFTER_MS

const QUIETLY = { throwIfNoEntry: false } as const

export function statOf(path: string, followsLinks = false): Stats | undefined {
  try {
    return (followsLinks ? statSync : lstatSync)(path, QUIETLY)
  } catch {
    return undefined
  }
}

/** The names in a folder; none if it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}
