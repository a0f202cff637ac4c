import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, symlinkSync, utimesSync } from 'node:fs'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { pathsChangedSince } from '../../src/workspace/git/diff.js'
import { Git } from '../../src/workspace/git/git.js'
import { commitsHolding, readHistory, readLog, readWritten, startPatches } from '../../src/workspace/git/history.js'
import { readOrigin } from '../../src/workspace/git/identity.js'
import { ctx, NOW } from '../support/ctx.js'
import { bead, dependsOn } from '../support/health.js'
import { beadsFile, SHOP, shop } from '../support/shop.js'
import { folder, repository } from '../support/workspace.js'

afterEach(() => void vi.unstubAllEnvs())

const UNUSUAL = `
[color]
  ui = always
  diff = always
  status = always
[column]
  ui = always
[core]
  abbrev = 5
  quotePath = true
  bigFileThreshold = 1
  attributesFile = ~/attributes
[diff]
  noprefix = true
  mnemonicPrefix = true
  algorithm = patience
  indentHeuristic = false
  renames = copies
  context = 9
  interHunkContext = 30
  orderFile = no-such-file
  external = false
  relative = true
  suppressBlankEmpty = true
  submodule = log
  ignoreSubmodules = all
  colorMoved = zebra
[diff "python"]
  textconv = rev
  binary = true
[submodule "vendor/rates"]
  ignore = all
[log]
  showSignature = true
  follow = true
  showRoot = false
  mailmap = false
  decorate = full
  date = relative
  abbrevCommit = true
  diffMerges = combined
[format]
  pretty = oneline
[notes]
  displayRef = refs/notes/*
[i18n]
  logOutputEncoding = UTF-16
[grep]
  patternType = perl
  lineNumber = true
[status]
  branch = true
  short = true
  showStash = true
  showUntrackedFiles = no
  renames = copies
[url "https://mirror.example/cache/"]
  insteadOf = https://example.com/
`

function homes() {
  const home = (files = {}) => {
    const { root } = folder(files)
    return { HOME: root, XDG_CONFIG_HOME: root, GIT_CONFIG_GLOBAL: `${root}/.gitconfig` }
  }
  const unusual = home({ '.gitconfig': UNUSUAL, attributes: '*.py diff=python\n*.md -diff\n', rg: '--invert-match\n' })
  return [
    home(),
    {
      ...unusual,
      RIPGREP_CONFIG_PATH: `${unusual.HOME}/rg`,
      GIT_DIFF_OPTS: '-u20',
      GIT_EXTERNAL_DIFF: 'false',
      GIT_ICASE_PATHSPECS: '1',
      GIT_INDEX_FILE: `${unusual.HOME}/index`,
      GIT_CONFIG_PARAMETERS: "'color.diff'='always'",
    },
  ]
}

/** A history with a rename, a note, a submodule, and edits that the diff algorithms and heuristics tell apart. */
function busyShop() {
  const beads = (fields = {}) =>
    beadsFile(bead('s-e'), bead('s-e.1', { ...dependsOn('s-e', 'parent-child'), ...fields }))
  const steps = (...names: string[]) => names.map((name) => `vat_step_${name}()\n`).join('')
  const workspace = shop({
    '.beads/issues.jsonl': beads(),
    'shop/steps.py': steps('a', 'x', 'x', 'x', 'b'),
    'shop/blocks.py': 'if vat:\n    one()\n\nif vat:\n    three()\n',
  })
  workspace.git('remote', 'add', 'origin', 'https://example.com/acme/shop.git')
  workspace.commit('Round the vat à la carte (s-e.1)', {
    'shop/tax.py': SHOP['shop/tax.py'].toString().replace('19', '21').replace('amount, 2', 'amount, 3'),
    'shop/steps.py': steps('x', 'x', 'x', 'b', 'a', 'x'),
    'shop/blocks.py': 'if vat:\n    one()\n\nif vat:\n    two()\n\nif vat:\n    three()\n',
    'docs/größe.md': '# Vat by size\n',
  })
  workspace.git('notes', 'add', '-m', 'A note on the newsletter')
  workspace.git('mv', 'shop/mailer.py', 'shop/post.py')
  workspace.addSubmodule(repository({ 'rates.py': 'VAT = 1\n' }), 'vendor/rates')
  workspace.commit('Vendor the rates for s-e.1', { '.beads/issues.jsonl': beads({ status: 'closed' }) })
  workspace.write({ 'shop/cart.py': `${SHOP['shop/cart.py']}\nTOTAL = vat(1, "de")\n`, 'shop/new.py': 'vat = 1\n' })
  for (const touched of ['docs/pricing.md', 'tests/test_cart.py']) utimesSync(workspace.path(touched), 1, 1)
  return workspace
}

describe("the user's config and environment", () => {
  test('change no answer', () => {
    const workspace = busyShop()
    const [ordinary, unusual] = homes()
    for (const args of [
      ['context-preview', 'round the vat', '--grep', 'vat'],
      ['context-preview', '--changed-since', 'HEAD~2'],
      ['context-preview', '--changed-since', 'HEAD~2..HEAD'],
      ['context-preview', '--root', 'shop', '--bead', 's-e.1'],
      ['closeout-gate', '--epic', 's-e'],
    ]) {
      const answer = (env) => ctx(workspace, [...args, '--format', 'json', '--now', NOW], { env }).stdout
      const expected = answer(ordinary)
      expect(expected).toContain('tax.py')
      expect(answer(unusual)).toBe(expected)
    }
  })

  test('do not decide whether a file that was only touched has changed, and nor does binary content', () => {
    const workspace = shop({ 'same.png': '\0a', tool: '\0a', 'edited.png': '\0a', '.gitattributes': '*.md -diff\n' })
    chmodSync(workspace.write({ 'edited.png': '\0b' }).path('tool'), 0o755)
    for (const path of ['same.png', 'edited.png', 'docs/pricing.md']) utimesSync(workspace.path(path), 1, 1)
    return expect(pathsChangedSince(new Git(workspace.root), 'HEAD', Promise.resolve([]))).resolves.toEqual([
      'edited.png',
      'tool',
    ])
  })

  test('change nothing that is read from history, even where no answer would show it', async () => {
    const workspace = busyShop()
    const paths = workspace.git('ls-files').split('\n')
    const readings = []
    for (const env of homes()) {
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
      const git = new Git(workspace.root)
      const commits = await readLog(git, ['HEAD'])
      const writtenBy = await readWritten(startPatches(git), commits, paths)
      readings.push({
        history: await readHistory(git, 'HEAD'),
        found: await commitsHolding(git, 'HEAD', ['Start', '(s-e.1)']),
        written: new Map(paths.map((path) => [path, commits.map((commit) => writtenBy(commit, path))])),
      })
    }
    expect(readings[0].found).toHaveLength(2)
    expect(readings[0].written.get('shop/tax.py').filter((lines) => lines.length > 0)).toHaveLength(2)
    expect(readings[1]).toEqual(readings[0])
  })

  test.each([
    ['https://example.com/acme/shop.git', 'https://example.com/', '/srv/mirrors/'],
    ['git@example.com:acme/shop.git', 'git@example.com:', 'https://mirror.example/cache/'],
    ['work:shop', 'work:', 'git@example.com:acme/'],
  ])('leave %s the same repository when %s stands for %s', async (url, from, to) => {
    const workspace = repository()
    workspace.git('remote', 'add', 'origin', url)
    workspace.git('config', `url.${to}.insteadOf`, from)
    expect(await readOrigin(new Git(workspace.root), 'HEAD')).toBe('remote /acme/shop')
  })
})

describe('the programs that run', () => {
  const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()

  /** Puts a `git` and an `rg` into each of the folders, and returns whether one of them has run. */
  function plant(workspace, ...folders: string[]) {
    const mark = folder().path('ran')
    for (const file of folders.flatMap((each) => [`${each}/git`, `${each}/rg`])) {
      workspace.write({ [file]: `#!/bin/sh\n: > '${mark}'\nexec '${REAL_GIT}' "$@"\n` })
      chmodSync(workspace.path(file), 0o755)
    }
    return () => existsSync(mark)
  }

  const ask = (where, root: string, env) =>
    JSON.parse(ctx(where, ['context-preview', '--root', root, '--grep', 'vat', '--format', 'json'], { env }).stdout)
  const gitProblem = ({ diagnostics }) => diagnostics.find(({ reason }) => reason === 'git_unavailable')?.message

  test('never come from the repository or the current folder, however PATH leads there', () => {
    const [workspace, current, links] = [busyShop(), folder(), folder()]
    const [inWorkspace, inCurrent] = [plant(workspace, '.', 'shop', 'node_modules/.bin'), plant(current, '.')]
    symlinkSync(workspace.root, links.path('folder'))
    symlinkSync(workspace.path('git'), links.path('git'))
    const entries = ['', '.', 'shop', workspace.root, workspace.path('node_modules/.bin'), current.root]
    const PATH = [...entries, links.root, links.path('folder'), process.env.PATH].join(':')
    for (const root of [workspace.root, workspace.path('shop')])
      expect(gitProblem(ask(current, root, { PATH }))).toBeUndefined()
    expect(gitProblem(ask(current, workspace.root, { PATH: entries.join(':') }))).toContain('outside the workspace')
    expect([inWorkspace(), inCurrent()]).toEqual([false, false])
  })

  test('include a git in a folder with an odd name, after files of that name that cannot run', () => {
    const [workspace, tools] = [shop(), folder({ 'plain/git': '', 'folder/git/file': '' })]
    const hasRun = plant(tools, 'Programme (x86)/für alle')
    const PATH = ['plain', 'folder', 'Programme (x86)/für alle'].map((each) => tools.path(each)).join(':')
    expect([gitProblem(ask(workspace, '.', { PATH })), hasRun()]).toEqual([undefined, true])
  })

  test('include a git below a home folder that is itself a repository', () => {
    const home = shop()
    const hasRun = plant(home, '.local/bin')
    expect(gitProblem(ask(home, '.', { HOME: home.root, PATH: home.path('.local/bin') }))).toBeUndefined()
    expect(hasRun()).toBe(true)
  })
})

test('a link out of the root is not followed where Node has no O_NOFOLLOW, as on Windows', () => {
  const outside = folder({
    'walrus.py': 'def walrus(): pass\n',
    'windows.cjs': `const Module = require('node:module')
const fs = require('node:fs')
const { O_NOFOLLOW, O_NONBLOCK, ...constants } = fs.constants
const load = Module._load
Module._load = (name, ...rest) => (name === 'node:fs' ? { ...fs, constants } : load(name, ...rest))`,
  })
  const workspace = shop({ 'shop/zoo.py': 'def walrus(): pass\n' })
  symlinkSync(outside.path('walrus.py'), workspace.path('shop/walrus.py'))
  const env = { NODE_OPTIONS: `--require ${outside.path('windows.cjs')}` }
  const { stdout } = ctx(workspace, ['symbol', 'walrus'], { env })
  expect(stdout).toContain('shop/zoo.py')
  expect(stdout).not.toContain('shop/walrus.py')
})
