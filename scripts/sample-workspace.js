// A small repository in the most used languages, on which the build runs the daily commands.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

const BEAD = { id: 'shop-1', title: 'Round the tax down', description: 'See `roundTax`.', status: 'open', priority: 1 }

const FILES = {
  '.beads/issues.jsonl': `${JSON.stringify(BEAD)}\n`,
  '.github/ci.yml': 'name: tax\nenv:\n  API_TOKEN: "0"\n',
  'AGENTS.md': '# Tax\n\nRound the tax. Run `go test ./...` or:\n\n```sh\nmake test\nuv run pytest -q\n```\n',
  Makefile: 'test:\n\tgo test -race ./...\n',
  'go.mod': 'module shop\n',
  'go/tax.go':
    'package tax\n\nimport "shop/go/money"\n\n// RoundTax rounds.\nfunc RoundTax() int {\n\treturn money.Cents()\n}\n',
  'go/money/money.go': 'package money\n\nfunc Cents() int {\n\treturn 1\n}\n',
  'go/tax_test.go': 'package tax\n\nfunc TestRoundTax(t *testing.T) {\n\tsetUp(t)\n\tRoundTax()\n}\n',
  'package.json': '{"scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "4"}}',
  'tsconfig.json': '{}',
  'ts/tax.ts': "import { cents } from './money.js'\n\nexport function roundTax() {\n  return cents(1)\n}\n",
  'ts/money.ts': 'export const cents = (amount: number) => amount\n',
  'ts/tax.test.ts': "import { roundTax } from './tax.js'\n\ntest('rounds the tax', () => {\n  roundTax()\n})\n",
  'pyproject.toml': '[tool.pytest.ini_options]\n',
  'py/tax.py': 'from py import money\n\nclass Tax:\n    def round_tax(self):\n        return money.cents()\n',
  'py/money.py': 'def cents():\n    return 1\n',
  'py/test_tax.py': 'from py.tax import Tax\n\ndef test_round_tax():\n    assert Tax().round_tax()\n',
  'rs/Cargo.toml': '[package]\nname = "shop"\n',
  'rs/src/lib.rs': 'mod tax;\n',
  'rs/src/tax.rs': 'use crate::cents;\n\npub fn round_tax() {\n}\n\n#[test]\nfn rounds_tax() {\n    round_tax();\n}\n',
  'java/pom.xml': '<project></project>\n',
  'java/src/main/java/Tax.java': 'import shop.Money;\n\nclass Tax {\n  int roundTax() {\n    return 1;\n  }\n}\n',
  'java/src/test/java/TaxTest.java': 'class TaxTest {\n  @Test\n  void rounds() {\n    new Tax().roundTax();\n  }\n}\n',
}

/** Gives its folder. Each file is added in one commit, changed in a second, and changed again on disk. */
export function writeSampleWorkspace() {
  const root = mkdtempSync(join(tmpdir(), 'ctx-build-'))
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' }
  const git = (...args) => spawnSync('git', ['-c', 'user.name=ctx', '-c', 'user.email=', ...args], { cwd: root, env })
  git('init')
  for (const version of [1, 2, 3]) {
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), text.replace(/(?<=return .*)1/, version))
    }
    if (version === 3) break
    git('add', '--all')
    git('commit', '--message', 'Round the tax')
  }
  return root
}
