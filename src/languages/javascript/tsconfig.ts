import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { type Matcher, pathGlobMatcher } from '../../base/patterns.js'
import type { FileSource } from '../../workspace/file-source.js'
import { filesAbove, jsonIn, perFile, stringsOf, tableOf } from '../imports/files.js'
import { matchWildcardKey, packagePaths } from './packages.js'

/** What a tsconfig.json or jsconfig.json says about imports, with what it inherits. Its places are workspace paths. */
interface Tsconfig {
  baseUrl?: string
  /** Each target as it is written, and the folder of the file that has it. */
  paths?: { targets: Record<string, unknown>; folder: string }
  rootDirs?: string[]
  files?: string[]
  include?: string[]
  exclude?: string[]
}

export interface TsProject extends Tsconfig {
  /** The folder of its own settings file, for which `${configDir}` stands. */
  folder: string
  holds: Matcher
}

/** A path of a settings file in `folder`, as a workspace path. */
function placeOf(path: string, folder: string, configDir: string): string {
  const rest = /^\$\{configDir\}(.*)/s.exec(path)?.[1]
  return rest === undefined ? joinPath(folder, path) : joinPath(configDir, rest)
}

const configAt = (files: FileSource, places: string[]): string | undefined =>
  places.flatMap((place) => [place, `${place}.json`, joinPath(place, 'tsconfig.json')]).find((path) => files.has(path))

function read(files: FileSource, path: string, configDir: string, visited: Set<string>): Tsconfig {
  if (visited.has(path)) return {}
  visited.add(path)
  const [json, folder] = [jsonIn(files, path), folderOf(path)]
  const config: Tsconfig = {}
  for (const base of stringsOf(json.extends)) {
    const basePath = configAt(files, base.startsWith('.') ? [joinPath(folder, base)] : packagePaths(files, path, base))
    if (basePath) Object.assign(config, read(files, basePath, configDir, visited))
  }
  const places = (value: unknown): string[] => stringsOf(value).map((each) => placeOf(each, folder, configDir))
  const { baseUrl, paths, rootDirs } = tableOf(json.compilerOptions)
  if (baseUrl !== undefined) config.baseUrl = places(baseUrl)[0]
  if (paths !== undefined) config.paths = { targets: tableOf(paths), folder }
  if (rootDirs !== undefined) config.rootDirs = places(rootDirs)
  for (const key of ['files', 'include', 'exclude'] as const) if (json[key]) config[key] = places(json[key])
  return config
}

const projectIn = perFile((files, path): TsProject => {
  const folder = folderOf(path)
  const config = read(files, path, folder, new Set())
  const included = (config.include ?? (config.files ? [] : [folder])).map(globOrFolder)
  const excluded = (config.exclude ?? []).map(globOrFolder)
  const holds: Matcher = (file) =>
    config.files?.includes(file) || (included.some((fits) => fits(file)) && !excluded.some((fits) => fits(file)))
  return { ...config, folder, holds }
})

/** A file's project, and then all that it refers to. */
const familyOf = perFile((files, first): TsProject[] => {
  const paths = new Set([first])
  for (const path of paths) {
    for (const reference of Object.values(tableOf(jsonIn(files, path).references))) {
      const found = configAt(
        files,
        stringsOf(tableOf(reference).path).map((each) => joinPath(folderOf(path), each)),
      )
      if (found) paths.add(found)
    }
  }
  return [...paths].map((path) => projectIn(files, path))
})

/** Finds the project that compiles a file: the nearest that includes it, be it one that another refers to. */
export const projectOf = perFile((files, path) => {
  const configs = filesAbove(files, path, 'tsconfig.json', 'jsconfig.json')
  for (const config of configs) {
    const [own, ...referred] = familyOf(files, config)
    const project = referred.find(({ holds }) => holds(path)) ?? own
    if (project?.holds(path)) return project
    // Tests are often left out of a project, and still use its aliases.
    if (own?.paths || own?.baseUrl !== undefined) return own
  }
  const nearest = configs[0] === undefined ? [] : familyOf(files, configs[0])
  return nearest.find(({ folder, paths }) => paths && isUnder(path, folder)) ?? nearest[0]
})

function globOrFolder(pattern: string): Matcher {
  if (!/[*?]/.test(pattern)) return (path) => isUnder(path, pattern)
  // A last name with no dot or wildcard is a folder, as in `packages/*/src`.
  return pathGlobMatcher(/[*?.][^/]*$/.test(pattern) ? pattern : `${pattern}/**`)
}

/** Where `paths` and `baseUrl` say to look for `specifier`, in order. */
export function aliasedPaths({ baseUrl, paths, folder }: TsProject, specifier: string): string[] {
  const targets = paths ? matchWildcardKey(paths.targets, specifier, 'first') : []
  const aliased = targets.map((path) => placeOf(path, baseUrl ?? paths?.folder ?? '', folder))
  return baseUrl === undefined ? aliased : [...aliased, joinPath(baseUrl, specifier)]
}

/** The folders of `rootDirs` count as one, so a path in one of them may be found in another. */
export function inOtherRoots({ rootDirs = [] }: TsProject, path: string): string[] {
  const [own] = rootDirs.filter((root) => isUnder(path, root)).sort((a, b) => b.length - a.length)
  return own === undefined ? [] : rootDirs.map((root) => joinPath(root, path.slice(own.length)))
}
