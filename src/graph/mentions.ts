import { groupBy, lazy, memoize } from '../base/collections.js'
import { extensionOf, fileNameOf, folderOf, stemOf } from '../base/paths.js'
import { detached, squash } from '../base/words.js'

/** A place in some text that names a workspace file. */
export interface Mention {
  path: string
  /** As the text writes it. */
  written: string
  /** `path` has the file's extension; `module` is a dotted or namespaced name, such as `shop.tax.vat`. */
  form: 'path' | 'module'
  /** 1, divided by the number of files that fit equally well. */
  certainty: number
  line?: number
}

const QUALIFIED_NAME = /[\p{L}\p{N}_@.+/\\:#-]+/gu
const MAX_NAME_CHARACTERS = 400
const MAX_EQUAL_FITS = 12
const SEPARATORS = './\\:#'
const SEPARATOR_RUN = /[./\\:#]+/
const PACKAGE_FILE = /^(index|mod|__init__)$/

/** Resolves the paths and module names in prose, logs and issue text to workspace files. */
export class Mentions {
  readonly #byLastName = lazy(() => groupBy(this.paths, (path) => squash(stemOf(path))))
  readonly #packages = lazy(() => {
    const likely = ['index', 'mod', 'init'].flatMap((stem) => this.#byLastName().get(stem) ?? [])
    const files = likely.filter((path) => PACKAGE_FILE.test(stemOf(path)))
    return groupBy(files, (path) => squash(fileNameOf(folderOf(path))))
  })

  readonly #filesNamed = memoize((stem: string) => {
    const byExtension = groupBy(this.#byLastName().get(stem) ?? [], extensionOf)
    return memoize((extension: string) => treeOf(byExtension.get(extension) ?? [], folderOf))
  })
  readonly #modulesNamed = memoize((name: string) => treeOf(this.#byLastName().get(name) ?? [], folderOf))
  readonly #packagesNamed = memoize((name: string) =>
    treeOf(this.#packages().get(name) ?? [], (path) => folderOf(folderOf(path))),
  )

  constructor(private readonly paths: readonly string[]) {}

  in(text: string): Mention[] {
    if (!/[./\\:]\S/.test(text)) return []
    return [...new Set(text.match(QUALIFIED_NAME))]
      .filter((token) => token.length < MAX_NAME_CHARACTERS && /[./\\:]\S/.test(token))
      .flatMap((token) => {
        const [, name = '', line] = /^(.*?)(?:(?::|#L)(\d+)[\w:-]*)?[.:#]*$/.exec(detached(token)) ?? []
        const [form, paths] = this.#resolve(name)
        const mention = { written: name, form, certainty: 1 / paths.length, line: Number(line) || undefined }
        return paths.length > MAX_EQUAL_FITS ? [] : paths.map((path) => ({ path, ...mention }))
      })
  }

  #resolve(name: string): [Mention['form'], string[]] {
    // A test id such as `test_tax.py::test_vat` names its file first.
    const file = name.replaceAll('\\', '/').replace(/(\.\w+)(::|#).*$/, '$1')
    const [stem, extension] = [squash(stemOf(file)), extensionOf(file)]
    const exact = extension !== '' && this.#byLastName().has(stem) ? this.#filesNamed(stem)(extension) : undefined
    if (exact?.all.length) return ['path', bestFits(exact, segmentsOf(folderOf(file)), 0)]
    const segments = segmentsOf(name)
    // The last segments of a module name may be a class or a function, so drop them until a file fits.
    for (let last = segments.length - 1; last > 0; last--) {
      const [before, segment = ''] = [segments.slice(0, last), segments[last]]
      const modules = this.#byLastName().has(segment) ? bestFits(this.#modulesNamed(segment), before, 1) : []
      if (modules.length > 0) return ['module', modules]
      const packages = this.#packages().has(segment) ? bestFits(this.#packagesNamed(segment), before, 1) : []
      if (packages.length > 0) return ['module', packages]
    }
    return ['module', []]
  }
}

const segmentsOf = (name: string): string[] => name.split(SEPARATOR_RUN).map(squash).filter(Boolean)

/** Files of one name by their folders, innermost first, so that thousands of `index.ts` cost no more than one. */
interface FolderTree {
  all: string[]
  /** The files with this segment next. Those with no further folder are under `undefined`. */
  above(segment: string | undefined): FolderTree | undefined
}

const treeOf = (paths: string[], folder: (path: string) => string): FolderTree =>
  branchOf(paths.map((path) => ({ path, rest: folder(path) })))

/** Each level is sorted out on first use, since most look-ups end after one or two. */
function branchOf(files: Array<{ path: string; rest: string }>): FolderTree {
  const bySegment = lazy(() => groupBy(files.map(withLastSegment), ({ segment }) => segment))
  return {
    all: files.map(({ path }) => path),
    above: memoize((segment) => {
      const group = bySegment().get(segment)
      return group && branchOf(group)
    }),
  }
}

function withLastSegment({ path, rest }: { path: string; rest: string }) {
  for (let end = rest.length; end > 0; ) {
    let start = end
    while (start > 0 && !SEPARATORS.includes(rest.charAt(start - 1))) start--
    const segment = squash(rest.slice(start, end))
    if (segment !== '') return { path, segment, rest: rest.slice(0, start) }
    end = start - 1
  }
  return { path, segment: undefined, rest: '' }
}

/** The paths whose folders end most like `before`, with at least `least` segments in common. A whole match wins ties. */
function bestFits(root: FolderTree, before: string[], least: number): string[] {
  let tree = root
  let shared = 0
  for (const segment of before.toReversed()) {
    const next = tree.above(segment)
    if (!next) break
    tree = next
    shared++
  }
  if (shared < least) return []
  return ((shared > 0 || before.length === 0) && tree.above(undefined)?.all) || tree.all
}
