// Reads an embedded Dolt tracker through `bd`, since its export is absent at first and never kept current.
import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { findProgram } from './programs.js'
import { exists, statOf } from './read-file.js'

/** From 1.3, `--readonly` runs no maintenance, migration or server. An earlier `bd` writes even when it reads. */
const SAFE_VERSION = /\bversion 1\.(?:[3-9]|\d\d+)\.\d+(?![\d-])/
/** Other `bd` processes hold the database in turn, so in a swarm most of this is spent waiting. */
const TIME_LIMIT_SECONDS = 60
const MAX_BYTES = 1024 ** 3

/** No setting of the user's or of the repository's may lead `bd` to a server, or make it report its use. */
const ENVIRONMENT = {
  BD_DISABLE_METRICS: '1',
  BD_DOLT_SHARED_SERVER: 'false',
  BEADS_DOLT_SHARED_SERVER: '0',
  BEADS_DOLT_SERVER_MODE: '0',
  BEADS_DOLT_SERVER_HOST: 'localhost',
  // Without a name, it would ask the system's user database, over a socket.
  USER: 'ctx',
}

export type LiveBeads = { bytes: Buffer; failure?: undefined } | { bytes?: undefined; failure: string }

/** A server asks again and again. Each write makes one of Dolt's files grow. */
let latest: { key: string; bytes: Buffer } | undefined

/** What `bd --readonly export` prints for a `.beads` folder. Undefined where no `bd` is known to be safe. */
export async function readLiveBeads(folder: string, dataFiles: string[], root: string): Promise<LiveBeads | undefined> {
  const program = findProgram('bd', root)
  if (!program) return undefined
  const key = JSON.stringify([program.file, dataFiles.map((file) => [file, statOf(file)?.size])])
  if (latest?.key === key) return latest

  // Dolt makes its settings file where there is none, so a user who never ran it gets a folder that is removed again.
  const scratch = exists(join(homedir(), '.dolt/config_global.json')) ? undefined : mkdtempSync(join(tmpdir(), 'ctx-'))
  const home = { HOME: scratch ?? folder, USERPROFILE: scratch ?? folder, DOLT_ROOT_PATH: scratch ?? homedir() }
  const run = (...args: string[]) =>
    promisify(execFile)(program.file, args, {
      cwd: dirname(folder),
      env: { ...ENVIRONMENT, ...home, PATH: program.searchPath, BEADS_DIR: folder },
      encoding: 'buffer',
      maxBuffer: MAX_BYTES,
      timeout: 1000 * TIME_LIMIT_SECONDS,
      killSignal: 'SIGKILL',
    })
  try {
    if (!SAFE_VERSION.test((await run('--version')).stdout.toString())) return undefined
    latest = { key, bytes: (await run('--readonly', 'export')).stdout }
    return latest
  } catch (error) {
    const { killed, stderr, code } = error as { killed?: boolean; stderr?: Buffer; code?: unknown }
    const complaint = stderr?.toString().trim().split('\n')[0]?.slice(0, 200)
    return { failure: killed ? `it took over ${TIME_LIMIT_SECONDS} seconds` : complaint || `it ended with ${code}` }
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true })
  }
}
