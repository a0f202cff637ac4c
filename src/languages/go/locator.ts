import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { filesAbove, filesIn, perFile, textIn } from '../imports/files.js'
import { isSample, type Locator, nearest } from '../imports/locator.js'

export const TEST_FILES = /_test\.go$/

interface Module {
  name: string
  folder: string
}

export const goLocator =
  (files: FileSource): Locator =>
  (fromPath, { specifier }) => {
    const folder = goPackageFolder(files, folderOf(fromPath), specifier)
    const paths = folder === undefined ? [] : filesIn(files, folder, '.go')
    return paths.filter((path) => !TEST_FILES.test(path)).map((path) => ({ path, names: [] }))
  }

/** The folder that an import path means in `from`. It need not exist. */
export function goPackageFolder(files: FileSource, from: string, importPath: string): string | undefined {
  const placesBy = (modules: Module[]): string[] =>
    modules
      .filter(({ name }) => name !== '' && isUnder(importPath, name))
      // A nested module's name is longer than that of the module around it.
      .sort((a, b) => b.name.length - a.name.length)
      .map(({ name, folder }) => joinPath(folder, importPath.slice(name.length)))
  const exists = (folder: string): boolean => folder === '' || files.isFolder(folder)
  const used = placesBy(modulesUsedIn(files, from))
  const others = (): string[] => placesBy(allModules(files, '')).filter(exists)
  return used.find(exists) ?? nearest(others(), joinPath(from, 'go.mod')) ?? used[0]
}

const allModules = perFile((files) =>
  files.named('go.mod').flatMap((path) => (isSample(path) ? [] : moduleIn(files, folderOf(path)))),
)

/** The modules that a folder's code is built with, in the order in which Go prefers those of one name. */
const modulesUsedIn = perFile((files, folder): Module[] => {
  const place = joinPath(folder, 'go.mod')
  const own = filesAbove(files, place, 'go.mod').slice(0, 1).map(folderOf)
  const [work = ''] = filesAbove(files, place, 'go.work')
  const members = directives(files, work, 'use').map(([path = '']) => joinPath(folderOf(work), path))
  const isInWorkspace = own.every((module) => members.includes(module))
  const main = isInWorkspace ? [...own, ...members] : own
  const manifests = [...(isInWorkspace ? [work] : []), ...main.map((module) => joinPath(module, 'go.mod'))]
  return [...main.map((module) => moduleIn(files, module)), ...manifests.flatMap((path) => replacedIn(files, path))]
})

const moduleIn = perFile(
  (files, folder): Module => ({ name: directives(files, joinPath(folder, 'go.mod'), 'module')[0]?.[0] ?? '', folder }),
)

/** The modules that a file replaces with folders. */
const replacedIn = perFile((files, path): Module[] =>
  directives(files, path, 'replace').flatMap(([name = '', ...rest]) => {
    const target = rest.at(-1) ?? ''
    return /^\.\.?(?:\/|$)/.test(target) ? [{ name, folder: joinPath(folderOf(path), target) }] : []
  }),
)

/** The words of each directive with this verb in a go.mod or go.work, whether it stands alone or in a block. */
function directives(files: FileSource, path: string, verb: string): string[][] {
  const text = textIn(files, path).replace(/\/\/.*/g, '')
  return [...text.matchAll(new RegExp(String.raw`^[ \t]*${verb}\b[ \t]*(?:\(([^)]*)|(.*))`, 'gm'))]
    .flatMap(([, block, line = '']) => (block ?? line).split('\n'))
    .map((line) => Array.from(line.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word))
    .filter((words) => words.length > 0)
}
