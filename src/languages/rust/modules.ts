import { folderOf, isUnder, joinPath } from '../../base/paths.js'
import type { FileSource } from '../../workspace/file-source.js'
import { firstFile, linesOf, perFile } from '../imports/files.js'

/** A module: the file that holds its items, and the folder that holds its submodules. */
export interface Module {
  file: string
  folder: string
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
    if (seen.has(module.file) || place.modules.length > MOST_DEPTH) return undefined
    seen.add(module.file)
    for (const { name, attributes, inline } of declarationsIn(files, module.file)) {
      const child = inline ? undefined : fileModule(files, module, name, attributes)
      if (!child) continue
      // The rest of the crate is never read. `plan.rs` often moves its tests to `plan_tests.rs` with `#[path]`.
      if (!isUnder(path, child.folder) && !path.startsWith(child.file.slice(0, -'.rs'.length)) && child.file !== path)
        continue
      const found = visit(child, { modules: [...place.modules, name], attributes: place.attributes + attributes })
      if (found) return found
    }
    return undefined
  }
  return visit({ file: root, folder: folderOf(root) }, { modules: [], attributes: '' })
}

/** The submodule that has a file of its own: where its `#[path]` says, or else in the usual place. */
export function fileModule(files: FileSource, parent: Module, name: string, attributes = ''): Module | undefined {
  const moved = /#\[path\s*=\s*"([^"]+)"/.exec(attributes)?.[1]
  const folder = joinPath(parent.folder, name)
  const file = firstFile(files, moved ? [joinPath(folderOf(parent.file), moved)] : [`${folder}.rs`, `${folder}/mod.rs`])
  return file === undefined ? undefined : { file, folder: moved ? folderOf(file) : folder }
}

const DECLARATION = /(?:^|(?<=[\]{;]) ?)(?:pub(?:\([\w :]+\))? )?mod (?:r#)?(\w+) ?([;{]|$)/g

interface Declaration {
  line: number
  name: string
  attributes: string
  inline: boolean
}

export const declarationsIn = perFile((files, path): Declaration[] => {
  const declarations: Declaration[] = []
  let attributes = ''
  for (const [index, untrimmed] of linesOf(files, path).entries()) {
    const line = untrimmed.trim().slice(0, 400)
    if (line.startsWith('//')) continue
    const found = line.includes('mod ') ? [...line.matchAll(DECLARATION)] : []
    for (const [, name = '', end] of found)
      declarations.push({ line: index + 1, name, attributes: attributes + line, inline: end !== ';' })
    const inAttribute = line.startsWith('#[') || (attributes !== '' && !attributes.endsWith(']'))
    attributes = inAttribute && found.length === 0 && attributes.length < 2000 ? attributes + line : ''
  }
  return declarations
})
