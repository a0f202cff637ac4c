import { memoize } from '../../base/collections.js'
import { folderOf, joinPath, stemOf } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { perFile, stringsOf, type Table, tableOf, tomlIn } from '../imports/files.js'

export interface Crate {
  name: string
  folder: string
  targets: CargoTarget[]
  /** The features that exist and are not on by default. */
  optionalFeatures: string[]
}

export interface CargoTarget {
  kind: 'lib' | 'bin' | 'test' | 'example' | 'bench'
  name: string
  /** Its root file. */
  path: string
  requiredFeatures: string[]
  /** False when it has a `main` of its own, which need not understand test filters. */
  harness: boolean
}

/** The folder of the package that holds a file, or else the root. */
export const packageFolderOf = perFile((files, path) => files.nearestFolderWith(path, 'Cargo.toml') ?? '')

export const crateOf = (files: FileSource, path: string): Crate | undefined =>
  crateIn(files, packageFolderOf(files, path))

export const allCrates = (files: FileSource): Crate[] =>
  files.named('Cargo.toml').flatMap((path) => crateIn(files, folderOf(path)) ?? [])

/** A broken manifest reads as empty, and the usual layout still holds. */
export const manifestIn = (files: FileSource, folder: string): Table => tomlIn(files, joinPath(folder, 'Cargo.toml'))

export const crateIn = perFile((files, folder): Crate | undefined => {
  const manifest = manifestIn(files, folder)
  const [name] = stringsOf(tableOf(manifest.package).name)
  if (name === undefined) return undefined
  const features = tableOf(manifest.features)
  const enabled = new Set(['default'])
  for (const feature of enabled) for (const implied of stringsOf(features[feature])) enabled.add(implied)
  const dependencies = Object.entries(tableOf(manifest.dependencies))
  const optional = dependencies.filter(([, value]) => tableOf(value).optional === true).map(([key]) => key)
  const optionalFeatures = [...Object.keys(features), ...optional].filter((feature) => !enabled.has(feature))
  return { name, folder, targets: targetsOf(files, folder, name), optionalFeatures }
})

const TARGET_FOLDERS = [
  ['bin', 'src/bin', 'autobins'],
  ['test', 'tests', 'autotests'],
  ['example', 'examples', 'autoexamples'],
  ['bench', 'benches', 'autobenches'],
] as const

function targetsOf(files: FileSource, folder: string, crateName: string): CargoTarget[] {
  const manifest = manifestIn(files, folder)
  const target = (kind: CargoTarget['kind'], name: string, path: string, table: Table = {}): CargoTarget => ({
    kind,
    name,
    path: typeof table.path === 'string' ? joinPath(folder, table.path) : path,
    requiredFeatures: stringsOf(table['required-features']),
    harness: table.harness !== false,
  })
  const targets = [target('lib', crateName, libraryIn(files, folder) ?? '', tableOf(manifest.lib))]
  for (const [kind, subfolder, automatic] of TARGET_FOLDERS) {
    const home = joinPath(folder, subfolder)
    const found = new Map<string, string>(kind === 'bin' ? [[crateName, joinPath(folder, 'src/main.rs')]] : [])
    const mains = files.named('main.rs').filter((path) => folderOf(folderOf(path)) === home)
    for (const path of [...files.inFolder(home).filter((each) => each.endsWith('.rs')), ...mains].sort())
      found.set(stemOf(folderOf(path) === home ? path : folderOf(path)), path)
    for (const table of [manifest[kind] ?? []].flat().map(tableOf)) {
      const [name = ''] = stringsOf(table.name)
      targets.push(target(kind, name, found.get(name) ?? found.get(crateName) ?? '', table))
    }
    if (tableOf(manifest.package)[automatic] === false) continue
    const declared = new Set(targets.filter((other) => other.kind === kind).flatMap(({ name, path }) => [name, path]))
    for (const [name, path] of found)
      if (!declared.has(name) && !declared.has(path)) targets.push(target(kind, name, path))
  }
  return targets.filter(({ path }) => files.has(path))
}

const USUAL_ROOT = /(?:^|\/)(?:lib|main)\.rs$|^(?:build|(?:tests|examples|benches|src\/bin)\/[^/]+)\.rs$/
const DEPENDENCY_TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies']

export const isCrateRoot = perFile((files, file): boolean => {
  const folder = packageFolderOf(files, file)
  if (USUAL_ROOT.test(joinPath(file.slice(folder.length)))) return true
  return crateIn(files, folder)?.targets.some(({ path }) => path === file) === true
})

/** The root file of the library in the package whose manifest is in `folder`. */
export function libraryIn(files: FileSource, folder: string): string | undefined {
  const [path = 'src/lib.rs'] = stringsOf(tableOf(manifestIn(files, folder).lib).path)
  return files.firstIn(folder, path)
}

/** The root files of the crates that a package knows, by name: its own, and its dependencies in the workspace. */
export const librariesSeenBy = perFile((files, home) => memoize((name: string) => findLibrary(files, name, home)))

function findLibrary(files: FileSource, name: string, home: string): string | undefined {
  /** A dependency may be a package under another name, and a patch then gives the package's own. */
  const names = new Set([name])
  const isName = (other = ''): boolean => names.has(other.replaceAll('-', '_'))
  const hasName = (manifest: Table): boolean =>
    isName(stringsOf([tableOf(manifest.lib).name, tableOf(manifest.package).name])[0])
  for (const folder of files.above(home, 'Cargo.toml').map(folderOf)) {
    const manifest = manifestIn(files, folder)
    if (hasName(manifest)) return libraryIn(files, folder)
    const sections = [manifest, manifest.workspace, ...Object.values(tableOf(manifest.target))].map(tableOf)
    const tables = sections.flatMap((section) => DEPENDENCY_TABLES.map((table) => tableOf(section[table])))
    const settings = tomlIn(files, joinPath(folder, '.cargo/config.toml'))
    const patches = [manifest, settings].flatMap(({ patch }) => Object.values(tableOf(patch)))
    for (const [key, dependency] of [...tables, ...patches, manifest.replace].map(tableOf).flatMap(Object.entries)) {
      if (isName(key)) for (const real of stringsOf(tableOf(dependency).package)) names.add(real.replaceAll('-', '_'))
      const [other] = stringsOf(tableOf(dependency).path).map((path) => joinPath(folder, path))
      if (other !== undefined && (isName(key) || hasName(manifestIn(files, other))))
        return files.firstIn(other, 'Cargo.toml') ? libraryIn(files, other) : undefined
    }
  }
  return undefined
}
