import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { PROJECT } from '../support/ctx.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const bench = (...args: string[]) =>
  spawnSync(process.execPath, [`${PROJECT}scripts/bench.js`, ...args], { encoding: 'utf8' })

function shopWithHistory() {
  const bead = { id: 'shop-a1b', title: 'Newsletter should skip empty subscribers', status: 'open' }
  const workspace = shop({ '.beads/issues.jsonl': beadsFile(bead) })
  workspace.commit('Let vat refuse an unknown country', {
    'shop/tax.py': `${SHOP['shop/tax.py']}`.replace(
      '    return net *',
      '    assert country in RATES\n    return net *',
    ),
    'tests/test_tax.py': `${SHOP['tests/test_tax.py']}\n\ndef test_vat_of_unknown_country():\n    assert vat(1, "xx")\n`,
  })
  workspace.commit('Skip empty subscribers in the newsletter (shop-a1b)', {
    'shop/mailer.py': `${SHOP['shop/mailer.py']}`.replace('in subscribers]', 'in subscribers if name]'),
  })
  return workspace
}

test('the replay mines each kind of task from a history, scores both tools, and feeds the refit', () => {
  const workspace = shopWithHistory()
  const out = folder()
  const run = bench('replay', workspace.root, '--out', out.path('run.jsonl'), '--samples', out.path('samples.jsonl'))
  expect(run.status, run.stderr).toBe(0)
  expect(run.stdout).toMatch(/query\s+ctx\s+2\s+100\.0\s+100\.0\s+100\.0/)
  expect(run.stdout).toMatch(/query\s+bm25\s+2\s/)

  const rows = readFileSync(out.path('run.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const own = (kind: string) => rows.find((row) => row.kind === kind && row.tool === 'ctx')
  expect(own('bead')).toMatchObject({
    request: { bead: 'shop-a1b' },
    answers: ['shop/mailer.py'],
    figures: { top1: 1 },
  })
  expect(own('changed')).toMatchObject({ request: { changedPaths: ['shop/tax.py'] }, answers: ['tests/test_tax.py'] })
  expect(own('failing')).toMatchObject({ hunks: { 'shop/tax.py': [[5, 6]] }, figures: { top1: 1, lines: 1 } })
  expect(own('failing').text).toContain('test_vat_of_unknown_country')
  expect(workspace.git('status', '--porcelain')).toBe('')

  const fit = bench('fit', out.path('samples.jsonl'))
  expect(fit.stdout, fit.stderr).toMatch(/all repositories\s+100\.0 \/ 100\.0/)
})

test('a wrong answer scores nothing', () => {
  const workspace = shopWithHistory()
  const base = workspace.git('rev-parse', 'HEAD')
  const task = {
    repository: 'shop',
    kind: 'issue',
    id: 'one',
    base,
    text: 'newsletter',
    request: { query: 'newsletter' },
    answers: ['shop/tax.py'],
    hunks: { 'shop/tax.py': [[4, 4]] },
  }
  const tasks = folder({ 'tasks.jsonl': JSON.stringify(task) })
  expect(bench('replay', workspace.root, '--tasks', tasks.path('tasks.jsonl')).stdout).toMatch(
    /issue\s+ctx\s+1\s+0\.0\s+0\.0\s+0\.0/,
  )
})

test('a folder that is no clone is named', () => {
  expect(bench('replay', folder().root)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not a git repository'),
  })
})
