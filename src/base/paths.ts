// Workspace paths are relative to the root and use forward slashes. The root folder itself is ''.

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')))

export const fileNameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** The scan asks about each path several times in a row. */
const last = { path: '', extension: '' }

/** The last extension in lower case, without its dot; '' for `Makefile` and `.gitignore`. */
export function extensionOf(path: string): string {
  if (path !== last.path) {
    const dot = path.lastIndexOf('.')
    const hasOne = dot > 0 && path[dot - 1] !== '/' && !path.includes('/', dot)
    last.path = path
    last.extension = hasOne ? path.slice(dot + 1).toLowerCase() : ''
  }
  return last.extension
}

export const isNotebook = (path: string): boolean => extensionOf(path) === 'ipynb'

/** The file name without its last extension. */
export function stemOf(path: string): string {
  const name = fileNameOf(path)
  const dot = name.lastIndexOf('.')
  return dot > 0 ? name.slice(0, dot) : name
}

/** Joins and resolves `.` and `..`. A result that leaves the root starts with `..`. */
export function joinPath(...parts: string[]): string {
  const joined = parts.join('/')
  if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(joined)) return joined
  const segments: string[] = []
  for (const segment of joined.split('/')) {
    if (segment === '..' && segments.length > 0 && segments.at(-1) !== '..') segments.pop()
    else if (segment !== '' && segment !== '.') segments.push(segment)
  }
  return segments.join('/')
}

/** A folder and those above it, nearest first, ending with the root. */
export function foldersFrom(first: string): string[] {
  const folders = [first]
  for (let folder = first; folder !== ''; folder = folderOf(folder)) folders.push(folderOf(folder))
  return folders
}

export const foldersAbove = (path: string): string[] => foldersFrom(folderOf(path))

/** How many names a path has: 1 for a file of the root. */
export const depthOf = (path: string): number => path.split('/').length

export const isUnder = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`)

/** An order that does not depend on the locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

export function relativePath(folder: string, path: string): string {
  if (isUnder(path, folder)) return joinPath(path.slice(folder.length))
  return `../${relativePath(joinPath(folder, '..'), path)}`
}
