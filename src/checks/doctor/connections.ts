import { unique } from '../../base/collections.js'
import { CtxError } from '../../base/errors.js'
import { AGENT_NAMES, AGENTS, type AgentName, SERVER } from '../../connect/agents.js'
import { type Flaw, instructionsPart, type Part } from '../../connect/parts.js'
import { ifReadable, instructionFilesOf, isPresent, partsOf, syntaxStep } from '../../connect/project.js'
import type { PartName } from '../../schemas/connect.js'
import { isOnPath, readProjectFile } from '../../workspace/writing/project-file.js'
import type { Observation } from '../finding.js'

/** What the project's own files connect. A user's settings for all projects are not read. */
export function connectionFindings(root: string): Observation[] {
  const found = AGENT_NAMES.flatMap((name) => connectionOf(root, name) ?? [])
  if (found.length === 0) {
    const remediation = `Run "ctx connect ${AGENT_NAMES.join('|')}".`
    return [{ id: 'agents', severity: 'info', title: 'No agent is connected in this project', remediation }]
  }
  if (isOnPath(SERVER.command)) return found
  const remediation = 'Install it, unless the settings start it in another way.'
  return [...found, { id: 'agents_command', severity: 'warn', title: 'ctx is not on the PATH', remediation }]
}

function connectionOf(root: string, name: AgentName): Observation | undefined {
  const { title } = AGENTS[name]
  const faults = new Set<string>()
  const present = partsOf(root, AGENTS[name]).filter((part) => {
    let text: string | undefined
    try {
      text = readProjectFile(root, part.path)
      return part.isIn(text)
    } catch (error) {
      if (!(error instanceof CtxError)) throw error
      if (text?.includes('ctx')) faults.add(`${part.path} ${error.message}`)
      return false
    }
  })
  for (const step of present.flatMap((part) => syntaxStep(root, AGENTS[name], part) ?? [])) faults.add(step)
  // The lines alone may be there for another agent that reads the same file.
  if (faults.size === 0 && present.every((part) => part.name === 'instructions')) return undefined
  const data = Object.fromEntries(present.map((part) => [part.name, part.path]))
  const flaws = flawsOf(root, name, present)
  const places = present.map((part) => `${part.name}: ${part.path}`)
  const finding = {
    id: `agent_${name}`,
    detail: [...places, ...faults, ...flaws.map(({ cause }) => cause)].join('\n'),
    data,
  }
  const remediation = `Run "ctx connect ${name}".`
  if (faults.size > 0) return { ...finding, severity: 'warn', title: `A file of ${title} is broken`, remediation }
  if (flaws.length > 0) {
    const fixes = unique(flaws.map(({ fix }) => fix)).join(' ')
    return { ...finding, severity: 'warn', title: `The connection of ${title} needs an update`, remediation: fixes }
  }
  const missing = ['server', 'instructions'].filter((part) => !data[part])
  return missing.length === 0
    ? { ...finding, severity: 'pass', title: `${title} is connected` }
    : { ...finding, severity: 'info', title: `${title} is connected without the ${missing.join(' and ')}`, remediation }
}

/** What is in the files, and does not work as it should. Where `connect` would mend it, that is the fix. */
function flawsOf(root: string, name: AgentName, present: Part[]): Flaw[] {
  const has = (wanted: PartName): boolean => present.some((part) => part.name === wanted)
  const fix = `Run "ctx connect ${name}${has('hook') ? ' --hook' : ''} --apply".`
  const flaws = present.flatMap((part) => {
    const text = readProjectFile(root, part.path)
    const flaw = part.flawIn?.(text)
    return flaw && ifReadable(() => !part.flawIn?.(part.add(text))) ? { ...flaw, fix } : (flaw ?? [])
  })
  const unread = instructionFilesOf(root, AGENTS[name]).hidden.find((path) => isPresent(root, instructionsPart(path)))
  if (!unread || has('instructions')) return flaws
  const cause = `The lines in ${unread} are not read: another instructions file, here or in a folder above, takes its place.`
  return [...flaws, { cause, fix }]
}
