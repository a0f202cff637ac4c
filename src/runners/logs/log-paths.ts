import { firstOf } from '../../base/collections.js'
import { attempt } from '../../base/errors.js'
import { fileNameOf, joinPath } from '../../base/paths.js'
import { belowRoot, isAbsoluteAnywhere, listedAs, withKnownAccents } from '../../base/platform-paths.js'
import { packagePrefixOf } from '../../languages/imports/declarations.js'
import type { FileSource } from '../../workspace/file-source.js'

const MOST_REMEMBERED = 5000
const DOTTED_EXTENSIONS = ['.py', '.java', '.kt', '.scala', '.groovy', '.cs', '.php', '.swift', '.zig']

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
    const find = (): string | undefined => this.files.endingIn(ending)[0] ?? this.files.named(file).find(declares)
    return this.remember(`class ${ending}`, find)
  }

  file(printed: string): string | undefined {
    const decoded = (): string => decodeURIComponent(printed.replace(/^file:\/\//, ''))
    const written = printed.startsWith('file:') ? (attempt(decoded) ?? printed) : printed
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

  /** The file, among `sources`, of a module or class, from a dotted name that may go on to a class or method. */
  dotted(name: string, sources = /^/): string | undefined {
    const parts = name.replace(/\$.*/, '').split('.', 20)
    const starts = parts.map((_, at) => parts.slice(0, parts.length - at).join('.'))
    const withExtension = (extension: string): string | undefined =>
      sources.test(extension) ? firstOf(starts, (start) => this.fileOf(start, extension)) : undefined
    return this.remember(`dotted ${name} ${sources}`, () => firstOf(DOTTED_EXTENSIONS, withExtension))
  }

  private fileOf(name: string, extension: string): string | undefined {
    const ending = name.replaceAll('.', '/') + extension
    // A namespace in C# or PHP need not be a folder.
    const all = /cs|php/.test(extension) ? this.files.named(fileNameOf(ending)) : this.files.endingIn(ending)
    return all.length === 0 && /kt|scala/.test(extension) ? this.inPackageOf(name, fileNameOf(ending)) : only(all)
  }

  remember(key: string, find: () => string | undefined): string | undefined {
    if (!this.known.has(key) && this.known.size < MOST_REMEMBERED) this.known.set(key, find())
    return this.known.get(key)
  }
}

/** Folders of installed packages. What follows one is the path that the package's own repository would have. */
const INSTALLED = /^.*\/(?:site-packages|dist-packages)\/(?:[^/]+\.egg\/)?/

/** Standard libraries, toolchains and other people's packages. */
const FOREIGN = new RegExp(
  [
    String.raw`/node_modules/|/\.cargo/(?:registry|git)/|/\.rustup/|^/rustc/|/rustlib/|/pkg/mod/|/gems/|/vendor/`,
    String.raw`/lib(?:64)?/(?:python|pypy)\d|/Python[\d.]*/(?:[\d.]+/\w+/)?Lib/|/(?:\w+conda\d?|envs/[^/]+)/[Ll]ib/|/lib/ruby/|/lib/(?:zig/)?(?:std|compiler)/.*\.zig$|/share/lua/|/\.pub-cache/|^/library/(?:core|std|alloc|test)/`,
    String.raw`^/usr/(?:local/)?(?:include|lib|lib64|share|go)/|/(?:go|go[-\d][\d.]*|libexec|go/[\d.]+/\w+)/src/(?![^/]*\.[^/]*/)`,
  ].join('|'),
)

/**
 * The workspace file behind a path that a tool printed, perhaps in another folder or on another machine: the one file
 * that shares the longest ending with it.
 */
export function locateFile(printed: string, files: FileSource, root: string): string | undefined {
  const slashed = printed.replaceAll('\\', '/').replace(/^file:\/\//, '')
  const written = withKnownAccents(slashed, (each) => files.named(fileNameOf(each)).length > 0)
  const path = joinPath(written)
  const sameName = files.named(fileNameOf(path))
  if (sameName.length === 0) return undefined
  const below = isAbsoluteAnywhere(written) ? belowRoot(written, root) : path
  const [local, elsewhere] = [below ?? path, below === undefined]
  const listed = elsewhere ? undefined : listedAs(local, sameName)
  if (listed !== undefined) return listed

  const installed = INSTALLED.exec(`/${local}`)
  if (installed) {
    const inPackage = `/${local}`.slice(installed[0].length)
    // A module of one file could be anybody's, so it must sit where a project keeps what it installs.
    const exact = files.first([inPackage, `src/${inPackage}`, `lib/${inPackage}`])
    return exact ?? (inPackage.includes('/') ? only(files.endingIn(inPackage)) : undefined)
  }
  if (FOREIGN.test(`/${local}`)) return undefined
  if (!elsewhere) return only(files.endingIn(local.replace(/^(?:\.\.\/)+/, '')))

  const segments = path.split('/').slice(-40)
  for (let start = 0; start < segments.length; start++) {
    const ending = segments.slice(start).join('/')
    if (files.has(ending)) return ending
    const matches = files.endingIn(ending)
    // A bare name whose folder differs is another file.
    if (matches.length > 0) return start < segments.length - 1 ? only(matches) : undefined
  }
  return undefined
}

const only = (paths: readonly string[]): string | undefined => (paths.length === 1 ? paths[0] : undefined)

/** The workspace folder that a path from elsewhere ends in, or else the root. */
export function locateFolder(printed: string, files: FileSource): string {
  const segments = printed.split(/[\\/]/).slice(-12)
  return segments.map((_, index) => joinPath(...segments.slice(index))).find((ending) => files.isFolder(ending)) ?? ''
}
