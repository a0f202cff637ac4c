// The binder knows what a type or a module declares. Code may still reach more through it.
import { escapeRegExp } from '../base/words.js'
import { familyOf } from '../languages/index.js'
import type { FileNames } from '../languages/names/file-names.js'
import { anyWord } from '../languages/names/grammar.js'
import type { Declaration, Name } from '../languages/names/reading.js'
import { findWords } from './find-words.js'
import type { Meaning } from './names/meaning.js'
import { lacksRustMember } from './rust-members.js'
import type { WorkspaceGraph } from './workspace-graph.js'

/** The members of a promise or a task, which the binder takes for its result, and those of every C# object. */
const GIVEN_MEMBERS = anyWord(
  'then catch finally Result Wait ConfigureAwait GetAwaiter HasValue Value ToString Equals GetHashCode GetType Should\\w*',
)
/** With more files that define a name than this, one of them is taken to supply it. */
const MAX_DEFINERS = 30

/** Whether nothing can supply a name that a type or a module lacks as it is written. `file` is where it is used. */
export function isSurelyLacking(
  { types, isProven }: Extract<Meaning, { is: 'lacking' }>,
  name: Name,
  file: FileNames,
  graph: Pick<WorkspaceGraph, 'binder' | 'files' | 'facts'>,
): boolean {
  const { text, of } = name
  const { binder } = graph
  const isRustMember = file.grammar?.hasCrates === true && types.length > 0
  if (!isProven && !isRustMember) return false
  const paths = graph.files.paths.filter((path) => familyOf(path) === familyOf(file.path))
  const spellers = (findWords([text], graph.files, paths).hits.get(text) ?? []).map(({ path }) => path)
  const isWritten = (pattern: string): boolean =>
    spellers.some((path) => new RegExp(pattern, 'm').test(graph.files.text(path) ?? ''))
  const word = escapeRegExp(text)
  const definers = spellers.filter((path) =>
    graph
      .facts(path)
      .raw.outline()
      .some((each) => each.name === text),
  )
  const isDynamic = file.isExact && !file.grammar?.hasStaticModules
  // In some languages, setting a member makes it.
  if (definers.length > MAX_DEFINERS || (isDynamic && isWritten(`(?<!\\bself|\\bthis)\\.${word}\\s*=(?!=)`)))
    return false
  // A module may offer the name by a way that is not followed, as a crate does an exported macro.
  if (types.length === 0) return definers.length === 0 && !isWritten(`(?:\\bas |proc_macro_derive\\()${word}\\b`)

  // A mixin uses what its heirs have, and a value may be of a narrower type than it is declared with.
  const isOfSelf = isDynamic && of?.is === 'name' && of.means !== undefined && of.means.is !== 'import'
  const namesakes = definers.flatMap((path) => binder.fileAt(path)?.declared(text) ?? [])
  const isOfHeir = (member: Declaration): boolean =>
    binder.types.inherits(binder.types.lineOf(binder.types.ownersOf(member)), types)
  // The binder takes the result of calling an object for that object.
  const isCallable = binder.types.member({ is: 'declared', all: types, certain: true }, '__call__').is === 'declared'
  if (isOfSelf || isCallable || GIVEN_MEMBERS.test(text)) return false
  if (namesakes.some((member) => member.isLoose || isOfHeir(member))) return false
  return !isRustMember || (!isWritten(`macro_rules![^]*\\bfn ${word}\\b`) && lacksRustMember(types, name, file, graph))
}
