// What a server knows of each file for the scan, so that it reads only those that have changed.

import { isAscii } from 'node:buffer'
import { append, sum } from '../base/collections.js'
import { detached } from '../base/words.js'
import { type ContentKind, contentKindOf, secretClassOf } from '../graph/content-kind.js'
import { type Role, roleOf } from '../languages/roles.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { hasBinaryName } from '../workspace/file-content.js'
import type { Version } from '../workspace/memory/versions.js'
import { entryOf, type Kernel, kernel } from './counter.js'
import { pairOf, type TermId, type Vocabulary } from './vocabulary.js'

interface IndexedFile {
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

class TermIndex {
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
      const file = { version, role: roleOf(path), kind, isSecret, isAscii: !bytes || isAscii(bytes), text }
      this.#files.set(detached(path), file)
      yield
    }
  }
}

const newIndex = (): TermIndex => new TermIndex()

/** Undefined for a workspace that may be asked only once. */
export const indexOf = ({ memory }: ContentSource): TermIndex | undefined =>
  memory?.isLongLived ? memory.derived.of(newIndex) : undefined

/** A posting takes 8 bytes, and a byte of code makes about a tenth of one. Only those in use take memory. */
const MAX_POSTINGS = 12 * 1024 * 1024
const BUCKET_BITS = 21
const MAX_COUNT = 0xff
/** Each text starts a new block of 16 postings, so that a posting need not name its text. */
const BLOCK_BITS = 4

/** A word is known by 45 bits of its hash: the bucket that it lies in, and a check that tells it from the others there. */
type Key = [bucket: number, check: number]

const bucketOf = (high: number): number => high >>> (32 - BUCKET_BITS)
const checkOf = (low: number, high: number): number => ((high << BUCKET_BITS) >>> 8) | (low >>> 19)
const pairBucket = (first: number, second: number): number => bucketOf(Math.imul(first, 0x9e3779b1)) ^ second
const pairCheck = (first: number, second: number): number => (Math.imul(first, 0x85ebca6b) >>> 8) ^ second

interface IndexedText {
  id: number
  words: number
  postings: number
}

/**
 * An inverted index: for each word, identifier and pair of adjacent words, the texts that have it, and how often. It
 * gives the same counts as counter.ts, without reading the texts again. Texts are only ever added. One that is out of
 * date is simply no longer asked about.
 */
export class Postings {
  /** The latest posting of each bucket. */
  readonly #heads = new Uint32Array(2 ** BUCKET_BITS)
  /** Two numbers each: its check above its count, and the posting before it in its bucket. */
  readonly #postings = new Uint32Array(2 * MAX_POSTINGS)
  readonly #textOfBlock = new Uint32Array(MAX_POSTINGS >> BLOCK_BITS)
  #textCount = 0
  /** Posting 0 ends a bucket. */
  size = 1 << BLOCK_BITS

  constructor(private readonly kernel: Kernel) {}

  /** Undefined if the text may not fit. */
  add(bytes: Buffer): IndexedText | undefined {
    const hashes = this.kernel.listWords(bytes)
    if (!hashes || this.size + hashes.length > MAX_POSTINGS) return undefined
    const start = this.size
    let [words, lastBucket, lastCheck] = [0, 0, 0]
    for (let at = 0; at < hashes.length; at += 2) {
      const low = hashes[at] as number
      const bucket = bucketOf(hashes[at + 1] as number)
      const check = checkOf(low, hashes[at + 1] as number)
      this.#count(bucket, check, start)
      if (low & 1) continue
      if (words++ > 0) this.#count(pairBucket(lastBucket, bucket), pairCheck(lastCheck, check), start)
      lastBucket = bucket
      lastCheck = check
    }
    this.size = Math.ceil(this.size / 2 ** BLOCK_BITS) << BLOCK_BITS
    this.#textOfBlock.fill(this.#textCount, start >> BLOCK_BITS, this.size >> BLOCK_BITS)
    return { id: this.#textCount++, words, postings: this.size - start }
  }

  /** By the id of each text that has any of the terms: its entries, as a `TakeCount` gets them. */
  lookUp({ forms, pairs }: Vocabulary): Array<number[] | undefined> {
    const rows = new Array<number[] | undefined>(this.#textCount).fill(undefined)
    const counts = new Uint32Array(this.#textCount)
    const found: number[] = []
    /** Adds up the postings of one key, and tells whether there are any. */
    const gather = ([bucket, check]: Key): boolean => {
      let isUsed = false
      for (let at = this.#heads[bucket] as number; at > 0; at = this.#postings[2 * at + 1] as number) {
        const posting = this.#postings[2 * at] as number
        if (posting >>> 8 !== check) continue
        const text = this.#textOfBlock[at >> BLOCK_BITS] as number
        if (counts[text] === 0) found.push(text)
        counts[text] = (counts[text] as number) + (posting & MAX_COUNT)
        isUsed = true
      }
      return isUsed
    }
    const keys = new Map<TermId, Key[]>()
    for (const [form, term] of forms) {
      const [low = 0, high = 0] = this.kernel.hashOf(form)
      append(keys, term, [bucketOf(high), checkOf(low, high)])
    }
    // A pair comes after both of its words, of which only the forms that occur are left by then.
    const wordsOfPair = new Map(Array.from(pairs, ([key, term]) => [term, pairOf(key)]))
    for (const term of [...keys.keys(), ...wordsOfPair.keys()].sort((a, b) => a - b)) {
      const [firsts = [], seconds = []] = wordsOfPair.get(term)?.map((word) => keys.get(word)) ?? []
      const joined = firsts.flatMap((a) => seconds.map((b): Key => [pairBucket(a[0], b[0]), pairCheck(a[1], b[1])]))
      keys.set(term, (keys.get(term) ?? joined).filter(gather))
      for (const text of found.splice(0)) {
        const row = rows[text] ?? [0]
        row[0] = row.push(entryOf(term, counts[text] as number)) - 1
        rows[text] = row
        counts[text] = 0
      }
    }
    return rows
  }

  /** `start` is the first posting of the text that is being added. */
  #count(bucket: number, check: number, start: number): void {
    const postings = this.#postings
    for (let at = this.#heads[bucket] as number; at >= start; at = postings[2 * at + 1] as number) {
      const posting = postings[2 * at] as number
      if (posting >>> 8 !== check) continue
      if ((posting & MAX_COUNT) === MAX_COUNT) break
      postings[2 * at] = posting + 1
      return
    }
    postings[2 * this.size] = (check << 8) | 1
    postings[2 * this.size + 1] = this.#heads[bucket] as number
    this.#heads[bucket] = this.size++
  }
}
