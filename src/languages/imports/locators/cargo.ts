import { parse as parseToml } from 'smol-toml'
import { memoize } from '../../../collections.js'
import { folderOf, joinPath } from '../../../paths.js'
import { type Project, stringsOf, type Table, tableOf } from '../project.js'

const MANIFEST = 'Cargo.toml'
const USUAL_ROOT = /^(?:build|(?:tests|examples|benches|src\/bin)\/[^/]+)\.rs$/
const DEPENDENCY_TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies']

/** What Cargo's manifests say about where crates start. Only those above an importer, or that they name, are read. */
export class Crates {
  private readonly manifest = memoize((path: string): Table => {
    try {
      return parseToml(this.project.files.text(path) ?? '')
    } catch {
      // With a broken manifest, the usual layout still holds.
      return {}
    }
  })

  readonly isRoot = memoize((file: string): boolean => {
    if (/(?:^|\/)(?:lib|main)\.rs$/.test(file)) return true
    const [manifestPath = MANIFEST] = this.project.above(file, MANIFEST)
    const relative = joinPath(file.slice(folderOf(manifestPath).length))
    const { lib, bin, test, example, bench } = this.manifest(manifestPath)
    const declared = [lib, bin, test, example, bench].flat().flatMap((target) => stringsOf(tableOf(target).path))
    return USUAL_ROOT.test(relative) || declared.some((path) => joinPath(path) === relative)
  })

  constructor(private readonly project: Project) {}

  /** The root file of the library in the package that holds `file`. */
  libraryOf(file: string): string | undefined {
    const [manifestPath = MANIFEST] = this.project.above(file, MANIFEST)
    const [path = 'src/lib.rs'] = stringsOf(tableOf(this.manifest(manifestPath).lib).path)
    return this.project.firstFile([joinPath(folderOf(manifestPath), path)])
  }

  /** The root file of the crate that `file` knows by this name: its own package's, or a dependency in the workspace. */
  libraryNamed(name: string, file: string): string | undefined {
    for (const path of this.project.above(file, MANIFEST)) {
      if (this.crateName(path) === name) return this.libraryOf(path)
      const manifest = this.manifest(path)
      const sections = [manifest, manifest.workspace, ...Object.values(tableOf(manifest.target))].map(tableOf)
      const dependencies = sections.flatMap((section) =>
        DEPENDENCY_TABLES.flatMap((table) => Object.entries(tableOf(section[table]))),
      )
      for (const [key, dependency] of dependencies) {
        const [folder] = stringsOf(tableOf(dependency).path)
        if (folder === undefined) continue
        const other = joinPath(folderOf(path), folder, MANIFEST)
        if (identifierOf(key) === name || this.crateName(other) === name)
          return this.project.files.has(other) ? this.libraryOf(other) : undefined
      }
    }
    return undefined
  }

  private crateName(manifestPath: string): string {
    const manifest = this.manifest(manifestPath)
    return identifierOf(stringsOf([tableOf(manifest.lib).name, tableOf(manifest.package).name])[0] ?? '')
  }
}

const identifierOf = (packageName: string): string => packageName.replaceAll('-', '_')
