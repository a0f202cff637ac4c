import { renameSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { rangeOfHunk } from '../../src/base/line-diff.js'
import { holdsLine } from '../../src/base/lines.js'
import { openWorkspace } from '../../src/index.js'
import { readChanges } from '../../src/task/changes.js'
import { diffPointers } from '../../src/task/query.js'
import { takeSnapshot } from '../../src/workspace/snapshot.js'
import { folder, repository } from '../support/workspace.js'

const LIB =
  'export function openGate(id: string) {\n  return id\n}\n\nexport function shutGate(id: string) {\n  return id\n}\n'
const APP = "import { openGate, shutGate } from './lib.js'\nopenGate('a')\nshutGate('a')\n"
const RENAMED = LIB.replace('openGate', 'liftGate')
const BROKEN = 'openGate removed: app.ts:1 app.ts:2'

async function ask({ root }, request: object = { changedSince: 'HEAD' }) {
  const preview = await openWorkspace(root).preview(request)
  const said = (wanted) => preview.diagnostics.flatMap(({ reason, message }) => (reason === wanted ? message : []))
  const impact = (preview.bundle.impact ?? [])
    .filter(({ uses }) => uses.length > 0)
    .map(
      ({ name, change, uses }) => `${name} ${change}: ${uses.map((use) => `${use.source_path}:${use.line}`).join(' ')}`,
    )
  return {
    impact,
    paths: preview.request.changed_paths,
    warnings: said('removed_name_still_used'),
    gaps: said('answer_incomplete'),
  }
}

const many = (count: number, each: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => each(at)).join('')

describe('a large change', () => {
  test('has its last file compared', async () => {
    const files = (value) => Object.fromEntries(Array.from({ length: 210 }, (_, at) => [`a/${at}.ts`, `// ${value}\n`]))
    const workspace = repository({ ...files(1), 'lib.ts': LIB, 'app.ts': APP }).write({
      ...files(2),
      'lib.ts': RENAMED,
    })
    expect(await ask(workspace)).toMatchObject({ impact: [BROKEN], gaps: [] })
  })

  test.each([170, 600])('has the last of %i removed names followed', async (count) => {
    const workspace = repository({
      'lib.ts': many(count, (at) => `export function step${at}() {}\n`) + LIB,
      'app.ts': APP,
    })
    workspace.write({ 'lib.ts': RENAMED })
    expect(await ask(workspace)).toMatchObject({ impact: [BROKEN], gaps: [] })
  })

  test('points ranking at a bounded number of places, which still cover every hunk', async () => {
    const lib = (step) => many(2000 / step, (at) => `export function step${at * step}() {}\n`)
    const snapshot = await takeSnapshot(repository({ 'lib.ts': lib(1) }).write({ 'lib.ts': lib(2) }).root)
    const { diffs } = await readChanges({ changedSince: 'HEAD' }, snapshot)
    const [pointers, ranges] = [diffPointers(diffs, ''), diffs.get('lib.ts').hunks.map(rangeOfHunk)]
    expect([ranges.length, pointers.length]).toEqual([1000, 300])
    expect(ranges.filter(({ firstLine }) => !pointers.some((at) => holdsLine(at, firstLine)))).toEqual([])
  })

  test('says which names it did not follow or list, and sums up the last warnings', async () => {
    const lib = (body) => many(60, (at) => `export function stepNumber${at}() {\n  return ${body}\n}\n`)
    const app = many(60, (at) => `import { stepNumber${at} } from './lib.js'\nstepNumber${at}()\n`)
    const workspace = repository({ 'lib.ts': lib(1), 'app.ts': app })
    expect((await ask(workspace.write({ 'lib.ts': lib(2) }))).gaps).toEqual([
      expect.stringContaining('no uses were looked up for 12 changed names: stepNumber48'),
    ])
    const { gaps, warnings } = await ask(workspace.write({ 'lib.ts': 'export {}\n' }))
    expect(gaps).toEqual([expect.stringContaining('no room for the uses of 12 more changed names')])
    expect([warnings.length, warnings.at(-1)]).toEqual([9, expect.stringContaining('and 42 more')])
  })
})

describe('a moved file', () => {
  const EDITED = RENAMED.replace('shutGate(id: string', 'shutGate(id: string, force: boolean')
  const moved = (isStaged: boolean, text: string, app: string) => {
    const workspace = repository({ 'lib.ts': LIB, 'app.ts': APP })
    if (isStaged) workspace.git('mv', 'lib.ts', 'core.ts')
    else renameSync(workspace.path('lib.ts'), workspace.path('core.ts'))
    return workspace.write({ 'core.ts': text, 'app.ts': app })
  }

  test.each([true, false])('is compared with its old self, staged: %s', async (isStaged) => {
    const workspace = moved(isStaged, EDITED, APP.replace('lib', 'core'))
    const { impact, warnings } = await ask(workspace)
    expect(impact).toEqual(['openGate removed: app.ts:2', 'shutGate signature: app.ts:3'])
    expect(warnings).toEqual(['openGate was removed from core.ts, but is still used at app.ts:1.'])
    expect((await ask(workspace, { changedPaths: ['core.ts'] })).warnings).toEqual(warnings)
  })

  test('breaks only those who still import the old path', async () => {
    expect(await ask(moved(true, LIB, APP.replace('lib', 'core')))).toMatchObject({ impact: [], warnings: [] })
    expect((await ask(moved(true, LIB, APP))).impact).toEqual([BROKEN, 'shutGate removed: app.ts:1 app.ts:3'])
  })

  test('so is a function that moves to another file and gains a parameter', async () => {
    const workspace = repository({
      'a.py': 'def keep(): pass\n\ndef load_rows(path): pass\n',
      'b.py': 'def other(): pass\n',
      'run.py': 'from a import load_rows\nload_rows(1)\n',
    }).write({
      'a.py': 'def keep(): pass\n',
      'b.py': 'def other(): pass\n\ndef load_rows(path, mode): pass\n',
      'run.py': 'from b import load_rows\nload_rows(1)\n',
    })
    expect((await ask(workspace)).impact).toEqual(['load_rows signature: run.py:2'])
  })
})

describe('a rename is seen', () => {
  test.each([
    ['in UTF-16', {}, (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['under -diff', { '.gitattributes': '*.ts -diff\n' }, String],
    ['under binary', { '.gitattributes': '*.ts binary\n' }, String],
    ['with bare CR line ends', {}, (text) => text.replaceAll('\n', '\r')],
  ])('%s', async (_, files, saved) => {
    const workspace = repository({ ...files, 'lib.ts': saved(LIB), 'app.ts': APP }).write({ 'lib.ts': saved(RENAMED) })
    expect(await ask(workspace)).toMatchObject({ impact: [BROKEN], gaps: [] })
  })

  test('in a submodule', async () => {
    const workspace = repository({ 'app.ts': APP.replace('./', './sub/') })
    workspace.addSubmodule(repository({ 'lib.ts': LIB }), 'sub')
    workspace.commit('Add it')
    workspace.write({ 'sub/lib.ts': RENAMED })
    expect((await ask(workspace)).impact).toEqual([BROKEN])
    expect((await ask(workspace, { changedPaths: ['sub/lib.ts'] })).impact).toEqual([BROKEN])
  })

  test('in a file that was deleted from a named folder', async () => {
    const workspace = repository({ 'src/lib.ts': LIB, 'src/more.ts': '', 'app.ts': APP.replace('./', './src/') })
    workspace.git('rm', '-q', 'src/lib.ts')
    expect((await ask(workspace, { changedPaths: ['src'] })).impact).toContain(BROKEN)
  })
})

test('a file that only left the index has not changed', async () => {
  const workspace = repository({ 'lib.ts': LIB, 'app.ts': APP })
  workspace.git('rm', '-q', '--cached', 'lib.ts')
  expect(await ask(workspace)).toMatchObject({ impact: [], paths: [] })
  expect(await ask(workspace.write({ 'lib.ts': RENAMED }))).toMatchObject({ impact: [BROKEN], paths: ['lib.ts'] })
})

test('a change that cannot be read is named, or counted if it is withheld', async () => {
  const generated = (text) => `// Code generated by protoc. DO NOT EDIT.\n${text}`
  const files = (text) => ({ 'gen.ts': generated(text), 'private/lib.ts': text, 'yarn.lock': text, '.env': text })
  const workspace = repository({ '.ctx/config.json': '{"sensitivePaths": ["private/"]}', ...files(LIB) })
  expect((await ask(workspace.write(files(RENAMED)))).gaps).toEqual([
    'What the change removed or altered in 2 changed source files is not known: gen.ts (generated); 1 withheld.',
  ])

  const origin = repository({ 'lib.ts': LIB, 'app.ts': APP })
  origin.commit('Rename', { 'lib.ts': RENAMED })
  origin.git('config', 'uploadpack.allowFilter', 'true')
  const clone = folder()
  clone.git('clone', '-q', '--filter=blob:none', `file://${origin.root}`, '.')
  expect((await ask(clone, { changedSince: 'HEAD~1' })).gaps).toEqual([
    expect.stringContaining('lib.ts (git cannot give its old version)'),
  ])
})

test.each([
  ['app.py', 'ctx.request.environ["werkzeug.request"] = None', 'werkzeug.request', false],
  ['app.py', 'import werkzeug\nlast = environ.get("werkzeug.request")', 'werkzeug.request', false],
  ['app.rb', 'env.delete("rack.session")', 'rack.session', false],
  ['app.js', 'delete process.env.NODE_OPTIONS', 'NODE_OPTIONS', false],
  ['app.go', 'os.Setenv("GIT_DIR", dir)', 'GIT_DIR', false],
  ['app.py', 'import redis\nhost = settings.get("redis.host")', 'redis.host', true],
  ['app.py', 'home = os.environ["SHOP_HOME"]', 'SHOP_HOME', true],
])('%s loses %j: %s is its own, %s', async (path, text, key, isOwn) => {
  const workspace = repository({ [path]: `${text}\n`, 'README.md': `See ${key}.\n` })
  const { warnings } = await ask(workspace.write({ [path]: text.replace(/.*$/, '\n') }))
  expect(warnings).toEqual(isOwn ? [expect.stringContaining(key)] : [])
})

test('the hunks hold the removed lines, masked, and the line that they stood after', async () => {
  const secret = ['q7Lm', 'Zx42', 'Rt9b', 'Kp3w'].join('')
  const { root } = repository({ 'db.py': `a = 1\npassword = "${secret}"\nb = 2\nc = 3\n` }).write({
    'db.py': 'a = 1\nb = 2\nc = 4\n',
  })
  const { diffs } = await readChanges({ changedSince: 'HEAD' }, await takeSnapshot(root))
  expect(diffs.get('db.py').hunks).toEqual([
    { afterLine: 1, count: 0, removed: ['password = "[REDACTED]"'] },
    { afterLine: 2, count: 1, removed: ['c = 3'] },
  ])
})

test('a range is read as git reads it', async () => {
  const workspace = repository({ 'lib.ts': LIB, 'app.ts': APP })
  const onMain = workspace.commit('On main', { 'main.ts': 'export {}\n' })
  workspace.git('checkout', '-q', '-b', 'topic', 'HEAD~1')
  workspace.commit('Rename', { 'lib.ts': RENAMED })
  workspace.write({ 'draft.ts': 'export {}\n' })
  const pathsOf = async (changedSince) => (await ask(workspace, { changedSince })).paths
  for (const range of ['main...HEAD', 'main...', 'main...topic', 'main..topic', 'main..', 'HEAD~1..HEAD'])
    expect(await pathsOf(range), range).toEqual(workspace.git('diff', '--name-only', range).split('\n'))
  expect(await pathsOf('main')).toEqual(['draft.ts', 'lib.ts'])
  expect((await ask(workspace, { changedSince: 'main...' })).impact).toEqual([BROKEN])
  await expect(pathsOf('topic..main')).rejects.toThrow(`git worktree add --detach ../at-${onMain.slice(0, 12)}`)
  await expect(pathsOf('main..nowhere')).rejects.toThrow('"nowhere" is not a commit')
})
