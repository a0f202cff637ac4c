import { memoize } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import { type Matcher, pathGlobMatcher } from '../../base/patterns.js'
import type { FileSource } from '../../workspace/file-source.js'
import { filesAbove, firstFile, jsonIn, stringsOf, tableOf } from '../imports/files.js'
import type { NodePackages } from './packages.js'

/** What a tsconfig.json or jsconfig.json says about imports, with what it inherits. Its places are workspace paths. */
export interface Tsconfig {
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
export function placeOf(path: string, folder: string, configDir: string): string {
  const rest = /^\$\{configDir\}(.*)/s.exec(path)?.[1]
  return rest === undefined ? joinPath(folder, path) : joinPath(configDir, rest)
}

/** Finds the project that compiles a file: the nearest that includes it, be it one that another refers to. */
export function projectFinder(files: FileSource, packages: NodePackages): (path: string) => TsProject | undefined {
  const configAt = (places: string[]): string | undefined =>
    firstFile(
      files,
      places.flatMap((place) => [place, `${place}.json`, joinPath(place, 'tsconfig.json')]),
    )

  function read(path: string, configDir: string, visited: Set<string>): Tsconfig {
    if (visited.has(path)) return {}
    visited.add(path)
    const [json, folder] = [jsonIn(files, path), folderOf(path)]
    const config: Tsconfig = {}
    for (const base of stringsOf(json.extends)) {
      const basePath = configAt(base.startsWith('.') ? [joinPath(folder, base)] : packages.candidates(path, base))
      if (basePath) Object.assign(config, read(basePath, configDir, visited))
    }
    const places = (value: unknown): string[] => stringsOf(value).map((each) => placeOf(each, folder, configDir))
    const { baseUrl, paths, rootDirs } = tableOf(json.compilerOptions)
    if (baseUrl !== undefined) config.baseUrl = places(baseUrl)[0]
    if (paths !== undefined) config.paths = { targets: tableOf(paths), folder }
    if (rootDirs !== undefined) config.rootDirs = places(rootDirs)
    for (const key of ['files', 'include', 'exclude'] as const) if (json[key]) config[key] = places(json[key])
    return config
  }

  const projectOf = memoize((path: string): TsProject => {
    const folder = folderOf(path)
    const config = read(path, folder, new Set())
    const included = (config.include ?? (config.files ? [] : [folder])).map(globOrFolder)
    const excluded = (config.exclude ?? []).map(globOrFolder)
    const holds: Matcher = (file) =>
      config.files?.includes(file) || (included.some((fits) => fits(file)) && !excluded.some((fits) => fits(file)))
    return { ...config, folder, holds }
  })

  /** A file's project, and then all that it refers to. */
  const familyOf = memoize((first: string): TsProject[] => {
    const paths = new Set([first])
    for (const path of paths) {
      for (const reference of Object.values(tableOf(jsonIn(files, path).references))) {
        const found = configAt(stringsOf(tableOf(reference).path).map((each) => joinPath(folderOf(path), each)))
        if (found) paths.add(found)
      }
    }
    return [...paths].map(projectOf)
  })

  return memoize((path: string) => {
    const configs = filesAbove(files, path, 'tsconfig.json', 'jsconfig.json')
    for (const config of configs) {
      const [own, ...referred] = familyOf(config)
      const project = referred.find(({ holds }) => holds(path)) ?? own
      if (project?.holds(path)) return project
      // Tests are often left out of a project, and still use its aliases.
      if (own?.paths || own?.baseUrl !== undefined) return own
    }
    const nearest = configs[0] === undefined ? [] : familyOf(configs[0])
    return nearest.find(({ folder, paths }) => paths && isUnder(path, folder)) ?? nearest[0]
  })
}

function globOrFolder(pattern: string): Matcher {
  if (!/[*?]/.test(pattern)) return (path) => isUnder(path, pattern)
  // A last name with no dot or wildcard is a folder, as in `packages/*/src`.
  return pathGlobMatcher(/[*?.][^/]*$/.test(pattern) ? pattern : `${pattern}/**`)
}
