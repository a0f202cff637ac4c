import { memoize } from '../../base/collections.js'
import { LineIndex } from '../../base/lines.js'
import { detached } from '../../base/words.js'
import type { Definition } from '../definition.js'
import { perFile } from '../imports/files.js'
import { languageOf } from '../index.js'
import type { Language, Rule, Scope } from '../language.js'
import { Lexer } from '../syntax/lexer.js'
import { matchAtStart, QUOTED, regex, unquote } from '../syntax/patterns.js'
import { sectionsOf } from './sections.js'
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
