// The offers that lie one edge from the likeliest lines: the definitions that they use, and their users.
import { groupBy, sum, unique } from '../base/collections.js'
import { contains, LineIndex, oneLine, overlaps } from '../base/lines.js'
import { isDistinct, isWholeAt, wordStem, wordsOf } from '../base/words.js'
import type { Offer } from '../bundle/offer.js'
import type { Reference } from '../graph/references.js'
import { isNamed, isTestCode } from '../languages/definition.js'
import { headerOf } from '../languages/outline/header.js'
import { roleOf } from '../languages/roles.js'
import { isFailingTest } from './given.js'
import { NEEDS } from './needs.js'
import type { Shortlist } from './shortlist.js'
import { inContext, type OfferSource, wholeAround } from './source.js'

/** Edges are followed from this many of the likeliest offers, if they are this likely, and from as many failing tests. */
const SEEDS = { most: 2, leastNeed: 0.25 }
/** A test uses much that only sets it up, which mostly lies outside this many of the likeliest files. */
const NEAR_FILES = 5
/** How much likelier a look-up is for a name that shares a word with the task, and for one that the key line uses. */
const WEIGHT = { taskWord: 3, keyLine: 3 }
const MAX_USED = 4
/** This many small helpers of the likeliest function go with it, each up to this size. */
const HELPERS = { most: 3, bytes: 700 }

/** The offers of source that the work may edit, likeliest first. */
export const likeliestOf = (offers: readonly Offer[], { targets }: Shortlist): Offer[] =>
  offers
    .filter(({ file, range, origin }) => range && file.role === 'source' && targets.includes(file) && origin !== 'edge')
    .filter(({ definitions: [first] }) => first?.kind !== 'test')
    .sort((a, b) => b.need - a.need)

/** The offers whose references are worth following. */
export function seedsOf(direct: readonly Offer[], files: Shortlist): Offer[] {
  const tests = direct.filter(isFailingTest)
  const likely = files.isReview || files.isLookUp ? [] : likeliestOf(direct, files)
  return [
    ...tests.slice(0, tests.length > 2 * SEEDS.most ? 0 : SEEDS.most),
    ...likely.filter(({ need, definitions }) => need >= SEEDS.leastNeed && definitions.length > 0).slice(0, SEEDS.most),
  ]
}

/** The few definitions in source that a reader of `seed` is likeliest to look up, each with its share. */
export function mostUsed(seed: Offer, references: readonly Reference[], files: Shortlist): Array<[Reference, number]> {
  const { file, range } = seed
  const taskWords = new Set(files.queries.flatMap(({ title }) => wordsOf(title)).map(wordStem))
  const key = seed.focusLine?.() ?? 0
  const weightOf = (uses: Reference[]): number => {
    const words = wordsOf(uses[0]?.definition.name ?? '').filter((word) => taskWords.has(wordStem(word)))
    const isKey = uses.some(({ line }) => Math.abs(line - key) <= (isFailingTest(seed) ? 0 : 1))
    return (1 + WEIGHT.taskWord * words.length) * (isKey ? WEIGHT.keyLine : 1)
  }
  const isInSeed = ({ path, definition }: Reference): boolean =>
    path === file.path && !!range && (contains(range, definition) || contains(definition, range))
  const outside = references.filter(
    (each) => roleOf(each.path) === 'source' && !isTestCode(each.definition) && !isInSeed(each),
  )
  const used = [...groupBy(outside, ({ definition }) => definition).values()].sort((a, b) => weightOf(b) - weightOf(a))
  const total = sum(used, weightOf) + WEIGHT.keyLine
  return used.slice(0, MAX_USED).map((uses) => [uses[0] as Reference, weightOf(uses) / total])
}

export const usedDefinitions: OfferSource = (input) =>
  [...input.references].flatMap(([seed, references]) =>
    mostUsed(seed, references, input.files).flatMap(([{ path, definition, certain }, share]) => {
      const isNear = input.files.targets.slice(0, NEAR_FILES).some((file) => file.path === path)
      const ofTest = isNear ? NEEDS.usedByTest : NEEDS.usedByTestElsewhere
      const need = share * (isFailingTest(seed) ? ofTest : seed.need * NEEDS.usedByCode)
      const user = isFailingTest(seed) ? 'the failing test' : (seed.definitions.find(isNamed)?.name ?? seed.file.path)
      const why = `${certain ? 'is' : 'may be'} used by ${user}`
      return wholeAround(input, { ...definition, path, need, why, origin: 'edge' })
    }),
  )

/** The small functions of its own file that the likeliest function calls. A reader cannot follow it without them. */
export const smallHelpers: OfferSource = (input) =>
  [...input.references].flatMap(([seed, references]) => {
    const { file, range, need, definitions } = seed
    if (isFailingTest(seed) || !range) return []
    const helpers = references
      .filter(({ path, certain, isCall }) => path === file.path && certain && isCall)
      .map(({ definition }) => definition)
      .filter((each) => each.kind === 'function' && !overlaps(each, range) && file.lines.size(each) <= HELPERS.bytes)
    const why = `is called by ${definitions.find(isNamed)?.name ?? file.path}`
    return unique(helpers)
      .slice(0, HELPERS.most)
      .flatMap((each) =>
        wholeAround(input, { ...each, path: file.path, need: need * NEEDS.helperOfCode, why, origin: 'edge' }),
      )
  })

const MAX_USERS = 3
const MAX_SOUGHT_NAMES = 30

/** For a file that is given by its outline: the first use of one of its names in each of the likeliest other files. */
export const mainUsers: OfferSource = (input, earlier) => {
  const outlined = earlier.flatMap(({ range, definitions }) => (range ? [] : definitions))
  const names = new Set(outlined.flatMap(({ name, parents }) => (parents.length === 0 && isDistinct(name) ? name : [])))
  const users = input.files.targets.filter(({ role }) => role === 'source' && names.size > 0).slice(0, 3 * MAX_USERS)
  const uses = users.flatMap(({ path, lines }) => {
    const { text, outline } = input.found.file(path)
    const own = new Set(outline.map(({ name }) => name))
    const body = lines.text({ firstLine: 1, lastLine: headerOf(path, lines).lastLine }).length
    const [found] = [...names]
      .filter((name) => !own.has(name))
      .slice(0, MAX_SOUGHT_NAMES)
      .flatMap((name) => {
        const at = text.indexOf(name, body)
        return at >= 0 && isWholeAt(text, at, name) ? { name, at } : []
      })
    return found ? { path, ...oneLine(new LineIndex(text).at(found.at)), strength: 1, why: `uses ${found.name}` } : []
  })
  return inContext(input, uses.slice(0, MAX_USERS), () => NEEDS.user, 'edge')
}
