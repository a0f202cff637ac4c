import { rmSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { EvidenceCatalog } from '../../src/evidence/catalog.js'
import { FRESHNESS_STATUSES } from '../../src/evidence/document.js'
import { changedSinceCommit } from '../../src/workspace/git/diff.js'
import { Git } from '../../src/workspace/git/git.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { folderFiles, memoryFiles } from '../support/file-source.js'
import { repository } from '../support/workspace.js'

const PATH = 'docs/evidence/run.json'
const OPTIONS = {
  evidenceGlobs: [],
  expectedInputs: [],
  staleAfterDays: 30,
  now: Date.parse('2026-03-02T00:00:00Z'),
  changedSince: changedSinceCommit(undefined),
}

const catalogOf = (files, options = {}) => new EvidenceCatalog(memoryFiles(files), { ...OPTIONS, ...options })
const fresh = (fields = {}) => JSON.stringify({ generated_at: '2026-03-01', ...fields })
const assess = async (text?: string) =>
  (await catalogOf(text === undefined ? {} : { [PATH]: text, 'src/a.ts': '' }).assess([PATH]))[0]

describe('status', () => {
  const cases = {
    missing: [undefined],
    malformed: [
      '',
      '{"generated_at": "2026-03-01"',
      '{"generated_at": "2026-03-01", "verdict": "fail", "verdic\\u0074": "pass"}',
      '{"generated_at": "2026-03-01", "runs": [{"a": 1, "b": {"a": "\\":"}, "a": 2}]}',
      `${'['.repeat(257)}${']'.repeat(257)}`,
      fresh({ generated_at: '2026-02-30', claim_surface: 'historical_snapshot' }),
      fresh({ generated_at: '01/03/2026' }),
      fresh({ verified_at_utc: 'recently' }),
    ],
    historical_snapshot: [fresh({ claim_surface: 'Historical_Snapshot', verdict: 'NO_GO' })],
    uncertified: [
      '{"verdict": "NO_GO"}',
      fresh({ overall_verdict: 'NOT_CERTIFIED', generated_at: '2020-01-01' }),
      fresh({ overall_verdict: 'CERTIFIED', overall_status: 'warn' }),
      fresh({ verdict: null }),
      fresh({ verdict: { ok: true } }),
      fresh({ overallVerdict: 'fail' }),
      ...['fail', 'FAILED', 'failure', 'blocked', 'degraded', 'error'].map((status) =>
        fresh({ verdict: 'pass', status }),
      ),
    ],
    freshness_unknown: [
      '{"status": "pass"}',
      '[]',
      '{"generated": true}',
      fresh({ generated_at: '2026-03-02T00:00:01Z' }),
      fresh({ commit: '0123abc', file: 'src/a.ts' }),
    ],
    stale: [fresh({ generated_at: '2026-01-30T23:59:59Z' })],
    current: [
      fresh({ generated_at: '2026-01-31T00:00:00Z' }),
      fresh({ status: 'active', generated: 12, runs: [{ verdict: 'fail' }, { verdict: 'pass' }] }),
      fresh({ commit: '0123abc', note: 'names no file, 3/4 done' }),
      ...['CERTIFIED', 'pass', 'Passed', 'ok', 'GO', 'success', 'ready'].map((verdict) => fresh({ verdict })),
      ...['generated_at_utc', 'generatedAt', 'generated', 'verified_at_utc', 'last_verified_utc'].map(
        (key) => `{"${key}": "2026-03-01 12:00:00"}`,
      ),
    ],
  }

  test.each(FRESHNESS_STATUSES.flatMap((status) => cases[status].map((text) => [status, text])))(
    '%s: %s',
    async (status, text) => {
      const evidence = await assess(text)
      expect(evidence.status).toBe(status)
      expect(evidence.action === '').toBe(status === 'current')
    },
  )

  test('says why, and summarises without the body or a cut secret', async () => {
    const { text } = fakeSecrets().find(({ kind }) => kind === 'github_token')
    expect(
      await assess(
        fresh({ schema: 'run.v1', verdict: `the upload was turned down for ${text}`, log: 'src/a.ts:3 failed' }),
      ),
    ).toMatchObject({
      why: 'verdict is "the upload was turned down for [REDACTED]"',
      summary: 'run.v1, verdict the upload was turned down for [REDACTED], generated 2026-03-01',
      namedPaths: ['src/a.ts'],
    })
  })

  test('reads a large file through `read`, up to 16 MiB', async () => {
    const statusAt = async (mebibytes: number) =>
      (await catalogOf({}, { read: () => fresh({ log: 'x'.repeat(mebibytes * 2 ** 20) }) }).assess([PATH]))[0].status
    expect([await statusAt(9), await statusAt(16)]).toEqual(['current', 'malformed'])
  })

  test('JSON that JavaScript wrote never has a repeated key, and no text crashes', async () => {
    await fc.assert(
      fc.asyncProperty(fc.jsonValue(), fc.string(), async (data, noise) => {
        expect((await assess(fresh({ data }))).status).toBe('current')
        expect((await assess(`{${noise}`)).status).not.toBe('current')
      }),
      { seed: 1 },
    )
  })
})

test.each([
  [{ files: { 'src/a.ts': 1 } }, 'src/a.ts changed since commit'],
  [{ command: 'vitest run ./src/a.ts:12' }, 'src/a.ts changed'],
  [{ file: '/build/project/src/a.ts' }, 'src/a.ts changed'],
  [{ file: 'src\\gone.ts' }, 'src/gone.ts changed'],
  [{ folder: 'src/' }, 'src/a.ts and 1 more changed'],
  [{ files: ['src/same.ts', 'docs/evidence/', PATH], kind: 'src' }, 'generated 1 day ago'],
])('evidence with a commit and %j: %s', async (fields, why) => {
  const workspace = repository({ 'src/a.ts': 'old', 'src/gone.ts': 'old', 'src/same.ts': 'old' })
  const git_commit = workspace.git('rev-parse', 'HEAD')
  rmSync(workspace.path('src/gone.ts'))
  workspace.write({
    'src/a.ts': 'new',
    [PATH]: fresh({ git_commit, ...fields }),
    'docs/evidence/own.json': '{"schema":"ctx.doctor.v1"}',
  })
  const catalog = new EvidenceCatalog(folderFiles(workspace.root), {
    ...OPTIONS,
    changedSince: changedSinceCommit(new Git(workspace.root)),
  })
  expect(await catalog.assess([PATH])).toMatchObject([
    { status: why.includes('changed') ? 'stale' : 'current', why: expect.stringContaining(why) },
  ])
})

test('knows which files are evidence', () => {
  const evidence = {
    'ci/reports/a/b.json': '',
    'docs/broken.json': fresh().slice(0, -1),
    'docs/dated.json': fresh(),
    'out/run.txt': '',
  }
  const others = {
    'docs/nested.json': '{"example": {"generated_at": "2026-03-01"}}',
    'docs/own.json': fresh({ schema: 'ctx.doctor.v1' }),
    'src/dated.json': fresh(),
    'src/reports/package.json': '{}',
    'reports/notes.md': '',
    'reports/own.json': fresh({ schema: 'ctx.doctor.v1' }),
  }
  const catalog = catalogOf(
    { ...evidence, ...others },
    { evidenceGlobs: ['out/*.txt'], expectedInputs: ['./reports/due.json', 'README.md'] },
  )
  expect(catalog.paths()).toEqual([...Object.keys(evidence), 'reports/due.json'])
})

describe('citations', () => {
  const catalog = catalogOf({
    [PATH]: '',
    'reports/load test (2).json': '',
    'ci/reports/soak-test.json': '',
    'reports/own.json': '{"schema":"ctx.doctor.v1"}',
  })
  const cited = (text: string) => catalog.citedIn(text, 'docs/guide/release.md').map(({ path }) => path)

  test.each([
    `See ${PATH}.`,
    `\`${PATH}:12\` and **${PATH}**`,
    `|${PATH}|`,
    `<code>${PATH}</code>`,
    `--out=./${PATH}`,
    `见${PATH}。`,
    'docs\\evidence\\run.json',
    '[the run](../evidence/run.json#L3 "title")',
    '[run]: <../evidence/run.json>',
    `[the run](/${PATH})`,
    'evidence/run.json',
  ])('%j cites the run', (text) => expect(cited(text)).toEqual([PATH]))

  test.each([
    ['"reports/load test (2).json"', 'reports/load test (2).json'],
    ['soak-test.json', 'ci/reports/soak-test.json'],
    ['reports/gone.json', 'reports/gone.json'],
    ['[gone](../evidence/gone.json)', 'docs/evidence/gone.json'],
  ])('%j cites %s', (text, path) => expect(cited(text)).toEqual([path]))

  test.each([
    'docs/evidence/*.json',
    '**/reports/a.json',
    'reports/<id>.json',
    'reports/{a,b}.json',
    '$OUT/reports/a.json',
    '$(pwd)/reports/a.json',
    'reports/run-YYYY-MM-DD.json',
    'path/to/reports/a.json',
    `https://example.com/${PATH}`,
    '/tmp/reports/a.json',
    '../../../reports/a.json',
    `${PATH}l`,
    'run.json',
    'package.json',
    'reports/own.json',
  ])('%j cites nothing', (text) => expect(cited(text)).toEqual([]))

  test('gives line numbers', () => {
    expect(catalog.citedIn(`one\r\n${PATH}\r\n\r\n${PATH}`).map(({ line }) => line)).toEqual([2, 4])
  })

  test.each([' ', 'a', '[', '](', '<b', '../', '*'])('finds a citation after a megabyte of %j', (unit) => {
    expect(cited(`${unit.repeat(2 ** 20 / unit.length)} ${PATH}`)).toEqual([PATH])
  })
})
