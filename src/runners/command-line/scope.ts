import { isUnder, joinPath } from '../../base/paths.js'
import { type Matcher, pathGlobMatcher } from '../../base/patterns.js'
import { belowRoot, isAbsoluteAnywhere } from '../../base/platform-paths.js'
import type { Definition } from '../../languages/definition.js'
import { locateFile, locateFolder } from '../logs/locate-file.js'
import type { Place, Selection } from '../runner.js'

type TestFilter = (path: string, test: Definition) => boolean

/** Collects the files and folders that a command names, and turns them into a selection. */
export class Scope {
  private readonly paths: string[] = []
  private readonly missingPaths: string[] = []
  private readonly parts: { covers: Matcher; selects?: TestFilter | undefined }[] = []

  constructor(
    private readonly place: Place,
    private readonly sources: RegExp,
  ) {}

  /** Adds a file, folder or glob as the user spelled it. False if it is none of them. */
  add(argument: string, selects?: TestFilter): boolean {
    const { files } = this.place
    const path = workspacePath(this.place, argument)
    if (path !== undefined && files.has(path)) this.addFile(path, selects)
    else if (path !== undefined && (path === '' || files.isFolder(path)))
      this.addMatching((file) => isUnder(file, path))
    else if (path !== undefined && /[*{]/.test(path)) this.addMatching(pathGlobMatcher(path))
    else {
      // The command may have been run in another folder, or on another machine.
      const located = locateFile(argument, files, this.place.root)
      if (located === undefined) return false
      this.addFile(located, selects)
    }
    return true
  }

  /** As `add`, for a runner that takes nothing but paths. An unknown word may be the value of a plugin's option. */
  addPath(argument: string, selects?: TestFilter): void {
    if (!this.add(argument, selects) && this.sources.test(argument) && !argument.includes('$'))
      this.addMissing(argument)
  }

  addPaths(all: readonly string[]): this {
    for (const argument of all) this.addPath(argument)
    return this
  }

  addFile(path: string, selects?: TestFilter): void {
    this.paths.push(path)
    this.addMatching((file) => file === path, selects)
  }

  addMatching(covers: Matcher, selects?: TestFilter): void {
    this.parts.push({ covers, selects })
  }

  addMissing(argument: string): void {
    const path = workspacePath(this.place, argument)
    if (path !== undefined) this.missingPaths.push(path)
    this.addMatching(() => false)
  }

  /** With nothing added, the selection covers the current folder. */
  selection(nameFilters: string[] = [], selects: TestFilter = () => true, excluded?: Matcher): Selection {
    const parts = this.parts.length > 0 ? this.parts : [{ covers: (path: string) => isUnder(path, this.place.folder) }]
    return {
      paths: this.paths,
      missingPaths: this.missingPaths,
      nameFilters,
      covers: (path) => this.sources.test(path) && !excluded?.(path) && parts.some((part) => part.covers(path)),
      selects: (path, test) =>
        selects(path, test) && parts.some((part) => part.covers(path) && (part.selects?.(path, test) ?? true)),
    }
  }
}

/** Where an argument points in the workspace, whether or not anything is there. Undefined outside the root. */
export function workspacePath({ root, folder }: Place, argument: string): string | undefined {
  const spelled = argument.replaceAll('\\', '/')
  if (isAbsoluteAnywhere(spelled)) return belowRoot(spelled, root)
  const path = joinPath(folder, spelled)
  return isUnder(path, '..') ? undefined : path
}

/** The place after `cd`. A folder that the workspace does not have is most likely the checkout itself, elsewhere. */
export function enter<P extends Place>(place: P, argument: string | undefined): P {
  if (argument === undefined) return place
  const folder = workspacePath(place, argument)
  if (folder !== undefined && (folder === '' || place.files.isFolder(folder))) return { ...place, folder }
  return { ...place, folder: locateFolder(argument, place.files) }
}
