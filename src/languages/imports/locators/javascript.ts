import { isBuiltin } from 'node:module'
import { memoize } from '../../../collections.js'
import { folderOf, joinPath } from '../../../paths.js'
import { type Locator, targetAt } from '../locator.js'
import type { Project } from '../project.js'
import { NodePackages } from './node-packages.js'
import { aliasedPaths, readCompilerOptions } from './tsconfig.js'

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.cts', '.mjs', '.cjs', '.d.ts', '.json', '.vue', '.svelte']
/** TypeScript imports a file by the name that it will have once compiled. */
const SOURCE_EXTENSIONS = new Map([
  ['js', ['ts', 'tsx', 'js', 'jsx', 'd.ts']],
  ['jsx', ['tsx', 'jsx']],
  ['mjs', ['mts', 'mjs', 'd.mts']],
  ['cjs', ['cts', 'cjs', 'd.cts']],
])

export function javascriptLocator(project: Project): Locator {
  const packages = new NodePackages(project)
  const optionsOf = memoize((configPath: string) => readCompilerOptions(project, packages, configPath))

  function fileAt(path: string): string | undefined {
    const extension = path.slice(path.lastIndexOf('.') + 1)
    const stem = path.slice(0, -extension.length)
    return project.firstFile([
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
    const [config] = project.above(fromPath, 'tsconfig.json', 'jsconfig.json')
    const aliased = config && firstModule(aliasedPaths(optionsOf(config), specifier))
    if (aliased || isBuiltin(specifier)) return aliased
    return firstModule(packages.candidates(fromPath, specifier))
  }

  // Bundlers take options after a question mark.
  return (fromPath, { specifier, names }) => targetAt(locate(fromPath, specifier.split('?')[0] ?? ''), names)
}
