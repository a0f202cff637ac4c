import { sameItems } from '../base/collections.js'
import { folderOf } from '../base/paths.js'
import type { ContentKind } from '../graph/content-kind.js'
import { factsOf } from '../graph/file-facts.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/file-content.js'
import type { Counter } from './counting/counter.js'
import { TermCounts } from './counting/term-counts.js'
import { withoutMaskedWords } from './masked-words.js'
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
  const scanned = new TermCounts(counter)
  for (const { counts } of batches) scanned.append(counts)
  const { files, byPath } = tableOf(
    source.paths,
    batches.flatMap(({ kinds }) => kinds),
    isEvidence,
  )
  const maskedText = (index: number): string | undefined => {
    const { path } = files[index] as CorpusFile
    const facts = factsOf(path, source.content(path))
    return facts.isMasked() ? facts.text() : undefined
  }
  return {
    files,
    byPath,
    bodies: withoutMaskedWords(scanned, counter, maskedText),
    folders: TermCounts.of(counter, () => files.map(({ path }) => folderOf(path)), [files, 'folder']),
    names: TermCounts.of(counter, () => files.map(({ path }) => subjectOf(path)), [files, 'name']),
  }
}

type Table = Pick<Corpus, 'files' | 'byPath'>

const lastTables = new WeakMap<object, Table & { kinds: ContentKind[]; evidence: boolean[] }>()

/** The same table for the same files, so that a server finds again what it has worked out from it. */
function tableOf(paths: readonly string[], kinds: ContentKind[], isEvidence: (path: string) => boolean): Table {
  const evidence = paths.map((path, at) => isInputKind(kinds[at] as ContentKind) && isEvidence(path))
  const last = lastTables.get(paths)
  if (last && sameItems(kinds, last.kinds) && sameItems(evidence, last.evidence)) return last
  const files: CorpusFile[] = []
  kinds.forEach((kind, at) => {
    const path = paths[at] as string
    if (isInputKind(kind))
      files.push({ index: files.length, path, role: evidence[at] ? 'evidence' : roleOf(path), kind })
  })
  const table = { files, byPath: new Map(files.map((file) => [file.path, file])), kinds, evidence }
  lastTables.set(paths, table)
  return table
}
