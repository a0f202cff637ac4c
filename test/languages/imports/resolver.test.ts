import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { ImportResolver } from '../../../src/languages/imports/resolver.js'
import { memoryFiles } from '../../support/file-source.js'

/** What the first of `files` imports. */
const imported = (files) =>
  Object.fromEntries(new ImportResolver(memoryFiles(files)).importedFiles(Object.keys(files)[0]))
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']))
const json = JSON.stringify

describe('JavaScript and TypeScript', () => {
  it('resolves relative paths, compiled extensions and index files', () => {
    const files = {
      'src/a.ts':
        "import {b} from './b.js'\nimport './c'\nrequire('../d.json')\nimport('./e.mjs?raw')\nimport '../../out'\nimport 'fs'",
      ...empty('src/b.ts', 'src/c/index.tsx', 'd.json', 'src/e.mts', 'out.ts', 'fs.ts'),
    }
    expect(imported(files)).toEqual({ 'src/b.ts': ['b'], 'src/c/index.tsx': [], 'd.json': [], 'src/e.mts': [] })
  })

  it('follows paths, baseUrl and extends, even in a circle', () => {
    const files = {
      'app/a.ts': "import '@lib/b'\nimport '@lib/deep/c'\nimport 'plain'",
      'app/tsconfig.json': '// ours\n{"extends": ["../base"],}',
      'base.json': json({
        extends: './app/tsconfig.json',
        compilerOptions: { baseUrl: 'src', paths: { '@lib/*': ['none/*', 'lib/*'], '@lib/deep/*': ['other/*'] } },
      }),
      ...empty('src/lib/b.ts', 'src/lib/deep/c.ts', 'src/other/c.ts', 'src/plain.ts'),
    }
    expect(Object.keys(imported(files))).toEqual(['src/lib/b.ts', 'src/other/c.ts', 'src/plain.ts'])
  })

  it('links the workspace package that is imported, not its namesake, and maps dist back to src', () => {
    const files = {
      'apps/web/a.ts': "import {vat} from '@shop/tax'\nimport '@shop/tax/rates/eu'\nimport '#db'",
      'apps/web/package.json': json({ imports: { '#db': { node: './dist/db.js' } } }),
      'package.json': json({ workspaces: ['libs/*'] }),
      'libs/one/package.json': json({
        name: '@shop/tax',
        exports: {
          '.': { types: './dist/index.d.ts', import: './dist/esm/index.mjs' },
          './rates/*': './dist/tables/*.js',
        },
      }),
      'libs/one/src/index.ts': "export * from './other.js'\nexport * from './vat.js'",
      'libs/one/src/vat.ts': 'export const vat = 1',
      'libs/tax/package.json': json({ name: '@shop/old-tax' }),
      'libs/tax/src/index.ts': 'export const vat = 2',
      ...empty('libs/one/src/other.ts', 'libs/one/src/tables/eu.ts', 'apps/web/src/db.ts'),
    }
    expect(imported(files)).toEqual({
      'libs/one/src/index.ts': ['vat'],
      'libs/one/src/vat.ts': ['vat'],
      'libs/one/src/tables/eu.ts': [],
      'apps/web/src/db.ts': [],
    })
  })

  it('follows renamed re-exports to the definition, and stops in a circle', () => {
    const files = {
      'a.ts': "import {Button, lost} from './ui'",
      'ui/index.ts': "export {Inner as Button} from './inner'\nexport * from './loop'",
      'ui/inner.ts': "import Inner from './button'\nexport {Inner}",
      'ui/button.ts': 'export default function () {}',
      'ui/loop.ts': "export * from './index'",
    }
    const resolver = new ImportResolver(memoryFiles(files))
    expect([...resolver.importedFiles('a.ts').keys()]).toEqual(['ui/index.ts', 'ui/button.ts'])
  })

  it('reads no manifest for a relative import', () => {
    const files = memoryFiles({
      'a.ts': "import './b'",
      ...empty('b.ts', 'package.json', 'tsconfig.json', 'x/package.json'),
    })
    const read = new Set()
    const text = files.text.bind(files)
    files.text = (path) => read.add(path) && text(path)
    new ImportResolver(files).importedFiles('a.ts')
    expect([...read]).toEqual(['a.ts'])
  })
})

describe('Python', () => {
  it('resolves a src layout, submodules and the names of an __init__.py', () => {
    const files = {
      'tests/test_a.py': 'import json\nfrom shop import Cart, tax, rate\nimport helpers\nfrom plugin.core import run',
      'src/shop/__init__.py': 'from .cart import Basket as Cart\nfrom .money import *',
      'src/shop/cart.py': 'class Basket: pass',
      'src/shop/money.py': 'def rate(): pass',
      ...empty(
        'src/shop/tax.py',
        'src/shop/json.py',
        'tests/helpers.py',
        'libs/p/plugin/__init__.py',
        'libs/p/plugin/core.py',
      ),
    }
    expect(imported(files)).toEqual({
      'src/shop/__init__.py': ['Cart', 'rate'],
      'src/shop/tax.py': [],
      'src/shop/cart.py': ['Basket'],
      'src/shop/money.py': ['rate'],
      'tests/helpers.py': [],
      'libs/p/plugin/core.py': ['run'],
    })
  })

  it('resolves relative imports, and lets no sibling hide the standard library', () => {
    const files = {
      'p/q/a.py': 'import json\nfrom . import b\nfrom ..c import d',
      ...empty('p/__init__.py', 'p/q/__init__.py', 'p/q/b.py', 'p/q/json.py', 'p/c.py'),
    }
    expect(imported(files)).toEqual({ 'p/q/b.py': [], 'p/c.py': ['d'] })
  })
})

describe('Rust', () => {
  const crate = {
    'Cargo.toml':
      '[package]\nname = "my-shop"\n[dependencies]\nmoney = {workspace = true}\n[workspace.dependencies]\nmoney = {path = "crates/cash"}',
    'src/lib.rs': 'mod plan;\n#[path = "os/unix.rs"]\npub mod sys;\npub use plan::step::Step;',
    'src/plan/mod.rs': 'pub mod step;\npub enum Kind {}',
    'src/plan/step.rs': 'pub struct Step;',
    ...empty('src/os/unix.rs', 'crates/cash/Cargo.toml', 'crates/cash/src/lib.rs', 'tests/common/mod.rs'),
  }

  it('resolves crate, super, self and #[path], also from an inline module', () => {
    const text =
      'use crate::sys::open;\nuse super::Kind::Round;\nmod part;\nmod tests {\n    use super::*;\n    use super::super::step;\n}'
    expect(imported({ 'src/plan/a.rs': text, 'src/plan/a/part.rs': '', ...crate })).toEqual({
      'src/os/unix.rs': ['open'],
      'src/plan/mod.rs': ['Kind'],
      'src/plan/a/part.rs': [],
      'src/plan/step.rs': [],
    })
  })

  it('resolves its own crate and a workspace crate from a test, through pub use', () => {
    expect(
      imported({ 'tests/a.rs': 'mod common;\nuse my_shop::Step;\nuse money::Coin;\nuse std::fs;', ...crate }),
    ).toEqual({
      'tests/common/mod.rs': [],
      'src/lib.rs': ['Step'],
      'src/plan/step.rs': ['Step'],
      'crates/cash/src/lib.rs': ['Coin'],
    })
  })
})

it('resolves Go packages, in nested modules too, without their tests', () => {
  const files = {
    'cmd/a.go': 'import (\n"fmt"\n"example.com/shop/tax"\n"example.com/tools/v2/lint"\n)',
    'go.mod': 'module example.com/shop\n',
    'tools/go.mod': 'module example.com/tools/v2 // nested\n',
    ...empty('tax/a.go', 'tax/b.go', 'tax/a_test.go', 'tax/eu/c.go', 'tools/lint/d.go', 'fmt/e.go'),
  }
  expect(Object.keys(imported(files))).toEqual(['tax/a.go', 'tax/b.go', 'tools/lint/d.go'])
})

it('resolves Java classes, nested and static imports, and the used classes of a wildcard', () => {
  const files = {
    'test/A.java':
      'import a.B.Inner;\nimport static a.C.run;\nimport b.*;\nimport java.util.List;\nclass A { Used used; }',
    ...empty(
      'main/a/B.java',
      'main/a/C.java',
      'main/b/Used.java',
      'main/b/Unused.java',
      'main/b/List.java.txt',
      'main/xa/B.java',
    ),
  }
  expect(imported(files)).toEqual({
    'main/a/B.java': ['Inner'],
    'main/a/C.java': ['run'],
    'main/b/Used.java': ['Used'],
  })
})

it('resolves C includes beside the file, under include, and anywhere but for system headers', () => {
  const files = {
    'src/a.c': '#include "b.h"\n#include <shop/c.h>\n#include "d.h"\n#include <stdio.h>',
    ...empty('src/b.h', 'b.h', 'include/shop/c.h', 'deps/x/d.h', 'deps/x/stdio.h'),
  }
  expect(Object.keys(imported(files))).toEqual(['src/b.h', 'include/shop/c.h', 'deps/x/d.h'])
})

it('resolves a C# namespace to the classes that are used', () => {
  const files = {
    'Tests/A.cs': 'using Shop.Money;\nusing static Shop.Rates;\nclass A { Price price; }',
    'Core/Cash/Price.cs': 'namespace Shop.Money;',
    'Core/Cash/Coin.cs': 'namespace Shop.Money;',
    'Core/Rates.cs': 'namespace Shop {}',
  }
  expect(imported(files)).toEqual({ 'Core/Cash/Price.cs': ['Price'], 'Core/Rates.cs': ['Rates'] })
})

it('applies the global usings of a C# project to its files', () => {
  const files = {
    'Tests/Unit/A.cs': 'class A { Price price; }',
    'Tests/GlobalUsings.cs': 'global using Shop;',
    'Core/Price.cs': 'namespace Shop;',
  }
  expect(imported(files)).toEqual({ 'Core/Price.cs': ['Price'] })
})

it('resolves Ruby requires', () => {
  const files = {
    'spec/a_spec.rb': "require 'spec_helper'\nrequire 'shop/cart'\nrequire_relative 'support/b'\nrequire 'json'",
    ...empty('spec/spec_helper.rb', 'lib/shop/cart.rb', 'spec/support/b.rb', 'lib/shop/json.rb'),
  }
  expect(Object.keys(imported(files))).toEqual(['spec/spec_helper.rb', 'lib/shop/cart.rb', 'spec/support/b.rb'])
})

it('resolves PHP classes by PSR-4', () => {
  const files = {
    'tests/A.php': '<?php\nuse Shop\\Money\\{Price, Coin as Cent};\nuse Vendor\\Price;\nclass A {\n  use Helps;\n}',
    'composer.json': json({ autoload: { 'psr-4': { 'Shop\\': ['none/', 'src/'] } } }),
    ...empty('src/Money/Price.php', 'src/Money/Coin.php', 'tests/Helps.php'),
  }
  expect(imported(files)).toEqual({
    'src/Money/Price.php': ['Price'],
    'src/Money/Coin.php': ['Coin'],
    'tests/Helps.php': ['Helps'],
  })
})

it('still resolves what it can, whatever the manifests hold', () => {
  const key = fc.constantFrom(
    'name',
    'exports',
    'imports',
    'main',
    'extends',
    'references',
    'compilerOptions',
    'paths',
    'baseUrl',
    'dependencies',
    'x',
    '*',
    '.',
    '#x',
  )
  const manifest = fc.oneof(
    fc.string(),
    fc.object({ key, values: [key, fc.constant(null), fc.integer()] }).map(json),
    fc.constant('['.repeat(100_000)),
  )
  const property = fc.property(manifest, (text) => {
    const manifests = { 'package.json': text, 'tsconfig.json': text, 'Cargo.toml': text }
    expect(imported({ 'a.ts': "import 'x'\nimport '#x'\nimport './b'", 'b.ts': '', ...manifests })).toHaveProperty([
      'b.ts',
    ])
    expect(imported({ 'tests/a.rs': 'use x::y;\nmod b;', 'tests/b.rs': '', ...manifests })).toHaveProperty([
      'tests/b.rs',
    ])
  })
  fc.assert(property, { seed: 7, numRuns: 40 })
})
