// What the removal of a member breaks, beyond the lines that plainly use it.
//
// A name can outlive its definition: as another overload, or as the field beside a method. Its uses then seem to lead
// there, and only their form shows which of them needed what was removed.

import { oneLine } from '../../base/lines.js'
import type { Definition } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { Declaration, Name } from '../../languages/names/reading.js'
import type { WordHit } from '../find-words.js'
import type { Binder } from '../names/binder.js'
import { Implementations } from '../names/implementations.js'
import { Matcher } from '../names/matcher.js'
import { type Defined, declarationsIn, declaredAs, definedAmong, qualifiedName, UNKNOWN } from '../names/meaning.js'
import type { Use } from '../names/uses.js'
import { FIT, fitOf } from './argument-types.js'
import { argumentsAt, type List, type Parameter, pairUp, parametersAt } from './arguments.js'
import type { Edit } from './edit.js'

const ABSTRACT = /^@[\w.]*abstract|:(?:\.\.\.|raiseNotImplementedError.*)$/

/** The languages in which several members of a type can have one name. Rust allows only a field and a method. */
export const sharesNames = (path: string): boolean => /^(?:java|csharp|kotlin|rust)$/.test(languageOf(path)?.id ?? '')

export const isMethodOrField = ({ kind }: Definition): boolean => /^(?:function|field|value)$/.test(kind)

export function parametersOf(file: FileNames, definition: Definition): List<Parameter> | undefined {
  const { at = 0, name = '' } = file.declarationOf(definition) ?? {}
  return definition.kind === 'function' ? parametersAt(file, at + name.length) : undefined
}

/** What tells a member from the others of its name. It is empty for a field. */
export function shapeOf(file: FileNames | undefined, definition: Definition): string {
  if (file?.language.id === 'rust') return definition.kind === 'function' ? '()' : ''
  const list = file && parametersOf(file, definition)
  return list ? `${list.typeCount}(${list.items.map(({ type, isRest }) => (isRest ? `${type}...` : type))})` : ''
}

/** The members that still have the name of a removed one: in its type, in the other parts of that, or above it. */
export function survivorsOf(removed: Defined, hits: readonly WordHit[], binder: Binder): Defined[] {
  const { path, definition } = removed
  if (!sharesNames(path) || !isMethodOrField(definition)) return []
  const { name, parents } = definition
  const line = binder.types.lineOf(binder.types.ownersOf(binder.declarationOf(removed)))
  const isSplit = binder.fileAt(path)?.text.includes(`partial class ${parents.at(-1)}`)
  const parts = [path, ...(isSplit ? hits.map((each) => each.path) : binder.modules.packages.definers(path, name))]
  const own = parts.flatMap((part) =>
    (binder.fileAt(part)?.declared(name) ?? []).filter(({ key }) => key === qualifiedName(definition)),
  )
  const inherited = line.flatMap((type) => binder.fileAt(type.path)?.ownedBy(type.key, name) ?? [])
  return definedAmong([...new Set([...own, ...inherited])]).filter((each) => isMethodOrField(each.definition))
}

/** A use that may have meant a removed member. */
interface StrandedUse extends Use {
  /** Its form fits the removed member better than any survivor. */
  isBroken: boolean
  /** Its receiver is of the member's type, or its arguments plainly fit an extension method, whose receiver says little. */
  isBound: boolean
}

interface Member {
  file: FileNames
  definition: Definition
  parameters: List<Parameter> | undefined
}

/** Of the `uses` that seem to lead to the survivors, those that none of them plainly accepts and a removed one may. */
export function strandedUses(
  uses: readonly Use[],
  removed: readonly Defined[],
  old: FileNames,
  survivors: readonly Defined[],
  binder: Binder,
): StrandedUse[] {
  const memberIn = (file: FileNames | undefined, definition: Definition): Member | [] =>
    file ? { file, definition, parameters: parametersOf(file, definition) } : []
  const left = survivors.flatMap(({ path, definition }) => memberIn(binder.fileAt(path), definition))
  const shapes = new Set(left.map(({ file, definition }) => shapeOf(file, definition)))
  // The calls of an override go on to what it overrode.
  const gone = removed
    .filter(({ definition }) => !shapes.has(shapeOf(old, definition)) && !overrides(old, definition))
    .flatMap(({ definition }) => memberIn(old, definition))
  const word = removed[0]?.definition.name
  const isExtension = gone.some(({ parameters }) => parameters?.items[0]?.isReceiver)
  const matcher = new Matcher(binder, [[...survivors]], [])

  return uses.flatMap((use): StrandedUse | [] => {
    const file = use.kind === 'text' || use.kind === 'import' ? undefined : binder.fileAround(use.path, use.line)
    if (!file) return []
    // The line may also have a variable of the name, or a member of another type.
    const isMeant = (name: Name): boolean =>
      name.text === word
        ? name.role !== 'declaration' && matcher.of(file, name)?.certain === use.certain
        : name.role === 'call' && /^(?:this|super|base)$/.test(name.text)
    const meant = file.namesIn(oneLine(use.line)).filter(isMeant)
    const verdicts = meant.flatMap((name) => {
      const best = (members: Member[]): number =>
        Math.max(FIT.no, ...members.map((member) => fitOfUse(name, file, member, binder)))
      const [before, now] = [best(gone), best(left)]
      return before === FIT.no || now === FIT.yes ? [] : { before, now }
    })
    const isRefused = verdicts.some(({ now }) => now === FIT.no)
    const isBroken = isRefused || verdicts.some(({ before }) => before === FIT.yes)
    const isBound = use.certain || (isExtension && verdicts.some(({ before }) => before === FIT.yes))
    return verdicts.length > 0 ? { ...use, certain: use.certain && isRefused, isBroken, isBound } : []
  })
}

function overrides(file: FileNames, definition: Definition): boolean {
  const [before = ''] = file.codeOf(definition, 'whole').split(`${definition.name}(`)
  return /@Override|override/.test(before)
}

function fitOfUse(name: Name, file: FileNames, member: Member, binder: Binder): number {
  const { parameters, definition } = member
  const owner = definition.parents.at(-1)
  const call = argumentsAt(file, name.at + name.text.length)
  const isReference = file.text.endsWith('::', name.at) || file.text.startsWith('::<', name.at + name.text.length)
  if (file.language.id === 'rust')
    return (call !== undefined || isReference) === (definition.kind === 'function') ? FIT.yes : FIT.no
  // Outside Java, a method's bare name may be a delegate, and a field may be called.
  const mismatch = member.file.language.id === 'java' && file.language.id === 'java' ? FIT.no : FIT.maybe
  if (!parameters) return call || isReference ? mismatch : FIT.yes
  if (!call) return isReference ? FIT.maybe : mismatch
  if (file.language.id === 'csharp' && call.typeCount > 0 && name.text !== owner)
    if (call.typeCount !== parameters.typeCount) return FIT.no
  const isOnValue = name.of && !(name.of.is === 'name' && name.of.text === owner)
  const wanted = parameters.items.filter(({ isReceiver }) => !(isReceiver && isOnValue))
  const { taken, missing } = pairUp(call.items, wanted)
  if (missing.length > 0) return FIT.no
  const fits = call.items.map((argument, at) => {
    const { type, isRest } = taken[at] ?? {}
    // An array may stand for all the rest.
    const types = type === undefined ? [] : isRest ? [type, `${type}[]`] : [type]
    return Math.max(FIT.no, ...types.map((each) => fitOf(argument, file, each, member.file, binder)))
  })
  return Math.min(FIT.yes, ...fits)
}

/** The lines on which these definitions have their names. */
export const asUses = (all: readonly Defined[], binder: Binder): Use[] =>
  all.map((each) => ({
    path: each.path,
    line: binder.fileAt(each.path)?.lineAt(binder.declarationOf(each).at) ?? each.definition.firstLine,
    kind: 'implementation',
    certain: true,
  }))

/**
 * Of the members that were `related` to a removed one, those that are now at fault. A rename separates it from all that
 * it overrides or that override it. A deletion matters only to an interface that nothing else satisfies, and to what says that it overrides.
 * `isAlike` tells the removed member from its overloads.
 */
export function brokenOverrides(
  removed: Defined,
  related: readonly Defined[],
  edit: Edit | undefined,
  binder: Binder,
  isAlike: (other: Defined) => boolean = () => true,
): Defined[] {
  const { types } = binder
  const implementations = new Implementations(binder)
  const own = binder.declarationOf(removed)
  const owners = types.ownersOf(own)
  const inherited = declarationsIn(types.member(declaredAs(owners) ?? UNKNOWN, own.name, true))
  const codeOf = ({ path, definition }: Declaration, part: 'head' | 'whole'): string =>
    (definition && binder.fileAt(path)?.codeOf(definition, part)) ?? ''
  const isAbstract = (member: Declaration): boolean =>
    member.headEnd === undefined || ABSTRACT.test(codeOf(member, 'whole'))
  const isStillThere = inherited.some(
    (each) => !each.isGone && !isAbstract(each) && definedAmong([each]).every(isAlike),
  )
  const isRenamed = edit !== undefined && hasSuccessor(removed, edit)

  return related.filter((each) => {
    const other = binder.declarationOf(each)
    if (implementations.implements(owners, types.ownersOf(other)))
      return isRenamed || (isAbstract(other) && !isStillThere)
    if (!implementations.implements(types.ownersOf(other), owners)) return false
    const saysSo = other.path.endsWith('.rs') || /^@[\w.]*override/i.test(codeOf(other, 'whole'))
    return isRenamed || (!isStillThere && (saysSo || codeOf(other, 'head').split(other.name)[0]?.includes('override')))
  })
}

/** Whether its type has gained a member whose signature differs from its own only in the name. */
function hasSuccessor({ definition }: Defined, edit: Edit): boolean {
  const [old, now] = edit.names()
  if (!old || !now) return false
  const had = new Set(old.definitions().map(qualifiedName))
  const head = old.codeOf(definition, 'head')
  const beside = now.definitions().filter(({ parents }) => parents.join() === definition.parents.join())
  const gained = beside.filter((each) => !had.has(qualifiedName(each)))
  return gained.some((each) => now.codeOf(each, 'head').replace(each.name, definition.name) === head)
}
