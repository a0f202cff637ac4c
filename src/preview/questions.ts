import { firstOf } from '../base/collections.js'
import type { Diagnostic } from '../base/diagnostics.js'
import { firstFew } from '../base/phrases.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { startParser } from '../languages/names/parser.js'
import { quoteWords } from '../runners/command-line/arguments.js'
import type { Snapshot } from '../workspace/snapshot.js'

const NAMED_USES = 5

/** For a question about one name or the whole workspace: the short answer, and the command that gives all of it. */
export async function betterQuestion(
  query: string | undefined,
  snapshot: Snapshot,
  graph: WorkspaceGraph,
): Promise<Diagnostic[]> {
  const question = questionIn(query)
  if (!question) return []
  const note = (answer: string, command: string, gives: string): Diagnostic[] => [
    { reason: 'better_question', message: `${answer}\`${command}\` ${gives}.`, action: `Run ${command}.` },
  ]
  if (question.about === 'map')
    return note('', 'ctx map', 'gives an overview: folders, entry points, key definitions and commands')
  await startParser()
  const { binderFor, findSymbols } = await import('../lookups/subject.js')
  const { UseFinder } = await import('../graph/names/uses.js')
  const binder = binderFor([question.name], graph.binder)
  const { word, hits, symbols } = findSymbols(question.name, snapshot, binder)
  if (symbols.length === 0) return []
  const found = symbols.length === 1 ? new UseFinder(binder).find(word, symbols, hits) : []
  const uses = found.filter(({ certain, kind }) => certain && kind !== 'import')
  const places = uses.map(({ path, line }) => `${path}:${line}`)
  const answer = uses.length > 0 ? `${question.name} is used at ${firstFew(places, NAMED_USES, 'line')}. ` : ''
  return note(answer, `ctx symbol ${quoteWords([question.name])}`, 'lists its definition and every use')
}

/** A query that `ctx symbol` or `ctx map` answers better than a bundle does. */
export type Question = { about: 'symbol'; name: string } | { about: 'map' }

const LONGEST_QUESTION = 200
const KIND = '(?:(?:the|function|method|class|type|struct|interface|constant|variable|symbol|func|def) )*'
const NAME = String.raw`${KIND}[\x60'"]?([\w$]+(?:(?:\.|::|#)[\w$]+)*)(?:\(\))?[\x60'"]?(?: (?:function|method|class|type))?`
const END = String.raw`(?: (?:in|across|from|anywhere|here|and|at)\b.*)?[\s?.!]*$`
const ABOUT_USES = [
  String.raw`\b(?:who|what|which(?: \w+)?|where|everything that|places? that|code that|anything|anyone)(?: else| all| still)? (?:calls?|uses?|imports?|invokes?|references?|depends? on|(?:is|are) (?:calling|using)) ${NAME}${END}`,
  String.raw`\b(?:callers?|call[ -]?sites?|usages?|uses|users|references?|calls|invocations?|definition) (?:of|to|for) ${NAME}${END}`,
  String.raw`\b(?:where|how)(?: is| are|'s| does| do we (?:call|use)) ${NAME}(?: (?:is |gets? |being )?(?:used|called|referenced|imported|invoked|defined|declared))${END}`,
  String.raw`\bwhere do(?:es)? \w+ (?:call|use) ${NAME}${END}`,
  String.raw`\bis ${NAME} (?:still |ever )?(?:used|unused|called|dead code)${END}`,
  String.raw`\bwhat (?:breaks|would break|will break) if \w+ (?:change|rename|remove|delete) ${NAME}${END}`,
  `^${NAME} (?:callers|usages|references|call sites)${END}`,
].map((source) => new RegExp(source, 'i'))

const WHOLE = `(?:(?:this|the|our|whole|entire) )+(?:repo|repository|code ?base|project|workspace|monorepo|code|app)(?:'s)?`
const ABOUT_THE_WHOLE = new RegExp(
  [
    String.raw`\b(?:overview|tour|summary|map|structure|layout|architecture|lay of the land|introduction) (?:of|to) ${WHOLE}`,
    String.raw`\b(?:explain|describe|summari[sz]e|explore|understand|walk me through|show me around|tell me about|orient me in|familiar with|new to) ${WHOLE}(?: (?:structure|layout|architecture|to me|for me))?`,
    String.raw`\b(?:what is|what's|what does|how is|how does|what's in|what is in) ${WHOLE}(?: (?:about|for|do|work|structured|organi[sz]ed|laid out))?`,
    `^(?:(?:give|show) me )?(?:an? |the )?(?:(?:high[- ]level|quick|repo|repository|project|code ?base|folder|directory) )*(?:overview|structure|layout|architecture)`,
    `^where (?:do|should) i (?:start|begin)`,
  ]
    .map((source) => String.raw`${source}(?:,? please)?\s*(?:[?.!,]|$)`)
    .join('|'),
  'i',
)

/** Each form above has one of these. The forms are slow to compile, and most queries need none. */
const HINTS = {
  uses: /\b(?:wh(?:o|at|ich|ere)|how|is|that|any\w+|call\w*|usages|references)\b|\b(?:us|ref|invo|defin)\w+ (?:of|to|for) /i,
  whole:
    /(?:this|the|our|whole|entire) (?:repo|code|proj|works|mono|app)|overview|structure|layout|architecture|where/i,
}

export function questionIn(query = ''): Question | undefined {
  const text = query.length > LONGEST_QUESTION ? '' : query.trim().replace(/\s+/g, ' ')
  const name = HINTS.uses.test(text) && firstOf(ABOUT_USES, (form) => form.exec(text)?.[1])
  if (name) return { about: 'symbol', name }
  return HINTS.whole.test(text) && ABOUT_THE_WHOLE.test(text) ? { about: 'map' } : undefined
}
