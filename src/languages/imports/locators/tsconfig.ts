import { folderOf, joinPath } from '../../../paths.js'
import { type Project, stringsOf, type Table, tableOf } from '../project.js'
import { matchWildcardKey, type NodePackages } from './node-packages.js'

interface CompilerOptions {
  baseUrl?: string
  paths?: Table
  /** The folder of the file that sets `paths`, which they are relative to if there is no `baseUrl`. */
  pathsFolder?: string
}

/** The options of a tsconfig.json or jsconfig.json that bear on imports, with those that it inherits. */
export function readCompilerOptions(
  project: Project,
  packages: NodePackages,
  configPath: string,
  visited = new Set<string>(),
): CompilerOptions {
  if (visited.has(configPath)) return {}
  visited.add(configPath)
  const config = project.json(configPath)
  const folder = folderOf(configPath)
  // A project that is split in parts, as Vite's are, keeps its aliases in a file that it refers to.
  const parts = Object.values(tableOf(config.references))
    .flatMap((reference) => stringsOf(tableOf(reference).path))
    .filter((path) => path.endsWith('.json') && folderOf(joinPath(folder, path)) === folder)
    .map((path) => `./${path}`)

  const options: CompilerOptions = {}
  for (const base of [...parts, ...stringsOf(config.extends)]) {
    const places = base.startsWith('.') ? [joinPath(folder, base)] : packages.candidates(configPath, base)
    const basePath = project.firstFile(
      places.flatMap((place) => [place, `${place}.json`, joinPath(place, 'tsconfig.json')]),
    )
    if (basePath) Object.assign(options, readCompilerOptions(project, packages, basePath, visited))
  }
  const { baseUrl, paths } = tableOf(config.compilerOptions)
  if (typeof baseUrl === 'string') options.baseUrl = joinPath(folder, baseUrl)
  if (paths) Object.assign(options, { paths: tableOf(paths), pathsFolder: folder })
  return options
}

/** Where `paths` and `baseUrl` say to look for `specifier`, in order. */
export function aliasedPaths({ baseUrl, paths = {}, pathsFolder = '' }: CompilerOptions, specifier: string): string[] {
  const aliased = matchWildcardKey(paths, specifier).map((path) => joinPath(baseUrl ?? pathsFolder, path))
  return baseUrl === undefined ? aliased : [...aliased, joinPath(baseUrl, specifier)]
}
