import { spawnSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { cleanEnvironment, EXECUTABLE, NOW, selectedPaths } from '../support/ctx.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const KIB = 1024
const MIB = 1024 * KIB
const HANG_MS = 150_000

/** Runs with at most 1 GB of writable memory. A cap on address space would stop Node from starting at all. */
function capped(args: string[], options = {}) {
  const settings = {
    env: cleanEnvironment(),
    encoding: 'utf8',
    timeout: HANG_MS,
    maxBuffer: 64 * MIB,
    ...options,
  } as const
  return spawnSync('prlimit', [`--data=${1000 * 1000 * 1000}`, process.execPath, ...args], settings)
}

function cappedPreview({ root }: { root: string }, args: string[], input = '') {
  const run = capped([EXECUTABLE, 'context-preview', '--format', 'json', '--now', NOW, ...args], { cwd: root, input })
  expect([0, 2], run.stderr).toContain(run.status)
  return JSON.parse(run.stdout)
}

/** `start`, then `unit` again and again, to exactly `bytes`. */
const sized = (bytes: number, start: string, unit: string) => start.padEnd(bytes, unit)

test('the memory cap is real', () => {
  const allocating = (megabytes: number) => capped(['-e', `Buffer.alloc(${megabytes}e6, 1)`]).status
  expect([allocating(50), allocating(1100)]).toEqual([0, 1])
})

describe('at each limit, and one step past it', () => {
  test('a source file of 8 MiB', () => {
    const source = (bytes: number) =>
      shop().write({ 'shop/walrus.py': sized(bytes, 'def walrus(): pass\n', '# Filler, and more of it.\n') })
    expect(cappedPreview(source(8 * MIB), ['walrus']).bundle.selected_items[0]).toMatchObject({
      title: 'walrus',
      line_start: 1,
    })
    const past = cappedPreview(source(8 * MIB + 1), ['walrus'])
    expect(past.bundle.selected_items[0]).toMatchObject({ source_path: 'shop/walrus.py', line_start: null })
    expect(past.diagnostics).toContainEqual(
      expect.objectContaining({
        reason: 'semantic_graph_unreadable_inputs',
        message: expect.stringContaining('it is over 8 MiB'),
      }),
    )
    expect(cappedPreview(source(8 * MIB + 1), ['vat']).status).toBe('ready')
  })

  test.each([
    ['query', '256 KiB', 256 * KIB, '--query-file'],
    ['failure output', '16 MiB', 16 * MIB, '--failure-output'],
  ])('a %s of %s', (what, limit, bytes, flag) => {
    const text = (size: number) => sized(size, '', 'shop/tax.py:6: in vat\n')
    expect(selectedPaths(cappedPreview(shop(), [flag, '-'], text(bytes)))).toContain('shop/tax.py')
    expect(cappedPreview(shop(), [flag, '-'], text(bytes + 1)).error).toEqual({
      code: 'input_too_large',
      message: `The ${what} is over ${limit}. Cut it down to the part that matters.`,
    })
  })

  test('an input that never ends', () => {
    expect(cappedPreview(folder(SHOP), ['--failure-output', '/dev/zero']).error.code).toBe('input_too_large')
  })

  const RECORDS: Array<[string, (start: string, past: number) => string, string]> = [
    ['of 16 MiB', (start, past) => `${sized(16 * MIB + past - 2, `${start}"notes":"`, 'vat and more ')}"}`, '16 MiB'],
    [
      'nested 256 deep',
      (start, past) => `${start}"deep":${'['.repeat(255 + past)}${']'.repeat(255 + past)}}`,
      '256 deep',
    ],
  ]

  test.each(RECORDS)('a JSONL record %s', (_, record, limit) => {
    const beads = (past: number) =>
      shop().write({
        '.beads/issues.jsonl': `${record('{"id":"shop-1","title":"Big",', past)}\n${beadsFile({ id: 'shop-2', title: 'Fix the vat' })}`,
      })
    expect(cappedPreview(beads(0), ['--bead', 'shop-1']).bundle.selected_items).toContainEqual(
      expect.objectContaining({ bead_id: 'shop-1' }),
    )
    const past = cappedPreview(beads(1), ['--bead', 'shop-2'])
    expect(past.request.bead_id).toBe('shop-2')
    expect(past.diagnostics).toContainEqual(
      expect.objectContaining({
        reason: 'semantic_graph_malformed_inputs',
        line: 1,
        message: expect.stringContaining(limit),
      }),
    )
  })

  test.each(RECORDS)('a JSON record %s', (_, record, limit) => {
    const bundle = (past: number) =>
      cappedPreview(shop().write({ 'reports/load.json': record('{"generated_at":"2026-02-28",', past) }), [
        'reports/load.json',
      ]).bundle
    expect(bundle(0).selected_items).toContainEqual(expect.objectContaining({ freshness_status: 'current' }))
    expect(bundle(1).stale_evidence_suppressions).toEqual([
      expect.objectContaining({ freshness_status: 'malformed', detail: expect.stringContaining(limit) }),
    ])
  })

  test.each([
    ['in git', shop],
    ['outside git', () => folder(SHOP)],
  ])('maxFiles, %s', (_, make) => {
    const most = Object.keys(SHOP).length
    const workspace = make().write({
      '.ctx/config.json': JSON.stringify({ maxFiles: most, excludes: ['*.csv'] }),
      'a.csv': '',
    })
    expect(cappedPreview(workspace, ['vat']).status).toBe('ready')
    expect(cappedPreview(workspace.write({ 'one-more.txt': '' }), ['vat']).error).toEqual({
      code: 'too_many_files',
      message: expect.stringMatching(new RegExp(`more than ${most} files.*--root.*"excludes"`)),
    })
  })
})

describe('large requests within the limits end', () => {
  const many = (count: number, make: (at: number) => string) => Array.from({ length: count }, (_, at) => make(at))

  test.each(['a', ' ', '`', 'a/', '\n'])('a 256 KiB query of %j', (unit) => {
    expect(selectedPaths(cappedPreview(folder(SHOP), ['-'], sized(256 * KIB, 'vat ', unit)))).toContain('shop/tax.py')
  })

  test('a changed folder of thousands of files, and a query of all their paths', () => {
    const paths = many(4000, (at) => `packages/p${at}/index.ts`)
    const workspace = shop().write(Object.fromEntries(paths.map((path, at) => [path, `export const part${at} = 1\n`])))
    const json = cappedPreview(
      workspace,
      ['--changed-path', 'packages', '--changed-since', 'HEAD', '-'],
      paths.join(' '),
    )
    expect(json.request.changed_path_count).toBe(4001)
    expect(selectedPaths(json)[0]).toMatch(/^packages\//)
  })
})
