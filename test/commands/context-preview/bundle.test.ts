import { execFileSync } from 'node:child_process'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { cleanEnvironment, ctx, ctxJson, EXECUTABLE, NOW, preview, selectedPaths } from '../../support/ctx.js'
import { beadsFile, SHOP, shop } from '../../support/shop.js'

const times = (count: number, make: (at: number) => string) => Array.from({ length: count }, (_, at) => make(at))
const TAX_RULES = times(200, (at) => `def vat_rule_${at}(net):\n    return vat(net, "de") + ${at}\n\n\n`).join('')

describe('what is selected', () => {
  test('a definition too large for its share is cut down to its relevant part', () => {
    const body = times(900, (at) => (at === 600 ? '    total = apply_walrus_discount(total)' : `    total += ${at}`))
    const workspace = shop({ 'shop/long.py': `def settle(total):\n${body.join('\n')}\n` })
    for (const maxBytes of [2000, 90]) {
      const [item] = preview(workspace, '--max-bytes', String(maxBytes), 'apply_walrus_discount').bundle.selected_items
      expect(item).toMatchObject({ source_path: 'shop/long.py', title: 'settle' })
      expect([item.line_start <= 602, item.line_end >= 602]).toEqual([true, true])
    }
  })

  test('a bundle is a mix, however well one file matches', () => {
    const workspace = shop({
      'shop/vat_rules.py': TAX_RULES,
      'docs/rates.md': '# Rates\n\n## Adding a vat rule\n\nEach rule takes the net price.\nIt gives the vat.\n',
      '.beads/issues.jsonl': beadsFile({ id: 'shop-1', title: 'Add a vat rule' }),
    })
    const items = preview(workspace, '--bead', 'shop-1', 'vat', 'rule').bundle.selected_items
    expect(items.map((item) => item.node_type)).toEqual(
      expect.arrayContaining(['code_symbol', 'test_case', 'doc_section', 'bead']),
    )
    expect(items.filter((item) => item.source_path === 'shop/vat_rules.py').length).toBeLessThanOrEqual(12)
  })

  test('a changed file is in the bundle, beside what it affects', () => {
    const workspace = shop({ 'shop/tax.py': `${SHOP['shop/tax.py']}\n\n${TAX_RULES}` })
    const json = preview(workspace, '--changed-path', 'shop/tax.py', '--max-items', '6', '--max-bytes', '2000')
    expect(selectedPaths(json)).toEqual(expect.arrayContaining(['shop/tax.py', 'shop/cart.py', 'tests/test_tax.py']))
  })

  test('bodies appear only with --excerpts', () => {
    const workspace = shop()
    expect(JSON.stringify(preview(workspace, 'vat'))).not.toContain('net * RATES')
    expect(JSON.stringify(preview(workspace, '--excerpts', 'vat'))).toContain('return net * RATES[country] / 100')
  })

  test("the tool's own folders, its captured output and the file being written are not inputs", () => {
    const workspace = shop({ '.ctx/notes.md': '# vat\n', '.beads/README.md': '# vat\n' })
    const first = ctx(workspace, ['context-preview', '--now', NOW, '--format', 'json', 'vat']).stdout
    const text = ctx(workspace, ['context-preview', 'vat']).stdout
    expect(first).not.toMatch(/notes\.md|README/)
    workspace.write({ 'reports/vat.json': first, 'vat.txt': text, 'vat.md': 'vat\n' })
    const appended = openSync(workspace.path('vat.md'), 'a')
    execFileSync(process.execPath, [EXECUTABLE, 'context-preview', '--now', NOW, '--format', 'json', 'vat'], {
      cwd: workspace.root,
      env: cleanEnvironment(),
      stdio: ['ignore', appended, 'pipe'],
    })
    closeSync(appended)
    expect(readFileSync(workspace.path('vat.md'), 'utf8')).toBe(`vat\n${first}`)
  })
})

describe('JSON', () => {
  test('stays under 64 KB with no absolute path, whatever is echoed', () => {
    const deep = `${'a-rather-long-folder-name/'.repeat(6)}vat`
    const workspace = shop(
      Object.fromEntries(times(150, String).map((at) => [`${deep}_${at}.py`, `def vat_${at}(): pass\n`])),
    )
    const query = `vat fails in ${workspace.path('shop/tax.py')} and /home/ada/lib/other.py ${'größe vat '.repeat(9000)}`
    const { stdout, json } = ctxJson(workspace, 'context-preview', [
      ...times(150, (at) => `--changed-path=${workspace.root}/${deep}_${at}.py`),
      ...times(150, (at) => `--changed-path=/srv/${deep}/${'x'.repeat(at * 20)}`),
      `--changed-path=${'missing/'.repeat(500)}`,
      ...['--failing-command', `pytest ${workspace.path('tests/test_tax.py')} ${'-k vat '.repeat(10_000)}`],
      ...['--session', 's'.repeat(4096), '--why', 'w'.repeat(4096), '--bead', 'b'.repeat(4096), query],
    ])
    expect(Buffer.byteLength(stdout)).toBeLessThan(64_000)
    expect(stdout).not.toMatch(/ctx-test-|\/home\/|\/srv\//)
    expect(json.request.changed_path_count).toBeGreaterThan(json.request.changed_paths.length)
    expect(json.request.query).toMatch(/^vat fails in shop\/tax\.py .*…$/)
  })

  test('is the same in every locale and time zone', () => {
    const workspace = shop({ 'shop/İnvoice.py': 'def VAT_ITEM(): pass\n' })
    const run = (env) => ctxJson(workspace, 'context-preview', ['vat', 'ITEM'], { env }).stdout
    expect(run({ LC_ALL: 'tr_TR.UTF-8', TZ: 'Asia/Kolkata' })).toBe(run({ LC_ALL: 'C', TZ: 'UTC' }))
  })
})

describe('text', () => {
  const LONG_PATH = `shop/${'very_long_folder_name/'.repeat(4)}vat.py`

  test('has its parts in order, within 80 columns, and never cuts a path', () => {
    const workspace = shop({
      [LONG_PATH]: 'def vat_of_a_long_name(): pass\n',
      'docs/税.md': `# vat ${'価格の 計算と '.repeat(8)}${'計算'.repeat(30)}\n\nvat\n`,
      'reports/vat.json': '{"generated_at": "2020-01-01T00:00:00Z", "about": "vat"}',
    })
    const { stdout } = ctx(workspace, [
      'context-preview',
      '--now',
      NOW,
      '--why',
      'shop/tax.py',
      'vat',
      'reports/vat.json',
      '価格',
    ])
    expect(stdout).toMatch(
      /^ctx context-preview: degraded[^\n]*\n.*\nRead\n.*\nCheck with\n.*\nEvidence withheld.*\nDegraded\n.*Do: .*KB to read/s,
    )
    expect(stdout).toContain(`${LONG_PATH}:1\n`)
    expect(stdout).toContain('価格の')
    const widthOf = (line: string) => line.replace(/[\u3040-\u9fff]/g, '..').length
    expect(stdout.split('\n').filter((line) => widthOf(line) > 80 && !line.includes(LONG_PATH))).toEqual([])
  })

  test('keeps control characters from files, names, commits and requests off the terminal', () => {
    const nasty = '\x1b]0;x\x07\x1b[2J\x9b1m\u202e\x7f\b'
    const workspace = shop({ '.beads/issues.jsonl': beadsFile({ id: `shop-1`, title: `vat ${nasty}` }) })
    workspace.commit(`vat ${nasty}`, { [`docs/vat${nasty}\n.md`]: `# vat ${nasty}\n\nvat\r${nasty}\n` })
    const args = [
      'context-preview',
      '--excerpts',
      '--bead',
      'shop-1',
      '--why',
      `x${nasty}`,
      '--changed-path',
      nasty,
      'vat',
    ]
    for (const extra of [[], ['--format', 'json'], [`--${nasty}`]]) {
      const { stdout, stderr } = ctx(workspace, [...args, ...extra])
      expect(stdout + stderr).toContain(']0;x')
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
    }
  })
})
