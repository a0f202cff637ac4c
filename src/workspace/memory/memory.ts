import { sameItems } from '../../base/collections.js'
import { Derived } from '../derived.js'
import { PathList } from '../file-source.js'
import { askGit, type GitAnswers, type Past } from '../git/answers.js'
import type { Git, Waiting } from '../git/git.js'
import { startPatches } from '../git/history.js'
import { FolderEvents } from './events.js'
import { IdleWork } from './idle.js'
import { ListingCheck } from './listing.js'
import { Versions } from './versions.js'

const MIB = 1024 * 1024
const MAX_FILE_BYTES = 48 * MIB
const MAX_HEAP_GROWTH = 70 * MIB
/** Syntax trees take many times the size of their files. With more than this in use, most are let go. */
const MAX_HEAP_IN_USE = 125 * MIB
const KEPT_OPENED_BYTES = 2 * MIB

/** A workspace that a program has let go of gives back its watches. */
const abandoned = new FinalizationRegistry((events: FolderEvents) => events.close())

/** All that a process keeps of a workspace between requests. Each part is checked before it is used again. */
export class WorkspaceMemory {
  readonly versions: Versions
  readonly idle = new IdleWork()
  /** What higher layers keep, such as the index of terms. They check it against `versions`. */
  readonly derived = new Derived()
  /** Watches and the index pay only from a second request on, which a library's caller may never make. */
  #requests: number
  readonly #events: FolderEvents
  readonly #listing: ListingCheck
  #answers: Promise<GitAnswers | undefined> = Promise.resolve(undefined)
  #past: Past | undefined
  #standBy: { git: Git; waiting: Waiting } | undefined
  #list: { from: readonly string[]; sorted: PathList } | undefined
  #inUse: { paths: readonly string[]; attributes: string } | undefined

  constructor(
    root: string,
    private readonly isServer: boolean,
  ) {
    const events = new FolderEvents(root)
    this.#events = events
    this.#listing = new ListingCheck(events)
    this.#requests = Number(isServer)
    this.versions = new Versions(root, MAX_FILE_BYTES, (stats) => events.covers(stats))
    abandoned.register(this, events)
  }

  get isLongLived(): boolean {
    return this.#requests > 1
  }

  /** The index does not change while a request is being answered. */
  during<Answer>(request: () => Promise<Answer>): Promise<Answer> {
    const answer = this.idle.during(request)
    if (this.isServer) trimHeap(this).catch(() => {})
    return answer
  }

  /**
   * Starts a request. It gives git's last answers if nothing that they depend on has changed, else it asks again.
   * Requests take turns at this, since each event is told only once.
   */
  begin(git: Git | undefined): Promise<GitAnswers | undefined> {
    const refresh = async (last: GitAnswers | undefined): Promise<GitAnswers | undefined> => {
      this.#requests++
      const changed = await this.#events.take()
      const holds = this.#listing.holds(changed)
      // Where git lists nothing, the files are found by a walk, and their folders are not watched.
      const isListed = Boolean(git && last?.listed.length)
      this.versions.begin(isListed && holds ? changed : undefined)
      if (!git || (isListed && holds)) return git && last
      const askedAt = Date.now()
      // History that is to be kept must be that of a known commit, so it is read only once HEAD is known.
      const answers = askGit(git, false, this.#past)
      const listed = answers.then(({ listed }) => listed).catch(() => [])
      if (this.isLongLived) await this.#listing.follow(git, listed, askedAt)
      this.#past = (await answers).past
      return answers
    }
    this.#answers = this.#answers.then(refresh, () => refresh(undefined))
    return this.#answers
  }

  /** From now on, a git command for `patches` waits between requests, since a large process is slow to start another. */
  standBy(git: Git): void {
    this.#standBy = { git, waiting: this.#standBy?.waiting ?? startPatches(git) }
  }

  /** Undefined where no command was waiting, or it failed. */
  readonly patches: Waiting = async (lines) => {
    const { git, waiting } = this.#standBy ?? {}
    if (!git || !waiting) return undefined
    this.#standBy = undefined
    void this.idle.repeat(() => this.standBy(git))
    return waiting(lines)
  }

  listOf(paths: readonly string[]): PathList {
    if (this.#list?.from === paths) return this.#list.sorted
    const [sorted, last] = [paths.toSorted(), this.#list?.sorted]
    this.#list = { from: paths, sorted: last && sameItems(sorted, last.paths) ? last : new PathList(sorted) }
    return this.#list.sorted
  }

  /** Forgets the files that are no longer listed, and all files if what `.gitattributes` says of them has changed. */
  keepOnly(paths: readonly string[], attributes: string, has: (path: string) => boolean): void {
    if (attributes !== this.#inUse?.attributes) this.versions.keepOnly(() => false)
    else if (paths !== this.#inUse.paths) this.versions.keepOnly(has)
    this.#inUse = { paths, attributes }
  }
}

let heapInUse = 0

/**
 * On a machine with much memory, V8 lets the heap grow to four times what is in use before it collects. A server must
 * share that machine with many others, so it asks for a collection between requests. Only for ctx's own process.
 */
async function trimHeap({ idle, versions }: WorkspaceMemory): Promise<void> {
  await idle.repeat(() => false)
  if (process.memoryUsage().heapUsed < Math.max(MAX_HEAP_IN_USE, heapInUse + MAX_HEAP_GROWTH)) return
  await collect()
  if (heapInUse <= MAX_HEAP_IN_USE) return
  versions.keepOpened(KEPT_OPENED_BYTES)
  await collect()
}

/** A session within the process opens no port. */
async function collect(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session()
  session.connect()
  await session.post('HeapProfiler.collectGarbage').finally(() => setImmediate(() => session.disconnect()))
  heapInUse = process.memoryUsage().heapUsed
}
