import { join } from 'node:path'
import { CtxError } from '../errors.js'
import { LIMITS } from '../limits.js'
import { decodeText } from './decode.js'
import { readRegularFile } from './read-file.js'
import type { SettingsFile } from './settings-schema.js'
import { leadsOutOf } from './user-paths.js'

export const SETTINGS_PATH = '.ctx/config.json'

export type Settings = Required<Omit<SettingsFile, '$schema' | 'brainDir'>> & Pick<SettingsFile, 'brainDir'>

export const DEFAULT_SETTINGS: Settings = {
  excludes: [],
  expectedInputs: [],
  evidenceGlobs: [],
  providerGlobs: [],
  sensitivePaths: [],
  staleAfterDays: 30,
  commandWrappers: {},
  maxItems: 24,
  maxBytes: 32_768,
  maxFiles: 500_000,
  lore: false,
}

/** The workspace's settings over the defaults. Broken settings throw `invalid_settings`. */
export async function loadSettings(root: string): Promise<Settings> {
  const read = readRegularFile(join(root, SETTINGS_PATH), { maxBytes: LIMITS.recordBytes })
  if (read.problem === 'missing') return DEFAULT_SETTINGS
  if (leadsOutOf(join(root, SETTINGS_PATH), root)) throw invalid('is a link that leads out of the root')
  if (read.problem) throw invalid(`cannot be read (${read.problem.replaceAll('_', ' ')})`)
  return { ...DEFAULT_SETTINGS, ...(await parseSettings(decodeText(read.bytes))) }
}

async function parseSettings(text: string): Promise<SettingsFile> {
  // Loaded here because most workspaces have no settings, and zod is slow to start.
  const [jsonc, { settingsSchema }] = await Promise.all([import('jsonc-parser'), import('./settings-schema.js')])
  const errors: import('jsonc-parser').ParseError[] = []
  let value: unknown
  try {
    value = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  } catch {
    throw invalid('is nested too deeply')
  }
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length
    throw invalid(`is not JSON at line ${line} (${jsonc.printParseErrorCode(errors[0].error)})`)
  }
  // The last value would win, and so could drop a list of sensitive paths without a word.
  const keys = (jsonc.parseTree(text)?.children ?? []).flatMap((node) =>
    node.type === 'property' ? node.children?.[0]?.value : [],
  )
  const seen = new Set<string>()
  const repeated = keys.find((key) => seen.has(key) || !seen.add(key))
  if (repeated !== undefined) throw invalid(`repeats the key ${JSON.stringify(repeated)}`)
  const parsed = settingsSchema.safeParse(value === undefined ? {} : value)
  if (parsed.success) return parsed.data
  const known = Object.keys(settingsSchema.shape).filter((key) => key !== '$schema')
  const faults = parsed.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `the unknown key ${issue.keys.map((key) => JSON.stringify(key)).join(', ')} (known: ${known.join(', ')})`
      : `a bad value for ${issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'the whole file'} (${issue.message})`,
  )
  throw invalid(`has ${faults.join(' and ')}`)
}

const invalid = (fault: string): CtxError =>
  new CtxError('invalid_settings', `${SETTINGS_PATH} ${fault}. Correct it, or remove the file.`)
