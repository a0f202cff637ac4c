// The one pass that reads every file, and counts the request's terms in it.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { folderOf } from '../base/paths.js'
import { type ContentKind, contentKindOf, isInputKind, isWithheld } from '../graph/content-kind.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { TermCounts } from './term-counts.js'
import type { Vocabulary } from './vocabulary.js'

/** A file of the corpus. `index` is its place in each table of counts. */
export interface CorpusFile {
  index: number
  path: string
  role: Role
  kind: ContentKind
  isWithheld: boolean
}

/** The files that were read, with how often the request's terms occur in their text, their folders and their names. */
export interface Corpus {
  vocabulary: Vocabulary
  files: CorpusFile[]
  byPath: Map<string, CorpusFile>
  bodies: TermCounts
  folders: TermCounts
  names: TermCounts
  /** The files that hold saved output of ctx. They are not in the corpus. */
  savedOutput: Set<string>
}

/** Git stalls once its pipe is full, so the event loop gets a turn to drain it after this many files. */
const FILES_PER_TURN = 64
const NO_BYTES = Buffer.alloc(0)

export async function readCorpus(
  paths: readonly string[],
  source: ContentSource,
  vocabulary: Vocabulary,
  isEvidence: (path: string) => boolean,
): Promise<Corpus> {
  const files: CorpusFile[] = []
  const bodies = new TermCounts(vocabulary)
  const savedOutput = new Set<string>()
  for (const path of paths) {
    const content = source.peek(path)
    const kind = contentKindOf(path, content)
    if (kind === 'own_output') savedOutput.add(path)
    if (!isInputKind(kind)) continue
    const withheld = isWithheld(path, content, source)
    bodies.add((kind === 'text' && !withheld && content.bytes) || NO_BYTES)
    const role = isEvidence(path) ? 'evidence' : roleOf(path)
    files.push({ index: files.length, path, role, kind, isWithheld: withheld })
    if (files.length % FILES_PER_TURN === 0) await nextTurn()
  }
  const read = files.map(({ path }) => path)
  return {
    vocabulary,
    files,
    byPath: new Map(files.map((file) => [file.path, file])),
    bodies,
    folders: TermCounts.of(vocabulary, read.map(folderOf)),
    names: TermCounts.of(vocabulary, read.map(subjectOf)),
    savedOutput,
  }
}
