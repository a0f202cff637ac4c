// Rust gives a type methods in ways that the binder does not follow.

import { containing, type FileNames } from '../languages/names/file-names.js'
import { anyWord } from '../languages/names/grammar.js'
import type { Declaration, Name } from '../languages/names/reading.js'
import type { WorkspaceGraph } from './workspace-graph.js'

/** Traits and derives that add no members but those of `STANDARD_MEMBERS`. */
const PLAIN_TRAITS = anyWord(
  'Debug Display Clone Copy Default (?:Partial)?(?:Eq|Ord) Hash Drop (?:Try)?From FromStr AsRef Send Sync Error Serialize Deserialize',
)
/** Those of the plain traits, of every type, and of the wrappers that the binder takes for what they hold. */
const STANDARD_MEMBERS =
  anyWord(`fmt clone\\w* copied default eq ne (?:partial_)?cmp [lg][te] max min clamp hash\\w* drop (?:try_)?(?:from|into)
  from_str (?:de)?serialize\\w* source description cause Err Error to_(?:string|owned|mut) borrow\\w* type_id deref\\w* as_\\w+
  is_(?:ok|err|some|none|owned|borrowed)\\w* (?:unwrap|expect|map|inspect|ok_or|get_or_insert)\\w* ok err and and_then or
  or_else xor filter flatten transpose take take_if replace insert zip unzip iter\\w* into_(?:iter|owned|ref) get_(?:mut|ref) set`)
/** Attributes that generate no code. */
const INERT = anyWord(
  'derive serde error cfg doc allow expect warn deny repr must_use non_exhaustive deprecated default',
)

/** Whether no derive, trait or macro can give the types a member that their `impl` blocks lack. */
export function lacksRustMember(
  types: readonly Declaration[],
  { text, role }: Name,
  file: FileNames,
  graph: Pick<WorkspaceGraph, 'binder' | 'facts'>,
): boolean {
  return (
    !STANDARD_MEMBERS.test(text) &&
    graph.binder.types.lineOf(types).every((type) => isWrittenOut(type, graph)) &&
    !(role === 'call' && importsForeignTrait(file, graph))
  )
}

/** Whether a type, a trait or an `impl` block has only the members that it shows. */
function isWrittenOut(
  { path, name, definition, bases = [], form }: Declaration,
  graph: Pick<WorkspaceGraph, 'binder' | 'facts'>,
): boolean {
  const file = graph.binder.fileAt(path)
  if (!file || !definition || file.reading.isDamaged) return false
  const source = graph.facts(path).raw.lines().text(definition)
  const head = source.slice(0, source.search(/^\s*(?:pub\b|struct|enum|union|trait|impl|unsafe)/m))
  const attributes = [...head.matchAll(/#\[(\w+)/g)].map(([, word = '']) => word)
  const derives = [...head.matchAll(/derive\(([^)]*)/g)].flatMap(([, list = '']) => list.match(/\w+\b(?!::)/g) ?? [])
  const indent = /^[ \t]*/.exec(source)?.[0] ?? ''
  const hasItemMacro = form === 'extension' && new RegExp(`^${indent}(?: {4}|\\t)[\\w:]+!`, 'm').test(source)
  return (
    attributes.every((word) => INERT.test(word)) &&
    derives.every((word) => PLAIN_TRAITS.test(word)) &&
    bases.every(
      (base) =>
        graph.binder.evaluate(file, base).is === 'declared' || (base.is === 'name' && PLAIN_TRAITS.test(base.text)),
    ) &&
    !hasItemMacro &&
    !new RegExp(`^[\\w:]+! ?[({][^;]{0,400}\\b${name}\\b`, 'm').test(file.text)
  )
}

/** A dependency's trait may add methods to every type. It shows as a wildcard, or as an import that is never named. */
function importsForeignTrait(file: FileNames, { binder }: Pick<WorkspaceGraph, 'binder' | 'facts'>): boolean {
  const isForeign = (value: Declaration['type']): boolean => {
    const meaning = binder.evaluate(file, value)
    let start = value
    while (start?.is === 'name' && start.of) start = start.of
    return meaning.is === 'outside' && !(start?.is === 'name' && /^(?:std|core|alloc)$/.test(start.text))
  }
  const isUnnamed = ({ form, name }: Declaration): boolean =>
    form === 'import' &&
    /^[A-Z]/.test(name) &&
    !PLAIN_TRAITS.test(name) &&
    !file.skipped.some(containing(name)) &&
    file.occurrencesOf(name).every(({ role }) => role === 'import')
  return (
    /\bas _\b/.test(file.text) ||
    file.reading.wildcards.some(({ of }) => isForeign(of)) ||
    file.reading.declarations.some((each) => isUnnamed(each) && isForeign(each.type))
  )
}
