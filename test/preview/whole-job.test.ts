// What a bundle holds beside the likeliest code: the test to imitate, the siblings of a new thing, and what the task names.
import { describe, expect, test } from 'vitest'
import { ctx, preview } from '../support/ctx.js'
import { bead } from '../support/health.js'
import { beadsFile } from '../support/shop.js'
import { repository } from '../support/workspace.js'

const times = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n')
const lines = (...all: string[]) => `${all.join('\n')}\n`

/** Unrelated files, so that a word can be rare. */
const FILLER = Object.fromEntries(
  Array.from({ length: 16 }, (_, at) => [
    `src/extra/part${at}.ts`,
    `export function part${at}(value) {\n  return value + ${at}\n}\n`,
  ]),
)

function ask(files, ...args: string[]) {
  const { bundle } = preview(files.root ? files : repository({ ...FILLER, ...files }), '--excerpts', ...args)
  const itemsOf = (path: string) => bundle.selected_items.filter((item) => item.source_path === path)
  const quoted = (path: string) =>
    itemsOf(path)
      .flatMap(({ imports = [], excerpt }) => [...imports.map(({ text }) => text), excerpt])
      .join('\n')
  return { bundle, itemsOf, quoted }
}

describe('the test to imitate', () => {
  const HIVE = {
    'src/hive.ts': lines(
      'export function harvestHoney(hive) {',
      '  const jars = hive.frames * 2',
      '  return jars',
      '}',
    ),
    'src/hive.test.ts': lines(
      "import { beforeEach, describe, expect, it } from 'vitest'",
      "import { harvestHoney } from './hive.js'",
      '',
      'function fullHive() {',
      '  return { frames: 9 }',
      '}',
      '',
      "describe('a swarm', () => {",
      '  beforeEach(() => {',
      '    releaseQueen()',
      '  })',
      '',
      "  it('leaves', () => {",
      '    expect(1).toBe(1)',
      '  })',
      '})',
      '',
      "describe('a hive', () => {",
      '  beforeEach(() => {',
      '    smokeBees()',
      '  })',
      '',
      times(30, (at) => `  it('winters ${at}', () => {\n    expect(${at}).toBe(${at})\n  })\n`),
      "  it('fills jars', () => {",
      '    expect(harvestHoney(fullHive())).toBe(18)',
      '  })',
      '})',
    ),
  }

  test('comes after the code, with its imports, its hooks and its helpers, and no others', () => {
    const { bundle, quoted } = ask(HIVE, 'leave a reserve for the bees when honey is harvested')
    expect(bundle.selected_items[0].source_path).toBe('src/hive.ts')
    for (const text of ["from './hive.js'", 'function fullHive', 'smokeBees()', "it('fills jars'"])
      expect(quoted('src/hive.test.ts')).toContain(text)
    expect(quoted('src/hive.test.ts')).not.toMatch(/releaseQueen|winters/)
  })

  test('has the fixture that a pytest function takes', () => {
    const { quoted } = ask(
      {
        'hive.py': lines('def harvest_honey(hive):', '    jars = hive.frames * 2', '    return jars'),
        'test_hive.py': lines(
          'import pytest\nfrom hive import harvest_honey\n\n',
          '@pytest.fixture\ndef full():\n    return Box(frames=9)\n\n',
          times(20, (at) => `def test_winter_${at}():\n    cold = ${at}\n    assert cold\n\n`),
          'def test_jars(full):\n    jars = harvest_honey(full)\n    assert jars == 18',
        ),
      },
      'leave a reserve when honey is harvested',
    )
    expect(quoted('test_hive.py')).toMatch(/import pytest.*Box\(frames=9\)/s)
    expect(quoted('test_hive.py')).toContain('def test_jars(full)')
  })

  test('is not added to a question', () => {
    expect(ask(HIVE, 'how is honey harvested').quoted('src/hive.test.ts')).not.toContain('smokeBees')
  })
})

describe('one more of a kind', () => {
  const NAMES = ['cors', 'etag', 'logger', 'timeout']
  const exportsOf = (value: (name: string) => unknown) =>
    JSON.stringify(
      { name: 'web', exports: Object.fromEntries(NAMES.map((name) => [`./${name}`, value(name)])) },
      null,
      2,
    )
  const WEB = {
    ...Object.fromEntries(
      NAMES.flatMap((name) => [
        [
          `src/middleware/${name}/index.ts`,
          `export const ${name} = () => (request, next) => {\n  return next(request)\n}\n`,
        ],
        [
          `src/middleware/${name}/index.test.ts`,
          `import { ${name} } from '.'\n\nit('passes on', () => {\n  expect(${name}()).toBeDefined()\n})\n`,
        ],
      ]),
    ),
    'package.json': exportsOf((name) => ({ import: `./dist/middleware/${name}/index.js` })),
    'jsr.json': exportsOf((name) => `./src/middleware/${name}/index.ts`),
    'README.md': lines('# Web', '', '## Middleware', '', ...NAMES.map((name) => `- ${name}`)),
    'CHANGELOG.md': lines('# Middleware changes', '', ...NAMES.map((name) => `- ${name}`)),
  }

  test('a named sibling is shown with its test, each manifest and the doc that lists it', () => {
    const { bundle, quoted } = ask(WEB, 'add a rate-limit middleware, like etag')
    expect(quoted('src/middleware/etag/index.ts')).toContain('export const etag')
    expect(quoted('src/middleware/etag/index.test.ts')).toContain('etag()')
    for (const manifest of ['package.json', 'jsr.json']) expect(quoted(manifest)).toContain('"./etag"')
    expect(quoted('README.md')).toContain('- etag')
    expect(bundle.matches.files.map((file) => file.source_path).sort()).toEqual([
      'README.md',
      'jsr.json',
      'package.json',
    ])
  })

  test('without a named one, any of the folder stands in', () => {
    const { bundle } = ask(WEB, 'Add a new throttling middleware')
    expect(NAMES).toContain(bundle.matches.patterns[0].pattern)
    expect(bundle.matches.files.map((file) => file.source_path)).toContain('jsr.json')
  })

  test('a member of an enum is followed to its dispatch and its doc', () => {
    const { bundle } = ask(
      {
        'src/cli.rs': lines('pub enum Format {', '    Json,', '    Table,', '    Yaml,', '}'),
        'src/print.rs': lines(
          'pub fn print(format: Format) {',
          '    match format {',
          ...['Json', 'Table', 'Yaml'].map((name) => `        Format::${name} => emit(),`),
          '    }',
          '}',
        ),
        'src/settings.rs': '// The format of the settings is yaml.\npub fn load() {\n    read("settings.yaml");\n}\n',
        'docs/output.md': lines('# Output format', '', '| `json` | a |', '| `table` | b |', '| `yaml` | c |'),
      },
      'add a csv format',
    )
    const places = bundle.matches.files.map((file) => `${file.source_path}:${file.lines.map(({ line }) => line)}`)
    expect(places.sort()).toEqual(['docs/output.md:5', 'src/cli.rs:4', 'src/print.rs:5'])
  })

  test('a sibling with a short name and no known kind is followed by that name', () => {
    const files = {
      'src/types.py': 'class UuidType:\n    name = "uuid"\n    size = 16\n\n\nUUID = UuidType()\n',
      'src/__init__.py': 'from .types import INT\nfrom .types import UUID\n',
      'docs/api.md': '# API\n\n- INT\n- UUID\n',
    }
    const { matches } = ask(files, 'add a hex integer parameter, like UUID').bundle
    expect(matches.files.map((file) => file.source_path).sort()).toEqual([
      'docs/api.md',
      'src/__init__.py',
      'src/types.py',
    ])
  })

  test('the fields of a struct are no kind', () => {
    const files = {
      'src/tool.rs': lines('pub struct Tool {', '    name: String,', '    cwd: String,', '    limit: u8,', '}'),
    }
    expect(ask(files, 'add a search tool').bundle.matches?.patterns.some((each) => each.sibling_of)).toBeFalsy()
  })

  const command = (name: string, ...flags: string[]) =>
    lines(
      `package main\n\nfunc run${name}() {`,
      ...flags.map((flag) => `\tuse(cmd.Flags().GetBool("${flag}"))`),
      '}\n\nfunc init() {',
      ...flags.map((flag) => `\tcmd.Flags().Bool("${flag}", false, "")`),
      '}',
    )

  test("a flag's sibling is shown in the docs too", () => {
    const { quoted } = ask(
      {
        'main.go': command('Main', 'export-json', 'quiet'),
        'docs/usage.md': lines(
          '# Usage',
          '',
          times(60, (at) => `Step ${at}.\n`),
          '## Options',
          '',
          '`--export-json` writes JSON.',
        ),
      },
      'add a --export-csv flag',
    )
    expect(quoted('main.go')).toContain('Bool("export-json", false')
    expect(quoted('docs/usage.md')).toContain('`--export-json` writes')
  })

  test("a subcommand's flag has its sibling in that subcommand, though another has the same flag", () => {
    const files = { 'cmd/list.go': command('List', 'pretty', 'wide'), 'cmd/ready.go': command('Ready', 'mine') }
    const { matches } = ask(files, 'Add --pretty flag to tool ready').bundle
    expect(matches.patterns[0]).toMatchObject({ pattern: '--mine', sibling_of: '--pretty' })
  })
})

describe('what the task names', () => {
  const body = (count: number, indent = '        ') => times(count, (at) => `${indent}step(${at});`)
  const covers = ({ selected_items, related_items }, path: string, line: number) =>
    [...selected_items, ...related_items].some(
      (item) => item.source_path === path && item.line_start <= line && line <= item.line_end,
    )

  test.each([
    [
      'src/lib.rs',
      lines(
        'pub struct SeatMap {\n    rows: u8,\n}\n',
        ...['SeatMap', 'Display for SeatMap', 'Drop for SeatMap'].flatMap((head, at) => [
          `impl ${head} {\n    fn last${at}() {\n${body(200)}\n    }\n}\n`,
          `fn other${at}() {\n${body(100)}\n}\n`,
        ]),
      ),
    ],
    [
      'seats.go',
      lines(
        'package seats\n\ntype SeatMap struct {\n\trows int\n}\n',
        ...[0, 1, 2].flatMap((at) => [
          `func (s *SeatMap) last${at}() {\n${body(200)}\n}\n`,
          `func other${at}() {\n${body(100)}\n}\n`,
        ]),
      ),
    ],
  ])('a type in %s has its declaration, and each block or a pointer to it', (path, text) => {
    const { bundle, quoted } = ask({ [path]: text }, 'make SeatMap safe to share between threads')
    expect(quoted(path)).toMatch(/struct SeatMap|SeatMap struct/)
    for (const at of [0, 1, 2])
      expect(covers(bundle, path, text.split('\n').findIndex((line) => line.includes(`last${at}`)) + 1)).toBe(true)
  })

  const LEDGER = {
    'src/store.py': lines(
      times(12, (at) => `def load_${at}(db):\n    rows = db.all(${at})\n    return rows\n\n`),
      'def refresh(db):\n    db.begin()\n    db.run("DELETE FROM waiting_rooms")\n    db.commit()',
    ),
    'src/tee.py': 'def tee(fi):\n    null = fi\n    return null\n',
  }

  test("a table in a bead's code is followed, and the words of its shell block are not", () => {
    const description = lines(
      '```sql\nSELECT * FROM waiting_rooms;\n```',
      '```bash\nif true; then\n  run | tee /dev/null\nfi\n```',
    )
    const files = {
      ...LEDGER,
      '.beads/issues.jsonl': beadsFile(bead('s-1', { title: 'Old entries pile up', description })),
    }
    const { quoted, itemsOf } = ask(files, '--bead', 's-1')
    expect(quoted('src/store.py')).toContain('DELETE FROM waiting_rooms')
    expect(itemsOf('src/tee.py')).toEqual([])
  })

  test("a name in a failing test's comment is followed", () => {
    const failing = 'def test_pile():\n    # Nothing may stay in waiting_rooms.\n    assert count() == 0\n'
    const { bundle } = ask(
      { ...LEDGER, 'test_pile.py': failing },
      '--failing-command',
      'pytest test_pile.py -k test_pile',
    )
    expect(bundle.matches.files.map((file) => file.source_path)).toContain('src/store.py')
  })

  test('an epic with one open child gets the code for that child', () => {
    const files = {
      'src/billing.py': 'def bill_customers():\n    """Billing overhaul: invoices for customers."""\n    return 1\n',
      'src/retry.py': 'def retry_upload(count):\n    wait(count)\n    return count\n',
      '.beads/issues.jsonl': beadsFile(
        bead('s-1', {
          title: 'Billing overhaul',
          description: 'Billing of customers, and their invoices.',
          issue_type: 'epic',
        }),
        bead('s-1.1', { title: 'Retry an upload twice' }),
      ),
    }
    expect(ask(files, '--bead', 's-1').bundle.selected_items.find((item) => item.line_start).source_path).toBe(
      'src/retry.py',
    )
  })

  test('a rare lower-case word has all its lines in the matches', () => {
    const files = {
      'src/open.go': 'package p\n\nfunc open() {\n\tif os == "haiku" {\n\t\tslow()\n\t}\n}\n',
      'src/paths.go': 'package p\n\nfunc home() {\n\tif isHaiku() {\n\t\tboot()\n\t}\n}\n',
      'src/build.go': 'package p\n\nvar targets = []string{\n\t"linux",\n\t"haiku",\n}\n',
      'docs/ports.md': '# Ports\n\nHaiku is slow.\n',
    }
    const { matches } = ask(files, 'drop support for haiku').bundle
    expect(matches).toMatchObject({ complete: true, patterns: [{ pattern: 'haiku', line_count: 4, file_count: 4 }] })
  })

  test('lines that it cites in words are quoted', () => {
    const text = times(40, (at) => `def step_${at}(x):\n    y = x + ${at}\n    return y\n\n`)
    const { quoted } = ask({ 'flow.py': text }, 'The same slip is in flow.py at lines 52 and 152')
    for (const name of ['step_10', 'step_30']) expect(quoted('flow.py')).toContain(name)
  })
})

describe('the likeliest place', () => {
  test('is finished first: all of a long function, and its small helper', () => {
    const text = lines(
      'function clamp(n) {\n  const top = 9\n  return Math.min(n, top)\n}\n',
      times(130, (at) => `function unused${at}() {\n  const n = ${at}\n  return n\n}\n`),
      'export function irrigateZones(zones) {',
      '  // Rotates the irrigation between zones.',
      times(96, (at) => (at % 12 === 11 ? '' : `  zones.step(${at})`)),
      '  return clamp(zones.length)\n}',
    )
    const { quoted } = ask({ 'src/water.ts': text }, 'irrigation should rotate zones in reverse')
    expect(quoted('src/water.ts')).toMatch(/Rotates the irrigation.*return clamp/s)
    expect(quoted('src/water.ts')).toContain('Math.min(n, top)')
    expect(quoted('src/water.ts')).not.toContain('unused')
  })

  test.each(['clarify what the retry limit means', 'docs: explain the retry limit'])('is text for "%s"', (task) => {
    const { quoted } = ask(
      {
        'src/retry.py': lines(
          'def retry(limit):',
          times(40, (at) => `    retry_limit = limit + ${at}`),
        ),
        'src/cli.py': lines(
          'def options(parser):',
          times(30, (at) => `    parser.flag(${at})`),
          '    parser.add("-r", help="The limit for each retry")',
          times(30, (at) => `    parser.flag(${at})`),
        ),
        'docs/usage.md': '# Usage\n\nRun it.\n\n## Retry limit\n\nThe retry limit is five.\n',
      },
      task,
    )
    expect(quoted('src/cli.py')).toContain('The limit for each retry')
    expect(quoted('docs/usage.md')).toContain('## Retry limit')
    expect(quoted('src/cli.py')).not.toContain('parser.flag(10)')
  })
})

describe('given files', () => {
  test('a failing test that was indented again shows only the real edit', () => {
    const tests = (indent: string, last: number) =>
      times(
        8,
        (at) =>
          `${indent}it('sums ${at}', () => {\n${indent}  expect(sum(${at})).toBe(${at === 7 ? last : at})\n${indent}})`,
      )
    const workspace = repository({
      'sum.js': 'export const sum = (n) => n\n',
      'sum.test.js': `import { sum } from './sum.js'\n${tests('', 7)}\n`,
    })
    workspace.write({ 'sum.test.js': `import { sum } from './sum.js'\n${tests('    ', 8)}\n` })
    const items = ask(workspace, '--failing-command', 'npx vitest run sum.test.js -t "sums 7"').itemsOf('sum.test.js')
    expect(items.flatMap((item) => item.removed_lines ?? []).map(({ text }) => text)).toEqual([
      '  expect(sum(7)).toBe(7)',
    ])
  })

  const LARGE = {
    'src/seat_plan.py': times(
      30,
      (at) => `def seat_rule_${at}(row):\n${times(12, (step) => `    row.check(${at}, ${step})`)}\n\n`,
    ),
    'src/booking.py':
      'from src.seat_plan import seat_rule_4\n\n\ndef book(row):\n    seat_rule_4(row)\n    return row\n',
    'tests/test_seat_plan.py':
      'from src.seat_plan import seat_rule_2\n\n\ndef test_rule():\n    row = Row()\n    assert seat_rule_2(row)\n',
  }

  test('a large file with no edit gets its outline, its test and its users', () => {
    const workspace = repository({ ...FILLER, ...LARGE })
    const { itemsOf, quoted } = ask(workspace, '--changed-path', 'src/seat_plan.py')
    expect(itemsOf('src/seat_plan.py')).toMatchObject([{ line_start: null, outline_count: 30 }])
    expect(quoted('src/booking.py')).toContain('seat_rule_4(row)')
    expect(quoted('tests/test_seat_plan.py')).toContain('def test_rule')
    for (const format of ['text', 'prompt'])
      expect(
        ctx(workspace, ['context-preview', '--changed-path', 'src/seat_plan.py', '--format', format]).stdout,
      ).toContain('Outline: seat_rule_0 1-13')
  })

  test('the doc that keeps naming them is quoted, though others share more words', () => {
    const general = lines(
      '# Guide',
      times(40, () => 'Plan the seat order for a deterministic replay of each row.\n'),
    )
    const files = {
      ...LARGE,
      'docs/guide.md': general,
      'docs/faq.md': general,
      'docs/cabin.md':
        '# Cabin\n\nThe order of a row is in src/seat_plan.py.\n\nRun tests/test_seat_plan.py after an edit.\n',
    }
    const { quoted } = ask(files, '--changed-path', 'src/seat_plan.py', 'deterministic replay of the seat order')
    expect(quoted('docs/cabin.md')).toContain('src/seat_plan.py')
  })

  test('a component gets what it imports, and the test that is two imports away', () => {
    const component = (script: string) =>
      `<script setup>\n${script}\n</script>\n\n<template>\n  <p>{{ text }}</p>\n</template>\n`
    const { bundle, quoted } = ask(
      {
        'src/ui/SeatPicker.vue': component("import { labelOf } from '../util/labels'\nconst text = labelOf(1)"),
        'src/ui/Cabin.vue': component("import SeatPicker from './SeatPicker.vue'\nconst text = SeatPicker"),
        ...Object.fromEntries(['Footer', 'Banner'].map((name) => [`src/ui/${name}.vue`, component('const text = 1')])),
        'src/util/labels.ts': 'export function labelOf(seat) {\n  const row = seat % 6\n  return String(row)\n}\n',
        'test/cabin.test.ts':
          "import Cabin from '../src/ui/Cabin.vue'\n\nit('shows', () => {\n  expect(mount(Cabin)).toBeTruthy()\n})\n",
      },
      '--changed-path',
      'src/ui/SeatPicker.vue',
    )
    expect(quoted('src/util/labels.ts')).toContain('function labelOf')
    expect(quoted('test/cabin.test.ts')).toContain('mount(Cabin)')
    expect(bundle.selected_items.map((item) => item.source_path).join()).not.toMatch(/Footer|Banner/)
  })

  test('the review of a small change is little more than its diff', () => {
    const rate = (factor: number) =>
      `export function shippingRate(weight) {\n  const base = weight * ${factor}\n  return base\n}\n`
    const caller = (at: number) =>
      `import { shippingRate } from './rate.js'\n\nexport function quote${at}(box) {\n${times(12, (step) => `  box.prepare(${step})`)}\n  return shippingRate(box.weight)\n}\n`
    const callers = Object.fromEntries(Array.from({ length: 6 }, (_, at) => [`src/quote${at}.js`, caller(at)]))
    const workspace = repository({ 'src/rate.js': rate(2), ...callers }).write({ 'src/rate.js': rate(3) })
    const { bundle } = ask(workspace, '--changed-since', 'HEAD')
    expect(bundle.selected_items.map((item) => item.source_path)).toEqual(['src/rate.js'])
    expect(bundle.impact[0].use_count).toBeGreaterThanOrEqual(6)
  })
})
