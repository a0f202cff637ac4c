import { LIMITS } from '../base/limits.js'
import { oneLine } from '../base/lines.js'
import type { Bead, Ledger } from '../beads/ledger.js'
import { MASK, maskSecrets } from '../privacy/redact.js'
import { type Frame, framesIn } from '../runners/logs/log.js'
import type { FileSource } from '../workspace/file-source.js'
import { textOfPattern } from './names.js'
import { type Pointer, type Query, queryOf } from './query.js'

const MAX_TITLE_CHARACTERS = 240
const OPENING_CHARACTERS = 500
const MAX_NEIGHBOURS = 40

/** How much a neighbour's commits say about the bead itself. */
const NEARNESS = { parent: 0.5, child: 0.7, blocker: 0.7, dependent: 0.4, related: 0.6, sibling: 0.5 }

/** The query of typed words or of a pasted report. */
export function textQuery(query: string, files: FileSource, root: string, source = 'the request'): Query {
  // It is masked before it is cut, since a value is known by what stands before it.
  const masked = maskSecrets(query)
  const body = withoutComments(masked).trim() || masked.trim()
  const title = titleOf(body)
  const rest = body.slice(title.length).trim()
  return queryOf(rest === '' ? 'short' : 'report', {
    title,
    body,
    context: rest.slice(0, OPENING_CHARACTERS),
    pointers: framePointers(framesIn(withPlaces(body), files, root), `${source} cites`),
  })
}

export function beadQuery(bead: Bead, ledger: Ledger, files: FileSource, root: string): Query {
  const neighbours = ledger.neighbours(bead).slice(0, MAX_NEIGHBOURS)
  const openingOf = ({ text }: Bead): string => maskSecrets(text.slice(0, LIMITS.queryBytes)).slice(0, 2000)
  const context = neighbours.map((near) => (near.relation === 'parent' ? openingOf(near.bead) : near.bead.title))
  // The work of an epic is that of its child, and the epic's own words are only the context.
  const child = ledger.workingChild(bead)
  const text = child && bead.issueType === 'epic' ? child.text : [bead.text, child?.text ?? ''].join('\n').trimEnd()
  if (text === child?.text) context.unshift(openingOf(bead))
  return {
    ...textQuery(text.slice(0, LIMITS.queryBytes), files, root, 'the bead'),
    kind: 'bead',
    context: context.join('\n'),
    beads: new Map([[bead.id, 1], ...neighbours.map((near) => [near.bead.id, NEARNESS[near.relation]] as const)]),
  }
}

/** A log with no frame below another, such as a compiler's, holds no trace. */
const howLogPoints = (frames: Frame[]): string =>
  frames.some(({ depth }) => depth > 0) ? 'the trace passes' : 'the log cites'

export const framePointers = (frames: Frame[], how = howLogPoints(frames)): Pointer[] =>
  frames.map(({ path, line, depth }) => ({
    path,
    ...oneLine(line),
    strength: 1 / Math.sqrt(1 + depth),
    why: `${how} line ${line}`,
  }))

/** "show.go at lines 10, 25 and 40" becomes the places show.go:10, show.go:25 and show.go:40. */
const withPlaces = (text: string): string =>
  text.replace(
    /(?<![\w./-])([\w./-]{1,200}\.\w{1,6})`?,? (?:at |on |\()?lines? (\d+(?:(?:-\d+)?(?:,? and |, )\d+){0,9})/gi,
    (_, path: string, numbers: string) => Array.from(numbers.split(/,? and |, /), (at) => `${path}:${at}`).join('\n'),
  )

function titleOf(body: string): string {
  const [firstLine = ''] = body.slice(0, MAX_TITLE_CHARACTERS).split('\n')
  if (firstLine.length < MAX_TITLE_CHARACTERS) return firstLine
  return firstLine.slice(0, firstLine.lastIndexOf(' ') + 1 || undefined)
}

/** An issue template's instructions sit in HTML comments. */
const withoutComments = (text: string): string =>
  text
    .split('<!--')
    .map((part, index) => (index > 0 && part.includes('-->') ? part.slice(part.indexOf('-->') + 3) : part))
    .join('')

/** Patterns add their words to what the request says in words. With no other signal, they are the request. */
export function withPatterns(queries: readonly Query[], patterns: readonly string[]): Query[] {
  if (patterns.length === 0) return [...queries]
  const words = patterns.map((pattern) => textOfPattern(maskSecrets(pattern).replaceAll(MASK, ' '))).join(', ')
  // An indented line is read as code, in which each word is meant as a name.
  return (queries.length > 0 ? queries : [queryOf('short', { title: words })]).map((query) => ({
    ...query,
    kind: query.kind === 'short' ? 'guided' : query.kind,
    body: `${query.body}\n\t${words}`,
  }))
}
