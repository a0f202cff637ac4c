import { lazy, memoize } from '../base/collections.js'
import { holdsLine, LineIndex, type LineRange, Lines, oneLine } from '../base/lines.js'
import { identifiersOf } from '../base/words.js'
import { type Definition, isNamed } from '../languages/definition.js'
import { type SourceFacts, sourceFacts } from '../languages/imports/resolver.js'
import { languageOf } from '../languages/index.js'
import { bodiesOf, type Need } from '../languages/names/bodies.js'
import { FileNames } from '../languages/names/file-names.js'
import { outlineOf } from '../languages/outline/outline.js'
import { roleOf } from '../languages/roles.js'
import { sourceLanguageOf } from '../privacy/code.js'
import { MASK, maskSecrets } from '../privacy/redact.js'
import type { ContentSource } from '../workspace/disk-files.js'
import { type Content, perVersion, textOf } from '../workspace/file-content.js'

export type FactsOf = (path: string) => FileFacts

/** The files and their facts, for a step that follows no edge between them. */
export interface SourceFiles {
  files: ContentSource
  facts: FactsOf
}

/** These may hold secrets. They serve to rank and to follow edges, and only an identifier that they define may be shown. */
interface RawFacts extends SourceFacts {
  text(): string
  lines(): Lines
  identifiers(): Set<string>
}

/** How many lines around a place are masked to see whether it may hold a secret. */
const NEARBY = { before: 24, after: 3, bytes: 8000 }
const MAX_CHECKED_MATCHES = 4
/** A server is asked about many names, and each may need other bodies of a file. */
const KEPT_READINGS = 3

/**
 * What follows from one version of one file, each part worked out on first use. Masking is slow, so it is done only for
 * the parts other than `raw`, `bodies` and `names`, which are all safe to show. Line numbers are the same in both.
 */
export class FileFacts {
  readonly raw: RawFacts
  readonly #maskedOutline = lazy(() => outlineOf(this.path, this.text()))
  readonly #isClean = memoize((text: string): boolean => maskSecrets(text) === text)
  readonly #readings = new Map<string, FileNames>()
  readonly #hasTitles = lazy(() => this.raw.outline().some((each) => this.#isTitled(each)))
  readonly #lineIndex = lazy(() => new LineIndex(this.raw.text()))

  constructor(
    readonly path: string,
    content: Content,
  ) {
    const text = lazy(() => textOf(content))
    const lines = lazy(() => new Lines(content.bytes ?? Buffer.alloc(0)))
    this.raw = { ...sourceFacts(path, text), text, lines, identifiers: lazy(() => new Set(identifiersOf(text()))) }
  }

  readonly text = lazy((): string => maskSecrets(this.raw.text(), this.path))
  readonly lines = lazy((): Lines => (this.isMasked() ? new Lines(Buffer.from(this.text())) : this.raw.lines()))
  /** The definitions as patterns find them. */
  readonly outline = lazy((): Definition[] => this.raw.outline().map(this.masked))
  readonly bodies = lazy(() => bodiesOf(this.raw.text(), sourceLanguageOf(this.path), this.raw.outline))

  /**
   * The names of the file, with those of the function bodies that are needed. Undefined for a file that is not code.
   * They come from raw text, so a title or a string in them may hold a secret. The parser must have been started.
   */
  names(isNeeded: Need = () => true): FileNames | undefined {
    const language = languageOf(this.path)
    if (!language) return undefined
    const skipped = this.bodies().filter((body) => !isNeeded(body))
    const key = skipped.map(({ start }) => start).join()
    // In a language of data, such as shell, a bare word may be a secret too.
    const source = sourceLanguageOf(this.path) ? this.raw : this
    const names = this.#readings.get(key) ?? new FileNames(this.path, source.text(), language, source.outline, skipped)
    this.#readings.set(key, names)
    for (const oldest of [...this.#readings.keys()].slice(0, -KEPT_READINGS)) this.#readings.delete(oldest)
    return names
  }

  /** The definitions to state as fact. */
  readonly parsedOutline = lazy(
    (): Definition[] => this.names(() => false)?.reading.outline.map(this.masked) ?? this.outline(),
  )

  /** The innermost definition around a line, from the raw text. */
  holderOf(line: number): Definition | undefined {
    return this.raw.outline().findLast((each) => holdsLine(each, line))
  }

  tests(): Definition[] {
    return this.raw.outline().flatMap((each) => (each.kind === 'test' ? this.masked(each) : []))
  }

  hasTests(): boolean {
    return this.raw.outline().some(({ kind }) => kind === 'test')
  }

  /** Whether a line has the text outside any mask. */
  shows(line: number, text: string): boolean {
    return this.lines().slice(oneLine(line)).includes(text)
  }

  /** Whether a secret was masked in these lines, or anywhere in the file. */
  isMasked(range?: LineRange): boolean {
    return this.text() !== this.raw.text() && (!range || this.lines().slice(range).includes(MASK))
  }

  /** A definition of the raw text, safe to show. An identifier is never masked, but a heading or a test's title may be. */
  readonly masked = memoize((definition: Definition): Definition => {
    const { name, parents, firstLine } = definition
    const mayBeMasked =
      this.#isTitled(definition) ||
      [name, ...parents].some((each) => /[^\w$.:?!=]/.test(each)) ||
      (parents.length > 0 && this.#hasTitles())
    if (!mayBeMasked || !this.isMasked()) return definition
    const isVisible = (title: string, lines: LineRange): boolean => this.lines().slice(lines).includes(title)
    const head = headOf(definition)
    if (isVisible(name, head) && parents.every((parent) => isVisible(parent, { ...head, firstLine: 1 })))
      return definition
    // The masked outline may be cut differently, so a title is only replaced by one that starts on the same line.
    const twin = this.#maskedOutline().find((each) => each.firstLine === firstLine)
    return { ...definition, name: twin?.name ?? MASK, parents: twin?.parents ?? [] }
  })

  #isTitled(definition: Definition): boolean {
    if (isNamed(definition)) return false
    const head = this.raw.lines().slice(headOf(definition))
    return definition.kind === 'section' || ['"', "'", '`'].some((quote) => head.includes(quote + definition.name))
  }

  /** A line as a search may see it. The whole file is masked only if the lines around it seem to hold a secret. */
  searchableLine(line: number): string {
    const lines = this.raw.lines()
    const around = { firstLine: Math.max(1, line - NEARBY.before), lastLine: line + NEARBY.after }
    // In data, the name that makes a value secret may stand far above it, or in the path.
    const isPlain =
      roleOf(this.path) !== 'other' && lines.size(around) <= NEARBY.bytes && this.#isClean(lines.text(around))
    return (isPlain ? lines : this.lines()).text(oneLine(line))
  }

  /** The numbers of the first `most` lines that match outside any mask. */
  linesMatching(pattern: RegExp, most = Infinity): number[] {
    const found: number[] = []
    for (const line of this.#rawLinesMatching(pattern))
      if (pattern.test(this.searchableLine(line)) && found.push(line) >= most) break
    return found
  }

  /** Whether a mask covers one of the first matches. It is also true where there is none, unless nothing is masked. */
  mayHide(pattern: RegExp): boolean {
    let count = 0
    for (const line of this.#rawLinesMatching(pattern)) {
      if (!pattern.test(this.searchableLine(line))) return true
      if (++count === MAX_CHECKED_MATCHES) break
    }
    return count === 0 && this.isMasked()
  }

  *#rawLinesMatching({ source, flags }: RegExp): Generator<number> {
    const pattern = new RegExp(source, `${flags}g`)
    for (let match = pattern.exec(this.raw.text()); match; match = pattern.exec(this.raw.text())) {
      const line = this.#lineIndex().at(match.index)
      yield line
      pattern.lastIndex = Math.max(match.index + 1, this.#lineIndex().start(line + 1))
    }
  }
}

/** The first line of a definition below its comment and decorators. */
export const headLineOf = ({ firstLine, preambleLines = 0 }: Definition): number => firstLine + preambleLines

const headOf = (of: Definition): LineRange => ({ firstLine: of.firstLine, lastLine: headLineOf(of) + 1 })

export const factsOf = perVersion((path, content) => new FileFacts(path, content))
