import { memoize } from '../../../collections.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../../../paths.js'
import { LineIndex } from '../../outline/line-index.js'
import { type Locator, type Target, targetAt } from '../locator.js'
import type { Project } from '../project.js'
import { Crates } from './cargo.js'

/** A module: the file that holds its items, and the folder that holds its submodules. */
interface Module {
  file: string
  folder: string
}

const DECLARATION =
  /(?:#\[path\s*=\s*"([^"\n]{1,500})"\]\s*(?:#\[[^\]\n]{1,200}\]\s*){0,4}(?:pub\S{0,20}\s+)?)?\bmod\s+(?:r#)?(\w+)\s*([;{])/g

export function rustLocator(project: Project): Locator {
  const crates = new Crates(project)
  const declarationsIn = memoize((file: string) => {
    const text = project.files.text(file) ?? ''
    const lines = new LineIndex(text)
    return Array.from(text.matchAll(DECLARATION), ({ index, 1: path, 2: name, 3: end }) => ({
      name,
      path,
      isInline: end === '{',
      line: lines.at(index),
    }))
  })

  function moduleOf(file: string): Module {
    const ownsFolder = fileNameOf(file) === 'mod.rs' || crates.isRoot(file)
    return { file, folder: ownsFolder ? folderOf(file) : file.slice(0, -'.rs'.length) }
  }

  function childOf({ file, folder }: Module, name: string): Module | undefined {
    const declared = declarationsIn(file).find((declaration) => declaration.name === name)
    if (declared?.isInline) return { file, folder: joinPath(folder, name) }
    // A module that a macro declares is still where it would be.
    const usual = [joinPath(folder, `${name}.rs`), joinPath(folder, name, 'mod.rs')]
    const found = project.firstFile(declared?.path ? [joinPath(folderOf(file), declared.path)] : usual)
    if (!found) return undefined
    return { file: found, folder: declared?.path ? folderOf(found) : joinPath(folder, name) }
  }

  /** The module that has its submodules in `folder`. A package may have a library and a program there. */
  function ownerOf(folder: string, child: string): Module | undefined {
    const owners = [`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => joinPath(folder, name))].filter(
      (path) => project.files.has(path),
    )
    const file = owners.find((owner) => declarationsIn(owner).some(({ name }) => name === child)) ?? owners[0]
    return file ? { file, folder } : undefined
  }

  function parentOf({ file, folder }: Module): Module | undefined {
    if (folder !== moduleOf(file).folder && isUnder(folder, moduleOf(file).folder))
      return { file, folder: folderOf(folder) }
    return crates.isRoot(file) ? undefined : ownerOf(folderOf(folder), fileNameOf(folder))
  }

  function rootOf(file: string): Module | undefined {
    if (crates.isRoot(file)) return moduleOf(file)
    let child = moduleOf(file).folder
    for (const folder of foldersAbove(child)) {
      const owner = ownerOf(folder, fileNameOf(child))
      if (owner && crates.isRoot(owner.file)) return owner
      child = folder
    }
    const library = crates.libraryOf(file)
    return library ? moduleOf(library) : undefined
  }

  /** The module that a line is in, which may be an inline one such as `mod tests {…}`. */
  function moduleAt(file: string, line: number): Module {
    const inline = declarationsIn(file).filter((declaration) => declaration.isInline && declaration.line <= line)
    const enclosing = (inline.length > 0 ? project.outlineOf(file) : []).filter(
      ({ kind, name, firstLine, lastLine }) =>
        kind === 'container' && firstLine <= line && line <= lastLine && inline.some((module) => module.name === name),
    )
    return { file, folder: joinPath(moduleOf(file).folder, ...enclosing.map(({ name }) => name)) }
  }

  function startOf(here: Module, segment: string): Module | undefined {
    if (segment === 'crate') return rootOf(here.file)
    if (segment === 'self') return here
    if (segment === 'super') return parentOf(here)
    const isDeclared = declarationsIn(here.file).some(({ name }) => name === segment)
    if (isDeclared) return childOf(here, segment)
    const library = crates.libraryNamed(segment, here.file)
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
    if (specifier.endsWith('.rs')) return targetAt(project.firstFile([joinPath(folderOf(fromPath), specifier)]), names)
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
