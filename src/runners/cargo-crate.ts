import { parse } from 'smol-toml'
import { folderOf, isUnder, joinPath, stemOf } from '../paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { pathGlobMatcher } from './patterns.js'
import { nearestFolderWith, perFile, relativePath, stringsOf, tableOf, textIn } from './project-files.js'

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

/** The package that holds a file. */
export function crateOf(files: FileSource, path: string): Crate | undefined {
  const folder = nearestFolderWith(files, path, 'Cargo.toml')
  return folder === undefined ? undefined : crateIn(files, folder)
}

export const allCrates = (files: FileSource): Crate[] =>
  files.named('Cargo.toml').flatMap((path) => crateIn(files, folderOf(path)) ?? [])

const manifestIn = perFile((files, folder): Record<string, unknown> => {
  try {
    return parse(textIn(files, folder, 'Cargo.toml'))
  } catch {
    return {}
  }
})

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
  const sources = files.paths.filter((path) => path.endsWith('.rs') && isUnder(path, folder))
  const target = (
    kind: CargoTarget['kind'],
    name: string,
    path: string,
    table: Record<string, unknown> = {},
  ): CargoTarget => ({
    kind,
    name,
    path: typeof table.path === 'string' ? joinPath(folder, table.path) : path,
    requiredFeatures: stringsOf(table['required-features']),
    harness: table.harness !== false,
  })
  const targets = [target('lib', crateName, joinPath(folder, 'src/lib.rs'), tableOf(manifest.lib))]
  for (const [kind, subfolder, automatic] of TARGET_FOLDERS) {
    const home = joinPath(folder, subfolder)
    const found = new Map<string, string>(kind === 'bin' ? [[crateName, joinPath(folder, 'src/main.rs')]] : [])
    for (const path of sources) {
      if (folderOf(path) === home) found.set(stemOf(path), path)
      else if (path.endsWith('/main.rs') && folderOf(folderOf(path)) === home) found.set(stemOf(folderOf(path)), path)
    }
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

/** The packages of the workspace whose manifest is in `folder`; its own package alone if it is no workspace. */
export const membersOf = perFile((files, folder): Crate[] => {
  const { members, exclude } = tableOf(manifestIn(files, folder).workspace)
  const matchers = stringsOf(members).map((glob) => pathGlobMatcher(joinPath(glob)))
  const isMember = (path: string): boolean =>
    matchers.some((matches) => matches(path)) && !stringsOf(exclude).some((other) => isUnder(path, joinPath(other)))
  return files
    .named('Cargo.toml')
    .map(folderOf)
    .filter((member) => member === folder || (isUnder(member, folder) && isMember(relativePath(folder, member))))
    .flatMap((member) => crateIn(files, member) ?? [])
})

/** The packages that cargo takes in `folder` when none is named. */
export function defaultCrates(files: FileSource, folder: string): Crate[] {
  const globs = stringsOf(tableOf(manifestIn(files, folder).workspace)['default-members'])
  const matchers = globs.map((glob) => pathGlobMatcher(joinPath(folder, glob)))
  if (globs.length > 0)
    return membersOf(files, folder).filter((crate) => matchers.some((matches) => matches(crate.folder)))
  const own = crateIn(files, folder)
  return own ? [own] : membersOf(files, folder)
}
