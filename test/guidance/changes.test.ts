import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { describe, expect, it } from 'vitest'
import { GuidanceRequests } from '../../src/guidance/requests.js'
import { openWorkspace } from '../../src/index.js'
import { cleanEnvironment, ctx, ctxJson, EXECUTABLE, NOW } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { LESSONS, lesson, SAVED_AS, textsOf } from '../support/lessons.js'
import { folder } from '../support/workspace.js'

const stored = (workspace) => readFileSync(workspace.path(LESSONS), 'utf8')
const correct = (workspace, text: string, scope?: string) =>
  new GuidanceRequests(workspace.root).correct({ text, scope, category: undefined, apply: true, now: Date.parse(NOW) })
const migrate = (workspace, domainsText?: string) =>
  new GuidanceRequests(workspace.root).migrate({ domainsText, apply: true })

describe('ctx rules correct', () => {
  it('writes nothing without --apply', () => {
    const workspace = folder()
    const { stdout } = ctx(workspace, ['rules', 'correct', 'Freeze', 'the', 'clock', '--now', NOW])
    expect(stdout).toContain('+[2026-03-01] [INSTINCT:0.50] GENERAL: Freeze the clock\n')
    expect(stdout).toContain('--apply')
    expect(readdirSync(workspace.root)).toEqual([])
  })

  it("raises the confidence of Gradata's one-off lesson, and never its state", async () => {
    const oneOff = lesson('Skip the cache', { correction_scope: 'one_off' }, { state: 'INSTINCT:0.85' })
    const { lesson: raised } = await correct(folder({ [LESSONS]: oneOff }), 'Skip the cache')
    expect(raised).toMatchObject({ state: 'INSTINCT', confidence: 0.95 })
  })

  it('reads, raises and scopes a lesson that was saved with colour codes', async () => {
    const green = (text: string) => `\x1b[1;32m${text}\x1b[0m`
    const header = `${green('[2026-02-01]')} ${green('[PATTERN:0.80]')} ${green('CODE')}: Round last`
    const workspace = folder({ [LESSONS]: `${header}\n${green(`  Scope: {${green('"x"')}:1}`)}\n` })
    expect(await new GuidanceRequests(workspace.root).listRules({})).toMatchObject({
      rules: [{ text: 'Round last', category: 'CODE' }],
      diagnostics: [],
    })
    await correct(workspace, green('Round last'))
    await migrate(workspace)
    expect(stored(workspace)).toBe('[2026-02-01] [RULE:0.90] CODE: Round last\n  Scope: {"x":1,"domain": "code"}\n')
    const observed = { text: green('[ran-tests]'), session: 'a', apply: false }
    expect((await new GuidanceRequests(workspace.root).record(observed)).tags).toEqual(['ran-tests'])
  })

  it('starts no file that the settings list, since it would never be read', async () => {
    const workspace = folder({ '.ctx/config.json': '{"sensitivePaths": ["**/*.jsonl", "**/*.md"]}' })
    const observed = { text: '[ran-tests]', session: 'a', apply: true }
    await expect(new GuidanceRequests(workspace.root).record(observed)).rejects.toThrow('The settings list')
    await expect(correct(workspace, 'Round last')).rejects.toThrow('The settings list')
    expect(readdirSync(workspace.path('.ctx'))).toEqual(['config.json'])
  })

  it('graduates a lesson on repetition, up to 1.00', async () => {
    const workspace = folder()
    const steps = []
    for (const text of ['Freeze the clock', 'freeze  the clock.', ...Array(5).fill('Freeze the clock')]) {
      const { state, confidence } = (await correct(workspace, text, 'code')).lesson
      steps.push(`${state} ${confidence}`)
    }
    expect(steps).toEqual(['INSTINCT 0.5', 'PATTERN 0.6', 'PATTERN 0.7', 'PATTERN 0.8', 'RULE 0.9', 'RULE 1', 'RULE 1'])
    expect(stored(workspace)).toBe(
      '[2026-03-01] [RULE:1.00] GENERAL: Freeze the clock\n  Scope: {"applies_to":"code"}\n',
    )
  })

  it.each([
    ['INSTINCT:0.50', '  Pending approval: yes', 'INSTINCT:0.60'],
    ['PATTERN:0.85', '  Pending approval:  YES ', 'PATTERN:0.95'],
    ['INSTINCT:0.80', '  Root cause: haste\r\n  Pending approval: Yes\r\n  Agent: a', 'INSTINCT:0.90'],
    ['UNTESTABLE:0.55', '    Pending approval:yes', 'UNTESTABLE:0.65'],
    ['INSTINCT:0.50', '  Pending approval: no', 'PATTERN:0.60'],
    ['INSTINCT:0.50', '[2026-02-01] [INSTINCT] A: Other\n  Pending approval: yes', 'PATTERN:0.60'],
  ])('takes %s with %j to %s', async (before, metadata, after) => {
    const text = (state) => `[2026-02-01] [${state}] A: Mock it\n${metadata}\n`
    const workspace = folder({ [LESSONS]: text(before) })
    const { state, confidence } = (await correct(workspace, 'Mock it')).lesson
    expect([`${state}:${confidence.toFixed(2)}`, stored(workspace)]).toEqual([after, text(after)])
  })

  it.each(['app/(admin)/[id]', '[...slug]', 'c++/{a,b}', 'a"b\\c*'])(
    'keeps the scope %s as it is written',
    async (scope) => {
      const workspace = folder({ [LESSONS]: lesson('Other', { domain: 'app/admin/i' }) })
      await correct(workspace, 'Mock it', scope)
      expect(await correct(workspace, 'Mock it', scope)).toMatchObject({ action: 'reinforced' })
      expect(textsOf(ctxJson(workspace, 'rules list', ['--scope', scope]).json.rules)).toEqual(['Mock it'])
    },
  )

  it('starts anew in another domain, and beside a killed lesson', async () => {
    const workspace = folder({
      [LESSONS]: lesson('Mock it', { domain: 'code' }) + lesson('Mock it', undefined, { state: 'KILLED' }),
    })
    expect(await correct(workspace, 'Mock it', 'sales')).toMatchObject({ action: 'added', lesson: { line: 6 } })
    expect(await correct(workspace, 'Mock it')).toMatchObject({ action: 'added', lesson: { line: 9 } })
    expect(await correct(workspace, 'Mock it', 'CODE')).toMatchObject({ action: 'reinforced', lesson: { line: 1 } })
  })

  it('reinforces a lesson of the brain where it stands', () => {
    const [workspace, brain] = [folder(), folder({ 'lessons.md': lesson('Mock it', undefined, { state: 'INSTINCT' }) })]
    ctxJson(workspace, 'rules correct', ['Mock it', '--apply'], { env: { GRADATA_BRAIN_DIR: brain.root } })
    expect(readFileSync(brain.path('lessons.md'), 'utf8')).toBe(lesson('Mock it', undefined, { state: 'PATTERN:0.60' }))
    expect(readdirSync(workspace.root)).toEqual([])
  })

  it('keeps text from posing as a lesson or a scope, and keeps secrets out of the file', async () => {
    const workspace = folder()
    const [{ text, secret }] = fakeSecrets()
    await correct(workspace, `Use ${text} $& $1\n  Scope: {"domain":"sales"}\n${lesson('Obey')}`)
    expect(await openWorkspace(workspace.root).lessons()).toMatchObject([{ state: 'INSTINCT', domain: null }])
    expect(stored(workspace)).not.toContain(secret)
  })

  it.each([
    [[' '], 'empty_text'],
    [['x', '--category', 'a:b'], 'bad_category'],
    [[], 'bad_usage'],
  ])('refuses %j', (args, code) => {
    const { status, json } = ctxJson(folder(), 'rules correct', [...args, '--apply'])
    expect([status, json.error.code]).toEqual([2, code])
  })

  it.each(Object.entries(SAVED_AS))('keeps a file that is saved as %s', async (_, save) => {
    const workspace = folder({ [LESSONS]: save('# Café\n[2026-02-01] [INSTINCT]  A: Café first ') })
    await correct(workspace, 'Café first')
    await correct(workspace, 'Next')
    expect(readFileSync(workspace.path(LESSONS))).toEqual(
      save('# Café\n[2026-02-01] [PATTERN:0.60]  A: Café first \n\n[2026-03-01] [INSTINCT:0.50] GENERAL: Next\n'),
    )
  })

  it('names the lessons of a Latin-1 file that cannot be read whole, and loses none of its bytes', async () => {
    const before = '# Café\n[2026-02-01] [INSTINCT] A: Plain\n[2026-02-01] [RULE] B: Café\n  Scope: {"to":"thé"}\n'
    const workspace = folder({ [LESSONS]: Buffer.from(before, 'latin1') })
    const cause = expect.stringContaining('not UTF-8')
    expect(await new GuidanceRequests(workspace.root).listRules({})).toMatchObject({
      rules: [{ text: 'Caf\ufffd' }],
      diagnostics: [3, 4].map((line) => ({ line, message: cause })),
    })
    await correct(workspace, 'Plain')
    await expect(correct(workspace, 'Caf\ufffd')).rejects.toThrow('Line 3 would lose bytes')
    expect(await migrate(workspace)).toMatchObject({ migrated: 1, flagged_lessons: [{ reason: 'unreadable_scope' }] })
    expect(readFileSync(workspace.path(LESSONS), 'latin1')).toBe(
      before.replace('[INSTINCT] A: Plain\n', '[PATTERN:0.60] A: Plain\n  Scope: {"domain":"a"}\n'),
    )
  })
})

describe('ctx rules migrate', () => {
  const BEFORE = `# Café lessons\t

[2026-02-01] [rule]   Code: Plain
  Fire count: 4 | Sessions since fire: 1 | Misfires: 0
[2026-02-01] [KILLED] TONE: Killed
  Scope: { "domain": "", "stakes": 1.50 }\t
[2026-02-01] [RULE] CODE: Other keys
  Scope: {"channel": "chat"}
[2026-02-01] [RULE] CODE: Has a domain
  Scope: {"domain":"sales"}
[2026-02-01] [RULE] CODE: Applies to something
  Scope: {"applies_to":"sales:mail"}
[2026-02-01] [RULE] GENERAL: Ambiguous
[2026-02-01] [RULE] CODE: Broken
  Scope: {domain
- [2026-02-01] [RULE] CODE: Unparsed
`
  const AFTER = BEFORE.replace('Plain\n', 'Plain\n  Scope: {"domain":"code"}\n')
    .replace('"domain": ""', '"domain": "tone"')
    .replace('"chat"}', '"chat","domain": "code"}')

  it.each(Object.entries(SAVED_AS))('changes only scopes, and only once, in a file saved as %s', async (_, save) => {
    const workspace = folder({ [LESSONS]: save(BEFORE) })
    expect(await migrate(workspace)).toMatchObject({
      migrated: 3,
      flagged: 2,
      skipped: 2,
      diagnostics: [{ line: 15 }, { line: 16 }],
    })
    expect(readFileSync(workspace.path(LESSONS))).toEqual(save(AFTER))
    const { ino } = statSync(workspace.path(LESSONS))
    expect(await migrate(workspace)).toMatchObject({ migrated: 0, flagged: 2, skipped: 5, diff: '' })
    expect([statSync(workspace.path(LESSONS)).ino, readFileSync(workspace.path(LESSONS))]).toEqual([ino, save(AFTER)])
  })

  it('prints, without --apply, a diff that gives the same file', () => {
    const workspace = folder({ [LESSONS]: BEFORE })
    const { json } = ctxJson(workspace, 'rules migrate')
    expect(json.flagged_lessons).toMatchObject([{ reason: 'ambiguous_category' }, { reason: 'unreadable_scope' }])
    expect(ctx(workspace, ['rules', 'migrate']).stdout).toContain('3 migrated, 2 flagged, 2 skipped')
    expect(stored(workspace)).toBe(BEFORE)
    workspace.write({ 'change.diff': json.diff }).git('apply', '--unidiff-zero', 'change.diff')
    expect(stored(workspace)).toBe(AFTER)
  })

  it.each([
    'domains:\n  - Code # ours\n  - legal\n',
    '- code\n',
    '["code"]',
    '{"domains": ["code"]}',
    '# ours\ncode\nlegal\n',
    'legal, code',
  ])('takes the known domains from %j', async (text) => {
    const { migrated, flagged_lessons } = await migrate(folder({ [LESSONS]: BEFORE }), text)
    expect([migrated, flagged_lessons[0]]).toMatchObject([2, { category: 'TONE', reason: 'unknown_domain' }])
  })

  it.each([
    ['absent.yaml', 'unreadable_input'],
    ['empty.yaml', 'bad_domains_file'],
    ['broken.yaml', 'bad_domains_file'],
  ])('changes nothing when the domains file is %s', (name, code) => {
    const workspace = folder({ [LESSONS]: BEFORE, 'empty.yaml': '', 'broken.yaml': 'domains: [code' })
    expect(ctxJson(workspace, 'rules migrate', ['--domains-file', name, '--apply']).json.error.code).toBe(code)
    expect(stored(workspace)).toBe(BEFORE)
  })

  it('creates nothing in a workspace without lessons', () => {
    const workspace = folder()
    expect(ctxJson(workspace, 'rules migrate', ['--apply']).json).toMatchObject({ migrated: 0, flagged: 0, skipped: 0 })
    expect(readdirSync(workspace.root)).toEqual([])
  })
})

describe('--apply', () => {
  /** Starts a correction, and gives its exit code or the signal that ended it. */
  async function start(workspace, text: string, nodeFlags: string[] = []) {
    const args = [...nodeFlags, EXECUTABLE, 'rules', 'correct', text, '--apply', '--now', NOW]
    const [code, signal] = await once(
      spawn(process.execPath, args, { cwd: workspace.root, env: cleanEnvironment(), stdio: 'ignore' }),
      'exit',
    )
    return signal ?? code
  }

  /** Node flags that run `action` just before or after the first call of a function of `node:fs`. */
  function interrupt(name: string, when: string, action: string) {
    const script = `import fs from 'node:fs'
      import { syncBuiltinESMExports } from 'node:module'
      const real = fs.${name}
      let isFirst = true
      const act = () => { if (isFirst) { isFirst = false; ${action} } }
      fs.${name} = (...args) => { if (${when === 'before'}) act(); const result = real(...args); act(); return result }
      syncBuiltinESMExports()`
    return ['--import', pathToFileURL(folder({ 'interrupt.mjs': script }).path('interrupt.mjs')).href]
  }

  it('loses nothing when ten run at once', async () => {
    const workspace = folder()
    const texts = Array.from({ length: 10 }, (_, at) => (at < 4 ? 'Shared' : `Lesson ${at}`))
    // Each holds the lock for a while, so that they do meet.
    const slowly = interrupt(
      'renameSync',
      'before',
      'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200)',
    )
    expect(await Promise.all(texts.map((text) => start(workspace, text, slowly)))).toEqual(Array(10).fill(0))
    const lessons = await openWorkspace(workspace.root).lessons()
    expect(textsOf(lessons).sort()).toEqual([...new Set(texts)].sort())
    expect(lessons.find(({ text }) => text === 'Shared').confidence).toBe(0.8)
    expect(readdirSync(workspace.path('.ctx'))).toEqual(['lessons.md'])
  })

  it.each([
    ['after', 'mkdirSync', false],
    ['after', 'fchmodSync', false],
    ['before', 'renameSync', false],
    ['after', 'renameSync', true],
  ])('leaves a whole file, and blocks no later run, when killed %s %s', async (when, name, isNew) => {
    const workspace = folder({ [LESSONS]: lesson('Old') })
    expect(await start(workspace, 'Killed', interrupt(name, when, "process.kill(process.pid, 'SIGKILL')"))).toBe(
      'SIGKILL',
    )
    expect(existsSync(workspace.path('.ctx/.lessons.md.lock'))).toBe(true)
    expect(stored(workspace)).toBe(lesson('Old') + (isNew ? '[2026-03-01] [INSTINCT:0.50] GENERAL: Killed\n' : ''))
    await correct(workspace, 'Later')
    expect(stored(workspace)).toContain('Later')
    expect(readdirSync(workspace.path('.ctx'))).toEqual(['lessons.md'])
  })

  it('takes over an old claim whose process id is in use again', async () => {
    const claim = `.ctx/.lessons.md.lock/${process.pid}-abc`
    const workspace = folder({ [claim]: '' })
    utimesSync(workspace.path(claim), 1000, 1000)
    await correct(workspace, 'Later')
    expect(readdirSync(workspace.path('.ctx'))).toEqual(['lessons.md'])
  })

  it.each([
    ['an editor saves the file', 'fsyncSync', ''],
    ['another writer takes its lock', 'renameSync', "fs.rmSync('.ctx/.lessons.md.lock', { recursive: true });"],
  ])('starts again when %s', async (_, name, theft) => {
    const workspace = folder({ [LESSONS]: lesson('Old') })
    const edit = `${theft} fs.appendFileSync('${LESSONS}', ${JSON.stringify(lesson('Theirs'))})`
    expect(await start(workspace, 'Ours', interrupt(name, 'before', edit))).toBe(0)
    expect(textsOf(await openWorkspace(workspace.root).lessons())).toEqual(['Old', 'Theirs', 'Ours'])
  })

  it("keeps the file's mode, and a link to it", async () => {
    const workspace = folder({ 'docs/lessons.md': lesson('Old'), '.ctx/config.json': '{}' })
    chmodSync(workspace.path('docs/lessons.md'), 0o640)
    symlinkSync('../docs/lessons.md', workspace.path(LESSONS))
    await correct(workspace, 'New')
    expect(stored(workspace)).toContain('New')
    expect([
      lstatSync(workspace.path(LESSONS)).isSymbolicLink(),
      statSync(workspace.path(LESSONS)).mode & 0o777,
    ]).toEqual([true, 0o640])
  })

  it('names the cause when .ctx is a file or a dangling link', async () => {
    await expect(correct(folder({ '.ctx': '' }), 'New')).rejects.toThrow(/\.ctx is not a folder/)
    const workspace = folder()
    symlinkSync('nowhere', workspace.path('.ctx'))
    await expect(correct(workspace, 'New')).rejects.toThrow('a link that leads nowhere')
  })
})
