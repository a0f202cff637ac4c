import { maxBytesOf } from '../../base/limits.js'
import { isUnder } from '../../base/paths.js'
import { type Content, contentOf, hasBinaryName } from '../file-content.js'
import type { Git } from './git.js'
import { submodulesAt } from './listing.js'

/** Past this many paths, the whole tree is listed, which keeps the command line within every system's limit. */
const MAX_NAMED_PATHS = 100
/** What one request reads of a commit. Further files are `too_large`. */
const MAX_BYTES = 64 * 1024 * 1024
/** A regular file, with its id and size. Git gives no size for one that a partial clone lacks. */
const ENTRY = /^100\d+ blob (\w+) +(\w+)\t(.+)$/s

/**
 * The files as `commit` had them, read like those on disk, so that neither an encoding nor a git attribute hides a
 * change. A path that the commit did not have is left out.
 */
export async function readOldFiles(git: Git, commit: string, paths: readonly string[]): Promise<Map<string, Content>> {
  if (paths.length === 0) return new Map()
  const unreadable = (): Map<string, Content> => new Map(paths.map((path) => [path, { problem: 'unreadable' }]))
  const reading = readBlobs(git, commit, paths).catch(unreadable)
  const [own, submodules] = await Promise.all([reading, submodulesAt(git, commit)])
  for (const { folder, inner, recorded } of submodules) {
    const inside = paths.flatMap((path) => (isUnder(path, folder) ? path.slice(folder.length + 1) : []))
    if (!recorded) continue
    for (const [path, content] of await readOldFiles(inner, recorded, inside)) own.set(`${folder}/${path}`, content)
  }
  return own
}

async function readBlobs(git: Git, commit: string, paths: readonly string[]): Promise<Map<string, Content>> {
  const named = paths.length > MAX_NAMED_PATHS ? ['.', ...paths.filter((path) => path.startsWith('../'))] : paths
  const rows = (await git.run('ls-tree', '-r', '-l', '-z', commit, '--', ...named)).split('\0')
  const entries = new Map(
    rows.map((row) => ENTRY.exec(row) ?? []).map(([, id = '', size, path]) => [path, { id, size: Number(size) }]),
  )
  const files = new Map<string, Content>()
  let room = MAX_BYTES
  const wanted = paths.flatMap((path) => {
    const entry = entries.get(path)
    if (!entry) return []
    if (hasBinaryName(path)) files.set(path, { problem: 'binary' })
    else if (Number.isNaN(entry.size)) files.set(path, { problem: 'unreadable' })
    else if (entry.size > Math.min(room, maxBytesOf(path))) files.set(path, { problem: 'too_large' })
    else room -= entry.size
    return files.has(path) ? [] : { path, ...entry }
  })
  const blobs = wanted.length > 0 ? await git.readObjects(wanted.map(({ id }) => id)) : Buffer.alloc(0)
  let at = 0
  for (const { path, size } of wanted) {
    // Each object has a line before it, and a line end after it.
    const start = blobs.indexOf(0x0a, at) + 1
    files.set(path, contentOf(path, blobs.subarray(start, start + size)))
    at = start + size + 1
  }
  return files
}
