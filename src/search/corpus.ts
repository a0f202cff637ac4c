// The one pass over every file, which counts the request's terms in it or takes them from a server's index.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { folderOf } from '../base/paths.js'
import { type ContentKind, contentKindOf, isInputKind, isWithheld } from '../graph/content-kind.js'
import { type Role, roleOf, subjectOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { TermCounts } from './term-counts.js'
import { indexOf } from './term-index.js'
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
const NO_ENTRIES = [0]

export async function readCorpus(
  paths: readonly string[],
  source: ContentSource,
  vocabulary: Vocabulary,
  isEvidence: (path: string) => boolean,
): Promise<Corpus> {
  const files: CorpusFile[] = []
  const bodies = new TermCounts(vocabulary)
  const savedOutput = new Set<string>()
  const index = indexOf(source)
  const rows = index?.lookUp(vocabulary) ?? []
  const unindexed: string[] = []
  /** It gives undefined for a file that must be read. */
  function fromIndex(path: string): Omit<CorpusFile, 'index' | 'path'> | undefined {
    const file = index?.fileAt(path, source)
    if (!file) return void unindexed.push(path)
    const withheld = file.isSecret || source.isSensitive(path)
    const text = withheld ? undefined : file.text
    if (file.kind === 'text' && !withheld && !(text && (file.isAscii || vocabulary.leadBytes.size === 0)))
      return undefined
    if (isInputKind(file.kind)) bodies.append(text?.words ?? 0, (text && rows[text.id]) ?? NO_ENTRIES)
    return { role: file.role, kind: file.kind, isWithheld: withheld }
  }
  function fromDisk(path: string): Omit<CorpusFile, 'index' | 'path'> {
    const content = source.peek(path)
    const kind = contentKindOf(path, content)
    const withheld = isInputKind(kind) && isWithheld(path, content, source)
    if (isInputKind(kind)) bodies.add((kind === 'text' && !withheld && content.bytes) || NO_BYTES)
    return { role: roleOf(path), kind, isWithheld: withheld }
  }
  let readCount = 0
  for (const path of paths) {
    const known = index && fromIndex(path)
    const { role, kind, isWithheld } = known ?? fromDisk(path)
    if (kind === 'own_output') savedOutput.add(path)
    if (!isInputKind(kind)) continue
    files.push({ index: files.length, path, role: isEvidence(path) ? 'evidence' : role, kind, isWithheld })
    if (!known && ++readCount % FILES_PER_TURN === 0) await nextTurn()
  }
  void index?.update(unindexed, source)
  const tables = tablesOf(files, source.memory?.derived.of(lastTables))
  return {
    vocabulary,
    ...tables,
    bodies,
    folders: TermCounts.ofKept(vocabulary, tables.files, folderOfFile),
    names: TermCounts.ofKept(vocabulary, tables.files, subjectOfFile),
    savedOutput,
  }
}

const folderOfFile = ({ path }: CorpusFile): string => folderOf(path)
const subjectOfFile = ({ path }: CorpusFile): string => subjectOf(path)

type Tables = Pick<Corpus, 'files' | 'byPath'>

const lastTables = (): Tables => ({ files: [], byPath: new Map() })

/** A server mostly finds the same files as the last time, and so can use all that it has worked out from that list. */
function tablesOf(files: CorpusFile[], last = lastTables()): Tables {
  const isAsLast = ({ index, path, role, kind, isWithheld }: CorpusFile): boolean => {
    const old = last.files[index] as CorpusFile
    return old.path === path && old.role === role && old.kind === kind && old.isWithheld === isWithheld
  }
  if (files.length === last.files.length && files.every(isAsLast)) return last
  return Object.assign(last, { files, byPath: new Map(files.map((file) => [file.path, file])) })
}
