import { describe, expect, test } from 'vitest'
import { openWorkspace, renderPrompt } from '../../src/index.js'
import { ctx, preview } from '../support/ctx.js'
import { fakeSecrets } from '../support/fake-secrets.js'
import { repository } from '../support/workspace.js'

const review = (workspace) => openWorkspace(workspace.root).preview({ changedSince: 'HEAD' })
const placesOf = ({ bundle }) =>
  bundle.loose_ends.map(({ kind, source_path, line }) => `${kind} ${source_path}:${line}`)

/** An edit is a new file's text, or a part of a file and what replaces it. */
const applied = (files, edits) =>
  Object.fromEntries(
    Object.entries(edits).map(([path, edit]) => {
      if (typeof edit !== 'string') expect(files[path]).toContain(edit[0])
      return [path, typeof edit === 'string' ? edit : files[path].replace(...edit)]
    }),
  )

const looseEnds = async (files, edits) => placesOf(await review(repository(files).write(applied(files, edits))))

const GO = { 'go.mod': 'module example.com/farm\n\ngo 1.22\n' }
const CARGO = { 'Cargo.toml': '[package]\nname = "farm"\nversion = "0.1.0"\n' }
const MIDDLEWARE = {
  'package.json': `{\n  "name": "web",\n  "exports": {\n${['cors', 'etag', 'csrf'].map((name) => `    "./${name}": "./src/middleware/${name}/index.ts"`).join(',\n')}\n  }\n}\n`,
  ...Object.fromEntries(
    ['cors', 'etag', 'csrf'].map((name) => [`src/middleware/${name}/index.ts`, `export const ${name} = () => 1\n`]),
  ),
}
const FEED = (name) =>
  `def ${name}(herd, ration):\n    total = 0\n    for animal in herd:\n        if animal.weight > ration.limit:\n            total += 1\n    return total\n`
const FLAGS = {
  'cli.py': `import argparse\n\ndef parse():\n    parser = argparse.ArgumentParser()\n${['dry-run', 'verbose', 'max-herd'].map((flag) => `    parser.add_argument("--${flag}")\n`).join('')}    return parser\n`,
  'docs/cli.md':
    '# Flags\n\n| Flag | Meaning |\n|---|---|\n| `--dry-run` | a |\n| `-v, --verbose` | b |\n| `--max-herd` | c |\n',
}

/** Each has the files, an edit that forgets something, its loose ends, and the edit that ties them up. */
const CASES = {
  'a removed name, in code and in a doc': [
    {
      'feed.py': 'def daily_ration():\n    return 1\n',
      'barn.py': 'from feed import daily_ration\n\ndaily_ration()\n',
      'README.md': 'Call `daily_ration`.\n',
    },
    { 'feed.py': ['daily_ration', 'ration_of'] },
    ['still_used barn.py:1', 'still_used barn.py:3', 'stale_text README.md:1'],
    { 'barn.py': 'from feed import ration_of\n\nration_of()\n', 'README.md': 'Call `ration_of`.\n' },
  ],
  'a new parameter in Python': [
    {
      'feed.py': 'class Barn:\n    def fill(self, kilos):\n        return kilos\n',
      'run.py': 'from feed import Barn\n\nBarn().fill(3)\n',
    },
    { 'feed.py': ['kilos):', 'kilos, *, grain, wet=False):'] },
    ['old_signature run.py:3'],
    { 'run.py': ['(3)', '(3, grain="oats")'] },
  ],
  'a renamed keyword in Python': [
    {
      'feed.py': 'def fill(barn, kilos=1):\n    return kilos\n',
      'run.py': 'from feed import fill\n\nfill(1)\nfill(\n    1,\n    kilos=2,\n)\n',
    },
    { 'feed.py': 'def fill(barn, amount=1):\n    return amount\n' },
    ['old_signature run.py:4'],
    { 'run.py': ['kilos', 'amount'] },
  ],
  'a constructor in Python': [
    {
      'feed.py': 'class Barn:\n    def __init__(self, size):\n        self.size = size\n',
      'run.py': 'from feed import Barn\n\nBarn(3)\n',
    },
    { 'feed.py': ['size):', 'size, roof):'] },
    ['old_signature run.py:3'],
    { 'run.py': ['(3)', '(3, 4)'] },
  ],
  'swapped parameters': [
    {
      'feed.py': 'def fill(barn, kilos):\n    return kilos\n',
      'run.py': 'from feed import fill\n\nfill(a, b)\nfill(barn=a, kilos=b)\n',
    },
    { 'feed.py': ['barn, kilos', 'kilos, barn'] },
    ['old_signature run.py:3'],
    { 'run.py': ['(a, b)', '(b, a)'] },
  ],
  'an arrow function in TypeScript': [
    {
      'feed.ts': 'export const fill = <T>(barn: Map<string, T>, done?: () => void) => barn\n',
      'run.ts': "import { fill } from './feed'\nfill(new Map<string, number>())\n",
    },
    { 'feed.ts': ['T>, done', 'T>, kilos: number, done'] },
    ['old_signature run.ts:2'],
    { 'run.ts': ['())', '(), 2)'] },
  ],
  'a parameter that plain JavaScript does not test for': [
    {
      'feed.js': 'export function fill(kilos) {\n  return kilos\n}\n',
      'run.js': "import { fill } from './feed.js'\nfill(2)\n",
    },
    { 'feed.js': 'export function fill(kilos, rate) {\n  return kilos * rate\n}\n' },
    ['old_signature run.js:2'],
    { 'feed.js': 'export function fill(kilos, rate) {\n  return kilos * (rate ?? 1)\n}\n' },
  ],
  'a second result in Go': [
    {
      ...GO,
      'feed.go': 'package farm\n\nfunc Ration(a, b int) int {\n\treturn a\n}\n',
      'run.go': 'package farm\n\nfunc Run() int {\n\tn := Ration(1, 2)\n\treturn n\n}\n',
    },
    { 'feed.go': ['int {\n\treturn a', '(int, error) {\n\treturn a, nil'] },
    ['old_signature run.go:4'],
    { 'run.go': ['n :=', 'n, _ :='] },
  ],
  'an implementation of a Go interface': [
    {
      ...GO,
      'store.go': 'package farm\n\ntype Store interface {\n\tSaveHerd(name string) error\n}\n',
      'disk.go': 'package farm\n\ntype Disk struct{}\n\nfunc (d Disk) SaveHerd(name string) error {\n\treturn nil\n}\n',
    },
    { 'store.go': ['string)', 'string, size int)'] },
    ['old_signature disk.go:5'],
    { 'disk.go': ['string)', 'string, size int)'] },
  ],
  'a method in Rust': [
    {
      ...CARGO,
      'src/lib.rs': 'mod barn;\n\npub fn run(b: &barn::Barn) -> u8 {\n    b.fill(1, 2)\n}\n',
      'src/barn.rs':
        "pub struct Barn;\n\nimpl Barn {\n    pub fn fill<'a>(&'a self, a: u8, b: u8) -> u8 {\n        a\n    }\n}\n",
    },
    { 'src/barn.rs': [', b: u8', ''] },
    ['old_signature src/lib.rs:4'],
    { 'src/lib.rs': ['1, 2', '1'] },
  ],
  'a type in Java': [
    {
      'Barn.java': 'class Barn {\n  static int fill(int kilos) {\n    return 1;\n  }\n}\n',
      'Run.java': 'class Run {\n  int run() {\n    return Barn.fill(2);\n  }\n}\n',
    },
    { 'Barn.java': ['int kilos', 'String kilos'] },
    ['old_signature Run.java:3'],
    { 'Run.java': ['(2)', '("2")'] },
  ],
  'a default that PHP no longer has': [
    {
      'feed.php': '<?php\nfunction fill_barn(int $kilos, $wet = false) {\n  return $kilos;\n}\n',
      'run.php': "<?php\nrequire 'feed.php';\nfill_barn(1);\n",
    },
    { 'feed.php': [' = false', ''] },
    ['old_signature run.php:3'],
    { 'run.php': ['(1)', '(1, true)'] },
  ],
  'a keyword in Ruby': [
    {
      'feed.rb': 'def fill_barn(kilos, wet: false)\n  kilos\nend\n',
      'run.rb': "require_relative 'feed'\nfill_barn(1, wet: true)\n",
    },
    { 'feed.rb': ['wet: false', 'wet: false, grain:'] },
    ['old_signature run.rb:2'],
    { 'run.rb': ['true', 'true, grain: 1'] },
  ],
  'a parameter in Kotlin': [
    {
      'Feed.kt': 'fun fillBarn(kilos: Int): Int {\n  return kilos\n}\n',
      'Run.kt': 'fun run() {\n  fillBarn(kilos = 1)\n}\n',
    },
    { 'Feed.kt': ['Int)', 'Int, wet: Boolean)'] },
    ['old_signature Run.kt:2'],
    { 'Run.kt': ['= 1', '= 1, wet = true'] },
  ],
  'a parameter in C#': [
    {
      'Barn.cs': 'class Barn {\n  public static int Fill(int kilos) {\n    return 1;\n  }\n}\n',
      'Run.cs': 'class Run {\n  int Go() {\n    return Barn.Fill(2);\n  }\n}\n',
    },
    { 'Barn.cs': ['kilos)', 'kilos, bool wet)'] },
    ['old_signature Run.cs:3'],
    { 'Run.cs': ['(2)', '(2, wet: true)'] },
  ],
  'a parameter in C': [
    { 'feed.c': 'int fill_barn(void) {\n  return 1;\n}\n\nint run(void) {\n  return fill_barn();\n}\n' },
    { 'feed.c': ['barn(void)', 'barn(const char *name)'] },
    ['old_signature feed.c:6'],
    { 'feed.c': 'int fill_barn(const char *name) {\n  return 1;\n}\n\nint run(void) {\n  return fill_barn("a");\n}\n' },
  ],
  'a changed call of an unchanged function': [
    {
      'feed.py': '\ndef fill(barn):\n    return barn\n',
      'run.py': 'from feed import fill\n\ndef run():\n    fill(1)\n',
    },
    { 'run.py': ['(1)', '(1, wet=True)'] },
    ['old_signature feed.py:2'],
    { 'feed.py': ['barn):', 'barn, wet=False):'] },
  ],
  'a name that nothing defines': [
    { 'feed.py': 'def fill():\n    return 1\n', 'run.py': 'import feed\n\ndef run():\n    return feed.fill()\n' },
    { 'run.py': ['feed.fill()', 'math.floor(feed.empty())'] },
    ['not_defined run.py:4', 'not_defined feed.py:1'],
    {
      'run.py': 'import math\nimport feed\n\ndef run():\n    return math.floor(feed.empty())\n',
      'feed.py': ['def', 'def empty():\n    return 0\n\ndef'],
    },
  ],
  'a package that the manifest lacks': [
    { 'package.json': '{\n  "dependencies": { "chalk": "5" }\n}\n', 'run.js': "import 'chalk'\n" },
    { 'run.js': "import 'chalk'\nimport 'node:fs'\nimport 'path'\nimport '@/own'\nimport 'left-pad/lib'\n" },
    ['not_defined package.json:2'],
    { 'package.json': ['"5"', '"5", "left-pad": "1"'] },
  ],
  'a module that go.mod lacks': [
    { ...GO, 'run.go': 'package farm\n' },
    { 'run.go': 'package farm\n\nimport (\n\t_ "example.org/hay/bale"\n\t_ "fmt"\n)\n' },
    ['not_defined go.mod:1'],
    { 'go.mod': ['22\n', '22\n\nrequire example.org/hay v1.0.0\n'] },
  ],
  'a message that a test checks in part, and a doc quotes': [
    {
      'feed.py': 'def fill(kilos):\n    raise ValueError(f"the ration of {kilos} must not be negative")\n',
      'test_feed.py': 'def test_fill():\n    with raises(ValueError, match="not be negative"):\n        fill(-1)\n',
      'docs/errors.md': 'It says `must not be negative`.\n',
      'CHANGELOG.md': 'It now says `must not be negative`.\n',
    },
    { 'feed.py': ['must not be negative', 'is below zero'] },
    ['stale_text docs/errors.md:1', 'stale_text test_feed.py:2'],
    { 'test_feed.py': ['not be negative', 'below zero'], 'docs/errors.md': ['must not be negative', 'is below zero'] },
  ],
  'a message that a test checks with a pattern': [
    {
      'feed.js': "throw new Error('The ration for the herd is too large.')\n",
      'feed.test.js': "test('large', () => expect(fill).toThrow(/too large/i))\n",
      'barn.js': "throw new Error('The barn is too large.')\n",
    },
    { 'feed.js': ['is too large', 'exceeds the limit'] },
    ['stale_text feed.test.js:1'],
    { 'feed.test.js': ['too large', 'exceeds'] },
  ],
  'a value, in its own comment and in a doc': [
    {
      'feed.py': '# Give up after 30 seconds.\nDEFAULT_FEED_TIMEOUT = 30\n',
      'README.md': 'Sheep live 30 years.\n\nThe feed timeout is 30s.\n',
    },
    { 'feed.py': ['= 30', '= 45'] },
    ['stale_text feed.py:1', 'stale_text README.md:3'],
    { 'feed.py': '# Give up after 45 seconds.\nDEFAULT_FEED_TIMEOUT = 45\n', 'README.md': ['30s', '45s'] },
  ],
  "a flag's default": [
    {
      'cli.py': 'parser.add_argument(\n    "--limit",\n    default=20,\n)\n',
      'README.md': '`--limit` is 20 unless given.\n',
    },
    { 'cli.py': ['20', '50'] },
    ['stale_text README.md:1'],
    { 'README.md': ['20', '50'] },
  ],
  'a version in two manifests': [
    { 'package.json': '{\n  "version": "1.4.0"\n}\n', 'jsr.json': '{\n  "version": "1.4.0",\n  "hay": "1.4.0"\n}\n' },
    { 'package.json': ['1.4.0', '1.5.0'] },
    ['stale_text jsr.json:2'],
    { 'jsr.json': ['1.4.0', '1.5.0'] },
  ],
  'the same condition, in the same file and in another': [
    {
      'feed.py': `${FEED('heavy')}\n${FEED('hungry')}`,
      'vet.py': 'def sick(animal, ration):\n    return animal.weight > ration.limit and animal.coughs\n',
    },
    { 'feed.py': ['> ration', '>= ration'] },
    ['same_code feed.py:11', 'same_code vet.py:2'],
    { 'feed.py': `${FEED('heavy')}\n${FEED('hungry')}`.replaceAll('>', '>='), 'vet.py': ['>', '>='] },
  ],
  'the same call': [
    Object.fromEntries(
      ['load', 'save'].map((name) => [
        `${name}.py`,
        `def ${name}(path):\n    handle = open(path, "r+")\n    return handle\n`,
      ]),
    ),
    { 'load.py': ['"r+")', '"r+", encoding="utf-8")'] },
    ['same_code save.py:2'],
    { 'save.py': ['"r+")', '"r+", encoding="utf-8")'] },
  ],
  'a guard before the same line': [
    Object.fromEntries(
      ['mean', 'share'].map((name) => [
        `${name}.js`,
        `export function ${name}(total, herd) {\n  return total / herd.animals.length\n}\n`,
      ]),
    ),
    { 'mean.js': ['  return', '  if (herd.animals.length === 0) return 0\n  return'] },
    ['same_code share.js:2'],
    { 'share.js': ['  return', '  if (herd.animals.length === 0) return 0\n  return'] },
  ],
  'a folder that a manifest does not list': [
    MIDDLEWARE,
    { 'src/middleware/gzip/index.ts': 'export const gzip = () => 1\n' },
    ['not_registered package.json:4'],
    { 'package.json': ['"exports": {', '"exports": {\n    "./gzip": "./src/middleware/gzip/index.ts",'] },
  ],
  'a Rust module that is not declared': [
    { ...CARGO, 'src/lib.rs': 'mod barn;\nmod feed;\n', 'src/barn.rs': 'fn a() {}\n', 'src/feed.rs': 'fn b() {}\n' },
    { 'src/vet.rs': 'fn c() {}\n' },
    ['not_registered src/lib.rs:1'],
    { 'src/lib.rs': ['feed;', 'feed;\nmod vet;'] },
  ],
  'a flag that the docs do not list': [
    FLAGS,
    { 'cli.py': ['    return', '    parser.add_argument("--export-csv")\n    return'] },
    ['not_registered docs/cli.md:7'],
    { 'docs/cli.md': ['| c |', '| c |\n| `--export-csv` | d |'] },
  ],
  'a member of an enum that a switch lacks': [
    {
      'kind.ts': 'export enum Kind {\n  Sheep,\n  Goat,\n}\n',
      'label.ts':
        "import { Kind } from './kind'\nexport function label(kind: Kind) {\n  switch (kind) {\n    case Kind.Sheep:\n      return 1\n    case Kind.Goat:\n      return 2\n  }\n}\n",
    },
    { 'kind.ts': ['Goat,', 'Goat,\n  Llama,'] },
    ['not_registered label.ts:6'],
    { 'label.ts': ['return 2', 'return 2\n    case Kind.Llama:\n      return 3'] },
  ],
  'an entry of a list on one line': [
    {
      'formats.py': 'FORMATS = ["json", "yaml", "toml"]\n',
      'write.py': 'WRITERS = {\n    "json": 1,\n    "yaml": 2,\n    "toml": 3,\n}\n',
    },
    { 'formats.py': ['"toml"', '"toml", "csv"'] },
    ['not_registered write.py:4'],
    { 'write.py': ['3,', '3,\n    "csv": 4,'] },
  ],
  'a function that a package does not pass on, while an importer need not take it': [
    {
      'farm/__init__.py': 'from .feed import fill, empty, weigh\n',
      'farm/feed.py': ['fill', 'empty', 'weigh'].map((name) => `def ${name}():\n    pass\n`).join('\n'),
      'run.py': 'from farm.feed import fill, empty, weigh\n',
    },
    { 'farm/feed.py': ['def weigh', 'def shear():\n    pass\n\ndef weigh'] },
    ['not_registered farm/__init__.py:1'],
    { 'farm/__init__.py': ['weigh', 'weigh, shear'] },
  ],
}

describe.each(Object.entries(CASES))('%s', (_, [files, edits, expected, rest]) => {
  test('is named, and no longer once the change is whole', async () => {
    const workspace = repository(files).write(applied(files, edits))
    expect(placesOf(await review(workspace))).toEqual(expected)
    expect(placesOf(await review(workspace.write(applied(files, rest))))).toEqual([])
  })
})

test.each([
  'the same call',
  'a flag that the docs do not list',
  'a message that a test checks in part, and a doc quotes',
  'a second result in Go',
])('%s is found in files that Windows saved', async (name) => {
  const [files, edits, expected] = CASES[name]
  const saved = (some) =>
    Object.fromEntries(Object.entries(some).map(([path, text]) => [path, `\ufeff${text.replaceAll('\n', '\r\n')}`]))
  expect(placesOf(await review(repository(saved(files)).write(saved(applied(files, edits)))))).toEqual(expected)
})

describe('no alarm', () => {
  test('for a parameter with a default, or a call that spreads its arguments', async () => {
    const files = {
      'feed.py': 'def fill(barn):\n    pass\n\ndef empty(barn):\n    pass\n',
      'run.py': 'from feed import fill, empty\n\nfill(1)\nempty(*pair)\n',
    }
    expect(
      await looseEnds(files, {
        'feed.py': 'def fill(barn, wet=False):\n    pass\n\ndef empty(barn, kilos):\n    pass\n',
      }),
    ).toEqual([])
  })

  test('for the same line where the new code has a variable that is not there', async () => {
    const files = Object.fromEntries(
      ['a', 'b'].map((name) => [
        `${name}.py`,
        `def ${name}(herd, ${name}_limit):\n    return count_animals(herd, "adult")\n`,
      ]),
    )
    expect(await looseEnds(files, { 'a.py': ['"adult"', '"adult", a_limit'] })).toEqual([])
  })

  test('for a message that other code still gives', async () => {
    const raising = 'def f():\n    raise ValueError("the barn is already full")\n'
    const files = {
      'a.py': raising,
      'b.py': raising.replace('raise ValueError', 'log'),
      'test_b.py': 'def test_b():\n    assert "the barn is already full"\n',
    }
    expect(await looseEnds(files, { 'a.py': ['already full', 'locked'] })).toEqual([])
  })

  test('for a field that a Go struct has by embedding its type', async () => {
    const files = {
      ...GO,
      'types.go': 'package farm\n\ntype Animal struct{}\n\ntype Sheep struct {\n\t*Animal\n}\n',
      'run.go': 'package farm\n\nfunc Run(s Sheep) any {\n\treturn s\n}\n',
    }
    expect(await looseEnds(files, { 'run.go': ['return s', 'return s.Animal'] })).toEqual([])
  })

  test('for a constructor that the base class has too', async () => {
    const own = '    def __init__(self, message):\n        super().__init__(message)\n'
    const files = {
      'errors.py': `class BarnFull(Exception):\n    pass\n${own}`,
      'run.py': 'from errors import BarnFull\n\nraise BarnFull("x")\n',
    }
    const { bundle, diagnostics } = await review(repository(files).write(applied(files, { 'errors.py': [own, ''] })))
    expect([bundle.loose_ends, diagnostics.filter(({ reason }) => reason === 'removed_name_still_used')]).toEqual([
      [],
      [],
    ])
  })

  test('for a name that a Python module still hands out', async () => {
    const files = { 'feed.py': 'def daily_ration():\n    return 1\n', 'README.md': 'Call `daily_ration`.\n' }
    expect(
      await looseEnds(files, { 'feed.py': 'def __getattr__(name):\n    return {"daily_ration": int}[name]\n' }),
    ).toEqual([])
  })

  test('for a Rust module that the file beside its folder declares', async () => {
    const files = {
      ...CARGO,
      'src/lib.rs': 'mod barn;\nuse barn::roof::Roof;\n',
      'src/barn.rs': 'pub mod roof;\n',
      'src/barn/roof.rs': 'pub struct Roof;\n',
    }
    const door = { 'src/barn/door.rs': 'pub struct Door;\n' }
    expect(await looseEnds(files, door)).toContain('not_registered src/barn.rs:1')
    expect(await looseEnds(files, { ...door, 'src/barn.rs': 'mod door;\npub mod roof;\n' })).toEqual([])
  })

  test('for a dependency that another package does not need', async () => {
    const manifest = (version) =>
      `{\n  "version": "${version}",\n  "dependencies": {\n${['hay', 'oats', 'salt'].map((name) => `    "${name}": "1"`).join(',\n')}\n  }\n}\n`
    const workspace = repository()
    for (const n of [1, 2, 3])
      workspace.commit('Release', { 'a/package.json': manifest(n), 'b/package.json': manifest(n) })
    expect(
      placesOf(
        await review(
          workspace.write({ 'a/package.json': manifest(3).replace('    "hay', '    "clover": "1",\n    "hay') }),
        ),
      ),
    ).toEqual([])
  })

  test('for files that only change together', async () => {
    const workspace = repository()
    for (const n of [1, 2, 3, 4]) workspace.commit('Both', { 'a.py': `a = ${n}\n`, 'b.py': `b = ${n}\n` })
    expect(placesOf(await review(workspace.write({ 'a.py': 'a = 9\n' })))).toEqual([])
  })
})

test('history lets a weaker fact count', async () => {
  const pinned = (n) =>
    Object.fromEntries(
      ['dev', 'docs'].map((name) => [`requirements/${name}.txt`, `${name}==${n}\ncertificates==2024.8\n`]),
    )
  const edit = { 'requirements/dev.txt': 'dev==3\ncertificates==2025.1\n' }
  expect(placesOf(await review(repository(pinned(3)).write(edit)))).toEqual([])
  const workspace = repository(pinned(0))
  for (const n of [1, 2, 3]) workspace.commit('Update', pinned(n))
  expect(placesOf(await review(workspace.write(edit)))).toEqual(['same_code requirements/docs.txt:2'])
})

test('they lead the text and the prompt, fit the schema, and are absent without a diff', () => {
  const [files, edits] = CASES['a new parameter in Python']
  const workspace = repository(files)
  expect(preview(workspace, '--changed-since', 'HEAD').bundle.loose_ends).toEqual([])
  const json = preview(workspace.write(applied(files, edits)), '--changed-path', 'feed.py')
  const message = 'fill has a new signature in feed.py. This call does not pass grain.'
  expect(json.bundle.loose_ends).toEqual([{ kind: 'old_signature', source_path: 'run.py', line: 3, message }])
  expect(ctx(workspace, ['context-preview', '--changed-since', 'HEAD']).stdout).toMatch(
    /^ctx context-preview: \w+, 1 loose end, .*\n\nLoose ends\n {2}old_signature: fill/,
  )
  expect(renderPrompt(json).split('\n## ')[1]).toContain(`${message}\n  run.py:3`)
  expect(preview(workspace, 'fill the barn').bundle).not.toHaveProperty('loose_ends')
})

test('a fact with many places leaves room for the others, and the rest are counted', async () => {
  const [files, edits] = CASES['a flag that the docs do not list']
  const many = {
    ...files,
    'feed.py': 'def ration():\n    pass\n',
    'run.py': `from feed import ration\n${'ration()\n'.repeat(99)}`,
  }
  const { bundle } = await review(repository(many).write(applied(many, { ...edits, 'feed.py': ['ration', 'share'] })))
  expect([bundle.loose_ends.length, bundle.loose_end_count, bundle.loose_ends.at(-1).kind]).toEqual([
    40,
    101,
    'not_registered',
  ])
})

test('a changed secret is not quoted, and neither its copies nor a withheld file are named', async () => {
  const [old, now] = Object.values(fakeSecrets()).filter((each) => /^[\w-]+$/.test(each))
  const login = (value) => `def login(client):\n    return client.open(user="admin", password="${value}")\n`
  const workspace = repository({
    'a.py': login(old),
    'b.py': login(old),
    'test_a.py': login(old),
    '.env': `DB_PASSWORD=${old}\n`,
  })
  expect((await review(workspace.write({ 'a.py': login(now) }))).bundle.loose_ends).toEqual([])
  const [files, edits] = CASES['the same call']
  expect(await looseEnds({ ...files, '.ctx/config.json': '{"sensitivePaths": ["save.py"]}' }, edits)).toEqual([])
})

test.each([
  ['a module with __getattr__ that does not hand it out', 'raise AttributeError(name)'],
  ['the module that hands it out to others', 'return {"daily_ration": int}[name]'],
])('a removed name is still used in %s', async (_, body) => {
  const rest = `\n\ndef weekly():\n    return 7 * daily_ration()\n\n\ndef __getattr__(name):\n    ${body}\n`
  const found = await looseEnds(
    { 'feed.py': `def daily_ration():\n    return 1\n${rest}` },
    { 'feed.py': `def ration_of_day():\n    return 1\n${rest}` },
  )
  expect(found).toEqual([expect.stringMatching(/still_used.*feed.py:6/)])
})
