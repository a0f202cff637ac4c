import picomatch from 'picomatch'
import { folderOf, foldersFrom, isUnder, joinPath } from '../base/paths.js'
import { readSettingsText } from './file-content.js'
import { gitTopLevel } from './root.js'
import type { PathTest } from './settings/globs.js'
import { pathFrom } from './user-paths.js'

const FILE_NAME = '.gitattributes'
/** A pattern, and the last mention of the attribute on its line. */
const LINE = /^[ \t]*(?:"([^"\n]+)"|([^\s#"!]\S*))[ \t](?:.*[ \t])?([-!]?)linguist-generated(?:=(\S*))?(?!\S)/gm
const AS_GIT_MATCHES = { dot: true, nobrace: true, noextglob: true, nonegate: true, strictSlashes: true }

/** What the `.gitattributes` files in and above the root say of a path's `linguist-generated`, if anything. */
export function generatedAttribute(root: string, paths: readonly string[]): (path: string) => boolean | undefined {
  const top = gitTopLevel(root) ?? root
  const prefix = pathFrom(top, root)
  const inside = paths.filter((path) => path.endsWith(`/${FILE_NAME}`)).map((path) => joinPath(prefix, folderOf(path)))
  // A deeper file overrides one above it, and a later line an earlier one.
  const rules = [...foldersFrom(prefix), ...inside]
    .sort((a, b) => a.length - b.length)
    .flatMap((folder) => rulesIn(top, folder))
  if (rules.length === 0) return () => undefined
  return (path) => rules.findLast(({ matches }) => matches(prefix === '' ? path : `${prefix}/${path}`))?.value
}

function rulesIn(top: string, folder: string): { matches: PathTest; value: boolean | undefined }[] {
  const text = readSettingsText(`${top}/${joinPath(folder, FILE_NAME)}`)
  return [...text.matchAll(LINE)].map(([, quoted, plain = '', sign, value]) => {
    const pattern = (quoted ?? plain).replace(/[()|+]/g, '\\$&')
    const matches = picomatch(pattern.includes('/') ? pattern.replace(/^\/(?=.)/, '') : `**/${pattern}`, AS_GIT_MATCHES)
    return {
      matches: (path) => isUnder(path, folder) && matches(folder === '' ? path : path.slice(folder.length + 1)),
      value: sign === '!' ? undefined : sign === '' && value !== 'false',
    }
  })
}
