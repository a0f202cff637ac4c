import { symlinkSync } from 'node:fs'
import { basename } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { readBeadsFile } from '../../src/beads/export-file.js'
import { folder, repository } from '../support/workspace.js'

afterEach(() => vi.unstubAllEnvs())

function found(root: string) {
  const file = readBeadsFile(root)
  return [file.path, file.bytes?.toString() ?? file.state]
}

test.each([
  ['nothing', {}, '.beads/issues.jsonl', 'absent'],
  ['only logs', { '.beads/deletions.jsonl': 'log' }, '.beads/issues.jsonl', 'absent'],
  ['both names', { '.beads/issues.jsonl': 'new', '.beads/beads.jsonl': 'old' }, '.beads/issues.jsonl', 'new'],
  ['the old name', { '.beads/beads.jsonl': 'old' }, '.beads/beads.jsonl', 'old'],
  [
    'metadata',
    { '.beads/metadata.json': '\ufeff{"jsonl_export":"a.jsonl"}', '.beads/a.jsonl': 'a', '.beads/issues.jsonl': 'b' },
    '.beads/a.jsonl',
    'a',
  ],
  [
    'metadata that names a log',
    {
      '.beads/metadata.json': '{"jsonl_export":"interactions.jsonl"}',
      '.beads/interactions.jsonl': 'log',
      '.beads/issues.jsonl': 'b',
    },
    '.beads/issues.jsonl',
    'b',
  ],
  ['broken metadata', { '.beads/metadata.json': '{', '.beads/issues.jsonl': 'b' }, '.beads/issues.jsonl', 'b'],
  [
    'a nested export.path',
    {
      '.beads/config.yaml': 'import:\r\n  path: b\r\nexport:\r\n  auto: true\r\n  path: a.jsonl # ours\r\n',
      '.beads/a.jsonl': 'a',
    },
    '.beads/a.jsonl',
    'a',
  ],
  [
    'a dotted export.path',
    { '.beads/config.yaml': '# export.path: b\nexport.path: "a b.jsonl"', '.beads/a b.jsonl': 'a' },
    '.beads/a b.jsonl',
    'a',
  ],
  [
    'two redirects',
    {
      '.beads/redirect': '# shared\r\none\\.beads\r\n',
      'one/.beads/redirect': '../two/.beads',
      'two/.beads/issues.jsonl': 'two',
    },
    'two/.beads/issues.jsonl',
    'two',
  ],
  [
    'a dangling redirect',
    { '.beads/redirect': 'gone/.beads', '.beads/issues.jsonl': 'old' },
    '.beads/issues.jsonl',
    'unreadable',
  ],
  [
    'a redirect loop',
    { '.beads/redirect': 'one/.beads', 'one/.beads/redirect': '../.beads' },
    '.beads/issues.jsonl',
    'unreadable',
  ],
  ['a folder for a file', { '.beads/issues.jsonl/x': '' }, '.beads/issues.jsonl', 'unreadable'],
  ['UTF-16', { '.beads/issues.jsonl': Buffer.from('\ufeffwide', 'utf16le') }, '.beads/issues.jsonl', 'wide'],
])('with %s', (_, files, path, content) => {
  expect(found(folder(files).root)).toEqual([path, content])
})

test.each([
  [{ '.beads/embeddeddolt/x': '' }, 'bd export -o .beads/issues.jsonl'],
  [{ '.beads/dolt/x': '', '.beads/issues.jsonl': '' }, 'bd export -o .beads/issues.jsonl'],
  [{ '.beads/config.yaml': 'export.path: $(a b).jsonl' }, "bd export -o '.beads/$(a b).jsonl'"],
  [{ '.beads/beads.db': '' }, 'br sync --flush-only'],
])('names the export command for %j', (files, exportCommand) => {
  expect(readBeadsFile(folder(files).root)).toMatchObject({ state: 'no_export', exportCommand })
})

test('the environment wins, and its paths are not shown', () => {
  const { root } = folder({ '.beads/issues.jsonl': 'own' })
  const other = folder({ 'tracker/issues.jsonl': 'dir', 'one.jsonl': 'file' })
  vi.stubEnv('BEADS_DIR', other.path('tracker'))
  expect(found(root)).toEqual(['$BEADS_DIR/issues.jsonl', 'dir'])
  vi.stubEnv('BEADS_DIR', other.path('gone'))
  expect(readBeadsFile(root)).toMatchObject({ state: 'unreadable', problem: 'BEADS_DIR names no folder' })
  vi.stubEnv('BEADS_JSONL', other.path('one.jsonl'))
  expect(found(root)).toEqual(['$BEADS_JSONL', 'file'])
})

test('follows a link inside the workspace, and none out of it', () => {
  const outside = folder({ 'issues.jsonl': 'outside' })
  const inside = folder({ '.beads/x': '', 'data/all.jsonl': 'inside' })
  symlinkSync('../data/all.jsonl', inside.path('.beads/beads.jsonl'))
  expect(found(inside.root)).toEqual(['data/all.jsonl', 'inside'])
  symlinkSync(outside.path('issues.jsonl'), inside.path('.beads/issues.jsonl'))
  const linkedFolder = folder()
  symlinkSync(outside.root, linkedFolder.path('.beads'))
  const named = folder({ '.beads/metadata.json': JSON.stringify({ jsonl_export: outside.path('issues.jsonl') }) })
  for (const { root } of [inside, linkedFolder, named])
    expect(found(root)).toEqual(['.beads/issues.jsonl', 'unreadable'])
})

test('looks upward as far as the top of the repository', () => {
  const workspace = repository({ '.beads/issues.jsonl': 'top', 'app/a': '', 'nested/a': '' })
  workspace.git('init', '-q', 'nested')
  expect(found(workspace.path('app'))).toEqual(['../.beads/issues.jsonl', 'top'])
  expect(found(workspace.path('nested'))[1]).toBe('absent')
})

test('a linked worktree shares the tracker of the main checkout as bd does, and keeps its own as br does', () => {
  const main = repository()
  const linked = folder()
  main.git('worktree', 'add', '-q', '--detach', linked.root)
  main.write({ '.beads/issues.jsonl': 'main' })
  expect(found(linked.root)).toEqual([`../${basename(main.root)}/.beads/issues.jsonl`, 'main'])
  linked.write({ '.beads/issues.jsonl': 'own' })
  expect(found(linked.root)[1]).toBe('own')
  main.write({ '.beads/embeddeddolt/x': '' })
  expect(found(linked.root)[1]).toBe('main')
  linked.write({ '.beads/beads.db': '' })
  expect(found(linked.root)[1]).toBe('own')
})

test.each([
  ['metadata.json', '{"backend":"dolt","dolt_mode":"server"}'],
  ['metadata.json', '{"backend":"dolt","dolt_mode":"proxied-server"}'],
  ['config.yaml', 'dolt:\n  mode: Server\n'],
])("with a server in %s, a linked worktree reads the main checkout's export", (name, text) => {
  const main = repository({ [`.beads/${name}`]: text, '.beads/issues.jsonl': 'committed' })
  const linked = folder()
  main.git('worktree', 'add', '-q', '--detach', linked.root)
  main.write({ '.beads/issues.jsonl': 'main' })
  expect(found(linked.root)[1]).toBe('main')
  linked.write({ '.beads/dolt/x': '' })
  expect(found(linked.root)[1]).toBe('committed')
})
