// What `symbol` and `map` must say about the parts of the workspace that they could not see.
import { type ParseError, parse as parseJsonc } from 'jsonc-parser'
import { parse as parseToml } from 'smol-toml'
import type { Diagnostic } from '../base/diagnostics.js'
import { attempt } from '../base/errors.js'
import { fileNameOf, isUnder } from '../base/paths.js'
import { firstFew } from '../base/phrases.js'
import { incomplete, isCodePath, sourceFiles } from '../graph/unread.js'
import { ignoredRepositories } from '../workspace/folders.js'
import { openSubmodule, readSubmoduleFolders } from '../workspace/git/listing.js'
import { readSkipped } from '../workspace/git/repository.js'
import { gitTopLevel, isSparse } from '../workspace/root.js'
import { SETTINGS_PATH } from '../workspace/settings/settings.js'
import type { Snapshot } from '../workspace/snapshot.js'

const NAMED = 5
const SILENCE = `To silence this, add them to "excludes" in ${SETTINGS_PATH}.`

export const incompleteIf = (isSo: boolean, ...note: Parameters<typeof incomplete>): Diagnostic[] =>
  isSo ? [incomplete(...note)] : []

export const cutNote = (count: number, most: number, what: string, action: string): Diagnostic[] =>
  incompleteIf(count > most, `Only the first ${most} of ${count} ${what} are listed.`, action)

/** The code under `base` that is not on disk, or in folders that may not be opened. `matters` is asked of each file. */
export async function absentCode(snapshot: Snapshot, base: string, matters = isCodePath): Promise<Diagnostic[]> {
  const { git, files, root, lockedFolders } = snapshot
  const skipped = git && isSparse(gitTopLevel(root) ?? root) ? await readSkipped(git).catch(() => []) : []
  const absent = [...skipped].filter(
    (path) => isUnder(path, base) && files.has(path) && matters(path) && files.peek(path).problem === 'missing',
  )
  const locked = lockedFolders.filter((folder) => isUnder(folder, base) && isOpen(folder, snapshot))
  const sparse = `${sourceFiles(absent.length, 'is', 'are')} outside the sparse checkout, and so not searched.`
  const widen = 'Widen it with `git sparse-checkout add`, or search them with `git grep --cached`.'
  const forbidden = `These folders may not be read: ${firstFew(locked, NAMED)}.`
  return [
    ...incompleteIf(absent.length > 0, sparse, widen),
    ...incompleteIf(locked.length > 0, forbidden, `Check their permissions. ${SILENCE}`),
  ]
}

const isOpen = (folder: string, { isInput, settings }: Snapshot): boolean =>
  [folder, `${folder}/file`].every((path) => isInput(path) && !settings.isSensitive(path))

/** Such a submodule may define a name, but as a dependency it uses none of the workspace's. */
export async function absentSubmodules(snapshot: Snapshot, base: string): Promise<Diagnostic[]> {
  const { git } = snapshot
  const folders = (git ? await readSubmoduleFolders(git) : []).filter(
    (folder) => git && isUnder(folder, base) && isOpen(folder, snapshot) && !openSubmodule(git, folder),
  )
  const message = `These submodules are not checked out, and so not searched: ${firstFew(folders, NAMED)}.`
  return incompleteIf(folders.length > 0, message, `Run \`git submodule update --init\`. ${SILENCE}`, folders[0])
}

export function skippedRepositories(snapshot: Snapshot, base = ''): Diagnostic[] {
  const folders = ignoredRepositories(snapshot).filter((folder) => isUnder(folder, base))
  const message = `Git ignores these nested repositories, so they were not searched: ${firstFew(folders, 8)}.`
  const action = `To search one, pass its folder as --root. ${SILENCE}`
  const [source_path] = folders
  return source_path === undefined ? [] : [{ reason: 'nested_repository_skipped', source_path, message, action }]
}

const isJsonc = (text: string): boolean => {
  const errors: ParseError[] = []
  const value = attempt(() => parseJsonc(text, errors, { allowTrailingComma: true }) ?? {})
  return value !== undefined && errors.length === 0
}

/** The manifests that a map reads, and whether a text is valid as one. */
const MANIFESTS: Array<[name: RegExp, isValid: (text: string) => boolean]> = [
  [/^(?:package|composer)\.json$/, (text) => attempt(() => JSON.parse(text)) !== undefined],
  [/^(?:[jt]sconfig\.json|deno\.jsonc?)$/, isJsonc],
  [/^(?:pyproject|Cargo)\.toml$/, (text) => attempt(() => parseToml(text)) !== undefined],
  [/^go\.mod$/, (text) => /^\s*module\b/m.test(text)],
  [/^(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|setup\.cfg|pom\.xml)$/, () => true],
]

/** The parser's own message is not passed on, since it quotes the text. */
export function brokenManifests(paths: readonly string[], { files, settings }: Snapshot): Diagnostic[] {
  const broken = paths.flatMap((path) => {
    const isValid = MANIFESTS.find(([name]) => name.test(fileNameOf(path)))?.[1]
    if (!isValid || settings.isSensitive(path) || /^(?:missing|symlink)$/.test(files.content(path).problem ?? ''))
      return []
    const text = files.text(path)
    if (text === undefined) return `${path} cannot be read`
    return isValid(text) ? [] : `${path} does not parse`
  })
  const message = `Commands and entry points may be missing: ${firstFew(broken, NAMED)}.`
  return incompleteIf(broken.length > 0, message, 'Repair each, and ask again.')
}
