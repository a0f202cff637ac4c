// Which repository a workspace is, so that a preview from one clone can be verified in another.
import { basename, resolve } from 'node:path'
import { sha256 } from '../../base/hash.js'
import { compareText } from '../../base/paths.js'
import { gitTopLevel } from '../root.js'
import type { Git } from './git.js'

/** A URL, or scp's `host:path`. One letter before the colon is a drive. */
const ON_A_HOST = /^(?!file:)[^/\\]{2,}:|^[\\/]{2}/
/** A URL with its scheme or user, unlike a shorthand such as `work:shop`. */
const WRITTEN_OUT = /^(?!file:)\w+:\/\/|^[^/\\:]+@/
const MAX_LOCAL_CLONES = 3

/** `origin` is a remote's name or a root commit. Without one, the folder's name stands in. */
export function workspaceIdOf(origin: string | undefined, root: string, prefix = ''): string {
  const identity = `${origin ?? `folder ${basename(root)}`}\n${prefix}`
  return sha256(identity).slice(0, 32)
}

/**
 * What all clones of one remote share, shallow or not: its `owner/repo`. The host is left out, since ssh aliases and
 * mirrors write it differently. A clone of a folder has the origin of that folder. Undefined when there is no remote.
 */
export async function readOrigin(git: Git, head: string, depth = 0): Promise<string | undefined> {
  const listing = (await git.tryRun('config', '--get-regexp', String.raw`^remote\..*\.url$`)) ?? ''
  const written = mainRemote(listing.matchAll(/^remote\.(\S+)\.url (.+)/gm))
  // The user's `insteadOf` may send a URL to a mirror, so it is applied only to a shorthand, which needs it.
  const url = written === undefined || WRITTEN_OUT.test(written) ? written : await remoteUrl(git)
  if (url === undefined || depth === MAX_LOCAL_CLONES) return undefined
  const path = hostAndPath(url).replace(/^[^/]*/, '')
  if (ON_A_HOST.test(url)) return `remote ${path.toLowerCase()}`
  const source = git.at(resolve(gitTopLevel(git.folder) ?? git.folder, url.replace(/^file:\/\//, '')))
  return (await readOrigin(source, head, depth + 1)) ?? readRootCommit(source, head)
}

/** The commit that the first-parent line starts from. Finding it walks all of history. */
export async function readRootCommit(git: Git, head: string): Promise<string | undefined> {
  return (await git.tryRun('rev-list', '--first-parent', '--max-parents=0', head, '--'))?.trim() || undefined
}

/** The URL that git would fetch from. */
export async function remoteUrl(git: Git): Promise<string | undefined> {
  const listing = (await git.tryRun('remote', '-v')) ?? ''
  return mainRemote(listing.matchAll(/^(\S+)\t(.+) \(fetch\)/gm))
}

/** Each row has a name and a URL. `origin` leads, since unrelated clones of a template share `upstream`. */
function mainRemote(rows: Iterable<string[]>): string | undefined {
  const remotes = Array.from(rows, ([, name = '', url]) => ({ name, url })).sort((a, b) => compareText(a.name, b.name))
  const named = (wanted: string) => remotes.find(({ name }) => name === wanted)
  return (named('origin') ?? named('upstream') ?? remotes[0])?.url
}

/** `host/owner/repo`, without the scheme, the user or `.git`. */
export function hostAndPath(url: string): string {
  const bare = url.includes('://') ? url.slice(url.indexOf('://') + 3) : url.replace(':', '/')
  const [authority = '', ...segments] = bare.split('/')
  const host = authority.slice(authority.lastIndexOf('@') + 1).toLowerCase()
  return [host, ...segments.filter((segment) => segment !== '')].join('/').replace(/\.git$/, '')
}
