import { basename, dirname, resolve } from 'node:path'
import { USUAL_BUDGET } from '../../base/limits.js'
import { joinPath } from '../../base/paths.js'
import type { Folders } from '../folders.js'
import { gitTopLevel, isSparse } from '../root.js'
import { insideRoot, pathFrom, realLocation } from '../user-paths.js'
import { type Place, placesFrom, SETTINGS_PATH, settingsReader } from './files.js'
import { globMatcher, type PathTest } from './globs.js'
import type { SettingsFile } from './schema.js'

export { SETTINGS_PATH }

type Values = Required<Omit<SettingsFile, '$schema' | 'brainDir'>> & Pick<SettingsFile, 'brainDir'>

/** `sensitivePaths` and `excludes` are only the root's own. The two tests answer for every file in `sources`. */
export interface Settings extends Values {
  sources: string[]
  isSensitive: PathTest
  isExcluded: PathTest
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
  lore: false,
}

/** The root's settings over the defaults. Broken settings throw `invalid_settings`. */
export async function loadSettings(root: string): Promise<Settings> {
  const read = settingsReader(root)
  const places = placesFrom(root)
  const files = await Promise.all(places.map(([folder]) => read(folder)))
  const never: PathTest = () => false
  const own: Settings = { ...DEFAULT_SETTINGS, ...files[0], sources: [], isSensitive: never, isExcluded: never }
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
  let all = settings
  for (const path of folders) {
    const folder = `${root}/${path}`
    if (path !== '' && (mayBeSkipped || holdsOwnFolder(path)))
      all = withLists(all, await read(folder, top), [folder, root], root)
  }
  return all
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
