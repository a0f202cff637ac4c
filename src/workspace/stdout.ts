import { fstatSync, type Stats } from 'node:fs'

/** The file that stdout is redirected to, if it is one. */
export function redirectedStdout(): Stats | undefined {
  const stats = fstatSync(process.stdout.fd)
  return stats.isFile() ? stats : undefined
}
