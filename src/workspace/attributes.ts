import picomatch from 'picomatch'
import { lazy } from '../base/collections.js'
import { folderOf, foldersFrom, isUnder, joinPath } from '../base/paths.js'
import { readSettingsText } from './file-content.js'
import type { FileSource } from './file-source.js'
import { gitTopLevel } from './root.js'
import type { PathTest } from './settings/globs.js'
import { pathFrom } from './user-paths.js'

const FILE_NAME = '.gitattributes'
/** A pattern, and the last mention of the attribute on its line. */
const LINE = /^[ \t]*(?:"([^"\n]+)"|([^\s#"!]\S*))[ \t](?:.*[ \t])?([-!]?)linguist-generated(?:=(\S*))?(?!\S)/gm
const AS_GIT_MATCHES = { dot: true, nobrace: true, noextglob: true, nonegate: true, strictSlashes: true }

export interface Attributes {
  /** It changes whenever a rule does. */
  key: string
  /** What they say of a path's `linguist-generated`, if anything. */
  isGenerated(path: string): boolean | undefined
}

const attributeFilesAmong = (paths: readonly string[]): string[] =>
  paths.filter((path) => path.endsWith(`/${FILE_NAME}`))

/** The `.gitattributes` files in and above the root. */
export function readAttributes(root: string, files: FileSource): Attributes {
  const top = gitTopLevel(root) ?? root
  const prefix = pathFrom(top, root)
  const inside = files.fromPaths(attributeFilesAmong).map((path) => joinPath(prefix, folderOf(path)))
  // A deeper file overrides one above it, and a later line an earlier one.
  const texts = [...foldersFrom(prefix), ...inside]
    .sort((a, b) => a.length - b.length)
    .map((folder) => ({ folder, text: readSettingsText(`${top}/${joinPath(folder, FILE_NAME)}`) }))
    .filter(({ text }) => text.includes('linguist-generated'))
  const rules = lazy(() => texts.flatMap(({ folder, text }) => rulesIn(text, folder)))
  return {
    key: JSON.stringify(texts),
    isGenerated: (path) =>
      rules().findLast(({ matches }) => matches(prefix === '' ? path : `${prefix}/${path}`))?.value,
  }
}

function rulesIn(text: string, folder: string): { matches: PathTest; value: boolean | undefined }[] {
  return [...text.matchAll(LINE)].map(([, quoted, plain = '', sign, value]) => {
    const pattern = (quoted ?? plain).replace(/[()|+]/g, '\\$&')
    const matches = picomatch(pattern.includes('/') ? pattern.replace(/^\/(?=.)/, '') : `**/${pattern}`, AS_GIT_MATCHES)
    return {
      matches: (path) => isUnder(path, folder) && matches(folder === '' ? path : path.slice(folder.length + 1)),
      value: sign === '!' ? undefined : sign === '' && value !== 'false',
    }
  })
}
