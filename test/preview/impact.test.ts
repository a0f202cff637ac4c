import { expect, test } from 'vitest'
import { openWorkspace, renderPrompt } from '../../src/index.js'
import { renderPreviewText } from '../../src/output/preview-text.js'
import { paintFor } from '../../src/output/terminal.js'
import { expectValid } from '../support/ctx.js'
import { repository } from '../support/workspace.js'

const FILES = {
  'src/remote.ts': 'export function parseRemote(url: string) {\n  return url\n}\n',
  'src/index.ts': "export { parseRemote } from './remote.js'\n",
  'src/clone.ts': "import { parseRemote } from './index.js'\nexport function cloneInto() {\n  parseRemote('a')\n}\n",
  'src/cli.ts':
    "program.option(\n  '--top-len <n>',\n)\nconst hint = 'Bad --top-len'\nconst home = process.env.SHOP_HOME\n",
  'src/config.ts': "export const size = settings.get('cache.max_size')\n",
  'README.md': 'Use `parseRemote`.\nPass --top-len 3, not --top-len-all.\nSet SHOP_HOME.\nSet cache.max_size.\n',
  'CHANGELOG.md': 'Added `parseRemote` and --top-len.\n',
}

async function after(edits: Record<string, [string, string]>, files: Record<string, string> = FILES) {
  const workspace = repository(files)
  for (const [path, [from, to]] of Object.entries(edits)) {
    if (from === '') workspace.git('rm', '-q', path)
    else workspace.write({ [path]: files[path].replace(from, to) })
  }
  const preview = await openWorkspace(workspace.root).preview({ changedSince: 'HEAD' })
  const impact = preview.bundle.impact.map(
    ({ name, change, uses }) =>
      `${name} ${change}: ${uses.map(({ source_path, line }) => `${source_path}:${line}`).join(' ')}`,
  )
  return {
    workspace,
    preview,
    impact,
    isNoted: preview.diagnostics.some(({ reason }) => reason === 'removed_name_still_used'),
  }
}

const BROKEN = 'parseRemote removed: src/clone.ts:1 src/clone.ts:3 src/index.ts:1 README.md:1'

test('a rename names each line that it breaks, and says so first', async () => {
  const { workspace, preview, impact } = await after({ 'src/remote.ts': ['parseRemote', 'readRemote'] })
  expect(impact).toEqual([BROKEN])
  expectValid('context-preview', preview)
  expect(preview.bundle.impact[0].uses[1]).toEqual({
    source_path: 'src/clone.ts',
    line: 3,
    kind: 'call',
    within: 'cloneInto',
    certain: true,
  })
  expect(renderPreviewText(preview, paintFor({}))).toMatch(/^.*\n\nLoose ends\n {2}still_used: /)
  expect(renderPrompt(preview).split('##')[1]).toContain('still_used: ')
  const byPath = await openWorkspace(workspace.root).preview({ changedPaths: ['src/remote.ts'] })
  expect(byPath.bundle.impact).toEqual(preview.bundle.impact)
})

test('so does a deleted file, a withdrawn re-export, and a file with CRLF', async () => {
  expect((await after({ 'src/remote.ts': ['', ''] })).impact).toEqual([BROKEN])
  const withdrawn = await after({ 'src/index.ts': [FILES['src/index.ts'], 'export {}\n'] })
  expect(withdrawn.impact).toEqual(['parseRemote removed: src/clone.ts:1 src/clone.ts:3'])
  const crlf = { ...FILES, 'src/remote.ts': `\ufeff${FILES['src/remote.ts'].replaceAll('\n', '\r\n')}` }
  expect((await after({ 'src/remote.ts': ['parseRemote', 'readRemote'] }, crlf)).impact).toEqual([BROKEN])
})

test('a signature and a body are told apart, a comment is neither, and edited lines are left out', async () => {
  const body = await after({ 'src/remote.ts': ['return url', 'return url.trim()'] })
  expect([body.impact, body.isNoted]).toEqual([['parseRemote body: src/clone.ts:3'], false])
  const signature = await after({ 'src/remote.ts': ['string', 'URL'], 'src/clone.ts': ["'a'", 'url'] })
  expect(signature.impact).toEqual(['parseRemote signature: README.md:1', 'cloneInto body: '])
  expect((await after({ 'src/remote.ts': ['return url', 'return url // as it is'] })).impact).toEqual([])
})

test('flags, variables and settings keys that users type count as names', async () => {
  expect((await after({ 'src/cli.ts': ['--top-len ', '--top '] })).impact).toEqual([
    '--top-len removed: src/cli.ts:4 README.md:2',
  ])
  expect((await after({ 'src/cli.ts': ['SHOP_HOME', 'SHOP_ROOT'] })).impact).toContain('SHOP_HOME removed: README.md:3')
  expect((await after({ 'src/config.ts': ['max_size', 'limit'] })).impact).toContain(
    'cache.max_size removed: README.md:4',
  )
  const byHand = { 'run.js': "if (word === '--dry-run') stop()\n", 'README.md': 'Try --dry-run.\n' }
  expect((await after({ 'run.js': ['dry-run', 'preview'] }, byHand)).impact).toEqual(['--dry-run removed: README.md:1'])
  const go = {
    'cmd.go': 'package main\n\nfunc init() {\n\tcmd.Flags().Bool("dry-run", false, "")\n}\n',
    'README.md': 'Try --dry-run.\nA dry-run.\n',
  }
  expect((await after({ 'cmd.go': ['dry-run', 'preview'] }, go)).impact).toContain('--dry-run removed: README.md:1')
})

test('what has only moved, or is still read elsewhere, breaks nothing', async () => {
  const go = {
    'a.go': 'package a\n\nfunc openStore() {}\n',
    'b.go': 'package a\n\n// openStore is needed.\nfunc run() { openStore() }\n',
  }
  const moved = await after(
    { 'a.go': ['func openStore() {}', ''], 'b.go': ['package a\n', 'package a\n\nfunc openStore() {}\n'] },
    go,
  )
  expect([moved.impact, moved.isNoted]).toEqual([[], false])
  const passed = { 'run.py': 'args = ["git", "--no-pager"]\n', 'README.md': 'Try git --no-pager.\n' }
  expect((await after({ 'run.py': [', "--no-pager"', ''] }, passed)).isNoted).toBe(false)
  const twice = { ...FILES, 'src/other.ts': 'const home = process.env.SHOP_HOME\n' }
  expect((await after({ 'src/cli.ts': ['process.env.SHOP_HOME', '1'] }, twice)).isNoted).toBe(false)
})

test.each([
  [
    'src/clamp.ts',
    'test/quote.test.ts',
    {
      'package.json': '{"devDependencies": {"vitest": "4"}}',
      'src/clamp.ts': 'export const clamp = (n) => n\n',
      'src/discount.ts': "import { clamp } from './clamp.js'\nexport const discount = clamp\n",
      'src/quote.ts': "import { discount } from './discount.js'\nexport const quote = discount\n",
      'test/quote.test.ts': "import { quote } from '../src/quote.js'\ntest('quotes', () => quote(1))\n",
      'test/other.test.ts': "test('other', () => 1)\n",
    },
  ],
  [
    'shop/clamp.py',
    'tests/test_quote.py',
    {
      'shop/__init__.py': '',
      'shop/clamp.py': 'def limit(n): pass\n',
      'shop/discount.py': 'from .clamp import limit\n',
      'shop/quote.py': 'from shop import discount\n',
      'tests/test_quote.py': 'import shop.quote\ndef test_it(): pass\n',
    },
  ],
  [
    'num/clamp.go',
    'price/quote_test.go',
    {
      'go.mod': 'module shop\n',
      'num/clamp.go': 'package num\n\nfunc Limit() {}\n',
      'price/quote.go': 'package price\n\nimport "shop/num"\n\nfunc Quote() { num.Limit() }\n',
      'price/quote_test.go': 'package price\n\nfunc TestQuote(t *testing.T) { Quote() }\n',
    },
  ],
])('%s is checked by a test that reaches it through several imports', async (source, check, files) => {
  const { bundle, degraded_reasons } = await openWorkspace(repository(files).root).preview({ changedPaths: [source] })
  expect([...bundle.selected_items, ...bundle.related_items].map(({ source_path }) => source_path)).toContain(check)
  expect(degraded_reasons).not.toContain('selected_code_without_test_link')
})
