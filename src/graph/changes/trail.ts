// The way from changed code to its tests: its callers, by name and one step at a time, and the tests that contain any clue to them.
import { memoize, unique } from '../../base/collections.js'
import { holdsLine, type LineRange, oneLine } from '../../base/lines.js'
import { identifiersOf, isDistinct, literalsOf } from '../../base/words.js'
import { type Definition, isNamed, isTestCode, wordOf } from '../../languages/definition.js'
import { headLineOf, type SourceFiles } from '../file-facts.js'
import { findTexts } from '../find-texts.js'
import { wholeWords } from '../find-words.js'
import type { Defined } from '../names/meaning.js'

/** A definition on the way. */
export interface Step extends Defined {
  /** 1 for what was changed, and less for each call between. */
  nearness: number
  callers: Step[]
  /** Its callers in all files were looked for. */
  isFollowed?: boolean
  /** Something may run it that is not known here: a framework, or code outside any function. */
  isOpen?: boolean
  /** A test in a source file uses it. */
  hasInlineTest?: boolean
}

type Place = { path: string; line: number }

/** What a clue is worth, beside a changed function's name. A caller is worth this share of what it calls. */
const WORTH = { owner: 0.6, text: 0.6, route: 1, caller: 0.6 }
/** A name that more source files have is too common to follow. */
const MOST = { steps: 80, files: 8, lines: 30, texts: 12 }
/** The strings of this many lines below a change are clues too, such as the message of an error. */
const LINES_BELOW = 3
/** A method that is called without its name. Its class stands for it. */
const IMPLICIT = /^(?:__\w+__|constructor|initialize)$/
const DECORATOR = /^\s*(?:@(?!static|class|property|Override)|#\[(?!inline|must_use|allow|cfg))/m

export class Trail {
  readonly steps: Step[] = []
  /** For each clue, what it is worth. */
  readonly clues = new Map<string, number>()
  /** For each clue that was looked for, the tests that have it. */
  readonly holders = new Map<string, string[]>()
  readonly #lines = memoize((path: string) => this.source.facts(path).raw.text().split('\n'))

  constructor(
    readonly tests: readonly string[],
    private readonly sources: readonly string[],
    private readonly source: SourceFiles,
  ) {}

  addClue(text: string, worth: number): void {
    if (text.length > 2) this.clues.set(text, Math.max(worth, this.clues.get(text) ?? 0))
  }

  /** Adds a definition, and what calls it in its own file. Undefined once there are too many. */
  add(path: string, definition: Definition, nearness: number): Step | undefined {
    const owner = definition.parents.at(-1)
    const outline = this.source.facts(path).raw.outline()
    const named = (IMPLICIT.test(definition.name) && outline.find(({ name }) => name === owner)) || definition
    const known = this.steps.find((step) => step.definition === named)
    if (known || (this.steps.length >= MOST.steps && nearness < 1)) return known
    const preamble = this.#lines(path).slice(named.firstLine - 1, headLineOf(named) - 1)
    const isDecorated = DECORATOR.test(preamble.join('\n'))
    const isOpen = isDecorated || /^(?:main|init)$/.test(named.name)
    const step: Step = { path, definition: named, nearness, callers: [], isOpen }
    this.steps.push(step)
    this.addClue(wordOf(named.name), nearness)
    this.addClue(named.parents.at(-1) ?? '', nearness * WORTH.owner)
    if (nearness < 1 && isDecorated) this.addTexts(path, oneLine(headLineOf(named)), 0, nearness)
    this.addCallers(step, this.#placesOf(step, [path]))
    return step
  }

  addCallers(step: Step, places: readonly Place[]): void {
    const nearness = step.nearness * WORTH.caller
    for (const { path, line } of places.slice(0, MOST.lines)) {
      const text = this.#lines(path)[line - 1] ?? ''
      if (/^\s*(?:\/\/|\/?\*|# |import\b|from\b|(?:pub )?use |export \{|module\.exports)/.test(text)) continue
      const holder = this.source.facts(path).holderOf(line)
      if (isTestCode(holder)) step.hasInlineTest = true
      else if (holder?.name !== step.definition.name) {
        // A line that registers a handler has its route.
        if (holder?.kind !== 'function' || /["']\/|\/["']/.test(text))
          this.addTexts(path, oneLine(line), 0, step.nearness)
        const caller = holder && isNamed(holder) ? this.add(path, holder, nearness) : undefined
        if (caller) step.callers.push(caller)
        step.isOpen ||= caller?.definition.kind !== 'function'
      }
    }
  }

  /** Adds the strings and long names of some lines, and the strings in the heads of the blocks around them. */
  addTexts(path: string, { firstLine, lastLine }: LineRange, below = LINES_BELOW, nearness = 1): void {
    const lines = this.#lines(path)
    const end = Math.min(lastLine, firstLine + MOST.lines) + below
    const own = lines.slice(firstLine - 1, end).map((text) => text.slice(0, 300))
    const heads: string[] = []
    for (let at = firstLine - 2, indent = (own[0] ?? '').search(/\S|$/); at >= Math.max(0, firstLine - 200); at--) {
      const text = (lines[at] as string).slice(0, 300)
      const depth = text.search(/\S/)
      if (depth >= 0 && (depth < indent || (depth === indent && /^\s*(?:@|#\[)/.test(text)))) heads.push(text)
      else if (indent === 0) break
      indent = depth < 0 ? indent : Math.min(indent, depth)
    }
    // A test has the fixed parts of a route or a message.
    const literals = [...heads, ...own].flatMap(literalsOf)
    const parts = literals.flatMap((literal) => literal.split(/\$?\{[^}]*\}|<[^>]*>|(?<=\/):\w+|%\w/))
    const starts = parts.map((part) => part.trim().split(' ', 4).join(' '))
    const strings = starts.map((start) => start.replace(/(?<=\w)\/$/, '')).filter((start) => /\w{3}/.test(start))
    const names = below > 0 ? identifiersOf(own.join('\n')).filter(isDistinct) : []
    const isRoute = (text: string): boolean => text.startsWith('/') || parts.includes(`${text}/`)
    for (const text of unique([...strings, ...names]).slice(0, MOST.texts))
      this.addClue(text, nearness * (isRoute(text) ? WORTH.route : WORTH.text))
  }

  /** Looks for the new clues in the tests. */
  searchTests(): void {
    const fresh = [...this.clues.keys()].filter((text) => !this.holders.has(text))
    const found = findTexts(fresh, this.source.files, this.tests)
    for (const text of fresh) this.holders.set(text, found.get(text) ?? [])
  }

  /** Looks for the callers of these steps in all source files. */
  follow(steps: readonly Step[]): void {
    const words = steps.map(({ definition }) => wordOf(definition.name)).filter(({ length }) => length > 1)
    const found = findTexts(words, this.source.files, this.sources)
    for (const step of steps) {
      const users = (found.get(wordOf(step.definition.name)) ?? []).filter((path) => path !== step.path)
      step.isFollowed = true
      if (users.length > MOST.files) step.isOpen = true
      else this.addCallers(step, this.#placesOf(step, users))
    }
  }

  /** A step, and all that is known to call it. */
  above(step: Step): Step[] {
    const all = new Set([step])
    for (const { callers } of all) for (const caller of callers) all.add(caller)
    return [...all]
  }

  isTested({ definition, hasInlineTest }: Step): boolean {
    return hasInlineTest === true || (this.holders.get(wordOf(definition.name))?.length ?? 0) > 0
  }

  #placesOf({ definition, path: home }: Step, paths: string[]): Place[] {
    const word = wordOf(definition.name)
    const pattern = wholeWords(word)
    const placesIn = (path: string): Place[] =>
      this.#lines(path).flatMap((text, at) => (text.includes(word) && pattern.test(text) ? { path, line: at + 1 } : []))
    return paths.flatMap(placesIn).filter(({ path, line }) => !(path === home && holdsLine(definition, line)))
  }
}
