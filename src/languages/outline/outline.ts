import { memoize } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import type { Definition } from '../definition.js'
import { perFile } from '../imports/files.js'
import { languageOf } from '../index.js'
import type { Language, Rule, Scope } from '../language.js'
import { Lexer } from '../syntax/lexer.js'
import { matchAtStart, QUOTED, regex, unquote } from '../syntax/patterns.js'
import { BraceReader, IndentReader, type Statement } from './statements.js'

/** Rules see this much of a statement, which bounds the time that any of them can take. */
const HEAD_LENGTH = 500
const MAX_PREAMBLE_LENGTH = 4000
const MAX_DEPTH = 24
/** A factory is at least this long and takes up more than half of its file. */
const MIN_FACTORY_LENGTH = 2000
const TITLE = regex`\s*(${QUOTED.double}|${QUOTED.single}|${/`(?:[^`\\]|\\[\s\S])*`|[\w$.]+(?=\s*,)/})`

/**
 * The definitions of a source file as patterns find them, or the sections of a document. They are sorted by first line,
 * outer before inner, and any two nest or are disjoint. It is quicker than a parser, and not every language has one.
 */
export function outlineOf(path: string, text: string): Definition[] {
  const language = languageOf(path)
  if (!language) return sectionsOf(path, text)
  if (!language.partsOf) return outlineOfCode(path, text, language)
  let takenLine = 0
  return language.partsOf(text).flatMap(({ code, firstLine, section }) => {
    const shift = firstLine - 1
    const inner = outlineOfCode(path, code, language)
      .map((each) => ({ ...each, firstLine: each.firstLine + shift, lastLine: each.lastLine + shift }))
      .filter((each) => each.firstLine > takenLine)
    takenLine = inner.reduce((last, { lastLine }) => Math.max(last, lastLine), takenLine)
    return section ? [{ ...section, kind: 'section', parents: [], firstLine }, ...inner] : inner
  })
}

/** Names the statements that define something, by the language's rules. */
function outlineOfCode(path: string, text: string, language: Language): Definition[] {
  const lines = new LineIndex(text)
  const isTestFile = language.testFiles.test(path)
  const definitions: Definition[] = []
  /** The last line that a finished definition has taken. Two on one line would overlap, so the first keeps it. */
  let takenLine = 0

  function visit(statements: Statement[], scope: Scope, parents: string[], depth: number): void {
    let signature: Definition | undefined
    let preambleStart: number | undefined
    const rules = rulesOf(language)(scope)
    for (const statement of statements) {
      const match = matchRule(rules, isTestFile, text, statement)
      if (match?.rule.isPreamble) {
        if (signature && signature.name === match.name) takenLine = signature.lastLine = lines.at(statement.end - 1)
        else preambleStart ??= statement.preambleStart
        continue
      }
      statement.preambleStart = preambleStart ?? statement.preambleStart
      preambleStart = undefined
      const definition = match && define(match, statement, parents)
      const isFunction = match?.rule.kind === 'function'
      const mayCarryOn = language.isClause?.(text.slice(statement.preambleStart, statement.start)) ?? true
      if (definition && isFunction && signature?.name === definition.name && mayCarryOn) {
        // Signatures, clauses and their implementation are one function.
        signature.lastLine = definition.lastLine
      } else {
        if (definition) definitions.push(definition)
        signature = isFunction ? definition : undefined
      }
      if (!language.isClause && (statement.body || !language.hasOverloadSignatures)) signature = undefined

      const opens = match?.rule.opens ?? (isFactory(statement, scope, match) ? 'factory' : undefined)
      if (opens && statement.body && depth < MAX_DEPTH && (definition || !match?.rule.kind)) {
        const inner = opens === 'same' ? scope : opens
        const owners = definition ? [...definition.parents, definition.name] : parents.concat(match?.owner ?? [])
        visit(statement.body(inner), inner, owners, depth + 1)
      }
      if (definition) takenLine = definition.lastLine
    }
  }

  function define({ rule, name, owner }: Match, statement: Statement, outer: string[]): Definition | undefined {
    if (!rule.kind || !name) return undefined
    const firstLine = Math.max(lines.at(statement.preambleStart), takenLine + 1)
    const lastLine = lines.at(statement.end - 1)
    if (firstLine > lastLine) return undefined
    const parents = owner ? [...outer, owner] : outer
    const { start, preambleStart } = statement
    const preamble = text.slice(Math.max(preambleStart, start - MAX_PREAMBLE_LENGTH), start)
    const isTest = rule.kind === 'function' && language.isTest?.({ path, isTestFile, name, parents, preamble })
    const preambleLines = Math.max(0, lines.at(start) - firstLine)
    return { name, kind: isTest ? 'test' : rule.kind, parents, firstLine, lastLine, preambleLines }
  }

  function isFactory({ start, end }: Statement, scope: Scope, match: Match | undefined): boolean {
    const isLarge = end - start > Math.max(MIN_FACTORY_LENGTH, text.length / 2)
    const kind = match?.rule.kind
    return isLarge && language.hasFactories === true && scope !== 'member' && kind !== 'test' && kind !== 'type'
  }

  const { blocks } = language.syntax
  const lexer = new Lexer(text, language.syntax)
  const reader = typeof blocks === 'function' ? blocks(lexer) : new (blocks ? IndentReader : BraceReader)(lexer)
  visit(reader.statements(0, text.length, 'top'), 'top', [], 0)
  return definitions
}

interface Match {
  rule: Rule
  name: string | undefined
  owner: string | undefined
}

/** The rules that hold in a scope, with their defaults. */
const rulesOf = memoize(({ rules }: Language) =>
  memoize((scope: Scope) =>
    rules.flatMap((rule): Rule | [] => {
      const { kind, within = ['top', 'member', ...(kind === 'test' || kind === 'suite' ? ['suite'] : [])] } = rule
      const opens = kind === 'container' ? 'member' : kind === 'suite' ? 'suite' : undefined
      return within.includes(scope) ? { opens, ...rule } : []
    }),
  ),
)

function matchRule(rules: readonly Rule[], isTestFile: boolean, text: string, statement: Statement): Match | undefined {
  const { start, end, argumentsStart } = statement
  const head = text.slice(start, Math.min(end, start + HEAD_LENGTH))
  for (const rule of rules) {
    if ((rule.needsBody && !statement.body) || (rule.needsTestFile && !isTestFile)) continue
    const match = matchAtStart(rule.pattern, head)
    if (!match) continue
    let name = match.groups?.name
    if (rule.trailingName)
      name = rule.trailingName.exec(text.slice(Math.max(start, end - HEAD_LENGTH), end))?.groups?.name
    else if (rule.kind && argumentsStart)
      name ??= matchAtStart(TITLE, text.slice(argumentsStart, argumentsStart + HEAD_LENGTH))?.[1]
    return { rule, name: name && detached(unquote(name.trim())), owner: match.groups?.owner }
  }
  return undefined
}

export const outlineIn = perFile((files, path) => outlineOf(path, files.textIn(path)))

interface Heading {
  name: string
  level: number
  offset: number
}

/** A document's sections. Each runs from a heading to the last text before the next heading of any level. */
function sectionsOf(path: string, text: string): Definition[] {
  const isMarkdown = /\.(?:md|mdx|markdown)$/i.test(path)
  if (!isMarkdown && !/\.(?:rst|txt)$/i.test(path)) return []
  const headings = isMarkdown ? markdownHeadings(text) : restructuredHeadings(text)
  const lines = new LineIndex(text)
  let enclosing: Heading[] = []
  return headings.map((heading, index) => {
    enclosing = enclosing.filter(({ level }) => level < heading.level)
    const parents = enclosing.map(({ name }) => name)
    enclosing.push(heading)
    const length = text.slice(heading.offset, headings[index + 1]?.offset).trimEnd().length
    const [firstLine, lastLine] = [lines.at(heading.offset), lines.at(heading.offset + length - 1)]
    return { name: detached(heading.name), kind: 'section', parents, firstLine, lastLine }
  })
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?:[\s\S]*?\n)??(?:\1|\.\.\.)[ \t]*(?:\n|$)/
const MARKDOWN_MARK =
  /^(?:[ \t]*(?:[-*+] +|\d+\. +)?(?<fence>`{3,}(?!`)|~{3,})(?<info>.*)| {0,3}(?:(?<hashes>#{1,6})[ \t](?<title>.*)|(?<rule>=+|-+)[ \t]*$|(?<comment><!--)))/gm
/** Lines that an underline does not turn into a heading: list items, quotes, tables, HTML and indented code. */
const NOT_A_PARAGRAPH = /^(?: {4}|\t| {0,3}(?:[-*+]\s|\d+[.)]\s|[>|<]))/

function markdownHeadings(text: string): Heading[] {
  const headings: Heading[] = []
  let openFence: string | undefined
  let readTo = FRONT_MATTER.exec(text)?.[0].length ?? 0
  for (const { index, groups = {}, 0: line } of text.matchAll(MARKDOWN_MARK)) {
    if (index < readTo) continue
    const { fence, info = '', hashes, title = '', rule, comment } = groups
    if (openFence) {
      if (fence?.startsWith(openFence) && info.trim() === '') openFence = undefined
    } else if (fence) {
      if (!(fence.startsWith('`') && info.includes('`'))) openFence = fence
    } else if (comment) {
      readTo = text.indexOf('-->', index) + 1 || text.length
      continue
    } else if (hashes) {
      const name = title.replace(/(?:^|\s)#+\s*$/, '').trim()
      if (name) headings.push({ name, level: hashes.length, offset: index })
    } else if (rule) {
      const above = lineAbove(text, index)
      if (above.offset >= readTo && above.text.trim() && !NOT_A_PARAGRAPH.test(above.text)) {
        headings.push({ name: above.text.trim(), level: rule.startsWith('=') ? 1 : 2, offset: above.offset })
      }
    }
    readTo = index + line.length
  }
  return headings
}

const ADORNMENT = /^(?:={2,}|-{2,}|~{2,}|\^{2,}|"{2,}|'{2,}|`{2,}|#{2,}|\*{2,}|\+{2,}|_{2,}|:{3,}|\.{3,})[ \t]*$/gm
/** An underline of this length counts even when the title is longer. */
const SURE_UNDERLINE_LENGTH = 4

/** In reStructuredText, a style of underline gets its level from the order in which the styles first appear. */
function restructuredHeadings(text: string): Heading[] {
  const headings: Heading[] = []
  const styles: string[] = []
  let readTo = 0
  for (const { index, 0: line } of text.matchAll(ADORNMENT)) {
    const underline = line.trimEnd()
    const title = lineAbove(text, index)
    const name = title.text.trim()
    if (title.offset < readTo || !/[\p{L}\p{N}]/u.test(name)) continue
    if (underline.length < Math.min(name.length, SURE_UNDERLINE_LENGTH)) continue
    const above = lineAbove(text, title.offset)
    const hasOverline = above.offset >= readTo && above.text.trimEnd() === underline
    if (!hasOverline && (/^\s/.test(title.text) || (above.offset >= readTo && /^(?!\.\. )\S/.test(above.text))))
      continue
    const style = underline.slice(0, hasOverline ? 2 : 1)
    if (!styles.includes(style)) styles.push(style)
    headings.push({ name, level: styles.indexOf(style), offset: hasOverline ? above.offset : title.offset })
    readTo = index + line.length
  }
  return headings
}

function lineAbove(text: string, lineStart: number): { text: string; offset: number } {
  const offset = lineStart < 2 ? 0 : text.lastIndexOf('\n', lineStart - 2) + 1
  return { text: text.slice(offset, Math.max(0, lineStart - 1)), offset }
}
