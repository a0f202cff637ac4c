import { readdirSync, readFileSync } from 'node:fs'
import openSqlJs from 'sql.js'
import { describe, expect, it } from 'vitest'
import { GuidanceRequests } from '../../src/guidance/requests.js'
import { ctx, ctxJson, preview } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { OBSERVATIONS, observations, SAVED_AS } from '../support/lessons.js'
import { shop } from '../support/shop.js'
import { folder, repository } from '../support/workspace.js'

const list = (where, args: string[] = [], env = {}) => ctxJson(where, 'patterns list', args, { env }).json
const inSessions = (count: number, text: string) =>
  observations(...Array.from({ length: count }, (_, at): [string, string] => [`s${at}`, text]))

describe('observations', () => {
  it('are not added to a file that the settings list', async () => {
    const before = inSessions(1, '[asked-twice]')
    const settings = JSON.stringify({ sensitivePaths: [OBSERVATIONS] })
    const workspace = folder({ [OBSERVATIONS]: before, '.ctx/config.json': settings })
    const recording = new GuidanceRequests(workspace.root).record({ text: '[asked-twice]', session: 'b', apply: true })
    await expect(recording).rejects.toThrow('the settings list it')
    expect(readFileSync(workspace.path(OBSERVATIONS), 'utf8')).toBe(before)
  })

  it('count once for each session other than the current one, from two up', () => {
    const text = observations(
      ['a', '[requested-tests] private words [requested-tests] [a-z]'],
      ['a', '[requested-tests] [corrected-style]'],
      ['a', '[corrected-style]'],
      ['b', '[requested-tests] [a-z]'],
      ['now', '[requested-tests] [corrected-style]'],
    )
    expect(ctx(folder({ [OBSERVATIONS]: text }), ['patterns', 'list', '--session', 'now']).stdout).toBe(
      'Patterns from earlier sessions\n- [requested-tests] appeared in 2 prior sessions\n',
    )
  })

  it('give at most five patterns, most frequent first, and no heading for none', () => {
    const tags = ['gg', 'ff', 'ee', 'dd', 'cc', 'bb'].map((word) => `[tag-${word}]`).join(' ')
    const { patterns } = list(folder({ [OBSERVATIONS]: inSessions(2, tags) + inSessions(3, '[tag-zz]') }))
    expect(patterns.map(({ tag }) => tag)).toEqual(['tag-zz', 'tag-bb', 'tag-cc', 'tag-dd', 'tag-ee'])
    expect(ctx(folder(), ['patterns', 'list'])).toMatchObject({ status: 0, stdout: '' })
  })

  it.each(['CRLF', 'a byte-order mark', 'UTF-16 LE'])('are read and added to when saved with %s', (name) => {
    const workspace = folder({ [OBSERVATIONS]: SAVED_AS[name](inSessions(2, '[ran-tests]')) })
    ctxJson(workspace, 'patterns record', ['[ran-tests]', '--session', 's2', '--apply'])
    expect(readFileSync(workspace.path(OBSERVATIONS))).toEqual(SAVED_AS[name](inSessions(3, '[ran-tests]')))
    expect(list(workspace).patterns).toEqual([{ tag: 'ran-tests', sessions: 3 }])
  })

  it('cost only their own line when they do not parse, and degrade a preview', () => {
    const text = `${inSessions(2, '[ran-tests] private words')}{"observations":"x"}\n{"session_id":"c"}\n{"session_id":"d","obs`
    const workspace = shop({ [OBSERVATIONS]: text })
    ctxJson(workspace, 'patterns record', ['[ran-tests]', '--session', 'e', '--apply'])
    const json = preview(workspace, 'vat')
    expect(json.bundle.patterns).toEqual([{ tag: 'ran-tests', sessions: 3 }])
    expect(json.degraded_reasons).toContain('semantic_graph_malformed_inputs')
    expect(json.diagnostics.filter(({ source_path }) => source_path === OBSERVATIONS).map(({ line }) => line)).toEqual([
      3, 4, 5,
    ])
    expect(JSON.stringify(json)).not.toContain('private words')
    expect(preview(workspace, 'vat', '--session', 'e').bundle.patterns).toEqual([{ tag: 'ran-tests', sessions: 2 }])
  })

  it('are recorded only with --apply and a session, on one line and without secrets', () => {
    const workspace = folder()
    const [{ text, secret }] = fakeSecrets()
    const args = [`[ran-tests]\nwith ${text}`, '--session', 's1']
    expect(ctxJson(workspace, 'patterns record', args).json).toMatchObject({ applied: false, tags: ['ran-tests'] })
    expect(ctxJson(workspace, 'patterns record', ['x', '--apply']).status).toBe(2)
    expect(ctxJson(workspace, 'patterns record', ['x', '--session', ' ', '--apply']).status).toBe(2)
    expect(readdirSync(workspace.root)).toEqual([])
    ctxJson(workspace, 'patterns record', [...args, '--apply'])
    const written = readFileSync(workspace.path(OBSERVATIONS), 'utf8')
    expect(written).toMatch(/^\{"session_id":"s1","observations":"\[ran-tests\]\\nwith [^\n]*\}\n$/)
    expect(written).not.toContain(secret)
  })
})

describe("Lore's database", () => {
  const TWO_SESSIONS = [{ tag: 'ran-tests', sessions: 2 }]

  async function loreWith(path: string, remote = '') {
    const database = new (await openSqlJs()).Database()
    database.run(`CREATE TABLE projects (id, path, git_remote);
      CREATE TABLE project_path_aliases (path, project_id);
      CREATE TABLE distillations (project_id, session_id, observations);
      INSERT INTO projects VALUES ('ours', '${path}', '${remote}');
      INSERT INTO distillations VALUES ('ours', 'a', '[ran-tests]'), ('ours', 'b', '[ran-tests]'), ('theirs', 'c', '[ran-tests]');`)
    return { LORE_DB_PATH: folder({ 'lore.db': Buffer.from(database.export()) }).path('lore.db') }
  }

  it.each([
    [{ origin: 'ours', upstream: 'other' }, TWO_SESSIONS],
    [{ origin: 'other', upstream: 'ours' }, []],
    [{ backup: 'other', upstream: 'ours' }, TWO_SESSIONS],
    [{ backup: 'other', upstream: 'other', origin: 'ours' }, TWO_SESSIONS],
  ])('takes origin, then upstream, of %j', async (remotes, patterns) => {
    const workspace = repository()
    for (const [name, owner] of Object.entries(remotes))
      workspace.git('remote', 'add', name, `https://example.com/${owner}/shop`)
    const env = await loreWith('/old', 'example.com/ours/shop')
    expect(list(workspace, [], env).patterns).toEqual(patterns)
  })

  it('gives the observations of this project', async () => {
    const workspace = folder()
    expect(list(workspace, [], await loreWith(workspace.root))).toMatchObject({
      patterns: TWO_SESSIONS,
      diagnostics: [],
    })
  })

  it.each([
    ['absent.db', 'semantic_graph_missing_inputs'],
    ['text.db', 'semantic_graph_malformed_inputs'],
    ['empty.db', 'semantic_graph_malformed_inputs'],
    ['.ctx', 'semantic_graph_unreadable_inputs'],
  ])('is reported when it is %s, and the other source still counts', (name, reason) => {
    const workspace = folder({
      'text.db': 'no database'.repeat(99),
      'empty.db': '',
      [OBSERVATIONS]: inSessions(2, '[ran-tests]'),
    })
    expect(list(workspace, [], { LORE_DB_PATH: name })).toMatchObject({
      patterns: TWO_SESSIONS,
      diagnostics: [{ reason }],
    })
  })
})
