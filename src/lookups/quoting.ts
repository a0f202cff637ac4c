import { memoize } from '../base/collections.js'
import { holdsLine, oneLine } from '../base/lines.js'
import { factsOf, type SourceFiles } from '../graph/file-facts.js'
import { visibleKindOf } from '../graph/find-words.js'
import type { Binder } from '../graph/names/binder.js'
import { type Defined, qualifiedName } from '../graph/names/meaning.js'
import type { Use } from '../graph/names/uses.js'
import { CAUSES, incomplete, isCause, notOutlined } from '../graph/unread.js'
import { type Definition, isNamed, signatureOf } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { cut } from '../output/report.js'
import { mapStrings, redactDeep } from '../privacy/redact.js'
import type { ReportedUse } from '../schemas/common.js'
import type { MapReport, OutlineEntry } from '../schemas/lookups.js'
import type { ContentSource } from '../workspace/disk-files.js'

const CHARACTERS: Record<string, number> = {
  text: 160,
  within: 100,
  summary: 120,
  title: 120,
  name: 200,
  message: 1000,
  signature: 200,
}
/** Lines are cut only after redaction, but a longer one is not worth redacting whole. */
const LONGEST_LINE = 2000

/** Quotes lines of the workspace, masked. */
export class Quoter {
  readonly linesOf = memoize((path: string): string[] => this.binder.facts(path).text().split('\n'))

  constructor(private readonly binder: Binder) {}

  place({ path, line, kind, certain }: Use): ReportedUse {
    const facts = this.binder.facts(path)
    // A file is not parsed only to name the definition around a line.
    const outline = this.binder.parsedFileAt(path)?.reading.outline ?? (languageOf(path) ? facts.raw.outline() : [])
    const around = outline.findLast((each) => holdsLine(each, line))
    const holder = around && facts.masked(around)
    const within = holder ? (isNamed(holder) ? qualifiedName(holder) : holder.name) : null
    return { source_path: path, line, kind, within: within && cut(within, LONGEST_LINE), certain }
  }

  /** Whether the line has the word only under a mask. */
  hides({ path, line }: Use, word: string): boolean {
    const facts = this.binder.facts(path)
    return !facts.shows(line, word) && facts.raw.lines().slice(oneLine(line)).includes(word)
  }

  line({ path, line }: Use): string {
    return (this.linesOf(path)[line - 1] ?? '').trim().slice(0, LONGEST_LINE)
  }

  signature({ path, definition }: Defined): { line: number; text: string } {
    return signatureIn(this.linesOf(path), definition)
  }
}

function signatureIn(lines: readonly string[], definition: Definition): { line: number; text: string } {
  const { line, text } = signatureOf(definition, lines)
  return { line, text: text.trim().replace(/\s*(?:=>\s*)?[{:]$/, '') }
}

/**
 * The last step before an answer leaves the program: redact every string, and only then cut the long ones. `subject`
 * is the file that was asked about, if one was.
 */
export function publishLookUp<T>(draft: T, { files, facts }: SourceFiles, subject = ''): T {
  const maskedTexts = (path: string): string[] => (files.has(path || subject) ? [facts(path || subject).text()] : [])
  const { value } = redactDeep(draft, { maskedTexts })
  return mapStrings(value, (text, field = '') => cut(text, CHARACTERS[field] ?? text.length)) as T
}

/** A definition that is safe to show, in the shape of the answers. */
export function shapeOfDefinition(definition: Definition): Omit<OutlineEntry, 'signature'> {
  const { name, parents, kind, firstLine: line_start, lastLine: line_end } = definition
  return { name, ...(parents.length > 0 && { owner: parents.join('.') }), kind, line_start, line_end }
}

const MAX_ENTRIES = 2000

/** The definitions, tests or headings of one file. Generated code is outlined too, since it was asked for by name. */
export function outlineOfFile(path: string, files: ContentSource): Pick<MapReport, 'outline' | 'diagnostics'> {
  const content = files.content(path)
  const kind = visibleKindOf(path, content, files)
  if (kind !== 'text' && kind !== 'generated') {
    const action = kind === 'withheld' ? 'Ask someone who may read it.' : 'Look at it by hand.'
    const cause = isCause(kind) ? CAUSES[kind] : kind.replaceAll('_', ' ')
    return { outline: [], diagnostics: [incomplete(`${path} was not outlined: it is ${cause}.`, action, path)] }
  }
  const facts = factsOf(path, content)
  const lines = facts.text().split('\n')
  const all = facts.parsedOutline()
  const diagnostics = notOutlined([path], files).map(({ cause }) =>
    incomplete(`The outline of ${path} may lack definitions (${CAUSES[cause]}).`, 'Read the file.', path),
  )
  const rest = all[MAX_ENTRIES]
  if (rest) {
    const message = `Only the first ${MAX_ENTRIES} of ${all.length} definitions are listed.`
    diagnostics.push(incomplete(message, `Read from line ${rest.firstLine} on, or ask ctx symbol for a name.`, path))
  }
  const outline = all
    .slice(0, MAX_ENTRIES)
    .map((each) => ({ ...shapeOfDefinition(each), signature: signatureIn(lines, each).text }))
  return { outline, diagnostics }
}
