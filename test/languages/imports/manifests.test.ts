import { expect, it } from 'vitest'
import { ImportResolver } from '../../../src/languages/imports/resolver.js'
import { memoryFiles } from '../../support/file-source.js'

const json = JSON.stringify
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']))
const aliasing = (target, rest = {}) => json({ compilerOptions: { paths: { 'app/*': [target] } }, ...rest })
const referring = (...paths) => json({ files: [], references: paths.map((path) => ({ path })) })
const CONFIG_DIR = ['$', '{configDir}'].join('')

it('gives each file the aliases of the referenced project that includes it', () => {
  const importers = ['src/a.ts', 'src/a.node.ts', 'tools/x/src/a.ts', 'loose.ts']
  const resolver = new ImportResolver(
    memoryFiles({
      ...Object.fromEntries(importers.map((path) => [path, "import 'app/b'"])),
      'tsconfig.json': referring('./tsconfig.web.json', './tsconfig.node.json'),
      'tsconfig.web.json': aliasing('./web/*', { include: ['src'], exclude: ['**/*.node.ts'] }),
      'tsconfig.node.json': aliasing('./node/*', { include: ['src/**/*.node.ts', 'tools/*/src'] }),
      ...empty('web/b.ts', 'node/b.ts'),
    }),
  )
  const found = importers.flatMap((path) => [...resolver.importedFiles(path).keys()])
  expect(found).toEqual(['web/b.ts', 'node/b.ts', 'node/b.ts', 'web/b.ts'])
})

const GO = { 'app/a.go': 'import "x.io/lib/tax"', 'app/go.mod': 'module x.io/app' }
const GO_TWINS = {
  'a/go.mod': 'module x.io/lib',
  'new/lib/go.mod': 'module "x.io/lib"',
  ...empty('a/tax/t.go', 'new/lib/tax/t.go'),
}
const PYTHON = { 'tests/test_a.py': 'import tax', ...empty('my code/tax.py', 'code/app/tax.py', 'src/tax.py') }
const RUST = { 'Cargo.toml': '[package]\nname = "shop"' }
const CASH = { 'forks/c/Cargo.toml': '[package]\nname = "cash-box"', 'forks/c/src/lib.rs': '' }

/** The first file is the one that imports. */
it.each([
  [
    'a referenced tsconfig in a subfolder',
    {
      'src/a.ts': "import 'app/b'",
      'tsconfig.json': referring('./config'),
      'config/tsconfig.json': aliasing('../lib/*', { include: ['../src'] }),
      'lib/b.ts': '',
    },
    ['lib/b.ts'],
  ],
  [
    'configDir in an inherited tsconfig',
    {
      'web/src/a.ts': "import 'app/b'",
      'web/tsconfig.json': json({ extends: '../base.json' }),
      'base.json': aliasing(`${CONFIG_DIR}/lib/*`, { include: [`${CONFIG_DIR}/src`] }),
      ...empty('lib/b.ts', 'web/lib/b.ts'),
    },
    ['web/lib/b.ts'],
  ],
  [
    'rootDirs',
    {
      'src/views/a.ts': "import './b.js'\nimport './c'",
      'tsconfig.json': json({ compilerOptions: { rootDirs: ['src', 'made/src'] } }),
      ...empty('made/src/views/b.ts', 'made/src/views/c.ts', 'src/views/c.ts'),
    },
    ['made/src/views/b.ts', 'src/views/c.ts'],
  ],
  [
    'package imports with overlapping keys, and one that names a package',
    {
      'a.js': "import '#lib/b.js'\nimport '#lib/c'\nimport '#tax'",
      'package.json': json({ imports: { '#lib/*': './x/*.js', '#lib/*.js': './y/*.js', '#tax': 'tax' } }),
      'tax/package.json': json({ name: 'tax' }),
      ...empty('x/b.js', 'x/c.js', 'y/b.js', 'tax/index.js'),
    },
    ['y/b.js', 'x/c.js', 'tax/index.js'],
  ],
  ['go.work', { ...GO, ...GO_TWINS, 'go.work': 'use (\n\t./app\n\t// ./a\n\t./new/lib\n)' }, ['new/lib/tax/t.go']],
  [
    'replace in go.work, before that in go.mod',
    {
      ...GO,
      ...GO_TWINS,
      'app/go.mod': 'module x.io/app\nreplace x.io/lib => ../a',
      'go.work': 'use ./app\nreplace x.io/lib => ./new/lib',
    },
    ['new/lib/tax/t.go'],
  ],
  [
    'replace with a folder of another module name',
    {
      ...GO,
      'app/go.mod': 'module x.io/app\nreplace (\n\tx.io/lib v1.0.0 => ../fork // ours\n)',
      'fork/go.mod': 'module me.io/fork',
      'fork/tax/t.go': '',
    },
    ['fork/tax/t.go'],
  ],
  [
    "pytest's pythonpath in TOML",
    { ...PYTHON, 'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = [\n  "none", # old\n  "my code",\n]' },
    ['my code/tax.py'],
  ],
  ['the same in INI', { ...PYTHON, 'pytest.ini': '[pytest]\npythonpath = . code/app' }, ['code/app/tax.py']],
  ['the same on lines', { ...PYTHON, 'tox.ini': '[pytest]\npythonpath =\n  x\n  code/app\n' }, ['code/app/tax.py']],
  [
    '#[path] in an inline module',
    {
      'src/a.rs': 'mod os {\n    const B: &str = "}";\n    #[path = "u.rs"]\n    mod sys;\n}\n#[path = "v.rs"]\nmod v;',
      ...RUST,
      ...empty('src/a/os/u.rs', 'src/u.rs', 'src/v.rs'),
    },
    ['src/a/os/u.rs', 'src/v.rs'],
  ],
  [
    '#[path] on an inline module, from elsewhere',
    {
      'src/a.rs': 'use crate::os::sys::open;\nuse crate::os::plain::shut;',
      'src/lib.rs': 'mod a;\n#[path = "systems"]\npub mod os { #[path = "u.rs"] pub mod sys; pub mod plain; }',
      ...RUST,
      ...empty('src/systems/u.rs', 'src/systems/plain.rs'),
    },
    ['src/systems/u.rs', 'src/systems/plain.rs'],
  ],
  [
    '[patch] with a path, for a renamed dependency of a member',
    {
      'shop/src/lib.rs': 'use money::Coin;',
      'shop/Cargo.toml': '[dependencies]\nmoney = { package = "cash-box", version = "1" }',
      'Cargo.toml': '[patch.crates-io]\ncash-box = { path = "forks/c" }',
      ...CASH,
    },
    ['forks/c/src/lib.rs'],
  ],
  [
    "[patch] in cargo's settings",
    {
      'src/lib.rs': 'use cash_box::Coin;',
      '.cargo/config.toml': '[patch."https://x.io/c"]\ncash-box = { path = "forks/c" }',
      ...RUST,
      ...CASH,
    },
    ['forks/c/src/lib.rs'],
  ],
])('follows %s', (_, files, expected) => {
  expect([...new ImportResolver(memoryFiles(files)).importedFiles(Object.keys(files)[0]).keys()]).toEqual(expected)
})
