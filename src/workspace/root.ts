import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt, CtxError } from '../base/errors.js'
import { readRegularFile, statOf } from './read-file.js'
import { currentFolder, realLocation } from './user-paths.js'

/** The real path of `given`; without one, the git top level above the current folder, else the current folder. */
export function resolveRoot(given?: string): string {
  // An empty value is most likely a variable that was not set, so it does not stand for the current folder.
  const folder = given === '' ? undefined : attempt(() => realpathSync.native(resolve(given ?? '.')))
  if (folder === undefined || !statOf(folder)?.isDirectory())
    throw new CtxError('root_not_found', `The root "${given ?? '.'}" is not a folder. Pass an existing one to --root.`)
  // simple-git and fast-glob ask for the current folder even when they are given another.
  if (currentFolder() === undefined) attempt(() => process.chdir(folder))
  return given === undefined ? (gitTopLevel(folder) ?? folder) : folder
}

/** The nearest folder at or above `folder` that holds `.git`. */
export function gitTopLevel(folder: string): string | undefined {
  for (let current = folder; ; current = dirname(current)) {
    if (existsSync(join(current, '.git'))) return current
    if (dirname(current) === current) return undefined
  }
}

/** In a linked worktree or a submodule, `.git` is a file that names the git folder. */
export const gitFolderOf = (top: string): string =>
  resolve(top, /^gitdir: (.+)/.exec(smallText(join(top, '.git')))?.[1] ?? '.git')

/** The git folder that all work trees of a repository share. */
export const commonFolderOf = (top: string): string =>
  resolve(gitFolderOf(top), smallText(join(gitFolderOf(top), 'commondir')))

/** Also true of a checkout that was sparse once. */
export const isSparse = (top: string): boolean => existsSync(join(gitFolderOf(top), 'info/sparse-checkout'))

/** The main checkout of a linked worktree. A submodule's git folder has no `commondir`. */
export function mainCheckoutOf(top: string): string | undefined {
  const folder = realLocation(commonFolderOf(top))
  const isLinked = commonFolderOf(top) !== gitFolderOf(top)
  return isLinked && basename(folder) === '.git' && existsSync(join(folder, 'objects')) ? dirname(folder) : undefined
}

/** One of git's own short files; '' when there is none. */
export function smallText(file: string): string {
  const read = readRegularFile(file, { maxBytes: 1024 ** 2 })
  return read.problem ? '' : read.bytes.toString().trim()
}
