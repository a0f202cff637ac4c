// What a server knows of each file for the scan, so that it reads only those that have changed.
import { isAscii } from 'node:buffer'
import { sum } from '../base/collections.js'
import { detached } from '../base/words.js'
import { type ContentKind, contentKindOf, secretClassOf } from '../graph/content-kind.js'
import { type Role, roleOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { hasBinaryName } from '../workspace/file-content.js'
import type { Version } from '../workspace/memory/versions.js'
import { kernel } from './counter.js'
import { type IndexedText, MAX_POSTINGS, Postings } from './postings.js'
import type { Vocabulary } from './vocabulary.js'

export interface IndexedFile {
  version: Version
  role: Role
  kind: ContentKind
  isSecret: boolean
  /** Words in other scripts are not in the index. */
  isAscii: boolean
  /** Undefined for a file that is not matched by its content, and for one that there was no room for. */
  text: IndexedText | undefined
}

/** The index is built anew once this share of its room is taken by texts that are out of date. */
const MAX_STALE_SHARE = 0.2

export class TermIndex {
  readonly #files = new Map<string, IndexedFile>()
  #postings: Postings | undefined
  #steps: Generator<void> | undefined

  /** Undefined unless the index has the version that the file has now. */
  fileAt(path: string, source: ContentSource): IndexedFile | undefined {
    const file = this.#files.get(path)
    return file && file.version === source.versionOf(path) ? file : undefined
  }

  lookUp(vocabulary: Vocabulary): Array<number[] | undefined> {
    return this.#postings?.lookUp(vocabulary) ?? []
  }

  /** Indexes these files between requests, in place of any that were still to do. Until then they are read as ever. */
  async update(paths: readonly string[], source: ContentSource): Promise<void> {
    const steps = this.#add(paths, source)
    this.#steps = steps
    await source.memory?.idle.repeat(() => this.#steps === steps && !steps.next().done)
  }

  *#add(paths: readonly string[], source: ContentSource): Generator<void> {
    const counter = kernel()
    if (!counter) return
    const wanted = paths.filter((path) => !hasBinaryName(path))
    if (wanted.length === 0) return
    for (const path of this.#files.keys()) if (!source.has(path)) this.#files.delete(path)
    const stale = (this.#postings?.size ?? 0) - sum(this.#files.values(), ({ text }) => text?.postings ?? 0)
    const isWorn = stale > MAX_STALE_SHARE * MAX_POSTINGS
    const again = isWorn ? [...this.#files.keys()] : []
    if (isWorn) this.#files.clear()
    if (isWorn || !this.#postings) this.#postings = new Postings(counter)
    for (const path of wanted.concat(again)) {
      if (this.fileAt(path, source)) continue
      const { content, version } = source.readVersion(path)
      if (!version) continue
      const [kind, isSecret] = [contentKindOf(path, content), secretClassOf(path, content) !== undefined]
      const bytes = kind === 'text' && !isSecret ? content.bytes : undefined
      const text = bytes && this.#postings.add(bytes)
      this.#files.set(detached(path), {
        version,
        role: roleOf(path),
        kind,
        isSecret,
        isAscii: !bytes || isAscii(bytes),
        text,
      })
      yield
    }
  }
}

const newIndex = (): TermIndex => new TermIndex()

/** Undefined for a workspace that may be asked only once. */
export const indexOf = ({ memory }: ContentSource): TermIndex | undefined =>
  memory?.isLongLived ? memory.derived.of(newIndex) : undefined
