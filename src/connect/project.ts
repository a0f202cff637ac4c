// Which files of a project an agent reads, and what they hold now.
import { posix } from 'node:path'
import { CtxError } from '../base/errors.js'
import { parseJson } from '../base/jsonl.js'
import { workspaceFile } from '../workspace/guidance/files.js'
import { exists } from '../workspace/user-paths.js'
import { readProjectFile } from '../workspace/writing/project-file.js'
import type { Agent } from './agents.js'
import { importsIn } from './instructions.js'
import { hookPart, instructionsPart, type Part, readSettings, serverPart } from './parts.js'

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

export function partsOf(root: string, agent: Agent): [server: Part, instructions: Part, hook: Part] {
  const read = instructionFilesOf(root, agent).read.map(instructionsPart)
  // An imported file is shared with other agents, and lines in both would be read twice.
  const instructions = read.find((part) => isPresent(root, part)) ?? (read.at(-1) as Part)
  return [serverPart(agent), instructions, hookPart(agent)]
}

/** `read` is the agent's own file, which need not exist yet, and then its imports. `hidden` it would read without that. */
export function instructionFilesOf(root: string, agent: Agent): { read: string[]; hidden: string[] } {
  const { serverFile, usualInstructionFile: usual } = agent
  const isThere = (path: string): boolean => exists(workspaceFile(root, path).location)
  const settings = ifReadable(() => readSettings(serverFile, readProjectFile(root, serverFile))) ?? {}
  const names = agent.instructionFiles(settings, isThere)
  const [own = names.includes(usual) ? usual : (names[0] ?? usual), ...hidden] = names.filter(isThere)
  const imports = agent.followsImports ? importsIn(ifReadable(() => readProjectFile(root, own))) : []
  const imported = imports
    .map((path) => posix.join(posix.dirname(own), path))
    .filter((path) => isThere(path) && !workspaceFile(root, path).leavesRoot)
  return { read: [own, ...imported], hidden }
}
