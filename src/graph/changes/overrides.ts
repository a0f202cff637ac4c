import type { Declaration } from '../../languages/names/reading.js'
import type { Binder } from '../names/binder.js'
import { Implementations } from '../names/implementations.js'
import { type Defined, declaredAs, definedAmong, qualifiedName, UNKNOWN } from '../names/meaning.js'
import type { Use } from '../names/uses.js'
import type { Edit } from './edit.js'

/** The lines on which these definitions have their names. */
export const asUses = (all: readonly Defined[], binder: Binder): Use[] =>
  all.map((each) => ({
    path: each.path,
    line: binder.fileAt(each.path)?.lineAt(binder.declarationOf(each).at) ?? each.definition.firstLine,
    kind: 'implementation',
    certain: true,
  }))

/**
 * Of the members that were `related` to a removed one, those that are now at fault. A rename parts it from all above and
 * below it. A deletion matters only to an interface that nothing else satisfies, and to what says that it overrides.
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
  const inherited = types.member(declaredAs(owners) ?? UNKNOWN, own.name, true)
  const isStillThere =
    inherited.is === 'declared' &&
    inherited.all.some((each) => !each.isGone && !isAbstract(each) && definedAmong([each]).every(isAlike))
  const isRenamed = edit !== undefined && hasSuccessor(removed, edit)

  function codeOf({ path, definition }: Declaration, part: 'head' | 'whole'): string {
    return (definition && binder.fileAt(path)?.codeOf(definition, part)) ?? ''
  }
  function isAbstract(member: Declaration): boolean {
    return (
      member.headEnd === undefined ||
      /^@[\w.]*abstract|:(?:\.\.\.|raiseNotImplementedError.*)$/.test(codeOf(member, 'whole'))
    )
  }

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
  return now
    .definitions()
    .some(
      (each) =>
        each.parents.join() === definition.parents.join() &&
        !had.has(qualifiedName(each)) &&
        now.codeOf(each, 'head').replace(each.name, definition.name) === head,
    )
}
