// Which files of a project an agent reads, and what they hold now.
import { dirname, posix } from 'node:path'
import { CtxError, unlessBug } from '../base/errors.js'
import { parseJson } from '../base/jsonl.js'
import { workspaceFile } from '../workspace/guidance/files.js'
import { exists } from '../workspace/read-file.js'
import { editProjectFile, findProjectFiles, isHomeFolder, readProjectFile } from '../workspace/writing/project-file.js'
import type { Agent, Hook, PartFiles } from './agents.js'
import { callsServer, handlersIn, hookPart } from './hook-part.js'
import { importsIn } from './instructions.js'
import { instructionsPart, type Part, readSettings } from './parts.js'
import { isGuarded, serverPart } from './server-part.js'
import { decoded } from './text.js'

/** The value, or undefined where a file cannot be read. An edit of that file gives the cause. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof CtxError) return undefined
    throw error
  }
}

export const isPresent = (root: string, part: Part): boolean =>
  ifReadable(() => part.isIn(readProjectFile(root, part.path))) ?? false

export const isThere = (root: string, path: string): boolean => exists(workspaceFile(root, path).location)

/** What to do about a file that ctx can edit and the agent cannot read. Claude Code passes over one without a word. */
export function syntaxStep(root: string, agent: Agent, { path }: Part): string | undefined {
  if (!path.endsWith('.json') || agent.readsComments) return undefined
  const text = ifReadable(() => readProjectFile(root, path))?.trim()
  return text && parseJson(text).problem && ifReadable(() => readSettings(path, text))
    ? `Take the comments and trailing commas out of ${path}: ${agent.title} reads only plain JSON.`
    : undefined
}

/**
 * Each part where the agent finds it now, which may be in several files, or else where it belongs. `viaServer` says
 * whether the hook is to call the server, and by default follows the server's entry as it is. A part that is missing
 * belongs in its `personal` file, if it has one.
 */
export const partsOf = (
  root: string,
  agent: Agent,
  viaServer = ifReadable(() => isGuarded(agent, readProjectFile(root, agent.serverFiles[0]))) ?? false,
  personal: PartFiles = {},
): Part[] => [
  ...serverParts(root, agent, viaServer),
  ...instructionsParts(root, agent, personal.instructions),
  ...(agent.hook ? hookParts(root, agent.hook, viaServer, personal.hook) : []),
]

/** Whether the hook would call the server. It does not where either was written by hand, or cannot be edited. */
export async function canUseServer(root: string, agent: Agent): Promise<boolean> {
  const { hook, serverFiles } = agent
  if (!hook) return false
  const server = serverPart(agent, serverFiles[0], true)
  const edited = (part: Part): string => part.add(readProjectFile(root, part.path))
  const calls = (part: Part): boolean | undefined =>
    ifReadable(() => handlersIn(hook, part.path, edited(part)).some(({ settings }) => callsServer(settings)))
  if (!hookParts(root, hook, true).some(calls)) return false
  return editProjectFile(root, server.path, false, server.add).then(
    () => isGuarded(agent, edited(server)),
    (error) => !unlessBug(error),
  )
}

function presentOr(root: string, parts: Part[], fresh: Part): Part[] {
  const present = parts.filter((part) => isPresent(root, part))
  return present.length > 0 ? present : [fresh]
}

export function serverParts(root: string, agent: Agent, viaServer = false): Part[] {
  const partAt = (path: string): Part => serverPart(agent, path, viaServer)
  const usual = agent.serverFiles.find((path) => isThere(root, path)) ?? agent.serverFiles[0]
  return presentOr(root, agent.serverFiles.map(partAt), partAt(usual))
}

function instructionsParts(root: string, agent: Agent, personalFile?: string): Part[] {
  const { usual, read, readFallback } = instructionFilesOf(root, agent)
  // A new personal file hides the fallback, and so must import it.
  const fresh = personalFile ? instructionsPart(personalFile, readFallback) : instructionsPart(usual)
  return presentOr(
    root,
    read.map((path) => instructionsPart(path)),
    fresh,
  )
}

/** An event that no file has is added beside the others, so a hook that was moved to a personal file stays there. */
function hookParts(root: string, hook: Hook, viaServer: boolean, personalFile?: string): Part[] {
  const eventsIn = (path: string): string[] =>
    ifReadable(() => handlersIn(hook, path, readProjectFile(root, path)))?.map(({ event }) => event) ?? []
  const holders = hook.files.filter((path) => eventsIn(path).length > 0)
  const missing = Object.keys(hook.events).filter((event) => !holders.flatMap(eventsIn).includes(event))
  const target = personalFile ?? holders.find((path) => path.endsWith('.json')) ?? hook.files[0]
  return hook.files
    .filter((path) => holders.includes(path) || (path === target && missing.length > 0))
    .map((path) => hookPart(hook, path, path === target ? missing : [], viaServer))
}

interface InstructionFiles {
  /** Where new lines go. It need not exist yet. */
  usual: string
  /** All that the agent reads. */
  read: string[]
  /** Those that it would read, if no other file took their place. */
  hidden: string[]
  /** Its fallback, if that exists and nothing hides it. */
  readFallback?: string
}

export function instructionFilesOf(root: string, agent: Agent): InstructionFiles {
  const [serverFile] = agent.serverFiles
  const { usualInstructionFile = 'AGENTS.md', otherInstructionFiles = [], fallback } = agent
  const isHere = (path: string): boolean => isThere(root, path)
  const settings = ifReadable(() => readSettings(serverFile, decoded(readProjectFile(root, serverFile)))) ?? {}
  const names = agent.instructionFiles(settings)
  // While the agent reads its fallback, a new file of its own would hide the user's rules there.
  const readFallback =
    fallback && isHere(fallback.file) && !liesAtOrAbove(root, fallback.hiddenBy) ? fallback.file : undefined
  const existing = readFallback ? [readFallback] : names.filter(isHere)
  const own = existing[0] ?? (names.includes(usualInstructionFile) ? undefined : names[0]) ?? usualInstructionFile
  const importsOf = (from: string): string[] =>
    (agent.followsImports ? importsIn(ifReadable(() => readProjectFile(root, from))) : [])
      .map((path) => posix.join(posix.dirname(from), path))
      .filter((path) => isHere(path) && !workspaceFile(root, path).leavesRoot)

  // Links may give one file several names, and imports may form a cycle.
  const seen = new Set<string>()
  const isNew = (path: string): boolean => seen.size < seen.add(workspaceFile(root, path).location).size
  const others = findProjectFiles(root, otherInstructionFiles)
  const read = [own, ...(agent.readsFirstOnly ? [] : existing), ...others].filter(isNew)
  for (const path of read) read.push(...importsOf(path).filter(isNew))
  const hidden = [...names, ...(fallback ? [fallback.file] : [])].filter(isHere).filter(isNew)
  // Another agent's file that this one imports is shared, and lines in both would be read twice.
  const isLink = !ifReadable(() => readProjectFile(root, own))?.includes('@')
  const shared = importsOf(own).findLast((path) => isLink || /(?:AGENTS|CLAUDE|GEMINI)\.md$/.test(path))
  return { usual: shared ?? own, read, hidden, readFallback }
}

/** The settings folders of the home folder hold the user's files for all projects, which hide nothing. */
function liesAtOrAbove(folder: string, paths: string[]): boolean {
  if (paths.some((path) => exists(`${folder}/${path}`) && !(path.startsWith('.') && isHomeFolder(folder)))) return true
  return dirname(folder) !== folder && liesAtOrAbove(dirname(folder), paths)
}
