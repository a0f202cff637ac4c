// The offers of what the task names: a definition, a file, a message or a rare name.
import { groupBy, sum } from '../base/collections.js'
import { contains, holdsLine, oneLine } from '../base/lines.js'
import { folderOf } from '../base/paths.js'
import { identifiersOf, squash } from '../base/words.js'
import type { Defined } from '../graph/names/meaning.js'
import { type Definition, isNamed, isTestCode, isType } from '../languages/definition.js'
import { headerOf } from '../languages/outline/header.js'
import { isOwnSource } from '../languages/roles.js'
import type { QueryMatch } from '../rank/query-match.js'
import type { SearchResult } from '../rank/search-result.js'
import type { Hits } from '../search/grep.js'
import { isCompound, textOfPattern, type WrittenName } from '../task/names.js'
import { originOf, type Pointer } from '../task/query.js'
import { NEEDS } from './needs.js'
import type { Shortlist } from './shortlist.js'
import { inContext, type OfferSource, offerOf, SHORT_FILE_BYTES, wholeAround } from './source.js'

/** A name that more files define as exactly is shown only in the likeliest. */
const MAX_ANSWERS = 4
/** With several names, each need is divided by their number to this power. */
const CROWDING = 0.7
/** A name that more files define is told apart only by its owner, or by the ranking. */
const MAX_DEFINITIONS = 3
/** Even a file that the ranking overlooked may hold the definition that is meant. */
const FILE_PROBABILITY = { least: 0.01, possible: 0.05, trusted: 0.15, likely: 0.3 }

const MAX_MEMBERS = 40
const MAX_FILES = { named: 16, withPattern: 12, withMessage: 2 }

/** The files that these offers may lie in, so that they can be opened first. */
export const namedPaths = ({ matches, scan }: SearchResult, files: Shortlist): string[] => [
  ...matches.flatMap((match) => [
    ...match.answers.keys(),
    ...meantDefinitions(match, files).map(({ path }) => path),
    ...filesNamedBy(match),
  ]),
  ...scan.rare.flatMap(({ lines }) => [...lines.keys()].filter(isOwnSource)),
]

export const exactAnswers: OfferSource = (input) =>
  input.found.matches.flatMap(({ answers }) =>
    [...answers].flatMap(([path, answer]) => {
      const isBest = path === input.files.bestSource
      const isRare = [...answers.values()].filter(({ fit }) => fit >= answer.fit).length <= MAX_ANSWERS
      const place = { ...answer, path, why: answer.via, need: isBest ? 1 : NEEDS.otherAnswer }
      return isBest || isRare ? wholeAround(input, place) : []
    }),
  )

export const namedDefinitions: OfferSource = (input) =>
  input.found.matches.flatMap((match) =>
    meantDefinitions(match, input.files).flatMap(({ path, definition, need }) =>
      wholeAround(input, { ...definition, path, need, why: `is named in ${originOf(match.query)}` }),
    ),
  )

function meantDefinitions({ query, definitions }: QueryMatch, files: Shortlist): Array<Defined & { need: number }> {
  const named = query.names
    .map((name) => ({ place: name.place, meant: meantBy(name, definitions.get(name.text) ?? [], files) }))
    .filter(({ meant }) => meant.length > 0)
  const count = sum(named, ({ place }) => (place === 'snippet' ? 0.2 : 1))
  return named.flatMap(({ place, meant }) =>
    meant.map(([defined, share]) => ({
      ...defined,
      need: (share * NEEDS.named[place]) / Math.max(1, count) ** CROWDING,
    })),
  )
}

/** The likeliest of a name's definitions, each with its share. */
function meantBy(name: WrittenName, all: readonly Defined[], files: Shortlist): Array<[Defined, share: number]> {
  const { text, owner, place } = name
  const probabilityOf = ({ path }: Defined): number =>
    files.offered.find((file) => file.path === path)?.probability ?? 0
  const isOwned = ({ path, definition }: Defined): boolean => {
    const modules = path.replace(/\.\w+$/, '').split('/')
    return [definition.parents.at(-1) ?? '', ...modules.slice(-2)].map(squash).includes(squash(owner ?? '.'))
  }
  const owned = owner ? all.filter(isOwned) : []
  // `buffer.write` is not just any `write`, unless the ranking finds it in a likely file.
  const isPlausible = (each: Defined): boolean =>
    !owner || isCompound(text) || probabilityOf(each) >= FILE_PROBABILITY.likely
  const fitting = withoutBlocks(owned.length > 0 ? owned : all.filter(isPlausible))
  const weightOf = (each: Defined): number =>
    (probabilityOf(each) + FILE_PROBABILITY.least) *
    (each.definition.lastLine - each.definition.firstLine < 2 ? 0.2 : 1)
  const total = sum(fitting, weightOf)
  // A name in passing, or a plain one such as `push`, is seldom worth reading in a file that is otherwise unlikely.
  const trustIn = (each: Defined): number =>
    owned.length > 0 || (isCompound(text) && place === 'title')
      ? 1
      : Math.min(1, weightOf(each) / FILE_PROBABILITY.trusted)
  return fitting
    .filter((each) => fitting.length <= MAX_DEFINITIONS || probabilityOf(each) > FILE_PROBABILITY.possible)
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, 2)
    .map((defined) => [defined, (trustIn(defined) * weightOf(defined)) / total])
}

/** Rust's `impl` blocks and Swift's extensions bear the name of their type, whose declaration comes first. */
const withoutBlocks = (all: readonly Defined[]): Defined[] =>
  all.filter(
    (each, at) =>
      each.definition.kind !== 'container' ||
      !all.slice(0, at).some(({ path, definition }) => path === each.path && isType(definition)),
  )

/** The blocks and methods that stand apart from the declaration of a type that the task names, each at least as a pointer. */
export const membersOfNamedType: OfferSource = (input) =>
  input.found.matches.flatMap((match) =>
    meantDefinitions(match, input.files)
      .filter(({ definition, need }) => isType(definition) && need >= NEEDS.namedFile)
      .flatMap(({ path: home, definition: type }) => {
        const isMember = (each: Definition): boolean =>
          each.kind === 'container'
            ? each.name === type.name
            : each.parents.length === 1 && each.parents[0] === type.name
        const why = `belongs to ${type.name}, which ${originOf(match.query)} names`
        return input.files.all
          .filter(({ path, role }) => role === 'source' && folderOf(path) === folderOf(home))
          .filter(({ path }) => path === home || /\.(?:go|rs)$/.test(path))
          .flatMap(({ path, lines }) => {
            const all = input.found.file(path).outline.filter(isMember)
            const outers = all.concat(path === home ? type : [])
            const apart = all.filter(
              (each) => !outers.some((outer) => (outer !== each || each === type) && contains(outer, each)),
            )
            return apart.slice(0, MAX_MEMBERS).flatMap((each) => {
              const need = lines.size(each) <= SHORT_FILE_BYTES ? NEEDS.member / apart.length : NEEDS.pointer
              return offerOf(input, { ...each, path, need, why, origin: 'member' }, [each])
            })
          })
      }),
  )

const filesNamedBy = (match: QueryMatch): string[] =>
  match.query.bodyIsCode ? [] : [...match.namedPaths()].slice(0, MAX_FILES.named)

export const namedFiles: OfferSource = (input) =>
  input.found.matches.flatMap((match) => {
    const files = filesNamedBy(match).flatMap((path) => input.files.at(path) ?? [])
    const need = NEEDS.named.prose / files.length ** CROWDING
    return files.flatMap(({ path, lines }) => {
      const why = match.query.pointers.find((at) => at.path === path)?.why ?? `is named in ${originOf(match.query)}`
      const whole = { path, need, why, firstLine: 1, lastLine: lines.count }
      return lines.count > 0 && lines.bytes.length <= SHORT_FILE_BYTES ? offerOf(input, whole, []) : []
    })
  })

/** The definitions whose names a pattern gives. Of several with one name, those in likelier files come first. */
export const patternDefinitions: OfferSource = (input) =>
  input.found.scan.hits.flatMap(({ pattern, lines: matched, siblingOf }) => {
    const names = new Set(siblingOf ? [] : identifiersOf(textOfPattern(pattern)).map(squash))
    const files = input.files.all.filter(({ role, path }) => role === 'source' && matched.has(path))
    const defined = files.slice(0, MAX_FILES.withPattern).flatMap(({ path, lines }) => {
      const isMatched = (each: Definition): boolean =>
        (matched.get(path) ?? []).some((line) => holdsLine(each, line) && lines.text(oneLine(line)).includes(each.name))
      const own = input.found.file(path).outline.filter((each) => isNamed(each) && names.has(squash(each.name)))
      return own.flatMap((each) => (!isTestCode(each) && isMatched(each) ? { ...each, path } : []))
    })
    return [...groupBy(defined, ({ name }) => name)].flatMap(([name, alike]) =>
      alike.flatMap((each, at) =>
        wholeAround(input, { ...each, need: NEEDS.pattern / (1 + at) ** 3, why: `defines ${name}` }),
      ),
    )
  })

const isMessage = ({ pattern }: Hits): boolean => pattern.includes(' ')

export const quotedMessages: OfferSource = (input) =>
  input.found.scan.rare.filter(isMessage).flatMap(({ pattern, lines }) => {
    const places = [...lines].flatMap(([path, numbers]) =>
      isOwnSource(path) ? numbers.map((line) => ({ path, ...oneLine(line) })) : [],
    )
    return (places.length > MAX_FILES.withMessage ? [] : places).flatMap((at) =>
      wholeAround(input, { ...at, need: NEEDS.message / places.length, why: `contains "${pattern}"` }),
    )
  })

/** The lines of source that contain a rare name of the task, such as a column or a platform. An import says little. */
export const rareNameLines: OfferSource = (input) =>
  input.found.scan.rare
    .filter((hits) => !isMessage(hits) && !input.files.isForProse)
    .flatMap(({ pattern, lines }) => {
      const why = `contains ${pattern}`
      const places = [...lines].flatMap(([path, numbers]) =>
        numbers
          .filter((line) => isOwnSource(path) && line > headerOf(path, input.found.file(path).lines).lastLine)
          .map((line) => ({ path, ...oneLine(line), strength: 1, why })),
      )
      const needOf = ({ path }: Pointer): number =>
        (NEEDS.rareName * (FILE_PROBABILITY.least + (input.files.at(path)?.probability ?? 0))) /
        Math.sqrt(places.length)
      // In the likeliest file, a few lines around it would only send the reader back for the function.
      return places.flatMap((at) =>
        at.path === input.files.bestSource
          ? wholeAround(input, { ...at, need: needOf(at), origin: 'mention' })
          : inContext(input, [at], needOf, 'mention'),
      )
    })
