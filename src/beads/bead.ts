import { stripVTControlCharacters } from 'node:util'
import { isJsonObject, type JsonObject, parseJson } from '../base/jsonl.js'
import { parseTime } from '../base/time.js'
import { maskSecrets } from '../privacy/redact.js'

/** An edge from a dependent to its blocker, or from a child to its parent. */
export interface Dependency {
  dependsOnId: string
  type: string
  /** For `waits-for`: one closed child of the target is enough. */
  anyChild?: true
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

/** One issue record. Its long text stays in the file's bytes until it is asked for. */
export class Bead {
  readonly title: string
  /** In lower case, with underscores. */
  readonly status: string
  readonly issueType: string
  /** From 0, the most urgent, to 4. */
  readonly priority: number
  readonly assignee: string | undefined
  readonly closeReason: string | undefined
  /** Epoch milliseconds, as are the other times. */
  readonly createdAt: number | undefined
  readonly updatedAt: number | undefined
  /** The latest update, comment or heartbeat. */
  readonly touchedAt: number | undefined
  readonly leaseExpiresAt: number | undefined
  readonly deferUntil: number | undefined
  readonly dependencies: readonly Dependency[]
  readonly labels: readonly string[]
  /** What the record is, when the trackers never offer its kind as work: `a template`. */
  readonly notWork: string | undefined
  /** A field that decides readiness and could not be read. */
  readonly unreadableField: string | undefined
  readonly #file: Buffer
  readonly #start: number
  readonly #end: number

  constructor(
    readonly id: string,
    readonly line: number,
    record: JsonObject,
    source: { file: Buffer; start: number; end: number },
  ) {
    this.title = (textOf(record.title) ?? '').replace(/\s{2,}|[^\S ]/g, ' ')
    this.status = textOf(record.deleted_at) ? 'tombstone' : (wordOf(record.status) ?? 'open').replace(/[- ]/g, '_')
    this.issueType = wordOf(record.issue_type) ?? 'task'
    this.priority = priorityOf(record.priority)
    this.assignee = textOf(record.assignee)
    this.closeReason = textOf(record.close_reason)
    this.createdAt = parseTime(record.created_at)
    this.updatedAt = parseTime(record.updated_at) ?? this.createdAt
    const commented = listOf(record.comments).flatMap((comment) => (isJsonObject(comment) ? comment.created_at : []))
    const touches = [record.heartbeat_at, ...commented].map((time) => parseTime(time) ?? 0)
    this.touchedAt = touches.reduce((a, b) => Math.max(a, b), this.updatedAt ?? 0) || undefined
    this.leaseExpiresAt = parseTime(record.lease_expires_at)
    this.deferUntil = parseTime(record.defer_until)
    this.dependencies = listOf(record.dependencies).flatMap((entry) => dependencyOf(entry) ?? [])
    this.labels = listOf(record.labels).flatMap((label) => textOf(label) ?? [])
    this.notWork = notWork(this, record)
    this.unreadableField = unreadableField(this, record)
    this.#file = source.file
    this.#start = source.start
    this.#end = source.end
  }

  /** The title on the first line, then the description, design, acceptance criteria, notes and comments. */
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
    return JSON.parse(this.#file.toString('utf8', this.#start, this.#end).trim())
  }
}

function dependencyOf(entry: unknown): Dependency | undefined {
  if (!isJsonObject(entry)) return undefined
  const dependsOnId = textOf(entry.depends_on_id)
  if (dependsOnId === undefined) return undefined
  const type = wordOf(entry.type) ?? 'blocks'
  if (type !== 'waits-for') return { dependsOnId, type }
  const metadata = typeof entry.metadata === 'string' ? parseJson(entry.metadata).value : entry.metadata
  return isJsonObject(metadata) && metadata.gate === 'any-children'
    ? { dependsOnId, type, anyChild: true }
    : { dependsOnId, type }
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
export const textOf = (value: unknown): string | undefined =>
  (typeof value === 'string' && stripVTControlCharacters(value).trim()) || undefined
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])
const isSet = (value: unknown): boolean => value === true || value === 1 || wordOf(value) === 'true'
