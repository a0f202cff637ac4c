import { setImmediate as nextTurn } from 'node:timers/promises'
import { folderOf, stemOf } from '../paths.js'
import type { ContentSource } from '../workspace/file-content.js'
import { type ContentKind, contentKindOf } from './content-kind.js'
import { type Role, roleOf } from './roles.js'
import type { Counter } from './text/counter.js'
import { TermCounts } from './text/term-counts.js'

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

const NOT_INPUTS = new Set<ContentKind>(['missing', 'not_a_file', 'symlink', 'own_output'])

/** Git stalls once its pipe is full, so the scan lets the event loop drain it this often. */
const BYTES_PER_TURN = 256 * 1024
const BYTES_PER_OPEN = 2048

/** The first pass: one cheap look at everything. */
export async function scanCorpus(
  source: ContentSource,
  counter: Counter,
  isEvidence: (path: string) => boolean,
): Promise<Corpus> {
  const files: CorpusFile[] = []
  const bodies = new TermCounts(counter)
  let sinceTurn = 0
  for (const path of source.paths) {
    const content = source.glance(path)
    const kind = contentKindOf(path, content)
    if (NOT_INPUTS.has(kind)) continue
    files.push({ index: files.length, path, role: isEvidence(path) ? 'evidence' : roleOf(path), kind })
    if (kind === 'text' && content.bytes) bodies.addBytes(content.bytes)
    else bodies.addText('')
    sinceTurn += BYTES_PER_OPEN + (content.bytes?.length ?? 0)
    if (sinceTurn > BYTES_PER_TURN) {
      sinceTurn = 0
      await nextTurn()
    }
  }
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

const NAMED_BY_FOLDER = /^(index|mod|lib|main|__init__|tests?|README)$/

/** What a file is about by its name: its stem, or its folder's name for an `index.ts` or a `mod.rs`. */
export function subjectOf(path: string): string {
  const stem = stemOf(path)
  const folder = folderOf(path).replace(/(^|\/)(src|tests?|__tests__)$/, '')
  return NAMED_BY_FOLDER.test(stem) && folder !== '' ? folder.slice(folder.lastIndexOf('/') + 1) : stem
}
