import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { parseLessons } from '../../src/guidance/lessons.js'
import { tagsOf } from '../../src/guidance/patterns.js'
import { frontMatterValues } from '../../src/guidance/rule-files.js'
import { linesOf, withEdits } from '../../src/workspace/writing/editable-lines.js'

const parse = (text: string) => parseLessons(text.split('\n'))

describe('lessons', () => {
  it('reads non-breaking spaces as spaces', () => {
    const text = '[2026-03-02] [RULE] A: Round last\n  Pending approval: yes\n  Scope: {"domain": "code"}'
    expect(parse(text.replaceAll(' ', '\u00a0'))).toMatchObject({
      lessons: [{ text: 'Round last', isPendingApproval: true, scope: { domain: 'code' } }],
      faults: [],
    })
  })

  it('reads the header, the root cause and the scope, and passes over other metadata', () => {
    const { lessons, faults } = parse(`# Lessons

[2026-03-02] [RULE:0.92] TESTING: Freeze the clock: always
  Root cause: flaky at midnight
  Fire count: 4 | Sessions since fire: 1 | Misfires: 0
  Scope: {"domain":"code","applies_to":"code:tests"}
 [2026-03-03]  [pattern]  ci/größe:  Pin versions  Root cause: drift
  Root cause: not this one`)
    expect(faults).toEqual([])
    expect(lessons).toMatchObject([
      {
        index: 2,
        date: '2026-03-02',
        state: 'RULE',
        confidence: 0.92,
        category: 'TESTING',
        text: 'Freeze the clock: always',
        rootCause: 'flaky at midnight',
        scope: { domain: 'code', applies_to: 'code:tests' },
      },
      { state: 'PATTERN', confidence: 0.7, category: 'CI/GRÖSSE', text: 'Pin versions', rootCause: 'drift' },
    ])
  })

  it.each([
    ['RULE', 'RULE', 0.9],
    ['Pattern:', 'PATTERN', 0.7],
    ['INSTINCT', 'INSTINCT', 0.5],
    ['KILLED', 'KILLED', 0],
    ['UNTESTABLE', 'UNTESTABLE', 0],
    ['ARCHIVED', 'ARCHIVED', 0.5],
    ['HUNCH:0.95', 'INSTINCT', 0.95],
    ['RULE:7', 'RULE', 1],
  ])('reads [%s] as %s at %d', (written, state, confidence) => {
    expect(parse(`[2026-03-02] [${written}] A: b`).lessons).toMatchObject([{ state, confidence }])
  })

  it.each([
    ['- [2026-03-02] [RULE:0.9] A: b', 'does not start with its date'],
    ['1. [2026-03-02] [RULE:0.9] A: b', 'does not start with its date'],
    ['2026-03-02 [RULE:0.9] A: b', 'does not start with its date'],
    ['[02/03/2026] [RULE:0.9] A: b', 'its date'],
    ['[March 2, 2026] [RULE] A: b', 'its date'],
    ['[RULE:0.9] A: b', 'its date'],
    ['[2026-03-02] [RULE:0,9] A: b', 'its state'],
    ['[2026-03-02] [RULE:0.9.1] A: b', 'its state'],
    ['[2026-03-02] TESTING: b', 'its state'],
    ['[2026-03-02] [RULE:0.9] CODE-STYLE: b', 'its category'],
    ['[2026-03-02] [RULE:0.9] CODE STYLE: b', 'its category'],
    ['[2026-03-02] [RULE:0.9] Just text', 'CATEGORY: text'],
    ['<<<<<<< HEAD', 'merge-conflict'],
    ['[\u00002\u00000\u0000', 'UTF-16'],
  ])('reports %j, and keeps the lesson after it', (line, cause) => {
    const { lessons, faults } = parse(`\n${line}\n[2026-03-02] [RULE] A: kept`)
    expect(faults).toEqual([{ line: 2, problem: expect.stringContaining(cause) }])
    expect(lessons).toMatchObject([{ text: 'kept' }])
  })

  it.each([
    ['  Scope: {domain: code}', 'not valid JSON'],
    ['  Scope: ["code"]', 'not a JSON object'],
    ['  Scope: {"domain":["code"]}', 'not a string'],
    ['\tScope: {"domain":"code"}', 'two spaces'],
    ['  scope: {"domain":"code"}', 'two spaces'],
    ['  [2026-03-02] [RULE] A: nested', 'indented'],
  ])('reports %j under a lesson, which stays', (line, cause) => {
    const { lessons, faults } = parse(`[2026-03-02] [RULE] A: b\n${line}`)
    expect(faults).toEqual([{ line: 2, problem: expect.stringContaining(cause) }])
    expect(lessons).toHaveLength(1)
  })

  it('takes prose for no lesson', () => {
    const prose = [
      '## 2026-03-02',
      '## [2026-03-02] Notes',
      '- [ ] tidy',
      '[rule](rules.md)',
      '2026-03-02 [a](b)',
      'See [RULE].',
    ]
    expect(parseLessons(prose)).toEqual({ lessons: [], faults: [] })
  })
})

describe('tags', () => {
  it('are lower-case kebab words in brackets', () => {
    const text = '[requested-tests] and ([ran-e2e-tests]), [corrected-style][enforced-workflow]: yes'
    expect(tagsOf(text)).toEqual(['requested-tests', 'ran-e2e-tests', 'corrected-style', 'enforced-workflow'])
  })

  it.each([
    '[a-z]',
    '[a-z0-9]',
    '[todo]',
    '[Requested-Tests]',
    '[read-more](https://example.com)',
    '![alt-text](a.png)',
    '[the docs][api-docs]',
    '[read-more][1]',
    '[api-docs]: https://example.com',
    '[[wiki-page]]',
    'rows[last-first]',
    '[2026-03-01]',
  ])('do not include %s', (text) => expect(tagsOf(text)).toEqual([]))
})

describe('hostile input', () => {
  const readers = (text: string) => [
    parse(text).lessons,
    tagsOf(text),
    frontMatterValues(`---\nglobs: ${text}\n---`, 'globs'),
  ]

  it('crashes no parser', () => {
    const pieces = [
      '[2026-03-02]',
      ' ',
      '  ',
      '[RULE:0.9]',
      'A:',
      '\n',
      'Scope:',
      '{',
      '}',
      '"domain":',
      '[',
      ']',
      '-',
      ',',
    ]
    const text = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 3 })), {
      maxLength: 40,
    })
    fc.assert(
      fc.property(text, (parts) => readers(parts.join('')).every(Array.isArray)),
      { seed: 5, numRuns: 500 },
    )
  })

  it.each([' ', 'a', '[', '1', '[aa-bb]', 'aa-', '{', '.'])('hangs no parser on a megabyte of %j', (unit) => {
    const run = unit.repeat(1e6 / unit.length)
    for (const start of ['x', '[', '[2026-03-02]', '[2026-03-02] [RULE', '[2026-03-02] [RULE] ', 'scope:'])
      expect(readers(`${start}${run}(`)[0]).toEqual([])
  })

  it('keeps every byte of a file around the lines that are put into it', () => {
    const marks = fc.constantFrom([0x23], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf])
    const body = fc.array(fc.oneof(fc.constantFrom(0, 10, 13), fc.nat(255)), { maxLength: 60 })
    fc.assert(
      fc.property(marks, body, (mark, rest) => {
        const bytes = Buffer.from([...mark, ...rest])
        const lines = linesOf(bytes)
        const edits = lines.map((_, index) => ({ index, insert: ['new'] }))
        const edited = withEdits(bytes, edits)
        expect(edited.reduce((found, byte) => found + Number(byte === bytes[found]), 0)).toBe(bytes.length)
        const isCutShort = mark.length === 2 && rest.length % 2 === 1
        if (!isCutShort) expect(linesOf(edited)).toEqual(lines.flatMap((line) => [line, 'new']))
      }),
      { seed: 5, numRuns: 1000 },
    )
  })
})
