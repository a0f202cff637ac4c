// The reply to an agent that is about to stop: the loose ends of the uncommitted change, each told once.
import type { JsonObject } from '../base/jsonl.js'
import type { OpenWorkspace } from '../library.js'
import { renderLooseEndsPrompt } from '../output/prompt.js'
import { essenceOf, looseEndsNotYetTold } from './transcript.js'

export const STOP_EVENTS = ['Stop', 'SubagentStop', 'AfterAgent']
/** Claude Code's own sub-agents that cannot edit. */
const READERS = ['Explore', 'Plan']

/** What a server has told each agent, for one that keeps no transcript. */
const told = new Set<string>()

/** Gives the text for a size. It is '' where the agent may stop. */
export async function stopReason(
  event: JsonObject,
  open: () => Promise<OpenWorkspace>,
): Promise<(maxBytes: number) => string> {
  // An agent that was held once is never held again in that turn. Claude Code sends a server each field as a string.
  if (String(event.stop_hook_active) === 'true' || READERS.includes(String(event.agent_type))) return () => ''
  const transcripts = [event.transcript_path, event.agent_transcript_path].filter((path) => typeof path === 'string')
  const all = await (await open()).uncommittedLooseEnds()
  const keys = all.map(({ source_path, message }) =>
    [event.session_id, event.agent_id, source_path, essenceOf(message)].join(),
  )
  const fresh = transcripts.reduce(
    looseEndsNotYetTold,
    all.filter((_, at) => !told.has(keys[at] as string)),
  )
  for (const key of keys) told.add(key)
  return (maxBytes) => renderLooseEndsPrompt(fresh, maxBytes)
}
