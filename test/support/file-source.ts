import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { decodeText } from '../../src/workspace/file-content.js'
import { FileSource } from '../../src/workspace/file-source.js'

class MemoryFiles extends FileSource {
  constructor(private readonly contents: Record<string, string>) {
    super(Object.keys(contents).sort())
  }

  text(path: string) {
    return this.has(path) ? this.contents[path] : undefined
  }
}

/** A `FileSource` over literal texts, for the parts that see the workspace only as data. */
export const memoryFiles = (contents: Record<string, string>) => new MemoryFiles(contents)

/** A `FileSource` over everything in a small folder but its `.git` and `node_modules`. */
export function folderFiles(root: string) {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/(^|\/)(\.git|node_modules)(\/|$)/.test(path) && statSync(join(root, path)).isFile(),
  )
  return memoryFiles(Object.fromEntries(paths.map((path) => [path, decodeText(readFileSync(join(root, path)))])))
}
