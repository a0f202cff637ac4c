import { CtxError, unlessBug } from '../base/errors.js'
import { publishReport } from '../output/report.js'
import type { Change, Connection } from '../schemas/checks.js'
import { workspaceFile } from '../workspace/guidance/files.js'
import { exists } from '../workspace/read-file.js'
import { editProjectFile, isHomeFolder, isOnPath, readProjectFile } from '../workspace/writing/project-file.js'
import { AGENTS, type Agent, type AgentName, SERVER } from './agents.js'
import { hookPart } from './hook-part.js'
import { findInstructions, withInstructions } from './instructions.js'
import { instructionsPart, type Part } from './parts.js'
import { canUseServer, ifReadable, instructionFilesOf, isPresent, partsOf, syntaxStep } from './project.js'
import { serverPart } from './server-part.js'

export interface ConnectRequest {
  agent: AgentName
  apply?: boolean
  hook?: boolean
  remove?: boolean
}

type Outcome = Pick<Change, 'action' | 'text' | 'reason'>

/** Puts ctx into an agent's project files, or takes it out. A file that cannot be edited costs only its own part. */
export async function connect(root: string, request: ConnectRequest): Promise<Connection> {
  if (isHomeFolder(root))
    throw new CtxError('bad_usage', 'This is your home folder, whose settings hold everywhere. Run this in a project.')
  const { apply = false, hook = false, remove = false } = request
  const agent = AGENTS[request.agent]
  const viaServer = hook && (await canUseServer(root, agent))
  const parts = remove
    ? partsToRemove(root, agent)
    : partsOf(root, agent, viaServer).filter(({ name }) => hook || name !== 'hook')
  // These come before the edits, so that a dry run gives the same steps.
  const steps = remove ? [] : stepsLeft(root, agent, parts)
  const changes: Change[] = []
  for (const part of parts) {
    const edit = remove ? takeOut(root, part, apply, agent) : putIn(root, part, apply)
    const outcome = await edit.catch((error: unknown): Outcome => {
      const { code, message } = unlessBug(error)
      const reason = code === 'cannot_edit' ? `${part.path} ${message}.` : message
      return { action: 'skip', reason, ...(!remove && { text: part.text }) }
    })
    if (outcome) changes.push({ part: part.name, source_path: part.path, ...outcome })
  }
  return publishReport({ schema: 'ctx.connect.v1', agent: request.agent, applied: apply, changes, steps }, root)
}

async function putIn(root: string, part: Part, apply: boolean): Promise<Outcome> {
  const action = isPresent(root, part) ? 'update' : 'add'
  const flaw = part.flawIn?.(part.add(readProjectFile(root, part.path)))
  const reason = flaw && `What was written or changed by hand stays. ${flaw.cause} ${flaw.fix}`
  const isChanged = await editProjectFile(root, part.path, apply, part.add)
  return isChanged ? { action, text: part.text, reason } : { action: 'keep', reason }
}

/** The lines may lie in a file that the agent read when they were written, and reads no longer. */
function partsToRemove(root: string, agent: Agent): Part[] {
  const { read, hidden } = instructionFilesOf(root, agent)
  const hooks = agent.hookFiles.map((path) => hookPart(agent, path, []))
  return [...hooks, ...[...read, ...hidden].map(instructionsPart), serverPart(agent)]
}

async function takeOut(root: string, part: Part, apply: boolean, agent: Agent): Promise<Outcome | undefined> {
  const text = readProjectFile(root, part.path)
  if (!text?.includes('ctx') || !part.isIn(text)) return undefined
  const sharer = Object.values(AGENTS).find((other) => other !== agent && shares(root, other, part))
  if (sharer) return { action: 'keep', reason: `${sharer.title} is connected, and reads the same file.` }
  const isChanged = await editProjectFile(root, part.path, apply, (now) => now && part.remove(now))
  const reason = part.isIn(part.remove(text)) ? 'What was written or changed by hand stays.' : undefined
  return { action: isChanged ? 'remove' : 'keep', reason }
}

function shares(root: string, other: Agent, { name, path }: Part): boolean {
  const isSameFile = (read: string): boolean =>
    workspaceFile(root, read).location === workspaceFile(root, path).location
  return (
    name === 'instructions' &&
    isPresent(root, serverPart(other)) &&
    instructionFilesOf(root, other).read.some(isSameFile)
  )
}

function stepsLeft(root: string, agent: Agent, parts: Part[]): string[] {
  const { path } = parts.find(({ name }) => name === 'instructions') as Part
  const [, end = 0] = ifReadable(() => findInstructions(withInstructions(readProjectFile(root, path)))) ?? []
  const { maxInstructionBytes = Number.POSITIVE_INFINITY, fallback } = agent
  const isNew = !exists(workspaceFile(root, path).location)
  return [
    !isOnPath(SERVER.command) && `Install ctx so that it is on your PATH: ${agent.title} starts it by that name.`,
    end > maxInstructionBytes &&
      `Move ctx's lines up in ${path}: ${agent.title} reads only the first ${maxInstructionBytes} bytes.`,
    isNew &&
      fallback &&
      instructionFilesOf(root, agent).hidden.includes(fallback.file) &&
      `${agent.title} does not read ${fallback.file} here, because of a file of its own in this folder or above. Before you share ${path}, add the line @${fallback.file} to it, or it hides that file from teammates too.`,
    ...parts.map((part) => syntaxStep(root, agent, part)),
    agent.serverStep,
    parts.some(({ name }) => name === 'hook') && agent.hookStep,
  ].filter((step) => typeof step === 'string')
}
