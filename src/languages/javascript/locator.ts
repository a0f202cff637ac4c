import { isBuiltin } from 'node:module'
import { memoize } from '../../base/collections.js'
import { folderOf, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Import } from '../definition.js'
import { firstFile, perFile } from '../imports/files.js'
import { type Target, targetAt } from '../imports/locator.js'
import { entryPaths, packagePaths, sourcePaths } from './packages.js'
import { aliasedPaths, inOtherRoots, projectOf, type TsProject } from './tsconfig.js'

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
  return firstFile(files, [...sources, path, ...EXTENSIONS.map((added) => `${path}.${added}`)])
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

export function locateModule(files: FileSource, fromPath: string, { specifier: written, names }: Import): Target[] {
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
