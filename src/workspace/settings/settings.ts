import { existsSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import * as jsonc from 'jsonc-parser'
import { memoize, unique } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { LIMITS, USUAL_BUDGET } from '../../base/limits.js'
import { foldersAbove, joinPath } from '../../base/paths.js'
import { decodeText, textOf } from '../file-content.js'
import type { Folders } from '../folders.js'
import { Git } from '../git/git.js'
import { readOldFiles } from '../git/old-files.js'
import { readSkipped } from '../git/repository.js'
import { exists, readRegularFile } from '../read-file.js'
import { gitFolderOf, gitTopLevel, isSparse, mainCheckoutOf } from '../root.js'
import { insideRoot, leadsOutOf, pathFrom, realLocation } from '../user-paths.js'
import { globMatcher, type PathTest } from './globs.js'
import type { SettingsFile } from './schema.js'

export const SETTINGS_PATH = '.ctx/config.json'

type Values = Required<Omit<SettingsFile, '$schema' | 'brainDir'>> & Pick<SettingsFile, 'brainDir'>

/** `sensitivePaths` and `excludes` are only the root's own. The two tests answer for every file in `sources`. */
export interface Settings extends Values {
  sources: string[]
  isSensitive: PathTest
  isExcluded: PathTest
  /** It changes whenever `isExcluded` does. */
  excludesKey: string
}

export const DEFAULT_SETTINGS: Values = {
  excludes: [],
  expectedInputs: [],
  evidenceGlobs: [],
  providerGlobs: [],
  sensitivePaths: [],
  staleAfterDays: 30,
  commandWrappers: {},
  ...USUAL_BUDGET,
  maxFiles: 500_000,
  liveBeads: true,
  lore: false,
}

/** The root's settings over the defaults. Broken settings throw `invalid_settings`. */
export async function loadSettings(root: string): Promise<Settings> {
  const read = settingsReader(root)
  const places = placesFrom(root)
  const files = await Promise.all(places.map(([folder]) => read(folder)))
  const noLists = { sources: [], isSensitive: () => false, isExcluded: () => false, excludesKey: '' }
  const own: Settings = { ...DEFAULT_SETTINGS, ...files[0], ...noLists }
  return places.reduce((settings, place, at) => withLists(settings, files[at], place, root), own)
}

/** Adds the lists of the settings that lie below the root, in any of `folders`. */
export async function withNestedSettings(
  settings: Settings,
  { root, holdsOwnFolder }: Folders,
  folders: Iterable<string>,
): Promise<Settings> {
  const [read, top] = [settingsReader(root), gitTopLevel(root) ?? '']
  const mayBeSkipped = top !== '' && isSparse(top)
  for (const path of folders) {
    const folder = `${root}/${path}`
    if (path !== '' && (mayBeSkipped || holdsOwnFolder(path)))
      settings = withLists(settings, await read(folder, top), [folder, root], root)
  }
  return settings
}

/** Each file's lists are relative to its own folder, and only add to those of the others. */
function withLists(settings: Settings, file: SettingsFile | undefined, [folder, twin]: Place, root: string): Settings {
  if (!file) return settings
  const { sensitivePaths = [], excludes = [] } = file
  const fromRoot = pathFrom(folder, twin)
  const below = insideRoot(folder, twin)
  const within = (path: string): string | undefined => {
    if (path.startsWith('../')) return insideRoot(resolve(root, path), folder)
    if (below) return path.startsWith(`${below}/`) ? path.slice(below.length + 1) : undefined
    return fromRoot === '' ? path : `${fromRoot}/${path}`
  }
  const adding = (earlier: PathTest, listed: string[]): PathTest => {
    const matches = globMatcher(listed)
    const holds = (path: string | undefined): boolean => path !== undefined && matches(path)
    return listed.length === 0 ? earlier : (path) => earlier(path) || holds(within(path))
  }
  // The content of a listed link is its target's.
  const targets = sensitivePaths.flatMap((path) => insideRoot(realLocation(resolve(folder, path)), folder) ?? [])
  return {
    ...settings,
    sources: [...settings.sources, joinPath(pathFrom(root, folder), SETTINGS_PATH)],
    isSensitive: adding(settings.isSensitive, [...sensitivePaths, ...targets]),
    isExcluded: adding(settings.isExcluded, excludes),
    excludesKey: settings.excludesKey + (excludes.length > 0 ? JSON.stringify([folder, twin, excludes]) : ''),
  }
}

export const isListed = (settings: Settings, path: string): boolean =>
  settings.isSensitive(path) || settings.isExcluded(path)

/** Which lists hold a file that was named directly. The settings above the file decide, whatever the root is. */
export async function listingOf(file: string): Promise<{ isSensitive: boolean; isExcluded: boolean }> {
  const location = realLocation(resolve(file))
  const { isSensitive, isExcluded } = await loadSettings(dirname(location))
  return { isSensitive: isSensitive(basename(location)), isExcluded: isExcluded(basename(location)) }
}

/** A folder that may hold settings, and where the root lies as seen from there. */
type Place = [folder: string, root: string]

/** The root and the folders above it, up to the outermost repository. A linked worktree goes on in its main checkout. */
function placesFrom(folder: string, root = folder, isTwin = false): Place[] {
  const isTop = existsSync(join(folder, '.git'))
  const main = isTop && !isTwin ? mainCheckoutOf(folder) : undefined
  const twin = main && join(main, relative(folder, root))
  if (twin) return [[folder, root], ...placesFrom(twin, twin, true)]
  const isLast = dirname(folder) === folder || (isTop && gitTopLevel(dirname(folder)) === undefined)
  return [[folder, root], ...(isLast ? [] : placesFrom(dirname(folder), root, isTwin))]
}

/** Reads the settings of a folder from disk, or from git when a sparse checkout leaves them out. */
function settingsReader(root: string): (folder: string, top?: string) => Promise<SettingsFile | undefined> {
  const indexOf = memoize(sparseIndexOf)
  const skippedIn = memoize(async (top: string) => (indexOf(top)('.ctx/') ? readSkipped(new Git(top)) : undefined))
  return async (folder, top = gitTopLevel(folder)) => {
    const file = `${folder}/${SETTINGS_PATH}`
    const invalid = (fault: string, fix = 'Correct it, or remove the file.'): CtxError =>
      new CtxError('invalid_settings', `${pathFrom(root, file)} ${fault}. ${fix}`)
    if (exists(dirname(file))) {
      const read = readRegularFile(file, { maxBytes: LIMITS.recordBytes })
      if (read.problem !== 'missing') {
        if (leadsOutOf(file, realLocation(folder))) throw invalid('is a link that leads out of the root')
        if (read.problem) throw invalid(`cannot be read (${read.problem.replaceAll('_', ' ')})`)
        return parseSettings(decodeText(read.bytes), invalid)
      }
      if (exists(file) || !existsSync(dirname(file))) throw invalid('is behind a link that leads nowhere')
    }
    if (!top) return undefined
    const path = (): string => insideRoot(dirname(file), top) ?? ''
    let text: string
    try {
      if (!(await skippedIn(top))?.has(`${path()}/config.json`) || !existsSync(folder)) return undefined
      text = await new Git(top).run('cat-file', 'blob', `:0:${path()}/config.json`)
    } catch (error) {
      if (!indexOf(top)(`${path()}/`) || !existsSync(folder)) return undefined
      const fault = `is not checked out, and git cannot give it (${(error as Error).message})`
      throw invalid(fault, `Run \`git sparse-checkout add ${path()}\` at the top level.`)
    }
    return parseSettings(decodeText(Buffer.from(text)), invalid)
  }
}

/** Whether a sparse checkout may track a folder. Its index contains each path as text, unless compressed or split. */
function sparseIndexOf(top: string): (folder: string) => boolean {
  if (!isSparse(top)) return () => false
  const index = readRegularFile(join(gitFolderOf(top), 'index'), { maxBytes: 2 ** 31 })
  if (index.problem) return () => index.problem !== 'missing'
  return (folder) => index.bytes[7] === 4 || index.bytes.includes('link\0\0') || index.bytes.includes(folder)
}

async function parseSettings(text: string, invalid: (fault: string) => CtxError): Promise<SettingsFile> {
  // Loaded here because most workspaces have no settings.
  const { checkSettings, settingsSchema } = await import('./schema.js')
  const errors: jsonc.ParseError[] = []
  let value: unknown
  try {
    value = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  } catch {
    throw invalid('is nested too deeply')
  }
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length
    throw invalid(`is not JSON at line ${line} (${jsonc.printParseErrorCode(errors[0].error)})`)
  }
  // A sensitive path that has lost a letter would protect nothing. A comment may hold anything.
  if (JSON.stringify(value)?.includes('\ufffd')) throw invalid('has a value with bytes that are not UTF-8')
  // The last value would win, and so could drop a list of sensitive paths without a word.
  const keys = (jsonc.parseTree(text)?.children ?? []).flatMap((node) =>
    node.type === 'property' ? node.children?.[0]?.value : [],
  )
  const seen = new Set<string>()
  const repeated = keys.find((key) => seen.has(key) || !seen.add(key))
  if (repeated !== undefined) throw invalid(`repeats the key ${JSON.stringify(repeated)}`)
  const parsed = checkSettings(value === undefined ? {} : value)
  if (parsed.success) return parsed.data
  const known = Object.keys(settingsSchema.shape).filter((key) => key !== '$schema')
  const faults = parsed.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `the unknown key ${issue.keys.map((key) => JSON.stringify(key)).join(', ')} (known: ${known.join(', ')})`
      : `a bad value for ${issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'the whole file'} (${issue.message})`,
  )
  throw invalid(`has ${faults.join(' and ')}`)
}

/** Those of the paths that the settings of `commit` listed in `sensitivePaths`, in any folder above them. */
export async function sensitiveAt(git: Git, commit: string, paths: readonly string[]): Promise<string[]> {
  const prefix = pathFrom(gitTopLevel(git.folder) ?? git.folder, git.folder)
  const fromTop = (path: string): string => joinPath(prefix, path)
  const folders = unique(paths.flatMap((path) => foldersAbove(fromTop(path))))
  const fileOf = (folder: string): string => pathFrom(`/${prefix}`, `/${joinPath(folder, SETTINGS_PATH)}`)
  const files = await readOldFiles(git, commit, folders.map(fileOf))
  if (files.size === 0) return []
  const listed = folders.flatMap((folder) => {
    // Settings that were broken still say what was meant to be private, so they are read as far as they go.
    const globs: unknown = jsonc.parse(textOf(files.get(fileOf(folder)) ?? { problem: 'missing' }))?.sensitivePaths
    const matches = globMatcher([globs].flat().flatMap((glob) => (typeof glob === 'string' && glob) || []))
    const start = folder === '' ? '' : `${folder}/`
    return paths.filter((path) => fromTop(path).startsWith(start) && matches(fromTop(path).slice(start.length)))
  })
  return unique(listed)
}
