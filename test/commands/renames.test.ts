import { describe, expect, test } from 'vitest'
import { openWorkspace } from '../../src/index.js'
import { renderSymbol, renderSymbols } from '../../src/output/symbol-text.js'
import { ctx, ctxJson } from '../support/ctx.js'
import { folder, repository } from '../support/workspace.js'

const placesOf = (uses) => uses.map(({ source_path, line }) => `${source_path}:${line}`)
const many = (count: number, entry: (at: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)))

const STORE = {
  'go.mod': 'module shop\n',
  'store.go':
    'package shop\ntype Store interface {\n\tBlocked(id int)\n\tSave()\n}\nfunc a(s Store) { s.Blocked(1) }\n',
  'disk/a.go':
    'package disk\ntype Disk struct{}\n// Blocked lists them.\nfunc (d *Disk) Blocked(id int) {}\nfunc (d *Disk) Save() { d.Blocked(1) }\n',
  'mem/a.go': 'package mem\ntype Mem struct{}\nfunc (m Mem) Blocked(id int) {}\nfunc (m Mem) Save() { m.Blocked(1) }\n',
  'half/a.go': 'package half\ntype Half struct{}\nfunc (h Half) Blocked(id int) { h.Blocked(1) }\n',
}

describe('the uses of a name', () => {
  const BUSY = {
    'lib.ts': 'export function findAll() {}\nexport function rare() {}\nrare()\n',
    'a.test.ts': `import { findAll } from './lib'\n${'findAll("with a long argument")\n'.repeat(40)}`,
    ...many(30, (at) => [`docs/page${at}.md`, 'Call `findAll`.\n']),
  }

  test('get a line each where there is room, a number each where there is less, and else a count', async () => {
    const report = await openWorkspace(folder(BUSY).root).symbol({ name: 'findAll' })
    const [code, text] = renderSymbol(report, 'text').split('In comments, strings and docs')
    expect(code).toContain('71 uses in 31 files, 41 certain, 30 only text')
    expect([code.match(/^ +\d+ {2}(?:import|findAll)/gm).length, text.match(/^ +1 {2}Call/gm).length]).toEqual([41, 30])
    const brief = renderSymbol(report, 'text', 1100)
    expect(brief).toContain(`a.test.ts:${Array.from({ length: 41 }, (_, at) => at + 1).join(', ')}\n`)
    expect([brief.match(/page\d+/g).length, /did not fit/.test(brief)]).toEqual([30, false])
    const short = renderSymbol(report, 'text', 700)
    expect(short).toContain(`${30 - short.match(/page\d+/g).length} of the uses did not fit`)
  })

  test('take in its own comment, and the calls of all that must keep its name', async () => {
    const { uses, implementations } = await openWorkspace(folder(STORE).root).symbol({ name: 'Disk.Blocked' })
    expect(implementations.map(({ owner }) => owner).sort()).toEqual(['Mem', 'Store'])
    expect(placesOf(uses).sort()).toEqual(['disk/a.go:3', 'disk/a.go:5', 'mem/a.go:4', 'store.go:6'])
  })

  test.each([
    ['a.go:3', 'package a\n// open opens it.\nfunc open() {}\n// The door is open.\n', [3, 2]],
    ['a.rs:3', 'impl A {\n    /// See [Self::load_all].\n    fn load_all() {}\n}\n', [3, 2]],
    ['a.py:2', 'def wrap():\n    def outer(): pass\n    return outer\nouter = 1\n', [2, 3]],
    [
      'a.rs:rules',
      'struct A {\n    rules: u8,\n}\nimpl A {\n    fn rules(&self) -> u8 {\n self.rules }\n}\n',
      [2, 5, 6],
    ],
  ])('are all the lines that a rename of %s changes', async (name, text, lines) => {
    const { definitions, uses } = await openWorkspace(folder({ [name.split(':')[0]]: text }).root).symbol({ name })
    expect([...definitions.map(({ signature }) => signature), ...uses].map(({ line }) => line)).toEqual(lines)
  })

  test('in text are those that no other type is known to have', async () => {
    const workspace = openWorkspace(
      folder({
        'a.py':
          'class Cart:\n    def add_item(self): pass\n    def pop(self): pass\nclass Bill:\n    def add_item(self): pass\n',
        'README.md': 'shop.Default.add_item()\nBill.add_item()\ncart.pop()\nkwargs.pop()\nDeque.pop()\n',
      }).root,
    )
    const { results } = await workspace.symbols({ names: ['Cart.add_item', 'Cart.pop'] })
    expect(results.map(({ uses }) => placesOf(uses))).toEqual([['README.md:1'], ['README.md:3']])
  })

  test('of several names share the budget', async () => {
    const workspace = folder(BUSY)
    const { results } = ctxJson(workspace, 'symbol', ['findAll', 'rare', 'lib.ts', '--max-items', '10']).json
    expect(results.map(({ name, status, uses }) => `${name} ${status} ${uses.length}`)).toEqual([
      'findAll found 9',
      'rare found 1',
      'lib.ts file 0',
    ])
    const both = await openWorkspace(workspace.root).symbols({ names: ['findAll', 'rare'], maxBytes: 1500 })
    for (const format of ['text', 'prompt'] as const) {
      expect(renderSymbols(both, format)).toMatch(/found, findAll.*40, 41.*found, rare.*3 {2}rare\(\)/s)
      expect(Buffer.byteLength(renderSymbols(both, format))).toBeLessThanOrEqual(1500)
    }
    expect(ctx(workspace, ['symbol', 'findAll', 'rare', '--max-bytes', '200']).stderr).toContain('Give --max-bytes 402')
    for (const names of [[], 'rare', [1], Array(21).fill('rare')])
      await expect(openWorkspace(workspace.root).symbols({ names })).rejects.toThrow(/name/)
  })
})

describe('a setting', () => {
  const FILES = {
    '.ctx/config.json': '{"sensitivePaths": ["private/"]}',
    'private/a.ts': 'process.env.HIDDEN_SPLIT_OUTPUT\n',
    'src/cli.ts':
      "program.option(\n  '--split-output <size>',\n)\nprogram.option('--no-color').option('--split-output-dir')\n",
    'src/config.ts': 'export interface Config {\n  splitOutput?: number\n}\nconst home = process.env.SHOP_HOME\n',
    'src/run.ts':
      'if (options.splitOutput) buildSplitOutputPath(options.color)\n// See --split-output, and the color.\nuse(process.env.SHOP_SPLIT_OUTPUT)\n',
    'src/tool.py': 'size = args.split_output\nconnect(settings["redis.host"])\ndef retry_upload(): pass\n',
    'cmd/main.go':
      'package main\nfunc init() {\n\tcmd.PersistentFlags().Bool("dry-run", false, "")\n\tif dryRun {}\n}\n',
    'config.yml': 'web:\n  host: a\nredis:\n  port: 1\n  host: b\n',
    'test/cli.test.ts': "run(['--split-output', '1'])\nread('split-output.xml')\n",
    'README.md':
      'Pass `--split-output`, or --no-color.\nSet SHOP_HOME, REDIS_HOST and SHOP_DRY_RUN.\nOr `output.splitOutput`.\n',
  }
  const SPLIT = [
    'src/cli.ts:2 src/config.ts:2',
    'src/run.ts:1 src/run.ts:3 src/tool.py:1 test/cli.test.ts:1 src/run.ts:2 README.md:1 README.md:3',
  ]

  test.each([
    ...['--split-output', 'split-output', 'splitOutput', 'SPLIT_OUTPUT', 'output.splitOutput'].map((name) => [
      name,
      ...SPLIT,
    ]),
    ['--no-color', 'src/cli.ts:4', 'src/run.ts:1 README.md:1'],
    ['SHOP_HOME', 'src/config.ts:4', 'README.md:2'],
    ['SHOP_DRY_RUN', 'cmd/main.go:3', 'cmd/main.go:4 README.md:2'],
    ['redis.host', 'config.yml:5', 'src/tool.py:2 README.md:2'],
    ['retryUpload', '', ''],
  ])('%s is followed across its forms', async (name, declared, used) => {
    const { definitions, uses } = await openWorkspace(folder(FILES).root).symbol({ name })
    expect(definitions.map(({ source_path, line_start }) => `${source_path}:${line_start}`).join(' ')).toBe(declared)
    expect(placesOf(uses).join(' ')).toBe(used)
  })

  test('reads as a checklist, with nothing from a withheld file', () => {
    const workspace = folder(FILES)
    const { stdout } = ctx(workspace, ['symbol', '--', '--split-output'])
    expect(stdout).toMatch(/Declared\nsrc\/cli.ts.*Read or set\nsrc\/run.ts.*Tested\ntest\/.*docs\n.*README/s)
    expect(stdout).not.toContain('HIDDEN')
  })
})

describe('removed_name_still_used', () => {
  async function warningsAfter(files: Record<string, string>, path: string, from: string | RegExp, to: string) {
    const workspace = repository(files).write({ [path]: files[path].replaceAll(from, to) })
    const { diagnostics, bundle } = await openWorkspace(workspace.root).preview({ changedSince: 'HEAD' })
    const overrides = bundle.impact.flatMap(({ uses }) => uses.filter(({ kind }) => kind === 'implementation'))
    return {
      warnings: diagnostics.filter(({ reason }) => reason === 'removed_name_still_used'),
      overrides: placesOf(overrides),
    }
  }
  const TS = {
    'a.ts': 'export interface Store {\n  load(): void\n}\nexport class Base {\n  save() {}\n}\n',
    'b.ts':
      "import { Base, Store } from './a'\nclass Disk extends Base implements Store {\n  load() {}\n  save() {}\n}\n",
  }
  const PYTHON = {
    'a.py': 'class Base:\n    @abstractmethod\n    def load(self): ...\n    def save(self):\n        pass\n',
    'b.py': 'from a import Base\nclass Disk(Base):\n    def load(self): pass\n    def save(self): pass\n    x = 1\n',
  }
  const JAVA = {
    'Base.java': 'class Base {\n  void load() {}\n}\n',
    'Disk.java': 'class Disk extends Base {\n  @Override\n  void load() {}\n}\n',
  }
  const RUST = {
    'src/lib.rs':
      'trait Store {\n    fn load(&self);\n}\nstruct Disk;\nimpl Store for Disk {\n    fn load(&self) {}\n}\n',
  }

  test.each([
    ['a Go method is renamed', STORE, 'disk/a.go', 'Blocked', 'Stuck', ['store.go:3']],
    ['a Go interface is', STORE, 'store.go', 'Blocked', 'Stuck', ['disk/a.go:4', 'mem/a.go:3']],
    ['a Go method of no interface is', STORE, 'half/a.go', 'Blocked', 'Stuck', []],
    ['a Go interface asks for less', STORE, 'store.go', '\tSave()\n', '', []],
    ['an implementation is deleted', TS, 'b.ts', '  load() {}\n', '', ['a.ts:2']],
    ['an override is deleted', TS, 'b.ts', '  save() {}\n', '', []],
    ['an override is renamed', TS, 'b.ts', 'save', 'keep', ['a.ts:5']],
    ['a base method is renamed', PYTHON, 'a.py', 'save', 'keep', ['b.py:4']],
    ['an abstract method is left bare', PYTHON, 'b.py', '    def load(self): pass\n', '', ['a.py:3']],
    ['what is marked as overridden is deleted', JAVA, 'Base.java', '  void load() {}\n', '', ['Disk.java:3']],
    ['a trait loses a method', RUST, 'src/lib.rs', '    fn load(&self);\n', '', ['src/lib.rs:5']],
  ])('follows overrides where %s', async (_, files, path, from, to, expected) => {
    const { warnings, overrides } = await warningsAfter(files, path, from, to)
    expect([overrides, placesOf(warnings)]).toEqual([expected, expected.slice(0, 1)])
  })

  test('is no warning for a new signature, whose interface is listed', async () => {
    expect(await warningsAfter(STORE, 'disk/a.go', 'id int', 'id, most int')).toEqual({
      warnings: [],
      overrides: ['store.go:3', 'mem/a.go:3'],
    })
  })

  test('counts code and text apart', async () => {
    const files = {
      'lib.ts': 'export function findAll() {}\n',
      'a.ts': "import { findAll } from './lib'\n",
      ...many(5, (at) => [`${at}.md`, 'Call `findAll`.\n']),
    }
    expect((await warningsAfter(files, 'lib.ts', 'findAll', 'listAll')).warnings[0].message).toBe(
      'findAll was removed from lib.ts, but is still used at a.ts:1; and mentioned in comments, strings or docs at 0.md:1, 1.md:1, 2.md:1 and 2 more files.',
    )
  })
})

test("a folder's map has its types and sources, and not the members of an enum or an install script", async () => {
  const report = await openWorkspace(
    folder({
      'go.mod': 'module shop\n',
      'install.sh': 'echo installing\n'.repeat(50),
      'types.go': 'package shop\ntype Status int\nconst (\n\tStatusOpen Status = iota\n\tStatusDone\n)\n',
      'a.go': 'package shop\nvar a Status = StatusOpen + StatusDone\n',
      'b.go': 'package shop\nvar b = StatusOpen\n',
    }).root,
  ).map()
  expect(report.key_symbols.map(({ name }) => name)).toEqual(['Status'])
  expect(report.files.map(({ source_path }) => source_path)).toEqual(['types.go', 'a.go', 'b.go'])
})
