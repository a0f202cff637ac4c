import { subjectLine } from '../base/lines.js'
import { outsideLargeFolders } from '../graph/large-folders.js'
import { indexOf } from '../search/term-index.js'
import type { Snapshot } from '../workspace/snapshot.js'

/** JavaScript is slow until it has run a few times. So the server rehearses on some subjects from across the log. */
const REHEARSALS = 8

/** Indexes the files while the server is idle, and then asks for previews that nobody reads, until `isAsked`. */
export async function warmUp(
  { files, history, git }: Snapshot,
  preview: (query: string) => Promise<unknown>,
  isAsked: () => boolean,
): Promise<void> {
  const [commits, { memory }] = [await history(), files]
  if (!git || !memory) return
  memory.standBy(git)
  await indexOf(files)?.update(outsideLargeFolders(files), files)
  for (let done = 1; done <= REHEARSALS && !isAsked(); done++) {
    const commit = commits[Math.ceil((done * commits.length) / REHEARSALS) - 1]
    if (commit) await preview(subjectLine(commit.message))
    await memory.idle.repeat(() => false)
  }
}
