import { fileNameOf, folderOf, isUnder, joinPath } from '../paths.js'
import type { FileSource } from '../workspace/file-source.js'
import { linesOf, perFile } from './project-files.js'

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
  const visit = (file: string, home: string, place: ModulePlace): ModulePlace | undefined => {
    if (file === path) return place
    if (seen.has(file) || place.modules.length > MOST_DEPTH) return undefined
    seen.add(file)
    for (const { name, attributes, inline } of declarationsIn(files, file)) {
      if (inline) continue
      const moved = /#\[path ?= ?"([^"]+)"/.exec(attributes)?.[1]
      const candidates = moved
        ? [joinPath(folderOf(file), moved)]
        : [`${name}.rs`, `${name}/mod.rs`].map((end) => joinPath(home, end))
      const child = candidates.find((candidate) => files.has(candidate))
      if (child === undefined) continue
      const childHome = moved || fileNameOf(child) === 'mod.rs' ? folderOf(child) : child.slice(0, -'.rs'.length)
      // The rest of the crate is never read. `plan.rs` often moves its tests to `plan_tests.rs` with `#[path]`.
      const leadsThere = child === path || isUnder(path, childHome) || path.startsWith(child.slice(0, -'.rs'.length))
      const found =
        leadsThere &&
        visit(child, childHome, { modules: [...place.modules, name], attributes: place.attributes + attributes })
      if (found) return found
    }
    return undefined
  }
  return visit(root, folderOf(root), { modules: [], attributes: '' })
}

interface Declaration {
  name: string
  attributes: string
  inline: boolean
}

export const declarationsIn = perFile((files, path): Declaration[] => {
  const declarations: Declaration[] = []
  let attributes = ''
  for (const untrimmed of linesOf(files, path)) {
    const line = untrimmed.trim().slice(0, 400)
    const [, name, end] = /(?:^|\] ?)(?:pub(?:\([\w :]+\))? )?mod (?:r#)?(\w+) ?([;{])/.exec(line) ?? []
    if (name !== undefined) declarations.push({ name, attributes: attributes + line, inline: end === '{' })
    const inAttribute = line.startsWith('#[') || (attributes !== '' && !attributes.endsWith(']'))
    if (inAttribute && name === undefined && attributes.length < 2000) attributes += line
    else if (!line.startsWith('//')) attributes = ''
  }
  return declarations
})

/** The features that `#[cfg(…)]` attributes in `source` ask for. Of several that would do, the first is taken. */
export function featuresRequiredBy(source: string): string[] {
  return [...source.matchAll(/#!?\[cfg\(([^\]]{0,400})\)\]/g)].flatMap(([, condition = '']) => {
    const needed = condition
      .replace(/not\((?:[^()]|\([^()]*\))*\)/g, '')
      .replace(/any\(([^()]*)\)/g, (_, choices: string) =>
        /(?:^|[ ,])test\b/.test(choices) ? '' : (choices.split(',')[0] ?? ''),
      )
    return [...needed.matchAll(/feature ?= ?"([^"]+)"/g)].map(([, name = '']) => name)
  })
}
