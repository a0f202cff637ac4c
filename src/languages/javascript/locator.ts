import { isBuiltin } from 'node:module'
import { groupBy, memoize } from '../../base/collections.js'
import { fileNameOf, folderOf, isUnder, joinPath } from '../../base/paths.js'
import { type Matcher, pathGlobMatcher } from '../../base/patterns.js'
import type { FileSource } from '../../workspace/file-source.js'
import { isSample, jsonIn, nearest, perFile, perSource, stringsOf, tableOf, targetAt } from '../imports/files.js'
import type { Locator } from '../language.js'

const EXTENSIONS = 'ts tsx js jsx mts cts mjs cjs d.ts json vue svelte astro'.split(' ')
/** TypeScript imports a file by the name that it will have once compiled. */
const SOURCE_EXTENSIONS = new Map([
  ['js', ['ts', 'tsx', 'js', 'jsx', 'd.ts']],
  ['jsx', ['tsx', 'jsx']],
  ['mjs', ['mts', 'mjs', 'd.mts']],
  ['cjs', ['cts', 'cjs', 'd.cts']],
])

const fileAt = perFile((files, path) => {
  const extension = path.slice(path.lastIndexOf('.') + 1)
  const sources = (SOURCE_EXTENSIONS.get(extension) ?? []).map((source) => path.slice(0, -extension.length) + source)
  return files.first([...sources, path, ...EXTENSIONS.map((added) => `${path}.${added}`)])
})

/** Type declarations count only when no path leads to the code itself. */
function firstModule(files: FileSource, paths: readonly string[]): string | undefined {
  let declarations: string | undefined
  for (const path of paths) {
    const file = fileAt(files, path) ?? fileAt(files, joinPath(path, 'index'))
    if (file && !/\.d\.[cm]?ts$/.test(file)) return file
    declarations ??= file
  }
  return declarations
}

const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier)

/** Leaving TypeScript's projects aside, a specifier means the same in all the files of a folder. */
const modulesSeenFrom = perFile((files, folder) =>
  memoize((specifier: string) => {
    const [fromPath, path] = [joinPath(folder, 'index'), joinPath(folder, specifier)]
    if (!isRelative(specifier)) return firstModule(files, packagePaths(files, fromPath, specifier))
    const asFile = /(?:^|\/)\.{0,2}$/.test(specifier) ? undefined : fileAt(files, path)
    if (asFile) return asFile
    const asFolder = [...entryPaths(files, path, '.'), joinPath(path, 'index')]
    return firstModule(files, [...asFolder, ...sourcePaths(files, fromPath, path)])
  }),
)

export const locateModule: Locator = (files, fromPath, { specifier: written, names }) => {
  // Bundlers take options after a question mark.
  const [specifier = ''] = written.split('?')
  if (specifier.startsWith('node:')) return []
  const plain = (): string | undefined => modulesSeenFrom(files, folderOf(fromPath))(specifier)
  const byProject = (placesOf: (project: TsProject, specifier: string) => string[], wanted: string) => {
    const project = projectOf(files, fromPath)
    return project && firstModule(files, placesOf(project, wanted))
  }
  if (isRelative(specifier))
    return targetAt(plain() ?? byProject(inOtherRoots, joinPath(folderOf(fromPath), specifier)), names)
  return targetAt(byProject(aliasedPaths, specifier) ?? (isBuiltin(specifier) ? undefined : plain()), names)
}

// What the workspace's package.json files say about where a module is, as paths to try, best first.

const MANIFEST = 'package.json'
const BUILD_FOLDERS = /^(?:(?:dist|build|out|lib|esm?|cjs|types|umd)(?:\/|$))+(?:src\/)?/
const BUILD_EXTENSION = /(?:\.(?:d|min|esm|module|umd|cjs))?\.[cm]?[jt]s$/
const MAX_CONDITION_DEPTH = 8

const manifestsOf = (files: FileSource): string[] => files.named(MANIFEST).filter((path) => !isSample(path))
const byFolderName = perSource((files) => groupBy(manifestsOf(files), (path) => fileNameOf(folderOf(path))))
const byName = perSource((files) => groupBy(manifestsOf(files), (path) => jsonIn(files, path).name))

/** For a specifier that is no path: `#internal`, `@/page` or `package/part`. */
function packagePaths(files: FileSource, fromPath: string, specifier: string): string[] {
  const enclosing = files.above(fromPath, MANIFEST)
  const own = enclosing[0] ?? MANIFEST
  if (specifier.startsWith('#')) {
    const targets = matchWildcardKey(tableOf(jsonIn(files, own).imports), specifier)
    // A target that is no path names a package.
    return targets.flatMap((target) =>
      /^[.#]/.test(target) ? withSources(folderOf(own), target) : packagePaths(files, fromPath, target),
    )
  }
  // By custom these stand for the source folder, in a bundler's settings that only running them would tell.
  if (/^[@~]\//.test(specifier)) return ['src', ''].map((root) => joinPath(folderOf(own), root, specifier.slice(2)))
  // SvelteKit declares this one in a file that it generates.
  if (/^\$lib(?:\/|$)/.test(specifier)) return [joinPath(folderOf(own), 'src', specifier.slice(1))]

  const name = /^(?:@[^/]*\/)?[^/]*/.exec(specifier)?.[0] ?? ''
  const manifest = manifestOf(files, name, fromPath, enclosing)
  return manifest ? entryPaths(files, folderOf(manifest), `.${specifier.slice(name.length)}`) : []
}

/** For `subpath` (`.` or `./part`) of the package in `folder`, if there is one. */
function entryPaths(files: FileSource, folder: string, subpath: string): string[] {
  if (!files.has(joinPath(folder, MANIFEST))) return []
  const { exports, source, module, main, types } = jsonIn(files, joinPath(folder, MANIFEST))
  const hasSubpaths = Object.keys(tableOf(exports)).some((key) => key.startsWith('.'))
  const exported = matchWildcardKey(hasSubpaths ? tableOf(exports) : { '.': exports }, subpath)
  const targets =
    subpath === '.'
      ? [...stringsOf(source), ...exported, ...stringsOf([module, main, types]), 'index']
      : [...exported, subpath]
  return [...targets, joinPath(subpath, 'src/index')]
    .flatMap((target) => withSources(folder, target))
    .concat(joinPath(folder, 'src', subpath))
}

/** For a path into the build output of the package that `fromPath` is in. */
function sourcePaths(files: FileSource, fromPath: string, path: string): string[] {
  const folder = files.nearestFolderWith(fromPath, MANIFEST) ?? ''
  return isUnder(path, folder) ? withSources(folder, path.slice(folder.length)) : []
}

/** Reads every manifest only when the likely ones fail, and the importer is part of a monorepo. */
function manifestOf(files: FileSource, name: string, fromPath: string, enclosing: string[]): string | undefined {
  const hasName = (path: string): boolean => jsonIn(files, path).name === name
  const likely =
    enclosing.find(hasName) ?? nearest((byFolderName(files).get(fileNameOf(name)) ?? []).filter(hasName), fromPath)
  if (likely) return likely
  for (const path of enclosing) {
    const { dependencies, devDependencies } = jsonIn(files, path)
    const [version = ''] = stringsOf([tableOf(dependencies)[name], tableOf(devDependencies)[name]])
    if (/^(?:file|link):/.test(version)) return joinPath(folderOf(path), version.slice('file:'.length), MANIFEST)
  }
  const isMonorepo =
    enclosing.some((path) => jsonIn(files, path).workspaces) ||
    files.above(fromPath, 'pnpm-workspace.yaml', 'lerna.json', 'rush.json', 'nx.json').length > 0
  return isMonorepo ? nearest(byName(files).get(name) ?? [], fromPath) : undefined
}

/**
 * The targets of the key that fits best: an exact one, or else the one with the most text before its `*`. Among those
 * Node takes the longest, and TypeScript's `paths` the first.
 */
function matchWildcardKey(
  table: Record<string, unknown>,
  specifier: string,
  prefer: 'longest' | 'first' = 'longest',
): string[] {
  if (Object.hasOwn(table, specifier)) return leavesOf(table[specifier])
  const fits = (key: string): boolean => {
    const [before = '', after] = key.split('*')
    if (after === undefined || specifier.length < key.length - 1) return false
    return specifier.startsWith(before) && specifier.endsWith(after)
  }
  const [best] = Object.keys(table)
    .filter(fits)
    .sort((a, b) => b.indexOf('*') - a.indexOf('*') || (prefer === 'longest' ? b.length - a.length : 0))
  if (!best) return []
  const middle = specifier.slice(best.indexOf('*'), specifier.length - (best.split('*')[1]?.length ?? 0))
  return leavesOf(table[best]).map((target) => target.split('*').join(middle))
}

/** The paths under all conditions, since any of them leads to the same source. Type declarations come last. */
function leavesOf(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value]
  const { types, ...conditions } = tableOf(value)
  const branches = [...Object.values(conditions), types].filter((branch) => branch && depth < MAX_CONDITION_DEPTH)
  return branches.flatMap((branch) => leavesOf(branch, depth + 1))
}

/** `dist/esm/a.mjs` was built from `src/a`, and the source is what someone would edit. */
function withSources(folder: string, target: string): string[] {
  const path = joinPath(target)
  if (!BUILD_FOLDERS.test(path)) return [joinPath(folder, path)]
  const stem = path.replace(BUILD_FOLDERS, '').replace(BUILD_EXTENSION, '')
  return [`src/${stem}`, `source/${stem}`, path, stem || 'index'].map((each) => joinPath(folder, each))
}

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

interface TsProject extends Tsconfig {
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
  files.first(places.flatMap((place) => [place, `${place}.json`, joinPath(place, 'tsconfig.json')]))

function readTsconfig(files: FileSource, path: string, configDir: string, visited: Set<string>): Tsconfig {
  if (visited.has(path)) return {}
  visited.add(path)
  const [json, folder] = [jsonIn(files, path), folderOf(path)]
  const config: Tsconfig = {}
  for (const base of stringsOf(json.extends)) {
    const basePath = configAt(files, base.startsWith('.') ? [joinPath(folder, base)] : packagePaths(files, path, base))
    if (basePath) Object.assign(config, readTsconfig(files, basePath, configDir, visited))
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
  const config = readTsconfig(files, path, folder, new Set())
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
      const places = stringsOf(tableOf(reference).path).map((each) => joinPath(folderOf(path), each))
      const found = configAt(files, places)
      if (found) paths.add(found)
    }
  }
  return [...paths].map((path) => projectIn(files, path))
})

/** Finds the project that compiles a file: the nearest that includes it, be it one that another refers to. */
const projectOf = perFile((files, path) => {
  const configs = files.above(path, 'tsconfig.json', 'jsconfig.json')
  for (const config of configs) {
    const [own, ...referred] = familyOf(files, config)
    const project = referred.find(({ holds }) => holds(path)) ?? own
    if (project?.holds(path)) return project
    // Tests are often left out of a project, and still use its aliases.
    if (own?.paths || own?.baseUrl !== undefined) return own
  }
  const family = configs[0] === undefined ? [] : familyOf(files, configs[0])
  return family.find(({ folder, paths }) => paths && isUnder(path, folder)) ?? family[0]
})

function globOrFolder(pattern: string): Matcher {
  if (!/[*?]/.test(pattern)) return (path) => isUnder(path, pattern)
  // A last name with no dot or wildcard is a folder, as in `packages/*/src`.
  return pathGlobMatcher(/[*?.][^/]*$/.test(pattern) ? pattern : `${pattern}/**`)
}

/** Where `paths` and `baseUrl` say to look for `specifier`, in order. */
function aliasedPaths({ baseUrl, paths, folder }: TsProject, specifier: string): string[] {
  const targets = paths ? matchWildcardKey(paths.targets, specifier, 'first') : []
  const aliased = targets.map((path) => placeOf(path, baseUrl ?? paths?.folder ?? '', folder))
  return baseUrl === undefined ? aliased : [...aliased, joinPath(baseUrl, specifier)]
}

/** The folders of `rootDirs` count as one, so a path in one of them may be found in another. */
function inOtherRoots({ rootDirs = [] }: TsProject, path: string): string[] {
  const [own] = rootDirs.filter((root) => isUnder(path, root)).sort((a, b) => b.length - a.length)
  return own === undefined ? [] : rootDirs.map((root) => joinPath(root, path.slice(own.length)))
}
