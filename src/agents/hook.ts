// The reply to an agent's event, whether that comes to `ctx hook` or to the server.

import { lazy } from '../base/collections.js'
import { CtxError } from '../base/errors.js'
import { isJsonObject, type JsonObject } from '../base/jsonl.js'
import { LIMITS } from '../base/limits.js'
import type { OpenWorkspace } from '../library.js'
import { PROMPT_TITLE } from '../output/page.js'
import {
  LOOSE_ENDS_TITLE,
  renderGuidancePrompt,
  renderLooseEndsPrompt,
  renderPrompt,
  SMALLEST_PROMPT_BYTES,
} from '../output/prompt.js'
import { redactDeep } from '../privacy/redact.js'
import type { Preview, Rule } from '../schemas/preview.js'
import { namesWrittenIn } from '../task/names.js'
import { gitTopLevel, resolveRoot } from '../workspace/root.js'
import { doubtOf, editorNoteOf, isLikelyRight, mayBeTask, typedPartOf, withoutPleasantries } from './hook-judgement.js'
import { essenceOf, looseEndsNotYetTold, rulesNotYetGiven } from './transcript.js'

/** Past 10,000 characters Claude Code shows only a preview of the text, and Codex past about 2,500 tokens. */
const MAX_REPLY_CHARACTERS = 8999
const STOP_EVENTS = ['Stop', 'SubagentStop', 'AfterAgent']
const SUB_AGENT_TOOLS = ['Agent', 'Task']
/** No character takes more than three bytes, so this much of a prompt is within the limit of a query. */
const MAX_QUERY_CHARACTERS = Math.floor(LIMITS.queryBytes / 3)

/** A reply that nobody asked for must be short. */
const MAX_ITEMS = 12
const MAX_COMMANDS = 2
const MAX_POINTERS = 4
/** Items past this are only pointed to, which leaves room for matches and callers. The best one is always quoted. */
const MAX_QUOTED_BYTES = 5000
const ESCAPING_NOTE = '\nAbove, &lt; and &gt; stand for the angle brackets that the files have.\n'

/** Opens the workspace of an event. `rootOfEvent` gives the git top level above its folder, if it names one. */
export type Opener = (rootOfEvent: () => string | undefined) => Promise<OpenWorkspace>

/** The preview for a task, and whether it is worth sending. */
type Answer = { preview: Preview; isWanted: boolean }

/** Text for the model within a size; '' when there is none. */
type Context = (maxBytes: number) => string | Promise<string>

export async function replyTo(event: JsonObject, opener: Opener, now?: string): Promise<string | undefined> {
  const name = textOf(event.hook_event_name)
  const input = isJsonObject(event.tool_input) ? event.tool_input : {}
  const [session, scope] = [textOf(event.session_id), textOf(input.scope_domain)]
  const open = lazy(() => opener(() => rootAbove(textOf(event.cwd))))
  const beadIn = async (text: string): Promise<string | undefined> =>
    /\w-\w/.test(text) ? (await (await open()).beadsNamedIn(text))[0] : undefined
  async function answer(text: string, bead: string | undefined, isLaunch: boolean): Promise<Answer> {
    const task = withoutPleasantries(text)
    // A bead says more than the words around its id, unless those name code.
    const query = bead && namesWrittenIn(task).length === 0 ? undefined : task
    const request = { query, bead, scope, session, maxItems: MAX_ITEMS, excerpts: true, now }
    const preview = await (await open()).preview(request, { withoutHashes: true })
    // What a sub-agent is launched with is a task, however it is worded.
    const isRight = isLikelyRight(task, preview, isLaunch ? 0 : doubtOf(task), editorNoteOf(textOf(event.prompt) ?? ''))
    return { preview, isWanted: bead !== undefined || isRight }
  }
  const reply = (fields: JsonObject): JsonObject => ({ hookSpecificOutput: { hookEventName: name, ...fields } })
  const asContext = (additionalContext: string): JsonObject => reply({ additionalContext })

  if (STOP_EVENTS.includes(name ?? ''))
    return largestReply((reason) => ({ decision: 'block', reason }), await stopReason(event, open))
  if (name === 'UserPromptSubmit' || name === 'BeforeAgent') {
    // Gemini CLI sends the reply to a stop back as a prompt.
    if (textOf(event.prompt)?.includes(LOOSE_ENDS_TITLE)) return undefined
    const typed = typedPartOf(textOf(event.prompt) ?? '').slice(0, MAX_QUERY_CHARACTERS)
    // Codex sends a sub-agent's task as a prompt, and it gets its rules whatever that says.
    const isLaunch = textOf(event.agent_id) !== undefined
    const bead = await beadIn(typed)
    if (typed === '' || !(isLaunch || bead || mayBeTask(typed))) return undefined
    const { preview, isWanted } = await answer(typed, bead, isLaunch)
    if (!isWanted && !isLaunch) return undefined
    const rules = rulesNotYetGiven(preview.bundle.rules, isLaunch ? undefined : textOf(event.transcript_path))
    return largestReply(asContext, isWanted ? bundleOf(preview, rules, name === 'BeforeAgent') : lessonsOf(rules))
  }
  if (name === 'SubagentStart' || name === 'SessionStart') {
    const guidance = await (await open()).guidance()
    const patternsFor = name === 'SessionStart' ? { session } : undefined
    return largestReply(asContext, (maxBytes) =>
      guidance.inject({ scope, task: textOf(event.agent_type), patternsFor, maxBytes }),
    )
  }
  const prompt = textOf(input.prompt)
  if (name !== 'PreToolUse' || !SUB_AGENT_TOOLS.includes(textOf(event.tool_name) ?? '')) return undefined
  if (prompt === undefined || prompt.includes(`\n${PROMPT_TITLE}\n`)) return undefined
  // The reply replaces the tool's input, so it must repeat all of it. Masking a secret there would change the task.
  if (JSON.stringify(input).length > MAX_REPLY_CHARACTERS) throw leftAlone('is too long to be repeated in a reply')
  if (redactDeep(input).masked > 0) throw leftAlone('seems to hold a secret, which a reply would repeat')
  const { preview, isWanted } = await answer(prompt, await beadIn(prompt), true)
  const { rules } = preview.bundle
  return largestReply(
    (context) => reply({ updatedInput: { ...input, prompt: `${prompt}\n\n${context}` } }),
    isWanted ? bundleOf(preview, rules) : lessonsOf(rules),
  )
}

/** Gemini CLI turns `<` and `>` into HTML entities, and a command with those in it would not run as meant. */
function bundleOf(preview: Preview, rules: Rule[], isEscaped = false): Context {
  const commands = preview.bundle.suggested_validation_commands
    .filter((command) => !(isEscaped && /[<>]/.test(command)))
    .slice(0, MAX_COMMANDS)
  const { selected_items: items, related_items: related } = preview.bundle
  let bytes = 0
  const quoted = items.filter(({ estimated_bytes }, at) => {
    bytes += estimated_bytes
    return at === 0 || bytes <= MAX_QUOTED_BYTES
  })
  const bundle = {
    ...preview.bundle,
    rules,
    selected_items: quoted,
    related_items: [...items.slice(quoted.length), ...related].slice(0, MAX_POINTERS),
    suggested_validation_commands: commands,
  }
  return (maxBytes) => {
    const text = renderPrompt({ ...preview, bundle }, { maxBytes })
    return isEscaped && /[<>]/.test(text) ? text + ESCAPING_NOTE : text
  }
}

const lessonsOf =
  (rules: Rule[]): Context =>
  (maxBytes) =>
    renderGuidancePrompt({ rules: rules.filter(({ confidence }) => confidence !== null), patterns: [] }, maxBytes)

/** The reply with as much context as fits. JSON's escapes make a text longer, so it may take a second try. */
async function largestReply(wrap: (context: string) => JsonObject, context: Context): Promise<string | undefined> {
  const lineOf = (text: string): string => `${JSON.stringify(wrap(text))}\n`
  const room = MAX_REPLY_CHARACTERS - lineOf('').length
  for (let maxBytes = room; maxBytes >= 2 * SMALLEST_PROMPT_BYTES; maxBytes = Math.floor(0.95 * maxBytes)) {
    const text = await context(maxBytes)
    if (text === '') return undefined
    if (lineOf(text).length <= MAX_REPLY_CHARACTERS) return lineOf(text)
  }
  return undefined
}

const rootAbove = (folder: string | undefined): string | undefined =>
  folder && (gitTopLevel(resolveRoot(folder)) ?? folder)

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() !== '' ? value : undefined

const leftAlone = (cause: string): CtxError =>
  new CtxError('launch_left_alone', `The sub-agent starts without added context: its input ${cause}.`)

/** Claude Code's own sub-agents that cannot edit. */
const READERS = ['Explore', 'Plan']

/** What a server has told each agent, for one that keeps no transcript. */
const told = new Set<string>()

/** The reply to an agent that is about to stop: the loose ends of the uncommitted change, each told once. */
async function stopReason(event: JsonObject, open: () => Promise<OpenWorkspace>): Promise<Context> {
  // An agent that was held once is never held again in that turn. Claude Code sends a server each field as a string.
  if (String(event.stop_hook_active) === 'true' || READERS.includes(String(event.agent_type))) return () => ''
  const transcripts = [event.transcript_path, event.agent_transcript_path].filter((path) => typeof path === 'string')
  const all = await (await open()).uncommittedLooseEnds()
  const keys = all.map(({ source_path, message }) =>
    [event.session_id, event.agent_id, source_path, essenceOf(message)].join(),
  )
  const untold = all.filter((_, at) => !told.has(keys[at] as string))
  const fresh = transcripts.reduce(looseEndsNotYetTold, untold)
  for (const key of keys) told.add(key)
  return (maxBytes) => renderLooseEndsPrompt(fresh, maxBytes)
}
