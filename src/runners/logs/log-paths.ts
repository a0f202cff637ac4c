import { fileNameOf, joinPath } from '../../base/paths.js'
import { belowRoot, isAbsoluteAnywhere, withKnownAccents } from '../../base/platform-paths.js'
import { filesEndingIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'
import { packagePrefixOf } from '../jvm/classes.js'
import { firstOf } from '../project-files.js'
import { locateFile, locateFolder } from './locate-file.js'

const MOST_REMEMBERED = 5000

/** Finds the workspace files behind the paths, modules and classes of one log. */
export class LogPaths {
  private readonly known = new Map<string, string | undefined>()
  /** The folder of the package whose output is being read. */
  folder = ''

  constructor(
    readonly files: FileSource,
    private readonly root: string,
  ) {}

  /** Some tools say where they run, and then print paths from there. */
  enter(printed: string): void {
    this.folder = belowRoot(printed, this.root) === '' ? '' : locateFolder(printed, this.files)
  }

  /** The file of a frame whose class has a package, which says what folder the file is in. */
  inPackageOf(className: string, file: string): string | undefined {
    const ending = joinPath(...className.split('.').slice(0, -1), file)
    // In Kotlin and Scala a file need not be in the folder of its package.
    const declares = (path: string): boolean =>
      !path.endsWith('.java') && packagePrefixOf(this.files, path) === className.replace(/[^.]*$/, '')
    const find = (): string | undefined => filesEndingIn(this.files, ending)[0] ?? this.files.named(file).find(declares)
    return this.remember(`class ${ending}`, find)
  }

  file(printed: string): string | undefined {
    const written = printed.startsWith('file:') ? decodeUrl(printed) : printed
    if (isAbsoluteAnywhere(written)) return this.path(written)
    // A function's name or other words may stand before the path, which may itself hold spaces and brackets.
    const starts = [...written.matchAll(/[ (['"`=]/g)].slice(-6).map(({ index }) => index + 1)
    return firstOf([0, ...starts], (start) => this.path(written.slice(start)))
  }

  private path(written: string): string | undefined {
    const isListed = (name: string): boolean => this.files.named(name).length > 0
    if (!isListed(withKnownAccents(fileNameOf(written.replaceAll('\\', '/')), isListed))) return undefined
    return this.remember(`${this.folder}\0${written}`, () => {
      const nearby = joinPath(this.folder, written)
      return this.folder !== '' && this.files.has(nearby) ? nearby : locateFile(written, this.files, this.root)
    })
  }

  /** The file of a Python module or a JVM class, from a dotted name that may go on to a class or method. */
  dotted(name: string, extensions: readonly string[]): string | undefined {
    return this.remember(`dotted ${name} ${extensions[0]}`, () => {
      const parts = name.replace(/\$.*/, '').split('.').slice(0, 20)
      for (const extension of extensions) {
        for (let length = parts.length; length > 0; length--) {
          const ending = `${parts.slice(0, length).join('/')}.${extension}`
          // A namespace in C# or PHP need not be a folder.
          const matches = /\.(?:cs|php)$/.test(ending)
            ? this.files.named(fileNameOf(ending))
            : filesEndingIn(this.files, ending)
          if (matches.length === 1) return matches[0]
          const mayBeElsewhere = matches.length === 0 && /^(?:kt|scala)$/.test(extension)
          const elsewhere = mayBeElsewhere && this.inPackageOf(parts.slice(0, length).join('.'), fileNameOf(ending))
          if (elsewhere) return elsewhere
        }
      }
      return undefined
    })
  }

  remember(key: string, find: () => string | undefined): string | undefined {
    if (!this.known.has(key) && this.known.size < MOST_REMEMBERED) this.known.set(key, find())
    return this.known.get(key)
  }
}

function decodeUrl(url: string): string {
  try {
    return decodeURIComponent(url.replace(/^file:\/\//, ''))
  } catch {
    return url
  }
}
