import { isBuiltin } from 'node:module'
import { memoize } from '../../base/collections.js'
import { folderOf, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { filesAbove, firstFile, jsonIn, stringsOf, type Table, tableOf } from '../imports/files.js'
import { type Locator, targetAt } from '../imports/locator.js'
import { matchWildcardKey, NodePackages } from './packages.js'

const EXTENSIONS = [
  '.ts',
  '.tsx',
  '.js',
  '.jsx',
  '.mts',
  '.cts',
  '.mjs',
  '.cjs',
  '.d.ts',
  '.json',
  '.vue',
  '.svelte',
  '.astro',
]
/** TypeScript imports a file by the name that it will have once compiled. */
const SOURCE_EXTENSIONS = new Map([
  ['js', ['ts', 'tsx', 'js', 'jsx', 'd.ts']],
  ['jsx', ['tsx', 'jsx']],
  ['mjs', ['mts', 'mjs', 'd.mts']],
  ['cjs', ['cts', 'cjs', 'd.cts']],
])

export function javascriptLocator(files: FileSource): Locator {
  const packages = new NodePackages(files)
  const optionsOf = memoize((configPath: string) => readCompilerOptions(files, packages, configPath))

  function fileAt(path: string): string | undefined {
    const extension = path.slice(path.lastIndexOf('.') + 1)
    const stem = path.slice(0, -extension.length)
    return firstFile(files, [
      ...(SOURCE_EXTENSIONS.get(extension) ?? []).map((source) => stem + source),
      path,
      ...EXTENSIONS.map((added) => path + added),
    ])
  }

  /** Type declarations count only when no path leads to the code itself. */
  function firstModule(paths: readonly string[]): string | undefined {
    let declarations: string | undefined
    for (const path of paths) {
      const file = fileAt(path) ?? fileAt(joinPath(path, 'index'))
      if (file && !/\.d\.[cm]?ts$/.test(file)) return file
      declarations ??= file
    }
    return declarations
  }

  function locate(fromPath: string, specifier: string): string | undefined {
    if (/^\.\.?(?:\/|$)/.test(specifier)) {
      const path = joinPath(folderOf(fromPath), specifier)
      const asFile = /(?:^|\/)\.{0,2}$/.test(specifier) ? undefined : fileAt(path)
      return (
        asFile ??
        firstModule([
          ...packages.entryPoints(path, '.'),
          joinPath(path, 'index'),
          ...packages.sourcesOf(fromPath, path),
        ])
      )
    }
    if (specifier.startsWith('node:')) return undefined
    const [config] = filesAbove(files, fromPath, 'tsconfig.json', 'jsconfig.json')
    const aliased = config && firstModule(aliasedPaths(optionsOf(config), specifier))
    if (aliased || isBuiltin(specifier)) return aliased
    return firstModule(packages.candidates(fromPath, specifier))
  }

  /** The files of one folder all find the same. */
  const located = new Map<string, string | undefined>()
  return (fromPath, { specifier, names }) => {
    const key = `${folderOf(fromPath)}\0${specifier}`
    // Bundlers take options after a question mark.
    if (!located.has(key)) located.set(key, locate(fromPath, specifier.split('?')[0] ?? ''))
    return targetAt(located.get(key), names)
  }
}

interface CompilerOptions {
  baseUrl?: string
  paths?: Table
  /** The folder of the file that sets `paths`, which they are relative to if there is no `baseUrl`. */
  pathsFolder?: string
}

/** The options of a tsconfig.json or jsconfig.json that bear on imports, with those that it inherits. */
function readCompilerOptions(
  files: FileSource,
  packages: NodePackages,
  configPath: string,
  visited = new Set<string>(),
): CompilerOptions {
  if (visited.has(configPath)) return {}
  visited.add(configPath)
  const config = jsonIn(files, configPath)
  const folder = folderOf(configPath)
  // A project that is split in parts, as Vite's are, keeps its aliases in a file that it refers to.
  const parts = Object.values(tableOf(config.references))
    .flatMap((reference) => stringsOf(tableOf(reference).path))
    .filter((path) => path.endsWith('.json') && folderOf(joinPath(folder, path)) === folder)
    .map((path) => `./${path}`)

  const options: CompilerOptions = {}
  for (const base of [...parts, ...stringsOf(config.extends)]) {
    const places = base.startsWith('.') ? [joinPath(folder, base)] : packages.candidates(configPath, base)
    const basePath = firstFile(
      files,
      places.flatMap((place) => [place, `${place}.json`, joinPath(place, 'tsconfig.json')]),
    )
    if (basePath) Object.assign(options, readCompilerOptions(files, packages, basePath, visited))
  }
  const { baseUrl, paths } = tableOf(config.compilerOptions)
  if (typeof baseUrl === 'string') options.baseUrl = joinPath(folder, baseUrl)
  if (paths) Object.assign(options, { paths: tableOf(paths), pathsFolder: folder })
  return options
}

/** Where `paths` and `baseUrl` say to look for `specifier`, in order. */
function aliasedPaths({ baseUrl, paths = {}, pathsFolder = '' }: CompilerOptions, specifier: string): string[] {
  const aliased = matchWildcardKey(paths, specifier).map((path) => joinPath(baseUrl ?? pathsFolder, path))
  return baseUrl === undefined ? aliased : [...aliased, joinPath(baseUrl, specifier)]
}
