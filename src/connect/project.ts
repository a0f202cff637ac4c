// Which files of a project an agent reads, and what they hold now.
import { dirname, posix } from 'node:path'
import { CtxError, unlessBug } from '../base/errors.js'
import { parseJson } from '../base/jsonl.js'
import { workspaceFile } from '../workspace/guidance/files.js'
import { exists } from '../workspace/read-file.js'
import { editProjectFile, findProjectFiles, isHomeFolder, readProjectFile } from '../workspace/writing/project-file.js'
import type { Agent } from './agents.js'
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
 * whether the hook is to call the server, and by default follows the server's entry as it is.
 */
export const partsOf = (
  root: string,
  agent: Agent,
  viaServer = ifReadable(() => isGuarded(agent, readProjectFile(root, agent.serverFile))) ?? false,
): Part[] => [serverPart(agent, viaServer), ...instructionsParts(root, agent), ...hookParts(root, agent, viaServer)]

/** Whether the hook would call the server. It does not where either was written by hand, or cannot be edited. */
export async function canUseServer(root: string, agent: Agent): Promise<boolean> {
  const [server, edited] = [serverPart(agent, true), (part: Part): string => part.add(readProjectFile(root, part.path))]
  const calls = (part: Part): boolean | undefined =>
    ifReadable(() => handlersIn(agent, part.path, edited(part)).some(({ settings }) => callsServer(settings)))
  if (!hookParts(root, agent, true).some(calls)) return false
  return editProjectFile(root, server.path, false, server.add).then(
    () => isGuarded(agent, edited(server)),
    (error) => !unlessBug(error),
  )
}

function instructionsParts(root: string, agent: Agent): Part[] {
  const { usual, read } = instructionFilesOf(root, agent)
  const present = read.map(instructionsPart).filter((part) => isPresent(root, part))
  return present.length > 0 ? present : [instructionsPart(usual)]
}

/** An event that no file has is added beside the others, so a hook that was moved to a personal file stays there. */
function hookParts(root: string, agent: Agent, viaServer: boolean): Part[] {
  const eventsIn = (path: string): string[] =>
    ifReadable(() => handlersIn(agent, path, readProjectFile(root, path)))?.map(({ event }) => event) ?? []
  const holders = agent.hookFiles.filter((path) => eventsIn(path).length > 0)
  const missing = Object.keys(agent.hookEvents).filter((event) => !holders.flatMap(eventsIn).includes(event))
  const target = holders.find((path) => path.endsWith('.json')) ?? agent.hookFiles[0]
  return agent.hookFiles
    .filter((path) => holders.includes(path) || (path === target && missing.length > 0))
    .map((path) => hookPart(agent, path, path === target ? missing : [], viaServer))
}

interface InstructionFiles {
  /** Where new lines go. It need not exist yet. */
  usual: string
  /** All that the agent reads. */
  read: string[]
  /** Those that it would read, if no other file took their place. */
  hidden: string[]
}

export function instructionFilesOf(root: string, agent: Agent): InstructionFiles {
  const { serverFile, usualInstructionFile, otherInstructionFiles = [], fallback } = agent
  const isThere = (path: string): boolean => exists(workspaceFile(root, path).location)
  const settings = ifReadable(() => readSettings(serverFile, decoded(readProjectFile(root, serverFile)))) ?? {}
  const names = agent.instructionFiles(settings)
  // While the agent reads its fallback, a new file of its own would hide the user's rules there.
  const readFallback = fallback && !liesAtOrAbove(root, fallback.hiddenBy) ? [fallback.file] : []
  const existing = [...names, ...readFallback].filter(isThere)
  const own = existing[0] ?? (names.includes(usualInstructionFile) ? undefined : names[0]) ?? usualInstructionFile
  const importsOf = (from: string): string[] =>
    (agent.followsImports ? importsIn(ifReadable(() => readProjectFile(root, from))) : [])
      .map((path) => posix.join(posix.dirname(from), path))
      .filter((path) => isThere(path) && !workspaceFile(root, path).leavesRoot)

  // Links may give one file several names, and imports may form a cycle.
  const seen = new Set<string>()
  const isNew = (path: string): boolean => seen.size < seen.add(workspaceFile(root, path).location).size
  const others = findProjectFiles(root, otherInstructionFiles)
  const read = [own, ...(agent.readsFirstOnly ? [] : existing), ...others].filter(isNew)
  for (const path of read) read.push(...importsOf(path).filter(isNew))
  const hidden = [...names, ...(fallback ? [fallback.file] : [])].filter(isThere).filter(isNew)
  // Another agent's file that this one imports is shared, and lines in both would be read twice.
  const isLink = !ifReadable(() => readProjectFile(root, own))?.includes('@')
  const shared = importsOf(own).findLast((path) => isLink || /(?:AGENTS|CLAUDE|GEMINI)\.md$/.test(path))
  return { usual: shared ?? own, read, hidden }
}

/** The settings folders of the home folder hold the user's files for all projects, which hide nothing. */
function liesAtOrAbove(folder: string, paths: string[]): boolean {
  if (paths.some((path) => exists(`${folder}/${path}`) && !(path.startsWith('.') && isHomeFolder(folder)))) return true
  return dirname(folder) !== folder && liesAtOrAbove(dirname(folder), paths)
}
