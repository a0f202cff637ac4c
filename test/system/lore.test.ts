import { execFileSync } from 'node:child_process'
import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { withLog } from '../../src/workspace/guidance/sqlite-image.js'
import { ctxJson } from '../support/ctx.js'
import { OBSERVATIONS, observations } from '../support/lessons.js'
import { folder, repository } from '../support/workspace.js'

const list = (where, args: string[] = [], env = {}) => ctxJson(where, 'patterns list', args, { env }).json

/** The tables of Lore's that ctx reads, and a full-text index, which sql.js has no module for. */
const SCHEMA = `
  CREATE TABLE projects (id TEXT PRIMARY KEY, path TEXT NOT NULL UNIQUE, name TEXT, created_at INTEGER, git_remote TEXT);
  CREATE TABLE project_path_aliases (path TEXT PRIMARY KEY, project_id TEXT NOT NULL REFERENCES projects(id));
  CREATE TABLE distillations (id TEXT PRIMARY KEY, project_id TEXT NOT NULL REFERENCES projects(id),
    session_id TEXT NOT NULL, narrative TEXT, facts TEXT, source_ids TEXT, generation INTEGER DEFAULT 0,
    token_count INTEGER DEFAULT 0, created_at INTEGER, observations TEXT NOT NULL DEFAULT '', archived INTEGER DEFAULT 0);
  CREATE INDEX by_session ON distillations(project_id, session_id);
  CREATE VIRTUAL TABLE distillation_fts USING fts5(observations, content=distillations);`

const project = (id: string, path: string, remote = '') =>
  `INSERT INTO projects (id, path, git_remote) VALUES ('${id}', '${path}', nullif('${remote}', ''));`
const row = (id: string, session: string, text: string, archived = 0) =>
  `INSERT INTO distillations (id, project_id, session_id, observations, archived)
   VALUES (hex(randomblob(8)), '${id}', '${session}', '${text}' || hex(zeroblob(3000)), ${archived});`

/** A database written by SQLite itself. Its writer ends without closing it, so `logged` stays in the log alone. */
function lore(settled: string, logged = '', name = 'lore.db') {
  const data = folder({ [name]: '' })
  const program = `import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.executescript(sys.stdin.read())
os._exit(0)`
  const input = `PRAGMA journal_mode=WAL; ${SCHEMA} ${settled} PRAGMA wal_checkpoint(RESTART); ${logged}`
  execFileSync('python3', ['-c', program, data.path(name)], { input })
  return { data, file: data.path(name), env: { LORE_DB_PATH: data.path(name) } }
}

const twice = (id: string) => row(id, 'a', '[ran-tests]') + row(id, 'b', '[ran-tests]')
const TWO_SESSIONS = [{ tag: 'ran-tests', sessions: 2 }]

describe("Lore's database", () => {
  it('is read with the rows in its log, and left as it was', () => {
    const workspace = folder()
    const { data, file, env } = lore(
      project('ours', workspace.root) + project('theirs', '/elsewhere') + row('ours', 'a', '[requested-tests]', 1),
      [
        row('ours', 'b', '[requested-tests] [corrected-style]'),
        row('ours', 'b', '[requested-tests] [corrected-style]'),
        row('ours', 'c', '[requested-tests]'),
        row('ours', 'now', '[requested-tests] [corrected-style]'),
        row('theirs', 'x', '[requested-tests] [corrected-style]'),
      ].join(''),
    )
    const state = () => readdirSync(data.root).map((name) => [name, statSync(data.path(name)).mtimeMs])
    const before = state()
    expect(list(workspace, ['--session', 'now'], env).patterns).toEqual([{ tag: 'requested-tests', sessions: 3 }])
    expect(state()).toEqual(before)

    const bare = folder()
    copyFileSync(file, bare.path('lore.db'))
    expect(list(workspace, [], { LORE_DB_PATH: bare.path('lore.db') })).toMatchObject({ patterns: [], diagnostics: [] })
    expect(readdirSync(bare.root)).toEqual(['lore.db'])
  })

  it('leaves out a transaction that is open, cut short or damaged', () => {
    const workspace = folder()
    const settled = project('p', workspace.root)
    const open = lore(settled, `${twice('p')} PRAGMA cache_size=1; BEGIN; ${row('p', 'c', '[ran-tests]').repeat(50)}`)
    expect(statSync(`${open.file}-wal`).size).toBeGreaterThan(200_000)
    expect(list(workspace, [], open.env).patterns).toEqual(TWO_SESSIONS)

    const { file, env } = lore(
      settled,
      'PRAGMA wal_checkpoint(TRUNCATE);'.concat(twice('p'), row('p', 'c', '[ran-tests]')),
    )
    expect(list(workspace, [], env).patterns).toEqual([{ tag: 'ran-tests', sessions: 3 }])
    const log = readFileSync(`${file}-wal`)
    writeFileSync(`${file}-wal`, log.fill(7, log.length - 9))
    expect(list(workspace, [], env).patterns).toEqual(TWO_SESSIONS)
    truncateSync(`${file}-wal`, log.length - 100)
    expect(list(workspace, [], env).patterns).toEqual(TWO_SESSIONS)
    const database = readFileSync(file)
    fc.assert(
      fc.property(fc.nat(log.length), fc.nat(100), fc.nat(255), (end, at, byte) => {
        expect(
          withLog(
            database,
            Buffer.from(log)
              .fill(byte, at, at + 1)
              .subarray(0, end),
          ).length % 512,
        ).toBe(0)
      }),
      { seed: 5, numRuns: 200 },
    )
  })

  it('knows the project by an alias, or by its remote', () => {
    const workspace = repository()
    const alias = `INSERT INTO project_path_aliases VALUES ('${workspace.root}', 'p');`
    expect(list(workspace, [], lore(project('p', '/old') + alias, twice('p')).env).patterns).toEqual(TWO_SESSIONS)
    const { env } = lore(
      project('p', '/old', 'example.com/Team/shop') + project('none', '/x'),
      twice('p') + twice('none'),
    )
    expect(list(workspace, [], env).patterns).toEqual([])
    workspace.git('remote', 'add', 'origin', 'git@Example.com:Team/shop.git')
    expect(list(workspace, [], env).patterns).toEqual(TWO_SESSIONS)
    workspace.git('remote', 'set-url', 'origin', 'https://me@example.com/Team/shop.git/')
    expect(list(workspace, [], env).patterns).toEqual(TWO_SESSIONS)
  })

  it.each(['lore', 'opencode-lore'])(
    'is opened in %s/ only when the settings ask, and shares sessions with the file',
    (name) => {
      const workspace = folder({ [OBSERVATIONS]: observations(['b', '[ran-tests]'], ['c', '[ran-tests]']) })
      const env = { XDG_DATA_HOME: lore(project('p', workspace.root), twice('p'), `${name}/lore.db`).data.root }
      expect(list(workspace, [], env).patterns).toEqual(TWO_SESSIONS)
      workspace.write({ '.ctx/config.json': '{"lore": true}' })
      expect(list(workspace, [], env).patterns).toEqual([{ tag: 'ran-tests', sessions: 3 }])
    },
  )
})
