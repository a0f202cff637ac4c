import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Definition } from '../definition.js'
import { firstFile, nearestFolderWith } from '../imports/files.js'
import { type Locator, type Target, targetAt } from '../imports/locator.js'
import { isCrateRoot, libraryIn, libraryNamed } from './cargo.js'
import { declarationsIn, fileModule, type Module } from './modules.js'

export function rustLocator(files: FileSource, outlineIn: (path: string) => Definition[]): Locator {
  function moduleOf(file: string): Module {
    const ownsFolder = fileNameOf(file) === 'mod.rs' || isCrateRoot(files, file)
    return { file, folder: ownsFolder ? folderOf(file) : file.slice(0, -'.rs'.length) }
  }

  function childOf({ file, folder }: Module, name: string): Module | undefined {
    const declared = declarationsIn(files, file).find((declaration) => declaration.name === name)
    if (declared?.inline) return { file, folder: joinPath(folder, name) }
    // A module that a macro declares is still where it would be.
    return fileModule(files, { file, folder }, name, declared?.attributes)
  }

  /** The module that has its submodules in `folder`. A package may have a library and a program there. */
  function ownerOf(folder: string, child: string): Module | undefined {
    const owners = [`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => joinPath(folder, name))].filter(
      (path) => files.has(path),
    )
    const file = owners.find((owner) => declarationsIn(files, owner).some(({ name }) => name === child)) ?? owners[0]
    return file ? { file, folder } : undefined
  }

  function parentOf({ file, folder }: Module): Module | undefined {
    if (folder !== moduleOf(file).folder && isUnder(folder, moduleOf(file).folder))
      return { file, folder: folderOf(folder) }
    return isCrateRoot(files, file) ? undefined : ownerOf(folderOf(folder), fileNameOf(folder))
  }

  function rootOf(file: string): Module | undefined {
    if (isCrateRoot(files, file)) return moduleOf(file)
    let child = moduleOf(file).folder
    for (const folder of foldersAbove(child)) {
      const owner = ownerOf(folder, fileNameOf(child))
      if (owner && isCrateRoot(files, owner.file)) return owner
      child = folder
    }
    const library = libraryIn(files, nearestFolderWith(files, file, 'Cargo.toml') ?? '')
    return library ? moduleOf(library) : undefined
  }

  /** The module that a line is in, which may be an inline one such as `mod tests {…}`. */
  function moduleAt(file: string, line: number): Module {
    const inline = declarationsIn(files, file).filter((declaration) => declaration.inline && declaration.line <= line)
    const enclosing = (inline.length > 0 ? outlineIn(file) : []).filter(
      ({ kind, name, firstLine, lastLine }) =>
        kind === 'container' && firstLine <= line && line <= lastLine && inline.some((module) => module.name === name),
    )
    return { file, folder: joinPath(moduleOf(file).folder, ...enclosing.map(({ name }) => name)) }
  }

  function startOf(here: Module, segment: string): Module | undefined {
    if (segment === 'crate') return rootOf(here.file)
    if (segment === 'self') return here
    if (segment === 'super') return parentOf(here)
    const isDeclared = declarationsIn(files, here.file).some(({ name }) => name === segment)
    if (isDeclared) return childOf(here, segment)
    const library = libraryNamed(files, segment, here.file)
    return library ? moduleOf(library) : undefined
  }

  function targetsIn(module: Module, names: string[]): Target[] {
    if (names.length === 0) return targetAt(module.file, [])
    return names.flatMap((name) => {
      // A type is no module, which spares searching a large file for its declaration.
      const child = /^[A-Z]/.test(name) ? undefined : childOf(module, name)
      return child ? targetAt(child.file, []) : targetAt(module.file, [name])
    })
  }

  return (fromPath, { specifier, names, line }) => {
    if (specifier.endsWith('.rs')) return targetAt(firstFile(files, [joinPath(folderOf(fromPath), specifier)]), names)
    const [first = '', ...rest] = specifier.split('::')
    let module = startOf(moduleAt(fromPath, line), first)
    for (const segment of rest) {
      if (!module) break
      const next = segment === 'super' ? parentOf(module) : childOf(module, segment)
      // The segment is an item, as in `use shape::Kind::Round`.
      if (!next && segment !== 'super') return targetAt(module.file, [segment])
      module = next
    }
    return module ? targetsIn(module, names) : []
  }
}
