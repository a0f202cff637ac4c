import { stripVTControlCharacters } from 'node:util'
import { append } from '../base/collections.js'
import { isJsonObject, type JsonlEntry, type JsonObject, parseJson, readJsonl } from '../base/jsonl.js'
import { parseTime } from '../base/time.js'
import { maskSecrets } from '../privacy/redact.js'

/** An edge from a dependent to its blocker, or from a child to its parent. */
export interface Dependency {
  dependsOnId: string
  type: string
  /** For `waits-for`: one closed child of the target is enough. */
  anyChild?: boolean
}

const HEADINGS = {
  description: 'Description',
  design: 'Design',
  acceptance_criteria: 'Acceptance criteria',
  notes: 'Notes',
  comments: 'Comments',
}
const TYPES_THAT_ARE_NOT_WORK = new Set(['gate', 'molecule', 'message', 'merge-request', 'agent', 'role', 'rig'])
const DEFAULT_PRIORITY = 2
const LONGEST_WORD = 'conditional-blocks'.length

/** One issue record. What few requests need, such as its long text, stays in the file's bytes until it is asked for. */
export class Bead {
  readonly title: string
  /** In lower case, with underscores. */
  readonly status: string
  readonly issueType: string
  /** From 0, the most urgent, to 4. */
  readonly priority: number
  readonly assignee: string | undefined
  /** Epoch milliseconds, as are the other times. */
  readonly createdAt: number | undefined
  readonly updatedAt: number | undefined
  readonly leaseExpiresAt: number | undefined
  readonly deferUntil: number | undefined
  readonly dependencies: readonly Dependency[]
  /** What the record is, when the trackers never offer its kind as work: `a template`. */
  readonly notWork: string | undefined
  /** A field that decides readiness and could not be read. */
  readonly unreadableField: string | undefined
  readonly #json: Buffer

  constructor(
    readonly id: string,
    readonly line: number,
    record: JsonObject,
    json: Buffer,
  ) {
    this.title = (textOf(record.title) ?? '').replace(/\s{2,}|[^\S ]/g, ' ')
    this.status = textOf(record.deleted_at) ? 'tombstone' : (wordOf(record.status) ?? 'open').replace(/[- ]/g, '_')
    this.issueType = wordOf(record.issue_type) ?? 'task'
    this.priority = priorityOf(record.priority)
    this.assignee = textOf(record.assignee)
    this.createdAt = parseTime(record.created_at)
    this.updatedAt = parseTime(record.updated_at) ?? this.createdAt
    this.leaseExpiresAt = parseTime(record.lease_expires_at)
    this.deferUntil = parseTime(record.defer_until)
    this.dependencies = listOf(record.dependencies).flatMap((entry) => dependencyOf(entry) ?? [])
    this.notWork = notWork(this, record)
    this.unreadableField = unreadableField(this, record)
    this.#json = json
  }

  get closeReason(): string | undefined {
    return textOf(this.#record().close_reason)
  }

  /** The latest update, comment or heartbeat; 0 if there is none. */
  get touchedAt(): number {
    const { comments, heartbeat_at } = this.#record()
    const times = [heartbeat_at, ...listOf(comments).map((comment) => isJsonObject(comment) && comment.created_at)]
    return times.reduce((latest: number, time) => Math.max(latest, parseTime(time) ?? 0), this.updatedAt ?? 0)
  }

  /** The title on the first line, then the sections. */
  get text(): string {
    return [this.title, ...this.sections.map(([, text]) => text)].join('\n')
  }

  /** The description, design, acceptance criteria, notes and comments, as far as it has them. */
  get sections(): Array<[heading: string, text: string]> {
    const record = this.#record()
    return Object.entries(HEADINGS).flatMap(([field, heading]): Array<[string, string]> => {
      const parts = [record[field]].flat().flatMap((part) => textOf(isJsonObject(part) ? part.text : part) ?? [])
      return parts.length === 0 ? [] : [[heading, parts.join('\n').replaceAll('\r\n', '\n')]]
    })
  }

  #record(): JsonObject {
    return JSON.parse(this.#json.toString().trim())
  }
}

function dependencyOf(entry: unknown): Dependency | undefined {
  if (!isJsonObject(entry)) return undefined
  const dependsOnId = textOf(entry.depends_on_id)
  if (dependsOnId === undefined) return undefined
  const type = wordOf(entry.type) ?? 'blocks'
  if (type !== 'waits-for') return { dependsOnId, type }
  const metadata = typeof entry.metadata === 'string' ? parseJson(entry.metadata).value : entry.metadata
  return { dependsOnId, type, anyChild: isJsonObject(metadata) && metadata.gate === 'any-children' }
}

function notWork(bead: Bead, record: JsonObject): string | undefined {
  if (isSet(record.pinned) || bead.status === 'pinned') return 'pinned'
  if (isSet(record.is_template)) return 'a template'
  if (isSet(record.ephemeral) || bead.id.includes('-wisp-')) return 'ephemeral'
  return TYPES_THAT_ARE_NOT_WORK.has(bead.issueType) ? `of type ${bead.issueType}` : undefined
}

function unreadableField(bead: Bead, record: JsonObject): string | undefined {
  if (typeof (record.status ?? '') !== 'string') return 'status'
  if (record.defer_until && bead.deferUntil === undefined) return 'defer_until'
  const given = record.dependencies || []
  return Array.isArray(given) && given.length === bead.dependencies.length ? undefined : 'dependencies'
}

function priorityOf(value: unknown): number {
  if (typeof value === 'number') return value
  return Number(/^p?(\d)$/.exec(wordOf(value) ?? '')?.[1] ?? DEFAULT_PRIORITY)
}

/** In lower case a secret is no longer known for one, so anything longer than the trackers' words is masked first. */
function wordOf(value: unknown): string | undefined {
  const text = textOf(value)
  return (text !== undefined && text.length > LONGEST_WORD ? maskSecrets(text) : text)?.toLowerCase()
}

/** A log that was pasted into a bead may hold colour codes. */
function textOf(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined
  const hasCodes = value.includes('\x1b') || value.includes('\x9b')
  return (hasCodes ? stripVTControlCharacters(value) : value).trim() || undefined
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const isSet = (value: unknown): boolean => value === true || value === 1 || wordOf(value) === 'true'

export type Records = ReturnType<typeof parseRecords>
type Fault = Exclude<JsonlEntry, { kind: 'record' }>

/** Of each kind, so that many bad lines cannot hide a conflict. */
const MAX_FAULTS = 10

/** Everything in an export that does not depend on the time of asking. Beads are in the order of their first lines. */
export function parseRecords(file: Buffer) {
  const byId = new Map<string, Bead>()
  const sides = { ours: new Set<string>(), theirs: new Set<string>() }
  const faults: Fault[] = []
  const counts = { malformed: 0, conflict: 0 }
  const report = (fault: Fault): void => {
    if (counts[fault.kind]++ < MAX_FAULTS) faults.push(fault)
  }
  for (const entry of readJsonl(file)) {
    if (entry.kind !== 'record') {
      report(entry)
      continue
    }
    const { value, line, side, start, end } = entry
    const id = textOf(value.id)
    // Memories may be sensitive, and are never beads.
    if ((textOf(value._type)?.toLowerCase() ?? 'issue') !== 'issue' || side === 'base') continue
    if (id === undefined) {
      if (!('_schema' in value)) report({ kind: 'malformed', line, problem: 'has no "id" string' })
      continue
    }
    if (side) sides[side].add(id)
    const bead = new Bead(id, line, value, file.subarray(start, end))
    const earlier = byId.get(id)
    if (!earlier || (bead.updatedAt ?? 0) >= (earlier.updatedAt ?? 0)) byId.set(id, bead)
  }
  const beads = [...byId.values()]
  /** The edges that point at each id. */
  const incoming = new Map<string, { from: Bead; type: string }[]>()
  for (const from of beads) {
    for (const { dependsOnId, type } of from.dependencies) append(incoming, dependsOnId, { from, type })
  }
  const conflicted = new Set([...sides.ours].filter((id) => sides.theirs.has(id)))
  return { beads, byId, incoming, conflicted, faults, faultCount: counts.malformed + counts.conflict }
}

/** The beads that name `id` as their parent. */
export const childrenOf = (records: Records, id: string): Bead[] =>
  (records.incoming.get(id) ?? []).filter((edge) => edge.type === 'parent-child').map((edge) => edge.from)
