// The loose ends that follow from resolving names: what was removed, what has a new signature, and what is not there.
import { uniqueBy } from '../../base/collections.js'
import { folderOf } from '../../base/paths.js'
import { languageOf } from '../../languages/index.js'
import { roleOf } from '../../languages/roles.js'
import type { Affected, Impact } from '../changes/affected.js'
import type { Edit } from '../changes/edit.js'
import { asUses } from '../changes/members.js'
import { editedCalls, refusalOf } from '../changes/signatures.js'
import { headLineOf } from '../file-facts.js'
import type { Binder } from '../names/binder.js'
import type { Use } from '../names/uses.js'
import type { References, Unresolved } from '../references.js'
import type { Change, LooseEnd } from './change.js'

/** Each name that is new to a file may take the parsing of another file. */
const MAX_RESOLVED_NAMES = 80
const MAX_RESOLVED_CALLS = 12
const VERBS: Partial<Record<Use['kind'], string>> = { implementation: 'still declares', text: 'still mentions' }

export function brokenUses({ affected, binder }: Impact): LooseEnd[] {
  /** A name may live on as a variable, and a key of an object is too common a word to be the removed setting. */
  function meansIt({ name, path, defined }: Affected, use: Use): boolean {
    if (use.certain) return true
    if (use.kind === 'call' && defined?.definition.kind === 'field') return false
    if (use.kind !== 'text')
      return roleOf(path) !== 'test' && (defined !== undefined || /^(?:--|[A-Z\d_]+$)/.test(name))
    const namesakes = [path, use.path].flatMap((each) => binder.parsedFileAt(each)?.occurrencesOf(name) ?? [])
    const isVariable = namesakes.some(({ declared }) => declared?.some(({ isLocal }) => isLocal))
    return roleOf(path) !== 'test' && !isVariable
  }
  return affected.flatMap((each) => {
    const { name, path, broken, misfits = [] } = each
    // A Python module can hand out a name that it no longer defines, but only to other modules.
    const home = broken.length > 0 ? binder.facts(path).raw.text() : ''
    const isHandedOut =
      /^def __getattr__\(/m.test(home) && [`"${name}"`, `'${name}'`].some((text) => home.includes(text))
    const meant = broken.filter(
      (use) => (!isHandedOut || (use.path === path && use.kind !== 'text')) && meansIt(each, use),
    )
    const ofRemoval = meant.map(({ path: source_path, line, kind, certain }): LooseEnd => {
      const verb = VERBS[kind] ?? (certain ? 'still uses' : 'seems to use')
      const message = `${name} was removed from ${path}, but this line ${verb} it.`
      return { kind: kind === 'text' ? 'stale_text' : 'still_used', source_path, line, message }
    })
    const ofSignature = misfits.map(({ path: source_path, line, kind, fault }): LooseEnd => {
      const message = `${name} has a new signature in ${path}. This ${kind === 'call' ? 'call' : 'definition'} ${fault}.`
      return { kind: 'old_signature', source_path, line, message }
    })
    return [...ofRemoval, ...ofSignature]
  })
}

/** The functions that kept their signature, though the change gave a call of them other arguments. */
export function unmatchedCalls({ edits, editOf }: Change, binder: Binder): LooseEnd[] {
  const calls = edits.flatMap((edit) => editedCalls(edit).map((call) => ({ path: edit.path, ...call })))
  return calls.slice(0, MAX_RESOLVED_CALLS).flatMap(({ path, now, before }): LooseEnd[] => {
    const { refusing, fault } = refusalOf(now, before, binder) ?? {}
    if (!refusing || editOf.get(refusing.path)?.wroteAny(refusing.definition)) return []
    const message = `${now.name.text} still has its old signature here. The changed call at ${path}:${now.file.lineAt(now.name.at)} ${fault}.`
    return asUses([refusing], binder).map(({ line }) => ({
      kind: 'old_signature',
      source_path: refusing.path,
      line,
      message,
    }))
  })
}

/** The names that the change brought into a file, and that the workspace provably lacks. */
export function undefinedUses(change: Change, removed: ReadonlySet<string>, references: References): LooseEnd[] {
  const asked = new Set<string>()
  const found = change.edits.flatMap((edit) => {
    const file = roleOf(edit.path) === 'other' ? undefined : edit.names()[1]
    const known = edit.before.raw.identifiers()
    const names = (file?.reading.names ?? []).filter(({ text, at, declared, role }) => {
      const isOwn = role === 'declaration' || declared?.some(({ form }) => form !== 'import')
      if (isOwn || known.has(text) || removed.has(text) || !edit.wrote(file?.lineAt(at) ?? 0)) return false
      return asked.size < MAX_RESOLVED_NAMES ? asked.add(text) : asked.has(text)
    })
    return file ? references.unresolvedAmong(file, names).map((name) => undefinedUse(name, edit, change)) : []
  })
  return uniqueBy(found, ({ source_path, message }) => `${source_path} ${message.split(' ')[0]}`)
}

function undefinedUse({ name, line, owner, module }: Unresolved, { path }: Edit, change: Change): LooseEnd {
  const { files, history } = change
  const isCalled = change.rawLines(path)[line - 1]?.includes(`${name}(`)
  const kind = 'not_defined'
  const at = (source_path: string, line: number, message: string): LooseEnd => ({ kind, source_path, line, message })
  const used = `${name} is used at ${path}:${line}`
  if (owner)
    return at(owner.path, headLineOf(owner.definition), `${used}, but ${owner.definition.name} has no such member.`)
  // A bare name in Go may be of any file of the package.
  const home = module ?? (path.endsWith('.go') && /^(?:[A-Z]|[a-z]\w+[A-Z])/.test(name) && isCalled ? path : undefined)
  if (home === undefined) return at(path, line, `${name} is used here, but is neither defined nor imported.`)
  if (!files.has(home)) return at(path, line, `${home} is imported here, but there is no such file.`)
  if (!languageOf(home)?.folderIsPackage) return at(home, 1, `${used}, but this module does not have it.`)
  // Any file of a package will do, so the place is the one that has changed most often with the user.
  const strengthOf = (other: string): number => history.changedWith(path).get(other)?.strength ?? 0
  const others = files.inFolder(folderOf(home), '.go').filter((other) => roleOf(other) === 'source' && other !== path)
  const [likeliest = home] = others.sort((a, b) => strengthOf(b) - strengthOf(a))
  return at(likeliest, 1, `${used}, but this package does not have it.`)
}
