import { CtxError, unlessBug } from '../base/errors.js'
import { publishReport } from '../output/report.js'
import type { Change, Connection } from '../schemas/checks.js'
import { workspaceFile } from '../workspace/guidance/files.js'
import { editProjectFile, isHomeFolder, isOnPath, readProjectFile } from '../workspace/writing/project-file.js'
import { AGENTS, type Agent, type AgentName, noHookStep, SERVER } from './agents.js'
import { hookPart } from './hook-part.js'
import { findInstructions, withInstructions } from './instructions.js'
import { instructionsPart, type Part } from './parts.js'
import { personalFilesOf, personalSteps, removalSteps } from './personal.js'
import {
  canUseServer,
  ifReadable,
  instructionFilesOf,
  isPresent,
  isThere,
  partsOf,
  serverParts,
  syntaxStep,
} from './project.js'
import { serverPart } from './server-part.js'

export interface ConnectRequest {
  agent: AgentName
  apply?: boolean
  hook?: boolean
  /** Change no file that the team shares. */
  personal?: boolean
  remove?: boolean
}

type Outcome = Pick<Change, 'action' | 'text' | 'reason'>

const SHARED: Outcome = { action: 'keep', reason: 'The team shares this file, so --personal leaves it as it is.' }

/** Puts ctx into an agent's project files, or takes it out. A file that cannot be edited costs only its own part. */
export async function connect(root: string, request: ConnectRequest): Promise<Connection> {
  if (isHomeFolder(root))
    throw new CtxError('bad_usage', 'This is your home folder, whose settings hold everywhere. Run this in a project.')
  const { apply = false, hook = false, personal = false, remove = false } = request
  const agent = AGENTS[request.agent]
  const personalFiles = personal ? await personalFilesOf(root, agent) : {}
  // A hook that calls the server needs a change to the server's entry, which is shared.
  const viaServer = hook && !personal && (await canUseServer(root, agent))
  const parts = remove
    ? partsToRemove(root, agent)
    : partsOf(root, agent, viaServer, personalFiles).filter(({ name }) => hook || name !== 'hook')
  const editable = parts.filter(({ name, path }) => !personal || path === personalFiles[name])
  const stepsToFinish = async (): Promise<string[]> =>
    [
      !isOnPath(SERVER.command) && `Install ctx so that it is on your PATH: ${agent.title} starts it by that name.`,
      ...editable.map((part) => syntaxStep(root, agent, part)),
      ...(personal ? await personalSteps(root, agent, parts, personalFiles) : sharedSteps(root, agent, parts)),
      agent.unattendedStep,
      hook && (agent.hook ? agent.hook.step : noHookStep(agent)),
      viaServer && agent.hook?.viaServerStep,
    ].filter((step) => typeof step === 'string')
  // These come before the edits, so that a dry run gives the same steps.
  const steps = remove ? [] : await stepsToFinish()
  if (remove && personal) steps.push(...removalSteps(agent, personalFiles))
  const outcomeOf = async (part: Part): Promise<Outcome | undefined> => {
    if (!editable.includes(part)) return isPresent(root, part) ? SHARED : undefined
    return remove ? takeOut(root, part, apply, agent) : putIn(root, part, apply)
  }
  const changes: Change[] = []
  for (const part of parts) {
    const outcome = await outcomeOf(part).catch((error: unknown): Outcome => {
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
  const { hook, serverFiles } = agent
  return [
    ...(hook?.files.map((path) => hookPart(hook, path, [])) ?? []),
    ...[...read, ...hidden].map((path) => instructionsPart(path)),
    ...serverFiles.map((path) => serverPart(agent, path)),
  ]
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
    serverParts(root, other).some((server) => isPresent(root, server)) &&
    instructionFilesOf(root, other).read.some(isSameFile)
  )
}

/** What is left to do for a connection in the team's files. */
function sharedSteps(root: string, agent: Agent, parts: Part[]): string[] {
  const { path } = parts.find(({ name }) => name === 'instructions') as Part
  const [, end = 0] = ifReadable(() => findInstructions(withInstructions(readProjectFile(root, path)))) ?? []
  const { maxInstructionBytes = Number.POSITIVE_INFINITY, fallback } = agent
  return [
    end > maxInstructionBytes &&
      `Move ctx's lines up in ${path}: ${agent.title} reads only the first ${maxInstructionBytes} bytes.`,
    !isThere(root, path) &&
      fallback &&
      instructionFilesOf(root, agent).hidden.includes(fallback.file) &&
      `${agent.title} does not read ${fallback.file} here, because of a file of its own in this folder or above. Before you share ${path}, add the line @${fallback.file} to it, or it hides that file from teammates too.`,
    ...agent.serverSteps,
  ].filter((step) => typeof step === 'string')
}
