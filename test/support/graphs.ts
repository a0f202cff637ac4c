import { beadsFile, SHOP } from './shop.js'
import { folder, type TestWorkspace } from './workspace.js'

/** Makes `workspace` a repository that has every type of node and edge. */
export function commitLinkedShop(workspace: TestWorkspace) {
  workspace.git('init', '-q', '-b', 'main')
  workspace.commit('Start', {
    ...SHOP,
    'shop/advice.py': 'import anthropic\n',
    'docs/release.md':
      '# Release\n\n## Proof\n\nSee reports/load.json, reports/gone.json, [prices](pricing.md) and shop-1.\n',
    'reports/load.json': '{"generated_at": "2026-02-28T00:00:00Z", "covers": ["shop/cart.py"]}',
    'go.mod': 'module example.com/shop\n',
    'money/cents.go': 'package money\n\nfunc Cents() int { return scale() }\n',
    'money/scale.go': 'package money\n\nfunc scale() int { return 100 } // Cents\n',
    'main.go': 'package main\n\nimport "example.com/shop/money"\n\nfunc main() { money.Cents() }\n',
    'web/one.ts': 'export class Box { open() {} }\n',
    'web/index.ts': "export * from './one.js'\n",
    'web/app.ts': "import { Box } from './index.js'\n\nexport function start() {\n  return new Box()\n}\n",
    '.beads/issues.jsonl': beadsFile(
      { id: 'shop-1', title: 'Taxes', description: 'Start in shop/tax.py.' },
      { id: 'shop-1.1', title: 'Rates', dependencies: [{ depends_on_id: 'shop-2', type: 'blocks' }] },
      { id: 'shop-2', title: 'Mail' },
      { id: 'shop-3', title: 'Deleted', status: 'tombstone' },
    ),
  })
  for (const note of ['# One.\n', '# Two.\n'])
    workspace.commit('Work on shop-2', {
      'shop/mailer.py': SHOP['shop/mailer.py'] + note,
      'pyproject.toml': SHOP['pyproject.toml'] + note,
      '.beads/notes.txt': note,
    })
  return workspace
}

const NAMES = [
  'a"]; evil [label="x',
  'ends in \\',
  '\\N &lt; <b>x',
  'x"]) --> evil(["y',
  '%%{init: {}}%%',
  '`md` _x_ #35; fa:fa-bug',
  'größe | {a}',
]

/** A folder whose file names would be syntax in a drawing. `LABELS` is how they must be drawn. */
export const hostile = () => folder(Object.fromEntries([...NAMES, 'line\nbreak\x1b'].map((name) => [name, ''])))
export const LABELS = [...NAMES, 'line break\ufffd'].sort()
