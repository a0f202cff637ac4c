import { fileNameOf, joinPath } from '../../base/paths.js'
import { belowRoot, isAbsoluteAnywhere, listedAs, withKnownAccents } from '../../base/platform-paths.js'
import { filesEndingIn } from '../../languages/imports/files.js'
import type { FileSource } from '../../workspace/file-source.js'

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
  const namesakes = files.named(fileNameOf(path))
  if (namesakes.length === 0) return undefined
  const below = isAbsoluteAnywhere(written) ? belowRoot(written, root) : path
  const [local, elsewhere] = [below ?? path, below === undefined]
  const listed = elsewhere ? undefined : listedAs(local, namesakes)
  if (listed !== undefined) return listed

  const installed = INSTALLED.exec(`/${local}`)
  if (installed) {
    const inPackage = `/${local}`.slice(installed[0].length)
    // A module of one file could be anybody's, so it must sit where a project keeps what it installs.
    const exact = [inPackage, `src/${inPackage}`, `lib/${inPackage}`].find((candidate) => files.has(candidate))
    return exact ?? (inPackage.includes('/') ? only(filesEndingIn(files, inPackage)) : undefined)
  }
  if (FOREIGN.test(`/${local}`)) return undefined
  if (!elsewhere) return only(filesEndingIn(files, local.replace(/^(?:\.\.\/)+/, '')))

  const segments = path.split('/').slice(-40)
  for (let start = 0; start < segments.length; start++) {
    const ending = segments.slice(start).join('/')
    if (files.has(ending)) return ending
    const matches = filesEndingIn(files, ending)
    // A bare name whose folder differs is another file.
    if (matches.length > 0) return start < segments.length - 1 ? only(matches) : undefined
  }
  return undefined
}

const only = (paths: string[]): string | undefined => (paths.length === 1 ? paths[0] : undefined)

/** The workspace folder that a path from elsewhere ends in, or else the root. */
export function locateFolder(printed: string, files: FileSource): string {
  const segments = printed.split(/[\\/]/).slice(-12)
  return segments.map((_, index) => joinPath(...segments.slice(index))).find((ending) => files.isFolder(ending)) ?? ''
}
