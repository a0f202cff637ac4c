import { memoize } from '../base/collections.js'
import { holdsLine, oneLine } from '../base/lines.js'
import type { Binder } from '../graph/names/binder.js'
import { type Defined, qualifiedName } from '../graph/names/meaning.js'
import type { Use } from '../graph/names/uses.js'
import type { WorkspaceGraph } from '../graph/workspace-graph.js'
import { isNamed, signatureOf } from '../languages/definition.js'
import { languageOf } from '../languages/index.js'
import { cut } from '../output/report.js'
import { mapStrings, redactDeep } from '../privacy/redact.js'
import type { ReportedUse } from '../schemas/common.js'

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
  readonly linesOf = memoize((path: string): string[] => this.binder.sources.facts(path).text().split('\n'))

  constructor(private readonly binder: Binder) {}

  place({ path, line, kind, certain }: Use): ReportedUse {
    const facts = this.binder.sources.facts(path)
    // A file is not parsed only to name the definition around a line.
    const outline = this.binder.parsedFileAt(path)?.reading.outline ?? (languageOf(path) ? facts.raw.outline() : [])
    const around = outline.findLast((each) => holdsLine(each, line))
    const holder = around && facts.masked(around)
    const within = holder ? (isNamed(holder) ? qualifiedName(holder) : holder.name) : null
    return { source_path: path, line, kind, within: within && cut(within, LONGEST_LINE), certain }
  }

  /** Whether the line has the word only under a mask. */
  hides({ path, line }: Use, word: string): boolean {
    const shown = this.linesOf(path)[line - 1] ?? ''
    return !shown.includes(word) && this.binder.sources.facts(path).raw.lines().slice(oneLine(line)).includes(word)
  }

  line({ path, line }: Use): string {
    return (this.linesOf(path)[line - 1] ?? '').trim().slice(0, LONGEST_LINE)
  }

  signature({ path, definition }: Defined): { line: number; text: string } {
    return signatureIn(this.linesOf(path), definition)
  }
}

export function signatureIn(
  lines: readonly string[],
  definition: Defined['definition'],
): { line: number; text: string } {
  const { line, text } = signatureOf(definition, lines)
  return { line, text: text.trim().replace(/\s*(?:=>\s*)?[{:]$/, '') }
}

/**
 * The last step before an answer leaves the program: redact every string, and only then cut the long ones. `subject`
 * is the file that was asked about, if one was.
 */
export async function publishLookUp<T>(draft: T, graph: WorkspaceGraph, subject = ''): Promise<T> {
  return shortened(redactDeep(draft, { maskedTexts: (path) => [graph.maskedText(path || subject)] }).value)
}

export const shortened = <T>(redacted: T): T =>
  mapStrings(redacted, (text, field = '') => cut(text, CHARACTERS[field] ?? text.length)) as T
