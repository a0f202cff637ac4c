import { type Dirent, readdirSync } from 'node:fs'
import { join } from 'node:path'
import fastGlob from 'fast-glob'
import ignore, { type Ignore } from 'ignore'
import { systemCode } from '../base/errors.js'
import { joinPath } from '../base/paths.js'
import { readSettingsText } from './file-content.js'
import { pathFrom } from './user-paths.js'

/** With no git to say what is tracked, these are left out even when no ignore file names them. */
const NEVER_LISTED = new Set(['.git', '.hg', '.svn', 'node_modules', '__pycache__', '.venv'])

const AS_GIT_MATCHES = { ignorecase: false, allowRelativePaths: true }

/** A plain star would miss some names with a line break in them. */
const ANY_FILE = String.raw`**/+([\s\S])`

/**
 * Lists a folder outside git by its `.gitignore` files. It stops early once it has seen more than `maxFiles`.
 * Folders that may not be read are added to `locked`.
 */
export function listWithoutGit(
  root: string,
  isExcluded: (path: string) => boolean,
  maxFiles: number,
  locked: string[] = [],
): string[] {
  const rules = new Map<string, Ignore>()
  let seen = 0

  const isIgnored = (path: string): boolean => {
    // The nearest ignore file that has an opinion decides.
    for (let end = path.length - 1; end > 0; ) {
      end = Math.max(0, path.lastIndexOf('/', end - 1))
      const verdict = rules.get(path.slice(0, end))?.test(path.slice(end === 0 ? 0 : end + 1))
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored
    }
    return false
  }

  // Filtering as each folder is read keeps fast-glob out of ignored trees altogether.
  const readFolder = (absolute: string): Dirent[] => {
    if (seen > maxFiles) return []
    const folder = pathFrom(root, absolute)
    let entries: Dirent[] = []
    try {
      entries = readdirSync(absolute, { withFileTypes: true })
    } catch (error) {
      if (systemCode(error) !== 'ENOENT') locked.push(folder)
    }
    if (entries.some((entry) => entry.name === '.gitignore'))
      rules.set(folder, ignore(AS_GIT_MATCHES).add(readSettingsText(join(absolute, '.gitignore'))))
    const kept = entries.filter((entry) => {
      const path = joinPath(folder, entry.name)
      return !NEVER_LISTED.has(entry.name) && !isExcluded(path) && !isIgnored(entry.isDirectory() ? `${path}/` : path)
    })
    seen += kept.filter((entry) => entry.isFile()).length
    return kept
  }

  return fastGlob.sync(ANY_FILE, {
    cwd: root,
    dot: true,
    followSymbolicLinks: false,
    suppressErrors: true,
    fs: { readdirSync: readFolder as unknown as typeof readdirSync },
  })
}
