/** A named run of lines in a file: a definition, a test, or a section of a document. */
export interface Definition {
  /** As written: `vat`, a test's title, a heading's text. */
  name: string
  /**
   * `container` holds other definitions (class, impl, module, interface); `suite` is a `describe` block;
   * `value` is a top-level constant or variable; `section` is a heading with the text up to the next heading.
   * A `field` or an `enum_member` is found by name, but is in no outline, where it would cut its type into scraps.
   */
  kind: 'function' | 'container' | 'type' | 'value' | 'test' | 'suite' | 'section' | 'field' | 'enum_member'
  /** The names of what encloses it, outermost first. A Go method lists its receiver's type. */
  parents: string[]
  /** From 1, inclusive. It takes in the doc comment, decorators and attributes directly above the definition. */
  firstLine: number
  lastLine: number
  /** How many of its lines those take. */
  preambleLines?: number
}

/** One import statement, before it is resolved to a file. */
export interface Import {
  /** As written: `./tax.js`, `..models`, `crate::plan`, `fmt/core.h`. */
  specifier: string
  /** The names that it takes from there, as that module calls them. Empty for a whole module. */
  names: string[]
  line: number
  /** It passes the names on: `export … from`, `pub use`, any `from … import` in an `__init__.py`. */
  reexport: boolean
  /** For each name that is taken under another one, the original by the new name. `*` stands for the whole module. */
  aliases: Map<string, string>
}

/** The same, with the offsets of its statement. */
export interface ImportStatement extends Import {
  start: number
  end: number
}

/** A test, or anything inside a module of inline tests. */
export const isTestCode = (definition: Definition | undefined): boolean =>
  definition?.kind === 'test' || /^tests?$/.test(definition?.parents[0] ?? definition?.name ?? '')

export const isMinor = ({ kind }: Definition): boolean => kind === 'field' || kind === 'enum_member'

/** Tests and sections have titles, which no code can use. */
export const isNamed = ({ kind }: Definition): boolean => kind !== 'test' && kind !== 'suite' && kind !== 'section'

export const isType = (definition: Definition | undefined): boolean =>
  definition?.kind === 'container' || definition?.kind === 'type'

/** The word by which a definition is used, without the marks that some languages add to it. */
export const wordOf = (name: string): string => name.replace(/^r?#|(?<=\w)[?!=]$/, '')

const MAX_SIGNATURE_LINES = 12
const MAX_SIGNATURE_CHARACTERS = 200
const PREAMBLE = /^\s*(?:\/[/*]|\*|#[^#]|@|--|\[)/

/** The head of a definition on one line, and where it starts. `lines` are those of its file. */
export function signatureOf(definition: Definition, lines: readonly string[]): { line: number; text: string } {
  const firstLine = definition.firstLine + (definition.preambleLines ?? 0)
  const own = lines.slice(firstLine - 1, definition.lastLine)
  const first = Math.max(
    0,
    own.findIndex((line) => line.includes(definition.name) && !PREAMBLE.test(line)),
  )
  let text = ''
  for (const line of own.slice(first, first + MAX_SIGNATURE_LINES)) {
    text += text === '' ? line.trimEnd() : `${/[([]$/.test(text) || /^\s*\)/.test(line) ? '' : ' '}${line.trim()}`
    const opensCallback = /(?:=>|\bfunction\b[^{]*|\bfunc\([^{]*) ?\{$/.test(text)
    if (definition.kind === 'test' || opensCallback || text.split('(').length <= text.split(')').length) break
  }
  const shown = text.length > MAX_SIGNATURE_CHARACTERS ? `${text.slice(0, MAX_SIGNATURE_CHARACTERS)}…` : text
  return { line: firstLine + first, text: shown.replace(/,\)/g, ')') }
}
