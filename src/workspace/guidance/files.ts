import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { DegradedReason, Diagnostic } from '../../base/diagnostics.js'
import { CtxError } from '../../base/errors.js'
import { describeProblem, readRegularFile } from '../read-file.js'
import { SETTINGS_PATH, type Settings } from '../settings/settings.js'
import { insideRoot, pathFrom, realLocation } from '../user-paths.js'

/** A file of lessons or observations. It need not exist. */
export interface GuidanceFile {
  /** For display, and never absolute. */
  path: string
  /** Absolute, with its links resolved. */
  location: string
  /** It is a link, or lies under one, that leads out of the workspace. */
  leavesRoot?: boolean
  /** The settings keep its content private. */
  isListed?: boolean
}

export const MAX_GUIDANCE_BYTES = 256 * 1024 * 1024

export const ownLessonsFile = (root: string, settings: Settings): GuidanceFile =>
  checked(workspaceFile(root, '.ctx/lessons.md'), root, settings)

export const observationsFile = (root: string, settings: Settings): GuidanceFile =>
  checked(workspaceFile(root, '.ctx/observations.jsonl'), root, settings)

/** `excludes` is about what is ranked, so `*.md` there does not drop the lessons in `.ctx/`. */
function checked(file: GuidanceFile, root: string, settings: Settings): GuidanceFile {
  const path = pathFrom(root, file.location)
  return { ...file, isListed: settings.isSensitive(path) || (!path.startsWith('.ctx/') && settings.isExcluded(path)) }
}

export function workspaceFile(root: string, path: string): GuidanceFile {
  const location = realLocation(resolve(root, path))
  return { path, location, leavesRoot: insideRoot(location, root) === undefined }
}

/** The workspace's own lessons, then those of the Gradata brain that the environment or the settings name. */
export function lessonFiles(root: string, settings: Settings): { files: GuidanceFile[]; diagnostics: Diagnostic[] } {
  const own = ownLessonsFile(root, settings)
  const variable = ['BRAIN_LESSONS_PATH', 'GRADATA_BRAIN_DIR', 'BRAIN_DIR'].find((name) => process.env[name])
  const named = variable ? process.env[variable] : settings.brainDir
  if (named === undefined) return { files: [own], diagnostics: [] }
  const target = resolveSetting(root, named)
  const fileName = variable === 'BRAIN_LESSONS_PATH' ? '' : '/lessons.md'
  const location = realLocation(target + fileName)
  const path = insideRoot(location, root) ?? `${variable ? `$${variable}` : '<brainDir>'}${fileName}`
  const others = location === own.location ? [] : [checked({ path, location }, root, settings)]
  if (existsSync(target)) return { files: [own, ...others], diagnostics: [] }
  const source = variable ?? `"brainDir" in ${SETTINGS_PATH}`
  const message = `The brain that ${source} names does not exist.`
  return { files: [own], diagnostics: [badSetting('semantic_graph_missing_inputs', path, message, source)] }
}

/** `source` is the variable or the setting that names the path. */
export function badSetting(reason: DegradedReason, source_path: string, message: string, source: string): Diagnostic {
  return { reason, source_path, message, action: `Correct or remove ${source}.` }
}

/** A path from the settings or the environment: absolute, relative to the root, or under `~`. */
export const resolveSetting = (root: string, path: string): string =>
  /^~(?:[\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(root, path)

/** An absent file is an empty one. */
export function readGuidanceFile(file: GuidanceFile): { bytes: Buffer; fault?: Diagnostic } {
  const bytes = Buffer.alloc(0)
  const failed = (cause: string, action = 'Make it an ordinary, readable file.') => {
    const message = `${file.path} cannot be read (${cause}).`
    const fault: Diagnostic = { reason: 'semantic_graph_unreadable_inputs', source_path: file.path, message, action }
    return { bytes, fault }
  }
  if (file.leavesRoot) return failed('a link leads out of the workspace')
  const read = readRegularFile(file.location, { maxBytes: MAX_GUIDANCE_BYTES, noFollow: true })
  if (read.problem === 'missing') return { bytes }
  if (read.problem) return failed(describeProblem(read.problem, MAX_GUIDANCE_BYTES))
  return file.isListed ? failed('the settings list it', 'Take it off that list.') : { bytes: read.bytes }
}

/** What cannot be read must not be replaced, so here a fault is an error. */
export function readForEdit(file: GuidanceFile): Buffer {
  const { bytes, fault } = readGuidanceFile(file)
  if (fault) throw new CtxError('unreadable_input', `${fault.message} ${fault.action}`)
  return bytes
}
