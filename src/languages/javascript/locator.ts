import { isBuiltin } from 'node:module'
import { memoize } from '../../base/collections.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { firstFile } from '../imports/files.js'
import { type Locator, targetAt } from '../imports/locator.js'
import { matchWildcardKey, NodePackages } from './packages.js'
import { placeOf, projectFinder, type TsProject } from './tsconfig.js'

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
  const projectOf = projectFinder(files, packages)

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

  const firstOf = memoize((paths: string) => firstModule(paths.split('\0')))
  /** The files of one folder all find the same, unless their projects have a say. */
  const nearby = new Map<string, string | undefined>()

  function withoutProject(fromPath: string, specifier: string): string | undefined {
    const key = `${folderOf(fromPath)}\0${specifier}`
    if (!nearby.has(key))
      nearby.set(
        key,
        isRelative(specifier)
          ? relativeModule(fromPath, specifier)
          : firstModule(packages.candidates(fromPath, specifier)),
      )
    return nearby.get(key)
  }

  function relativeModule(fromPath: string, specifier: string): string | undefined {
    const path = joinPath(folderOf(fromPath), specifier)
    const asFile = /(?:^|\/)\.{0,2}$/.test(specifier) ? undefined : fileAt(path)
    return (
      asFile ??
      firstModule([...packages.entryPoints(path, '.'), joinPath(path, 'index'), ...packages.sourcesOf(fromPath, path)])
    )
  }

  function locate(fromPath: string, specifier: string): string | undefined {
    if (specifier.startsWith('node:')) return undefined
    const byProject = (placesOf: (project: TsProject) => string[]): string | undefined => {
      const project = projectOf(fromPath)
      const places = project ? placesOf(project) : []
      return places.length > 0 ? firstOf(places.join('\0')) : undefined
    }
    if (isRelative(specifier)) {
      const path = joinPath(folderOf(fromPath), specifier)
      return withoutProject(fromPath, specifier) ?? byProject((project) => inOtherRoots(project, path))
    }
    const aliased = byProject((project) => aliasedPaths(project, specifier))
    return aliased || isBuiltin(specifier) ? aliased : withoutProject(fromPath, specifier)
  }

  // Bundlers take options after a question mark.
  return (fromPath, { specifier, names }) => targetAt(locate(fromPath, specifier.split('?')[0] ?? ''), names)
}

const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier)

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
