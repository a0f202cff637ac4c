// How a change is told from a file's metadata.
import type { Stats } from 'node:fs'

/** What tells one version of a file or folder from another. Undefined stands for one that is absent. */
export type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>

/** A file may be edited twice within one tick of its clock, so a younger one cannot be recognised by its times. */
const SETTLED_AFTER_MS = 2000

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stamp): Stamp => ({ ino, size, mtimeMs, ctimeMs })

/** `ctime` is compared too, because it moves even when a program restores the file's `mtime`. */
export const isSame = (a: Stamp | undefined, b: Stamp | undefined): boolean =>
  a?.ctimeMs === b?.ctimeMs && a?.mtimeMs === b?.mtimeMs && a?.size === b?.size && a?.ino === b?.ino

/** Whether any change after `time` will show in the stamp. */
export const wasSettledAt = (stamp: Stamp | undefined, time: number): boolean =>
  !stamp || time - stamp.ctimeMs >= SETTLED_AFTER_MS
