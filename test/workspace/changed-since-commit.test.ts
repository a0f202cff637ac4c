import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { changedSinceCommit } from '../../src/workspace/git/diff.js'
import { Git } from '../../src/workspace/git/git.js'
import { folder, repository } from '../support/workspace.js'

const changedIn = (root: string) => changedSinceCommit(new Git(root))

test('reports differences in content, and nothing else', async () => {
  const names = ['committed', 'edited', 'deleted', 'reverted', 'touched é', 'mode', 'same', 'unnamed', 'src/a']
  const workspace = repository({ ...Object.fromEntries(names.map((name) => [name, 'old\n'])), binary: '\0' })
  const commit = workspace.git('rev-parse', '--short', 'HEAD')
  workspace.commit('Change', { committed: 'new', reverted: 'new', unnamed: 'new', 'src/a': 'new' })
  workspace.write({ edited: 'new\n', reverted: 'old\n', untracked: 'new' })
  rmSync(workspace.path('deleted'))
  chmodSync(workspace.path('mode'), 0o755)
  for (const name of ['touched é', 'binary']) utimesSync(workspace.path(name), 1, 1)
  const index = readFileSync(workspace.path('.git/index'))

  const asked = [...names.slice(0, -2), 'binary', 'src', 'untracked', 'never/there']
  expect(await changedIn(workspace.root)(commit, asked)).toEqual([
    'committed',
    'deleted',
    'edited',
    'src/a',
    'untracked',
  ])
  expect(readFileSync(workspace.path('.git/index'))).toEqual(index)
})

test('works from a folder below the top, with converted line ends, and runs no filter', async () => {
  const workspace = repository({ '.gitattributes': '* text filter=mark\n', 'app/a': 'a\n', 'app/b': 'b\n' })
  const commit = workspace.git('rev-parse', 'HEAD')
  workspace.git('config', 'filter.mark.clean', `touch '${workspace.path('ran')}'; cat`)
  workspace.write({ 'app/a': 'a\r\n', 'app/b': 'c\n' })
  expect(await changedIn(workspace.path('app'))(commit, ['a', 'b'])).toEqual(['b'])
  expect(existsSync(workspace.path('ran'))).toBe(false)
})

test('a submodule on another commit has changed', async () => {
  const workspace = repository({ a: '' })
  workspace.git('init', '-q', 'lib')
  const commitInside = () => workspace.git('-C', 'lib', 'commit', '-q', '--allow-empty', '-m', 'Work')
  commitInside()
  const commit = workspace.commit('Add the library')
  expect(await changedIn(workspace.root)(commit, ['lib/x.c'])).toEqual([])
  commitInside()
  expect(await changedIn(workspace.root)(commit, ['lib/x.c'])).toEqual(['lib'])
})

test('an edit, a new file and a deletion inside a submodule are changes', async () => {
  const workspace = repository({ a: '' })
  workspace.addSubmodule(repository({ 'edited.c': 'old', 'gone.c': 'old', 'same.c': 'old' }), 'lib')
  const commit = workspace.commit('Add the library')
  workspace.write({ 'lib/edited.c': 'new', 'lib/new.c': 'new' })
  rmSync(workspace.path('lib/gone.c'))
  utimesSync(workspace.path('lib/same.c'), 1, 1)
  expect(await changedIn(workspace.root)(commit, ['lib'])).toEqual(['lib/edited.c', 'lib/gone.c', 'lib/new.c'])
  expect(await changedIn(workspace.root)(commit, ['lib/same.c', 'a'])).toEqual([])
})

test('cannot tell without git or the commit, and takes nothing but a commit id', async () => {
  const workspace = repository({ a: '' })
  for (const commit of [
    '0123abc',
    'HEAD',
    `--output=${workspace.path('written')}`,
    workspace.git('rev-parse', 'HEAD^{tree}'),
  ]) {
    expect(await changedIn(workspace.root)(commit, ['a'])).toBeUndefined()
  }
  expect(workspace.git('status', '--porcelain')).toBe('')
  expect(await changedIn(folder().root)('0123abc', ['a'])).toBeUndefined()
  expect(await changedSinceCommit(undefined)('0123abc', ['a'])).toBeUndefined()
})
