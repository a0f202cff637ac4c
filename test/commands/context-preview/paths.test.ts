import { rmSync, symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { preview, selectedPaths } from '../../support/ctx.js'
import { shop } from '../../support/shop.js'
import { folder } from '../../support/workspace.js'

const changed = (...paths: string[]) => paths.flatMap((path) => ['--changed-path', path])
const outcomes = (json) =>
  json.bundle.path_normalization.map((entry) => [entry.normalized_path, entry.accepted, entry.reason])

test('every spelling of a path is the same path, and none is echoed as absolute', () => {
  const workspace = shop()
  const link = folder().path('link')
  symlinkSync(workspace.root, link)
  const spellings = ['tax.py', './tax.py', 'shop/tax.py', '../shop//tax.py', 'shop\\tax.py', '.\\tax.py']
  const json = preview(
    { root: workspace.path('shop') },
    ...changed(...spellings, workspace.path('shop/tax.py'), `${link}/shop/tax.py`),
  )
  expect(outcomes(json)).toEqual(Array(8).fill(['shop/tax.py', true, 'normalized']))
  expect(json.bundle.path_normalization.slice(0, 6).map((entry) => entry.raw_path)).toEqual(spellings)
  expect(json).toMatchObject({ status: 'ready', request: { changed_paths: ['shop/tax.py'] } })
  expect(JSON.stringify(json)).not.toContain('ctx-test-')
})

test('a path outside the root is rejected, through a link too', () => {
  const [workspace, outside] = [shop(), folder({ 'hidden.py': 'def hidden_walrus(): pass\n' })]
  symlinkSync(outside.root, workspace.path('door'))
  const json = preview(
    workspace,
    ...changed('../x.py', outside.path('hidden.py'), 'door/hidden.py', 'C:\\src\\x.py', 'shop/tax.py'),
  )
  expect(outcomes(json)).toEqual([...Array(4).fill([null, false, 'outside_root']), ['shop/tax.py', true, 'normalized']])
  expect(JSON.stringify(json)).not.toMatch(/ctx-test-|C:|walrus/)
})

test('a path is never a glob, and an ignored one is not an input', () => {
  const workspace = shop({ 'pages/[id].ts': 'export const page = 1\n', 'pages/i.ts': '', '.gitignore': 'out.py\n' })
  const json = preview(workspace.write({ 'out.py': '' }), ...changed('pages/[id].ts', 'shop/*.py', 'out.py'))
  expect(outcomes(json)).toEqual([
    ['pages/[id].ts', true, 'normalized'],
    ['shop/*.py', true, 'not_found'],
    ['out.py', false, 'not_an_input'],
  ])
  expect(json.degraded_reasons).toContain('semantic_graph_missing_inputs')
  expect(selectedPaths(json)).toContain('pages/[id].ts')
})

test('a deleted path is still a lead, before and after the commit', () => {
  const workspace = shop()
  rmSync(workspace.path('shop/tax.py'))
  for (const _ of ['before', 'after']) {
    const json = preview(workspace, ...changed('shop/tax.py'))
    expect(outcomes(json)).toEqual([['shop/tax.py', true, 'deleted']])
    expect(selectedPaths(json)).toContain('tests/test_tax.py')
    expect(selectedPaths(json)).not.toContain('shop/tax.py')
    workspace.commit('Drop it')
  }
})

test('a folder stands for its files', () => {
  const json = preview(shop(), ...changed('shop/'))
  expect(json.request.changed_paths).toEqual(['shop'])
  expect(selectedPaths(json)).toEqual(expect.arrayContaining(['shop/tax.py', 'shop/cart.py', 'shop/mailer.py']))
})

test('--root may be a folder inside the repository, given from elsewhere', () => {
  const workspace = shop().write({ 'shop/mailer.py': 'def send(): pass\n', 'docs/pricing.md': 'Gone.\n' })
  const json = preview(folder(), '--root', workspace.path('shop'), '--changed-since', 'HEAD', ...changed('tax.py'))
  expect(json.request.changed_paths).toEqual(['tax.py', 'mailer.py'])
  expect(selectedPaths(json).filter((path) => path.includes('/'))).toEqual([])
})
