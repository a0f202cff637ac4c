// Starting git takes longer than all else in a warm request, so a server notes what git's answers depend on.
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { folderOf, joinPath } from '../../base/paths.js'
import { foldersOf } from '../file-source.js'
import type { Git } from '../git/git.js'
import { entriesIn, statOf } from '../read-file.js'
import { commonFolderOf, gitFolderOf, gitTopLevel, smallText } from '../root.js'
import type { FolderEvents } from './events.js'
import { isSame, type Stamp, stampOf, wasSettledAt } from './versions.js'

const MAX_FOLDERS = 50_000

/** A folder or a file as it was last seen. */
interface Note {
  location: string
  stamp: Stamp | undefined
  isSettled: boolean
  /** Of a folder: its names, each after a NUL and a letter for its type. */
  entries: string | undefined
  /** Of a folder in the workspace, if an event tells of each change to it: its path. */
  watchedAs?: string | undefined
}

/** Tells whether git would still list the same paths, on the same commit and branch. */
export class ListingCheck {
  #notes = new Map<string, Note>()
  #folders = new Set<string>()
  /** Each note shows its folder or file as git saw it. */
  #isComplete = false

  constructor(private readonly events: FolderEvents) {}

  /** `changed` is what the events tell. It brings all notes up to date, so that they come before git's next answers. */
  holds(changed: ReadonlySet<string> | undefined): boolean {
    const touched = changed && new Set([...changed].flatMap((path) => [path, folderOf(path)]))
    for (const note of this.#notes.values()) {
      if (touched && note.watchedAs !== undefined && !touched.has(note.watchedAs)) continue
      if (note.isSettled && isSame(note.stamp, statOf(note.location, true))) continue
      const now = this.#look(note.location, note.watchedAs, Date.now())
      // An editor saves a file by renaming another over it, which leaves the same entries.
      if (now.entries === undefined || now.entries !== note.entries) this.#isComplete = false
      Object.assign(note, now)
    }
    if (this.#isComplete && !changed) this.events.watch(this.#folders)
    return this.#isComplete
  }

  /** Notes what a listing depends on. Git was asked for it at `askedAt`, after the last call of `holds`. */
  async follow(git: Git, listed: Promise<readonly string[]>, askedAt: number): Promise<void> {
    const [notes, folders] = [new Map<string, Note>(), new Set<string>()]
    let isComplete = true
    const take = (location: string, folder?: string): Note => {
      const known = this.#notes.get(location)
      const note = known ?? this.#look(location, folder, askedAt)
      if (!known && !note.isSettled) isComplete = false
      notes.set(location, note)
      return note
    }
    const enter = async (repository: Git, top: string): Promise<void> => {
      const [ignored, config, paths] = await Promise.all([
        repository.tryRun('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'),
        repository.tryRun('config', '--list', '--show-origin', '-z'),
        listed,
      ])
      if (ignored === undefined || config === undefined) {
        isComplete = false
        return
      }
      for (const location of ownFilesOf(repository.folder, config)) take(location)
      // Git names what is in a folder that holds only ignored files, but not what is in one that is ignored itself.
      const closed = new Set(ignored.split('\0').map((path) => joinPath(top, path)))
      const entered = foldersOf([...paths, ...closed])
      const queue = [top]
      for (const folder of queue) {
        if (folder !== top && closed.has(folder) && !entered.has(folder)) continue
        if (folders.add(folder).size > MAX_FOLDERS) return
        const location = `${git.folder}/${folder}`
        const entries = take(location, folder).entries?.split('\0') ?? []
        if (folder !== top && entries.some((entry) => entry.slice(1) === '.git')) {
          // Git lists nothing in a second work tree.
          if (entered.has(folder) || entries.includes('d.git')) await enter(git.at(location), folder)
          continue
        }
        if (entries.includes('f.gitignore')) take(`${location}/.gitignore`)
        for (const entry of entries)
          if (entry[0] === 'd' && entry !== 'd.git') queue.push(joinPath(folder, entry.slice(1)))
      }
    }
    await enter(git, '')
    const isWhole = folders.size <= MAX_FOLDERS
    this.#notes = isWhole ? notes : new Map()
    this.#folders = folders
    this.#isComplete = isComplete && isWhole
    this.events.watch(folders)
  }

  #look(location: string, folder: string | undefined, time: number): Note {
    const stats = statOf(location, true)
    const entries = stats?.isDirectory()
      ? entriesIn(location).map((entry) => `\0${entry.isDirectory() ? 'd' : entry.isFile() ? 'f' : 'l'}${entry.name}`)
      : undefined
    return {
      location,
      stamp: stats && stampOf(stats),
      isSettled: wasSettledAt(stats, time),
      entries: entries?.join(''),
      watchedAs: stats && this.events.covers(stats) ? folder : undefined,
    }
  }
}

/** Git's index, head and settings, whether they exist or not, and the ignore files above the root. */
function ownFilesOf(root: string, config: string): string[] {
  const top = gitTopLevel(root) ?? root
  const [own, common] = [gitFolderOf(top), commonFolderOf(top)]
  const branch = /^ref: (.+)/.exec(smallText(join(own, 'HEAD')))?.[1] ?? ''
  const user = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git')
  const named = [...config.matchAll(/(?:^|\0)(?:file:|core\.excludesfile\n)([^\0]+)/g)]
  const ownNames = ['', 'index', 'HEAD', 'info/sparse-checkout', 'sequencer/todo', 'reftable/tables.list']
  const above: string[] = []
  for (let folder = root; folder !== top; folder = dirname(folder))
    above.push(dirname(folder), join(dirname(folder), '.gitignore'))
  return [
    join(top, '.git'),
    ...ownNames.map((name) => join(own, name)),
    ...['', 'info/exclude', 'packed-refs', 'reftable/tables.list', branch].map((name) => join(common, name)),
    ...[join(homedir(), '.gitconfig'), join(user, 'config'), join(user, 'ignore')],
    ...named.map(([, path = '']) => resolve(top, path.replace(/^~(?=\/)/, homedir()))),
    ...above,
  ]
}
