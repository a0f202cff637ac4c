import { groupBy, lazy } from '../collections.js'
import { extensionOf, folderOf, stemOf } from '../paths.js'
import { squash } from './text/words.js'

/** A place in some text that names a workspace file. */
export interface Mention {
  path: string
  /** As the text spells it. */
  spelling: string
  /** `path` has the file's extension; `module` is a dotted or namespaced name, such as `shop.tax.vat`. */
  form: 'path' | 'module'
  /** 1, divided by the number of files that fit equally well. */
  certainty: number
  line?: number
}

const QUALIFIED_NAME = /[\p{L}\p{N}_@.+/\\:#-]+/gu
const MAX_NAME_CHARACTERS = 400
const MAX_EQUAL_FITS = 12
const PACKAGE_FILE = /^(index|mod|__init__)$/

/** Resolves the paths and module names in prose, logs and issue text to workspace files. */
export class Mentions {
  readonly #byLastName = lazy(() => groupBy(this.paths, (path) => squash(stemOf(path))))
  readonly #packages = lazy(() =>
    groupBy(
      ['index', 'mod', 'init']
        .flatMap((stem) => this.#byLastName().get(stem) ?? [])
        .filter((path) => PACKAGE_FILE.test(stemOf(path))),
      (path) => squash(folderOf(path).split('/').at(-1) ?? ''),
    ),
  )

  constructor(private readonly paths: readonly string[]) {}

  in(text: string): Mention[] {
    return [...new Set(text.match(QUALIFIED_NAME))]
      .filter((token) => token.length < MAX_NAME_CHARACTERS && /[./\\:]\S/.test(token))
      .flatMap((token) => {
        const [, name = '', line] = /^(.*?)(?:(?::|#L)(\d+)[\w:-]*)?[.:#]*$/.exec(token) ?? []
        const [form, paths] = this.#resolve(name)
        if (paths.length > MAX_EQUAL_FITS) return []
        return paths.map((path) => ({
          path,
          spelling: name,
          form,
          certainty: 1 / paths.length,
          line: Number(line) || undefined,
        }))
      })
  }

  #resolve(name: string): [Mention['form'], string[]] {
    // A test id such as `test_tax.py::test_vat` names its file first.
    const file = name.replaceAll('\\', '/').replace(/(\.\w+)(::|#).*$/, '$1')
    const namesakes = this.#byLastName().get(squash(stemOf(file))) ?? []
    const exact = namesakes.filter((path) => extensionOf(path) !== '' && extensionOf(path) === extensionOf(file))
    if (exact.length > 0) return ['path', bestFits(exact, segmentsOf(folderOf(file)), folderOf, 0)]
    const segments = segmentsOf(name)
    // The last segments of a module name may be a class or a function, so drop them until a file fits.
    for (let last = segments.length - 1; last > 0; last--) {
      const [before, segment = ''] = [segments.slice(0, last), segments[last]]
      const modules = bestFits(this.#byLastName().get(segment) ?? [], before, folderOf, 1)
      const found =
        modules.length > 0
          ? modules
          : bestFits(this.#packages().get(segment) ?? [], before, (path) => folderOf(folderOf(path)), 1)
      if (found.length > 0) return ['module', found]
    }
    return ['module', []]
  }
}

const segmentsOf = (name: string): string[] =>
  name
    .split(/[./\\:#]+/)
    .map(squash)
    .filter((segment) => segment !== '')

/** The paths whose folders end most like `before`, with at least `least` segments in common. A whole match wins ties. */
function bestFits(paths: string[], before: string[], folder: (path: string) => string, least: number): string[] {
  const fits = paths.map((path) => {
    const own = segmentsOf(folder(path))
    let shared = 0
    while (shared < own.length && own.at(-1 - shared) === before.at(-1 - shared)) shared++
    return shared + (shared === own.length && (shared > 0 || before.length === 0) ? 0.5 : 0)
  })
  const best = fits.reduce((most, fit) => Math.max(most, fit), least)
  return paths.filter((_, index) => fits[index] === best)
}
