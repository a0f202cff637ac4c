import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { unique } from '../../base/collections.js'
import { CtxError, unlessBug } from '../../base/errors.js'
import { AGENT_NAMES, AGENTS, type AgentName, type Flaw, SERVER } from '../../connect/agents.js'
import { instructionsPart, type Part } from '../../connect/parts.js'
import { ifReadable, instructionFilesOf, isPresent, partsOf, syntaxStep } from '../../connect/project.js'
import type { PartName } from '../../schemas/checks.js'
import { exists } from '../../workspace/read-file.js'
import { globMatcher } from '../../workspace/settings/globs.js'
import { DEFAULT_SETTINGS, SETTINGS_PATH } from '../../workspace/settings/settings.js'
import type { Snapshot } from '../../workspace/snapshot.js'
import { isOnPath, readProjectFile } from '../../workspace/writing/project-file.js'
import { detailOf, type Observation } from '../finding.js'

const GLOB_KEYS = ['sensitivePaths', 'evidenceGlobs', 'providerGlobs'] as const

/** Whether the settings can be read, and do what they were written for. */
export function configFindings(snapshot: Snapshot | CtxError): Observation[] {
  const id = 'settings'
  if (snapshot instanceof CtxError) {
    const title = snapshot.code === 'invalid_settings' ? 'are broken' : 'do not fit this workspace'
    const remediation = `Edit ${SETTINGS_PATH}. No preview can run until then.`
    return [{ id, severity: 'fail', title: `The settings ${title}`, detail: snapshot.message, remediation }]
  }
  const { settings, files } = snapshot
  const changed = (Object.keys({ ...DEFAULT_SETTINGS, brainDir: '' }) as (keyof typeof DEFAULT_SETTINGS)[]).filter(
    (key) => !isDeepStrictEqual(settings[key], DEFAULT_SETTINGS[key]),
  )
  const others = settings.sources.filter((path) => path !== SETTINGS_PATH)
  const also = others.length > 0 ? `, with the lists of ${others.join(', ')}` : ''
  if (changed.length === 0) return [{ id, severity: 'pass', title: `The default settings apply${also}` }]
  const detail = `It sets ${changed.join(', ')}${also}`
  const valid: Observation = { id, severity: 'pass', title: `${SETTINGS_PATH} is valid`, detail }
  const unmatched = (key: (typeof GLOB_KEYS)[number]): string[] =>
    settings[key].filter((glob) => !files.paths.some(globMatcher([glob])))
  const idle = GLOB_KEYS.flatMap((key) => unmatched(key).map((glob) => `${key}: ${glob}`))
  if (idle.length === 0) return [valid]
  // An entry for files that git ignores is no mistake, and protects them if they are ever added.
  const isMistyped = unmatched('sensitivePaths').some((glob) => !exists(join(snapshot.root, glob)))
  const severity = isMistyped ? 'warn' : 'info'
  const title = isMistyped
    ? 'An entry of sensitivePaths matches no file, so it protects nothing'
    : 'Some globs match no file'
  const remediation = 'Check the spelling, unless those files are ignored or yet to come.'
  return [valid, { id: 'idle_globs', severity, title, detail: detailOf(idle), remediation }]
}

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
  const { title, personalFiles } = AGENTS[name]
  const faults = new Set<string>()
  const present = partsOf(root, AGENTS[name]).filter((part) => {
    let text: string | undefined
    try {
      text = readProjectFile(root, part.path)
      return part.isIn(text)
    } catch (error) {
      const { message } = unlessBug(error)
      if (text?.includes('ctx')) faults.add(`${part.path} ${message}`)
      return false
    }
  })
  for (const step of present.flatMap((part) => syntaxStep(root, AGENTS[name], part) ?? [])) faults.add(step)
  const isOwn = (part: Part): boolean => part.path === personalFiles?.[part.name]
  // The lines alone may be there for another agent that reads the same file.
  if (faults.size === 0 && !present.some(isOwn) && present.every((part) => part.name === 'instructions'))
    return undefined
  const data = Object.fromEntries(present.map((part) => [part.name, part.path]))
  const flaws = flawsOf(root, name, present)
  const places = present.map((part) => `${part.name}: ${part.path}`)
  const detail = [...places, ...faults, ...flaws.map(({ cause }) => cause)].join('\n')
  const finding = { id: `agent_${name}`, detail, data }
  const remediation = `Run "ctx connect ${name}".`
  if (faults.size > 0) return { ...finding, severity: 'warn', title: `A file of ${title} is broken`, remediation }
  if (flaws.length > 0) {
    const fixes = unique(flaws.map(({ fix }) => fix)).join(' ')
    return { ...finding, severity: 'warn', title: `The connection of ${title} needs an update`, remediation: fixes }
  }
  if (!data.server && present.some(isOwn)) {
    const hint = `ctx cannot see whether you have added the server to your own settings. If not, "ctx connect ${name} --personal" says how.`
    return { ...finding, severity: 'info', title: `${title} is connected for you alone`, remediation: hint }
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
