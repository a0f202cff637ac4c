import { groupBy } from '../../base/collections.js'
import { FIT, fitOf, mayHoldFrame } from './formats.js'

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
export function withoutPrefixes(lines: string[]): string[] {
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
