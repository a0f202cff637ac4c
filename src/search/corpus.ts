import { setImmediate as nextTurn } from 'node:timers/promises'
import { folderOf } from '../base/paths.js'
import { type ContentKind, contentKindOf, isInputKind, isWithheld } from '../graph/content-kind.js'
import { factsOf } from '../graph/file-facts.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/file-content.js'
import { TermCounts } from './counting/term-counts.js'
import type { Vocabulary } from './counting/vocabulary.js'
import { dropMaskedWords } from './masked-words.js'

/** A file of the corpus. `index` is its place in each table of counts. */
export interface CorpusFile {
  index: number
  path: string
  role: Role
  kind: ContentKind
  isWithheld: boolean
}

/** Every input file, with how often the request's terms occur in its text, its folders and its name. */
export interface Corpus {
  files: CorpusFile[]
  byPath: Map<string, CorpusFile>
  bodies: TermCounts
  folders: TermCounts
  names: TermCounts
}

/** Git stalls once its pipe is full, so the event loop gets a turn to drain it after this many files. */
const FILES_PER_TURN = 32

/** The one pass that reads every file. */
export async function scanCorpus(
  source: ContentSource,
  vocabulary: Vocabulary,
  isEvidence: (path: string) => boolean,
): Promise<Corpus> {
  const files: CorpusFile[] = []
  const bodies = new TermCounts(vocabulary)
  for (const path of source.paths) {
    const content = source.peek(path)
    const kind = contentKindOf(path, content)
    if (!isInputKind(kind)) continue
    const withheld = isWithheld(path, content, source)
    bodies.add((kind === 'text' && !withheld && content.bytes) || '')
    files.push({
      index: files.length,
      path,
      role: isEvidence(path) ? 'evidence' : roleOf(path),
      kind,
      isWithheld: withheld,
    })
    if (files.length % FILES_PER_TURN === 0) await nextTurn()
  }
  dropMaskedWords(bodies, (index) => {
    const { path } = files[index] as CorpusFile
    const facts = factsOf(path, source.content(path))
    return facts.isMasked() ? facts.text() : undefined
  })
  const paths = files.map(({ path }) => path)
  return {
    files,
    byPath: new Map(files.map((file) => [file.path, file])),
    bodies,
    folders: TermCounts.of(vocabulary, paths.map(folderOf)),
    names: TermCounts.of(vocabulary, paths.map(subjectOf)),
  }
}
