import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { expectValid, NOW, selectedPaths } from '../support/ctx.js'
import { repository } from '../support/workspace.js'

async function ask(workspace, request) {
  const json = await openWorkspace(workspace.root).preview({ now: NOW, excerpts: true, ...request })
  expectValid('context-preview', json)
  return json
}
const offered = ({ bundle }) => [...bundle.selected_items, ...bundle.related_items].map((item) => item.source_path)
const noteOf = (json, path) =>
  json.diagnostics.find((each) => each.source_path === path && /malformed|nested/.test(each.reason))
const OTHER = { 'cart.py': 'def cart_total(lines):\n    return sum(lines)\n' }

describe('a notebook', () => {
  const secret = ['q7Zp', 'L2vX', '9mKd', '4RtB'].join('')
  const code = (source: string, outputs = []) => ({
    cell_type: 'code',
    metadata: {},
    outputs,
    source: source.split(/(?<=\n)/),
  })
  const smooth = `api_key = "${secret}"\n\ndef smooth_rainfall(values):\n    return values[1:]\n\nsmooth_rainfall([1])`
  const notebook = (plotBytes: number) => {
    const plot = { data: { 'image/png': 'iVBO'.repeat(plotBytes / 4), 'text/plain': ['walrus tusks'] } }
    return JSON.stringify({ cells: [code('plot(rainfall)', [plot]), code(smooth), code('print(1)')] }, null, 1)
  }

  test.each([20_000, 10_000_000])(
    'with a plot of %i bytes gives the cell, masked, at its true lines',
    async (bytes) => {
      const text = notebook(bytes)
      const json = await ask(repository({ ...OTHER, 'rain.ipynb': text }), { query: 'smooth rainfall' })
      const [first] = json.bundle.selected_items
      expect(first).toMatchObject({
        source_path: 'rain.ipynb',
        title: expect.stringMatching(/smooth_rainfall.*cell 2/),
      })
      expect(first.excerpt).toMatch(
        /^# %% cell 2\napi_key = .*\n\ndef smooth_rainfall.*\n.*\n\nsmooth_rainfall\(\[1\]\)$/,
      )
      expect(text.split('\n')[first.line_end - 1]).toContain('smooth_rainfall([1])')
      expect(JSON.stringify(json)).not.toMatch(new RegExp(`${secret}|iVBO`))
    },
  )

  test('is not found by the words of its outputs', async () => {
    expect(offered(await ask(repository({ ...OTHER, 'rain.ipynb': notebook(8) }), { query: 'walrus tusks' }))).toEqual(
      [],
    )
  })

  test('that is malformed is named, and the rest still comes', async () => {
    const workspace = repository({ ...OTHER, 'rain.ipynb': notebook(8).slice(0, -20) })
    const json = await ask(workspace, { query: 'cart total', why: 'rain.ipynb' })
    expect(selectedPaths(json)).toEqual(['cart.py'])
    expect(noteOf(json, 'rain.ipynb').reason).toBe('malformed_file_skipped')
    expect(json.why.reason).toContain('matched by path only, as it is malformed')
    const changed = await ask(workspace, { changedPaths: ['rain.ipynb'] })
    expect(noteOf(changed, 'rain.ipynb').reason).toBe('semantic_graph_malformed_inputs')
  })
})

describe('a component', () => {
  const labels = { 'src/util/labels.ts': 'export default function tidy(text) {\n  return text.trim()\n}\n' }
  const script = "import tidy from '../util/labels'\nconst shown = tidy('a')\n"

  test.each([
    ['SeatPicker.vue', `<template><p /></template>\n<script setup>\n${script}</script>\n`],
    ['SeatPicker.svelte', `<script lang="ts">\r\n${script}</script>\r\n<p>{shown}</p>`],
    ['SeatPicker.astro', `---\n${script}---\n<p>{shown}</p>\n`],
  ])('%s leads to what it imports, and back', async (name, text) => {
    const path = `src/ui/${name}`
    const workspace = repository({ ...OTHER, ...labels, [path]: text })
    const json = await ask(workspace, { changedPaths: [path] })
    expect(offered(json)).toContain('src/util/labels.ts')
    expect(noteOf(json, path)).toBeUndefined()
    expect(offered(await ask(workspace, { changedPaths: ['src/util/labels.ts'] }))).toContain(path)
  })

  test('whose script is never closed is named, and still linked', async () => {
    const workspace = repository({ ...labels, 'src/ui/A.vue': `<template />\n<script>\n${script}` })
    const json = await ask(workspace, { changedPaths: ['src/ui/A.vue'] })
    expect(noteOf(json, 'src/ui/A.vue')).toMatchObject({ reason: 'semantic_graph_malformed_inputs', line: 2 })
    expect(offered(json)).toContain('src/util/labels.ts')
  })
})

test.each([
  ['comissao apos devolucao', 'comissão após a devolução'],
  ['comissao apos devolucao', 'COMISSÃO APÓS A DEVOLUÇÃO'.normalize('NFD')],
  ['comissão após devolução'.normalize('NFD'), 'comissao apos a devolucao'],
  ['strasse grosse', 'Größe der Straße'],
  ['duong viet', 'đường Việt'],
])('the query %s finds a comment that says %s', async (query, comment) => {
  const workspace = repository({ ...OTHER, 'a.py': `# ${comment}\ndef run(x):\n    return x\n` })
  expect(selectedPaths(await ask(workspace, { query }))).toEqual(['a.py'])
})

test('a nested repository is searched if it is untracked, and named if it is ignored', async () => {
  const workspace = repository({ ...OTHER, '.gitignore': '/svc-*/\n/clones/\nnode_modules\n' })
  for (const folder of ['svc-a', 'svc-b', 'clones/org/c', 'node_modules/d', 'tools/e']) {
    workspace.write({ [`${folder}/refund.py`]: 'def refund_order(order):\n    return order\n' })
    workspace.git('init', '-q', folder)
  }
  workspace.git('worktree', 'add', '-q', 'copy')
  workspace.write({ '.ctx/config.json': '{"excludes": ["svc-b/"]}' })
  const json = await ask(workspace, { query: 'refund order cart total' })
  expect(offered(json).sort()).toEqual(['cart.py', 'tools/e/refund.py'])
  expect(noteOf(json, 'clones/org/c')).toMatchObject({
    message: expect.stringMatching(/: clones\/org\/c, svc-a\.$/),
    action: expect.stringContaining('--root'),
  })
})

test.each([
  ['a marker', { 'api.py': `# Autogenerated by Thrift\n${OTHER['cart.py'].repeat(9)}` }],
  ['an attribute', { 'api.py': OTHER['cart.py'].repeat(9), '.gitattributes': 'api.py linguist-generated\n' }],
])('code that %s calls generated is matched by path only, and --why says so', async (_, files) => {
  const workspace = repository({ ...OTHER, ...files })
  const json = await ask(workspace, { query: 'cart total', why: 'api.py' })
  expect(offered(json)).toEqual(['cart.py'])
  const changed = await ask(workspace, { changedPaths: ['api.py'], why: 'api.py' })
  for (const { why } of [json, changed]) expect(why.reason).toMatch(/matched by path only, as it is generated$/)
})
