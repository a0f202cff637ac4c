import { fileNameOf, joinPath } from '../../paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { PrintedFrame } from './frames.js'
import { endingWith, locateFile } from './locate-file.js'

const MOST_REMEMBERED = 5000
const DOTTED_EXTENSIONS = ['py', 'java', 'kt', 'scala', 'groovy', 'cs', 'php']

/** Finds the workspace files behind the paths, modules and classes of one log. */
export class LogPaths {
  private readonly known = new Map<string, string | undefined>()
  /** The folder of the package whose output is being read. */
  private folder = ''
  /** The Go test whose output is being read. Go prints bare file names, which many packages may share. */
  private goTest = ''

  constructor(
    private readonly files: FileSource,
    private readonly root: string,
  ) {}

  /** Some tools say where they run, and then print paths from there. */
  noteContext(line: string): void {
    this.goTest = /^(?:--- FAIL:|=== (?:RUN|CONT|NAME)) +(\w+)/.exec(line)?.[1] ?? this.goTest
    const printed = /^(?:RUN +v[\d.]+ |rootdir: |make\S{0,6}: Entering directory .)([^,']+)/.exec(line)?.[1]
    if (printed === undefined) return
    const segments = printed.split(/[\\/]/).slice(-12)
    const endings = segments.map((_, index) => joinPath(...segments.slice(index)))
    this.folder = printed === this.root ? '' : (endings.find((ending) => this.files.isFolder(ending)) ?? '')
  }

  locate({ file, className }: PrintedFrame): string | undefined {
    if (className === undefined) return this.file(file) ?? this.fileOfGoTest(file)
    const folder = className.split('.').slice(0, -1).join('/')
    return this.remember(`class ${folder}/${file}`, () => endingWith(this.files.named(file), joinPath(folder, file))[0])
  }

  file(printed: string): string | undefined {
    const spelled = printed.startsWith('file:') ? decodeUrl(printed) : printed
    if (/^(?:[A-Za-z]:)?[\\/]/.test(spelled)) return this.path(spelled)
    // A function's name or other words may stand before the path, which may itself hold spaces and brackets.
    const starts = [...spelled.matchAll(/[ (['"`=]/g)].slice(-6).map(({ index }) => index + 1)
    for (const start of [0, ...starts]) {
      const path = this.path(spelled.slice(start))
      if (path !== undefined) return path
    }
    return undefined
  }

  private path(spelled: string): string | undefined {
    if (this.files.named(fileNameOf(spelled.replaceAll('\\', '/'))).length === 0) return undefined
    return this.remember(`${this.folder}\0${spelled}`, () => {
      const nearby = joinPath(this.folder, spelled)
      return this.folder !== '' && this.files.has(nearby) ? nearby : locateFile(spelled, this.files, this.root)
    })
  }

  /** The file of a Python module or a JVM class, from a dotted name that may go on to a class or method. */
  dotted(name: string): string | undefined {
    return this.remember(`dotted ${name}`, () => {
      const parts = name.replace(/\$.*/, '').split('.').slice(0, 20)
      for (const extension of DOTTED_EXTENSIONS) {
        for (let length = parts.length; length > 0; length--) {
          const ending = `${parts.slice(0, length).join('/')}.${extension}`
          const namesakes = this.files.named(fileNameOf(ending))
          // A namespace in C# or PHP need not be a folder.
          const matches = /\.(?:cs|php)$/.test(ending) ? namesakes : endingWith(namesakes, ending)
          if (matches.length === 1) return matches[0]
        }
      }
      return undefined
    })
  }

  private fileOfGoTest(fileName: string): string | undefined {
    if (!fileName.endsWith('.go')) return undefined
    const declares = (path: string): boolean => this.files.text(path)?.includes(`func ${this.goTest}(`) === true
    return this.remember(`go ${fileName} ${this.goTest}`, () => this.files.named(fileName).slice(0, 50).find(declares))
  }

  private remember(key: string, find: () => string | undefined): string | undefined {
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
