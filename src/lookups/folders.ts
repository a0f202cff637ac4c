import { addTo, groupBy, sum } from '../base/collections.js'
import { compareText, joinPath } from '../base/paths.js'
import { type ContentKind, contentKindOf, isWithheld } from '../graph/content-kind.js'
import { MAIN_FUNCTION } from '../languages/entry-points.js'
import { languageOf } from '../languages/index.js'
import { isPeripheral, type Role, roleOf } from '../languages/roles.js'
import type { MapReport } from '../schemas/lookups.js'
import type { ContentSource } from '../workspace/disk-files.js'

/** What one look at a file tells. */
export interface SeenFile {
  path: string
  role: Role
  kind: ContentKind
  /** 0 for a file that is not plain text. */
  bytes: number
  /** Source of the product itself. */
  isCore: boolean
  hasMain: boolean
}

export interface Folder {
  path: string
  files: SeenFile[]
}

const INSTALLER = /(?:^|\/)(?:[\w-]*install[\w-]*|(?:setup|bootstrap|get)(?:[-_]\w+)*)\.(?:sh|bash|zsh|ps1)$/i
const MAX_FOLDERS = 30
const MAX_TOP_FOLDERS = 16
const MAX_SUBFOLDERS = 12
/** A folder with a smaller share of the source is not opened. */
const LEAST_OPENED_SHARE = 0.15
const WAY_SHARE = 0.95
const LEAST_LANGUAGE_SHARE = 0.05

export function lookAt(path: string, base: string, files: ContentSource): SeenFile {
  const content = files.peek(path)
  const kind = contentKindOf(path, content)
  const bytes = kind === 'text' && !isWithheld(path, content, files) ? content.bytes : undefined
  const role = roleOf(path)
  const isCore = role === 'source' && !isPeripheral(path.slice(base.length), role) && !INSTALLER.test(path)
  const hasMain = isCore && !!bytes?.includes('ain') && MAIN_FUNCTION.test(bytes.toString('latin1'))
  return { path, role, kind, bytes: bytes?.length ?? 0, isCore, hasMain }
}

const coreBytes = ({ files }: Folder): number => sum(files, ({ isCore, bytes }) => (isCore ? bytes : 0))

/** The folders directly inside, weightiest first. One that holds only another stands for it, as in `src/main/java`. */
export function foldersIn({ path, files }: Folder): Folder[] {
  const nameIn = (file: SeenFile): string =>
    /^[^/]*(?=\/)/.exec(file.path.slice(path === '' ? 0 : path.length + 1))?.[0] ?? ''
  const isHidden = (folder: Folder): number => Number(/(?:^|\/)\.[^/]*$/.test(folder.path))
  return [...groupBy(files, nameIn)]
    .flatMap(([name, held]) => (name === '' ? [] : { path: joinPath(path, name), files: held }))
    .sort((a, b) => isHidden(a) - isHidden(b) || coreBytes(b) - coreBytes(a) || b.files.length - a.files.length)
    .map((folder) => {
      const first = folder.files[0]?.path ?? ''
      const last = folder.files.at(-1)?.path ?? ''
      let end = folder.path.length
      for (let at = end; at < first.length && first[at] === last[at]; at++) if (first[at] === '/') end = at
      return { ...folder, path: first.slice(0, end) }
    })
}

/** The top folders, and those inside the ones that hold most of the source, in the order of a tree. */
export function foldersToShow(whole: Folder): Folder[] {
  const top = foldersIn(whole).slice(0, MAX_TOP_FOLDERS)
  const shown = [...top]
  const isLarge = (folder: Folder): boolean => coreBytes(folder) > LEAST_OPENED_SHARE * coreBytes(whole)
  for (const pending = shown.filter(isLarge); pending.length > 0 && shown.length < MAX_FOLDERS; ) {
    const largest = pending.sort((a, b) => coreBytes(b) - coreBytes(a)).shift() as Folder
    const inner = foldersIn(largest).slice(0, Math.min(MAX_SUBFOLDERS, MAX_FOLDERS - shown.length))
    // A folder that only leads to the source, as `src/main` does, gives up its row.
    const isWay = !top.includes(largest) && inner.some((folder) => coreBytes(folder) > WAY_SHARE * coreBytes(largest))
    shown.splice(shown.indexOf(largest), 1, ...(isWay ? [] : [largest]), ...inner)
    pending.push(...inner.filter(isLarge))
  }
  return shown
}

export function sizeOf({ files }: Folder): Pick<MapReport, 'file_count' | 'bytes' | 'languages'> {
  const byLanguage = new Map<string, number>()
  for (const { path, bytes } of files) addTo(byLanguage, languageOf(path)?.id ?? '', bytes)
  byLanguage.delete('')
  const least = LEAST_LANGUAGE_SHARE * sum(byLanguage.values(), Number)
  return {
    file_count: files.length,
    bytes: sum(files, ({ bytes }) => bytes),
    languages: [...byLanguage]
      .filter(([, bytes]) => bytes > least)
      .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
      .map(([id]) => id),
  }
}

/** Tests beside the source, and data beside either, do not change what a folder is for. */
export function roleOfFolder({ files }: Folder): MapReport['folders'][number]['role'] {
  const share = (fits: (file: SeenFile) => boolean): number => files.filter(fits).length / files.length
  if (share(({ isCore }) => isCore) >= 0.15) return 'source'
  if (share(({ role }) => role === 'test') >= 0.25) return 'test'
  if (share(({ role }) => role === 'doc') >= 0.4) return 'doc'
  return share(({ role }) => role === 'source') >= 0.15 ? 'peripheral' : 'other'
}
