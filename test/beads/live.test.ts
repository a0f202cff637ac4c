import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { ctx, ctxJson } from '../support/ctx.js'
import { bead } from '../support/health.js'
import { beadsFile, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const TRACKER = {
  '.beads/metadata.json': '{"backend": "dolt", "dolt_mode": "embedded", "dolt_database": "my_shop"}',
  '.beads/embeddeddolt/my_shop/.dolt/config.json': '{}',
  '.beads/issues.jsonl': beadsFile(bead('my-shop-1', { title: 'Fix vat', status: 'blocked' })),
}
const LIVE = `echo '${JSON.stringify(bead('my-shop-1', { title: 'Fix vat' }))}'`

/** A stand-in for `bd`, which notes its calls. The second tier of tests runs the real one. */
function standIn({ version = '1.3.0', exported = LIVE, home = folder() } = {}) {
  const script = `echo "$@" >> '${home.path('calls')}'\n[ "$1" = --version ] && echo 'bd version ${version} (dev)' && exit\n${exported}`
  chmodSync(home.write({ 'bin/bd': `#!/bin/sh\n${script}\n` }).path('bin/bd'), 0o755)
  const calls = () => (existsSync(home.path('calls')) ? readFileSync(home.path('calls'), 'utf8') : '')
  return { env: { PATH: `${home.path('bin')}:${process.env.PATH}` }, calls }
}

const ask = (workspace, env) => ctxJson(workspace, 'context-preview', ['--bead', 'my-shop-1'], { env }).json

test('a bead is read through a safe bd', () => {
  const json = ask(shop(TRACKER), standIn().env)
  expect(json.beads_source).toBe('bd')
  expect(json.bundle.selected_items[0]).toMatchObject({
    source_path: '.beads',
    bead_actionability_status: 'actionable_open',
  })
})

test('a linked worktree reads the database of the main checkout', () => {
  const main = shop({ '.beads/issues.jsonl': TRACKER['.beads/issues.jsonl'] }).write(TRACKER)
  const root = folder().path('linked')
  main.git('worktree', 'add', '-q', root)
  expect(ask({ root }, standIn().env).beads_source).toBe('bd')
})

test.each([
  ['an earlier bd', {}, { version: '1.2.2' }],
  ['a release candidate', {}, { version: '1.3.0-rc.1' }],
  ['a later major version', {}, { version: '2.0.0' }],
  ['the setting', { '.ctx/config.json': '{"liveBeads": false}' }],
  ['a server', { '.beads/metadata.json': '{"dolt_mode": "server"}' }],
  ['a shared server', { '.beads/config.yaml': 'dolt:\n  shared-server: true\n' }],
  ["a server in the tracker's variables", { '.beads/.env': 'BEADS_DOLT_SERVER_HOST=db.example.com\n' }],
  ["a server in the user's variables", {}, {}, { BEADS_DOLT_SERVER_MODE: '1' }],
])('%s keeps to the export', (_, files, bd = {}, variables = {}) => {
  const { env, calls } = standIn(bd)
  expect(ask(shop({ ...TRACKER, ...files }), { ...env, ...variables }).beads_source).toBe('export')
  expect(calls()).not.toContain('export')
})

test('a bd inside the repository is never run', () => {
  const workspace = shop(TRACKER)
  const { env, calls } = standIn({ home: workspace })
  ask(workspace, env)
  expect(calls()).toBe('')
})

test('private beads stay private', () => {
  const { env, calls } = standIn()
  const json = ask(shop({ ...TRACKER, '.ctx/config.json': '{"sensitivePaths": [".beads/issues.jsonl"]}' }), env)
  expect([json.beads_source, calls()]).toEqual([null, ''])
})

test('a failure of bd is told, and the export stands in', () => {
  const json = ask(shop(TRACKER), standIn({ exported: 'echo "Error: read-only file system" >&2; exit 1' }).env)
  expect(json.beads_source).toBe('export')
  expect(json.diagnostics.find(({ reason }) => reason === 'live_beads_unavailable').message).toContain(
    'read-only file system',
  )
})

test('a task in words, or a prompt with no id, does not wait for bd', () => {
  const [workspace, { env, calls }] = [shop(TRACKER), standIn()]
  ctx(workspace, ['context-preview', 'vat'], { env })
  const input = JSON.stringify({
    hook_event_name: 'UserPromptSubmit',
    prompt: 'Fix the follow-up on vat in shop/tax.py',
  })
  expect(ctx(workspace, ['hook'], { env, input }).stdout).toContain('shop/tax.py')
  expect(calls()).toBe('')
})
