import { groupBy, memoizeWeakly } from '../../base/collections.js'
import { fileNameOf, folderOf, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { filesAbove, jsonIn, stringsOf, type Table, tableOf } from '../imports/files.js'
import { isSample, nearest } from '../imports/locator.js'

// What the workspace's package.json files say about where a module is, as paths to try, best first.

const MANIFEST = 'package.json'
const BUILD_FOLDERS = /^(?:(?:dist|build|out|lib|esm?|cjs|types|umd)(?:\/|$))+(?:src\/)?/
const BUILD_EXTENSION = /(?:\.(?:d|min|esm|module|umd|cjs))?\.[cm]?[jt]s$/
const MAX_CONDITION_DEPTH = 8

const manifestsOf = (files: FileSource): string[] => files.named(MANIFEST).filter((path) => !isSample(path))
const byFolderName = memoizeWeakly((files: FileSource) =>
  groupBy(manifestsOf(files), (path) => fileNameOf(folderOf(path))),
)
const byName = memoizeWeakly((files: FileSource) => groupBy(manifestsOf(files), (path) => jsonIn(files, path).name))

/** For a specifier that is no path: `#internal`, `@/page` or `package/part`. */
export function packagePaths(files: FileSource, fromPath: string, specifier: string): string[] {
  const enclosing = filesAbove(files, fromPath, MANIFEST)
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
export function entryPaths(files: FileSource, folder: string, subpath: string): string[] {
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
export function sourcePaths(files: FileSource, fromPath: string, path: string): string[] {
  const folder = folderOf(filesAbove(files, fromPath, MANIFEST)[0] ?? '')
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
    filesAbove(files, fromPath, 'pnpm-workspace.yaml', 'lerna.json', 'rush.json', 'nx.json').length > 0
  return isMonorepo ? nearest(byName(files).get(name) ?? [], fromPath) : undefined
}

/**
 * The targets of the key that fits best: an exact one, or else the one with the most text before its `*`. Among those
 * Node takes the longest, and TypeScript's `paths` the first.
 */
export function matchWildcardKey(table: Table, specifier: string, prefer: 'longest' | 'first' = 'longest'): string[] {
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
