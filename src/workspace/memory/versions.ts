import type { Stats } from 'node:fs'
import { folderOf } from '../../base/paths.js'
import { detached } from '../../base/words.js'
import { Derived } from '../derived.js'
import type { Content } from '../file-content.js'
import { statOf } from '../read-file.js'

/**
 * A file may take this share of the room that is left. So the room never runs out for small files, and those that are
 * read again are the few large ones, which cost no more to read than to hold.
 */
const SHARE_OF_ROOM = 1 / 256
/** A file's text, outline and names take several times its size, so only the files last opened keep them. */
const MAX_OPENED_BYTES = 12 * 1024 * 1024

/** What tells one version of a file or folder from another. Undefined stands for one that is absent. */
export type Stamp = Pick<Stats, 'ino' | 'size' | 'mtimeMs' | 'ctimeMs'>

/** A file may be edited twice within one tick of its clock, so a younger one cannot be recognised by its times. */
const SETTLED_AFTER_MS = 2000

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stamp): Stamp => ({ ino, size, mtimeMs, ctimeMs })

/** `ctime` is compared too, because it moves even when a program restores the file's `mtime`. */
export const isSame = (a: Stamp | undefined, b: Stamp | undefined): boolean =>
  a?.ctimeMs === b?.ctimeMs && a?.mtimeMs === b?.mtimeMs && a?.size === b?.size && a?.ino === b?.ino

/** Whether any change after `time` will show in the stamp. */
export const wasSettledAt = (stamp: Stamp | undefined, time: number): boolean =>
  !stamp || time - stamp.ctimeMs >= SETTLED_AFTER_MS

/** One version of a file. It is the same object for as long as the file's content is the same. */
export interface Version {
  folder: string
  stamp: Stamp
  /** Whether it was old enough when it was read for any later edit to show in its stamp. */
  isSettled: boolean
  /** The last request in which it was checked, or 0 if events do not vouch for it. */
  checkedIn: number
  isWatched: boolean
  /** Only while there is room for it. */
  content: Content | undefined
}

const sizeOf = (version: Version | undefined): number => version?.content?.bytes?.length ?? 0

/** The version of each file that has been read, and as much of their content as there is room for. */
export class Versions {
  readonly #byPath = new Map<string, Version>()
  /** The files that got a closer look, the latest last. They are held whatever their size. */
  readonly #opened = new Set<string>()
  #bytes = 0
  #request = 1
  /** Since this request, events have told of every change. */
  #watchedSince = 1

  /** `maxBytes` bounds the files that were only peeked at. */
  constructor(
    private readonly root: string,
    public maxBytes = 0,
    private readonly isWatched: (stats: Stats) => boolean = () => false,
  ) {}

  hasRoomFor(bytes: number): boolean {
    return bytes < SHARE_OF_ROOM * (this.maxBytes - this.#bytes)
  }

  /** Starts a request. `changed` is what the events tell, if they can be relied on. */
  begin(changed: ReadonlySet<string> | undefined): void {
    this.#request++
    if (!changed) this.#watchedSince = this.#request
    for (const path of changed ?? []) Object.assign(this.#byPath.get(path) ?? {}, { checkedIn: 0, isSettled: false })
    this.keepOpened(MAX_OPENED_BYTES)
  }

  /** Lets go of the files that were opened longest ago, down to this size. */
  keepOpened(maxBytes: number): void {
    let openedBytes = 0
    for (const path of [...this.#opened].reverse()) {
      openedBytes += sizeOf(this.#byPath.get(path))
      if (openedBytes > maxBytes) this.release(path)
    }
  }

  /** The known version, if the file still has it. With `alwaysLooks`, that does not rest on the events alone. */
  current(path: string, alwaysLooks = false): Version | undefined {
    const known = this.#byPath.get(path)
    if (!known) return undefined
    const isVouchedFor = known.checkedIn >= (known.isWatched ? this.#watchedSince : this.#request)
    if (isVouchedFor && !alwaysLooks) return known
    const holds = (isVouchedFor || known.isSettled) && isSame(known.stamp, statOf(`${this.root}/${path}`))
    known.checkedIn = holds ? this.#request : 0
    return holds ? known : undefined
  }

  /** Notes what has just been read. It gives the kept content if that is the same, with all that follows from it. */
  note(path: string, stats: Stats, content: Content, keeps: boolean, readAt: number): Version {
    const known = this.#byPath.get(path)
    const kept = known?.content?.bytes
    const isKnown = kept ? content.bytes?.equals(kept) : known?.isSettled && isSame(known.stamp, stats)
    const seen = {
      folder: known?.folder ?? detached(folderOf(path)),
      stamp: stampOf(stats),
      isSettled: wasSettledAt(stats, readAt),
      checkedIn: this.#request,
      isWatched: this.isWatched(stats),
    }
    const version = known && isKnown ? Object.assign(known, seen) : { ...seen, content: undefined }
    if (version !== known) {
      this.release(path)
      // A path is a slice of one request's whole listing, which it would keep alive.
      this.#byPath.set(detached(path), version)
    }
    if (keeps && !version.content) {
      version.content = Object.assign(content, { derived: new Derived() })
      this.#bytes += sizeOf(version)
    }
    return version
  }

  noteOpened(path: string): void {
    this.#opened.delete(path)
    if (this.#byPath.has(path)) this.#opened.add(detached(path))
  }

  /** Lets go of a file's content, and of what was worked out from it. */
  release(path: string): void {
    const version = this.#byPath.get(path)
    this.#bytes -= sizeOf(version)
    this.#opened.delete(path)
    if (version) version.content = undefined
  }

  keepOnly(isKept: (path: string) => boolean): void {
    for (const path of this.#byPath.keys()) {
      if (isKept(path)) continue
      this.release(path)
      this.#byPath.delete(path)
    }
  }
}
