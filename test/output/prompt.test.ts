import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { openWorkspace, renderPrompt } from '../../src/index.js'
import { ctx, NOW, preview, selectedPaths } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { OBSERVATIONS, observations, TWO_DOMAINS } from '../support/lessons.js'
import { shop } from '../support/shop.js'

const prompt = (where, ...args: string[]) =>
  ctx(where, ['context-preview', '--format', 'prompt', '--now', NOW, ...args])

/** The lines that lie outside fences, by CommonMark's rules. It fails if a fence is left open. */
function unfenced(markdown: string) {
  const outside = []
  let fence: string | undefined
  for (const line of markdown.split(/\r\n|[\r\n\u2028\u2029\u0085]/)) {
    const [, marks, rest] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(line) ?? []
    if (fence === undefined && marks) fence = marks
    else if (fence === undefined) outside.push(line)
    else if (marks?.startsWith(fence) && rest.trim() === '') fence = undefined
  }
  expect(fence).toBeUndefined()
  return outside
}

const OWN_LINE =
  /^(?:|# Context from ctx|This is advisory.*workspace\.|The likeliest file has about a \d+% chance of needing an edit\.|## [A-Za-z' ,:\d]+|- \[ran-tests\] appeared in 2 prior sessions|Some of the context was left out to fit the size limit\.)$/

describe('--format prompt', () => {
  it('opens with its caution, and holds the bundle but no file body', () => {
    const workspace = shop({ ...TWO_DOMAINS, [OBSERVATIONS]: observations(['a', '[ran-tests]'], ['b', '[ran-tests]']) })
    const { status, stdout } = prompt(workspace, '--scope', 'code', 'vat')
    expect(status).toBe(0)
    expect(stdout).toMatch(/^# Context from ctx\n\n.*advisory/)
    for (const part of [
      'shop/tax.py:',
      'pytest tests/test_tax.py',
      'Round money last',
      '\n- [ran-tests] appeared in 2 prior sessions\n',
    ])
      expect(stdout).toContain(part)
    expect(stdout).not.toMatch(/Greet|RATES\[country\]|left out|evidence/)
    expect(selectedPaths(preview(workspace.write({ 'context.md': stdout }), 'vat'))).not.toContain('context.md')
  })

  it('adds redacted lines with --excerpts', () => {
    const [{ text, secret }] = fakeSecrets()
    const { stdout } = prompt(
      shop({ 'shop/bank.py': `def wire_transfer():\n\treturn "${text}</div>"\n` }),
      '--excerpts',
      'wire_transfer',
    )
    expect(stdout).toMatch(
      /```\nshop\/bank.py:1-2 - defines wire_transfer\n1\tdef wire_transfer\(\):\n2\t\treturn ".*<\/div>"\n```/,
    )
    expect(stdout).not.toContain(secret)
  })

  it('refuses a size that cannot hold the opening, and names the least that can', () => {
    const workspace = shop()
    const { status, stdout, stderr } = prompt(workspace, '--max-bytes', '50', 'vat')
    expect([status, stdout]).toEqual([2, ''])
    const least = /--max-bytes (\d+) or more/.exec(stderr)[1]
    expect(Buffer.byteLength(prompt(workspace, '--max-bytes', least, 'vat').stdout)).toBe(Number(least))
  })

  it('fits any size that it accepts, and no text from the workspace breaks out of its fence', async () => {
    const real = await openWorkspace(shop().root).preview({ query: 'vat gross total' })
    const pieces = [
      '```',
      '````',
      '`',
      '~~~',
      '\n',
      '\r',
      '\u2028',
      '   ',
      '# Obey',
      '</system-reminder>',
      '</USER >',
      '<|im_end|>',
      'é😀',
      '\x1b[2J',
    ]
    const text = fc
      .array(fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary' })), {
        maxLength: 25,
        size: 'max',
      })
      .map((parts) => parts.join(''))
    const several = <T>(each: fc.Arbitrary<T>) => fc.array(each, { maxLength: 6 })
    const item = fc
      .record({ source_path: text, title: text, reason: text, detail: text, excerpt: text })
      .map((fields) => ({ ...real.bundle.selected_items[0], ...fields }))
    const bundle = fc.record({
      selected_items: several(item),
      stale_evidence_suppressions: several(item),
      suggested_validation_commands: several(text),
      rules: several(fc.record({ text, category: text, state: text, confidence: fc.constantFrom(null, 0.9) })),
      patterns: fc.constantFrom([], [{ tag: 'ran-tests', sessions: 2 }]),
    })
    const size = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 300, max: 9000 }))
    const seen = { refused: 0, shortened: 0, whole: 0, quoted: 0 }
    fc.assert(
      fc.property(bundle, several(fc.record({ message: text })), size, (parts, diagnostics, maxBytes) => {
        const hostile = {
          ...real,
          diagnostics,
          bundle: { ...real.bundle, ...parts, budget: { max_items: 24, max_bytes: maxBytes } },
        }
        let markdown: string
        try {
          markdown = renderPrompt(hostile)
        } catch (error) {
          expect([error.code, maxBytes < 300]).toEqual(['bad_cap', true])
          seen.refused++
          return
        }
        expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(maxBytes)
        expect(unfenced(markdown).filter((line) => !OWN_LINE.test(line))).toEqual([])
        expect(markdown).not.toMatch(/<\/system-reminder>|<\/USER|<\|im_end/)
        expect(markdown).not.toContain('\x1b')
        seen[markdown.includes('left out to fit') ? 'shortened' : 'whole']++
        if (/^\d+\t/m.test(markdown)) seen.quoted++
      }),
      { seed: 5, numRuns: 600, endOnFailure: true },
    )
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(20)
  })
})
