// The definitions that some lines seem to use, told from outlines and imports alone, so that no file is parsed.
import { groupBy, memoize, unique } from '../base/collections.js'
import { LineIndex, type LineRange } from '../base/lines.js'
import { fileNameOf, folderOf } from '../base/paths.js'
import { isDistinct } from '../base/words.js'
import { type Definition, isNamed } from '../languages/definition.js'
import { type Language, languageOf } from '../languages/index.js'
import { isOwnSource, subjectOf } from '../languages/roles.js'
import { Lexer } from '../languages/syntax/lexer.js'
import { findWords } from './find-words.js'
import type { Reference } from './references.js'
import type { WorkspaceGraph } from './workspace-graph.js'

interface Word {
  name: string
  line: number
  /** What stands before its dot: undefined for a bare name, and '' for an expression. */
  qualifier: string | undefined
  isCall: boolean
}

const SELF = /^(?:this|self|Self|cls|static)$/
/** A name that more of the visible files seem to define is not followed. */
const MAX_DEFINING_FILES = 2
/** Other files are outlined up to these bytes, since each is needed for only one definition. */
const MAX_OUTLINED_BYTES = 200_000
/** A package may have hundreds of files, all visible. Only this many are searched. */
const MAX_SEARCHED_FILES = 50

/** `relevance` says which of the visible files to search, where there are too many. */
export function likelyReferences(
  path: string,
  range: LineRange,
  graph: WorkspaceGraph,
  relevance: (path: string) => number,
): Reference[] {
  const language = languageOf(path)
  if (!language) return []
  const words = wordsInCode(graph.facts(path).raw.lines().text(range), range.firstLine, language)
  const definedIn = memoize((home: string) =>
    groupBy(graph.facts(home).raw.outline().filter(isNamed), ({ name }) => name),
  )
  const owner = graph.facts(path).holderOf(range.firstLine)?.parents.at(-1)
  const needsNoThis = !language.grammar || language.grammar.hasImplicitThis
  const imported = graph.importedBy(path)
  const qualifiers = new Set(words.map(({ qualifier }) => qualifier))
  const visible = language.folderIsPackage
    ? [
        ...graph.files.inFolder(folderOf(path)).filter((other) => other !== path),
        ...[...imported.keys()].filter((other) => qualifiers.has(fileNameOf(folderOf(other)))),
      ]
    : [...imported.keys()]
  const foreign = unique(words.flatMap(({ name }) => (definedIn(path).has(name) ? [] : name)))
  const sources = visible.filter(isOwnSource)
  const best = new Set(sources.toSorted((a, b) => relevance(b) - relevance(a)).slice(0, MAX_SEARCHED_FILES))
  const searched = sources.filter((other) => best.has(other))
  const { hits } = findWords(foreign, graph.files, searched)
  let room = MAX_OUTLINED_BYTES
  const outlined = new Set<string>()

  /** Whether the way that a word is written fits a definition; undefined if it cannot, and false if it only may. */
  function fits({ name, qualifier }: Word, home: string, { parents }: Definition): boolean | undefined {
    const parent = parents.at(-1)
    if (qualifier === undefined) {
      const names = imported.get(home) ?? []
      if (parent === undefined) return home === path || names.length === 0 || names.includes(name) || undefined
      return (home === path && parent === owner && needsNoThis) || undefined
    }
    const holders = parent === undefined ? [subjectOf(home), fileNameOf(folderOf(home))] : [parent]
    if (SELF.test(qualifier) ? parent === owner : holders.includes(qualifier)) return true
    return parent !== undefined && (isDistinct(name) || (parent === owner && qualifier !== '')) ? false : undefined
  }

  return words.flatMap((word): Reference | [] => {
    const files = (hits.get(word.name) ?? []).filter(({ looksDeclared }) => looksDeclared)
    const homes = (files.length > MAX_DEFINING_FILES ? [] : files).filter(({ path: home, bytes }) => {
      if (!outlined.has(home) && bytes <= room && outlined.add(home)) room -= bytes
      return outlined.has(home)
    })
    const found = [path, ...homes.map((home) => home.path)].flatMap((home) => {
      const named = definedIn(home).get(word.name) ?? []
      return named.map((definition) => ({ path: home, definition, certain: fits(word, home, definition) }))
    })
    const best = found.find(({ certain }) => certain) ?? (found.length === 1 ? found[0] : undefined)
    return best?.certain === undefined ? [] : { ...best, certain: best.certain, line: word.line, isCall: word.isCall }
  })
}

/** It looks back from the last character of a name. */
const WORD_BEFORE = /(?<=(?:(\w*)\s*(?:\.|::|->))?\b([A-Za-z_]\w{2,}))(\s*\()?/y

/** The names outside comments and strings. */
function wordsInCode(text: string, firstLine: number, { syntax }: Language): Word[] {
  const lexer = new Lexer(text, syntax)
  const finder = lexer.finder('', '\\w(?!\\w)')
  const words: Word[] = []
  const lines = new LineIndex(text)
  for (let at = lexer.next(finder, 0); at < text.length; at = lexer.next(finder, at + 1)) {
    WORD_BEFORE.lastIndex = at + 1
    const [, qualifier, name, call] = WORD_BEFORE.exec(text) ?? []
    if (name) words.push({ name, line: firstLine + lines.at(at) - 1, qualifier, isCall: call !== undefined })
  }
  return words
}
