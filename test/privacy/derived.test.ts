import fc from 'fast-check'
import { expect, test } from 'vitest'
import { wordStem, wordsOf } from '../../src/base/words.js'
import { ctx, NOW, preview } from '../support/ctx.js'
import { bead, dependsOn, sharedShop } from '../support/health.js'
import { beadsFile } from '../support/shop.js'

/** Made-up words that no output has by chance, some with an ending that the stemmer takes off. */
const word = fc
  .tuple(fc.stringMatching(/^[zxqj][aeiou][zxqjk][aeiou][zxvk][aou][zxk]$/), fc.constantFrom('', 'ing', 'ers'))
  .map((parts) => parts.join(''))
const password = fc
  .tuple(word, word, fc.integer({ min: 1, max: 99 }))
  .map(([first, second, number]) => `${first}${second[0].toUpperCase()}${second.slice(1)}${number}`)
const unused = fc.sample(fc.noBias(password), { seed: 18, numRuns: 200 })
const planted: string[] = []

/** Puts a new secret in the place of each `§`. A `¶` repeats the last one, which only its whole file shows to be secret. */
const plant = (text: string) =>
  text.replace(/[§¶]/g, (mark) => (mark === '§' ? planted[planted.push(unused.pop()) - 1] : planted.at(-1)))

/** The planted secrets, or their words or stems, that an output holds in any case. */
function partsIn(output: string) {
  const lowered = output.toLowerCase()
  const parts = planted.flatMap((secret) => wordsOf(secret).filter((part) => part.length > 2)).map(wordStem)
  return parts.filter((part) => lowered.includes(part))
}

let edits = 0
const versions = () =>
  Object.fromEntries(
    Object.entries({
      'db.yml': 'ledger: main\npassword: §\nsecret: |\n  §\n  §\n',
      'ledger/client.py':
        'from ledger.store import open_ledger\n\ndef sync_ledger(user="ann",\n    password="§"):\n    """Syncs the ledger."""\n    smtp.login(user,\n        "§")\n    return open_ledger()\n',
      'ledger/store.py': 'def open_ledger():\n    config = {"api_key":\n        "§"}\n    return config\n',
      'tests/test_ledger.py':
        'from ledger.client import sync_ledger\n\ndef test_ledger():\n    page.fill("#password",\n        "§")\n    sync_ledger()\n',
      'web/ledger.js': `export function totalOf(rows) {\n  return rows.length + ${edits++}\n}\n`,
      'web/ledger.test.js':
        "import { totalOf } from './ledger.js'\n\ndescribe('ledger with password=§', () => {\n  function sumRows() {\n    return totalOf([])\n  }\n  test('totals with api_key: §', () => {\n    expect(totalOf([1])).toBe(sumRows()) // password: §\n  })\n})\n\nconst password = '§'\n\ndescribe('¶', () => {\n  function oneRow() {\n    return totalOf(['¶'])\n  }\n  test('as ¶', () => oneRow())\n})\n",
      'docs/totals.md': '# Ledger totals, password: §\n\nCall `totalOf` or `open_ledger`.\n',
      'ledger/users.csv': 'ledger,password\nann,§\nbob,§\n',
      'docs/ledger.md':
        '# Ledger\n\n| user | password |\n|---|---|\n| ann | § |\n\npassword = """\n§\n===\n\ndef §():\n"""\n',
      // Only secretlint knows a token of this shape.
      'ledger/deploy.sh': 'deploy_ledger() {\n  push ghp_§\n}\n',
    }).map(([path, text]) => [path, plant(text).replace(/(?<=ghp_)\w+/, (secret) => `${secret}_`.padEnd(36, '0'))]),
  )

const workspace = sharedShop({
  ...versions(),
  '.beads/issues.jsonl': plant(
    beadsFile(
      bead('s-1', { title: 'Ledger logins', description: 'user,password\nann,§', issue_type: 'epic' }),
      bead('s-1.1', {
        title: 'Rotate the ledger password: §',
        description: 'password:\n  §\n\nredis-cli -a §',
        ...dependsOn('s-1', 'parent-child'),
      }),
    ),
  ),
})
const old = planted.slice()
workspace.commit(plant('Set the ledger password: § for s-1.1\n\nsqlcmd -P §'), versions())
const current = planted.length
workspace.write({ ...versions(), 'new.yml': plant('password: §\n') })
const log = plant(
  'FAILED tests/test_ledger.py::test_ledger - ValueError: bad login\nE   ValueError: password:\n  "§"\n  File "ledger/client.py", line 6, in sync_ledger\n    smtp.login(user, "§")\n',
)
const changedPaths = ['db.yml', 'ledger', 'docs', 'web'].flatMap((path) => ['--changed-path', path])
const wide = ['--excerpts', '--max-items', '100', '--why', 'db.yml']

test('the search for parts finds them in any form', () => {
  expect(partsIn(planted.join().toUpperCase())).toHaveLength(2 * planted.length)
  expect(partsIn(wordStem(wordsOf(old[0])[1]))).toHaveLength(1)
})

const PREVIEWS = [
  ['ledger'],
  ['Who calls `totalOf`?'],
  changedPaths,
  ['--changed-since', 'HEAD~1'],
  ['--changed-since', 'HEAD'],
  ['--bead', 's-1.1'],
]
const RUNS: Array<[args: string[], formats: string[]]> = [
  ...[...PREVIEWS, ['--failing-command', 'pytest tests/test_ledger.py', '--failure-output', '-']].map(
    (args): [string[], string[]] => [
      ['context-preview', ...wide, ...args],
      ['json', 'text', 'prompt'],
    ],
  ),
  ...['open_ledger', 'deploy_ledger', 'totalOf', 'oneRow', 'Other.oneRow', 'web/ledger.test.js'].map(
    (name): [string[], string[]] => [
      ['symbol', name, '--excerpts'],
      ['json', 'text'],
    ],
  ),
  ...['map', 'graph'].flatMap((command) =>
    ['web/ledger.test.js', 'docs/totals.md'].map((path): [string[], string[]] => [[command, path], ['json']]),
  ),
  [['map'], ['json', 'text']],
  [['graph'], ['json', 'text']],
  [
    ['graph', 'docs/ledger.md'],
    ['json', 'text', 'dot', 'mermaid'],
  ],
  [
    ['context-preview', ...wide, '--failing-command', 'npx vitest run web/ledger.test.js'],
    ['json', 'text', 'prompt'],
  ],
  [['runpack'], ['json']],
]

test.each(RUNS)('no part of a masked value is in the output of %j', (args, formats) => {
  for (const format of formats) {
    const { status, stdout, stderr } = ctx(workspace, [...args, '--format', format, '--now', NOW], { input: log })
    expect([status, stderr]).toEqual([0, ''])
    expect(partsIn(stdout)).toEqual([])
  }
})

test('nor in a reply of the hook or the server', () => {
  const event = {
    hook_event_name: 'UserPromptSubmit',
    cwd: workspace.root,
    prompt: 'Fix sync_ledger in ledger/client.py',
  }
  const hook = ctx(workspace, ['hook'], { input: JSON.stringify(event) })
  const clientInfo = { name: 'test', version: '1' }
  const messages = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/call', params: { name: 'context_preview', arguments: { changed_since: 'HEAD~1' } } },
  ]
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join('')
  for (const { stdout } of [hook, ctx(workspace, ['mcp', '--tools', 'all'], { input })]) {
    expect(stdout).toContain('ledger/client.py')
    expect(partsIn(stdout)).toEqual([])
  }
})

test('a request that tests for a masked value gets the answer of a wrong guess', () => {
  const [right, wrong] = [planted.slice(current), unused.slice(0, planted.length - current)]
  const answer = (guesses: string[]) => {
    const { bundle, diagnostics } = preview(workspace, guesses.join(' '))
    const items = [...bundle.selected_items, ...bundle.related_items, ...bundle.excluded_items]
    return [items.map(({ source_path }) => source_path), diagnostics.map(({ reason }) => reason)]
  }
  expect(answer(right)).toEqual(answer(wrong))
  const symbol = (name: string) =>
    ctx(workspace, ['symbol', name, '--format', 'json', '--now', NOW]).stdout.replaceAll(name, '')
  for (const at of [0, 3, 5, 7, 8, 9, 10, 16]) expect(symbol(right[at])).toBe(symbol(wrong[at]))
  expect(partsIn(symbol(right[16].slice(0, -1)))).toEqual([])
})
