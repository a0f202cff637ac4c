// The file system's events spare a `stat` of each file. They are relied on only where none can be late or missing.
import { type FSWatcher, type Stats, statfsSync, watch } from 'node:fs'
import { basename } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { attempt } from '../../base/errors.js'
import { isUnder, joinPath } from '../../base/paths.js'
import { statOf } from '../read-file.js'

/**
 * ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. On these, Linux queues an event before the write returns. A network
 * or shared folder gives none for another machine's writes, and macOS and Windows give theirs some time later.
 */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]
/** The user's editor needs watches too. */
const MAX_WATCHES = 10_000
/** The kernel drops events once 16,384 are waiting, and Node does not pass that on. So a burst is not relied on. */
const MAX_BURST = 1000

/** All watches of a process share one queue. */
let eventCount = 0

/** Watches folders one by one. Paths are relative to the root. */
export class FolderEvents {
  readonly #watchers = new Map<string, FSWatcher>()
  #changed = new Set<string>()
  #rootStats: Stats | undefined
  #isUsable: boolean
  /** Silence means nothing until an event has shown that they arrive. */
  #hasReported = false
  /** Since the last `take`, some folder was unwatched for a while. */
  #hasGap = true
  #countAtTake = 0

  constructor(private readonly root: string) {
    this.#rootStats = statOf(root)
    const type = process.platform === 'linux' ? attempt(() => statfsSync(root).type >>> 0) : undefined
    this.#isUsable = LOCAL_FILE_SYSTEMS.includes(type ?? 0)
  }

  /** Whether each write to a file or folder gives an event here. One through another hard link or mount does not. */
  covers(stats: Stats): boolean {
    return stats.dev === this.#rootStats?.dev && (stats.nlink === 1 || stats.isDirectory())
  }

  /** Watches these folders and no others. */
  watch(folders: ReadonlySet<string>): void {
    this.#unwatch((folder) => !folders.has(folder))
    try {
      if (folders.size > MAX_WATCHES) this.close()
      for (const folder of folders) if (this.#isUsable && !this.#watchers.has(folder)) this.#add(folder)
    } catch (error) {
      // A folder that has just gone is no fault. Otherwise the watches have run out, and all are given back.
      if (/^ENO(?:ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) this.#unwatch(() => true)
      else this.close()
    }
  }

  /** The paths that have changed since the last call. Undefined if any may have. */
  async take(): Promise<ReadonlySet<string> | undefined> {
    // The event loop reads the queue between these two.
    for (let turn = 0; turn < 2 && this.#watchers.size > 0; turn++) await nextTurn()
    const [stats, changed] = [statOf(this.root), this.#changed]
    const isBurst = eventCount - this.#countAtTake >= MAX_BURST
    // A watch stays with a folder that is moved, and ends with one that is removed.
    if (isBurst || stats?.ino !== this.#rootStats?.ino) this.#unwatch(() => true)
    for (const path of changed) if (this.#watchers.has(path)) this.#unwatch((folder) => isUnder(folder, path))
    const isWhole = this.#hasReported && !this.#hasGap && this.#watchers.size > 0
    this.#rootStats = stats
    this.#changed = new Set()
    this.#countAtTake = eventCount
    this.#hasGap = false
    return isWhole ? changed : undefined
  }

  close(): void {
    this.#isUsable = false
    this.#unwatch(() => true)
  }

  #add(folder: string): void {
    const location = `${this.root}/${folder}`.replace(/\/$/, '')
    const watcher = watch(location, { persistent: false }, (_, name) => {
      this.#hasReported = true
      if (++eventCount - this.#countAtTake >= MAX_BURST) return
      this.#changed.add(joinPath(folder, name ?? ''))
      // An event of the folder itself comes under its own name.
      if (name === basename(location)) this.#changed.add(folder)
    })
    this.#watchers.set(folder, watcher)
    watcher.on('error', () => this.close())
    this.#hasGap = true
  }

  #unwatch(isMeant: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.#watchers) {
      if (!isMeant(folder)) continue
      watcher.close()
      this.#watchers.delete(folder)
      this.#hasGap = true
    }
  }
}
