import { lazy } from '../base/collections.js'
import { type LineRange, Lines } from '../base/lines.js'
import { identifiersOf } from '../base/words.js'
import type { Definition } from '../languages/definition.js'
import { type SourceFacts, sourceFacts } from '../languages/imports/resolver.js'
import { languageOf } from '../languages/index.js'
import { FileNames } from '../languages/names/file-names.js'
import { headerLengthOf } from '../languages/outline/header.js'
import { type Piece, piecesOf } from '../languages/outline/pieces.js'
import { type Span, spansOf } from '../languages/outline/spans.js'
import { isCode, roleOf } from '../languages/roles.js'
import { MASK, maskSecrets } from '../privacy/redact.js'
import { perVersion, textOf } from '../workspace/file-content.js'

/**
 * What follows from one version of one file. Each fact is worked out on first use, and from the text with its secrets
 * masked, so no word, name or line that a later step takes from here can hold one. Line numbers are the file's own.
 */
export interface FileFacts extends SourceFacts {
  text(): string
  lines(): Lines
  /** Whether a secret was masked in these lines, or anywhere in the file. */
  isMasked(range?: LineRange): boolean
  /** The definitions to state as fact. It parses the file, so ranking reads `sketch` and `spans` instead. */
  parsedOutline(): Definition[]
  spans(): Span[]
  pieces(): Piece[]
  identifiers(): Set<string>
  /** Undefined for a file that is not code. */
  names(): FileNames | undefined
}

export const factsOf = perVersion((path, content): FileFacts => {
  const unmasked = lazy(() => textOf(content))
  const facts: FileFacts = {
    text: lazy(() => maskSecrets(unmasked(), path)),
    lines: lazy(() => new Lines(content.bytes && !facts.isMasked() ? content.bytes : Buffer.from(facts.text()))),
    isMasked: (range) => facts.text() !== unmasked() && (!range || facts.lines().slice(range).includes(MASK)),
    ...sourceFacts(path, () => facts.text()),
    spans: lazy(() => spansOf(facts.lines(), facts.outline())),
    parsedOutline: () => facts.names()?.reading.outline ?? facts.outline(),
    pieces: lazy(() =>
      piecesOf(facts.lines(), facts.parsedOutline(), isCode(roleOf(path)) ? headerLengthOf(path, facts.lines()) : 0),
    ),
    identifiers: lazy(() => new Set(identifiersOf(facts.text()))),
    names: lazy(() => {
      const language = languageOf(path)
      return language && new FileNames(path, facts.text(), language, facts.outline)
    }),
  }
  return facts
})
