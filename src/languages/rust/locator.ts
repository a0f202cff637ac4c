import { fileNameOf, folderOf, foldersAbove, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { firstFile, nearestFolderWith } from '../imports/files.js'
import { type Locator, type Target, targetAt } from '../imports/locator.js'
import { isCrateRoot, libraryIn, libraryNamed } from './cargo.js'
import { type Declaration, declarationsIn, type Module, pathBaseOf, submodule } from './modules.js'

export function rustLocator(files: FileSource): Locator {
  function moduleOf(file: string): Module {
    const ownsFolder = fileNameOf(file) === 'mod.rs' || isCrateRoot(files, file)
    return { file, folder: ownsFolder ? folderOf(file) : file.slice(0, -'.rs'.length) }
  }

  function childOf(parent: Module, name: string): Module | undefined {
    const declared = declarationsIn(files, parent.file).find(
      (each) => each.name === name && each.parent === parent.inline,
    )
    // A file that `#[path]` brought in has its submodules beside it.
    const beside = { ...parent, folder: pathBaseOf(parent) }
    return submodule(files, parent, name, declared) ?? (declared && submodule(files, beside, name, declared))
  }

  /** The module of a file, or of an inline declaration in it. */
  function moduleIn(file: string, declared: Declaration | undefined): Module {
    let module = moduleOf(file)
    const chain: Declaration[] = []
    for (let each = declared; each; each = each.parent) chain.push(each)
    for (const each of chain.reverse()) module = submodule(files, module, each.name, each) ?? module
    return module
  }

  /** The module that has its submodules in `folder`. A package may have a library and a program there. */
  function ownerOf(folder: string, child: string): Module | undefined {
    const owners = [`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => joinPath(folder, name))].filter(
      (path) => files.has(path),
    )
    const file = owners.find((owner) => declarationsIn(files, owner).some(({ name }) => name === child)) ?? owners[0]
    return file ? { file, folder } : undefined
  }

  function parentOf({ file, folder, inline }: Module): Module | undefined {
    if (inline) return moduleIn(file, inline.parent)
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
    const around = declarationsIn(files, file).findLast(
      (each) => each.inline && each.line <= line && line <= each.lastLine,
    )
    return moduleIn(file, around)
  }

  function startOf(here: Module, segment: string): Module | undefined {
    if (segment === 'crate') return rootOf(here.file)
    if (segment === 'self') return here
    if (segment === 'super') return parentOf(here)
    const isDeclared = declarationsIn(files, here.file).some(({ name }) => name === segment)
    // An inline module mostly sees its file's modules too, through `use super::*`.
    if (isDeclared) return childOf(here, segment) ?? childOf(moduleOf(here.file), segment)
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
    const here = moduleAt(fromPath, line)
    if (specifier.endsWith('.rs')) return targetAt(firstFile(files, [joinPath(pathBaseOf(here), specifier)]), names)
    const [first = '', ...rest] = specifier.split('::')
    let module = startOf(here, first)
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
