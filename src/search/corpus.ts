import type { ContentKind } from '../graph/content-kind.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import { folderOf } from '../paths.js'
import type { ContentSource } from '../workspace/file-content.js'
import type { Counter } from './counting/counter.js'
import { TermCounts } from './counting/term-counts.js'
import { type Helper, isInputKind, scanFiles } from './scan.js'

/** A file of the corpus. `index` is its place in each table of counts. */
export interface CorpusFile {
  index: number
  path: string
  role: Role
  kind: ContentKind
}

/** Every input file, with how often the request's terms occur in its text, its folders and its name. */
export interface Corpus {
  files: CorpusFile[]
  byPath: Map<string, CorpusFile>
  bodies: TermCounts
  folders: TermCounts
  names: TermCounts
}

/** The first pass: one cheap look at everything. */
export async function scanCorpus(
  source: ContentSource,
  counter: Counter,
  isEvidence: (path: string) => boolean,
  helper?: Helper,
): Promise<Corpus> {
  const batches = await scanFiles(source, counter, helper)
  const bodies = new TermCounts(counter)
  for (const { counts } of batches) bodies.append(counts)
  const files: CorpusFile[] = []
  batches
    .flatMap(({ kinds }) => kinds)
    .forEach((kind, at) => {
      const path = source.paths[at] as string
      if (isInputKind(kind))
        files.push({ index: files.length, path, role: isEvidence(path) ? 'evidence' : roleOf(path), kind })
    })
  return {
    files,
    byPath: new Map(files.map((file) => [file.path, file])),
    bodies,
    folders: TermCounts.of(
      counter,
      files.map(({ path }) => folderOf(path)),
    ),
    names: TermCounts.of(
      counter,
      files.map(({ path }) => subjectOf(path)),
    ),
  }
}
