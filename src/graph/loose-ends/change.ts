// What the rules for loose ends know of a change, and what they give.
import { memoize } from '../../base/collections.js'
import { hasWhole } from '../../base/words.js'
import { isTestCode } from '../../languages/definition.js'
import { roleOf } from '../../languages/roles.js'
import type { ContentSource } from '../../workspace/disk-files.js'
import type { Edit } from '../changes/edit.js'
import type { History } from '../co-change.js'
import type { FactsOf } from '../file-facts.js'
import type { Namesakes } from '../namesakes.js'
import type { WorkspaceGraph } from '../workspace-graph.js'

/** The surest first. */
export const LOOSE_END_KINDS = [
  'still_used',
  'old_signature',
  'not_defined',
  'not_registered',
  'stale_text',
  'same_code',
] as const

/** A line that a change has probably forgotten, and the fact that says so. */
export interface LooseEnd {
  kind: (typeof LOOSE_END_KINDS)[number]
  source_path: string
  line: number
  message: string
}

/** Texts to look for in all files, and what follows from the files that have them. All leads share one search. */
export interface Lead {
  texts: string[]
  follow(holdersOf: HoldersOf): LooseEnd[]
}

export type HoldersOf = (text: string) => string[]

/** A line of the workspace, without its indentation. */
export interface Place {
  path: string
  line: number
  text: string
}

/** What a line belongs to. `prose` is a doc or a comment. */
export type Side = 'product' | 'test' | 'prose' | 'data'

const EXPECTED_OUTPUT = /\.(?:snap|golden|expected|stderr|stdout)$/

export const isComment = (text: string): boolean =>
  /^(?:\/\/|\/?\*|#(?![[!]|include|define|if)|-- |<!--|"""|;;)/.test(text)

const IMPORT = /^(?:import\b|from \S+ import|(?:pub )?use |using [\w.]+;|#include|\} from |(?:\w+ )?"[\w./-]+"$)/

export const isImport = (text: string): boolean => IMPORT.test(text) || /\brequire\(/.test(text)

export const unindented = (lines: string[]): string[] => lines.map((text) => text.trim())

/** How often two files must have changed together, and in what share of the commits of the first, to belong together. */
const TOGETHER = { commits: 3, share: 0.2 }

export class Change {
  readonly files: ContentSource
  readonly facts: FactsOf
  readonly namesakes: Namesakes
  readonly editOf: ReadonlyMap<string, Edit>
  /** They may hold secrets, so nothing is quoted from them. */
  readonly rawLines = memoize((path: string): string[] => this.facts(path).raw.text().split('\n'))
  readonly maskedLines = memoize((path: string): string[] => this.facts(path).text().split('\n'))

  constructor(
    readonly edits: readonly Edit[],
    readonly history: History,
    { files, facts, namesakes }: WorkspaceGraph,
  ) {
    this.files = files
    this.facts = facts
    this.namesakes = namesakes
    this.editOf = new Map(edits.map((edit) => [edit.path, edit]))
  }

  /** The lines of these files that have the text. */
  placesOf(text: string, paths: readonly string[]): Place[] {
    return paths.flatMap((path) =>
      this.rawLines(path).flatMap((each, at) =>
        hasWhole(each, text) ? { path, line: at + 1, text: each.trim() } : [],
      ),
    )
  }

  wrote({ path, line }: Omit<Place, 'text'>): boolean {
    return this.editOf.get(path)?.wrote(line) ?? false
  }

  sideOf({ path, line, text }: Place): Side {
    const role = roleOf(path)
    if (role === 'doc' || (role !== 'other' && isComment(text))) return 'prose'
    if (role === 'test' || EXPECTED_OUTPUT.test(path)) return 'test'
    if (role !== 'source') return 'data'
    return /\.(?:rs|zig)$/.test(path) && isTestCode(this.facts(path).holderOf(line)) ? 'test' : 'product'
  }

  /** A loose end for each of the places that the change did not write, and where no mask hides the text that was found. */
  looseEndsAt(places: readonly Place[], found: string, kind: LooseEnd['kind'], message: string): LooseEnd[] {
    const shown = places.filter((place) => !this.wrote(place) && this.facts(place.path).shows(place.line, found))
    return shown.map(({ path, line }) => ({ kind, source_path: path, line, message }))
  }

  /** History is a second witness. It lets a weaker fact count, and is never a finding by itself. */
  usuallyChangesWith(path: string, other: string): boolean {
    const together = this.history.changedWith(path).get(other)?.together ?? 0
    return together >= Math.max(TOGETHER.commits, TOGETHER.share * this.history.agesOf(path).length)
  }
}
