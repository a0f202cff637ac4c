import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { EDGE_TYPES, NODE_TYPES } from '../../src/graph/nodes.js'
import { openForCommand } from '../../src/library.js'
import type { GraphReport } from '../../src/schemas/checks.js'
import { ctx, ctxJson, NOW } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { commitLinkedShop, hostile, LABELS } from '../support/graphs.js'
import { beadsFile, shop } from '../support/shop.js'
import { folder, TestWorkspace } from '../support/workspace.js'

const graphOf = (where, ...args: string[]) => ctxJson(where, 'graph', args).json

/** Each edge as "from type to", where a definition is `path#name`. */
function edgesOf({ nodes, edges }): string[] {
  const names = new Map(
    nodes.map((node) => [
      node.id,
      node.bead_id ?? (node.line_start ? `${node.source_path}#${node.title}` : (node.source_path ?? node.title)),
    ]),
  )
  return edges.map(({ from, type, to, dependency }) => `${names.get(from)} ${dependency ?? type} ${names.get(to)}`)
}

const workspace = new TestWorkspace()
let whole: GraphReport

beforeAll(() => {
  whole = graphOf(commitLinkedShop(workspace))
})
afterAll(() => workspace.remove())

describe('the whole graph', () => {
  test('has every type of node and edge, with unique ids and no loose end', () => {
    expect(new Set(whole.nodes.map(({ type }) => type))).toEqual(new Set(NODE_TYPES))
    expect(new Set(whole.edges.map(({ type }) => type))).toEqual(new Set(EDGE_TYPES))
    const ids = new Set(whole.nodes.map(({ id }) => id))
    expect(ids.size).toBe(whole.nodes.length)
    expect(whole.edges.filter(({ from, to }) => !ids.has(from) || !ids.has(to))).toEqual([])
    expect(whole.node_counts.bead).toBe(3)
    expect(whole.nodes).toContainEqual(
      expect.objectContaining({ id: 'code_symbol:shop/tax.py:4', title: 'vat', line_end: 6 }),
    )
    expect(whole.nodes).toContainEqual(
      expect.objectContaining({ source_path: 'reports/gone.json', freshness_status: 'missing' }),
    )
  })

  test.each([
    'shop/cart.py#Cart contains shop/cart.py#gross_total',
    'docs/pricing.md#Pricing contains docs/pricing.md#VAT',
    'shop/cart.py imports shop/tax.py',
    'main.go imports money/cents.go',
    'shop/cart.py#gross_total references shop/tax.py#vat',
    'shop/tax.py#vat references shop/tax.py#RATES',
    'main.go#main references money/cents.go#Cents',
    'money/cents.go#Cents references money/scale.go#scale',
    'web/app.ts#start references web/one.ts#Box',
    'tests/test_tax.py tests shop/tax.py',
    'tests/test_tax.py#test_vat tests shop/tax.py#vat',
    'pyproject.toml changed_with shop/mailer.py',
    'shop-2 changed_with shop/mailer.py',
    'docs/release.md#Proof mentions docs/pricing.md',
    'docs/release.md#Proof mentions shop-1',
    'docs/release.md#Proof cites reports/load.json',
    'reports/load.json mentions shop/cart.py',
    'shop-1 mentions shop/tax.py',
    'shop-1.1 blocks shop-2',
    'shop-1.1 parent-child shop-1',
  ])('%s', (edge) => {
    expect(edgesOf(whole)).toContain(edge)
  })

  test('a command tests its file', () => {
    expect(edgesOf(whole)).toContainEqual(expect.stringMatching(/pytest tests\/test_tax.py tests tests\/test_tax.py$/))
  })

  test('a comment, an unused file of a package and the files of the tracker make no edge', () => {
    const unwanted = /^money\/scale.go\S* references|imports money\/scale.go|\.beads\//
    expect(edgesOf(whole).filter((edge) => unwanted.test(edge))).toEqual([])
  })

  test('a definition is found again in a file that has had its turn', async () => {
    const place = folder()
    place.write({
      'a.ts': 'export class Store {\n  load() {}\n}\nexport class Shop {\n  constructor(private store: Store) {}\n}\n',
      ...Object.fromEntries(Array.from({ length: 70 }, (_, at) => [`m${at}.ts`, ''])),
      'z.ts': "import { Shop as Kiosk } from './a'\nexport function run(shop: Kiosk) {\n  shop.store.load()\n}\n",
    })
    const edges = edgesOf(await openForCommand(place.root, undefined).graph({ now: NOW }))
    expect(edges.filter((edge) => edge.startsWith('z.ts#run references'))).toEqual([
      'z.ts#run references a.ts#load',
      'z.ts#run references a.ts#Shop',
    ])
  })

  test('each stage that goes through the files reports its progress', async () => {
    const stages = new Set<string>()
    await openForCommand(workspace.root, undefined).graph({ onProgress: (stage) => stages.add(stage) })
    expect([...stages]).toEqual(['Reading', 'Linking', 'Redacting'])
  })

  test('is the same bytes in a clone, beside its own captured output', () => {
    const clone = folder()
    clone.git('clone', '-q', workspace.root, '.')
    for (const format of ['text', 'dot', 'mermaid', 'json'])
      clone.write({ [`reports/graph.${format}`]: ctx(workspace, ['graph', '--format', format]).stdout })
    expect(JSON.stringify(graphOf(clone))).toBe(JSON.stringify(whole))
  })

  test('text is a short summary, with no progress bar in a pipe', () => {
    const { stdout, stderr } = ctx(workspace, ['graph'])
    expect(stdout).toContain(`ctx graph: ${whole.nodes.length} nodes, ${whole.edges.length} edges\n`)
    expect(stdout).toMatch(/3 {2}bead\n.*Most connected\n.*shop\/tax\.py/s)
    expect(stderr).toBe('')
  })
})

describe('a part of it', () => {
  const ownerOf = (node) => node.bead_id ?? node.source_path
  const ownersOf = ({ nodes }) => [...new Set(nodes.flatMap((node) => ownerOf(node) ?? []))].sort()

  test('around any file or bead holds exactly the edges of the whole graph that touch it', async () => {
    const owners = new Map(whole.nodes.map((node) => [node.id, ownerOf(node)]))
    const library = openForCommand(workspace.root, undefined)
    for (const around of ownersOf(whole) as string[]) {
      const touching = ({ edges }) =>
        edges.filter(({ from, to }) => [owners.get(from), owners.get(to)].includes(around))
      expect(touching(await library.graph({ around, now: NOW })), around).toEqual(touching(whole))
    }
  })

  test('--depth counts links between files and beads', () => {
    const [none, one, two] = ['0', '1', '2'].map((depth) => graphOf(workspace, 'shop\\tax.py', '--depth', depth))
    expect(none.around).toEqual({ target: 'shop/tax.py', depth: 0 })
    expect(ownersOf(none)).toEqual(['shop/tax.py'])
    expect(ownersOf(one)).toEqual(['shop-1', 'shop/cart.py', 'shop/tax.py', 'tests/test_tax.py'])
    expect(ownersOf(two)).toEqual(expect.arrayContaining(['shop-1.1', 'reports/load.json', 'tests/test_cart.py']))
    expect(ownersOf(two)).not.toContain('shop-2')
    // Of a neighbour, only the definitions that are linked are shown.
    expect([one, two].map(({ nodes }) => nodes.some(({ title }) => title === '__init__'))).toEqual([false, true])
  })

  test('a folder stands for its files', () => {
    expect(ownersOf(graphOf(workspace, 'money'))).toEqual(['main.go', 'money/cents.go', 'money/scale.go'])
  })

  test.each([
    [['shop-9'], 'target_not_found', /neither a file, a folder nor a bead.*Did you mean/],
    [['../elsewhere'], 'path_outside_root', /outside the root/],
    [['--depth', '2'], 'bad_usage', /needs a place to start from/],
    [['shop', '--depth=-1'], 'bad_usage', /whole number/],
    [['shop', '--depth', 'far'], 'bad_usage', /^--depth must be a whole number, not "far"/],
  ])('%j is wrong use', (args, code, message) => {
    const { status, json } = ctxJson(workspace, 'graph', args)
    expect({ status, ...json.error }).toEqual({ status: 2, code, message: expect.stringMatching(message) })
  })
})

describe('workspace text', () => {
  test('secrets are masked in every format, and a withheld file gives only its path', () => {
    const secrets = fakeSecrets().filter(({ text }) => !text.includes('\n'))
    const [first, second] = secrets
    const secretive = shop({
      'docs/keys.md': secrets.map(({ text }) => `# ${text}\n`).join('\n'),
      [`docs/${first.text}.md`]: '',
      [`docs/${second.text}.md`]: '',
      '.env': '# walrus\n',
      '.ctx/config.json': '{"sensitivePaths": ["vault/"]}',
      'vault/plan.py': 'from shop.tax import vat\n\ndef walrus(): vat()\n',
      'shop/user.py': 'from vault.plan import walrus\n\nwalrus()\n',
      '.beads/issues.jsonl': beadsFile(
        {
          id: 'shop-1',
          title: first.text,
          dependencies: [{ depends_on_id: 'shop-2', type: 'password: madeupvalue9' }],
        },
        { id: 'shop-2', title: 'Other' },
      ),
    })
    for (const format of ['json', 'dot', 'mermaid', 'text']) {
      const { stdout } = ctx(secretive, ['graph', '--format', format])
      expect(stdout).toContain('shop/tax.py')
      expect(
        [...secrets.map(({ secret }) => secret), 'walrus', 'madeupvalue9'].filter((secret) => stdout.includes(secret)),
      ).toEqual([])
    }
    const json = graphOf(secretive)
    expect(new Set(json.nodes.map(({ id }) => id)).size).toBe(json.nodes.length)
    expect(
      json.nodes.filter((node) => node.sensitive_class).map((node) => [node.source_path, node.redaction_status]),
    ).toEqual([
      ['.env', 'unsafe_to_emit'],
      ['vault/plan.py', 'sensitive_omitted'],
    ])
    expect(edgesOf(json).filter((edge) => edge.startsWith('vault/'))).toEqual([])
  })

  test('a Mermaid label holds only plain characters and entity codes', () => {
    const lines = ctx(hostile(), ['graph', '--format', 'mermaid']).stdout.trim().split('\n').slice(2)
    const labels = lines.map((line) => /^ {2}n\d+\["((?:[\p{L}\d ./,=-]|#\d+;)+)"\]$/u.exec(line)?.[1])
    expect(labels.map((label) => label?.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code))).sort()).toEqual(
      LABELS,
    )
  })
})
