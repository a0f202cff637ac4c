import { stripVTControlCharacters } from 'node:util'
import { malformedLine } from '../base/diagnostics.js'
import { type JsonlEntry, readJsonl } from '../base/jsonl.js'
import { compareText } from '../base/paths.js'
import type { Pattern } from '../schemas/preview.js'
import { toUtf8 } from '../workspace/file-content.js'
import { observationsFile, readGuidanceFile } from '../workspace/guidance/files.js'
import { type Observation, type Observed, readLore } from '../workspace/guidance/lore.js'
import type { Settings } from '../workspace/settings/settings.js'

const LEAST_SESSIONS = 2
const MAX_PATTERNS = 5

/** Two or more words of two or more characters, which rules out `[x]`, `[todo]` and `[a-z]`. */
const TAG = String.raw`\[[a-z][a-z\d]{1,30}(?:-[a-z][a-z\d]{1,30}){1,7}\]`
/** Tags may stand side by side. An index, an image, and a Markdown link or its definition are not tags. */
const TAGS = new RegExp(String.raw`(?<![\w[\]!\\])(?:${TAG}){1,8}(?![([]|: ?(?:https?:|[./#<]))`, 'g')

/** The action tags that recur in other sessions than `currentSession`, most frequent first. */
export async function loadPatterns(root: string, settings: Settings, currentSession: string | undefined) {
  const sources = [readObservations(root, settings), await readLore(root, settings)]
  const sessionsByTag = new Map<string, Set<string>>()
  for (const { session, text } of sources.flatMap(({ observations }) => observations)) {
    if (session === currentSession?.trim()) continue
    for (const tag of tagsOf(text)) sessionsByTag.set(tag, (sessionsByTag.get(tag) ?? new Set()).add(session))
  }
  const patterns: Pattern[] = Array.from(sessionsByTag, ([tag, sessions]) => ({ tag, sessions: sessions.size }))
    .filter(({ sessions }) => sessions >= LEAST_SESSIONS)
    .sort((a, b) => b.sessions - a.sessions || compareText(a.tag, b.tag))
  return { patterns: patterns.slice(0, MAX_PATTERNS), diagnostics: sources.flatMap(({ diagnostics }) => diagnostics) }
}

export const tagsOf = (text: string): string[] =>
  (stripVTControlCharacters(text).match(TAGS) ?? []).flatMap((run) => run.slice(1, -1).split(']['))

function readObservations(root: string, settings: Settings): Observed {
  const file = observationsFile(root, settings)
  const { bytes, fault } = readGuidanceFile(file)
  const observed: Observed = { observations: [], diagnostics: fault ? [fault] : [] }
  const action = 'Write each line as {"session_id":"…","observations":"…"}, or remove it.'
  for (const entry of readJsonl(toUtf8(bytes))) {
    const result = observationOf(entry)
    if (typeof result !== 'string') observed.observations.push(result)
    else observed.diagnostics.push(malformedLine(file.path, { line: entry.line, problem: result }, action))
  }
  return observed
}

/** A string is what is wrong with the line. */
function observationOf(entry: JsonlEntry): Observation | string {
  if (entry.kind !== 'record') return entry.problem
  const { session_id: id, observations } = entry.value
  const session = typeof id === 'string' || typeof id === 'number' ? String(id).trim() : ''
  if (session === '') return 'has no "session_id"'
  const texts = [observations].flat()
  return texts.every((text) => typeof text === 'string')
    ? { session, text: texts.join('\n') }
    : 'has no text in "observations"'
}
