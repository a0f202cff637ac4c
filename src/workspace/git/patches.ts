import { append } from '../../base/collections.js'
import type { Git } from './git.js'

/** The lines that one commit wrote into one file, and those right beside them, without their indentation. */
export interface Written {
  commit: string
  lines: string[]
}

/** What the commits wrote into the paths. Whatever git cannot give, as in a partial clone, is simply absent. */
export async function readWritten(
  git: Git,
  commits: readonly string[],
  paths: readonly string[],
): Promise<Map<string, Written[]>> {
  const written = new Map<string, Written[]>()
  if (commits.length === 0) return written
  const log = await git.tryRun('log', '--no-walk=unsorted', '--format=%x1e%H', '-U1', ...commits, '--', ...paths)
  for (const record of (log ?? '').split(/^\p{Cc}(?=[0-9a-f]{40,64}\n)/mu)) {
    const commit = record.slice(0, record.indexOf('\n'))
    for (const patch of record.split(/^diff --git .*\n/m).slice(1)) {
      const [head = '', ...lines] = patch.match(/^[+ ].*/gm) ?? []
      append(written, head.slice('+++ '.length).trimEnd(), { commit, lines: lines.map((line) => line.slice(1).trim()) })
    }
  }
  return written
}
