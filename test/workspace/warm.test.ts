import { mkdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { Git } from '../../src/workspace/git/git.js'
import { NOW, selectedPaths } from '../support/ctx.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

// Only what is some seconds old is remembered. With the clock ahead, every change must be seen by its stamp alone.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 }))
afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
})

const PLACES = ['shop/mailer.py', 'shop/new.py', 'empty/deep/a.py', 'logs/2026/b.py', 'build/c.py', 'docs/new.md']
const WORDS = ['walrus', 'otters', 'quokka']
const REQUESTS = [
  { query: 'walrus otters quokka vat', excerpts: true },
  { query: 'gross total of the cart with a walrus' },
  { changedSince: 'HEAD' },
  { bead: 'shop-1' },
]
const textWith = (word: string) => `def feed_${word}():\n    ${word} = vat(1, "de")\n    return ${word}\n`

function setUp() {
  const workspace = shop({ '.gitignore': '*.log\nbuild/\n', 'logs/2026/old.log': 'x' })
  mkdirSync(workspace.path('empty/deep'), { recursive: true })
  workspace.git('branch', 'other')
  workspace.commit('Feed the walrus', { 'shop/cart.py': `${SHOP['shop/cart.py']}\n\n${textWith('walrus')}` })
  const warm = openWorkspace(workspace.root)
  const ask = (request, from = warm) => {
    vi.advanceTimersByTime(3000)
    return from.preview({ now: NOW, ...request })
  }
  return { workspace, ask }
}

const attempt = (change: () => unknown) => {
  try {
    change()
  } catch {
    // An earlier change has taken away what this one needs.
  }
}

const CHANGES = {
  write: (workspace, path, word) => workspace.write({ [path]: textWith(word) }),
  sameSizeAndTime(workspace, path, word) {
    const { atime, mtime } = statSync(workspace.path(path))
    workspace.write({ [path]: textWith(word) })
    utimesSync(workspace.path(path), atime, mtime)
  },
  remove: (workspace, path) => rmSync(workspace.path(path)),
  rename: (workspace, path, word) => renameSync(workspace.path(path), workspace.path(`shop/${word}.py`)),
  commit: (workspace, _, word) => workspace.commit(`Keep the ${word}`),
  emptyCommit: (workspace, _, word) => workspace.git('commit', '--allow-empty', '-qm', word),
  checkOut: (workspace, _, word) => workspace.git('checkout', '-qf', word === 'walrus' ? 'main' : 'other'),
  forceAdd: (workspace, path) => workspace.git('add', '-f', path),
  ignore: (workspace, path) => workspace.write({ '.gitignore': `*.log\n${path}\n` }),
  exclude: (workspace, path) => workspace.write({ '.git/info/exclude': `${path}\n` }),
  sensitive: (workspace, path) => workspace.write({ '.ctx/config.json': JSON.stringify({ sensitivePaths: [path] }) }),
  nested: (workspace, _, word) => workspace.write({ 'shop/.ctx/config.json': `{"excludes":["${word}.py","cart.py"]}` }),
  generated: (workspace, path) => workspace.write({ '.gitattributes': `${path} linguist-generated\n` }),
  bead: (workspace, _, word) => workspace.write({ '.beads/issues.jsonl': beadsFile({ id: 'shop-1', title: word }) }),
}

test('after any edits, renames, checkouts and changes of settings, a warm answer equals a cold one', async () => {
  const step = fc.tuple(...[Object.keys(CHANGES), PLACES, WORDS, REQUESTS].map((all) => fc.constantFrom(...all)))
  for (const steps of fc.sample(fc.array(step, { minLength: 25, maxLength: 25 }), { seed: 14, numRuns: 3 })) {
    const { workspace, ask } = setUp()
    for (const path of PLACES.slice(0, 2)) CHANGES.write(workspace, path, 'otters')
    await ask(REQUESTS[0])
    for (const [change, path, word, request] of steps) {
      await ask(REQUESTS[0])
      attempt(() => CHANGES[change](workspace, path, word))
      expect(await ask(request), `${change} ${path}`).toEqual(await ask(request, openWorkspace(workspace.root)))
    }
  }
})

test.each(['empty/deep/a.py', 'logs/2026/b.py'])('git is not started again until %s appears', async (path) => {
  const { workspace, ask } = setUp()
  for (const _ of [1, 2]) await ask({ query: 'quokka' })
  const run = vi.spyOn(Git.prototype, 'run')
  expect(selectedPaths(await ask({ query: 'quokka' }))).toEqual([])
  expect(run).not.toHaveBeenCalled()
  workspace.write({ [path]: textWith('quokka') })
  expect(selectedPaths(await ask({ query: 'quokka' }))).toContain(path)
})

test('a folder that becomes a link to elsewhere is no longer read', async () => {
  const { workspace, ask } = setUp()
  for (const _ of [1, 2, 3]) await ask({ query: 'walrus' })
  rmSync(workspace.path('shop'), { recursive: true })
  symlinkSync(folder({ 'cart.py': textWith('walrus') }).root, workspace.path('shop'))
  expect(selectedPaths(await ask({ query: 'walrus' }))).not.toContain('shop/cart.py')
})
