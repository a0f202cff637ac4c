// A name can outlive its definition: as another overload, or as the field beside a method. Its uses then seem to lead
// there, and only their form shows which of them needed what was removed.
import { holdsLine, oneLine } from '../../base/lines.js'
import type { Definition } from '../../languages/definition.js'
import { languageOf } from '../../languages/index.js'
import type { FileNames } from '../../languages/names/file-names.js'
import type { Name } from '../../languages/names/reading.js'
import type { WordHit } from '../find-words.js'
import type { Binder } from '../names/binder.js'
import { Matcher } from '../names/matcher.js'
import { type Defined, definedAmong, qualifiedName } from '../names/meaning.js'
import type { Use } from '../names/uses.js'
import { FIT, fitOf } from './argument-types.js'
import { type Argument, argumentsAt, type List, type Parameter, parametersAt } from './signatures.js'

/** The languages in which several members of a type can have one name. Rust allows only a field and a method. */
export const sharesNames = (path: string): boolean => /^(?:java|csharp|kotlin|rust)$/.test(languageOf(path)?.id ?? '')

export const isMethodOrField = ({ kind }: Definition): boolean => /^(?:function|field|value)$/.test(kind)

function parametersOf(file: FileNames, definition: Definition): List<Parameter> | undefined {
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
export interface StrandedUse extends Use {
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
  removed: { all: readonly Defined[]; file: FileNames },
  survivors: readonly Defined[],
  binder: Binder,
): StrandedUse[] {
  const memberIn = (file: FileNames | undefined, definition: Definition): Member | [] =>
    file ? { file, definition, parameters: parametersOf(file, definition) } : []
  const left = survivors.flatMap(({ path, definition }) => memberIn(binder.fileAt(path), definition))
  const shapes = new Set(left.map(({ file, definition }) => shapeOf(file, definition)))
  // The calls of an override go on to what it overrode.
  const gone = removed.all
    .filter(({ definition }) => !shapes.has(shapeOf(removed.file, definition)) && !overrides(removed.file, definition))
    .flatMap(({ definition }) => memberIn(removed.file, definition))
  const word = removed.all[0]?.definition.name
  const isExtension = gone.some(({ parameters }) => parameters?.items[0]?.isReceiver)
  const matcher = new Matcher(binder, [[...survivors]], [])

  return uses.flatMap((use): StrandedUse | [] => {
    const file =
      use.kind === 'text' || use.kind === 'import'
        ? undefined
        : binder.fileAt(use.path, ({ definition }) => holdsLine(definition, use.line))
    if (!file) return []
    // The line may also have a variable of the name, or a member of another type.
    const isMeant = (name: Name): boolean =>
      name.text === word
        ? name.role !== 'declaration' && matcher.of(file, name)?.certain === use.certain
        : name.role === 'call' && /^(?:this|super|base)$/.test(name.text)
    const verdicts = file
      .namesIn(oneLine(use.line))
      .filter(isMeant)
      .flatMap((name) => {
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
  const call = argumentsAt(file, name.at + name.text.length)
  const isReference = file.text.endsWith('::', name.at) || file.text.startsWith('::<', name.at + name.text.length)
  if (file.language.id === 'rust')
    return (call !== undefined || isReference) === (member.definition.kind === 'function') ? FIT.yes : FIT.no
  const { parameters } = member
  // Outside Java, a method's bare name may be a delegate, and a field may be called.
  const mismatch = member.file.language.id === 'java' && file.language.id === 'java' ? FIT.no : FIT.maybe
  if (!parameters) return call || isReference ? mismatch : FIT.yes
  if (!call) return isReference ? FIT.maybe : mismatch
  if (file.language.id === 'csharp' && call.typeCount > 0 && name.text !== member.definition.parents.at(-1))
    if (call.typeCount !== parameters.typeCount) return FIT.no
  const isOnValue = name.of && !(name.of.is === 'name' && name.of.text === member.definition.parents.at(-1))
  const wanted = parameters.items.filter(({ isReceiver }) => !(isReceiver && isOnValue))
  return fitOfArguments(call.items, wanted, (argument, { type }) => fitOf(argument, file, type, member.file, binder))
}

function fitOfArguments(
  given: readonly Argument[],
  wanted: readonly Parameter[],
  fitAt: (argument: Argument, parameter: Parameter) => number,
): number {
  const taken = given.map(({ label, text }, at) => {
    if (label !== undefined) return wanted.find(({ name }) => name === label)
    if (text === '{}' && at < wanted.length) return wanted.at(-1)
    return wanted.slice(0, at).find(({ isRest }) => isRest) ?? wanted[at]
  })
  if (wanted.some((each) => !each.isOptional && !each.isRest && !taken.includes(each))) return FIT.no
  const fits = taken.map((parameter, at) => {
    if (!parameter) return FIT.no
    const own = fitAt(given[at] as Argument, parameter)
    // An array may stand for all the rest.
    return parameter.isRest
      ? Math.max(own, fitAt(given[at] as Argument, { ...parameter, type: `${parameter.type}[]` }))
      : own
  })
  return Math.min(FIT.yes, ...fits)
}
