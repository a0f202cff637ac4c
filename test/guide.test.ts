import { spawnSync } from 'node:child_process'
import { chmodSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cleanEnvironment, EXECUTABLE, PROJECT } from './support/ctx.js'
import { bead } from './support/health.js'
import { beadsFile, SHOP } from './support/shop.js'
import { folder } from './support/workspace.js'

const LOG = `tests/test_cart.py:5: in test_gross_total_of_empty_cart
    assert Cart("de").gross_total() == 0
shop/cart.py:11: in gross_total
    return round_cents(net + vat(net, self.country))
E   KeyError: 'de'
FAILED tests/test_cart.py::test_gross_total_of_empty_cart - KeyError: 'de'
`

/** The shop of the guide, in a folder beside the `ctx` that its commands find. */
function shopOfGuide() {
  const files = {
    ...Object.fromEntries(Object.entries(SHOP).filter(([path]) => path !== 'shop/mailer.py')),
    'README.md': '# Shop\n',
    '.gitignore': '*.log\n',
    'failure.log': LOG,
    '.beads/issues.jsonl': beadsFile(
      bead('shop-1', { title: 'Sell to more countries', issue_type: 'epic' }),
      bead('shop-1.1', { title: 'Explain the rounding', status: 'closed', close_reason: 'Done' }),
      bead('shop-1.2', { title: 'Refuse a cart from an unknown country' }),
    ),
  }
  const home = folder({
    'bin/ctx': `#!/bin/sh\nexec '${process.execPath}' '${EXECUTABLE}' "$@"\n`,
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`shop/${path}`, text])),
  })
  chmodSync(home.path('bin/ctx'), 0o755)
  const git = (...args: string[]) => home.git('-C', 'shop', ...args)
  const commit = (message: string) => [git('add', '-A'), git('commit', '-qm', message)]
  git('init', '-q', '-b', 'main')
  commit('Start')
  home.write({ 'shop/docs/rounding.md': '# Rounding\n\nA total goes through `round_cents` once, at the end.\n' })
  commit('Explain the rounding (shop-1.1)')
  home.git('init', '-q', '--bare', 'origin.git')
  git('remote', 'add', 'origin', '../origin.git')
  git('push', '-qu', 'origin', 'main')
  git('config', 'user.name', 'test')
  git('config', 'user.email', 'test@example.com')
  return home
}

test.each(['README.md', 'docs/guide.md'])(
  'each command in %s prints what is shown (vitest -u writes that again)',
  async (page) => {
    const home = shopOfGuide()
    const env = cleanEnvironment({ PATH: `${home.path('bin')}:${process.env.PATH}`, HOME: home.root })
    const run = (line: string) => {
      const { status, stdout, stderr } = spawnSync('sh', ['-c', line.slice(2)], {
        cwd: home.path('shop'),
        env,
        encoding: 'utf8',
      })
      expect([status === 0 || status === 1, stderr], line).toEqual([true, ''])
      // The day, and so the id of the last commit, differ from run to run.
      return `${line}\n${stdout.replace(/\d{4}-\d\d-\d\d/g, '2026-03-01').replace(/HEAD \(\w+\)/, 'HEAD (c0a082a4)')}`
    }
    const text = readFileSync(PROJECT + page, 'utf8').replace(
      /^```console\n(.*?)^```$/gms,
      (_, block: string) => `\`\`\`console\n${(block.match(/^\$ .*/gm) ?? []).map(run).join('')}\`\`\``,
    )
    await expect(text).toMatchFileSnapshot(PROJECT + page)
  },
)
