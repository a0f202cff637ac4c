import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { git } from '../replay/clone.js'
import { quit } from '../script.js'

export const CODEGRAPH_OFFLINE = {
  CODEGRAPH_TELEMETRY: '0',
  DO_NOT_TRACK: '1',
  CODEGRAPH_NO_DAEMON: '1',
  CODEGRAPH_NO_UPDATE_CHECK: '1',
  CODEGRAPH_NO_DOWNLOAD: '1',
}

/** codegraph writes its index into the tree, so it gets a copy. */
export async function inCopyOf<T>(clone: string, use: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'ctx-speed-'))
  try {
    if (git(folder, 'clone', '--quiet', '--shared', clone, '.') === undefined)
      quit(`${clone} could not be copied for codegraph.`)
    return await use(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
