import { groupBy } from '../../base/collections.js'
import { FIT, fitOf, mayHoldFrame } from './formats.js'

/** Frames and test names are short, so nothing past this is read, and no pattern sees a long input. */
const LONGEST_LINE = 1000

/** A move to the first column starts the line anew, as a carriage return does. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes are made of control characters.
const LINE_END = /[\r\n]+|\x1b\[1?G/

const TERMINAL_ESCAPE = new RegExp(
  [
    // A colour, a movement or a choice of character set, also as pagers, syslog and string literals write the escape.
    String.raw`(?:\x1b|␛|\^\[|ESC|#033|\\(?:033|x1[bB]|u001[bB]|e))(?:\[[0-?]{0,40}[@-~]|[()][0B])`,
    // A link, a window title or a time stamp that only a terminal sees.
    String.raw`[\x1b␛][\]_P^][^\x07\x1b␛]{0,400}(?:\x07|[\x1b␛]\\)`,
    String.raw`\x1b[ -/]?[0-~]|[\x00-\x08\x0e\x0f\ufeff]`,
  ].join('|'),
  'g',
)

/** A CI system's mark on a single line. */
const ANNOTATION = /(?<!\S)(?:##\[\w{1,10}\]|::(?:group|error|warning)::)/

export const withoutEscapes = (text: string): string => text.replace(TERMINAL_ESCAPE, '')

/** The lines as their program wrote them, trimmed, without what terminals, CI systems and containers add. */
export function linesOfLog(text: string): string[] {
  const shown = (line: string): string => withoutEscapes(line.slice(0, 2 * LONGEST_LINE)).replace(ANNOTATION, '')
  const lines = unpasted(text).split(LINE_END)
  const bare = withoutPrefixes(lines.flatMap((line) => shown(line).trim() || []))
  return bare.flatMap((line) => line.slice(0, LONGEST_LINE) || [])
}

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: '<', gt: '>', amp: '&', nbsp: ' ' }
const ESCAPED: Record<string, string> = { n: '\n', r: '\n', t: '\t' }
const SPACE_BEFORE_FRAME =
  / (?=File "[^"\n]{1,500}", line \d|at (?:[^\s()]{1,200} ){0,2}[^\s()]{0,200}\([^()\n]{1,500}:\d+\))/g
const FRAME_END = /(?:, line \d.*|call last\):|:\d+\)) *$/

/** The text with plain spaces, and without the marks that cannot be seen. */
export const withPlainSpaces = (text: string): string =>
  text
    .replace(/[\u00a0\u2000-\u200a\u202f\u3000]/g, ' ')
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069]/g, '')

export const withPlainQuotes = (text: string): string => text.replace(/[“”„]/g, '"').replace(/[‘’]/g, "'")

/** A log as it was before it was copied through a browser, chat, mail or JSON. */
export function unpasted(log: string): string {
  const text = withPlainSpaces(withoutHtml(log.replace(/.+/g, withoutJsonEscapes)))
    .replace(/[\u0085\u2028\u2029]/g, '\n')
    // Elsewhere a curly quote may be part of a test's title.
    .replace(/\b(?:File|thread) [“”„‘][^“”‘’\n]{1,500}[“”‘’]/g, withPlainQuotes)
  // Pasting into a field of one line joins the frames of a trace, so they are split again.
  return text.replace(SPACE_BEFORE_FRAME, (space, at) =>
    FRAME_END.test(text.slice(Math.max(0, at - 300), at)) ? '\n' : space,
  )
}

/** Decodes entities only in a log that is escaped as a whole, since a test may print HTML of its own. */
function withoutHtml(log: string): string {
  const text = log.replace(/<br ?\/?>/g, '\n')
  const isEscaped = /&(?:nbsp|#160);/.test(text) || (/&(?:quot|#34|#x22|[lg]t);/.test(text) && !/[<>]/.test(text))
  if (!isEscaped) return log
  return text.replace(/&(?:#(x[\da-f]{1,4}|\d{1,4})|(\w{2,4}));/gi, (entity, code?: string, name = '') =>
    code ? String.fromCharCode(Number(`0${code}`)) : (ENTITIES[name] ?? entity),
  )
}

/** Decodes a trace inside a JSON string, as structured logs and the replies of tools hold it. */
function withoutJsonEscapes(line: string): string {
  if (!/\\n(?: |\\t){0,20}(?:File \\"|at \S.{0,300}:\d|FAIL|--- FAIL|\/\S{1,300}\.go:\d)/.test(line)) return line
  // An assertion may quote such a string, but then the line is no JSON.
  if (!/^[^"']{0,100}[{[]\s?"|^\s*"|^[^"]*(?:\\"|$)/.test(line)) return line
  return line.replace(/\\(u[\da-f]{4}|.)/gi, (_, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  )
}

/** A piece of a prefix ends at a space or a separator. The colons of a time do not end it. */
const PIECE = /\s*((?:[^\s\]|>:+]|:(?=\d))*[\]|>:+]?)/y
const MOST_PIECES = 24
const LONGEST_PREFIX = 300
/** The output of other programs may stand between two lines of one. */
const NEIGHBOURS = [-1, 1, -2, 2, -3, 3, -4, 4]
/** Fewer lines than this may start alike because they repeat a test's title. */
const FEWEST_SHARING = 3
const MOST_SEARCHED_LINES = 2000
/** Only such lines are worth trying against every format. */
const MAY_SHOW_FAILURE = /fail|error|exception|panic|assert|expect|traceback|not ok|[●✖✗✘❌]/i
/** A start that holds a time or ends in a bar or bracket is plainly a prefix, and not a test's title. */
const PLAIN_PREFIX = /\d:\d\d|[|\]]\s*$/

/** A place at which a prefix could end. Prefixes that differ only in their times and numbers have one shape. */
interface Cut {
  shape: string
  rest: string
}

/**
 * The lines without the times, steps and service names that stand before them. No list of these could be complete, so
 * they are learnt from the log: a prefix is what neighbouring lines share, and what hides a known form on one of them.
 */
function withoutPrefixes(lines: string[]): string[] {
  const prefixes = new Set<string>()
  /** The shapes that lead to a prefix. */
  const openings = new Set([''])
  const knownCuts = (line: string): Cut[] =>
    cutsOf(line, (shape) => openings.has(shape)).filter(({ shape }) => shape === '' || prefixes.has(shape))

  const searched = [...lines.keys()].filter((at) => mayShowFailure(lines[at] ?? ''))
  const stride = Math.ceil(searched.length / MOST_SEARCHED_LINES)
  // Counted from the end, where a failure usually stands.
  for (const at of searched.filter((_, place) => (searched.length - 1 - place) % stride === 0)) {
    if (knownCuts(lines[at] ?? '').some(({ rest }) => fitOf(rest) === FIT.start)) continue
    const cuts = sharedCuts(lines, at)
    const end = indexOfBest(cuts)
    for (const { shape } of cuts.slice(0, end + 1)) openings.add(shape)
    prefixes.add(cuts[end]?.shape ?? '')
  }

  const bare = lines.map((line) => {
    const [longest, ...shorter] = knownCuts(line).reverse()
    const rest = longest?.rest ?? line
    if (shorter.length === 0 || !mayShowFailure(line) || fitOf(rest) !== FIT.none) return rest
    // What is a prefix on one line may be part of the form of another, as `[ERROR]` is.
    return shorter.find((cut) => fitOf(cut.rest) === FIT.start)?.rest ?? rest
  })
  return byService(lines, bare)
}

/** How Compose, kubectl and concurrently, `docker build`, journald, and turbo and pnpm say who wrote a line. */
const SERVICE =
  /(?:^| )([a-z][\w.-]*) *\||(?:^| )\[(\d\d?|[a-z@][^\]]*)\]|(?:^| )(#\d+) \d| ([a-z][\w.-]*)\[\d+\]:|^([a-z@][\w@./-]*[: ][\w:-]+):/i
const LEVEL_OR_STREAM = /^(?:std(?:out|err)|trace|debug|info|warn(?:ing)?|error|fatal) *$/i

/** The bare lines, with those of each program together, since programs that share a log cut into each other's traces. */
function byService(lines: string[], bare: string[]): string[] {
  let service = ''
  const groups = groupBy(bare.entries(), ([at, rest]) => {
    const line = lines[at] ?? ''
    // The prefix of a program that printed nothing of note was not learnt.
    const prefix =
      line.slice(0, line.length - rest.length) || ((service && /^[a-z][\w.-]* +\| /i.exec(line)?.[0]) ?? '')
    const name = SERVICE.exec(prefix)?.slice(1).find(Boolean)
    if (name && !LEVEL_OR_STREAM.test(name)) service = name
    return service
  })
  return [...groups.values()].flat().map(([, rest]) => rest)
}

const mayShowFailure = (line: string): boolean => MAY_SHOW_FAILURE.test(line) || mayHoldFrame(line)

/** The index of the first cut whose rest fits a known format best. */
function indexOfBest(cuts: Cut[]): number {
  const fits: number[] = []
  for (const { rest } of cuts) {
    fits.push(fitOf(rest))
    if (fits.at(-1) === FIT.start) break
  }
  return fits.indexOf(Math.max(...fits))
}

/** The cuts of a line that several lines nearby have too. A place in a file is never part of a prefix. */
function sharedCuts(lines: string[], at: number): Cut[] {
  const line = lines[at] ?? ''
  const prefixOf = ({ rest }: Cut): string => line.slice(0, line.length - rest.length)
  const own = cutsOf(line).filter((cut) => !mayHoldFrame(prefixOf(cut)))
  if (lines.length === 1) return own
  const shapes = new Set(own.map(({ shape }) => shape))
  const nearby = NEIGHBOURS.flatMap((step) => lines[at + step] ?? [])
  const shared = nearby.map((other) => cutsOf(other, (shape) => shapes.has(shape)).length).sort((a, b) => b - a)
  const widely = shared[Math.min(FEWEST_SHARING, Math.ceil(nearby.length / 2)) - 1] ?? 0
  const plain = own.slice(0, shared[0]).findLastIndex((cut) => PLAIN_PREFIX.test(prefixOf(cut)))
  return own.slice(0, Math.max(widely, plain + 1))
}

/** The cuts of a line from its start onwards, for as long as `isWanted` accepts their shape. */
function cutsOf(line: string, isWanted: (shape: string) => boolean = () => true): Cut[] {
  const cuts: Cut[] = []
  for (let shape = '', end = 0; isWanted(shape) && end <= LONGEST_PREFIX && cuts.length <= MOST_PIECES; ) {
    cuts.push({ shape, rest: line.slice(end).trimStart() })
    PIECE.lastIndex = end
    const [whole = '', piece = ''] = PIECE.exec(line) ?? []
    if (piece === '') break
    end += whole.length
    shape += ` ${piece.replace(/\w+/g, (word) => (/\d/.test(word) ? '0' : word)).replace(/0(?:[.,:]0)+/g, '0')}`
  }
  return cuts
}
