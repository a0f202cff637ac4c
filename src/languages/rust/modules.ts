import { LineIndex } from '../../base/lines.js'
import { fileNameOf, folderOf, foldersAbove, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import type { Import } from '../definition.js'
import { perFile, type Target, targetAt } from '../imports/files.js'
import type { Syntax } from '../language.js'
import { Lexer } from '../syntax/lexer.js'
import { anyOf, COMMENT, QUOTED } from '../syntax/patterns.js'
import { isCrateRoot, librariesSeenBy, libraryIn, packageFolderOf } from './cargo.js'

/** A module: the file that holds its items, and the folder that holds its submodules. */
interface Module {
  file: string
  folder: string
  /** For one that is written inside its file, as `mod tests {…}` is. */
  inline?: Declaration
}

/** Where a file sits in the module tree of a cargo target. */
export interface ModulePlace {
  modules: string[]
  /** The attributes on the way down, which may hide it behind a feature. */
  attributes: string
}

const MOST_DEPTH = 16

/** Follows `mod` declarations from a target's root file down to `path`. */
export function findModule(files: FileSource, root: string, path: string): ModulePlace | undefined {
  const seen = new Set<string>()
  const visit = (module: Module, place: ModulePlace): ModulePlace | undefined => {
    if (module.file === path) return place
    const key = `${module.inline?.line} ${module.file}`
    if (seen.has(key) || place.modules.length > MOST_DEPTH) return undefined
    seen.add(key)
    for (const declared of childrenOf(files, module)) {
      const child = submodule(files, module, declared.name, declared)
      if (!child) continue
      // The rest of the crate is never read. `plan.rs` often moves its tests to `plan_tests.rs` with `#[path]`.
      if (!child.inline && !isUnder(path, child.folder) && !path.startsWith(child.file.slice(0, -'.rs'.length)))
        continue
      const modules = [...place.modules, declared.name]
      const found = visit(child, { modules, attributes: place.attributes + declared.attributes })
      if (found) return found
    }
    return undefined
  }
  return visit({ file: root, folder: folderOf(root) }, { modules: [], attributes: '' })
}

const childrenOf = (files: FileSource, { file, inline }: Module): Declaration[] =>
  declarationsIn(files, file).filter(({ parent }) => parent === inline)

/** The folder from which a `#[path]` in this module starts. */
const pathBaseOf = ({ file, folder, inline }: Module): string => (inline ? folder : folderOf(file))

/** A submodule: where its `#[path]` says, or else in the usual place, where one that a macro declares is too. */
function submodule(files: FileSource, parent: Module, name: string, declared?: Declaration): Module | undefined {
  const written = /[[,]\s*path\s*=\s*"([^"]+)"/.exec(declared?.attributes ?? '')?.[1]
  const moved = written === undefined ? undefined : joinPath(pathBaseOf(parent), written)
  const folder = joinPath(parent.folder, name)
  if (declared?.inline) return { file: parent.file, folder: moved ?? folder, inline: declared }
  if (moved !== undefined && files.has(moved)) return { file: moved, folder: folderOf(moved) }
  const file = files.first([`${folder}.rs`, `${folder}/mod.rs`])
  return file === undefined ? undefined : { file, folder }
}

export interface Declaration {
  line: number
  lastLine: number
  name: string
  attributes: string
  inline: boolean
  /** The inline module that it stands in. */
  parent: Declaration | undefined
}

export const RUST_SYNTAX: Syntax = {
  openers: '/"\'',
  comment: COMMENT.slash,
  literal: anyOf(/"(?<=\b[bc]?r(#{0,16})")[\s\S]*?(?:"\1|$)/, QUOTED.multiline, QUOTED.character),
  attribute: /#\[/y,
  filler: /#!\[[^\]]*\]?|\/\/![^\n]*/y,
  continuation: /\.|else\b/y,
}

export const VISIBILITY = /(?:pub\s*(?:\([^()]{0,200}\)\s*)?)?/y
const ATTRIBUTE_OR_MODULE = /#\[[^\]]{0,2000}\]|\bmod\s+(?:r#)?(\w+)\s*[;{]/g

export const declarationsIn = perFile((files, path) => files.fromText(declarationsOf, path))

function declarationsOf(text: string): Declaration[] {
  if (!/\bmod\s/.test(text)) return []
  const [lexer, lines] = [new Lexer(text, RUST_SYNTAX), new LineIndex(text)]
  const declarations: Declaration[] = []
  /** The inline modules around the place that has been reached. */
  let open: Array<{ declared: Declaration; end: number }> = []
  let [attributes, reached] = ['', 0]
  const tokens = [...text.matchAll(ATTRIBUTE_OR_MODULE)]
  const untilLastModule = tokens.slice(0, tokens.findLastIndex((token) => token[1]) + 1)
  for (const { 0: token, 1: name, index } of lexer.inCode(untilLastModule)) {
    // The attributes so far belonged to some other item.
    if (lexer.skip(VISIBILITY, lexer.nextCode(reached)) < index) attributes = ''
    reached = index + token.length
    if (name) {
      open = open.filter(({ end }) => end > index)
      const [inline, parent] = [token.endsWith('{'), open.at(-1)?.declared]
      const end = inline && open.length < MOST_DEPTH ? lexer.closingBrace(reached - 1) : index
      const declared = { line: lines.at(index), lastLine: lines.at(end), name, attributes, inline, parent }
      declarations.push(declared)
      open.push({ declared, end })
    }
    attributes = name ? '' : attributes + token
  }
  return declarations
}

export function locateUse(files: FileSource, fromPath: string, { specifier, names, line }: Import): Target[] {
  function moduleOf(file: string): Module {
    const ownsFolder = fileNameOf(file) === 'mod.rs' || isCrateRoot(files, file)
    return { file, folder: ownsFolder ? folderOf(file) : file.slice(0, -'.rs'.length) }
  }

  function childOf(parent: Module, name: string): Module | undefined {
    const declared = childrenOf(files, parent).find((each) => each.name === name)
    // A file that `#[path]` brought in has its submodules beside it.
    const beside = { ...parent, folder: pathBaseOf(parent) }
    return submodule(files, parent, name, declared) ?? (declared && submodule(files, beside, name, declared))
  }

  /** The module of a file, or of an inline declaration in it. */
  function moduleIn(file: string, declared: Declaration | undefined): Module {
    if (!declared) return moduleOf(file)
    const outer = moduleIn(file, declared.parent)
    return submodule(files, outer, declared.name, declared) ?? outer
  }

  /** The module that has its submodules in `folder`. A package may have a library and a program there. */
  function ownerOf(folder: string, child: string): Module | undefined {
    const inside = ['mod.rs', 'lib.rs', 'main.rs'].map((name) => joinPath(folder, name))
    const owners = [`${folder}.rs`, ...inside].filter((path) => files.has(path))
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
    const library = libraryIn(files, packageFolderOf(files, file))
    return library ? moduleOf(library) : undefined
  }

  function startOf(here: Module, segment: string): Module | undefined {
    if (segment === 'crate') return rootOf(here.file)
    if (segment === 'self') return here
    if (segment === 'super') return parentOf(here)
    const isDeclared = declarationsIn(files, here.file).some(({ name }) => name === segment)
    // An inline module mostly sees its file's modules too, through `use super::*`.
    if (isDeclared) return childOf(here, segment) ?? childOf(moduleOf(here.file), segment)
    const library = librariesSeenBy(files, packageFolderOf(files, here.file))(segment)
    return library ? moduleOf(library) : undefined
  }

  // The line may be in an inline module, such as `mod tests {…}`.
  const around = declarationsIn(files, fromPath).findLast(
    (each) => each.inline && each.line <= line && line <= each.lastLine,
  )
  const here = moduleIn(fromPath, around)
  if (specifier.endsWith('.rs')) return targetAt(files.firstIn(pathBaseOf(here), specifier), names)
  const [first = '', ...rest] = specifier.split('::')
  let module = startOf(here, first)
  for (const segment of rest) {
    if (!module) break
    const next = segment === 'super' ? parentOf(module) : childOf(module, segment)
    // The segment is an item, as in `use shape::Kind::Round`.
    if (!next && segment !== 'super') return targetAt(module.file, [segment])
    module = next
  }
  if (!module || names.length === 0) return targetAt(module?.file)
  return names.flatMap((name) => {
    // A type is no module, which spares searching a large file for its declaration.
    const child = /^[A-Z]/.test(name) ? undefined : childOf(module, name)
    return child ? targetAt(child.file) : targetAt(module.file, [name])
  })
}
