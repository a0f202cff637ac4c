// A file that belongs to the user and another program, as text that can be edited without changing any other byte.
import { lstatSync, rmdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import fastGlob from 'fast-glob'
import { attempt, CtxError } from '../../base/errors.js'
import { workspaceFile } from '../guidance/files.js'
import { describeProblem, exists, readRegularFile } from '../read-file.js'
import { insideRoot, realPath } from '../user-paths.js'
import { replaceFile } from './replace-file.js'

const MAX_BYTES = 8 * 1024 * 1024
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/

/** `cause` follows the file's name in a sentence. */
export const cannotEdit = (cause: string): CtxError => new CtxError('cannot_edit', cause)

/** The paths that match, whether or not git ignores them. A link is listed, and not entered. */
export const findProjectFiles = (root: string, globs: string[]): string[] =>
  fastGlob.sync(globs, { cwd: root, followSymbolicLinks: false, onlyFiles: false, suppressErrors: true }).sort()

/** One character for each byte, so that bytes which are not UTF-8 survive. Undefined if there is no such file. */
export function readProjectFile(root: string, path: string): string | undefined {
  const read = readRegularFile(workspaceFile(root, path).location, { maxBytes: MAX_BYTES, noFollow: true })
  if (read.problem === 'missing') return undefined
  if (read.problem === 'symlink') throw cannotEdit('is a link to a file that does not exist')
  if (read.problem) throw cannotEdit(`cannot be read (${describeProblem(read.problem, MAX_BYTES)})`)
  if (read.bytes.includes(0)) throw cannotEdit('is UTF-16 or binary, and agents read UTF-8')
  return read.bytes.toString('latin1').replace(BYTE_ORDER_MARK, '')
}

/** Whether `edit` changes the file. It is written only with `apply`, and removed if `edit` gives undefined. */
export async function editProjectFile(
  root: string,
  path: string,
  apply: boolean,
  edit: (text: string | undefined) => string | undefined,
): Promise<boolean> {
  const text = readProjectFile(root, path)
  if (edit(text) === text) return false
  const file = workspaceFile(root, path)
  const real = insideRoot(file.location, root)
  if (real === undefined || /(?:^|\/)\.git\//i.test(real)) throw cannotEdit('leads out of the project')
  if (text !== undefined && lstatSync(file.location).nlink > 1)
    throw cannotEdit('has a second hard link, which replacing the file would break')
  if (!apply) return true
  const { isRemoved } = await replaceFile(file, (old) => {
    const whole = old.toString('latin1')
    const mark = BYTE_ORDER_MARK.exec(whole)?.[0] ?? ''
    const edited = edit(text === undefined && whole === '' ? undefined : whole.slice(mark.length))
    // A link must not be left to dangle.
    const isRemoved = edited === undefined && file.location === resolve(root, path)
    return { bytes: Buffer.from(mark + (edited ?? ''), 'latin1'), isRemoved }
  })
  // This fails, as it should, if the folder holds other files.
  if (isRemoved && dirname(file.location) !== root) attempt(() => rmdirSync(dirname(file.location)))
  return true
}

/** Settings in the home folder hold for every project. */
export const isHomeFolder = (root: string): boolean => realPath(homedir()) === root

/** `npx` and `npm run` put folders on the path that an agent will not have, so those do not count. */
export const isOnPath = (command: string): boolean =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => !/node_modules.\.bin$/.test(folder) && exists(join(folder, command)))
