// What a name, as a user types it, stands for.
import { unique } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { firstFew } from '../base/phrases.js'
import { identifiersOf } from '../base/words.js'
import { findWords, visibleKindOf, type WordHit } from '../graph/find-words.js'
import type { Binder } from '../graph/names/binder.js'
import { definitionsAt, definitionsOf, symbolsOf } from '../graph/names/definitions.js'
import { type Defined, qualifiedName } from '../graph/names/meaning.js'
import { isCause, type Unread } from '../graph/unread.js'
import { wordOf } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { roleOf } from '../languages/roles.js'
import type { Snapshot } from '../workspace/snapshot.js'
import { locateUserPath } from '../workspace/user-paths.js'

export const MAX_DEFINITIONS = 20

export interface Found {
  word: string
  hits: WordHit[]
  symbols: Defined[][]
  /** The definitions of the name, where none has the owner or the file that was asked for. */
  namesakes: string[]
  unread: Unread[]
}

export function findSymbols(asked: string, { root, files }: Snapshot, binder: Binder): Found {
  const [, typedPath, line, rest = asked] =
    /^(.*[^:]):(?:(\d+)(?:[:-]\d+)?|([^:/\\]+))$/.exec(asked.replace(/(?<=[^\d]:\d+):\d+$/, '')) ?? []
  const path = typedPath && locateUserPath(typedPath, root, (reading) => files.has(reading)).path
  if (typedPath && !(path && files.has(path)))
    throw new CtxError('bad_path', `"${typedPath}" is not a file of the workspace. Give a name, or path:line.`)
  const atLine = path && line ? definitionsAt(path, Number(line), binder) : undefined
  const owners = rest
    .replace(/\(\)$/, '')
    .split(/::|->|[.#\\]/)
    .filter(Boolean)
  const name = atLine ? atLine[0]?.definition.name : owners.pop()
  const word = wordOf(name ?? '')
  const { hits: byWord, unread } = findWords([word], files, /[\p{L}_$]/u.test(word) ? files.paths : [])
  const hits = byWord.get(word) ?? []
  // What stands at a line of a file that is not read is not known, even by its name.
  const kind = path && atLine?.length === 0 && visibleKindOf(path, files.content(path), files)
  if (kind && isCause(kind)) unread.push({ path, cause: kind })
  if (atLine) return { word, hits, symbols: symbolsOf(atLine), namesakes: [], unread }
  const searched = hits.filter((each) => !path || each.path === path)
  const all = definitionsOf(word, owners, searched, binder)
  const others = all.length === 0 && (path || owners.length > 0) ? definitionsOf(word, [], hits, binder) : []
  const namesakes = unique(others.map((each) => qualifiedName(binder.facts(each.path).masked(each.definition))))
  return { word, hits, symbols: symbolsOf(all), namesakes: namesakes.slice(0, MAX_DEFINITIONS), unread }
}

/** The binder for questions about these names, each of which may have an owner or a path before it. */
export const binderFor = (names: readonly string[], binder: Binder): Binder =>
  binder.about(names.flatMap((name) => identifiersOf(name).slice(-1)))

/** The file that a name stands for. It is an error for a name that can only be a path, and is no one file's. */
export function fileAskedFor(name: string, namesakes: string[], { root, files }: Snapshot): string | undefined {
  const { path, exists } = locateUserPath(name, root, (reading) => files.has(reading) || files.isFolder(reading))
  const isPath = /[/\\]/.test(name)
  const hasExtension = languageOf(name) !== undefined || roleOf(name) === 'doc'
  if (path !== undefined && files.has(path) && (isPath || !/^\w+$/.test(name))) return path
  const alike = isPath || name.includes('.') ? files.endingIn(name.replaceAll('\\', '/')) : []
  if (alike.length === 1) return alike[0]
  const refuse = (fault: string): CtxError => new CtxError('bad_path', `"${name}" ${fault}`)
  if (alike.length > 1) throw refuse(`is the name of several files. Give one of them: ${firstFew(alike, 5)}.`)
  if (isPath && path !== undefined && files.isFolder(path)) throw refuse('is a folder. ctx map gives a look at one.')
  // `net/http.Get` and `App\Cart` are names, and so is `router.go` where something defines `go`.
  if (isPath ? hasExtension || exists : hasExtension && namesakes.length === 0)
    throw refuse('reads as a file, but the workspace has no such input. For a member, give its name alone.')
  return undefined
}
