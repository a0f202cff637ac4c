import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { renderMap } from '../../src/output/map-text.js'
import { renderSymbol } from '../../src/output/symbol-text.js'
import { ctx, ctxJson } from '../support/ctx.js'
import { beadsFile } from '../support/shop.js'
import { folder } from '../support/workspace.js'

const SECRET = ['q7Lm', 'Zx42', 'Rt9b', 'Kp3w'].join('')
const FILES = {
  'package.json': JSON.stringify({
    name: 'shop',
    description: 'Sells small things online.',
    bin: 'src/cli.ts',
    scripts: { build: 'tsc', test: 'vitest run', lint: 'biome check' },
    devDependencies: { vitest: '4' },
  }),
  'AGENTS.md': 'Be brief.\n',
  '.ctx/config.json': '{"sensitivePaths": ["src/private/"], "excludes": ["old/"]}',
  '.beads/issues.jsonl': beadsFile(
    { id: 'shop-1', title: 'Later', priority: 3 },
    { id: 'shop-2', title: 'Now', priority: 0 },
  ),
  'src/README.md': '# Source\n\nAll of the shop lives here. More follows.\n',
  'src/round.ts': 'export const roundCents = (n: number) => n\n',
  'src/tax.ts':
    "import { roundCents } from './round.js'\n\nexport function addVat(n: number) {\n  return roundCents(n)\n}\n",
  'src/cli.ts': `import { addVat } from './tax.js'\naddVat(1, { password: '${SECRET}' })\n`,
  'src/cart.ts':
    "import { addVat } from './tax.js'\nexport class Cart {\n  total() {\n    return addVat(2)\n  }\n}\nclass Bill {\n  total() {}\n}\n",
  'src/private/deal.ts': "import { addVat } from '../tax.js'\nexport const addVatDeal = addVat(3)\n",
  'old/tax.ts': 'export function addVat() {}\n',
  'test/tax.test.ts': "import { addVat } from '../src/tax.js'\ntest('adds', () => addVat(1))\n",
  'docs/tax.md': 'Call `addVat`.\n',
}

describe('ctx symbol', () => {
  test('gives the definition, its uses, calls and tests, redacted and without listed paths', () => {
    const { json: report } = ctxJson(folder(FILES), 'symbol', ['addVat', '--excerpts'])
    expect(report.definitions).toMatchObject([
      { source_path: 'src/tax.ts', line_start: 3, line_end: 5, excerpt: expect.stringContaining('roundCents') },
    ])
    expect(
      report.uses.map(({ source_path, line, kind, within }) => `${source_path}:${line} ${kind} ${within}`),
    ).toEqual([
      'src/cart.ts:1 import null',
      'src/cart.ts:4 call Cart.total',
      'src/cli.ts:1 import null',
      'src/cli.ts:2 call null',
      'test/tax.test.ts:1 import null',
      'test/tax.test.ts:2 call adds',
      'docs/tax.md:1 text null',
    ])
    expect(report.calls).toMatchObject([{ name: 'roundCents', source_path: 'src/round.ts' }])
    expect(report.suggested_validation_commands[0]).toContain('test/tax.test.ts')
    expect(JSON.stringify(report)).not.toContain(SECRET)
  })

  test('says when a name is unknown, ambiguous or too common to list', async () => {
    const workspace = openWorkspace(
      folder({ ...FILES, 'many.ts': `import { addVat } from './src/tax.js'\n${'addVat(1)\n'.repeat(3000)}` }).root,
    )
    expect(await workspace.symbol({ name: 'adVat' })).toMatchObject({
      status: 'unknown',
      definitions: [],
      uses: [],
      closest_names: ['addVat'],
    })
    expect(await workspace.symbol({ name: 'total' })).toMatchObject({ status: 'ambiguous', definition_count: 2 })
    expect(await workspace.symbol({ name: 'Till.total' })).toMatchObject({
      closest_names: ['Cart.total', 'Bill.total'],
    })
    expect((await workspace.symbol({ name: 'src/cart.ts:4' })).definitions).toMatchObject([
      { owner: 'Cart', name: 'total' },
    ])
    for (const name of ['(', '.', 'a b', '.*', 'src/cart.ts:999'])
      expect((await workspace.symbol({ name })).status).toBe('unknown')
    const common = await workspace.symbol({ name: 'addVat', maxBytes: 700 })
    expect([common.uses.length, common.use_count]).toEqual([200, 3008])
    for (const format of ['text', 'prompt'] as const) {
      expect(renderSymbol(common, format)).toContain('first 200 of 3008')
      expect(Buffer.byteLength(renderSymbol(common, format))).toBeLessThanOrEqual(700)
    }
  })

  test('names the cause of a bad request', async () => {
    const workspace = folder(FILES)
    expect(ctx(workspace, ['symbol']).stderr).toContain('no name')
    await expect(openWorkspace(workspace.root).symbol({ name: 'old/tax.ts:1' })).rejects.toThrow(
      'not a file of the workspace',
    )
    await expect(openWorkspace(workspace.root).map({ path: 'src/tax.ts' })).rejects.toThrow('is a file')
    await expect(openWorkspace(workspace.root).map({ path: '..' })).rejects.toThrow('outside the root')
  })
})

test('ctx map gives folders, entry points, key symbols, commands, rules and beads, within its size', () => {
  const { json: report } = ctxJson(folder(FILES), 'map', ['--max-bytes', '400'])
  expect(report).toMatchObject({
    summary: 'Sells small things online.',
    folders: [
      { path: 'src', role: 'source', languages: ['typescript'], summary: 'All of the shop lives here.' },
      { path: 'docs', role: 'doc' },
      { path: 'test', role: 'test' },
    ],
    entry_points: [{ source_path: 'src/cli.ts', kind: 'executable' }],
    key_symbols: [{ name: 'addVat', source_path: 'src/tax.ts', line_start: 3, used_by: 3 }, { name: 'roundCents' }],
    commands: [{ command: 'npm run build' }, { command: 'npm test' }, { command: 'npm run lint' }],
    rules: [{ source_path: 'AGENTS.md' }],
    ready_beads: [{ bead_id: 'shop-2' }, { bead_id: 'shop-1' }],
  })
  expect(JSON.stringify(report)).not.toMatch(/private|"old/)
  for (const format of ['text', 'prompt'] as const)
    expect(Buffer.byteLength(renderMap(report, format))).toBeLessThanOrEqual(400)
})

test.each([
  ['who calls addVat', 'addVat is used at src/cart.ts:4, src/cli.ts:2'],
  ['Where is `Cart.total` used?', 'ctx symbol Cart.total'],
  ['find all usages of the function roundCents()', 'ctx symbol roundCents'],
  ['give me an overview of this repo', 'ctx map'],
  ['How is the codebase organized?', 'ctx map'],
  ['who uses coupons', undefined],
  ['the overview of the project page shows no vat', undefined],
])('a preview of "%s" points to a better command', async (query, expected) => {
  const { diagnostics } = await openWorkspace(folder(FILES).root).preview({ query })
  const note = diagnostics.find(({ reason }) => reason === 'better_question')
  expect(note?.message).toEqual(expected && expect.stringContaining(expected))
})
