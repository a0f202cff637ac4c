import fs, {
  appendFileSync,
  cpSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { Git } from '../../src/workspace/git/git.js'
import { NOW, selectedPaths } from '../support/ctx.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder } from '../support/workspace.js'

/** How the watches behave, and the calls that the product has made on files. */
const disk = { watches: 'work', opened: [], statted: [] }

beforeEach(() => {
  const { watch, openSync, lstatSync } = fs
  const noting =
    (list, call) =>
    (path, ...rest) =>
      list.push(String(path)) && call(path, ...rest)
  Object.assign(fs, {
    openSync: noting(disk.opened, openSync),
    lstatSync: noting(disk.statted, lstatSync),
    watch(path, options, listener) {
      if (disk.watches === 'run out' && path.endsWith('/shop')) throw Object.assign(new Error(), { code: 'ENOSPC' })
      return watch(path, options, disk.watches === 'give no events' ? () => {} : listener)
    },
  })
  syncBuiltinESMExports()
  return () => {
    Object.assign(fs, { watch, openSync, lstatSync })
    syncBuiltinESMExports()
  }
})

// Only what is some seconds old is remembered. With the clock ahead, every change must be seen by its stamp alone.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 }))
afterEach(() => {
  disk.watches = 'work'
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
  /** The pause after the answer is for the index. */
  const ask = async (request, from = warm) => {
    const answer = await from.preview({ now: NOW, ...request })
    if (from === warm) await sleep(15)
    return answer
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
  rebase(workspace) {
    workspace.commit('Before the rebase')
    workspace.git('rebase', '-q', '--force-rebase', 'HEAD~1')
  },
  moveFolder: (workspace, _, word) => renameSync(workspace.path('shop'), workspace.path(word)),
  replaceFolder(workspace, _, word) {
    const aside = folder().path('shop')
    renameSync(workspace.path('shop'), aside)
    cpSync(aside, workspace.path('shop'), { recursive: true })
    workspace.write({ 'shop/mailer.py': textWith(word) })
  },
  saveByRename(workspace, path, word) {
    workspace.write({ [`${path}~`]: textWith(word) })
    renameSync(workspace.path(`${path}~`), workspace.path(path))
  },
  innerRepository(workspace, _, word) {
    workspace.write({ [`inner/deep/${word}.py`]: textWith(word) })
    workspace.git('init', '-q', 'inner')
  },
  forceAdd: (workspace, path) => workspace.git('add', '-f', path),
  ignore: (workspace, path) => workspace.write({ '.gitignore': `*.log\n${path}\n` }),
  exclude: (workspace, path) => workspace.write({ '.git/info/exclude': `${path}\n` }),
  sensitive: (workspace, path) => workspace.write({ '.ctx/config.json': JSON.stringify({ sensitivePaths: [path] }) }),
  nested: (workspace, _, word) => workspace.write({ 'shop/.ctx/config.json': `{"excludes":["${word}.py","cart.py"]}` }),
  generated: (workspace, path) => workspace.write({ '.gitattributes': `${path} linguist-generated\n` }),
  bead: (workspace, _, word) => workspace.write({ '.beads/issues.jsonl': beadsFile({ id: 'shop-1', title: word }) }),
}

test.each([
  ['work', 14],
  ['work', 15],
  ['work', 16],
  ['run out', 17],
  ['give no events', 18],
])('where watches %s, a warm answer equals a cold one after any change (seed %i)', async (watches, seed) => {
  disk.watches = watches
  const step = fc.tuple(...[Object.keys(CHANGES), PLACES, WORDS, REQUESTS].map((all) => fc.constantFrom(...all)))
  const { workspace, ask } = setUp()
  for (const path of PLACES.slice(0, 2)) CHANGES.write(workspace, path, 'otters')
  await ask(REQUESTS[0])
  for (const [change, path, word, request] of fc.sample(step, { seed, numRuns: 25 })) {
    for (const _ of [1, 2]) await ask(REQUESTS[0])
    attempt(() => CHANGES[change](workspace, path, word))
    expect(await ask(request), `${change} ${path}`).toEqual(await ask(request, openWorkspace(workspace.root)))
  }
})

/** A workspace whose watches have reported, and whose index is built. `zoo/quiet.py` matches no request so far. */
async function watched() {
  const { workspace, ask } = setUp()
  workspace.write({ 'zoo/quiet.py': textWith('sloths') })
  const settle = async () => {
    for (const word of [...WORDS, ...WORDS]) {
      CHANGES.write(workspace, 'shop/mailer.py', word)
      await ask({ query: 'walrus' })
    }
  }
  await settle()
  return { workspace, ask, settle }
}

test.runIf(process.platform === 'linux')(
  'a warm request neither reads nor looks at a file that it does not need',
  async () => {
    const { ask } = await watched()
    for (const list of [disk.opened, disk.statted]) list.length = 0
    expect(selectedPaths(await ask({ query: 'walrus' }))).toContain('shop/cart.py')
    expect(disk.statted.filter((path) => /cart\.py|quiet\.py/.test(path))).not.toEqual([])
    expect([...disk.opened, ...disk.statted].filter((path) => path.endsWith('quiet.py'))).toEqual([])
  },
)

test.each(['run out', 'give no events'])('where watches %s, an edit in place is seen', async (watches) => {
  disk.watches = watches
  const { workspace, ask } = await watched()
  appendFileSync(workspace.path('zoo/quiet.py'), textWith('narwhal'))
  expect(selectedPaths(await ask({ query: 'narwhal' }))).toContain('zoo/quiet.py')
})

test('an edit is seen after more events than the system can queue', async () => {
  const { workspace, ask } = await watched()
  for (let at = 0; at < 17_000; at++) utimesSync(workspace.path(at % 2 ? 'shop/cart.py' : 'shop/tax.py'), at, at)
  appendFileSync(workspace.path('zoo/quiet.py'), textWith('narwhal'))
  expect(selectedPaths(await ask({ query: 'narwhal' }))).toContain('zoo/quiet.py')
})

test('an edit through a hard link outside the workspace is seen', async () => {
  const { workspace, ask, settle } = await watched()
  const outside = folder({ 'linked.py': textWith('sloths') }).path('linked.py')
  linkSync(outside, workspace.path('zoo/linked.py'))
  await settle()
  appendFileSync(outside, textWith('narwhal'))
  expect(selectedPaths(await ask({ query: 'narwhal' }))).toContain('zoo/linked.py')
})

test('a quoted file that changed without an event is reported, and is right the next time', async () => {
  const { workspace, ask } = await watched()
  const outside = folder().path('link.py')
  linkSync(workspace.path('zoo/quiet.py'), outside)
  appendFileSync(outside, '    narwhal = 1\n')
  const request = { query: 'feed sloths', excerpts: true }
  expect(JSON.stringify(await ask(request))).toMatch(/narwhal|changed while it was being read/)
  expect(JSON.stringify(await ask(request))).toContain('narwhal')
})

test('a root that is replaced by another folder is read anew', async () => {
  const { workspace, ask } = await watched()
  const aside = folder().path('old')
  renameSync(workspace.root, aside)
  cpSync(aside, workspace.root, { recursive: true })
  appendFileSync(workspace.path('zoo/quiet.py'), textWith('narwhal'))
  expect(selectedPaths(await ask({ query: 'narwhal' }))).toContain('zoo/quiet.py')
})

test('quick edits that keep the size and the time of a new file are all seen', async () => {
  vi.useRealTimers()
  disk.watches = 'give no events'
  const { workspace, ask } = await watched()
  for (const word of ['beluga', 'dugong', 'marmot']) {
    CHANGES.sameSizeAndTime(workspace, 'zoo/quiet.py', word)
    expect(selectedPaths(await ask({ query: word }))).toContain('zoo/quiet.py')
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
