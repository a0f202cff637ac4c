import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { ctx, ctxJson, NOW } from '../support/ctx.js'
import { repository } from '../support/workspace.js'

const APP = { 'app.py': 'def run():\n    return 1\n' }
const review = ({ root }, more = {}) =>
  openWorkspace(root).preview({ now: NOW, changedSince: 'HEAD', excerpts: true, ...more })
const notes = ({ diagnostics }, wanted = 'changes_not_shown') =>
  diagnostics.flatMap(({ reason, message }) => (reason === wanted ? message : []))
const hidden = (path: string, cause: string) => `The change to ${path} is not shown, because it ${cause}.`
const listing = (...paths: string[]) => JSON.stringify({ sensitivePaths: paths })

describe('a review names a changed path that it does not show, with the cause', () => {
  test.each([
    ['.env', 'is withheld'],
    ['.ctx/config.json', 'lies in .ctx/ or .beads/, which are never quoted'],
    ['vendor/lib.py', 'is in "excludes" in the settings'],
  ])('%s', async (path, cause) => {
    const settings = '{"excludes": ["vendor"]}'
    const workspace = repository({ ...APP, '.env': 'A=1', 'vendor/lib.py': 'a = 1', '.ctx/config.json': settings })
    workspace.write({ [path]: `${settings}\n\n`, 'app.py': 'def run():\n    return 2\n' })
    expect(notes(await review(workspace))).toEqual([hidden(path, cause)])
    const given = { changedSince: undefined, changedPaths: [workspace.path(path)] }
    expect(notes(await review(workspace, given))).toEqual([hidden(path, cause)])
  })

  test('a link that was retargeted, added or removed', async () => {
    const workspace = repository({ ...APP, 'b.py': '' })
    for (const link of ['current', 'gone']) symlinkSync('app.py', workspace.path(link))
    workspace.commit('Link')
    for (const link of ['current', 'gone']) rmSync(workspace.path(link))
    for (const link of ['current', 'new']) symlinkSync('b.py', workspace.path(link))
    expect(notes(await review(workspace))).toEqual([
      'The changes to current, new are not shown, because each is a symbolic link.',
      hidden('gone', 'is deleted or emptied'),
    ])
  })

  test('a new mode, or new line ends', async () => {
    const workspace = repository({ ...APP, 'b.py': 'b = 1\n' }).write({ 'b.py': 'b = 1\r\n' })
    chmodSync(workspace.path('app.py'), 0o755)
    expect(notes(await review(workspace))).toEqual([
      'The changes to app.py, b.py are not shown, because each has the same text, with another mode, encoding or line ends.',
    ])
  })

  test('a submodule that is not checked out', async () => {
    const workspace = repository(APP)
    workspace.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},lib`)
    expect(notes(await review(workspace))).toEqual([hidden('lib', 'is a submodule that is not checked out')])
  })

  test('evidence', async () => {
    const path = 'docs/evidence/run.json'
    const workspace = repository({ ...APP, [path]: '{"status": "pass"}' }).write({ [path]: '{"status": "fail"}' })
    expect(notes(await review(workspace))).toEqual([hidden(path, 'is evidence, which is judged and never quoted')])
  })

  test('a new file, although git status fails', async () => {
    const workspace = repository(APP).write({ '.env': 'A=1' })
    workspace.git('config', 'status.showUntrackedFiles', 'nonsense')
    expect(() => workspace.git('status')).toThrow()
    expect(notes(await review(workspace))).toEqual([hidden('.env', 'is withheld')])
  })

  test('but not one outside --within', async () => {
    const workspace = repository({ ...APP, '.env': 'A=1' }).write({ '.env': 'A=2', 'app.py': 'a = 1\n' })
    expect(notes(await review(workspace, { within: [workspace.path('app.py')] }))).toEqual([])
  })
})

describe('what either side of a change withholds stays withheld', () => {
  const NAMES = 'Ada Quillfeather owes 300\nBo Marrowby owes 12\n'
  const printed = (where, ...args: string[]) =>
    ['json', 'text', 'prompt']
      .map((format) => ctx(where, ['context-preview', '--excerpts', '--format', format, ...args]).stdout)
      .join('')

  test.each([
    ['the root', '.ctx/config.json', 'data/debts.txt', ''],
    ['a folder below it', 'data/.ctx/config.json', 'debts.txt', ''],
    ['a folder above it', '.ctx/config.json', 'data/debts.txt', 'data'],
  ])('a file that is scrubbed and dropped from the settings of %s', (_, settings, entry, root) => {
    const workspace = repository({ ...APP, 'data/debts.txt': NAMES, [settings]: listing(entry) })
    workspace.commit('Scrub', { 'data/debts.txt': 'Somebody owes 1\n', [settings]: listing() })
    const output = printed({ root: workspace.path(root) }, '--changed-since', 'HEAD~1')
    expect(output).not.toMatch(/Quillfeather|Marrowby/i)
    expect(output).toContain('because it was withheld before the change')
  })

  test.each([
    ['.env', 'settings.txt'],
    ['.env', 'settings.py'],
    ['settings.txt', '.env'],
    ['private/debts.txt', 'debts.txt'],
  ])('%s renamed to %s', (from, to) => {
    const workspace = repository({ ...APP, [from]: NAMES, '.ctx/config.json': listing('private') })
    renameSync(workspace.path(from), workspace.path(to))
    for (const args of [
      ['--changed-since', 'HEAD'],
      ['--changed-path', to],
    ])
      expect(printed(workspace, ...args)).not.toMatch(/Quillfeather|Marrowby/i)
    expect(printed(workspace, '--changed-since', 'HEAD')).toContain('has the content of a withheld file')
  })

  test('but another new file is shown', () => {
    const workspace = repository({ ...APP, '.env': NAMES }).write({ '.env': 'A=1\n', 'notes.txt': 'Call Fennimore\n' })
    expect(printed(workspace, '--changed-since', 'HEAD')).toContain('Call Fennimore')
  })
})

describe('withheld configuration may set a variable', () => {
  const MANIFEST = `kind: Deployment\nenv:\n  - name: UPLOAD_RETRY_LIMIT\n---\napiVersion: v1\nkind: Secret\ndata:\n  word: aGVsbG8=\n`
  const NOTE = ['1 file was withheld, and so not searched.']

  test.each([
    ['a manifest with a Secret', { 'deploy.yaml': MANIFEST }],
    ['a tracked .env', { '.env': 'UPLOAD_RETRY_LIMIT=3\n' }],
    ['a listed file', { 'prod.toml': 'UPLOAD_RETRY_LIMIT = 3\n', '.ctx/config.json': listing('prod.toml') }],
  ])('%s', async (_, files) => {
    const workspace = repository({
      'app.py': 'import os\ndef run():\n    return os.environ["UPLOAD_RETRY_LIMIT"]\n',
      ...files,
    })
    const asked = openWorkspace(workspace.root)
    expect(notes(await asked.symbol({ name: 'UPLOAD_RETRY_LIMIT' }), 'answer_incomplete')).toEqual(NOTE)
    for (const request of [{ grep: ['UPLOAD_RETRY_LIMIT'] }, { query: 'raise UPLOAD_RETRY_LIMIT' }]) {
      const preview = await asked.preview(request)
      expect([notes(preview, 'answer_incomplete'), preview.bundle.matches?.complete]).toEqual([NOTE, false])
    }
    expect(notes(await asked.symbol({ name: 'run' }), 'answer_incomplete')).toEqual([])
    workspace.write({ 'app.py': 'import os\ndef run():\n    return os.environ["UPLOAD_RETRY_COUNT"]\n' })
    expect(notes(await review(workspace), 'answer_incomplete')).toEqual(NOTE)
  })
})

test('doctor warns of an entry of sensitivePaths that protects nothing, but not of one that git ignores', () => {
  const severityFor = (entry: string) => {
    const workspace = repository({
      ...APP,
      '.gitignore': 'dump\n',
      'dump/a.txt': '',
      '.ctx/config.json': listing(entry),
    })
    const { findings } = ctxJson(workspace, 'doctor', ['--only', 'config']).json
    return findings.find(({ id }) => id === 'idle_globs').severity
  }
  expect([severityFor('dmup/'), severityFor('dump/')]).toEqual(['warn', 'info'])
})
