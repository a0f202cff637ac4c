import { subjectLine } from '../base/lines.js'
import { largeFolders, withoutFolders } from '../search/scan.js'
import { indexOf } from '../search/term-index.js'
import type { Snapshot } from '../workspace/snapshot.js'

/** Indexes the files while the server is idle. Then it asks for a preview that nobody reads, since the first is slow. */
export async function warmUp(
  { files, history }: Snapshot,
  preview: (query: string) => Promise<unknown>,
): Promise<void> {
  const [latest] = await history()
  function* steps(): Generator<void> {
    yield* indexOf(files)?.update(withoutFolders(files.paths, files.fromPaths(largeFolders)), files) ?? []
    if (latest) preview(subjectLine(latest.message)).catch(() => {})
  }
  files.memory?.idle.start(steps())
}
