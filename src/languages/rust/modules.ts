import { lazy } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { firstFile, perFile, textIn } from '../imports/files.js'

/** A module: the file that holds its items, and the folder that holds its submodules. */
export interface Module {
  file: string
  folder: string
  /** For one that is written inside its file, as `mod tests {…}` is. */
  inline?: Declaration | undefined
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
    for (const declared of declarationsIn(files, module.file).filter(({ parent }) => parent === module.inline)) {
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

/** The folder from which a `#[path]` in this module starts. */
export const pathBaseOf = ({ file, folder, inline }: Module): string => (inline ? folder : folderOf(file))

/** A submodule: where its `#[path]` says, or else in the usual place, where one that a macro declares is too. */
export function submodule(files: FileSource, parent: Module, name: string, declared?: Declaration): Module | undefined {
  const written = /[[,]\s*path\s*=\s*"([^"]+)"/.exec(declared?.attributes ?? '')?.[1]
  const moved = written === undefined ? undefined : joinPath(pathBaseOf(parent), written)
  const folder = joinPath(parent.folder, name)
  if (declared?.inline) return { file: parent.file, folder: moved ?? folder, inline: declared }
  if (moved !== undefined && files.has(moved)) return { file: moved, folder: folderOf(moved) }
  const file = firstFile(files, [`${folder}.rs`, `${folder}/mod.rs`])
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

/** Comments and literals, whose braces do not count; an attribute; a declaration; and what ends an item. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\b[bc]?r(#{0,16})"[\s\S]*?(?:"\1|$)|"(?:[^"\\]+|\\[\s\S])*"?|'\\?.'|(#\[[^\]]{0,2000}\])|\bmod\s+(?:r#)?(\w+)\s*([;{])|[{};]/g

export const declarationsIn = perFile((files, path): Declaration[] => {
  const text = textIn(files, path)
  const declarations: Declaration[] = []
  /** For each open brace, the inline module that the code behind it is in. */
  const open: (Declaration | undefined)[] = []
  const lines = lazy(() => new LineIndex(text))
  let attributes = ''
  for (const { 0: token, 2: attribute, 3: name, 4: end, index } of /\bmod\s/.test(text) ? text.matchAll(TOKEN) : []) {
    const parent = open.at(-1)
    if (name !== undefined) {
      const declared = { line: lines().at(index), lastLine: Infinity, name, attributes, inline: end === '{', parent }
      declarations.push(declared)
      if (declared.inline) open.push(open.length < MOST_DEPTH ? declared : parent)
    } else if (token === '{') open.push(parent)
    else if (token === '}' && open.pop() !== open.at(-1) && parent) parent.lastLine = lines().at(index)
    if (!token.startsWith('/')) attributes = attribute === undefined ? '' : attributes + attribute
  }
  return declarations
})
