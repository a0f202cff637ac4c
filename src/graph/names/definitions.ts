import { groupBy, memoize, sum, unique, within } from '../../base/collections.js'
import { holdsLine } from '../../base/lines.js'
import { compareText, fileNameOf, folderOf } from '../../base/paths.js'
import { editDistance, escapeRegExp, squash } from '../../base/words.js'
import { isNamed, wordOf } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import { containing } from '../../languages/names/file-names.js'
import type { Declaration } from '../../languages/names/reading.js'
import { isOwnSource, roleOf, subjectOf } from '../../languages/roles.js'
import type { SourceFiles } from '../file-facts.js'
import { findWords, type WordHit } from '../find-words.js'
import type { Binder } from './binder.js'
import { type Defined, definedAmong, isFunctionOrType, keyOf, qualifiedName, symbolKey } from './meaning.js'
import { nearestFirst } from './uses.js'

/** How much code is outlined in search of a name's definitions, and how much is parsed with no sign of one. */
const MOST_BYTES = { outlined: 4_000_000, parsed: 3_000_000, guessed: 200_000 }
const MAX_CLOSEST = 5
/** The share of a name's letters that may differ in a near miss. */
const MAX_DISTANCE = 0.45
const COMPARED_LENGTH = 64

/**
 * The definitions of `word` that fit `owners`, a list of types, modules or packages. Fields, and the functions and
 * types inside a function, count only where there is nothing else.
 */
export function definitionsOf(
  word: string,
  owners: readonly string[],
  hits: readonly WordHit[],
  binder: Binder,
): Defined[] {
  const { facts } = binder
  const candidates = nearestFirst(hits.filter(({ path }) => languageOf(path))).sort(
    (a, b) => Number(b.looksDeclared) - Number(a.looksDeclared),
  )
  // A member or a key starts its line, and an enum may have all its members on one.
  const looksLikeMember = new RegExp(
    `^[ \\t]*(?:(?:\\w+ )?enum\\b.*\\b|(?:async|case) |\\*)?${escapeRegExp(word)}\\b(?:[ \\t]*(?:[,}]|$|= *\\S+$)|.*(?:=>|\\{$|: *(?:async )?function\\b))`,
    'm',
  )
  const isCommon = sum(candidates, sizeOf) > MOST_BYTES.outlined
  const isLikely = ({ path, bytes, looksDeclared: isDeclared }: WordHit): boolean => {
    const { outline, text } = facts(path).raw
    // A large bundle seems to declare every common word, and is slow to parse.
    const mayGuess = !isCommon || bytes < MOST_BYTES.guessed || isOwnSource(path)
    if (mayGuess && (isDeclared || looksLikeMember.test(text()))) return true
    return outline().some(({ name }) => wordOf(name) === word)
  }
  const fits = ({ path, definition, form }: Declaration): boolean =>
    form !== 'extension' && definition !== undefined && isNamed(definition) && isOwnedBy({ path, definition }, owners)
  const declaredIn = (some: WordHit[]): Declaration[] =>
    some.flatMap(({ path }) => binder.fileAt(path, containing(word))?.declared(word) ?? []).filter(fits)
  const isMain = ({ isLocal, definition }: Declaration): boolean => !isLocal && definition?.kind !== 'field'
  const likely = within(MOST_BYTES.outlined, candidates, sizeOf)[0].filter(isLikely)
  const declared = declaredIn(likely)
  // A field that has the name of a method of its type is one symbol with it.
  const main = new Set(declared.filter(isMain).map(keyOf))
  const outlined = definedAmong(declared.filter((each) => main.has(keyOf(each))))
  if (outlined.length === 0) {
    const namesOwner = ({ path }: WordHit): boolean =>
      owners.length === 0 || !!binder.files.peek(path).bytes?.includes(owners.at(-1) ?? '')
    const rest = candidates.filter((each) => !likely.includes(each))
    const [more] = within(MOST_BYTES.parsed, unique([...rest.filter(namesOwner), ...rest]), sizeOf)
    const all = declaredIn([...likely, ...more])
    const isLesser = ({ isLocal, definition }: Declaration): boolean => !isLocal || isFunctionOrType(definition)
    return definedAmong(all.filter(all.some(isMain) ? isMain : isLesser))
  }
  // A constructor has the name of its class, and is part of it.
  const classes = new Set(outlined.map(({ path, definition }) => `${path} ${qualifiedName(definition)}`))
  const whole = outlined.filter(({ path, definition }) => !classes.has(`${path} ${definition.parents.join('.')}`))
  const exact = outlined.filter(({ definition }) => owners.length > 0 && definition.parents.at(-1) === owners.at(-1))
  return exact.length > 0 ? exact : whole
}

const sizeOf = ({ bytes }: WordHit): number => bytes

function isOwnedBy({ path, definition: { parents } }: Defined, owners: readonly string[]): boolean {
  const owner = owners.at(-1)
  if (owner === undefined || parents.at(-1) === owner) return true
  // A Lua module calls itself `M`, and others call it after its file.
  if (parents.length > 0 && parents.join() !== 'M') return false
  return [subjectOf(path), fileNameOf(path), ...folderOf(path).split('/')].map(squash).includes(squash(owner))
}

/** The definitions by symbol, in their order. */
export const symbolsOf = (all: readonly Defined[]): Defined[][] => [...groupBy(all, symbolKey).values()]

/** What a line defines, or else the innermost definition that holds it, with any overloads. */
export function definitionsAt(path: string, line: number, binder: Binder): Defined[] {
  const file = binder.fileAround(path, line)
  const isOnLine = ({ at }: Declaration): boolean => file?.lineAt(at) === line
  const around = (file?.reading.declarations ?? []).filter((each) => {
    const { definition, isLocal, form } = each
    if (!definition || !holdsLine(definition, line) || !isNamed(definition) || form === 'extension') return false
    return !isLocal || (isOnLine(each) && isFunctionOrType(definition))
  })
  const depthOf = ({ definition }: Declaration): number => definition?.parents.length ?? 0
  const found = around.find(isOnLine) ?? around.sort((a, b) => depthOf(b) - depthOf(a))[0]
  const isAlike = (other: Declaration): boolean =>
    other.key === found?.key &&
    (other.definition?.kind === 'field') === (found.definition?.kind === 'field') &&
    other.form !== 'extension' &&
    (other.form === 'type') === (found.form === 'type')
  return definedAmong(file?.declared(found?.name ?? '').filter(isAlike) ?? [])
}

/** The defined names that are most like `word`. A near miss shares its start, its middle or its end. */
export function closestNames(word: string, { files, facts }: SourceFiles): string[] {
  const wanted = squash(word).slice(0, COMPARED_LENGTH)
  if (wanted.length < 3) return []
  const size = Math.max(2, Math.min(6, wanted.length >> 1))
  const starts = [0, (wanted.length - size) >> 1, wanted.length - size]
  const part = unique(starts.map((start) => [...wanted.slice(start, start + size)].join('_?'))).join('|')
  const distanceOf = memoize((name: string): number => {
    const other = squash(name).slice(0, COMPARED_LENGTH)
    const distance = editDistance(wanted, other) / Math.max(wanted.length, other.length)
    return other.includes(wanted) ? distance / 2 : distance
  })
  const sources = files.paths.filter((path) => languageOf(path) && roleOf(path) === 'source')
  const { hits } = findWords({ part, accepts: (name) => distanceOf(name) <= MAX_DISTANCE }, files, sources)
  return [...hits]
    .map(([name, all]) => ({ name, homes: all.filter(({ looksDeclared }) => looksDeclared).slice(0, 8) }))
    .filter(({ homes }) => homes.length > 0)
    .sort((a, b) => distanceOf(a.name) - distanceOf(b.name) || compareText(a.name, b.name))
    .slice(0, 4 * MAX_CLOSEST)
    .flatMap(({ name, homes }) => {
      const outlines = homes.flatMap(({ path }) => facts(path).raw.outline())
      return outlines.some((each) => isNamed(each) && each.name === name) ? name : []
    })
    .slice(0, MAX_CLOSEST)
}
